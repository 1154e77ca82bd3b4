//! What checking a command gives. It owns its data, and so outlives the model.

use std::fmt;

use crate::report::json::{self, Atom, Diagnostic, Place};
use crate::report::{self, Checked, Style};
use crate::solve::Verdict;

/// The result of one command. It displays as `temper check` prints it.
#[derive(Clone, Debug)]
pub struct Answer {
    report: json::Command,
    text: String,
}

impl Answer {
    pub(super) fn new(checked: Checked) -> Answer {
        Answer { report: json::command(checked), text: report::command_text(checked, true, Style::Plain) }
    }

    /// Whether there is an instance, or a counterexample, within the scope.
    pub fn verdict(&self) -> Verdict {
        self.report.verdict
    }

    /// Whether a `run` has an instance and a `check` has none or, if the command has an `expect`, that is met.
    pub fn is_as_hoped(&self) -> bool {
        self.report.as_hoped == Some(true)
    }

    /// The reason for an unknown verdict or an error, and any warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.report.diagnostics
    }

    /// The first instance or counterexample.
    pub fn instance(&self) -> Option<Instance<'_>> {
        self.instances().next()
    }

    /// All that were found; see [`Options::repeat`](crate::Options::repeat).
    pub fn instances(&self) -> impl ExactSizeIterator<Item = Instance<'_>> {
        self.report.repeat.as_ref().map_or(self.report.instance.as_slice(), |all| &all.instances).iter().map(Instance)
    }

    /// Why there is no instance; see [`Options::cores`](crate::Options::cores).
    pub fn core(&self) -> Option<Core<'_>> {
        self.report.core.as_ref().map(Core)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.text, f)
    }
}

/// An instance or a counterexample, which an independent evaluator has confirmed.
///
/// Signatures go by their names, behind an alias if they come from another module: `Board`, `boolean/True`.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a>(&'a json::Instance);

impl<'a> Instance<'a> {
    /// The first state, which for a static command is the only one.
    pub fn first_state(&self) -> State<'a> {
        State(&self.0.states[0])
    }

    /// The states of the trace.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State<'a>> + use<'a> {
        self.0.states.iter().map(State)
    }

    /// The index of the state that follows the last one; `None` for a static command.
    pub fn loop_to(&self) -> Option<usize> {
        self.0.loop_to
    }

    /// The atoms of a signature that `util/ordering` orders, from first to last.
    pub fn order(&self, sig: &str) -> Option<&'a [Atom]> {
        self.0.orders.get(sig).map(Vec::as_slice)
    }

    /// The values chosen for the goal's existential variables, with names such as `$winner_fatal`.
    pub fn skolems(&self) -> impl Iterator<Item = (&'a str, &'a [Vec<Atom>])> + use<'a> {
        self.0.skolems.iter().map(|(name, tuples)| (name.as_str(), tuples.as_slice()))
    }
}

/// The values of all signatures and fields at one moment.
#[derive(Clone, Copy, Debug)]
pub struct State<'a>(&'a json::State);

impl<'a> State<'a> {
    /// The atoms of a signature, those of its extensions included; `None` if the model has no such signature.
    pub fn atoms(&self, sig: &str) -> Option<&'a [Atom]> {
        self.0.sigs.get(sig).map(Vec::as_slice)
    }

    /// The tuples of a field of the signature that declares it; `None` if there is no such field.
    pub fn tuples(&self, sig: &str, field: &str) -> Option<&'a [Vec<Atom>]> {
        self.0.fields.get(&format!("{sig}.{field}")).map(Vec::as_slice)
    }
}

/// Constraints that cannot all hold.
#[derive(Clone, Copy, Debug)]
pub struct Core<'a>(&'a json::Core);

impl<'a> Core<'a> {
    /// Parts of the goal and of facts, the most suspect first.
    pub fn members(&self) -> impl ExactSizeIterator<Item = &'a Place> + use<'a> {
        self.0.core.iter().map(|member| &member.place)
    }

    /// The declarations and scopes that it rests on.
    pub fn given(&self) -> impl ExactSizeIterator<Item = &'a Place> + use<'a> {
        self.0.given.iter().map(|given| &given.place)
    }

    /// Whether it was shown that no member can go. False only when time ran out.
    pub fn is_minimal(&self) -> bool {
        self.0.core_minimal
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Atom::Int(value) => value.fmt(f),
            Atom::Named(name) => name.fmt(f),
        }
    }
}
