//! The calls of an activity trace to uses and refusals.

mod call;
mod handles;

use self::call::Call;
use self::handles::Connections;
use super::caller::{CUT_SHORT, Caller, peer};
use super::clues::CONNECT_CALL;
use super::options::Target;
use super::pcf::{Fields, Form, Key, Message};
use crate::broker::log::{Event, Evidence, Period, Record, Seen};
use crate::systems::objects::Authorities;

const ID: &str = "Activity trace";

#[derive(Default)]
pub(super) struct Trace {
    connections: Connections,
}

impl Trace {
    pub fn is_about(message: &Message) -> bool {
        message.form != Form::Event || message.header.is(Key::EventType, (209, "activitytrace"))
    }

    pub fn read(&mut self, message: &Message, records: &mut Vec<Record>) {
        let header = &message.header;
        let address = header.get(Key::Connection).and_then(|name| peer(name).0);
        let caller = Caller {
            over: header
                .get(Key::Channel)
                .map(|channel| (channel.into(), address)),
            ..Caller::of(header)
        };
        let time = |call: &Fields| {
            let start = || header.time(Key::StartDate, Key::StartTime);
            call.time(Key::Date, Key::Time)
                .or_else(start)
                .map(Period::at)
        };
        let record = |fields: &Fields, id, event: Event, period| Record {
            seen: Seen {
                evidence: match message.form {
                    Form::Summary => Evidence::TraceSummary,
                    Form::Event | Form::Trace => Evidence::Trace,
                },
                period,
                program: caller.program.clone(),
                repeats: 0,
            },
            ..Record::new(fields.line, id, event)
        };
        if message.is_cut || message.form == Form::Event || caller.user.is_none() {
            let why = match caller.user {
                None if !message.is_cut => "the trace record names no user",
                _ => CUT_SHORT,
            };
            records.push(record(header, ID, caller.unread(why).into(), time(header)));
        }
        if caller.user.is_none() {
            return;
        }
        let mut handles = self.connections.take(header);
        let mut events = Vec::new();
        let mut worked: Option<(&Fields, &Fields)> = None;
        for fields in &message.calls {
            let call = Call::new(fields, &caller, message.form);
            if call.has_worked() {
                worked = Some((worked.map_or(fields, |(first, _)| first), fields));
            }
            let id = call.read(&mut handles, &mut events).unwrap_or(ID);
            records.extend(
                events
                    .drain(..)
                    .map(|event| record(fields, id, event, time(fields))),
            );
        }
        // Any call that worked shows that its caller could connect.
        if let Some((first, last)) = worked {
            let connect = caller.used(Target::QMGR.request(Authorities::CONNECT));
            let period = Period::spanning(time(first), time(last));
            records.push(record(first, CONNECT_CALL, connect.into(), period));
        }
        self.connections.keep(header, handles);
    }
}
