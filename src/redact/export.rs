//! A redacted policy and its question as one text.

use super::{Question, Redaction, Unfaithful};
use crate::load::{self, Options, bundle, words};
use crate::model::{Detail, Field, Request};
use crate::report::{command, escape};
use crate::source::SourceFile;

const FILE_NAME: &str = "redacted.txt";

impl Redaction<'_> {
    /// The text has been read back and asked, as its receiver will.
    pub fn export(&self) -> Result<String, Unfaithful> {
        let settings = &self.policy.settings;
        let options = Options {
            qmgr: settings.qmgr.clone(),
            variables: settings.variables.clone(),
            set: settings.set.clone(),
            no_groups: settings.no_groups,
            connection_model: settings.connection_model,
            keep_going: self.options.keep_going,
            ..Options::default()
        };
        let with_file = Options {
            files: vec![FILE_NAME.into()],
            ..options.clone()
        };
        let mut text = format!(
            "# Names are replaced. Saved as {FILE_NAME}, this gives the verdicts of the original:\n"
        );
        for request in &self.question.requests {
            let outcome = self.policy.decide(request, Detail::Verdict);
            let decision = outcome.or(Err(Unfaithful))?.decision;
            let check = command::check(None, &with_file, &self.dated(request));
            text += &format!("#   {check}  # {decision}\n");
        }
        text += &bundle::write(&self.policy.files, &settings.members);
        let text = text.replace(|c| escape::is_unsafe(c) && !"\t\r\n".contains(c), " ");
        let received = load::read_with(&options, vec![SourceFile::new(FILE_NAME, &text)]);
        let received = received.or(Err(Unfaithful))?;
        let question = Question {
            requests: self.question.requests.clone(),
            records: Vec::new(),
        };
        let answers = |policy| question.answers(policy, &mut str::to_owned);
        let is_faithful =
            options.first_fatal(&received).is_none() && answers(&received) == answers(&self.policy);
        is_faithful.then_some(text).ok_or(Unfaithful)
    }

    /// The receiver asks on another day.
    fn dated(&self, request: &Request) -> Request {
        let shapes = self.policy.system().shapes();
        let minds_date = shapes.iter().any(|it| it.dimension(Field::Date).is_some());
        Request {
            date: request.date.or(minds_date.then(words::today)),
            ..request.clone()
        }
    }
}
