//! The broker's way to a verdict: the rules, and then the quota.

use super::connections::{Connections, HostRule, Tier, admits};
use super::facts::{Fact, Ruling, Unsettled};
use super::question::Question;
use super::quotas::Quotas;
use super::rules::{Effect, Filed};
use super::{Qpid, explain, lookup, patterns};
use crate::model::{Doubt, Key, Request, Row, Run, Verdict};

pub(super) fn decide(qpid: &Qpid, request: &Request, run: &mut Run<'_>) -> Verdict {
    if lookup::is_preconnection(request) {
        return accept_socket(&qpid.connections, request, run);
    }
    if run.wants_reason() {
        explain::asker(qpid, request, run);
    }
    let filed = qpid.rules.of(request);
    let mut verdict = by_rules(qpid, filed, request, run);
    if verdict.allow
        && let Some(quotas) = quotas_for(qpid, filed)
        && let Some(allowance) = quotas.of(request)
    {
        run.tell(Fact::Quota(request, quotas, allowance));
        if allowance.amount == 0 {
            (verdict.allow, verdict.rule) = (false, allowance.origin);
        }
    }
    verdict
}

/// Here and below, `filed` holds the rules for the request, and is `None` for a connection.
pub(super) fn quotas_for<'a>(qpid: &'a Qpid, filed: Option<&Filed>) -> Option<&'a Quotas> {
    match filed {
        None => Some(&qpid.connection_quotas),
        Some(filed) if filed.lookup.is("create", "queue") => Some(&qpid.queue_quotas),
        Some(_) => None,
    }
}

/// For all but a connection, the first rule that matches decides, and else the mode.
pub(super) fn by_rules(
    qpid: &Qpid,
    filed: Option<&Filed>,
    request: &Request,
    run: &mut Run<'_>,
) -> Verdict {
    let Some(filed) = filed else {
        return connect(&qpid.connections, request, run);
    };
    let mode = qpid.rules.mode;
    // AMQP 1.0 always checks a message that is sent straight to a queue.
    let is_always_checked = qpid.options.is_amqp_1_0 && request.name.is_empty();
    if !qpid.rules.checks_publishing && request.action == "publish" && !is_always_checked {
        run.tell(Fact::PublishUnchecked(request, mode.permission.allows));
        return Verdict::new(true, None);
    }
    let question = &Question::new(request, filed.lookup, &qpid.options);
    let winner = match request.user.is_empty() {
        true => first_for_member(qpid, filed, question, run),
        false => filed.table.first(question, run),
    };
    let (permission, rule, broken) = match winner {
        Some(row) => (row.value.permission, row.origin, row.broken_limit(question)),
        None => (mode.permission, mode.origin, None),
    };
    let mut verdict = Verdict::new(permission.allows && broken.is_none(), rule);
    verdict.logged = permission.logs;
    if run.wants_reason() {
        let ruling = Ruling {
            question,
            winner,
            broken,
            verdict: &verdict,
        };
        explain::ruling(qpid, filed, &ruling, run);
    }
    verdict
}

/// For "a member of this group", a rule with a keyword turns on which member that is.
fn first_for_member<'a>(
    qpid: &Qpid,
    filed: &'a Filed,
    question: &Question<'_>,
    run: &mut Run<'_>,
) -> Option<&'a Row<Effect>> {
    let mut request = question.request.clone();
    for member in qpid.groups.members_of_all(question.groups()) {
        request.user.clone_from(member);
        let as_member = Question::new(&request, filed.lookup, &qpid.options);
        if let Some(row) = run.aside(|run| filed.table.first(&as_member, run))
            && row.tests.iter().any(patterns::is_personal)
            && run.suppose(&Doubt::new(Unsettled::MemberIs(member.clone()), row.origin))
        {
            return Some(row);
        }
    }
    filed.table.first(question, run)
}

/// The first phase alone. Its table is empty in the classic model.
fn accept_socket(connections: &Connections, request: &Request, run: &mut Run<'_>) -> Verdict {
    let (table, is_phased) = (&connections.socket, connections.is_phased);
    let winner = table.first(request, run);
    if run.is_tracing() && is_phased {
        explain::tier(Tier::Socket, table, true, winner, request, run);
    }
    run.tell(Fact::ConnectionRuled(winner));
    if admits(winner) {
        run.tell(Fact::SocketAccepted { is_phased });
    }
    if !table.rows().is_empty() {
        run.tell(Fact::HasSocketRules);
    }
    of_host_rule(winner)
}

fn connect(connections: &Connections, request: &Request, run: &mut Run<'_>) -> Verdict {
    let is_phased = connections.is_phased;
    let winner = host_rule(connections, is_phased, request, run);
    run.tell(Fact::ConnectionRuled(winner));
    if run.is_tracing() {
        let other = run.aside(|run| host_rule(connections, !is_phased, request, run));
        explain::models(connections, request, winner, other, run);
    }
    of_host_rule(winner)
}

fn of_host_rule(winner: Option<&Row<HostRule>>) -> Verdict {
    let mut verdict = Verdict::new(admits(winner), winner.and_then(|row| row.origin));
    // The broker logs every refused connection, and no admitted one, whatever the rule says.
    verdict.logged = !verdict.allow;
    verdict
}

/// The rule that decides a connection in one of the two models.
fn host_rule<'a>(
    connections: &'a Connections,
    is_phased: bool,
    request: &Request,
    run: &mut Run<'_>,
) -> Option<&'a Row<HostRule>> {
    let mut consult = |tier, is_reached| {
        let table = connections.table(tier);
        let first = if is_reached {
            table.first(request, run)
        } else {
            None
        };
        if run.is_tracing() {
            explain::tier(tier, table, is_reached, first, request, run);
        }
        first
    };
    if is_phased {
        // Both phases must allow, and each does unless a rule says otherwise.
        let socket = consult(Tier::Socket, true);
        return consult(Tier::InOrder, admits(socket)).or(socket);
    }
    // The rules for everyone come first, wherever they stand, and an allow among them is final.
    let for_all = consult(Tier::ForAll, true);
    let for_user = consult(Tier::ForUsers, for_all.is_none());
    for_all.or(for_user).or_else(|| {
        let default = connections.defaults.rows().first();
        run.tell(Fact::Consulted(Tier::Default, default));
        default
    })
}
