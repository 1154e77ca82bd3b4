//! Writes small, well-typed models at random. The same kind and seed always give the same text.

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Relations,
    Integers,
    /// An ordered signature, and events that `all … some …` facts tie to it.
    Ordered,
    Temporal,
}

#[derive(Clone)]
struct Sig {
    name: String,
    /// The name of the top-level signature above it.
    family: String,
    is_subset: bool,
    is_var: bool,
}

#[derive(Clone)]
struct Field {
    name: String,
    owner: Sig,
    arity: usize,
    /// The family of its last column.
    target: String,
}

/// A variable or a parameter.
#[derive(Clone)]
struct Name {
    text: String,
    arity: usize,
    /// The family of its atoms, where that is known.
    family: Option<String>,
}

struct Generator {
    rng: Rng,
    kind: Kind,
    sigs: Vec<Sig>,
    fields: Vec<Field>,
    names: Vec<Name>,
    fresh: usize,
    /// Whether `p` and `q` are declared yet, and can be called.
    has_functions: bool,
}

/// One paragraph a line, and two commands: a `run` and a `check`.
pub fn model(kind: Kind, seed: u64) -> String {
    let mut it = Generator::new(kind, seed);
    let mut lines = it.declarations(0.12);
    let depth = it.rng.usize(1..4);
    lines.extend(it.functions());
    if kind == Kind::Ordered || it.chance(0.15) {
        lines.extend(it.witness_fact());
    }
    if it.chance(0.3) {
        lines.push(format!("fact {{ {} }}", it.formula(depth)));
    }
    let scope = it.scope();
    lines.push(format!("run {{ {} {} }} {scope}", it.goal("some", depth), it.formula(depth.min(2))));
    lines.push(format!("check {{ {} }} {scope}", it.goal("all", depth)));
    lines.join("\n") + "\n"
}

/// One `run` under many constraints. Each is an indented line that a core cannot split further.
pub fn constraints(kind: Kind, seed: u64) -> String {
    let mut it = Generator::new(kind, seed);
    let mut lines = it.declarations(0.0);
    lines.extend((0..3).map(|_| format!("fact {}", it.block(2))));
    lines.push(format!("run {} {}", it.block(1), it.scope()));
    lines.join("\n") + "\n"
}

/// The pieces of two versions of a model.
pub struct Sketch {
    pub declarations: String,
    pub facts: [String; 2],
    /// For a predicate whose parameter `x` is a subset of `A`.
    pub bodies: [String; 2],
    pub scope: String,
}

pub fn sketch(kind: Kind, seed: u64) -> Sketch {
    let mut it = Generator::new(kind, seed);
    let declarations = it.declarations(0.1).join("\n");
    let facts = [(); 2].map(|()| it.formula(1));
    let parameter = Name { text: "x".into(), arity: 1, family: Some("A".into()) };
    let bodies = [2, 1].map(|depth| it.under(vec![parameter.clone()], |it| it.formula(depth)));
    Sketch { declarations, facts, bodies, scope: it.scope() }
}

impl Generator {
    fn new(kind: Kind, seed: u64) -> Generator {
        let rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ kind as u64);
        Generator { rng, kind, sigs: vec![], fields: vec![], names: vec![], fresh: 0, has_functions: false }
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn sig(&mut self) -> Sig {
        self.pick(&self.sigs.clone())
    }

    fn declarations(&mut self, chance_of_facts: f64) -> Vec<String> {
        let is_ordered = self.kind == Kind::Ordered;
        let mut heads = vec![self.top_level("A", is_ordered)];
        if is_ordered || self.chance(0.4) {
            heads.push(self.top_level("B", false));
        }
        for name in ["C", "D", "E"] {
            if self.chance(0.3) {
                heads.push(self.below(name));
            }
        }
        let mut bodies = vec![Vec::new(); heads.len()];
        for name in ["f", "g", "h"].into_iter().take(self.rng.usize(1..4)) {
            let owner = if is_ordered && name != "h" { 1 } else { self.rng.usize(..heads.len()) };
            bodies[owner].push(self.field(name, self.sigs[owner].clone()));
        }
        let mut lines = Vec::from_iter(is_ordered.then(|| "open util/ordering[A] as ord".to_owned()));
        for (index, (head, body)) in heads.iter().zip(bodies).enumerate() {
            let fact = if self.chance(chance_of_facts) { self.sig_fact(index) } else { String::new() };
            lines.push(format!("{head} {{ {} }}{fact}", body.join(", ")));
        }
        lines
    }

