//! What one pass over a game learns for the next.
//!
//! A pass assumes these facts and checks them as it writes code. If it has to weaken one, its code is thrown away.
//! They only ever weaken, and by few steps, so a pass soon changes nothing. The code of that pass is right.

use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_module::FuncId;
use grundy_core::Span;
use hashbrown::{HashMap, HashSet};

use super::Ty;
use super::flow::Carried;
use super::val::Closure;
use crate::ty::MAX_LEVELS;

/// A place in the code, with the calls that lead to it.
pub type Site = usize;

/// A variable: the site of its call, and its slot.
pub type Slot = (Site, usize);

#[derive(Default)]
struct Cell {
    /// The cell that it has become one with.
    merged: Option<usize>,
    ty: Option<Ty>,
    /// Whether this pass has relied on its type.
    read: bool,
    /// Where it is changed, and whether compiled code must not do that.
    changed_at: Option<Span>,
    frozen: bool,
}

/// A recursive function, which is compiled on its own.
pub struct Routine {
    pub id: FuncId,
    pub closure: Rc<Closure>,
    pub params: Vec<Ty>,
    pub captures: BTreeMap<Slot, Capture>,
    /// For a generator, the type of what it yields.
    pub result: Ty,
    /// And the arguments for which it has yielded nothing.
    pub barren: Rc<[std::cell::Cell<i64>]>,
}

/// A variable of a function around a routine.
#[derive(Clone)]
pub enum Capture {
    /// It is passed after the arguments.
    Word(Ty),
    Function(Rc<Closure>),
    Lost,
}

#[derive(Default)]
pub struct Facts {
    pub weakened: bool,
    /// Whether integers may be boxed.
    pub boxing: bool,
    sites: HashMap<(Site, usize), Site>,
    cells: HashMap<usize, Cell>,
    /// The variables that each loop changes.
    pub loops: HashMap<Site, BTreeMap<Slot, Carried>>,
    /// The variables whose tuples, letters or positions are needed after paths meet.
    pub boxed: HashSet<Slot>,
    pub recursive: HashSet<usize>,
    /// By the function, and the site of the call around it.
    pub routines: BTreeMap<(usize, Option<Site>), Routine>,
    /// The dense tables that are read, with their axes.
    pub tables: BTreeMap<usize, usize>,
}

impl Facts {
    pub fn new(boxing: bool) -> Self {
        Self { boxing, ..Self::default() }
    }

    pub fn begin_pass(&mut self) {
        self.weakened = false;
        self.cells.values_mut().for_each(|cell| cell.read = false);
    }

    pub fn site(&mut self, within: Site, step: usize) -> Site {
        let next = self.sites.len() + 1;
        *self.sites.entry((within, step)).or_insert(next)
    }

    fn root(&self, cell: usize) -> usize {
        self.cells.get(&cell).and_then(|own| own.merged).map_or(cell, |other| self.root(other))
    }

    fn cell(&mut self, cell: usize) -> &mut Cell {
        self.cells.entry(self.root(cell)).or_default()
    }

    pub fn join(&mut self, a: &Ty, b: &Ty) -> Ty {
        let mut pairs = Vec::new();
        let joined = a.join(b, &mut |a, b| pairs.push((a, b)));
        for (a, b) in pairs {
            let (a, b) = (self.root(a), self.root(b));
            if a != b {
                let old = std::mem::replace(self.cell(b), Cell { merged: Some(a), ..Cell::default() });
                let kept = self.cell(a);
                (kept.changed_at, kept.frozen) =
                    (kept.changed_at.or(old.changed_at), kept.frozen || old.frozen);
                self.weakened = true;
                self.store(&Ty::Cell(a), &old.ty.unwrap_or(Ty::Never));
            }
        }
        joined
    }

    /// A type that holds both. It is the old one, or else a rounded one.
    pub fn widen(&mut self, old: &Ty, new: &Ty) -> Ty {
        let joined = self.join(old, new);
        if joined == *old || *old == Ty::Never { joined } else { joined.rounded(self.boxing, MAX_LEVELS) }
    }

    /// Makes room in a type that has been assumed.
    pub fn admit(&mut self, assumed: &mut Ty, new: &Ty) {
        let wider = self.widen(assumed, new);
        self.weakened |= wider != *assumed;
        *assumed = wider;
    }

    /// Notes what is put into a container whose members have the type `held`.
    pub fn store(&mut self, held: &Ty, new: &Ty) {
        let &Ty::Cell(cell) = held else { unreachable!("a container that can change has cells") };
        let old = self.cell(cell).ty.clone().unwrap_or(Ty::Never);
        let wider = self.widen(&old, new);
        // Joining them may have merged this very cell with another.
        if self.cell(cell).ty.as_ref().unwrap_or(&Ty::Never) != &old {
            return self.store(held, &wider);
        }
        self.weakened |= wider != old && self.cell(cell).read;
        self.cell(cell).ty = Some(wider);
    }

    /// The type of a member.
    pub fn load(&mut self, held: &Ty) -> Ty {
        let &Ty::Cell(cell) = held else { return held.clone() };
        let cell = self.cell(cell);
        cell.read = true;
        cell.ty.clone().unwrap_or(Ty::Never)
    }

    /// The type with no cells, for the runtime.
    pub fn resolve(&mut self, ty: &Ty) -> Ty {
        self.resolve_within(ty, 2 * MAX_LEVELS, &mut 1000)
    }

    fn resolve_within(&mut self, ty: &Ty, levels: usize, size: &mut isize) -> Ty {
        *size -= 1;
        if levels == 0 || *size < 0 {
            Ty::Mixed
        } else {
            self.load(ty).map(|part| self.resolve_within(part, levels - 1, size))
        }
    }

    /// The reverse: a type from outside, with a cell for what each list, set and dict holds.
    pub fn adopt(&mut self, ty: &Ty, site: Site) -> Ty {
        let mut place = 0;
        ty.map(|part| {
            place += 1;
            let site = self.site(site, place);
            let part = self.adopt(part, site);
            if ty.is_mutable() { self.new_cell(site, &part) } else { part }
        })
    }

    pub fn new_cell(&mut self, site: Site, first: &Ty) -> Ty {
        self.store(&Ty::Cell(site), first);
        Ty::Cell(site)
    }

    pub fn change(&mut self, container: &Ty, span: Span) {
        for part in container.parts() {
            if let &Ty::Cell(cell) = part {
                self.weakened |= self.cell(cell).changed_at.is_none() && self.cell(cell).read;
                self.cell(cell).changed_at.get_or_insert(span);
            }
        }
    }

    pub fn is_changed(&mut self, container: &Ty) -> bool {
        container.parts().iter().any(|part| {
            self.load(part);
            matches!(*part, Ty::Cell(cell) if self.cell(cell).changed_at.is_some())
        })
    }

    /// Nothing that a value of this type holds may be changed.
    pub fn freeze(&mut self, ty: &Ty, levels: usize) {
        if let &Ty::Cell(cell) = ty {
            self.cell(cell).frozen = true;
        }
        let loaded = self.load(ty);
        loaded.parts().iter().filter(|_| levels > 0).for_each(|part| self.freeze(part, levels - 1));
    }

    /// A place where something frozen is changed.
    pub fn thawed(&self) -> Option<Span> {
        self.cells
            .values()
            .filter(|cell| cell.frozen)
            .filter_map(|cell| cell.changed_at)
            .min_by_key(|span| span.start)
    }
}
