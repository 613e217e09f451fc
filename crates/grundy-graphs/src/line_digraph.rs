//! Line digraphs, whole and partial.
//!
//! Taking each arc to its head maps the arcs of the result to arcs of D. So the result has a loop, or two
//! opposite arcs, only if D has, and it is of the kind that D was read as.

use std::collections::{HashMap, HashSet};

use grundy_core::{Args, Data, Error, Result};
use num_traits::ToPrimitive;

use crate::{Direction, Kind, Shape};

type Pair = (usize, usize);

/// The digraph D.
struct Base {
    shape: Shape,
    order: usize,
    /// Its arcs as listed, each once.
    arcs: Vec<Pair>,
    known: HashSet<Pair>,
}

impl Base {
    fn read(args: &Args, kind: Kind) -> Result<Self> {
        let kind = if kind == Kind::Oriented { kind } else { Kind::Directed };
        let shape = Shape::read(args, args.required("D")?, kind)?;
        let (graph, mut known) = (shape.graph()?, HashSet::new());
        let arcs = graph.edges.iter().copied().filter(|&arc| known.insert(arc)).collect();
        Ok(Self { shape, order: graph.order, arcs, known })
    }

    /// The arc that the user names.
    fn arc(&self, name: &Data) -> Result<Pair> {
        let [tail, head] = name.items("an arc")? else {
            return Err(Error::input(format!("an arc has two ends, but {name} does not")));
        };
        let vertex = |end| self.shape.vertex(end).map(|v| v.to_usize().expect("a vertex in range"));
        let arc = (vertex(tail)?, vertex(head)?);
        if self.known.contains(&arc) { Ok(arc) } else { Err(Error::input(format!("D has no arc {name}"))) }
    }

    /// For each vertex, the place of the first of these arcs that leads into it.
    fn entries(&self, arcs: &[Pair], fault: &str) -> Result<Vec<usize>> {
        let mut entries = vec![None; self.order];
        arcs.iter().enumerate().rev().for_each(|(place, &(_, head))| entries[head] = Some(place));
        let missing =
            |v: usize| Error::input(format!("{fault}, but vertex {} has none", self.shape.label(v)));
        entries.into_iter().enumerate().map(|(v, entry)| entry.ok_or_else(|| missing(v))).collect()
    }

    /// The digraph on `kept`, where `phi` gives a place in `kept` for each arc of D and its own place.
    fn line(&self, args: &Args, kept: Vec<Pair>, phi: impl Fn(usize, Pair) -> usize) -> Shape {
        let mut onward = vec![Vec::new(); self.order];
        self.arcs.iter().enumerate().for_each(|(place, &arc)| onward[arc.0].push(phi(place, arc)));
        let size: u64 = kept.iter().map(|&(_, head)| onward[head].len() as u64).sum();
        Shape::built(args.call(), (kept.len().into(), size.into()), Direction::Arcs, move || {
            let arcs = kept.iter().enumerate();
            Ok(arcs.flat_map(|(from, &(_, head))| onward[head].iter().map(move |&to| (from, to))).collect())
        })
    }
}

pub fn whole(args: &Args, kind: Kind) -> Result<Shape> {
    let base = Base::read(args, kind)?;
    Ok(base.line(args, base.arcs.clone(), |place, _| place))
}

pub fn partial(args: &Args, kind: Kind) -> Result<Shape> {
    let base = Base::read(args, kind)?;
    args.required("D")?.read(|_| base.entries(&base.arcs, "every vertex of D needs an incoming arc"))?;
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    let entries = args.required("arcs")?.read(|names| {
        for name in names.items("`arcs`")? {
            let arc = base.arc(name)?;
            if places.insert(arc, kept.len()).is_some() {
                return Err(Error::input(format!("the arc {name} is in `arcs` twice")));
            }
            kept.push(arc);
        }
        base.entries(&kept, "`arcs` needs an arc into every vertex")
    })?;
    let given = args.get("phi").map(|phi| phi.read(|phi| images(phi, &base, &places))).transpose()?;
    places.extend(given.into_iter().flatten());
    Ok(base.line(args, kept, |_, arc| places.get(&arc).copied().unwrap_or(entries[arc.1])))
}

/// The place among the kept arcs to which `phi` sends each arc that it names.
fn images(phi: &Data, base: &Base, kept: &HashMap<Pair, usize>) -> Result<Vec<(Pair, usize)>> {
    let Data::Dict(pairs) = phi else {
        return Err(Error::input(format!("`phi` must be a dict from arcs to arcs, not {}", phi.kind())));
    };
    let image = |(from, to): &(Data, Data)| {
        let (arc, image) = (base.arc(from)?, base.arc(to)?);
        let rule = match kept.get(&image) {
            _ if kept.contains_key(&arc) && image != arc => "fix each of `arcs`",
            _ if image.1 != arc.1 => "keep the head of each arc",
            None => "lead into `arcs`",
            Some(&place) => return Ok((arc, place)),
        };
        Err(Error::input(format!("`phi` must {rule}, but it sends {from} to {to}")))
    };
    pairs.iter().map(image).collect()
}
