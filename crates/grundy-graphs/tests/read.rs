//! Files as people save them: each gives its graph, or a message that says what to do.

use grundy_core::{Budget, Call, Contents, Data, Limits, Result, Scope};
use grundy_graphs::Kind::{self, Directed, Looped, Simple};
use grundy_graphs::Shape;

fn read(bytes: &[u8], options: &[(&'static str, Data)], kind: Kind) -> Result<Shape> {
    let budget = Budget::new(Limits::with_memory(1 << 32));
    let file = &|_: &str| {
        Ok(Contents { bytes: bytes.to_vec(), lease: budget.empty_lease(), budget: budget.clone() })
    };
    let call = options
        .iter()
        .fold(Call::new("read", ["file.txt"]), |call, (name, data)| call.with(name, data.clone()));
    Shape::within(Scope { file, ..Scope::EMPTY }, &call.into(), kind)
}

/// The vertices in their order and the edges as listed, by name; or the error.
fn shown(text: impl AsRef<[u8]>, options: &[(&'static str, Data)], kind: Kind) -> String {
    let shape = match read(text.as_ref(), options, kind) {
        Ok(shape) => shape,
        Err(error) => return error.to_string(),
    };
    let (graph, name) = (shape.listed().unwrap(), |v: usize| shape.label(v).to_string().replace('"', ""));
    let edges = graph.edges.iter().map(|&(u, v)| format!("{}-{}", name(u), name(v)));
    (0..graph.order).map(name).chain([":".into()]).chain(edges).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_form_of_a_path_gives_that_path() {
    let from_0 = [
        "0 1\n1 2\n2 3",
        "# a path\n\n0\t1\n1\t2\n2\t3\n\n",
        "0 1 {}\n1 2 {'weight': 2, 'color': 'red'}\n2 3 {}\n",
        "0.0e+00 1.0e+00\n1.0 2.0\n2 3\n",
        "0;1;0,5\n1;2;7\n2;3;1\n;;\n",
        ",source,target\n0,0,1\n1,1,2\n2,2,3\n",
        "4\n0 1\n1 2\n2 3\n",
        "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
        "4\n0.0,1.0,0.0,0.0\n1.0,0.0,1.0,0.0\n0.0,1.0,0.0,1.0\n0.0,0.0,1.0,0.0\n",
        "0,1,2,3\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n",
        ">>graph6<<Ch\n",
        ":Cdv\n",
        "graph { 3; 2; 0 -- 1 -- 2 -- 3 }",
    ];
    let from_1 = [
        "1, 2\n2, 3\n3, 4\n",
        "sep=;\nFrom;To\n1;2\n2;3\n3;4\n",
        "u v\n1 2\n2 3\n3 4\n",
        "\"1\",\"2\"\n\"2\", \"3\"\n3,4\n",
        "4 3\n1 2 9\n2 3 9\n3 4 9\n",
        "c a path\np edge 4 3\ne 1 2\ne 2 3\nc more\ne 3 4\n",
        "p tw 4 3\n1 2\n2 3\n3 4\n",
    ];
    let named = [
        "a b\nb c\nc d # last\n",
        "```csv\na,b\nb,c\nc,d\n```\n",
        "My graph\nTarget,Label,Source\nb,x,a\nc,,b\nd,y,c\n",
        "one,other,weight\na,b,1\nb,c,2\nc,d,3\n",
        ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n",
        "a b c d\na 0 1 0 0\nb 1 0 1 0\nc 0 1 0 1\nd 0 0 1 0\n",
        "a 0 1 0 0\nb 1 0 1 0\nc 0 1 0 1\nd 0 0 1 0\n",
        "a;b;c;d\n0;1;0;0\n1;0;1;0\n0;1;0;1\n0;0;1;0\n",
        "/* x */ strict Graph \"G\" { rankdir=LR; node [label=<<b>x</b>>]\n a:n -- \"b\" [label=\"]\\\"\"]; b -- a\n subgraph s { b -- c } c -- {d} }",
        "<?xml version='1.0'?>\n<graphml><graph edgedefault='undirected'><node id='a'><data><node id='x'/></data></node>\
         <node id='&#98;'/><edge source='a' target='b'/><edge source='b' target='c'/><node id='c'/><node id='d'/>\
         <edge source='c' target='d'/></graph></graphml>",
    ];
    let groups = [
        (&from_0[..], "0 1 2 3 : 0-1 1-2 2-3"),
        (&from_1, "1 2 3 4 : 1-2 2-3 3-4"),
        (&named, "a b c d : a-b b-c c-d"),
    ];
    for (text, graph) in groups.iter().flat_map(|(texts, graph)| texts.iter().map(move |text| (text, graph)))
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, text.replace('\n', "\r").as_bytes()] {
            assert_eq!(shown(bytes, &[], Simple), *graph, "{text}");
        }
    }
}

#[test]
fn a_file_with_two_readings_names_the_option_that_decides() {
    let (yes, no) = (Data::Bool(true), Data::Bool(false));
    for (text, option, value, graph) in [
        ("0 1\n1 3\n", "vertices", 4.into(), "0 1 2 3 : 0-1 1-3"),
        ("0 1\n1 3\n", "vertices", "listed".into(), "0 1 3 : 0-1 1-3"),
        ("0 1\n1 0\n", "format", "matrix".into(), "0 1 : 0-1"),
        ("0 1\n1 0\n", "format", "edges".into(), "0 1 : 0-1 1-0"),
        ("3 2\n1 2\n1 3\n", "header", yes.clone(), "1 2 3 : 1-2 1-3"),
        ("3 2\n1 2\n1 3\n", "header", no.clone(), "1 2 3 : 3-2 1-2 1-3"),
        ("x y\na b\nb c\n", "header", yes.clone(), "a b c : a-b b-c"),
        ("x y\na b\nb c\n", "header", no.clone(), "x y a b c : x-y a-b b-c"),
        ("4 2\n1 2 7\n2 3 7\n", "first", 1.into(), "1 2 3 4 : 1-2 2-3"),
        ("1 2\n2 3\nend\n", "vertices", "listed".into(), "1 2 3 end : 1-2 2-3"),
        ("ann bob\nann Bob\n", "vertices", "listed".into(), "ann bob Bob : ann-bob ann-Bob"),
        ("digraph { a -> b }", "directed", no.clone(), "a b : a-b"),
        ("0 1 1\n0 0 0\n0 0 0\n", "directed", no.clone(), "0 1 2 : 0-1 0-2"),
    ] {
        let message = shown(text, &[], Simple);
        assert!(message.contains(&format!("{option}={value}")), "{text}: {message}");
        assert_eq!(shown(text, &[(option, value)], Simple), graph);
    }
}

#[test]
fn the_kind_decides_between_edges_and_arcs_and_all_that_is_listed_is_kept() {
    let matrix = "1 1 0\n1 0 1\n0 1 0\n";
    assert_eq!(shown(matrix, &[], Looped), "0 1 2 : 0-0 0-1 1-2");
    assert_eq!(shown(matrix, &[], Directed), "0 1 2 : 0-0 0-1 1-0 1-2 2-1");
    assert!(shown(matrix, &[], Simple).contains("no loop"));
    assert_eq!(shown("1 2\n2 1\n1 2\n3 3\n4\n", &[], Directed), "1 2 3 4 : 1-2 2-1 1-2 3-3");
    assert_eq!(shown("p sp 3 1\na 2 1 5\n", &[], Directed), "1 2 3 : 2-1");
    assert_eq!(shown("digraph { {a b} -> {c -> d} }", &[], Directed), "a b c d : c-d a-c a-d b-c b-d");
    let doubled = ",a,b\na,0,2\nb,2,0\n";
    assert!(shown(doubled, &[], Looped).contains("entries="));
    assert_eq!(shown(doubled, &[("entries", "counts".into())], Looped), "a b : a-b a-b");
    // The examples of McKay's description of the codes.
    assert_eq!(shown(":Fa@x^", &[], Simple), "0 1 2 3 4 5 6 : 0-1 0-2 1-2 5-6");
    assert_eq!(shown("&DI?AO?", &[], Directed), "0 1 2 3 4 : 0-2 0-4 3-1 3-4");
}

#[test]
fn faults_are_named_with_their_lines() {
    let deep = format!("graph {}", "{".repeat(100_000));
    for (text, words) in [
        ("1,2\n#N/A,3\n", "line 2"),
        ("# nothing\n", "empty"),
        ("p edge 1000000000000 1\n", "line 1: a graph that is read has at most 20000000 vertices"),
        ("p edge 3 99999999999999999999999\n", "at most 20000000 edges"),
        ("p edge 3 2\ne 1 2\n", "given as 2, but the file lists 1"),
        ("p edge 3 1\ne 1 4\n", "line 2: there is no vertex 4"),
        ("0 1\n1 18446744073709551615\n", "no line has 2"),
        (":~~~~~~~~\n", "at most 20000000 vertices"),
        ("Ch\nC~\n", "line 2: a second graph"),
        ("0 1 2\n1 2\n2 3\n3\n", "line 2: there are 2 cells"),
        ("(0, 1)\n(1, 2)\n", "bracket"),
        ("a -> b\nb -> c\n", "line 1"),
        ("a,b\nb,c\nc d\n", "line 3"),
        ("0 1 0 0\n1 0 1 0\n0 1 0\n0 0 1 0\n", "line 3: there are 3 cells"),
        (",a,b,c\nb,0,1,0\na,1,0,0\nc,0,0,0\n", "line 2: the row is named"),
        ("graph {\n a -> b }", "line 2"),
        ("graph { a-1 -- b }", "needs quotes"),
        ("graph { a -- b", "the end of the file"),
        (&deep, "nest"),
        (
            "<graphml><graph>\n<edge source='a' target='b'/></graph></graphml>",
            "line 2: an edge ends at \"a\"",
        ),
        ("<graphml><graph><node id='a'/>", "ends before"),
        ("0\0 \x001\0", "not text"),
    ] {
        let message = shown(text, &[], Simple);
        assert!(message.contains(words), "{text:.40}: {message}");
    }
}

#[test]
fn a_long_list_is_read_past_the_limits_of_other_graphs() {
    let text: String = (1..200_000).map(|v| format!("{} {v}\n", v / 2)).collect();
    let shape = read(text.as_bytes(), &[], Directed).unwrap();
    assert!(shape.listed().unwrap().edges.iter().copied().eq((1..200_000).map(|v| (v / 2, v))));
}

#[test]
fn damaged_files_never_panic() {
    let samples = [
        "4 3\n1 2\n2 3\n3 4\n",
        "source,target\n\"é\",b\nb,c {}\n",
        ",a,b\na,0,1\nb,1,0\n",
        "0 1 0\n1 0 1\n0 1 0\n",
        "p edge 2 1\ne 1 2\n",
        "graph { a -- {\"é\" <b>} [x=1] }",
        "<graphml><graph><node id='é'/></graph></graphml>",
        ":Fa@x^",
    ];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..6000 {
        let mut bytes = rng.choice(samples).unwrap().as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (place, new) = (rng.usize(..=bytes.len()), *rng.choice(b"01 ,\n\"{<-a").unwrap());
            let end = bytes.len().min(place + rng.usize(..6));
            bytes.splice(place..end, rng.bool().then_some(new));
        }
        let options =
            [("header", rng.bool().into()), ("format", "matrix".into()), ("format", "edges".into())];
        let options: Vec<_> = options.into_iter().nth(rng.usize(..6)).into_iter().collect();
        if let Ok(shape) = read(&bytes, &options, Looped) {
            let graph = shape.listed().unwrap();
            assert!(graph.edges.iter().all(|&(u, v)| u.max(v) < graph.order));
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
