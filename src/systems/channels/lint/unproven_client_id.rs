use super::callers::Callers;
use super::{admitted, is_authenticated, runs_as, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::channels::Platform;
use crate::systems::channels::property::LOGIN;
use crate::systems::channels::record::Selector;
use crate::systems::objects::Objects;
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
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
    findings.extend(not_adopted(context, platform.objects(), &callers));
    // Another file may make CONNAUTH demand a password of everyone.
    if context.is_fragment() {
        return;
    }
    for (key, mapping) in records.known_mappings() {
        if let (Selector::ClientUser(user), Some(span)) = (&key.selector, mapping.origin)
            && mapping.source.admits()
            && key.is_for_any_address()
            && let Some(witness) = callers
                .matching(key)
                .filter_map(|caller| admitted(context, callers.in_each_group(&caller)))
                .find(|witness| witness.outcome().rule == Some(span) && !is_authenticated(witness))
        {
            let id = runs_as(&witness);
            let message = format!("any client that claims to be `{user}` runs as `{id}`");
            let help = "add `CHCKCLNT(REQUIRED)`, or map a certificate instead";
            findings.push(Finding::new(span, message).help(help).witness(witness));
        }
    }
}

fn not_adopted(context: &Context<'_>, objects: &Objects, callers: &Callers<'_>) -> Option<Finding> {
    let name = objects.known_qmgr()?.connection_authentication.text();
    let authinfo = objects.authinfos.known(name)?;
    if !authinfo.adoption.is_surely(Adoption::No) {
        return None;
    }
    let span = authinfo.adoption.parameter().or(authinfo.span)?;
    let impostor = |request: Request| {
        context.witness(request.clone(), Decision::Deny)?;
        let witness = admitted(context, [request.property(LOGIN, "someone")])?;
        (runs_as(&witness) == witness.request().user).then_some(witness)
    };
    let witness = callers
        .tried("*", |channel| channel.is_client)
        .find_map(|channel| callers.by_each_user(&channel.stranger()).find_map(impostor))?;
    let message = "a client with any valid password can run as another id";
    let finding = Finding::new(span, message).help("say `ADOPTCTX(YES)`");
    Some(finding.witness(witness))
}
