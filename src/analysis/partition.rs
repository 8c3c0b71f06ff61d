//! Cuts the values of one field into classes that no pattern divides.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use jiff::civil::Date;

use super::automaton::{Automaton, Texts, has_first};
use super::budget::{Budget, Flow};
use crate::model::{AddressBlock, Dimension, Domain, Field, Pattern, Value, date_number};

/// Takes a value of a class, and the numbers of the patterns that match it, in rising order.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Value<'_>, &[usize]) -> Flow;

pub(super) struct Partition<'a> {
    pub dimension: &'a Dimension,
    pub patterns: &'a [&'a Pattern],
    /// Only classes within this many of the first patterns are wanted.
    pub required: usize,
    /// Whom keywords stand for.
    pub user: &'a str,
    /// Each listed name is a class of its own, even if no pattern tells it from another.
    pub each_name: bool,
    pub budget: &'a Budget,
}

impl<'a> Partition<'a> {
    pub fn new(
        dimension: &'a Dimension,
        patterns: &'a [&'a Pattern],
        required: usize,
        budget: &'a Budget,
    ) -> Self {
        Self {
            dimension,
            patterns,
            required,
            user: "",
            each_name: false,
            budget,
        }
    }

    pub fn for_user(self, user: &'a str) -> Self {
        Self { user, ..self }
    }

    pub fn each_class(&self, visit: Visit<'_>) -> Flow {
        let mut classes: HashSet<Vec<usize>> = HashSet::default();
        let mut offer = |value: Value<'_>, matched: &[usize]| {
            let mut is_new = || classes.insert(matched.to_vec()) || self.each_name;
            match has_first(matched, self.required) && is_new() {
                true => visit(value, matched),
                false => Ok(()),
            }
        };
        // Only a property can really be absent: a host or a date that is left out is still there.
        let may_lack =
            matches!(self.dimension.field, Field::Property(_)) || self.patterns.is_empty();
        if self.dimension.optional && may_lack {
            offer(Value::Absent, &[])?;
        }
        match self.dimension.domain {
            Domain::Text {
                is_legal,
                longest,
                may_be_empty,
                example,
                ..
            } => {
                let texts = Texts {
                    is_legal,
                    longest,
                    may_be_empty,
                    example,
                };
                self.texts(&texts, &mut offer)
            }
            Domain::Choice(words) => {
                self.each_of(words.iter().map(|word| Value::Text(word)), &mut offer)
            }
            Domain::Number => {
                let numbers = [1].into_iter().chain(self.bounds()).chain([0]);
                self.each_of(numbers.map(Value::Number), &mut offer)
            }
            Domain::Date => {
                let bounds = self.bounds();
                let first = bounds.iter().find(|bound| **bound > 0);
                let a_year_before = first.map(|first| first.saturating_sub(10_000));
                let numbers = a_year_before.into_iter().chain(bounds).chain([20_000_101]);
                let days = numbers.filter_map(first_date_from).map(date_number);
                self.each_of(days.map(Value::Number), &mut offer)
            }
            Domain::Address => self.addresses(&mut offer),
        }
    }

    fn each_of<'v>(&self, values: impl Iterator<Item = Value<'v>>, offer: Visit<'_>) -> Flow {
        let field = self.dimension.field;
        for value in values {
            self.budget.spend(1 + self.patterns.len())?;
            let key = [(field, value), (Field::User, Value::Text(self.user))];
            let numbered = self.patterns.iter().enumerate();
            let matching =
                numbered.filter(|(_, pattern)| pattern.matches(field, &key) == Some(true));
            let matched: Vec<usize> = matching.map(|(number, _)| number).collect();
            offer(value, &matched)?;
        }
        Ok(())
    }

    /// The numbers at which a range starts or has just ended.
    fn bounds(&self) -> BTreeSet<u64> {
        let bounds = self.patterns.iter().flat_map(|pattern| match pattern {
            Pattern::Range(range) => [Some(*range.start()), range.end().checked_add(1)],
            _ => [None, None],
        });
        bounds.flatten().collect()
    }

    fn texts(&self, texts: &Texts, offer: Visit<'_>) -> Flow {
        let is_legal = |text: &&str| texts.admit(text);
        let is_glob = |pattern: &&Pattern| matches!(pattern, Pattern::Glob(_));
        let mut required = self.patterns.iter().take(self.required);
        if let Some(list) = required.find(|pattern| !is_glob(pattern)) {
            return self.each_of(list.listed().filter(is_legal).map(Value::Text), offer);
        }
        let mut names: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let is_plain = !self.patterns.iter().any(is_glob);
        if is_plain || self.each_name {
            for (number, pattern) in self.patterns.iter().enumerate() {
                for name in pattern.listed().filter(is_legal) {
                    self.budget.spend(4)?;
                    names.entry(name).or_default().push(number);
                }
            }
        }
        if is_plain && texts.admit(texts.example) && !names.contains_key(texts.example) {
            offer(Value::Text(texts.example), &[])?;
            let mut names = names.iter();
            return names.try_for_each(|(name, matched)| offer(Value::Text(name), matched));
        }
        if !self.each_name {
            names.clear();
        }
        let offer_unlisted = &mut |text: &str, matched: &[usize]| match names.contains_key(text) {
            true => Ok(()),
            false => offer(Value::Text(text), matched),
        };
        let automaton = Automaton::new(self.patterns, self.user);
        automaton.each_class(texts, self.required, self.budget, offer_unlisted)?;
        self.each_of(names.into_keys().map(Value::Text), offer)
    }

    fn addresses(&self, offer: Visit<'_>) -> Flow {
        const DOCUMENTATION_ADDRESS: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));
        self.each_of([Value::Address(DOCUMENTATION_ADDRESS)].into_iter(), offer)?;
        for (parts, top) in [(4, 0xff), (8, 0xffff)] {
            let everywhere: AddressBlock = vec![0..=top; parts];
            let mut blocks = Vec::new();
            for (number, pattern) in self.patterns.iter().enumerate() {
                let all = match pattern {
                    Pattern::Address(addresses) => addresses.blocks.as_slice(),
                    _ if pattern.is_anything() => std::slice::from_ref(&everywhere),
                    _ => &[],
                };
                let of_family = all.iter().filter(|block| block.len() == parts);
                blocks.extend(of_family.map(|block| (number, &**block)));
            }
            self.address_parts(&mut Vec::new(), (parts, top), &blocks, offer)?;
        }
        Ok(())
    }

    /// Chooses the next part of an address, given the rest of each block that holds the parts so far.
    fn address_parts(
        &self,
        chosen: &mut Vec<u16>,
        (parts, top): (usize, u16),
        blocks: &[(usize, &[RangeInclusive<u16>])],
        offer: Visit<'_>,
    ) -> Flow {
        let mut matched: Vec<usize> = blocks.iter().map(|(number, _)| *number).collect();
        matched.dedup();
        if !has_first(&matched, self.required) {
            return Ok(());
        }
        if chosen.len() == parts {
            return address_from(chosen)
                .map_or(Ok(()), |address| offer(Value::Address(address), &matched));
        }
        let ranges = blocks.iter().filter_map(|(_, rest)| rest.first());
        let bounds = ranges.flat_map(|range| [Some(*range.start()), range.end().checked_add(1)]);
        let values: BTreeSet<u16> = bounds.flatten().chain([0]).collect();
        for &part in values.range(..=top) {
            self.budget.spend(1 + blocks.len())?;
            let inside = blocks.iter().filter_map(|(number, rest)| {
                let (range, rest) = rest.split_first()?;
                range.contains(&part).then_some((*number, rest))
            });
            chosen.push(part);
            self.address_parts(chosen, (parts, top), &inside.collect::<Vec<_>>(), offer)?;
            chosen.pop();
        }
        Ok(())
    }
}

pub(super) fn address_from(parts: &[u16]) -> Option<IpAddr> {
    if let Ok(segments) = <[u16; 8]>::try_from(parts) {
        return Some(segments.into());
    }
    let octet = |part: &u16| u8::try_from(*part).ok();
    let octets: Vec<u8> = parts.iter().filter_map(octet).collect();
    <[u8; 4]>::try_from(octets).ok().map(IpAddr::from)
}

/// The first real date whose `yyyymmdd` is at least `number`. None for the open ends of a period.
pub(super) fn first_date_from(number: u64) -> Option<Date> {
    let year = i16::try_from(number / 10_000).ok()?;
    let month = i8::try_from(number / 100 % 100).ok()?;
    let day = i8::try_from(number % 100).ok()?;
    if year == 0 {
        return None;
    }
    Date::new(year, month, day.max(1))
        .or_else(|_| Date::new(year, month + 1, 1))
        .or_else(|_| Date::new(year.saturating_add(1), 1, 1))
        .ok()
}
