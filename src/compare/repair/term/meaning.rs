//! The table of each operator, from the tables of its operands.

use itertools::Itertools;

use super::{Connective, Maker, Op, Reader, Term, Test};
use crate::compare::repair::screen::rows::{self, Entry, Row, Tally};
use crate::compare::repair::screen::{Lanes, Table, Var};
use crate::model::*;

impl Maker<'_> {
    /// `None` if the arities do not fit, or the table is too large.
    pub(super) fn meaning(&self, op: &Op, operands: &[Term]) -> Option<Table> {
        let world = &self.world;
        let clock = &world.clock;
        match (op, operands) {
            (Op::Sig(sig), []) => Some(world.sig(*sig)),
            (Op::Field(field), []) => world.field(*field, self.model[*field].ty.arity()),
            (Op::Empty { arity }, []) => Some(Table::constant(*arity, Vec::new())),
            (Op::Iden, []) => Some(Table::constant(2, world.iden())),
            (Op::Number(number), []) => Some(world.number(*number)),
            (Op::Var(var), []) => Some(world.var(*var)),
            (Op::Param { index, arity, .. }, []) => world.param(*index, *arity),
            (Op::Call(func), _) => copy(&Reader::plain(self).body_of(*func, operands)?.table),
            (Op::If, [condition, then, otherwise]) => conditional(condition, then, otherwise),
            (Op::Unary(op), [operand]) => self.unary(*op, &operand.table),
            (Op::Binary(op), [left, right]) => binary(*op, &left.table, &right.table),
            (Op::Count, [set]) => Table::combined([&set.table], 1, |[row], writer| {
                writer.add_each(&self.sum(row.iter().map(|entry| (1, entry.lanes))), |it| it.lanes);
            }),
            (Op::Arithmetic(op), [left, right]) => Table::combined([&left.table, &right.table], 1, |rows, writer| {
                let [left, right] = rows.map(|row| self.as_number(row));
                writer.computed(&left, &right, |a, b| world.width.apply(*op, a, b).value);
            }),
            (Op::Comprehension, [decls, body]) => self.comprehension(decls, body),
            (Op::Not, [operand]) => Table::logical([&operand.table], |[holds]| clock.not(holds)),
            (Op::Connective(connective), [left, right]) => {
                Table::logical([&left.table, &right.table], |[a, b]| match connective {
                    Connective::And => a & b,
                    Connective::Or => a | b,
                    Connective::Implies => clock.not(a) | b,
                    Connective::Iff => clock.not(a ^ b),
                })
            }
            (Op::Block | Op::Decls, _) => self.conjunction(operands.iter().map(|part| &*part.table)),
            (Op::Size(size), [set]) => {
                Table::combined([&set.table], 0, |[row], writer| writer.holds(Tally::of(row).is(*size, clock.all)))
            }
            (Op::Test { test, is_negated }, [left, right]) => self.test(*test, *is_negated, &left.table, &right.table),
            (Op::Mapping(from, to), [relation, left, right]) => self.mapping(relation, (left, *from), (right, *to)),
            (Op::Disjoint, _) => self.disjoint(&operands.iter().map(|set| &*set.table).collect_vec()),
            (Op::Temporal(op), [body]) => Table::logical([&body.table], |[holds]| self.temporal(*op, holds)),
            (Op::TemporalBinary(op), [left, right]) => Table::logical([&left.table, &right.table], |[a, b]| match op {
                TemporalBinaryOp::Until => clock.until(a, b),
                TemporalBinaryOp::Since => clock.since(a, b),
                TemporalBinaryOp::Releases => clock.not(clock.until(clock.not(a), clock.not(b))),
                TemporalBinaryOp::Triggered => clock.not(clock.since(clock.not(a), clock.not(b))),
            }),
            (Op::Binder { quantifier, .. }, [decls, body]) => {
                let counted = Table::logical([&decls.table, &body.table], |[in_range, holds]| {
                    in_range & if *quantifier == Quantifier::All { !holds } else { holds }
                })?;
                Some(counted.quantified(&decls.declared(), *quantifier, clock.all))
            }
            (Op::Decl { vars, is_disjoint }, [range]) => self.declaration(vars, *is_disjoint, &range.table),
            _ => None,
        }
    }

    fn unary(&self, op: UnaryOp, operand: &Table) -> Option<Table> {
        if op != UnaryOp::Prime && operand.arity != 2 {
            return None;
        }
        let iden = if op == UnaryOp::ReflexiveClosure { self.world.iden() } else { Vec::new() };
        Table::combined([operand], operand.arity, |[row], writer| match op {
            UnaryOp::Prime => writer.add_each(row, |entry| self.world.clock.after(entry.lanes)),
            UnaryOp::Transpose => writer.transpose(row),
            UnaryOp::Closure | UnaryOp::ReflexiveClosure => {
                self.charge(row.len() * row.len());
                writer.closure(row);
                writer.add_each(&iden, |entry| entry.lanes);
            }
        })
    }

    fn temporal(&self, op: TemporalOp, holds: Lanes) -> Lanes {
        let clock = &self.world.clock;
        match op {
            TemporalOp::After => clock.after(holds),
            TemporalOp::Before => clock.before(holds),
            TemporalOp::Eventually => clock.until(clock.all, holds),
            TemporalOp::Once => clock.since(clock.all, holds),
            TemporalOp::Always => clock.not(clock.until(clock.all, clock.not(holds))),
            TemporalOp::Historically => clock.not(clock.since(clock.all, clock.not(holds))),
        }
    }

    fn sum(&self, terms: impl Iterator<Item = (i64, Lanes)>) -> Vec<Entry> {
        let sums = rows::sum(terms, self.world.clock.all, |sum| self.world.width.wrap(sum.into()).value);
        self.charge(sums.len() * sums.len());
        sums
    }

    /// The sum of the integers in a set.
    fn as_number(&self, set: &Row) -> Vec<Entry> {
        let all = self.world.clock.all;
        let is_number = Tally::of(set).is(Quantifier::One, all) == all && rows::numbers(set).count() == set.len();
        if is_number { set.to_vec() } else { self.sum(rows::numbers(set)) }
    }

    fn test(&self, test: Test, is_negated: bool, left: &Table, right: &Table) -> Option<Table> {
        if left.arity != right.arity {
            return None;
        }
        let clock = &self.world.clock;
        Table::combined([left, right], 0, |[left, right], writer| {
            let fails = match test {
                Test::In => rows::exceeds(left, right),
                Test::Compare(Comparison::Equal) => rows::exceeds(left, right) | rows::exceeds(right, left),
                Test::Compare(Comparison::Less) => clock.not(self.less(left, right)),
                Test::Compare(Comparison::Greater) => clock.not(self.less(right, left)),
                Test::Compare(Comparison::LessOrEqual) => self.less(right, left),
                Test::Compare(Comparison::GreaterOrEqual) => self.less(left, right),
            };
            writer.holds(if is_negated { fails } else { clock.not(fails) });
        })
    }

    fn less(&self, left: &Row, right: &Row) -> Lanes {
        let mut holds = Lanes::NONE;
        for (a, b) in itertools::iproduct!(&self.as_number(left), &self.as_number(right)) {
            if a.tuple < b.tuple {
                holds |= a.lanes & b.lanes;
            }
        }
        holds
    }

    /// Each side comes with the multiplicity that is written beside it.
    fn mapping(&self, relation: &Term, left: (&Term, Multiplicity), right: (&Term, Multiplicity)) -> Option<Table> {
        let split = right.0.arity();
        if relation.arity() != left.0.arity() + split {
            return None;
        }
        let all = self.world.clock.all;
        Table::combined([&relation.table, &left.0.table, &right.0.table], 0, |[pairs, lefts, rights], writer| {
            let lanes = |a: &Entry, b: &Entry| rows::lanes_of(pairs, rows::concatenated(a.tuple, b.tuple, split));
            let mut product = Vec::new();
            rows::RowWriter::new(&mut product).binary(BinaryOp::Product, [lefts, rights], [left.0.arity(), split]);
            let mut fails = rows::exceeds(pairs, &product);
            for a in lefts {
                fails |= a.lanes & !has_multiplicity(right.1, rights.iter().map(|b| lanes(a, b)), all);
            }
            for b in rights {
                fails |= b.lanes & !has_multiplicity(left.1, lefts.iter().map(|a| lanes(a, b)), all);
            }
            writer.holds(all & !fails);
        })
    }

    fn conjunction<'t>(&self, mut parts: impl Iterator<Item = &'t Table>) -> Option<Table> {
        let truth = Table::of_truth(self.world.clock.all);
        parts.try_fold(truth, |so_far, part| Table::logical([&so_far, part], |[a, b]| a & b))
    }

    fn disjoint(&self, sets: &[&Table]) -> Option<Table> {
        let are_apart = |(a, b): (&&Table, &&Table)| {
            let shared = binary(BinaryOp::Intersection, a, b)?;
            Table::combined([&shared], 0, |[row], writer| {
                writer.holds(Tally::of(row).is(Quantifier::No, self.world.clock.all));
            })
        };
        let pairs = itertools::iproduct!(0..sets.len(), 0..sets.len()).filter(|(a, b)| a < b);
        let pairs: Vec<Table> = pairs.map(|(a, b)| are_apart((&sets[a], &sets[b]))).collect::<Option<_>>()?;
        self.conjunction(pairs.iter())
    }

    fn declaration(&self, vars: &[Var], is_disjoint: bool, range: &Table) -> Option<Table> {
        // A table has no row for an atom that its variable cannot be, nor two axes for one variable.
        let suits = |var: &Var| range.first_kinds().is_within(var.kinds) && !range.vars().contains(var);
        if range.arity != 1 || !vars.iter().all(suits) {
            return None;
        }
        let values = vars.iter().map(|&var| self.world.var(var)).collect_vec();
        let is_in_range = |value: &Table| {
            Table::combined([value, range], 0, |[value, range], writer| {
                writer.holds(rows::lanes_of(range, value[0].tuple));
            })
        };
        let mut laws: Vec<Table> = values.iter().map(is_in_range).collect::<Option<_>>()?;
        if is_disjoint {
            laws.push(self.disjoint(&values.iter().collect_vec())?);
        }
        self.conjunction(laws.iter())
    }

    fn comprehension(&self, decls: &Term, body: &Term) -> Option<Table> {
        let vars = decls.declared();
        let holds = self.conjunction([&*decls.table, &*body.table].into_iter())?;
        let product = |so_far: Table, var: &Var| binary(BinaryOp::Product, &so_far, &self.world.var(*var));
        Some(vars.iter().try_fold(holds, product)?.gathered(&vars))
    }
}

