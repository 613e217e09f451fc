use crate::{fed, json, run, scratch};

#[test]
fn a_certificate_proves_what_was_answered() {
    let (_folder, path) = scratch();
    let rules = crate::rules::file("proved.py", RULES);
    for args in [
        &["node_kayles(grid(3,4))"][..],
        &["cram(3,4) + 3*kayles(5) + 2*cram(9,9)", "--outcome"],
        &["cram(3,3) + nim(2)", "--misere"],
        &["0"],
        &["0", "--misere"],
        &["host(5) + 2*host(3)", "--rules", &rules],
        &["host(4)", "--rules", &rules, "--misere"],
        &["duel(9)", "--rules", &rules],
    ] {
        let (code, answer) = json(&[&["solve", "--certificate", &path, "--strict"], args].concat());
        let (verdict, proof) = json(&["verify", "--strict", &path]);
        assert_eq!(
            (code, verdict, &proof["claims"]),
            (0, 0, &answer["certificate"]["claims"]),
            "{answer} {proof}"
        );
        ["position", "convention", "value", "outcome"]
            .iter()
            .for_each(|field| assert_eq!(proof[field], answer[field]));
        assert_eq!(proof["trusted"].to_string().contains("proved.py"), args.contains(&"--rules"));
    }
}

const RULES: &str = "
def host(n):
    for k in range(n):
        yield host(k) + kayles(n - k) + cram(2, k)

def duel(n):
    if n == 4:
        return LOSS
    for k in range(max(n - 3, 0), n):
        yield duel(k)

def circle(n):
    yield circle((n + 1) % 3)
";

#[test]
fn a_certificate_says_what_it_trusts_and_strict_refuses_hooks() {
    let (_folder, path) = scratch();
    assert_eq!(run(&["solve", "cram(3,13)", "--certificate", &path]).code, 0);
    let ran = run(&["verify", &path]);
    assert!(ran.code == 0 && ran.out.contains("reductions"), "{}", ran.out);
    assert_eq!(run(&["verify", "--strict", &path]).code, 1);
    let relabelled = std::fs::read_to_string(&path).unwrap().replace("trusts forms cram/1", "trusts moves");
    assert_eq!(fed(&["verify", "--strict", "-"], relabelled.as_bytes()).code, 1);
    let ran = fed(&["play", "--certificate", &path], "1\n".repeat(40).as_bytes());
    assert!(ran.out.ends_with("The engine wins.\n"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_changed_certificate_is_refused_with_the_cause() {
    let (_folder, path) = scratch();
    let rules = crate::rules::file("changed.py", RULES);
    run(&["solve", "host(4)", "--rules", &rules, "--certificate", &path, "--strict"]);
    let good = std::fs::read_to_string(&path).unwrap();
    let windows = format!("\u{feff}# a proof\n{good}").replace('\n', " \r\n\r\n");
    assert_eq!(
        fed(
            &["verify", "-", "--rules", &rules],
            &Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes))
        )
        .code,
        0
    );
    let other = crate::rules::file("other.py", RULES.replace("n == 4", "n == 5"));
    assert_eq!(run(&["verify", &path, "--rules", &other]).code, 1);
    for (text, code, words) in [
        (good.replace("cram(2, k)", "cram(3, k)"), 1, "not proved"),
        (good.replace("\"host(4)\"", "\"host(5)\""), 1, "does not follow"),
        (good.replace("normal", "misere"), 1, "not proved"),
        (good[..good.trim_end().rfind('\n').unwrap()].into(), 1, "shown to"),
        (good.clone() + "@77 = 0\n", 1, "no move from an earlier claim"),
        (good.clone() + "@7x = 0\n", 1, "expected a claim"),
        (good.replace("certificate 2", "certificate 3"), 2, "format version 3"),
        (good.replace("trusts moves", "trusts forms host/7"), 2, "`host/7`, which is no normal form"),
        (good.replace("trusts moves", "trusts hooks"), 1, "expected `trusts moves|forms"),
        (RULES.into(), 2, "no certificate"),
    ] {
        let ran = fed(&["verify", "-"], text.as_bytes());
        assert!(
            ran.code == code && (ran.out.clone() + &ran.err).contains(words),
            "{words}: {}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn claims_cannot_rest_on_each_other_in_a_circle() {
    let rules = r#"rules ["r.py","def g(n):\n    yield g(1 - n)\n"]"#;
    let head = format!(
        "grundy certificate 1\n{rules}\nposition \"g(0)\"\nconvention normal\ntrusts moves\nvalue = 0\nterm = 0\n"
    );
    let ran = fed(&["verify", "-"], format!("{head}@2,10b4 = 0\n@2,11b4 != 0\n").as_bytes());
    assert!(ran.code == 1 && ran.out.contains("claims g(1) != 0, but no option"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_failed_proof_leaves_the_old_file_and_no_other() {
    let (folder, path) = scratch();
    let rules = crate::rules::file("circle.py", RULES);
    let old = b"grundy certificate 1\nold";
    std::fs::write(&path, old).unwrap();
    for (args, code) in [
        (&["nim(10**18)"][..], 3),
        (&["cram(10,10)", "--timeout", "200ms"], 3),
        (&["circle(0)", "--rules", &rules, "--loopy"], 2),
    ] {
        let ran = run(&[&["solve", "--certificate", &path], args].concat());
        assert!(
            ran.code == code && ran.out.contains("outcome") && ran.err.contains("no certificate is written"),
            "{}",
            ran.err
        );
        assert_eq!(
            (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            (old.to_vec(), 1)
        );
    }
}

#[test]
fn the_engine_wins_every_game_from_a_certificate() {
    let ((_folder, path), mut rng) = (scratch(), fastrand::Rng::with_seed(1));
    for args in [
        &["node_kayles(petersen(5,2))"][..],
        &["cram(3,4) + kayles(4) + 2*nim(3)", "--outcome"],
        &["cram(3,3) + kayles(3)", "--misere"],
        &["chomp(3,4)"],
    ] {
        run(&[&["solve", "--certificate", &path, "--strict"], args].concat());
        for _ in 0..4 {
            let typed = String::from_iter(
                (0..300).map(|_| ["1\n", "1\n", "2\n", "3\n", "5\n", "undo\n", "hint\n"][rng.usize(..7)]),
            );
            let ran = fed(&["play", "--certificate", &path], typed.as_bytes());
            assert!(
                ran.out.ends_with("The engine wins.\n") && !ran.out.contains("simpler sums"),
                "{}{}",
                ran.out,
                ran.err
            );
        }
    }
    assert_eq!(run(&["play", "chomp(3,5)", "--certificate", &path]).code, 2);
}

#[test]
fn a_certificate_that_hides_a_built_in_game_says_so_first() {
    let path = crate::data("cases/shadow.proof");
    for ran in
        [run(&["verify", &path]), run(&["verify", &path, "--json"]), run(&["play", "--certificate", &path])]
    {
        let (warning, position) =
            (ran.out.find("`cram`, which hides the built-in game"), ran.out.find("cram(6,7)"));
        assert!(warning.is_some() && warning < position, "{}{}", ran.out, ran.err);
    }
    assert_eq!(crate::json(&["verify", &path]).1["hides"][0], "cram");
}
