//! One RACF command, with its keywords cut as TSO allows.

use compact_str::CompactString;

use super::{Access, ClassOption, Command, Feature, Model, Permit, Profiles, Users};
use crate::source::{Diagnostic, Diagnostics, Mapped, Span, closest};
use crate::syntax::text::{first_word, is_any, starts_with_any};
use crate::syntax::zos::Word;
use crate::syntax::zos::operands::{self, Operand, Quotes, abbreviates};

/// Each command that bears on access, and its short form.
#[rustfmt::skip]
const COMMANDS: [(&str, &str); 12] = [
    ("RDEFINE", "RDEF"), ("RALTER", "RALT"), ("RDELETE", "RDEL"), ("PERMIT", "PE"), ("CONNECT", "CO"),
    ("REMOVE", "RE"), ("ADDUSER", "AU"), ("ALTUSER", "ALU"), ("DELUSER", "DU"), ("ADDGROUP", "AG"),
    ("DELGROUP", "DG"), ("SETROPTS", "SETR"),
];

const OTHER_COMMANDS: &str = "ADDSD AD ALTDSD ALD DELDSD DD ALTGROUP ALG LISTDSD LD LISTGRP LG LISTUSER LU \
    RLIST RL SEARCH SR PASSWORD PW PHRASE RACDCERT RACLINK RACMAP RVARY PROFILE PROF PROC CONTROL \
    WRITE TIME READY END EXIT";

const PROFILE_KEYWORDS: &str = "UACC WARNING NOWARNING ADDMEM DELMEM FROM FCLASS FGENERIC FVOLUME \
    OWNER AUDIT GLOBALAUDIT DATA NODATA APPLDATA NOAPPLDATA LEVEL NOTIFY NONOTIFY NOGENERIC \
    SECLABEL NOSECLABEL SECLEVEL NOSECLEVEL ADDCATEGORY DELCATEGORY AT ONLYAT";

const PERMIT_KEYWORDS: &str =
    "CLASS ID ACCESS DELETE RESET WHEN FROM FCLASS FGENERIC FVOLUME GENERIC VOLUME AT ONLYAT";

