//! What one file or folder of an estate turns out to be.

use std::path::Path;

use crate::broker::estate::{Member, Unusable};
use crate::broker::{BuildError, Origin, Policy, PolicyFile, Reading};
use crate::load::{LoadError, Options, bundle, files, folder, members, policy};
use crate::model::{Members, Name, Settings};
use crate::source::{Place, SourceFile};
use crate::syntax::language::{self, Dialect};

/// That is what a dump leaves if it fails, so it does not stand for a new queue manager.
const NO_STATEMENT: &str = "it holds no statement";
const ARCHIVES: [&str; 9] = ["7z", "bz2", "gz", "tar", "tgz", "xz", "z", "zip", "zst"];

/// What should be one queue manager.
pub(super) struct Entry {
    /// Its name, unless its files give one.
    pub name: Name,
    /// Its path, or its name in `authz.toml`.
    pub label: String,
    pub options: Options,
    pub settings: Settings,
    /// It only lies in the estate's folder, so it may be no policy at all.
    pub is_met: bool,
}

pub(super) enum Outcome {
    /// With the options that read it.
    Member(Box<(Member, Options)>),
    /// With its policy, if it has one that only a fatal error spoils.
    Unusable(Unusable, Option<Box<(Member, Options)>>),
    /// It holds no rule. The note is for one that the user may have meant to count.
    PassedOver(Option<String>),
}

impl Entry {
    /// One outcome, or one for each queue manager that the files name.
    pub fn read(&self) -> Vec<Outcome> {
        let names = match self.policy(self.settings.clone()) {
            Err(LoadError::Build(BuildError::SeveralQueueManagers(names))) => names,
            read => return vec![self.outcome(&self.name, read)],
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._/".contains(c);
        if !names.iter().all(|name| name.chars().all(is_plain)) {
            let names = names.join(", ");
            let why = format!("it is for several queue managers ({names}); `--var` gives values");
            return vec![self.unusable(&self.name, why)];
        }
        let of = |name: &String| self.outcome(name, self.policy(self.settings_for(name)));
        names.iter().map(of).collect()
    }

    /// The member that `before` made of it, with the statements of `--with`.
    pub fn read_again(
        &self,
        before: &Options,
        with: &[String],
    ) -> Result<(Policy, Options), LoadError> {
        let mut options = before.clone();
        options.with.extend_from_slice(with);
        let settings = Settings {
            qmgr: options.qmgr.clone(),
            ..self.settings.clone()
        };
        let policy = policy::read_under(&options, settings, Vec::new())?;
        Ok((policy, options))
    }

    fn settings_for(&self, qmgr: &str) -> Settings {
        Settings {
            qmgr: Some(qmgr.to_owned()),
            ..self.settings.clone()
        }
    }

    /// The policy, or what the entry is instead.
    fn policy(&self, mut settings: Settings) -> Result<Result<Policy, Outcome>, LoadError> {
        settings.default_qmgr = Some(self.name.to_string());
        let path = match self.options.files.as_slice() {
            [path] if self.is_met && !path.is_dir() => path,
            _ => return policy::read_under(&self.options, settings, Vec::new()).map(Ok),
        };
        let refuse = |why: &str| Ok(Err(self.unusable(&self.name, why.to_owned())));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ARCHIVES.iter().any(|known| extension == *known) {
            return refuse("it is an archive, and is not opened; unpack it");
        }
        // Opening a pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return refuse("it is neither a file nor a folder");
        }
        let Some(source) = folder::open(path, &self.options)? else {
            return Ok(Err(Outcome::PassedOver(None)));
        };
        let chosen = match bundle::open(&source, &mut settings.members)? {
            Some(enclosed) => enclosed,
            None => match self.reading(&source) {
                Some(reading) => vec![PolicyFile {
                    source: source.into(),
                    reading,
                    origin: Origin::Named,
                    what_if: false,
                }],
                None if folder::holds_rule(&source) => {
                    return refuse("it holds what looks like a rule, in a form that is not read");
                }
                None if is_named_as_rules(&source) => return refuse(NO_STATEMENT),
                None => return Ok(Err(Outcome::PassedOver(as_members(&source)))),
            },
        };
        policy::complete(&self.options, settings, chosen, folder::Met::default()).map(Ok)
    }

