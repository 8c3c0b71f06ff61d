//! The near misses of each rule. Its own two examples are run with those of all other rules.

use super::*;
use crate::broker::lint::Severity;
use crate::broker::lint::testing::{findings, lines};
use crate::load::Options;
use crate::systems::mq::tests::script;

#[track_caller]
fn found(rule: &Rule, commands: &[&str]) -> Vec<(usize, Severity)> {
    let mut all = findings(rule, &[("a.sh", &script(commands))], &Options::default());
    all.retain(|(_, finding)| !finding.is_withdrawn);
    let level =
        |(line, finding): (usize, crate::broker::lint::Finding)| (line, rule.severity_of(&finding));
    all.into_iter().map(level).collect()
}

#[test]
fn a_topic_denial_is_overridden_only_from_above() {
    let rule = &overridden_topic_deny::rule::<Mq>();
    let denial = "-t topic -n a/b -g apps +none";
    assert_eq!(
        found(rule, &["-t topic -n a/ -g apps +sub", denial]),
        [(2, Severity::Error)]
    );
    assert_eq!(
        found(rule, &["-t topic -n '**' -g apps +pub", denial]),
        [(2, Severity::Error)]
    );
    assert_eq!(found(rule, &["-t topic -n a/c -g apps +sub", denial]), []);
    assert_eq!(
        found(
            rule,
            &[
                "-t topic -n a -g apps +sub",
                "-t topic -n a/b -g apps -all +pub"
            ]
        ),
        []
    );
}

#[test]
fn a_root_grant_that_overrides_a_denial_is_one_finding() {
    let commands = [
        "-t topic -n SYSTEM.BASE.TOPIC -g apps +sub",
        "-t topic -n a -g apps +none",
    ];
    assert_eq!(found(&topic_root_grant::rule::<Mq>(), &commands), []);
}

#[test]
fn narrowing_on_purpose_hides_no_grant() {
    let rule = &hidden_generic_grant::HIDDEN_GENERIC_GRANT;
    let after = |specific| found(rule, &["-t q -n '**' -g a +put +get +inq", specific]);
    assert_eq!(after("-t q -n 'SYSTEM.**' -g a +inq"), []);
    assert_eq!(after("-t q -n X -g a +none"), []);
    assert_eq!(after("-t q -n X -g a -all +browse"), []);
    assert_eq!(after("-t q -n X -g b +browse"), []);
    assert_eq!(after("-t q -n X -g a +browse"), [(2, Severity::Warning)]);
    assert_eq!(after("-t q -n X -g a -get"), [(2, Severity::Warning)]);
    assert_eq!(after("-t q -n X -g a +browse +inq"), [(2, Severity::Note)]);
}

#[test]
fn clearing_a_record_is_no_denial() {
    let rule = &ineffective_denial::INEFFECTIVE_DENIAL;
    let after = |other| found(rule, &["-t q -n '**' -g staff +put", other]);
    assert_eq!(after("-t q -n X -g temps -all"), []);
    assert_eq!(after("-t q -n X -g temps -get"), []);
    assert_eq!(after("-t q -n X -p bob -put"), [(2, Severity::Warning)]);
}

#[test]
fn an_administrator_is_told_so_once() {
    let rule = &administrative_authority::ADMINISTRATIVE_AUTHORITY;
    let all = |group| {
        [
            format!("-t q -n '**' -g {group} +all"),
            format!("-t qmgr -g {group} +all"),
        ]
    };
    let of = |group| found(rule, &all(group).each_ref().map(String::as_str));
    assert_eq!(of("apps"), [(2, Severity::Warning)]);
    assert_eq!(of("mqadmin"), [(2, Severity::Note)]);
    assert_eq!(of("mqm"), []);
    assert_eq!(
        found(rule, &["-t q -n '**' -g a +put"]),
        [(1, Severity::Warning)]
    );
    assert_eq!(
        found(
            rule,
            &["-t q -n '**' -g a +put", "-t q -n 'SYSTEM.**' -g a +none"]
        ),
        []
    );
}

