use super::askers::Who;
use super::callers::{Callers, Proof, Sought, only};
use super::{given_mappings, runs_as, surely_demands_passwords, with_records};
use crate::broker::lint::{Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::channels::Platform;
use crate::systems::channels::property::LOGIN;
use crate::systems::channels::record::{Demand, Selector};
use crate::systems::objects::queue_manager::Adoption;

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "unproven-client-id",
        severity: Severity::Warning,
        summary: "access rests on an id that the client merely asserts",
        reason: "A client chooses the id that it asserts. A USERMAP record that asks for no password, \
            certificate or address admits anybody who knows the name. And under `ADOPTCTX(NO)` a \
            password proves nothing about the id that is used: one valid account can assert any other. \
            Demand a password with `CHCKCLNT(REQUIRED)`, and adopt its id with `ADOPTCTX(YES)`.",
        bad: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(PAY.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
             SET CHLAUTH(PAY.IN) TYPE(USERMAP) CLNTUSER('batch') MCAUSER('pay')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('pay') AUTHADD(CONNECT)\n",
        )]),
        good: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(PAY.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
             SET CHLAUTH(PAY.IN) TYPE(USERMAP) CLNTUSER('batch') MCAUSER('pay') CHCKCLNT(REQUIRED)\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('pay') AUTHADD(CONNECT)\n",
        )]),
        check: |context, findings| with_records(context, findings, check::<P>),
    }
}

fn check<P: Platform>(callers: &Callers<'_, P>, findings: &mut Vec<Finding>) {
    findings.extend(not_adopted(callers));
    // Another file may make CONNAUTH demand a password of everyone.
    if callers.context.is_fragment() || surely_demands_passwords(callers.platform.objects()) {
        return;
    }
    for (row, mapping, span) in given_mappings(callers.records) {
        if let Selector::ClientUser(user) = &row.value.key.selector
            && mapping.source.admits()
            && mapping.source.demand() != Demand::Everyone
            && row.value.key.is_for_any_address()
        {
            let answer = callers.find(
                callers.channels_of(&row.value),
                Sought::new(Who::Unprivileged, Proof::Nothing).within(&row.tests),
                |request| callers.admitted(request, |it| it.outcome().rule == Some(span)),
            );
            let client = format!("any client that claims to be `{user}`");
            findings.extend(
                answer.finding(span, &format!("{client} gets in"), |witness| {
                    let message = format!("{client} runs as `{}`", runs_as(&witness));
                    let help = "add `CHCKCLNT(REQUIRED)`, or map a certificate instead";
                    Finding::new(span, message).help(help).witness(witness)
                }),
            );
        }
    }
}

fn not_adopted<P: Platform>(callers: &Callers<'_, P>) -> Option<Finding> {
    let objects = callers.platform.objects();
    let qmgrs = objects.queue_managers.possible("");
    let mut authinfos = qmgrs.flat_map(|qmgr| {
        objects
            .authinfos
            .possible(qmgr.connection_authentication.text())
    });
    let authinfo = authinfos.find(|authinfo| authinfo.adoption.is_surely(Adoption::No))?;
    let span = authinfo.adoption.parameter().or(authinfo.span)?;
    let impostor = |request: Request| {
        let with_any_password = request.clone().property(LOGIN, "someone");
        let witness = callers.admitted(with_any_password, |it| runs_as(it) == request.user)?;
        callers
            .context
            .witness(request, Decision::Deny)
            .map(|_| witness)
    };
    let channels = only(callers.channels.under("*"), |channel| channel.is_client);
    let answer = callers.find(
        channels,
        Sought::new(Who::Unprivileged, Proof::Certificate),
        impostor,
    );
    let message = "a client with any valid password can run as another id";
    answer.finding(span, message, |witness| {
        Finding::new(span, message)
            .case("not adopted")
            .help("say `ADOPTCTX(YES)`")
            .witness(witness)
    })
}
