use super::FORMAT;
use crate::broker::log::testing::records;
use crate::broker::log::{Event, Record};

const EVENTS: &str = include_str!("../../../../samples/evidence/amqsevt.txt");
const JSON_EVENTS: &str = include_str!("../../../../samples/evidence/amqsevt.json");
const VERBOSE: &str = include_str!("../../../../samples/evidence/activity-verbose.txt");
const SUMMARY: &str = include_str!("../../../../samples/evidence/activity-summary.txt");
const JSON_TRACE: &str = include_str!("../../../../samples/evidence/activity.json");
const CONN: &str = include_str!("../../../../samples/evidence/display-conn.txt");
const STATUS: &str = include_str!("../../../../samples/evidence/display-status.txt");
const PASSWORDS: &str = include_str!("../../../../samples/evidence/passwords.LOG");
const JSON_PASSWORDS: &str = include_str!("../../../../samples/evidence/passwords.json");

const ALL: [&str; 9] = [
    EVENTS,
    JSON_EVENTS,
    VERBOSE,
    SUMMARY,
    JSON_TRACE,
    CONN,
    STATUS,
    PASSWORDS,
    JSON_PASSWORDS,
];

/// What the records say, wherever they stand.
fn events(text: &str) -> Vec<String> {
    let each = |record: Record| vec![format!("{:?}", record.event); 1 + record.seen.repeats];
    let mut all = Vec::from_iter(records(&FORMAT, text).into_iter().flat_map(each));
    all.sort();
    all
}

#[test]
fn a_ticket_or_an_editor_changes_nothing() {
    let changes: [fn(&str) -> String; 7] = [
        |line| format!("{line}\r\n"),
        |line| format!("{line}\n\n"),
        |line| format!("> > {line}\n"),
        |line| {
            format!(
                "{}\n",
                line.split_whitespace().collect::<Vec<_>>().join(" ")
            )
        },
        |line| format!("mq-1  | {line}\n"),
        |line| format!("<code>{}</code><br>\n", line.replace('"', "&quot;")),
        |line| format!("    {line}  \n"),
    ];
    for (sample, text) in ALL.into_iter().enumerate() {
        for (index, change) in changes.into_iter().enumerate() {
            let changed = format!(
                "Hello,\n```\n{}```\nWhy?\n",
                String::from_iter(text.lines().map(change))
            );
            assert_eq!(
                events(&changed),
                events(text),
                "change {index} of sample {sample}"
            );
        }
    }
}

#[test]
fn forms_may_be_mixed_in_one_file() {
    for first in ALL {
        for second in ALL
            .into_iter()
            .filter(|second| ![first, STATUS].contains(second) && first != STATUS)
        {
            let mut apart = [events(first), events(second)].concat();
            apart.sort();
            assert_eq!(events(&[first, second].concat()), apart);
        }
    }
}

#[test]
fn json_may_be_laid_out_in_any_way() {
    for text in [JSON_EVENTS, JSON_TRACE, JSON_PASSWORDS] {
        // A `Value` also puts the keys in another order.
        let values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
        let values = Vec::from_iter(values.map(Result::unwrap));
        let each =
            |prefix| String::from_iter(values.iter().map(|value| format!("{prefix}{value}\n")));
        for layout in [
            each(""),
            each("Mar 11 10:02:07 host mq[7]: "),
            serde_json::to_string(&values).unwrap(),
            serde_json::to_string_pretty(&values).unwrap(),
        ] {
            assert_eq!(events(&layout), events(text), "{layout}");
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gives_no_other_request() {
    let request = |record: Record| match record.event {
        Event::Check(check) => Some((
            check.allowed,
            check.user,
            check.actions,
            check.name,
            check.others,
        )),
        _ => None,
    };
    for text in [EVENTS, JSON_EVENTS, VERBOSE, SUMMARY, CONN, STATUS] {
        let whole = Vec::from_iter(records(&FORMAT, text).into_iter().filter_map(request));
        for end in (0..text.len()).step_by(7) {
            let start = text.get(..end).unwrap();
            for read in records(&FORMAT, start).into_iter().filter_map(request) {
                let is_vague = read.1.is_none() || read.3.is_none();
                assert!(is_vague || whole.contains(&read), "{read:?} from {start}");
            }
        }
    }
}

#[test]
fn a_record_that_is_cut_short_is_unread_and_spares_the_next() {
    for (text, mark) in [
        (EVENTS, "  User Identifier"),
        (JSON_EVENTS, "Not Auth"),
        (JSON_EVENTS, " { \"options\""),
        (JSON_TRACE, "{\n  \"operationId\" : \"Open\""),
        (VERBOSE, "  Object_name: 'PICK.IN'"),
        (SUMMARY, "MQCC_FAILED"),
        (CONN, "MQOO_INQUIRE"),
        (STATUS, "   INPUT("),
    ] {
        let (start, _) = text.split_once(mark).unwrap();
        for next in [text, PASSWORDS, JSON_PASSWORDS] {
            let mut read = events(&format!("{start}\n{next}"));
            for event in events(next) {
                let at = read.iter().position(|it| *it == event);
                read.remove(at.unwrap_or_else(|| panic!("{mark} loses {event}")));
            }
            assert!(
                read.iter().any(|it| it.starts_with("Unread")),
                "{mark}: {read:?}"
            );
        }
    }
}

#[test]
fn a_record_without_its_start_is_unread() {
    for (text, mark) in [
        (EVENTS, "  Queue Mgr Name"),
        (JSON_EVENTS, "  \"queueMgrName\""),
        (VERBOSE, "MQI Operation"),
        (SUMMARY, "  Tid"),
        (CONN, "   OBJNAME"),
        (STATUS, "   BROWSE"),
    ] {
        let (_, rest) = text.split_once(mark).unwrap();
        assert!(
            events(rest)
                .iter()
                .any(|it| it.contains("start is missing")),
            "{mark}"
        );
    }
}
