//! Which records of a checkpoint of version 1 can be believed.
//!
//! That version named a stream by how its game printed, and some different games print alike. Its records are shown
//! here in the order in which they were written, so each can rest only on those before it.

use std::collections::HashSet;
use std::path::Path;

use grundy_core::{Budget, Contents, Data, Files};

use crate::position::known_names;

/// It held the facts of the prime quotients of Node Kayles, under a name that left their Nim heaps out.
const QUOTIENTS: &str = "search normal quotient(";

/// The formulas that answered although they were only checked on a range.
const UNPROVED: [&str; 3] = ["octal/austin", "col/pendant-table", "wak/depth-2"];

/// Goes through the records of one file.
pub struct Version1<'a> {
    /// A record of [`QUOTIENTS`] has come, or may have been lost.
    is_tainted: bool,
    /// A memo is not named after its game, so all are doubted if any rule file is.
    doubts_memos: bool,
    /// What the name of a stream cannot hold if it is to stand for one game, and for the right one.
    ambiguous: Vec<String>,
    /// The last stream, and whether its name is ambiguous.
    last: (String, bool),
    files: &'a dyn Files,
    budget: &'a Budget,
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Whether the name of a stream holds a call that starts so.
fn has_call(stream: &str, start: &str) -> bool {
    let is_whole =
        |(at, _)| !stream[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    stream.match_indices(start).any(is_whole)
}

/// Whether a rule file may keep something from one position to the next, which version 1 never checked, or uses one of
/// the few things in which it strayed from CPython with no error.
fn may_have_misled(rules: &str) -> bool {
    let (inner, top): (Vec<_>, Vec<_>) = rules
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .partition(|line| line.starts_with([' ', '\t']));
    let (inner, top) = (inner.join("\n"), top.join("\n"));
    let has = |text, wanted: &str| words(text).any(|word| wanted.split(' ').any(|wanted| word == wanted));
    let holds_state = top
        .lines()
        .any(|line| line.split_once('=').is_some_and(|(_, value)| value.contains(['[', '{', '('])));
    let changes = has(
        &inner,
        "add append clear del discard extend insert next pop popitem remove reverse setdefault sort update",
    ) || inner
        .split(']')
        .skip(1)
        .map(|rest| rest.trim_start_matches([' ', '+', '-', '*', '^', '|', '&']))
        .any(|rest| rest.starts_with('=') && !rest.starts_with("=="));
    let sorts_sets = has(rules, "sort sorted") && (has(rules, "set frozenset") || rules.contains('{'));
    let has_view = top.contains(".values(") || top.contains(".items(");
    holds_state && changes
        || sorts_sets
        || has_view
        || has(&inner, "global nonlocal")
        || has(rules, "nan")
        || rules.replace(' ', "").contains("reverse=")
}

/// The names that two games of a run could have had, and those of games that could have been misjudged.
fn doubtful_names<'a>(subject: &'a str, rules: &'a [String]) -> HashSet<&'a str> {
    let (mut own, mut shared) = (HashSet::new(), HashSet::new());
    for text in rules {
        let defined = words(text).zip(words(text).skip(1)).filter(|&(word, _)| word == "def");
        let is_doubted = may_have_misled(text);
        shared.extend(defined.map(|(_, name)| name).filter(|name| !own.insert(*name) || is_doubted));
    }
    // A built-in game that a file hides can still turn up as a part of another, as Cram does in Arc-Kayles.
    let built_in: HashSet<&str> = known_names().collect();
    let mut mentioned = rules.iter().flat_map(|text| words(text)).chain(words(subject));
    if subject.starts_with("--batch") || mentioned.any(|word| built_in.contains(word) && !own.contains(word))
    {
        shared.extend(own.into_iter().filter(|name| built_in.contains(name)));
    }
    shared
}

/// Whether the readers of that release could have taken a file for another graph than today's do.
fn was_misread(path: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    let text = text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']);
    let is_comment =
        |line: &&str| line.starts_with("# ") && !line.starts_with("# gmt ") || line.starts_with("c ");
    let is_plain = |line: &str| {
        !line.starts_with(',')
            && line.chars().all(|letter| letter.is_alphanumeric() || " \t,;._-".contains(letter))
    };
    let extension = Path::new(path).extension().unwrap_or_default().to_ascii_lowercase();
    match () {
        _ if ["adjlist", "multiline_adjlist", "lgl", "metis", "mtx"].iter().any(|new| extension == *new) => {
            true
        }
        // GraphML with the elements of other programs, DOT with keys, and one graph6 code.
        _ if text.starts_with('<') => {
            [":node>", ":node ", ":node/", ":edge>", ":edge ", ":edge/"].iter().any(|tag| text.contains(tag))
        }
        _ if matches!(words(text).next(), Some("graph" | "digraph" | "strict")) => {
            text.contains("key") || !text.contains('}')
        }
        _ if !text.trim_end().contains([' ', '\t', '\n', ',']) => false,
        _ => !text.lines().filter(|line| !is_comment(line)).all(is_plain),
    }
}

impl<'a> Version1<'a> {
    /// `subject` and `rules` are those of the stamp.
    pub fn new(subject: &str, rules: &[String], files: &'a dyn Files, budget: &'a Budget) -> Self {
        let ambiguous = doubtful_names(subject, rules).into_iter().map(|name| format!("{name}(")).collect();
        let doubts_memos = rules.iter().any(|text| may_have_misled(text));
        Self { is_tainted: false, doubts_memos, ambiguous, last: (String::new(), false), files, budget }
    }

    /// The record as version 2 has it, unless it could be wrong.
    pub fn migrate<'r>(&mut self, stream: Option<&str>, record: &'r [u8]) -> Option<&'r [u8]> {
        let Some(stream) = stream.filter(|stream| !stream.starts_with(QUOTIENTS)) else {
            self.is_tainted = true;
            return None;
        };
        let (kind, rest) = stream.split_once(' ')?;
        if self.last.0 != stream {
            self.last = (stream.into(), self.ambiguous.iter().any(|start| has_call(rest, start)));
        }
        let cites = |id: &&str| record.windows(id.len()).any(|bytes| bytes == id.as_bytes());
        match kind {
            // It comes before all that was found of the file's graph.
            "file" => {
                if Contents::read(self.files, rest, self.budget)
                    .ok()
                    .is_none_or(|file| was_misread(rest, &file.bytes))
                {
                    self.ambiguous
                        .extend(["read(", "file="].map(|start| format!("{start}{}", Data::from(rest))));
                }
                Some(record)
            }
            // Only these two can rest on the values of other games.
            "answer" | "memo" if self.is_tainted => None,
            "memo" if self.doubts_memos => None,
            "answer" if UNPROVED.iter().any(cites) => None,
            _ if self.last.1 => None,
            // The first word was a fingerprint of the first moves.
            "search" | "bare" | "plain" => record.get(8..),
            _ => Some(record),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_that_could_have_misled_are_doubted() {
        let game = |top: &str, body: &str| format!("{top}\ndef g(n):\n    {body}\n    yield g(n - 1)\n");
        for (top, body) in [
            ("seen = {}", "seen[n] = 1"),
            (
                "def counter():\n    calls = []\n    return lambda: calls.append(1)\ntick = counter()",
                "tick()",
            ),
            ("calls = 0", "global calls"),
            ("", "k = sorted([{1, 2}, {5}, {1}])"),
            ("", "k = sorted([1, 2], key=abs, reverse=True)"),
        ] {
            assert!(may_have_misled(&game(top, body)), "{top} {body}");
        }
        for (top, body) in [
            ("MOVES = [1, 3, 4]", "k = MOVES[0] == n"),
            ("# The values of a game.", "row = [n]; row.append(1)"),
        ] {
            assert!(!may_have_misled(&game(top, body)), "{top} {body}");
        }
    }

    #[test]
    fn only_graph_files_that_could_have_been_misread_are_doubted() {
        for text in [
            "#red a\n",
            "a # 4,b\n",
            ",0,1\n0,a,b\n",
            "<graphml><y:node id='a'/>",
            "graph { a -- b [key=1] }",
        ] {
            assert!(was_misread("g.txt", text.as_bytes()), "{text}");
        }
        for text in [
            "# a path\n0 1\n1 2\n",
            "c a path\np edge 2 1\ne 1 2\n",
            "from,to\na,b\n",
            "IheA@GUAo\n",
            "graph { a -- b }",
        ] {
            assert!(
                !was_misread("g.txt", text.as_bytes()) && was_misread("g.adjlist", text.as_bytes()),
                "{text}"
            );
        }
    }
}
