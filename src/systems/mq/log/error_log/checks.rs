//! The check that a message is about.
//!
//! The text is translated, so the inserts come first, and then what stands in quotes.

use super::message::Fields;
use super::quotes::{self, quoted};
use crate::broker::log::Check;
use crate::broker::log::fields::{after, before, bracketed, filled, word_after};
use crate::syntax::text::before_any;
use crate::systems::mq::log::clues::{
    ASSERTED, BLOCKED_ADDRESS, CLIENT, CUT_NAME, DISPLAY, FINAL_ID, LOGIN, REASON, TOPIC_STRING,
};

impl Fields<'_> {
    /// The reason code of an AMQ9557, unless it is that of a refusal.
    pub fn other_reason(&self) -> Option<String> {
        let code = |text: &str| {
            let words = text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty());
            let is_code =
                |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
            filled(words.take(6).find(is_code))
        };
        let in_json = || {
            code(before_any(
                after(self.whole, "\"ibm_arithInsert2\"")?,
                &[',', '}'],
            ))
        };
        let in_text = || code(after(&self.text, "CompCode").or(after(&self.text, "Reason "))?);
        let reason = bracketed(self.whole, "ArithInsert2").and_then(code);
        let reason = reason.or_else(in_json).or_else(in_text)?;
        (reason != "2035").then_some(reason)
    }

    pub fn failed_user(&self) -> Check {
        let mut check = Check {
            user: self.value(1),
            ..Check::refused(Some("connect"), Some("qmgr"))
        };
        let told = |mark| filled(quoted(after(&self.text, mark)?).next());
        let login = self.login();
        let asserted = self.insert(3).or_else(|| told("in the UID header was"));
        let reason = self.other_reason();
        // With another reason, the log does not say what the rules would have decided.
        check.allowed = reason.is_none().then_some(false);
        check.remark = (asserted.as_ref())
            .filter(|asserted| check.user.as_ref() != Some(asserted))
            .map(|asserted| format!("the client asserted {asserted}"));
        check.add_clue(CLIENT, Some("yes"));
        check.add_clue(LOGIN, login.as_deref());
        check.add_clue(ASSERTED, asserted.as_deref());
        check.add_clue(REASON, reason.as_deref());
        check
    }

    pub fn object(&self, id: &str) -> Check {
        let sentence = before(&self.text, "EXPLANATION");
        let object = self.insert(2).or_else(|| unquoted_object(sentence));
        // The user may have no quotes, and then the object has the first.
        let told = || filled(quoted(after(sentence, " authority to")?).next());
        let object = object
            .or_else(|| quotes::broken_name(after(sentence, " object")?))
            .or_else(told)
            .or_else(|| filled(quoted(sentence).nth(1)))
            .or_else(|| bare_object(sentence));
        let typed = object
            .as_deref()
            .and_then(|object| object.strip_suffix(']')?.rsplit_once('['));
        let (name, object_type) = match typed {
            _ if id == TOPIC_STRING => (object, Some("topic".to_owned())),
            Some((name, word)) => (
                filled(Some(quotes::name(name.trim()))),
                Some(word.to_ascii_lowercase()),
            ),
            None => (filled(object.as_deref().map(quotes::name)), None),
        };
        let explained = || {
            let text = self.text.replace("/ ", "/");
            let listed = |mark| filled(word_after(&text, mark));
            listed("are unauthorized: ").or_else(|| listed("were requested: "))
        };
        let implied = if id == DISPLAY { "dsp" } else { "" };
        let listed = self.insert(3).or_else(explained);
        let words = listed
            .as_deref()
            .unwrap_or(implied)
            .split(['/', ' ', '.', ',']);
        let is_action =
            |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase());
        Check {
            user: self
                .insert(1)
                .or_else(|| entity(sentence))
                .or_else(|| self.value(1)),
            actions: words.filter(is_action).map(str::to_owned).collect(),
            object_type,
            name,
            ..Check::refused(None, None)
        }
    }

    pub fn channel(&self, id: &str) -> Check {
        let mut check = Check::refused(Some("connect"), Some("channel"));
        let (name, peer) = match id {
            BLOCKED_ADDRESS => (None, self.value(1)),
            _ => (self.value(1), self.value(2)),
        };
        check.name = filled(name.as_deref().map(quotes::name));
        // The peer is an address, a name, or `name (address)`.
        let is_address = |part: &&str| part.parse::<std::net::IpAddr>().is_ok();
        let parts = peer.iter().flat_map(|peer| peer.split([' ', '(', ')']));
        let (addresses, names): (Vec<_>, Vec<_>) =
            parts.filter(|part| !part.is_empty()).partition(is_address);
        check.address = filled(addresses.first().copied())
            .or_else(|| self.field("RemoteHost", "ibm_remoteHost"));
        let inserted = self.insert(3);
        let active = inserted.as_deref().unwrap_or(&self.text);
        let value = |key| bracketed(active, key).filter(|value| !value.is_empty());
        check.user = filled(value("CLNTUSER"));
        let hostname = value("ADDRESS").or(names.first().copied());
        check.set("hostname", hostname.filter(|name| !is_address(name)));
        check.set("qmname", value("QMNAME"));
        let mut is_cut = false;
        for key in ["SSLPEER", "SSLCERTI"] {
            let Some(name) = value(key) else { continue };
            let is_closed =
                after(active, name).is_some_and(|rest| rest.trim_start().starts_with(')'));
            // Of a name that is cut short, the attributes before the last are whole.
            let cut = before(name, "'.").rsplit_once(',').map(|(whole, _)| whole);
            let name = if is_closed { Some(name) } else { cut };
            check.set(&key.to_ascii_lowercase(), name);
            is_cut |= !is_closed;
        }
        check.add_clue(FINAL_ID, value("MCAUSER"));
        check.add_clue(CUT_NAME, is_cut.then_some("yes"));
        check.remark = match value("MCAUSER") {
            _ if is_cut => Some("the certificate's name is longer than it shows".to_owned()),
            Some(user) if check.user.as_deref() != Some(user) => {
                Some(format!("the channel would have run as {user}"))
            }
            _ => None,
        };
        check
    }
}

/// The user of an English message, whichever of its quotes are left.
fn entity(sentence: &str) -> Option<String> {
    let (name, _) = after(sentence, "Entity ")?.split_once(" has insufficient")?;
    filled(Some(name.trim_matches(['\'', '"', ' ', '*'])))
}

/// `NAME [type]`, where no quotes set it apart.
fn unquoted_object(sentence: &str) -> Option<String> {
    let (typed, _) = sentence.split_once(']')?;
    let (start, word) = typed.rsplit_once(" [")?;
    let name = start.trim_end_matches('\'').rsplit([' ', '\'']).next()?;
    let is_type = word.chars().all(char::is_alphabetic);
    is_type.then(|| format!("{name} [{word}]"))
}

/// A name with neither quotes nor a type.
fn bare_object(sentence: &str) -> Option<String> {
    let rest = after(sentence, "topic string ").or_else(|| after(sentence, " object "))?;
    filled(Some(
        before(rest, ". ")
            .trim()
            .trim_end_matches('.')
            .trim_matches(['\'', '"']),
    ))
}