fn binary(op: BinaryOp, left: &Table, right: &Table) -> Option<Table> {
    let arities = [left.arity, right.arity];
    let arity = match (op, arities) {
        (BinaryOp::Product, [a, b]) => a + b,
        (BinaryOp::Join, [a, b]) if a + b > 2 => a + b - 2,
        (BinaryOp::DomainRestriction, [1, arity]) | (BinaryOp::RangeRestriction, [arity, 1]) => arity,
        (BinaryOp::Union | BinaryOp::Difference | BinaryOp::Intersection | BinaryOp::Override, [a, b]) if a == b => a,
        _ => return None,
    };
    Table::combined([left, right], arity, |rows, writer| writer.binary(op, rows, arities))
}

fn conditional(condition: &Term, then: &Term, otherwise: &Term) -> Option<Table> {
    if then.arity() != otherwise.arity() {
        return None;
    }
    let operands = [&*condition.table, &then.table, &otherwise.table];
    Table::combined(operands, then.arity(), |[condition, then, otherwise], writer| {
        writer.add_each(then, |entry| entry.lanes & rows::truth(condition));
        writer.add_each(otherwise, |entry| entry.lanes & !rows::truth(condition));
    })
}

fn copy(table: &Table) -> Option<Table> {
    Table::combined([table], table.arity, |[row], writer| writer.add_each(row, |entry| entry.lanes))
}

fn has_multiplicity(multiplicity: Multiplicity, members: impl Iterator<Item = Lanes>, all: Lanes) -> Lanes {
    let mut tally = Tally::default();
    for lanes in members {
        tally.add(lanes);
    }
    multiplicity.size().map_or(all, |size| tally.is(size, all))
}
