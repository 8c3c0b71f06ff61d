use proptest::prelude::*;

use super::read_shell;
use crate::source::{Diagnostics, FileId, Kind, Mapped, Variables};
use crate::syntax::script::Command;
use crate::syntax::script::testing::{Read, read};

fn shell_with(text: &str, variables: &[(&str, &str)]) -> Read {
    let variables = variables
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
    read(text, |text, diagnostics| {
        read_shell(text, &variables, &|_| None, diagnostics)
    })
}

fn shell(text: &str) -> Read {
    shell_with(text, &[])
}

#[test]
fn quotes_continuations_and_separators_are_as_in_posix() {
    shell("setmqaut 'a b' \"c\\\"\"d\\ e \\\r\n '' f#g # h\r\n\r\ntrue; setmqaut x >/dev/null 2>&1 && setmqaut y &")
        .is(&["1: a b|c\"d e||f#g", "4: x", "4: y"]);
}

#[test]
fn variables_are_split_unless_quoted() {
    shell("R='+a  +b'; E=\nsetmqaut $R \"$R\" $E \"$E\" ${R}x ${U:-d} ${E-no}${E:-yes}")
        .is(&["2: +a|+b|+a  +b||+a|+bx|d|yes"]);
    shell("L=(a 'b c'); L+=(d)\nsetmqaut \"${L[@]}\" ${L[2]} $L").is(&["2: a|b c|d|d|a"]);
    shell("IFS=,; L=a,b\nsetmqaut $L Q{08..10} {x,y}.{1,2}")
        .is(&["2: a|b|Q08|Q09|Q10|x.1|x.2|y.1|y.2"]);
}

#[test]
fn what_the_script_does_not_give_is_a_hole_until_it_is_supplied() {
    let script = "QM=$1; G=$(id -gn)\nsetmqaut $QM ${1} A.${B}.C $G {{ .T }} ${QM%x}";
    shell(script).is(&["2: «$1»|«$1»|A.«$B».C|«$(id -gn)»|«{{ .T }}»|«${QM%x}»"]);
    shell_with(
        script,
        &[("QM", "Q"), ("1", "P"), ("B", "b"), ("G", "g"), ("T", "t")],
    )
    .is(&["2: P|P|A.b.C|g|t|«${QM%x}»"]);
    shell_with("G=own\nsetmqaut $G", &[("G", "given")]).is(&["2: own"]);
}

