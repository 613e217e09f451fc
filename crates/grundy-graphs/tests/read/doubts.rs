//! Files that may be meant in two ways are refused, and the advice leads to each graph. Their ordinary kin are read.

use grundy_core::Data;
use grundy_graphs::Kind::{Directed, Looped, Simple};

use crate::shown;

/// Each row is a file, an option that its error names, and the graph with that option.
fn assert_asked(rows: &[(&str, &'static str, Data, &str)]) {
    for (text, option, value, graph) in rows {
        let message = shown(text, &[], Simple);
        assert!(message.contains(&format!("{option}={value}")), "{text}: {message}");
        assert_eq!(shown(text, &[(option, value.clone())], Simple), *graph, "{text}");
    }
}

fn assert_read(rows: &[(&str, &str)]) {
    for (text, graph) in rows {
        assert_eq!(shown(text, &[], Simple), *graph, "{text}");
    }
}

#[test]
fn a_row_that_starts_as_a_comment_may_be_an_edge() {
    let tags = "source,target\n#rust,#go\n#go,alice\nalice,bob\nbob,#rust\n";
    let (yes, no) = (|| Data::Bool(true), || Data::Bool(false));
    assert_asked(&[
        (tags, "comments", no(), "#rust #go alice bob : #rust-#go #go-alice alice-bob bob-#rust"),
        (tags, "comments", yes(), "alice bob #rust : alice-bob bob-#rust"),
        (
            "#red #green\n#green blue\nblue #white\n",
            "comments",
            no(),
            "#red #green blue #white : #red-#green #green-blue blue-#white",
        ),
        ("#a #b\n#b #c\nx y\ny z\n", "comments", yes(), "x y z : x-y y-z"),
        ("#a #b\n#b #c\n", "comments", no(), "#a #b #c : #a-#b #b-#c"),
        ("from,to\na,b\n# old,new\n", "comments", yes(), "a b : a-b"),
        ("ann bob\nbob cy\n#rust ann\n", "comments", no(), "ann bob cy #rust : ann-bob bob-cy #rust-ann"),
        ("a b\nb c\n%d a\n", "comments", no(), "a b c %d : a-b b-c %d-a"),
        (",#a,b\n#a,0,1\nb,1,0\n", "comments", no(), "#a b : #a-b"),
        (
            "from,to\na,Unit # A\nb,Unit # B\n",
            "comments",
            no(),
            "a Unit # A b Unit # B : a-Unit # A b-Unit # B",
        ),
        ("from,to\na,Unit # A\nb,Unit # B\n", "comments", yes(), "a Unit b : a-Unit b-Unit"),
        ("a,b\nb,c\nc,a # 3 miles\n", "comments", no(), "a b c a # 3 miles : a-b b-c c-a # 3 miles"),
    ]);
    // With comments=False, the first line would be an edge too.
    let message = shown("# tags\n#red blue\nblue #red\n", &[], Simple);
    assert!(message.contains("line 2") && message.contains("remove the comments"), "{message}");
    assert_eq!(
        shown("# tags\n\"#red\" blue\nblue \"#red\"\n", &[], Simple),
        "#red blue : #red-blue blue-#red"
    );
}

#[test]
fn ordinary_comments_are_comments() {
    assert_read(&[
        ("# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n1\t2\n", "0 1 2 : 0-1 1-2"),
        ("#source target\n#nodes 3\n0 1\n#0 2\n# 2 0\n1 2 # last\n#####\n", "0 1 2 : 0-1 1-2"),
        ("% sym unweighted\n% 2 3 3\n1 2\n%1 3\n// the end\n2 3\n", "1 2 3 : 1-2 2-3"),
        ("# 3\n0 1\n1 2\n", "0 1 2 : 0-1 1-2"),
        ("# 0\n0 1\n# 1\n1 2\n", "0 1 2 : 0-1 1-2"),
        ("#my graph\na b\n#a c\nb c\n", "a b c : a-b b-c"),
        ("# towns, and roads\nfrom,to\na,b\n# the north\nb,c\n", "a b c : a-b b-c"),
        ("1,2 # 5 miles, or so\n2,3 # 6 miles\n", "1 2 3 : 1-2 2-3"),
        ("# who uses which tag\nann #rust\nbob #rust\n", "ann #rust bob : ann-#rust bob-#rust"),
        (
            "source,target\r\nHull,Flat # 4\r\nYork,Flat # 5\r\nHull,York\r\n",
            "Hull Flat # 4 York Flat # 5 : Hull-Flat # 4 York-Flat # 5 Hull-York",
        ),
    ]);
}

#[test]
fn rows_that_each_start_with_a_new_vertex_may_be_lists() {
    let (cycle, lists) = ("1 2 5\n2 1 3\n3 2 4\n4 3 5\n5 4 1\n", || Data::from("adjlist"));
    let complete = "0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n";
    assert_asked(&[
        (cycle, "format", lists(), "1 2 3 4 5 : 1-2 1-5 2-3 3-4 4-5"),
        (cycle, "format", "edges".into(), "1 2 3 4 5 : 1-2 2-1 3-2 4-3 5-4"),
        ("0 1 2\n1 3 4\n2 5 6\n3\n4\n5\n6\n", "format", lists(), "0 1 2 3 4 5 6 : 0-1 0-2 1-3 1-4 2-5 2-6"),
        ("0 1 2\n1 3 4\n2 5 6\n", "format", lists(), "0 1 2 3 4 5 6 : 0-1 0-2 1-3 1-4 2-5 2-6"),
        ("0 1 2\n1\n2\n", "format", lists(), "0 1 2 : 0-1 0-2"),
        ("a b c d\nb c\n", "format", lists(), "a b c d : a-b a-c a-d b-c"),
        (complete, "format", lists(), "0 1 2 3 : 0-1 0-2 0-3 1-2 1-3 2-3"),
        ("a: b c\nb: d\n", "format", lists(), "a b c d : a-b a-c b-d"),
        ("0 2\n1\n2\n1 1\n2\n2 0\n", "format", "multiline_adjlist".into(), "0 1 2 : 0-1 0-2 1-2"),
        ("# 0\n1\n# 1\n2\n# 2\n3\n", "format", "lgl".into(), "0 1 2 3 : 0-1 1-2 2-3"),
        ("# 0\n1 2\n# 1\n2 3\n", "format", "lgl".into(), "0 1 2 : 0-1 1-2"),
        ("4 4\n2 4\n1 3\n2 4\n1 3\n", "format", "metis".into(), "1 2 3 4 : 1-2 1-4 2-3 3-4"),
        ("1: 2 3\n2: 1\n3:\n", "directed", false.into(), "1 2 3 : 1-2 1-3"),
        ("from,to\na,b c\nb,c\n", "vertices", "listed".into(), "a b c b c : a-b c b-c"),
    ]);
    assert_read(&[
        ("1 2 3\n1 3 2\n2 3 1\n", "1 2 3 : 1-2 1-3 2-3"),
        ("1 2 3.0\n2 3 1.0\n3 4 2.0\n", "1 2 3 4 : 1-2 2-3 3-4"),
        ("u v weight\n1 2 3\n2 3 1\n3 1 2\n", "1 2 3 : 1-2 2-3 3-1"),
    ]);
    let counted = "3\n0 1 2\n1 0\n2 0\n";
    assert!(shown(counted, &[("format", lists())], Simple).contains("header=True"));
    assert_eq!(shown(counted, &[("format", lists()), ("header", true.into())], Simple), "0 1 2 : 0-1 0-2");
}

#[test]
fn a_judges_further_lines_do_not_make_the_counts_an_edge() {
    let (yes, star) = (|| Data::Bool(true), "1 2 3 4 : 1-2 1-3 1-4");
    assert_asked(&[
        ("1\n4 3\n1 2\n1 3\n1 4\n", "header", yes(), star),
        ("1\n4 3\n1 2\n1 3\n1 4\n", "header", false.into(), "1 2 3 4 : 4-3 1-2 1-3 1-4"),
        ("4 3\n1 2\n1 3\n1 4\n1\n", "header", yes(), star),
        ("4 3\n2\n1 2\n1 3\n1 4\n", "header", yes(), star),
        ("4\n3\n1 2\n1 3\n1 4\n", "header", yes(), star),
        ("4 3 1\n1 2 9\n1 3 9\n1 4 9\n", "header", yes(), star),
        ("5 4\n10 20\n20 30\n30 40\n40 50\n", "header", yes(), "10 20 30 40 50 : 10-20 20-30 30-40 40-50"),
        ("3\n10 20\n20 30\n", "header", yes(), "10 20 30 : 10-20 20-30"),
        ("3\na b\nb c\n", "header", yes(), "a b c : a-b b-c"),
    ]);
    for (text, words) in [
        ("4 3\n1 2\n1 3\n1 4\n2 3\n", "remove any line"),
        ("4 3\n1 2\n1 3\n1 4\n2\n2 3\n3 4\n", "remove any line"),
        ("2\n3 2\n1 2\n2 3\n4 1\n1 4\n", "the number of graphs"),
        ("2\n3\n1 2\n2 3\n4\n1 2\n1 3\n1 4\n", "may count something"),
        ("0,1\na,b\nb,c\n", "may be a header"),
    ] {
        for options in [&[][..], &[("vertices", "listed".into())]] {
            let message = shown(text, options, Simple);
            assert!(message.contains(words), "{text}: {message}");
        }
    }
    assert!(shown("4 3\n1 2\n1 3\n1 4\n2 3\n", &[("header", yes())], Simple).contains("given as 3"));
    assert_read(&[
        ("1\n2\n3\n4\n1 2\n2 3\n", "1 2 3 4 : 1-2 2-3"),
        ("2 1\n2 3\n3 4\n", "1 2 3 4 : 2-1 2-3 3-4"),
    ]);
}

#[test]
fn listing_the_vertices_makes_no_other_format_an_edge_list() {
    for text in [
        "5 4\n10 20\n20 30\n30 40\n40 50\n",
        "*Vertices 4\n*Edges\n1 2\n2 3\n3 4\n",
        "# 0\n1\n# 1\n2\n# 2\n3\n",
        "4\n0100\n1010\n0101\n0010\n",
        "1 First\n2 Second\n#\n1 2\n",
        "0 -> 1\n1 -> 2\n",
        "LEDA.GRAPH\nvoid\nvoid\n-2\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n",
    ] {
        assert!(!shown(text, &[], Simple).contains("listed"), "{text}");
        assert!(crate::read(text.as_bytes(), &[("vertices", "listed".into())], Simple).is_err(), "{text}");
    }
}

#[test]
fn cells_and_columns_that_can_be_taken_in_two_ways() {
    let listed = || Data::from("listed");
    assert_asked(&[
        ("a,x b\nb a,x\n", "separator", " ".into(), "a,x b : a,x-b b-a,x"),
        (
            "Hull,New York\nHull,St Ives\n",
            "separator",
            ",".into(),
            "Hull New York St Ives : Hull-New York Hull-St Ives",
        ),
        ("0 00\n0 01\n0 1\n", "vertices", listed(), "0 00 01 1 : 0-00 0-01 0-1"),
        ("(0, 1) (1, 2)\n", "vertices", listed(), "(0, 1) (1, 2) : (0, 1)-(1, 2)"),
        (",0,1,2\n0,0,1,5\n1,1,2,5\n2,2,3,1\n", "format", "edges".into(), "0 1 2 3 : 0-1 1-2 2-3"),
        (",0,1\n0,0,1\n1,1,2\n", "format", "edges".into(), "0 1 2 : 0-1 1-2"),
        ("ann bob\n1 2\n2 3\n", "header", true.into(), "1 2 3 : 1-2 2-3"),
        ("Roads,,2024\nfrom,to,miles\na,b,1\n", "header", true.into(), "a b : a-b"),
    ]);
    assert_read(&[
        ("Room 1,Room 2\nRoom 2,Room 3\n", "Room 1 Room 2 Room 3 : Room 1-Room 2 Room 2-Room 3"),
        ("01 02\n02 03\n", "1 2 3 : 1-2 2-3"),
        ("a,x b {}\n", "a,x b : a,x-b"),
    ]);
    assert!(shown("\"V1\" \"V2\"\n\"1\" 2 3\n\"2\" 3 4\n", &[], Simple).contains("may number the rows"));
    assert!(shown("graph a {}\n", &[], Simple).contains("format=\"edges\""));
    let zero = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 0\n2 1 1\n";
    assert!(shown(zero, &[], Directed).contains("entries=\"weights\""));
    assert_eq!(shown(zero, &[("entries", "weights".into())], Directed), "1 2 : 1-2 2-1");
    assert_eq!(shown(zero, &[("entries", "counts".into())], Directed), "1 2 : 2-1");
    assert!(shown("0 0 1\n0 1 1\n1 1 1\n", &[], Looped).contains("format=\"edges\""));
}

#[test]
fn ordinary_comments_and_names_with_colons_are_no_other_format() {
    let films = "Alien: Covenant,Fassbender\nX-Men: First Class,Fassbender\n";
    let graph = "Alien: Covenant Fassbender X-Men: First Class : Alien: Covenant-Fassbender X-Men: First Class-Fassbender";
    assert_asked(&[(films, "format", "edges".into(), graph)]);
    assert_read(&[(&format!("source,target\n{films}"), graph)]);
    for text in [
        "# source,target\n0,1\n1,2\n",
        "# edges\n0;1\n1;2\n",
        "//my graph\n0 1\n1 2\n",
        "%nodes 3\n0 1\n1 2\n",
    ] {
        assert_read(&[(text, "0 1 2 : 0-1 1-2")]);
    }
}
