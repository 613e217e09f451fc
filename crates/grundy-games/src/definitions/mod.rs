//! The games on piles, heaps and coins, and Chomp, in the language of rule files. The conformance suite holds each to the game's own moves.

macro_rules! definitions {
    ($($name:ident)*) => { &[$((stringify!($name), include_str!(concat!(stringify!($name), ".py")))),*] };
}

const DEFINITIONS: &[(&str, &str)] = definitions! {
    nim moore_nim exact_nim proper_nim hypergraph_nim wythoff r_wythoff f_wythoff sharing_nim welter
    max_welter silver_dollar euclid grossman m_euclid fibonacci_nim imark star_nim star_silver_dollar
    octal kayles dawsons_kayles subtraction all_but grundys_game laskers_nim bit_tennis turning_turtles
    mock_turtles ruler turning_corners chomp
};

/// The text of a rule file that defines a game, under its own name and with its own parameters.
pub fn definition(game: &str) -> Option<&'static str> {
    DEFINITIONS.iter().find(|(name, _)| *name == game).map(|(_, text)| *text)
}
