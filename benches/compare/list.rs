//! The commands to time.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use temper::{Model, Verdict};

/// One command of one model.
pub struct Case {
    pub name: String,
    /// Always has `file` and `index`.
    columns: BTreeMap<String, String>,
}

impl Case {
    pub fn class(&self) -> &str {
        self.columns.get("class").map_or("all", String::as_str)
    }

    /// Whether the command line asks for a column that this case leaves empty.
    pub fn lacks_column_of(&self, command_line: &str) -> bool {
        self.columns.iter().any(|(name, value)| value.is_empty() && command_line.contains(&format!("{{{name}}}")))
    }

    /// The verdict that the list expects.
    pub fn verdict(&self) -> Option<Verdict> {
        super::process::verdict(self.columns.get("verdict")?)
    }

    /// The words, with this case's columns in place of `{NAME}`.
    pub fn fill(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<String>> {
        let fill = |word: &str| {
            let Some((before, (name, after))) = word.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
            else {
                return Ok(word.to_owned());
            };
            let value = self.columns.get(name).with_context(|| format!("the list has no column `{name}`"))?;
            Ok(format!("{before}{value}{}", self.fill([after])?.concat()))
        };
        words.into_iter().map(|word| fill(word.as_ref())).collect()
    }
}

/// Paths are relative to the list. A row without an index stands for every command of its file.
pub fn read(path: &Path) -> Result<Vec<Case>> {
    let text = std::fs::read_to_string(path)?;
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let names: Vec<&str> = lines.next().context("it is empty")?.split('\t').collect();
    let mut cases = Vec::new();
    for line in lines {
        let cells = line.split('\t').chain(std::iter::repeat(""));
        let mut columns: BTreeMap<String, String> =
            names.iter().zip(cells).map(|(&a, b)| (a.into(), b.into())).collect();
        let folder = path.with_file_name("");
        if let Some(cnf) = columns.get_mut("cnf").filter(|cnf| !cnf.is_empty()) {
            *cnf = folder.join(&cnf).display().to_string();
        }
        let file = columns.get("file").filter(|file| !file.is_empty());
        let file = file.with_context(|| format!("no column `file` for `{line}`"))?;
        cases.extend(commands(&folder.join(file), &columns)?);
    }
    ensure!(!cases.is_empty(), "it has a header and no rows");
    Ok(cases)
}

/// Every command of the models directly in `specs/`.
pub fn specs() -> Result<Vec<Case>> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("specs"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "als"));
    paths.sort();
    itertools::Itertools::flatten_ok(paths.iter().map(|path| commands(path, &BTreeMap::new()))).collect()
}

fn commands(path: &Path, columns: &BTreeMap<String, String>) -> Result<Vec<Case>> {
    let (model, wanted) = (Model::from_file(path)?, columns.get("index").filter(|index| !index.is_empty()));
    let chosen = model.commands().filter(|command| wanted.is_none_or(|index| *index == command.index().to_string()));
    let case = |command: temper::Command| {
        let mut columns = columns.clone();
        columns.insert("file".into(), path.display().to_string());
        columns.insert("index".into(), command.index().to_string());
        Case { name: format!("{} {}", path.file_stem().unwrap_or_default().display(), command.label()), columns }
    };
    match (chosen.map(case).collect::<Vec<Case>>(), wanted) {
        (cases, Some(index)) if cases.is_empty() => bail!("{} has no command {index}", path.display()),
        (cases, _) => Ok(cases),
    }
}
