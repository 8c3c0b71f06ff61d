//! LDIF to the entries of an export. What they mean waits for the policy that says how to search them.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry as Slot;

use crate::model::Name;
use crate::model::ldap::{Entry, Export, Omission, normal_form};
use crate::source::Place;
use crate::syntax::ldif::{self, Attribute, Content, Value};

/// What `ldapsearch` prints between and after the entries.
const TRAILER: [&str; 6] = [
    "version",
    "search",
    "control",
    "matcheddn",
    "text",
    "pagedresults",
];
/// Active Directory refers every search of a domain to these, which hold no accounts.
const PARTITIONS: [&str; 3] = [
    "/dc=forestdnszones,",
    "/dc=domaindnszones,",
    "/cn=configuration,",
];

/// Adds what `text` holds.
pub(super) fn read(file: &str, text: &str, export: &mut Export) {
    let mut reader = Reader {
        file,
        export,
        line: 0,
        entry: Within::Nothing,
        changed: BTreeSet::new(),
        owes_result: false,
        owes_page: false,
    };
    for line in ldif::lines(text) {
        reader.line = line.number;
        match line.content() {
            Content::Blank => reader.close(),
            Content::Header if reader.owes_result => {
                reader.omit("...", "the search above is cut short")
            }
            Content::Header => reader.owes_result = true,
            Content::Remark(text) => reader.remark(text.trim_start_matches(['#', ' '])),
            Content::Attribute(attribute) => reader.attribute(&attribute),
            Content::Unknown if matches!(reader.entry, Within::Unread) => {}
            Content::Unknown => reader.omit("...", "this line is not LDIF"),
        }
    }
    let is_cut = !text.ends_with('\n') && reader.drop_cut_value();
    reader.close();
    if is_cut || reader.owes_result || reader.owes_page {
        reader.omit("...", "the LDIF is cut short here");
    }
    for dn in &reader.changed {
        reader.export.entries.remove(dn);
    }
}

enum Within {
    Nothing,
    Entry(Entry),
    /// A record that has been reported as a whole.
    Unread,
}

struct Reader<'a> {
    file: &'a str,
    export: &'a mut Export,
    line: usize,
    entry: Within,
    /// The entries that a change record names. Nothing that is said of them is sure.
    changed: BTreeSet<Name>,
    owes_result: bool,
    owes_page: bool,
}

