//! Whether the claims of a certificate follow from the rules.

use grundy_core::{
    AnyGameGraph, Budget, Convention, DynRuleset, Error, GameGraph, Key, Lease, Options, ProductGame, Result,
    Simd, Summand, brief,
};

use crate::{Certificate, Claim, Claims};

/// Why a certificate was not accepted.
#[derive(Debug)]
pub enum Failure {
    /// It is no proof, for this reason.
    Flaw(String),
    /// It could not be checked.
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Error(error)
    }
}

/// A game whose normal value a certificate speaks of.
pub struct Term<'a> {
    /// The summands that it is made of.
    pub summands: &'a [Summand],
    /// Whether its value is a term of the XOR. That of an even number of copies is not.
    pub counts: bool,
    /// The normal form of each summand.
    forms: &'a [u32],
    convention: Convention,
}

impl Term<'_> {
    /// Its rules.
    pub fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let rules = |index: usize| self.summands[index].game.rules(&budget.for_proof(self.forms[index]));
        match self.convention {
            Convention::Normal => rules(0),
            Convention::Misere => {
                Ok(Box::new(ProductGame::with_rules(self.summands, self.convention, budget, rules)?))
            }
        }
    }
}

/// The terms of a sum. In normal play they are its summands, but for those built-in ones that cancel in pairs. In misère
/// play there is one: the whole sum, with a last move added to each end.
pub fn terms<'a>(sum: &'a [Summand], forms: &'a [u32], convention: Convention) -> Result<Vec<Term<'a>>> {
    let present = || sum.chunks(1).zip(forms.chunks(1)).filter(|(alone, _)| alone[0].copies.bits() > 0);
    if let Some((alone, _)) = present().find(|(alone, _)| !alone[0].game.is_short()) {
        let name = brief(&alone[0].game.call());
        return Err(Error::input(format!(
            "a certificate needs a game with finitely many positions and no cycle, and {name} may not be one"
        )));
    }
    if convention == Convention::Misere {
        Summand::need_values(sum, "played misère")?;
        return Ok(vec![Term { summands: sum, counts: true, forms, convention }]);
    } else if !matches!(sum, [only] if only.copies.bits() == 1) {
        Summand::need_values(sum, "in a sum")?;
    }
    let terms = present().map(|(summands, forms)| Term {
        summands,
        counts: summands[0].copies.bit(0),
        forms,
        convention,
    });
    Ok(terms.filter(|term| term.counts || !term.summands[0].game.is_built_in()).collect())
}

/// What the claims say of a sum.
#[derive(Clone, Copy, Default)]
struct Tally<T> {
    /// The XOR of the parts whose values are claimed, and the number of the others.
    xor: u32,
    others: u32,
    /// One of those.
    other: T,
}

impl<T: Copy> Tally<T> {
    fn add(&mut self, part: T, value: Option<u32>) {
        match value {
            Some(value) => self.xor ^= value,
            None => (self.others, self.other) = (self.others.saturating_add(1), part),
        }
    }

    /// `says` tells whether a claim is made of a part.
    fn shows(&self, claim: Claim, says: impl FnOnce(T, Claim) -> bool) -> bool {
        match (claim, self.others) {
            (Claim::Is(value), 0) => self.xor == value,
            (Claim::IsNot(value), 0) => self.xor != value,
            (Claim::IsNot(value), 1) => says(self.other, Claim::IsNot(value ^ self.xor)),
            _ => false,
        }
    }
}

fn value_in(claim: Claim) -> Option<u32> {
    if let Claim::Is(value) = claim { Some(value) } else { None }
}

/// Receives each claim that has been checked, with its position in the notation.
pub type Listener<'a> = Option<&'a dyn Fn(&str, Claim)>;

/// Checks a certificate, whose position is this sum.
pub fn check(
    certificate: &Certificate,
    sum: &[Summand],
    simd: Simd,
    budget: &Budget,
    listener: Listener,
) -> Result<(), Failure> {
    let Certificate { statement, terms: proofs } = certificate;
    let forms = statement.trust.forms(sum, budget)?;
    let terms = terms(sum, &forms, statement.convention)?;
    if terms.len() != proofs.len() {
        return Err(Failure::Flaw(format!(
            "the position has {} terms to prove, and the file has {}",
            terms.len(),
            proofs.len()
        )));
    }
    let mut tally = Tally::<Option<Claim>>::default();
    for (_, &(claim, _)) in terms.iter().zip(proofs).filter(|(term, _)| term.counts) {
        tally.add(Some(claim), value_in(claim));
    }
    if !tally.shows(statement.claim, |made, needed| made == Some(needed)) {
        return Err(Failure::Flaw(format!(
            "`value {}` does not follow from what is said of the terms",
            statement.claim
        )));
    } else if !matches!(statement.claim, Claim::Is(0) | Claim::IsNot(0)) {
        Summand::need_values(sum, "given a value")?;
    }
    for (term, (claim, claims)) in terms.iter().zip(proofs) {
        budget.poll()?;
        match term.rules(budget)?.tree(statement.hooks(), simd, budget)? {
            AnyGameGraph::Narrow(tree) => Checker::new(&*tree, claims, budget)?.check(*claim, listener)?,
            AnyGameGraph::Wide(tree) => Checker::new(&*tree, claims, budget)?.check(*claim, listener)?,
        }
    }
    Ok(())
}

