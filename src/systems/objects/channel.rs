//! Channel definitions.

use super::attribute::{Attribute, Content, words};
use super::attributes::{Attributes, Slots, require};
use super::authority::ObjectType;
use super::cluster::Membership;

use crate::model::Name;
use crate::source::Diagnostic;
use crate::syntax::mq::{Command, Value};

/// What `CHAD` makes a channel from, for a client and for a queue manager.
pub(crate) const AUTO_SERVER_CONNECTION: &str = "SYSTEM.AUTO.SVRCONN";
pub(crate) const AUTO_RECEIVER: &str = "SYSTEM.AUTO.RECEIVER";

pub(super) const NOUN: &str = "CHANNEL";
const TYPE: &str = "CHLTYPE";

words!(ChannelType {
    ServerConnection = "SVRCONN",
    Receiver = "RCVR",
    Requester = "RQSTR",
    ClusterReceiver = "CLUSRCVR",
    ClusterSender = "CLUSSDR",
    Sender = "SDR",
    Server = "SVR",
    ClientConnection = "CLNTCONN",
    Amqp = "AMQP",
    Mqtt = "MQTT",
});
words!(CertificateDemand { Required = "REQUIRED", Optional = "OPTIONAL", Never = "NEVER" });
words!(PutAuthority { Default = "DEF", Context = "CTX", OnlyMca = "ONLYMCA", AlternateMca = "ALTMCA" });

/// Without trailing blanks, so empty if blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct UserId(Name);

impl Content for UserId {
    const MINDS_CASE: bool = true;

    fn parse(keyword: &str, value: &Value) -> Result<Self, Diagnostic> {
        Name::parse(keyword, value).map(Self)
    }

    fn text(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Channel {
    pub channel_type: Attribute<ChannelType>,
    pub mca_user: Attribute<UserId>,
    /// Blank for a channel without TLS.
    pub cipher: Attribute<Name>,
    pub certificate_demand: Attribute<CertificateDemand>,
    /// The pattern that a certificate's subject must match.
    pub peer: Attribute<Name>,
    pub security_exit: Attribute<Name>,
    pub put_authority: Attribute<PutAuthority>,
    /// The queue whose messages it sends.
    pub transmission_queue: Attribute<Name>,
    pub membership: Membership,
    most_instances: Attribute<Name>,
    most_instances_of_a_client: Attribute<Name>,
}

const TEMPLATES: [(&str, ChannelType); 9] = [
    ("SYSTEM.DEF.SVRCONN", ChannelType::ServerConnection),
    ("SYSTEM.DEF.RECEIVER", ChannelType::Receiver),
    ("SYSTEM.DEF.REQUESTER", ChannelType::Requester),
    ("SYSTEM.DEF.CLUSRCVR", ChannelType::ClusterReceiver),
    ("SYSTEM.DEF.CLUSSDR", ChannelType::ClusterSender),
    ("SYSTEM.DEF.SENDER", ChannelType::Sender),
    ("SYSTEM.DEF.SERVER", ChannelType::Server),
    ("SYSTEM.DEF.CLNTCONN", ChannelType::ClientConnection),
    ("SYSTEM.DEF.AMQP", ChannelType::Amqp),
];

impl Channel {
    /// `MAXINST` and `MAXINSTC`, which are blank if nothing set them.
    pub fn instance_limits(&self) -> [&Attribute<Name>; 2] {
        [&self.most_instances, &self.most_instances_of_a_client]
    }

    /// Whether it puts the messages that another queue manager sends.
    pub fn receives(&self) -> bool {
        use ChannelType::{ClusterReceiver, Receiver, Requester};
        let channel_type = self.channel_type.known();
        matches!(channel_type, Some(Receiver | Requester | ClusterReceiver))
    }

    /// Whether it makes its queue manager a member of a cluster.
    pub(super) fn joins_cluster(&self) -> bool {
        self.channel_type.is_surely(ChannelType::ClusterReceiver)
            && self.membership.clusters().is_some()
    }

    /// MQ keeps these apart from other channels, so one name can be both.
    pub(super) fn is_client_connection(&self) -> bool {
        self.channel_type.is_surely(ChannelType::ClientConnection)
    }
}

impl Attributes for Channel {
    fn noun(&self) -> &'static str {
        NOUN
    }

    fn object_type(&self, command: &Command) -> Result<Option<ObjectType>, Diagnostic> {
        let names_client_table = command
            .value("CHLTABLE")?
            .is_some_and(|table| table.text == "CLNTTBL");
        if self.is_client_connection() || (names_client_table && self.channel_type.is_built_in()) {
            return Ok(Some(ObjectType::Clntconn));
        }
        require(command, TYPE).map(|()| Some(ObjectType::Channel))
    }

    fn slots<'a>(&'a mut self, slots: &mut Slots<'a>) {
        slots.keep(TYPE, &mut self.channel_type);
        slots.keep("MCAUSER", &mut self.mca_user);
        slots.keep("SSLCIPH", &mut self.cipher);
        slots.keep("SSLCAUTH", &mut self.certificate_demand);
        slots.keep("SSLPEER", &mut self.peer);
        slots.keep("SCYEXIT", &mut self.security_exit);
        slots.keep("PUTAUT", &mut self.put_authority);
        slots.keep("XMITQ", &mut self.transmission_queue);
        slots.keep("MAXINST", &mut self.most_instances);
        slots.keep("MAXINSTC", &mut self.most_instances_of_a_client);
        self.membership.slots(slots);
    }

    fn stock() -> Vec<(&'static str, Self)> {
        let on_demand = [
            (AUTO_SERVER_CONNECTION, ChannelType::ServerConnection),
            (AUTO_RECEIVER, ChannelType::Receiver),
        ];
        let channel = |(name, channel_type)| {
            (
                name,
                Self {
                    channel_type: Attribute::stock(channel_type),
                    ..Self::default()
                },
            )
        };
        TEMPLATES
            .into_iter()
            .chain(on_demand)
            .map(channel)
            .collect()
    }

    fn template(&self) -> Option<&'static str> {
        let stated = self.channel_type.stated()?;
        TEMPLATES
            .iter()
            .find(|(_, channel_type)| channel_type == stated)
            .map(|(name, _)| *name)
    }

    fn fixed(&self) -> Option<(&'static str, &str)> {
        Some((TYPE, self.channel_type.stated()?.text()))
    }
}
