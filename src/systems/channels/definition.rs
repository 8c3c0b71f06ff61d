//! What the definition of a channel asks of a connection.

use super::admission::{Gate, refuse, unsettled};
use super::connection::Connection;
use super::distinguished_name::{DistinguishedName, SUBJECT};
use crate::model::{Doubt, Name, Request, Run, Step};
use crate::source::Span;
use crate::systems::mq::Mq;
use crate::systems::objects::channel::{
    self, AUTO_RECEIVER, AUTO_SERVER_CONNECTION, CertificateDemand, ChannelType, UserId,
};
use crate::systems::objects::queue_manager::{AutoDefinition, QueueManager};
use crate::systems::objects::{self, Attribute, Content, Word};

pub(super) type Definition = objects::Definition<channel::Channel>;

/// Who starts a channel of some type.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Caller {
    Client,
    QueueManager,
    /// Only this queue manager does.
    Nobody,
    /// An AMQP or MQTT client, of whose admission only the blocks are modelled.
    OtherProtocol,
}

impl Caller {
    pub fn of(channel: &channel::Channel) -> Self {
        use ChannelType::*;
        match channel.channel_type.known() {
            Some(ServerConnection) => Self::Client,
            Some(Receiver | Requester | ClusterReceiver | Server) => Self::QueueManager,
            Some(Sender | ClusterSender | ClientConnection) => Self::Nobody,
            Some(Amqp | Mqtt) | None => Self::OtherProtocol,
        }
    }
}

/// A channel that can be started from outside.
#[derive(Clone, Copy)]
pub(super) struct Channel<'m> {
    /// `None` if it is only assumed to exist.
    definition: Option<&'m Definition>,
    pub is_client: bool,
}

impl Mq {
    /// Whether a channel that no file defines is taken to exist.
    pub(crate) fn assumes_undefined_channels(&self) -> bool {
        let defines_none = !self.objects.channels.defines_any();
        self.channels.assumes_undefined.unwrap_or(defines_none)
    }

    /// Whether an attribute of the queue manager is `word`, and the command that set it.
    pub(super) fn switch<W: Word>(
        &self,
        attribute: fn(&QueueManager) -> &Attribute<W>,
        word: W,
        run: &mut Run<'_>,
    ) -> (bool, Option<Span>) {
        match self.objects.qmgr(run).map(|qmgr| attribute(qmgr)) {
            Some(attribute) => (attribute.is(word, run), attribute.command()),
            None => (false, None),
        }
    }
}

impl<'m> Channel<'m> {
    pub fn find(mq: &'m Mq, name: &str, request: &Request, run: &mut Run<'_>) -> Gate<Self> {
        let step = |outcome: &str, rule| Step::new("channel", "definition", outcome, rule);
        let is_client = request.prop("qmname").is_none_or(str::is_empty);
        let definition = mq.objects.channels.get(name, run);
        let Some(definition) = definition.or_else(|| made_on_demand(mq, is_client, run)) else {
            let kind = if is_client { "SVRCONN" } else { "RCVR" };
            if mq.assumes_undefined_channels() {
                run.record(|| step(&format!("assumed {kind}"), None));
                run.assume(|_| {
                    format!(
                        "channel {name} is a {kind} without MCAUSER or TLS (no file defines it)"
                    )
                });
                return Ok(Self {
                    definition: None,
                    is_client,
                });
            }
            run.record(|| step("NOT DEFINED", None));
            run.assume(|_| {
                "the files define every channel (else `--set mq.undefined-channel=assume`)".into()
            });
            return refuse(run, None, |_| {
                let channels = mq.objects.channels.all();
                let names = channels.iter().map(|(other, _)| other.as_str());
                let near = crate::source::closest(name, names.filter(|other| *other != name));
                let hint = near.map(|near| format!(" (there is {near})"));
                format!("no file defines channel {name}{}", hint.unwrap_or_default())
            });
        };
        let (kind, origin) = (definition.channel_type.text(), definition.span);
        let caller = Caller::of(definition);
        let outcome = if caller == Caller::Nobody {
            "NOT INBOUND"
        } else {
            kind
        };
        run.record(|| step(outcome, origin));
        match caller {
            Caller::Nobody => refuse(run, origin, |_| {
                format!("{name} is a {kind} channel, which cannot be started from outside")
            }),
            Caller::QueueManager if request.prop("qmname") == Some("") => {
                refuse(run, origin, |_| {
                    format!("{name} is a {kind} channel, which only a queue manager can start")
                })
            }
            Caller::OtherProtocol if origin.is_none() => refuse(run, None, |_| {
                format!("a new queue manager does not start its {kind} service")
            }),
            Caller::OtherProtocol if let Some(unknown) = definition.channel_type.unknown() => {
                let remedy = unknown.hole.remedy();
                unsettled(run, &format!("a channel of type `{kind}`"), &remedy, origin)
            }
            _ => Ok(Self {
                definition: Some(definition),
                is_client: caller != Caller::QueueManager,
            }),
        }
    }

