use crate::{fed, json, run};

#[test]
fn bad_input_is_pointed_at() {
    for (text, fault, words) in [
        ("nim(1) + wytoff(1,2)", "wytoff", "did you mean `wythoff`?"),
        ("node_kayles(gird(3,3))", "gird", "did you mean `grid`?"),
        ("grid(3,3)", "grid(3,3)", "makes a graph"),
        ("node_kayles(nim(3))", "nim(3)", "a graph is needed"),
        ("nim(3,-4)", "-4", "cannot be negative"),
        ("nim([3,4])", "[3,4]", "put `*` before a list"),
        ("wythoff(3)", "wythoff(3)", "needs `b`"),
        ("wythoff(3,4,5)", "5", "at most 2 arguments"),
        ("wythoff(3,4,a=1)", "a=1", "given twice"),
        ("kayles(3,k=1)", "k=1", "no parameter `k`"),
        ("kayles('3')", "'3'", "not a string"),
        ("cram(5)", "5", "two sides"),
        ("cram('../...')", "'../...'", "equally long"),
        ("cram('.é')", "'.é'", "row 1, column 2"),
        ("chomp([2,3])", "[2,3]", "may not increase"),
        ("chomp(3,0)", "0", "poisoned"),
        ("0*chomp([])", "[]", "poisoned"),
        ("node_kayles(cycle(2))", "2", "at least 3"),
        ("node_kayles(graph(2,[(0,2)]))", "[(0,2)]", "no vertex 2"),
        ("node_kayles(graph(2,[(1,1)]))", "graph(2,[(1,1)])", "loop"),
        ("node_kayles(graph(10**9,[]))", "10**9", "at most"),
        ("node_kayles(cycle(9),chosen=[8,0])", "chosen=[8,0]", "adjacent"),
        ("node_kayles(path(9),chosen=[1,1])", "chosen=[1,1]", "twice"),
        ("nim(9**9**9)", "9**9**9", "bits"),
    ] {
        let (code, object) = json(&["solve", text]);
        let (error, place) =
            (&object["error"], |end: &str| object["error"]["span"][end].as_u64().unwrap() as usize);
        assert_eq!(
            (code, object["position"].as_str(), error["kind"].as_str()),
            (2, Some(text), Some("input")),
            "{text}"
        );
        assert_eq!(text.chars().take(place("end")).skip(place("start")).collect::<String>(), fault, "{text}");
        assert!(error["message"].as_str().unwrap().contains(words), "{text}: {error}");
        let ran = run(&["solve", text]);
        assert!(
            ran.code == 2 && ran.out.is_empty() && ran.err.contains(words) && ran.err.contains('^'),
            "{text}: {}",
            ran.err
        );
    }
}

#[test]
fn bad_options_exit_2() {
    for options in [
        &["--threads", "0"][..],
        &["--memory", "lots"],
        &["--timeout", "-1"],
        &["--moves", "some"],
        &["--batch", "-"],
    ] {
        assert_eq!(run(&[&["solve", "nim(1)"], options].concat()).code, 2, "{options:?}");
    }
    let ran = run(&["solve", "--batch", "no such file"]);
    assert!(ran.code == 2 && ran.err.contains("no such file"), "{}", ran.err);
}

#[test]
fn a_batch_reads_the_same_however_it_was_saved() {
    let clean = "nim(3,4)\ncram(\"../.#\")\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = fed(&["solve", "--batch", "-"], clean.as_bytes()).out;
    assert_eq!(expected.lines().count(), 2);
    for bytes in
        [windows.as_bytes(), &utf16, clean.trim_end().as_bytes(), clean.replace('\n', "\r").as_bytes()]
    {
        assert_eq!(fed(&["solve", "--batch", "-"], bytes).out, expected);
    }
}

