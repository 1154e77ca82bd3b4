//! Writes instances and formulas to files, under names that cannot clash, and never over a model.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::draw::sheet;
use super::files::{refuse_model, replace};
use super::{Service, guarded};
use crate::answer::{self, Outcome};
use crate::instance::example::Spelling;
use crate::model::Model;
use crate::report::drawing::theme::Theme;
use crate::report::{self, Checked};
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic, printable};

/// How much of a command's label goes into a file's name.
const MAX_LABEL_CHARS: usize = 40;

/// Where each kind of export goes: a file, or but for `html` and `junit` a folder.
#[derive(Clone, Debug, Default)]
pub struct Exports {
    pub xml: Option<PathBuf>,
    pub dot: Option<PathBuf>,
    pub svg: Option<PathBuf>,
    pub test: Option<PathBuf>,
    pub dimacs: Option<PathBuf>,
    /// One page for the whole run, which the front end makes.
    pub html: Option<PathBuf>,
    /// Likewise, one report for CI.
    pub junit: Option<PathBuf>,
}

/// Where one command stands among those of the run.
pub struct Setting<'a> {
    pub inputs: &'a [PathBuf],
    /// Into `inputs`.
    pub file: usize,
    /// Whether other commands of that file run too.
    pub has_siblings: bool,
}

/// What came of exporting one command.
#[derive(Default)]
pub struct Exported {
    pub paths: Vec<String>,
    /// One for each file that is missing.
    pub diagnostics: Vec<Diagnostic>,
}

impl Exports {
    /// Refuses before any work is done what could only end in lost work.
    pub fn validate(&self, inputs: &[PathBuf]) -> Result<(), String> {
        for (flag, path) in [("--html", &self.html), ("--junit", &self.junit)] {
            if let Some(folder) = path.as_ref().filter(|path| is_folder(path)) {
                return Err(format!("{flag} writes one file, and {} is a folder", printable(folder)));
            }
        }
        let given = [&self.xml, &self.dot, &self.svg, &self.test, &self.dimacs, &self.html, &self.junit];
        let mut files = given.into_iter().flatten().filter(|path| !is_folder(path));
        if let Some(twice) = files.clone().duplicates_by(|path| std::path::absolute(path).ok()).next() {
            return Err(format!("two exports would both be written to {}", printable(twice)));
        }
        files.try_for_each(|path| refuse_model(path, inputs))
    }
}

impl Service {
    /// Writes the instances and the formula of one command, as far as they were asked for.
    pub fn export(&self, exports: &Exports, checked: Checked, theme: &Theme, setting: &Setting) -> Exported {
        let mut exported = Exported::default();
        let written = guarded(|| self.write_all(exports, checked, theme, setting, &mut exported));
        if let Err(bug) = written {
            exported.diagnostics.push(bug.diagnostic("an export"));
        }
        exported
    }

    fn write_all(
        &self,
        exports: &Exports,
        checked: Checked,
        theme: &Theme,
        setting: &Setting,
        exported: &mut Exported,
    ) {
        let tests = exports.test.as_ref().map(|given| (given, Spelling::of(checked.model)));
        let mut written = 0;
        for (instance, number) in checked.instances().zip(1..) {
            written = number;
            let number = checked.repeated.then_some(number);
            if let Some(given) = &exports.xml {
                let path = target(given, "xml", checked, setting, number);
                exported.write(&path, &report::xml(checked, instance, canonical), setting);
            }
            if let Some(given) = &exports.dot {
                let path = target(given, "dot", checked, setting, number);
                exported.write(&path, &report::dot(checked, instance), setting);
            }
            if let Some(given) = &exports.svg {
                let path = target(given, "svg", checked, setting, number);
                exported.write(&path, &sheet(checked, instance, theme), setting);
            }
            if let Some((given, spelling)) = &tests {
                let path = target(given, "als", checked, setting, number);
                exported.write(&path, &report::example(checked, spelling, instance, number), setting);
            }
        }
        if let Some((given, near_miss)) = exports.svg.as_ref().zip(checked.near_miss()) {
            exported.write(&target(given, "svg", checked, setting, None), &sheet(checked, near_miss, theme), setting);
        }
        if [&exports.xml, &exports.dot, &exports.svg, &exports.test].iter().any(|given| given.is_some()) {
            exported.diagnostics.extend(checked.cut_short(written));
        }
        if let Some(given) = &exports.dimacs
            && checked.outcome.verdict != Verdict::Error
        {
            self.write_formulas(given, None, checked, setting, exported);
        }
    }

    /// Writes a command, which it does not answer, as so many formulas. One is satisfiable exactly when the command is.
    pub fn export_cubes(&self, given: &Path, count: usize, model: &Model, index: usize, setting: &Setting) -> Exported {
        let unanswered = Outcome::new(Verdict::Unknown, None);
        let checked = Checked::new(model, index, &unanswered, &self.request);
        let mut exported = Exported::default();
        if let Err(bug) = guarded(|| self.write_formulas(given, Some(count), checked, setting, &mut exported)) {
            exported.diagnostics.push(bug.diagnostic("an export"));
        }
        exported
    }

    /// One formula, or else a numbered one for each cube.
    fn write_formulas(
        &self,
        given: &Path,
        cubes: Option<usize>,
        checked: Checked,
        setting: &Setting,
        exported: &mut Exported,
    ) {
        match answer::cubes(checked.model, checked.command(), &self.request, cubes.unwrap_or(1)) {
            Ok(parts) => {
                for (text, number) in parts.to_dimacs().zip(1..) {
                    let path = target(given, "cnf", checked, setting, cubes.and(Some(number)));
                    exported.write(&path, &text, setting);
                }
            }
            Err(diagnostic) => exported.diagnostics.push(diagnostic),
        }
    }
}

impl Exported {
    fn write(&mut self, path: &Path, text: &str, setting: &Setting) {
        match refuse_model(path, setting.inputs).and_then(|()| replace(path, text)) {
            Ok(()) => self.paths.push(path.display().to_string()),
            Err(message) => self.diagnostics.push(Diagnostic::error(Code::ExportFailed, message)),
        }
    }
}

/// On Windows this is the usual form, `C:\…`, since Alloy does not know the one that starts with `\\?\`.
fn canonical(name: &str) -> String {
    dunce::canonicalize(name).map_or_else(|_| name.to_owned(), |path| path.display().to_string())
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
    let in_folder = is_folder(given);
    let mut parts = Vec::new();
    if !in_folder {
        parts.push(stem(given));
    }
    if !inputs.iter().map(|input| stem(input).to_lowercase()).all_unique() {
        parts.push((file + 1).to_string());
    }
    let names_model = in_folder || inputs.len() > 1;
    if names_model {
        parts.push(stem(&inputs[file]));
    }
    if names_model || has_siblings {
        let label = checked.command().label.replace(|character: char| !character.is_alphanumeric(), "_");
        parts.push(format!("{}-{}", checked.index, label.chars().take(MAX_LABEL_CHARS).collect::<String>()));
    }
    if let Some(number) = number {
        parts.push(number.to_string());
    }
    let name = parts.join("-");
    if in_folder {
        given.join(format!("{name}.{extension}"))
    } else if parts.len() == 1 {
        given.to_owned()
    } else {
        let extension = given.extension().map_or(extension.into(), |own| own.to_string_lossy());
        given.with_file_name(format!("{name}.{extension}"))
    }
}
