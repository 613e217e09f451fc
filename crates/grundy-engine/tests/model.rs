//! Model-checks a bucket of the shared table: every interleaving, and every stale value that the orderings allow.

#[path = "../src/search/table/bucket.rs"]
mod bucket;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bucket::{Bucket, COST, EXACT, Entry, plain_bits};
use loom::sync::atomic::{AtomicU64, fence};

const NOTE: u64 = u32::MAX as u64;

/// Each of its words tells it from the other keys.
fn key<const SLOTS: usize>(number: u32) -> Entry {
    let low_bits = (u128::from(number) * 0x1_0000_0001) & !(u128::MAX << plain_bits(SLOTS));
    Entry::with_low_bits::<SLOTS>(u64::from(number) << 32, low_bits)
}

/// A key's value is its number. Says whether it filled an empty slot.
fn write<const SLOTS: usize>(bucket: &Bucket, number: u32, cost: u32) -> bool {
    bucket::write::<SLOTS>(bucket, key::<SLOTS>(number), NOTE, number << 8 | EXACT | cost)
}

fn value<const SLOTS: usize>(bucket: &Bucket, sought: Entry) -> Option<u32> {
    Some(bucket::read::<SLOTS>(bucket, sought, NOTE)).filter(|&note| note != 0).map(|note| note >> 8)
}

/// Runs `work` on a bucket that holds the keys from 1 to `filled`, of which 1 is the cheapest.
fn model<const SLOTS: usize>(filled: usize, work: impl Fn(Arc<Bucket>) + Send + Sync + 'static) {
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = runs.clone();
    loom::model(move || {
        // Loom keeps few stores to a word, so the threads get a fresh copy.
        let first: Bucket = std::array::from_fn(|_| AtomicU64::new(0));
        (1..=filled as u32)
            .for_each(|number| _ = write::<SLOTS>(&first, number, if number > 1 { COST } else { 0 }));
        counter.fetch_add(1, Relaxed);
        work(Arc::new(first.each_ref().map(|word| AtomicU64::new(word.load(Relaxed)))));
    });
    println!("{SLOTS} slots: {} executions", runs.load(Relaxed));
    assert!(runs.load(Relaxed) > 1);
}

/// Key 9 replaces key 1. A reader looks for one of them, or for a key that has some words of each.
fn replaced<const SLOTS: usize>() {
    let [old, new] = [1, 9].map(key::<SLOTS>);
    let mixed =
        [Entry { word: old.word, ..new }, Entry { word: new.word, ..old }].map(|sought| (sought, None));
    for (sought, own) in
        [(old, Some(1)), (new, Some(9))].into_iter().chain(mixed.into_iter().filter(|_| SLOTS < 8))
    {
        model::<SLOTS>(SLOTS, move |bucket| {
            let shared = bucket.clone();
            let reader = loom::thread::spawn(move || value::<SLOTS>(&shared, sought));
            write::<SLOTS>(&bucket, 9, 0);
            assert!([None, own].contains(&reader.join().unwrap()));
            assert_eq!([old, new].map(|sought| value::<SLOTS>(&bucket, sought)), [None, Some(9)]);
        });
    }
}

#[test]
fn a_reader_never_pairs_a_key_with_the_note_of_another() {
    replaced::<8>();
    replaced::<5>();
    replaced::<3>();
}

fn race<const SLOTS: usize>(bucket: Arc<Bucket>) {
    let shared = bucket.clone();
    let other = loom::thread::spawn(move || write::<SLOTS>(&shared, 8, 0));
    let filled = [write::<SLOTS>(&bucket, 9, 0), other.join().unwrap()];
    let [nine, eight, one] = [9, 8, 1].map(|number| value::<SLOTS>(&bucket, key::<SLOTS>(number)));
    assert!(one == Some(1) && nine.or(eight).is_some());
    // Slots of one word have no lock, so both writers may fill the same one.
    let is_right = |found: Option<u32>, is_filled: bool, number| match SLOTS {
        8 => found.is_none_or(|value| value == number),
        _ => found == is_filled.then_some(number),
    };
    assert!(is_right(nine, filled[0], 9) && is_right(eight, filled[1], 8));
}

#[test]
fn of_two_writers_one_may_drop_its_note_and_nothing_else_is_lost() {
    model::<8>(1, race::<8>);
    model::<5>(1, race::<5>);
    model::<3>(1, race::<3>);
}
