//! Graphs as values. A graph is the call that makes it, as it is when it is only passed on, and is listed when it is looked into.

use std::rc::Rc;

use foldhash::fast::FixedState;
use grundy_core::Result;
use grundy_graphs::{CONSTRUCTORS, Kind, Neighbours, Shape};
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::compare::Key;
use super::held::Obj;
use super::value::{ITEM, Value, exception};
use super::{Class, Native, Vm};
use crate::key::{FOREIGN, Reader};

/// The vertices and edges of all the graphs that are kept listed.
const MAX_KEPT: usize = 1 << 14;

pub struct Listed {
    names: IndexSet<Key, FixedState>,
    near: Neighbours,
}

/// The graphs that were looked into last, by their keys, and their size in all.
#[derive(Default)]
pub struct RecentGraphs(HashMap<Vec<u8>, Rc<Listed>>, usize);

impl RecentGraphs {
    fn keep(&mut self, key: &[u8], graph: Listed) -> Rc<Listed> {
        if self.1 > MAX_KEPT {
            *self = Self::default();
        }
        self.1 += 1 + graph.size();
        self.0.entry(key.into()).insert(Rc::new(graph)).get().clone()
    }
}

impl Listed {
    fn size(&self) -> usize {
        (0..self.near.order()).map(|vertex| 1 + self.near[vertex].len()).sum()
    }

    fn name(&self, vertex: usize) -> Value {
        self.names[vertex].0.clone()
    }

    fn named(&self, vertices: impl IntoIterator<Item = usize>) -> Value {
        Value::tuple(vertices.into_iter().map(|vertex| self.name(vertex)).collect())
    }

    pub fn nodes(&self) -> Value {
        self.named(0..self.names.len())
    }

    fn edges(&self) -> Vec<Value> {
        self.near.edges().map(|(u, v)| self.named([u, v])).collect()
    }

    /// The graph on some of its vertices, which keep their order.
    fn induced(&self, vertices: &[usize]) -> Self {
        Self {
            names: vertices.iter().map(|&vertex| self.names[vertex].clone()).collect(),
            near: self.near.induced(vertices),
        }
    }
}

