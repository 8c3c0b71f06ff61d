//! The legal kinds of request, over which analysis ranges.

use super::{Atom, Chars, Field, Pattern, Request};

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// Unique within a system, and the same in each of its policies.
    pub label: &'static str,
    pub object_type: &'static str,
    /// Analysis tries each, so regions need not test the action.
    pub actions: Vec<&'static str>,
    /// The user first. Regions may test these fields and the action.
    pub dimensions: Vec<Dimension>,
    /// A request may name groups that the files do not define.
    pub open_groups: bool,
    /// How many identities (a named user, each open group) can together get a verdict that none of
    /// them gets alone: 1 where rights simply add up, and at most 3, for a user in two groups.
    pub identities: usize,
    /// Mostly repeats another shape, so reports for people fold it away where it does.
    pub secondary: bool,
    /// Names form a tree with this separator, and rights pass down it.
    pub tree: Option<char>,
    /// Turns dimensions that are parts of one property, such as a DN's, into that property.
    pub assemble: Option<fn(&mut Request)>,
}

impl Shape {
    pub fn new(
        label: &'static str,
        object_type: &'static str,
        actions: impl Into<Vec<&'static str>>,
        dimensions: Vec<Dimension>,
    ) -> Self {
        Self {
            label,
            object_type,
            actions: actions.into(),
            dimensions,
            open_groups: false,
            identities: 1,
            secondary: false,
            tree: None,
            assemble: None,
        }
    }

    pub fn dimension(&self, field: Field) -> Option<&Dimension> {
        self.dimensions
            .iter()
            .find(|dimension| dimension.field == field)
    }

    /// Whether a dimension goes by the name of this property.
    pub fn has_property(&self, key: &str) -> bool {
        let mut fields = self.dimensions.iter().map(|dimension| dimension.field);
        fields.any(|field| field.label() == key)
    }

    pub fn admits(&self, request: &Request) -> bool {
        self.object_type == request.object_type && self.actions.contains(&request.action.as_str())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimension {
    pub field: Field,
    pub domain: Domain,
    /// The request may lack it. A witness then leaves it out wherever it can.
    pub optional: bool,
}

impl Dimension {
    pub const fn required(field: Field, domain: Domain) -> Self {
        Self {
            field,
            domain,
            optional: false,
        }
    }

    pub const fn optional(field: Field, domain: Domain) -> Self {
        Self {
            field,
            domain,
            optional: true,
        }
    }
}

/// The legal values of a field, in the form that `normalize` gives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Text {
        is_legal: fn(char) -> bool,
        /// In characters.
        longest: usize,
        may_be_empty: bool,
        /// What a witness says where any value will do.
        example: &'static str,
        wildcards: &'static Wildcards,
    },
    /// The first is the one that a witness prefers.
    Choice(&'static [&'static str]),
    Number,
    Date,
    Address,
}

/// How a system's users write patterns of one field.
#[derive(Debug)]
pub(crate) struct Wildcards {
    /// Reads a pattern that a user typed. Text without wildcards gives [`Pattern::Exact`].
    pub parse: fn(&str) -> Result<Pattern, String>,
    pub one: &'static str,
    /// Any characters within a qualifier.
    pub within_word: &'static str,
    /// Zero or more whole qualifiers, and alone, everything.
    pub words: &'static str,
    /// Any characters at all, after some others.
    pub rest: &'static str,
}

impl Wildcards {
    /// For fields whose rules have no wildcards, or only a `*` that stands for anything.
    pub const PLAIN: Self = Self {
        parse: |text| Ok(Pattern::Exact(text.into())),
        one: "?",
        within_word: "*",
        words: "*",
        rest: "*",
    };

    pub fn spell(&self, atoms: &[Atom]) -> String {
        let spell = |atom: &Atom| match atom {
            Atom::Text(text) => text.to_string(),
            Atom::One(Chars::Capital) => "[A-Z]".to_owned(),
            Atom::One(_) | Atom::Maybe(_) => self.one.to_owned(),
            Atom::Run(Chars::Any) if atoms.len() == 1 => self.words.to_owned(),
            Atom::Run(Chars::Any) => self.rest.to_owned(),
            Atom::Run(_) => self.within_word.to_owned(),
            Atom::WordsBefore(separator) => format!("{}{separator}", self.words),
            Atom::WordsAfter(separator) => format!("{separator}{}", self.words),
            Atom::MayEnd => String::new(),
            Atom::Keyword(keyword) => keyword.spelling.to_owned(),
        };
        atoms.iter().map(spell).collect()
    }
}
