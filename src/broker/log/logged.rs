//! A logged check as a request, with what the record leaves out.

use jiff::civil::{Date, DateTime};

use super::record::find;
use super::{Check, Diagnosis, Evidence, Others, Period, Programs, Replay};
use crate::broker::Policy;
use crate::model::{Decision, Name, Request, System, parse_address};

/// A field that a record does not hold.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Lack {
    /// Its key in a request.
    pub key: &'static str,
    /// Reads on after "the record does not give".
    pub what: &'static str,
}

impl Lack {
    pub const USER: Self = Self::new("user", "the user (give `-u`)");
    pub const ACTION: Self = Self::new("action", "the action");
    pub const TYPE: Self = Self::new("type", "the type of the object");
    pub const NAME: Self = Self::new("name", "the name of the object");
    pub const HOST: Self = Self::new("host", "the client's address (give `--host`)");

    pub const fn new(key: &'static str, what: &'static str) -> Self {
        Self { key, what }
    }

    /// Gives a missing action the system's own name for it.
    pub fn name_action(missing: &mut [Self], what: &'static str) {
        let is_action = |lack: &&mut Self| lack.key == Self::ACTION.key;
        if let Some(lack) = missing.iter_mut().find(is_action) {
            lack.what = what;
        }
    }
}

/// Where and when a log shows that a rule was changed.
#[derive(Clone, Copy)]
pub(crate) struct Changed {
    pub line: usize,
    pub time: DateTime,
}

/// All the records of one request. [`super::Trial`] puts it to the policy.
///
/// A use that [`Self::lacks`] its name, type or action could have used any grant that fits
/// what its [`Self::requests`] do give.
#[derive(Clone)]
pub(crate) struct LoggedRequest {
    /// Which of the log's files has the first such record, counted from 0.
    pub file: usize,
    /// Of that record.
    pub line: usize,
    pub id: &'static str,
    pub evidence: Evidence,
    pub count: usize,
    /// `None` if no record gives a time.
    pub period: Option<Period>,
    pub programs: Programs,
    /// What the live system decided, if the log says: `Allow` is a use, and `Deny` a refusal.
    pub decision: Option<Decision>,
    /// What is missing is empty in it.
    pub request: Request,
    /// They have the same asker, unless that acted for another. They lack what `request` lacks.
    pub others: Others,
    /// The record itself gives the user, and not `-u`.
    pub names_user: bool,
    pub missing: Vec<Lack>,
    /// The queue manager that wrote the record, if the files are about another.
    pub other_qmgr: Option<String>,
    pub remark: Option<String>,
    pub clues: Vec<(&'static str, String)>,
    pub asides: Vec<(&'static str, String)>,
    /// A password was refused or missing. [`Self::diagnose`] gives the cause.
    pub is_failed_login: bool,
    /// A rule for it was changed after the last refusal.
    pub changed: Option<Changed>,
    pub implied_setting: Option<(&'static str, &'static str)>,
}

impl LoggedRequest {
    /// An entry that has no record counted yet. `check` has one action at most, and `asker`
    /// supplies what it leaves out.
    pub fn new(
        policy: &Policy,
        (file, line): (usize, usize),
        (id, evidence): (&'static str, Evidence),
        mut check: Check,
        asker: &Request,
    ) -> Self {
        let names_user = check.user.is_some();
        let broker = &*policy.broker;
        broker.infer(id, &mut check);
        let mut request = request_of(&check, asker);
        for (key, value) in &check.properties {
            if broker.properties().contains(&key.as_str()) {
                request.set_prop(key, value);
            }
        }
        let lacks = [
            (Lack::USER, request.user.is_empty()),
            (Lack::ACTION, check.actions.is_empty()),
            (Lack::TYPE, check.object_type.is_none()),
            (Lack::NAME, check.name.is_none()),
        ];
        let lacking = lacks.into_iter().filter(|(_, is_missing)| *is_missing);
        let mut missing = lacking.map(|(lack, _)| lack).collect();
        broker.list_lacks(&request, &mut missing);
        let by_same_asker = |other: &Request| match other.user.as_str() {
            "" => Request {
                props: other.props.clone(),
                ..request.asking(&other.action, &other.object_type, &other.name)
            },
            _ => other.clone(),
        };
        Self {
            file,
            line,
            id,
            evidence,
            count: 0,
            period: None,
            programs: Programs::default(),
            others: check.others.map(by_same_asker),
            decision: check.allowed.map(|allowed| match allowed {
                true => Decision::Allow,
                false => Decision::Deny,
            }),
            request,
            names_user,
            missing,
            other_qmgr: check.qmgr.filter(|it| policy.is_other_qmgr(Some(it))),
            remark: check.remark,
            clues: check.clues,
            asides: check.asides,
            is_failed_login: check.is_failed_login,
            changed: None,
            implied_setting: check.implied_setting,
        }
    }

    /// Its own request, and then the others. They are not normalized.
    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        std::iter::once(&self.request).chain(self.others.requests())
    }

    pub fn lacks(&self, field: Lack) -> bool {
        self.missing.iter().any(|lack| lack.key == field.key)
    }

    pub fn clue(&self, key: &str) -> Option<&str> {
        find(&self.clues, key)
    }

    pub fn aside(&self, key: &str) -> Option<&str> {
        find(&self.asides, key)
    }

    pub fn diagnose(&self, policy: &Policy) -> Option<Diagnosis> {
        policy.broker.diagnose(policy, self)
    }

    /// A likely cause, in a system that keeps its rules in storage.
    pub fn not_taken_up(system: &impl System) -> String {
        let step = system.refresh_advice();
        format!("a change has not been taken up, which needs {step}")
    }

    /// The one type that is tried, where the record gives none.
    pub fn assumed_type(&self, policy: &Policy) -> Option<&'static str> {
        match policy.broker.likely_types() {
            [only] if self.lacks(Lack::TYPE) && !self.lacks(Lack::NAME) => Some(only),
            _ => None,
        }
    }

    /// A likely cause, in a system that takes a user's groups from elsewhere.
    pub fn in_other_groups(&self) -> String {
        let user = self.request.who();
        format!("{user} is not in the same groups on the live system; no log shows them all")
    }

    pub fn likely_causes(&self, policy: &Policy) -> Vec<String> {
        policy.broker.likely_causes(self)
    }
}

impl Policy {
    /// Whether the files are known to be about another queue manager than the one that wrote a record.
    pub fn is_other_qmgr(&self, writer: Option<&str>) -> bool {
        let named = self.qmgr().filter(|name| !name.contains(['$', '%', '{']));
        named
            .zip(writer)
            .is_some_and(|(name, writer)| name != writer)
    }

    /// What the system knows about its own records.
    pub fn replay(&self) -> &dyn Replay {
        &*self.broker
    }
}

fn request_of(check: &Check, asker: &Request) -> Request {
    let date = |(year, day)| {
        let new_year = Date::new(year, 1, 1).ok()?;
        new_year.with().day_of_year(day).build().ok()
    };
    let address = check.address.as_deref().and_then(parse_address);
    let action = check.actions.first().map_or("", String::as_str);
    let object_type = check.object_type.as_deref().unwrap_or_default();
    let name = check.name.as_deref().unwrap_or_default();
    let mut request = Request {
        user: check.user.as_deref().map_or(asker.user.clone(), Name::from),
        uid: check.uid.as_deref().map(Name::from).or(asker.uid.clone()),
        host: address.or(asker.host),
        date: asker.date.or(check.day.and_then(date)),
        ..asker.asking(action, object_type, name)
    };
    if let Some(group) = &check.group {
        request.add_group(group);
    }
    request
}
