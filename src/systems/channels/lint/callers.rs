//! The search among all connections to some channels.

use std::cell::{LazyCell, OnceCell};

use super::askers::{Askers, Who};
use super::inbound::Inbounds;
use crate::analysis::{Answer, Finder};
use crate::broker::lint::{Context, Finding, Witness};
use crate::model::{Decision, Field, Pattern, Request, Shape, Test, Value};
use crate::systems::channels::definition::Inbound;
use crate::systems::channels::distinguished_name::{ISSUER, SUBJECT};
use crate::systems::channels::property::{HOST_NAME, LOGIN, PARTNER};
use crate::systems::channels::record::{Mapping, Source, partner_test};
use crate::systems::channels::script::{Record, Records};
use crate::systems::channels::{Platform, regions, shape};

/// The most that a caller brings to show who it is.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(in crate::systems::channels) enum Proof {
    Nothing,
    Certificate,
    /// The right one for the id that it asserts, with or without a certificate.
    Password,
}

/// Which connections a rule looks among.
#[derive(Clone, Copy)]
pub(in crate::systems::channels) struct Sought<'t> {
    pub who: Who,
    pub proof: Proof,
    pub within: &'t [Test],
}

impl<'t> Sought<'t> {
    pub fn new(who: Who, proof: Proof) -> Self {
        let within = &[];
        Self { who, proof, within }
    }

    pub fn within(self, within: &'t [Test]) -> Self {
        Self { within, ..self }
    }
}

pub(in crate::systems::channels) struct Callers<'c, P> {
    pub context: &'c Context<'c>,
    pub platform: &'c P,
    pub records: &'c Records,
    pub channels: Inbounds<'c, P>,
    regions: &'c dyn Fn() -> &'c [Vec<Test>],
    /// Most rules have nothing to ask of a sound policy.
    tools: OnceCell<Tools<'c>>,
}

struct Tools<'c> {
    finder: Finder<'c, Vec<Test>>,
    shape: Shape,
    askers: Askers,
}

