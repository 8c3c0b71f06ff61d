//! The questions that the broker asks its ACL. A rule about any other is never consulted.

use std::fmt;

use crate::model::Request;

/// An action on a kind of object.
#[derive(Debug)]
pub(super) struct Lookup {
    pub action: &'static str,
    pub object: &'static str,
    /// The properties that are presented together. A rule must keep within one list.
    pub forms: &'static [Form],
}

pub(super) type Form = &'static [&'static str];

const fn lookup(action: &'static str, object: &'static str, forms: &'static [Form]) -> Lookup {
    Lookup {
        action,
        object,
        forms,
    }
}

const BINDING: Form = &["queuename", "routingkey"];
const EXCHANGE: Form = &["type", "alternate", "durable", "autodelete"];

/// All but `create connection`, which has rules and an order of its own. The busiest come first.
#[rustfmt::skip]
pub(super) static LOOKUPS: [Lookup; 19] = [
    lookup("publish", "exchange", &[&["routingkey"]]),
    lookup("consume", "queue", &[&[]]),
    lookup("create", "queue", &[&[
        "alternate", "durable", "exclusive", "autodelete", "policytype", "paging", "maxqueuesize",
        "maxqueuecount", "maxfilecount", "maxfilesize", "maxpages", "maxpagefactor",
    ]]),
    lookup("bind", "exchange", &[BINDING]),
    lookup("unbind", "exchange", &[BINDING]),
    lookup("access", "queue", &[&[], &[
        "alternate", "durable", "exclusive", "autodelete", "policytype", "maxqueuesize",
        "maxqueuecount",
    ]]),
    lookup("access", "exchange", &[&[], BINDING, EXCHANGE]),
    lookup("create", "exchange", &[EXCHANGE]),
    lookup("delete", "queue", &[&["alternate", "durable", "exclusive", "autodelete", "policytype"]]),
    lookup("delete", "exchange", &[&["type", "alternate", "durable"]]),
    lookup("purge", "queue", &[&[]]),
    lookup("move", "queue", &[&["queuename"]]),
    lookup("redirect", "queue", &[&["queuename"]]),
    lookup("reroute", "queue", &[&["exchangename"]]),
    lookup("access", "method", &[&["schemapackage", "schemaclass"]]),
    lookup("access", "query", &[&["schemaclass"]]),
    lookup("access", "broker", &[&[]]),
    lookup("update", "broker", &[&[]]),
    lookup("create", "link", &[&[]]),
];

/// Every property of a request.
pub(super) const PRESENTED: &[&str] = &[
    "routingkey",
    "queuename",
    "alternate",
    "durable",
    "exclusive",
    "autodelete",
    "policytype",
    "paging",
    "maxqueuesize",
    "maxqueuecount",
    "maxfilecount",
    "maxfilesize",
    "maxpages",
    "maxpagefactor",
    "type",
    "exchangename",
    "schemapackage",
    "schemaclass",
];

pub(super) const POLICY_TYPES: &[&str] = &["reject", "ring", "self-destruct"];

pub(super) fn is_flag(property: &str) -> bool {
    matches!(property, "durable" | "exclusive" | "autodelete" | "paging")
}

pub(super) fn is_number(property: &str) -> bool {
    property.starts_with("max")
}

/// The defaults that no option of the broker changes.
pub(super) fn fixed_default(property: &str) -> Option<&'static str> {
    match property {
        "alternate" => Some(""),
        "policytype" => Some("reject"),
        "maxfilecount" => Some("8"),
        "maxfilesize" => Some("24"),
        "maxpages" => Some("4"),
        "maxpagefactor" => Some("1"),
        _ => is_flag(property).then_some("false"),
    }
}

/// The flag without which a new queue has no such property.
pub(super) fn prerequisite(property: &str) -> Option<&'static str> {
    match property {
        "maxfilecount" | "maxfilesize" => Some("durable"),
        "maxpages" | "maxpagefactor" => Some("paging"),
        _ => None,
    }
}

/// Each number of a request, and how the names of its two limits start.
const MEASURES: [(&str, &str); 6] = [
    ("maxqueuesize", "queuemaxsize"),
    ("maxqueuecount", "queuemaxcount"),
    ("maxfilesize", "filemaxsize"),
    ("maxfilecount", "filemaxcount"),
    ("maxpages", "pages"),
    ("maxpagefactor", "pagefactor"),
];

/// The property of a request that a rule's property looks at.
pub(super) fn presented_as(key: &'static str) -> &'static str {
    let stem = key
        .strip_suffix("upperlimit")
        .or(key.strip_suffix("lowerlimit"));
    let measure = stem.and_then(|stem| MEASURES.iter().find(|(_, start)| *start == stem));
    measure.map_or(key, |(property, _)| property)
}

/// How the names of the limits on this number start.
pub(super) fn limit_stem(property: &'static str) -> &'static str {
    let measure = MEASURES.iter().find(|(number, _)| *number == property);
    measure.map_or(property, |(_, stem)| stem)
}

/// The object of the first phase, in the proposal QPID-6279.
pub(super) const PRECONNECTION: &str = "preconnection";

pub(super) fn is_preconnection(request: &Request) -> bool {
    request.object_type == PRECONNECTION && request.action == "create"
}

pub(super) fn is_connection(request: &Request) -> bool {
    request.object_type == "connection" && request.action == "create"
}

/// A hint at the objects that the broker checks `action` on.
pub(super) fn goes_with(action: &str) -> String {
    let lookups = LOOKUPS.iter().filter(|lookup| lookup.action == action);
    let mut objects: Vec<_> = lookups.map(|lookup| lookup.object).collect();
    if action == "create" {
        objects.extend(["connection", PRECONNECTION]);
    }
    format!("`{action}` goes with: {}", objects.join(", "))
}

/// As a rule spells it.
impl fmt::Display for Lookup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.action, self.object)
    }
}

impl Lookup {
    /// Whether a rule with this action and object speaks of it.
    pub fn is_named_by(&self, action: &str, object: &str) -> bool {
        (action == self.action || action == "all") && (object == self.object || object == "all")
    }

    pub fn is(&self, action: &str, object: &str) -> bool {
        self.action == action && self.object == object
    }

    pub fn presents(&self, property: &str) -> bool {
        self.forms.iter().any(|form| form.contains(&property))
    }

    /// Whether a rule with these properties can ever match. `name` always can.
    pub fn fits(&self, keys: impl Iterator<Item = &'static str> + Clone) -> bool {
        let within = |form: Form, key| key == "name" || form.contains(&presented_as(key));
        let mut forms = self.forms.iter();
        forms.any(|form| keys.clone().all(|key| within(form, key)))
    }

    /// Whether the broker fills in the properties that a client leaves out.
    pub fn has_defaults(&self) -> bool {
        matches!(self.action, "create" | "delete")
    }

    /// A client that declares a queue with a size or count of 0 asks for one without a bound.
    pub fn zero_is_unlimited(&self, property: &str) -> bool {
        self.action == "create" && property.starts_with("maxqueue")
    }

    /// The others are always asked with an empty name.
    pub fn has_name(&self) -> bool {
        !matches!(self.object, "broker" | "link")
    }

    /// Whether it may come without properties, as an AMQP 0-10 query does.
    pub fn may_be_bare(&self) -> bool {
        self.forms.len() > 1
    }
}
