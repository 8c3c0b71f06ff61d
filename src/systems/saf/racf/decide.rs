//! How RACF checks access to a general resource.

use super::database::is_mq;
use super::profile::{EVERYONE, Entry, Profile};
use super::{Racf, access_for};
use crate::model::{Doubt, Name, Request, Run, Step, Verdict};
use crate::source::Sources;
use crate::syntax::zos::racf::Access;
use crate::systems::saf::manager::{Answer, Ask, Purpose};

const MOST_LOSERS: usize = 4;

/// Which step of the search gave the user's level.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Through<'a> {
    User,
    Group(&'a Name),
    Everyone,
    Uacc,
}

impl Through<'_> {
    fn title(self, user: &str) -> String {
        match self {
            Self::User => format!("user {user}"),
            Self::Group(group) => format!("group {group}"),
            Self::Everyone => "ID(*)".to_owned(),
            Self::Uacc => "UACC".to_owned(),
        }
    }
}

impl Racf {
    pub(super) fn decide(&self, ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
        let Some(profile) = self.profiles(ask.space, ask.resource).next() else {
            return no_profile(ask, run);
        };
        let needed = access_for(ask.level);
        let held = self.entries(profile, ask.asker).next();
        let mut allow = held.is_some_and(|(_, entry)| entry.access >= needed);
        let mut rule = held
            .filter(|(through, _)| allow || *through != Through::Uacc)
            .map(|(_, entry)| entry.span);
        run.reason(|all| reason(all, profile, held, ask));
        if run.is_tracing() {
            self.tell_search(profile, ask, run);
        }
        if ask.purpose == Purpose::Reslevel {
            return Answer {
                verdict: Verdict::new(allow, rule),
                found: true,
            };
        }
        if !matches!(held, Some((Through::User, _)))
            && profile.warning().is_none()
            && self.people.doubts_groups(ask.asker)
        {
            allow ^= self.may_be_in_deciding_group(profile, ask, allow, run);
        }
        let logged = !allow;
        if let Some(warning) = profile.warning().filter(|_| !allow) {
            (allow, rule) = (true, Some(warning));
            run.record(|| Step::new("rule", "WARNING", "lets it through", rule));
            run.reason(|all| {
                format!("the access is not enough, but profile {} is in WARNING mode ({}), so it is allowed and logged", profile.name, all.place(warning))
            });
        }
        Answer {
            verdict: Verdict {
                logged,
                ..Verdict::new(allow, rule)
            },
            found: true,
        }
    }

