//! One line to one statement. The broker cuts a line into words first, and so does this.

use std::ops::Range;

use nom::bytes::complete::{tag, take_till, take_till1, take_until, take_while};
use nom::combinator::{iterator, recognize};
use nom::multi::many1_count;
use nom::{IResult, Offset, Parser};
use smallvec::SmallVec;

use super::statement::{OBJECTS, PROPERTIES};
use super::{ACTIONS, Permission, Property, Quota, Rule, Statement, Word, broker_j};
use crate::source::{Diagnostic, Mapped, Span};
use crate::syntax::Located;
use crate::syntax::text::before_any;

const STATEMENTS: &[&str] = &["acl", "group", "quota"];
const LARGEST_QUOTA: u16 = 65530;
const COMMENT_HELP: &str = "a comment needs a line of its own, with `#` in the first column";

#[derive(Debug, Default)]
pub(super) struct Line<'a> {
    /// From its first word to its last. A line of blanks has none.
    pub span: Option<Span>,
    /// A group is kept despite its faults, so that they do not spread to the lines that use it.
    pub statement: Option<Statement<'a>>,
    pub faults: Vec<Diagnostic>,
    pub warning: Option<Diagnostic>,
    /// The `\` that makes the next line a list of members.
    pub continued: Option<Span>,
    pub looks_like_broker_j: bool,
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\x0b' | '\x0c')
}

/// The blanks of `host={{ NAME }}` are gone by the time that a broker reads it.
fn templated_host(input: Located<'_>) -> IResult<Located<'_>, Located<'_>> {
    let placeholder = (take_till(|c| c == '{' || is_blank(c)), tag("{{"));
    let placeholders = many1_count((placeholder, take_until("}}")));
    recognize((tag("host="), placeholders, take_till(is_blank))).parse(input)
}

/// On a bare `&str`, since a `Located` counts lines at every step, which large files feel.
fn word(input: &str) -> IResult<&str, &str> {
    let (start, _) = take_while(is_blank)(input)?;
    if start.starts_with("host=")
        && let Ok((rest, host)) = templated_host(Located::new(start))
    {
        return Ok((rest.into_fragment(), host.into_fragment()));
    }
    take_till1(is_blank)(start)
}

/// Each word with its place in the line.
fn words(line: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    iterator(line, word).map(move |word| (word, line.offset(word)..line.offset(word) + word.len()))
}

/// `None` for an empty line or a comment, which do not end a continuation.
pub(super) fn line(
    text: &Mapped,
    range: Range<usize>,
    continuing: Option<Span>,
) -> Option<Line<'_>> {
    let content = before_any(text.substring(range.clone()), &['\0']);
    if content.is_empty() || content.starts_with('#') {
        return None;
    }
    let span = |part: Range<usize>| text.span(range.start + part.start..range.start + part.end);
    let cut = content.rsplit_once('\\');
    let (kept, dropped) = cut.unwrap_or((content, ""));
    let words: SmallVec<[Word<'_>; 10]> = words(kept)
        .map(|(text, part)| Word {
            text,
            span: span(part),
        })
        .collect();
    let ends = words.first().zip(words.last());
    let mut line = Line {
        span: ends.map(|(first, last)| first.span.to(last.span)),
        continued: cut.map(|_| span(kept.len()..kept.len() + 1)),
        ..Line::default()
    };
    if let Err(fault) = statement(&words, continuing, &mut line) {
        line.faults.push(fault);
    }
    if !kept.is_ascii() {
        let undecodable = |word: &Word<'_>| Diagnostic::check_decoded(word.span, word.text).err();
        line.faults.extend(words.iter().find_map(undecodable));
    }
    if !line.faults.is_empty() {
        if let Some(sign) = broker_j::sign(&words) {
            line.faults = vec![sign];
            line.looks_like_broker_j = true;
        }
    } else if !dropped.chars().all(is_blank) {
        let dropped = span(kept.len()..content.trim_end().len());
        let message = "the broker drops all that follows the `\\`";
        let warning = Diagnostic::warning(dropped, message);
        line.warning = Some(warning.help("there is no escaping: a `\\` always ends the line"));
    }
    Some(line)
}

