use crate::broker::lint::{Example, Rule, Severity};

pub(super) const MISREAD_HOST: Rule = Rule {
    name: "misread-host",
    severity: Severity::Warning,
    summary: "a `host` that covers other addresses than it seems to",
    reason: "The broker hands each host to `getaddrinfo`. With glibc, `*` is then the loopback \
        addresses, `0.0.0.0` is one address, `010.0.0.1` is octal and `10.1` is `10.0.0.1`. Two \
        hosts with a comma between them are the ends of a range, not a list.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny bob@QPID create connection host=*\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl deny bob@QPID create connection host=all\nacl allow all all\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(MISREAD_HOST.name)),
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    #[test]
    fn odd_spellings_are_told_from_plain_ones() {
        let is_odd = |host: &&str| {
            let text = format!("acl deny all create connection host={host}");
            !lines(&MISREAD_HOST, "a.acl", &text).is_empty()
        };
        let odd = [
            "*",
            "0.0.0.0",
            "[::]",
            "010.0.0.1",
            "10.1",
            "10.0.0.7,172.16.0.1",
        ];
        let plain = [
            "all",
            "localhost",
            "::1",
            "10.0.0.5,10.0.0.9",
            "10.0.0.0,10.255.255.255",
        ];
        assert_eq!(
            odd.into_iter()
                .chain(plain)
                .filter(is_odd)
                .collect::<Vec<_>>(),
            odd
        );
    }
}
