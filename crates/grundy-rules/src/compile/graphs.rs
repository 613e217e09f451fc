//! Graphs and groups as values, and `options`.

use cranelift_codegen::ir::Value as Word;
use cranelift_codegen::ir::condcodes::IntCC;

use super::containers::LENGTH;
use super::val::{GraphView, Val};
use super::{Compiler, Live, Ty};
use crate::interpret::Native::{self, *};
use crate::key::Tag;
use crate::runtime::Outside;
use crate::runtime::helpers::{self, FAILED, Helper};

impl Compiler<'_> {
    /// A graph or a position as its bytes.
    pub fn packed(&mut self, val: &Val) -> Live<Word> {
        match val {
            Val::Word(Ty::Packed, packed) => Ok(*packed),
            _ if self.is_position(val) => {
                let (_, sum) = self.boxed(val)?;
                Ok(self.helper(helpers::PACK_SUM, &[sum]))
            }
            _ => Err(self.cannot("looking into a graph or a position", &[val])),
        }
    }

    /// The same, if it is a graph.
    pub fn graph(&mut self, val: &Val) -> Live<Word> {
        self.packed(val).inspect(|&graph| _ = self.count_in_graph(GraphView::Edges, graph))
    }

    fn on_graph(&mut self, helper: Helper, arguments: &[Word]) -> Word {
        let result = self.try_helper(helper, arguments);
        let succeeded = self.cmp_to(IntCC::NotEqual, result, FAILED);
        self.guard(succeeded, "a distance is infinite, or this is no graph or group");
        result
    }

    /// The type of the names of vertices, and its address.
    fn vertex_type(&mut self) -> Live<(Ty, Word)> {
        let ty = self.request.vertices.clone();
        if ty.has(&|part| matches!(part, Ty::Mixed | Ty::Big) || part.is_mutable()) {
            return Err(self.give_up("the vertices or the elements are of different types"));
        }
        Ok((ty.clone(), self.keep(ty)))
    }

    /// The address of the type of a value, and its word.
    fn with_type(&mut self, val: &Val) -> Live<[Word; 2]> {
        let (ty, word) = self.boxed(val)?;
        let ty = self.facts.resolve(&ty);
        Ok([self.keep(ty), word])
    }

    fn members_with_type(&mut self, items: &Val) -> Live<[Word; 2]> {
        self.collect(items, Tag::Tuple).and_then(|items| self.with_type(&items))
    }

    /// The vertices or the edges, as a tuple.
    pub fn listed(&mut self, view: GraphView, graph: Word) -> Live<Val> {
        let (vertex, ty) = self.vertex_type()?;
        let (member, helper) = match view {
            GraphView::Nodes => (vertex, helpers::NODES),
            GraphView::Edges => (Ty::Record([vertex.clone(), vertex].into()), helpers::EDGES),
        };
        Ok(Val::Word(Ty::seq(Tag::Tuple, member), self.on_graph(helper, &[graph, ty])))
    }

    pub fn count_in_graph(&mut self, view: GraphView, graph: Word) -> Val {
        let helper = if view == GraphView::Edges { helpers::COUNT_EDGES } else { helpers::ORDER_OF };
        Val::Word(LENGTH, self.on_graph(helper, &[graph]))
    }

    /// An attribute of a graph or a group. Their names differ, so the name tells which it must be.
    pub fn attribute_of_packed(&mut self, of: &Val, name: usize) -> Live<Val> {
        let (packed, text) = (self.packed(of)?, &*self.script.attributes[name]);
        let method = |kind| self.runtime.with_vm(|vm| vm.method(kind, name)).ok();
        let (of_graph, of_group, of) = (method("graph"), method("group"), Val::Word(Ty::Packed, packed));
        if of_graph.is_some() || matches!(text, "nodes" | "edges") {
            self.graph(&of)?;
        } else {
            self.on_graph(helpers::IS_GROUP, &[packed]);
        }
        match (text, of_graph.or(of_group)) {
            ("nodes", _) => Ok(Val::OfGraph(GraphView::Nodes, packed)),
            ("edges", _) => Ok(Val::OfGraph(GraphView::Edges, packed)),
            ("elements", _) => self.listed(GraphView::Nodes, packed),
            ("identity", _) => self.on_groups(Product, &[of]),
            (_, Some(method)) => Ok(Val::Method([self.import(&method)?, of].into())),
            _ => Err(self.cannot(&format!("`.{text}`"), &[&of])),
        }
    }

    pub fn on_groups(&mut self, native: Native, given: &[Val]) -> Live<Val> {
        let (group, (element, _)) = (self.packed(&given[0])?, self.vertex_type()?);
        let rest = if native == Generated { &[self.collect(&given[1], Tag::Tuple)?] } else { &given[1..] };
        let (ty, rest) = self.boxed(&Val::Tuple(rest.into()))?;
        let call = Outside { native, arguments: vec![self.facts.resolve(&ty)], result: element.clone() };
        let call = self.keep(call);
        let result = self.on_graph(helpers::ON_GROUP, &[call, group, rest]);
        self.typed(if native == Generated { Ty::seq(Tag::Frozen, element) } else { element }, result)
    }

    pub fn is_in_graph(&mut self, view: GraphView, graph: Word, item: &Val) -> Live<Val> {
        if view == GraphView::Edges {
            let ends = self.unpack(item, 2, None)?;
            return self.on_graphs(HasEdge, &[&[Val::Word(Ty::Packed, graph)], &ends[..]].concat());
        }
        let [ty, name] = self.with_type(item)?;
        Ok(Val::Word(Ty::Bool(None), self.on_graph(helpers::HAS_VERTEX, &[graph, ty, name])))
    }

    /// The native functions whose first argument is a graph, or for `options` any position.
    pub fn on_graphs(&mut self, native: Native, given: &[Val]) -> Live<Val> {
        let graph = self.packed(&given[0])?;
        Ok(match (native, &given[1..]) {
            // The other case would give the result of `canonical` a second type.
            (IsGraph, _) => self.graph(&given[0]).map(|_| self.boolean(true))?,
            (Neighbors, [name]) => {
                let ([ty, name], (vertex, wanted)) = (self.with_type(name)?, self.vertex_type()?);
                Val::Word(
                    Ty::seq(Tag::Tuple, vertex),
                    self.on_graph(helpers::NEIGHBOURS, &[graph, ty, name, wanted]),
                )
            }
            (HasEdge | Distance, ends) => {
                let [ty, ends] = self.with_type(&Val::Tuple(ends.into()))?;
                let (result, helper) = if native == HasEdge {
                    (Ty::Bool(None), helpers::HAS_EDGE)
                } else {
                    (LENGTH, helpers::DISTANCE)
                };
                Val::Word(result, self.on_graph(helper, &[graph, ty, ends]))
            }
            (Subgraph, [kept]) => {
                let [ty, kept] = self.members_with_type(kept)?;
                Val::Word(Ty::Packed, self.on_graph(helpers::SUBGRAPH, &[graph, ty, kept]))
            }
            (Without, [vertices, edges]) => {
                let gone = [self.collect(vertices, Tag::Tuple)?, self.collect(edges, Tag::Tuple)?];
                let [ty, gone] = self.with_type(&Val::Tuple(gone.into()))?;
                Val::Word(Ty::Packed, self.on_graph(helpers::WITHOUT, &[graph, ty, gone]))
            }
            (Canonical, _) => Val::Word(Ty::Packed, self.on_graph(helpers::CANONICAL, &[graph])),
            _ => {
                let list = self
                    .helper(if native == Options { helpers::OPTIONS } else { helpers::COMPONENTS }, &[graph]);
                Val::Word(self.holding(Tag::List, &Ty::Packed), list)
            }
        })
    }
}
