//! What is particular to each format.

use grundy_core::Call;
use grundy_graphs::Kind::{Directed, Looped, Simple};
use grundy_graphs::Shape;

use crate::{ample, gzip, read_within, show, shown};

#[test]
fn files_of_other_programs_give_their_graphs() {
    let group = "<graphml xmlns='http://graphml.graphdrawing.org/xmlns'><graph edgedefault='undirected'>\
        <node id='n0' yfiles.foldertype='group'><graph edgedefault='undirected'><node id='n0::n0'/><node id='n0::n1'/>\
        </graph></node><node id='n1'/><edge source='n0::n0' target='n0::n1'/><edge source='n0::n1' target='n1'/>\
        </graph></graphml>";
    for (name, text, graph) in [
        ("hog.lst", "1: 2 3\n2: 1 3\n3: 1 2 4\n4: 3\n", "1 2 3 4 : 1-2 1-3 2-3 3-4"),
        ("tree.txt", "#script.py\n# GMT Mon\n# \n0 1 2\n1 3 4\n2\n3\n4\n", "0 1 2 3 4 : 0-1 0-2 1-3 1-4"),
        ("tree.adjlist", "0 1 2\n1 3 4\n", "0 1 2 3 4 : 0-1 0-2 1-3 1-4"),
        ("gaps.adjlist", "10 20\n20\n40\n", "10 20 40 : 10-20"),
        ("cycle.edges", "1 2 3\n2 3 1\n3 1 2\n", "1 2 3 : 1-2 2-3 3-1"),
        (
            "k4.multiline_adjlist",
            "# written by a script\n# GMT today\n# \n0 3\n1 {}\n2 {}\n3 {}\n1 2\n2 {}\n3 {}\n2 1\n3 {}\n3 0\n",
            "0 1 2 3 : 0-1 0-2 0-3 1-2 1-3 2-3",
        ),
        ("path.lgl", "# 0\n1\n# 1\n2\n# 2\n3\n", "0 1 2 3 : 0-1 1-2 2-3"),
        ("alone.lgl", "# a\n# b\n", "a b :"),
        ("path.metis", "% one\n4 2\n2\n1 4\n\n2\n", "1 2 3 4 : 1-2 2-4"),
        (
            "edge.gml",
            "graph [\n node [ id 0 ]\n node [ id 1 ]\n edge [ source 0 target 1 ]\n]\n",
            "0 1 : 0-1",
        ),
        (
            "grid.edgelist",
            "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n",
            "(0, 0) (0, 1) (1, 1) : (0, 0)-(0, 1) (0, 1)-(1, 1)",
        ),
        ("grid.csv", "(0, 0),(0, 1)\n(0, 1),(1, 1)\n", "(0, 0) (0, 1) (1, 1) : (0, 0)-(0, 1) (0, 1)-(1, 1)"),
        ("break.csv", "from,to\n\"a\nb\",c\nc,d\n", "a\\x0ab c d : a\\x0ab-c c-d"),
        ("group.graphml", group, "n0 n0::n0 n0::n1 n1 : n0::n0-n0::n1 n0::n1-n1"),
        (
            "y.graphml",
            "<graphml xmlns:y='y'><graph><node id='a'/><y:node id='b'/><node xmlns='z' id='c'/></graph></graphml>",
            "a :",
        ),
        ("showg.txt", "Graph 1, order 3.\n3 1\n1 3\n", "1 2 3 : 1-3"),
    ] {
        assert_eq!(show(read_within(name, text.as_bytes(), &[], Simple, &ample())), graph, "{name}");
        assert_eq!(
            show(read_within(&format!("{name}.gz"), &gzip(text), &[], Simple, &ample())),
            graph,
            "{name}"
        );
    }
    assert!(shown(group.replace("'group'", "'folder'"), &[], Simple).contains("may be hidden"));
}

#[test]
fn xml_is_in_the_encoding_that_it_declares() {
    let text = b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/><node id='\xe8'/></graph></graphml>";
    assert_eq!(shown(text, &[], Simple), "é è :");
    assert_eq!(shown(gzip(text), &[], Simple), "é è :");
}

#[test]
fn a_typed_code_may_have_its_header() {
    for code in [">>graph6<<Ch", ">>graph6<<Ch\n", ">>sparse6<<:Cdv"] {
        assert_eq!(show(Shape::of(&Call::new("g6", [code]).into(), Simple)), "0 1 2 3 : 0-1 1-2 2-3");
    }
    assert!(show(Shape::of(&Call::new("g6", [";w"]).into(), Simple)).contains("incremental sparse6"));
}

