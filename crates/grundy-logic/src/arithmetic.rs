//! Python's operations on integers of either sign, as terms.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use crate::{Bitwise, Formula, Logic, Node, Term, Var};

impl Logic {
    /// One term for each use of an operation, so that they share their automata.
    fn once(&mut self, name: &'static str, on: [Term; 2], make: impl FnOnce(&mut Self) -> Term) -> Term {
        if let Some(&known) = self.terms.results.get(&(name, on)) {
            return known;
        }
        let term = make(self);
        *self.terms.results.entry((name, on)).or_insert(term)
    }

    /// 1 where it holds, and 0 elsewhere.
    pub fn indicator(&mut self, formula: Formula) -> Term {
        let [one, zero] = [1, 0].map(|number| self.number(number));
        self.choose(formula, one, zero)
    }

    /// The lesser of two, and the greater.
    pub fn in_order(&mut self, a: Term, b: Term) -> [Term; 2] {
        let rises = self.at_most(a, b);
        [self.choose(rises, a, b), self.choose(rises, b, a)]
    }

    /// `abs(term)`.
    pub fn size(&mut self, term: Term) -> Term {
        let (is_natural, opposite) = (self.is_natural(term), self.affine(-1, term, 0));
        self.choose(is_natural, term, opposite)
    }

    /// `term` where the condition holds, and `~term` elsewhere.
    fn or_inverted(&mut self, condition: Formula, term: Term) -> Term {
        let inverted = self.affine(-1, term, -1);
        self.choose(condition, term, inverted)
    }

    /// Whether it is natural, and the natural one of it and its inverse. The binary digits of those two are opposite.
    fn folded(&mut self, term: Term) -> (Formula, Term) {
        let is_natural = self.is_natural(term);
        (is_natural, self.or_inverted(is_natural, term))
    }

    /// That `term` is `divisor * quotient + rest`, with a rest below the divisor.
    fn divides(&mut self, term: Term, divisor: &BigInt, quotient: Term, rest: Term) -> Formula {
        let (whole, last) = (self.add_times(rest, divisor.clone(), quotient), self.number(divisor - 1));
        let all = [self.equal(term, whole), self.is_natural(rest), self.at_most(rest, last)];
        self.all(all)
    }

    /// `term // divisor`, for a divisor other than 0. It commutes with `~`.
    pub fn quotient(&mut self, term: Term, divisor: &BigInt) -> Term {
        if divisor.is_negative() {
            let opposite = self.affine(-1, term, 0);
            return self.quotient(opposite, &-divisor);
        } else if let Some(number) = self.constant(term) {
            return self.number(number.div_floor(divisor));
        } else if divisor.is_one() {
            return term;
        }
        let by = self.number(divisor.clone());
        self.once("//", [term, by], |logic| {
            let (is_natural, folded) = logic.folded(term);
            let most = logic.bounds(folded)[1].as_ref().map(|most| most / divisor);
            let quotient = logic.define(most, |logic, _, quotient| {
                let rest = logic.add_times(folded, -divisor, quotient);
                logic.divides(folded, divisor, quotient, rest)
            });
            logic.or_inverted(is_natural, quotient)
        })
    }

    /// `term % divisor`, for a divisor other than 0.
    pub fn remainder(&mut self, term: Term, divisor: &BigInt) -> Term {
        if divisor.is_negative() {
            let opposite = self.affine(-1, term, 0);
            let rest = self.remainder(opposite, &-divisor);
            return self.affine(-1, rest, 0);
        } else if let Some(number) = self.constant(term) {
            return self.number(number.mod_floor(divisor));
        }
        let by = self.number(divisor.clone());
        self.once("%", [term, by], |logic| {
            let (is_natural, folded) = logic.folded(term);
            let rest = logic.define(Some(divisor - 1), |logic, _, rest| {
                let quotient = logic.fresh();
                let own = logic.var(quotient);
                let divides = logic.divides(folded, divisor, own, rest);
                logic.exists(&[quotient], divides)
            });
            let from_the_end = logic.affine(-1, rest, divisor - 1);
            logic.choose(is_natural, rest, from_the_end)
        })
    }