fn statement<'a>(
    words: &[Word<'a>],
    continuing: Option<Span>,
    line: &mut Line<'a>,
) -> Result<(), Diagnostic> {
    let (Some(first), Some(span)) = (words.first(), line.span) else {
        return line.continued.take().map_or(Ok(()), |backslash| {
            let help = "put it at the end of the line before";
            Err(Diagnostic::wrong(backslash, "nothing stands before this `\\`").help(help))
        });
    };
    line.statement = Some(match (continuing, first.text) {
        (Some(backslash), _) => {
            if let Some(fault) = words.iter().find_map(member_fault) {
                return Err(fault.label(backslash, "this makes the next line a list of members"));
            }
            let members = words.to_vec();
            Statement::MoreMembers { backslash, members }
        }
        (None, "acl") => Statement::Rule(rule(words, span)?),
        (None, "quota") => Statement::Quota(quota(words, span)?),
        (None, "group") => group(words, span, line)?,
        (None, other) if other.starts_with('#') => {
            return Err(Diagnostic::wrong(span, "an indented comment").help(COMMENT_HELP));
        }
        (None, other) => {
            let unknown = Diagnostic::unknown_word(first.span, "statement", other, STATEMENTS);
            return Err(unknown);
        }
    });
    Ok(())
}

fn one_of(word: Word<'_>, what: &str, known: &[&'static str]) -> Result<&'static str, Diagnostic> {
    let found = known.iter().find(|choice| **choice == word.text);
    found.copied().ok_or_else(|| {
        comment_fault(&word)
            .unwrap_or_else(|| Diagnostic::unknown_word(word.span, what, word.text, known))
    })
}

fn comment_fault(word: &Word<'_>) -> Option<Diagnostic> {
    let fault = || Diagnostic::wrong(word.span, "a comment after a statement").help(COMMENT_HELP);
    word.text.starts_with('#').then(fault)
}

fn rule<'a>(words: &[Word<'a>], span: Span) -> Result<Rule<'a>, Diagnostic> {
    let &[_, permission, subject, action, ref rest @ ..] = words else {
        let message = "a rule needs a permission, a subject and an action";
        return Err(Diagnostic::wrong(span, message)
            .help("write `acl PERMISSION SUBJECT ACTION [OBJECT [PROPERTY=VALUE]...]`"));
    };
    let permission = Permission::of(one_of(permission, "permission", Permission::WORDS)?);
    one_of(action, "action", ACTIONS)?;
    let object = rest.first().copied();
    if let Some(object) = object {
        if subject.text == "all" && action.text == "all" {
            let fault = Diagnostic::wrong(object.span.to(span), "nothing may follow `all all`")
                .help("end the rule here, or name an action in place of the second `all`");
            return Err(comment_fault(&object).unwrap_or(fault));
        }
        one_of(object, "object", OBJECTS).map_err(|fault| match object.text.contains('=') {
            true => fault.help("name the object before its properties, as in `queue name=jobs`"),
            false => fault,
        })?;
    }
    let mut properties = SmallVec::new();
    for word in rest.iter().skip(1) {
        let property = property(word)?;
        let connects = object.is_some_and(|object| object.text.ends_with("connection"));
        // Refused here and not with the other bad hosts, so that paste damage gets its repair.
        if connects && action.text == "create" && property.key == "host" && !word.text.is_ascii() {
            let message = format!("`{}` is no address or host name", property.value);
            return Err(Diagnostic::wrong(word.span, message).help("retype it in ASCII"));
        }
        properties.push(property);
    }
    Ok(Rule {
        span,
        permission,
        subject,
        action,
        object,
        properties,
    })
}

fn property<'a>(word: &Word<'a>) -> Result<Property<'a>, Diagnostic> {
    let span = word.span;
    let Some((key, value)) = word.text.split_once('=').filter(|(_, v)| !v.is_empty()) else {
        let help = match word.text {
            "name=" => "the default exchange is `name=amq.default`, and any name is `name=*`",
            _ => "write PROPERTY=VALUE, with a value and without blanks",
        };
        let fault = Diagnostic::wrong(span, format!("`{word}` is no property with a value"));
        return Err(comment_fault(word).unwrap_or(fault.help(help)));
    };
    let key = match one_of(Word { text: key, span }, "property", PROPERTIES) {
        Ok("maxqueuesize") => "queuemaxsizeupperlimit",
        Ok("maxqueuecount") => "queuemaxcountupperlimit",
        Ok(key) => key,
        Err(fault) => {
            let limit = match key {
                "maxfilesize" => "filemaxsize",
                "maxfilecount" => "filemaxcount",
                "maxpages" => "pages",
                "maxpagefactor" => "pagefactor",
                _ => return Err(fault),
            };
            return Err(fault.help(format!("did you mean `{limit}upperlimit`?")));
        }
    };
    Ok(Property { key, value, span })
}

