//! The words that make a request.

use std::net::IpAddr;

use jiff::civil::Date;

use crate::broker::Policy;
use crate::load::words;
use crate::model::{Request, RequestError};

#[derive(clap::Args)]
#[command(next_help_heading = "Who asks")]
pub(super) struct WhoArgs {
    /// The user; on a channel, the id that the client asserts
    #[arg(short, long, value_name = "ID")]
    user: Option<String>,
    /// A group or role of the user; repeat it, or give '' for none. Alone, it asks about any member
    #[arg(short, long = "group", value_name = "GROUP")]
    groups: Vec<String>,
    /// The ACF2 UID string, if it is not the logonid
    #[arg(long, value_name = "STRING")]
    uid: Option<String>,
    /// The client's IP address
    #[arg(long, value_name = "ADDRESS", value_parser = words::address)]
    host: Option<IpAddr>,
    /// The day to ask about [default: today]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = words::date)]
    date: Option<Date>,
    /// Admit the client on this MQ channel first, and ask about the id that it runs as
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// For reach and administer, the queue manager that the user is connected to [default: that of -m]
    #[arg(long, value_name = "QMGR")]
    from: Option<String>,
}

impl WhoArgs {
    /// A request that lacks only its question.
    pub fn asker(&self) -> Result<Request, RequestError> {
        let request = self.given();
        words::require_asker(&request)?;
        Ok(request)
    }

    /// What the flags say, which may be nothing.
    pub fn given(&self) -> Request {
        let mut request = Request {
            user: self.user.as_deref().unwrap_or_default().into(),
            uid: self.uid.as_deref().map(Into::into),
            host: self.host,
            date: self.date,
            channel: self.channel.as_deref().map(Into::into),
            from: self.from.as_deref().map(Into::into),
            ..Request::default()
        };
        for group in &self.groups {
            request.add_group(group);
        }
        request
    }

    /// A normalized request for each action of `ACTION TYPE [NAME] [KEY=VALUE]...`.
    pub fn requests(
        &self,
        policy: &Policy,
        question: &[String],
    ) -> Result<Vec<Request>, RequestError> {
        let system = policy.system();
        let who = Request {
            from: None,
            ..self.given()
        };
        let request = words::with_question(who, question, system.properties())?;
        if system.needs_asker(&request) {
            words::require_asker(&request)?;
        }
        words::each_action(&request)
            .map(|each| Ok(system.normalize(&each)?.into_owned()))
            .collect()
    }
}
