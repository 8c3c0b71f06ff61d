//! The ADDRESS of a record: an IP pattern, a host name pattern, or `*`.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use super::name_pattern::{self, Specificity};
use super::property::HOST_NAME;
use crate::model::{AddressBlock, Addresses, Field, Name, Pattern, Test};

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Address {
    Any,
    Ip(Family, Vec<Part>),
    /// In lower case.
    HostName(Name),
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Family {
    V4,
    V6,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Part {
    /// Inclusive. A number is a range of one.
    Range(u16, u16),
    /// One or more whole parts.
    Asterisk,
}

/// What is wrong with a pattern, and the cure.
#[derive(Debug, Eq, Hash, PartialEq)]
pub(super) struct Flaw(pub String, pub String);

impl Family {
    fn parts(self) -> usize {
        match self {
            Self::V4 => 4,
            Self::V6 => 8,
        }
    }

    fn top(self) -> u16 {
        match self {
            Self::V4 => 0xff,
            Self::V6 => 0xffff,
        }
    }

    fn separator(self) -> &'static str {
        if self == Self::V4 { "." } else { ":" }
    }

    fn number(self, text: &str) -> Option<u16> {
        let radix = if self == Self::V4 { 10 } else { 16 };
        let number = u16::from_str_radix(text, radix).ok();
        number.filter(|number| *number <= self.top() && !text.starts_with('+'))
    }
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, Flaw> {
        let is_decimal = |c: char| c.is_ascii_digit() || matches!(c, '.' | '-' | '*');
        let is_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_' | '*');
        let lower = text.to_ascii_lowercase();
        let mapped = ["::ffff:", "0:0:0:0:0:ffff:"]
            .iter()
            .find_map(|prefix| lower.strip_prefix(prefix))
            .filter(|rest| rest.contains('.'));
        if text == "*" {
            Ok(Self::Any)
        } else if text.contains('/') {
            let example = without_prefix_length(text).unwrap_or_else(|| "192.0.2.*".into());
            Err(Flaw(
                "MQ has no CIDR form".into(),
                format!("use ranges and asterisks, as in `{example}`"),
            ))
        } else if let Some(dotted) = mapped {
            Self::version_4(dotted)
        } else if text.contains(':') {
            Self::version_6(text)
        } else if text.chars().all(is_decimal) {
            Self::version_4(text)
        } else if text.chars().all(is_host) {
            Ok(Self::HostName(lower.into()))
        } else {
            Err(Flaw(
                "it is neither an IP pattern nor a host name".into(),
                "give one pattern, such as `192.0.2.*` or `*.example.com`".into(),
            ))
        }
    }

    fn version_4(text: &str) -> Result<Self, Flaw> {
        let parts = parts(Family::V4, text.split('.'))?;
        Self::of_parts(Family::V4, parts, text)
    }

    fn version_6(text: &str) -> Result<Self, Flaw> {
        if let Ok(Some(mapped)) = text.parse().map(|ip| Ipv6Addr::to_ipv4_mapped(&ip)) {
            return Self::version_4(&mapped.to_string());
        }
        let Some((head, tail)) = text.split_once("::") else {
            return Self::of_parts(Family::V6, parts(Family::V6, text.split(':'))?, text);
        };
        let side = |side: &str| match side {
            "" => Ok(Vec::new()),
            _ => parts(Family::V6, side.split(':')),
        };
        let (mut parts, tail) = (side(head)?, side(tail)?);
        if tail.last() == Some(&Part::Asterisk) {
            return Err(Flaw(
                "`::` with a trailing asterisk is ambiguous".into(),
                "write the zeros out, as in `2001:DB8:0:0:*`".into(),
            ));
        }
        let zeros = 8_usize.saturating_sub(parts.len() + tail.len()).max(1);
        parts.extend(std::iter::repeat_n(Part::Range(0, 0), zeros).chain(tail));
        Self::of_parts(Family::V6, parts, text)
    }

    fn of_parts(family: Family, parts: Vec<Part>, text: &str) -> Result<Self, Flaw> {
        let (found, wanted) = (parts.len(), family.parts());
        if found > wanted || (found < wanted && !parts.contains(&Part::Asterisk)) {
            return Err(Flaw(
                format!("it has {found} parts and an address has {wanted}"),
                "give every part, or `*` for one or more of them".into(),
            ));
        }
        if parts.ends_with(&[Part::Asterisk; 2]) {
            let separator = family.separator();
            let stem = text.trim_end_matches(|c| c == '*' || separator.contains(c));
            let shorter = format!("{stem}{separator}*");
            return Err(Flaw(
                "an asterisk stands next to the trailing one".into(),
                format!("write `{}`", shorter.trim_start_matches(separator)),
            ));
        }
        Ok(Self::Ip(family, parts))
    }

    /// `None` for the pattern that every connection matches.
    pub fn test(&self) -> Option<Test> {
        match self {
            Self::Any => None,
            Self::HostName(name) => Some((Field::Property(HOST_NAME), name_pattern::compile(name))),
            Self::Ip(family, parts) => {
                let addresses = Addresses {
                    spelling: self.to_string().into(),
                    blocks: blocks(parts, family.parts(), family.top()),
                };
                Some((Field::Host, Pattern::Address(Arc::new(addresses))))
            }
        }
    }

    /// An IP pattern beats a host name, which beats `*`. From the left, the narrower part wins.
    pub fn specificity(&self) -> Specificity {
        match self {
            Self::Any => vec![1],
            Self::HostName(name) => [vec![2], name_pattern::specificity(name)].concat(),
            Self::Ip(_, parts) => {
                let narrowness = parts.iter().map(|part| match part {
                    Part::Range(low, high) => u32::MAX - u32::from(high - low),
                    Part::Asterisk => 0,
                });
                std::iter::once(3).chain(narrowness).collect()
            }
        }
    }

    /// Whether two ranges overlap, and neither holds the other.
    pub fn cross((start, end): (u16, u16), (low, high): (u16, u16)) -> bool {
        (start < low && low <= end && end < high) || (low < start && start <= high && high < end)
    }

    /// Each true range, after the pattern that leads up to it.
    pub fn ranges(&self) -> Vec<(Self, (u16, u16))> {
        let Self::Ip(family, parts) = self else {
            return Vec::new();
        };
        let range = |(index, part): (usize, &Part)| match *part {
            Part::Range(low, high) if low < high => {
                Some((Self::Ip(*family, parts.get(..index)?.to_vec()), (low, high)))
            }
            _ => None,
        };
        parts.iter().enumerate().filter_map(range).collect()
    }

    /// A host name such as `192.0.2.x`, which MQ takes and no client has.
    pub fn is_mistyped_ip(&self) -> bool {
        let is_number = |label: &&str| label.parse::<u8>().is_ok();
        matches!(self, Self::HostName(name)
            if name.split('.').count() <= 4 && name.split('.').filter(is_number).count() >= 2)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (family, parts) = match self {
            Self::Any => return f.write_str("*"),
            Self::HostName(name) => return f.write_str(name),
            Self::Ip(family, parts) => (*family, parts),
        };
        let number = |number: u16| match family {
            Family::V4 => number.to_string(),
            Family::V6 => format!("{number:X}"),
        };
        let spell = |part: &Part| match *part {
            Part::Asterisk => "*".to_owned(),
            Part::Range(low, high) if low == high => number(low),
            Part::Range(low, high) => format!("{}-{}", number(low), number(high)),
        };
        f.write_str(&Vec::from_iter(parts.iter().map(spell)).join(family.separator()))
    }
}

fn parts<'a>(family: Family, texts: impl Iterator<Item = &'a str>) -> Result<Vec<Part>, Flaw> {
    let part = |text: &str| {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        match (family.number(low), family.number(high)) {
            _ if text == "*" => Ok(Part::Asterisk),
            (Some(low), Some(high)) if low < high || !text.contains('-') => {
                Ok(Part::Range(low, high))
            }
            (Some(_), Some(_)) => Err(Flaw(
                format!("the range `{text}` does not rise"),
                "a range lies within one part and has the lower number first, as in `192.0.2.1-8`"
                    .into(),
            )),
            _ => Err(Flaw(
                format!("`{text}` is not a part of an address"),
                match family {
                    Family::V4 => "a part is a number up to 255, a range such as `1-8`, or `*`",
                    Family::V6 => "a part is a number up to FFFF, a range such as `1-F`, or `*`",
                }
                .into(),
            )),
        }
    };
    texts.map(part).collect()
}

