//! The rules that came closest to matching, and the field that failed.

use super::facts::Standing;
use super::patterns::{self, REWRITTEN_KEY, ROUTING_KEY};
use super::question::Question;
use super::rules::Effect;
use crate::model::{Field, Key, Miss, Pattern, Row, Test, Value, namesake, sole_failure};
use crate::source::Span;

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

/// The likeliest of those `rows` that fail on one field alone.
pub(super) fn nearest<'a>(
    rows: impl Iterator<Item = &'a Row<Effect>>,
    question: &'a Question<'_>,
    after_allow: bool,
) -> impl Iterator<Item = (Option<Span>, Standing<'a>)> {
    let miss = |row: &'a Row<Effect>| {
        let (distance, standing) = measure(sole_failure(&row.tests, question)?, question);
        let is_news = match distance {
            Distance::Slip | Distance::OtherProperty => true,
            // That administrators may do everything is no near miss.
            Distance::OtherSubject => !after_allow && row.tests.len() > 1,
            Distance::OtherName(unshared) => !after_allow && unshared < question.request.name.len(),
        };
        is_news.then_some((distance, (row.origin, standing)))
    };
    let mut misses: Vec<_> = rows.filter_map(miss).collect();
    misses.sort_by_key(|(distance, _)| *distance);
    misses.into_iter().take(MOST_MISSES).map(|(_, miss)| miss)
}

fn measure<'a>(test: &'a Test, question: &'a Question<'_>) -> (Distance, Standing<'a>) {
    let (field, pattern, miss) = (test.0, &test.1, Miss::of(test, question));
    let Value::Text(text) = question.value(field) else {
        return (Distance::OtherProperty, Standing::Misses(field, miss));
    };
    if let Pattern::Member(group) = pattern {
        let member = namesake(pattern, text);
        let distance = member.map_or(Distance::OtherSubject, |_| Distance::Slip);
        return (distance, Standing::OutsideGroup(&group.name, member));
    }
    let was_meant = || patterns::as_intended(pattern).matches(ROUTING_KEY, question) == Some(true);
    let distance = match (miss, field) {
        (Miss::LetterCase | Miss::Realm, _) => Distance::Slip,
        (_, REWRITTEN_KEY) if was_meant() => return (Distance::Slip, Standing::Rewritten(text)),
        (Miss::LastWordTooMany | Miss::WordTooMany, _) => Distance::Slip,
        (Miss::LastWordTooFew | Miss::WordTooFew, _) => Distance::Slip,
        (_, Field::User) => Distance::OtherSubject,
        (_, Field::Name) => {
            let pairs = pattern.prefix().bytes().zip(text.bytes());
            Distance::OtherName(text.len() - pairs.take_while(|(a, b)| a == b).count())
        }
        _ => Distance::OtherProperty,
    };
    (distance, Standing::Misses(field, miss))
}
