//! Variables, and how they come out of a branch that may or may not be taken.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::source::Mapped;

/// The variable that holds `$1`, `$2` and so on.
pub(super) const ARGUMENTS: &str = "@";

#[derive(Clone, Default)]
pub(super) enum Value {
    /// The script has not set it: it comes from `--var`, if at all.
    #[default]
    Inherited,
    /// The script has set it, to what it does not say.
    Unknown,
    /// One word for a plain variable, and none after `unset`.
    Words(Rc<[Mapped]>),
}

impl Value {
    pub fn unset() -> Self {
        Self::Words(Rc::new([]))
    }

    pub fn of(text: Mapped) -> Self {
        Self::Words(Rc::new([text]))
    }

    fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Words(a), Self::Words(b)) => {
                let texts = a.iter().map(Mapped::as_str);
                Rc::ptr_eq(a, b) || texts.eq(b.iter().map(Mapped::as_str))
            }
            (Self::Inherited, Self::Inherited) | (Self::Unknown, Self::Unknown) => true,
            _ => false,
        }
    }
}

pub(super) type Changes = BTreeMap<String, Value>;

#[derive(Default)]
pub(super) struct Scope {
    values: HashMap<String, Value>,
    pub exported: HashSet<String>,
    /// For each open branch, what the variables that it set were before.
    branches: Vec<Changes>,
    /// The same for the locals of each function that is running.
    calls: Vec<Changes>,
}

impl Scope {
    pub fn get(&self, name: &str) -> Value {
        self.values.get(name).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let old = self.values.insert(name.to_owned(), value);
        if let Some(branch) = self.branches.last_mut() {
            let before = old.unwrap_or(Value::Inherited);
            branch.entry(name.to_owned()).or_insert(before);
        }
    }

    pub fn open_branch(&mut self) {
        self.branches.push(Changes::new());
    }

    /// Undoes what the branch set, and returns it.
    pub fn close_branch(&mut self) -> Changes {
        debug_assert!(!self.branches.is_empty(), "no branch is open");
        let mut changes = self.branches.pop().unwrap_or_default();
        for (name, value) in &mut changes {
            std::mem::swap(value, self.values.entry(name.clone()).or_default());
        }
        changes
    }

    /// Goes on from one of `outcomes`, without knowing which. Returns whether a variable changed.
    pub fn merge(&mut self, outcomes: &[Changes]) -> bool {
        let mut candidates: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for (name, value) in outcomes.iter().flatten() {
            candidates.entry(name).or_default().push(value);
        }
        let mut changed = false;
        for (name, values) in candidates {
            let before = self.get(name);
            let agreed = match values.first() {
                Some(first) if values.len() == outcomes.len() => *first,
                _ => &before,
            };
            let after = match values.iter().all(|value| value.same_as(agreed)) {
                true => agreed.clone(),
                false => Value::Unknown,
            };
            changed |= !after.same_as(&before);
            self.set(name, after);
        }
        changed
    }

    pub fn enter_call(&mut self) {
        self.calls.push(Changes::new());
    }

    pub fn make_local(&mut self, name: &str) {
        let outer = self.get(name);
        if let Some(call) = self.calls.last_mut() {
            call.entry(name.to_owned()).or_insert(outer);
        }
    }

    pub fn leave_call(&mut self) {
        debug_assert!(!self.calls.is_empty(), "no call is running");
        for (name, outer) in self.calls.pop().unwrap_or_default() {
            self.set(&name, outer);
        }
    }

    /// What a program that this shell starts gets to see.
    pub fn environment(&self) -> Self {
        let with_value = |name: &String| (name.clone(), self.get(name));
        Self {
            values: self.exported.iter().map(with_value).collect(),
            exported: self.exported.clone(),
            ..Self::default()
        }
    }
}
