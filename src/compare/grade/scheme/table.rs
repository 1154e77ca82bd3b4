//! Reads the values of a TOML table. Each error points at its place, and names the whole key.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::{Code, Diagnostic, FileId, Span, closest};

pub type Failure = Box<Diagnostic>;

/// A table of the rubric file, which is the first of its sources.
pub struct Table<'a> {
    /// The keys that lead to it, each with a dot behind it.
    prefix: String,
    pub span: Span,
    entries: &'a DeTable<'a>,
}

pub fn parse(text: &str) -> Result<DeTable<'_>, Failure> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|failure| {
        let error = Diagnostic::error(Code::BadRubric, format!("the rubric is not valid TOML: {}", failure.message()));
        let hint = "a line is a [heading] or `key = value`; text stands in straight quotes, and a half is 0.5";
        error.at(span_of(failure.span().unwrap_or_default())).hint(hint).into()
    })
}

fn span_of(range: Range<usize>) -> Span {
    Span { file: FileId(0), start: range.start as u32, end: range.end as u32 }
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>) -> Table<'a> {
        Table { prefix: String::new(), span: Span::default(), entries }
    }

    /// In the order of the file.
    pub fn keys(&self) -> impl Iterator<Item = (&'a str, Span)> + use<'a> {
        let keys = self.entries.keys().map(|key| (&**key.get_ref(), span_of(key.span())));
        keys.sorted_by_key(|&(_, span)| span)
    }

    /// Fails for any other key, so that a misspelt one does not cost points in silence.
    pub fn allow_only(&self, known: &[&str]) -> Result<(), Failure> {
        let Some((key, span)) = self.keys().find(|(key, _)| !known.contains(key)) else { return Ok(()) };
        let hint = match closest(key, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the keys here are {}", known.iter().map(|key| format!("`{key}`")).join(", ")),
        };
        Err(self.error(key, "is not a key of a rubric").at(span).hint(hint).into())
    }

    pub fn number(&self, key: &str, allowed: RangeInclusive<f64>) -> Result<Option<f64>, Failure> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let number = match value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|it| it as f64),
            DeValue::Float(fraction) => fraction.as_str().parse().ok(),
            _ => None,
        };
        match number.filter(|number| allowed.contains(number)) {
            // The range also holds -0, which would be printed with its sign.
            Some(number) => Ok(Some(number.abs())),
            None => {
                let wanted = format!("a number from {} to {}, with no quotes", allowed.start(), allowed.end());
                Err(self.unfit(key, value, &wanted))
            }
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<(&'a str, Span)>, Failure> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let text = value.get_ref().as_str().ok_or_else(|| self.unfit(key, value, "text in quotes"))?;
        Ok(Some((text, span_of(value.span()))))
    }

    pub fn table(&self, key: &str) -> Result<Option<Table<'a>>, Failure> {
        let wanted = format!("a table, under the heading [{}{key}]", self.prefix);
        self.entries.get(key).map(|value| self.inner(key, value, &wanted)).transpose()
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Table<'a>>, Failure> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let wanted = format!("a list of tables, each under the heading [[{}{key}]]", self.prefix);
        let list = value.get_ref().as_array().ok_or_else(|| self.unfit(key, value, &wanted))?;
        list.iter().map(|item| self.inner(key, item, &wanted)).collect()
    }

    /// `complaint` follows the key in a sentence.
    pub fn error(&self, key: &str, complaint: &str) -> Diagnostic {
        Diagnostic::error(Code::BadRubric, format!("`{}{}` {complaint}", self.prefix, key.escape_debug()))
    }

    fn inner(&self, key: &str, value: &'a Spanned<DeValue<'a>>, wanted: &str) -> Result<Table<'a>, Failure> {
        let entries = value.get_ref().as_table().ok_or_else(|| self.unfit(key, value, wanted))?;
        Ok(Table { prefix: format!("{}{key}.", self.prefix), span: span_of(value.span()), entries })
    }

    fn unfit(&self, key: &str, value: &Spanned<DeValue>, wanted: &str) -> Failure {
        self.error(key, &format!("must be {wanted}")).at(span_of(value.span())).into()
    }
}
