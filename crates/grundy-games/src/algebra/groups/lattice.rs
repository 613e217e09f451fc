//! The subgroups that play can reach, as a game to search. Options are in the order of the least element that makes them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Budget, Call, DynRuleset, Flow, Lease, Normalisation, Result, Ruleset, Simd, Sink,
    WithStart,
};

use super::finite::Finite;
use super::position::Setting;
use super::{Span, normal, subgroups};

/// Subgroups by number. Play starts from the first.
pub struct Lattice {
    /// Elements that span each.
    pub generators: Vec<Vec<u32>>,
    pub options: Vec<Vec<u32>>,
    pub lease: Lease,
}

impl Lattice {
    pub fn new(budget: &Budget) -> Self {
        Self { generators: Vec::new(), options: Vec::new(), lease: budget.empty_lease() }
    }

    /// Numbers a new subgroup, of which `bytes` are kept elsewhere. Stored files hold these numbers, so they must be
    /// the same in every run.
    pub fn add(&mut self, generators: Vec<u32>, bytes: usize) -> Result<u32> {
        self.lease.grow(bytes + 4 * generators.len() + 160)?;
        self.generators.push(generators);
        Ok(self.generators.len() as u32 - 1)
    }

    /// The first subgroup whose options are not known.
    pub fn next_open(&self) -> Option<Vec<u32>> {
        self.generators.get(self.options.len()).cloned()
    }

    /// Gives that subgroup its options.
    pub fn close(&mut self, options: Vec<u32>) -> Result<()> {
        self.lease.grow(4 * options.capacity())?;
        self.options.push(options);
        Ok(())
    }

    /// The bare rules: try every element, and multiply until nothing new appears.
    fn plain(group: &Finite, span: Span, chosen: &[u32], budget: &Budget) -> Result<Self> {
        let spanned = |picked: &[u32]| -> Result<BTreeSet<u32>> {
            let conjugators = 0..if span == Span::Normal { group.order } else { 1 };
            let seeds: BTreeSet<u32> = conjugators
                .flat_map(|by| picked.iter().map(move |&element| group.conjugate(element, by)))
                .collect();
            let (mut members, mut open) = (BTreeSet::from([0]), vec![0]);
            while let Some(member) = open.pop() {
                budget.poll()?;
                open.extend(
                    seeds.iter().map(|&seed| group.times(member, seed)).filter(|&next| members.insert(next)),
                );
            }
            Ok(members)
        };
        let mut lattice = Self::new(budget);
        let mut numbers = HashMap::from([(spanned(chosen)?, lattice.add(chosen.to_vec(), 0)?)]);
        while let Some(picked) = lattice.next_open() {
            let (members, mut options) = (spanned(&picked)?, Vec::new());
            for element in (0..group.order).filter(|element| !members.contains(element)) {
                let picked = [&picked[..], &[element]].concat();
                let larger = spanned(&picked)?;
                let number = match numbers.get(&larger) {
                    Some(&number) => number,
                    None => lattice.add(picked, 12 * larger.len())?,
                };
                numbers.insert(larger, number);
                if !options.contains(&number) {
                    options.push(number);
                }
            }
            lattice.close(options)?;
        }
        Ok(lattice)
    }
}

/// A lattice, with the means to print its subgroups.
struct Climb {
    lattice: Lattice,
    group: Arc<Finite>,
    setting: Arc<Setting>,
}

impl Ruleset for Climb {
    type Pos = u32;

    fn moves(&self, &subgroup: &u32, to: &mut impl FnMut(&[u32]) -> Flow) -> Flow {
        self.lattice.options[subgroup as usize].iter().try_for_each(|&option| to(&[option]))
    }

    fn show(&self, &subgroup: &u32) -> Call {
        let chosen = self.lattice.generators[subgroup as usize]
            .iter()
            .map(|&number| self.group.element(number).data());
        self.setting.span.call(&self.setting.group.call, chosen.collect())
    }

    fn effort(&self, &subgroup: &u32) -> f32 {
        1.0 + self.lattice.options[subgroup as usize].len() as f32
    }
}

/// A position in a listed group. Its lattice is built when a solver asks for the tree.
pub struct Listed {
    setting: Arc<Setting>,
    group: Arc<Finite>,
    chosen: Vec<u32>,
    /// The least element that makes each first move.
    firsts: Vec<u32>,
    /// The working space of a few subgroups and lists of orbits.
    _lease: Lease,
}

impl Listed {
    pub fn new(setting: Arc<Setting>, budget: &Budget) -> Result<Self> {
        let group = Finite::new(&setting.group, budget)?;
        let chosen: Vec<u32> =
            setting.chosen.iter().map(|element| group.number(element)).collect::<Result<_>>()?;
        let lease = budget.lease(40 * group.order as usize)?;
        let firsts = match setting.span {
            Span::Normal => normal::first_moves(&group, &chosen, budget)?,
            Span::Subgroup => subgroups::first_moves(&group, &chosen, budget)?,
        };
        Ok(Self { setting, group: Arc::new(group), chosen, firsts, _lease: lease })
    }
}

impl DynRuleset for Listed {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        let Self { setting, group, chosen, firsts, .. } = self;
        let lattice = match (hooks, setting.span) {
            (Normalisation::None, span) => Lattice::plain(group, span, chosen, budget)?,
            (_, Span::Normal) => normal::lattice(group, chosen, budget)?,
            (_, Span::Subgroup) => subgroups::lattice(group, chosen, firsts, budget)?,
        };
        WithStart::new(Climb { lattice, group: group.clone(), setting: setting.clone() }, 0)
            .tree(hooks, simd, budget)
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        let _ = indices
            .iter()
            .try_for_each(|&index| to(self.setting.pick(&self.group.element(self.firsts[index]))));
    }

    fn breadth(&self, cap: usize) -> usize {
        self.firsts.len().min(cap)
    }
}
