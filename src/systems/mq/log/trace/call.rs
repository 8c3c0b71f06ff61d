//! What one traced call shows. The fields are those of IBM's "Application activity trace message reference".

use super::handles::{Handle, Handles};
use crate::broker::log::{Check, Event, Others, Unreadable};
use crate::model::Request;
use crate::systems::mq::log::caller::{CUT_SHORT, Caller};
use crate::systems::mq::log::clues::{CONNECT_CALL, MAY_BE_DYNAMIC, RESOLVED, UNNAMED, UNTYPED};
use crate::systems::mq::log::options::{
    Needs, OTHER_WILDCARDS, Options, Target, is_managed, object_type, some_subscription,
};
use crate::systems::mq::log::pcf::{Fields, Form, Key, NOT_AUTHORIZED};
use crate::systems::objects::{Authorities, ObjectType};

const NO_MESSAGE: (i64, &str) = (2033, "nomsgavailable");
const NO_OBJECT: &str = "the call does not say what was asked of which object";
const OTHER_USER: &str = "the call acts for an alternate user, whom it does not name";

const OPENED: [ObjectType; 5] = [
    ObjectType::Queue,
    ObjectType::Topic,
    ObjectType::Process,
    ObjectType::Namelist,
    ObjectType::Qmgr,
];

#[derive(Clone, Copy, Eq, PartialEq)]
enum Ending {
    Worked,
    Refused,
    /// For another reason than authority.
    Failed,
}

pub(super) struct Call<'a> {
    fields: &'a Fields,
    caller: &'a Caller,
    form: Form,
    ending: Option<Ending>,
}

impl<'a> Call<'a> {
    pub fn new(fields: &'a Fields, caller: &'a Caller, form: Form) -> Self {
        let ending = match (
            fields.number(Key::Completion),
            fields.word(Key::Completion).as_str(),
        ) {
            (Some(0 | 1), _) | (None, "ok" | "warning") => Some(Ending::Worked),
            _ if fields.is(Key::Reason, NOT_AUTHORIZED) => Some(Ending::Refused),
            (Some(2), _) | (None, "failed") => fields.get(Key::Reason).map(|_| Ending::Failed),
            _ => fields
                .is(Key::Reason, (0, "none"))
                .then_some(Ending::Worked),
        };
        Self {
            fields,
            caller,
            form,
            ending,
        }
    }

    pub fn has_worked(&self) -> bool {
        self.ending == Some(Ending::Worked)
    }

