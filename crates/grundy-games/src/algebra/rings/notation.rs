//! The names of rings.

use std::sync::Arc;

use grundy_core::{Arg, Args, Call, Constructor, Constructors, Data, Error, ErrorKind, Game, Param, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::factor::{Factor, Integers};
use super::finite::Finite;
use super::infinite::{self, Domain, Infinite, Kind};
use super::parse;
use super::polynomial::{Field, Polynomial};
use super::presented::Presented;
use super::work::Work;
use crate::algebra::PRODUCT;

const INTEGERS_MOD: Constructor =
    Constructor { name: "integers_mod", forms: &["integers_mod(n)"], summary: "Z/n" };

const POLYNOMIALS_MOD: Constructor = Constructor {
    name: "polynomials_mod",
    forms: &["polynomials_mod(p,\"x^2\",...)"],
    summary: "F_p[the letters that occur] modulo these polynomials; it must be finite",
};

const INTEGERS: Constructor = Constructor { name: "integers", forms: &["integers()"], summary: "Z" };

const POLYNOMIALS: Constructor = Constructor {
    name: "polynomials",
    forms: &["polynomials(R,\"x\",...)", "polynomials(R,\"x\",...,mod=[\"x^2\",...])"],
    summary: "R[x,...] or a quotient of it, where R is integers() or integers_mod(p)",
};

pub const CONSTRUCTORS: Constructors = Constructors {
    kind: "ring",
    game: "ring_game",
    all: || vec![INTEGERS_MOD, POLYNOMIALS_MOD, PRODUCT, INTEGERS, POLYNOMIALS],
};

enum Ring {
    /// A product, with the products inside it opened.
    Finite(Vec<Arc<Factor>>),
    Infinite(Domain, Kind),
}

pub fn game(data: &Data) -> Result<Arc<dyn Game>> {
    let call = call(data)?;
    Ok(match ring(call, &mut Work::brief())? {
        Ring::Finite(factors) => Arc::new(Finite { ring: call.clone(), factors }),
        Ring::Infinite(domain, kind) => Arc::new(Infinite { ring: call.clone(), domain, kind }),
    })
}

const EXAMPLES: &str = "write a ring such as integers_mod(12) or polynomials_mod(2,\"x^2\",\"y^3\")";

fn call(data: &Data) -> Result<&Call> {
    match data {
        Data::Call(call) => Ok(call),
        other => Err(Error::input(format!("a ring is needed, not {}", other.kind())).with_hint(EXAMPLES)),
    }
}

fn ring(call: &Call, work: &mut Work) -> Result<Ring> {
    match &*call.name {
        "integers_mod" => finite(Factor::Integers(Integers::new(modulus(call)?)), work),
        "polynomials_mod" => polynomials_mod(call, work),
        "product" => product(call, work),
        "integers" => {
            Args::bind(call, &[], INTEGERS.forms).map(|_| Ring::Infinite(Domain::Integers, Kind::Itself))
        }
        "polynomials" => polynomials(call, work),
        name => Err(Error::input(format!("`{name}` does not make a ring")).with_hint(EXAMPLES)),
    }
}

/// What a glance leaves open is worked out later, within the budget.
fn finite(factor: Factor, work: &mut Work) -> Result<Ring> {
    match factor.glance(work) {
        Err(error) if error.kind() == ErrorKind::Input => Err(error),
        _ => Ok(Ring::Finite(vec![Arc::new(factor)])),
    }
}

fn modulus(call: &Call) -> Result<BigUint> {
    let n = Args::bind(call, &[Param::Required("n")], INTEGERS_MOD.forms)?.natural("n")?;
    if n.is_zero() {
        return Err(Error::input("the modulus must be at least 1").with_hint("Z is written integers()"));
    }
    Ok(n)
}

fn field(p: &BigUint) -> Result<Field> {
    match p.to_u64().filter(|p| p >> 63 == 0) {
        Some(p) if num_prime::nt_funcs::is_prime64(p) => Ok(Field(p)),
        Some(p) => {
            Err(Error::input(format!("the modulus of the coefficients must be prime, and {p} is not")))
        }
        None => Err(Error::input("the modulus of the coefficients must be a prime below 2**63")),
    }
}

/// The arguments without a keyword, after the first.
fn rest(call: &Call) -> impl Iterator<Item = &Arg> {
    call.args.iter().skip(1).filter(|arg| arg.keyword.is_none())
}

fn product(product: &Call, work: &mut Work) -> Result<Ring> {
    Args::bind(product, &[Param::Many("factors")], PRODUCT.forms)?;
    let mut factors = Vec::new();
    for arg in &product.args {
        match arg.read(|data| ring(call(data)?, work))? {
            Ring::Finite(more) => factors.extend(more),
            Ring::Infinite(..) => {
                return Err(Error::input("the factors of a product must be finite").at(arg.span));
            }
        }
    }
    Ok(Ring::Finite(factors))
}

fn polynomials_mod(call: &Call, work: &mut Work) -> Result<Ring> {
    let args = Args::bind(call, &[Param::Required("p"), Param::Many("relations")], POLYNOMIALS_MOD.forms)?;
    let field = args.required("p")?.read(|p| field(&p.natural("`p`")?))?;
    let texts: Vec<&str> = rest(call).map(|arg| arg.read(parse::text)).collect::<Result<_>>()?;
    let letters =
        Vec::from_iter(('a'..='z').filter(|&letter| texts.iter().any(|text| text.contains(letter))));
    let relations =
        rest(call).zip(texts).map(|(arg, text)| parse::polynomial(text, arg.span, field, &letters));
    let relations = relations.collect::<Result<_>>()?;
    finite(Factor::Polynomials(Box::new(Presented::new(field, letters, relations))), work)
}

/// The letters of `polynomials`, in alphabetical order.
fn letters(args: &Args) -> Result<Vec<char>> {
    let mut letters = Vec::new();
    for arg in rest(args.call()) {
        let text = if let Data::Str(text) = &arg.data { text.as_bytes() } else { &[] };
        let &[letter @ b'a'..=b'z'] = text else {
            return Err(args
                .misuse("a variable must be one lower-case letter, in quotes".into())
                .at(arg.span));
        };
        match letters.binary_search(&char::from(letter)) {
            Ok(place) => {
                return Err(Error::input(format!("`{}` is given twice", letters[place])).at(arg.span));
            }
            Err(place) => letters.insert(place, letter.into()),
        }
    }
    if letters.is_empty() { Err(args.misuse("polynomials needs a variable".into())) } else { Ok(letters) }
}

/// F_p, or `None` for Z.
fn coefficients(data: &Data) -> Result<Option<Field>> {
    match data {
        Data::Call(call) if call.name == INTEGERS.name => Args::bind(call, &[], INTEGERS.forms).map(|_| None),
        Data::Call(call) if call.name == INTEGERS_MOD.name => field(&modulus(call)?).map(Some),
        _ => Err(Error::input("the coefficients must be integers() or integers_mod(p)")),
    }
}

fn polynomials(call: &Call, work: &mut Work) -> Result<Ring> {
    const PARAMS: &[Param] = &[Param::Required("R"), Param::Many("variables"), Param::Optional("mod")];
    let args = Args::bind(call, PARAMS, POLYNOMIALS.forms)?;
    let (field, letters) = (args.required("R")?.read(coefficients)?, letters(&args)?);
    let read = |arg: &Arg| {
        arg.read(|list| {
            list.items("`mod`")?.iter().map(|item| parse::text(item).map(str::to_owned)).collect()
        })
    };
    let texts: Vec<String> = args.get("mod").map_or(Ok(Vec::new()), read)?;
    let Some(field) = field else { return over_integers(&letters, &texts) };
    let span = args.get("mod").map_or(call.span, |arg| arg.span);
    let relations = texts.iter().map(|text| parse::polynomial(text, span, field, &letters));
    let relations: Vec<Polynomial> = relations.collect::<Result<_>>()?;
    let is_square =
        |f: &Polynomial, letter| f.0.len() == 1 && f.lead().degree == 2 && f.lead().is_power_of(letter);
    Ok(match (&letters[..], &relations[..]) {
        (&[x], []) => Ring::Infinite(Domain::Line(field, x), Kind::Itself),
        (&[x, y], []) => Ring::Infinite(Domain::Line(field, y), Kind::Polynomials(x)),
        (&[_, y], [f]) if is_square(f, 0) => Ring::Infinite(Domain::Line(field, y), Kind::Dual),
        (&[x, _], [f]) if is_square(f, 1) => Ring::Infinite(Domain::Line(field, x), Kind::Dual),
        _ => finite(Factor::Polynomials(Box::new(Presented::new(field, letters, relations))), work)?,
    })
}

fn over_integers(letters: &[char], relations: &[String]) -> Result<Ring> {
    let is_square = |f: &str, x| [format!("{x}^2"), format!("{x}*{x}")].contains(&f.replace(' ', ""));
    match (letters, relations) {
        (&[x], []) => Ok(Ring::Infinite(Domain::Integers, Kind::Polynomials(x))),
        (&[x], [f]) if is_square(f, x) => Ok(Ring::Infinite(Domain::Integers, Kind::Dual)),
        _ => Err(Error::input("over the integers, only one variable and the relation \"x^2\" are supported")
            .with_hint(infinite::HINT)),
    }
}
