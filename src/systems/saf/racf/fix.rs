//! An entry in the access list of a profile for exactly one resource.

use super::Racf;
use super::profile::access_for;
use crate::broker::Policy;
use crate::broker::fix::{Activation, Candidate, Goal, NoFix};
use crate::model::Decision;
use crate::syntax::language::Dialect;
use crate::syntax::zos::racf::Access;
use crate::systems::saf::cards::by_commands;
use crate::systems::saf::classes::Class;
use crate::systems::saf::manager::{Ask, Level, Purpose};

pub(super) fn candidate(racf: &Racf, ask: &Ask<'_>, goal: &Goal<'_>) -> Result<Candidate, NoFix> {
    let (class, resource) = (ask.space, ask.resource);
    let Some(id) = ask.user().or(ask.first_group()) else {
        let why = "an entry needs someone to name; give `-u` or `-g`";
        return Err(NoFix(why.to_owned()));
    };
    // `ID(*)` is every user, and `&` starts a variable.
    if let Some(text) = [resource, id]
        .into_iter()
        .find(|text| text.contains(['*', '%', '&']))
    {
        return Err(NoFix::wildcard(text, "a RACF command"));
    }
    if class.starts_with("MQ") && resource.contains(|c: char| c.is_ascii_lowercase()) {
        return Err(NoFix(format!(
            "letter case: class {class} holds names in upper case only, so no profile can be for `{resource}` alone; check the name, or use the MX classes with SCYCASE(MIXED)"
        )));
    }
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
    Ok(change(racf, goal.policy, class, summary, &commands))
}

/// Commands about profiles that protect names in `class`.
fn change(
    racf: &Racf,
    policy: &Policy,
    class: &str,
    summary: String,
    commands: &[String],
) -> Candidate {
    let command = format!("SETROPTS RACLIST({class}) REFRESH");
    // MQ has RACF keep its classes in storage, whatever `SETROPTS` says.
    let refresh = match Class::is_mq(class) {
        true => Activation {
            words: format!("`{command}`"),
            command: Some(command),
        },
        false => format!("`{command}`, if the class is RACLISTed").into(),
    };
    by_commands(policy, Dialect::Racf, racf.last_command, summary, commands).activated_by(refresh)
}
