//! Periods, quotients and genera of heap games.

use serde_json::{Value as Json, json};

use super::{json, run};

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn octal(code: &str) -> String {
    format!("octal(n,code={code:?})")
}

fn fields(object: &Json, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| object[name].to_string()).collect()
}

fn check_periods(slow: bool) -> usize {
    let rows = rows(include_str!("../data/periods.tsv")).filter(|row| (row[1].len() > 7) == slow);
    let check = |row: &Vec<&str>| {
        let (code, found) = json(&["period", &octal(row[0]), "--timeout", "30m"]);
        assert_eq!(
            fields(&found, &["preperiod", "period", "saltus", "proved"]),
            [row[1], row[2], "0", "true"],
            "{}",
            row[0]
        );
        assert_eq!(code, 0);
    };
    rows.inspect(check).count()
}

#[test]
fn the_known_periods_are_proved() {
    assert_eq!(check_periods(false), 45);
}

#[test]
#[ignore = "slow tier"]
fn the_longest_periods_are_proved() {
    assert_eq!(check_periods(true), 4);
}

#[test]
fn a_period_with_a_saltus_says_how_it_is_known() {
    for (family, expected) in [
        ("all_but(n,S=[2,3])", ["0", "4", "2", "true", "\"all_but/period\""]),
        ("laskers_nim(n)", ["1", "4", "4", "true", "\"lasker/value\""]),
        (&octal("0.8"), ["1", "3", "1", "true", "\"octal/austin\""]),
        (&octal("0.9C"), ["28", "36", "16", "true", "\"octal/austin\""]),
        (&octal("0.28"), ["1", "53", "16", "true", "\"octal/austin\""]),
        (&octal("0.3F"), ["0", "6", "3", "false", "null"]),
    ] {
        let (code, found) = json(&["period", family, "n=0..900"]);
        assert_eq!(
            (code, fields(&found, &["preperiod", "period", "saltus", "proved", "by"])),
            (0, expected.map(String::from).into())
        );
    }
}

#[test]
fn a_game_with_no_period_reports_what_it_has() {
    for (family, mask, count, last) in
        [(&*octal("0.6"), 0x1EE, 1583, 20627), ("grundys_game(n)", 0xFE, 1273, 82860)]
    {
        let (code, found) = json(&["period", family, "n=0..100000"]);
        assert_eq!((code, &found["period"], &found["range"]), (1, &Json::Null, &json!([0, 100_000])));
        assert_eq!(found["rare"], json!({"mask": mask, "parity": false, "count": count, "last": last}));
    }
    let (_, found) = json(&["period", &octal("0.14"), "n=0..200000"]);
    assert_eq!(found["largest"], json!({"value": 78, "heap": 181_308}));
    let (code, found) = json(&["period", &octal("0.6"), "--memory", "3M"]);
    assert!(
        code == 3 && found["error"]["kind"] == "budget" && found["range"][1].as_u64() > Some(1000),
        "{found}"
    );
}

#[test]
fn the_known_quotients_are_found() {
    for row in rows(include_str!("../data/quotients.tsv")) {
        let (code, found) = json(&["quotient", &octal(row[0]), &format!("n=0..{}", row[1])]);
        assert_eq!(
            (code, fields(&found, &["order", "p_portion"])),
            (0, vec![row[2].into(), row[3].into()]),
            "{row:?}"
        );
    }
}

#[test]
fn the_solved_games_have_their_misere_periods() {
    for (code, expected) in [
        ("0.75", [8, 2, 8]),
        ("0.34", [12, 8, 7]),
        ("0.53", [16, 9, 21]),
        ("0.123", [20, 5, 5]),
        ("0.144", [30, 10, 12]),
        ("0.152", [34, 48, 25]),
        ("0.71", [36, 6, 3]),
        ("0.77", [40, 12, 71]),
        ("0.15", [42, 10, 66]),
        ("0.115", [42, 14, 92]),
    ] {
        let (_, found) = json(&["quotient", &octal(code)]);
        assert_eq!(
            fields(&found, &["order", "period", "preperiod"]),
            expected.map(|number| number.to_string()),
            "{code}"
        );
    }
}

/// The exponents of a word in at most 26 letters.
fn exponents(word: &str) -> [u32; 26] {
    let mut exponents = [0; 26];
    for (place, letter) in word.char_indices().filter(|letter| letter.1.is_ascii_lowercase()) {
        let power = word[place + 1..]
            .strip_prefix('^')
            .map(|rest| rest.split(char::is_alphabetic).next().unwrap().parse().unwrap());
        exponents[letter as usize - 'a' as usize] = power.unwrap_or(1);
    }
    exponents
}

