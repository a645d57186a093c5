//! Plays an editor for `defgen lsp`.

use crate::support::{DEFGEN, Sandbox};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// More than the server escapes, as some editors do.
const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'/');

pub struct Client {
    pub files: Sandbox,
    server: Child,
    messages: Receiver<Message>,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// What the server asked to show the user.
    pub shown: Vec<String>,
    counter: i32,
}

impl Client {
    /// A server that has not been initialized.
    pub fn spawn(files: Sandbox) -> Self {
        let mut command = files.command(DEFGEN);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let (buffers, diagnostics, shown) = Default::default();
        Self { files, server, messages, buffers, diagnostics, shown, counter: 0 }
    }

    /// An editor that has the sandbox as its folder, and `open` as its buffers.
    pub fn start(files: Sandbox, open: &[&str]) -> Self {
        let mut client = Self::spawn(files);
        let capabilities = json!({
            "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } },
        });
        let params = json!({ "rootUri": client.uri(""), "capabilities": capabilities });
        client.ask("initialize", params).unwrap();
        client.tell("initialized", json!({}));
        open.iter().for_each(|path| client.set(path, &client.files.read(path)));
        client
    }

    /// A lone file, `a.def`, that is open.
    pub fn lone(text: &str) -> Self {
        Self::start(Sandbox::with(&[("a.def", text)]), &["a.def"])
    }

    pub fn uri(&self, path: &str) -> String {
        let root = self.files.root().to_string_lossy().replace('\\', "/");
        let path = format!("{}/{path}", root.trim_start_matches('/'));
        format!("file:///{}", percent_encoding::utf8_percent_encode(&path, ESCAPED))
    }

    /// The path in the sandbox.
    pub fn path(&self, uri: &str) -> String {
        let decode = |uri| percent_encoding::percent_decode_str(uri).decode_utf8().unwrap();
        let root = self.uri("");
        decode(uri).strip_prefix(&*decode(&root)).unwrap_or(uri).to_owned()
    }

    pub fn text(&self, path: &str) -> String {
        self.buffers.get(path).cloned().unwrap_or_else(|| self.files.read(path))
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), body].concat()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// The result, or the error as `code: message`.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.counter += 1;
        let message = Message::from(Request::new(self.counter.into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.counter.into());
                return response
                    .response_result
                    .map_err(|it| format!("{}: {}", it.code, it.message));
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        if let Message::Notification(Notification { params, .. }) = &message {
            self.shown.extend(params["message"].as_str().map(str::to_owned));
            if let Some(diagnostics) = params["diagnostics"].as_array() {
                let path = self.path(params["uri"].as_str().unwrap());
                self.diagnostics.insert(path, diagnostics.clone());
            }
        }
        message
    }

    /// Opens a buffer, or replaces its text. Nothing is saved.
    pub fn set(&mut self, path: &str, text: &str) {
        self.counter += 1;
        let mut document = json!({ "uri": self.uri(path), "version": self.counter });
        if self.buffers.insert(path.into(), text.into()).is_some() {
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.tell("textDocument/didChange", params);
        } else {
            document["text"] = text.into();
            self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.set(path, &text.replacen(old, new, 1));
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.tell("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// Asks about the first place that reads like `around`, where `^` marks the cursor.
    #[track_caller]
    pub fn ask_at(
        &mut self,
        method: &str,
        path: &str,
        around: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let text = self.text(path);
        let start = text.find(&around.replace('^', "")).expect("the file has that text");
        let before = &text[..start + around.find('^').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": self.uri(path) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.ask(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn at(&mut self, method: &str, path: &str, around: &str) -> Value {
        self.ask_at(method, path, around, json!({})).unwrap()
    }

    #[track_caller]
    pub fn hover(&mut self, path: &str, around: &str) -> String {
        self.at("hover", path, around)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// `path:line` from 1, and the text in the range.
    pub fn show(&self, location: &Value) -> String {
        let (path, range) = (self.path(location["uri"].as_str().unwrap()), &location["range"]);
        let (text, line) = (self.text(&path), range["start"]["line"].as_u64().unwrap() + 1);
        format!("{path}:{line} {}", &text[bytes(&text, range)])
    }

    /// The diagnostics of a file, once the server has caught up.
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.ask("workspace/symbol", json!({ "query": "?" })).unwrap();
        self.diagnostics.get(path).cloned().unwrap_or_default()
    }

    /// Each as its line, the text that it marks, and the first line of its message.
    pub fn problems(&mut self, path: &str) -> Vec<String> {
        let describe = |(text, it): (&str, &Value)| {
            let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
            let message = it["message"].as_str().unwrap().lines().next().unwrap();
            format!("{line} [{}] {message}", &text[bytes(text, &it["range"])])
        };
        let text = self.text(path);
        self.diagnostics(path).iter().map(|it| describe((&text, it))).collect()
    }

    /// Waits, without a word to the server, until a file has this many diagnostics.
    pub fn await_problems(&mut self, path: &str, count: usize) {
        while self.diagnostics.get(path).map_or(0, Vec::len) != count {
            self.receive();
        }
    }

    /// Makes the changes of a `WorkspaceEdit` in buffers.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = self.path(uri);
            let mut text = self.text(&path);
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            self.set(&path, &text);
        }
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let byte = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).expect("no position splits a character").len()
    };
    byte(&range["start"])..byte(&range["end"])
}