/// Runs `check`, if the policy is of this platform.
pub(super) fn with_callers<P: Platform>(
    context: &Context<'_>,
    findings: &mut Vec<Finding>,
    check: fn(&Callers<'_, P>, &mut Vec<Finding>),
) {
    if let Some(platform) = context.system::<P>() {
        among_callers(context, platform, |callers| check(callers, findings));
    }
}

pub(in crate::systems::channels) fn among_callers<P: Platform, T>(
    context: &Context<'_>,
    platform: &P,
    look: impl FnOnce(&Callers<'_, P>) -> T,
) -> T {
    // [`Askers`] stands in for the regions that only tell ids apart.
    let regions = LazyCell::new(|| {
        let all = regions(platform)
            .into_iter()
            .map(|it| it.tests.into_owned());
        Vec::from_iter(all.filter(|tests| tests.iter().any(|(field, _)| *field != Field::User)))
    });
    let callers = Callers {
        context,
        platform,
        records: &platform.channels().records,
        channels: Inbounds::new(platform),
        regions: &|| regions.as_slice(),
        tools: OnceCell::new(),
    };
    look(&callers)
}

impl<'c, P: Platform> Callers<'c, P> {
    fn tools(&self) -> &Tools<'c> {
        self.tools.get_or_init(|| Tools {
            finder: Finder::new((self.regions)()),
            shape: shape(self.platform),
            askers: Askers::new(self.platform),
        })
    }

    pub fn has_holders(&self) -> bool {
        self.tools().askers.has_holders()
    }

    /// The record that takes every connection to the channel which no better one does, whatever a script's conditions.
    pub fn catch_all(&self, channel: &Inbound<'_>) -> Option<(&'c Record<Mapping>, &'c Mapping)> {
        let key = [(Field::Name, Value::Text(&channel.name))];
        self.records.mappings.matching(&key).find_map(|row| {
            let mapping = row.value.states.known()?;
            (mapping.source != Source::Warn).then_some((&row.value, mapping))
        })
    }

    /// The channels on which `record` can match, and is not always outranked.
    pub fn channels_of(
        &self,
        record: &Record<Mapping>,
    ) -> impl Iterator<Item = Option<Inbound<'c>>> {
        only(self.channels.matching(&record.key), |channel| {
            (self.catch_all(channel)).is_none_or(|(best, _)| best.precedence <= record.precedence)
        })
    }

    /// A witness that is admitted and `is_wanted`.
    pub fn admitted(
        &self,
        request: Request,
        is_wanted: impl Fn(&Witness) -> bool,
    ) -> Option<Witness> {
        (self.context).possible(request, |it| it.is(Decision::Allow) && is_wanted(it))
    }

    /// Gives `probe` each kind of connection that is `sought`, channel by channel, until it has a firm witness.
    pub fn find(
        &self,
        channels: impl Iterator<Item = Option<Inbound<'c>>>,
        sought: Sought<'_>,
        probe: impl Fn(Request) -> Option<Witness>,
    ) -> Answer<Witness> {
        let is_anonymous = sought.proof == Proof::Nothing;
        let channels = only(channels, |channel| match sought.proof {
            Proof::Password => channel.is_client,
            _ => !(is_anonymous && channel.surely_demands_certificate()),
        });
        let mut channels = channels.peekable();
        if channels.peek().is_some() {
            self.tools().finder.next_question();
        }
        Answer::among(channels, |channel| match channel {
            Some(channel) => self.find_on(&channel, sought, &probe),
            None => Answer::OutOfBudget,
        })
    }

    /// The same with each kind of proof in turn, the weakest first.
    pub fn find_weakest<I: Iterator<Item = Option<Inbound<'c>>>>(
        &self,
        channels: impl Fn() -> I,
        (who, within): (Who, &[Test]),
        probe: impl Fn(Request) -> Option<Witness>,
    ) -> Answer<Witness> {
        Answer::among(
            [Proof::Nothing, Proof::Certificate, Proof::Password],
            |proof| {
                let channels = only(channels(), |it| {
                    proof != Proof::Certificate || it.may_use_tls()
                });
                self.find(channels, Sought { who, proof, within }, &probe)
            },
        )
    }

    fn find_on(
        &self,
        channel: &Inbound<'_>,
        sought: Sought<'_>,
        probe: &dyn Fn(Request) -> Option<Witness>,
    ) -> Answer<Witness> {
        let Tools {
            finder,
            shape,
            askers,
        } = self.tools();
        let mut shape = shape.clone();
        shape.dimensions.retain(|dimension| match dimension.field {
            Field::User | Field::Name | Field::Host | Field::Property(HOST_NAME) => true,
            Field::Property(PARTNER) => !channel.is_client,
            field => {
                let may_bring = sought.proof > Proof::Nothing && channel.may_use_tls();
                may_bring && (SUBJECT.has(field) || ISSUER.has(field))
            }
        });
        let mut within = vec![(Field::Name, Pattern::Exact(channel.name.clone()))];
        within.extend_from_slice(sought.within);
        within.extend(
            shape
                .dimension(Field::Property(PARTNER))
                .map(|_| partner_test("*")),
        );
        let Some(near) = finder.near(&within) else {
            return Answer::OutOfBudget;
        };
        // A partner asserts no id.
        let who = if channel.is_client {
            sought.who
        } else {
            Who::Stranger
        };
        let askers = askers.each(who, sought.within, near.into_iter().flatten());
        Answer::among(askers, |mut asker| {
            if !channel.is_client {
                asker.set_prop(PARTNER, "ANY.QMGR");
            }
            let is_asker = (Field::User, Pattern::Exact(asker.user.clone()));
            let within = [&within[..], &[is_asker]].concat();
            finder.find(&shape, &within, Some(&asker), |mut request| {
                if sought.proof == Proof::Password {
                    request.set_prop(LOGIN, &asker.user);
                }
                probe(request)
            })
        })
    }
}

/// The channels that are `wanted`, and the mark for those that could not be listed.
pub(super) fn only<'c>(
    channels: impl Iterator<Item = Option<Inbound<'c>>>,
    wanted: impl Fn(&Inbound<'c>) -> bool,
) -> impl Iterator<Item = Option<Inbound<'c>>> {
    channels.filter(move |channel| channel.as_ref().is_none_or(&wanted))
}
