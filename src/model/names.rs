//! The names that each module declares, and which of them another can see.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::algebra::{Hierarchy, Types};
use super::{FieldId, FuncId, SigId};
use crate::source::{FileId, Span};
use crate::syntax::{Dialect, ast};

/// A file with its parameters filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleId(pub usize);

impl ModuleId {
    pub const MAIN: ModuleId = ModuleId(0);
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub file: FileId,
    /// The aliases that lead to it from the main module, which is `this`.
    pub path: String,
    pub opens: Vec<Link>,
    pub params: Vec<(ast::Name, SigId)>,
    /// Whether it is a submission or came with one, and so has the main module's signatures and fields as its own.
    pub is_submitted: bool,
    /// By module: whether its public names can be used here without a qualifier.
    sees: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub alias: Arc<str>,
    pub target: ModuleId,
    /// What declares the alias.
    pub declaration: Span,
    pub is_private: bool,
}

#[derive(Clone, Debug)]
pub enum Item {
    Sig(SigId),
    Field(FieldId),
    Func(FuncId),
    Macro(Arc<ast::Macro>),
    /// An index into the model's assertions.
    Assertion(usize),
    /// Its declaration has an error, so its uses are passed over in silence.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The name in its declaration.
    pub span: Span,
    pub module: ModuleId,
    pub is_private: bool,
    pub item: Item,
}

/// All that is needed to check one more expression against a model.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub(super) modules: Vec<Module>,
    entries: FxHashMap<Arc<str>, Vec<Entry>>,
    pub(super) hierarchy: Hierarchy,
    /// By signature.
    pub(super) sig_types: Vec<Types>,
    /// That of the main file.
    pub(super) dialect: Dialect,
    /// The module that is being graded.
    pub(super) submission: Option<ModuleId>,
}

pub fn builtin_sig(name: &str) -> Option<SigId> {
    match name {
        "univ" => Some(SigId::UNIV),
        "Int" => Some(SigId::INT),
        "seq/Int" => Some(SigId::SEQ_INT),
        "String" => Some(SigId::STRING),
        _ => None,
    }
}

impl Module {
    pub fn of(file: FileId) -> Module {
        Module { file, ..Module::default() }
    }
}

impl Names {
    pub(super) fn declare(&mut self, name: &ast::Name, module: ModuleId, is_private: bool, item: Item) {
        self.entries.entry(name.text.clone()).or_default().push(Entry { span: name.span, module, is_private, item });
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten()
    }

    /// All that a module can name behind a qualifier such as `ord/`, which may be empty.
    pub(super) fn in_sight(&self, from: ModuleId, qualifier: &str) -> impl Iterator<Item = (&Arc<str>, &Entry)> {
        self.entries.keys().flat_map(move |name| {
            let found = self.find(from, &format!("{qualifier}{name}"), |_| true);
            found.into_iter().map(move |entry| (name, entry))
        })
    }

