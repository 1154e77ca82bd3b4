//! Finds, reads and parses a file and all that it opens, each once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library;
use super::report::{Checked, Report, Reported};
use crate::source::{
    Code, Diagnostic, FileId, Loader, MAX_FILE_BYTES, Sources, Span, closest, decode, is_binary, normalize, portable,
    printable,
};
use crate::syntax::{self, Dialect, ast};

/// How long a chain of modules, each opening the next, may be.
const MAX_IMPORT_DEPTH: usize = 64;
/// How large the files of one model may be together.
pub const MAX_TOTAL_BYTES: usize = 2 * MAX_FILE_BYTES;
/// How many modules a model may have, and how many `open`s a file.
pub const MAX_MODULES: usize = 2000;
const INTEGER: &str = "util/integer";

/// The parsed files of a model.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// By [`FileId`].
    list: Vec<Arc<File>>,
    known: FxHashMap<Origin, Checked<FileId>>,
}

impl std::ops::Index<FileId> for Files {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.list[id.0 as usize]
    }
}

impl Files {
    pub fn get(&self, id: FileId) -> Option<&File> {
        self.list.get(id.0 as usize).map(|file| &**file)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File)> {
        (0..).map(FileId).zip(self.list.iter().map(|file| &**file))
    }
}

#[derive(Debug, Default)]
pub struct File {
    pub module: ast::Module,
    pub dialect: Dialect,
    /// With the one of `util/integer`, which every file has.
    pub opens: Vec<Open>,
}

#[derive(Debug)]
pub struct Open {
    pub written: ast::Open,
    /// One with a `$` if the obvious name was taken.
    pub alias: Arc<str>,
    pub file: FileId,
}

impl Open {
    /// What declares the module's qualifier: the name after `as`, or else the start of its file.
    pub fn declaration(&self) -> Span {
        match &self.written.alias {
            Some(alias) if !self.written.is_implied() => alias.span,
            _ => Span::start_of(self.file),
        }
    }
}

/// Adds a file to `files`, with all that it opens. The first is the main file. A later one is a
/// submission, which can open the library, what the main file opens, and what its `loader` gives. That must be
/// nothing but its author's own files.
///
/// Fails if a file is missing, or too broken for its declarations to be known.
pub fn read(
    files: Files,
    path: &Path,
    loader: &dyn Loader,
    dialect: Dialect,
    sources: &mut Sources,
    report: &mut Report,
) -> Checked<Files> {
    let origin =
        if files.list.is_empty() { Origin::Disk(path.to_owned()) } else { Origin::Submission(path.to_owned()) };
    let mut reader = Reader { loader, dialect, sources, report, files, chain: Vec::new(), bytes: 0 };
    let name = printable(path);
    match loader.read(path).map_err(|error| unreadable(&name, &error)).and_then(|bytes| reader.text_of(&name, &bytes)) {
        Ok(text) => reader.add(origin, name, text).map(|_| reader.files),
        Err(error) => {
            reader.sources.add(name, String::new(), false);
            Err(reader.report.error(error))
        }
    }
}

/// The bytes of one file and their text, refused as those of a model's main file would be.
pub fn read_text(path: &Path, loader: &dyn Loader) -> Result<(Vec<u8>, String), Diagnostic> {
    let name = printable(path);
    let bytes = loader.read(path).map_err(|error| unreadable(&name, &error))?;
    text_of(&name, &bytes).map(|text| (bytes, text))
}

fn text_of(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("`{name}` is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error(Code::Limit, message));
    }
    let text = decode(bytes);
    match other_format(bytes, &text) {
        Some(format) => Err(Diagnostic::error(Code::Unreadable, format!("`{name}` is {format}"))
            .hint("save the model as plain text, in UTF-8")),
        None => Ok(text),
    }
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::Unreadable, format!("cannot read `{name}`: {reason}"))
}

/// What a file is, if it is not text that can be read. `text` is what its bytes decode to.
fn other_format(bytes: &[u8], text: &str) -> Option<&'static str> {
    match bytes {
        [b'%', b'P', b'D', b'F', ..] => Some("a PDF document"),
        [b'P', b'K', 3, 4, ..] => Some("a ZIP archive or a Word document"),
        [b'{', b'\\', b'r', b't', b'f', ..] => Some("rich text"),
        _ if is_padded_with_zeros(text) => Some("saved as UTF-32, or as UTF-16 without a byte order mark"),
        _ if is_binary(text) => Some("not text"),
        _ => None,
    }
}

