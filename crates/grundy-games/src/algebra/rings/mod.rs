//! The game on a commutative ring: pick an element other than 0, and divide by the ideal that it generates.
//!
//! Brandenburg (2018), section 5, which plays misère. Try `ring_game(polynomials_mod(2,"x^2","y^3"))`.

mod algebra;
mod factor;
mod finite;
mod groebner;
mod infinite;
mod irreducible;
mod notation;
mod parse;
mod polynomial;
mod presented;
mod rules;
mod space;
mod work;

use grundy_core::{Call, Convention, Fact, Finding, Param, ProofStatus, Random, Spec, Theorem, Value};

use self::factor::integers_mod;
pub use self::notation::CONSTRUCTORS;

pub const SPEC: Spec = Spec {
    name: "ring_game",
    forms: &["ring_game(R)"],
    params: &[Param::Required("R")],
    summary: "divide a commutative ring by one of its elements",
    rules: "A move picks an element other than 0, and leaves the quotient by the ideal that it generates. A unit leaves \
            the zero ring, which ends the game. Of the elements that generate the same ideal, only the least is listed.",
    example: "ring_game(polynomials_mod(2,\"x^2\",\"y^3\"))",
    theorems: &[&SHIFT, &PRINCIPAL, &PRODUCT, &DUAL, &SQUARE_ZERO, &infinite::DOMAIN, &infinite::POLYNOMIALS],
    remarks: &[],
    build: |args| args.required("R")?.read(notation::game),
    sample,
};

/// The zero ring is an option of every other ring. By induction, the misère values of the options are their normal
/// values with 0 and 1 swapped. A set that holds 0 has mex 1 if it lacks 1, and the swapped set then has mex 0.
/// Otherwise the swap changes nothing. This holds for ordinals too, and makes every ring tame.
const SHIFT: Theorem = Theorem {
    id: "ring/shift",
    statement: "Only the zero ring has normal value 0, so a unit wins in normal play. The misère value of a ring is its \
                normal value with 0 and 1 swapped.",
    status: ProofStatus::Derived,
};

/// Every ideal is principal, and is given by a divisor of each modulus. So a move lowers the count to any smaller one.
const PRINCIPAL: Theorem = Theorem {
    id: "ring/principal",
    statement: "The normal value of Z/n or F_p[x]/(f) is the number of prime factors of n or f, with multiplicity. In a \
                product of such rings, these numbers add.",
    status: ProofStatus::Derived,
};

const PRODUCT: Theorem = Theorem {
    id: "ring/product",
    statement: "A product of two non-zero rings is a misère N-position. So a winning move picks a unit in every factor \
                but one.",
    status: ProofStatus::Proved,
};

const DUAL: Theorem = Theorem {
    id: "ring/dual",
    statement: "If f is irreducible in F_p[y], then F_p[x,y]/(x^2, f^(n+1), x f^n) is a misère P-position.",
    status: ProofStatus::Proved,
};

/// An element is a unit or a linear form, and a linear form leaves the same ring with one letter less.
const SQUARE_ZERO: Theorem = Theorem {
    id: "ring/square-zero",
    statement: "F_p[x1,...,xd] modulo all monomials of degree 2 has normal value 1 for even d, and 2 for odd d.",
    status: ProofStatus::Derived,
};

/// Turns a normal value into one of this convention, or back, by [`SHIFT`].
fn shift(value: &Value, convention: Convention) -> Value {
    match (convention, value.to_u64()) {
        (Convention::Misere, Some(low @ ..=1)) => Value::new(1 - low),
        _ => value.clone(),
    }
}

/// What follows in this convention from a normal value.
fn valued(normal: &Value, by: &'static Theorem, convention: Convention) -> Finding {
    Finding { fact: Fact::Is(shift(normal, convention)), by }
}

fn position(ring: Call) -> Call {
    Call::new(SPEC.name, [ring])
}

fn sample(random: Random) -> Call {
    position(match random(4) {
        0 => Call::new("product", Vec::from_iter((0..2 + random(3) / 3).map(|_| sample_factor(random)))),
        1 => integers_mod(1 + random(99)),
        2 => sample_factor(random),
        _ => sample_plane(random),
    })
}

fn sample_factor(random: Random) -> Call {
    let over = |p: u64| Call::new("polynomials_mod", [p]);
    match random(5) {
        0 | 1 => integers_mod(1 + random(11)),
        2 => over(2).and("x^2").and("x*y").and("y^2"),
        3 => over(2).and(format!("t^3+{}*t^2+{}*t+{}", random(1), random(1), random(1))),
        _ => over([3, 5][random(1) as usize]).and(format!(
            "{}*x^2+{}*x-{}",
            1 + random(1),
            random(4),
            random(4)
        )),
    }
}

fn sample_plane(random: Random) -> Call {
    let p = 2 + random(2) / 2;
    let mut relations = vec!["x^2".to_owned(), format!("y^{}", 2 + random(3 - p))];
    match random(4) {
        0 => relations.push(format!("x*y^{}", 1 + random(1))),
        1 => relations.push(format!("x*y+{}*y^2+{}*x", random(2), random(1))),
        2 => relations[0] += ["-x", "+y", "+x+1", "+x*y"][random(3) as usize],
        3 if p == 2 => relations.extend(["z^2", "x*z", "y*z", "x*y"].map(String::from)),
        _ => return Call::new("polynomials", [integers_mod(p)]).and("x").and("y").with("mod", relations),
    }
    relations.into_iter().fold(Call::new("polynomials_mod", [p]), Call::and)
}
