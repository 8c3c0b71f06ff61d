//! Distinguished names (RFC 4514).

use crate::model::Name;
use crate::source::substring;

/// In lower case, without blanks around its commas and equals signs, and with one spelling of each escape.
pub(crate) fn normal_form(name: &str) -> Name {
    let name = match name.contains('\\') {
        true => without_hex(name).to_lowercase(),
        false => name.to_lowercase(),
    };
    let mut normal = String::with_capacity(name.len());
    for piece in name.split_inclusive([',', '=']) {
        let is_escaped = normal.ends_with("\\,");
        let text = piece.trim_end_matches([',', '=']);
        normal.push_str(if is_escaped {
            text.trim_end()
        } else {
            text.trim()
        });
        normal.push_str(substring(piece, text.len()..));
    }
    normal.into()
}

/// `\2C` to `\,`, and `\C3\A9` to `é`.
fn without_hex(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    let digit = |byte: &u8| u8::try_from(char::from(*byte).to_digit(16)?).ok();
    loop {
        rest = match rest {
            [b'\\', high, low, after @ ..]
                if let (Some(high), Some(low)) = (digit(high), digit(low)) =>
            {
                let byte = high * 16 + low;
                bytes.extend(b",+\"\\<>;".contains(&byte).then_some(b'\\'));
                bytes.push(byte);
                after
            }
            [b'\\', escaped, after @ ..] => {
                bytes.extend([b'\\', *escaped]);
                after
            }
            [byte, after @ ..] => {
                bytes.push(*byte);
                after
            }
            [] => return String::from_utf8(bytes).unwrap_or_else(|_| name.to_owned()),
        };
    }
}

/// The first `attribute=value` of a name.
pub(super) fn first_part(name: &str) -> &str {
    let mut commas = name.match_indices(',').map(|(at, _)| at);
    let end = commas.find(|at| !substring(name, ..*at).ends_with('\\'));
    substring(name, ..end.unwrap_or(name.len()))
}

/// Both are in normal form. Every name is under the empty base.
pub(super) fn is_under(name: &str, base: &str) -> bool {
    name.strip_suffix(base).is_some_and(|front| {
        base.is_empty() || front.is_empty() || (front.ends_with(',') && !front.ends_with("\\,"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_have_one_form() {
        let form = normal_form("CN=Doe\\2C Ren\\C3\\A9 , O = Firm");
        assert_eq!(form, normal_form("cn=doe\\, rené,o=firm"));
        assert_eq!(first_part(&form), "cn=doe\\, rené");
        assert!(is_under(&form, "o=firm"));
        assert!(!is_under("cn=a,co=firm", "o=firm"));
    }
}
