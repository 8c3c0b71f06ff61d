//! LDIF as the file of `--members`.

use crate::support::{Folder, Ran};

const GROUPS: &str = "AUTHORMD(SEARCHGRP) FINDGRP('member') NESTGRP(YES)";
const RECORDS: &str = "\
SET AUTHREC PROFILE('PAY') OBJTYPE(QUEUE) GROUP('cn=pay,ou=groups,o=x') AUTHADD(PUT)
SET AUTHREC PROFILE('ALL') OBJTYPE(QUEUE) GROUP('cn=all,ou=groups,o=x') AUTHADD(PUT)
SET AUTHREC PROFILE('OPS') OBJTYPE(QUEUE) GROUP('cn=ops,ou=groups,o=x') AUTHADD(PUT)
SET AUTHREC PROFILE('OLD') OBJTYPE(QUEUE) GROUP('cn=pay,ou=archive,o=x') AUTHADD(PUT)
SET AUTHREC PROFILE('OWN') OBJTYPE(QUEUE) PRINCIPAL('cn=Ann Doe,ou=people,o=x') AUTHADD(PUT)
";
const PEOPLE: &str = "\
dn: cn=Ann Doe,ou=people,o=x
objectClass: inetOrgPerson
uid: ann
userPassword: hunter2
memberOf: cn=ops,ou=groups,o=x

dn: cn=Bob Roe,ou=people,o=x
objectClass: inetOrgPerson
uid: bob

";
const TEAMS: &str = "\
dn: cn=pay,ou=groups,o=x
objectClass: groupOfNames
member: CN=Ann Doe, OU=Peo
 ple, O=X
member: cn=all,ou=groups,o=x
memberUid: bob

dn: cn=all,ou=groups,o=x
objectClass: groupOfNames
member:: Y249cGF5LG91PWdyb3VwcyxvPXg=

dn: cn=ops,ou=groups,o=x
objectClass: groupOfNames
member: cn=Bob Roe,ou=people,o=x
";
const QUEUES: [&str; 5] = ["PAY", "ALL", "OPS", "OLD", "OWN"];

fn policy(search: &str) -> String {
    format!(
        "DEFINE AUTHINFO('DIR') AUTHTYPE(IDPWLDAP) BASEDNU('ou=people,o=x') SHORTUSR('uid') \
         BASEDNG('ou=groups,o=x') GRPFIELD('cn') {search}\nALTER QMGR CONNAUTH('DIR')\n{RECORDS}"
    )
}

fn site(policy: &str, tail: &str) -> Folder {
    let ldif = format!("{PEOPLE}{TEAMS}{tail}");
    Folder::with(&[("qm.mqsc", policy), ("m.ldif", &ldif)])
}

fn ask(folder: &Folder, rest: &str) -> Ran {
    let ran = folder.authz(&format!("{rest} -f qm.mqsc --members m.ldif"));
    assert!(
        !(ran.stdout.clone() + &ran.stderr).contains("hunter"),
        "{ran:?}"
    );
    ran
}

/// The exit code of a put to each of the queues.
fn verdicts(folder: &Folder, user: &str) -> [i32; 5] {
    QUEUES.map(|queue| ask(folder, &format!("check -u {user} put queue {queue}")).code)
}

#[test]
fn the_authinfo_in_force_says_how_it_is_searched() {
    for (search, user, expected) in [
        (GROUPS, "ann", [0, 0, 1, 1, 0]),
        (GROUPS, "'cn=ann doe,ou=people,o=x'", [0, 0, 1, 1, 0]),
        (GROUPS, "bob", [1, 1, 0, 1, 1]),
        (GROUPS, "eve", [3, 3, 3, 3, 1]),
        (
            "AUTHORMD(SEARCHGRP) FINDGRP('member')",
            "ann",
            [0, 1, 1, 1, 0],
        ),
        (
            "AUTHORMD(SEARCHUSR) FINDGRP('memberOf')",
            "ann",
            [1, 1, 0, 1, 0],
        ),
        (
            "AUTHORMD(SRCHGRPSN) FINDGRP('memberUid')",
            "bob",
            [0, 1, 1, 1, 1],
        ),
        (
            "AUTHORMD(SEARCHGRP) FINDGRP('${HOW}')",
            "bob",
            [3, 3, 3, 3, 3],
        ),
    ] {
        assert_eq!(
            verdicts(&site(&policy(search), ""), user),
            expected,
            "{search} {user}"
        );
    }
}

#[test]
fn what_is_missing_is_never_taken_for_no_group() {
    for (tail, expected) in [
        ("\nsearch: 2\nresult: 0 Success\n", [0, 0, 1, 1, 0]),
        (
            "\nsearch: 2\nresult: 4 Size limit exceeded\n",
            [0, 0, 3, 3, 0],
        ),
        ("\nhunter2 is no LDIF\n", [0, 0, 3, 3, 0]),
        ("\n# refldap://other/ou=groups,o=x\n", [0, 0, 3, 3, 0]),
        ("\n# refldap://x/CN=Configuration,o=x\n", [0, 0, 1, 1, 0]),
        ("member: cn=Ann D", [0, 0, 3, 3, 0]),
        ("member;range=0-1499: cn=x,o=y\n", [0, 0, 3, 1, 0]),
        ("member:< file:///more\n", [0, 0, 3, 1, 0]),
        ("member: cn=gone,ou=groups,o=x\n", [0, 0, 3, 1, 0]),
        ("jpegPhoto:< file:///photo\n", [0, 0, 1, 1, 0]),
        (
            "\ndn: cn=all,ou=groups,o=x\nchangetype: delete\n",
            [0, 3, 3, 3, 0],
        ),
    ] {
        let folder = site(&policy(GROUPS), tail);
        assert_eq!(verdicts(&folder, "ann --no-groups"), expected, "{tail}");
        assert_eq!(
            ask(&folder, "lint").stdout.contains("m.ldif:"),
            expected.contains(&3)
        );
        let survey = ask(&folder, "who-can put queue OPS --format json");
        assert_eq!(survey.code == 3, expected.contains(&3), "{tail}");
    }
    let folder = site(&policy(GROUPS), "");
    folder.write("group", "cn=ops,ou=groups,o=x:x:1:ANN\n");
    ask(&folder, "check --members group -u ann put queue OPS").exits(0);
    folder.write("m.ldif", PEOPLE);
    assert_eq!(verdicts(&folder, "ann"), [3, 3, 3, 3, 0]);
}