    fn top_level(&mut self, name: &str, is_ordered: bool) -> String {
        let is_var = self.kind == Kind::Temporal && self.chance(0.3);
        self.sigs.push(Sig { name: name.into(), family: name.into(), is_subset: false, is_var });
        let qualifier = if is_ordered { "" } else { self.pick(&["", "", "", "", "abstract ", "abstract ", "some "]) };
        format!("{}{qualifier}sig {name}", if is_var { "var " } else { "" })
    }

    fn below(&mut self, name: &str) -> String {
        let (parent, other) = (self.sig(), self.sig());
        let is_subset = parent.is_subset || self.chance(if self.kind == Kind::Temporal { 0.7 } else { 0.35 });
        let is_var = parent.is_var || (self.kind == Kind::Temporal && is_subset);
        let link = match (is_subset, self.chance(0.2)) {
            (false, _) => format!("extends {}", parent.name),
            (true, true) if other.name != parent.name => format!("in {} + {}", parent.name, other.name),
            (true, _) => format!("in {}", parent.name),
        };
        self.sigs.push(Sig { name: name.into(), family: parent.family, is_subset, is_var });
        let multiplicity = self.pick(&["", "", "", "one ", "lone ", "some "]);
        format!("{}{multiplicity}sig {name} {link}", if is_var { "var " } else { "" })
    }

    fn field(&mut self, name: &str, owner: Sig) -> String {
        let (middle, last) = (self.sig(), self.sig());
        let multiplicity = self.pick(&["one", "one", "lone", "set", "some"]);
        let kind = self.kind;
        let (bound, arity, target) = match kind {
            Kind::Ordered if name != "h" => (format!("{} A", self.pick(&["one", "one", "lone"])), 2, "A".into()),
            Kind::Integers | Kind::Ordered if name == "f" || self.chance(0.5) => {
                (format!("{} Int", self.pick(&["one", "one", "one", "lone", "lone", "set"])), 2, "Int".into())
            }
            Kind::Temporal if self.chance(0.15) => ("one Int".into(), 2, "Int".into()),
            Kind::Relations if self.chance(0.2) => {
                (format!("{} {} {}", middle.name, self.arrow(), last.name), 3, last.family)
            }
            _ if self.chance(0.1) => (format!("{multiplicity} {} - this", last.name), 2, last.family),
            _ => (format!("{multiplicity} {}", last.name), 2, last.family),
        };
        let is_var = self.kind == Kind::Temporal && (name == "f" || owner.is_var || self.chance(0.5));
        self.fields.push(Field { name: name.into(), owner, arity, target });
        format!("{}{name}: {}{bound}", if is_var { "var " } else { "" }, if self.chance(0.08) { "disj " } else { "" })
    }

    fn arrow(&mut self) -> String {
        let multiplicities = ["", "", "one", "lone", "some"];
        format!("{}->{}", self.pick(&multiplicities), self.pick(&multiplicities))
    }

    /// Fields are always written behind `@`, so they mean the same here as anywhere.
    fn sig_fact(&mut self, sig: usize) -> String {
        let this = Name { text: "this".into(), arity: 1, family: Some(self.sigs[sig].family.clone()) };
        format!(" {{ {} }}", self.under(vec![this], |it| it.formula(1)))
    }

    fn functions(&mut self) -> [String; 2] {
        let parameter = || vec![Name { text: "a".into(), arity: 1, family: None }];
        let body = self.under(parameter(), |it| it.formula(1));
        let result = self.under(parameter(), |it| it.relation(1, 2));
        self.has_functions = true;
        [format!("pred p[a: set univ] {{ {body} }}"), format!("fun q[a: set univ]: set univ {{ {result} }}")]
    }

