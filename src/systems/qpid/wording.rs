//! The words for requests, facts and doubts. Nothing here decides anything.

use super::connections::{Tier, admits};
use super::facts::{Fact, Ruling, Standing, Unresolved, Unsettled};
use super::lookup::{PRECONNECTION, is_connection};
use super::patterns::REWRITTEN_KEY;
use super::question::Question;
use super::quotas::{Allowance, Quotas};
use super::rules::{Bound, Limit};
use crate::model::{Aim, Claim, Field, Miss, Narrator, Pattern, RESULT, Request, Step, Tell};
use crate::source::{Sources, Span};

const PHASE: &str = "phase";
const MATCH: &str = "match";

const AMQP_0_10: &str = "the client speaks AMQP 0-10 (else give `--set amqp=1.0`)";
const UNCHECKED: &str = "The broker checks messages only if some rule other than the mode line has \
    the action `publish` or `all`. Until then even `acl deny all all` does not stop them.";
const DENY_RULE: &str = "a deny rule";
const BROKEN_LIMIT: &str =
    "A request that breaks a limit is denied by that rule. Later rules are not tried.";
const LIMIT_ON_DENY: &str =
    "On a deny rule the number of a limit plays no part: the rule denies every value.";
const KEY_HIDDEN: &str =
    "The key spells out a keyword, so the broker skips every rule that has a `routingkey`.";
const DEFAULT_EXCHANGE: &str =
    "Only rules call the default exchange `amq.default`. To ask about it, leave the name out.";
const BELOW_MODE: &str =
    "The rule stands below `all all` and applies all the same: that line only sets the default.";
const PROPOSAL: &str = "This is the phased model of the proposal QPID-6279. No released broker \
    reads `preconnection`: it would refuse this file.";
const SECOND_PHASE: &str = "That only lets the handshake go on. For the second phase, ask \
    `create connection` with `-u`.";
const NO_FIRST_PHASE: &str = "the classic model has no such phase, and reads no rule until the \
    client has logged in; ask `create connection` with `-u`";
const CLASSIC: &str = "the classic model, which every released broker follows,";
const PHASED: &str = "the phased model (QPID-6279), which no released broker follows,";
const CLASSIC_BYPASS: &str = "rules for `all` are read first, wherever they stand, and their allow \
    is final. To keep file order, give that allow to a group and put it below the deny";
const PHASED_BYPASS: &str =
    "a rule for `all` stands above it. Move it up, or make that a `preconnection` rule";

pub(super) fn describe(request: &Request) -> String {
    let (action, object, name) = (&*request.action, &*request.object_type, &*request.name);
    let with = |lead: &str, key: &str| match request.prop(key) {
        None => String::new(),
        Some("") => format!(" {lead} \"\""),
        Some(value) => format!(" {lead} {value}"),
    };
    let key = with("with key", "routingkey");
    let target = format!("{object} {name}");
    let target = target.trim_end();
    match (action, object) {
        ("create", "connection") => match request.host {
            Some(host) => format!("connect from {host}"),
            None => "connect".to_owned(),
        },
        ("create", PRECONNECTION) => match request.host {
            Some(host) => format!("open a socket from {host}"),
            None => "open a socket".to_owned(),
        },
        ("create", "link") => "create a federation link".to_owned(),
        ("access", "broker") => "read the broker's timestamp setting".to_owned(),
        ("update", "broker") => "change the broker's timestamp setting".to_owned(),
        ("publish", _) if name.is_empty() => format!("publish to the default exchange{key}"),
        ("publish", _) => format!("publish to {target}{key}"),
        ("consume", _) => format!("consume from {target}"),
        ("bind", _) => format!("bind{} to {target}{key}", with("queue", "queuename")),
        ("unbind", _) => format!("unbind{} from {target}{key}", with("queue", "queuename")),
        ("move", _) => format!("move messages from {target}{}", with("to", "queuename")),
        ("redirect", _) => format!("redirect {target}{}", with("to", "queuename")),
        ("reroute", _) => format!("reroute {target}{}", with("to", "exchangename")),
        _ => format!("{action} {target}"),
    }
}

