//! The flags that name a policy, and loading it for a command that asks it questions.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::Output;
use super::scope::Scope;
use crate::broker::{Policy, Reading};
use crate::load::estate::Entries;
use crate::load::files::is_standard_input;
use crate::load::{self, Options};
use crate::model::ConnectionModel;
use crate::report::{diagnostic, layout};
use crate::source::{self, Diagnostic, Kind};
use crate::syntax::paste;

/// Past these, the rest wait for `-v` or `lint`.
const MOST_ERRORS: usize = 10;
const MOST_WARNINGS: usize = 5;

#[derive(clap::Args)]
#[command(next_help_heading = "Policy")]
pub(super) struct PolicyArgs {
    /// A policy file, a folder of them, or - for standard input; repeat it to apply several in order
    #[arg(short, long = "file", value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// A folder with a file or a folder for each queue manager, in place of -f
    #[arg(long, value_name = "PATH", conflicts_with = "files")]
    pub estate: Option<PathBuf>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

/// The policy flags but `-f`.
#[derive(clap::Args)]
#[command(next_help_heading = "Policy")]
pub(super) struct ReadingArgs {
    /// A policy that authz.toml names; other flags add to it
    #[arg(long, value_name = "NAME")]
    pub policy: Option<String>,
    /// The language of the files, where their content does not tell
    #[arg(long, ignore_case = true, value_parser = dialect())]
    dialect: Option<Reading>,
    /// The queue manager, where the files or the estate hold several
    #[arg(short = 'm', long, value_name = "NAME")]
    pub qmgr: Option<String>,
    /// The value of a variable or placeholder in the files
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = pair)]
    variables: Vec<(String, String)>,
    /// A fact about the broker that its files do not hold
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Group members: /etc/group, the output of getent or id, or user,group CSV
    #[arg(long, value_name = "FILE")]
    members: Vec<PathBuf>,
    /// A user whose groups are not given has none
    #[arg(long)]
    no_groups: bool,
    /// How Qpid decides connections [default: auto]
    #[arg(long, value_name = "MODEL", value_parser = connection_model())]
    connection_model: Option<ConnectionModel>,
    /// The encoding of the files, if not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Refuse shorthand and paste damage, as the real system would
    #[arg(long)]
    strict: bool,
    /// Skip a wrong command where the real system would go on without it
    #[arg(long)]
    keep_going: bool,
    /// What if the policy held this statement too?
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    with: Vec<String>,
}

impl ReadingArgs {
    /// The entry that `--policy` names, or nothing, with these flags on top.
    pub fn options(&self) -> anyhow::Result<Options> {
        match &self.policy {
            Some(name) => Ok(self.on_top_of(load::config::one(name)?)),
            None => Ok(self.on_top_of(Options::default())),
        }
    }

    pub fn on_top_of(&self, mut options: Options) -> Options {
        options.dialect = self.dialect.or(options.dialect);
        options.qmgr = self.qmgr.clone().or(options.qmgr);
        options.variables.extend(self.variables.iter().cloned());
        options.set.extend(self.set.iter().cloned());
        options.members.extend_from_slice(&self.members);
        options.no_groups |= self.no_groups;
        options.connection_model = self.connection_model.unwrap_or(options.connection_model);
        options.encoding = self.encoding.or(options.encoding);
        options.strict |= self.strict;
        options.keep_going |= self.keep_going;
        options.with.extend_from_slice(&self.with);
        options
    }
}

