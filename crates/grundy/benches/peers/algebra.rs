//! Groups that no theorem answers.

use crate::run::*;

pub fn groups(runs: usize) {
    heading("Groups, by `--method search`", &["position", "order", "value", "nodes", "time", "memory"]);
    for (position, order) in [
        ("group_game(symmetric(8))", 40_320),
        ("group_game(symmetric(9))", 362_880),
        ("group_game(dihedral(25200))", 50_400),
        ("group_game(product(symmetric(4),symmetric(5),dihedral(8)))", 46_080),
        ("subgroup_game(symmetric(7))", 5040),
    ] {
        let [run] = side_by_side([grundy(position, &["--threads", "1", "--method", "search"])], runs);
        let run = run.expect("the program");
        let [value, nodes] = [VALUE, "nodes"].map(|label| run.number_after(label));
        println!("| `{position}` | {order} | {value} | {nodes} | {} |", run.cells());
    }
}