impl Reader<'_> {
    fn place(&self) -> Place {
        Place {
            file: self.file.to_owned(),
            line: self.line,
        }
    }

    fn omission(&self, shown: &str, reason: &str) -> Omission {
        Omission {
            place: self.place(),
            shown: shown.to_owned(),
            reason: reason.to_owned(),
        }
    }

    fn omit(&mut self, shown: &str, reason: &str) {
        let omission = self.omission(shown, &format!("{reason}, so groups may be missing"));
        let earlier = self.export.omissions.last();
        let is_told =
            earlier.is_some_and(|it| it.reason == omission.reason && it.place.file == self.file);
        self.export.omissions.extend((!is_told).then_some(omission));
    }

    /// Two searches may each give a part of one entry.
    fn close(&mut self) {
        if let Within::Entry(mut entry) = std::mem::replace(&mut self.entry, Within::Nothing) {
            match self.export.entries.entry(normal_form(&entry.dn)) {
                Slot::Vacant(slot) => _ = slot.insert(entry),
                Slot::Occupied(mut slot) => {
                    slot.get_mut().values.append(&mut entry.values);
                    slot.get_mut().omitted.append(&mut entry.omitted);
                }
            }
        }
    }

    fn attribute(&mut self, Attribute { description, value }: &Attribute<'_>) {
        let description = Name::from(*description).to_lowercase();
        let (name, options) = description.split_once(';').unwrap_or((&description, ""));
        let text = match value {
            Value::Text(text) => Some(text.trim()),
            Value::Undecodable | Value::Url => None,
        };
        match (name, text, &self.entry) {
            ("dn", Some(dn), _) => {
                self.close();
                self.entry = Within::Entry(Entry {
                    dn: dn.into(),
                    place: self.place(),
                    values: Vec::new(),
                    omitted: Vec::new(),
                });
            }
            ("dn", None, _) => {
                self.close();
                self.omit("dn: ...", "the name of this entry cannot be read");
                self.entry = Within::Unread;
            }
            ("result", Some(result), _) if result.starts_with(|c: char| c.is_ascii_digit()) => {
                self.owes_result = false;
                if result.split(' ').next() != Some("0") {
                    self.omit(&format!("result: {result}"), "the search did not finish");
                }
            }
            (_, _, Within::Unread) => {}
            (_, _, Within::Nothing) => self.between_entries(name, text.unwrap_or_default()),
            ("changetype", _, Within::Entry(entry)) => {
                if !text.is_some_and(|kind| kind.eq_ignore_ascii_case("add")) {
                    self.changed.insert(normal_form(&entry.dn));
                    self.omit("changetype: ...", "this change to an entry is not applied");
                    self.entry = Within::Unread;
                }
            }
            // A password is not even kept.
            _ if name.contains("password") || name.contains("pwd") => {}
            _ => self.value(name, options, value),
        }
    }

    fn value(&mut self, name: &str, options: &str, value: &Value<'_>) {
        let is_part = options.contains("range=") && !options.contains("range=0-*");
        let lack = match value {
            Value::Url => Some("is in another file, which is not read"),
            Value::Undecodable => Some("has a value that cannot be decoded"),
            Value::Text(_) => is_part.then_some("has only a range of its values here"),
        };
        let omission = lack.map(|lack| {
            let mark = if options.is_empty() { "" } else { ";" };
            let shown = format!("{name}{mark}{options}: ...");
            self.omission(&shown, &format!("`{name}` {lack}"))
        });
        if let Within::Entry(entry) = &mut self.entry {
            if let Value::Text(text) = value {
                entry.values.push((name.into(), text.trim().into()));
            }
            let omission = omission.filter(|_| entry.omitted.iter().all(|(it, _)| it != name));
            entry.omitted.extend(omission.map(|it| (name.into(), it)));
        }
    }

    fn between_entries(&mut self, name: &str, text: &str) {
        match name {
            "pagedresults" => self.mind_cookie(&format!("{name}: {text}")),
            "ref" => self.referral(text),
            _ if TRAILER.contains(&name) => {}
            _ => self.omit("...", "this line belongs to no entry"),
        }
    }

    /// With `-L`, `ldapsearch` prints as comments what would be trailers.
    fn remark(&mut self, text: &str) {
        match text
            .strip_prefix("ref")
            .map(|url| url.trim_start_matches([':', ' ']))
        {
            Some(url) if url.starts_with("ldap") && url.contains("://") => self.referral(url),
            _ => self.mind_cookie(text),
        }
    }

    fn referral(&mut self, url: &str) {
        let url = url.to_lowercase();
        if !PARTITIONS.iter().any(|it| url.contains(it)) {
            self.omit("ref: ...", "a part of the directory is on another server");
        }
    }

    /// The last page of a search has an empty cookie.
    fn mind_cookie(&mut self, line: &str) {
        if line.starts_with("pagedresults:") {
            self.owes_page = !line.ends_with("cookie=");
        }
    }

    /// Takes away the last value of the file, if it is only the start of some entry's name.
    fn drop_cut_value(&mut self) -> bool {
        let Within::Entry(entry) = &mut self.entry else {
            return false;
        };
        let is_cut = |(_, value): &mut (Name, Name)| {
            let value = normal_form(value);
            let next = self.export.entries.range(value.clone()..).next();
            next.is_some_and(|(dn, _)| *dn != value && dn.starts_with(value.as_str()))
        };
        entry.values.pop_if(is_cut).is_some()
    }
}
