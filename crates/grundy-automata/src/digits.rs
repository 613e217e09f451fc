//! Numbers as words.

use grundy_logic::Numeration;
use num_bigint::BigUint;

/// The m of U(n+1) = m U(n) + U(n-1), if the places are worth those.
pub(crate) fn recurrence(numeration: Numeration) -> Option<u8> {
    match numeration {
        Numeration::Base(_) => None,
        Numeration::Zeckendorf => Some(1),
        Numeration::Pell => Some(2),
    }
}

/// What each place is worth, from the lowest. It is also how many numbers have no digit from there up.
pub fn places(numeration: Numeration) -> impl Iterator<Item = BigUint> {
    let first = [1, if let Numeration::Base(base) = numeration { base } else { 2 }].map(BigUint::from);
    let next = move |[low, high]: &[BigUint; 2]| {
        let higher = recurrence(numeration).map_or_else(|| high * numeration.radix(), |m| high * m + low);
        Some([high.clone(), higher])
    };
    std::iter::successors(Some(first), next).map(|[low, _]| low)
}

/// Its digits from the highest. The number 0 has none.
pub fn digits(number: &BigUint, numeration: Numeration) -> Vec<u8> {
    let (used, mut rest) =
        (Vec::from_iter(places(numeration).take_while(|place| place <= number)), number.clone());
    let digit = |place: &BigUint| {
        let digit = &rest / place;
        rest %= place;
        u8::try_from(digit).expect("a digit")
    };
    used.iter().rev().map(digit).collect()
}

/// The letters that spell some numbers side by side.
pub(crate) fn word(numbers: &[BigUint], numeration: Numeration) -> Vec<usize> {
    let tracks = Vec::from_iter(numbers.iter().map(|number| digits(number, numeration)));
    let letter = |place: usize| {
        let digit =
            |track: &Vec<u8>| track.len().checked_sub(place + 1).map_or(0, |at| usize::from(track[at]));
        tracks.iter().rev().fold(0, |letter, track| letter * numeration.radix() + digit(track))
    };
    (0..tracks.iter().map(Vec::len).max().unwrap_or(0)).rev().map(letter).collect()
}

/// The reverse.
pub(crate) fn numbers(word: &[usize], tracks: usize, numeration: Numeration) -> Vec<BigUint> {
    let mut numbers = vec![BigUint::ZERO; tracks];
    for (&letter, place) in word.iter().rev().zip(places(numeration)) {
        numbers.iter_mut().fold(letter, |rest, number| {
            *number += &place * (rest % numeration.radix());
            rest / numeration.radix()
        });
    }
    numbers
}
