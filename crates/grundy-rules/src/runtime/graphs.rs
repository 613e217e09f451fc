//! What compiled code asks of a graph or a group, which is [packed](super::packed).
//!
//! The names of the vertices, and the elements, have the type that the code was compiled for. At one that has not, the code gives up, and is
//! compiled again for a wider type.

use std::rc::Rc;

use grundy_core::Result;

use super::Runtime;
use super::packed::{SERIAL, contents, terms};
use super::seq::{self, field, items};
use crate::interpret::{Key, Listed, Value, Vm};
use crate::key::Reader;
use crate::ty::{MAX_LEVELS, Ty};

/// The members of a container, with their types.
fn members(ty: &Ty, container: i64) -> impl Iterator<Item = (&Ty, i64)> {
    items(container).iter().enumerate().map(|(place, member)| (ty.member(place), member.get()))
}

impl Runtime {
    /// The graph that a packed value is, if it is one.
    pub(super) fn graph(&self, packed: i64) -> Option<Rc<Listed>> {
        let serial = self.spend(8).then(|| field(packed, SERIAL).get())?;
        if let Some((_, graph)) = self.last_graph.borrow().as_ref().filter(|last| last.0 == serial) {
            return Some(graph.clone());
        }
        let mut terms = terms(packed);
        let (Some((1, key)), None) = (terms.next(), terms.next()) else { return None };
        let graph = self.with_vm(|vm| vm.graph_with_key(key)).ok()??;
        self.last_graph.replace(Some((serial, graph.clone())));
        Some(graph)
    }

    pub(super) fn new_graph(&self, graph: Listed) -> Option<i64> {
        let (key, graph) = self.with_vm(|vm| vm.keep_graph(graph)).ok()?;
        let packed = self.packed_sum([(1, &key[..])].into_iter())?;
        self.last_graph.replace(Some((field(packed, SERIAL).get(), graph)));
        Some(packed)
    }

    /// The vertex of this name, if there is one.
    pub(super) fn vertex(&self, graph: &Listed, ty: &Ty, name: i64) -> Option<Option<usize>> {
        if let Ty::Int(..) = ty {
            return Some(graph.find(&Key(Value::Int(name))));
        }
        let name = self.value(ty, name)?;
        Some(graph.find(&self.with_vm(|vm| vm.key(name)).ok()?))
    }

    pub(super) fn value(&self, ty: &Ty, word: i64) -> Option<Value> {
        if let Ty::Int(..) = ty {
            return Some(Value::Int(word));
        }
        self.with_buffer(|bytes| self.pack(ty, word, bytes).map(|()| Reader::new(bytes).value()))
    }

    /// Has the interpreter look into a packed value, if it is a group.
    pub(super) fn on_group<T>(
        &self,
        packed: i64,
        work: impl FnOnce(&mut Vm, Value) -> Result<T>,
    ) -> Option<T> {
        let group = Reader::new(contents(packed)).value();
        self.with_vm(|vm| vm.group(&group).ok()?.and_then(|_| work(vm, group).ok()))
    }

    /// A tuple of some elements.
    pub(super) fn elements(&self, ty: &Ty, elements: Vec<Value>) -> Option<i64> {
        self.filled(elements.into_iter().map(|element| self.name(ty, element)))
    }

    /// The word for a vertex or an element.
    pub(super) fn name(&self, ty: &Ty, name: Value) -> Option<i64> {
        match (ty, name) {
            (&Ty::Int(low, high), Value::Int(n)) if (low..=high).contains(&n) => Some(n),
            (_, name) => self.with_buffer(|bytes| {
                self.with_vm(|vm| vm.pack(&name, bytes, 0)).ok()?;
                self.unpack(ty, &mut Reader::new(bytes), &self.arena).or_else(|| {
                    let own = Ty::read(&mut Reader::new(bytes));
                    // The next graph of a family may have names of another kind.
                    let wider = |all: &mut Ty| {
                        Some(all.or(&own)).filter(|both| !both.has(&|part| *part == Ty::Mixed))
                    };
                    self.vertex_type
                        .replace_with(|all| wider(all).unwrap_or(own.clone()).rounded(true, MAX_LEVELS));
                    None
                })
            }),
        }
    }

    pub(super) fn filled(&self, words: impl ExactSizeIterator<Item = Option<i64>>) -> Option<i64> {
        let seq = self.spend(words.len()).then(|| seq::new(words.len(), &self.arena))??;
        items(seq).iter().zip(words).try_for_each(|(cell, word)| word.map(|word| cell.set(word)))?;
        Some(seq)
    }

    /// A tuple of the names of some vertices.
    pub(super) fn names(
        &self,
        graph: &Listed,
        ty: &Ty,
        vertices: impl ExactSizeIterator<Item = usize>,
    ) -> Option<i64> {
        self.filled(vertices.map(|vertex| self.name(ty, graph.name(vertex))))
    }

    /// The vertices that a container names. A name that is no vertex is passed over.
    pub(super) fn vertices(&self, graph: &Listed, ty: &Ty, names: i64) -> Option<Vec<usize>> {
        let mut found = Vec::with_capacity(items(names).len());
        members(ty, names)
            .try_for_each(|(ty, name)| self.vertex(graph, ty, name).map(|own| found.extend(own)))?;
        Some(found)
    }

    /// The same for a container of pairs.
    pub(super) fn edges(&self, graph: &Listed, ty: &Ty, pairs: i64) -> Option<Vec<(usize, usize)>> {
        let mut edges = Vec::new();
        for (ty, pair) in members(ty, pairs) {
            (matches!(ty, Ty::Seq(..) | Ty::Record(_)) && items(pair).len() == 2).then_some(())?;
            edges.extend(<[_; 2]>::try_from(self.vertices(graph, ty, pair)?).ok().map(<(_, _)>::from));
        }
        Some(edges)
    }
}
