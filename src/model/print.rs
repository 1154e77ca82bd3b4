//! Prints a typed expression as Alloy that means the same in the main module.
//!
//! Brackets stand only where precedence needs them. A variable that would hide another name gets a number.

use itertools::Itertools;

use super::*;

impl Model {
    pub fn print(&self, expr: &Expr) -> String {
        Printer { model: self, bound: Vec::new() }.at(Level::Binder, expr)
    }

    /// What stands after the colon of a declaration.
    pub fn print_bound(&self, bound: &Bound) -> String {
        Printer { model: self, bound: Vec::new() }.declared(bound)
    }
}

struct Printer<'a> {
    model: &'a Model,
    /// The variables in scope with their printed names, outermost first.
    bound: Vec<(VarId, String)>,
}

impl<'a> Printer<'a> {
    /// The text for a place that needs at least this level.
    fn at(&mut self, least: Level, expr: &Expr) -> String {
        let outer = self.bound.len();
        let (level, text) = self.text(expr.bare());
        self.bound.truncate(outer);
        if level < least { format!("({text})") } else { text }
    }

    /// The text for a place that needs more than this level.
    fn above(&mut self, level: Level, expr: &Expr) -> String {
        let outer = self.bound.len();
        let (own, text) = self.text(expr.bare());
        self.bound.truncate(outer);
        if own <= level { format!("({text})") } else { text }
    }

    /// An operator that groups to the left.
    fn infix(&mut self, level: Level, left: &Expr, sign: &str, right: &Expr) -> (Level, String) {
        let gap = if level == Level::Join { "" } else { " " };
        (level, format!("{}{gap}{sign}{gap}{}", self.at(level, left), self.above(level, right)))
    }

