//! Answers the page's requests inside the browser, by the server's own routes.
//!
//! The page keeps the files, and sends them along whenever they have changed. A save is only checked here.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::settings::Settings;
use crate::budget::Cancel;
use crate::web::folder::Folder;
use crate::web::models::Models;
use crate::web::reply::{Reply, Status};
use crate::web::routes;

#[derive(Deserialize)]
struct Message {
    route: String,
    /// JSON, as the server would get it.
    body: String,
    /// Left out if the worker has it already.
    folder: Option<SentFolder>,
}

#[derive(Deserialize)]
struct SentFolder {
    root: PathBuf,
    files: BTreeMap<PathBuf, String>,
    settings: Settings,
}

/// One worker of a site. It keeps results from one message to the next, as a server does.
#[derive(Default)]
pub struct Worker {
    models: Option<Models>,
}

impl Worker {
    /// Gives the status of the reply, as in HTTP, and its JSON.
    pub fn answer(&mut self, message: &[u8]) -> (u16, String) {
        match self.call(message) {
            Ok(body) => (Status::Ok as u16, body),
            Err(refusal) => (refusal.status as u16, refusal.json()),
        }
    }

    fn call(&mut self, message: &[u8]) -> Reply<String> {
        let Message { route, body, folder } = serde_json::from_slice(message).map_err(Status::malformed)?;
        if let Some(SentFolder { root, files, settings }) = folder {
            let folder = Folder::in_memory(root, files);
            match &mut self.models {
                Some(models) => models.folder = folder,
                None => self.models = Some(Models::new(folder, settings.into())),
            }
        }
        let models = self.models.as_ref().ok_or_else(|| Status::malformed("the first one must bring the folder"))?;
        // The page cancels by ending the worker.
        routes::call(models, &route, body.as_bytes(), &Cancel::default())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::api::Service;

    fn ask(worker: &mut Worker, route: &str, body: Value, files: Option<Value>) -> (u16, Value) {
        let settings = Settings::from(&Service::default().with(|request| request.no_overflow = true));
        let folder = files.map(|files| json!({ "root": "https://site/", "files": files, "settings": settings }));
        let message = json!({ "route": route, "body": body.to_string(), "folder": folder });
        let (status, reply) = worker.answer(message.to_string().as_bytes());
        (status, serde_json::from_str(&reply).unwrap())
    }

    #[test]
    fn a_worker_reads_modules_from_the_sent_files_and_keeps_results_when_they_change() {
        let worker = &mut Worker::default();
        assert_eq!(ask(worker, "list", json!({}), None).0, 400);

        let files = json!({ "lib/pets.als": "some sig Pet {}", "notes.txt": "" });
        let run = |text: &str| json!({ "path": "m.als", "text": text, "command": 0, "count": 1 });
        let (_, ran) = ask(worker, "run", run("open lib/pets\nrun { #Pet = 2 }"), Some(files));
        assert_eq!(ask(worker, "list", json!({}), None).1["files"], json!(["lib/pets.als"]));

        let question = json!({ "result": ran["id"], "instance": 0, "state": 0, "expression": "#Pet" });
        assert_eq!(ask(worker, "evaluate", question, Some(json!({}))).1["value"], "2\n");
        assert_eq!(ask(worker, "run", run("open lib/pets"), None).0, 400);
        assert_eq!(ask(worker, "run", run("run { plus[7, 1] < 0 }"), None).1["result"]["verdict"], "unsat");
    }

    #[test]
    fn a_save_is_checked_as_on_a_disk() {
        let worker = &mut Worker::default();
        let (_, read) = ask(worker, "read", json!({ "path": "a.als" }), Some(json!({ "a.als": "sig A {}" })));
        let mut save =
            |path, base: &Value| ask(worker, "save", json!({ "path": path, "text": "", "base": base }), None).0;
        assert_eq!(save("a.als", &Value::Null), 409);
        assert_eq!(save("a.als", &json!("older")), 409);
        assert_eq!(save("../a.als", &Value::Null), 403);
        assert_eq!(save("a.als", &read["version"]), 200);
        assert_eq!(save("b.als", &Value::Null), 200);
    }
}
