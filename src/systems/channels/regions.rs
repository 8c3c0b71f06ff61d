//! Every distinction that admission makes, for analysis.

use std::collections::BTreeSet;

use super::connection::{LOGIN, LOGIN_GROUPS};
use super::definition::Caller;
use super::definition::Definition;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::identity::LISTENER;
use super::name_pattern::{self, is_name_char};
use super::record::{ADMINISTRATORS, PARTNER, Selector, Source, id_pattern};
use super::set_chlauth::{LONGEST_CHANNEL_NAME, LONGEST_QMGR_NAME};
use crate::model::{
    Dimension, Domain, Field, Name, Pattern, Region, Request, Row, Shape, Table, Test, Value,
    Wildcards, fingerprint,
};
use crate::systems::mq::Mq;
use crate::systems::mq::regions::USERS;
use crate::systems::oam::accounts::EntityKind;
use crate::systems::objects::channel::{CertificateDemand, ChannelType};
use crate::systems::objects::{Attribute, Content};

pub(crate) const SHAPE: &str = "channel connection";

/// Whose password the client sends, if any: that of the id it asserts, or of one with no groups.
///
/// Any other pair of ids fares as one of these does, unless the id is adopted late.
const PASSWORD: Field = Field::Property("login");
const OWN: &str = "own id";
const ANOTHER: &str = "another id";

const NAMES: Wildcards = Wildcards {
    parse: |text| Ok(name_pattern::compile(text)),
    ..Wildcards::PLAIN
};

const fn text(is_legal: fn(char) -> bool, longest: usize, example: &'static str) -> Domain {
    Domain::Text {
        is_legal,
        longest,
        may_be_empty: example.is_empty(),
        example,
        wildcards: &NAMES,
    }
}

/// A connection has only the properties that these files look at, which keeps witnesses short.
pub(crate) fn shape(mq: &Mq) -> Shape {
    let mut dimensions = vec![
        Dimension::required(Field::User, USERS),
        Dimension::required(
            Field::Name,
            text(is_name_char, LONGEST_CHANNEL_NAME, "ANY.CHANNEL"),
        ),
        Dimension::required(Field::Host, Domain::Address),
        // No pattern can test a given name, so this certificate matches only by what is added to it.
        Dimension::optional(
            Field::Property(SUBJECT.property),
            Domain::Choice(&["GN=any"]),
        ),
    ];
    let filters = channels(mq).flat_map(|(_, definition)| certificate_filter(definition));
    let rows = mq.channels.records.mappings.rows().iter();
    let tested: BTreeSet<Field> = (rows.flat_map(|row| &row.tests).map(|(field, _)| *field))
        .chain(filters.flatten().map(|(field, _)| field))
        .collect();
    dimensions.extend(tested.into_iter().filter_map(|field| match field {
        Field::Property("sslpeer") => None,
        Field::Property("sslcerti") => {
            Some(Dimension::optional(field, Domain::Choice(&["GN=any"])))
        }
        // A client has the empty name. Without any name, the verdict on a partner would be unknown.
        PARTNER => Some(Dimension::required(
            field,
            text(is_name_char, LONGEST_QMGR_NAME, ""),
        )),
        Field::Property("hostname") => {
            let is_legal =
                |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-".contains(c);
            Some(Dimension::optional(
                field,
                text(is_legal, 255, "host.example"),
            ))
        }
        Field::Property(_) => Some(Dimension::optional(
            field,
            text(|c| !c.is_uppercase() && !c.is_control(), 1024, "any"),
        )),
        _ => None,
    }));
    dimensions.push(Dimension::optional(
        PASSWORD,
        Domain::Choice(&[OWN, ANOTHER]),
    ));
    Shape {
        open_groups: true,
        identities: 2,
        // Without a word on channels, a client connects if its id may.
        secondary: !mq.objects.channels.defines_any()
            && mq.channels.mappings().all(|(_, own)| own.origin.is_none()),
        assemble: Some(assemble),
        ..Shape::new(SHAPE, "channel", ["connect"], dimensions)
    }
}

fn assemble(request: &mut Request) {
    SUBJECT.assemble(request);
    ISSUER.assemble(request);
    match request.prop(PASSWORD.label()) {
        None => return,
        Some(OWN) => request.set_prop(LOGIN, &request.user.clone()),
        Some(_) => {
            request.set_prop(LOGIN, "other.login");
            request.set_prop(LOGIN_GROUPS, "");
        }
    }
    request.props.retain(|(key, _)| key != PASSWORD.label());
}

pub(crate) fn regions(mq: &Mq) -> Vec<Region<'_>> {
    let rights = connect_rights(mq);
    let row = |right: &Region<'_>| Row::new(right.tests.to_vec(), right.meaning, None);
    let mut survey = Survey {
        mq,
        rights: Table::new(rights.iter().map(row).collect()),
        named: BTreeSet::new(),
        regions: Vec::new(),
    };
    survey.switches();
    survey.definitions();
    survey.mappings();
    survey.lists();
    survey.ids(rights);
    survey.regions
}

