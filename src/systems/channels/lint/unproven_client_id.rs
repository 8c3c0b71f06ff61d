use super::{CHANNELS_TRIED, admitted, is_authenticated, runs_as};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::channels::{Callers, Selector};
use crate::systems::mq::Mq;
use crate::systems::objects::queue_manager::Adoption;

pub(super) const UNPROVEN_CLIENT_ID: Rule = Rule {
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
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    findings.extend(password_not_adopted(context, mq, &callers));
    // Another file may make CONNAUTH demand a password of everyone.
    if context.is_fragment() {
        return;
    }
    for (key, mapping) in mq
        .channels
        .mappings()
        .filter(|(key, own)| own.source.admits() && key.is_for_any_address())
    {
        let (Selector::ClientUser(user), Some(span)) = (&key.selector, mapping.origin) else {
            continue;
        };
        let channels = callers
            .under(&key.profile)
            .0
            .into_iter()
            .filter(|own| own.is_client);
        let witness = channels
            .take(CHANNELS_TRIED)
            .filter_map(|channel| {
                admitted(context, callers.in_each_group(&channel.caller_for(key)))
            })
            .find(|own| own.outcome().rule == Some(span) && !is_authenticated(own));
        findings.extend(witness.map(|witness| {
            let message = format!(
                "any client that claims to be `{user}` runs as `{}`",
                runs_as(&witness)
            );
            Finding::new(span, message)
                .help("add `CHCKCLNT(REQUIRED)`, or map a certificate instead")
                .witness(witness)
        }));
    }
}

fn password_not_adopted(context: &Context<'_>, mq: &Mq, callers: &Callers<'_>) -> Option<Finding> {
    let name = mq.objects.known_qmgr()?.connection_authentication.text();
    let authinfo = mq
        .objects
        .authinfos
        .known(name)
        .filter(|authinfo| authinfo.adoption.is_surely(Adoption::No))?;
    let span = authinfo.adoption.parameter().or(authinfo.span)?;
    let channels = callers.under("*").0.into_iter().filter(|own| own.is_client);
    let strangers: Vec<_> = channels
        .take(CHANNELS_TRIED)
        .map(|own| own.stranger())
        .collect();
    let mut requests = strangers
        .iter()
        .flat_map(|stranger| callers.by_each_user(stranger));
    let witness = requests.find_map(|request| {
        context.witness(request.clone(), Decision::Deny)?;
        let witness = admitted(context, [request.property("authuser", "someone")])?;
        (runs_as(&witness) == witness.request().user).then_some(witness)
    })?;
    let finding = Finding::new(
        span,
        "a client with any valid password can run as another id",
    );
    Some(finding.help("say `ADOPTCTX(YES)`").witness(witness))
}
