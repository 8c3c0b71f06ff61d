//! An entry in the access list of a profile for exactly one resource.

use super::add_commands;
use crate::broker::Policy;
use crate::broker::fix::{Candidate, NoFix};
use crate::model::Decision;
use crate::syntax::language::Dialect;
use crate::syntax::zos::racf::Access;
use crate::systems::saf::manager::{Ask, Level, Purpose};
use crate::systems::saf::racf::{Racf, access_for};

pub(super) fn candidates(
    policy: &Policy,
    racf: &Racf,
    ask: &Ask<'_>,
    wanted: Decision,
) -> Result<Vec<Candidate>, NoFix> {
    let Ask {
        asker,
        space: class,
        resource,
        ..
    } = *ask;
    let id =
        Some(&asker.user)
            .filter(|user| !user.is_empty())
            .or(asker.groups.iter().flatten().next());
    let id =
        id.ok_or_else(|| NoFix("an entry needs someone to name; give `-u` or `-g`".to_owned()))?;
    let access = match (wanted, ask.level, ask.purpose) {
        (Decision::Allow, level, _) => access_for(level),
        (_, Level::Alter, Purpose::Topic) => Access::Read,
        (_, Level::Read | Level::Execute, _) | (_, _, Purpose::Topic) => Access::None,
        (_, Level::Update, _) => Access::Read,
        (_, Level::Control | Level::Alter, _) => Access::Update,
    }
    .word();
    let profile = racf.profiles(class, resource).next();
    let mut commands = Vec::new();
    let mut summary = format!("give {id} {access} access to {resource}");
    match profile.and_then(|profile| profile.parts.first()) {
        Some(own) if own.name == resource && own.class == class => {}
        // Only the most specific profile counts, so a new one must repeat the list of the old.
        Some(model) => {
            commands.push(format!(
                "RDEFINE {class} {resource} FROM({}) FCLASS({})",
                model.name, model.class
            ));
            summary += &format!(", in a new profile that copies {}", model.name);
        }
        None => {
            commands.push(format!("RDEFINE {class} {resource} UACC(NONE)"));
            summary += ", in a new profile";
        }
    }
    commands.push(format!(
        "PERMIT {resource} CLASS({class}) ID({id}) ACCESS({access})"
    ));
    let edits = vec![add_commands(
        policy,
        Dialect::Racf,
        racf.last_command,
        &commands,
    )?];
    Ok(vec![Candidate { summary, edits }])
}