/// What the object authority manager makes of users who connect to the queue manager.
pub(super) fn connect_rights(mq: &Mq) -> Vec<Region<'_>> {
    mq.object_regions(&Shape::new("connect", "qmgr", ["connect"], Vec::new()))
}

fn channels(mq: &Mq) -> impl Iterator<Item = (&Name, &Definition)> {
    mq.objects.channels.states()
}

/// The text of an attribute, and whether the files give it.
fn stated<T: Content>(attribute: &Attribute<T>) -> (&str, bool) {
    (attribute.text(), attribute.known().is_some())
}

/// All that admission reads of a definition.
fn admission_attributes(channel: &Definition) -> [(&str, bool); 6] {
    [
        stated(&channel.channel_type),
        stated(&channel.mca_user),
        stated(&channel.cipher),
        stated(&channel.certificate_demand),
        stated(&channel.peer),
        stated(&channel.security_exit),
    ]
}

fn certificate_filter(channel: &Definition) -> Option<Vec<Test>> {
    Some(
        DistinguishedName::pattern(channel.peer.text())
            .ok()?
            .tests(&SUBJECT),
    )
}

struct Survey<'m> {
    mq: &'m Mq,
    /// The meaning of each right to connect.
    rights: Table<u64>,
    /// The ids that a definition or a record runs a channel as, or blocks.
    named: BTreeSet<&'m str>,
    regions: Vec<Region<'m>>,
}

impl<'m> Survey<'m> {
    /// Changes when the id gains or loses anything on the queue manager.
    fn standing(&self, id: &str) -> u64 {
        let id = self.mq.oam.accounts.canonical(EntityKind::Principal, id);
        let key = [(Field::User, Value::Text(&id))];
        fingerprint(
            self.rights
                .matching(&key)
                .map(|row| row.value)
                .collect::<BTreeSet<_>>(),
        )
    }

    fn runs_as(&mut self, id: &'m str) -> (&'m str, u64) {
        self.named.insert(id);
        (id, self.standing(id))
    }

    fn switches(&mut self) {
        let Self { mq, .. } = *self;
        for qmgr in mq.objects.queue_managers.possible("") {
            let is_settled = mq.objects.known_qmgr().is_some();
            let switches = [
                (
                    stated(&qmgr.channel_records),
                    qmgr.channel_records.command(),
                ),
                (stated(&qmgr.reverse_lookup), qmgr.reverse_lookup.command()),
                (
                    stated(&qmgr.auto_definition),
                    qmgr.auto_definition.command(),
                ),
            ];
            for (position, ((text, is_known), rule)) in switches.into_iter().enumerate() {
                let region = Region::new(Vec::new(), (position, text), rule);
                self.regions
                    .push(region.approximate_if(!is_settled || !is_known));
            }
            let name = qmgr.connection_authentication.text();
            let checks = mq.objects.authinfos.possible(name);
            let checks: Vec<_> = checks
                .map(|authinfo| {
                    [
                        authinfo.authinfo_type.text(),
                        authinfo.client_check.text(),
                        authinfo.adoption.text(),
                    ]
                })
                .collect();
            let authinfo = mq
                .objects
                .authinfos
                .known(name)
                .filter(|authinfo| !authinfo.client_check.is_built_in());
            let rule =
                authinfo.and_then(|authinfo| authinfo.client_check.command().or(authinfo.span));
            let rule = rule.or(qmgr.connection_authentication.command());
            let undefined = checks.is_empty().then_some(name);
            let region = Region::new(Vec::new(), (checks, undefined), rule);
            self.regions.push(region.approximate_if(
                !is_settled || (mq.objects.authinfos.known(name).is_none() && !name.is_empty()),
            ));
        }
        let settings = (
            mq.assumes_undefined_channels(),
            mq.channels.adopts_early(),
            mq.oam.accounts.windows,
        );
        let listener = self.runs_as(LISTENER);
        self.regions
            .push(Region::new(Vec::new(), (settings, listener), None));
        let is_partner = (PARTNER, name_pattern::compile_partner("*"));
        let has_partners = shape(mq).dimension(PARTNER).is_some();
        let tests = [OWN, ANOTHER]
            .map(|whose| (PASSWORD, Pattern::Exact(whose.into())))
            .into_iter()
            .chain([SUBJECT.is_present()]);
        let tests = tests.chain(has_partners.then_some(is_partner));
        self.regions
            .extend(tests.map(|test| Region::new(vec![test], (), None)));
    }

