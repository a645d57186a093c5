//! The server's life, and input that is wrong.

use super::client::Client;
use super::*;
use crate::support::{REPOSITORY, files_below};
use serde_json::{Value, json};
use std::path::Path;

const REQUESTS: [&str; 7] = [
    "definition",
    "references",
    "hover",
    "completion",
    "codeAction",
    "documentSymbol",
    "prepareRename",
];

#[test]
fn it_follows_the_protocol_from_start_to_end() {
    let mut client = Client::spawn(project());
    let code = |answer: Result<Value, String>| answer.unwrap_err()[..6].to_owned();
    assert_eq!(code(client.ask("workspace/symbol", json!({ "query": "" }))), "-32002");
    client.ask("initialize", json!({ "rootUri": null })).unwrap();
    assert_eq!(code(client.ask("textDocument/formatting", json!({}))), "-32601");
    assert_eq!(code(client.ask("textDocument/hover", json!({ "position": -1 }))), "-32602");
    assert_eq!(client.ask("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(client.ask("workspace/symbol", json!({ "query": "" }))), "-32600");
    assert_eq!(client.exit(), Some(0));
    assert_eq!(Client::start(project(), &[]).exit(), Some(1));
}

#[test]
fn it_outlives_messages_that_it_cannot_read() {
    let mut client = Client::lone("type gram\nfn f(gram)\n");
    for body in [&b"{"[..], b"[]", b"\xff\xfe", br#"{"method":"x","params":"\ud800"}"#] {
        client.send_bytes(body);
    }
    client.tell("textDocument/didChange", json!({ "textDocument": 1 }));
    client.tell("textDocument/didClose", json!({ "textDocument": { "uri": "file:" } }));
    for uri in [&client.uri("a.def"), &client.uri("no/such.def"), "file:///", "", "file://%ff%00"] {
        let position = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
        let params = json!({ "textDocument": { "uri": uri }, "position": position });
        assert_eq!(client.ask("textDocument/definition", params), Ok(Value::Null));
    }
    assert!(client.hover("a.def", "f(^gram").contains("type gram"));
    assert_eq!(client.shown.len(), 4);
}

#[test]
fn a_change_may_name_a_range() {
    let mut client = Client::lone("type gram\r\nfn f(/*🎨*/ gram)\r\n");
    let range =
        json!({ "start": { "line": 1, "character": 14 }, "end": { "line": 1, "character": 15 } });
    let changes = json!([{ "range": range, "text": "i" }]);
    let document = json!({ "uri": client.uri("a.def"), "version": 9 });
    client.tell(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    let messages =
        Vec::from_iter(client.diagnostics("a.def").into_iter().map(|it| it["message"].clone()));
    assert!(
        messages.contains(&json!("unknown type `grim`\nhelp: did you mean `gram`?")),
        "{messages:?}"
    );
}

#[test]
fn every_request_is_answered_all_over_every_mistaken_file() {
    let cases = files_below(&Path::new(REPOSITORY).join("tests/fixtures/cases/bad"));
    let defs = cases.iter().filter(|(name, _)| name.ends_with(".def") && !name.contains('/'));
    let mut texts: Vec<_> = defs.map(|(_, it)| String::from_utf8_lossy(it).into_owned()).collect();
    texts.extend(["LIBRARY a\nEXPORTS\n  f @1\n".into(), "\0\u{fffd}".into(), "a<".repeat(9999)]);
    let mut client = Client::start(Sandbox::with(&[]), &[]);
    for (seed, text) in texts.iter().enumerate() {
        client.set("a.def", text);
        assert_ne!(client.problems("a.def").len(), 0, "{text}");
        let places = text.char_indices().take(200).skip(seed % 3).step_by(3);
        for ((byte, _), method) in places.zip(REQUESTS.iter().cycle().skip(seed)) {
            let answer = client.ask_at(method, "a.def", &format!("{}^", &text[..byte]), json!({}));
            assert!(answer.is_ok() || *method == "prepareRename", "{method} at {byte} of {text}");
            assert!(!answer.is_err_and(|error| error.starts_with("-32603")), "at {byte} of {text}");
        }
    }
}

#[test]
fn files_that_import_each_other_get_one_error() {
    let files = [("a.def", "import \"b.def\"\n"), ("b.def", "import \"a.def\"\n")];
    let mut client = Client::start(Sandbox::with(&files), &["b.def", "a.def"]);
    assert_eq!([client.problems("a.def").len(), client.problems("b.def").len()], [0, 1]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let mut client = Client::lone(&"fn (\n".repeat(1500));
    assert_eq!(client.diagnostics("a.def").len(), 1000);
}
