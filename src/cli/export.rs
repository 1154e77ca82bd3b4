//! Writes instances and formulas to files, under names that cannot clash, and never over a model.

use std::fs;
use std::io::{Error, Result};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use crate::analysis::{self, Request, Verdict};
use crate::report::{self, Checked};
use crate::source::{Code, Diagnostic};
use crate::web;

#[derive(Args, Clone)]
#[command(next_help_heading = "Exports (PATH is a file or a folder; several results get distinct names)")]
pub struct Exports {
    /// Write each instance as Alloy's instance XML
    #[arg(long, value_name = "PATH")]
    xml: Option<PathBuf>,
    /// Write each instance as a Graphviz graph
    #[arg(long, value_name = "PATH")]
    dot: Option<PathBuf>,
    /// Write each command's formula in DIMACS CNF
    #[arg(long, value_name = "PATH")]
    dimacs: Option<PathBuf>,
    /// Write all results, with their models and pictures, as one page that needs no server
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// Where one command stands among those of the run.
pub struct Setting<'a> {
    pub inputs: &'a [PathBuf],
    /// Into `inputs`.
    pub file: usize,
    /// Whether other commands of that file run too.
    pub has_siblings: bool,
}

impl Exports {
    /// Refuses before any work is done what could only end in lost work.
    pub fn validate(&self, inputs: &[PathBuf]) -> std::result::Result<(), String> {
        if let Some(folder) = self.html.as_ref().filter(|path| is_folder(path)) {
            return Err(format!("--html writes one file, and {} is a folder", folder.display()));
        }
        let files =
            [&self.xml, &self.dot, &self.dimacs, &self.html].into_iter().flatten().filter(|path| !is_folder(path));
        if let Some(twice) = files.clone().duplicates_by(|path| std::path::absolute(path).ok()).next() {
            return Err(format!("two exports would both be written to {}", twice.display()));
        }
        for path in files {
            refuse_model(path, inputs).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(())
    }

    /// Writes what was asked for. Gives the paths written, and an error for each write that failed.
    pub fn write(&self, checked: Checked, request: &Request, setting: &Setting) -> (Vec<String>, Vec<Diagnostic>) {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for (instance, number) in checked.outcome.instances.iter().zip(1..) {
            let name = |path, extension| target(path, extension, checked, setting, checked.repeated.then_some(number));
            files.extend(self.xml.iter().map(|path| (name(path, "xml"), report::xml(checked, instance))));
            files.extend(self.dot.iter().map(|path| (name(path, "dot"), report::dot(checked, instance))));
        }
        if let Some(path) = self.dimacs.as_ref().filter(|_| checked.outcome.verdict != Verdict::Error) {
            match analysis::dimacs(checked.model, checked.command(), request) {
                Ok(text) => files.push((target(path, "cnf", checked, setting, None), text)),
                Err(diagnostic) => errors.push(diagnostic),
            }
        }
        let mut written = Vec::new();
        for (path, text) in files {
            let shown = path.display().to_string();
            match refuse_model(&path, setting.inputs).and_then(|()| replace(&path, &text)) {
                Ok(()) => written.push(shown),
                Err(error) => {
                    errors.push(Diagnostic::error(Code::ExportFailed, format!("cannot write {shown}: {error}")))
                }
            }
        }
        (written, errors)
    }

    /// Writes the page, if it was asked for.
    pub fn write_html(&self, models: &[web::Handout]) -> std::result::Result<(), String> {
        let Some(path) = &self.html else { return Ok(()) };
        replace(path, &web::html(models)).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `given` itself for a lone result; otherwise a name with the model, the command and the instance's number.
fn target(given: &Path, extension: &str, checked: Checked, setting: &Setting, number: Option<usize>) -> PathBuf {
    let Setting { inputs, file, has_siblings } = *setting;
    let (in_folder, model) = (is_folder(given), stem(&inputs[file]));
    let mut parts = Vec::from_iter((!in_folder).then(|| stem(given)));
    if inputs.iter().map(|input| stem(input).to_lowercase()).duplicates().next().is_some() {
        parts.push((file + 1).to_string());
    }
    if in_folder || inputs.len() > 1 {
        parts.push(model);
    }
    if in_folder || inputs.len() > 1 || has_siblings {
        let label = checked.command().label.replace(|character: char| !character.is_alphanumeric(), "_");
        parts.push(format!("{}-{}", checked.index, label.chars().take(40).collect::<String>()));
    }
    parts.extend(number.map(|number| number.to_string()));
    let extension = given.extension().filter(|_| !in_folder).map_or(extension.into(), |own| own.to_string_lossy());
    let name = format!("{}.{extension}", parts.join("-"));
    match (in_folder, parts.len()) {
        (true, _) => given.join(name),
        (false, 1) => given.to_owned(),
        (false, _) => given.with_file_name(name),
    }
}

/// Fails for an input, and for any file with a model's extension, which an input may have opened.
pub fn refuse_model(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(real) = path.canonicalize() else { return Ok(()) };
    let is_named_so = |path: &Path| path.extension().is_some_and(|extension| extension == "als" || extension == "md");
    if is_named_so(path)
        || is_named_so(&real)
        || inputs.iter().any(|input| input.canonicalize().is_ok_and(|it| it == real))
    {
        return Err(Error::other("it is a model, and would be overwritten"));
    }
    Ok(())
}

/// A file that is there already stays whole until the new one is complete.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, text);
    }
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut draft = real.clone().into_os_string();
    draft.push(format!(".{}.tmp", std::process::id()));
    let result = fs::write(&draft, text).and_then(|()| fs::rename(&draft, &real));
    if result.is_err() {
        // The first error is the one worth telling.
        let _ = fs::remove_file(&draft);
    }
    result
}
