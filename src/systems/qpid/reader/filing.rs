//! Files each ordinary rule under the lookups that it can match.

use smallvec::SmallVec;

use super::{remarks, target};
use crate::model::{Field, Pattern, Row, Table, Test};
use crate::source::{Diagnostic, Diagnostics};
use crate::syntax::qpid::{Property, Rule};
use crate::systems::qpid::lookup::{self, LOOKUPS, Lookup, POLICY_TYPES};
use crate::systems::qpid::options::Options;
use crate::systems::qpid::patterns;
use crate::systems::qpid::rules::{
    Bound, Effect, Filed, Ignored, LARGEST_LIMIT, Limit, Mode, Rules,
};

/// A rule for everyone and every action, which is the mode unless another follows.
struct CatchAll {
    mode: Mode,
    /// What there is to say about it if it turns out to be an ordinary rule, and if it does not.
    as_rule: Diagnostics,
    as_mode: Option<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Filing {
    /// In the order of [`LOOKUPS`].
    rows: [Vec<Row<Effect>>; LOOKUPS.len()],
    catch_alls: Vec<CatchAll>,
    rules: Rules,
}

/// Tells the lookups that the rule can match.
fn can_match(rule: &Rule<'_>) -> impl Fn(&Lookup) -> bool {
    let (action, object) = target(rule);
    let keys = rule.properties.iter().map(|property| property.key);
    move |lookup| lookup.is_named_by(action, object) && lookup.fits(keys.clone())
}

/// Whether the broker drops the rule before it looks at anything else.
pub(super) fn is_dropped(rule: &Rule<'_>) -> bool {
    let is_foreign = |property: &Property<'_>| !matches!(property.key, "name" | "host");
    match target(rule) {
        ("all", _) | (_, "all") => false,
        ("create", "connection") => rule.properties.iter().any(is_foreign),
        _ => !LOOKUPS.iter().any(can_match(rule)),
    }
}

/// The properties that count: of two with one name, the first.
pub(super) fn distinct<'r, 'a>(
    rule: &'r Rule<'a>,
    found: &mut Diagnostics,
) -> SmallVec<[&'r Property<'a>; 4]> {
    let mut kept: SmallVec<[&Property<'_>; 4]> = SmallVec::new();
    for property in &rule.properties {
        let Some(first) = kept.iter().find(|first| first.key == property.key) else {
            kept.push(property);
            continue;
        };
        let message = format!("a second `{}` is dropped", first.key);
        let warning =
            Diagnostic::warning(property.span, message).label(first.span, "only this one counts");
        found.push(warning.help("write a rule for each value"));
    }
    kept
}

impl Filing {
    pub fn ignore(&mut self, rule: &Rule<'_>, subject: Option<Pattern>, found: &mut Diagnostics) {
        found.push(remarks::ignored_rule(rule));
        self.rules.ignored.push(Ignored {
            span: rule.span,
            subject,
            action: rule.action.text.into(),
            allows: rule.permission.allows,
        });
    }

    /// `subject` is `None` for everyone.
    pub fn add(&mut self, rule: &Rule<'_>, subject: Option<Pattern>, found: &mut Diagnostics) {
        if subject.is_some() || rule.action.text != "all" {
            self.rules.checks_publishing |= matches!(rule.action.text, "publish" | "all");
            return self.file(rule, subject, found);
        }
        let (permission, origin) = (rule.permission, Some(rule.span));
        let mut as_rule = Diagnostics::default();
        self.file(rule, None, &mut as_rule);
        self.catch_alls.push(CatchAll {
            mode: Mode { permission, origin },
            as_rule,
            as_mode: remarks::narrowed_mode(rule),
        });
    }

    fn file(&mut self, rule: &Rule<'_>, subject: Option<Pattern>, found: &mut Diagnostics) {
        let (all, is_home) = (LOOKUPS.iter().zip(&mut self.rows), can_match(rule));
        let homes: SmallVec<[_; LOOKUPS.len()]> =
            all.filter(|(lookup, _)| is_home(lookup)).collect();
        if homes.is_empty() {
            drop(homes);
            self.ignore(rule, subject, found);
        } else if let Some(row) = row(rule, subject, found) {
            for (mut row, (lookup, rows)) in std::iter::repeat_n(row, homes.len()).zip(homes) {
                if lookup.action == "publish" {
                    name_default_exchange(&mut row.tests);
                }
                rows.push(row);
            }
        }
    }

    pub fn finish(self, options: &Options, found: &mut Diagnostics) -> Rules {
        let (mut rules, mut catch_alls) = (self.rules, self.catch_alls);
        catch_alls.sort_by_key(|catch_all| options.rank(catch_all.mode.origin));
        if let Some(last) = catch_alls.pop() {
            rules.mode = last.mode;
            found.list.extend(last.as_mode);
        }
        for earlier in catch_alls {
            rules.checks_publishing = true;
            rules.catch_alls.extend(earlier.mode.origin);
            found.append(earlier.as_rule);
        }
        let mode = rules.mode.origin;
        rules.ignored.retain(|rule| Some(rule.span) != mode);
        for (lookup, mut rows) in LOOKUPS.iter().zip(self.rows) {
            rows.retain(|row| row.origin != mode);
            rows.shrink_to_fit();
            let table = Table::new(options.ranked(rows));
            rules.filed.push(Filed { lookup, table });
        }
        rules
    }
}

/// In publishing, and only there, `amq.default` is the exchange without a name.
fn name_default_exchange(tests: &mut [Test]) {
    for test in tests {
        if let (Field::Name, Pattern::Exact(name)) = test
            && name == "amq.default"
        {
            name.clear();
        }
    }
}

/// `None` if the broker refuses a value.
fn row(rule: &Rule<'_>, subject: Option<Pattern>, found: &mut Diagnostics) -> Option<Row<Effect>> {
    let properties = distinct(rule, found);
    let mut tests = Vec::with_capacity(usize::from(subject.is_some()) + properties.len());
    tests.extend(subject.map(|subject| (Field::User, subject)));
    let mut limits: SmallVec<[Limit; 2]> = SmallVec::new();
    let mut faults = Vec::new();
    for property in properties {
        let Property { key, value, span } = *property;
        let presented = lookup::presented_as(key);
        if lookup::is_number(presented) {
            match limit(property, presented) {
                Ok(limit) => limits.extend(limit),
                Err(fault) => faults.push(fault),
            }
            let is_present = (Field::Property(presented), Pattern::Range(0..=u64::MAX));
            if !tests.contains(&is_present) {
                tests.push(is_present);
            }
        } else if key == "policytype" && !POLICY_TYPES.contains(&value) {
            let fault = Diagnostic::unknown_word(span, "policy type", value, POLICY_TYPES);
            faults.push(fault);
        } else {
            found.list.extend(remarks::literal_value(rule, property));
            tests.push(patterns::test(key, value));
        }
    }
    if !faults.is_empty() {
        found.list.extend(faults);
        return None;
    }
    // The order in which a rule lists its properties is mere form.
    tests.sort_unstable_by_key(|(field, _)| *field);
    limits.sort_unstable();
    let effect = Effect {
        permission: rule.permission,
        limits: limits.as_slice().into(),
    };
    Some(Row::new(tests, effect, Some(rule.span)))
}

/// `None` for a limit of 0, which no request breaks.
fn limit(written: &Property<'_>, property: &'static str) -> Result<Option<Limit>, Diagnostic> {
    let signed = written.value.parse::<i64>();
    let Ok(Ok(number @ 0..=LARGEST_LIMIT)) = signed.map(u64::try_from) else {
        let message = format!("`{}` is no number from 0 to {LARGEST_LIMIT}", written.value);
        let help = "write plain digits, without a unit; 0 means no limit";
        return Err(Diagnostic::wrong(written.span, message).help(help));
    };
    let bound = match written.key.ends_with("upperlimit") {
        true => Bound::AtMost(number),
        false => Bound::AtLeast(number),
    };
    Ok((number > 0).then_some(Limit { property, bound }))
}
