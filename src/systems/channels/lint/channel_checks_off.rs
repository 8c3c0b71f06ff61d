use super::callers::{CHANNELS_TRIED, Callers};
use super::{admitted, is_authenticated, passwords_off, runs_as, switched_off};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::Platform;

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "channel-checks-off",
        severity: Severity::Warning,
        summary: "CHLAUTH or CONNAUTH is switched off",
        reason: "`CHLAUTH(DISABLED)` makes MQ ignore every record, those that shut the `SYSTEM.*` channels \
            and keep administrators out among them. With CONNAUTH off as well, any client can claim to \
            be `mqm`, and so run programs on the host; that is an error. CONNAUTH off by itself is a \
            note, since certificates can stand in for passwords. Leave both on, and add a record for \
            each client that must get in.",
        bad: Example::new(&[("qm1.mqsc", "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')\n")]),
        good: Example::new(&[(
            "qm1.mqsc",
            "ALTER QMGR CHLAUTH(ENABLED) CONNAUTH(SYSTEM.DEFAULT.AUTHINFO.IDPWOS)\n",
        )]),
        check: |context, findings| context.with(check::<P>, findings),
    }
}

fn check<P: Platform>(context: &Context<'_>, platform: &P, findings: &mut Vec<Finding>) {
    let passwords_off = passwords_off(platform.objects());
    let Some(switch) = switched_off(platform.objects(), |qmgr| &qmgr.channel_records) else {
        let finding = |span| Finding::new(span, "MQ checks no passwords").severity(Severity::Note);
        findings.extend(passwords_off.map(finding));
        return;
    };
    let (callers, id) = (Callers::new(platform), P::LISTENER);
    let all = callers.channels.iter();
    let defined = all
        .clone()
        .filter(|channel| !channel.name.starts_with("SYSTEM."));
    let stock = all.filter(|channel| channel.name.starts_with("SYSTEM.DEF."));
    let channels = defined.take(CHANNELS_TRIED).chain(stock);
    let clients = channels.clone().filter(|channel| channel.is_client);
    let intruder = clients
        .filter_map(|channel| admitted(context, [channel.asserting(id)]))
        .find(|witness| runs_as(witness) == id && !is_authenticated(witness));
    let mut finding = if intruder.is_some() {
        let message =
            format!("with CHLAUTH off and no password demanded, any client can run as `{id}`");
        Finding::new(switch, message)
            .severity(Severity::Error)
            .witness(intruder)
    } else {
        let witness = admitted(context, channels.map(|channel| channel.stranger()));
        Finding::new(switch, "MQ ignores every channel authentication record").witness(witness)
    };
    if let Some(span) = passwords_off {
        finding = finding.label(span, "passwords are not checked either");
    }
    let help = "leave CHLAUTH on, and add a record for each client that must get in";
    findings.push(finding.help(help));
}
