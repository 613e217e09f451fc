//! Node Kayles over the modular decomposition, in normal play.
//!
//! Y. Kobayashi, "On structural parameterizations of Node Kayles", arXiv:2003.11775.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Bits, Budget, Call, Convention, DynRuleset, Flow, Game, ProofStatus, Result, Ruleset, SolveContext,
    Theorem, Value, WithBits, WithStart, with_bits,
};
use grundy_graphs::{Closed, Neighbours};
use modular_decomposition::{ModuleKind, modular_decomposition};
use num_traits::ToPrimitive;
use petgraph::graph::UnGraph;

use super::Listed;
use super::free::left_by;

pub const MODULES: Theorem = Theorem {
    id: "nk/modules",
    statement: "A move inside a module removes all the modules next to it, and leaves the rest of its own apart. So in normal play \
                only the values of a module's options matter. Cographs take polynomial time, and of any other graph only the \
                prime quotients are searched.",
    status: ProofStatus::Proved,
};

/// How the children of a module are joined.
enum Joint {
    Vertex(usize),
    /// Not at all.
    Union,
    /// Each to each.
    Join,
    /// By this graph on the children.
    Prime(Neighbours),
}

struct Module {
    joint: Joint,
    children: Vec<usize>,
    /// The values of its options.
    options: BTreeSet<u32>,
    /// The nimber of what a move in it leaves of the rest of its parent.
    beside: u32,
}

/// The modules, each before its children. All is worked out but the moves of the root, which comes first.
pub struct Decomposition(Vec<Module>);

fn mex(options: &BTreeSet<u32>) -> u32 {
    options.iter().zip(0..).take_while(|&(&value, place)| value == place).count() as u32
}

impl Decomposition {
    /// The decomposition, unless some quotient has over three quarters of the vertices and is best searched as it is.
    pub fn of(graph: &Neighbours, context: &SolveContext) -> Result<Option<Self>> {
        let mut copy = UnGraph::<(), ()>::default();
        (0..graph.order()).for_each(|_| _ = copy.add_node(()));
        copy.extend_with_edges(graph.edges().map(|(u, v)| (u as u32, v as u32)));
        let Ok(tree) = modular_decomposition(&copy) else { return Ok(None) };
        let (mut indices, mut modules) = (vec![tree.root()], Vec::new());
        while let Some(&index) = indices.get(modules.len()) {
            let first = indices.len();
            indices.extend(tree.children(index));
            let joint = match tree.module_kind(index).expect("a module") {
                ModuleKind::Node(vertex) => Joint::Vertex(vertex.index()),
                ModuleKind::Parallel => Joint::Union,
                ModuleKind::Series => Joint::Join,
                ModuleKind::Prime if 4 * (indices.len() - first) > 3 * graph.order() => return Ok(None),
                ModuleKind::Prime => Joint::Prime(Neighbours::default()),
            };
            let children = (first..indices.len()).collect();
            modules.push(Module { joint, children, options: BTreeSet::new(), beside: 0 });
        }
        // Any one vertex of a module stands for it in a quotient.
        let (mut all, mut delegates) = (Self(modules), vec![0; indices.len()]);
        for index in (0..indices.len()).rev() {
            context.budget.poll()?;
            let Module { joint, children, .. } = &mut all.0[index];
            if let Joint::Prime(quotient) = joint {
                *quotient =
                    graph.induced(&children.iter().map(|&child| delegates[child]).collect::<Vec<_>>());
            }
            delegates[index] =
                if let Joint::Vertex(vertex) = *joint { vertex } else { delegates[children[0]] };
            if index > 0 || !matches!(joint, Joint::Prime(_)) {
                all.settle(index, context)?;
            }
        }
        Ok(Some(all))
    }

    /// Finds the options of a module from those of its children.
    fn settle(&mut self, index: usize, context: &SolveContext) -> Result<()> {
        let children = self.0[index].children.clone();
        let mut options = BTreeSet::from_iter(children.is_empty().then_some(0));
        let total = children.iter().fold(0, |sum, &child| sum ^ mex(&self.0[child].options));
        for (place, &child) in children.iter().enumerate() {
            let beside = match &self.0[index].joint {
                Joint::Union => total ^ mex(&self.0[child].options),
                Joint::Prime(quotient) => self.nimber(index, quotient, &left_by(quotient, place), context)?,
                Joint::Join | Joint::Vertex(_) => 0,
            };
            self.0[child].beside = beside;
            options.extend(self.0[child].options.iter().map(|value| value ^ beside));
        }
        self.0[index].options = options;
        Ok(())
    }