    /// The shape of fact whose witnesses can be pinned.
    fn witness_fact(&mut self) -> Option<String> {
        let field = self.fields.iter().find(|field| field.arity == 2 && field.target != "Int")?.clone();
        let name = |text: &str, family: &str| Name { text: text.into(), arity: 1, family: Some(family.into()) };
        let names = vec![name("s", &field.target), name("e", &field.owner.family)];
        let is_ordered = self.kind == Kind::Ordered;
        let rest = match is_ordered && self.fields.len() > 1 && self.chance(0.5) {
            true => "e.g = s.(ord/next)".to_owned(),
            false => self.under(names, |it| it.formula(0)),
        };
        let spared = if is_ordered { self.pick(&["", " - ord/last", " - ord/last", " - ord/first"]) } else { "" };
        let Field { name, owner, target, .. } = field;
        Some(format!("fact {{ all s: {target}{spared} | some e: {} | e.{name} = s and {rest} }}", owner.name))
    }

    fn scope(&mut self) -> String {
        let most = if self.kind == Kind::Temporal { 2 } else { 3 };
        let mut parts = Vec::new();
        for sig in self.sigs.clone().iter().filter(|sig| sig.name == sig.family) {
            let exactly = if !sig.is_var && self.chance(0.3) { "exactly " } else { "" };
            parts.push(format!("{exactly}{} {}", self.pick(&[1, 2, 2, most]), sig.name));
        }
        parts.push(format!(
            "{} Int",
            if self.kind == Kind::Integers { self.pick(&[2, 3, 3, 4]) } else { self.pick(&[2, 2, 3]) }
        ));
        if self.kind == Kind::Temporal {
            parts.push(self.pick(&["2 steps", "3 steps", "3 steps", "2..3 steps", "4 steps"]).into());
        }
        format!("for {}", parts.join(", "))
    }

    /// Now and then under a quantifier over sets, where that can be skolemized.
    fn goal(&mut self, quantifier: &str, depth: usize) -> String {
        if !self.chance(0.12) {
            return self.formula(depth);
        }
        let (sig, multiplicity) = (self.sig(), self.pick(&["set", "some", "lone"]));
        let name = Name { text: "w".into(), arity: 1, family: Some(sig.family) };
        format!("({quantifier} w: {multiplicity} {} | {})", sig.name, self.under(vec![name], |it| it.formula(depth)))
    }

    fn under(&mut self, names: Vec<Name>, write: impl FnOnce(&mut Generator) -> String) -> String {
        let outer = self.names.len();
        self.names.extend(names);
        let text = write(self);
        self.names.truncate(outer);
        text
    }

    fn variable(&mut self, arity: usize, family: Option<String>) -> Name {
        self.fresh += 1;
        Name { text: format!("x{}", self.fresh), arity, family }
    }

    /// `x: bound | body` or `x, y: bound | body`.
    fn binder(&mut self, count: usize, depth: usize, body: impl FnOnce(&mut Generator) -> String) -> String {
        let (bound, family) = match self.sig() {
            _ if self.kind == Kind::Integers && count == 1 && self.chance(0.35) => ("Int".into(), Some("Int".into())),
            _ if self.chance(0.25) => (self.relation(1, depth.min(1)), None),
            sig => (sig.name, Some(sig.family)),
        };
        let names: Vec<Name> = (0..count).map(|_| self.variable(1, family.clone())).collect();
        let list = names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ");
        let disjoint = if count > 1 && self.chance(0.5) { "disj " } else { "" };
        format!("{disjoint}{list}: {bound} | {}", self.under(names, body))
    }

    /// Constraints, some of them under the operators that a core sees through.
    fn block(&mut self, depth: usize) -> String {
        let part = |_| match self.rng.usize(..6) {
            0 | 1 if depth > 0 => format!("(all {})", self.binder(1, 0, |it| it.block(depth - 1))),
            2 if depth > 0 => format!("({} implies {})", self.test(1), self.block(depth - 1)),
            3 if depth > 0 && self.kind == Kind::Temporal => format!("(always {})", self.block(depth - 1)),
            4 => format!("  ({} iff no none)", self.formula(1)),
            _ => format!("  ({} iff no none)", self.test(1)),
        };
        format!("{{\n{}\n}}", [(); 2].map(part).join("\n"))
    }