#[test]
fn altusr_is_minor_only_where_it_is_named_and_the_only_power() {
    let of = |commands: &[&str]| {
        found(
            &administrative_authority::ADMINISTRATIVE_AUTHORITY,
            commands,
        )
    };
    let named = "-t qmgr -g a +connect +altusr";
    assert_eq!(of(&[named]), [(1, Severity::Note)]);
    assert_eq!(of(&["-t qmgr -g a +allmqi"]), [(1, Severity::Warning)]);
    assert_eq!(
        of(&[named, "-t channel -n C -g a +chg"]),
        [(1, Severity::Warning)]
    );
    assert_eq!(of(&[named, "-t q -n X -g a +chg"]), [(1, Severity::Note)]);
}

#[test]
fn root_administers_the_host_already() {
    let of = |command| {
        found(
            &administrative_authority::ADMINISTRATIVE_AUTHORITY,
            &[command],
        )
    };
    assert_eq!(of("-t qmgr -g root +all"), [(1, Severity::Note)]);
    assert_eq!(of("-t qmgr -g roots +all"), [(1, Severity::Warning)]);
}

#[test]
fn changing_a_queue_is_grave_only_if_it_can_be_pointed_elsewhere() {
    let rule = &administrative_authority::ADMINISTRATIVE_AUTHORITY;
    let levels = |definition, profile, authority| {
        let text = format!(
            "DEFINE {definition}\nSET AUTHREC PROFILE('{profile}') OBJTYPE(QUEUE) GROUP('a') AUTHADD({authority})\n"
        );
        let all = findings(rule, &[("a.mqsc", &text)], &Options::default());
        Vec::from_iter(all.iter().map(|(_, finding)| rule.severity_of(finding)))
    };
    assert_eq!(levels("QLOCAL(APP.IN)", "APP.**", "ALL"), [Severity::Note]);
    assert_eq!(levels("QALIAS(PAY.IN)", "APP.**", "ALL"), [Severity::Note]);
    for (definition, profile, authority) in [
        ("QALIAS(APP.IN)", "APP.**", "ALL"),
        ("QREMOTE(APP.IN)", "APP.IN", "CHG"),
        ("QALIAS(${NAME})", "APP.IN", "CHG"),
        ("QLOCAL(APP.IN)", "APP.IN", "CRT"),
        ("QLOCAL(APP.IN)", "**", "CHG"),
    ] {
        assert_eq!(
            levels(definition, profile, authority),
            [Severity::Warning],
            "{definition} {profile}"
        );
    }
}

#[test]
fn an_unquoted_profile_is_grave_only_if_any_file_matches_it() {
    let of = |command| found(&unquoted_wildcard::UNQUOTED_WILDCARD, &[command]);
    assert_eq!(of("-t q -n ** -g a +dsp"), [(1, Severity::Warning)]);
    assert_eq!(of("-t q -n *.* -g a +dsp"), [(1, Severity::Warning)]);
    assert_eq!(of("-t q -n APP.** -g a +dsp"), [(1, Severity::Note)]);
    assert_eq!(of("-t q -n '**' -g a +dsp"), []);
}

#[test]
fn no_wider_profile_is_advised_that_another_rule_would_fault() {
    let help = |command| {
        let (rule, text) = (
            &single_star_profile::SINGLE_STAR_PROFILE,
            script(&[command]),
        );
        let (_, finding) = findings(rule, &[("a.sh", &text)], &Options::default()).remove(0);
        finding.help.unwrap()
    };
    assert_eq!(help("-t q -n '*' -g a +dsp"), "write `**`");
    assert!(help("-t q -n '*' -g a +put").ends_with("SYSTEM.AUTH.DATA.QUEUE too"));
    assert!(help("-t topic -n 'SYSTEM.*' -g a +sub +dsp").ends_with("SYSTEM.BASE.TOPIC too"));
}

#[test]
fn connect_may_come_from_another_group() {
    let rule = &missing_connect::MISSING_CONNECT;
    let grant = "-t q -n X -g a +put";
    assert_eq!(
        found(rule, &[grant, "-t qmgr -g clients +connect"]),
        [(1, Severity::Note)]
    );
    assert_eq!(found(rule, &[grant, "-t qmgr -g nobody +connect"]), []);
    let fragment = Options {
        fragment: true,
        ..Options::default()
    };
    assert!(findings(rule, &[("a.sh", &script(&[grant]))], &fragment).is_empty());
}

