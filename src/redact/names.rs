//! Draws a replacement for each word.
//!
//! A replacement is drawn by the word's turn, and never computed from its letters, so it holds nothing
//! to decode. Two words share letters only where a pattern ties them, as `AB*` does `ABC`.

use fastrand::Rng;
use foldhash::{HashMap, HashSet};

use super::tokens::Word;
use super::vocabulary::Vocabulary;

/// Without vowels, no replacement reads as a real name.
const CONSONANTS: &[u8] = b"bcdfghjklmnpqrstvwxz";
const DIGITS: &[u8] = b"0123456789";
const ANY: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";
const LONGEST_PART: usize = 64;

/// Where a text comes from.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Role {
    Policy,
    Question,
    /// The question, in a reply to the one who asked it.
    Kept,
}

/// Which words are taken to be parts of the question's words.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Ties {
    BesideWildcards,
    /// Also any that a script may have joined, or the broker cut short, and those within a keyword.
    /// This hides a little less.
    All,
}

#[derive(Default)]
struct Name {
    letters: Vec<char>,
    /// The place of its first letter among those of all names.
    offset: usize,
    stays: bool,
    is_keyword: bool,
    is_asked: bool,
    is_stem: bool,
    is_tail: bool,
    /// Patterns are matched against it, which is not so for a keyword.
    is_matched: bool,
}

/// In the order in which they were met.
#[derive(Default)]
pub(super) struct Names {
    list: Vec<Name>,
    index: HashMap<Vec<char>, usize>,
    letters: usize,
}

impl Names {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let mut names = Self::default();
        for word in &vocabulary.reserved_names {
            names.update(word, |name| (name.stays, name.is_matched) = (true, true));
        }
        for word in &vocabulary.beginnings {
            names.update(word, |name| (name.stays, name.is_stem) = (true, true));
        }
        for word in &vocabulary.endings {
            names.update(word, |name| (name.stays, name.is_tail) = (true, true));
        }
        names
    }

    fn update(&mut self, word: &str, change: impl FnOnce(&mut Name)) {
        let letters = Vec::from_iter(word.chars());
        let at = *self.index.entry(letters.clone()).or_insert(self.list.len());
        if at == self.list.len() {
            let offset = self.letters;
            self.letters += letters.len();
            self.list.push(Name {
                letters,
                offset,
                ..Name::default()
            });
        }
        self.list.get_mut(at).map(change);
    }

    pub fn note(&mut self, word: &Word, role: Role, vocabulary: &Vocabulary) {
        let is_asked = role != Role::Policy;
        // A word that stays only in this place may be a name in another.
        if word.stays && !is_asked && !vocabulary.stays_anywhere(&word.folded) {
            return;
        }
        self.update(&word.folded, |name| {
            name.stays |= word.stays || role == Role::Kept;
            name.is_keyword |= word.stays;
            name.is_asked |= is_asked;
            name.is_stem |= word.is_stem;
            name.is_tail |= word.is_tail;
            name.is_matched |= is_asked || !word.stays;
        });
    }

    /// Each letter of a part is joined to the same letter of the words that it stands for a part of.
    fn tie(&self, ties: Ties) -> Joined {
        let mut joined = Joined(Vec::from_iter(0..self.letters));
        for whole in self.list.iter().filter(|name| name.is_matched) {
            let length = whole.letters.len();
            let ends = |start: usize| start + 1..=length.min(start + LONGEST_PART);
            for (start, end) in
                (0..length).flat_map(|start| ends(start).map(move |end| (start, end)))
            {
                let part = whole
                    .letters
                    .get(start..end)
                    .and_then(|it| self.index.get(it));
                let Some(part) = part.and_then(|at| self.list.get(*at)) else {
                    continue;
                };
                // A short tail occurs in so many words that only the question's are worth it.
                let may_hold_tail = match whole.is_asked {
                    true => !whole.is_keyword || ties == Ties::All,
                    false => end - start > 2 && !whole.stays,
                };
                let is_tied = (part.is_stem && start == 0)
                    || (part.is_tail && may_hold_tail)
                    || (ties == Ties::All && whole.is_asked && !part.stays);
                if is_tied {
                    (0..end - start)
                        .for_each(|at| joined.join(part.offset + at, whole.offset + start + at));
                }
            }
        }
        joined
    }

    /// Each word with its replacement. `None` if two would be the same.
    pub fn draw(
        &self,
        seed: u64,
        ties: Ties,
        vocabulary: &Vocabulary,
    ) -> Option<HashMap<String, String>> {
        let mut joined = self.tie(ties);
        let mut drawing = Drawing {
            random: Rng::with_seed(seed),
            drawn: HashMap::default(),
            taken: HashSet::default(),
            stems: HashMap::default(),
        };
        let mut turns = Vec::from_iter(&self.list);
        turns.sort_by_key(|name| (!name.stays, name.letters.len()));
        let mut replacements = HashMap::default();
        for name in turns {
            let places = (name.offset..).take(name.letters.len());
            let places = Vec::from_iter(places.map(|place| joined.root(place)));
            let is_real = |letters: &[char]| self.index.contains_key(letters);
            let is_keyword = |letters: &[char]| vocabulary.has(&String::from_iter(letters));
            let letters = match name.stays {
                true => name.letters.clone(),
                false => drawing.find(name, &places, is_real, is_keyword)?,
            };
            replacements.insert(
                String::from_iter(&name.letters),
                String::from_iter(&letters),
            );
            drawing.settle(name, &places, letters);
        }
        Some(replacements)
    }
}