/// `None` for a command that is not about access to general resources.
pub(super) fn parse(
    line: &Mapped,
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Command>, Diagnostic> {
    let word = first_word(line.as_str()).to_ascii_uppercase();
    let is_message = starts_with_any(&word, &["ICH", "IRR", "IKJ"])
        && word.contains(|c: char| c.is_ascii_digit());
    if is_message || OTHER_COMMANDS.split(' ').any(|other| other == word) {
        return Ok(None);
    }
    let operands = operands::split(line, 0..line.len(), Quotes::Special)?;
    let mut operands = operands.into_iter().skip(usize::from(word == "TSO"));
    let Some(first) = operands.next() else {
        return Ok(None);
    };
    let is_named = |&(long, short): &(&str, &str)| is_any(first.word(), &[long, short]);
    let Some((verb, _)) = COMMANDS.into_iter().find(is_named) else {
        return Err(unknown_command(&first));
    };
    let missing = |what: &str| Diagnostic::wrong(span, format!("`{verb}` needs {what} here"));
    let mut names = |what: &str| match positional(operands.next())? {
        names if names.is_empty() => Err(missing(what)),
        names => Ok(names),
    };
    Ok(Some(match verb {
        "RDEFINE" | "RALTER" | "RDELETE" => {
            let class = positional(operands.next())?.pop();
            let class = class.ok_or_else(|| missing("a class"))?;
            let names = positional(operands.next())?;
            if names.is_empty() {
                return Err(missing("a profile name after the class"));
            }
            let profiles = profiles(class, names, &operands::close_up(operands), diagnostics)?;
            match verb {
                "RDEFINE" => Command::Define(profiles),
                "RALTER" => Command::Alter(profiles),
                _ => Command::Delete(profiles),
            }
        }
        "PERMIT" => {
            let name = positional(operands.next())?.pop();
            let name = name.ok_or_else(|| missing("a profile name"))?;
            return permit(name, &operands::close_up(operands), diagnostics);
        }
        "ADDGROUP" => Command::AddGroups(upper(names("a group")?)),
        "DELGROUP" => Command::DeleteGroups(upper(names("a group")?)),
        "SETROPTS" => return Ok(options(&operands::close_up(operands))),
        _ => {
            let ids = upper(names("a user id")?);
            let operands = operands::close_up(operands);
            Command::User(users(verb, ids, &operands, span, diagnostics)?)
        }
    }))
}

fn unknown_command(first: &Operand<'_>) -> Diagnostic {
    let help = match closest(first.word(), COMMANDS.map(|(long, _)| long)) {
        Some(near) => format!("did you mean `{near}`?"),
        None if first.value().is_some() => {
            "to continue a command, end its line with ` +`".to_owned()
        }
        None => "a comment is written `/* like this */`".to_owned(),
    };
    let message = format!("`{}` is not a RACF command", first.word());
    Diagnostic::wrong(first.span(), message).help(help)
}

/// A name, or a list of them in parentheses. Empty if the operand is neither.
fn positional(operand: Option<Operand<'_>>) -> Result<Vec<Word>, Diagnostic> {
    let names = match operand {
        Some(list) if list.word().is_empty() => list.items(),
        Some(name) if name.value().is_none() => vec![Word {
            text: name.word().trim_matches('\'').into(),
            span: name.span(),
        }],
        _ => Vec::new(),
    };
    for name in &names {
        Diagnostic::check_decoded(name.span, &name.text)?;
    }
    Ok(names)
}

fn upper(words: Vec<Word>) -> Vec<CompactString> {
    words.into_iter().map(|word| word.upper().text).collect()
}

/// The one keyword that the operand is, or is the start of.
fn keyword(operand: &Operand<'_>, known: &'static str) -> Result<&'static str, Diagnostic> {
    let (all, written) = (known.split_ascii_whitespace(), operand.word());
    if let Some(whole) = all.clone().find(|word| word.eq_ignore_ascii_case(written)) {
        return Ok(whole);
    }
    let mut fitting = all.clone().filter(|word| operand.abbreviates(word, 1));
    match (fitting.next(), fitting.next()) {
        (Some(word), None) => Ok(word),
        (Some(first), Some(second)) => {
            let message = format!("`{written}` could be `{first}` or `{second}`");
            Err(Diagnostic::wrong(operand.name().span, message))
        }
        _ => {
            let known: Vec<_> = all.collect();
            Err(Diagnostic::unknown_word(
                operand.span(),
                "keyword",
                written,
                &known,
            ))
        }
    }
}

fn access(operand: &Operand<'_>) -> Result<Access, Diagnostic> {
    let Word { text, span } = operand.single()?;
    let found = Access::ALL
        .into_iter()
        .find(|access| abbreviates(&text, access.word(), 1));
    found.ok_or_else(|| {
        Diagnostic::unknown_word(span, "access level", &text, &Access::ALL.map(Access::word))
    })
}

