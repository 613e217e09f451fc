//! The kinds of character, as Python 3.11 has them.

use grundy_core::Result;
use grundy_lang::script::ELSEWHERE;
use unicode_general_category::GeneralCategory::*;
use unicode_general_category::get_general_category as category;

use super::{Native, exception};

pub fn is_alpha(letter: char) -> bool {
    matches!(
        category(letter),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

/// The digits of any script, and those that are raised, lowered or circled.
pub fn is_digit(letter: char) -> bool {
    category(letter) == DecimalNumber
        || matches!(
            u32::from(letter),
            0xB2 | 0xB3 | 0xB9 | 0x1369..=0x1371 | 0x19DA | 0x2070 | 0x2074..=0x2079 | 0x2080..=0x2089
                | 0x2460..=0x2468 | 0x2474..=0x247C | 0x2488..=0x2490 | 0x24EA | 0x24F5..=0x24FD | 0x24FF
                | 0x2776..=0x277E | 0x2780..=0x2788 | 0x278A..=0x2792 | 0x10A40..=0x10A43 | 0x10E60..=0x10E68
                | 0x11052..=0x1105A | 0x1F100..=0x1F10A
        )
}

pub fn is_decimal(letter: char) -> bool {
    category(letter) == DecimalNumber
}

pub fn is_alphanumeric(letter: char) -> bool {
    is_alpha(letter) || matches!(category(letter), DecimalNumber | LetterNumber | OtherNumber)
}

pub fn is_space(letter: char) -> bool {
    letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter)
}

/// Rust's tables are of a later Unicode, in which more characters have a case.
fn is_known(letter: char) -> bool {
    category(letter) != Unassigned
}

pub fn is_lower(letter: char) -> bool {
    match letter {
        '\u{10fc}' | '\u{a7f2}'..='\u{a7f4}' | '\u{ab69}' => false,
        _ => category(letter) == LowercaseLetter || letter.is_lowercase() && is_known(letter),
    }
}

pub fn is_upper(letter: char) -> bool {
    letter.is_uppercase() && is_known(letter)
}

pub fn is_title(letter: char) -> bool {
    category(letter) == TitlecaseLetter
}

/// The text in the case that `change` gives.
pub fn recased(text: &[char], change: fn(&str) -> String) -> String {
    let stays = |&letter: &char| {
        !(letter.is_ascii()
            || is_known(letter) && change(letter.encode_utf8(&mut [0; 4])).chars().all(is_known))
    };
    let run = |run: &[char]| if stays(&run[0]) { run[0].into() } else { change(&String::from_iter(run)) };
    text.chunk_by(|a, b| !stays(a) && !stays(b)).map(run).collect()
}

fn is_cased(letter: char) -> bool {
    is_lower(letter) || is_upper(letter) || is_title(letter)
}

/// Whether it has a word, and each begins with its only capital.
pub fn is_in_title_case(text: &[char]) -> bool {
    let mut words = text.split(|&letter| !is_cased(letter)).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words.all(|word| !is_lower(word[0]) && word[1..].iter().all(|&own| is_lower(own)))
}

/// A letter at the start of a word. Rust has no table for the few where that is not its capital.
fn titled(letter: char) -> Result<String> {
    let capital = recased(&[letter], str::to_uppercase);
    match letter {
        'ß' => Ok("Ss".into()),
        _ if capital.chars().count() > 1 || matches!(letter, 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' | 'ა'..='ჿ') => {
            let message = format!("the title case of `{letter}` is not known in a rule file");
            Err(exception("NotImplementedError", message).with_hint(ELSEWHERE))
        }
        _ => Ok(capital),
    }
}

/// `capitalize`, `swapcase` or `title`.
pub fn mixed_case(text: &[char], method: Native) -> Result<String> {
    // A small sigma depends on its neighbours, so the small letters are taken from the whole.
    let (whole, mut mixed) = (recased(text, str::to_lowercase), String::new());
    let mut rest = whole.chars();
    for (place, &letter) in text.iter().enumerate() {
        let small =
            String::from_iter(rest.by_ref().take(recased(&[letter], str::to_lowercase).chars().count()));
        mixed += &match method {
            Native::Swapcase if is_lower(letter) => recased(&[letter], str::to_uppercase),
            Native::Swapcase if is_upper(letter) => small,
            Native::Swapcase => letter.into(),
            _ if place == 0 || method == Native::Title && !is_cased(text[place - 1]) => titled(letter)?,
            _ => small,
        };
    }
    Ok(mixed)
}

/// Whether `repr` shows it as it is.
pub fn is_printable(letter: char) -> bool {
    letter == ' '
        || !matches!(
            category(letter),
            Control | Format | PrivateUse | Unassigned | SpaceSeparator | LineSeparator | ParagraphSeparator
        )
}

/// A number as text, with the digits 0 to 9 and no space around it. Each script has its ten digits in a row.
pub fn numeral(text: &[char]) -> String {
    let plain =
        |&letter: &char| match ('\0'..=letter).rev().take_while(|&c| category(c) == DecimalNumber).count() {
            0 => letter,
            place => char::from(b'0' + (place as u8 - 1) % 10),
        };
    String::from_iter(text.iter().map(plain)).trim().to_ascii_lowercase()
}
