//! Functions under `@cache`. Compiled code calls one afresh unless it is recursive, so it must not be able to tell.

use super::emit::RAISES;
use super::val::{Closure, Val};
use super::{Compiler, Live, MAX_LEVELS, Ty};

/// Whether values of these types can be equal and yet differ, as 1, 1.0 and True do.
fn are_confusable(a: &Ty, b: &Ty) -> bool {
    let is_number = |ty: &Ty| ty.is_integer() || *ty == Ty::Float;
    match (a, b) {
        (Ty::Record(a), Ty::Record(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).any(|(a, b)| are_confusable(a, b))
        }
        _ if is_number(a) && is_number(b) => a.kind() != b.kind(),
        _ => a.parts().iter().any(|a| b.parts().iter().any(|b| are_confusable(a, b))),
    }
}

impl Compiler<'_> {
    /// The type of a value, with no code written. One that has no word counts as `Never`.
    fn type_of(&self, val: &Val) -> Ty {
        match val {
            Val::Word(ty, _) | Val::Optional(ty, ..) => ty.clone(),
            Val::Tuple(members) => Ty::Record(members.iter().map(|member| self.type_of(member)).collect()),
            _ => Ty::Never,
        }
    }

    pub fn check_hashable<'v>(&mut self, mut given: impl Iterator<Item = &'v Val>) -> Live<()> {
        if given.any(|val| self.type_of(val).has(&Ty::is_mutable)) {
            Err(self.give_up(RAISES))
        } else {
            Ok(())
        }
    }

    /// Gives up unless the result of this call depends on its arguments alone, and nothing else shows that it ran.
    pub fn check_cached(&mut self, closure: &Closure, arguments: &[Val]) -> Live<()> {
        let (script, analysis) = (self.script, &self.runtime.program.analysis);
        let is_steady =
            std::iter::successors(closure.outer.as_ref(), |frame| frame.outer.as_ref()).all(|frame| {
                script.functions[frame.function]
                    .captured
                    .iter()
                    .all(|&slot| analysis.is_constant(frame.function, slot))
            });
        if !is_steady {
            return Err(self.give_up("a function under `@cache` is within one whose variables change"));
        }
        let types = Vec::from_iter(arguments.iter().map(|val| self.type_of(val)));
        let shared = Vec::from_iter(
            self.captures(closure).iter().flat_map(|(_, val)| val).map(|val| self.type_of(val)),
        );
        types.iter().chain(&shared).for_each(|ty| self.facts.freeze(ty, 2 * MAX_LEVELS));
        let is_confused = |(function, earlier): &(usize, Vec<Ty>)| {
            *function == closure.function && earlier.iter().zip(&types).any(|(a, b)| are_confusable(a, b))
        };
        if self.output.cached.iter().any(is_confused) {
            return Err(self.give_up("a function under `@cache` is given numbers of different types"));
        }
        self.output.cached.push((closure.function, types));
        Ok(())
    }
}