    /// The attribute, unless it is blank.
    fn attribute<T: Content>(
        &self,
        attribute: fn(&Definition) -> &Attribute<T>,
        run: &mut Run<'_>,
    ) -> Option<&'m Attribute<T>> {
        let attribute = attribute(self.definition?);
        let is_blank = match doubt(attribute, "is blank") {
            Some(doubt) => run.suppose(&doubt),
            None => attribute.text().is_empty(),
        };
        (!is_blank).then_some(attribute)
    }

    pub fn has_tls(&self, run: &mut Run<'_>) -> bool {
        self.attribute(|channel| &channel.cipher, run).is_some()
    }

    /// A server channel always runs as the listener's id.
    pub fn mca_user(&self, run: &mut Run<'_>) -> Option<&'m Attribute<UserId>> {
        self.definition
            .filter(|own| !own.channel_type.is_surely(ChannelType::Server))?;
        self.attribute(|channel| &channel.mca_user, run)
    }

    /// Gives the connection its certificate, if the channel takes one and is content with it.
    pub fn handshake(
        &self,
        request: &Request,
        connection: &mut Connection<'_>,
        run: &mut Run<'_>,
    ) -> Gate<()> {
        let name = connection.channel;
        let step = |outcome: &str, rule| Step::new("tls", "certificate", outcome, rule);
        let (Some(definition), Some(cipher)) = (
            self.definition,
            self.attribute(|channel| &channel.cipher, run),
        ) else {
            if request.prop(SUBJECT.property).is_some() {
                run.record(|| step("ignored: no SSLCIPH", None));
                run.assume(|_| {
                    format!(
                        "`sslpeer` plays no part: {name} has no SSLCIPH, so it sees no certificate"
                    )
                });
            }
            return Ok(());
        };
        connection.take_certificate(request);
        let filter = self.attribute(|channel| &channel.peer, run);
        if connection.subject.is_none() {
            if filter.is_none()
                && !definition
                    .certificate_demand
                    .is(CertificateDemand::Required, run)
            {
                run.record(|| step("none, and none needed", None));
                return Ok(());
            }
            let demand = match filter {
                Some(filter) => filter.command(),
                None => definition.certificate_demand.command().or(cipher.command()),
            };
            run.record(|| step("MISSING", demand));
            return refuse(run, demand, |_| {
                format!("{name} demands a certificate, and none was given (`sslpeer=DN` gives one)")
            });
        }
        let rule = filter.and_then(|filter| filter.command());
        if let Some(filter) = filter.filter(|filter| !passes(filter, connection, run)) {
            run.record(|| step("NO MATCH", rule));
            return refuse(run, rule, |_| {
                format!(
                    "the certificate does not match the channel's own SSLPEER `{}`",
                    filter.text()
                )
            });
        }
        run.record(|| step("accepted", rule));
        Ok(())
    }

    /// An exit, or the service of another protocol, can refuse the connection or give it any id.
    pub fn foreign_code(&self, run: &mut Run<'_>) -> Gate<()> {
        if let Some(own) = self
            .definition
            .filter(|own| Caller::of(own) == Caller::OtherProtocol)
        {
            let what = format!("the {} service", own.channel_type.text());
            return unsettled(
                run,
                &what,
                "channels of this type are not modelled",
                own.span,
            );
        }
        let Some(exit) = self.attribute(|channel| &channel.security_exit, run) else {
            return Ok(());
        };
        run.record(|| Step::new("exit", "security exit", "not known", exit.command()));
        let (what, remedy) = (
            format!("security exit `{}`", exit.text()),
            "only the exit's own code can tell",
        );
        if run.suppose(&Doubt::new(
            format!("{what} steps in"),
            remedy,
            exit.command(),
        )) {
            return unsettled(run, "it", remedy, None);
        }
        Ok(())
    }
}

fn made_on_demand<'m>(mq: &'m Mq, is_client: bool, run: &mut Run<'_>) -> Option<&'m Definition> {
    let (enabled, origin) = mq.switch(|qmgr| &qmgr.auto_definition, AutoDefinition::Enabled, run);
    let model = if is_client {
        AUTO_SERVER_CONNECTION
    } else {
        AUTO_RECEIVER
    };
    let doubt = || {
        let whether = format!("CHAD(ENABLED) makes the channel from {model}");
        Doubt::new(whether, "define the channel in the files", origin)
    };
    (enabled && run.suppose(&doubt())).then(|| mq.objects.channels.get(model, run))?
}

/// That an unknown value is as `claim` says.
fn doubt<T: Content>(attribute: &Attribute<T>, claim: &str) -> Option<Doubt> {
    let unknown = attribute.unknown()?;
    Some(Doubt::new(
        format!("`{unknown}` {claim}"),
        unknown.hole.remedy(),
        attribute.parameter(),
    ))
}

fn passes(filter: &Attribute<Name>, connection: &Connection<'_>, run: &mut Run<'_>) -> bool {
    if let Some(doubt) = doubt(filter, "matches the certificate") {
        return run.suppose(&doubt);
    }
    match DistinguishedName::pattern(filter.text()) {
        Ok(pattern) => {
            let tests = pattern.tests(&SUBJECT);
            tests
                .iter()
                .all(|(field, test)| test.matches(*field, connection) == Some(true))
        }
        Err(flaw) => {
            let whether = format!("MQ lets the certificate pass SSLPEER `{}`", filter.text());
            run.suppose(&Doubt::new(whether, flaw.1, filter.command()))
        }
    }
}