impl PolicyArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options = self.reading.options()?;
        options.files.extend_from_slice(&self.files);
        if options.files.is_empty() {
            bail!("name a policy, with `-f PATH`, `--estate PATH` or `--policy NAME`");
        }
        Ok(options)
    }

    /// The queue managers and the name of `-m`, if the flags name an estate.
    pub fn entries(&self) -> anyhow::Result<Option<(Entries, Option<String>)>> {
        let reading = &self.reading;
        if let Some(folder) = &self.estate {
            let options = reading.options()?;
            return Ok(Some((Entries::in_folder(folder, &options)?, options.qmgr)));
        }
        let policies = reading.policy.as_deref().map(load::config::named);
        let Some(policies) = policies.transpose()?.filter(|all| all.len() > 1) else {
            return Ok(None);
        };
        let with_flags = |(name, table): (String, Options)| {
            let (qmgr, with) = (table.qmgr.clone(), table.with.clone());
            let mut options = reading.on_top_of(table);
            options.files.extend_from_slice(&self.files);
            (
                name,
                Options {
                    qmgr,
                    with,
                    ..options
                },
            )
        };
        let flags = reading.on_top_of(Options::default());
        let entries = Entries::of_table(policies.into_iter().map(with_flags).collect(), &flags)?;
        Ok(Some((entries, flags.qmgr)))
    }

    pub fn refuse_shared(&self, stream: Option<&Path>) -> anyhow::Result<()> {
        let mut inputs = self.files.iter().chain(&self.reading.members);
        if stream.is_some_and(is_standard_input) && inputs.any(|path| is_standard_input(path)) {
            bail!("standard input cannot hold both the policy and the requests");
        }
        Ok(())
    }

    /// What the flags name, read. `beside` is a stream that the command reads too.
    pub fn scope(&self, beside: Option<&Path>, output: &Output) -> anyhow::Result<Scope> {
        self.refuse_shared(beside)?;
        if let Some((entries, qmgr)) = self.entries()? {
            return Scope::load(entries, qmgr.as_deref(), output);
        }
        let options = self.options()?;
        let policy = ManuallyDrop::into_inner(load(&options, output)?);
        Ok(Scope::of_one(policy, options))
    }
}

/// Reads a policy, tells what is amiss in it, and fails if no verdict could be trusted.
///
/// The process ends with the command, so the policy is never freed: that would take a fifth as long again.
pub(super) fn load(options: &Options, output: &Output) -> anyhow::Result<ManuallyDrop<Policy>> {
    let policy = load::read(options)?;
    tell(&policy, options, output)?;
    Ok(ManuallyDrop::new(policy))
}

pub(super) fn is_worth_telling(found: &Diagnostic, output: &Output) -> bool {
    match found.kind {
        Kind::Remark(_) => false,
        Kind::NotKnowable | Kind::Unread(source::Scope::Object) => output.verbose,
        _ => true,
    }
}

pub(super) fn tell_passed_over(name: &str, output: &Output) {
    output.note(&format!(
        "passed over `{name}`, which holds no broker statement"
    ));
}

/// Tells what is amiss in a policy, and fails if no verdict could be trusted.
pub(super) fn tell(policy: &Policy, options: &Options, output: &Output) -> anyhow::Result<()> {
    let all = policy.diagnostics.list.iter();
    let (errors, others): (Vec<_>, Vec<_>) = all.partition(|found| options.is_fatal(policy, found));
    let is_fatal = !errors.is_empty();
    let worth_telling = others
        .into_iter()
        .filter(|found| is_worth_telling(found, output));
    let (mut told, most) = match is_fatal {
        true => (errors, MOST_ERRORS),
        false => (worth_telling.collect(), MOST_WARNINGS),
    };
    let first_file = told.iter().find_map(|found| policy.file(found.span.file));
    let errors = layout::count(told.len(), "error");
    let hidden = layout::cut(&mut told, most, output.verbose);
    for found in told {
        output.tell(&diagnostic::of_load(&policy.sources, found, is_fatal));
    }
    if let Some(hidden) = hidden {
        output.note(&format!("{hidden} more; `-v` shows them all"));
    }
    if is_fatal {
        if let Some(file) = first_file
            && file.reading != Reading::Paste
            && paste::looks_like_mail(&file.source.text)
        {
            output
                .note("this looks like a mail; `--dialect paste` takes the rules out of its prose");
        }
        bail!("no answer, because the policy has {errors}");
    }
    if policy.diagnostics.statements.is_empty() && policy.diagnostics.list.is_empty() {
        output.note("the files hold no rule, so this answer is for a new system");
    }
    if output.verbose {
        let files = layout::count(policy.files.len(), "file");
        let skipped = layout::count(policy.diagnostics.skipped, "statement");
        output.note(&format!(
            "read {files} as {}; skipped {skipped} not about access",
            policy.system().name()
        ));
        for name in &policy.passed_over {
            tell_passed_over(name, output);
        }
    }
    Ok(())
}

fn dialect() -> impl TypedValueParser<Value = Reading> {
    let names = PossibleValuesParser::new(Reading::names());
    names.try_map(|name| Reading::named(&name).ok_or("unknown dialect"))
}

pub(super) fn connection_model() -> impl TypedValueParser<Value = ConnectionModel> {
    let names = PossibleValuesParser::new(ConnectionModel::ALL.map(ConnectionModel::name));
    names.try_map(|name| {
        ConnectionModel::ALL
            .into_iter()
            .find(|model| model.name() == name)
            .ok_or("unknown model")
    })
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not a known encoding, such as windows-1252, shift_jis or utf-16le")
}
