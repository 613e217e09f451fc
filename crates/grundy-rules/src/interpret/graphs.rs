//! Graphs as values. A graph is the call that makes it, as it is when it is only passed on, and is listed when it is looked into.

use std::rc::Rc;

use foldhash::fast::FixedState;
use grundy_core::{Budget, Result};
use grundy_graphs::{CONSTRUCTORS, Kind, Neighbours, Shape};
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::compare::Key;
use super::held::Obj;
use super::value::{ITEM, Value, exception};
use super::{Class, Native, Vm};
use crate::key::{self, FOREIGN, Reader, Tag, Token};

/// The vertices and edges of all the graphs that are kept listed.
const MAX_KEPT: usize = 1 << 16;

#[derive(Clone)]
pub struct Listed {
    /// The names of the vertices, unless those are 0, 1, 2 and so on.
    names: Option<Rc<IndexSet<Key, FixedState>>>,
    pub near: Neighbours,
}

/// The graphs that were looked into last, by their keys, and their size in all.
#[derive(Default)]
pub struct RecentGraphs(HashMap<Vec<u8>, Rc<Listed>>, usize);

impl RecentGraphs {
    fn keep(&mut self, key: &[u8], graph: Listed) -> Rc<Listed> {
        if self.1 > MAX_KEPT {
            self.0.clear();
            self.1 = 0;
        }
        let new = || {
            self.1 += 1 + graph.size();
            Rc::new(graph)
        };
        self.0.entry_ref(key).or_insert_with(new).clone()
    }
}

impl Listed {
    fn new(names: impl Iterator<Item = Key> + Clone, near: Neighbours) -> Self {
        let is_numbered =
            names.clone().zip(0..).all(|(name, place)| matches!(name.0, Value::Int(own) if own == place));
        Self { names: (!is_numbered).then(|| Rc::new(names.collect())), near }
    }

    pub fn size(&self) -> usize {
        self.near.order() + 2 * self.near.size()
    }

    pub fn name(&self, vertex: usize) -> Value {
        self.names.as_ref().map_or(Value::Int(vertex as i64), |names| names[vertex].0.clone())
    }

    pub fn find(&self, name: &Key) -> Option<usize> {
        let Some(names) = &self.names else {
            let number = name
                .0
                .small()
                .or_else(|| name.0.float().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64))?;
            return usize::try_from(number).ok().filter(|&vertex| vertex < self.near.order());
        };
        names.get_index_of(name)
    }

    fn named(&self, vertices: impl IntoIterator<Item = usize>) -> Value {
        Value::tuple(vertices.into_iter().map(|vertex| self.name(vertex)).collect())
    }

    pub fn nodes(&self) -> Value {
        self.named(0..self.near.order())
    }

    pub fn distance(&self, u: usize, v: usize) -> Option<usize> {
        Some(self.near.distances(u)[v]).filter(|&steps| steps < usize::MAX)
    }

    /// The graph on some of its vertices, which keep their order.
    pub fn subgraph(&self, mut vertices: Vec<usize>) -> Self {
        vertices.sort_unstable();
        vertices.dedup();
        if vertices.len() == self.near.order() {
            return self.clone();
        }
        Self::new(vertices.iter().map(|&vertex| Key(self.name(vertex))), self.near.induced(&vertices))
    }

    pub fn without(&self, vertices: &[usize], edges: Vec<(usize, usize)>) -> Self {
        let left = Self { names: self.names.clone(), near: self.near.without(edges) };
        if vertices.is_empty() {
            return left;
        }
        let mut is_kept = vec![true; self.near.order()];
        vertices.iter().for_each(|&vertex| is_kept[vertex] = false);
        left.subgraph((0..is_kept.len()).filter(|&vertex| is_kept[vertex]).collect())
    }

    /// In the order of their first vertices.
    pub fn components(&self) -> Vec<Self> {
        let mut parts = self.near.components(|_| true);
        parts.sort_by_cached_key(|part| part.vertices.iter().min().copied());
        parts.into_iter().map(|part| self.subgraph(part.vertices)).collect()
    }

    pub fn canonical(&self, budget: &Budget) -> Result<Self> {
        Ok(Self { names: None, near: grundy_graphs::canonical(&self.near, budget)?.neighbours() })
    }
}

