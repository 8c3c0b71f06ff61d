//! Connection authentication: what the queue manager's CONNAUTH object does about passwords.

use super::record::Demand;
use crate::model::{Doubt, Name, Run};
use crate::source::Span;
use crate::systems::objects::queue_manager::{Adoption, AuthInfo, AuthInfoType, PasswordCheck};
use crate::systems::objects::{Attribute, Objects, Word};

#[derive(Clone, Copy)]
pub(super) enum Passwords<'m> {
    /// CONNAUTH is blank.
    Off,
    Defined(&'m AuthInfo),
    /// CONNAUTH names an object that the files do not define.
    Undefined(&'m Attribute<Name>),
}

impl<'m> Passwords<'m> {
    pub fn of(objects: &'m Objects, run: &mut Run<'_>) -> Self {
        match objects
            .qmgr(run)
            .map(|qmgr| &qmgr.connection_authentication)
        {
            Some(name) if !name.text().is_empty() => {
                match objects.authinfos.get(name.text(), run) {
                    Some(authinfo) => Self::Defined(authinfo),
                    None => Self::Undefined(name),
                }
            }
            _ => Self::Off,
        }
    }

    /// `keyword` is only for the doubt's words.
    fn has<W: Word>(
        self,
        keyword: &str,
        attribute: fn(&AuthInfo) -> &Attribute<W>,
        word: W,
        run: &mut Run<'_>,
    ) -> bool {
        match self {
            Self::Off => false,
            Self::Defined(authinfo) => attribute(authinfo).is(word, run),
            Self::Undefined(name) => {
                let remedy = match name.unknown() {
                    Some(unknown) => unknown.hole.remedy(),
                    None => "add the file that defines it".to_owned(),
                };
                let whether = format!("AUTHINFO {} has {keyword}({})", name.text(), word.word());
                run.suppose(&Doubt::new(whether, remedy, name.command()))
            }
        }
    }

    fn checks(self, check: PasswordCheck, run: &mut Run<'_>) -> bool {
        self.has("CHCKCLNT", |authinfo| &authinfo.client_check, check, run)
    }

    /// Otherwise a password that is sent is ignored.
    pub fn are_checked(self, run: &mut Run<'_>) -> bool {
        !matches!(self, Self::Off) && !self.checks(PasswordCheck::None, run)
    }

    pub fn adopts(self, run: &mut Run<'_>) -> bool {
        self.has(
            "ADOPTCTX",
            |authinfo| &authinfo.adoption,
            Adoption::Yes,
            run,
        )
    }

    pub fn is_ldap(self, run: &mut Run<'_>) -> bool {
        self.has(
            "AUTHTYPE",
            |authinfo| &authinfo.authinfo_type,
            AuthInfoType::LdapPassword,
            run,
        )
    }

    pub fn demand(self, run: &mut Run<'_>) -> Demand {
        if self.checks(PasswordCheck::Required, run) {
            Demand::Everyone
        } else if self.checks(PasswordCheck::RequiredOfAdministrators, run) {
            Demand::Administrators
        } else {
            Demand::Nobody
        }
    }

    /// The command that gave the object an attribute; `None` for a stock value.
    pub fn origin(self, command: fn(&AuthInfo) -> Option<Span>) -> Option<Span> {
        match self {
            Self::Off => None,
            Self::Defined(authinfo) => command(authinfo),
            Self::Undefined(name) => name.command(),
        }
    }
}
