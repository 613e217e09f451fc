//! The grammar of formulas, and their values.

use std::rc::Rc;

pub type Node = Rc<Term>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Xor,
    And,
    Or,
    Min,
    Max,
    Less,
    AtLeast,
    Equal,
    Unequal,
    Both,
    Either,
}

/// A function of one integer. All but the first two need a positive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Isqrt,
    /// The greatest power of 2 that divides it, and the greatest that does not exceed it.
    LowBit,
    HighBit,
    /// In a base: the zeros at its end, the sum and the number of its digits, and its first digit.
    Valuation(i64),
    DigitSum(i64),
    Digits(i64),
    Leading(i64),
    /// What is left when the digits at its end that are this one are dropped.
    Stripped(i64, i64),
    /// Its prime factors, with repeats and without.
    Factors,
    Primes,
    /// Its least prime factor, and the place of that among the primes. For 1 they are 1 and 0.
    LeastPrime,
    LeastPrimeIndex,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Name(usize),
    Number(i64),
    Binary(Op, Node, Node),
    Apply(Function, Node),
    /// The entry at an index.
    Table(Vec<i64>, Node),
    Among(Node, Vec<i64>),
    If(Node, Node, Node),
    /// The listed value for some values of the first name, and otherwise the term.
    Except(Vec<(i64, i64)>, Node),
    /// The sum of an entry for each digit of the first name, times a weight to the power of the digit's place. The
    /// base is the number of entries.
    Digitwise(Vec<i64>, i64),
    /// A sequence in the first name: some listed values from `first` on, and then a rule for each residue.
    Recurrence {
        first: i64,
        listed: Vec<i64>,
        rules: Vec<Rule>,
    },
}

/// How one value of a sequence is found. In `value` the second name is the value at the index `earlier`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub earlier: Option<Node>,
    pub value: Node,
}

impl Op {
    /// A divisor must be positive.
    #[inline]
    pub fn of(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Op::Add => a.checked_add(b)?,
            Op::Sub => a.checked_sub(b)?,
            Op::Mul => a.checked_mul(b)?,
            Op::Div => (b > 0).then(|| a.div_euclid(b))?,
            Op::Mod => (b > 0).then(|| a.rem_euclid(b))?,
            Op::Xor => a ^ b,
            Op::And | Op::Both => a & b,
            Op::Or | Op::Either => a | b,
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Less => (a < b).into(),
            Op::AtLeast => (a >= b).into(),
            Op::Equal => (a == b).into(),
            Op::Unequal => (a != b).into(),
        })
    }
}

/// The digits from the last to the first, each with all that stands before it.
fn prefixes(n: i64, base: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(n), move |rest| Some(rest / base)).take_while(|&rest| rest > 0)
}

fn least_prime(n: i64) -> i64 {
    (2..=n.isqrt()).find(|p| n % p == 0).unwrap_or(n)
}

/// No larger number is factored.
const MAX_FACTORED: i64 = 1 << 22;

impl Function {
    pub fn of(self, n: i64) -> Option<i64> {
        let factors = || {
            std::iter::successors(Some(n), |&rest| Some(rest / least_prime(rest)))
                .take_while(|&rest| rest > 1)
        };
        Some(match self {
            Function::Abs => n.checked_abs()?,
            Function::Isqrt => n.checked_isqrt()?,
            Function::DigitSum(base) if n >= 0 => prefixes(n, base).map(|rest| rest % base).sum(),
            Function::Digits(base) if n >= 0 => prefixes(n, base).count() as i64,
            _ if n <= 0 => return None,
            Function::LowBit => n & -n,
            Function::HighBit => 1 << n.ilog2(),
            Function::Valuation(base) => prefixes(n, base).take_while(|rest| rest % base == 0).count() as i64,
            Function::Leading(base) => prefixes(n, base).last()?,
            Function::Stripped(base, digit) => {
                prefixes(n, base).find(|rest| rest % base != digit).unwrap_or(0)
            }
            Function::Factors | Function::Primes | Function::LeastPrime | Function::LeastPrimeIndex
                if n > MAX_FACTORED =>
            {
                return None;
            }
            Function::Factors => factors().count() as i64,
            Function::Primes => factors().filter(|rest| rest % least_prime(*rest).pow(2) != 0).count() as i64,
            Function::LeastPrime => least_prime(n),
            Function::LeastPrimeIndex => primes().partition_point(|&p| p <= least_prime(n)) as i64,
            Function::DigitSum(_) | Function::Digits(_) => return None,
        })
    }
}

