//! Makes the objects of a command and says which signature may hold which, as Alloy does.
//!
//! An exact signature owns its atoms. A top-level signature owns as many more as its scope allows,
//! and its inexact descendants share those.

use itertools::Itertools;

use super::{Halt, Object, Scopes};
use crate::model::{Model, SigId};

const MAX_OBJECTS: usize = 100_000;

pub struct Atoms {
    pub objects: Vec<Object>,
    /// By [`SigId`], the objects that a primitive signature must hold.
    pub lower: Vec<Vec<u32>>,
    /// By [`SigId`], the further objects that it may hold.
    pub optional: Vec<Vec<u32>>,
}

impl Atoms {
    pub fn new(model: &Model, scopes: &Scopes) -> Result<Atoms, Halt> {
        let none = vec![Vec::new(); model.sigs.len()];
        let mut atoms = Atoms { objects: Vec::new(), lower: none.clone(), optional: none };
        for sig in top_level(model) {
            atoms.create(model, scopes, sig)?;
            atoms.share(model, scopes, sig);
        }
        Ok(atoms)
    }

    pub fn add(&mut self, object: Object) -> Result<u32, Halt> {
        if self.objects.len() == MAX_OBJECTS {
            return Err(Halt::limit(format!("the scopes ask for more than the limit of {MAX_OBJECTS} atoms")));
        }
        self.objects.push(object);
        Ok(self.objects.len() as u32 - 1)
    }

    /// The objects that a primitive signature may hold.
    pub fn possible(&self, sig: SigId) -> Vec<u32> {
        [self.lower[sig.0 as usize].as_slice(), &self.optional[sig.0 as usize]].concat()
    }

    /// The objects that the signature may hold and that no extension is sure to.
    pub fn spare(&self, model: &Model, sig: SigId) -> Vec<u32> {
        let taken: usize = model[sig].children.iter().map(|child| self.lower[child.0 as usize].len()).sum();
        [&self.lower[sig.0 as usize][taken..], &self.optional[sig.0 as usize]].concat()
    }

    /// The objects of each home. The bounds treat those of one home alike.
    pub fn classes(&self) -> Vec<Vec<u32>> {
        let plain = (0..self.objects.len() as u32).filter(|&object| self.objects[object as usize].string.is_none());
        let homes = plain.chunk_by(|&object| self.objects[object as usize].home);
        homes.into_iter().map(|(_, class)| class.collect()).collect()
    }

    /// A signature's lower bound lists those of its children first.
    fn create(&mut self, model: &Model, scopes: &Scopes, sig: SigId) -> Result<(), Halt> {
        let mut lower = Vec::new();
        for &child in &model[sig].children {
            self.create(model, scopes, child)?;
            lower.extend(&self.lower[child.0 as usize]);
        }
        // Any other signature owns nothing, and gets a share of its parent's objects later.
        if let Some(size) = scopes.of(sig)
            && (size.exact || model[sig].is_top_level())
        {
            for _ in lower.len()..size.atoms as usize {
                let object = self.add(Object { home: sig, string: None }).map_err(|halt| halt.at(model[sig].span))?;
                if size.exact { lower.push(object) } else { self.optional[sig.0 as usize].push(object) }
            }
        }
        self.lower[sig.0 as usize] = lower;
        Ok(())
    }

    /// Lets each descendant that has room left hold any of its parent's spare objects.
    fn share(&mut self, model: &Model, scopes: &Scopes, sig: SigId) {
        let spare = self.spare(model, sig);
        for &child in &model[sig].children {
            let certain = self.lower[child.0 as usize].len();
            let has_room = scopes.of(child).is_some_and(|size| size.atoms as usize > certain);
            if has_room {
                self.optional[child.0 as usize].clone_from(&spare);
            }
            self.share(model, scopes, child);
        }
    }
}

/// The top-level signatures that the user or the library declares.
pub fn top_level(model: &Model) -> impl Iterator<Item = SigId> {
    model[SigId::UNIV].children.iter().copied().filter(|sig| !sig.is_builtin())
}
