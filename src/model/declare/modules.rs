//! Makes one module of each file and list of arguments, and links every `open` to its module.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::model::SigId;
use crate::model::files::{MAX_MODULES, MAX_TOTAL_BYTES, Open};
use crate::model::names::{Link, Module, ModuleId};
use crate::model::report::{Checked, Reported};
use crate::source::{Code, Diagnostic, FileId, Span};
use crate::syntax::ast;

/// The module of each file and list of arguments.
pub type Known = FxHashMap<(FileId, Vec<SigId>), ModuleId>;

impl<'a> Builder<'a> {
    pub(super) fn link_modules(&mut self) -> Checked<()> {
        let main = self.instantiate(FileId(0), Span::default())?;
        self.link_opens(main, &mut Known::default())?;
        (0..self.names.modules.len()).for_each(|module| self.names.survey(ModuleId(module)));
        self.name_modules();
        Ok(())
    }

    fn instantiate(&mut self, file: FileId, blamed: Span) -> Checked<ModuleId> {
        let module = self.add_module(file, blamed)?;
        self.declare_sigs(module, &self.file(module).module).map(|()| module)
    }

    /// A module that declares nothing yet.
    pub(super) fn add_module(&mut self, file: FileId, blamed: Span) -> Checked<ModuleId> {
        if self.names.modules.len() >= MAX_MODULES {
            let message = format!("the model passes the limit of {MAX_MODULES} modules");
            return Err(self.report.limit(message, blamed, "each enum, and each list of arguments, makes a module"));
        }
        self.text_bytes += self.model.sources.file(file).text.len();
        if self.text_bytes > MAX_TOTAL_BYTES {
            let message = format!("the model's modules together pass the limit of {} MiB", MAX_TOTAL_BYTES >> 20);
            return Err(self.report.limit(message, blamed, "a file counts once for each list of arguments"));
        }
        let module = ModuleId(self.names.modules.len());
        self.names.modules.push(Module::of(file));
        Ok(module)
    }

    /// An argument may be declared in a module that is opened later, so this goes in rounds.
    fn link_opens(&mut self, module: ModuleId, known: &mut Known) -> Checked<()> {
        let mut waiting: Vec<&'a Open> = self.file(module).opens.iter().collect();
        while !waiting.is_empty() {
            self.names.survey(module);
            let is_ready =
                |open: &&Open| open.written.args.iter().all(|arg| !self.names.sigs(module, &arg.text).is_empty());
            let (ready, stuck): (Vec<&Open>, Vec<&Open>) = waiting.into_iter().partition(is_ready);
            if ready.is_empty() {
                return self.link_circle(module, &stuck, known);
            }
            for open in ready {
                let linked = self.arguments(module, open).and_then(|args| self.link_open(module, open, args, known));
                self.report.tolerate(linked)?;
            }
            waiting = stuck;
        }
        Ok(())
    }

    pub(super) fn link_open(
        &mut self,
        module: ModuleId,
        open: &Open,
        args: Vec<SigId>,
        known: &mut Known,
    ) -> Checked<()> {
        let key = (open.file, args);
        let target = match known.get(&key) {
            Some(&target) => target,
            None => {
                let target = self.instantiate(open.file, open.written.span)?;
                self.fill(target, open, key.1, known).map(|()| target)?
            }
        };
        self.link(module, open, target);
        Ok(())
    }

    /// Links opens whose arguments can only be declared in the very modules that they open.
    fn link_circle(&mut self, module: ModuleId, opens: &[&Open], known: &mut Known) -> Checked<()> {
        let mut targets = Vec::new();
        for open in opens {
            let target = self.instantiate(open.file, open.written.span)?;
            self.link(module, open, target);
            targets.push(target);
        }
        self.names.survey(module);
        for (open, target) in opens.iter().zip(targets) {
            let filled = self.arguments(module, open).and_then(|args| self.fill(target, open, args, known));
            self.report.tolerate(filled)?;
        }
        Ok(())
    }

    pub(super) fn link(&mut self, module: ModuleId, open: &Open, target: ModuleId) {
        let link = Link {
            alias: open.alias.clone(),
            target,
            declaration: open.declaration(),
            is_private: open.written.is_private,
        };
        self.names.modules[module.0].opens.push(link);
    }

    pub(super) fn params_of(&self, file: FileId) -> &'a [ast::ModuleParam] {
        self.files[file].module.header.as_ref().map_or(&[], |header| &header.params)
    }

    fn arguments(&mut self, module: ModuleId, open: &Open) -> Checked<Vec<SigId>> {
        let (params, ast::Open { path, args, span, .. }) = (self.params_of(open.file), &open.written);
        if params.len() != args.len() {
            let names = params.iter().map(|param| &*param.name.text).collect::<Vec<_>>().join(", ");
            let usage = if params.is_empty() { path.text.to_string() } else { format!("{}[{names}]", path.text) };
            let message =
                format!("`{}` has the wrong number of arguments: {} for {}", path.text, args.len(), params.len());
            let error = Diagnostic::error(Code::BadOpen, message).at(*span);
            return Err(self
                .report
                .error(error.hint(format!("write `open {usage}`, with a signature for each parameter"))));
        }
        args.iter().map(|arg| self.sig_named(module, arg)).collect()
    }

    /// Gives a new module its arguments, and goes on to its own opens.
    fn fill(&mut self, module: ModuleId, open: &Open, args: Vec<SigId>, known: &mut Known) -> Checked<()> {
        for ((param, written), &sig) in self.params_of(open.file).iter().zip(&open.written.args).zip(&args) {
            self.names.modules[module.0].params.push((param.name.clone(), sig));
            if param.is_exact {
                self.make_exact(sig, open, written.span)?;
            }
        }
        known.insert((open.file, args), module);
        self.link_opens(module, known)
    }

    fn make_exact(&mut self, sig: SigId, open: &Open, argument: Span) -> Result<(), Reported> {
        if self.model[sig].is_var {
            let (path, name) = (&open.written.path.text, &self.model[sig].name);
            let error =
                Diagnostic::error(Code::BadOpen, format!("`{path}` fixes the atoms of `{name}`, which is `var`"));
            return Err(self
                .report
                .error(error.at(argument).hint("pass a static signature, and make a `var` subset of it")));
        }
        self.sig_mut(sig).made_exact.get_or_insert(open.written.span);
        Ok(())
    }

    /// Gives each module the plainest path of aliases that leads to it, and its signatures their labels.
    fn name_modules(&mut self) {
        let rank = |path: &str| (path.contains('$'), path.matches('/').count(), path.to_owned());
        let mut queue = std::collections::BTreeSet::from([(rank(""), 0)]);
        while let Some(((.., path), module)) = queue.pop_first() {
            if self.names.modules[module].path.is_empty() {
                for link in self.names.modules[module]
                    .opens
                    .iter()
                    .filter(|link| self.names.modules[link.target.0].path.is_empty())
                {
                    let longer =
                        if path.is_empty() { link.alias.to_string() } else { format!("{path}/{}", link.alias) };
                    queue.insert((rank(&longer), link.target.0));
                }
                self.names.modules[module].path = if path.is_empty() { "this".to_owned() } else { path };
            }
        }
        for id in self.model.sig_ids().filter(|id| !id.is_builtin()) {
            let module = &self.names.modules[self.sigs[id.0 as usize].module.0];
            self.sig_mut(id).label = format!("{}/{}", module.path, self.model[id].name);
        }
    }
}
