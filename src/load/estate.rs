//! A folder with a file or a folder for each queue manager, or a table with `each`, to an estate.

mod entry;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use self::entry::{Entry, Outcome};
use super::{LoadError, Options, files};
use crate::broker::estate::{Estate, Member, Unusable};
use crate::model::{Name, Settings};
use crate::systems::estate::introduce;

/// The queue managers of an estate, not yet read.
pub(crate) struct Entries {
    entries: Vec<Entry>,
    passed_over: Vec<String>,
    notes: Vec<String>,
    /// The queue manager of `-m`, and the statements of `--with`, which are for it alone.
    what_if: Option<(String, Vec<String>)>,
}

/// An estate, and what else its reading came to.
pub(crate) struct Loaded {
    pub estate: Estate,
    /// For each member, the options that would read it alone.
    pub options: Vec<Options>,
    /// Those that are unusable only for a fatal error, which `lint` can show.
    pub refused: Vec<(Member, Options)>,
    /// About entries that are left out, although the user may have meant them to count.
    pub notes: Vec<String>,
}

impl Entries {
    /// Each file and folder directly in `folder`, under `options` but for their files.
    pub fn in_folder(folder: &Path, options: &Options) -> Result<Self, LoadError> {
        if folder.is_file() || files::is_standard_input(folder) {
            let name = files::display_name(folder);
            let why = format!("an estate is a folder, and `{name}` is none; `-f` names one policy");
            return Err(LoadError::Usage(why));
        }
        let listing = folder.read_dir();
        let listing = listing.and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let listing = listing.map_err(|error| files::unreadable(folder, &error))?;
        let mut paths = Vec::from_iter(listing.iter().map(std::fs::DirEntry::path));
        paths.sort();
        options.leave_out_members(&mut paths);

        let mut all = Self::for_flags(options)?;
        let common = Options {
            qmgr: None,
            with: Vec::new(),
            ..options.clone()
        };
        let settings = common.settings()?;
        for path in paths {
            let (label, own) = (files::display_name(&path), path.file_name());
            let own = Path::new(own.unwrap_or_default());
            if files::is_hidden(own) {
                all.passed_over.push(label);
            } else if own == "qm.ini" {
                all.notes.push(format!(
                    "`{label}` is read with each file beside it, and with no folder"
                ));
            } else {
                let name = own.file_stem().filter(|_| !path.is_dir());
                all.entries.push(Entry {
                    name: name.unwrap_or(own.as_os_str()).to_string_lossy().into(),
                    label,
                    options: Options {
                        files: vec![path],
                        ..common.clone()
                    },
                    settings: settings.clone(),
                    is_met: true,
                });
            }
        }
        Ok(all)
    }

    /// The policies of a table with `each`. Of `flags`, only `-m` and `--with` are still to apply.
    pub fn of_table(policies: Vec<(String, Options)>, flags: &Options) -> Result<Self, LoadError> {
        let mut all = Self::for_flags(flags)?;
        let mut with_members: BTreeMap<Vec<PathBuf>, Settings> = BTreeMap::new();
        for (label, options) in policies {
            let members = match with_members.get(&options.members) {
                Some(known) => known.members.clone(),
                None => {
                    let known = with_members.entry(options.members.clone());
                    known.or_insert(options.settings()?).members.clone()
                }
            };
            let without_members = Options {
                members: Vec::new(),
                ..options.clone()
            };
            all.entries.push(Entry {
                name: label.rsplit('/').next().unwrap_or_default().into(),
                settings: Settings {
                    members,
                    ..without_members.settings()?
                },
                label,
                options,
                is_met: false,
            });
        }
        Ok(all)
    }

    fn for_flags(flags: &Options) -> Result<Self, LoadError> {
        let what_if = match (&flags.qmgr, flags.with.as_slice()) {
            (_, []) => None,
            (Some(qmgr), with) => Some((qmgr.clone(), with.to_vec())),
            (None, _) => {
                let why = "`--with` adds to one queue manager of an estate; name it with `-m`";
                return Err(LoadError::Usage(why.to_owned()));
            }
        };
        Ok(Self {
            entries: Vec::new(),
            passed_over: Vec::new(),
            notes: Vec::new(),
            what_if,
        })
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Reads all, on several threads. `tick` is called after each.
    ///
    /// A fault in a statement of `--with` is left in its member's diagnostics.
    pub fn read(mut self, tick: impl Fn() + Sync) -> Result<Loaded, LoadError> {
        let read = self.entries.par_iter().with_max_len(1).map(Entry::read);
        let read: Vec<Vec<Outcome>> = read.inspect(|_| tick()).collect();
        let mut by_name: BTreeMap<Name, Vec<_>> = BTreeMap::new();
        for (entry, outcomes) in self.entries.iter().zip(read) {
            for outcome in outcomes {
                let (name, found) = match outcome {
                    Outcome::Member(member) => (member.0.name.clone(), Ok(member)),
                    Outcome::Unusable(fault, read) => (fault.name.clone(), Err((fault, read))),
                    Outcome::PassedOver(note) => {
                        self.passed_over.push(entry.label.clone());
                        self.notes.extend(note);
                        continue;
                    }
                };
                by_name.entry(name).or_default().push((entry, found));
            }
        }
        let (mut members, mut options, mut unusable) = (Vec::new(), Vec::new(), Vec::new());
        let mut refused = Vec::new();
        for (name, namesakes) in by_name {
            match <[_; 1]>::try_from(namesakes) {
                Ok([(entry, Ok(found))]) => {
                    let (mut member, mut own) = *found;
                    if let Some((_, with)) = self.what_if.as_ref().filter(|it| it.0 == name) {
                        (member.policy, own) = entry.read_again(&own, with)?;
                    }
                    members.push(member);
                    options.push(own);
                }
                Ok([(_, Err((fault, read)))]) => {
                    unusable.push(fault);
                    refused.extend(read.map(|read| *read));
                }
                Err(several) => unusable.extend(clash(&name, several.iter().map(|it| it.0))),
            }
        }
        self.passed_over.sort();
        let mut estate = Estate {
            members,
            unusable,
            passed_over: self.passed_over,
        };
        introduce(&mut estate);
        Ok(Loaded {
            estate,
            options,
            refused,
            notes: self.notes,
        })
    }
}

/// They may be two versions or two parts, in either order, so none of them can be believed.
fn clash<'e>(name: &str, entries: impl Iterator<Item = &'e Entry> + Clone) -> Option<Unusable> {
    let labels = Vec::from_iter(entries.clone().map(|entry| format!("`{}`", entry.label)));
    let why = format!(
        "{} are each for {name}; keep one, or put them in one folder if they belong together",
        labels.join(" and ")
    );
    Some({ entries }.next()?.fault(name, why, None))
}
