//! Buchberger's algorithm, with his two criteria.

use std::collections::BTreeSet;

use grundy_core::Result;

use super::polynomial::{Field, Monomial, Polynomial};
use super::work::Work;

/// About what a term or a pair takes in a tree.
fn bytes(monomial: &Monomial) -> usize {
    96 + 8 * monomial.exponents.len()
}

/// The remainder on division by monic polynomials.
pub fn remainder(
    mut f: Polynomial,
    basis: &[Polynomial],
    field: Field,
    work: &mut Work,
) -> Result<Polynomial> {
    let (mut rest, mut lease) = (Polynomial::default(), work.budget.empty_lease());
    while let Some((monomial, coefficient)) = f.0.pop_last() {
        work.spend(1 + basis.len())?;
        match basis.iter().find(|g| g.lead().divides(&monomial)) {
            Some(g) => {
                work.spend(4 * g.0.len())?;
                lease.resize((f.0.len() + g.0.len() + rest.0.len()) * bytes(&monomial))?;
                f.add_tail(g, &monomial.over(g.lead()), field.negate(coefficient), field);
            }
            None => _ = rest.0.insert(monomial, coefficient),
        }
    }
    Ok(rest)
}

/// The reduced Gröbner basis, which only the ideal determines. Earlier letters come first, as in x^2, x*y, y^3.
pub fn basis(mut generators: Vec<Polynomial>, field: Field, work: &mut Work) -> Result<Vec<Polynomial>> {
    generators.retain(|f| !f.0.is_empty());
    generators.sort_by(|f, g| g.lead().cmp(f.lead()));
    let (mut basis, mut pairs) = (Vec::new(), Pairs::default());
    loop {
        let f = match generators.pop() {
            Some(f) => f,
            None => match pairs.next(&basis, field, work)? {
                Some(f) => f,
                None => return reduced(basis, field, work),
            },
        };
        let f = remainder(f, &basis, field, work)?;
        if f.0.is_empty() {
            continue;
        } else if f.lead().degree == 0 {
            return Ok(vec![f.monic(field)]);
        }
        work.keep(f.0.len() * bytes(f.lead()))?;
        pairs.add(&basis, &f, work)?;
        basis.push(f.monic(field));
    }
}

/// The pairs whose S-polynomials are not yet known to reduce to 0. Each has its smaller index first.
#[derive(Default)]
struct Pairs {
    by_lcm: BTreeSet<(Monomial, usize, usize)>,
    waiting: BTreeSet<(usize, usize)>,
}

impl Pairs {
    fn add(&mut self, basis: &[Polynomial], f: &Polynomial, work: &mut Work) -> Result<()> {
        for (i, g) in basis.iter().enumerate() {
            work.spend(1)?;
            let coprime = f.lead().exponents.iter().zip(&g.lead().exponents).all(|(&a, &b)| a == 0 || b == 0);
            if !coprime && f.0.len() + g.0.len() > 2 {
                work.keep(bytes(f.lead()))?;
                self.by_lcm.insert((f.lead().lcm(g.lead())?, i, basis.len()));
                self.waiting.insert((i, basis.len()));
            }
        }
        Ok(())
    }

    /// The next S-polynomial that does not follow from two earlier ones.
    fn next(&mut self, basis: &[Polynomial], field: Field, work: &mut Work) -> Result<Option<Polynomial>> {
        while let Some((lcm, i, j)) = self.by_lcm.pop_first() {
            work.spend(basis.len())?;
            self.waiting.remove(&(i, j));
            let done = |a: usize, b: usize| a != b && !self.waiting.contains(&(a.min(b), a.max(b)));
            if !(0..basis.len()).any(|k| basis[k].lead().divides(&lcm) && done(i, k) && done(j, k)) {
                let mut difference = Polynomial::default();
                difference.add_tail(&basis[i], &lcm.over(basis[i].lead()), 1, field);
                difference.add_tail(&basis[j], &lcm.over(basis[j].lead()), field.negate(1), field);
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }
}

/// Only a smaller leading monomial can divide a term, so one pass upwards reduces the basis.
fn reduced(mut basis: Vec<Polynomial>, field: Field, work: &mut Work) -> Result<Vec<Polynomial>> {
    basis.sort_by(|f, g| f.lead().cmp(g.lead()));
    let mut kept: Vec<Polynomial> = Vec::new();
    for f in basis {
        work.spend(kept.len())?;
        if !kept.iter().any(|g| g.lead().divides(f.lead())) {
            kept.push(remainder(f, &kept, field, work)?);
        }
    }
    kept.sort_by(|f, g| g.lead().exponents.cmp(&f.lead().exponents));
    Ok(kept)
}
