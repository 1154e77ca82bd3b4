//! The requests that the language service answers: each turns a position into an offset, and spans into ranges.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ls_types::{
    CompletionItem, CompletionItemKind, CompletionParams, DocumentFormattingParams, DocumentHighlight, DocumentSymbol,
    DocumentSymbolParams, Hover, HoverContents, Location, Range, ReferenceParams, RenameParams, SymbolKind,
    TextDocumentPositionParams, TextEdit, Uri, WorkspaceEdit,
};

use super::client::{Failure, Reply};
use super::hover;
use super::server::Server;
use super::text::Text;
use crate::api;
use crate::assist::{self, Analysis, Kind, MAIN, Workspace};
use crate::source::{Sources, Span};

/// An open file.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub path: &'a Path,
    pub analysis: &'a Analysis,
    pub text: Text<'a>,
}

impl Server {
    pub fn subject(&self, uri: &Uri) -> Reply<Subject<'_>> {
        let check = self.check(uri)?;
        let analysis = check.analysis()?;
        Ok(Subject {
            path: &check.path,
            analysis,
            text: self.documents.text(&check.path, analysis.sources().file(MAIN)),
        })
    }

    fn cursor(&self, at: &TextDocumentPositionParams) -> Reply<(Subject<'_>, u32)> {
        let subject = self.subject(&at.text_document.uri)?;
        Ok((subject, subject.text.offset(at.position)))
    }

    /// A module of the library is first written to a file that the editor can open.
    fn location(&self, path: &Path, sources: &Sources, span: Span) -> Reply<Location> {
        let file = sources.file(span.file);
        let path = match file.library {
            true => self.scratch.write(&path.with_extension("als"), &file.text).map_err(Failure::refused)?,
            false => path.to_owned(),
        };
        let uri =
            self.documents.uri(&path).ok_or_else(|| Failure::refused(format!("{} has no URI", path.display())))?;
        Ok(Location::new(uri, self.documents.text(&path, file).range(span)))
    }

    pub fn hover(&self, at: TextDocumentPositionParams) -> Reply<Option<Hover>> {
        let (subject, offset) = self.cursor(&at)?;
        Ok(self.service.hover(subject.analysis, offset)?.map(|found| Hover {
            contents: HoverContents::Markup(hover::content(&found.meanings, self.client.can.markdown)),
            range: Some(subject.text.range(found.span)),
        }))
    }

    pub fn definition(&self, at: TextDocumentPositionParams) -> Reply<Vec<Location>> {
        let (subject, offset) = self.cursor(&at)?;
        let sources = subject.analysis.sources();
        let locate = |span: Span| self.location(&assist::path_of(subject.path, sources, span.file), sources, span);
        self.service.definition(subject.analysis, offset)?.into_iter().map(locate).collect()
    }

    pub fn highlights(&self, at: TextDocumentPositionParams) -> Reply<Vec<DocumentHighlight>> {
        let (subject, offset) = self.cursor(&at)?;
        let highlight = |span| DocumentHighlight { range: subject.text.range(span), kind: None };
        Ok(subject.analysis.occurrences(offset).into_iter().map(highlight).collect())
    }

    /// The open files, and the models of the workspace. For a file outside it, those beside that file.
    fn neighbours(&self, path: &Path) -> Reply<Vec<PathBuf>> {
        let mut paths: Vec<PathBuf> =
            self.documents.open.keys().filter(|it| !self.scratch.holds(it)).cloned().collect();
        let is_outside = !self.folders.iter().any(|folder| path.starts_with(folder));
        let beside = path.parent().filter(|_| is_outside).map(|folder| (folder, 1));
        for (folder, depth) in self.folders.iter().map(|folder| (&**folder, usize::MAX)).chain(beside) {
            let cause = || format!("{} has too many files to search; open a smaller folder", folder.display());
            paths.extend(api::models_around(folder, depth).ok_or_else(|| Failure::refused(cause()))?);
        }
        Ok(paths)
    }

    fn workspace<'a>(&'a self, paths: &'a [PathBuf]) -> Workspace<'a> {
        Workspace { paths, loader: &self.documents }
    }

    pub fn references(&self, params: ReferenceParams) -> Reply<Vec<Location>> {
        let (subject, offset) = self.cursor(&params.text_document_position)?;
        let paths = self.neighbours(subject.path)?;
        let mentions = self.service.references(subject.analysis, offset, self.workspace(&paths))?;
        let wanted = mentions.iter().filter(|mention| params.context.include_declaration || !mention.is_declaration);
        wanted.map(|mention| self.location(&mention.path, &mention.sources, mention.span)).collect()
    }

    pub fn prepare_rename(&self, at: TextDocumentPositionParams) -> Reply<Range> {
        let (subject, offset) = self.cursor(&at)?;
        Ok(subject.text.range(subject.analysis.renamable(offset).map_err(Failure::refused)?))
    }

    pub fn rename(&self, params: RenameParams) -> Reply<WorkspaceEdit> {
        let (subject, offset) = self.cursor(&params.text_document_position)?;
        if self.scratch.holds(subject.path) {
            return Err(Failure::refused("this is a copy of a library module, which cannot be changed"));
        }
        let paths = self.neighbours(subject.path)?;
        let mentions = self.service.rename(subject.analysis, offset, &params.new_name, self.workspace(&paths));
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for mention in mentions.map_err(Failure::refused)? {
            let Location { uri, range } = self.location(&mention.path, &mention.sources, mention.span)?;
            changes.entry(uri).or_default().push(TextEdit::new(range, params.new_name.clone()));
        }
        Ok(WorkspaceEdit::new(changes))
    }

    pub fn complete(&self, params: CompletionParams) -> Reply<Vec<CompletionItem>> {
        let (subject, offset) = self.cursor(&params.text_document_position)?;
        let found = self.service.complete(subject.analysis, offset)?;
        let items = found.items.into_iter().enumerate().map(|(rank, item)| CompletionItem {
            kind: Some(icons(item.kind).0),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            sort_text: Some(format!("{rank:06}")),
            filter_text: item.label.strip_prefix('@').map(str::to_owned),
            text_edit: Some(subject.text.edit(found.replaces, &item.label).into()),
            label: item.label,
            ..CompletionItem::default()
        });
        Ok(items.collect())
    }

    pub fn symbols(&self, params: DocumentSymbolParams) -> Reply<Vec<DocumentSymbol>> {
        let Subject { analysis, text, .. } = self.subject(&params.text_document.uri)?;
        let mut symbols: Vec<DocumentSymbol> = Vec::new();
        for symbol in analysis.outline() {
            #[expect(deprecated, reason = "the field must be given")]
            let converted = DocumentSymbol {
                name: symbol.name.clone(),
                detail: Some(symbol.kind.to_string()),
                kind: icons(symbol.kind).1,
                tags: None,
                deprecated: None,
                range: text.range(symbol.whole),
                selection_range: text.range(symbol.name_span),
                children: None,
            };
            match symbols.last_mut().filter(|_| symbol.is_member()) {
                Some(owner) => owner.children.get_or_insert_default().push(converted),
                None => symbols.push(converted),
            }
        }
        Ok(symbols)
    }

    /// `None` for a file that does not parse, whose errors are on the screen already.
    pub fn format(&self, params: DocumentFormattingParams) -> Reply<Option<Vec<TextEdit>>> {
        let Subject { path, analysis, text } = self.subject(&params.text_document.uri)?;
        let edits = self.service.format(path, &analysis.sources().file(MAIN).text).ok();
        Ok(edits.map(|edits| edits.iter().map(|edit| text.edit(edit.span, &edit.text)).collect()))
    }
}

/// The nearest of the protocol's kinds, for a completion and for a symbol.
fn icons(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Variable | Kind::Parameter => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Kind::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Kind::Signature => (CompletionItemKind::CLASS, SymbolKind::CLASS),
        Kind::Enum => (CompletionItemKind::ENUM, SymbolKind::ENUM),
        Kind::Value => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Kind::Function | Kind::Predicate | Kind::Macro => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Kind::Assertion | Kind::Fact => (CompletionItemKind::CONSTANT, SymbolKind::BOOLEAN),
        Kind::Command => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Kind::Module => (CompletionItemKind::MODULE, SymbolKind::MODULE),
        Kind::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
    }
}