    /// The nimber of the children of a prime module that stand at these places.
    fn nimber(
        &self,
        index: usize,
        quotient: &Neighbours,
        places: &[usize],
        context: &SolveContext,
    ) -> Result<u32> {
        let options = |&place: &usize| Vec::from_iter(self.0[self.0[index].children[place]].options.clone());
        let game =
            Quotient { graph: quotient.induced(places), options: places.iter().map(options).collect() };
        if game.options.iter().all(|options| options == &[0]) {
            return Listed::unworded(game.graph).nimber(context);
        }
        Ok(context
            .engine
            .value(&game, Convention::Normal)?
            .integer()
            .to_u32()
            .expect("a value below the order"))
    }

    pub fn value(&self, context: &SolveContext) -> Result<u32> {
        match &self.0[0].joint {
            Joint::Prime(quotient) => self.nimber(0, quotient, &Vec::from_iter(0..quotient.order()), context),
            _ => Ok(mex(&self.0[0].options)),
        }
    }

    /// Gives each vertex whose picking leaves this value.
    pub fn picks_to(
        &self,
        value: &Value,
        context: &SolveContext,
        pick: &mut dyn FnMut(usize) -> Flow,
    ) -> Result<()> {
        let Some(value) = value.integer().to_u32() else { return Ok(()) };
        let Joint::Prime(quotient) = &self.0[0].joint else {
            let _ = self.descend(0, value, pick);
            return Ok(());
        };
        for (place, &child) in self.0[0].children.iter().enumerate() {
            let beside = self.nimber(0, quotient, &left_by(quotient, place), context)?;
            if self.descend(child, value ^ beside, pick).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn descend(&self, index: usize, value: u32, pick: &mut dyn FnMut(usize) -> Flow) -> Flow {
        let mut stack = vec![(index, value)];
        while let Some((index, value)) = stack.pop() {
            match &self.0[index] {
                module if !module.options.contains(&value) => {}
                Module { joint: Joint::Vertex(vertex), .. } => pick(*vertex)?,
                module => {
                    stack.extend(module.children.iter().map(|&child| (child, value ^ self.0[child].beside)))
                }
            }
        }
        Continue(())
    }
}

/// Node Kayles where picking a vertex also leaves a Nim heap, of any size that is listed for it.
struct Quotient {
    graph: Neighbours,
    options: Arc<[Vec<u32>]>,
}

impl Game for Quotient {
    fn call(&self) -> Call {
        Call::new("node_kayles_with_heaps", [self.graph.graph().call()]).and(self.options.to_vec())
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        with_bits(self.graph.order(), "modules", Build(self, budget))?
    }
}

struct Build<'a>(&'a Quotient, &'a Budget);

impl WithBits for Build<'_> {
    type Output = Result<Box<dyn DynRuleset>>;

    fn with<B: Bits>(self) -> Self::Output {
        let Build(Quotient { graph, options }, budget) = self;
        let rules = Heaped { free: Closed::new(graph, budget)?, options: options.clone() };
        Ok(Box::new(WithStart::new(rules, (B::below(graph.order() as u32), 0))))
    }
}

struct Heaped<B> {
    free: Closed<B>,
    options: Arc<[Vec<u32>]>,
}

/// A position is the free vertices and a Nim heap.
impl<B: Bits> Ruleset for Heaped<B> {
    type Pos = (B, u32);

    fn moves(&self, &(free, heap): &(B, u32), to: &mut impl FnMut(&[(B, u32)]) -> Flow) -> Flow {
        for vertex in free.members() {
            for &left in &self.options[vertex as usize] {
                to(&[(self.free.after(free, vertex), heap), (B::EMPTY, left)])?;
            }
        }
        (0..heap).try_for_each(|smaller| to(&[(free, smaller)]))
    }

    fn show(&self, &(free, heap): &(B, u32)) -> Call {
        Call::new("quotient", [self.free.show(free)]).and(heap)
    }

    fn split(&self, (free, heap): (B, u32), part: &mut impl FnMut((B, u32))) {
        self.free.split(free, |component| part((component, 0)));
        if heap > 0 {
            part((B::EMPTY, heap));
        }
    }

    fn reduce(&self, (free, heap): (B, u32), simpler: &mut impl FnMut((B, u32))) -> u32 {
        if !free.is_empty() {
            simpler((free, 0));
        }
        heap
    }

    fn effort(&self, (free, _): &(B, u32)) -> f32 {
        (free.count() as f32).powi(3)
    }
}
