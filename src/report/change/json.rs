use serde::Serialize;

use super::Report;
use crate::analysis::Direction;
use crate::broker::change::{Fate, Standing, Subject};
use crate::model::{Name, Request};
use crate::report::fix::FixJson;
use crate::report::gaps;
use crate::report::scope::ExtentJson;

#[derive(Serialize)]
pub(crate) struct ChangeJson<'a> {
    result: &'static str,
    items: Vec<ItemJson<'a>>,
    fix: Option<FixJson<'a>>,
    others: Vec<OthersJson<'a>>,
    kept: Vec<KeptJson<'a>>,
    kept_gaps: Vec<String>,
    not_granted: Vec<NeedJson<'a>>,
    assumptions: &'a [String],
    notes: &'a [String],
}

#[derive(Serialize)]
struct ItemJson<'a> {
    request: Option<&'a Request>,
    /// What it is, if it is no request.
    about: Option<&'a str>,
    added_since: Option<&'a str>,
    result: &'static str,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct OthersJson<'a> {
    group: &'a str,
    change: &'static str,
    /// `None` if the members are not given.
    users: Option<Vec<&'a str>>,
    perhaps: Vec<&'a str>,
}

#[derive(Serialize)]
struct KeptJson<'a> {
    #[serde(flatten)]
    what: What<'a>,
    through: Vec<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum What<'a> {
    Extent(ExtentJson<'a>),
    One {
        action: &'a str,
        r#type: &'a str,
        name: &'a str,
        witness: &'a Request,
    },
}

#[derive(Serialize)]
struct NeedJson<'a> {
    request: &'a Request,
    why: &'a str,
}

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<&'a str> {
    names.into_iter().map(Name::as_str).collect()
}

fn word(standing: Standing) -> &'static str {
    match standing {
        Standing::Refused => "no-safe-change",
        Standing::NotProven => "not-proven",
        Standing::Proven => "proven",
        Standing::NotNeeded => "no-change",
    }
}

impl Report<'_> {
    pub fn json(&self) -> ChangeJson<'_> {
        let (proposal, kept) = (self.proposal, &self.proposal.kept);
        let items = proposal.items.iter().map(|item| {
            let (standing, reason) = match &item.fate {
                Fate::AlreadySo => (Standing::NotNeeded, None),
                Fate::Changed => (Standing::Proven, None),
                Fate::Refused(why) => (Standing::Refused, Some(why.as_str())),
                Fate::Open(why) => (Standing::NotProven, Some(why.as_str())),
            };
            let (about, added_since) = match &item.subject {
                Subject::Asked(_) => (None, None),
                Subject::Implied(_, why) => (None, Some(*why)),
                Subject::Holdings(words) | Subject::Other(words) => (Some(words.as_str()), None),
            };
            ItemJson {
                request: item.subject.request(),
                about,
                added_since,
                result: word(standing),
                reason,
            }
        });
        let others = proposal.bystanders.iter().map(|it| OthersJson {
            group: &it.group,
            change: match it.direction {
                Direction::Lost => "lost",
                Direction::Gained | Direction::RunsAs => "gained",
            },
            users: (!it.is_unlisted).then(|| texts(&it.touched)),
            perhaps: texts(&it.perhaps),
        });
        let extents = kept
            .access
            .iter()
            .map(|(it, groups)| (What::Extent(it.into()), groups));
        let requests = kept.requests.iter().map(|(witness, _, groups)| {
            let one = What::One {
                action: &witness.action,
                r#type: &witness.object_type,
                name: &witness.name,
                witness,
            };
            (one, groups)
        });
        let all_kept = extents.chain(requests).map(|(what, groups)| KeptJson {
            what,
            through: texts(groups),
        });
        let not_granted = proposal.not_granted.iter().map(|it| NeedJson {
            request: &it.request,
            why: it.why,
        });
        ChangeJson {
            result: word(proposal.standing()),
            items: items.collect(),
            fix: proposal
                .fix
                .as_ref()
                .map(|it| FixJson::new(self.policy, it)),
            others: others.collect(),
            kept: all_kept.collect(),
            kept_gaps: gaps::reasons(&kept.gaps),
            not_granted: not_granted.collect(),
            assumptions: &proposal.assumptions,
            notes: &proposal.remarks,
        }
    }
}
