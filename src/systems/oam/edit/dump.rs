//! A record of a `dmpmqaut` dump, which states all that its entity holds on its profile.

use smallvec::smallvec;

use super::{Change, Edit};
use crate::source::Diagnostic;
use crate::syntax::mq::dmpmqaut::Record;
use crate::systems::oam::accounts::EntityKind;
use crate::systems::objects::Authorities;

pub(crate) fn read(record: Record) -> Result<Edit, Diagnostic> {
    let span = record.span;
    let object_type = super::object_type(&record.object_type)?;
    let profile = super::checked_profile(Some(object_type), Some(&record.profile), span)?;
    let profile = profile.unwrap_or(record.profile);
    // MQ prints `unknown` for a Windows account that has been deleted.
    let kinds = ["group", "principal", "unknown"];
    let kind = match record.entity_type.choice("entity type", &kinds)? {
        Some("group") => EntityKind::Group,
        _ => EntityKind::Principal,
    };
    record.entity.check_spelling()?;
    if record.entity.text.is_empty() {
        let message = "the entity of this record is blank";
        return Err(Diagnostic::wrong(span, message));
    }
    let named = |word| super::fitting(word, Some(object_type), &mut Vec::new());
    let held: Result<Authorities, _> = record.authorities.iter().map(named).collect();
    Ok(Edit {
        object_type: Some(object_type),
        change: Change::exactly(held?, &profile.text),
        profile,
        entities: smallvec![(kind, record.entity)],
        unread: None,
        span,
    })
}