/// Whether decoded text has zero bytes between its first letters, as UTF-32 and unmarked UTF-16 do.
fn is_padded_with_zeros(text: &str) -> bool {
    const SAMPLE: usize = 16;
    let start: Vec<char> = text.chars().take(SAMPLE).collect();
    let zeros = start.iter().filter(|&&c| c == '␀').count();
    let has_other_controls = start.iter().any(|c| ('␁'..='␡').contains(c));
    !has_other_controls && zeros > start.len() / 3 && zeros < start.len()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Origin {
    Disk(PathBuf),
    Library(String),
    /// A submission, or a module that came with it.
    Submission(PathBuf),
}

impl Origin {
    /// That of a file which this one opens.
    fn opening(&self, path: &Path) -> Origin {
        match self {
            Origin::Submission(_) => Origin::Submission(path.to_owned()),
            _ => Origin::Disk(path.to_owned()),
        }
    }

    /// The same for every way to name one file.
    fn identity(&self) -> Origin {
        match self {
            Origin::Disk(path) => Origin::Disk(normalize(&std::path::absolute(path).unwrap_or_else(|_| path.clone()))),
            other => other.clone(),
        }
    }
}

struct Reader<'a> {
    loader: &'a dyn Loader,
    dialect: Dialect,
    sources: &'a mut Sources,
    report: &'a mut Report,
    files: Files,
    /// The files whose opens are being read.
    chain: Vec<FileId>,
    bytes: usize,
}