    /// Everything of that name, whoever can see it.
    pub(super) fn all(&self, name: &str) -> &[Entry] {
        self.entries.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn visible_names(&self, from: ModuleId) -> impl Iterator<Item = &str> {
        let visible = move |entries: &[Entry]| entries.iter().any(|entry| self.is_visible(from, from, entry));
        self.entries.iter().filter(move |(_, entries)| visible(entries)).map(|(name, _)| &**name)
    }

    /// Works out what a module sees through the opens that have been linked so far.
    pub(super) fn survey(&mut self, from: ModuleId) {
        let mut sees = vec![false; self.modules.len()];
        let mut pending = vec![from];
        while let Some(module) = pending.pop() {
            if !std::mem::replace(&mut sees[module.0], true) {
                let passed_on = self.modules[module.0].opens.iter().filter(|link| module == from || !link.is_private);
                pending.extend(passed_on.map(|link| link.target));
            }
        }
        self.modules[from.0].sees = sees;
    }

    /// Whether `from`, which looks into `within`, can use the entry.
    fn is_visible(&self, from: ModuleId, within: ModuleId, entry: &Entry) -> bool {
        if self.is_lent(within, entry) {
            return self.is_visible(ModuleId::MAIN, ModuleId::MAIN, entry);
        }
        let reached = entry.module == within || self.modules[within.0].sees.get(entry.module.0) == Some(&true);
        reached && (entry.module == from || !entry.is_private)
    }

    fn is_lent(&self, to: ModuleId, entry: &Entry) -> bool {
        self.modules[to.0].is_submitted && matches!(entry.item, Item::Sig(_) | Item::Field(_))
    }

    /// Whether a module declares the entry itself.
    pub(super) fn is_own(&self, module: ModuleId, entry: &Entry) -> bool {
        entry.module == if self.is_lent(module, entry) { ModuleId::MAIN } else { module }
    }

    /// The `open` that each qualifier of a name stands for, up to the first that stands for none. `this/` is skipped.
    pub(super) fn links(&self, from: ModuleId, name: &str) -> impl Iterator<Item = &Link> {
        let mut rest = name.strip_prefix("this/").unwrap_or(name);
        let mut module = from;
        std::iter::from_fn(move || {
            let (alias, tail) = rest.split_once('/')?;
            let link = self.modules[module.0].opens.iter().find(|link| &*link.alias == alias)?;
            if link.is_private && module != from {
                return None;
            }
            module = link.target;
            rest = tail;
            Some(link)
        })
    }

    /// The module that the qualifiers of a name lead to, and the rest of the name.
    pub(super) fn follow<'n>(&self, from: ModuleId, name: &'n str) -> Option<(ModuleId, &'n str)> {
        let mut rest = name.strip_prefix("this/").unwrap_or(name);
        let mut module = from;
        for link in self.links(from, name) {
            module = link.target;
            rest = &rest[link.alias.len() + 1..];
        }
        (!rest.contains('/')).then_some((module, rest))
    }

    /// What a name may mean. With no qualifier, every module in sight has an equal say.
    pub(super) fn find(&self, from: ModuleId, name: &str, wanted: impl Fn(&Item) -> bool) -> Vec<&Entry> {
        // Reflection's own sets belong to the main module, and can be named from any.
        let from = if matches!(name, "sig$" | "field$" | "var$" | "static$") { ModuleId::MAIN } else { from };
        if name.contains('/') {
            return self.find_nearest(from, name, |item| wanted(item) && !matches!(item, Item::Field(_)));
        }
        self.all(name).iter().filter(|entry| wanted(&entry.item) && self.is_visible(from, from, entry)).collect()
    }

    /// What a name means in the module that it leads to or, failing that, in those which that one sees.
    pub(super) fn find_nearest(&self, from: ModuleId, name: &str, wanted: impl Fn(&Item) -> bool) -> Vec<&Entry> {
        let Some((within, name)) = self.follow(from, name) else { return Vec::new() };
        let usable = |entry: &&Entry| wanted(&entry.item) && self.is_visible(from, within, entry);
        let mut found: Vec<&Entry> = self.all(name).iter().filter(usable).collect();
        if found.iter().any(|entry| self.is_own(within, entry)) {
            found.retain(|entry| self.is_own(within, entry));
        }
        found
    }

    fn param(&self, module: ModuleId, name: &str) -> Option<(SigId, Span)> {
        let name = name.strip_prefix("this/").unwrap_or(name);
        let (param, sig) = self.modules[module.0].params.iter().find(|(param, _)| &*param.text == name)?;
        Some((*sig, param.span))
    }

    /// The signatures that a name may mean.
    pub(super) fn sigs(&self, from: ModuleId, name: &str) -> Vec<SigId> {
        if let Some(sig) = builtin_sig(name) {
            return vec![sig];
        }
        self.declared_sigs(from, name).into_iter().map(|(sig, _)| sig).collect()
    }

    /// Those that are not built in, each with the name that declares it.
    pub(super) fn declared_sigs(&self, from: ModuleId, name: &str) -> Vec<(SigId, Span)> {
        self.sigs_among(&self.find(from, name, |item| matches!(item, Item::Sig(_))), from, name)
    }

    /// The signatures among what a name was found to mean, and the parameter of that name.
    pub(super) fn sigs_among(&self, found: &[&Entry], from: ModuleId, name: &str) -> Vec<(SigId, Span)> {
        let sig_of = |entry: &&Entry| if let Item::Sig(sig) = entry.item { Some((sig, entry.span)) } else { None };
        let mut sigs: Vec<(SigId, Span)> = found.iter().filter_map(sig_of).collect();
        let param = self.param(from, name).filter(|(param, _)| sigs.iter().all(|(sig, _)| sig != param));
        sigs.extend(param);
        sigs
    }
}
