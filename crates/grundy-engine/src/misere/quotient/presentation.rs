//! A monoid as generators and relations.
//!
//! The letters are the elements of some heaps, of which none is a product of the others. Words are ordered as positions
//! are, and every element is written as its least word. The relations rewrite each word that is not the least of its
//! element, but whose shorter parts all are.

use super::{Element, Generator, IDENTITY, Monoid};

/// A word, with its last generator first.
type Word = Vec<Generator>;

pub struct Presentation<'a> {
    monoid: &'a Monoid,
    /// The generators that have letters, in increasing order.
    pub lettered: Vec<Generator>,
    /// For each element.
    words: Vec<Word>,
}

/// The least word of each element that these generators give.
fn least_words(monoid: &Monoid, generators: &[Generator]) -> Vec<Option<Word>> {
    let (mut words, mut found) = (vec![None; monoid.order()], vec![IDENTITY]);
    words[IDENTITY as usize] = Some(Vec::new());
    for &generator in generators {
        let mut place = 0;
        while let Some(&rest) = found.get(place) {
            let next = monoid.with(rest, [generator]);
            if words[next as usize].is_none() {
                words[next as usize] =
                    words[rest as usize].as_ref().map(|rest| [&[generator], &rest[..]].concat());
                found.push(next);
            }
            place += 1;
        }
    }
    words
}

impl<'a> Presentation<'a> {
    pub fn of(monoid: &'a Monoid) -> Self {
        let mut lettered: Vec<_> =
            (0..monoid.order()).filter_map(|element| Some(monoid.last_step(element as Element)?.0)).collect();
        lettered.dedup();
        for place in (0..lettered.len()).rev() {
            let others = [&lettered[..place], &lettered[place + 1..]].concat();
            if least_words(monoid, &others)[monoid.with(IDENTITY, [lettered[place]]) as usize].is_some() {
                lettered = others;
            }
        }
        let words = least_words(monoid, &lettered).into_iter().map(|word| word.expect("a word")).collect();
        Self { monoid, lettered, words }
    }

    /// After `z` come `a1`, `b1` and so on.
    pub fn letter(&self, generator: Generator) -> String {
        let place = self.lettered.binary_search(&generator).expect("a letter");
        let round = (place >= 26).then(|| (place / 26).to_string());
        format!("{}{}", char::from(b'a' + (place % 26) as u8), round.unwrap_or_default())
    }

    fn spell(&self, word: &[Generator]) -> String {
        let power = |same: &[Generator]| {
            self.letter(same[0]) + &if same.len() > 1 { format!("^{}", same.len()) } else { String::new() }
        };
        if word.is_empty() { "1".into() } else { word.chunk_by(|a, b| a == b).rev().map(power).collect() }
    }

    pub fn word(&self, element: Element) -> String {
        self.spell(&self.words[element as usize])
    }

    /// Some elements, in the order of their words.
    pub fn words(&self, elements: impl Iterator<Item = usize>) -> Vec<String> {
        let mut words: Vec<_> = elements.map(|element| &self.words[element]).collect();
        words.sort();
        words.into_iter().map(|word| self.spell(word)).collect()
    }

    pub fn relations(&self) -> Vec<(String, String)> {
        let least =
            |word: &[Generator]| &self.words[self.monoid.with(IDENTITY, word.iter().copied()) as usize];
        let mut rewritten = Vec::new();
        for (&generator, rest) in
            self.lettered.iter().flat_map(|generator| self.words.iter().map(move |rest| (generator, rest)))
        {
            let word = [&[generator], &rest[..]].concat();
            let mut parts = (1..word.len()).map(|place| [&word[..place], &word[place + 1..]].concat());
            if word.is_sorted_by(|a, b| a >= b)
                && *least(&word) != word
                && parts.all(|part| *least(&part) == part)
            {
                rewritten.push(word);
            }
        }
        rewritten.sort();
        rewritten.iter().map(|word| (self.spell(word), self.spell(least(word)))).collect()
    }
}