fn quota<'a>(words: &[Word<'a>], span: Span) -> Result<Quota<'a>, Diagnostic> {
    const FORM: &str = "write `quota connections|queues NUMBER NAME...`";
    let &[_, kind, amount, ref names @ ..] = words else {
        return Err(Diagnostic::wrong(span, "a quota needs a kind and a number").help(FORM));
    };
    let kind = one_of(kind, "kind of quota", &["connections", "queues"])?;
    // The broker's conversion takes a sign, and lets a negative number wrap round.
    let number = amount.text.parse::<i32>().ok().and_then(|number| {
        let size = u16::try_from(number.unsigned_abs()).ok()?;
        Some(match number {
            ..0 => size.wrapping_neg(),
            _ => size,
        })
    });
    let Some(number) = number.filter(|number| *number <= LARGEST_QUOTA) else {
        let message = format!("`{amount}` is no number from 0 to {LARGEST_QUOTA}");
        return Err(Diagnostic::wrong(amount.span, message).help(FORM));
    };
    Ok(Quota {
        span,
        kind,
        amount: number,
        names: names.to_vec(),
    })
}

fn group<'a>(
    words: &[Word<'a>],
    span: Span,
    line: &mut Line<'a>,
) -> Result<Statement<'a>, Diagnostic> {
    let incomplete = || {
        Diagnostic::wrong(span, "a group needs a name and a member")
            .help("write `group NAME USER@REALM...`")
    };
    let &[_, name, ref listed @ ..] = words else {
        return Err(incomplete());
    };
    if listed.is_empty() && line.continued.is_none() {
        line.faults.push(incomplete());
    } else if !is_group_name(name.text) {
        let fault = Diagnostic::wrong(name.span, format!("`{name}` cannot be a group's name"));
        line.faults
            .push(fault.help("use only letters, digits, `-` and `_`"));
    }
    let mut members = Vec::new();
    for member in listed {
        match member_fault(member) {
            None => members.push(*member),
            Some(fault) => line.faults.push(fault),
        }
        if member.text.starts_with('#') {
            break;
        }
    }
    Ok(Statement::Group { name, members })
}

pub(crate) fn is_group_name(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Whether a group may list this user.
fn is_user_id(text: &str) -> bool {
    has_realm(text) && text.chars().all(is_user_char)
}

fn has_realm(text: &str) -> bool {
    text.split_once('@')
        .is_some_and(|(_, realm)| !realm.is_empty())
}

fn is_user_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '@' | '.' | '/')
}

fn member_fault(word: &Word<'_>) -> Option<Diagnostic> {
    if is_group_name(word.text) || is_user_id(word.text) {
        return None;
    }
    let wrong = |message: String| Diagnostic::wrong(word.span, message);
    let fault = match word.text.chars().find(|c| !is_user_char(*c)) {
        Some(',') => wrong(format!("member `{word}` holds a comma"))
            .help("separate members with blanks alone"),
        Some(c) => wrong(format!("member `{word}` holds `{c}`, which no member may"))
            .help("a member is made of letters, digits and `- _ @ . /`"),
        None => wrong(format!("member `{word}` has no realm")).help(format!(
            "write it as the broker sees it, such as `{}@QPID`",
            word.text.trim_end_matches('@')
        )),
    };
    comment_fault(word).or(Some(fault))
}

/// Where further rules begin in a line that starts with one, with or without a blank before them.
pub(super) fn later_rule_starts(line: &str) -> Vec<usize> {
    let words: Vec<_> = words(line).collect();
    if words.first().is_none_or(|(first, _)| *first != "acl") {
        return Vec::new();
    }
    let pairs = words.array_windows().skip(1);
    pairs
        .filter(|[(word, _), (next, _)]| word.ends_with("acl") && Permission::WORDS.contains(next))
        .map(|[(_, place), _]| place.end - "acl".len())
        .collect()
}
