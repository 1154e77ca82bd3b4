//! CaDiCaL's C interface, as far as temper uses it. `build/cadical.rs` links the library.
//!
//! A call at the wrong time, such as asking for a value when there is no assignment, ends the process. So does a literal of 0.

use std::ffi::{CStr, c_char, c_int, c_void};

use crate::budget::Budget;

/// What `ccadical_solve` returns, as in the SAT competitions.
const SATISFIABLE: c_int = 10;
const UNSATISFIABLE: c_int = 20;

/// A solver that has not been released. Only [`Raw`] can make one.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

type Terminator = unsafe extern "C" fn(state: *const Budget) -> c_int;

#[expect(improper_ctypes, reason = "the solver only hands the pointer to the budget back")]
unsafe extern "C" {
    safe fn ccadical_init() -> Handle;
    fn ccadical_release(solver: Handle);
    fn ccadical_set_option(solver: Handle, name: *const c_char, value: c_int);
    fn ccadical_set_terminate(solver: Handle, state: *const Budget, terminate: Option<Terminator>);
    safe fn ccadical_vars(solver: Handle) -> c_int;
    safe fn ccadical_declare_more_variables(solver: Handle, count: c_int) -> c_int;
    safe fn ccadical_add(solver: Handle, literal: c_int);
    safe fn ccadical_assume(solver: Handle, literal: c_int);
    safe fn ccadical_phase(solver: Handle, literal: c_int);
    safe fn ccadical_unphase(solver: Handle, literal: c_int);
    safe fn ccadical_solve(solver: Handle) -> c_int;
    safe fn ccadical_val(solver: Handle, literal: c_int) -> c_int;
    safe fn ccadical_failed(solver: Handle, literal: c_int) -> c_int;
}

/// One solver. Its literals are numbers, as in DIMACS.
pub struct Raw(Handle);

impl Raw {
    pub fn new(options: &[(&CStr, i32)]) -> Raw {
        let raw = Raw(ccadical_init());
        for (name, value) in options {
            // SAFETY: the name ends in a zero, and is only read during the call.
            unsafe { ccadical_set_option(raw.0, name.as_ptr(), *value) };
        }
        raw
    }

    /// Makes sure that it has the variables up to this one.
    pub fn reserve(&mut self, variables: i32) {
        let missing = variables - ccadical_vars(self.0);
        if missing > 0 {
            ccadical_declare_more_variables(self.0, missing);
        }
    }

    pub fn add_clause(&mut self, literals: impl Iterator<Item = i32>) {
        for literal in literals.chain([0]) {
            ccadical_add(self.0, literal);
        }
    }

    pub fn assume(&mut self, literal: i32) {
        ccadical_assume(self.0, literal);
    }

    /// Has it try this value first, until [`Raw::unphase`].
    pub fn phase(&mut self, literal: i32) {
        ccadical_phase(self.0, literal);
    }

    pub fn unphase(&mut self, literal: i32) {
        ccadical_unphase(self.0, literal);
    }

    /// Whether there is an assignment, unless the budget ends first.
    pub fn solve(&mut self, budget: &Budget) -> Option<bool> {
        /// # Safety
        /// The budget must be alive.
        unsafe extern "C" fn is_spent(budget: *const Budget) -> c_int {
            // SAFETY: that is the caller's promise.
            c_int::from(unsafe { &*budget }.spend(1).is_err())
        }
        // SAFETY: the solver forgets the budget again before its borrow ends.
        let status = unsafe {
            ccadical_set_terminate(self.0, budget, Some(is_spent));
            let status = ccadical_solve(self.0);
            ccadical_set_terminate(self.0, std::ptr::null(), None);
            status
        };
        match status {
            SATISFIABLE => Some(true),
            UNSATISFIABLE => Some(false),
            _ => None,
        }
    }

    /// Only after [`Raw::solve`] has found an assignment.
    pub fn is_true(&self, literal: i32) -> bool {
        ccadical_val(self.0, literal) > 0
    }

    /// Whether an assumption is among those to blame. Only after [`Raw::solve`] has found that there is no assignment.
    pub fn has_failed(&self, assumption: i32) -> bool {
        ccadical_failed(self.0, assumption) != 0
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        // SAFETY: this was its only owner.
        unsafe { ccadical_release(self.0) };
    }
}
