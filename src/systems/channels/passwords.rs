//! Connection authentication: what the queue manager's CONNAUTH object does about passwords.

use super::record::Demand;
use crate::model::{Doubt, Run};
use crate::source::Span;
use crate::systems::mq::Mq;
use crate::systems::objects::ObjectType;
use crate::systems::objects::{Attribute, Definition};

#[derive(Clone, Copy)]
pub(super) enum Passwords<'m> {
    /// CONNAUTH is blank.
    Off,
    Defined(&'m Definition),
    /// CONNAUTH names an object that the files do not define.
    Undefined(&'m Attribute),
}

impl<'m> Passwords<'m> {
    pub fn of(mq: &'m Mq, run: &mut Run<'_>) -> Self {
        let qmgr = mq.objects.get(ObjectType::Qmgr, "", run);
        match qmgr.and_then(|qmgr| qmgr.attribute("CONNAUTH")) {
            Some(name) if !name.text.is_empty() => mq
                .objects
                .get(ObjectType::Authinfo, &name.text, run)
                .map_or(Self::Undefined(name), Self::Defined),
            _ => Self::Off,
        }
    }

    fn has(self, keyword: &str, word: &str, run: &mut Run<'_>) -> bool {
        match self {
            Self::Off => false,
            Self::Defined(authinfo) => authinfo.has(keyword, word, run),
            Self::Undefined(name) => {
                let remedy = match &name.unknown {
                    Some(unknown) => unknown.remedy(),
                    None => "add the file that defines it".to_owned(),
                };
                let whether = format!("AUTHINFO {} has {keyword}({word})", name.text);
                run.suppose(&Doubt::new(whether, remedy, name.command))
            }
        }
    }

    /// Otherwise a password that is sent is ignored.
    pub fn are_checked(self, run: &mut Run<'_>) -> bool {
        !matches!(self, Self::Off) && !self.has("CHCKCLNT", "NONE", run)
    }

    pub fn adopts(self, run: &mut Run<'_>) -> bool {
        self.has("ADOPTCTX", "YES", run)
    }

    pub fn is_ldap(self, run: &mut Run<'_>) -> bool {
        self.has("AUTHTYPE", "IDPWLDAP", run)
    }

    pub fn demand(self, run: &mut Run<'_>) -> Demand {
        if self.has("CHCKCLNT", "REQUIRED", run) {
            Demand::Everyone
        } else if self.has("CHCKCLNT", "REQDADM", run) {
            Demand::Administrators
        } else {
            Demand::Nobody
        }
    }

    /// The command that gave the object this attribute; `None` for a stock value.
    pub fn origin(self, keyword: &str) -> Option<Span> {
        match self {
            Self::Off => None,
            Self::Defined(authinfo) => authinfo.attribute(keyword)?.command,
            Self::Undefined(name) => name.command,
        }
    }
}
