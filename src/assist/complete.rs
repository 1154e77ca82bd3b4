//! What can be written at the cursor.
//!
//! In an expression the checker itself says so: the model is checked again with a name in place of the word that is
//! being typed, and what is in scope there is kept if its type fits. Elsewhere the tokens before the cursor decide.

use itertools::Itertools;

use super::{Analysis, Edit, Kind, MAIN};
use crate::model::{Dialect, Index, Offer, library};
use crate::source::Span;
use crate::syntax::{self, Lexeme, Token};

/// Any name would do. The space keeps it apart from what follows.
const PLACEHOLDER: &str = "x ";
const PARAGRAPH_WORDS: &str =
    "abstract assert check enum fact fun let lone module one open pred private run sig some var";
/// Those that go on a paragraph outside its braces.
const CLAUSE_WORDS: &str = "as but exactly expect extends for in";
const SCOPE_WORDS: &str = "Int String but seq steps";
const FORMULA_WORDS: &str = "Int String after all always and before disj else eventually historically iden iff implies in let \
                             lone no none not once one or releases seq set since some sum triggered univ until";

#[derive(Clone, Debug)]
pub struct Completions {
    /// The word at the cursor. It is empty if none has been begun.
    pub replaces: Span,
    /// The nearest names come first. They need not start as the word does.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// Its type or its declaration, on one line.
    pub detail: String,
}

impl Analysis {
    pub fn complete(&self, offset: u32) -> Completions {
        let file = self.sources().file(MAIN);
        let offset = (0..=offset.min(file.text.len() as u32)).rfind(|&at| file.text.is_char_boundary(at as usize));
        let cursor = offset.map_or(Span::start_of(MAIN), |at| Span { file: MAIN, start: at, end: at });
        let syntax::Lexed { lexemes, comments, .. } = syntax::tokens(MAIN, file, self.dialect_of(MAIN));
        let begun = lexemes.iter().find(|it| it.span.start < cursor.start && cursor.start <= it.span.end);
        let is_word = |it: &&Lexeme| it.token == Token::Name || syntax::is_keyword(self.sources().text(it.span));
        let word = begun.filter(is_word).map_or(cursor, |it| it.span);
        let is_in_literal = begun.is_some_and(|it| matches!(it.token, Token::Str | Token::Number(_) | Token::Invalid));
        if is_in_literal || !self.is_code(cursor.start, &comments) {
            return Completions { replaces: word, items: Vec::new() };
        }

        let before = &lexemes[..lexemes.partition_point(|it| it.span.start < word.start)];
        let (before, qualifier) = split_qualifier(before);
        if before.last().is_some_and(|it| it.token == Token::Open) {
            let item = |&(path, _): &(&str, &str)| plain(path, Kind::Module);
            let replaces = qualifier.first().map_or(word, |first| first.span.to(word));
            return Completions { replaces, items: library::MODULES.iter().map(item).collect() };
        }
        let qualifier: String = qualifier.iter().map(|it| self.sources().text(it.span)).collect();
        Completions { replaces: word, items: self.items(word, before, &qualifier).into_iter().unique().collect() }
    }

    /// Whether an offset is outside every comment and, in Markdown, inside a block of Alloy.
    fn is_code(&self, offset: u32, comments: &[Span]) -> bool {
        let file = self.sources().file(MAIN);
        let holds = |comment: &Span| {
            let runs_on = !file.text[comment.range()].starts_with("/*");
            comment.start < offset && offset < comment.end + u32::from(runs_on)
        };
        let is_in_block = || {
            let mut pieces = syntax::code_blocks(&file.text).into_iter().flat_map(|block| block.pieces);
            pieces.any(|piece| piece.contains(&(offset as usize)))
        };
        !comments.iter().any(holds) && (!syntax::is_markdown(file) || is_in_block())
    }

    fn items(&self, word: Span, before: &[Lexeme], qualifier: &str) -> Vec<Completion> {
        use Token::*;
        let previous = before.last().map_or(End, |it| it.token);
        match previous {
            Run => return self.of_kinds(qualifier, &[Kind::Predicate, Kind::Function]),
            Check => return self.of_kinds(qualifier, &[Kind::Assertion]),
            // A new name follows.
            Sig | Enum | Pred | Fun | Fact | Assert | Module | As | Let | All => return Vec::new(),
            _ => {}
        }
        if let Option::Some(mut items) = self.in_expression(word) {
            if qualifier.is_empty() && !matches!(previous, Dot | At | Caret | Star | Tilde) {
                items.extend(self.aliases().chain(self.keywords(FORMULA_WORDS)));
            }
            return items;
        }
        let starts_paragraph =
            |it: &Lexeme| matches!(it.token, Sig | Enum | Pred | Fun | Fact | Assert | Open | Run | Check);
        let paragraph = &before[before.iter().rposition(starts_paragraph).unwrap_or(0)..];
        let count = |tokens: [Token; 3]| paragraph.iter().filter(|it| tokens.contains(&it.token)).count();
        let is_in_brackets = count([OpenBrace, OpenSquare, OpenRound]) > count([CloseBrace, CloseSquare, CloseRound]);
        let sigs = || self.of_kinds(qualifier, &[Kind::Signature, Kind::Enum]);
        match (paragraph.first().map_or(End, |it| it.token), previous) {
            (Open, OpenSquare | Comma) => sigs(),
            _ if is_in_brackets => Vec::new(),
            (Sig, Extends | In | Plus | Equal) => sigs(),
            (Run | Check, Number(_)) => {
                sigs().into_iter().chain(self.keywords(SCOPE_WORDS)).chain(self.keywords(PARAGRAPH_WORDS)).collect()
            }
            _ => self.keywords(PARAGRAPH_WORDS).chain(self.keywords(CLAUSE_WORDS)).collect(),
        }
    }

