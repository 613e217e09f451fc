//! One suite for every game of the registry. On small positions it holds each symmetry, split, reduction, theorem
//! and solver to the oracle, in both conventions.

mod answers;
mod certificates;
mod cluster;
mod definitions;
mod hooks;
#[path = "../common/memory_log.rs"]
mod memory_log;
mod one_log;
mod pool;
mod shake;
mod stored;
mod theorems;
mod truth;

use fastrand::Rng;
use grundy_core::Spec;
use grundy_games::all_games;

use self::truth::Truth;

/// Every game, or those that `GRUNDY_GAMES` lists with commas between them.
fn games() -> Vec<&'static Spec> {
    let Ok(names) = std::env::var("GRUNDY_GAMES") else { return all_games().to_vec() };
    names.split(',').map(|name| grundy_games::game_named(name).expect("the name of a game")).collect()
}

fn sample(spec: &Spec, rng: &mut Rng) -> String {
    (spec.sample)(&mut |most| rng.u64(0..=most)).to_string()
}

fn each_sample(seed: u64, count: usize, mut check: impl FnMut(&str, &mut Truth, &mut Rng)) {
    for spec in games() {
        let (mut truth, mut rng) = (Truth::default(), Rng::with_seed(seed));
        (0..count).for_each(|_| check(&sample(spec, &mut rng), &mut truth, &mut rng));
    }
}

fn each_sum(seed: u64, count: usize, mut check: impl FnMut(&str, &mut Truth, &mut Rng)) {
    let (mut truth, mut rng) = (Truth::default(), Rng::with_seed(seed));
    for _ in 0..count {
        // A misère sum is searched whole, so the numbers of positions of its parts multiply.
        let (mut terms, mut allowance) = (Vec::new(), 1500u64);
        // Now and then all parts are tame, which has a rule of its own.
        let (wanted, tame) = (rng.usize(2..=3), rng.u8(0..3) == 0);
        while terms.len() < wanted {
            let (term, copies) = (
                sample(
                    if rng.bool() { rng.choice(games()) } else { rng.choice(all_games().to_vec()) }.unwrap(),
                    &mut rng,
                ),
                [1, 1, 1, 1, 0, 2, 2, 3][rng.usize(..8)],
            );
            let summand = &truth::parse(&term)[0];
            if (!tame || summand.game.tame_kind().is_some())
                && let left @ 1.. = allowance / truth::positions(&term).saturating_pow(copies)
            {
                terms.push(if copies == 2 && rng.bool() {
                    format!("{term} + {term}")
                } else {
                    format!("{copies}*{term}")
                });
                allowance = left;
            }
        }
        check(&terms.join(" + "), &mut truth, &mut rng);
    }
}

#[test]
fn names_are_distinct_and_examples_are_answered() {
    let mut names: Vec<&str> = all_games().iter().map(|spec| spec.name).collect();
    // A constructor may make things of several kinds.
    let constructors = grundy_games::all_constructors()
        .iter()
        .flat_map(|constructors| (constructors.all)())
        .map(|constructor| constructor.name);
    names.extend(constructors.collect::<std::collections::BTreeSet<_>>());
    names.extend(grundy_lang::BUILTINS);
    assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    for spec in all_games() {
        assert!(
            spec.example.starts_with(spec.name) && spec.forms.iter().all(|form| form.starts_with(spec.name))
        );
        assert!(
            grundy::solve(&spec.example.parse().unwrap(), &grundy::Query::new()).unwrap().value.is_some()
        );
    }
}

#[test]
fn positions_and_their_options_print_as_what_they_are() {
    each_sample(1, 40, |text, truth, _| {
        let summands = truth::parse(text);
        assert_eq!(summands[0].game.call().to_string(), text);
        let options = truth::options(&summands);
        for convention in truth::CONVENTIONS {
            let values: Vec<u64> =
                options.iter().map(|option| truth.value(&truth::text(option), convention)).collect();
            let mex = (0..).find(|value| !values.contains(value)).unwrap();
            let expected = if values.is_empty() { convention.terminal_value().into() } else { mex };
            assert_eq!(truth.value(text, convention), expected, "{text} in {convention} play");
        }
    });
}

#[test]
fn splits_symmetries_reductions_and_vector_code_keep_the_options() {
    each_sample(2, 30, hooks::check);
}

