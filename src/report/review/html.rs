//! `audit --format html`: one file that loads nothing.

use std::io::{self, Write};

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::facts::Review;
use super::map::Map;
use super::sections;
use super::summary::{ATTESTATION, COUNTED, SIGNATURE, Summary};
use super::table::Section;

const STYLE: &str = include_str!("../../../templates/review.css");
const SCRIPT: &str = include_str!("../../../templates/review.js");

#[derive(Template)]
#[template(path = "review.html", whitespace = "suppress")]
struct Page {
    summary: Summary,
    is_complete: bool,
    /// A browser should lay out only the part of the matrix that is in view.
    is_long: bool,
    counted: &'static str,
    attestation: &'static str,
    signature: [&'static str; 4],
    sections: Vec<Section>,
    map: Map,
    style: Inline,
    script: Inline,
}

/// The only text that is not escaped. The page's policy lets nothing else run.
struct Inline {
    text: String,
    sha256: String,
}

impl Inline {
    fn new(text: &str) -> Self {
        // A browser takes the digest after it has done the same.
        let text = text.replace("\r\n", "\n");
        let sha256 = STANDARD.encode(Sha256::digest(&text));
        Self { text, sha256 }
    }
}

pub(crate) fn write(review: &Review, output: &mut impl Write) -> io::Result<()> {
    // Digits and dashes alone, which tie each printed page to the signed one.
    let footer = format!("{}  SHA-256 {}", review.date, review.sha256);
    let page = Page {
        summary: Summary::of(review),
        is_complete: review.complete,
        is_long: review.access.len() > 2000,
        counted: COUNTED,
        attestation: ATTESTATION,
        signature: SIGNATURE,
        sections: sections::all(review),
        map: Map::of(review),
        style: Inline::new(&STYLE.replace("FOOTER", &footer)),
        script: Inline::new(SCRIPT),
    };
    page.write_into(output)
}