    fn on_naturals(&mut self, operation: Bitwise, a: Term, b: Term) -> Term {
        self.once(["&", "|", "^"][operation as usize], [a, b], |logic| {
            let mosts = [a, b].map(|side| logic.bounds(side)[1].clone());
            let most = match mosts {
                _ if operation == Bitwise::And => mosts.into_iter().flatten().min(),
                [Some(a), Some(b)] => Some((BigInt::one() << a.bits().max(b.bits())) - 1),
                _ => None,
            };
            logic.define(most, |logic, z, _| {
                logic.with_var(a, |logic, x| {
                    logic.with_var(b, |logic, y| logic.formula(Node::Bits(operation, [x, y, z])))
                })
            })
        })
    }

    /// `a & b`, `a | b` or `a ^ b`.
    pub fn bitwise(&mut self, operation: Bitwise, a: Term, b: Term) -> Term {
        let ((a_is_natural, x), (b_is_natural, y)) = (self.folded(a), self.folded(b));
        match operation {
            Bitwise::Xor => {
                let b_is_negative = self.not(b_is_natural);
                let (is_natural, folded) = (
                    self.either(a_is_natural, b_is_natural, b_is_negative),
                    self.on_naturals(operation, x, y),
                );
                self.or_inverted(is_natural, folded)
            }
            Bitwise::Or if a_is_natural == Formula::TRUE && b_is_natural == Formula::TRUE => {
                self.on_naturals(operation, a, b)
            }
            Bitwise::Or => {
                let [a, b] = [a, b].map(|side| self.affine(-1, side, -1));
                let neither = self.bitwise(Bitwise::And, a, b);
                self.affine(-1, neither, -1)
            }
            Bitwise::And => {
                // x & ~y is x ^ (x & y), and ~x & ~y is ~(x | y).
                let both = self.on_naturals(Bitwise::And, x, y);
                let [only_x, only_y] = [x, y].map(|side| self.on_naturals(Bitwise::Xor, side, both));
                let either = self.on_naturals(Bitwise::Or, x, y);
                let neither = self.affine(-1, either, -1);
                let cases =
                    [self.choose(b_is_natural, both, only_x), self.choose(b_is_natural, only_y, neither)];
                self.choose(a_is_natural, cases[0], cases[1])
            }
        }
    }

    /// That it is a power of the base, which is at least 2.
    pub fn is_power(&mut self, term: Term, base: u64) -> Formula {
        self.with_var(term, |logic, var| logic.formula(Node::Power(var, base)))
    }

    /// `2 ** term.bit_length()`.
    pub fn power_above(&mut self, term: Term) -> Term {
        self.once("bit_length", [term; 2], |logic| {
            let size = logic.size(term);
            logic.define(None, |logic, _, power| {
                let most = logic.affine(2, size, 1);
                let all = [logic.is_power(power, 2), logic.less(size, power), logic.at_most(power, most)];
                logic.all(all)
            })
        })
    }

    /// `isqrt(5 * term**2)` for m = 1, and `isqrt(2 * term**2)` for m = 2. Those roots are 2α − 1 and α − 1, for the α of
    /// [`Node::Beatty`].
    pub fn root(&mut self, m: u32, term: Term) -> Term {
        let kind = self.number(m);
        self.once("isqrt", [term, kind], |logic| {
            let size = logic.size(term);
            let factor = logic.affine(3 - m, size, 0);
            logic.define(None, |logic, _, root| {
                let product = logic.add_times(root, 1, size);
                logic.with_var(factor, |logic, x| {
                    logic.with_var(product, |logic, y| logic.formula(Node::Beatty(m, [x, y])))
                })
            })
        })
    }

    /// That the formula holds for some value below that of its variable.
    pub fn holds_below(&mut self, var: Var, formula: Formula) -> Formula {
        let earlier = self.fresh();
        let (then, [low, high]) =
            (self.rename(formula, var, earlier), [earlier, var].map(|var| self.var(var)));
        let both = [then, self.less(low, high)];
        let both = self.all(both);
        self.exists(&[earlier], both)
    }

    /// The least value of the variable for which the formula holds, where there is one.
    pub fn least(&mut self, var: Var, formula: Formula) -> Term {
        self.define(None, |logic, least, _| {
            let below = logic.holds_below(var, formula);
            let both = [formula, logic.not(below)];
            let is_first = logic.all(both);
            logic.rename(is_first, var, least)
        })
    }
}
