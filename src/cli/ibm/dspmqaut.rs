use super::flags::Flags;
use super::layout;
use crate::cli::{Exit, Output};
use crate::systems::mq::Mq;
use crate::systems::oam::{Selection, profile};
use crate::systems::objects::{Authorities, ObjectType};

/// Show what one user or group may do to one MQ object, as IBM's dspmqaut does
#[derive(clap::Args)]
#[command(
    override_usage = "authz dspmqaut -f <PATH> [-m QMGR] -t TYPE [-n NAME] (-p USER | -g GROUP)",
    after_help = format!("{}\n\nExample:\n  authz dspmqaut -f qm1.mqsc -t queue -n PAY.IN -g apps", super::POLICY_FLAGS)
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    words: super::Words,
}

pub(in crate::cli) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let (options, words) = args.words.split(output)?;
    let read =
        Flags::read(&words, &[]).and_then(|mut flags| Ok((flags.cumulate()?, flags.selection)));
    let ((object_type, entity), selection) = match read {
        Ok(read) => read,
        Err(refused) => return Ok(refused.tell(output)),
    };
    let mut is_short = false;
    let exit = super::inquire(&options, output, |mq, output| {
        let object = match (object_type, &selection.name) {
            (ObjectType::Qmgr, name) => name.as_deref().or(mq.qmgr_name()),
            (_, name) => name.as_deref(),
        };
        let held = if mq.oam.holds_everything(&entity) {
            object_type.authorities()
        } else {
            let found = mq.oam.select(&selection);
            if found.unsettled.is_some() {
                return found.unsettled;
            }
            let each = found.records.iter().map(|record| record.held);
            let held = each.fold(Authorities::NONE, |all, held| all | held);
            is_short = mind_groups(mq, &selection, held, output);
            held
        };
        output.print(&layout::authorizations(
            &entity.name,
            object.unwrap_or(profile::QMGR),
            held,
        ));
        None
    })?;
    Ok(if is_short { Exit::Unknown } else { exit })
}

/// The live queue manager would look the user's groups up. Says so if one could add to `held`.
pub(super) fn mind_groups(
    mq: &Mq,
    selection: &Selection,
    held: Authorities,
    output: &Output,
) -> bool {
    let entity = match &selection.entity {
        Some(entity) if mq.oam.unknown_groups_may_add(selection, held) => entity,
        _ => return false,
    };
    output.note(&format!(
        "nobody gave the groups of {entity}, so what they hold is left out; give `--members`, or say `--no-groups`"
    ));
    true
}