fn profiles(
    class: Word,
    names: Vec<Word>,
    operands: &[Operand<'_>],
    diagnostics: &mut Diagnostics,
) -> Result<Profiles, Diagnostic> {
    let mut profiles = Profiles {
        class: class.upper().text,
        names,
        ..Profiles::default()
    };
    let is_mq = starts_with_any(profiles.class.trim_start_matches('G'), &["MQ", "MX"]);
    for operand in operands {
        match keyword(operand, PROFILE_KEYWORDS) {
            Ok("UACC") => profiles.uacc = Some(access(operand)?),
            Ok(word @ ("WARNING" | "NOWARNING")) => profiles.warning = Some(word == "WARNING"),
            Ok("ADDMEM") => profiles.added_members.extend(operand.items()),
            Ok("DELMEM") => profiles.deleted_members.extend(operand.items()),
            Ok("FROM") => profiles.model.name = Some(operand.single()?),
            Ok("FCLASS") => profiles.model.class = Some(operand.single_upper()?),
            Ok(word @ ("SECLABEL" | "SECLEVEL" | "ADDCATEGORY")) => {
                let message = format!("`{word}` is not modelled, so verdicts do not allow for it");
                diagnostics.push(Diagnostic::warning(operand.span(), message));
            }
            // Other classes have segments, such as STDATA, that MQ's do not.
            Err(error) if is_mq => return Err(error),
            _ => {}
        }
    }
    Ok(profiles)
}

fn permit(
    name: Word,
    operands: &[Operand<'_>],
    diagnostics: &mut Diagnostics,
) -> Result<Option<Command>, Diagnostic> {
    let mut permit = Permit {
        name,
        class: None,
        ids: Vec::new(),
        access: Some(Access::Read),
        resets: false,
        model: Model::default(),
    };
    for operand in operands {
        match keyword(operand, PERMIT_KEYWORDS)? {
            "CLASS" => {
                permit.class = Some(operand.single_upper()?).filter(|class| class != "DATASET")
            }
            "ID" => {
                let is_impossible = |id: &&Word| {
                    id.text != "*"
                        && !id.text.contains(['&', '{'])
                        && (id.text.len() > 8 || id.text.contains(['*', '%']))
                };
                let message =
                    "no user or group has this id: one has at most 8 characters, and no wildcard";
                for id in operand.items().iter().filter(is_impossible) {
                    diagnostics.push(Diagnostic::warning(id.span, message));
                }
                permit.ids = upper(operand.items());
            }
            "ACCESS" => permit.access = Some(access(operand)?),
            "DELETE" => permit.access = None,
            "RESET" => {
                let is_conditional = |list: &str| abbreviates(list.trim(), "WHEN", 1);
                permit.resets = !operand.value().is_some_and(is_conditional);
            }
            "FROM" => permit.model.name = Some(operand.single()?),
            "FCLASS" => permit.model.class = Some(operand.single_upper()?),
            "WHEN" => {
                let message = "conditional access is not modelled, so this command is skipped";
                diagnostics.push(Diagnostic::notice(operand.span(), message));
                return Ok(None);
            }
            _ => {}
        }
    }
    Ok(Some(Command::Permit(permit)))
}

/// These commands have scores of keywords that are not about access, so none is refused.
fn users(
    verb: &str,
    ids: Vec<CompactString>,
    operands: &[Operand<'_>],
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Result<Users, Diagnostic> {
    let find = |word, least| {
        operands
            .iter()
            .rfind(|given| given.abbreviates(word, least))
    };
    let group = |word, least| find(word, least).map(Operand::single_upper).transpose();
    let named_group = || {
        let help = "without `GROUP`, RACF takes the group of whoever runs the command";
        let error = Diagnostic::unsupported(span, format!("this `{verb}` names no group"));
        group("GROUP", 2)?.ok_or(error.help(help)).map(Some)
    };
    let revoke = find("REVOKE", 3);
    if let Some(revoke) = revoke
        && (verb == "ALTUSER" || revoke.value().is_some())
    {
        let message = "this revocation is not modelled, so verdicts do not allow for it";
        diagnostics.push(Diagnostic::warning(revoke.span(), message));
    }
    let mut users = Users {
        ids,
        ..Users::default()
    };
    match verb {
        "DELUSER" => users.is_deleted = true,
        "REMOVE" => users.leaves = named_group()?,
        "CONNECT" if revoke.is_some_and(|revoke| revoke.value().is_none()) => {
            users.leaves = named_group()?
        }
        "CONNECT" => users.joins = named_group()?,
        _ => {
            (users.joins, users.is_default) = (group("DFLTGRP", 3)?, true);
            users.restricted = find("RESTRICTED", 4)
                .map(|_| true)
                .or(find("NORESTRICTED", 6).map(|_| false));
        }
    }
    Ok(users)
}

fn options(operands: &[Operand<'_>]) -> Option<Command> {
    let known = [
        ("CLASSACT", Feature::Active, true),
        ("NOCLASSACT", Feature::Active, false),
        ("GENERIC", Feature::Generic, true),
        ("NOGENERIC", Feature::Generic, false),
        ("GRPLIST", Feature::GroupList, true),
        ("NOGRPLIST", Feature::GroupList, false),
    ];
    let option = |operand: &Operand<'_>| {
        let (_, option, on) = known
            .into_iter()
            .find(|(word, _, on)| operand.abbreviates(word, if *on { 3 } else { 5 }))?;
        Some(ClassOption {
            option,
            on,
            classes: match option {
                Feature::GroupList => vec!["*".into()],
                _ => upper(operand.items()),
            },
        })
    };
    let options: Vec<ClassOption> = operands.iter().filter_map(option).collect();
    (!options.is_empty()).then_some(Command::Options(options))
}