#[test]
fn repeats_and_directions_are_as_each_format_defines_them() {
    // Graphviz finds the same edges in the first two.
    let keys =
        "graph { a--b [key=1]; b--a [key=1]; a--b [key=2]; a--b; a--b--c [key=2]; edge [key=3]; c--d; c--d }";
    for (text, kind, graph) in [
        (keys, Looped, "a b c d : a-b a-b a-b b-c c-d c-d"),
        ("digraph { a->b [key=1]; b->a [key=1]; a->{b->b} [key=1] }", Directed, "a b : a-b b-a b-b"),
        ("1: 2 2 1\n2: 1 1\n", Looped, "1 2 : 1-2 1-2 1-1"),
        ("1: 2 2\n2:\n", Looped, "1 2 : 1-2 1-2"),
        ("1: 2\n2: 1 3\n3:\n", Directed, "1 2 3 : 1-2 2-1 2-3"),
        ("p edge 2 1\ne 1 2\ne 2 1\n", Looped, "1 2 : 1-2"),
        ("p edge 2 2\ne 1 2\ne 2 1\n", Looped, "1 2 : 1-2 2-1"),
        (
            "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n",
            Directed,
            "1 2 : 1-2 2-1 2-2",
        ),
        ("%%MatrixMarket matrix array integer general\n2 2\n0\n1\n0\n0\n", Directed, "1 2 : 2-1"),
        ("*Vertices 3\n*Arcslist\n1 2 3\n", Directed, "1 2 3 : 1-2 1-3"),
        (
            "graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] directed 1 ]",
            Directed,
            "1 2 : 2-1",
        ),
        (
            "<gexf><graph defaultedgetype='directed'><node id='a'/><node id='b'/><edge source='a' target='b' type='mutual'/></graph></gexf>",
            Directed,
            "a b : a-b b-a",
        ),
    ] {
        assert_eq!(shown(text, &[], kind), graph, "{text}");
    }
}

#[test]
fn what_is_not_one_whole_graph_is_refused() {
    let market = "%%MatrixMarket matrix coordinate pattern general\n";
    for (text, words) in [
        ("p hs 4 2\n1 2 3\n2 3 4\n", "hypergraph"),
        ("p tw 4 2\n1 2 3\n2 3 4\n", "line 2: there are more numbers"),
        ("p edge 4 1\ne 1 2 3 4\n", "line 2: there are more numbers"),
        ("1: 2\n2: 1\n\n1: 2\n2: 1\n", "line 4: the vertex \"1\" has a second row"),
        ("Graph 1, order 1.\n 0 : ;\nGraph 2, order 1.\n 0 : ;\n", "line 3: a second graph"),
        ("Graph 1, order 3.\n 0 : 1;\n 1 : 0;\n", "given as 3, but 2"),
        ("Graph 1, order 3.\n3 3\n0 1  1 2\n", "given as 3, but the file lists 2"),
        ("Graph 1, order 3.\n10\n1\n", "without -t"),
        ("#x\n# GMT x\n#\nNew York Hull\nHull\n", "\"York\" has no row"),
        ("#x\n# GMT x\n#\n0 2\n1 {}\n1 0\n", "line 4: 2 neighbours should follow"),
        (&format!("{market}2 3 1\n1 3\n"), "2 by 3"),
        (&format!("{market}2 2 3\n1 2\n2 1\n"), "should be 3 entries"),
        (&format!("{market}2 2 1\n0 1\n"), "line 3: there is no vertex 0"),
        (&format!("{market}2 2 1\n1 2\n"), "not symmetric"),
        ("%%MatrixMarket matrix coordinate complex hermitian\n1 1 0\n", "not the matrix of a graph"),
        ("graph [ node [ id 0 ]\nedge [ source 0 target 1 ] ]", "line 2: an edge ends at \"1\""),
        ("graph [ node [ id 0 ] node [ id 0 ] ]", "the same id"),
        ("graph [ node [ id 0 ]", "ends before"),
        ("graph [ ] graph [ ]", "a second graph"),
        ("graph [ node [ id 0 ] edge [ source 0 target 0 directed 1 ] ]", "differ"),
        ("*Vertices 2\n*Edges\n1 2\n*Arcs\n2 1\n", "line 5: edges and arcs are mixed"),
        ("*Vertices 2\n*Edges\n1 3\n", "line 3: there is no vertex 3"),
        ("from,to\na,5\" nail\nb,3\" nail\n", "line 2: a quote is not closed"),
        ("New York Hull {}\n", "3 cells before the dict"),
        ("a,b\nb,#N/A\n", "formula that fails"),
        ("{\"nodes\": []}", "JSON"),
        ("PK\x03\x04", "zip"),
        ("a,\x1b[32mb\x1b[0m\n", "colour"),
    ] {
        let message = shown(text, &[], Simple);
        assert!(message.contains(words), "{text}: {message}");
    }
    let packed = gzip("0 1\n1 2\n");
    assert!(shown(&packed[..packed.len() - 3], &[], Simple).contains("cut short"));
    assert_eq!(shown([packed, gzip("2 3\n")].concat(), &[], Simple), "0 1 2 3 : 0-1 1-2 2-3");
}