    fn formula(&mut self, depth: usize) -> String {
        let Some(less) = depth.checked_sub(1) else { return self.test(1) };
        if self.kind == Kind::Temporal && self.chance(0.55) {
            let prefixes = ["always", "always", "eventually", "after", "once", "historically", "before"];
            let (prefix, infix) = (self.pick(&prefixes), self.pick(&["until", "releases", "since", "triggered"]));
            return match self.rng.usize(..4) {
                0 => format!("({} {infix} {})", self.formula(less), self.formula(less)),
                1 => format!("({} ({prefix} {}))", self.pick(&["always", "eventually"]), self.formula(less)),
                _ => format!("({prefix} {})", self.formula(less)),
            };
        }
        match self.rng.usize(..14) {
            0 => format!("(not {})", self.formula(less)),
            1..=3 => {
                let connective = self.pick(&["and", "or", "or", "implies", "iff"]);
                format!("({} {connective} {})", self.formula(less), self.formula(less))
            }
            4 => format!("({} implies {} else {})", self.formula(less), self.formula(less), self.formula(less)),
            5..=9 => {
                let quantifier = self.pick(&["all", "all", "some", "some", "no", "one", "lone"]);
                let count = self.pick(&[1, 1, 1, 2]);
                format!("({quantifier} {})", self.binder(count, less, |it| it.formula(less)))
            }
            10 => {
                let arity = self.pick(&[1, 2]);
                let (value, name) = (self.relation(arity, 1), self.variable(arity, None));
                format!("(let {} = {value} | {})", name.text.clone(), self.under(vec![name], |it| it.formula(less)))
            }
            11 if self.has_functions => format!("p[{}]", self.relation(1, 1)),
            _ => self.test(depth),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        if self.chance(if self.kind == Kind::Integers { 0.65 } else { 0.1 }) {
            let comparison = self.pick(&["=", "=", "!=", "<", ">", "=<", ">=", "in"]);
            return format!("({} {comparison} {})", self.integer(depth), self.integer(depth - 1));
        }
        let arity = self.pick(&[1, 1, 1, 1, 2, 2, 2, 3]);
        let left = self.relation(arity, depth);
        match self.rng.usize(..12) {
            0..=3 => format!("({} {left})", self.pick(&["some", "some", "no", "one", "lone"])),
            4 => format!("disj[{left}, {}]", self.relation(arity, 1)),
            5 if arity == 2 => format!("({left} in {} {} {})", self.relation(1, 0), self.arrow(), self.relation(1, 0)),
            5 if arity == 3 => {
                let [a, b, c] = [(); 3].map(|()| self.sig().name);
                format!("({left} in {a} {} ({b} {} {c}))", self.arrow(), self.arrow())
            }
            _ => format!("({left} {} {})", self.pick(&["in", "in", "=", "=", "!=", "not in"]), self.relation(arity, 1)),
        }
    }

    fn relation(&mut self, arity: usize, depth: usize) -> String {
        let Some(less) = depth.checked_sub(1) else { return self.leaf(arity) };
        match self.rng.usize(..16) {
            0..=3 => {
                let operator = self.pick(&["+", "+", "-", "-", "&", "++"]);
                format!("({} {operator} {})", self.relation(arity, less), self.relation(arity, less))
            }
            4..=7 => {
                let left = self.pick(&[[1, 1, 1, 2], [2, 2, 2, 1], [3, 3, 2, 2]][arity - 1]);
                format!("({}.{})", self.relation(left, less), self.relation(arity + 2 - left, less))
            }
            8 if arity > 1 => format!("({} <: {})", self.relation(1, less), self.relation(arity, less)),
            9 if arity > 1 => format!("({} :> {})", self.relation(arity, less), self.relation(1, less)),
            10 if arity > 1 => format!("({} -> {})", self.relation(1, less), self.relation(arity - 1, less)),
            11 | 12 if arity == 2 => format!("({}{})", self.pick(&["~", "^", "*"]), self.relation(2, less)),
            8 | 9 => format!("({}.({}{}))", self.leaf(1), self.pick(&["~", "^", "*"]), self.relation(2, less)),
            10 if self.has_functions => format!("(q[{}])", self.relation(1, less)),
            13 if arity < 3 => format!("{{ {} }}", self.binder(arity, less, |it| it.test(1))),
            14 => {
                format!("({} implies {} else {})", self.test(1), self.relation(arity, less), self.relation(arity, less))
            }
            11 | 15 if self.kind == Kind::Temporal => format!("({}')", self.relation(arity, less)),
            11 | 12 if self.kind == Kind::Integers && arity == 1 => format!("({} + none)", self.integer(less)),
            _ => self.leaf(arity),
        }
    }

    fn leaf(&mut self, arity: usize) -> String {
        let variables = self.names.iter().filter(|name| name.arity == arity).map(|name| name.text.clone());
        let mut choices: Vec<String> = variables.flat_map(|text| [text.clone(), text.clone(), text]).collect();
        let fields = self.fields.iter().filter(|field| field.arity == arity);
        choices.extend(fields.map(|field| format!("(@{})", field.name)));
        let rare: &[&str] = match (arity, self.kind) {
            (1, Kind::Ordered) => &["(ord/first)", "(ord/last)", "(ord/first)", "(ord/nexts[ord/first])", "none"],
            (2, Kind::Ordered) => &["(ord/next)", "(ord/next)", "(ord/prev)", "iden"],
            (1, Kind::Integers) => &["univ", "Int", "Int", "none"],
            (2, Kind::Integers) => &["iden", "(integer/next)", "(integer/prev)"],
            (1, _) => &["univ", "none"],
            (2, _) => &["iden"],
            _ => &[],
        };
        if arity == 1 {
            choices.extend(self.sigs.iter().map(|sig| sig.name.clone()));
        }
        match self.chance(if self.kind == Kind::Ordered { 0.3 } else { 0.1 }) {
            true if !rare.is_empty() => self.pick(rare).into(),
            _ if choices.is_empty() => format!("({} -> {})", self.leaf(1), self.leaf(arity - 1)),
            _ if self.kind == Kind::Temporal && self.chance(0.15) => format!("({}')", self.pick(&choices)),
            _ => self.pick(&choices),
        }
    }

    /// A number, or a set of numbers.
    fn integer(&mut self, depth: usize) -> String {
        let Some(less) = depth.checked_sub(1) else { return self.integer_leaf() };
        match self.rng.usize(..14) {
            0..=4 => {
                let function = self.pick(&["plus", "plus", "minus", "minus", "mul", "div", "rem"]);
                format!("{function}[{}, {}]", self.integer(less), self.integer(less))
            }
            5 => format!("({} {} {})", self.integer(less), self.pick(&["<<", ">>", ">>>"]), self.integer(less)),
            6 | 7 => {
                let arity = self.pick(&[1, 1, 2]);
                format!("(#{})", self.relation(arity, less.min(1)))
            }
            8 => format!("(sum {})", self.binder(1, less, |it| it.integer(less))),
            9 => format!("({} implies {} else {})", self.test(1), self.integer(less), self.integer(less)),
            10 => format!("({} + {})", self.integer(less), self.integer(less)),
            11 => format!("(integer/{}[{}])", self.pick(&["max", "min", "nexts"]), self.integer(less)),
            _ => self.integer_leaf(),
        }
    }

    fn integer_leaf(&mut self) -> String {
        let of_family = |family: &str| -> Vec<String> {
            let names = self.names.iter().filter(|name| name.family.as_deref() == Some(family));
            names.map(|name| name.text.clone()).collect()
        };
        let mut choices = of_family("Int");
        // Through `univ`, so that the type is never empty whatever the subsignature of the variable.
        for Field { name, owner, .. } in self.fields.iter().filter(|field| field.target == "Int") {
            choices.push(format!("({}.@{name})", owner.name));
            let bound = if owner.name == owner.family { String::new() } else { format!(" + ({} - univ)", owner.name) };
            choices.extend(of_family(&owner.family).iter().map(|atom| format!("(({atom}{bound}).@{name})")));
        }
        match self.rng.usize(..10) {
            0..=5 if !choices.is_empty() => self.pick(&choices),
            0..=2 | 6 => format!("(#{})", self.leaf(1)),
            _ => format!("({})", self.rng.i32(-2..5)),
        }
    }
}
