//! Results as one HTML file that needs no server and no network.
//!
//! It holds the workbench's own modules, as `data:` URLs in an import map, and the results as JSON.
//! Where scripts do not run, as in many previews, it shows the text report.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::assets;
use super::look::Exhibited;
use super::view::Shown;
use crate::report::drawing::theme::Theme;
use crate::report::{self, Style, json};
use crate::source::{Diagnostic, Sources, normalize, portable};

/// The file holds this module, and all that it imports.
const MAIN_MODULE: &str = "handout.js";
/// The style sheets of a result.
const STYLES: [&str; 7] = [
    "base.css",
    "drawing.css",
    "source.css",
    "results.css",
    "pictures.css",
    "picture/picture.css",
    "instance/instance.css",
];

/// One model with its results.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Handout {
    file: String,
    /// The text of each of the user's files, by name.
    sources: BTreeMap<String, String>,
    diagnostics: Vec<json::Diagnostic>,
    /// The traces of some of those.
    exhibits: Vec<Exhibited>,
    results: Vec<Shown>,
    theme: Theme,
    #[serde(skip)]
    text: String,
}

impl Handout {
    /// Each result comes with its plain text.
    pub fn new(
        file: String,
        sources: &Sources,
        diagnostics: &[Diagnostic],
        theme: Theme,
        results: Vec<(Shown, String)>,
    ) -> Handout {
        let (results, texts): (_, String) = results.into_iter().unzip();
        let own = sources.files().filter(|source| !source.library);
        Handout {
            text: report::file_heading(&file, Style::Plain)
                + &report::diagnostics(sources, diagnostics, Style::Plain)
                + &texts,
            file,
            sources: own.map(|source| (source.name.clone(), source.text.clone())).collect(),
            diagnostics: json::diagnostics(sources, diagnostics, None),
            exhibits: Vec::new(),
            results,
            theme,
        }
    }

    pub fn with_exhibits(self, exhibits: Vec<Exhibited>) -> Handout {
        Handout { exhibits, ..self }
    }
}

pub fn html(models: &[Handout]) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>{title} · temper</title>
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="application/json" id="models">{models}</script>
<script type="module">import "{MAIN_MODULE}";</script>
<pre id="plain">{text}</pre>
</html>
"#,
        title = escape(&models.iter().map(|model| &model.file).join(", ")),
        styles = STYLES.into_iter().filter_map(assets::text).join("\n"),
        imports = inert_json(&json!({ "imports": import_map() })),
        text = escape(&models.iter().map(|model| &model.text).join("")),
        models = inert_json(&models),
    )
}

/// The address of each module, by its name.
fn import_map() -> BTreeMap<String, String> {
    let mut urls = BTreeMap::new();
    let mut wanted = vec![MAIN_MODULE.to_owned()];
    while let Some(name) = wanted.pop() {
        if urls.contains_key(&name) {
            continue;
        }
        let mut text = String::new();
        for line in assets::text(&name).unwrap_or_default().lines() {
            match import_in(line, &name) {
                // A module at a `data:` URL has no neighbours, so its imports go through the map.
                Some((start, module)) => {
                    text += &format!("{start} from \"{module}\";\n");
                    wanted.push(module);
                }
                None => text += &format!("{line}\n"),
            }
        }
        urls.insert(name, module_url(&text));
    }
    urls
}

/// If the line ends an import: what stands before `from`, and the name of the module within the page.
fn import_in<'a>(line: &'a str, importer: &str) -> Option<(&'a str, String)> {
    let (start, relative) = line.strip_suffix(".js\";")?.rsplit_once(" from \"")?;
    let path = normalize(&Path::new(importer).with_file_name(format!("{relative}.js")));
    Some((start, portable(&path)))
}

fn module_url(text: &str) -> String {
    let mut url = "data:text/javascript;charset=utf-8,".to_owned();
    for byte in text.bytes() {
        match byte {
            b'%' | b'#' | b'?' | ..b' ' | 0x7f.. => url += &format!("%{byte:02X}"),
            _ => url.push(byte.into()),
        }
    }
    url
}

/// With no `<` in it, nothing can end the script element that holds it.
fn inert_json(value: &impl Serialize) -> String {
    report::inert(&json::line(value), Style::Plain).replace('<', "\\u003c")
}

fn escape(text: &str) -> String {
    html_escape::encode_text(&report::inert(text, Style::Plain)).into_owned()
}
