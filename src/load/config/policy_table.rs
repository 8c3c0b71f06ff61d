//! One `[policy.NAME]` table: the POLICY flags, perhaps for each of several folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Table, Value};

use super::pattern;
use crate::load::options::{Options, dialect, encoding};
use crate::model::ConnectionModel;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PolicyTable {
    pub each: Option<String>,
    files: Strings,
    dialect: Option<String>,
    qmgr: Option<String>,
    variables: Table,
    settings: Table,
    members: Strings,
    no_groups: bool,
    connection_model: Option<Model>,
    encoding: Option<String>,
    strict: bool,
    keep_going: bool,
    with: Strings,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Model {
    Auto,
    Classic,
    Phased,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Default for Strings {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Strings {
    fn all(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

/// What `{dir}` and `{name}` stand for.
struct Match {
    dir: String,
    name: String,
}

impl PolicyTable {
    /// Its policies with their names. Paths are relative to `folder`.
    pub fn expand(&self, name: &str, folder: &Path) -> Result<Vec<(String, Options)>, String> {
        let Some(each) = &self.each else {
            return Ok(vec![(name.to_owned(), self.options(folder, None)?)]);
        };
        let mut folders = pattern::expand(folder, each)?;
        folders.retain(|path| folder.join(path).is_dir());
        if folders.is_empty() {
            return Err(format!("`each = \"{each}\"` matches no folder"));
        }
        // `.` has no last part.
        let last = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        let are_distinct = folders.iter().map(last).collect::<BTreeSet<_>>().len() == folders.len();
        let policy = |path: &PathBuf| {
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            let found = Match {
                dir: path.to_string_lossy().into_owned(),
                name: last(path),
            };
            let name = match are_distinct {
                true => format!("{name}/{}", found.name),
                false => format!("{name}/{}", parts.join("/")),
            };
            Ok((name, self.options(folder, Some(&found))?))
        };
        folders.iter().map(policy).collect()
    }

    fn options(&self, folder: &Path, found: Option<&Match>) -> Result<Options, String> {
        let fill = |text: &str| match found {
            Some(Match { dir, name }) => Ok(text.replace("{dir}", dir).replace("{name}", name)),
            None if text.contains("{dir}") => Err("`{dir}` needs `each`".to_owned()),
            None => Ok(text.to_owned()),
        };
        let paths = |texts: &Strings| -> Result<Vec<PathBuf>, String> {
            let mut paths = Vec::new();
            for text in texts.all() {
                let matches = pattern::expand(folder, &fill(text)?)?;
                paths.extend(matches.into_iter().map(|path| folder.join(path)));
            }
            Ok(paths)
        };
        let pairs = |table: &Table| -> Result<BTreeMap<String, String>, String> {
            let flat = flattened(table).into_iter();
            flat.map(|(key, value)| Ok((key, fill(&value)?))).collect()
        };
        if self.files.all().is_empty() {
            return Err("`files` must name at least one file or folder".into());
        }
        let with = self.with.all().iter().map(|text| fill(text));
        Ok(Options {
            files: paths(&self.files)?,
            dialect: self.dialect.as_deref().map(dialect).transpose()?,
            qmgr: self.qmgr.as_deref().map(fill).transpose()?,
            variables: pairs(&self.variables)?,
            set: pairs(&self.settings)?,
            members: paths(&self.members)?,
            no_groups: self.no_groups,
            connection_model: match self.connection_model {
                None | Some(Model::Auto) => ConnectionModel::Auto,
                Some(Model::Classic) => ConnectionModel::Classic,
                Some(Model::Phased) => ConnectionModel::Phased,
            },
            encoding: self.encoding.as_deref().map(encoding).transpose()?,
            strict: self.strict,
            keep_going: self.keep_going,
            with: with.collect::<Result<_, _>>()?,
            ..Options::default()
        })
    }
}

/// Keys and values as the command line has them. TOML reads `a.b = 1` as a table within a table.
fn flattened(table: &Table) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (key, value) in table {
        match value {
            Value::Table(inner) => {
                let inner = flattened(inner).into_iter();
                pairs.extend(inner.map(|(rest, value)| (format!("{key}.{rest}"), value)));
            }
            other => pairs.push((key.clone(), spelt(other))),
        }
    }
    pairs
}

fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(spelt).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
