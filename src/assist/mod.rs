//! The language service: takes a model, with or without errors, and answers what an editor asks about its text.
//!
//! Places are byte offsets into the decoded text, and all that it says is plain text. It knows no protocol, reads
//! files only through a [`Loader`], and starts no thread.

mod complete;
mod format;
mod hover;
mod outline;
mod references;
mod rename;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::complete::Completions;
pub use self::format::format;
pub use self::hover::{Description, Hover};
pub use self::outline::{Kind, Symbol};
pub use self::references::{Mention, Workspace};
pub use self::rename::Refusal;
use crate::model::{Dialect, Index, Use};
pub use crate::source::{Edit, apply};
use crate::source::{FileId, Loader, Memory, Sources, Span, normalize};

/// The file that an analysis is of. The others are the modules that it opens.
pub const MAIN: FileId = FileId(0);

/// What is known of one file's names.
#[derive(Debug)]
pub struct Analysis {
    path: PathBuf,
    dialect: Dialect,
    index: Index,
    /// Those of every file, in the order of the text.
    symbols: Vec<Symbol>,
    /// From a declared name to its place in `symbols`. A variable of a quantifier or `let` has none.
    declared: FxHashMap<Span, usize>,
    /// In the order of the text. Each declared name is a use of itself.
    uses: Vec<Use>,
}

/// Where a file of the model at `main` lies. For a module of the library it is a path such as `util/ordering`.
pub fn path_of(main: &Path, sources: &Sources, file: FileId) -> PathBuf {
    normalize(if file == MAIN { main } else { Path::new(&sources.file(file).name) })
}

impl Analysis {
    pub fn new(path: &Path, loader: &dyn Loader, dialect: Dialect) -> Analysis {
        let mut index = Index::build(path, loader, dialect, None);
        let mut uses = std::mem::take(&mut index.uses);
        let mut symbols = Vec::new();
        for (id, file) in index.files() {
            outline::add_symbols(&mut symbols, id, &file.module, index.sources());
            for open in file.opens.iter().filter(|open| !open.written.is_implied()) {
                uses.push(Use { span: open.written.path.span, declaration: Span::start_of(open.file) });
            }
        }
        let named = symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_named);
        let declared: FxHashMap<Span, usize> = named.map(|(place, symbol)| (symbol.name_span, place)).collect();
        uses.extend(declared.keys().map(|&span| Use { span, declaration: span }));
        uses.sort_unstable();
        uses.dedup();
        // What `$` reflection declares has no name in the text.
        let is_written = |name: Span| uses.binary_search(&Use { span: name, declaration: name }).is_ok();
        let uses =
            uses.iter().copied().filter(|it| is_written(it.declaration) && !it.span.range().is_empty()).collect();
        Analysis { path: path.to_owned(), dialect, index, symbols, declared, uses }
    }

    pub fn sources(&self) -> &Sources {
        self.index.sources()
    }

    /// The paragraphs of the main file, each followed by its fields or values.
    pub fn outline(&self) -> impl Iterator<Item = &Symbol> {
        let is_listed = |symbol: &&Symbol| symbol.kind != Kind::Parameter && !symbol.name_span.range().is_empty();
        self.symbols.iter().filter(|symbol| symbol.name_span.file == MAIN).filter(is_listed)
    }

    /// The names that declare the word at an offset. There are several if it is left open which is meant.
    pub fn definition(&self, offset: u32) -> Vec<Span> {
        self.uses_at(offset).iter().map(|it| it.declaration).collect()
    }

    /// The path in the `open` of the main file through which it gets the module at `path`.
    pub fn open_leading_to(&self, path: &Path) -> Option<Span> {
        let opens = |file| self.index.file(file).into_iter().flat_map(|file| &file.opens);
        let mut seen = FxHashSet::default();
        let mut leads_there = |first: FileId| {
            let mut pending = vec![first];
            while let Some(file) = pending.pop() {
                if self.path_of(file) == path {
                    return true;
                }
                pending.extend(opens(file).map(|open| open.file).filter(|&next| seen.insert(next)));
            }
            false
        };
        opens(MAIN).find(|open| leads_there(open.file)).map(|open| open.written.path.span)
    }

    /// A cursor just past a word is at that word.
    fn uses_at(&self, offset: u32) -> &[Use] {
        let begun = self.uses.partition_point(|it| it.span.file == MAIN && it.span.start <= offset);
        match self.uses[..begun].last() {
            Some(last) if offset <= last.span.end => self.uses_of_word(last.span),
            _ => &[],
        }
    }

    fn uses_of_word(&self, word: Span) -> &[Use] {
        let first = self.uses.partition_point(|it| it.span < word);
        let end = self.uses.partition_point(|it| it.span <= word);
        &self.uses[first..end]
    }

    fn symbol(&self, declaration: Span) -> Option<&Symbol> {
        self.declared.get(&declaration).map(|&place| &self.symbols[place])
    }

    fn kind(&self, declaration: Span) -> Kind {
        self.symbol(declaration).map_or(Kind::Variable, |symbol| symbol.kind)
    }

    fn path_of(&self, file: FileId) -> PathBuf {
        path_of(&self.path, self.sources(), file)
    }

    /// The files that are not the library's.
    fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.index.files().map(|(id, _)| id).filter(|&id| !self.sources().file(id).library)
    }

    /// The dialect in which a file was read.
    fn dialect_of(&self, file: FileId) -> Dialect {
        self.index.file(file).map_or(Dialect::V6, |file| file.dialect)
    }

    /// The model's files as they would be after some edits, which are in the order of the text.
    fn edited(&self, edits: &[Edit]) -> Memory {
        let mut memory = Memory::default();
        for file in self.own_files() {
            let own: Vec<Edit> = edits.iter().filter(|edit| edit.span.file == file).cloned().collect();
            memory = memory.with(self.path_of(file), apply(&self.sources().file(file).text, &own));
        }
        memory
    }
}