    fn reading(&self, source: &SourceFile) -> Option<Reading> {
        let given = || self.options.dialect.filter(|_| folder::holds_rule(source));
        let given = || given().filter(|_| !language::is_prose(&source.name));
        let reading = folder::reading(source, &self.options).or_else(given);
        reading.filter(|reading| *reading != Reading::As(Dialect::Foreign))
    }

    fn outcome(&self, name: &str, read: Result<Result<Policy, Outcome>, LoadError>) -> Outcome {
        let mut policy = match read {
            Ok(Ok(policy)) => policy,
            Ok(Err(other)) => return other,
            Err(error @ LoadError::NoPolicyFile(_)) if self.is_met => {
                return Outcome::PassedOver(Some(format!("{error}, and is left out")));
            }
            Err(error) => return self.unusable(name, error.to_string()),
        };
        let said = &policy.diagnostics;
        let is_mute = said.statements.is_empty() && said.skipped == 0;
        if is_mute
            && policy.unread.all().next().is_none()
            && self.options.first_fatal(&policy).is_none()
        {
            return self.unusable(policy.qmgr().unwrap_or(name), NO_STATEMENT.to_owned());
        }
        // Whatever builds the policy again must come to the same name.
        let default = policy.settings.default_qmgr.take();
        if let (None, Some(own)) = (&policy.settings.qmgr, policy.qmgr()) {
            policy.settings.qmgr = default.filter(|default| default.eq_ignore_ascii_case(own));
        }
        let name = Name::from(policy.qmgr().unwrap_or(name));
        let fault = self.options.first_fatal(&policy).map(|fatal| {
            let place = policy.sources.place(fatal.span);
            let help = fatal.help.as_ref().map(|help| format!("; {help}"));
            let why = format!("{place}: {}{}", fatal.message, help.unwrap_or_default());
            self.fault(&name, why, Some(place))
        });
        let options = Options {
            qmgr: policy.settings.qmgr.clone(),
            ..self.options.clone()
        };
        let member = Box::new((Member { name, policy }, options));
        match fault {
            Some(fault) => Outcome::Unusable(fault, Some(member)),
            None => Outcome::Member(member),
        }
    }

    fn unusable(&self, name: &str, why: String) -> Outcome {
        Outcome::Unusable(self.fault(name, why, None), None)
    }

    pub fn fault(&self, name: &str, why: String, place: Option<Place>) -> Unusable {
        let last = self
            .options
            .files
            .last()
            .map(|path| files::display_name(path));
        Unusable {
            name: name.into(),
            path: self.label.clone(),
            place: place.unwrap_or(Place {
                file: last.unwrap_or_default(),
                line: 1,
            }),
            why,
        }
    }
}

fn is_named_as_rules(source: &SourceFile) -> bool {
    use Dialect::{Acf2, Dmpmqaut, Mqsc, Qpid, Racf};
    let by_name = language::detect(&source.name, "");
    matches!(by_name, Some(Mqsc | Dmpmqaut | Qpid | Acf2 | Racf))
}

/// A note, if the file could have been given with `--members`. Any CSV could, so its name must fit too.
fn as_members(source: &SourceFile) -> Option<String> {
    let name = Path::new(&source.name).file_name()?.to_string_lossy();
    let fits = ["member", "group", "user", "passwd"].map(|word| name.to_lowercase().contains(word));
    let is_table = !source.text.contains(':') && !source.text.contains("uid=");
    let is_read = members::parse(&name, &source.text, &mut Members::default()).is_ok();
    (is_read && (fits.contains(&true) || !is_table)).then(|| {
        let path = &source.name;
        format!(
            "`{path}` looks like a list of group members; it counts only with `--members {path}`"
        )
    })
}
