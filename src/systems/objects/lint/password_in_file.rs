use crate::broker::lint::{Example, Rule, Severity};

pub(crate) const PASSWORD_IN_FILE: Rule = Rule {
    name: "password-in-file",
    severity: Severity::Warning,
    summary: "a password in clear text",
    reason: "Everyone who can read the file or its history has the password. Put a placeholder \
        there, and fill it from a secret store when deploying. `authz` stars out such values \
        in all that it prints.",
    bad: Example::new(&[(
        "ldap.mqsc",
        "DEFINE AUTHINFO('LDAP') AUTHTYPE(IDPWLDAP) LDAPPWD('tulip42')\n",
    )]),
    good: Example::new(&[(
        "ldap.mqsc",
        "DEFINE AUTHINFO('LDAP') AUTHTYPE(IDPWLDAP) LDAPPWD('${LDAP_PASSWORD}')\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(PASSWORD_IN_FILE.name)),
};
