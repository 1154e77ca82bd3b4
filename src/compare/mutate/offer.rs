//! Turns a difference between a model and a mutant into a test.
//!
//! No test is offered on trust. Its text is read back and solved: it must pass on the model, and fail on the mutant.

use super::difference::{Difference, Pair, Point};
use crate::answer::Request;
use crate::eval::{Env, Evaluator, Rel, Value};
use crate::instance::example::{Example, Spelling, Test};
use crate::instance::{Instance, Skolem};
use crate::model::{CommandKind, FuncId, Goal, Model, ScopeSpec, parse_expr, parse_scopes};
use crate::solve::{Query, Verdict, Wanted, describe_halt, solve};
use crate::source::{Code, Diagnostic};

/// The most tuples that a test lists as the value of a function.
const MAX_TUPLES: usize = 1000;

/// What a test says of its instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Allowed,
    Rejected,
    /// A formula about a call, such as `not wins[One]`, holds at this position of the unrolled trace.
    Holds {
        formula: String,
        time: usize,
    },
}

pub struct Offer {
    pub instance: Instance,
    pub claim: Claim,
    pub test: Test,
    point: Point,
}

type Doubt = Box<Diagnostic>;

impl Offer {
    pub fn new(pair: &Pair, difference: Difference, spelling: &Spelling, request: &Request) -> Result<Offer, Doubt> {
        let Difference { instance, spec, point } = difference;
        // The declarations that the instance obeys are those of the version that has it.
        let owner = if matches!(point, Point::OnlyInMutant) { pair.mutant } else { pair.model };
        let example = Example::new(owner, spelling, &instance);
        let claim = match &point {
            Point::OnlyInModel => Claim::Allowed,
            Point::OnlyInMutant => Claim::Rejected,
            Point::Call(func, arguments) => {
                let call = Call { func: *func, arguments, instance: &instance };
                call.claim(pair, &example, request).ok_or_else(|| untestable(spelling))?
            }
        };
        let test = match &claim {
            Claim::Allowed => example.test(None, &spec),
            Claim::Rejected => Test { expects_instance: false, ..example.test(None, &spec) },
            Claim::Holds { formula, time } => example.test(Some(&("after ".repeat(*time) + formula)), &spec),
        };
        if passes(&test, pair.model, request)? && !passes(&test, pair.mutant, request)? {
            Ok(Offer { instance, claim, test, point })
        } else {
            Err(untestable(spelling))
        }
    }

    /// Whether it is shown that the test fails on this mutant too. The solver is asked only if the instance says so.
    pub fn catches(&self, pair: &Pair, request: &Request) -> bool {
        let instance = &self.instance;
        let is_likely = match (&self.point, &self.claim) {
            (Point::Call(func, arguments), Claim::Holds { time, .. }) => {
                Call { func: *func, arguments, instance }.differs(pair, *time, request)
            }
            _ => obeys(pair.mutant, instance, request).map(|is_allowed| is_allowed != self.test.expects_instance),
        };
        is_likely != Some(false) && matches!(passes(&self.test, pair.mutant, request), Ok(false))
    }
}

/// Whether the instance obeys the declarations and facts; `None` if the evaluator cannot tell.
fn obeys(version: &Model, instance: &Instance, request: &Request) -> Option<bool> {
    let budget = request.budget();
    let mut evaluator = Evaluator::new(version, instance, false, &budget);
    for law in version.laws(instance.loop_to.is_some()) {
        if evaluator.value(&law.formula, &Env::default(), 0).ok()? == Value::Formula(false) {
            return Some(false);
        }
    }
    Some(true)
}

fn passes(test: &Test, version: &Model, request: &Request) -> Result<bool, Doubt> {
    let unreadable = || Diagnostic::warning(Code::Untestable, "the test for it cannot be written in this file");
    let mut read = parse_expr(version, &format!("{{\n{}}}", test.formula), &[]);
    let formula = read.expr.ok_or_else(unreadable)?;
    let spec = if test.scopes.is_empty() {
        ScopeSpec::default()
    } else {
        parse_scopes(&mut read.model, "<scopes>", &test.scopes).map_err(|_| unreadable())?
    };
    let span = formula.span;
    let goal = Goal { kind: CommandKind::Run, formula, name: "test".to_owned(), span };
    let query = Query::new(&read.model, goal, spec, request.settings(), request.budget());
    let mut solution = solve(&query.map_err(|halt| describe_halt(halt, span).1)?, Wanted::ANY);
    match solution.verdict {
        Verdict::Sat => Ok(test.expects_instance),
        Verdict::Unsat => Ok(!test.expects_instance),
        Verdict::Unknown | Verdict::Error => Err(solution.diagnostics.pop().unwrap_or_else(unreadable).into()),
    }
}

fn untestable(spelling: &Spelling) -> Doubt {
    let message = "it differs from the model, but no test was found that shows it";
    let warning = Diagnostic::warning(Code::Untestable, message);
    Box::new(match spelling.hidden_text() {
        Some(names) => warning.hint(format!("no test can speak of {names}, which this file cannot name")),
        None => warning,
    })
}

struct Call<'a> {
    func: FuncId,
    arguments: &'a [Skolem],
    instance: &'a Instance,
}

impl Call<'_> {
    /// What the model says of the call at the first time at which the mutant says something else.
    fn claim(&self, pair: &Pair, example: &Example, request: &Request) -> Option<Claim> {
        if self.arguments.len() != pair.model[self.func].param_vars().count() {
            return None;
        }
        // A formula about the past may differ only in the second lap of the loop.
        for time in 0..2 * self.instance.states.len() {
            if self.differs(pair, time, request)? {
                let value = self.value(pair.model, time, request)?;
                return Some(Claim::Holds { formula: self.formula(pair.model, &value, example)?, time });
            }
        }
        None
    }

    fn differs(&self, pair: &Pair, time: usize, request: &Request) -> Option<bool> {
        match (self.value(pair.model, time, request)?, self.value(pair.mutant, time, request)?) {
            (Value::Relation(ours), Value::Relation(theirs)) => Some(!ours.equals(&theirs).ok()?),
            (ours, theirs) => Some(ours != theirs),
        }
    }

    fn value(&self, version: &Model, time: usize, request: &Request) -> Option<Value> {
        let func = &version[self.func];
        let mut env = Env::default();
        for (var, argument) in func.param_vars().zip(self.arguments) {
            env = env.bind(var, Rel::of_relation(argument.ty.arity(), &argument.value));
        }
        let body = func.body.as_set();
        Evaluator::new(version, self.instance, false, &request.budget()).value(&body, &env, time).ok()
    }

    /// Says that the call has this value.
    fn formula(&self, model: &Model, value: &Value, example: &Example) -> Option<String> {
        let mut call = Spelling::func(model, self.func)?;
        if !self.arguments.is_empty() {
            let arguments = self.arguments.iter().map(|argument| example.value(argument.ty.arity(), &argument.value));
            call += &format!("[{}]", arguments.collect::<Option<Vec<String>>>()?.join(", "));
        }
        Some(match value {
            Value::Formula(true) => call,
            Value::Formula(false) => format!("not {call}"),
            Value::Int(number) => format!("{call} = {number}"),
            Value::Relation(tuples) if tuples.is_empty() => format!("no {call}"),
            Value::Relation(tuples) => {
                format!("{call} = {}", example.value(tuples.arity(), tuples.list(MAX_TUPLES).ok()?.iter())?)
            }
        })
    }
}
