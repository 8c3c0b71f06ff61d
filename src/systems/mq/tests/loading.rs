use super::{expect, script};
use crate::load::Options;
use crate::load::testing::{policy, policy_with, read};
use crate::source::{Kind, Mapped};
use crate::syntax::mq::setmqaut;
use crate::syntax::script::Word;
use crate::systems::oam::edit::setmqaut::check;

#[track_caller]
fn faults(name: &str, text: &str) -> Vec<(Kind, String)> {
    let policy = read(&[(name, text)], &Options::default()).unwrap();
    let all = policy.diagnostics.list.into_iter();
    all.map(|found| (found.kind, found.message)).collect()
}

#[test]
fn setmqaut_fails_with_ibm_s_return_codes() {
    let rows = [
        ("-t q -n X -g a put", 36),
        ("-t q -n X -n Y -g a +put", 36),
        ("-t q -n X +put -g", 36),
        ("-t q -n A.**.B.** -g a +put", 36),
        ("-t q -n APP** -g a +put", 36),
        ("-t q -g a +put", 146),
        ("-n X -g a +put", 147),
        ("-t qlocal -n X -g a +put", 148),
        ("-t q -n X +put", 149),
        ("-t q -n X -g a", 150),
        ("-t q -n X -g a +connect", 151),
        ("-t q -n X -g a -none", 151),
        ("+PUT -p u -n X -g a -t Q", 0),
        ("-t channel -n ** -g a +dsp +inq", 0),
        ("-t qmgr -g a -remove", 0),
    ];
    for (line, code) in rows {
        let word = |text| Word {
            text: Mapped::of_file(Default::default(), text),
            bare_wildcard: false,
        };
        let words: Vec<_> = line.split(' ').map(word).collect();
        let checked = check(&setmqaut::read(&words, false), Default::default());
        let fault = match checked {
            Ok(checked) => checked.shorthand.map(|shorthand| shorthand.fault),
            Err(refusal) => Some(refusal.0),
        };
        assert_eq!(fault.map_or(0, |fault| fault.codes().0), code, "{line}");
    }
}

#[test]
fn shorthand_is_read_as_meant_and_reported() {
    let text = include_str!("../../../../samples/mq/shorthand.sh");
    expect(
        &policy("a.sh", text),
        "allow -u ann put q MY.QUEUE
         deny -u ann put q SYSTEM.ADMIN.COMMAND.QUEUE
         allow -u ann inq q SYSTEM.ADMIN.COMMAND.QUEUE
         allow -u ann get q SYSTEM.DEFAULT.LOCAL.QUEUE",
    );
    assert!(
        faults("a.sh", text)
            .iter()
            .any(|(kind, _)| *kind == Kind::Shorthand)
    );
}

#[test]
fn authrec_applies_all_first_and_refuses_other_overlaps() {
    let set = |lists: &str| format!("SET AUTHREC PROFILE(X) OBJTYPE(QUEUE) GROUP('a') {lists}\n");
    let text = set("AUTHADD(GET)") + &set("AUTHADD(PUT) AUTHRMV(ALL)");
    expect(
        &policy("a.mqsc", &text),
        "allow -g a put q X\ndeny -g a get q X",
    );
    expect(
        &policy("a.mqsc", &set("AUTHRMV(SET) AUTHADD(ALL)")),
        "allow -g a put q X\ndeny -g a set q X",
    );
    for lists in [
        "AUTHADD(DSP) AUTHRMV(ALLADM)",
        "",
        "AUTHADD(PUT) PRINCIPAL('b')",
        "AUTHADD(PUB)",
    ] {
        assert_eq!(faults("a.mqsc", &set(lists))[0].0, Kind::Wrong, "{lists}");
    }
}

#[test]
fn deleting_a_queue_deletes_its_own_records() {
    let after = |delete| {
        let grant = "SET AUTHREC PROFILE(X) OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT)";
        policy("a.mqsc", &format!("DEFINE QLOCAL(X)\n{grant}\n{delete}\n"))
    };
    expect(&after("DELETE QLOCAL(X)"), "deny -g a put q X");
    expect(&after("DELETE QLOCAL(X) AUTHREC(NO)"), "allow -g a put q X");
    expect(
        &after("DELETE AUTHREC PROFILE(X) OBJTYPE(QUEUE) GROUP('a')"),
        "deny -g a put q X",
    );
}

#[test]
fn a_dump_states_the_whole_set_in_either_shape() {
    let real = "profile:     X\r\nobject type: queue\r\nentity:      a\r\nentity type: group\r\nauthority:   get\r\n- - - -\r\n";
    let manual = "profile:X\nobject type: queue\nentity: a\ntype: group\nauthority: browse, get\n";
    for dump in [real, manual] {
        let files = [("a.sh", "setmqaut -t q -n X -g a +put\n"), ("b.dmp", dump)];
        expect(
            &policy_with(&files, &Options::default()),
            "allow -g a get q X\ndeny -g a put q X",
        );
    }
}

#[test]
fn a_command_added_to_a_dump_alters_only_what_it_names() {
    let dump = "* Script generated on 2026-01-05\n* Queue manager name: QM1\n\
        DEFINE QLOCAL(A) PUT(DISABLED) REPLACE\nALTER QLOCAL(A) GET(DISABLED)\n\
        * Script ended on 2026-01-05\n";
    expect(
        &policy_with(&[("a.mqsc", dump)], &Options::default()),
        "deny -u mqm put q A\ndeny -u mqm get q A",
    );
}

#[test]
fn a_dump_without_entities_or_cut_short_is_refused() {
    assert_eq!(
        faults("a.dmp", "profile: X, object type: queue\n")[0].0,
        Kind::Unsupported
    );
    let cut = faults("a.dmp", "profile: X\nobject type: queue\nentity: a\n");
    assert_eq!(
        cut,
        [(
            Kind::Wrong,
            "this record has no `entity type:` line".to_owned()
        )]
    );
}

#[test]
fn queue_managers_are_never_mixed() {
    let text = script(&[
        "-m A -t q -n X -g a +put",
        "-m B -t q -n X -g a +get",
        "-t q -n X -g a +inq",
        "-m $1 -t q -n X -g a +set",
    ]);
    let files = [("a.sh", text.as_str())];
    let error = read(&files, &Options::default()).err().unwrap().to_string();
    assert!(error.contains("$1, A, B"), "{error}");
    let options = Options {
        qmgr: Some("A".to_owned()),
        ..Options::default()
    };
    expect(
        &policy_with(&files, &options),
        "allow -g a put q X\ndeny -g a get q X\nallow -g a inq q X\nunknown -g a set q X",
    );
}

#[test]
fn a_file_that_a_script_feeds_to_runmqsc_is_applied_there_and_only_there() {
    let files = [
        (
            "a.sh",
            "runmqsc QM1 < $DIR/b.mqsc\nsetmqaut -m QM1 -t q -n X -g a -put\n",
        ),
        (
            "conf/b.mqsc",
            "SET AUTHREC PROFILE(X) OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT,GET)\n",
        ),
    ];
    expect(
        &policy_with(&files, &Options::default()),
        "deny -g a put q X\nallow -g a get q X",
    );
}
