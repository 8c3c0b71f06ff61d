//! A request as a client's operation: what else the broker checks for it, and how to ask a live one.

use super::Qpid;
use super::lookup::{is_connection, is_preconnection};
use crate::model::{Need, Related, Request};

/// A management method on which `access method` is the only check.
pub(super) struct Method {
    pub name: &'static str,
    /// Its package is named after it.
    class: &'static str,
    /// What its caller can do, to follow "may".
    pub means: &'static str,
}

#[rustfmt::skip]
pub(super) const ADMINISTRATIVE_METHODS: [Method; 3] = [
    Method { name: "shutdown", class: "broker", means: "shut the broker down" },
    Method { name: "connect", class: "broker", means: "make a federation link" },
    Method { name: "reloadACLFile", class: "acl", means: "reload the ACL file" },
];

impl Method {
    pub fn call(&self, user: &str) -> Request {
        Request::new(user, "access", "method", self.name)
            .property("schemapackage", &format!("org.apache.qpid.{}", self.class))
            .property("schemaclass", self.class)
    }
}

/// The management method that makes this lookup, where nothing else does, and its class.
fn method_of(action: &str) -> Option<(&'static str, &'static str)> {
    match action {
        "move" => Some(("queueMoveMessages", "broker")),
        "redirect" => Some(("queueRedirect", "broker")),
        "reroute" => Some(("reroute", "queue")),
        "update" => Some(("setTimestampConfig", "broker")),
        _ => None,
    }
}

pub(super) fn related(qpid: &Qpid, request: &Request) -> Vec<Related> {
    let mut related = Vec::new();
    if is_preconnection(request) {
        return related;
    }
    let mut add = |need, request, why| related.push(Related { request, why, need });
    let quota = qpid.connection_quotas.of(request);
    let has_no_quota = quota.is_some_and(|quota| quota.amount == 0);
    // Without an address, the answer would be unknown for any file that has host rules.
    if !is_connection(request) && (request.host.is_some() || has_no_quota) {
        let connect = request.asking("create", "connection", "");
        add(Need::Always, connect, "every client connects first");
    }
    let node = match (&*request.action, &*request.name, request.prop("routingkey")) {
        ("publish", "", Some(queue)) | ("consume", queue, _) => Some((queue, "queue", "exchange")),
        ("publish" | "bind", exchange, _) => Some((exchange, "exchange", "queue")),
        _ => None,
    };
    if let Some((address, kind, other)) = node.filter(|(address, ..)| !address.is_empty()) {
        let why = "most clients look an address up before they use it";
        add(Need::Perhaps, request.asking("access", kind, address), why);
        let why = "a client that is not told the kind of node tries both";
        add(Need::Perhaps, request.asking("access", other, address), why);
    }
    if let ("bind", Some(queue)) = (&*request.action, request.prop("queuename")) {
        let mut create = request.asking("create", "queue", queue);
        create.set_prop("exclusive", "true");
        create.set_prop("autodelete", "true");
        add(
            Need::Perhaps,
            create,
            "a subscriber makes a queue of its own",
        );
        let consume = request.asking("consume", "queue", queue);
        add(
            Need::Perhaps,
            consume,
            "a subscriber reads the queue that it binds",
        );
    }
    if let Some((method, class)) = method_of(&request.action) {
        let mut call = request.asking("access", "method", method);
        call.set_prop("schemapackage", "org.apache.qpid.broker");
        call.set_prop("schemaclass", class);
        add(
            Need::Perhaps,
            call,
            "this is done through a management method",
        );
    }
    related
}

/// A call of the ACL module's own management method, to be typed into `qpid-tool`.
pub(super) fn confirmation(request: &Request) -> Option<String> {
    let (user, name, props) = (&request.user, &request.name, &request.props);
    let values = props.iter().map(|(_, value)| value);
    let mut letters = values.chain([user, name]).flat_map(|word| word.chars());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@._-/*#:".contains(c);
    // The methods know nothing of connections, and `qpid-tool` evaluates what it is given.
    if is_connection(request)
        || is_preconnection(request)
        || user.is_empty()
        || !letters.all(is_plain)
    {
        return None;
    }
    let call = match (&*request.action, &request.object_type) {
        ("publish", _) => {
            let key = request.prop("routingkey").unwrap_or_default();
            format!("LookupPublish '{user}' '{name}' '{key}'")
        }
        (action, object) => {
            let pairs = props.iter().map(|(key, text)| format!("'{key}':'{text}'"));
            let map = pairs.collect::<Vec<_>>().join(",");
            format!("Lookup '{user}' {action} {object} '{name}' {{{map}}}")
        }
    };
    Some(format!("qpid-tool BROKER\nlist acl\ncall ID {call}"))
}
