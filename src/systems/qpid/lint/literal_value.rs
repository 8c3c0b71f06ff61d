use crate::broker::lint::{Example, Rule, Severity};

pub(super) const LITERAL_VALUE: Rule = Rule {
    name: "literal-value",
    severity: Severity::Warning,
    summary: "a Qpid value that looks like a pattern and is plain text",
    reason: "In a name, only a `*` at the very end is a wildcard. In a routing key, `*` and `#` \
        are wildcards only as whole words. There is no quoting, `name=all` is an object called \
        `all`, truth values are in lower case, and keywords work in four properties only. \
        Anything else loads, and matches only itself.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny all consume queue name=*.audit\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl deny all consume queue name=audit.*\nacl allow all all\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(LITERAL_VALUE.name)),
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    #[test]
    fn only_what_cannot_be_meant_literally_is_reported() {
        let is_literal = |property: &&str| {
            !lines(
                &LITERAL_VALUE,
                "a.acl",
                &format!("acl deny a@Q all all {property}"),
            )
            .is_empty()
        };
        let literal = [
            "name=\"a\"",
            "name=all",
            "name=a.#",
            "durable=True",
            "routingkey=eu*",
            "type=${user}",
        ];
        let sound = [
            "name=a*",
            "name=a#1",
            "name=${user}.*",
            "durable=*",
            "routingkey=*.eu.#",
        ];
        assert_eq!(
            literal
                .into_iter()
                .chain(sound)
                .filter(is_literal)
                .collect::<Vec<_>>(),
            literal
        );
    }
}
