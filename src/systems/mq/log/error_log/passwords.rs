//! The several messages that one failed password check leaves, as one refusal.

use jiff::SignedDuration;

use super::message::Fields;
use super::quotes::quoted;
use crate::broker::log::fields::{after, bracketed, filled};
use crate::broker::log::{Check, Event, Period, Record};
use crate::systems::mq::log::clues::{AUTHINFO, BY_RECORD, Fault, SETTING};

pub(super) const REJECTED: &str = "AMQ5534";
const MISSING: &str = "AMQ5540";
const MISSING_FOR_RECORD: &str = "AMQ9791";
const NOT_FOUND: &str = "AMQ5531";
const DIRECTORY: &str = "AMQ5530";
/// Those that say why the message before them was checked.
const OF_CONNAUTH: [&str; 2] = ["AMQ5541", "AMQ5542"];
const OF_RECORD: [&str; 2] = ["AMQ9790", "AMQ5543"];

pub(super) const IDS: [&str; 9] = [
    REJECTED,
    MISSING,
    MISSING_FOR_RECORD,
    NOT_FOUND,
    DIRECTORY,
    OF_CONNAUTH[0],
    OF_CONNAUTH[1],
    OF_RECORD[0],
    OF_RECORD[1],
];

/// The queue manager waits a second before it answers a failed check, and FAILDLAY can add to that.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(10);

/// What the messages of one check have said so far.
pub(super) struct Failure {
    line: usize,
    id: &'static str,
    fault: Fault,
    user: Option<String>,
    program: Option<String>,
    setting: Option<String>,
    authinfo: Option<String>,
    is_by_record: bool,
    /// A message of the directory's may also come of a command, which refuses nobody.
    is_refusal: bool,
    has_reason: bool,
    qmgr: Option<String>,
    thread: Option<String>,
    period: Option<Period>,
}

impl Failure {
    pub fn new(line: usize, id: &'static str, fields: &Fields<'_>) -> Self {
        let told = |mark| filled(quoted(after(&fields.text, mark)?).next());
        let has_reason = OF_CONNAUTH.contains(&id) || OF_RECORD.contains(&id);
        let (fault, user, program) = match id {
            REJECTED => (
                Fault::Rejected,
                fields.value(1),
                fields.insert(2).or_else(|| told("supplied by")),
            ),
            MISSING => (Fault::Missing, None, fields.value(1)),
            MISSING_FOR_RECORD => (Fault::Missing, None, None),
            NOT_FOUND => (
                Fault::UnknownId,
                fields.insert(2).or_else(|| told("find user or group")),
                None,
            ),
            DIRECTORY => (Fault::Directory, None, None),
            _ if OF_RECORD.contains(&id) => (Fault::Untold, told("user ID"), None),
            _ => (
                Fault::Untold,
                fields.insert(1).or_else(|| told("user ID")),
                None,
            ),
        };
        let setting = ["CHCKCLNT", "CHCKLOCL"].into_iter().find_map(|key| {
            let value = bracketed(fields.whole, key)
                .filter(|it| it.bytes().all(|b| b.is_ascii_uppercase()));
            Some(format!("{key}({})", value?))
        });
        let authinfo = || fields.insert(2).or_else(|| told("object named"));
        Self {
            line,
            id,
            fault,
            user,
            program,
            setting,
            authinfo: OF_CONNAUTH.contains(&id).then(authinfo).flatten(),
            is_by_record: id == MISSING_FOR_RECORD || OF_RECORD.contains(&id),
            is_refusal: ![NOT_FOUND, DIRECTORY].contains(&id),
            has_reason,
            qmgr: fields.qmgr(),
            thread: fields.thread(),
            period: fields.time().map(Period::at),
        }
    }

    fn is_near(&self, qmgr: Option<&String>, period: Option<Period>) -> bool {
        let gap = self
            .period
            .zip(period)
            .map(|(ours, theirs)| theirs.first.duration_since(ours.last));
        gap.is_none_or(|gap| gap.abs() <= LONGEST_GAP) && agree(self.qmgr.as_ref(), qmgr)
    }

    /// Whether `next` is a further message of this check.
    pub fn goes_on_in(&self, next: &Self) -> bool {
        let follows = match next.fault {
            Fault::Untold => !self.has_reason,
            Fault::Rejected | Fault::UnknownId | Fault::Directory => !self.is_refusal,
            Fault::Missing => false,
        };
        let is_same_user = self.user.is_some() && self.user == next.user;
        follows
            && self.is_near(next.qmgr.as_ref(), next.period)
            && agree(self.user.as_ref(), next.user.as_ref())
            && (is_same_user || agree(self.thread.as_ref(), next.thread.as_ref()))
    }

    pub fn add(&mut self, next: Self) {
        self.user = self.user.take().or(next.user);
        self.program = self.program.take().or(next.program);
        self.setting = self.setting.take().or(next.setting);
        self.authinfo = self.authinfo.take().or(next.authinfo);
        self.is_by_record |= next.is_by_record;
        self.is_refusal |= next.is_refusal;
        self.has_reason |= next.has_reason;
        self.period = Period::spanning(self.period, next.period);
    }

    /// Whether an AMQ9557 may be its effect. `Some(true)` if that names the id that was tried.
    pub fn leads_to(&self, effect: &Fields<'_>) -> Option<bool> {
        let is_named = self.user.as_ref().is_some_and(|user| effect.names(user));
        let has_other_login = !is_named && self.user.is_some() && effect.login().is_some();
        let is_near = self.is_near(effect.qmgr().as_ref(), effect.time().map(Period::at));
        (is_near && !has_other_login).then_some(is_named)
    }

    pub fn add_effect(&mut self, effect: &Fields<'_>) {
        self.is_refusal = true;
        // Without a password, the id that the client asserted is all that is known of it.
        let asserted =
            || (self.fault == Fault::Missing).then(|| effect.insert(3).or(effect.value(1)))?;
        self.user = self
            .user
            .take()
            .or_else(|| effect.login())
            .or_else(asserted);
    }

    pub fn record(self) -> Record {
        if !self.is_refusal {
            let about = match self.fault {
                Fault::Directory => "a call to LDAP that failed",
                _ => "a name that LDAP does not find",
            };
            return Record::new(self.line, self.id, Event::Other(about));
        }
        let mut check = Check {
            user: self.user,
            qmgr: self.qmgr,
            is_failed_login: true,
            ..Check::refused(Some("connect"), Some("qmgr"))
        };
        check.flag(self.fault.clue(), true);
        check.flag(BY_RECORD, self.is_by_record);
        check.add_clue(SETTING, self.setting.as_deref());
        check
            .asides
            .extend(self.authinfo.map(|name| (AUTHINFO, name)));
        let mut record = Record::new(self.line, self.id, check.into());
        record.seen.program = self.program.map(Into::into);
        record.seen.period = self.period.map(|period| Period::at(period.first));
        record
    }
}

fn agree(ours: Option<&String>, theirs: Option<&String>) -> bool {
    ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs)
}