    /// Gives the name of the call, if it is known.
    pub fn read(&self, handles: &mut Handles, events: &mut Vec<Event>) -> Option<&'static str> {
        use Authorities as A;
        let operation = self.fields.word(Key::Operation);
        let number = self.fields.number(Key::Handle);
        let (id, read) = match (operation.as_str(), self.ending) {
            ("", _) | ("conn" | "connx" | "open" | "put1" | "sub", None) => (None, Err(CUT_SHORT)),
            ("conn" | "connx", Some(Ending::Refused)) => {
                let connect = Target::QMGR.request(A::CONNECT);
                (
                    Some(CONNECT_CALL),
                    Ok(vec![self.caller.was_refused([connect])]),
                )
            }
            ("conn" | "connx" | "disc", Some(Ending::Worked)) => {
                handles.clear();
                return None;
            }
            ("close", Some(Ending::Worked)) => {
                handles.set(number, None);
                return None;
            }
            ("get" | "cb" | "callback", ending)
                if ending == Some(Ending::Worked) || self.fields.is(Key::Reason, NO_MESSAGE) =>
            {
                (
                    Some("MQGET"),
                    Ok(self.on_handle(handles, A::GET | A::BROWSE)),
                )
            }
            ("conn" | "connx" | "open" | "put1" | "sub", Some(Ending::Failed)) => {
                events.push(Event::Other(
                    "a call that failed with another reason than 2035",
                ));
                return None;
            }
            (_, None | Some(Ending::Failed)) => return None,
            ("open", _) => (Some("MQOPEN"), self.open(handles)),
            ("put1", _) => (Some("MQPUT1"), self.put1()),
            ("sub", _) => (Some("MQSUB"), self.subscribe(handles)),
            (_, Some(Ending::Refused)) => (None, Err("a call was refused that opens nothing")),
            ("put", _) => (Some("MQPUT"), Ok(self.on_handle(handles, A::PUT | A::PUB))),
            ("inq", _) => (Some("MQINQ"), Ok(self.on_handle(handles, A::INQ))),
            ("set", _) => (Some("MQSET"), Ok(self.on_handle(handles, A::SET))),
            _ => return None,
        };
        match read {
            Ok(checks) => events.extend(checks.into_iter().map(Event::from)),
            Err(why) => {
                let unread = self.caller.unread(why);
                let unread = Unreadable {
                    may_be_use: self.ending != Some(Ending::Refused),
                    user: unread.user.filter(|_| why != OTHER_USER),
                    ..unread
                };
                events.push(unread.into());
            }
        }
        id
    }

    /// The check is made on the name that was given, and not on the one that it resolves to.
    fn target(&self, object_type: ObjectType) -> Target<'a> {
        let get = |key| self.fields.get(key);
        let is_other = |qmgr: &&str| self.caller.qmgr.as_deref() != Some(qmgr);
        let (name, qualifier) = match object_type {
            ObjectType::Qmgr => (None, None),
            ObjectType::Topic => match get(Key::ResolvedString) {
                Some(whole) => (Some(whole), None),
                None => (get(Key::ObjectString), get(Key::ObjectName)),
            },
            _ => (get(Key::ObjectName), get(Key::ObjectQmgr).filter(is_other)),
        };
        Target {
            qualifier,
            ..Target::new(object_type, name.unwrap_or_default())
        }
    }

    fn open(&self, handles: &mut Handles) -> Result<Vec<Check>, &'static str> {
        let options = Options::of(self.fields, Key::OpenOptions);
        let target = object_type(self.fields, Key::ObjectType).map(|it| self.target(it));
        let name = self.fields.get(Key::ObjectName).unwrap_or_default();
        if self.has_worked() {
            let handle = match target.filter(|_| options.is_some()) {
                Some(target) => Handle::Told {
                    queue: (target.object_type == ObjectType::Queue)
                        .then(|| (name.into(), target.qualifier.map(Into::into))),
                    resolved: self.fields.get(Key::ResolvedQueue).map(Into::into),
                },
                None => Handle::Untold(name.into()),
            };
            handles.set(self.fields.number(Key::Handle), Some(handle));
        }
        if self.form != Form::Summary {
            return self.opening(target, options);
        }
        // Only the queue manager, and a topic that is given by its string, are opened without a name.
        let types: &[_] = match name {
            "" => &[ObjectType::Topic, ObjectType::Qmgr],
            _ => &OPENED,
        };
        let openable =
            Authorities::ALLMQI - Authorities::CONNECT - Authorities::SUB - Authorities::RESUME;
        Ok(vec![self.vague(types, name, openable)])
    }

    fn put1(&self) -> Result<Vec<Check>, &'static str> {
        if self.form == Form::Summary {
            let asked = Authorities::OUTPUT | Authorities::PUB | Authorities::ALTUSR;
            return Ok(vec![self.vague(&OPENED, "", asked)]);
        }
        let target = object_type(self.fields, Key::ObjectType).map(|it| self.target(it));
        self.opening(target, Options::of_put1(self.fields))
    }

    fn opening(
        &self,
        target: Option<Target<'_>>,
        options: Option<Options<'_>>,
    ) -> Result<Vec<Check>, &'static str> {
        if self
            .fields
            .number(Key::ListLength)
            .is_some_and(|length| length > 0)
        {
            return Err("the call opens a distribution list, which is not read");
        }
        let target = target.filter(|target| target.is_named()).ok_or(NO_OBJECT)?;
        let needs = options.and_then(|options| target.needs(options.to_open()));
        let mut checks = self.checks(needs.ok_or(NO_OBJECT)?)?;
        // An open of a model overwrites the name with one that it makes from this.
        let pattern = self.fields.get(Key::DynamicName);
        let may_be_made =
            pattern.is_none_or(|it| target.name.starts_with(it.trim_end_matches('*')));
        for check in checks
            .iter_mut()
            .filter(|_| self.has_worked() && target.qualifier.is_none())
        {
            check.flag(MAY_BE_DYNAMIC, may_be_made);
        }
        Ok(checks)
    }

    fn subscribe(&self, handles: &mut Handles) -> Result<Vec<Check>, &'static str> {
        let number = self.fields.number(Key::Handle);
        let given = handles.get(number).cloned();
        if self.has_worked() && given.is_none() {
            // MQ has opened the subscription's queue, and reading it needs no more.
            let handle = Handle::Told {
                queue: None,
                resolved: None,
            };
            handles.set(number, Some(handle));
        }
        let (topic, any_queue) = (
            self.target(ObjectType::Topic),
            Target::new(ObjectType::Queue, ""),
        );
        if self.form == Form::Summary {
            let asked =
                Authorities::SUB | Authorities::RESUME | Authorities::SETID | Authorities::ALTUSR;
            return Ok(vec![self.vague(
                &[ObjectType::Topic, ObjectType::Qmgr],
                "",
                asked,
            )]);
        }
        let options = Options::of(self.fields, Key::SubOptions).filter(|_| topic.is_named());
        let options = options.ok_or(NO_OBJECT)?;
        if options.changes_wildcards(topic.name) {
            return Err(OTHER_WILDCARDS);
        }
        let mut needs = topic.needs(options.to_subscribe()).ok_or(NO_OBJECT)?;
        match &given {
            _ if options.is_managed() => {}
            Some(Handle::Told {
                queue: Some((name, qmgr)),
                ..
            }) => {
                let queue = Target {
                    qualifier: qmgr.as_deref(),
                    ..Target::new(ObjectType::Queue, name)
                };
                needs.named.push(queue.request(Authorities::PUT));
            }
            _ => {
                let resumes = options.to_subscribe().any(Authorities::RESUME);
                let reading = [Authorities::GET, Authorities::BROWSE]
                    .into_iter()
                    .filter(|_| resumes);
                let asked = [Authorities::PUT].into_iter().chain(reading);
                needs.unnamed.extend(asked.map(|it| any_queue.request(it)));
            }
        }
        self.checks(needs)
    }

    /// Each request of a call that worked is a use. A call that was refused is one refusal.
    fn checks(&self, needs: Needs) -> Result<Vec<Check>, &'static str> {
        let other = needs
            .as_other
            .then(|| self.fields.get(Key::AlternateUser).ok_or(OTHER_USER));
        let other = other.transpose()?;
        let acting = other.map(|_| Target::QMGR.request(Authorities::ALTUSR));
        if !self.has_worked() {
            let user = other.unwrap_or_default();
            let named = needs.named.into_iter().map(|request| Request {
                user: user.into(),
                ..request
            });
            let mut check = self.caller.was_refused(acting.into_iter().chain(named));
            check.flag(UNNAMED, !needs.unnamed.is_empty());
            return Ok(vec![check]);
        }
        let other = other.map(|user| Caller {
            user: Some(user.into()),
            over: None,
            ..self.caller.clone()
        });
        let asker = other.as_ref().unwrap_or(self.caller);
        let rest = needs
            .named
            .into_iter()
            .chain(needs.unnamed)
            .map(|it| asker.used(it));
        Ok(acting
            .map(|it| self.caller.used(it))
            .into_iter()
            .chain(rest)
            .collect())
    }

    /// A call that shows one of `asked` in use, unless the open of its handle has told more.
    fn on_handle(&self, handles: &Handles, asked: Authorities) -> Vec<Check> {
        let number = self.fields.number(Key::Handle);
        let resolved = self.fields.get(Key::ResolvedQueue);
        // Connections that the trace does not tell apart may use one number for two queues.
        let is_same = |told: &str| resolved.is_none_or(|resolved| resolved == told);
        let is_local = |qmgr: &str| self.caller.qmgr.as_deref() == Some(qmgr);
        let check = match (handles.get(number), resolved) {
            (Some(Handle::Told { resolved, .. }), _) if resolved.as_deref().is_none_or(is_same) => {
                return Vec::new();
            }
            // An event handler is called with no object.
            _ if number.is_some_and(|number| number <= 0) => return Vec::new(),
            (_, Some(queue)) if is_managed(queue) => self.caller.used_one_of(some_subscription()),
            (Some(Handle::Untold(name)), _) if is_managed(name) => {
                self.caller.used_one_of(some_subscription())
            }
            (Some(Handle::Untold(name)), _)
                if name.is_empty() && asked.any(Authorities::INQ | Authorities::SET) =>
            {
                self.caller.used(Target::QMGR.request(asked))
            }
            (Some(Handle::Untold(name)), _) => {
                let (objects, _) = OPENED.split_at(OPENED.len() - 1);
                self.vague(objects, name, asked)
            }
            (_, Some(queue)) if self.fields.get(Key::ResolvedQmgr).is_none_or(is_local) => {
                let queue = Target::new(ObjectType::Queue, queue);
                let asked = (asked - Authorities::PUB).each();
                let mut check = self.caller.used_one_of(asked.map(|it| queue.request(it)));
                check.flag(RESOLVED, true);
                check.flag(MAY_BE_DYNAMIC, true);
                check
            }
            _ => self.vague(&OPENED, "", asked),
        };
        vec![check]
    }

    /// A call that asked for some of `asked`, of an object of one of these types. `name` may be empty.
    fn vague(&self, types: &[ObjectType], name: &str, asked: Authorities) -> Check {
        if self.ending == Some(Ending::Refused) {
            return self.caller.check(Some(false), [], Others::Instead);
        }
        let requests = types.iter().flat_map(|object_type| {
            let (target, asked) = match object_type {
                ObjectType::Qmgr if name.is_empty() => (Target::QMGR, asked),
                ObjectType::Qmgr => (Target::QMGR, asked & Authorities::ALTUSR),
                _ => (Target::new(*object_type, name), asked),
            };
            (asked & object_type.authorities())
                .each()
                .map(move |it| target.request(it))
        });
        let mut check = self.caller.used_one_of(requests);
        check.flag(UNTYPED, !name.is_empty());
        check.flag(MAY_BE_DYNAMIC, !name.is_empty());
        check
    }
}
