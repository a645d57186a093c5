//! The language server. It asks the library and tells the editor; it writes no file.
//!
//! Messages are handled one at a time. An edit only marks its buffer as changed, and the analysis
//! runs when a request needs it or no message is waiting, so that fast typing costs one run.

mod complete;
mod editor;
mod hover;
mod navigate;
mod problems;
mod protocol;
mod rename;
mod session;
mod symbols;
mod trial;
mod unit;

use crate::workspace::Overrides;
use editor::Editor;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use problems::Published;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use session::Session;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How often an idle server looks whether files have changed on disk.
const POLL: Duration = Duration::from_millis(300);

type Answer = Result<Value, (ErrorCode, String)>;

struct Server {
    root: Option<PathBuf>,
    overrides: Overrides,
    /// From the request to initialize until the one to shut down.
    session: Option<Session>,
    published: Published,
    is_shut_down: bool,
}

/// Serves one editor on standard input and output. Returns whether it asked to shut down.
pub fn serve(root: Option<PathBuf>, overrides: Overrides) -> bool {
    let published = Published::default();
    let mut server = Server { root, overrides, session: None, published, is_shut_down: false };
    let (messages, mut has_news) = (listen(), false);
    loop {
        match messages.recv_timeout(if has_news { Duration::ZERO } else { POLL }) {
            Ok(Message::Notification(it)) if it.method == "exit" => return server.is_shut_down,
            Err(RecvTimeoutError::Disconnected) => return server.is_shut_down,
            Ok(Message::Notification(it)) => _ = guarded(|| server.note(it)),
            Ok(Message::Request(Request { id, method, params })) => {
                let answer = guarded(|| server.answer(&method, params));
                protocol::send(match answer.and_then(|answer| answer) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            Ok(Message::Response(_)) => {}
            Err(RecvTimeoutError::Timeout) => {
                if has_news || server.session.as_ref().is_some_and(Session::is_outdated) {
                    _ = guarded(|| server.publish());
                }
                has_news = false;
                continue;
            }
        }
        has_news = true;
    }
}

/// Unlike the protocol crate's own reader, this one goes on after a message that is not JSON.
fn listen() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(message) = Message::read(&mut input).transpose() {
            match message {
                Ok(message) => _ = sender.send(message),
                Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                    let why: String = error.to_string().chars().take(100).collect();
                    protocol::warn(&format!("defgen skipped a message that it cannot read: {why}"));
                }
                Err(_) => return,
            }
        }
    });
    receiver
}

/// A bug costs one answer, and not the editor's session.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, (ErrorCode, String)> {
    let failure = |_| (ErrorCode::InternalError, "this is a bug in defgen; see its log".to_owned());
    catch_unwind(AssertUnwindSafe(work)).map_err(failure)
}

fn read<P: DeserializeOwned>(params: Value) -> Result<P, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    fn publish(&mut self) {
        if let Some(session) = &mut self.session {
            session.refresh();
            self.published.update(session);
        }
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        let Some(Session { editor, changed, .. }) = &mut self.session else { return };
        match &*method {
            "textDocument/didOpen" | "textDocument/didChange" => {
                changed.extend(read(params).map(|params| editor.update(params)));
            }
            "textDocument/didClose" => {
                if let Ok(protocol::InDocument { text_document, .. }) = read(params) {
                    let path = editor.path(&text_document);
                    editor.buffers.remove(&path);
                    changed.insert(path);
                }
            }
            "workspace/didChangeWorkspaceFolders" => editor.change_folders(&params["event"]),
            _ => {}
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let refuse = |code, why: &str| Err((code, why.to_owned()));
        match (method, &self.session) {
            _ if self.is_shut_down => {
                return refuse(ErrorCode::InvalidRequest, "the server has shut down");
            }
            ("initialize", None) => {
                let editor = Editor::new(&params);
                self.session =
                    Some(Session::new(editor, self.root.clone(), self.overrides.clone()));
                return Ok(introduction());
            }
            ("shutdown", Some(_)) => {
                (self.session, self.is_shut_down) = (None, true);
                return Ok(Value::Null);
            }
            // An answer never comes before the diagnostics of the text that it is about.
            _ => self.publish(),
        }
        let Some(session) = &self.session else {
            return refuse(
                ErrorCode::ServerNotInitialized,
                "the first request must be `initialize`",
            );
        };
        let failed = |why| (ErrorCode::RequestFailed, why);
        let found = match method {
            "textDocument/definition" => navigate::definition(session, read(params)?),
            "textDocument/references" => navigate::references(session, read(params)?),
            "textDocument/documentHighlight" => navigate::highlights(session, read(params)?),
            "textDocument/documentSymbol" => navigate::document_symbols(session, read(params)?),
            "workspace/symbol" => navigate::workspace_symbols(session, read(params)?),
            "textDocument/hover" => hover::hover(session, read(params)?),
            "textDocument/completion" => complete::complete(session, read(params)?),
            "textDocument/codeAction" => problems::fixes(session, read(params)?),
            "textDocument/prepareRename" => {
                return rename::prepare(session, read(params)?).map_err(failed);
            }
            "textDocument/rename" => return rename::rename(session, read(params)?).map_err(failed),
            _ => return refuse(ErrorCode::MethodNotFound, &format!("`{method}` is not supported")),
        };
        Ok(found.unwrap_or_default())
    }
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "defgen", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // Whole texts, so that a message that could not be read is made up for by the next.
            "textDocumentSync": { "openClose": true, "change": 1 },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["@", ".", "<", "\""] },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "renameProvider": { "prepareProvider": true },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}