/// With nothing but what is printed, a reader can count the elements and tell who wins.
#[test]
fn a_presentation_gives_the_order_and_the_outcomes() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (code, last) in [("0.123", 12), ("0.77", 27), ("0.07", 26), ("0.6", 13), ("0.35", 8), ("0.9", 9)] {
        let (_, found) = json(&["quotient", &octal(code), &format!("n=0..{last}")]);
        let list = |name: &str| found[name].as_array().unwrap().iter();
        let word = |word: &Json| exponents(word.as_str().unwrap());
        let relations: Vec<_> = list("relations").map(|pair| (word(&pair[0]), word(&pair[1]))).collect();
        let times = |a: [u32; 26], b: [u32; 26]| {
            let mut product: [u32; 26] = std::array::from_fn(|i| a[i] + b[i]);
            while let Some((left, right)) =
                relations.iter().find(|(left, _)| (0..26).all(|i| left[i] <= product[i]))
            {
                product = std::array::from_fn(|i| product[i] - left[i] + right[i]);
            }
            product
        };
        let (mut elements, heaps) = (vec![[0; 26]], list("heaps").map(word).collect::<Vec<_>>());
        for (place, &heap) in (0..found["order"].as_u64().unwrap() as usize)
            .flat_map(|place| heaps.iter().map(move |heap| (place, heap)))
        {
            let product = times(elements[place], heap);
            elements.extend((!elements.contains(&product)).then_some(product));
        }
        assert_eq!(found["order"], elements.len(), "{code}");
        let sums: Vec<Vec<usize>> = (0..60)
            .map(|_| (0..3).map(|part| rng.usize(..=last.min([last, 12, 8][part]))).collect())
            .collect();
        let text = |sum: &Vec<usize>| {
            sum.iter().map(|heap| format!("octal({heap},code={code:?})")).collect::<Vec<_>>().join("+") + "\n"
        };
        let args = ["solve", "--batch", "-", "--misere", "--outcome", "--method", "search", "--json"];
        let answers = super::fed(&args, sums.iter().map(text).collect::<String>().as_bytes()).objects();
        assert_eq!(answers.len(), sums.len());
        for (sum, answer) in sums.iter().zip(answers) {
            let element = sum.iter().fold([0; 26], |product, &heap| times(product, heaps[heap]));
            assert_eq!(
                list("p_elements").any(|losing| word(losing) == element),
                answer["outcome"] == "P",
                "{code} {sum:?}"
            );
        }
    }
}

#[test]
fn a_quotient_that_does_not_close_is_reported_up_to_the_last_heap_that_did() {
    let (code, found) = json(&["quotient", "dawsons_kayles(n)", "n=0..40", "--memory", "150K"]);
    assert!(code == 3 && found["error"]["kind"] == "budget", "{found}");
    let (_, whole) = json(&["quotient", "dawsons_kayles(n)", &format!("n=0..{}", found["max_heap"])]);
    assert!(found["max_heap"].as_u64() > Some(20) && found["relations"] == whole["relations"], "{found}");
    for family in ["cram(2,n)", "kayles(2*n)", "subtraction(9,S=[1,n])", "wythoff(a,n)"] {
        let ran = run(&["quotient", family, "n=1..5"]);
        assert!(ran.code == 2 && ran.err.contains("one heap of a heap game"), "{family}: {}", ran.err);
    }
}

fn genera(positions: &[String], method: &str) -> Vec<Json> {
    let args = ["solve", "--batch", "-", "--misere", "--genus", "--json", "--method", method];
    super::fed(&args, positions.join("\n").as_bytes()).objects()
}

#[test]
fn genera_and_forms_are_the_published_ones() {
    for (game, expected) in [
        ("nim", "0^120 1^031 2^20 3^31 4^46"),
        ("kayles", "0^120 1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046"),
        ("dawsons_kayles", "0^120 0^120 1^031 1^031 2^20 0^120 3^31 1^031 1^031 0^120 3^1431 3^31 2^0520"),
    ] {
        let heaps: Vec<_> = (0..expected.split(' ').count()).map(|heap| format!("{game}({heap})")).collect();
        for method in ["auto", "plain"] {
            let found: Vec<_> = genera(&heaps, method)
                .iter()
                .map(|found| found["genus"].as_str().unwrap().to_owned())
                .collect();
            assert_eq!(found.join(" "), expected);
        }
    }
    for (position, genus, form) in [
        ("nim(1,1)", "0^120", Some("0")),
        ("nim(2,2)", "0^02", Some("{2,3}")),
        ("kayles(5)", "4^146", Some("{1,2,3,{2,3}}")),
        ("grundys_game(13)", "3^1431", Some("{1,2,{2,3}}")),
        ("nim(12)", "12^12,14", Some("12")),
        ("nim(10**9)", "1000000000^1000000000,1000000002", None),
    ] {
        let (_, found) = json(&["solve", position, "--misere", "--genus"]);
        assert_eq!((found["genus"].as_str(), found["form"].as_str()), (Some(genus), form));
    }
}

#[test]
fn a_genus_is_the_misere_values_with_heaps_of_two_added() {
    let heaps = [
        "kayles(33)",
        "kayles(25) + kayles(9)",
        "grundys_game(18)",
        "cram(3,4)",
        "wythoff(3,5)",
        "laskers_nim(7) + nim(5)",
    ];
    let positions = heaps.map(String::from);
    for ((position, auto), by_form) in
        heaps.iter().zip(genera(&positions, "auto")).zip(genera(&positions, "search"))
    {
        assert_eq!(auto["genus"], by_form["genus"], "{position}");
        let exponents = auto["genus"].as_str().unwrap().split_once('^').unwrap().1;
        let exponents: Vec<_> = if exponents.contains(',') {
            exponents.split(',').collect()
        } else {
            exponents.split_inclusive(|_| true).collect()
        };
        for (twos, exponent) in exponents.iter().chain(&exponents[exponents.len() - 2..]).enumerate() {
            let (_, found) = json(&[
                "solve",
                &format!("{position} + {twos}*nim(2)"),
                "--misere",
                "--method",
                "search",
                "--moves",
                "none",
            ]);
            assert_eq!(found["value"].to_string(), *exponent, "{position} with {twos}");
        }
    }
}
