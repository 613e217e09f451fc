//! No file that the program writes takes the place of an input, or of a file of another kind.

use std::fs;

use crate::{folder_of, run_in};

#[test]
fn inputs_and_files_of_another_kind_are_left_whole() {
    let folder = folder_of(&["late.py"]);
    let path = |name: &str| folder.path().join(name);
    let graph = "grundy certificate 1\ngrundy x 2\n";
    for (name, text) in [
        ("g", graph),
        ("empty.py", ""),
        ("empty.svg", ""),
        ("notes", "my notes"),
        ("a.png", "<svg/>"),
        ("a.svg", "<html><svg/></html>"),
    ] {
        fs::write(path(name), text).unwrap();
    }
    assert_eq!(run_in(folder.path(), &["solve", "nim(3)", "--checkpoint=saved"]).code, 0);
    for (args, name) in [
        (&["solve", "late(5)", "--rules=late.py", "--certificate=late.py"][..], "late.py"),
        (&["solve", "nim(3)", "--rules=empty.py", "--certificate=./empty.py"], "empty.py"),
        (&["solve", "nim(3)", "--rules=empty.py", "--checkpoint=empty.py"], "empty.py"),
        (&["solve", "--batch=empty.py", "--checkpoint=empty.py"], "empty.py"),
        (&["solve", "node_kayles(read('g',format='edges',header=False))", "--certificate=g"], "g"),
        (&["solve", "nim(3)", "--checkpoint=saved", "--certificate=saved"], "saved"),
        (&["solve", "nim(3)", "--certificate=notes"], "notes"),
        (&["plot", "nim(n)", "n=0..3", "-o", "a.png"], "a.png"),
        (&["plot", "nim(n)", "n=0..3", "-o", "a.svg"], "a.svg"),
        (&["plot", "nim(n)", "n=0..3", "-o", "empty.svg", "--rules=empty.svg"], "empty.svg"),
    ] {
        let (before, ran) = (fs::read(path(name)).unwrap(), run_in(folder.path(), args));
        assert!(ran.code == 2 && ran.err.contains("left as it is"), "{args:?}: {}", ran.err);
        assert_eq!(fs::read(path(name)).unwrap(), before, "{args:?}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 8);
}

#[test]
fn an_empty_file_and_one_of_the_same_kind_are_replaced() {
    let folder = folder_of(&[]);
    for (command, name) in
        [(&["solve", "--certificate"][..], "proof"), (&["plot", "-o"], "a.png"), (&["plot", "-o"], "a.svg")]
    {
        let path = folder.path().join(name);
        fs::write(&path, "").unwrap();
        let written = [3, 4].map(|n| {
            let question = if command[0] == "solve" {
                vec![format!("nim({n})")]
            } else {
                vec!["nim(n)".into(), format!("n=0..{n}")]
            };
            let ran = run_in(
                folder.path(),
                &[command, &[name], &Vec::from_iter(question.iter().map(String::as_str))].concat(),
            );
            assert_eq!(ran.code, 0, "{}", ran.err);
            fs::read(&path).unwrap()
        });
        assert!(!written[0].is_empty() && written[0] != written[1]);
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_followed() {
    let folder = folder_of(&["late.py", "shadow.proof"]);
    for (target, code) in [("late.py", 2), ("shadow.proof", 0)] {
        let link = folder.path().join(format!("{target}.link"));
        std::os::unix::fs::symlink(target, &link).unwrap();
        assert_eq!(
            run_in(folder.path(), &["solve", "nim(3)", "--certificate", link.to_str().unwrap()]).code,
            code
        );
        assert!(link.is_symlink() && fs::read_to_string(&link).unwrap().contains("nim(3)") == (code == 0));
    }
}
