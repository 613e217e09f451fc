//! The operators on values of any kinds.

use std::cmp::Ordering;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use grundy_lang::script::Operator::{self, *};
use grundy_lang::script::{Comparison, Unary};

use super::emit::RAISES;
use super::numbers::Bounded;
use super::val::{GraphView, Val};
use super::{Compiler, Live, Ty};
use crate::interpret::{Native, Value, View, on_sets};
use crate::key::Tag;
use crate::runtime::helpers;
use crate::runtime::seq::MASK;

pub fn holds(cc: IntCC, order: Ordering) -> bool {
    match cc {
        IntCC::Equal => order.is_eq(),
        IntCC::NotEqual => order.is_ne(),
        IntCC::SignedLessThan => order.is_lt(),
        IntCC::SignedLessThanOrEqual => order.is_le(),
        IntCC::SignedGreaterThan => order.is_gt(),
        _ => order.is_ge(),
    }
}

fn is_number(val: &Val) -> bool {
    matches!(val.kind(), "bool" | "int" | "float")
}

fn is_set(val: &Val) -> bool {
    matches!(val.kind(), "set" | "frozenset")
}

fn is_sequence(val: &Val) -> bool {
    matches!(val.kind(), "str" | "tuple" | "list")
}

fn as_native(val: &Val) -> Option<Native> {
    if let Val::Known(known) = val
        && let Value::Native(native) = **known
    {
        return Some(native);
    }
    None
}

/// The types that a side of `int | str | None` stands for.
fn types(val: &Val) -> Option<Vec<Val>> {
    let is_type = |val: &Val| as_native(val).is_some_and(|native| native.is_type_of("").is_some());
    match val {
        Val::Word(Ty::None, _) => Some(vec![Val::Known(Value::Native(Native::NoneType).into())]),
        Val::Tuple(all) => (!all.is_empty() && all.iter().all(is_type)).then(|| all.to_vec()),
        _ => is_type(val).then(|| vec![val.clone()]),
    }
}

/// Whether the kind of a value says for sure what it cannot be equal to.
fn is_plain_kind(val: &Val) -> bool {
    is_number(val)
        || is_set(val)
        || is_sequence(val)
        || matches!(val.kind(), "None" | "verdict" | "dict" | "range" | "function" | "module")
}

