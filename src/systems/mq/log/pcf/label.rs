//! One spelling for `Queue Name`, `queueName` and `MQCA_Q_NAME`.

const LONGEST: usize = 32;

/// Without a constant's prefix, in lower case, with no blanks and with `Q` spelt out.
/// Empty if it is too long to be of interest.
pub(in crate::systems::mq::log) struct Folded {
    bytes: [u8; LONGEST],
    length: usize,
}

impl Folded {
    pub fn new(text: &str) -> Self {
        let mut folded = Self {
            bytes: [0; LONGEST],
            length: 0,
        };
        let text = text.trim_ascii().as_bytes();
        let mut words = text.split(|byte| matches!(byte, b' ' | b'_'));
        if text.starts_with(b"MQ") && text.contains(&b'_') {
            words.next();
        }
        for word in words {
            let word = if matches!(word, b"Q" | b"q") {
                b"queue"
            } else {
                word
            };
            let end = folded.length + word.len();
            let Some(room) = folded.bytes.get_mut(folded.length..end) else {
                folded.length = 0;
                break;
            };
            room.copy_from_slice(word);
            folded.length = end;
        }
        folded.bytes.make_ascii_lowercase();
        folded
    }

    fn as_bytes(&self) -> &[u8] {
        self.bytes.get(..self.length).unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(in crate::systems::mq::log) enum Key {
    MonitoringType,
    EventType,
    EventReason,
    Created,
    /// The queue manager that `amqsevt` was connected to, which need not be the one that wrote the event.
    Source,
    Qmgr,
    ConnectionId,
    User,
    Program,
    Process,
    Channel,
    Connection,
    StartDate,
    StartTime,
    Qualifier,
    Command,
    Profile,
    RecordType,
    Login,
    ClientUser,
    HostNames,
    Partner,
    Peer,
    Issuer,
    /// Opens the fields of one call.
    Call,
    Operation,
    Date,
    Time,
    Completion,
    Reason,
    Handle,
    ObjectType,
    ObjectName,
    ObjectQmgr,
    ObjectString,
    Queue,
    ProcessName,
    Namelist,
    TopicName,
    TopicString,
    TopicsTried,
    Subscription,
    Destination,
    OpenOptions,
    PutOptions,
    SubOptions,
    AlternateUser,
    DynamicName,
    ListLength,
    ResolvedQueue,
    ResolvedQmgr,
    ResolvedString,
}

impl Key {
    /// `None` for a field that does not bear on access.
    pub fn of(label: &str) -> Option<Self> {
        Some(match Folded::new(label).as_bytes() {
            b"monitoringtype" => Self::MonitoringType,
            b"eventtype" => Self::EventType,
            b"reason" | b"eventreason" => Self::EventReason,
            b"eventcreated" | b"timestamp" => Self::Created,
            b"eventsource" => Self::Source,
            b"queuemgrname" | b"queuemanager" | b"eventqueuemgr" => Self::Qmgr,
            b"connectionid" | b"correlationid" | b"correlid" => Self::ConnectionId,
            b"useridentifier" | b"userid" => Self::User,
            b"applname" | b"applicationname" => Self::Program,
            b"processid" | b"applicationpid" => Self::Process,
            b"channelname" => Self::Channel,
            b"connectionname" | b"connname" => Self::Connection,
            b"startdate" | b"intervalstartdate" => Self::StartDate,
            b"starttime" | b"intervalstarttime" => Self::StartTime,
            b"reasonqualifier" => Self::Qualifier,
            b"command" => Self::Command,
            b"authprofilename" => Self::Profile,
            b"authrectype" => Self::RecordType,
            b"cspuseridentifier" => Self::Login,
            b"clientuserid" => Self::ClientUser,
            b"connectionnamelist" => Self::HostNames,
            b"remotequeuemgrname" => Self::Partner,
            b"sslpeername" => Self::Peer,
            b"sslcertissuername" => Self::Issuer,
            b"mqioperation" | b"activitytrace" => Self::Call,
            b"operationid" => Self::Operation,
            b"operationdate" => Self::Date,
            b"operationtime" => Self::Time,
            b"compcode" | b"completioncode" => Self::Completion,
            b"reasoncode" => Self::Reason,
            b"hobj" => Self::Handle,
            b"objecttype" => Self::ObjectType,
            b"objectname" => Self::ObjectName,
            b"objectqueuemgrname" | b"destinationqueuemgr" | b"destqueuemgrname" => {
                Self::ObjectQmgr
            }
            b"objectstring" => Self::ObjectString,
            b"queuename" => Self::Queue,
            b"processname" => Self::ProcessName,
            b"namelistname" => Self::Namelist,
            b"topicname" => Self::TopicName,
            b"topicstring" => Self::TopicString,
            b"admintopicnames" => Self::TopicsTried,
            b"subname" => Self::Subscription,
            b"destination" | b"destqueuename" => Self::Destination,
            b"openoptions" | b"destopenoptions" => Self::OpenOptions,
            b"putoptions" => Self::PutOptions,
            b"suboptions" => Self::SubOptions,
            b"alternateuserid" => Self::AlternateUser,
            b"dynamicqueuename" => Self::DynamicName,
            b"recspresent" => Self::ListLength,
            b"resolvedqueuename" => Self::ResolvedQueue,
            b"resolvedqueuemgr" => Self::ResolvedQmgr,
            b"resolvedobjectstring" => Self::ResolvedString,
            _ => return None,
        })
    }

    /// Whether it tells of a trace's connection, and not of one call.
    pub fn is_of_connection(self) -> bool {
        use Key::*;
        matches!(
            self,
            Qmgr | User | Program | Process | Channel | Connection | StartDate | StartTime
        )
    }
}
