//! The look-ups that only an explanation needs. No verdict rests on them.

use std::ptr;

use foldhash::HashSet;

use super::connections::{Connections, HostRule, Hosts, Tier, admits};
use super::facts::{Fact, Ruling, Standing};
use super::patterns::{self, REWRITTEN_KEY};
use super::question::Question;
use super::rules::{Effect, Filed};
use super::{Qpid, near_miss};
use crate::model::{
    Field, ForOthers, Key, Miss, Name, Request, Row, Run, Table, Test, Value, failing, namesake,
};
use crate::source::Span;

/// Of the rules that did not decide, how many of each kind are listed.
const MOST_SHOWN: usize = 3;

pub(super) fn asker(qpid: &Qpid, request: &Request, run: &mut Run<'_>) {
    let (groups, user, given) = (&qpid.groups, &request.user, Key::groups(request));
    if user.is_empty() {
        run.tell(Fact::UnnamedMember);
    } else if !user.contains('@')
        && user != "anonymous"
        && run.may_rest_on(|_| minds_realm(qpid, user))
    {
        run.tell(Fact::IdWithoutRealm(user));
    }
    for name in given {
        if !name.contains('+') && groups.definition(name).is_none() {
            run.tell(Fact::UndefinedGroup(name));
        }
    }
    if let Some(first @ [name]) = given.get(..1)
        && !user.is_empty()
        && groups.definition(name).is_some()
        && !groups.members_of_all(first).contains(&user)
    {
        run.tell(Fact::UnlistedMember(request, name));
    }
}

/// Whether the file could treat `user` otherwise with a realm.
fn minds_realm(qpid: &Qpid, user: &str) -> bool {
    let quotas = [&qpid.connection_quotas, &qpid.queue_quotas];
    let quotas = quotas.iter().flat_map(|quotas| quotas.named.rows());
    let tests = (qpid.rules.rows().flat_map(|row| &row.tests))
        .chain(qpid.connections.rows().flat_map(|row| &row.tests))
        .chain(quotas.flat_map(|row| &row.tests));
    let sets_apart = |test @ (field, subject): &Test| {
        patterns::is_personal(test) || (*field == Field::User && namesake(subject, user).is_some())
    };
    HashSet::from_iter(tests).into_iter().any(sets_apart)
}

pub(super) fn ruling(qpid: &Qpid, filed: &Filed, ruling: &Ruling<'_>, run: &mut Run<'_>) {
    assumptions(qpid, filed, ruling, run);
    if !run.is_tracing() {
        return run.tell(Fact::Ruled(ruling, &[]));
    }
    let standings = standings(qpid, filed, ruling);
    run.tell(Fact::Ruled(ruling, &standings));
    for (rule, standing) in standings {
        if matches!(standing, Standing::Misses(..) | Standing::OutsideGroup(..)) {
            run.tell(ForOthers(rule));
        }
    }
    let (question, request) = (ruling.question, ruling.question.request);
    let key = request.prop("routingkey");
    if key.is_some_and(|key| question.hides_key(key)) {
        run.tell(Fact::KeyHidden);
    }
    if request.action == "publish" && request.name == "amq.default" {
        run.tell(Fact::DefaultExchangeNamed);
    }
    let Some(winner) = ruling.winner else { return };
    let mode = qpid.rules.mode.origin;
    if mode.is_some() && qpid.options.rank(winner.origin) > qpid.options.rank(mode) {
        run.tell(Fact::WinnerBelowMode);
    }
    if winner.reads(REWRITTEN_KEY)
        && let Value::Text(key) = question.value(REWRITTEN_KEY)
    {
        run.tell(Fact::KeyRewritten(key));
    }
}

fn is_same<T>(winner: Option<&Row<T>>, row: &Row<T>) -> bool {
    winner.is_some_and(|winner| ptr::eq(winner, row))
}

/// The winner, and the rules that the reader may have expected to win.
fn standings<'a>(
    qpid: &Qpid,
    filed: &'a Filed,
    ruling: &Ruling<'a>,
) -> Vec<(Option<Span>, Standing<'a>)> {
    let (question, allows) = (ruling.question, ruling.verdict.allow);
    let is_loser = |row: &&Row<Effect>| !is_same(ruling.winner, row);
    let mut matching: Vec<_> = filed.table.matching(question).filter(is_loser).collect();
    matching.sort_by_key(|row| row.allows() == allows);
    let is_open = |(field, pattern): &Test| pattern.matches(*field, question).is_none();
    let mut standings = Vec::new();
    for row in matching.into_iter().take(MOST_SHOWN) {
        standings.push(match row.tests.iter().any(is_open) {
            true => (row.origin, Standing::Open),
            false => (row.origin, Standing::Later),
        });
    }
    let earlier = filed.table.rows().iter().take_while(is_loser);
    let opposed = earlier.filter(|row| row.allows() != allows);
    standings.extend(near_miss::nearest(opposed, question, allows));
    let ignored = qpid.rules.ignored.iter();
    let meant = ignored.filter(|rule| rule.is_meant_for(question.request));
    for rule in meant.take(MOST_SHOWN) {
        standings.push((Some(rule.span), Standing::Ignored));
    }
    let wins = Standing::Wins(allows);
    standings.extend(ruling.winner.map(|row| (row.origin, wins)));
    standings.sort_by_key(|(rule, _)| qpid.options.rank(*rule));
    standings
}

