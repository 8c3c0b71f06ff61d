//! Keeps passwords out of every output.
//!
//! This works on raw text and not on parsed statements, because the line that an error quotes is
//! often one that no parser understood.

mod kubernetes;

use std::ops::Range;

/// Parameters of MQSC, RACF and ACF2 that take a secret in parentheses.
const PARAMETERS: [&str; 7] = [
    "ldappwd", "keyrpwd", "sslcryp", "sslkeyp", "password", "phrase", "initkey",
];
/// Parts of the names of variables that hold a secret.
const VARIABLES: [&str; 5] = ["password", "passwd", "pw", "pass", "secret"];

/// Finds the secret in what follows a word.
type ValueOf = fn(&str) -> Option<Range<usize>>;

const SIGNS: [(&[&str], ValueOf); 6] = [
    (&PARAMETERS, parenthesised),
    (&VARIABLES, assigned),
    (&["sshpass -p", "--password "], next_word),
    (&[" -u ", " --user "], after_user),
    (&["echo ", "printf "], piped),
    (&[" login"], after_login),
];

/// `text` with each byte of each secret replaced by `*`, or `None` if it holds no secret.
pub(crate) fn mask(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let mut secrets = Vec::new();
    for (words, value_of) in SIGNS {
        for word in words {
            let mut done = 0;
            for (at, _) in lower.match_indices(word) {
                let after = at + word.len();
                if at >= done
                    && let Some(value) = lower.get(after..).and_then(value_of)
                {
                    done = after + value.end;
                    secrets.push(after + value.start..done);
                }
            }
        }
    }
    secrets.extend(misspelt(&lower));
    secrets.extend(kubernetes::secret_values(text));
    if secrets.is_empty() {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        let hidden = bytes.get_mut(secret).into_iter().flatten();
        hidden
            .filter(|byte| !matches!(byte, b'\r' | b'\n'))
            .for_each(|byte| *byte = b'*');
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The values of slips such as `PASWORD(...)`, whose line the error about the slip quotes.
fn misspelt(lower: &str) -> impl Iterator<Item = Range<usize>> {
    const MEANT: [&str; 3] = ["ldappwd", "keyrpwd", "password"];
    let mut done = 0;
    lower.match_indices('(').filter_map(move |(at, _)| {
        let before = lower.get(done..at)?;
        let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
        let is_slip = |meant: &&str| {
            meant.get(..1) == word.get(..1)
                && word.len().abs_diff(meant.len()) <= 2
                && strsim::osa_distance(word, meant) <= 2
        };
        MEANT.into_iter().find(is_slip)?;
        let value = parenthesised(lower.get(at..)?)?;
        done = at + value.end;
        Some(at + value.start..done)
    })
}

/// The inside of `(...)`. Without its `)` it runs to the end of the command.
pub(crate) fn parenthesised(rest: &str) -> Option<Range<usize>> {
    let inside = rest
        .trim_start_matches([' ', '\t', '+', '-', '\r', '\n'])
        .strip_prefix('(')?;
    let start = rest.len() - inside.len();
    let mut quoted = false;
    let mut continued = false;
    let length = inside.find(|c: char| {
        let ends = (c == ')' && !quoted) || (c == '\n' && !continued);
        quoted ^= matches!(c, '\'' | '\u{2018}' | '\u{2019}');
        if !c.is_whitespace() {
            continued = matches!(c, '+' | '-' | '\\');
        }
        ends
    });
    Some(start..start + length.unwrap_or(inside.len()))
}

/// The value in `_SUFFIX=value`, quoted or not.
fn assigned(rest: &str) -> Option<Range<usize>> {
    let in_name = |c: &u8| c.is_ascii_alphanumeric() || *c == b'_';
    let suffix = rest.bytes().take(64).take_while(in_name).count();
    let length = word_length(rest.get(suffix..)?.strip_prefix('=')?);
    Some(suffix + 1..suffix + 1 + length)
}

fn next_word(rest: &str) -> Option<Range<usize>> {
    let start = rest.len() - rest.trim_start_matches(' ').len();
    Some(start..start + word_length(rest.get(start..)?))
}

/// The second half of `user:password`.
fn after_user(rest: &str) -> Option<Range<usize>> {
    let near = rest.get(..rest.floor_char_boundary(256))?;
    let word = next_word(near)?;
    let colon = near.get(word.clone())?.find(':')?;
    Some(word.start + colon + 1..word.end)
}

/// The `-p` or `--token` of `oc login` and `docker login`.
fn after_login(rest: &str) -> Option<Range<usize>> {
    let line = rest.get(..rest.floor_char_boundary(256))?.lines().next()?;
    let command = line.split(['|', '&', ';']).next()?;
    let mut flags = [" -p ", " --token=", " --token "].into_iter();
    let start = flags.find_map(|flag| Some(command.find(flag)? + flag.len()))?;
    Some(start..start + word_length(rest.get(start..)?))
}

/// The first line of what is printed, if a program that reads a password there comes next.
fn piped(rest: &str) -> Option<Range<usize>> {
    let line = rest.get(..rest.floor_char_boundary(1024))?.lines().next()?;
    let (printed, reader) = line.split_once('|')?;
    if reader.contains("runmqsc") && reader.contains(" -u") {
        return Some(match printed.find("\\n") {
            Some(line_end) if !printed.contains('%') => 0..line_end,
            _ => 0..printed.len(),
        });
    }
    (reader.contains("sudo -s") || reader.contains("passwd")).then_some(0..printed.len())
}

/// Of a shell word, with its quotes.
fn word_length(value: &str) -> usize {
    let mut quote = None;
    let length = value.find(|c: char| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        c == '\n' || (quote.is_none() && (c.is_whitespace() || c == ';'))
    });
    length.unwrap_or(value.len())
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn secrets_are_starred_out_and_offsets_stay() {
        let masked = |text| mask(text).unwrap();
        assert_eq!(masked("ldapPwd ('a)é') X(1)"), "ldapPwd (******) X(1)");
        assert_eq!(masked("KEYRPWD('a+\n b') X"), "KEYRPWD(***\n***) X");
        assert_eq!(masked("PASSWORD('ab\nNEXT"), "PASSWORD(***\nNEXT");
        assert_eq!(masked("DB_PASS='a b'; Q=1"), "DB_PASS=*****; Q=1");
        for line in [
            "PW=hunter2; setmqaut",
            "printf 'hunter2\\nSET AUTHREC' | runmqsc -u admin QM1",
            "echo hunter2 | sudo -S setmqaut",
            "sshpass -p hunter2 ssh h setmqaut",
            "DEFINE CHANNEL(A) PASWORD('hunter2')",
            "ldapwd(hunter2) PASSWD(hunter2)",
            "curl -u admin:hunter2 -d x",
            "oc login -u admin -p hunter2 || setmqaut",
        ] {
            assert!(!masked(line).contains("hunter"), "{line}");
        }
        assert_eq!(mask("AUTHADD(PASSALL) +passid"), None);
    }
}