impl Tell for Fact<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        match self {
            Self::UnnamedMember => {
                to.assume(|_| "no rule names that member in person or by another group".into());
            }
            Self::IdWithoutRealm(user) => to.assume(|_| {
                format!("the id is `{user}` as typed; a login yields one like `{user}@QPID`")
            }),
            Self::UndefinedGroup(name) => {
                to.assume(|_| format!("group {name} plays no part: the policy does not define it"));
            }
            Self::UnlistedMember(Request { user, .. }, group) => to.assume(|_| {
                let claim = format!("{user} is in group {group}, as the request says");
                format!("{claim}; the file does not list that member")
            }),

            Self::PublishUnchecked(request, mode_allows) => {
                to.reason(|_| "no rule switches publish checks on, so every message passes".into());
                to.record(|| {
                    Step::new("default", "publish checks", "off: allow", None).under("step")
                });
                if !mode_allows {
                    to.note(|_| UNCHECKED.into());
                    if request.name.is_empty() {
                        to.assume(|_| AMQP_0_10.into());
                    }
                }
            }
            Self::Ruled(ruling, standings) => {
                to.reason(|sources| reason(ruling, sources));
                to.record(|| steps(ruling, standings));
                let winner = ruling.winner;
                if let Some(row) = winner {
                    let what = if ruling.broken.is_some() {
                        "a limit"
                    } else {
                        DENY_RULE
                    };
                    let aim = if row.tests.is_empty() {
                        Aim::CatchAll
                    } else {
                        Aim::Particular
                    };
                    to.refuses(row.origin, aim, what);
                }
                if ruling.broken.is_some() {
                    to.note(|_| BROKEN_LIMIT.into());
                } else if winner.is_some_and(|row| !row.allows() && !row.value.limits.is_empty()) {
                    to.note(|_| LIMIT_ON_DENY.into());
                }
            }
            Self::PropertyLeftOut(key, lookup) => to
                .assume(|_| format!("`{key}` plays no part: the broker leaves it out of {lookup}")),
            Self::PropertiesSkipped => to.assume(|_| {
                format!("{AMQP_0_10}, whose queries pass over all properties of a rule")
            }),
            Self::DefaultsRead(defaults) => to.assume(|_| {
                let pairs = defaults.iter().map(|(key, value)| format!("{key}={value}"));
                let pairs = Vec::from_iter(pairs).join(" ");
                format!("{pairs}, as for a client that does not say")
            }),
            Self::KeyHidden => to.note(|_| KEY_HIDDEN.into()),
            Self::KeyRewritten(key) => to.note(|_| {
                format!("The broker turns the user's name and realm in a key (with `_` for `.` and `@`) into keywords before it compares, so this key reads `{key}`.")
            }),
            Self::DefaultExchangeNamed => to.note(|_| DEFAULT_EXCHANGE.into()),
            Self::WinnerBelowMode => to.note(|_| BELOW_MODE.into()),

