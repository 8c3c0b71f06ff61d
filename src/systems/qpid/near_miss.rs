//! The rules that came closest to matching, and the field that failed.

use super::patterns::{self, REWRITTEN_KEY, ROUTING_KEY};
use super::question::Question;
use super::rules::Effect;
use crate::model::{Field, Key, Miss, Pattern, Row, Step, Test, Value, namesake, sole_failure};

const MOST_MISSES: usize = 2;

/// How likely it is that the rule was meant for this request, the likeliest first.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Distance {
    /// Letter case, the realm, one word.
    Slip,
    OtherProperty,
    OtherSubject,
    /// With the length of the start that the names do not share.
    OtherName(usize),
}

/// Steps for those of `rows` that fail on one field alone.
pub(super) fn nearest<'a>(
    rows: impl Iterator<Item = &'a Row<Effect>>,
    question: &Question<'_>,
    after_allow: bool,
) -> Vec<Step> {
    let miss = |row: &'a Row<Effect>| {
        let (distance, why) = describe(sole_failure(&row.tests, question)?, question);
        let is_news = match distance {
            Distance::Slip | Distance::OtherProperty => true,
            // That administrators may do everything is no near miss.
            Distance::OtherSubject => !after_allow && row.tests.len() > 1,
            Distance::OtherName(_) => !after_allow,
        };
        is_news.then_some((distance, why, row))
    };
    let mut misses: Vec<_> = rows.filter_map(miss).collect();
    misses.sort_by_key(|(distance, ..)| *distance);
    let nearest = misses.into_iter().take(MOST_MISSES);
    nearest
        .map(|(_, why, row)| Step::new("rule", "near miss", why, row.origin))
        .collect()
}

fn describe(test: &Test, question: &Question<'_>) -> (Distance, String) {
    let (field, pattern) = (test.0, &test.1);
    let label = if field == REWRITTEN_KEY {
        ROUTING_KEY.label()
    } else {
        field.label()
    };
    let Value::Text(text) = question.value(field) else {
        return (Distance::OtherProperty, format!("no {label} to compare"));
    };
    let slip = |why: &str| (Distance::Slip, format!("{label} {why}"));
    let is_rewritten = || {
        field == REWRITTEN_KEY
            && patterns::as_intended(pattern).matches(ROUTING_KEY, question) == Some(true)
    };
    match (Miss::of(test, question), pattern) {
        (_, Pattern::Member(group)) => match namesake(pattern, text) {
            Some(member) => (Distance::Slip, format!("{} has {member}", group.name)),
            None => (
                Distance::OtherSubject,
                format!("not in group {}", group.name),
            ),
        },
        (Miss::LetterCase, _) => slip("differs in letter case"),
        (Miss::Realm, _) => slip("differs in the realm"),
        _ if is_rewritten() => slip(&format!("is rewritten to `{text}`")),
        (Miss::LastWordTooMany | Miss::WordTooMany, _) => slip("has one word too many"),
        (Miss::LastWordTooFew | Miss::WordTooFew, _) => slip("has one word too few"),
        _ if field == Field::User => (Distance::OtherSubject, "another user".to_owned()),
        _ if field == Field::Name => {
            let pairs = pattern.prefix().bytes().zip(text.bytes());
            let shared = pairs.take_while(|(a, b)| a == b).count();
            (
                Distance::OtherName(text.len() - shared),
                "another name".to_owned(),
            )
        }
        _ => (Distance::OtherProperty, format!("another {label}")),
    }
}
