//! What a name of a family can range over: all the graphs of a kind, or those of a file. Each comes as a `g6` call.

mod graphs;
mod lines;
mod trees;

use grundy_core::Param::{Optional, Required};
use grundy_core::{Args, Call, Data, Result, Stream};
use num_traits::ToPrimitive;

pub use self::lines::graphs_in_file;
use crate::constructors::checked;
use crate::read::flag;

/// The names that [`generate`] knows.
pub const GENERATORS: &[&str] = &["trees", "graphs"];

/// One graph of each isomorphism class that a call to `trees` or `graphs` describes.
pub fn generate(call: &Call) -> Result<Stream> {
    let order = |args: &Args, most: usize| {
        let rule = format!("{}(n) needs n <= {most}", call.name);
        checked(args, "n", &rule, |n| *n <= most.into()).map(|n| n.to_usize().expect("a small number"))
    };
    let item = |code: String| Ok(Ok(g6(code)));
    if call.name == "trees" {
        let args = Args::bind(call, &[Required("n")], &["trees(n)"])?;
        return Ok(Box::new(trees::trees(order(&args, trees::MAX_ORDER)?).map(item)));
    }
    let forms = &["graphs(n)", "graphs(n,connected=True)"];
    let args = Args::bind(call, &[Required("n"), Optional("connected")], forms)?;
    let graphs = graphs::Graphs::new(order(&args, graphs::MAX_ORDER)?, flag(&args, "connected")?);
    Ok(Box::new(graphs.map(item)))
}

fn g6(code: String) -> Data {
    Call::new("g6", [code]).into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::graphs::Graphs;
    use super::trees::trees;
    use crate::{Neighbours, graph6};

    fn decode(code: &str) -> Neighbours {
        graph6::decode_typed(code).unwrap().0.neighbours()
    }

    #[test]
    fn the_counts_are_those_of_the_oeis() {
        let a000055 = [1, 1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159, 7741, 19320];
        assert_eq!(std::array::from_fn(|n| trees(n).count()), a000055);
        let a000088 = [1, 1, 2, 4, 11, 34, 156, 1044, 12346];
        assert_eq!(std::array::from_fn(|n| Graphs::new(n, None).count()), a000088);
        let a001349 = [1, 1, 1, 2, 6, 21, 112, 853];
        assert_eq!(std::array::from_fn(|n| Graphs::new(n, Some(true)).count()), a001349);
        assert_eq!(Graphs::new(6, Some(false)).count(), 156 - 112);
    }

    #[test]
    #[ignore = "slow tier"]
    fn there_are_274668_graphs_of_order_9() {
        assert_eq!(Graphs::new(9, None).count(), 274_668);
    }

    #[test]
    fn the_relabellings_of_the_graphs_are_all_the_labelled_graphs() {
        let n = 5usize;
        let maps = (0..n.pow(5)).map(|i| (0..5).map(|digit| i / n.pow(digit) % n).collect::<Vec<_>>());
        let maps: Vec<_> = maps.filter(|map| (0..n).all(|v| map.contains(&v))).collect();
        let mut labelled = HashSet::new();
        for graph in Graphs::new(n, None).map(|code| decode(&code)) {
            labelled.extend(maps.iter().map(|map| graph6::encode(n, |u, v| graph.adjacent(map[u], map[v]))));
        }
        assert_eq!(labelled.len(), 1 << 10);
    }

    #[test]
    fn the_trees_are_trees_and_no_two_are_isomorphic() {
        fn rooted(tree: &Neighbours, root: usize, parent: usize) -> String {
            let children = tree[root].iter().filter(|&&child| child != parent);
            let mut forms: Vec<String> = children.map(|&child| rooted(tree, child, root)).collect();
            forms.sort();
            format!("({})", forms.concat())
        }
        for n in 1..=11 {
            let mut forms = HashSet::new();
            for tree in trees(n).map(|code| decode(&code)) {
                assert_eq!(
                    (tree.order(), tree.edges().count(), tree.components(|_| true).len()),
                    (n, n - 1, 1)
                );
                assert!(forms.insert((0..n).map(|root| rooted(&tree, root, root)).min()));
            }
        }
    }
}