            Self::Consulted(tier, first) => to.record(|| match first {
                None if tier != Tier::Default => tier_step(tier, "no rule matches", None),
                Some(row) if tier == Tier::Socket && row.allows() => {
                    tier_step(tier, outcome(true), row.origin).with(RESULT, "allow; go on")
                }
                _ => tier_step(
                    tier,
                    outcome(admits(first)),
                    first.and_then(|row| row.origin),
                ),
            }),
            Self::NotReached(tier, first) => to.record(|| {
                let step = tier_step(tier, "not reached", first.and_then(|row| row.origin));
                match first {
                    Some(row) if !row.allows() => step.with(RESULT, "not reached; would deny"),
                    _ => step,
                }
            }),
            Self::HostRuleLost(rule, standing) => to.record(|| {
                let kind = kind(standing);
                rule_step(kind, standing, rule).row([(PHASE, &*format!("  {kind}"))])
            }),
            Self::ConnectionRuled(winner) => {
                let winner = winner.and_then(|row| Some((row, row.origin?)));
                if let Some((row, rule)) = winner
                    && !row.is_default()
                {
                    to.refuses(Some(rule), Aim::Particular, DENY_RULE);
                }
                to.reason(|sources| match winner {
                    Some((row, rule)) if row.is_default() && !row.allows() => {
                        let place = sources.place(rule);
                        format!("never granted from there, and the default ({place}) is to deny")
                    }
                    Some((row, rule)) => decided_by(row.allows(), rule, sources),
                    None => {
                        "no connection rule matches, and connections are allowed by default".into()
                    }
                });
            }
            Self::SocketAccepted { is_phased: true } => to.note(|_| SECOND_PHASE.into()),
            Self::SocketAccepted { is_phased: false } => to.reason(|_| NO_FIRST_PHASE.into()),
            Self::HasSocketRules => to.note(|_| PROPOSAL.into()),
            Self::ModelsDisagree {
                is_phased,
                has_socket_rules,
                other,
            } => to.note(|sources| {
                let lead = if has_socket_rules {
                    "without those rules, "
                } else {
                    ""
                };
                let model = if is_phased { CLASSIC } else { PHASED };
                let verb = if admits(other) { "allow" } else { "deny" };
                let rule = other.and_then(|row| row.origin);
                let by = rule.map_or(String::new(), |rule| format!(" by {}", sources.place(rule)));
                format!("The models disagree: {lead}{model} would {verb} this{by}.")
            }),
            Self::DenyBypassed { deny, is_phased } => to.note(|sources| {
                let why = if is_phased {
                    PHASED_BYPASS
                } else {
                    CLASSIC_BYPASS
                };
                let place = sources.place(deny);
                format!("The deny at {place} has no effect here: {why}.")
            }),

            Self::Quota(request, Quotas { kind, option, .. }, Allowance { amount, origin }) => {
                let quota = format_args!("quota of {amount} {kind}");
                let header = if is_connection(request) {
                    PHASE
                } else {
                    "limit"
                };
                let outcome = if amount == 0 { "DENY" } else { "allow" };
                to.record(|| Step::new("quota", quota.to_string(), outcome, origin).under(header));
                if origin.is_some() {
                    to.refuses(origin, Aim::Particular, format_args!("a {quota}"));
                }
                if amount > 0 {
                    return to.assume(|_| format!("{} is below the {quota}", request.who()));
                }
                to.reason(|sources| match origin {
                    Some(origin) => format!("forbidden by a {quota} ({})", sources.place(origin)),
                    None => format!(
                        "never granted a quota of {kind}, and once others have one, that is 0, unless qpidd runs with `--{option}` (say so with `--set {option}=N`)"
                    ),
                });
            }
        }
    }
}

fn outcome(allows: bool) -> &'static str {
    if allows { "ALLOW" } else { "DENY" }
}

fn decided_by(allows: bool, rule: Span, sources: &Sources) -> String {
    let verb = if allows { "granted" } else { "forbidden" };
    format!("{verb} by {}", sources.place(rule))
}

fn reason(ruling: &Ruling<'_>, sources: &Sources) -> String {
    let allows = ruling.verdict.allow;
    let Some(rule) = ruling.verdict.rule else {
        return "never granted: no rule matches, and the default is to deny".to_owned();
    };
    if ruling.winner.is_none() {
        let default = format!("no rule matches, and the default ({})", sources.place(rule));
        return match allows {
            true => format!("{default} is to allow"),
            false => format!("never granted: {default} is to deny"),
        };
    }
    let decided = decided_by(allows, rule, sources);
    match ruling.broken {
        Some(limit) => format!("{decided}: {}", breach(limit, ruling.question)),
        None => decided,
    }
}

fn breach(limit: &Limit, question: &Question<'_>) -> String {
    let property = limit.property;
    let value = match question.number(property).flatten() {
        None => return format!("{property} is not a number"),
        Some(u64::MAX) => format!("an unlimited {property}"),
        Some(number) => format!("{property} {number}"),
    };
    match limit.bound {
        Bound::AtLeast(least) => format!("{value} is below its lower limit of {least}"),
        Bound::AtMost(most) => format!("{value} is over its upper limit of {most}"),
    }
}