    fn definitions(&mut self) {
        let objects = &self.mq.objects;
        for (name, channel) in channels(self.mq) {
            let has_tls = !channel.cipher.text().is_empty();
            let filter = certificate_filter(channel).filter(|_| has_tls);
            let meaning = fingerprint((
                Caller::of(channel),
                (!channel.channel_type.is_surely(ChannelType::Server))
                    .then(|| self.runs_as(channel.mca_user.text())),
                has_tls.then(|| {
                    channel
                        .certificate_demand
                        .is_surely(CertificateDemand::Required)
                }),
                &filter,
                channel.security_exit.text(),
            ));
            let is_open = objects.channels.known(name).is_none()
                || admission_attributes(channel)
                    .iter()
                    .any(|(_, is_known)| !is_known);
            let is_named = (Field::Name, Pattern::Exact(name.clone()));
            let rule = channel.mca_user.command().or(channel.span);
            self.regions.extend(
                filter.map(|tests| Region::new([vec![is_named.clone()], tests].concat(), (), None)),
            );
            self.regions
                .push(Region::new(vec![is_named], meaning, rule).approximate_if(is_open));
        }
        for unnamed in objects.channels.unnamed() {
            let reach = name_pattern::compile(&format!(
                "{}*{}",
                unnamed.name.hole.before, unnamed.name.hole.after
            ));
            let states = unnamed.object.possible().flatten();
            let states: Vec<_> = states.map(admission_attributes).collect();
            let region = Region::new(
                vec![(Field::Name, reach)],
                (&unnamed.name.text, states),
                Some(unnamed.span),
            );
            self.regions.push(region.approximate_if(true));
        }
    }

    fn mappings(&mut self) {
        let records = &self.mq.channels.records;
        for Row {
            tests,
            value: record,
            ..
        } in records.mappings.rows()
        {
            let is_open = !record.history.is_settled();
            for mapping in record.history.versions() {
                let (id, is_known) = match &mapping.source {
                    Source::Map(id, _) => (Some(self.runs_as(&id.text)), id.remedy.is_none()),
                    _ => (None, true),
                };
                let region = Region::new(&**tests, (mapping.source.effect(), id), mapping.origin);
                let region = region.approximate_if(is_open || !is_known);
                // Adopted late, the id that runs may be any other than the one that this record lets in.
                if matches!(record.key.selector, Selector::ClientUser(_))
                    && !self.mq.channels.adopts_early()
                {
                    self.regions.push(region.clone().approximate_if(true));
                }
                self.regions.push(match mapping.source {
                    Source::Warn => region,
                    _ => region.ranked("mapping records", mapping.source.admits()),
                });
            }
        }
        for row in records.unsettled.rows() {
            self.regions.push(
                Region::new(&*row.tests, row.value.meaning(), row.origin).approximate_if(true),
            );
        }
    }

    fn lists(&mut self) {
        let records = &self.mq.channels.records;
        let addresses = &records.blocked_addresses;
        for list in addresses.versions() {
            self.regions.extend(list.entries.iter().map(|entry| {
                let unknown = entry.given.remedy.as_ref().map(|_| &entry.given.text);
                let region = Region::new(
                    entry.test.as_slice(),
                    ("BLOCKADDR", list.warn, unknown),
                    entry.given.origin,
                );
                region.approximate_if(!addresses.is_settled() || unknown.is_some())
            }));
        }
        for Row {
            tests,
            value: record,
            ..
        } in records.blocked_users.rows()
        {
            for list in record.history.versions() {
                let given = || {
                    list.entries
                        .iter()
                        .map(|entry| &entry.given)
                        .filter(|_| !list.warn)
                };
                let ids: BTreeSet<&str> = given().map(|given| given.text.as_str()).collect();
                let is_open =
                    !record.history.is_settled() || given().any(|given| given.remedy.is_some());
                let region = Region::new(&**tests, &ids, list.origin).approximate_if(is_open);
                self.regions.push(region.ranked("BLOCKUSER records", false));
                self.named.extend(ids);
            }
        }
    }

    fn ids(&mut self, rights: Vec<Region<'m>>) {
        self.regions.extend(rights);
        let ids = self
            .named
            .iter()
            .filter(|id| !["", ADMINISTRATORS].contains(id));
        let is_asserted = |id: &&str| vec![(Field::User, Pattern::Exact((*id).into()))];
        self.regions
            .extend(ids.map(|id| Region::new(is_asserted(id), (), None)));
        // CLNTUSER minds case and the id that runs does not, so `ANN` gets past a record for `ann`.
        // Elsewhere `ANN` fares as `ann` does, and would only repeat every answer.
        let records = self.mq.channels.records.mappings.rows().iter();
        let client_users = records.filter_map(|row| match &row.value.key.selector {
            Selector::ClientUser(user) => Some(user.to_lowercase()),
            _ => None,
        });
        let stranger = self.standing("");
        for id in client_users.collect::<BTreeSet<_>>() {
            let standing = self.standing(&id);
            if standing != stranger || self.named.contains(id.as_str()) {
                self.regions.push(Region::new(
                    vec![(Field::User, id_pattern(&id, true))],
                    standing,
                    None,
                ));
            }
        }
    }
}