impl Reader<'_> {
    fn text_of(&mut self, name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
        self.bytes += bytes.len();
        let text = text_of(name, bytes)?;
        if self.bytes > MAX_TOTAL_BYTES {
            let message = format!("with `{name}`, the model's files pass the limit of {} MiB", MAX_TOTAL_BYTES >> 20);
            return Err(Diagnostic::error(Code::Limit, message));
        }
        Ok(text)
    }

    fn add(&mut self, origin: Origin, name: String, text: String) -> Checked<FileId> {
        let is_library = matches!(origin, Origin::Library(_));
        let id = self.sources.add(name, text, is_library);
        let dialect = if is_library { Dialect::V6 } else { self.dialect };
        let mut parsed = syntax::parse(id, self.sources.file(id), dialect);
        if self.report.is_indexing() && parsed.diagnostics.iter().any(Diagnostic::is_error) {
            parsed.module = syntax::salvage(id, self.sources.file(id), parsed.dialect);
        }
        // One note tells of the dialect, however many files are in it.
        let is_dialect_told = self.files.list.iter().any(|file| file.dialect == Dialect::V5);
        for diagnostic in parsed.diagnostics {
            if diagnostic.code != Code::OldDialect || !is_dialect_told {
                self.report.add(diagnostic);
            }
        }
        // The file has its place before its opens are read, so that a cycle finds it.
        self.files.list.resize(id.0 as usize + 1, Arc::new(File { dialect: parsed.dialect, ..File::default() }));
        self.files.known.insert(origin.identity(), Ok(id));
        self.chain.push(id);
        let opens = self.opens(id, &origin, &parsed.module);
        self.chain.pop();
        match opens {
            Ok(opens) if !parsed.module.is_damaged || self.report.is_indexing() => {
                let file = File { module: parsed.module, dialect: parsed.dialect, opens };
                self.files.list[id.0 as usize] = Arc::new(file);
                Ok(id)
            }
            _ => {
                self.files.known.insert(origin.identity(), Err(Reported));
                Err(Reported)
            }
        }
    }

    fn opens(&mut self, id: FileId, origin: &Origin, module: &ast::Module) -> Checked<Vec<Open>> {
        if let Some(extra) = module.opens.get(MAX_MODULES) {
            let message = format!("this file passes the limit of {MAX_MODULES} modules");
            return Err(self.report.limit(message, extra.span, "each enum, and each `open`, makes a module"));
        }
        let own_path = module.header.as_ref().map_or("", |header| &header.path.text);
        let span = Span { file: id, start: 0, end: 0 };
        let name = |text: &str| ast::Name { text: text.into(), span };
        let integer =
            ast::Open { path: name(INTEGER), args: Vec::new(), alias: Some(name("integer")), is_private: false, span };
        let written: Vec<&ast::Open> =
            [&integer].into_iter().filter(|_| own_path != INTEGER).chain(&module.opens).collect();
        let aliases = self.aliases(&written)?;
        let mut found: FxHashMap<&str, Checked<FileId>> = FxHashMap::default();
        // Every file is sought before any failure ends the work, so that all the missing ones are reported.
        let mut opens = Vec::new();
        for (open, alias) in written.into_iter().zip(aliases) {
            let file = *found.entry(&open.path.text).or_insert_with(|| self.find(origin, own_path, &open.path));
            opens.push(file.map(|file| Open { written: open.clone(), alias, file }));
        }
        opens.into_iter().filter_map(|open| self.report.tolerate(open).transpose()).collect()
    }

    /// Stated aliases and plain names come first; the others get the end of their path if it is free.
    fn aliases(&mut self, opens: &[&ast::Open]) -> Checked<Vec<Arc<str>>> {
        fn fixed(open: &ast::Open) -> Option<&ast::Name> {
            open.alias.as_ref().or((open.args.is_empty() && !open.path.text.contains('/')).then_some(&open.path))
        }
        let words =
            |open: &ast::Open| open.args.iter().chain([&open.path]).map(|name| name.text.clone()).collect::<Vec<_>>();
        let mut owners: FxHashMap<&str, &ast::Open> = FxHashMap::default();
        for (&open, alias) in opens.iter().filter_map(|open| Some((open, fixed(open)?))) {
            if words(owners.entry(&alias.text).or_insert(open)) != words(open) {
                let error =
                    Diagnostic::error(Code::DuplicateName, format!("two modules are opened as `{}`", alias.text));
                let reported = self.report.error(error.at(alias.span).hint("give one of them another name with `as`"));
                self.report.tolerate::<()>(Err(reported))?;
            }
        }
        let mut taken: FxHashSet<&str> = owners.into_keys().collect();
        let mut aliases = Vec::new();
        for open in opens {
            let last = open.path.text.rsplit('/').next().unwrap_or_default();
            aliases.push(match fixed(open) {
                Some(alias) => alias.text.clone(),
                None if taken.insert(last) => last.into(),
                None => format!("open${}", aliases.len() + 1).into(),
            });
        }
        Ok(aliases)
    }

    /// Tries `.als`, then `.md`, then the library. The library's own opens stay within it.
    fn find(&mut self, from: &Origin, own_path: &str, wanted: &ast::Name) -> Checked<FileId> {
        if self.chain.len() >= MAX_IMPORT_DEPTH {
            let message = format!("modules open each other past the limit of {MAX_IMPORT_DEPTH} levels");
            self.report.limit(message, wanted.span, "open them side by side instead");
        }
        if self.report.is_halted() {
            return Err(Reported);
        }
        let is_submitted = matches!(from, Origin::Submission(_));
        if is_submitted {
            let mut shared = self.files[FileId(0)].opens.iter().filter(|open| !open.written.is_private);
            if let Some(open) = shared.find(|open| open.written.path.text == wanted.text) {
                return Ok(open.file);
            }
        }
        let stem = match from {
            Origin::Disk(path) if &*wanted.text != INTEGER => Some(locate(path, own_path, &wanted.text)),
            Origin::Submission(path) if library::text(&wanted.text).is_none() => {
                Some(locate(path, own_path, &wanted.text))
            }
            _ => None,
        };
        for path in stem.iter().flat_map(|stem| ["als", "md"].map(|extension| stem.with_extension(extension))) {
            // The page finds a module by its name, so that has `/` on Windows too.
            let name = printable(Path::new(&portable(&path)));
            let origin = from.opening(&path);
            if let Some(known) = self.revisit(&origin, wanted) {
                return known;
            }
            let text = match self.loader.read(&path) {
                Ok(bytes) => self.text_of(&name, &bytes),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                    continue;
                }
                Err(error) => Err(unreadable(&name, &error)),
            };
            let text = text.map_err(|error| self.report.error(error.at(wanted.span)))?;
            return self.add(origin, name, text);
        }
        let Some(text) = library::text(&wanted.text) else {
            return Err(self.missing(wanted, stem.filter(|_| !is_submitted)));
        };
        let origin = Origin::Library(wanted.text.to_string());
        // A checkout on Windows may have given the library other line ends.
        self.revisit(&origin, wanted)
            .unwrap_or_else(|| self.add(origin, wanted.text.to_string(), decode(text.as_bytes())))
    }

    /// The file, if it has been read before.
    fn revisit(&mut self, origin: &Origin, wanted: &ast::Name) -> Option<Checked<FileId>> {
        let known = *self.files.known.get(&origin.identity())?;
        if known.is_ok_and(|id| self.chain.contains(&id)) {
            let error =
                Diagnostic::error(Code::ImportCycle, format!("opening `{}` leads back to this module", wanted.text));
            return Some(Err(self
                .report
                .error(error.at(wanted.span).hint("move what they share into a module of its own"))));
        }
        Some(known)
    }

    fn missing(&mut self, wanted: &ast::Name, stem: Option<PathBuf>) -> Reported {
        let paths = || library::MODULES.iter().map(|(path, _)| *path);
        let near = closest(&wanted.text, paths()).or_else(|| closest(&format!("util/{}", wanted.text), paths()));
        let near = paths().find(|path| path.strip_prefix("util/") == Some(&wanted.text)).or(near);
        let mut error =
            Diagnostic::error(Code::UnknownModule, format!("there is no module `{}`", wanted.text)).at(wanted.span);
        if let Some(path) = near {
            error = error.hint(format!("did you mean `{path}`?")).repair(wanted.span, path);
        } else if let Some(stem) = stem {
            error = error.hint(format!("it was sought at `{}`", stem.with_extension("als").display()));
        } else {
            error = error.hint("a submission can open only the `util` modules, those that the reference opens, and those that are handed in with it");
        }
        self.report.error(error)
    }
}

/// Where a module lies, without its extension: the path that a file declares for itself shows
/// where the root is. Folders that both paths start with are not left and entered again.
fn locate(file: &Path, mut own: &str, mut wanted: &str) -> PathBuf {
    while let (Some((a, own_rest)), Some((b, wanted_rest))) = (own.split_once('/'), wanted.split_once('/'))
        && a == b
    {
        (own, wanted) = (own_rest, wanted_rest);
    }
    let mut path = file.parent().unwrap_or(Path::new("")).to_owned();
    path.extend(own.matches('/').map(|_| ".."));
    normalize(&path.join(wanted))
}