    /// An operator whose operands are bracketed when they are of its own level.
    fn chain<'e>(&mut self, level: Level, sign: &str, parts: impl IntoIterator<Item = &'e Expr>) -> (Level, String) {
        (level, parts.into_iter().map(|part| self.above(level, part)).join(&format!(" {sign} ")))
    }

    fn call<'e>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> (Level, String) {
        let arguments = arguments.into_iter().map(|argument| self.at(Level::Or, argument)).join(", ");
        (Level::Call, format!("{name}[{arguments}]"))
    }

    fn text(&mut self, expr: &Expr) -> (Level, String) {
        use ExprKind::*;
        let atom = |text: &str| (Level::Atom, text.to_owned());
        match &expr.kind {
            Var(var) => {
                let printed = self.bound.iter().rfind(|(other, _)| other == var);
                atom(printed.map_or(&self.model[*var].name, |(_, name)| name))
            }
            Let { var, value, body } => {
                let value = self.at(Level::Or, value);
                (Level::Binder, format!("let {} = {value} | {}", self.bind(*var), self.at(Level::Binder, body)))
            }
            Call(func, arguments) if arguments.is_empty() => atom(self.func_name(*func)),
            Call(func, arguments) => self.call(self.func_name(*func), arguments),
            If { condition, then, otherwise } => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.above(Level::Implies, it));
                (Level::Implies, format!("{condition} implies {then} else {otherwise}"))
            }
            Not(inner) => self.negation(inner),
            And(parts) if parts.is_empty() => atom("{}"),
            And(parts) => self.chain(Level::And, "and", parts),
            Or(parts) if parts.is_empty() => (Level::Compare, "some none".to_owned()),
            Or(parts) => self.chain(Level::Or, "or", parts),
            Implies(a, b) => self.chain(Level::Implies, "implies", [a, b]),
            Iff(a, b) => self.chain(Level::Iff, "iff", [a, b]),
            Size(size, set) => (Level::Compare, format!("{} {}", size.word(), self.at(Level::Shift, set))),
            Equal(a, b) => self.chain(Level::Compare, "=", [a, b]),
            In(part, bound) => self.membership(part, " in ", bound),
            Compare(Comparison::Equal, a, b) => self.chain(Level::Compare, "=", [a, b]),
            Compare(op, a, b) => self.chain(Level::Compare, op.sign(), [a, b].map(unconverted)),
            Disjoint(parts) => self.call("disj", parts),
            TotalOrder { set, first, next } => self.call("pred/totalOrder", [set, first, next]),
            Quantified { quantifier, decls, body } => {
                (Level::Binder, format!("{} {}", quantifier.word(), self.binder(decls, body)))
            }
            Temporal(op, body) => (Level::Not, format!("{} {}", op.word(), self.at(Level::Not, body))),
            TemporalBinary(op, a, b) => self.chain(Level::Until, op.word(), [a, b]),
            Sig(sig) => atom(self.model.short_label(*sig)),
            Field(field) => self.field(*field),
            Empty if expr.ty.arity() > 1 => (Level::Arrow, vec!["none"; expr.ty.arity()].join(" -> ")),
            Empty => atom("none"),
            Iden => atom("iden"),
            IntNext => atom("fun/next"),
            IntMin => atom("fun/min"),
            IntMax => atom("fun/max"),
            Str(text) => atom(&format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))),
            Unary(UnaryOp::Prime, now) => (Level::Atom, format!("{}'", self.at(Level::Atom, now))),
            Unary(op, inner) => (Level::Closure, format!("{}{}", op.sign(), self.at(Level::Closure, inner))),
            Binary(op, a, b) => self.infix(op.level(), a, op.sign(), b),
            Comprehension { decls, body } => atom(&format!("{{{}}}", self.binder(decls, body))),
            IntToSet(number) => self.text(number),
            Literal(value) if *value < 0 => (Level::Shift, value.to_string()),
            Literal(value) => atom(&value.to_string()),
            ZeroMinus(value) => (Level::Add, format!("0 - {value}")),
            Count(set) => (Level::Count, format!("#{}", self.above(Level::Count, set))),
            SetToInt(set) => (Level::Count, self.call("sum", [set]).1),
            Arithmetic(op, a, b) => self.infix(op.level(), a, op.sign(), b),
            Sum { decls, body } => (Level::Binder, format!("sum {}", self.binder(decls, body))),
        }
    }

    fn negation(&mut self, inner: &Expr) -> (Level, String) {
        match &inner.kind {
            ExprKind::Equal(a, b) => self.chain(Level::Compare, "!=", [a, b]),
            ExprKind::In(part, bound) => self.membership(part, " not in ", bound),
            _ => (Level::Not, format!("not {}", self.at(Level::Not, inner))),
        }
    }

    fn membership(&mut self, part: &Expr, sign: &str, bound: &Bound) -> (Level, String) {
        (Level::Compare, format!("{}{sign}{}", self.above(Level::Compare, part), self.bound(bound, Multiplicity::Set)))
    }

    fn func_name(&self, id: FuncId) -> &'a str {
        let func = &self.model[id];
        let namesakes = self.model.funcs.iter().filter(|other| other.name == func.name).count();
        let is_field_too = self.model.fields.iter().any(|field| field.name == func.name);
        if namesakes == 1 && !is_field_too { &func.name } else { &func.label }
    }

    /// A field whose name is overloaded is told apart by its owner.
    fn field(&self, id: FieldId) -> (Level, String) {
        let field = &self.model[id];
        if self.model.fields.iter().filter(|other| other.name == field.name).count() == 1 {
            return (Level::Atom, field.name.clone());
        }
        (Level::Domain, format!("{} <: {}", self.model.short_label(field.owner), field.name))
    }

    /// Brings a variable into scope, under a name that hides no other.
    fn bind(&mut self, var: VarId) -> String {
        let model = self.model;
        let is_free = |name: &String| {
            name != "this"
                && self.bound.iter().all(|(_, other)| other != name)
                && model.sigs.iter().all(|sig| sig.name != *name)
                && model.fields.iter().all(|field| field.name != *name)
        };
        let own = &model[var].name;
        let numbered = (1..).map(|number| format!("{own}{number}"));
        let name = std::iter::once(own.clone()).chain(numbered).find(is_free).unwrap_or_default();
        self.bound.push((var, name.clone()));
        name
    }

    /// `x: A, disj y, z: B | body`
    fn binder(&mut self, decls: &[Decl], body: &Expr) -> String {
        let mut texts = Vec::new();
        for decl in decls {
            let bound = self.declared(&decl.bound);
            let names = decl.vars.iter().map(|&var| self.bind(var)).join(", ");
            texts.push(format!("{}{names}: {bound}", if decl.disjoint { "disj " } else { "" }));
        }
        format!("{} | {}", texts.join(", "), self.at(Level::Binder, body))
    }

    fn declared(&mut self, bound: &Bound) -> String {
        self.bound(bound, if bound.shape.arity() == 1 { Multiplicity::One } else { Multiplicity::Set })
    }

    /// `default` is the multiplicity that goes without saying.
    fn bound(&mut self, bound: &Bound, default: Multiplicity) -> String {
        let shape = match &bound.shape {
            Shape::Plain(expr) => self.at(Level::Shift, expr),
            shape => self.shape(shape),
        };
        if bound.multiplicity == default { shape } else { format!("{} {shape}", bound.multiplicity.word()) }
    }

    fn shape(&mut self, shape: &Shape) -> String {
        let mut side = |side: &Shape| match side {
            Shape::Plain(expr) => self.above(Level::Arrow, expr),
            nested => format!("({})", self.shape(nested)),
        };
        match shape {
            Shape::Plain(_) => side(shape),
            Shape::Seq(element) => format!("seq {}", side(element)),
            Shape::Arrow(arrow) => {
                let word = |it: Multiplicity| (it != Multiplicity::Set).then(|| it.word());
                let signs = [word(arrow.left_multiplicity), Some("->"), word(arrow.right_multiplicity)];
                format!("{} {} {}", side(&arrow.left), signs.into_iter().flatten().join(" "), side(&arrow.right))
            }
        }
    }
}

/// The set that a number was summed from, where the operator around it sums it without being told.
fn unconverted(number: &Expr) -> &Expr {
    match &number.kind {
        ExprKind::SetToInt(set) => set,
        _ => number,
    }
}
