//! The state of a session, and which method answers which message.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use ls_types::notification::{self as note, Notification as _};
use ls_types::request::{self, Request as _};
use ls_types::{Registration, RegistrationParams, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use strum::VariantNames;

use super::checks::Check;
use super::client::{self, Abilities, Client, Failure, Reply};
use super::documents::{Document, Documents, path_of};
use super::lenses::Action;
use super::runs::{Runs, Stop};
use super::scratch::Scratch;
use super::wire::Incoming;
use super::{Ending, Event};
use crate::api::{self, Service};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

pub struct Server {
    pub service: Service,
    pub client: Client,
    pub documents: Documents,
    /// One for each open document, once [`Server::refresh`] has run.
    pub checks: BTreeMap<PathBuf, Check>,
    /// The diagnostics that the editor shows.
    pub published: BTreeMap<Uri, Vec<ls_types::Diagnostic>>,
    pub folders: Vec<PathBuf>,
    pub runs: Runs,
    pub scratch: Scratch,
    phase: Phase,
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        // Whole texts, so that a change which is lost does no harm after the next.
        "textDocumentSync": { "openClose": true, "change": ls_types::TextDocumentSyncKind::FULL, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "completionProvider": { "triggerCharacters": [".", "/", "@"] },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": true,
        "codeLensProvider": { "resolveProvider": false },
        "executeCommandProvider": { "commands": Action::VARIANTS, "workDoneProgress": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub fn parse<P: DeserializeOwned>(params: Value) -> Reply<P> {
    serde_json::from_value(params)
        .map_err(|error| Failure::new(ErrorCode::InvalidParams, format!("bad parameters: {error}")))
}

impl Server {
    pub fn new(service: Service, output: Box<dyn Write>, events: Sender<Event>) -> Server {
        Server {
            service,
            client: Client::new(output),
            documents: Documents::default(),
            checks: BTreeMap::new(),
            published: BTreeMap::new(),
            folders: Vec::new(),
            runs: Runs::new(events),
            scratch: Scratch::default(),
            phase: Phase::New,
        }
    }

    /// Gives the ending, if the event ends the session.
    pub fn take(&mut self, event: Event) -> Option<Ending> {
        let on_leaving = if self.phase == Phase::ShutDown { Ending::Orderly } else { Ending::Abrupt };
        match event {
            Event::Read(Err(error)) => return Some(Ending::Broken(error.to_string())),
            Event::Read(Ok(Incoming::End)) => return Some(on_leaving),
            Event::Read(Ok(Incoming::Malformed { id, code, cause })) => self.client.reject(&id, code, &cause),
            Event::Read(Ok(Incoming::Message(message))) => match message {
                Message::Notification(notification) if notification.method == note::Exit::METHOD => {
                    return Some(on_leaving);
                }
                Message::Notification(notification) => self.take_notification(notification),
                Message::Request(request) => self.take_request(request),
                Message::Response(_) => {}
            },
            Event::Finished(finished) => {
                self.refresh();
                self.finish_run(finished);
            }
        }
        None
    }

    fn take_request(&mut self, request: Request) {
        let id = request.id.clone();
        self.refresh();
        let reply = api::catch(|| self.answer(request)).unwrap_or_else(|bug| Err(bug.into()));
        if let Some(reply) = reply.transpose() {
            self.client.respond(id, reply);
        }
    }

    /// `None` if the answer comes later.
    fn answer(&mut self, Request { id, method, params }: Request) -> Reply<Option<Value>> {
        let is_initialize = method == request::Initialize::METHOD;
        match (self.phase, is_initialize) {
            (Phase::New, true) => return Ok(Some(self.initialize(&params))),
            (Phase::New, false) => {
                return Err(Failure::new(ErrorCode::ServerNotInitialized, "`initialize` comes first"));
            }
            (Phase::Serving, true) => {
                return Err(Failure::new(ErrorCode::InvalidRequest, "`initialize` comes only once"));
            }
            (Phase::ShutDown, _) => return Err(Failure::new(ErrorCode::InvalidRequest, "the server has shut down")),
            (Phase::Serving, false) => {}
        }
        Ok(Some(match method.as_str() {
            request::HoverRequest::METHOD => json!(self.hover(parse(params)?)?),
            request::GotoDefinition::METHOD => json!(self.definition(parse(params)?)?),
            request::References::METHOD => json!(self.references(parse(params)?)?),
            request::DocumentHighlightRequest::METHOD => json!(self.highlights(parse(params)?)?),
            request::PrepareRenameRequest::METHOD => json!(self.prepare_rename(parse(params)?)?),
            request::Rename::METHOD => json!(self.rename(parse(params)?)?),
            request::Completion::METHOD => json!(self.complete(parse(params)?)?),
            request::DocumentSymbolRequest::METHOD => json!(self.symbols(parse(params)?)?),
            request::Formatting::METHOD => json!(self.format(parse(params)?)?),
            request::CodeActionRequest::METHOD => json!(self.actions(parse(params)?)?),
            request::CodeLensRequest::METHOD => json!(self.lenses(parse(params)?)?),
            request::ExecuteCommand::METHOD => return self.execute(id, parse(params)?),
            request::Shutdown::METHOD => {
                self.phase = Phase::ShutDown;
                self.runs.stop(Stop::Asked, |_| true);
                Value::Null
            }
            _ => return Err(Failure::new(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Serving;
        self.client.can = Abilities::of(params);
        self.folders = client::folders(params);
        json!({ "capabilities": capabilities(), "serverInfo": { "name": "temper", "version": env!("CARGO_PKG_VERSION") } })
    }

    fn take_notification(&mut self, Notification { method, params }: Notification) {
        if self.phase != Phase::Serving {
            return;
        }
        if let Err(failure) = api::catch(|| self.heed(&method, params)).unwrap_or_else(|bug| Err(bug.into())) {
            self.client.log(format!("{method}: {}", failure.message));
        }
    }

    /// That a file was saved or changed on the disk needs no handling, since every message is followed by a refresh.
    fn heed(&mut self, method: &str, params: Value) -> Reply<()> {
        match method {
            note::Initialized::METHOD => self.watch_files(),
            note::DidOpenTextDocument::METHOD => {
                let ls_types::DidOpenTextDocumentParams { text_document: opened } = parse(params)?;
                let document = Document { uri: opened.uri, text: opened.text, version: opened.version };
                self.documents.open.insert(path_of(&document.uri), document);
            }
            note::DidChangeTextDocument::METHOD => {
                let params: ls_types::DidChangeTextDocumentParams = parse(params)?;
                let uri = &params.text_document.uri;
                let document = self.documents.open.get_mut(&path_of(uri)).ok_or_else(|| not_open(uri))?;
                document.version = params.text_document.version;
                for change in params.content_changes {
                    document.change(change);
                }
            }
            note::DidCloseTextDocument::METHOD => {
                let params: ls_types::DidCloseTextDocumentParams = parse(params)?;
                self.documents.open.remove(&path_of(&params.text_document.uri));
            }
            note::DidChangeWorkspaceFolders::METHOD => {
                let ls_types::DidChangeWorkspaceFoldersParams { event } = parse(params)?;
                self.folders.retain(|path| event.removed.iter().all(|folder| path_of(&folder.uri) != *path));
                self.folders.extend(event.added.iter().map(|folder| path_of(&folder.uri)));
            }
            note::Cancel::METHOD => {
                let request = parse(params["id"].clone())?;
                self.runs.stop(Stop::RequestCancelled, |run| run.request == request);
            }
            note::WorkDoneProgressCancel::METHOD => {
                let ls_types::WorkDoneProgressCancelParams { token } = parse(params)?;
                self.runs.stop(Stop::Asked, |run| run.token.as_ref() == Some(&token));
            }
            _ => {}
        }
        Ok(())
    }

    fn watch_files(&mut self) {
        if self.client.can.watches_files {
            let method = note::DidChangeWatchedFiles::METHOD.to_owned();
            let register_options = Some(json!({ "watchers": [{ "globPattern": "**/*.{als,md}" }] }));
            let registrations = vec![Registration { id: method.clone(), method, register_options }];
            self.client.request::<request::RegisterCapability>(RegistrationParams { registrations });
        }
    }

    /// Checks each open file again if it or one of its modules has changed, and drops what was known of the old text.
    pub fn refresh(&mut self) {
        let documents = &self.documents;
        let is_stale = |check: &&Check| !documents.open.contains_key(&check.path) || !check.is_current(documents);
        let mut changed: Vec<PathBuf> = self.checks.values().filter(is_stale).map(|check| check.path.clone()).collect();
        let mut loses_answers = false;
        for path in &changed {
            loses_answers |= self.checks.remove(path).is_some_and(|check| !check.answers.is_empty());
            self.runs.stop(Stop::TextChanged, |run| run.path == *path);
        }
        for path in documents.open.keys() {
            if !self.checks.contains_key(path) {
                self.checks.insert(path.clone(), Check::new(&self.service, path, documents));
                changed.push(path.clone());
            }
        }
        if !changed.is_empty() {
            self.publish(&changed);
        }
        if loses_answers {
            self.refresh_lenses();
        }
    }

    pub fn check(&self, uri: &Uri) -> Reply<&Check> {
        self.checks.get(&path_of(uri)).ok_or_else(|| not_open(uri))
    }
}

fn not_open(uri: &Uri) -> Failure {
    Failure::new(ErrorCode::InvalidParams, format!("{} is not open", uri.as_str()))
}
