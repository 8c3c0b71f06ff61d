//! One consistent replacement for all the texts of a policy and its question.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::addresses::{Addresses, Part};
use super::names::{Names, Role, Ties};
use super::tokens::{Token, folded, tokens};
use super::vocabulary::Vocabulary;
use crate::source::substring;

/// Every text must be noted here before any is replaced.
pub(super) struct Inventory<'a> {
    vocabulary: &'a Vocabulary,
    names: Names,
    addresses: Addresses,
}

pub(super) struct Renaming<'a> {
    vocabulary: &'a Vocabulary,
    words: HashMap<String, String>,
    parts: BTreeMap<Part, String>,
}

impl<'a> Inventory<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            names: Names::new(vocabulary),
            addresses: Addresses::default(),
        }
    }

    pub fn note(&mut self, text: &str, role: Role) {
        for (_, token) in tokens(text, self.vocabulary) {
            match token {
                Token::Word(word) => self.names.note(&word, role, self.vocabulary),
                Token::AddressPart(part) => self.addresses.note(part, role == Role::Kept),
            }
        }
    }

    pub fn draw(&self, seed: u64, ties: Ties) -> Option<Renaming<'a>> {
        Some(Renaming {
            vocabulary: self.vocabulary,
            words: self.names.draw(seed, ties, self.vocabulary)?,
            parts: self.addresses.replacements(),
        })
    }
}

impl Renaming<'_> {
    pub fn apply(&self, text: &str) -> String {
        let (mut renamed, mut done) = (String::new(), 0);
        for (range, token) in tokens(text, self.vocabulary) {
            renamed += substring(text, done..range.start);
            done = range.end;
            let written = substring(text, range);
            match token {
                Token::AddressPart(part) => {
                    renamed += self.parts.get(&part).map_or(written, String::as_str);
                }
                Token::Word(word) if word.stays => renamed += written,
                Token::Word(word) => {
                    // A word that nobody noted is hidden all the same.
                    let drawn = self.words.get(&word.folded).map_or("", String::as_str);
                    let letters = drawn.chars().chain(std::iter::repeat('x'));
                    renamed.extend(written.chars().zip(letters).map(in_case_of));
                }
            }
        }
        renamed + substring(text, done..)
    }
}

fn in_case_of((original, drawn): (char, char)) -> char {
    match original.is_uppercase() {
        _ if folded(original) == drawn => original,
        true => drawn.to_ascii_uppercase(),
        false => drawn,
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use proptest::prelude::*;

    use super::*;
    use crate::load::{assemble, named_file};
    use crate::source::SourceFile;

    /// `policy` and `question`, renamed with the words of MQSC.
    fn renamed(policy: &str, question: &str, role: Role) -> (String, String) {
        let file = named_file(SourceFile::new("a.mqsc", "DEFINE QLOCAL(A)\n"), None).unwrap();
        let vocabulary = Vocabulary::of(&assemble(vec![file], Default::default()).unwrap());
        let mut inventory = Inventory::new(&vocabulary);
        inventory.note(policy, Role::Policy);
        inventory.note(question, role);
        let renaming = inventory.draw(0, Ties::BesideWildcards).unwrap();
        (renaming.apply(policy), renaming.apply(question))
    }

    #[test]
    fn a_replacement_tells_only_the_form_of_the_word() {
        let hidden = |text| renamed(text, "", Role::Question).0;
        assert_eq!(hidden("Treasury.EU7 aaaa"), hidden("Payrolls.US1 wxyz"));
    }

    #[test]
    fn a_keyword_stays_only_where_it_can_be_one() {
        let text = "PLATFORM(UNIX) SYSTEM.ADMIN.COMMAND.QUEUE MAXINST(4711)";
        let names = " platform admin SYSTEM.PAYROLL 4711";
        let (hidden, _) = renamed(&format!("{text}{names}"), "", Role::Question);
        let rest = hidden.strip_prefix(text).unwrap();
        assert!(
            names.split_whitespace().all(|name| !rest.contains(name)),
            "{rest}"
        );
    }

    #[test]
    fn the_askers_words_stay_with_the_patterns_for_them() {
        let (policy, question) = renamed("PA*.?N PAYROLL LEDGER", "PAY.IN", Role::Kept);
        assert_eq!(question, "PAY.IN");
        assert!(policy.starts_with("PA*.?N PA"), "{policy}");
        assert!(!policy.contains("YROLL") && !policy.contains("LEDGER"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn equality_and_prefixes_stay(words in prop::collection::vec("[jJuy7]{2,4}", 2..12)) {
            let (text, _) = renamed(&(words.join("* ") + "*"), "", Role::Question);
            let pairs = Vec::from_iter(words.iter().zip(text.split(['*', ' ']).step_by(2)));
            for ((a, new_a), (b, new_b)) in pairs.iter().flat_map(|a| pairs.iter().map(move |b| (a, b))) {
                prop_assert_eq!(a.starts_with(*b), new_a.starts_with(new_b));
                prop_assert_eq!(a.eq_ignore_ascii_case(b), new_a.eq_ignore_ascii_case(new_b));
            }
        }

        #[test]
        fn addresses_keep_their_order(addresses in prop::collection::vec(any::<IpAddr>(), 2..8)) {
            let text = Vec::from_iter(addresses.iter().map(IpAddr::to_string));
            let (policy, asked) = renamed(&text[1..].join(","), &text[0], Role::Kept);
            prop_assert_eq!(&asked, &text[0]);
            let all = [asked.as_str()].into_iter().chain(policy.split(','));
            let pairs = Vec::from_iter(addresses.iter().zip(all.map(|it| it.parse::<IpAddr>().unwrap())));
            for [(a, new_a), (b, new_b)] in pairs.array_windows() {
                prop_assert_eq!(a.cmp(b), new_a.cmp(new_b));
            }
        }

        #[test]
        fn no_text_panics(text in "[0-9afé.:*İ\\\\n(' -]{0,40}") {
            let (policy, question) = renamed(&text, &text, Role::Question);
            prop_assert_eq!(policy, question);
        }
    }
}
