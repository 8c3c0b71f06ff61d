//! The format of a suite, which `README.md` describes.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

/// One policy, and what must hold of it. A misspelled key is refused, since it would check nothing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    pub why: String,
    pub source: String,
    pub basis: String,
    pub files: IndexMap<String, Content>,
    #[serde(default)]
    pub options: Vec<String>,
    /// As JSON, so that `simulate` gets every key that they have.
    #[serde(default)]
    pub requests: Vec<Value>,
    #[serde(default)]
    pub invalid: bool,
    pub line: Option<u64>,
    pub log: Option<String>,
    #[serde(default)]
    pub runs: Vec<Run>,
    pub target: Option<Target>,
    #[serde(default)]
    pub reach: Vec<Subject>,
    #[serde(default)]
    pub not: Vec<Subject>,
}

/// Where the routes of an estate end.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub qmgr: String,
    #[serde(default)]
    pub admin: bool,
    pub action: Option<String>,
    #[serde(rename = "type")]
    pub object_type: Option<String>,
    pub name: Option<String>,
}

/// A user who is connected to one queue manager of an estate.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    pub from: String,
    pub user: String,
    pub groups: Vec<String>,
    pub runs_as: Option<String>,
}

/// A command, and what it must do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub args: Vec<String>,
    #[serde(default)]
    pub stdin: String,
    pub exit: Vec<i32>,
    #[serde(default)]
    pub has: Vec<String>,
    #[serde(default)]
    pub lacks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Content {
    Utf8(String),
    Encoded { text: String, encoding: String },
}

/// The byte of each ASCII character in EBCDIC code page 037.
const CP037: &[u8; 128] = b"\
    \x00\x01\x02\x03\x37\x2d\x2e\x2f\x16\x05\x25\x0b\x0c\x0d\x0e\x0f\
    \x10\x11\x12\x13\x3c\x3d\x32\x26\x18\x19\x3f\x27\x1c\x1d\x1e\x1f\
    \x40\x5a\x7f\x7b\x5b\x6c\x50\x7d\x4d\x5d\x5c\x4e\x6b\x60\x4b\x61\
    \xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\x7a\x5e\x4c\x7e\x6e\x6f\
    \x7c\xc1\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9\xd1\xd2\xd3\xd4\xd5\xd6\
    \xd7\xd8\xd9\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xba\xe0\xbb\xb0\x6d\
    \x79\x81\x82\x83\x84\x85\x86\x87\x88\x89\x91\x92\x93\x94\x95\x96\
    \x97\x98\x99\xa2\xa3\xa4\xa5\xa6\xa7\xa8\xa9\xc0\x4f\xd0\xa1\x07";

impl Content {
    pub fn bytes(&self) -> Vec<u8> {
        let (text, encoding) = match self {
            Self::Utf8(text) => (text, "utf-8"),
            Self::Encoded { text, encoding } => (text, encoding.as_str()),
        };
        match encoding {
            "utf-8" => text.clone().into_bytes(),
            "utf-16" => format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            "latin-1" => text
                .chars()
                .map(|letter| letter.try_into().unwrap())
                .collect(),
            "cp037" if text.is_ascii() => {
                text.bytes().map(|byte| CP037[usize::from(byte)]).collect()
            }
            _ => panic!("cannot write this text as {encoding}"),
        }
    }
}

pub fn read(path: &Path) -> Vec<Case> {
    let text = std::fs::read_to_string(path).unwrap();
    serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<_, _>>()
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The pairs of a request's `props`.
pub fn properties(request: &Value) -> impl Iterator<Item = (&String, &str)> {
    let pairs = request["props"].as_object().into_iter().flatten();
    pairs.map(|(key, value)| (key, value.as_str().unwrap()))
}

/// A request's groups, if it gives them.
pub fn groups(request: &Value) -> Option<Vec<&str>> {
    let names = request["groups"].as_array()?.iter();
    Some(names.map(|name| name.as_str().unwrap()).collect())
}
