use crate::broker::lint::{Example, Rule, Severity};

pub(super) const IDLE_AUTHORITY: Rule = Rule {
    name: "idle-authority",
    severity: Severity::Warning,
    summary: "`+none` that clears nothing, or a grant that its command takes back",
    reason: "Commands only add and subtract. `+none` adds nothing, so a record keeps what it held. \
        The words of one `setmqaut` are read from left to right, so `+put -all` leaves \
        nothing. IBM documents neither case; write `-all` first, and then what is to be held.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n PAY.IN -g apps +put -all\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n PAY.IN -g apps -all +put\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(IDLE_AUTHORITY.name)),
};