    /// `None` unless the word stands in an expression.
    fn in_expression(&self, word: Span) -> Option<Vec<Completion>> {
        let edit = Edit { span: word, text: PLACEHOLDER.to_owned() };
        let mut index = Index::build(&self.path, &self.edited(&[edit]), self.dialect, Some(word.start));
        let offers = index.offers.take()?;
        let item = |offer: &Offer| {
            // This analysis knows the symbols, and has those behind the word at their unedited places.
            let mut unedited = offer.declaration;
            if unedited.file == MAIN && unedited.start > word.start {
                let shifted = |at: u32| at + word.range().len() as u32 - PLACEHOLDER.len() as u32;
                unedited = Span { start: shifted(unedited.start), end: shifted(unedited.end), ..unedited };
            }
            self.item(&offer.text, unedited, index.type_text(offer.declaration))
        };
        Some(self.nearest_first(offers.iter().map(|offer| (offer.declaration, item(offer)))))
    }

    fn of_kinds(&self, qualifier: &str, kinds: &[Kind]) -> Vec<Completion> {
        let offers = self.index.in_sight(qualifier);
        // Nobody runs `plus`, or gives a scope to a signature of the library, without saying which module's.
        let is_likely = |offer: &&Offer| !qualifier.is_empty() || !self.sources().in_library(offer.declaration);
        let fitting = offers.iter().filter(is_likely).filter(|offer| kinds.contains(&self.kind(offer.declaration)));
        self.nearest_first(fitting.map(|offer| (offer.declaration, self.item(&offer.text, offer.declaration, None))))
    }

    fn item(&self, label: &str, declaration: Span, ty: Option<String>) -> Completion {
        let kind = self.kind(declaration);
        let detail = match (kind, self.symbol(declaration)) {
            (Kind::Variable | Kind::Parameter | Kind::Field, _) | (_, None) => ty.unwrap_or_default(),
            (_, Some(symbol)) => self.sources().excerpt(symbol.head),
        };
        Completion { label: label.to_owned(), kind, detail }
    }

    fn nearest_first(&self, items: impl Iterator<Item = (Span, Completion)>) -> Vec<Completion> {
        let rank = |(declaration, item): &(Span, Completion)| {
            (
                self.sources().in_library(*declaration),
                declaration.file != MAIN,
                item.kind,
                item.label.clone(),
                *declaration,
            )
        };
        items.sorted_by_cached_key(rank).map(|(_, item)| item).collect()
    }

    fn aliases(&self) -> impl Iterator<Item = Completion> {
        let opens = self.index.file(MAIN).into_iter().flat_map(|file| &file.opens);
        // An alias with a `$` stands in for one that was taken.
        let usable = opens.filter(|open| !open.written.is_implied() && !open.alias.contains('$'));
        usable.map(|open| Completion {
            detail: self.sources().excerpt(open.written.span),
            ..plain(&open.alias, Kind::Module)
        })
    }

    fn keywords(&self, words: &'static str) -> impl Iterator<Item = Completion> {
        let is_old = self.dialect_of(MAIN) == Dialect::V5;
        let exists = move |word: &&str| !is_old || !Token::keyword(word).is_some_and(Token::is_new_keyword);
        words.split_whitespace().filter(exists).map(|word| plain(word, Kind::Keyword))
    }
}

fn plain(label: &str, kind: Kind) -> Completion {
    Completion { label: label.to_owned(), kind, detail: String::new() }
}

/// Splits off a qualifier such as `ord/` at the end of the tokens.
fn split_qualifier(tokens: &[Lexeme]) -> (&[Lexeme], &[Lexeme]) {
    let is_part = |pair: &&[Lexeme]| {
        matches!((pair[0].token, pair[1].token), (Token::Name | Token::This | Token::Seq, Token::Slash))
    };
    let parts = tokens.rchunks_exact(2).take_while(is_part).count();
    tokens.split_at(tokens.len() - 2 * parts)
}
