//! What a part of a formula must come to, if a change to that part alone is to make the whole right.
//!
//! A demand is necessary and not sufficient. It spares the search the parts that cannot be to blame, and most of the
//! work on the replacements that cannot help.

use std::rc::Rc;

use crate::compare::repair::screen::{Lanes, Table};
use crate::compare::repair::term::{Connective, Maker, Op, Term};
use crate::model::{Quantifier, TemporalOp};

/// Its tables have a row for each binding of all the variables in scope.
#[derive(Clone)]
pub enum Demand {
    Nothing,
    Truth {
        holds: Rc<Table>,
        fails: Rc<Table>,
    },
    /// No change to the part can do it.
    Impossible,
}

impl Demand {
    pub fn of_whole(holds: Lanes, fails: Lanes) -> Demand {
        Demand::Truth { holds: Table::of_truth(holds).into(), fails: Table::of_truth(fails).into() }
    }

    pub fn is_met_by(&self, term: &Term) -> bool {
        match self {
            Demand::Nothing => true,
            Demand::Truth { holds, fails } => always_holds(holds, &term.table) && never_holds(fails, &term.table),
            Demand::Impossible => false,
        }
    }

    /// The demand on an operand of a formula that is under this one.
    pub fn on_operand(&self, maker: &Maker, term: &Term, index: usize) -> Demand {
        let Demand::Truth { holds, fails } = self else { return self.clone() };
        maker.charge(4 * holds.size());
        let clock = &maker.world.clock;
        let mapped = |table: &Table, map: &dyn Fn(Lanes) -> Lanes| Table::logical([table], |[lanes]| map(lanes));
        let none = || mapped(holds, &|_| Lanes::NONE);
        let tables = match (&term.op, index) {
            (Op::Brackets, _) | (Op::Let(_), 1) => return self.clone(),
            (Op::Not, _) => return self.negated(),
            (Op::Block, _) => {
                let others = term.operands.iter().enumerate().filter(|(other, _)| *other != index);
                return others.fold(self.clone(), |demand, (_, other)| demand.beside(Connective::And, other, index));
            }
            (Op::Connective(connective), _) => return self.beside(*connective, &term.operands[1 - index], index),
            (Op::Binder { quantifier, .. }, 1) => {
                let in_range = |table: &Table| Table::logical([table, &term.operands[0].table], |[a, b]| a & b);
                let none = none().and_then(|none| in_range(&none));
                match quantifier {
                    Quantifier::All => (in_range(holds), none),
                    Quantifier::No => (none, in_range(holds)),
                    Quantifier::Some => (none, in_range(fails)),
                    Quantifier::Lone | Quantifier::One => return Demand::Nothing,
                }
            }
            (Op::Temporal(TemporalOp::Always), _) => (mapped(holds, &|it| clock.onwards(it)), none()),
            (Op::Temporal(TemporalOp::Eventually), _) => (none(), mapped(fails, &|it| clock.onwards(it))),
            (Op::Temporal(TemporalOp::After), _) => {
                (mapped(holds, &|it| clock.successors(it)), mapped(fails, &|it| clock.successors(it)))
            }
            _ => return Demand::Nothing,
        };
        Demand::of_tables(tables)
    }

    /// The demand on the operand at `index` of a connective, whose other operand stays as it is.
    pub fn beside(&self, connective: Connective, other: &Term, index: usize) -> Demand {
        let Demand::Truth { holds, fails } = self else { return self.clone() };
        let other = &*other.table;
        let where_true = |table: &Table| Table::logical([table, other], |[wanted, is]| wanted & is);
        let where_false = |table: &Table| Table::logical([table, other], |[wanted, is]| wanted & !is);
        let as_it_is = |table: &Table| Table::logical([table], |[wanted]| wanted);
        let agreeing = |a: &Table, b: &Table| Table::logical([a, b, other], |[a, b, is]| (a & is) | (b & !is));
        let (is_possible, tables) = match (connective, index) {
            (Connective::And, _) => (always_holds(holds, other), (as_it_is(holds), where_true(fails))),
            (Connective::Or, _) => (never_holds(fails, other), (where_false(holds), as_it_is(fails))),
            (Connective::Implies, 0) => (never_holds(fails, other), (as_it_is(fails), where_false(holds))),
            (Connective::Implies, _) => (always_holds(fails, other), (where_true(holds), as_it_is(fails))),
            (Connective::Iff, _) => (true, (agreeing(holds, fails), agreeing(fails, holds))),
        };
        if is_possible { Demand::of_tables(tables) } else { Demand::Impossible }
    }

    fn negated(&self) -> Demand {
        match self {
            Demand::Truth { holds, fails } => Demand::Truth { holds: fails.clone(), fails: holds.clone() },
            other => other.clone(),
        }
    }

    /// A table that is too large to make demands nothing.
    fn of_tables(tables: (Option<Table>, Option<Table>)) -> Demand {
        match tables {
            (Some(holds), Some(fails)) => Demand::Truth { holds: holds.into(), fails: fails.into() },
            _ => Demand::Nothing,
        }
    }
}

fn always_holds(lanes: &Table, formula: &Table) -> bool {
    lanes.is_empty() || lanes.always_has(formula, |wanted, is| (wanted & !is).is_empty())
}

fn never_holds(lanes: &Table, formula: &Table) -> bool {
    lanes.is_empty() || lanes.always_has(formula, |unwanted, is| (unwanted & is).is_empty())
}