impl Vm<'_> {
    /// The graph that a value is, if it is one.
    pub fn graph(&mut self, value: &Value) -> Result<Option<Rc<Listed>>> {
        let Value::Sum(terms) = value else { return Ok(None) };
        let [super::Term { copies: 1, key }] = &terms[..] else { return Ok(None) };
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
        self.afford((8 * ITEM * (near.order() + near.edges().count())) as i128)?;
        let name = |vertex: usize| self.import(&shape.label(vertex)).and_then(|name| self.key(name));
        let names: IndexSet<Key, FixedState> = (0..near.order()).map(name).collect::<Result<_>>()?;
        if names.len() < near.order() {
            return Err(exception(
                "TypeError",
                "two vertices of the graph have names that are equal in Python",
            ));
        }
        Ok(Some(self.state.graphs.keep(key, Listed { names, near })))
    }

    fn the_graph(&mut self, value: &Value) -> Result<Rc<Listed>> {
        self.graph(value)?.ok_or_else(|| value.is_not("a graph"))
    }

    fn new_graph(&mut self, graph: Listed) -> Result<Value> {
        let is_numbered = graph
            .names
            .iter()
            .zip(0..)
            .all(|(name, place)| matches!(name.0, Value::Int(own) if own == place));
        let vertices = if is_numbered {
            Value::Int(graph.names.len() as i64)
        } else {
            Value::list(self.collect(&graph.nodes())?)
        };
        let made = self.call(
            &Value::Foreign(Obj::new("graph".into(), 0)),
            vec![vertices, Value::list(graph.edges())],
            Vec::new(),
        )?;
        if let Value::Sum(terms) = &made {
            self.state.graphs.keep(&terms[0].key, graph);
        }
        Ok(made)
    }

    fn find_vertex(&mut self, graph: &Listed, name: &Value) -> Result<Option<usize>> {
        Ok(graph.names.get_index_of(&self.key(name.clone())?))
    }

    fn vertex(&mut self, graph: &Listed, name: &Value) -> Result<usize> {
        self.find_vertex(graph, name)?.ok_or_else(|| {
            exception("KeyError", format_args!("the graph has no vertex {}", self.brief(name)))
        })
    }

    /// For each vertex, whether it is among these. As in networkx, a name that is no vertex is passed over.
    fn among(&mut self, graph: &Listed, names: &Value) -> Result<Vec<bool>> {
        let mut among = vec![false; graph.names.len()];
        for name in self.collect(names)? {
            self.find_vertex(graph, &name)?.into_iter().for_each(|vertex| among[vertex] = true);
        }
        Ok(among)
    }

    /// `G.nodes`, `G.edges` or a method.
    pub fn attribute_of_graph(&mut self, value: Value, graph: &Listed, name: usize) -> Result<Value> {
        match self.script.attributes[name].as_str() {
            "nodes" => {
                self.spend(graph.names.len()).map(|()| Value::object(Class::Nodes, graph.nodes(), value))
            }
            "edges" => self
                .spend(graph.size())
                .map(|()| Value::object(Class::Edges, Value::tuple(graph.edges()), value)),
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
        let (near, order) = (&graph.near, graph.names.len());
        self.spend(if matches!(native, Native::Neighbors | Native::HasEdge) { 4 } else { 4 * graph.size() })?;
        match (native, &given[1..]) {
            (Native::Neighbors, [name]) => Ok(graph.named(near[self.vertex(&graph, name)?].iter().copied())),
            (Native::HasEdge, [u, v]) => {
                let ends = self.find_vertex(&graph, u)?.zip(self.find_vertex(&graph, v)?);
                Ok(Value::Bool(ends.is_some_and(|(u, v)| near.adjacent(u, v))))
            }
            (Native::Distance, [u, v]) => {
                Ok(match near.distances(self.vertex(&graph, u)?)[self.vertex(&graph, v)?] {
                    usize::MAX => Value::Float(f64::INFINITY),
                    steps => Value::Int(steps as i64),
                })
            }
            (Native::Subgraph, [kept]) => {
                let is_kept = self.among(&graph, kept)?;
                self.new_graph(graph.induced(&Vec::from_iter((0..order).filter(|&vertex| is_kept[vertex]))))
            }
            (Native::Without, [vertices, edges]) => {
                let (is_gone, mut gone) = (self.among(&graph, vertices)?, hashbrown::HashSet::new());
                for edge in self.collect(edges)? {
                    let ends = self.unpack(&edge, 2, None)?;
                    let ends = self.find_vertex(&graph, &ends[0])?.zip(self.find_vertex(&graph, &ends[1])?);
                    gone.extend(ends.map(|(u, v)| (u.min(v), u.max(v))));
                }
                let near = grundy_graphs::Graph {
                    order,
                    edges: near.edges().filter(|edge| !gone.contains(edge)).collect(),
                }
                .neighbours();
                let left = Listed { names: graph.names.clone(), near };
                self.new_graph(left.induced(&Vec::from_iter((0..order).filter(|&vertex| !is_gone[vertex]))))
            }
            (Native::Components, _) => {
                let mut parts =
                    Vec::from_iter(near.components(|_| true).into_iter().map(|part| part.vertices));
                parts.iter_mut().for_each(|part| part.sort_unstable());
                parts.sort_unstable();
                parts
                    .iter()
                    .map(|part| self.new_graph(graph.induced(part)))
                    .collect::<Result<_>>()
                    .map(Value::list)
            }
            _ => {
                let near = grundy_graphs::canonical(near, &self.state.budget)?.neighbours();
                self.new_graph(Listed {
                    names: (0..order as i64).map(|vertex| Key(Value::Int(vertex))).collect(),
                    near,
                })
            }
        }
    }
}