#[test]
fn nobody_is_not_advised_to_connect() {
    let of = |grant| {
        found(
            &missing_connect::MISSING_CONNECT,
            &["-t qmgr -g a +connect", "-t q -n X -g a +put", grant],
        )
    };
    assert_eq!(of("-t q -n X -g b +inq"), [(3, Severity::Warning)]);
    assert_eq!(of("-t q -n X -g nobody +inq"), []);
}

#[test]
fn a_star_that_matches_a_defined_queue_is_meant() {
    let rule = &single_star_profile::SINGLE_STAR_PROFILE;
    let with = |queue| {
        let text = format!(
            "DEFINE QLOCAL({queue})\nSET AUTHREC PROFILE('APP.*') OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT)\n"
        );
        lines(rule, "a.mqsc", &text)
    };
    assert_eq!(with("APP.IN.EU"), [2]);
    assert!(with("APP.IN").is_empty());
    assert!(with("PAY.IN.EU").is_empty());
}

#[test]
fn none_is_idle_only_on_a_record_that_holds_something() {
    let rule = &idle_authority::IDLE_AUTHORITY;
    assert_eq!(
        found(rule, &["-t q -n X -g a +put", "-t q -n X -g a +none"]),
        [(2, Severity::Warning)]
    );
    assert_eq!(
        found(
            rule,
            &["-t q -n X -g a +none", "-t q -n Y -g a +allmqi -set"]
        ),
        []
    );
}

#[test]
fn the_group_that_keeps_a_denied_authority_may_be_any_of_many() {
    for keeper in [13, 17, 200] {
        let authority = |at| if at == keeper { "put" } else { "get" };
        let grant = |at| format!("-t q -n '**' -g g{at:03} +{}", authority(at));
        let grants = Vec::from_iter((1..=200).map(grant));
        let mut commands = vec!["-t q -n X -g temps -put"];
        commands.extend(grants.iter().map(String::as_str));
        assert_eq!(
            found(&ineffective_denial::INEFFECTIVE_DENIAL, &commands),
            [(1, Severity::Warning)]
        );
    }
}

#[test]
fn a_generic_profile_is_judged_on_all_of_its_objects() {
    let (denial, rule) = (
        "-t q -n 'PAY.**' -g temps +none",
        &ineffective_denial::INEFFECTIVE_DENIAL,
    );
    assert_eq!(
        found(rule, &[denial, "-t q -n PAY.IN -g staff +put"]),
        [(1, Severity::Warning)]
    );
    let hidden = "-t q -n '**.IN' -g temps +put";
    assert_eq!(
        found(rule, &[denial, "-t q -n '**' -g staff +put", hidden]),
        []
    );
    let after = |rule, first, second| found(rule, &[first, second]);
    assert_eq!(
        after(
            &public_grant::PUBLIC_GRANT,
            "-t q -n 'A.**' -g nobody +put",
            "-t q -n 'A.*' -g nobody +none"
        ),
        [(1, Severity::Warning)]
    );
    assert_eq!(
        after(
            &hidden_generic_grant::HIDDEN_GENERIC_GRANT,
            "-t q -n 'A.**' -g a +put",
            "-t q -n '**.LOG' -g a +get"
        ),
        [(1, Severity::Warning)]
    );
    let star = &single_star_profile::SINGLE_STAR_PROFILE;
    assert_eq!(
        after(star, "-t q -n '*' -g a +put", "-t q -n 'APP.**' -g a +put"),
        [(1, Severity::Warning)]
    );
    assert_eq!(
        after(star, "-t q -n '*' -g a +put", "-t q -n '**' -g a +put"),
        []
    );
}

#[test]
fn a_connect_that_may_be_granted_leaves_one_note() {
    let text = script(&["-t qmgr -g a +connect", "-t q -n X -g a -g b -g c +put"])
        + "\nif [ -f x ]; then setmqaut -m QM1 -t qmgr -g b -g c +connect; fi\n";
    let found = findings(
        &missing_connect::MISSING_CONNECT,
        &[("a.sh", &text)],
        &Options::default(),
    );
    let [(2, finding)] = &found[..] else {
        panic!("{found:?}")
    };
    assert_eq!(finding.severity, Some(Severity::Note));
    assert!(finding.message.starts_with("undecided: ") && finding.witness.is_none());
}
