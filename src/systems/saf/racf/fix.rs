//! An entry in the access list of a profile for exactly one resource.

use super::Racf;
use super::profile::access_for;
use crate::broker::fix::{Candidate, Goal, NoFix};
use crate::model::Decision;
use crate::syntax::language::Dialect;
use crate::syntax::zos::racf::Access;
use crate::systems::saf::cards::add_commands;
use crate::systems::saf::manager::{Ask, Level, Purpose};

pub(super) fn candidate(racf: &Racf, ask: &Ask<'_>, goal: &Goal<'_>) -> Result<Candidate, NoFix> {
    let (class, resource) = (ask.space, ask.resource);
    let Some(id) = ask.user().or(ask.first_group()) else {
        let why = "an entry needs someone to name; give `-u` or `-g`";
        return Err(NoFix(why.to_owned()));
    };
    let access = match (goal.wanted, ask.level, ask.purpose) {
        (Decision::Allow, level, _) => access_for(level),
        (_, Level::Alter, Purpose::Topic) => Access::Read,
        (_, Level::Read | Level::Execute, _) | (_, _, Purpose::Topic) => Access::None,
        (_, Level::Update, _) => Access::Read,
        (_, Level::Control | Level::Alter, _) => Access::Update,
    }
    .word();
    let mut commands = Vec::new();
    let mut summary = format!("give {id} {access} access to {resource}");
    match racf.profiles(class, resource).first() {
        Some(profile) if profile.is_defined_as(class, resource) => {}
        // Only the most specific profile counts, so a new one must repeat the list of the old.
        Some(profile) => {
            let (model, model_class) = (&profile.first.name, &profile.first.class);
            let from = format!("FROM({model}) FCLASS({model_class})");
            commands.push(format!("RDEFINE {class} {resource} {from}"));
            summary += &format!(", in a new profile that copies {model}");
        }
        None => {
            commands.push(format!("RDEFINE {class} {resource} UACC(NONE)"));
            summary += ", in a new profile";
        }
    }
    let permit = format!("PERMIT {resource} CLASS({class}) ID({id}) ACCESS({access})");
    commands.push(permit);
    let edit = add_commands(goal.policy, Dialect::Racf, racf.last_command, &commands)?;
    let edits = vec![edit];
    Ok(Candidate { summary, edits })
}
