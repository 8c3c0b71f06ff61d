use proptest::prelude::*;

use super::*;

const PROPERTIES: &[&str] = &["routingkey", "type"];

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Case>, String> {
    let requests = Requests::new(
        bytes.as_ref(),
        None,
        Target {
            properties: PROPERTIES,
            is_estate: false,
        },
    );
    requests
        .and_then(Iterator::collect)
        .map_err(|error| error.to_string())
}

#[test]
fn every_form_gives_the_same_request() {
    let wanted = Request::new("ann", "publish", "exchange", "a b").groups(&["x", "y"]);
    let wanted = wanted.property("routingkey", "7");
    let csv = "user,groups,action,type,name,routingkey,expect\nann,x;y,publish,exchange,a b,7,deny";
    let utf16 = format!(
        "\u{feff}{}\r\n",
        csv.replace(',', "\t").replace('\n', "\r\n")
    );
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let forms: [(&[u8], usize); 8] = [
        (csv.as_bytes(), 2),
        (&utf16, 2),
        (br#"{"user":"ann","groups":["x","y"],"action":"publish","type":"exchange","name":"a b","props":{"routingkey":7},"expect":"deny","host":null,"expect_log":true}"#, 1),
        (b"\xef\xbb\xbf# mine\r\n\r\n-u ann -g x -g y publish exchange 'a b' routingkey=7 expect=deny # why\r\n", 3),
        (b"publish exchange \"a b\" RoutingKey=7 --expect DENY --user=ann -g x -g y", 1),
        (b"sep=;\rTests, May;;\r;;\r#;Expected; USER ;Groups;Action;Object Type;Name;Routing Key;\r;;\r1;Deny;ann;x, y;publish;exchange; a b ;7;\r;;", 6),
        (b"action,type,name,user,groups,props,expect,note\n\npublish,exchange,a b,ann,x y,routingkey=7,deny,\"two\n\"\"lines\"\"\"\n", 3),
        (b"action,type,name,user,groups,props,expect\npublish,exchange,a b,ann,\"[\"\"x\"\",\"\"y\"\"]\",\"{\"\"routingkey\"\":\"\"7\"\"}\",deny", 2),
    ];
    for (bytes, line) in forms {
        let cases = read(bytes).unwrap();
        let found: Vec<_> = cases
            .iter()
            .map(|case| (&case.request, case.expect, case.line))
            .collect();
        assert_eq!(found, [(&wanted, Some(Decision::Deny), line)]);
    }
}

#[test]
fn an_empty_groups_cell_says_none_and_no_column_says_nothing() {
    let groups = |text| read(text).unwrap().remove(0).request.groups;
    assert_eq!(groups("user,groups,action,type\na,,inq,qmgr"), Some(vec![]));
    assert_eq!(groups("user,action,type\na,inq,qmgr"), None);
}

#[test]
fn a_prefix_reaches_a_property_with_the_name_of_a_field() {
    let cases = read("user,action,type,props.type\na,read,resource,MQQ").unwrap();
    assert_eq!(
        cases[0].request,
        Request::new("a", "read", "resource", "").property("type", "MQQ")
    );
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let forms: [(&[u8], &str); 16] = [
        (
            b"\n{\"user\":\"a\",\"expct\":\"deny\"}",
            "2: unknown key `expct` (did you mean `expect`?)",
        ),
        (
            b"{\"user\":\"a\",\"user\":\"b\"}",
            "1: `user` is given twice",
        ),
        (b"{\n\"user\":\"a\"}", "1: the JSON is cut short"),
        (b"[{\"user\":\"a\"}]", "1: this is a JSON array"),
        (
            b"{\"user\":\"a\",\"action\":\"put\"}",
            "1: this request has no `type`",
        ),
        (b"action,type\nput,queue", "2: this request has no `user`"),
        (
            b"user,action,type,date\r\n\r\na,put,queue,01/02/2026",
            "3: `01/02/2026` is not a date",
        ),
        (
            b"user,action,type\na,put,queue,X",
            "2: `X` stands in a column that has no header",
        ),
        (
            b"user,action,type,User",
            "1: the header has the column `User` twice",
        ),
        (
            b"user,action,type\na,put,\"queue\nb,put,queue",
            "2: a quote is not closed",
        ),
        (
            b"user,action,type\nj\xf6rg,put,queue",
            "2: this holds a byte",
        ),
        (b"-\0u\0 \0a\0", "1: this holds a byte"),
        (b"\nann,put,queue\n-u a put queue", "2: this is no request"),
        (b"-u CORP\\ann put queue", "1: put a name that holds `\\`"),
        (b"-u ann sub topic #", "1: `#` starts a comment"),
        (b"-u ann put queue expect=yes", "1: `expect` is `allow`"),
    ];
    for (bytes, start) in forms {
        let message = read(bytes).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn what_is_printed_reads_back(user in "[a-z\"\\\\é ,]{1,6}", name in "[^\u{0}\u{fffd}]{0,8}") {
        let request = Request::new(&user, "put", "queue", &name).groups(&[&user]);
        let cases = read(serde_json::to_vec(&request).unwrap()).unwrap();
        prop_assert_eq!(&cases[0].request, &request);
    }

    #[test]
    fn no_line_panics_or_gives_two_requests(
        start in "(user,action,type,props\n|-u a |\\{\"user\":)",
        rest in "[a,;\"'\\\\{}:=# é\r\n-]{0,30}",
    ) {
        let lines = rest.matches(['\r', '\n']).count() + 1;
        prop_assert!(read(start + &rest).map_or(0, |cases| cases.len()) <= lines);
    }
}