fn assumptions(qpid: &Qpid, filed: &Filed, ruling: &Ruling<'_>, run: &mut Run<'_>) {
    let (question, request) = (ruling.question, ruling.question.request);
    for (key, _) in &request.props {
        if !filed.lookup.presents(key) {
            run.tell(Fact::PropertyLeftOut(key, filed.lookup));
        }
    }
    let differs_in_amqp_1_0 = |run: &mut Run<'_>| {
        let mut question = Question::new(request, filed.lookup, &qpid.options);
        question.skips_properties = false;
        let allows = match filed.table.first(&question, run) {
            Some(row) => row.allows() && row.broken_limit(&question).is_none(),
            None => qpid.rules.mode.permission.allows,
        };
        allows != ruling.verdict.allow
    };
    if question.skips_properties
        && ruling.winner.is_some_and(Row::reads_properties)
        && run.may_rest_on(differs_in_amqp_1_0)
    {
        run.tell(Fact::PropertiesSkipped);
    }
    let presented = filed.lookup.forms.iter().copied().flatten();
    let missing = presented.filter(|key| request.prop(key).is_none());
    let defaults = missing.filter_map(|&key| Some((key, question.default_of(key)?)));
    let mut defaults: Vec<_> = defaults.collect();
    if defaults.is_empty() {
        return;
    }
    // A default bears on the verdict if a rule for this user and name, up to the winner, reads it.
    let by_name = ByName(question);
    let matching = filed.table.matching(&by_name);
    let earlier = matching.take_while(|row| !is_same(ruling.winner, row));
    let tried: Vec<_> = earlier.chain(ruling.winner).collect();
    defaults.retain(|(key, _)| tried.iter().any(|row| row.reads(Field::Property(key))));
    if !defaults.is_empty() {
        run.tell(Fact::DefaultsRead(&defaults));
    }
}

/// The question, with the properties that were filled in left open.
struct ByName<'a>(&'a Question<'a>);

impl Key for ByName<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::Property(key) if self.0.request.prop(key).is_none() => Value::Unchecked,
            _ => self.0.value(field),
        }
    }

    fn groups(&self) -> &[Name] {
        self.0.groups()
    }
}

/// One table of connection rules, in which `first` matches if the broker gets that far.
pub(super) fn tier(
    tier: Tier,
    table: &Table<HostRule>,
    is_reached: bool,
    first: Option<&Row<HostRule>>,
    request: &Request,
    run: &mut Run<'_>,
) {
    let mut others = table.matching(request).filter(|row| !is_same(first, row));
    run.tell(match is_reached {
        true => Fact::Consulted(tier, first),
        false => Fact::NotReached(tier, others.next()),
    });
    // That a default lost to another rule is no news.
    for row in others.filter(|row| !row.is_default()).take(MOST_SHOWN) {
        let standing = match (&row.value.hosts, request.host) {
            (Hosts::All, _) | (Hosts::Ranges(_), Some(_)) => Standing::Later,
            (Hosts::Unknown(_), _) | (Hosts::Ranges(_), None) => Standing::Open,
        };
        run.tell(Fact::HostRuleLost(row.origin, standing));
    }
    if is_reached && first.is_none_or(|row| row.is_default() && !row.allows()) {
        let is_near = |row: &&Row<HostRule>| {
            matches!(failing(&row.tests, request).next(), Some((Field::Host, _)))
        };
        let standing = Standing::Misses(Field::Host, Miss::Detail);
        for row in table.rows().iter().filter(is_near).take(MOST_SHOWN) {
            run.tell(ForOthers(row.origin));
            run.tell(Fact::HostRuleLost(row.origin, standing));
        }
    }
}

/// How the connection model bears on `winner`. In the other model, `other` would decide.
pub(super) fn models(
    connections: &Connections,
    request: &Request,
    winner: Option<&Row<HostRule>>,
    other: Option<&Row<HostRule>>,
    run: &mut Run<'_>,
) {
    let is_phased = connections.is_phased;
    let has_socket_rules = !connections.socket.rows().is_empty();
    if has_socket_rules {
        run.tell(Fact::HasSocketRules);
    }
    let other_would_load = !is_phased || connections.defaults.rows().len() <= 1;
    if admits(other) != admits(winner) && other_would_load {
        run.tell(Fact::ModelsDisagree {
            is_phased,
            has_socket_rules,
            other,
        });
    }
    if let Some(row) = run.aside(|run| connections.for_users.first(request, run))
        && let Some(deny) = row.origin
        && (admits(winner) && !row.allows())
    {
        run.tell(Fact::DenyBypassed { deny, is_phased });
    }
}
