//! Repairs that open a module of the library.

use itertools::Itertools;

use super::{Binding, Checker, Local};
use crate::model::algebra::Types;
use crate::model::{SigId, library};
use crate::source::{Diagnostic, Span};
use crate::syntax;

const ORDERING: &str = "util/ordering";

impl Checker<'_> {
    /// For a name at `span` that the module at `path` declares.
    pub(super) fn with_missing_open(&self, error: Diagnostic, path: &str, span: Span) -> Diagnostic {
        if !library::has_parameter(path) {
            return self.with_line(error, &format!("open {path}"), span);
        }
        match self.likely_argument(span).and_then(|sig| self.name_here(sig)) {
            Some(name) => self.with_line(error, &format!("open {path}[{name}]"), span),
            None => error,
        }
    }

    /// Without an order on `S`, `s.next` and `lt[s, t]` mean those of `util/integer`, which is always open.
    /// `name` is the function that was given `atoms` and wants integers.
    pub(super) fn with_missing_order(
        &self,
        diagnostic: Diagnostic,
        name: &str,
        atoms: &Types,
        span: Span,
    ) -> Diagnostic {
        let is_for_orders = library::declares(ORDERING, name) && self.names.submission.is_none();
        let Some(sig) = self.only_sig(atoms).and_then(|sig| self.name_here(sig)).filter(|_| is_for_orders) else {
            return diagnostic;
        };
        let line = format!("open {ORDERING}[{sig}]");
        let hint = format!("here `{name}` is that of the integers; to put `{sig}` in an order, add `{line}`");
        self.with_line(diagnostic.hint(hint), &line, span)
    }

    /// Adds a line after the other opens of the file that holds `span`.
    fn with_line(&self, diagnostic: Diagnostic, line: &str, span: Span) -> Diagnostic {
        let Some(module) = self.model.files.get(span.file).map(|file| &file.module) else { return diagnostic };
        let written = module.opens.iter().filter(|open| !open.is_implied()).map(|open| open.span);
        if let Some(last) = module.header.iter().map(|header| header.span).chain(written).last() {
            return diagnostic.repair(Span { start: last.end, ..last }, format!("\n{line}"));
        }
        let is_markdown = syntax::is_markdown(self.model.sources.file(span.file));
        let top = module.paragraphs.first().filter(|_| is_markdown).map_or(0, |first| first.span.start);
        diagnostic.repair(Span { start: top, end: top, ..span }, format!("{line}\n"))
    }

    /// The signature of the nearest variable, as in `all s: State | s != last`, or else the only one that the file has.
    fn likely_argument(&self, span: Span) -> Option<SigId> {
        let nearest = self.context.locals.values().flatten().max_by_key(|binding| binding.span);
        if let Some(&Binding { local: Local::Var(var), .. }) = nearest
            && let Some(sig) = self.only_sig(&self.types_of(var))
        {
            return Some(sig);
        }
        let is_own = |sig: &SigId| !sig.is_builtin() && self.model[*sig].span.file == span.file;
        self.model.sig_ids().filter(is_own).filter(|&sig| self.model[sig].is_top_level()).exactly_one().ok()
    }

    /// The signature that a set lies in, if it is one that the user declared.
    fn only_sig(&self, ty: &Types) -> Option<SigId> {
        let [product] = &ty.products[..] else { return None };
        let [sig] = product[..] else { return None };
        Some(sig).filter(|sig| !sig.is_builtin())
    }

    /// Its name, if that means it in this module and it can be an argument that is fixed.
    fn name_here(&self, sig: SigId) -> Option<&str> {
        let name = &self.model[sig].name;
        (!self.model[sig].is_var && self.names.sigs(self.context.module, name) == [sig]).then_some(name)
    }
}