fn primes() -> &'static [i64] {
    static PRIMES: std::sync::LazyLock<Vec<i64>> = std::sync::LazyLock::new(|| {
        let mut is_prime = vec![true; MAX_FACTORED as usize + 1];
        for p in 2..=MAX_FACTORED.isqrt() as usize {
            if is_prime[p] {
                is_prime[p * p..].iter_mut().step_by(p).for_each(|flag| *flag = false);
            }
        }
        (2..=MAX_FACTORED).filter(|&n| is_prime[n as usize]).collect()
    });
    &PRIMES
}

impl Term {
    /// Wherever this gives a value, Python gives the same one for the term's text.
    pub fn at(&self, point: &[i64]) -> Option<i64> {
        match self {
            Term::Name(name) => Some(point[*name]),
            Term::Number(n) => Some(*n),
            Term::Binary(op, a, b) => op.of(a.at(point)?, b.at(point)?),
            Term::Apply(function, of) => function.of(of.at(point)?),
            Term::Table(entries, index) => entries.get(usize::try_from(index.at(point)?).ok()?).copied(),
            Term::Among(item, members) => Some(members.contains(&item.at(point)?).into()),
            Term::If(test, yes, no) => if test.at(point)? != 0 { yes } else { no }.at(point),
            Term::Except(listed, rest) => {
                listed.iter().find(|pair| pair.0 == point[0]).map(|pair| pair.1).or_else(|| rest.at(point))
            }
            Term::Recurrence { first, listed, rules } => {
                let n = Some(point[0]).filter(|n| n >= first)?;
                listed.get((n - first) as usize).copied().or_else(|| {
                    let Rule { earlier, value } = &rules[n as usize % rules.len()];
                    let earlier = earlier
                        .as_ref()
                        .map_or(Some(0), |index| self.at(&[index.at(&[n]).filter(|&index| index < n)?]))?;
                    value.at(&[n, earlier])
                })
            }
            Term::Digitwise(entries, weight) => {
                let base = entries.len() as i64;
                let digits = Vec::from_iter(prefixes(Some(point[0]).filter(|&n| n >= 0)?, base));
                digits.iter().rev().try_fold(0i64, |sum, rest| {
                    sum.checked_mul(*weight)?.checked_add(entries[(rest % base) as usize])
                })
            }
        }
    }

    /// The terms in the names that it is made of.
    pub fn operands(&self) -> Vec<&Term> {
        match self {
            Term::Binary(_, a, b) => vec![a, b],
            Term::Apply(_, of) | Term::Table(_, of) | Term::Among(of, _) | Term::Except(_, of) => vec![of],
            Term::If(test, yes, no) => vec![test, yes, no],
            Term::Name(_) | Term::Number(_) | Term::Digitwise(..) | Term::Recurrence { .. } => Vec::new(),
        }
    }

    /// About how long its text is, if it is of operators and functions.
    pub fn length(&self) -> usize {
        match self {
            Term::Binary(_, a, b) => 3 + a.length() + b.length(),
            Term::Apply(Function::Abs | Function::Isqrt, of) => 6 + of.length(),
            Term::Apply(_, of) => 12 + 2 * of.length(),
            _ => 1,
        }
    }

    /// The same term in another name, if the first is its only one.
    pub fn renamed(&self, name: usize) -> Option<Node> {
        Some(Rc::new(match self {
            Term::Name(0) => Term::Name(name),
            Term::Number(_) => self.clone(),
            Term::Binary(op, a, b) => Term::Binary(*op, a.renamed(name)?, b.renamed(name)?),
            Term::Apply(function, of) => Term::Apply(*function, of.renamed(name)?),
            _ => return None,
        }))
    }
}

pub fn name(name: usize) -> Node {
    Rc::new(Term::Name(name))
}

pub fn number(n: i64) -> Node {
    Rc::new(Term::Number(n))
}