/// Sets of places that must get the same letter.
struct Joined(Vec<usize>);

impl Joined {
    fn root(&mut self, place: usize) -> usize {
        let mut root = place;
        while let Some(&above) = self.0.get(root).filter(|above| **above != root) {
            root = above;
        }
        self.point(place, root);
        root
    }

    fn point(&mut self, place: usize, to: usize) {
        if let Some(above) = self.0.get_mut(place) {
            *above = to;
        }
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        self.point(first.max(second), first.min(second));
    }
}

struct Drawing<'a> {
    random: Rng,
    /// By the root of each set of places.
    drawn: HashMap<usize, char>,
    taken: HashSet<Vec<char>>,
    /// The stem that each replacement of one stands for.
    stems: HashMap<Vec<char>, &'a [char]>,
}

impl<'a> Drawing<'a> {
    /// Where short names crowd each other, later tries ask for less.
    fn find(
        &mut self,
        name: &Name,
        places: &[usize],
        is_real: impl Fn(&[char]) -> bool,
        is_keyword: impl Fn(&[char]) -> bool,
    ) -> Option<Vec<char>> {
        const CHOOSY_TRIES: usize = 64;
        const MOST_TRIES: usize = 1024;
        (0..MOST_TRIES).find_map(|tries| {
            let is_choosy = tries < CHOOSY_TRIES;
            let letters = self.candidate(name, places, is_choosy);
            let is_confusing = is_real(&letters) || self.starts_with_other_stem(name, &letters);
            let is_unfit = self.taken.contains(&letters) || is_keyword(&letters);
            let is_good = !is_unfit && (!is_confusing || tries >= 2 * CHOOSY_TRIES);
            is_good.then_some(letters)
        })
    }

    fn candidate(&mut self, name: &Name, places: &[usize], keeps_kind: bool) -> Vec<char> {
        let mut fresh: HashMap<usize, char> = HashMap::default();
        let letter = |(place, original): (&usize, &char)| {
            let choices = match original.is_numeric() {
                _ if !keeps_kind => ANY,
                true => DIGITS,
                false => CONSONANTS,
            };
            let mut draw = || {
                let at = usize::from(self.random.u16(..)) % choices.len();
                choices.get(at).map_or('x', |byte| char::from(*byte))
            };
            match self.drawn.get(place) {
                Some(drawn) => *drawn,
                None => *fresh.entry(*place).or_insert_with(&mut draw),
            }
        };
        places.iter().zip(&name.letters).map(letter).collect()
    }

    /// Whether a pattern would match the replacement that does not match the name.
    fn starts_with_other_stem(&self, name: &Name, letters: &[char]) -> bool {
        let starts = (1..letters.len().min(LONGEST_PART)).filter_map(|end| letters.get(..end));
        let mut stems = starts.filter_map(|start| self.stems.get(start));
        stems.any(|stem| !name.letters.starts_with(stem))
    }

    fn settle(&mut self, name: &'a Name, places: &[usize], letters: Vec<char>) {
        (self.drawn).extend(places.iter().copied().zip(letters.iter().copied()));
        if name.is_stem {
            self.stems.insert(letters.clone(), &name.letters);
        }
        self.taken.insert(letters);
    }
}