impl Vm<'_> {
    /// The graph that a value is, if it is one.
    pub fn graph(&mut self, value: &Value) -> Result<Option<Rc<Listed>>> {
        let Value::Sum(terms) = value else { return Ok(None) };
        let [super::Term { copies: 1, key }] = &terms[..] else { return Ok(None) };
        self.graph_with_key(key)
    }

    pub fn graph_with_key(&mut self, key: &[u8]) -> Result<Option<Rc<Listed>>> {
        self.spend(1 + key.len() / 16)?;
        let mut reader = Reader::new(key);
        if let Some(known) = self.state.graphs.0.get(key) {
            return Ok(Some(known.clone()));
        } else if reader.number() != FOREIGN || {
            let name = reader.foreign_head().0;
            CONSTRUCTORS.iter().all(|own| own.name != name)
        } {
            return Ok(None);
        }
        let shape = Shape::of(&self.show(key)?.into(), Kind::Simple)
            .map_err(|error| exception("TypeError", error.message()))?;
        let near = shape.neighbours()?;
        self.afford((8 * ITEM * (near.order() + near.size())) as i128)?;
        let name = |vertex: usize| self.import(&shape.label(vertex)).and_then(|name| self.key(name));
        let names: IndexSet<Key, FixedState> = (0..near.order()).map(name).collect::<Result<_>>()?;
        if names.len() < near.order() {
            return Err(exception(
                "TypeError",
                "two vertices of the graph have names that are equal in Python",
            ));
        }
        Ok(Some(self.state.graphs.keep(key, Listed::new(names.iter().cloned(), near))))
    }

    fn the_graph(&mut self, value: &Value) -> Result<Rc<Listed>> {
        self.graph(value)?.ok_or_else(|| value.is_not("a graph"))
    }

    /// The key of `graph(vertices, edges)`, under which the graph is then kept.
    pub fn keep_graph(&mut self, graph: Listed) -> Result<(Vec<u8>, Rc<Listed>)> {
        self.spend(graph.size())?;
        let (mut key, near) = (key::foreign_head("graph", 2, std::iter::empty()), &graph.near);
        key.reserve(8 + 2 * graph.size());
        match &graph.names {
            None => key::put_number(near.order() as i64, &mut key),
            Some(names) => {
                self.pack(&Value::list(names.iter().map(|name| name.0.clone()).collect()), &mut key, 0)?
            }
        }
        key::put(Token::Many(Tag::List, near.size()), &mut key);
        for (u, v) in near.edges() {
            match (graph.name(u), graph.name(v)) {
                (Value::Int(u), Value::Int(v)) if key.len() <= key::MAX_KEY => {
                    key::put_numbers(Tag::Tuple, [u, v].into_iter(), &mut key)
                }
                (u, v) => self.pack(&Value::tuple(vec![u, v]), &mut key, 1)?,
            }
        }
        let graph = self.state.graphs.keep(&key, graph);
        Ok((key, graph))
    }

    fn new_graph(&mut self, graph: Listed) -> Result<Value> {
        self.keep_graph(graph).map(|(key, _)| Value::sum(vec![super::Term { copies: 1, key }]))
    }

    fn find_vertex(&mut self, graph: &Listed, name: &Value) -> Result<Option<usize>> {
        Ok(graph.find(&self.key(name.clone())?))
    }

    fn vertex(&mut self, graph: &Listed, name: &Value) -> Result<usize> {
        self.find_vertex(graph, name)?.ok_or_else(|| {
            exception("KeyError", format_args!("the graph has no vertex {}", self.brief(name)))
        })
    }

    /// As in networkx, a name that is no vertex is passed over.
    fn vertices(&mut self, graph: &Listed, names: &[Value]) -> Result<Vec<usize>> {
        names.iter().filter_map(|name| self.find_vertex(graph, name).transpose()).collect()
    }

    /// `G.nodes`, `G.edges` or a method.
    pub fn attribute_of_graph(&mut self, value: Value, graph: &Listed, name: usize) -> Result<Value> {
        match self.script.attributes[name].as_str() {
            "nodes" => {
                self.spend(graph.near.order()).map(|()| Value::object(Class::Nodes, graph.nodes(), value))
            }
            "edges" => self.spend(graph.size()).map(|()| {
                Value::object(
                    Class::Edges,
                    Value::tuple(graph.near.edges().map(|(u, v)| graph.named([u, v])).collect()),
                    value,
                )
            }),
            _ => Ok(Value::Method(Obj::new([self.method("graph", name)?, value], 0))),
        }
    }

    /// Whether a pair is an edge of a graph, in either order.
    pub fn has_edge(&mut self, graph: &Value, pair: &Value) -> Result<bool> {
        let ends = self.unpack(pair, 2, None)?;
        self.on_graphs(Native::HasEdge, &[std::slice::from_ref(graph), &ends].concat()).map(|has| has.truth())
    }

    pub fn on_graphs(&mut self, native: Native, given: &[Value]) -> Result<Value> {
        if native == Native::IsGraph {
            return self.graph(&given[0]).map(|graph| Value::Bool(graph.is_some()));
        }
        let graph = self.the_graph(&given[0])?;
        let near = &graph.near;
        self.spend(if matches!(native, Native::Neighbors | Native::HasEdge) { 4 } else { 4 * graph.size() })?;
        match (native, &given[1..]) {
            (Native::Neighbors, [name]) => Ok(graph.named(near[self.vertex(&graph, name)?].iter().copied())),
            (Native::HasEdge, [u, v]) => {
                let ends = self.find_vertex(&graph, u)?.zip(self.find_vertex(&graph, v)?);
                Ok(Value::Bool(ends.is_some_and(|(u, v)| near.adjacent(u, v))))
            }
            (Native::Distance, [u, v]) => {
                let steps = graph.distance(self.vertex(&graph, u)?, self.vertex(&graph, v)?);
                Ok(steps.map_or(Value::Float(f64::INFINITY), |steps| Value::Int(steps as i64)))
            }
            (Native::Subgraph, [kept]) => {
                let kept = self.collect(kept).and_then(|kept| self.vertices(&graph, &kept))?;
                self.new_graph(graph.subgraph(kept))
            }
            (Native::Without, [vertices, edges]) => {
                let (vertices, mut gone) =
                    (self.collect(vertices).and_then(|all| self.vertices(&graph, &all))?, Vec::new());
                for edge in self.collect(edges)? {
                    if let [u, v] =
                        self.unpack(&edge, 2, None).and_then(|ends| self.vertices(&graph, &ends))?[..]
                    {
                        gone.push((u, v));
                    }
                }
                self.new_graph(graph.without(&vertices, gone))
            }
            (Native::Components, _) => graph
                .components()
                .into_iter()
                .map(|part| self.new_graph(part))
                .collect::<Result<_>>()
                .map(Value::list),
            _ => graph.canonical(&self.state.budget).and_then(|form| self.new_graph(form)),
        }
    }
}