#[test]
fn a_word_keeps_its_place_through_two_shells() {
    let text = "G=apps\nsu - mqm -c \"setmqaut -n \\\"A.**\\\" B.* $G $U\"";
    let mapped = Mapped::of_file(FileId(0), text);
    let script = read_shell(
        &mapped,
        &Variables::new(),
        &|_| None,
        &mut Diagnostics::default(),
    );
    let Command::Setmqaut(words) = &script.invocations[0].command else {
        panic!()
    };
    let seen: Vec<_> = words
        .iter()
        .map(|word| {
            (
                text.get(word.text.whole_span().range()).unwrap(),
                word.bare_wildcard,
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            ("-n", false),
            ("A.**", false),
            ("B.*", true),
            ("$G", false),
            ("$U", false)
        ]
    );
}

#[test]
fn loops_are_unrolled_and_obey_break_and_continue() {
    shell("for a in 1 2 3 4; do\n[ $a = 2 ] && continue\nfor b in x y; do setmqaut $a$b; [ $a = 3 ] && break 2; done\ndone")
        .is(&["3: 1x", "3: 1y", "3: 3x"]);
    shell("for a in 1 2; do\nif [ -f $a ]; then continue; fi\nsetmqaut $a\ndone\nsetmqaut z")
        .is(&["3!: 1", "3!: 2", "5: z"]);
}

#[test]
fn a_while_loop_is_one_conditional_round_with_its_counters_unknown() {
    shell("i=0; g=a\nwhile [ $i -lt 3 ]; do\nsetmqaut $g Q$i\ni=$((i+1))\ndone")
        .is(&["3?: a|Q«$i»"]);
    shell("g=a\nwhile read g; do setmqaut $g; done < list").is(&["2?: «$g»"]);
}

#[test]
fn functions_have_arguments_and_locals() {
    shell("g=out\nf() {\nlocal g=$1; shift\nsetmqaut $g \"$@\" $#\n}\nf in 'a b' c\nsetmqaut $g")
        .is(&["4: in|a b|c|2", "7: out"]);
    shell("run() { \"$@\" || exit 1; }\n\nrun setmqaut a").is(&["3: a"]);
    shell("f() {\nsetmqaut -t q\n}").says(Kind::Warning, "1: this function is never called");
}

#[test]
fn unsettled_tests_make_rules_conditional() {
    let script = "if [ \"$E\" = prod ]; then\nsetmqaut a; G=x; H=s\nelse\nsetmqaut b; G=y; H=s\nfi\nsetmqaut $G $H";
    shell(script).is(&["2?: a", "4!: b", "6: «$G»|s"]);
    shell_with(script, &[("E", "prod")]).is(&["2: a", "6: x|s"]);
    shell("case $1 in\na|b) setmqaut a;;\n*) setmqaut b;;\nesac").is(&["2?: a", "3!: b"]);
    shell("case PAY.X in HR*) setmqaut a;; PAY.*) setmqaut b;; esac").is(&["1: b"]);
    shell("if dspmq || false; then setmqaut a; fi\nif dspmq && true; then setmqaut b; fi")
        .is(&["1?: a", "2?: b"]);
    shell("f() {\n[ -f x ] && return\nsetmqaut a\n}\nf\nsetmqaut b").is(&["3!: a", "6: b"]);
}

#[test]
fn only_an_exit_outside_any_branch_ends_the_script() {
    shell("[ -z \"$1\" ] && exit 1\nif x; then G=; exit; else G=g; fi\ncd /x || exit\nsetmqaut $G")
        .is(&["4: g"]);
    let read = shell("exit 0\nsetmqaut -t q");
    assert!(
        read.says(Kind::Warning, "2: the script ends before")
            .commands
            .is_empty()
    );
}

#[test]
fn a_fallback_is_in_doubt_unless_it_follows_setmqaut() {
    shell("dspmq || setmqaut a\nf() { g; }; g() { setmqaut b; }\nid || f\nsetmqaut c")
        .is(&["1!: a", "2!: b", "4: c"]);
    shell("G=a; runmqsc Q <<< A || { echo runmqsc failed; G=b; exit; }\nsetmqaut $G || die 'setmqaut -m'")
        .is(&["1: Q <- A", "2: a"]);
    shell("setmqaut a || setmqaut -t q").says(Kind::Warning, "1: this is left out");
}

#[test]
fn a_function_that_another_program_calls_is_in_doubt() {
    shell("f() { runmqsc Q < a; }\ntrap f EXIT").is(&["1?: Q <- file a"]);
    shell("f() { setmqaut $1; }\nf a; xargs bash -c 'f $0'").is(&["1: a", "1?: «$1»"]);
    shell("f() { setmqaut $1; }\ng() { f b; }\nf a; \"$@\"").is(&["1: a", "1?: b"]);
    shell("f() { runmqsc Q < $1; }; g() { rm a; }\ntrap g EXIT; exec \"$@\"").is(&[]);
}

#[test]
fn a_script_that_is_not_known_may_do_anything() {
    for script in [
        "eval \"$C\"",
        "sed s/a/b/ f | sh",
        "curl https://host/mq/a | bash",
        "source <(envsubst < f)",
    ] {
        shell(script).is(&["1: made of None"]);
    }
    shell("while read l; do $l; done < f").is(&["1?: made of None"]);
    shell("eval \"$(ssh-agent -s)\"; eval `crtmqenv -s`; . <(kubectl completion bash)").is(&[]);
    shell("curl -s https://get.docker.com | sh; eval $a=1; ssh h \"$P ls\"").is(&[]);
    shell(": ${X:+$(setmqaut -t q)} ${X%$(date)}").is(&["1: maybe -t|q"]);
}

#[test]
fn what_is_never_reached_is_not_unread() {
    shell("false && a <<E\n$(b)\nE\ntrue || `c`; if false; then d; elif true; then e; elif f; then g; else h; fi")
        .is(&[]);
    shell("case a in b) c;; a|$(d)) e;; $(f)) g;; esac; for a in; do b; done; while false; do c; done")
        .is(&[]);
    shell("f() { return && a; b; }; f; g() { c; } <<E\nE\nA=1; : ${A:-$(d)}; exit; e\nf\n)")
        .is(&[]);
}

#[test]
fn wrappers_are_seen_through() {
    for wrapper in [
        "sudo -u mqm env A=1 /opt/mqm/bin/",
        "docker exec -it -u 0 mq1 ",
        "docker compose exec -T mq ",
        "kubectl -n a exec pod -c qm -- ",
        "$RUNTIME exec mq1 $MQ_HOME/bin/",
        "$SUDO ${BIN}",
        "runuser -u mqm -- timeout 5 ",
    ] {
        shell(&format!("{wrapper}setmqaut a")).is(&["1: a"]);
    }
    shell("sshpass -p x ssh -p 22 mqm@host -t setmqaut \"'a b'\" c").is(&["1: a b|c"]);
    shell("ssh host <<E\nsetmqaut a\nE\nssh host runmqsc Q <<< B").is(&["2: a", "4: Q <- B"]);
    shell("su mqm --command='setmqaut a'").is(&["1: a"]);
    shell(
        "S=$(which setmqaut)
$S a
$SETMQAUT b
${RUNMQSC} Q <<< C",
    )
    .is(&["2: a", "3: b", "4: Q <- C"]);
}

#[test]
fn an_inner_shell_sees_only_what_is_exported() {
    shell("A=1; export B=2\nbash -ec 'setmqaut $A $B $1' sh x\nsu - mqm -c 'setmqaut $B'\nsudo su - mqm <<E\nsetmqaut $A\nE")
        .is(&["2: «$A»|2|x", "3: «$B»", "5: 1"]);
    shell("A=1; (A=2); echo | A=3\neval \"B=$A\"; setmqaut $B").is(&["2: 1"]);
}

#[test]
fn text_reaches_runmqsc_by_documents_and_pipes() {
    shell("X=1\nrunmqsc -w 5 Q <<E >log\nA('$X') \\$X\nE\ncat <<-'E' | tee log | runmqsc\n\tB $X\n\tE").is(&["3: Q <- A('1') $X", "6:  <- B $X"]);
    shell("echo 'G('apps')' | runmqsc Q\nprintf '%s\\n' A B | runmqsc Q\nrunmqsc Q <<< C\necho -e 'D\\nE' | runmqsc Q")
        .is(&["1: Q <- G(apps)", "2: Q <- A\nB", "3: Q <- C", "4: Q <- D\nE"]);
    shell("for q in A B; do\necho \"D($q)\"\ndone | runmqsc Q").is(&["2: Q <- D(A)\nD(B)"]);
    shell("m() { echo \"$1\" | runmqsc Q; }\nm 'A B'\nT=$(cat <<E\nC\nD\nE\n)\nm \"$T\"")
        .is(&["2: Q <- A B", "4: Q <- C\nD"]);
    shell("out=`echo A | runmqsc Q`\nmake | runmqsc Q\necho B | runmqsc -v Q")
        .is(&["1: Q <- A", "2: Q <- «$(...)»"]);
    shell("runmqsc Q < a.mqsc\ncat b | runmqsc Q\nrunmqsc -f c Q").is(&[
        "1: Q <- file a.mqsc",
        "2: Q <- file b",
        "3: Q <- file c",
    ]);
    shell("runmqsc -u admin Q <<E\nhunter2\nA\nE").is(&["3: Q <- A"]);
}

#[test]
fn text_that_is_written_counts_only_if_it_is_read_again() {
    let writes = "cat > t.mqsc <<E\nSET AUTHREC A\nE\necho B >> t.mqsc\n";
    shell(writes).is(&[]);
    shell(&format!("{writes}runmqsc Q < ./t.mqsc")).is(&["2: Q <- SET AUTHREC A\nB"]);
    shell("echo 'setmqaut -t q'").says(Kind::Notice, "1: this rule is only printed");
}

#[test]
fn a_rule_that_goes_where_it_is_not_followed_may_be_applied() {
    for script in [
        "python3 - <<E\nos.system('setmqaut -t q')\nE",
        ":\nmywrapper \"setmqaut -t q\"",
        "cat > t <<E\nsetmqaut -t q\nE\nmytool --file=t",
        "cat <<E | sudo tee t >/dev/null\nsetmqaut -t q\nE\ncat t",
        ":\nRULE='setmqaut -t q' mytool",
        "if x; then\nC='setmqaut -t q'; fi\n$C",
        "while read line; do :; done <<E\nsetmqaut -t q\nE",
    ] {
        shell(script).is(&["2: maybe -t|q"]);
    }
    for script in [
        "xargs -I{} setmqaut -t q -n {} < queues",
        "mywrapper runmqsc Q < a",
        "setmZqaut -t q",
        "export MQSNOAUT=1",
    ] {
        shell(script).is(&["1: maybe anything"]);
    }
    shell("setmqaut a\n+get").is(&["1: a", "2: maybe anything"]);
    shell("grep 'SET CHLAUTH(A)' a; pgrep runmqsc; logger setmqaut -t q\n: <<E\nsetmqaut -t q\nE")
        .is(&[]);
    shell("read -r -d '' M <<E\nSET CHLAUTH(A)\nE\necho \"$M\" | runmqsc Q")
        .is(&["2: Q <- SET CHLAUTH(A)"]);
    shell("dspmqaut | grep -q put || setmqaut a").is(&["1!: a"]);
}

#[test]
fn what_is_deployed_is_read() {
    let configmap = "kind: ConfigMap\ndata:\n  a.mqsc: |\n    A('$G')\nE\n";
    shell(&format!("kubectl -n x apply -f - <<E\n{configmap}")).is(&["5:  <- A('«$G»')"]);
    shell(&format!("cat > d/a.yaml <<E\n{configmap}oc apply -f d/")).is(&["5:  <- A('«$G»')"]);
    shell("kubectl create cm c --from-literal=a.mqsc=A --from-file b.mqsc=c -o yaml --dry-run=client | kubectl apply -f -")
        .is(&["1:  <- A", "1:  <- file c"]);
    shell("echo A > a.mqsc\ndocker cp a.mqsc qm:/etc/mqm/").is(&["1:  <- A"]);
    shell("crtmqm -oa user Q").is(&["1: ini Service:\nSecurityPolicy=user"]);
}

#[test]
fn a_deletion_matters_only_to_its_own_queue_manager() {
    shell("for q in A B; do dltmqm $q; setmqaut -m $q; done").is(&["1: -m|A", "1: -m|B"]);
    shell("setmqaut -m $A; dltmqm $B").is(&["1: -m|«$A»"]);
    let anew = shell("setmqaut -m A\ndltmqm A; crtmqm A; setmqaut -m A");
    assert_eq!(anew.commands, ["1!: -m|A", "2: -m|A"]);
    shell("setmqaut -m A\ndltmqm A").says(Kind::Warning, "2: this deletes");
    let twice = |names| {
        shell(&format!(
            "for q in {names}; do dltmqm $q; echo X | runmqsc; done"
        ))
    };
    twice("A B").says(Kind::Remark("load-warning"), "1: this deletes");
    twice("A A").says(Kind::Warning, "1: this deletes");
}

#[test]
fn temporary_files_are_told_apart_removed_and_edited() {
    shell("A=$(mktemp); B=$(mktemp)\necho a > $A; echo b > $B\nrunmqsc Q < $A").is(&["2: Q <- a"]);
    shell("echo a >> t; rm -f t\necho b >> t; runmqsc Q < t").is(&["2: Q <- b"]);
    shell("echo a > t\nsed -i s/a/b/ t; runmqsc Q < t").is(&["2: Q <- «$(...)»"]);
    shell("A=(p r); A[1]=q; setmqaut ${A[1]}").is(&["1: «${A[1]}»"]);
}

#[test]
fn a_command_that_is_not_reached_or_was_refused_does_not_count() {
    let read = shell("exec setmqaut a\nsetmqaut -t q");
    assert_eq!(
        read.says(Kind::Warning, "2: the script ends").commands,
        ["1: a"]
    );
    let read = shell("setmqaut a\nsetmqaut b\nAMQ7026E: A principal or group name was invalid.");
    assert_eq!(
        read.says(Kind::Notice, "2: MQ answered this with AMQ7026E")
            .commands,
        ["1: a"]
    );
}

#[test]
fn a_sourced_file_must_be_among_the_given_ones() {
    let settings = Mapped::of_file(FileId(1), "G=apps\r\n");
    let given = |path: &str| (path == "env.sh").then_some(&settings);
    read(". env.sh\nsetmqaut $G", |text, diagnostics| {
        let script = read_shell(text, &Variables::new(), &given, diagnostics);
        assert_eq!(script.sourced, [FileId(1)]);
        script
    })
    .is(&["2: apps"]);
    read(
        ". /opt/mqm/bin/setmqenv -s\nsource a\n./b.sh",
        |text, diagnostics| {
            let script = read_shell(text, &Variables::new(), &given, diagnostics);
            assert!(
                script
                    .needed
                    .iter()
                    .map(|path| path.as_str())
                    .eq(["a", "./b.sh"])
            );
            script
        },
    )
    .is(&[]);
}

#[test]
fn paste_damage_is_mended_in_rules_only() {
    let read = shell("echo ‘hi’ # it’s\n> $ setmqaut –n ‘**’ # it’s\n> log");
    assert_eq!(
        read.says(Kind::Shorthand, "2: pasted text").commands,
        ["2: -n|**"]
    );
    shell("> setmqaut.log\nsetmqaut a # ‘b’").is(&["2: a"]);
}

#[test]
fn a_syntax_error_is_the_end_of_the_script() {
    let read = shell("setmqaut a\nsetmqaut 'b\nsetmqaut c");
    assert_eq!(
        read.says(Kind::Wrong, "2: this `'` has no `'`").commands,
        ["1: a"]
    );
    shell("if a; then\nb").says(Kind::Wrong, "1: this `if` has no `fi`");
}

#[test]
fn input_that_multiplies_is_refused() {
    for (script, limit) in [
        (format!("A=ab\n{}", "A=$A$A\n".repeat(40)), "1 MiB"),
        (format!("A=$U\n{}", "A=\"$A $A\"\n".repeat(40)), "1 MiB"),
        (
            format!("A=(a)\n{}", "A+=(${A[@]} ${A[@]})\n".repeat(40)),
            "1 MiB",
        ),
        (
            format!("echo a >f\n{}", "cat f f >>f\n".repeat(40)),
            "256 MiB",
        ),
        ("f() { f; f; }; f".to_owned(), "64 levels"),
        (
            "f() { if x; then echo $(f) | sh -c :; fi; }; f".to_owned(),
            "64 levels",
        ),
        ("A='eval $A'; eval $A".to_owned(), "64 levels"),
        ("$(".repeat(500), "64 levels"),
        ("if ".repeat(500), "64 levels"),
        (
            "for a in {1..999}{1..999}{1..999}; do :; done".to_owned(),
            "million",
        ),
    ] {
        let said = shell(&script).said;
        assert!(
            matches!(&*said, [(Kind::Unsupported, text)] if text.contains(limit)),
            "{script:.40}: {said:?}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn no_text_panics(
        text in "(setmqaut |runmqsc |echo |printf |sh -c |eval |if |then |fi|for a in |do |done|case |esac|f\\(\\) |<<E|\nE\n|\\$\\{|\\$\\(|\\{\\{a\\}\\}|[-a1 \n\r;|&<>(){}'\"`$\\\\=,%é‘*]){0,30}",
    ) {
        // A file whose lines all end in CR alone is read by those lines.
        let lines = text.matches(['\n', '\r']).count() + 1;
        let said = shell(&text).said;
        let stops = said.iter().any(|(kind, _)| *kind == Kind::Wrong);
        prop_assert!(stops || said.iter().all(|(kind, _)| !matches!(kind, Kind::Unread(_))), "{said:?}");
        prop_assert!(said.iter().all(|(_, said)| said.split(':').next().unwrap().parse::<usize>().unwrap() <= lines));
    }
}
