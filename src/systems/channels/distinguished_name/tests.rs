use proptest::prelude::*;

use super::*;

fn matches(pattern: &str, subject: &str) -> bool {
    let subject = DistinguishedName::of_certificate(subject).unwrap();
    let tests = DistinguishedName::pattern(pattern).unwrap().tests(&SUBJECT);
    tests.iter().all(|(field, pattern)| {
        let value = subject.value(&SUBJECT, field.label()).unwrap();
        pattern.matches(*field, &[(*field, value)]) == Some(true)
    })
}

#[test]
fn separators_quotes_and_spellings() {
    assert!(matches("O=Acme Ltd; CN=till*", "CN=Till07,O=ACME LTD,C=GB"));
    assert!(matches(r#"O="Acme, Inc.""#, r"CN=a, O=Acme\, Inc."));
    assert!(!matches(r#"O=" Acme""#, "O=Acme"));
    assert!(matches("SP=Kent,E=a@b", "ST = kent, emailAddress = A@B"));
    assert!(!matches("CN=*", "O=Acme"));
}

#[test]
fn an_asterisk_is_a_wildcard_only_at_an_end() {
    assert!(matches("CN=*b*", "CN=abc"));
    assert!(!matches("CN=a*c", "CN=abc"));
    assert!(matches("CN=a*c", "CN=a*c"));
    assert!(!matches(r"CN=\*.example.com", "CN=a.example.com"));
    assert!(matches(r"CN=\*.example.com", "CN=*.example.com"));
    assert!(!matches(r"CN=a\*", "CN=ab"));
}

#[test]
fn units_align_at_the_left_and_domains_at_the_right() {
    assert!(matches("OU=a,OU=b", "OU=a,O=x,OU=b,OU=c"));
    assert!(!matches("OU=b", "OU=a,OU=b"));
    assert!(matches("DC=example,DC=com", "DC=eu,DC=example,DC=com"));
}

#[test]
fn refuses_what_mq_refuses() {
    for text in ["", "app", "cn=a", "CN =a", "X=a", "CN=a,CN=b", "O=\"a"] {
        assert!(DistinguishedName::pattern(text).is_err(), "{text}");
    }
}

#[test]
fn patterns_rank_by_type_then_by_wildcards() {
    let falling =
        "SERIALNUMBER=* CN=a,O=b CN=a CN=abc* CN=a* CN=*abc* CN=* OU=*,OU=* OU=a,O=b,C=c O=a C=GB";
    let ranks = falling.split(' ');
    let ranks = ranks.map(|text| DistinguishedName::pattern(text).unwrap().specificity());
    assert!(ranks.is_sorted_by(|a, b| a > b));
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]
    #[test]
    fn matches_as_plain_comparison_does(start: bool, stem in "[aAb]{1,2}", end: bool, value in "[aAb]{1,3}") {
        let star = |open| if open { "*" } else { "" };
        let found = matches(&format!("CN={}{stem}{}", star(start), star(end)), &format!("C=GB,CN={value}"));
        let (stem, value) = (stem.to_lowercase(), value.to_lowercase());
        let expected = match (start, end) {
            (true, true) => value.contains(&stem),
            (true, false) => value.ends_with(&stem),
            (false, true) => value.starts_with(&stem),
            (false, false) => value == stem,
        };
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn assembled_attributes_read_back(values in prop::array::uniform3(r#"[a ,;="\\*é]{1,4}"#)) {
        let fields = ["sslpeer.CN", "sslpeer.DC", "sslpeer.DC2"];
        let mut request = Request::default().property("sslpeer", "");
        fields.iter().zip(&values).for_each(|(field, value)| request.set_prop(field, value));
        SUBJECT.assemble(&mut request);
        let name = DistinguishedName::of_certificate(request.prop("sslpeer").unwrap()).unwrap();
        for (field, value) in fields.iter().zip(&values) {
            prop_assert_eq!(name.value(&SUBJECT, field), Some(Value::Text(value)));
        }
    }

    #[test]
    fn whatever_parses_has_a_test(text in r#"(CN=|OU=|[a ,;="\\*é]){0,8}"#) {
        if let Ok(pattern) = DistinguishedName::pattern(&text) {
            prop_assert!(pattern.tests(&SUBJECT).len() > 1);
        }
    }
}