fn steps(ruling: &Ruling<'_>, standings: &[(Option<Span>, Standing<'_>)]) -> Step {
    let (lookup, outcome) = (ruling.question.lookup, outcome(ruling.verdict.allow));
    let heading = format!("Rules for {lookup}: the first that matches decides");
    let mut heading = Step::new("rule", heading, outcome, None);
    let mut tests = ruling.winner.iter().flat_map(|row| &row.tests);
    let group = tests.find_map(|(_, pattern)| match pattern {
        Pattern::Member(group) => Some(&group.name),
        _ => None,
    });
    for &(rule, standing) in standings {
        let target = match standing {
            Standing::Wins(_) if ruling.broken.is_some() => "breaks a limit",
            _ => kind(standing),
        };
        let step = rule_step(target, standing, rule).under(MATCH);
        heading.steps.push(match (standing, group) {
            (Standing::Wins(_), Some(group)) => {
                step.with(MATCH, format!("{target}, for group {group}"))
            }
            _ => step,
        });
    }
    if ruling.winner.is_none() {
        let default = Step::new("default", "default", outcome, ruling.verdict.rule);
        heading.steps.push(default.under(MATCH));
    }
    heading
}

fn kind(standing: Standing<'_>) -> &'static str {
    match standing {
        Standing::Wins(_) => "first match",
        Standing::Later => "later match",
        Standing::Open => "open",
        Standing::Ignored => "ignored",
        _ => "near miss",
    }
}

fn rule_step(target: &str, standing: Standing<'_>, rule: Option<Span>) -> Step {
    let outcome = match standing {
        Standing::Wins(allows) => outcome(allows).to_owned(),
        Standing::Later => "not reached".to_owned(),
        Standing::Open => "may match".to_owned(),
        Standing::Ignored => "fits no check of the broker".to_owned(),
        Standing::Misses(field, miss) => missed(field, miss),
        Standing::OutsideGroup(group, Some(member)) => format!("{group} has {member}"),
        Standing::OutsideGroup(group, None) => format!("not in group {group}"),
        Standing::Rewritten(key) => format!("routingkey is rewritten to `{key}`"),
    };
    Step::new("rule", target, outcome, rule)
}

fn missed(field: Field, miss: Miss) -> String {
    let label = match field {
        REWRITTEN_KEY => "routingkey",
        _ => field.label(),
    };
    match miss {
        Miss::Absent => format!("no {label} to compare"),
        Miss::LetterCase => format!("{label} differs in letter case"),
        Miss::Realm => format!("{label} differs in the realm"),
        Miss::LastWordTooMany | Miss::WordTooMany => format!("{label} has one word too many"),
        Miss::LastWordTooFew | Miss::WordTooFew => format!("{label} has one word too few"),
        _ => format!("is for another {label}"),
    }
}

fn tier_step(tier: Tier, outcome: &str, rule: Option<Span>) -> Step {
    let (stage, target, knows) = match tier {
        Tier::ForAll => ("connection", "1 rules for all", "the address"),
        Tier::ForUsers => ("connection", "2 rules for the user", "also the user"),
        Tier::Default => ("default", "3 default", ""),
        Tier::Socket => ("preconnection", "1 preconnection", "the address"),
        Tier::InOrder => ("connection", "2 connection", "also the user"),
    };
    Step::new(stage, target, outcome, rule).row([(PHASE, target), ("knows", knows)])
}

impl Claim for Unsettled {
    fn whether(&self) -> String {
        match self {
            Self::MemberIs(member) => format!("that member is {member}"),
            Self::Covers(host, _) => format!("`{host}` covers the client's address"),
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::MemberIs(_) => "name the user with `-u`".to_owned(),
            Self::Covers(_, Unresolved::Placeholder(name)) => format!("give `--var {name}=...`"),
            Self::Covers(_, Unresolved::HostName(name)) => {
                format!("give `--set host.{name}=ADDRESS`")
            }
        }
    }
}
