use crate::broker::log::testing::{gives, read, records};
use crate::systems::mq::log::FORMAT;

#[test]
fn mq_text_names_the_refused_user_and_not_its_own() {
    let text = "01/02/26 10:00:00 - Process(1.2) User(mqm) Program(amqzlaa0)\n VRMF(9.3.0.0) QMgr(QA)\n CommentInsert1(kim)\n CommentInsert2(IN.Q [queue])\n CommentInsert3(get/inq)\n\nAMQ8077W: Entity 'kim' has insufficient authority to access object IN.Q\n[queue].\n----- amqzfubx.c : 1 -----\n";
    gives(
        &FORMAT,
        &text.repeat(2),
        &["- kim get/inq queue IN.Q QA"; 2],
    );
    assert_eq!(records(&FORMAT, text)[0].line, 7);
}

#[test]
fn mq_records_are_known_by_their_text_alone() {
    let text = "Entity 'kim   ' has insufficient authority to access object 'A'.\nEntity 'lee' has insufficient authority to display object B [channel].\nAMQ8009: Entity 'kim' has insufficient authority to access topic string a/b.c. EXPLANATION: The following permissions were requested: sub\nEntity 'kim' has insufficient authority to access object C [queue]. The following requested permissions are unauthorized: put ACTION:";
    gives(
        &FORMAT,
        text,
        &[
            "- kim ? ? A",
            "- lee dsp channel B",
            "- kim sub topic a/b.c",
            "- kim put queue C",
        ],
    );
}

#[test]
fn mq_records_are_known_by_their_id_in_any_language() {
    gives(
        &FORMAT,
        "AMQ8077W : L'entité 'kim' n'a pas accès à l'objet A.B [queue].",
        &["- kim ? queue A.B"],
    );
    let json = r#"{"ibm_messageId":"AMQ8077W","ibm_commentInsert1":"D\\kim","ibm_commentInsert2":"A [queue]","ibm_commentInsert3":"put","ibm_serverName":"QA","ibm_userName":"mqm","message":"AMQ8077W: Die Entität"}"#;
    gives(
        &FORMAT,
        &format!(
            "{json}\n{}",
            json.replace("\"message\"", "\"other\"").replace("Id", "ID")
        ),
        &["- D\\kim put queue A QA"; 2],
    );
}

#[test]
fn amq9557_counts_only_without_its_cause() {
    let failed = "T AMQ9557E: Queue Manager User ID initialization failed for 'kim'. [ArithInsert1(2), ArithInsert2(2035), CommentInsert1(kim)]\n";
    let cause = "T AMQ8077W: Entity 'kim' has insufficient authority to access object 'QA'.\n";
    gives(
        &FORMAT,
        &[cause, failed, failed].concat(),
        &["- kim connect qmgr QA", "- kim connect qmgr ?"],
    );
    gives(
        &FORMAT,
        &format!("AMQ5534E: User ID 'kim' authentication failed\nAMQ5542I: Because.\n{failed}"),
        &["- kim connect qmgr ?"],
    );
}

#[test]
fn a_blocked_channel_gives_its_active_values() {
    let text = "AMQ9777E: Channel was blocked\nEXPLANATION:\nThe inbound channel 'IN' was blocked from address 'pc7 (192.0.2.7)' because the active values of the channel matched a record configured with USERSRC(NOACCESS). The active values of the channel were 'CLNTUSER(kim) SSLPEER(CN=a (b),O=c) ADDRESS(pc7)'.";
    gives(
        &FORMAT,
        text,
        &["- kim connect channel IN 192.0.2.7 hostname=pc7 sslpeer=CN=a (b),O=c"],
    );
    gives(
        &FORMAT,
        "AMQ9776E: Channel was blocked by userid",
        &["- ? connect channel ?"],
    );
}

#[test]
fn a_long_log_loses_no_record() {
    let text = format!(
        "{}\nAMQ8077: Entity 'é' has insufficient authority to access object 'A'.\n",
        "é noise\n".repeat(3000)
    );
    assert_eq!(read(&FORMAT, &text.repeat(3)), ["- é ? ? A"; 3]);
}

#[test]
fn a_lost_quote_takes_no_more_text_into_a_name() {
    let rest = "EXPLANATION:\nIt isn't 'allowed'. The following requested permissions are unauthorized: get";
    for (user, object) in [
        ("'kim'", "'A.B."),
        ("'kim'", "A.B'."),
        ("'kim'", "'A.\nB'."),
        ("'kim", "'A.B'."),
        ("kim'", "'A.B'."),
        ("`kim`", "`A.B`."),
        ("**kim**", "'**A.B**'."),
        ("'kim'", "**A.B**."),
        ("\"kim\"", "\"A.B\"."),
        ("&#39;kim&#39;", "&#39;A.B&#39;."),
        ("'kim'", "'A.B\nDo you know why?"),
    ] {
        let text = format!(
            "AMQ8077: Entity {user} has insufficient authority to access object {object}\n{rest}"
        );
        gives(&FORMAT, &text, &["- kim get ? A.B"]);
    }
    gives(
        &FORMAT,
        "AMQ9557E: Queue Manager User ID initialization failed for 'kim.\nEXPLANATION:\nThe call to initialize the User ID 'kim' failed",
        &["- kim connect qmgr ?"],
    );
    gives(
        &FORMAT,
        "AMQ9777E: Channel was blocked\nThe inbound channel 'IN was blocked from address '192.0.2.7' because the active values were 'CLNTUSER(kim)'.",
        &["- kim connect channel IN 192.0.2.7"],
    );
}

#[test]
fn another_reason_than_2035_is_no_verdict() {
    let failed = "AMQ9557E: Queue Manager User ID initialization failed for 'kim'.";
    let json = r#"{"ibm_messageId":"AMQ9557E","ibm_arithInsert1":2,"ibm_arithInsert2":2063,"ibm_commentInsert1":"kim"}"#;
    for text in [
        &format!("{failed} [ArithInsert1(2), ArithInsert2(2063), CommentInsert1(kim)]"),
        &format!(
            "{failed}\nEXPLANATION:\nThe call to initialize the User ID 'kim' failed with CompCode 2 and Reason\n2195."
        ),
        json,
    ] {
        gives(&FORMAT, text, &["? kim connect qmgr ?"]);
    }
}
