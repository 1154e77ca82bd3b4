//! The editor: what it can do, and the way to write to it.

use std::io::Write;
use std::path::PathBuf;

use ls_types::notification::{LogMessage, Notification, ShowMessage};
use ls_types::request::Request;
use ls_types::{LogMessageParams, MessageType, ShowMessageParams, Uri};
use lsp_server::{ErrorCode, Message, RequestId, Response};
use serde_json::{Value, json};

use crate::api::Bug;

/// Why a request has no result.
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

pub type Reply<T> = Result<T, Failure>;

impl Failure {
    pub fn new(code: ErrorCode, message: impl ToString) -> Failure {
        Failure { code, message: message.to_string() }
    }

    /// The request makes sense, but cannot be met.
    pub fn refused(cause: impl ToString) -> Failure {
        Failure::new(ErrorCode::RequestFailed, cause)
    }
}

impl From<Bug> for Failure {
    fn from(bug: Bug) -> Failure {
        Failure::new(ErrorCode::InternalError, bug)
    }
}

#[derive(Default)]
pub struct Abilities {
    pub markdown: bool,
    pub progress: bool,
    pub refreshes_lenses: bool,
    pub shows_documents: bool,
    pub watches_files: bool,
}

impl Abilities {
    /// Reads the parameters of `initialize`. Only what is needed is read, so that a flaw elsewhere does no harm.
    pub fn of(params: &Value) -> Abilities {
        let at = |pointer: &str| params["capabilities"].pointer(pointer);
        let has = |pointer: &str| at(pointer) == Some(&Value::Bool(true));
        let formats = at("/textDocument/hover/contentFormat").and_then(Value::as_array);
        Abilities {
            markdown: formats.is_some_and(|formats| formats.contains(&json!("markdown"))),
            progress: has("/window/workDoneProgress"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            shows_documents: has("/window/showDocument/support"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}

/// The folders of the workspace, from the parameters of `initialize`.
pub fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let uris = listed.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse::<Uri>().ok());
    let mut folders: Vec<PathBuf> = uris.map(|uri| super::documents::path_of(&uri)).collect();
    folders.sort();
    folders.dedup();
    folders
}

pub struct Client {
    output: Box<dyn Write>,
    pub can: Abilities,
    requests: i32,
}

impl Client {
    pub fn new(output: Box<dyn Write>) -> Client {
        Client { output, can: Abilities::default(), requests: 0 }
    }

    fn send(&mut self, message: impl Into<Message>) {
        // An editor that no longer reads closes our input too, and that ends the session.
        let _ = message.into().write(&mut self.output);
    }

    pub fn respond(&mut self, id: RequestId, reply: Reply<Value>) {
        self.send(match reply {
            Ok(result) => Response::new_ok(id, result),
            Err(Failure { code, message }) => Response::new_err(id, code as i32, message),
        });
    }

    /// Answers a message that could not be read. A [`Response`] cannot hold the null `id` that this may need.
    pub fn reject(&mut self, id: &Value, code: ErrorCode, cause: &str) {
        let body =
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": cause } }).to_string();
        let _ = write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| self.output.flush());
    }

    pub fn notify<N: Notification>(&mut self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.to_owned(), params));
    }

    /// Nothing waits for the answer.
    pub fn request<R: Request>(&mut self, params: R::Params) {
        self.requests += 1;
        self.send(lsp_server::Request::new(self.requests.into(), R::METHOD.to_owned(), params));
    }

    pub fn tell(&mut self, typ: MessageType, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    pub fn log(&mut self, message: String) {
        self.notify::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message });
    }
}