impl Compiler<'_> {
    /// A value that may be None, on a path where it must not be.
    pub fn definite(&mut self, val: Val) -> Val {
        let Val::Optional(ty, word, is_none) = val else { return val };
        let is_there = self.cmp_to(IntCC::Equal, is_none, 0);
        self.guard(is_there, "this is None at one time and something else at another");
        self.typed(ty, word).unwrap_or(Val::Mixed)
    }

    pub fn not(&mut self, boolean: &Val) -> Val {
        match boolean.constant() {
            Some(truth) => self.boolean(truth == 0),
            None => {
                let is_false = self.cmp_to(IntCC::Equal, Bounded::of(boolean).word, 0);
                self.flag(is_false)
            }
        }
    }

    /// `if_none` for None, and otherwise what `test` says.
    fn unless_none(
        &mut self,
        val: &Val,
        if_none: Val,
        test: impl FnOnce(&mut Self, &Val) -> Live<Val>,
    ) -> Live<Val> {
        let Val::Optional(ty, word, is_none) = val else { return test(self, val) };
        let after = self.meeting();
        self.go_if(&Val::Word(Ty::Bool(None), *is_none), true, after, Some(if_none))?;
        if let Ok(result) = self.typed(ty.clone(), *word).and_then(|val| test(self, &val)) {
            self.go(after, Some(result));
        }
        self.meet_with(after)
    }

    pub fn truth(&mut self, val: &Val) -> Live<Val> {
        let zero = self.number(0);
        match val {
            Val::Word(Ty::Bool(_), _) => Ok(val.clone()),
            Val::Word(Ty::None, _) => Ok(self.boolean(false)),
            Val::Optional(..) => {
                let no = self.boolean(false);
                self.unless_none(val, no, Self::truth)
            }
            Val::Known(known) => Ok(self.boolean(known.truth())),
            _ if self.is_position(val) => Err(self.cannot("a condition", &[val])),
            Val::Word(Ty::Verdict(_), _) | Val::Closure(_) | Val::Method(_) | Val::Lazy(_) => {
                Ok(self.boolean(true))
            }
            _ if is_number(val) => self.compare(val, Comparison::Ne, &zero),
            Val::Mixed => Err(self.cannot("a condition", &[val])),
            _ => self.len(val).map(|len| self.compare_integers(&len, IntCC::NotEqual, &zero)),
        }
    }

    pub fn unary(&mut self, operator: Unary, val: Val) -> Live<Val> {
        if operator == Unary::Not {
            return self.truth(&val).map(|truth| self.not(&truth));
        }
        match (operator, self.definite(val)) {
            (Unary::Plus, x @ Val::Word(Ty::Float, _)) => Ok(x),
            (Unary::Minus, Val::Word(Ty::Float, bits)) => {
                Ok(Val::Word(Ty::Float, self.b.ins().bxor_imm_s(bits, i64::MIN)))
            }
            (_, n) if n.is_integer() => {
                let from = self.number(if operator == Unary::Invert { -1 } else { 0 });
                self.on_integers(&from, if operator == Unary::Plus { Add } else { Sub }, &n)
            }
            (_, other) => Err(self.cannot(&format!("`{operator}`"), &[&other])),
        }
    }

    pub fn binary(&mut self, a: &Val, operator: Operator, b: &Val) -> Live<Val> {
        match operator {
            _ if a.is_integer() && b.is_integer() => self.on_integers(a, operator, b),
            _ if is_number(a) && is_number(b) => self.on_floats(a, operator, b),
            Add if is_sequence(a) && a.kind() == b.kind() => self.concatenate(a, b),
            Mul if is_sequence(a) && b.is_integer() => self.repeat(a, b),
            Mul if is_sequence(b) && a.is_integer() => self.repeat(b, a),
            Add if self.is_position(a) || self.is_position(b) => self.add_positions(a, b),
            Mul if self.is_position(a) && b.is_integer() => self.copies(a, b),
            Mul if self.is_position(b) && a.is_integer() => self.copies(b, a),
            And | Or | Sub | Xor if [a, b].iter().any(|side| side.kind() == "NodeView") => {
                let (a, b) = (self.collect(a, Tag::Set)?, self.collect(b, Tag::Set)?);
                self.binary(&a, operator, &b)
            }
            _ if let Some([name, _]) = on_sets(operator).filter(|_| is_set(a) && is_set(b)) => {
                self.call_library(name, &[a, b])
            }
            Or if a.kind() == "dict" && b.kind() == "dict" => self.call_library("dict_or", &[a, b]),
            Or if let Some((a, b)) =
                types(a).zip(types(b)).filter(|_| a.kind() != "None" || b.kind() != "None") =>
            {
                Ok(Val::Tuple([a, b].concat().into()))
            }
            Mod if a.kind() == "str" => self.outside(Native::Percent, &[a.clone(), b.clone()], Ty::Str),
            _ => Err(self.cannot(&format!("`{}`", operator.sign()), &[a, b])),
        }
    }

    /// `a += b` and its like.
    pub fn update(&mut self, a: Val, operator: Operator, b: Val) -> Live<Val> {
        let (a, b) = (self.definite(a), self.definite(b));
        let name = match (a.kind(), operator, on_sets(operator)) {
            ("list", Add, _) => "list_extend",
            ("list", Mul, _) if b.is_integer() => "_repeat_in_place",
            ("set", _, Some([_, name])) if is_set(&b) => name,
            ("list" | "dict", ..) => return Err(self.cannot(&format!("`{}=`", operator.sign()), &[&a, &b])),
            _ => return self.binary(&a, operator, &b),
        };
        self.call_library(name, &[&a, &b]).map(|_| a)
    }

    pub fn compare(&mut self, a: &Val, comparison: Comparison, b: &Val) -> Live<Val> {
        use Comparison::*;
        let cc = match comparison {
            IsNot | NotIn => {
                return self
                    .compare(a, if comparison == IsNot { Is } else { In }, b)
                    .map(|holds| self.not(&holds));
            }
            Is => return self.is_same(a, b),
            In => {
                let container = self.definite(b.clone());
                return self.contains(&container, a);
            }
            Eq => IntCC::Equal,
            Ne => IntCC::NotEqual,
            Lt => IntCC::SignedLessThan,
            Le => IntCC::SignedLessThanOrEqual,
            Gt => IntCC::SignedGreaterThan,
            Ge => IntCC::SignedGreaterThanOrEqual,
        };
        let is_equality = matches!(comparison, Eq | Ne);
        match (a, b) {
            (Val::Optional(..), _) if is_equality => {
                let none = self.none();
                let if_none = self
                    .is_same(b, &none)
                    .map(|same| if comparison == Eq { same } else { self.not(&same) })?;
                self.unless_none(a, if_none, |c, a| c.compare(b, comparison, a))
            }
            (_, Val::Optional(..)) if is_equality => self.compare(b, comparison, a),
            (Val::Optional(..), _) | (_, Val::Optional(..)) => {
                let (a, b) = (self.definite(a.clone()), self.definite(b.clone()));
                self.compare(&a, comparison, &b)
            }
            _ if a.is_integer() && b.is_integer() => Ok(self.compare_integers(a, cc, b)),
            _ if is_number(a) && is_number(b) => {
                let (a, b) = (self.float(a, true)?, self.float(b, true)?);
                let cc = match comparison {
                    Eq => FloatCC::Equal,
                    Ne => FloatCC::NotEqual,
                    Lt => FloatCC::LessThan,
                    Le => FloatCC::LessThanOrEqual,
                    Gt => FloatCC::GreaterThan,
                    _ => FloatCC::GreaterThanOrEqual,
                };
                let holds = self.b.ins().fcmp(cc, a, b);
                Ok(self.flag(holds))
            }
            (Val::Letter(a), Val::Letter(b)) => {
                let holds = self.cmp(cc, *a, *b);
                Ok(self.flag(holds))
            }
            (Val::Word(Ty::Packed, _), Val::Word(Ty::Packed, _)) if is_equality => {
                self.compare_members(a, cc, b)
            }
            _ if is_set(a) && is_set(b) && !is_equality => self.compare_sets(a, comparison, b),
            _ if a.kind() == b.kind() && is_sequence(a) || is_set(a) && is_set(b) => {
                self.compare_members(a, cc, b)
            }
            _ if is_equality
                && matches!(a.kind(), "None" | "verdict" | "function")
                && a.kind() == b.kind() =>
            {
                self.compare(a, if comparison == Eq { Is } else { IsNot }, b)
            }
            _ if is_equality && a.kind() != b.kind() && is_plain_kind(a) && is_plain_kind(b) => {
                Ok(self.boolean(comparison == Ne))
            }
            _ => Err(self.cannot(&format!("`{comparison}`"), &[a, b])),
        }
    }

    fn compare_sets(&mut self, a: &Val, comparison: Comparison, b: &Val) -> Live<Val> {
        let (inner, outer) =
            if matches!(comparison, Comparison::Lt | Comparison::Le) { (a, b) } else { (b, a) };
        let (is_within, sizes) =
            (self.call_library("members_issubset", &[inner, outer])?, [self.len(a)?, self.len(b)?]);
        let has_size = self.compare(&sizes[0], comparison, &sizes[1])?;
        self.on_integers(&is_within, And, &has_size)
    }

    fn compare_members(&mut self, a: &Val, cc: IntCC, b: &Val) -> Live<Val> {
        let ((a_ty, a), (b_ty, b)) = (self.boxed(a)?, self.boxed(b)?);
        let [a_ty, b_ty] = [a_ty, b_ty].map(|ty| match self.facts.resolve(&ty) {
            Ty::Seq(Tag::Set, member) => Ty::Seq(Tag::Frozen, member),
            other => other,
        });
        let ty = a_ty.or(&b_ty);
        let ty = if matches!(cc, IntCC::Equal | IntCC::NotEqual) {
            self.comparable(&ty)
        } else {
            self.ordered(&ty)
        }?;
        let order = self.helper(helpers::ORDER, &[ty, a, b]);
        let holds = self.cmp_to(cc, order, 0);
        Ok(self.flag(holds))
    }

    /// As [`comparable`](Self::comparable), where any two values must be in an order.
    pub fn ordered(&mut self, ty: &Ty) -> Live<cranelift_codegen::ir::Value> {
        if self.facts.resolve(ty).has(&|part| {
            matches!(part.kind(), "None" | "verdict" | "set" | "frozenset") || *part == Ty::Packed
        }) {
            return Err(self.give_up("putting sets or None in order is not compiled"));
        }
        self.comparable(ty)
    }

    fn is_same(&mut self, a: &Val, b: &Val) -> Live<Val> {
        let is_single = |val: &Val| matches!(val.kind(), "None" | "bool" | "verdict" | "module");
        match (a, b) {
            (Val::Optional(..), _) => {
                let none = self.none();
                let if_none = self.is_same(b, &none)?;
                self.unless_none(a, if_none, |c, a| c.is_same(b, a))
            }
            (_, Val::Optional(..)) => self.is_same(b, a),
            (Val::Known(a), Val::Known(b)) if let (Value::Module(a), Value::Module(b)) = (&**a, &**b) => {
                Ok(self.boolean(a == b))
            }
            _ if let Some((a, b)) = as_native(a).zip(as_native(b)) => Ok(self.boolean(a == b)),
            (Val::Word(Ty::None, _), Val::Word(Ty::None, _)) => Ok(self.boolean(true)),
            (Val::Word(Ty::Bool(_), _), Val::Word(Ty::Bool(_), _)) => {
                Ok(self.compare_integers(a, IntCC::Equal, b))
            }
            (Val::Word(Ty::Verdict(_), a), Val::Word(Ty::Verdict(_), b)) => {
                let same = self.cmp(IntCC::Equal, *a, *b);
                Ok(self.flag(same))
            }
            (Val::Mixed, _) | (_, Val::Mixed) => Err(self.cannot("`is`", &[a, b])),
            _ if is_single(a) || is_single(b) => Ok(self.boolean(false)),
            _ => Err(self.cannot("`is`", &[a, b])),
        }
    }

    /// The type and the word of a member to look for or to put in, with the address of the type to compare it by.
    pub fn member_of(&mut self, held: &Ty, val: &Val) -> Live<(Ty, [cranelift_codegen::ir::Value; 2])> {
        let (ty, word) = self.boxed(val)?;
        let own = self.facts.resolve(&ty);
        if own.has(&|part| part.is_mutable() || matches!(part, Ty::Float | Ty::Verdict(_))) {
            return Err(self.cannot("being in a set or a key of a dict", &[val]));
        }
        let both = self.facts.resolve(held).or(&own);
        Ok((ty, [self.comparable(&both)?, word]))
    }

    fn contains(&mut self, container: &Val, item: &Val) -> Live<Val> {
        match (container, item) {
            (Val::Word(Ty::Seq(Tag::Set | Tag::Frozen, held), set), _) => {
                let (ty, [both, word]) = self.member_of(held, item)?;
                if !ty.is_plain() {
                    return Ok(Val::Word(Ty::Bool(None), self.helper(helpers::HAS, &[both, *set, word])));
                }
                let (mask, most, rare) = (self.load(*set, MASK), self.int(63), self.cold_block());
                let is_complete = self.cmp_to(IntCC::SignedGreaterThanOrEqual, mask, 0);
                self.unless(is_complete, rare);
                let place = self.b.ins().umin(word, most);
                let shifted = self.b.ins().ushr(mask, place);
                let bit = self.b.ins().band_imm_u(shifted, 1);
                Ok(Val::Word(
                    Ty::Bool(None),
                    self.or_rarely(bit, rare, |c| c.helper(helpers::HAS, &[both, *set, word])),
                ))
            }
            (&Val::OfGraph(view, graph), _) => self.is_in_graph(view, graph, item),
            (&Val::Word(Ty::Packed, graph), _) => self.is_in_graph(GraphView::Nodes, graph, item),
            (Val::View(View::Keys, dict), _) => self.contains(dict, item),
            (Val::Word(Ty::Dict(held), dict), _) => {
                let (_, [both, key]) = self.member_of(&held[0], item)?;
                let place = self.helper(helpers::FIND, &[both, *dict, key]);
                let found = self.cmp_to(IntCC::SignedGreaterThanOrEqual, place, 0);
                Ok(self.flag(found))
            }
            (Val::Range(ends), _) if item.is_integer() => {
                self.call_library("_in_range", &[item, &ends[0], &ends[1], &ends[2]])
            }
            (_, Val::Word(Ty::Str, _)) if container.kind() == "str" => {
                self.call_library("_in_text", &[item, container])
            }
            _ if container.kind() == "str" && item.kind() != "str" => Err(self.give_up(RAISES)),
            _ => self.call_library("_among", &[item, container]),
        }
    }
}
