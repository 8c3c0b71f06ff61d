//! Sets of IP addresses.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::Name;

/// A range for each part of an address: four parts for IPv4, eight for IPv6.
pub(crate) type AddressBlock = Vec<RangeInclusive<u16>>;

/// A union of blocks. It holds both MQ's part-by-part patterns and Qpid's ranges.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Addresses {
    /// As the rule spells it.
    pub spelling: Name,
    pub blocks: Vec<AddressBlock>,
}

impl Addresses {
    /// The blocks that make up `low` to `high`, inclusive. None if the families differ.
    pub fn blocks_between(low: IpAddr, high: IpAddr) -> Vec<AddressBlock> {
        if low.is_ipv4() != high.is_ipv4() || low > high {
            return Vec::new();
        }
        let top = if low.is_ipv4() { 0xff } else { 0xffff };
        between(&address_parts(low), &address_parts(high), top)
    }

    /// The leading parts that all of the addresses share.
    pub fn network(&self) -> impl Iterator<Item = u16> {
        let first = self.blocks.first().into_iter().flatten().enumerate();
        first.map_while(|(at, range)| {
            let is_shared = self.blocks.iter().all(|block| block.get(at) == Some(range));
            (is_shared && range.start() == range.end()).then_some(*range.start())
        })
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        let parts = address_parts(address);
        self.blocks.iter().any(|block| {
            let mut pairs = block.iter().zip(&parts);
            block.len() == parts.len() && pairs.all(|(range, part)| range.contains(part))
        })
    }
}

pub(crate) fn address_parts(address: IpAddr) -> SmallVec<[u16; 8]> {
    match address {
        IpAddr::V4(v4) => v4.octets().into_iter().map(u16::from).collect(),
        IpAddr::V6(v6) => v6.segments().into(),
    }
}

fn between(low: &[u16], high: &[u16], top: u16) -> Vec<AddressBlock> {
    let (Some((&first, low)), Some((&last, high))) = (low.split_first(), high.split_first()) else {
        return vec![Vec::new()];
    };
    let under = |head: RangeInclusive<u16>, low: &[u16], high: &[u16]| {
        let mut blocks = between(low, high, top);
        blocks
            .iter_mut()
            .for_each(|block| block.insert(0, head.clone()));
        blocks
    };
    let (zeros, tops) = (vec![0; low.len()], vec![top; low.len()]);
    if first == last || (low == zeros && high == tops) {
        return under(first..=last, low, high);
    }
    let mut blocks = under(first..=first, low, &tops);
    if last - first > 1 {
        blocks.extend(under(first + 1..=last - 1, &zeros, &tops));
    }
    blocks.extend(under(last..=last, &zeros, high));
    blocks
}

/// An address as people and logs write it: perhaps in brackets, perhaps with a zone.
pub(crate) fn parse_address(text: &str) -> Option<IpAddr> {
    let bare = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    bare.split_once('%')
        .map_or(bare, |(address, _)| address)
        .parse()
        .ok()
}
