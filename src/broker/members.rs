//! What the LDIF of `--members` leaves out, as unread pieces of the policy.

use crate::model::Members;
use crate::source::{Diagnostic, Diagnostics, Kind, Scope, SourceFile, Sources, Span};

/// No more are told, since each says that the members are not all known.
const MOST_OMISSIONS: usize = 20;

/// `is_compared` says that another version of the members is on the other side of a comparison.
pub(super) fn tell_omissions(
    members: &Members,
    is_compared: bool,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) {
    // A system that searches the export itself doubts each membership that may be missing.
    let scope = match members.is_searched() && !is_compared {
        true => Scope::Surveys,
        false => Scope::Everything,
    };
    for omission in members.findings().omissions.iter().take(MOST_OMISSIONS) {
        // The real file may hold passwords, so messages quote one that has only this line.
        let start = omission.place.line.saturating_sub(1);
        let text = "\n".repeat(start) + &omission.shown;
        let range = start..text.len();
        let file = sources.add(SourceFile::new(&omission.place.file, text));
        let piece = Diagnostic::new(
            Kind::Unread(scope),
            Span::new(file, range),
            &omission.reason,
        );
        diagnostics.push(piece.help("export all users and groups, with their memberships"));
    }
}