struct Checker<'a, K> {
    tree: &'a dyn GameGraph<K>,
    claims: &'a Claims,
    /// The position of each claim, once the rules have led to it. So no position is ever built from the file's words.
    keys: Vec<Option<K>>,
    options: Options<K>,
    tallies: Vec<Tally<K>>,
    words: Vec<u64>,
    lease: Lease,
}

impl<'a, K: Key> Checker<'a, K> {
    fn new(tree: &'a dyn GameGraph<K>, claims: &'a Claims, budget: &Budget) -> Result<Self> {
        let (mut lease, options) = (budget.empty_lease(), Options::new(budget));
        Ok(Self {
            tree,
            claims,
            keys: lease.filled(None, claims.count())?,
            options,
            tallies: Vec::new(),
            words: Vec::new(),
            lease,
        })
    }

    /// The claims on a position from the index `from` on.
    fn on(&mut self, key: K, from: usize) -> impl Iterator<Item = (usize, Claim)> + use<'a, K> {
        self.words.clear();
        let from = if self.tree.export(key, &mut self.words) { from } else { usize::MAX };
        self.claims.on(&self.words).take_while(move |&(index, _)| index >= from)
    }

    /// Tallies the listed options by the claims from the index `from` on.
    fn tally(&mut self, from: usize) -> Result<()> {
        self.tallies.clear();
        self.lease.reserve(&mut self.tallies, self.options.nimbers().len())?;
        self.tallies.extend(self.options.nimbers().iter().map(|&xor| Tally { xor, ..Tally::default() }));
        for place in 0..self.options.keys().len() {
            let ((option, part), mut value) = (self.options.part(place), None);
            for (index, claim) in self.on(part, from) {
                if self.keys[index].replace(part).is_some_and(|other| other != part) {
                    return Err(Error::input("the rules give two positions one name"));
                }
                value = value.or(value_in(claim));
            }
            self.tallies[option].add(part, value);
        }
        Ok(())
    }

    fn shows(&mut self, option: usize, claim: Claim, from: usize) -> bool {
        let tally = self.tallies[option];
        tally.shows(claim, |part, needed| self.on(part, from).any(|(_, made)| made == needed))
    }

    /// What is missing for a claim on the position whose options have been tallied.
    fn gap(&mut self, claim: Claim, from: usize) -> Option<String> {
        let (count, no_reply) =
            (self.tallies.len(), |value| format!("no option is shown to have the value {value}"));
        let values = self.tallies.iter().filter(|tally| tally.others == 0).map(|tally| tally.xor);
        let value = match claim {
            Claim::IsNot(value) => {
                return (!values.into_iter().any(|own| own == value)).then(|| no_reply(value));
            }
            Claim::Is(value) => value,
        };
        let mut seen = vec![false; (value as usize).min(count + 1)];
        values.for_each(|own| seen.get_mut(own as usize).into_iter().for_each(|seen| *seen = true));
        if let Some(missing) = seen.iter().position(|seen| !seen) {
            return Some(no_reply(missing as u32));
        }
        let open = (0..count).find(|&option| !self.shows(option, Claim::IsNot(value), from))?;
        let parts =
            self.options.parts().filter(|&(option, _)| option == open).map(|(_, part)| self.tree.show(part));
        let option = Some(Vec::from_iter(parts).join(" + ")).filter(|text| !text.is_empty());
        Some(format!(
            "its option {} is not shown to differ from {value}",
            brief(&option.unwrap_or("0".into()))
        ))
    }

    fn check(&mut self, whole: Claim, listener: Listener) -> Result<(), Failure> {
        self.tree.start(false, &mut self.options)?;
        self.tally(0)?;
        if !self.shows(0, whole, 0) {
            return Err(Failure::Flaw(format!(
                "`term {whole}` does not follow from the claims on its start"
            )));
        }
        for index in 0..self.claims.count() {
            let ((claim, line), budget) = (self.claims.get(index), self.options.budget());
            budget.poll()?;
            budget.count(1, 0);
            let Some(key) = self.keys[index] else {
                return Err(Failure::Flaw(format!(
                    "line {line}: no move from an earlier claim leads to this position"
                )));
            };
            self.options.clear();
            self.tree.expand(key, &mut self.options)?;
            self.tally(index + 1)?;
            if let Some(gap) = self.gap(claim, index + 1) {
                return Err(Failure::Flaw(format!(
                    "line {line} claims {} {claim}, but {gap}",
                    brief(&self.tree.show(key))
                )));
            }
            listener.iter().for_each(|listener| listener(&self.tree.show(key), claim));
        }
        Ok(())
    }
}