#[test]
fn a_member_of_shows_that_a_group_is_missing() {
    let folder = site(&policy(GROUPS), "");
    let (others, _) = TEAMS.split_once("dn: cn=ops").unwrap();
    folder.write("m.ldif", format!("{PEOPLE}{others}"));
    assert_eq!(verdicts(&folder, "ann"), [0, 0, 3, 1, 0]);
}

#[test]
fn an_odd_search_attribute_matters_only_to_the_ldif() {
    for odd in ["NESTGRP(MAYBE)", "NESTGRP(' ')", "CLASSUSR(a,b)", "FINDGRP"] {
        let folder = site(&policy(&format!("AUTHORMD(SEARCHGRP) {odd}")), "");
        folder
            .authz("check -f qm.mqsc -u ann -g ops put queue OPS")
            .exits(0);
        ask(&folder, "check -u bob put queue OPS").exits(3);
    }
}

#[test]
fn an_export_of_active_directory_is_read() {
    let ldif = "\ndn: CN=Doe\\, Ann,OU=People,O=x\nchangetype: add\nobjectClass: user\n\
        objectGUID:: 3q2+7w==\nuid: Ann\n\ndn: CN=Pay,OU=Groups,O=x\nchangetype: add\n\
        objectClass: group\nmember: \n CN=Doe\\, Ann,OU=People,\n O=x\n\n";
    let folder = site(
        &policy(&format!("{GROUPS} CLASSUSR('user') CLASSGRP('group')")),
        "",
    );
    let text = format!("\u{feff}{}", ldif.replace('\n', "\r\n"));
    folder.write(
        "m.ldif",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(verdicts(&folder, "ann"), [0, 1, 1, 1, 1]);
}

#[test]
fn without_ldap_authorization_the_usual_attributes_are_an_assumption() {
    let folder = site(RECORDS, "");
    assert_eq!(verdicts(&folder, "ann"), [0, 1, 0, 1, 0]);
    ask(&folder, "explain -u ann put queue PAY").prints("only direct members count");
    folder.write(
        "a.racf",
        "RDEFINE MQQUEUE Q1.PAY UACC(NONE)\nPERMIT Q1.PAY CLASS(MQQUEUE) ID(PAY) ACCESS(UPDATE)\n",
    );
    let racf = "explain -f a.racf -m Q1 --members m.ldif -u ANN put queue PAY";
    folder
        .authz(racf)
        .exits(0)
        .prints("only direct members count");
    folder.write("m.ldif", format!("# extended LDIF\n{PEOPLE}"));
    folder.authz(racf).exits(3).tells("cut short");
}

#[test]
fn each_queue_manager_of_an_estate_searches_in_its_own_way() {
    let folder = Folder::with(&[
        ("all/A.mqsc", &policy(GROUPS)),
        (
            "all/B/qm.mqsc",
            &policy("AUTHORMD(SEARCHUSR) FINDGRP('memberOf')"),
        ),
        (
            "all/B/m.ldif",
            &format!("{PEOPLE}{TEAMS}description: setmqaut -t qmgr -g x +all\n")
                .replace('\n', "\r\n"),
        ),
    ]);
    for (qmgr, code) in [("A", 0), ("B", 1)] {
        let line =
            format!("check --estate all -m {qmgr} --members all/B/m.ldif -u ann put queue PAY");
        folder.authz(&line).exits(code);
    }
    folder
        .authz("check -f all/B -u ann -g ops put queue OPS")
        .exits(0);
}

#[test]
fn two_exports_can_be_compared() {
    let folder = site(&policy(GROUPS), "");
    let compare = "diff qm.mqsc --old-members m.ldif --new-members new.ldif";
    folder.write(
        "new.ldif",
        format!("{PEOPLE}{TEAMS}member: cn=Ann Doe,ou=people,o=x\n"),
    );
    folder.authz(compare).exits(1).prints("ann").prints("OPS");
    folder.write(
        "new.ldif",
        format!("{PEOPLE}result: 4 Size limit exceeded\n"),
    );
    folder.authz(compare).exits(3);
}

#[test]
fn no_output_holds_a_password_and_a_redacted_one_no_name() {
    let folder = site(&policy(GROUPS), "");
    ask(&folder, "audit --format json").prints("m.ldif");
    let redacted = ask(
        &folder,
        "explain -u ann put queue OWN --redact=all --format policy",
    )
    .exits(0);
    assert!(
        !redacted.stdout.to_lowercase().contains("doe"),
        "{redacted:?}"
    );
    let refused = folder.authz("lint -f m.ldif --dialect mqsc").exits(2);
    assert!(!refused.stderr.contains("hunter"));
}