    /// What the profile gives the asker at each step. The first decides, even if a later gives more.
    fn entries<'a>(
        &'a self,
        profile: &'a Profile,
        asker: &'a Request,
    ) -> impl Iterator<Item = (Through<'a>, Entry)> {
        let own = profile
            .entry(&asker.user)
            .filter(|_| self.people.may_be_user(&asker.user));
        let groups = self.people.groups_of(asker).into_iter();
        let groups =
            groups.filter_map(|group| Some((Through::Group(group), profile.entry(group)?)));
        let public = [
            (Through::Everyone, profile.entry(EVERYONE)),
            (Through::Uacc, profile.uacc()),
        ];
        let is_restricted = self.people.restriction(&asker.user).is_some();
        let public = public
            .into_iter()
            .filter_map(move |(through, entry)| Some((through, entry.filter(|_| !is_restricted)?)));
        own.map(|entry| (Through::User, entry))
            .into_iter()
            .chain(groups.max_by_key(|(_, entry)| entry.access))
            .chain(public)
    }

    /// Supposes that the user is in a group whose entry would turn the verdict, if there is one.
    fn may_be_in_deciding_group(
        &self,
        profile: &Profile,
        ask: &Ask<'_>,
        allow: bool,
        run: &mut Run<'_>,
    ) -> bool {
        let turns = |(id, entry): &(&Name, Entry)| {
            (entry.access >= access_for(ask.level)) != allow
                && *id != EVERYONE
                && self.people.may_be_group(id)
                && !self.people.has_left(&ask.asker.user, id)
        };
        profile.entries().find(turns).is_some_and(|(group, entry)| {
            run.suppose(&Doubt::membership(&ask.asker.who(), group).raised_by(entry.span))
        })
    }

    fn tell_search(&self, profile: &Profile, ask: &Ask<'_>, run: &mut Run<'_>) {
        let (asker, needed) = (ask.asker, access_for(ask.level));
        run.record(|| {
            Step::new(
                "profile",
                &*profile.name,
                "most specific profile",
                profile.span(),
            )
        });
        let mut entries = self.entries(profile, asker);
        let winner = entries.next();
        let allows = winner.is_some_and(|(_, entry)| entry.access >= needed);
        if let Some((through, entry)) = winner {
            let outcome = format!(
                "{}: {}",
                entry.access.word(),
                if allows { "enough" } else { "not enough" }
            );
            run.record(|| {
                Step::new(
                    "rule",
                    format!("  {}", through.title(&asker.user)),
                    outcome,
                    Some(entry.span).filter(|own| Some(*own) != profile.span()),
                )
            });
        }
        for (through, entry) in entries.filter(|(through, entry)| {
            (entry.access >= needed) != allows && (*through != Through::Uacc || !allows)
        }) {
            let outcome = format!("{}, but comes later", entry.access.word());
            run.record(|| {
                Step::new(
                    "rule",
                    format!("  {}", through.title(&asker.user)),
                    outcome,
                    Some(entry.span),
                )
            });
        }
        if let Some(restriction) = self
            .people
            .restriction(&asker.user)
            .filter(|_| winner.is_none())
        {
            run.record(|| {
                Step::new(
                    "rule",
                    "  ID(*) and UACC",
                    "not for a RESTRICTED user",
                    Some(restriction),
                )
            });
        }
        for loser in self
            .profiles(ask.space, ask.resource)
            .skip(1)
            .take(MOST_LOSERS)
        {
            run.record(|| Step::new("profile", &*loser.name, "less specific", loser.span()));
            let held = self
                .entries(loser, asker)
                .next()
                .filter(|(_, entry)| !allows && entry.access >= needed);
            if let Some((_, entry)) = held {
                run.note(|all| {
                    format!("Profile {} would allow it ({}), but only the most specific profile counts: access lists never add up.", loser.name, all.place(entry.span))
                });
            }
        }
    }
}

fn no_profile(ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
    let Ask {
        space, resource, ..
    } = ask;
    run.record(|| {
        Step::new(
            "default",
            format!("class {space}"),
            "no profile covers it",
            None,
        )
    });
    run.reason(|_| format!("never granted: no profile in class {space} covers {resource}"));
    // RACF only says that there is no profile. MQ takes that for a denial; other callers may not.
    let allow = !is_mq(space) && {
        let whether =
            format!("the program that asks in class {space} lets through what no profile covers");
        run.suppose(&Doubt::new(
            whether,
            "define a profile that covers it",
            None,
        ))
    };
    Answer {
        verdict: Verdict::new(allow, None),
        found: false,
    }
}

fn reason(
    all: &Sources,
    profile: &Profile,
    held: Option<(Through<'_>, Entry)>,
    ask: &Ask<'_>,
) -> String {
    let (name, needed) = (&profile.name, access_for(ask.level));
    let Some((through, Entry { access, span })) = held else {
        return format!("never granted: profile {name} has no entry for this RESTRICTED user");
    };
    let (place, holder) = (all.place(span), through.title(&ask.asker.user));
    match through {
        Through::Uacc if access >= needed => format!(
            "profile {name} gives everyone {} by its UACC ({place})",
            access.word()
        ),
        Through::Uacc if access == Access::None => {
            format!("never granted: profile {name} ({place}) has no entry for this user")
        }
        Through::Uacc => format!(
            "never granted: profile {name} ({place}) has no entry for this user, and its UACC is only {}",
            access.word()
        ),
        _ if access >= needed => {
            format!("profile {name} gives {holder} {} ({place})", access.word())
        }
        _ => format!(
            "profile {name} gives {holder} {} ({place}), and {} is needed",
            access.word(),
            needed.word()
        ),
    }
}
