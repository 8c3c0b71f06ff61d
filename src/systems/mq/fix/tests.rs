use crate::broker::fix::testing::{appended, flipped, refusal};
use crate::load::Options;

const GENERIC: &str = "setmqaut -m QM1 -t queue -n 'PAY.**' -g apps +get +inq\n";

#[test]
fn a_new_profile_repeats_what_the_generic_one_gave() {
    assert_eq!(
        appended("a.sh", GENERIC, "-g apps put queue PAY.IN"),
        "setmqaut -m QM1 -t queue -n PAY.IN -g apps +get +put +inq\n"
    );
    assert_eq!(
        appended("a.sh", GENERIC, "-g apps get queue PAY.IN"),
        "setmqaut -m QM1 -t queue -n PAY.IN -g apps +inq\n"
    );
}

#[test]
fn a_topic_gets_an_object_of_its_own_above_the_end() {
    let text = "DEFINE TOPIC(A) TOPICSTR('a')\r\nEND\r\n";
    assert_eq!(
        flipped(
            &[("a.mqsc", text)],
            "-g apps sub topic 'a/b/#'",
            &Options::default()
        )
        .unwrap(),
        "DEFINE TOPIC(A) TOPICSTR('a')\r\nDEFINE TOPIC('A.B') TOPICSTR('a/b')\r\n\
        SET AUTHREC PROFILE('A.B') OBJTYPE(TOPIC) GROUP('apps') AUTHADD(SUB)\r\nEND\r\n"
    );
}

#[test]
fn the_root_and_administration_are_never_advised() {
    assert!(refusal("a.sh", GENERIC, "-g apps sub topic '#'").contains("topic root"));
    assert!(refusal("a.sh", GENERIC, "-g apps altusr qmgr").contains("altusr"));
    assert!(refusal("a.sh", GENERIC, "-g mqm put queue A").contains("privileged"));
}