#[test]
fn mangled_positions_never_crash() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scraps = [
        "(", ")", ",", "[", "]", "\"", "-", "0", "9", "**", "*", "+", "é", "\u{1b}", "=", "/", "#", "10**30",
        "path(3)", "2**64",
    ];
    let mut lines =
        vec!["(".repeat(20_000), "nim(*range(10**12))".into(), format!("nim({}1)", "-".repeat(100_000))];
    for _ in 0..2000 {
        let spec = rng.choice(grundy_games::all_games()).unwrap();
        let mut text: Vec<String> =
            (spec.sample)(&mut |most| rng.u64(0..=most)).to_string().chars().map(String::from).collect();
        for _ in 0..rng.u8(1..3) {
            let place = rng.usize(1..text.len());
            text.splice(place..place + rng.usize(0..2), [rng.choice(scraps).unwrap().to_owned()]);
        }
        lines.push(text.concat());
    }
    let (args, input) = (
        ["solve", "--batch", "-", "--timeout", "20ms", "--memory", "64M", "--moves", "one"],
        lines.join("\n"),
    );
    assert_eq!(fed(&[&args[..], &["--json"]].concat(), input.as_bytes()).objects().len(), lines.len());
    let ran = fed(&[&args[..], &["--misere"]].concat(), input.as_bytes());
    assert!(ran.code == 3 && !ran.err.contains('\u{1b}') && !ran.err.contains("panicked"));
}

#[test]
fn pasted_text_and_another_letter_case_read_the_same() {
    let clean = "cram(\"../.#\") + node_kayles(grid(2,3))\nnim(5-2, 4)\n";
    let pasted = "# it’s mine\nCram(“../.#”) +\u{a0}NODE_KAYLES(Grid(2,3)) # a sum\n\u{feff}\u{200b}Nim(5−2,\u{2009}4)\n";
    assert_eq!(
        fed(&["solve", "--batch=-"], pasted.as_bytes()).out,
        fed(&["solve", "--batch=-"], clean.as_bytes()).out
    );
    for [pasted, clean] in [
        [["table", "CRAM(b)", "b=“../..”"], ["table", "cram(b)", "b='../..'"]],
        [["period", "Kayles(n)", "--json"], ["period", "kayles(n)", "--json"]],
        [["kernels", "Cycle(6)", "--both-ways"], ["kernels", "cycle(6)", "--both-ways"]],
    ] {
        let (pasted, clean) = (run(&pasted), run(&clean));
        assert_eq!((pasted.code, pasted.out.to_lowercase()), (0, clean.out.to_lowercase()), "{}", pasted.err);
    }
    let (_, object) = json(&["solve", "nim(“é”)"]);
    assert_eq!(object["error"]["span"], serde_json::json!({"start": 4, "end": 7}));

    let rules = "def Word(s):\n    “““It’s a game.”””\n\u{a0}\u{a0}\u{a0}\u{a0}if s != ‘’:\n        yield Word(s[1:])\n";
    assert_eq!(
        json(&["solve", "word('abc')", "--rules", &crate::rules::file("pasted.py", rules)]).1["value"],
        1
    );
    let graph = crate::rules::file("pasted.dot", "graph { “a b” -- “c” -- “d” }");
    assert_eq!(json(&["solve", &format!("node_kayles(read({graph:?}))")]).1["value"], 2);
    assert_eq!(fed(&["contest", "bit-tennis-2"], b"# sample\n2 2# N, X\n\n1 2 # the end").out, "Julia\n");
}

#[test]
fn a_caret_that_looks_like_a_power_gets_a_note() {
    let ran = run(&["solve", "nim(2^10)"]);
    assert!(ran.out.contains("nim(8)") && ran.err.contains("write 2**10"), "{}", ran.err);
    assert!(run(&["table", "nim(n)", "n=1..10^6"]).err.contains("write 10**6"));
    assert!(fed(&["solve", "--batch=-"], b"nim(1)\nnim(10^18)").err.contains("line 2: 10^18 is XOR"));
    assert_eq!(run(&["check", "nim(a,b)", "a=0..3", "b=0..3", "--equals", "a^b"]).err, "");
}