#[test]
fn theorems_agree_with_the_oracle_and_all_are_tried() {
    theorems::check_all(3, 150);
}

#[test]
fn every_solver_agrees_with_the_oracle() {
    each_sample(4, 40, answers::check);
}

#[test]
fn sums_agree_with_the_oracle() {
    each_sum(5, 250, answers::check);
}

#[test]
fn pools_of_workers_agree_with_the_oracle() {
    let mut jobs = 0;
    each_sample(10, 8, |text, truth, rng| jobs += cluster::check(text, truth, rng));
    each_sum(11, 40, |text, truth, rng| jobs += cluster::check(text, truth, rng));
    assert!(jobs > 1000, "{jobs}");
}

fn prove_and_tamper(seed: u64, samples: usize, sums: usize, changes: usize) {
    let (mut proofs, mut refused, mut accepted) = (0, 0, 0);
    let mut check = |text: &str, truth: &mut Truth, rng: &mut Rng| {
        if truth::parse(text).iter().all(|summand| summand.game.is_short()) {
            let counts = certificates::check(text, changes, truth, rng);
            (proofs, refused, accepted) = (proofs + 4, refused + counts[0], accepted + counts[1]);
        }
    };
    each_sample(seed, samples, &mut check);
    each_sum(seed, sums, &mut check);
    println!(
        "{proofs} certificates; of their changed copies {refused} were refused, and {accepted} were still true"
    );
    assert!(refused > proofs && accepted > 0);
}

fn stop_and_resume(seed: u64, samples: usize, sums: usize) {
    let (mut positions, mut stops) = (0, 0);
    let mut check = |text: &str, truth: &mut Truth, rng: &mut Rng| {
        (positions, stops) = (positions + 1, stops + shake::check(text, truth, rng))
    };
    each_sample(seed, samples, &mut check);
    each_sum(seed, sums, &mut check);
    println!("{positions} positions in five runs each, of which {stops} were stopped");
    assert!(stops > positions / 4);
}

#[test]
fn every_answer_has_a_certificate_and_no_false_claim_is_accepted() {
    prove_and_tamper(14, 4, 30, 6);
}

#[test]
fn numbered_parts_have_the_same_words_in_whatever_order_they_are_met() {
    certificates::check(
        "2*star_silver_dollar([],[2,1,11])",
        0,
        &mut Truth::default(),
        &mut Rng::with_seed(1),
    );
}

#[test]
fn stops_and_lost_records_change_no_answer() {
    stop_and_resume(15, 12, 80);
}

fn ask_one_log(seed: u64, samples: usize, sums: usize) {
    let mut log = one_log::OneLog::new();
    each_sample(seed, samples, |text, truth, rng| log.ask(text, truth, rng));
    each_sum(seed, sums, |text, truth, rng| log.ask(text, truth, rng));
    let (mut truth, mut rng) = (Truth::default(), Rng::with_seed(seed));
    (0..sums).for_each(|_| log.ask(&one_log::modular_graph(&mut rng), &mut truth, &mut rng));
    let facts = log.check_facts(&mut truth, &mut rng);
    assert!(facts > 10 * samples, "{facts}");
}

#[test]
fn many_questions_share_one_log_and_each_saved_fact_is_true_of_its_name() {
    ask_one_log(18, 16, 80);
}

#[test]
#[ignore = "slow tier"]
fn many_more_questions_of_one_log() {
    ask_one_log(19, 150, 1000);
}

#[test]
#[ignore = "slow tier"]
fn many_more_certificates() {
    prove_and_tamper(16, 40, 400, 20);
}

#[test]
#[ignore = "slow tier"]
fn many_more_stops() {
    stop_and_resume(17, 100, 600);
}

#[test]
#[ignore = "slow tier"]
fn many_more_hooks_and_theorems() {
    each_sample(6, 200, hooks::check);
    theorems::check_all(7, 1000);
}

#[test]
#[ignore = "slow tier"]
fn many_more_answers() {
    each_sample(8, 200, answers::check);
    each_sum(9, 2500, answers::check);
}

#[test]
#[ignore = "slow tier"]
fn many_more_pools() {
    each_sample(12, 100, |text, truth, rng| _ = cluster::check(text, truth, rng));
    each_sum(13, 500, |text, truth, rng| _ = cluster::check(text, truth, rng));
}
