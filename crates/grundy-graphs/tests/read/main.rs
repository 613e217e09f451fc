//! Files as people save them: each gives its graph, or a message that says what to do.

mod budgets;
mod doubts;
mod formats;
mod ranges;

use std::io::Write;

use flate2::write::GzEncoder;
use grundy_core::{Budget, Call, Contents, Data, Limits, Result, Scope};
use grundy_graphs::Kind::{self, Directed, Looped, Simple};
use grundy_graphs::Shape;

type Options<'a> = &'a [(&'static str, Data)];

fn ample() -> Budget {
    Budget::new(Limits::with_memory(1 << 31))
}

fn read_within(name: &str, bytes: &[u8], options: Options, kind: Kind, budget: &Budget) -> Result<Shape> {
    let file = &|_: &str| {
        Ok(Contents { bytes: bytes.to_vec(), lease: budget.empty_lease(), budget: budget.clone() })
    };
    let call =
        options.iter().fold(Call::new("read", [name]), |call, (name, data)| call.with(name, data.clone()));
    Shape::within(Scope { file, ..Scope::EMPTY }, &call.into(), kind)
}

fn read(bytes: &[u8], options: Options, kind: Kind) -> Result<Shape> {
    read_within("file.txt", bytes, options, kind, &ample())
}

/// The vertices in their order and the edges as listed, by name; or the error.
fn show(shape: Result<Shape>) -> String {
    let shape = match shape {
        Ok(shape) => shape,
        Err(error) => return error.to_string(),
    };
    let (graph, name) = (shape.listed().unwrap(), |v: usize| shape.label(v).to_string().replace('"', ""));
    let edges = graph.edges.iter().map(|&(u, v)| format!("{}-{}", name(u), name(v)));
    (0..graph.order).map(name).chain([":".into()]).chain(edges).collect::<Vec<_>>().join(" ")
}

fn shown(text: impl AsRef<[u8]>, options: Options, kind: Kind) -> String {
    show(read(text.as_ref(), options, kind))
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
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
        ",0,1\n0,0,1\n1,1,2\n2,2,3\n",
        "0 1 0,5\n1 2 1,5\n2 3 2,5\n",
        "4\n0100\n1010\n0101\n0010\n",
        "0100\n1010\n0101\n0010\n",
        "#script.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n0 1\n1 2\n2 3\n3\n",
        "#script.py\n# GMT today\n# \n0 1\n1 {}\n1 1\n2 {'weight': 3}\n2 1\n3 {}\n3 0\n",
        "0 1\n1 {}\n1 1\n2 {}\n2 1\n3 {}\n3 0\n",
        "0: [1]\n1: [0, 2]\n2: [1, 3]\n3: [2]\n",
        "\nGraph 1, order 4.\n  0 : 1;\n  1 : 0 2;\n  2 : 1 3;\n  3 : 2;\n",
        "4\n  0 : 1;\n  1 : 0\n  2;\n  2 : 1 3;\n  3 : 2;\n",
        "\nGraph 1, order 4.\n  0 : 1;\n  1 : 2;\n  2 : 3;\n  3 : ;\n",
        "\nGraph 1, order 4.\n4 3\n0 1  1 2  2 3\n",
        "4 3\n0 1  1 2\n2 3\n",
        "\nGraph 1, order 4.\n0100\n1010\n0101\n0010\n",
        "\nGraph 1, order 4.\n0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
        "Creator \"x\"\ngraph\n[\n # ids\n node [ id 3 ] node [ id 0 label \"x\" ] node [ id 1 label \"x\" ]\n\
         edge [ source 0 target 1 ] edge [ source 1 target 2 ] edge [ target 3 source 2 ] node [ id 2 ]\n]\n",
    ];
    let from_1 = [
        "1, 2\n2, 3\n3, 4\n",
        "sep=;\nFrom;To\n1;2\n2;3\n3;4\n",
        "u v\n1 2\n2 3\n3 4\n",
        "\"1\",\"2\"\n\"2\", \"3\"\n3,4\n",
        "4 3\n1 2 9\n2 3 9\n3 4 9\n",
        "c a path\np edge 4 3\ne 1 2\ne 2 3\nc more\ne 3 4\n",
        "p tw 4 3\n1 2\n2 3\n3 4\n",
        "1 2 1\n2 3 1\n3 4 1\n",
        "1 2 5\n2 3 7\n3 4 6\n",
        "1: 2\n2: 1 3\n3: 2 4\n4: 3\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n% a path\n4 4 3\n2 1\n3 2\n4 3\n",
        "%%MatrixMarket matrix coordinate real general\n4 4 6\n2 1 -1\n1 2 -1\n3 2 .5\n2 3 .5\n4 3 2\n3 4 2\n",
        "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n1\n0\n",
        "*Vertices 4\n*Edges\n1 2\n2 3\n3 4\n",
        "% a path\n*Network p\n*vertices 4\n1 \"x\"\n*Arcs\n*Edgeslist\n1 2\n2 3\n3 4\n",
        "*Vertices 4\n*Matrix\n0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
    ];
    let named = [
        "a b\nb c\nc d # last\n",
        "a,b # first\nb,c\nc,d # last\n",
        "'a' 'b'\n'b' 'c'\n'c' 'd'\n",
        "a: b\nb: a, c\nc: b, d\nd: c\n",
        "source,target,note\na,b,\"two\n# lines, and\n\nmore\"\nb,c,\nc,d,x\n",
        "*Vertices 4\n1 \"a\" 0.1 0.2\n2 b\n3 c\n4 d\n*Edges\n1 2 1.0\n2 3\n3 4\n",
        "graph [ node [ id 7 label \"a\" graphics [ id 1 ] ] node [ id 1 label \"&#98;\" ] node [ id 2 label \"c\" ]\n\
         node [ id 3 label \"d\" ] edge [ source 7 target 1 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]",
        "<gexf><graph defaultedgetype='undirected'><nodes><node id='a'/><node id='b'/><node id='c'/><node id='d'/></nodes>\
         <edges><edge source='a' target='b'/><edge source='b' target='c'/><edge source='c' target='d'/></edges></graph></gexf>",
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
        for bytes in [
            text.as_bytes(),
            windows.as_bytes(),
            &utf16,
            &gzip(&windows),
            text.replace('\n', "\r").as_bytes(),
        ] {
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
        "#x\n# GMT x\n#\n0 1 2\n1 2\n2\n",
        "0 2\n1 {}\n2 {}\n1 0\n2 0\n",
        "1: 2 3\n2: 1\n3: 1\n",
        "Graph 1, order 3.\n 0 : 1\n 2;\n 1 : 0;\n 2 : 0;\n",
        "Graph 1, order 3.\n3 2\n0 1  0 2\n",
        "3\n011\n100\n100\n",
        "1\n3 2\n2 3\n1\n1\n",
        "from,to\n#é,\"b\nc\" # d\n(0, 1),é # 1\n",
        "# 0\n1 2\n# 1\n2\n",
        "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1\n",
        "*Vertices 2\n1 \"é\"\n2 b\n*Edges\n1 2\n",
        "graph [ node [ id 0 label \"é\" ] edge [ source 0 target 0 ] ]",
    ];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut bytes = rng.choice(samples).unwrap().as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (place, new) = (rng.usize(..=bytes.len()), *rng.choice(b"01 ,\n\"{}(<-a#:;'").unwrap());
            let end = bytes.len().min(place + rng.usize(..6));
            bytes.splice(place..end, rng.bool().then_some(new));
        }
        let formats =
            ["matrix", "edges", "adjlist", "multiline_adjlist", "lgl", "metis", "showg", "pajek", "mtx"];
        let options = [
            ("header", rng.bool().into()),
            ("comments", rng.bool().into()),
            ("format", (*rng.choice(&formats).unwrap()).into()),
        ];
        let options: Vec<_> = options.into_iter().filter(|_| rng.u8(..4) == 0).collect();
        if let Ok(shape) = read(&bytes, &options, Looped) {
            let graph = shape.listed().unwrap();
            assert!(graph.edges.iter().all(|&(u, v)| u.max(v) < graph.order));
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
