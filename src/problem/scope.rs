//! Derives the scope of every signature from those that a command states, by Alloy's rules.

use crate::model::{MAX_BITWIDTH, Model, Multiplicity, ScopeSpec, SigId, SigScope};
use crate::source::{Code, Diagnostic, Span};

const DEFAULT_BITWIDTH: u32 = 4;
const DEFAULT_SEQ: u32 = 4;
pub const DEFAULT_STEPS: u32 = 10;

/// The most atoms that a signature may hold, or the number that it must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub atoms: u32,
    pub exact: bool,
}

/// How many states a trace may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub min: u32,
    /// `None` for `1.. steps`.
    pub max: Option<u32>,
}

/// The scopes that a command really runs at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scopes {
    /// By [`SigId`]; `None` for subset signatures and built-in ones, but for a scoped `String`.
    pub sigs: Vec<Option<Size>>,
    pub bitwidth: u32,
    pub max_seq: u32,
    /// `None` for a static command.
    pub steps: Option<Steps>,
}

impl Scopes {
    pub fn of(&self, sig: SigId) -> Option<Size> {
        self.sigs[sig.0 as usize]
    }

    pub fn make_exact(&mut self, sigs: &[SigId]) {
        for sig in sigs {
            if let Some(size) = &mut self.sigs[sig.0 as usize] {
                size.exact = true;
            }
        }
    }

    /// `command` is the place blamed for a scope that is missing.
    pub fn derive(model: &Model, spec: &ScopeSpec, command: Span, temporal: bool) -> Result<Scopes, Diagnostic> {
        let mut table = Table { model, sizes: vec![None; model.sigs.len()] };
        for scope in &spec.sigs {
            table.state(scope)?;
        }
        table.apply_multiplicities();
        // Each rule applies only once those before it have nothing more to add.
        loop {
            let has_changed = table.share_abstract() || table.apply_overall(spec, command)? || table.inherit();
            if !has_changed {
                break;
            }
        }
        for &sig in model[SigId::UNIV].children.iter().filter(|sig| !sig.is_builtin()) {
            table.raise(sig);
        }
        let bitwidth = bitwidth(spec)?;
        Ok(Scopes { sigs: table.sizes, bitwidth, max_seq: max_seq(spec, bitwidth)?, steps: steps(spec, temporal)? })
    }
}

fn bad_scope(message: String, span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadScope, message).at(span)
}

fn bitwidth(spec: &ScopeSpec) -> Result<u32, Diagnostic> {
    match spec.bitwidth {
        Some((bits, span)) if bits > MAX_BITWIDTH => {
            Err(bad_scope(format!("integers can have at most {MAX_BITWIDTH} bits, not {bits}"), span)
                .hint("the scope of `Int` counts bits: `8 Int` gives the integers from -128 to 127"))
        }
        Some((bits, _)) => Ok(bits),
        None => Ok(DEFAULT_BITWIDTH),
    }
}

fn max_seq(spec: &ScopeSpec, bitwidth: u32) -> Result<u32, Diagnostic> {
    let largest = if bitwidth == 0 { 0 } else { (1u32 << (bitwidth - 1)) - 1 };
    match spec.seq {
        Some((length, span)) if length > largest => {
            let bits_needed = u32::BITS - length.leading_zeros() + 1;
            Err(bad_scope(format!("with {bitwidth} Int a sequence has at most {largest} elements, not {length}"), span)
                .hint(format!("add `{bits_needed} Int` to the scopes")))
        }
        Some((length, _)) => Ok(length),
        None => Ok(spec.overall.map_or(DEFAULT_SEQ, |(overall, _)| overall).min(largest)),
    }
}

fn steps(spec: &ScopeSpec, temporal: bool) -> Result<Option<Steps>, Diagnostic> {
    match spec.steps {
        Some(steps) if !temporal => Err(bad_scope("this command is static, so it has no steps".into(), steps.span)
            .hint("`steps` needs a `var` signature or field, or a temporal operator; otherwise remove it")),
        Some(steps) => {
            let max = steps.max.map(|max| if max == 0 { DEFAULT_STEPS } else { max });
            Ok(Some(Steps { min: steps.min.clamp(1, max.unwrap_or(u32::MAX)), max }))
        }
        None => Ok(temporal.then_some(Steps { min: 1, max: Some(DEFAULT_STEPS) })),
    }
}

struct Table<'a> {
    model: &'a Model,
    sizes: Vec<Option<Size>>,
}