/// One block for each way to share `length` parts among the asterisks: 35 at most.
fn blocks(parts: &[Part], length: usize, top: u16) -> Vec<AddressBlock> {
    let Some((first, rest)) = parts.split_first() else {
        return Vec::from_iter((length == 0).then(Vec::new));
    };
    let (range, most) = match *first {
        Part::Range(low, high) => (low..=high, length.min(1)),
        Part::Asterisk => (0..=top, length),
    };
    let mut all = Vec::new();
    for taken in 1..=most {
        for tail in blocks(rest, length - taken, top) {
            let block = [vec![range.clone(); taken], tail].concat();
            if !all.contains(&block) {
                all.push(block);
            }
        }
    }
    all
}

/// MQ's spelling of an IPv4 network such as `192.0.2.0/25`.
fn without_prefix_length(text: &str) -> Option<String> {
    let (address, length) = text.split_once('/')?;
    let address: Ipv4Addr = address.parse().ok()?;
    let length: u32 = length.parse().ok().filter(|length| *length <= 32)?;
    let free = Ipv4Addr::from_bits(u32::MAX.checked_shr(length).unwrap_or(0));
    let mut parts: Vec<String> = (address.octets().into_iter().zip(free.octets()))
        .map(|(octet, free)| match free {
            0 => octet.to_string(),
            0xff => "*".to_owned(),
            _ => format!("{}-{}", octet & !free, octet | free),
        })
        .collect();
    parts.dedup_by(|a, b| a == "*" && b == "*");
    Some(parts.join("."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Value;

    fn matches(pattern: &str, address: &str) -> bool {
        let key = [(Field::Host, Value::Address(address.parse().unwrap()))];
        let test = Address::parse(pattern).unwrap().test();
        test.is_none_or(|(field, pattern)| pattern.matches(field, &key) == Some(true))
    }

    fn slowly(pattern: &[&str], address: &[u8]) -> bool {
        let Some((part, rest)) = pattern.split_first() else {
            return address.is_empty();
        };
        if *part == "*" {
            return (1..=address.len()).any(|taken| slowly(rest, &address[taken..]));
        }
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        let range = low.parse().unwrap()..=high.parse().unwrap();
        address.first().is_some_and(|first| range.contains(first)) && slowly(rest, &address[1..])
    }

    #[test]
    fn refuses_what_mq_refuses() {
        let bad = "192.0.2 192.0* 192.0.*.* 192.0.2.8-1 192.0.2.8-8 1.2.3.4-1.2.3.5 1.2.3.256 \
                   1.2.3.4.5 2001::* 1::2::3 1:2:3:4:5:6:7::8 2001:G:* 10.0.0.0/8 a,b 1..2.3";
        for text in bad.split_whitespace().chain([""]) {
            assert!(Address::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_cure_is_the_same_network_in_mq_spelling() {
        let cure = |text| Address::parse(text).unwrap_err().1;
        assert!(cure("10.16.0.0/12").ends_with("`10.16-31.*`"));
        assert!(cure("192.0.2.128/25").ends_with("`192.0.2.128-255`"));
        assert_eq!(cure("10.1.*.*"), "write `10.1.*`");
    }

    #[test]
    fn version_6_compares_numbers_and_families_stay_apart() {
        assert!(matches("2001:*:1", "2001:db8::1"));
        assert!(matches("2001:0DB8::1-a", "2001:db8::9"));
        assert!(!matches("2001:DB8::1-a", "2001:db8::10"));
        assert!(matches("::FFFF:192.0.2.*", "192.0.2.4"));
        assert!(!matches("1:*", "1.2.3.4"));
        assert!(!matches("1.*", "1::4"));
    }

    #[test]
    fn patterns_rank_from_the_left() {
        let falling = "192.0.2.6 192.0.2.1-8 192.0.2.0-50 192.0.*.6 192.0.* 192.*.2.6 *.6 \
                       a.example.com *.example.com *";
        let ranks = falling.split_whitespace();
        let ranks = ranks.map(|text| Address::parse(text).unwrap().specificity());
        assert!(ranks.is_sorted_by(|a, b| a > b));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn matches_as_backtracking_does(
            pattern in prop::collection::vec(prop::sample::select(&["*", "0", "1", "0-1", "1-2"][..]), 1..5),
            address in prop::array::uniform4(0..3_u8),
        ) {
            let text = pattern.join(".");
            if Address::parse(&text).is_ok() {
                let found = matches(&text, &Ipv4Addr::from(address).to_string());
                prop_assert_eq!(found, slowly(&pattern, &address));
            }
        }

        #[test]
        fn whatever_parses_compiles(text in "[0-9af.:*/é-]{0,14}") {
            if let Ok(address @ Address::Ip(..)) = Address::parse(&text) {
                let test = address.test();
                prop_assert!(matches!(test, Some((_, Pattern::Address(set))) if !set.blocks.is_empty()));
            }
        }
    }
}
