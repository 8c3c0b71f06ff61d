//! The `DEFINE` that makes an object as WANTED has it, with every attribute.

use std::cell::OnceCell;

use super::sides::Sides;
use crate::broker::Policy;
use crate::model::Settings;
use crate::syntax::mq::mqsc_value;
use crate::systems::mq::Mq;
use crate::systems::objects::inventory::{Inventory, Item, Key};
use crate::systems::objects::spelling::Spelt;

/// They say which variety of its noun an object is, and must follow its name.
pub(super) const VARIETIES: [&str; 2] = ["CHLTYPE", "AUTHTYPE"];

pub(super) struct Definition {
    pub words: Vec<String>,
    /// The attributes that were left out, since they hold a password.
    pub passwords: Vec<String>,
}

/// WANTED, read again when the first object is to be defined. No other command pays for keeping every attribute.
#[derive(Default)]
pub(super) struct Reread(OnceCell<Option<Policy>>);

impl Reread {
    pub fn inventory(&self, wanted: &Policy) -> Option<Inventory<'_>> {
        let settings = || Settings {
            keeps_spelling: true,
            ..wanted.settings.clone()
        };
        let policy = self.0.get_or_init(|| wanted.with_settings(settings()));
        Some(Inventory::of(&policy.as_ref()?.system_as::<Mq>()?.objects))
    }
}

/// `QLOCAL('A')`, and then its variety if it has one.
pub(super) fn head(verb: &str, (_, name): &Key, item: &Item<'_>) -> Vec<String> {
    let object = match name.as_str() {
        "" => format!("{verb} {}", item.noun),
        name => format!("{verb} {}({})", item.noun, mqsc_value(name)),
    };
    let variety = VARIETIES
        .iter()
        .filter_map(|keyword| item.setting(keyword)?.parameter());
    [object].into_iter().chain(variety).collect()
}

/// `item` must have its spelling. The error is a clause that says why it cannot be defined.
pub(super) fn define(sides: &Sides<'_>, key: &Key, item: &Item<'_>) -> Result<Definition, String> {
    if item.is_partial {
        return Err("WANTED alters or displays it, but does not define it".to_owned());
    }
    let (mut words, mut passwords) = (head("DEFINE", key, item), Vec::new());
    for (keyword, spelt) in item
        .spelling
        .all()
        .filter(|(it, _)| !VARIETIES.contains(it))
    {
        match spelt {
            Spelt::Plain(parameter) => words.push(parameter.clone()),
            Spelt::Password => passwords.push(keyword.to_owned()),
            Spelt::Program => {
                return Err(format!(
                    "its {keyword} is a command line, which may hold a password; define it by hand"
                ));
            }
            Spelt::Unknown => return Err(format!("the files do not give its {keyword}")),
        }
    }
    // What the command does not name comes from a default object, which may differ on LIVE.
    let template = (key.0, item.template.unwrap_or_default().into());
    let templates = [&sides.live, &sides.wanted].map(|side| side.inventory.get(&template));
    for setting in &item.settings {
        let keyword = setting.keyword;
        let differs = |it: &Item<'_>| {
            it.setting(keyword)
                .is_some_and(|it| it.value != setting.value)
        };
        let is_named = item.spelling.all().any(|(named, _)| named == keyword);
        if !is_named && templates.into_iter().flatten().any(differs) {
            words.extend(setting.parameter());
        }
    }
    Ok(Definition { words, passwords })
}