impl Table<'_> {
    fn atoms(&self, sig: SigId) -> Option<u32> {
        self.sizes[sig.0 as usize].map(|size| size.atoms)
    }

    fn set(&mut self, sig: SigId, atoms: u32, exact: bool) {
        self.sizes[sig.0 as usize] = Some(Size { atoms, exact });
    }

    fn primitives(&self) -> Vec<SigId> {
        self.model.sig_ids().filter(|&sig| !sig.is_builtin() && self.model[sig].parent().is_some()).collect()
    }

    fn state(&mut self, scope: &SigScope) -> Result<(), Diagnostic> {
        let SigScope { sig: id, size, exact, span, .. } = *scope;
        let sig = &self.model[id];
        let name = &sig.name;
        let refuse = |why: String, hint: String| Err(bad_scope(why, span).hint(hint));
        let remove = || format!("remove the scope of `{name}`");
        if id == SigId::STRING && !exact {
            return refuse("the scope of `String` must be exact".into(), format!("write `exactly {size} String`"));
        }
        if id.is_builtin() && id != SigId::STRING {
            return refuse(format!("`{name}` is built in and takes no scope of this kind"), remove());
        }
        if sig.parent().is_none() {
            return refuse(format!("`{name}` is a subset signature, which takes no scope"), "scope its parent".into());
        }
        if sig.is_enum {
            return refuse(format!("`{name}` is an enum, so its size is the number of its values"), remove());
        }
        let (word, fits) = match sig.multiplicity {
            Multiplicity::One => ("one", size == 1 || (sig.is_var && size > 1)),
            Multiplicity::Lone => ("lone", size <= 1 || sig.is_var),
            Multiplicity::Some => ("some", size >= 1),
            Multiplicity::Set => ("set", true),
        };
        if !fits {
            return refuse(format!("`{name}` is declared `{word} sig`, so its scope cannot be {size}"), remove());
        }
        let earlier = self.sizes[id.0 as usize];
        if let Some(Size { atoms, .. }) = earlier.filter(|earlier| earlier.atoms != size) {
            return refuse(format!("`{name}` has two scopes, {atoms} and {size}"), "keep one of them".into());
        }
        self.set(id, size, exact || earlier.is_some_and(|earlier| earlier.exact));
        Ok(())
    }

    fn apply_multiplicities(&mut self) {
        for id in self.primitives() {
            match self.model[id].multiplicity {
                _ if self.model[id].is_var => {}
                Multiplicity::One => self.set(id, 1, true),
                Multiplicity::Lone if self.atoms(id).is_none() => self.set(id, 1, false),
                _ => {}
            }
        }
    }

    /// An abstract signature is the sum of its children, which settles one unknown among them.
    fn share_abstract(&mut self) -> bool {
        let mut changed = false;
        for id in self.primitives() {
            let sig = &self.model[id];
            if !sig.is_abstract || sig.children.is_empty() {
                continue;
            }
            let sum = sig.children.iter().filter_map(|&child| self.atoms(child)).fold(0, u32::saturating_add);
            let open: Vec<SigId> = sig.children.iter().copied().filter(|&child| self.atoms(child).is_none()).collect();
            match (self.atoms(id), open.as_slice()) {
                (None, []) => self.set(id, sum, false),
                (Some(whole), [child]) => self.set(*child, whole.saturating_sub(sum), false),
                _ => continue,
            }
            changed = true;
        }
        changed
    }

    fn apply_overall(&mut self, spec: &ScopeSpec, command: Span) -> Result<bool, Diagnostic> {
        let overall = spec.overall_size();
        let mut changed = false;
        for id in self.primitives() {
            let sig = &self.model[id];
            if !sig.is_top_level() || self.atoms(id).is_some() {
                continue;
            }
            let Some(size) = overall.or(sig.is_enum.then_some(0)) else {
                return Err(bad_scope(format!("`{}` has no scope", sig.name), command).hint(format!(
                    "add one, such as `3 {}`, or give a number for all the others: `for 3 but …`",
                    sig.name
                )));
            };
            self.set(id, if sig.is_enum { 0 } else { size }, false);
            changed = true;
        }
        Ok(changed)
    }

    /// Reaches every level at once, so that no sum is taken of scopes that were only inherited.
    fn inherit(&mut self) -> bool {
        let mut pending = self.model[SigId::UNIV].children.clone();
        let mut changed = false;
        while let Some(parent) = pending.pop() {
            let Some(size) = self.atoms(parent) else { continue };
            for &child in &self.model[parent].children {
                if self.atoms(child).is_none() {
                    self.set(child, size, false);
                    changed = true;
                }
                pending.push(child);
            }
        }
        changed
    }

    /// Makes room for exact descendants, and returns the atoms that the signature is sure to hold.
    fn raise(&mut self, id: SigId) -> u32 {
        let sig = &self.model[id];
        let needed = sig.children.iter().map(|&child| self.raise(child)).fold(0, u32::saturating_add);
        let stated = self.sizes[id.0 as usize].unwrap_or(Size { atoms: 0, exact: false });
        let atoms = stated.atoms.max(needed);
        let exact = stated.exact || sig.made_exact.is_some();
        self.set(id, atoms, exact);
        if exact && !sig.is_abstract && sig.children.iter().any(|&child| self.model[child].is_var) {
            self.withhold_from_children(id);
        }
        if exact { atoms } else { needed }
    }

    /// In Alloy, an exact signature with a `var` extension keeps its own atoms out of all its extensions.
    /// Those are left with the atoms of their exact descendants, whose number this returns.
    fn withhold_from_children(&mut self, id: SigId) -> u32 {
        let mut total = 0u32;
        for &child in &self.model[id].children {
            if !self.sizes[child.0 as usize].is_some_and(|size| size.exact) {
                let needed = self.withhold_from_children(child);
                self.set(child, needed, false);
            }
            total = total.saturating_add(self.atoms(child).unwrap_or(0));
        }
        total
    }
}
