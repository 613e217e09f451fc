//! Suggestions for misspelt names.

/// Longer names get no suggestion, which bounds the quadratic cost of an edit distance.
const LONGEST: usize = 100;

/// The known name that `name` is most likely a slip for, or `None` when nothing is near.
///
/// Case and underscores are ignored. A few edits beat a shared start, which beats one name inside the
/// other. Among equals the first wins.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let name = fold(name);
    let rank = |candidate: &str| {
        let candidate = fold(candidate);
        let edits = strsim::osa_distance(&name, &candidate);
        let (short, long) =
            if name.len() < candidate.len() { (&name, &candidate) } else { (&candidate, &name) };
        let letters = short.chars().count();
        if edits == 0 || (letters >= 2 && edits <= long.chars().count() / 3) {
            Some((0, edits))
        } else if letters >= 3 && long.starts_with(short) {
            Some((1, edits))
        } else {
            (letters >= 3 && long.contains(short)).then_some((2, edits))
        }
    };
    let ranked = known.into_iter().filter(|candidate| candidate.len() <= LONGEST);
    ranked
        .filter_map(|candidate| Some((rank(candidate)?, candidate)))
        .min_by_key(|pair| pair.0)
        .map(|pair| pair.1)
}

fn fold(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_find_their_game() {
        let games = ["nim", "wythoff", "node_kayles", "kayles", "cram", "chomp", "bit_tennis"];
        for (typed, meant) in [
            ("Nim", Some("nim")),
            ("nmi", Some("nim")),
            ("kayle", Some("kayles")),
            ("nodekayles", Some("node_kayles")),
            ("whytoff", Some("wythoff")),
            ("wyt", Some("wythoff")),
            ("wythoffs_game", Some("wythoff")),
            ("tennis", Some("bit_tennis")),
            ("chess", None),
            ("n", None),
            ("", None),
        ] {
            assert_eq!(nearest(typed, games), meant, "{typed}");
        }
    }
}
