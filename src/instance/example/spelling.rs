//! How the main module writes each signature, field, order and function, if it can.
//!
//! Names may be overloaded, hidden by a macro or private to another module. So no rule is guessed here: the type
//! checker reads each way to write a name, and the first that it takes for the right thing is kept.

use itertools::Itertools;

use crate::model::{BinaryOp, Expr, ExprKind, FieldId, FuncId, Model, Order, SigId, Type, parse_expr};

pub struct Spelling {
    sigs: Vec<Option<String>>,
    fields: Vec<Option<String>>,
    /// The successor relation of each order whose own field is private, with that field.
    pub(super) orders: Vec<(FieldId, String)>,
    /// The signatures and fields that can differ between instances, and that no test can speak of.
    hidden: Vec<String>,
}

impl Spelling {
    pub fn of(model: &Model) -> Spelling {
        let sigs = model.sig_ids().map(|id| spell_sig(model, id)).collect();
        let mut spelling = Spelling { sigs, fields: Vec::new(), orders: Vec::new(), hidden: Vec::new() };
        spelling.fields = model.field_ids().map(|id| spelling.spell_field(model, id)).collect();

        let mut settled = Vec::new();
        for order in model.orders() {
            let Some(fields) = order.fields.filter(|fields| spelling.field(fields.next).is_none()) else { continue };
            // The values of an `enum` have one order only. Of any other, the successors settle which atom is first.
            if !model[order.sig].is_enum {
                let Some(successor) = spelling.spell_successor(model, &order, fields.next) else { continue };
                spelling.orders.push((fields.next, successor));
            }
            settled.extend([fields.first, fields.next]);
        }

        let can_differ = |id: SigId| !model[id].is_meta && !model.is_static_singleton(id);
        let sigs = model.sig_ids().filter(|&id| spelling.sig(id).is_none() && can_differ(id));
        let fields = model.field_ids().filter(|&id| spelling.field(id).is_none() && !settled.contains(&id));
        let fields = fields.filter(|&id| !model[model[id].owner].is_meta);
        spelling.hidden =
            sigs.map(|id| model[id].name.clone()).chain(fields.map(|id| model[id].name.clone())).collect();
        spelling
    }

    /// What no test can speak of, as in "`Key` or `code`"; `None` if there is nothing.
    pub fn hidden_text(&self) -> Option<String> {
        (!self.hidden.is_empty()).then(|| self.hidden.iter().unique().map(|name| format!("`{name}`")).join(" or "))
    }

    pub(super) fn sig(&self, id: SigId) -> Option<&str> {
        self.sigs[id.0 as usize].as_deref()
    }

    pub(super) fn field(&self, id: FieldId) -> Option<&str> {
        self.fields[id.0 as usize].as_deref()
    }

    /// The name by which a function is called.
    pub fn func(model: &Model, id: FuncId) -> Option<String> {
        let func = &model[id];
        // No name of the user's holds two `$`.
        let params = func.param_vars().map(|var| (format!("p$${}", var.0), model[var].ty.clone())).collect_vec();
        let arguments = params.iter().map(|(name, _)| name).join(", ");
        let is_overloaded = model.funcs.iter().filter(|other| other.name == func.name).count() > 1;
        let ways = if is_overloaded { [&func.label, &func.name] } else { [&func.name, &func.label] };
        let is_call = |name: &&String| {
            let call = if params.is_empty() { name.to_string() } else { format!("{name}[{arguments}]") };
            read(model, &call, &params).is_some_and(|expr| expr.bare().callee() == Some(id))
        };
        ways.into_iter().filter(|name| !name.contains('$')).find(is_call).cloned()
    }

    fn spell_field(&self, model: &Model, id: FieldId) -> Option<String> {
        let field = &model[id];
        if model[field.owner].is_meta {
            return None;
        }
        let mut ways = vec![field.name.clone(), format!("@{}", field.name)];
        if let Some(owner) = self.sig(field.owner) {
            ways.push(format!("({owner} <: {})", field.name));
            // The `next` of an ordered signature differs from that of its order only in its last column.
            if let [columns] = field.ty.products()
                && let Some(last) = columns.last().and_then(|&sig| self.sig(sig))
            {
                ways.push(format!("({owner} <: {} :> {last})", field.name));
            }
        }
        let is_field = |expr: Expr| matches!(unrestricted(&expr).kind, ExprKind::Field(found) if found == id);
        ways.into_iter().find(|way| read(model, way, &[]).is_some_and(is_field))
    }

    /// Goes through a function that gives the relation, as `util/ordering` has, or else one that gives the successor
    /// of its argument, as `util/natural` has.
    fn spell_successor(&self, model: &Model, order: &Order, next: FieldId) -> Option<String> {
        let sig = self.sig(order.sig)?;
        let whole = model.func_ids().find(|&id| model.singleton_field(&model[id].body) == Some(next))?;
        if let Some(name) = Spelling::func(model, whole) {
            return Some(name);
        }
        // A second order has no alias, unless the user gave it one. Its type tells its `next` from the others.
        let narrowed = format!("({sig} <: {} :> {sig})", model[whole].name);
        if read(model, &narrowed, &[]).is_some_and(|expr| unrestricted(&expr).callee() == Some(whole)) {
            return Some(narrowed);
        }
        let is_step = |id: &FuncId| match &model[*id].body.kind {
            ExprKind::Binary(BinaryOp::Join, atom, relation) => {
                matches!(atom.kind, ExprKind::Var(_)) && relation.callee() == Some(whole)
            }
            _ => false,
        };
        let step = model.func_ids().filter(is_step).find_map(|id| Spelling::func(model, id))?;
        Some(format!("{{ a, b: {sig} | b = {step}[a] }}"))
    }
}

fn spell_sig(model: &Model, id: SigId) -> Option<String> {
    let is_sig = |expr: Expr| matches!(expr.kind, ExprKind::Sig(found) if found == id);
    let ways = [&model[id].name, &model[id].label];
    ways.into_iter().find(|way| read(model, way, &[]).is_some_and(is_sig)).cloned()
}

/// The `r` of `A <: r :> B`.
fn unrestricted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::DomainRestriction, _, relation)
        | ExprKind::Binary(BinaryOp::RangeRestriction, relation, _) => unrestricted(relation),
        _ => expr,
    }
}

fn read(model: &Model, text: &str, names: &[(String, Type)]) -> Option<Expr> {
    parse_expr(model, text, names).expr
}
