use serde_json::Value as Json;

use crate::json;

const CLASSES: [&str; 8] =
    ["sg_decreasing", "pet", "strongly_miserable", "miserable", "tame", "domestic", "forced", "returnable"];

/// The classes that hold, as a letter or a dash each. Every witness is checked against `solve`.
fn classes(position: &str) -> String {
    let (code, object) = json(&["classify", position]);
    assert_eq!(code, 0, "{object}");
    let check = |witness: &Json| {
        let solve = |options: &[&str]| {
            json(&[&["solve", witness["position"].as_str().unwrap(), "--method", "plain"], options].concat())
                .1["value"]
                .clone()
        };
        assert_eq!(
            (&solve(&[]), &solve(&["--misere"])),
            (&witness["value"], &witness["misere"]),
            "{position}: {witness}"
        );
    };
    let letter = |(class, letter): (&str, char)| {
        let verdict = &object["classes"][class];
        [&verdict["witness"], &verdict["option"]]
            .into_iter()
            .filter(|witness| !witness.is_null())
            .for_each(check);
        assert_eq!(verdict["holds"] == true, verdict["witness"].is_null());
        if verdict["holds"] == true { letter } else { '-' }
    };
    CLASSES.into_iter().zip("gpsmtdfr".chars()).map(letter).collect()
}

#[test]
fn the_games_of_the_literature_are_in_their_classes() {
    for (position, expected) in [
        ("exact_nim(5,5,5,k=2)", "gpsmtdfr"),
        ("compound(nim(1,1),nim(1),edges=[[0,1]])", "gpsmtdfr"),
        ("f_wythoff(12,13)", "-psmtd-r"),
        ("max_welter(7,8,9)", "-psmtd-r"),
        ("nim(3,3,3,3)", "---mtdfr"),
        ("nim(2) + nim(3)", "---mtdfr"),
        ("wythoff(9,9)", "---mtd-r"),
        ("r_wythoff(12,13)", "---mtd-r"),
        ("fibonacci_nim(21,1)", "---mtd-r"),
        ("welter(5,7,8,9)", "---mtd-r"),
        ("silver_dollar(5,7,8,9)", "---mtd-r"),
        ("proper_nim(4,4,4)", "---mtd-r"),
        ("moore_nim(3,3,3,3,k=2)", "---mtd-r"),
        ("exact_nim(4,4,4,4,k=2)", "---mtd-r"),
        ("star_nim([9],[9])", "---mtd-r"),
        ("exact_nim(4,4,4,4,4,k=2)", "--------"),
        ("star_nim([7],[7],[7])", "--------"),
        // No move changes the number of tokens, so it takes two starts to meet a witness against every class.
        ("sharing_nim(0,0,18)", "-------r"),
        ("sharing_nim(0,0,20)", "----td--"),
        ("imark(200,S=[1],D=[2,3])", "--------"),
    ] {
        assert_eq!(classes(position), expected, "{position}");
    }
}

#[test]
fn a_game_too_large_to_walk_gets_what_theorems_say() {
    assert_eq!(classes("nim(10**30)"), "gpsmtdfr");
    let (code, object) = json(&["classify", "wythoff(10**18,10**18)"]);
    assert_eq!(
        (code, &object["classes"]["tame"]["holds"], &object["classes"]["pet"]["holds"]),
        (3, &Json::Bool(true), &Json::Null)
    );
}
