//! The list of routes: all that the page can ask for. It takes a route's name and a JSON body, and gives the JSON reply.
//!
//! Nothing here knows how the request travelled, so the server and a site's worker answer alike.

use serde::Serialize;
use serde::de::DeserializeOwned;
#[cfg(test)]
pub(super) use ts_rs::TS as Typed;

use super::models::Models;
use super::reply::{Reply, Status};
use crate::budget::Cancel;
use crate::report::json;
use crate::source::decode;

/// In a test this is what describes a type to the page.
#[cfg(not(test))]
pub(super) trait Typed {}
#[cfg(not(test))]
impl<T> Typed for T {}

pub(super) type Handler<A, T> = fn(&Models, A, &Cancel) -> Reply<T>;

/// Is shown each route in turn.
pub(super) trait Visitor {
    fn route<A, T>(&mut self, name: &str, handler: Handler<A, T>)
    where
        A: DeserializeOwned + Typed + 'static,
        T: Serialize + Typed + 'static;
}

/// A reply that leaves something behind for later requests names it in its field `id`, and they name it in their field
/// `result`. A site's page relies on that to bring it back after Cancel has ended the worker that held it.
pub(super) fn visit(routes: &mut impl Visitor) {
    // Files
    routes.route("list", Models::list);
    routes.route("read", Models::read);
    routes.route("save", Models::save);
    routes.route("changed", Models::changed);
    routes.route("decode", |_, bytes: Vec<u8>, _| Ok(decode(&bytes)));
    routes.route("themes", Models::themes);

    // Editing
    routes.route("parse", Models::parse);
    routes.route("hover", Models::hover);
    routes.route("definition", Models::definition);
    routes.route("complete", Models::complete);
    routes.route("format", Models::format);

    // Commands and their instances
    routes.route("draw", Models::draw);
    routes.route("run", Models::run);
    routes.route("evaluate", Models::evaluate);
    routes.route("explore", Models::explore);
    routes.route("events", Models::next_events);
    routes.route("example", Models::write_test);

    // A model as a whole
    routes.route("audit", Models::audit);
    routes.route("mutate", Models::mutate);

    // Lessons
    routes.route("prose", Models::prose);
    routes.route("courses", Models::courses);
    routes.route("grade", Models::grade);

    // A model that is a game
    routes.route("look_over", Models::look_over);
    routes.route("verify", Models::verify);
    routes.route("verify_command", Models::verify_command);
    routes.route("starts", Models::starts);
    routes.route("openings", Models::openings);
    routes.route("turn", Models::turn);
    routes.route("solve", Models::solve_position);
    routes.route("synthesize", Models::synthesize);
    routes.route("map", Models::map);

    // Chomp and the bar games
    routes.route("position", |models, asked, _| models.games.position(asked));
    routes.route("reply", |models, asked, cancel| models.games.reply(asked, cancel));
    routes.route("hint", |models, asked, cancel| models.games.hint(asked, cancel));
}

struct Call<'a> {
    models: &'a Models,
    name: &'a str,
    body: &'a [u8],
    cancel: &'a Cancel,
    reply: Option<Reply<String>>,
}

impl Visitor for Call<'_> {
    fn route<A: DeserializeOwned, T: Serialize>(&mut self, name: &str, handler: Handler<A, T>) {
        if name != self.name {
            return;
        }
        let asked = serde_json::from_slice(self.body).map_err(Status::malformed);
        let answered = asked.and_then(|asked| handler(self.models, asked, self.cancel));
        self.reply = Some(answered.map(|value| json::line(&value)));
    }
}

pub fn call(models: &Models, name: &str, body: &[u8], cancel: &Cancel) -> Reply<String> {
    let body = if body.is_empty() { b"null" } else { body };
    let mut call = Call { models, name, body, cancel, reply: None };
    visit(&mut call);
    call.reply.unwrap_or_else(|| Err(Status::no_such_page()))
}
