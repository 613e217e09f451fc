//! A token on a digraph: slide it along an arc. The digraph may have cycles, and endless play is a draw.
//!
//! C. A. B. Smith, "Graphs and composite games" (1966). Try `token(digraph(3,[(0,1),(1,0),(1,2)]),0)`.

use std::sync::{Arc, OnceLock};

use grundy_core::{
    Args, Budget, Call, DynRuleset, Flow, Game, Lease, Limits, Param, ProofStatus, Random, Result, Ruleset,
    Spec, Theorem, WithStart,
};
use grundy_graphs::{Direction, Graph, Kind, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub const SPEC: Spec = Spec {
    name: "token",
    forms: &["token(D,v)"],
    params: &[Param::Required("D"), Param::Required("v")],
    summary: "slide a token along an arc of any digraph; endless play is a draw",
    rules: "A token stands on the vertex v of the digraph D, which may have loops and cycles. A move slides it along one arc. \
            A player with no move loses, and endless play is a draw. Tokens in a sum never block each other. Misère play and \
            compounds need a token that can reach no cycle.",
    example: "token(digraph(5,[(1,0),(2,0),(2,1),(3,1),(3,3),(4,0),(4,4)]),4)",
    theorems: &[],
    remarks: &[&RETROGRADE, &GAMMA],
    build,
    sample,
};

const RETROGRADE: Theorem = Theorem {
    id: "loopy/retrograde",
    statement: "A vertex is P once all its successors are N, and N once one of them is P. What is never marked is a draw. The \
                order of the marks gives the remoteness.",
    status: ProofStatus::Proved,
};

const GAMMA: Theorem = Theorem {
    id: "loopy/gamma",
    statement: "Each vertex has a generalised Grundy value: a number, or inf(K), where K holds the numbers among its successors' \
                values. Beside a Nim heap of h, a number is P if it is h, and inf(K) is N if K holds h and is otherwise a draw.",
    status: ProofStatus::Proved,
};

struct Token {
    shape: Arc<Shape>,
    vertex: BigUint,
    short: OnceLock<bool>,
}

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let shape = Arc::new(Shape::read(args, args.required("D")?, Kind::Directed)?);
    let vertex = args.required("v")?.read(|name| shape.vertex(name))?;
    Ok(Arc::new(Token { shape, vertex, short: OnceLock::new() }))
}

/// The oracle plays only games that end, so every arc leads down.
fn sample(random: Random) -> Call {
    let top = random(8) as usize;
    let pairs = (0..=top).flat_map(|u| (0..u).flat_map(move |v| [(u, v); 2]));
    let graph = Graph { order: top + 1, edges: pairs.filter(|_| random(3) == 0).collect() };
    call(&Shape::from_graph(graph, Direction::Arcs), top - random(top as u64 / 2) as usize)
}

fn call(shape: &Shape, vertex: impl Into<BigUint>) -> Call {
    Call::new(SPEC.name, [shape.call()]).and(shape.label(vertex))
}

/// The successors of every vertex, end to end. An arc that is listed twice may stand twice, side by side.
struct Slides {
    shape: Arc<Shape>,
    starts: Vec<u32>,
    heads: Vec<u32>,
    _lease: Lease,
}

impl Slides {
    fn new(shape: &Arc<Shape>, budget: &Budget) -> Result<Self> {
        let (graph, mut lease) = (shape.large_graph(budget)?, budget.empty_lease());
        let (mut starts, mut heads) =
            (lease.filled(0, graph.order + 1)?, lease.filled(0, graph.edges.len())?);
        graph.edges.iter().for_each(|&(tail, _)| starts[tail] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        for arcs in graph.edges.chunks(1 << 16) {
            budget.poll()?;
            for &(tail, head) in arcs {
                starts[tail] -= 1;
                heads[starts[tail] as usize] = head as u32;
            }
        }
        starts.windows(2).for_each(|span| heads[span[0] as usize..span[1] as usize].sort_unstable());
        Ok(Self { shape: shape.clone(), starts, heads, _lease: lease })
    }

    fn from(&self, vertex: u32) -> &[u32] {
        &self.heads[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Whether a depth-first walk never meets its own path.
    fn reaches_no_cycle(&self, start: u32) -> bool {
        let (mut on_path, mut path) = (vec![None; self.starts.len()], vec![(start, self.from(start).iter())]);
        while let Some((vertex, rest)) = path.last_mut() {
            let next = rest.next();
            on_path[*vertex as usize] = Some(next.is_some());
            match next.map(|&head| (head, on_path[head as usize])) {
                None => _ = path.pop(),
                Some((_, Some(true))) => return false,
                Some((_, Some(false))) => {}
                Some((head, None)) => path.push((head, self.from(head).iter())),
            }
        }
        true
    }
}

impl Ruleset for Slides {
    type Pos = u32;

    fn moves(&self, &vertex: &u32, to: &mut impl FnMut(&[u32]) -> Flow) -> Flow {
        self.from(vertex).chunk_by(|a, b| a == b).try_for_each(|same| to(&same[..1]))
    }

    fn show(&self, &vertex: &u32) -> Call {
        call(&self.shape, vertex)
    }

    fn describe(&self, &vertex: &u32, option: &[u32]) -> String {
        format!("slide the token from {} to {}", self.shape.label(vertex), self.shape.label(option[0]))
    }
}

impl Token {
    fn start(&self) -> u32 {
        self.vertex.to_u32().expect("a vertex of a listed digraph")
    }
}

impl Game for Token {
    fn call(&self) -> Call {
        call(&self.shape, self.vertex.clone())
    }

    fn may_repeat(&self) -> bool {
        true
    }

    /// A digraph that is too large to list counts as short here, so that its rules can say what is wrong.
    fn is_short(&self) -> bool {
        *self.short.get_or_init(|| {
            let slides = Slides::new(&self.shape, &Budget::new(Limits::with_memory(usize::MAX)));
            slides.ok().is_none_or(|slides| slides.reaches_no_cycle(self.start()))
        })
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
        let slides = Slides::new(&self.shape, budget)?;
        Ok(Box::new(WithStart::new(slides, self.start())))
    }
}