pub fn apply(function: Function, of: &Node) -> Node {
    Rc::new(Term::Apply(function, of.clone()))
}

/// It leaves out what changes nothing.
pub fn binary(op: Op, a: &Node, b: &Node) -> Node {
    match (op, &**a, &**b) {
        (Op::Add | Op::Sub, _, Term::Number(0)) | (Op::Mul | Op::Div, _, Term::Number(1)) => a.clone(),
        (Op::Add, Term::Number(0), _) | (Op::Mul, Term::Number(1), _) => b.clone(),
        (Op::Mul, Term::Number(0), _) => number(0),
        (Op::Add, _, &Term::Number(n)) if n < 0 => binary(Op::Sub, a, &number(-n)),
        _ => Rc::new(Term::Binary(op, a.clone(), b.clone())),
    }
}

/// The sum of some multiples, with the positive ones first.
pub fn combination(multiples: &[(i64, Node)]) -> Node {
    let part = |size: i64, term: &Node| {
        if let Term::Number(n) = **term { number(size * n) } else { binary(Op::Mul, &number(size), term) }
    };
    let sum = multiples
        .iter()
        .filter(|pair| pair.0 > 0)
        .fold(number(0), |sum, (size, term)| binary(Op::Add, &sum, &part(*size, term)));
    multiples
        .iter()
        .filter(|pair| pair.0 < 0)
        .fold(sum, |sum, (size, term)| binary(Op::Sub, &sum, &part(-size, term)))
}

/// A table with one value is that value, and one that counts up is its index.
pub fn table(entries: Vec<i64>, index: &Node) -> Node {
    match entries[..] {
        [first, ..] if entries.iter().all(|&entry| entry == first) => number(first),
        [first, ..] if entries.iter().copied().eq(first..first + entries.len() as i64) => {
            binary(Op::Add, index, &number(first))
        }
        _ if let Some(step) = (2..entries.len() as i64)
            .find(|step| (0..).zip(&entries).all(|(place, &entry)| entry == place / step)) =>
        {
            binary(Op::Div, index, &number(step))
        }
        _ => Rc::new(Term::Table(entries, index.clone())),
    }
}

/// The opposite of a condition.
pub fn not(test: &Node) -> Node {
    match &**test {
        Term::Number(truth) => number(1 - truth),
        Term::Binary(Op::Both, a, b) => binary(Op::Either, &not(a), &not(b)),
        Term::Binary(Op::Either, a, b) => binary(Op::Both, &not(a), &not(b)),
        Term::Binary(Op::Less, a, b) => binary(Op::AtLeast, a, b),
        Term::Binary(Op::AtLeast, a, b) => binary(Op::Less, a, b),
        Term::Binary(Op::Equal, a, b) => binary(Op::Unequal, a, b),
        Term::Binary(Op::Unequal, a, b) => binary(Op::Equal, a, b),
        Term::Among(item, members)
            if let Term::Binary(Op::Mod, _, modulus) = &**item
                && let Term::Number(modulus) = **modulus =>
        {
            among(item, (0..modulus).filter(|rest| !members.contains(rest)).collect())
        }
        _ => binary(Op::Equal, test, &number(0)),
    }
}

pub fn among(item: &Node, members: Vec<i64>) -> Node {
    if let [only] = members[..] {
        binary(Op::Equal, item, &number(only))
    } else {
        Rc::new(Term::Among(item.clone(), members))
    }
}

/// `yes if test else no`. If the branches are `conditions` too, it is written with `and` and `or` where it can be.
pub fn choice(test: &Node, yes: &Node, no: &Node, conditions: bool) -> Node {
    match (conditions, &**yes, &**no) {
        (true, Term::Number(1), Term::Number(0)) => test.clone(),
        (true, Term::Number(0), Term::Number(1)) => not(test),
        (true, Term::Number(1), _) => binary(Op::Either, test, no),
        (true, Term::Number(0), _) => binary(Op::Both, &not(test), no),
        (true, _, Term::Number(0)) => binary(Op::Both, test, yes),
        (true, _, Term::Number(1)) => binary(Op::Either, &not(test), yes),
        _ => Rc::new(Term::If(test.clone(), yes.clone(), no.clone())),
    }
}
