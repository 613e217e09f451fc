//! The certificate of a theorem as text. The manual describes it.

use std::io::{self, Write};

use grundy_core::{Budget, Error, Lease, Result};
use grundy_logic::{Automaton, Encoding, Measure, Numeration, Proof};
use hashbrown::HashMap;

use super::automaton::letters;
use crate::Failure;
use crate::lines::{Lines, quoted};

/// The first line.
pub const HEADER: &str = "grundy theorem 1";
const MAGIC: &str = "grundy theorem";

const ENCODINGS: [(Encoding, &str); 4] = [
    (Encoding::Sets, "sets"),
    (Encoding::Capped, "capped"),
    (Encoding::Graph, "graph"),
    (Encoding::Powers, "powers"),
];

/// A longer row of arrows is written in blocks.
const SHORT_ROW: usize = 16;

/// The digits of a constant in a rank. They take quadratic time to read.
const MAX_DIGITS: usize = 10_000;

/// A theorem as its user wrote it, with its proof.
#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    /// The position, with free names.
    pub family: String,
    /// The range of each name.
    pub bounds: Vec<String>,
    /// Without one, the proof itself gives the values.
    pub formula: Option<String>,
    /// What holds between the names and `value`.
    pub condition: Option<String>,
    /// Whether it speaks of outcomes alone.
    pub outcome: bool,
    /// The user's rank.
    pub rank: Option<String>,
    /// Whether the last player to move loses.
    pub misere: bool,
    /// The name and the text of each rule file.
    pub rules: Vec<(String, String)>,
    /// The call of each game of the proof, with `_` for its numbers.
    pub games: Vec<String>,
    /// The proof.
    pub proof: Proof,
}

/// The items that spell a row. It first writes each block of them that is new.
fn spell<'a>(
    row: &'a [u32],
    radix: usize,
    blocks: &mut HashMap<&'a [u32], usize>,
    out: &mut dyn Write,
) -> io::Result<String> {
    if row.len() <= SHORT_ROW.max(radix) || radix < 2 {
        return Ok(row.iter().map(|state| format!(" {state}")).collect());
    }
    let mut items = String::new();
    for piece in row.chunks(row.len() / radix) {
        if !blocks.contains_key(piece) {
            let own = spell(piece, radix, blocks, out)?;
            writeln!(out, "block b{}{own}", blocks.len())?;
            blocks.insert(piece, blocks.len());
        }
        items += &format!(" b{}", blocks[piece]);
    }
    Ok(items)
}

fn write_automaton(automaton: &Automaton, radix: usize, out: &mut dyn Write) -> io::Result<()> {
    let Automaton { tracks, accepts, next } = automaton;
    writeln!(out, "automaton {tracks} {}", accepts.len())?;
    let (mut blocks, letters) = (HashMap::new(), next.len() / accepts.len().max(1));
    for (state, (&accepts, row)) in accepts.iter().zip(next.chunks(letters.max(1))).enumerate() {
        let items = spell(row, radix, &mut blocks, out)?;
        writeln!(out, "{} {state}{items}", if accepts { "accept" } else { "reject" })?;
    }
    Ok(())
}

fn show_measure(measure: &Measure) -> String {
    match measure {
        Measure::Linear(weights, constant) => {
            format!(
                "linear{} {constant}",
                String::from_iter(weights.iter().map(|weight| format!(" {weight}")))
            )
        }
        Measure::Spread => "spread".into(),
        Measure::Given(place) => format!("given {place}"),
    }
}

fn read_measure(text: &str) -> Option<Measure> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["linear", ref weights @ .., constant] if constant.len() <= MAX_DIGITS => {
            let weights = weights.iter().map(|weight| weight.parse().ok()).collect::<Option<_>>()?;
            Some(Measure::Linear(weights, constant.parse().ok()?))
        }
        ["spread"] => Some(Measure::Spread),
        ["given", place] => place.parse().ok().map(Measure::Given),
        _ => None,
    }
}

fn read_numeration(text: &str) -> Option<Numeration> {
    match text {
        "Zeckendorf" => Some(Numeration::Zeckendorf),
        "Pell" => Some(Numeration::Pell),
        _ => text
            .strip_prefix("base ")?
            .trim_start()
            .parse()
            .ok()
            .filter(|&base| base >= 2)
            .map(Numeration::Base),
    }
}

/// Pays for all that it keeps of the lines.
struct Reader<'a> {
    lines: Lines<'a>,
    budget: &'a Budget,
    lease: Lease,
}

impl Reader<'_> {
    fn is_at(&self, name: &str) -> bool {
        self.lines.split().0 == name
    }

    fn field<T>(
        &mut self,
        name: &str,
        form: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        // A row of a rank is the most for its length: a measure for each seven bytes, or a word for each two.
        self.lease.grow(self.lines.text.len() * if name == "row" { 32 } else { 2 } + 256)?;
        self.lines.field(name, form, read)
    }

    fn text(&mut self, name: &str) -> Result<String, Failure> {
        self.field(name, "\"TEXT\"", |rest| serde_json::from_str(rest).ok())
    }

    fn optional_text(&mut self, name: &str) -> Result<Option<String>, Failure> {
        self.is_at(name).then(|| self.text(name)).transpose()
    }

    /// Whether it has the second of two words.
    fn choice(&mut self, name: &str, words: [&str; 2]) -> Result<bool, Failure> {
        self.field(name, &words.join("|"), |rest| words.contains(&rest).then(|| rest == words[1]))
    }

    fn automaton(&mut self, numeration: Numeration) -> Result<Automaton, Failure> {
        let (tracks, states) = self.field("automaton", "TRACKS STATES", |rest| {
            let (tracks, states) = rest.split_once([' ', '\t'])?;
            Some((
                tracks.parse().ok()?,
                states.trim_start().parse::<u32>().ok().filter(|&states| states > 0)?,
            ))
        })?;
        let letters = letters(numeration, tracks)?;
        let mut automaton = Automaton { tracks, accepts: Vec::new(), next: Vec::new() };
        let (mut blocks, mut scratch) = (Vec::<Vec<u32>>::new(), self.budget.empty_lease());
        while automaton.accepts.len() < states as usize {
            let (head, rest) = self.lines.split();
            let (mut items, state) = (rest.split_whitespace(), automaton.accepts.len());
            let label = if head == "block" { format!("b{}", blocks.len()) } else { state.to_string() };
            if !["block", "accept", "reject"].contains(&head) || items.next() != Some(&label) {
                let next =
                    format!("`accept {state} ...`, `reject {state} ...` or `block b{} ...`", blocks.len());
                return Err(self.lines.expected(&next));
            }
            let (mut row, mut lease) = (Vec::new(), self.budget.empty_lease());
            for item in items {
                let single = item.parse().ok().filter(|&state| state < states);
                let block =
                    item.strip_prefix('b').and_then(|number| blocks.get(number.parse::<usize>().ok()?));
                let arrows = block.map_or(single.as_slice(), Vec::as_slice);
                if arrows.is_empty() {
                    return Err(self
                        .lines
                        .expected(&format!("only earlier blocks, and states below {states}")));
                } else if row.len() + arrows.len() > letters {
                    return Err(self.lines.expected(&format!("no more than {letters} arrows")));
                }
                lease.reserve(&mut row, arrows.len())?;
                row.extend(arrows);
            }
            self.budget.poll_after(row.len() as u64)?;
            if head == "block" {
                scratch.grow(lease.bytes() + 64)?;
                blocks.push(row);
            } else if row.len() < letters {
                return Err(self.lines.expected(&format!("{letters} arrows")));
            } else {
                self.lease.reserve(&mut automaton.accepts, 1)?;
                self.lease.reserve(&mut automaton.next, letters)?;
                automaton.accepts.push(head == "accept");
                automaton.next.extend(row);
            }
            self.lines.advance()?;
        }
        Ok(automaton)
    }
}

impl Certificate {
    /// Writes it as text.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Proof { numeration, encoding, values, rank } = &self.proof;
        if self.games.len() != values.len() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the certificate does not name each game of its proof",
            ));
        }
        writeln!(out, "{HEADER}")?;
        self.rules
            .iter()
            .try_for_each(|(name, text)| writeln!(out, "rules [{},{}]", quoted(name), quoted(text)))?;
        writeln!(out, "family {}", quoted(&self.family))?;
        self.bounds.iter().try_for_each(|bound| writeln!(out, "bound {}", quoted(bound)))?;
        self.formula.iter().try_for_each(|formula| writeln!(out, "formula {}", quoted(formula)))?;
        self.condition.iter().try_for_each(|condition| writeln!(out, "condition {}", quoted(condition)))?;
        self.rank.iter().try_for_each(|rank| writeln!(out, "rank {}", quoted(rank)))?;
        writeln!(out, "about {}", if self.outcome { "outcomes" } else { "values" })?;
        writeln!(out, "convention {}", if self.misere { "misere" } else { "normal" })?;
        writeln!(out, "numeration {numeration}")?;
        let encoding = ENCODINGS.iter().find(|known| known.0 == *encoding).expect("each encoding has a name");
        writeln!(out, "encoding {}", encoding.1)?;
        for row in rank {
            writeln!(out, "row {}", Vec::from_iter(row.iter().map(show_measure)).join(", "))?;
        }
        for (game, automata) in self.games.iter().zip(values) {
            writeln!(out, "game {}", quoted(game))?;
            automata.iter().try_for_each(|automaton| write_automaton(automaton, numeration.radix(), out))?;
        }
        writeln!(out, "end")
    }

    /// Reads the lines of a file. The proof is not yet checked.
    pub fn read(source: &mut dyn Iterator<Item = Result<String>>, budget: &Budget) -> Result<Self, Failure> {
        let mut lines = Lines::new(source, budget)?;
        if lines.text.trim() != HEADER {
            let version =
                lines.text.trim().strip_prefix(MAGIC).and_then(|rest| rest.trim_start().parse::<u32>().ok());
            return Err(Failure::Error(Error::input(match version {
                Some(later @ 2..) => {
                    format!("the certificate has format version {later}, and this release reads 1")
                }
                _ => format!("the file is no certificate of a theorem: it does not start with `{HEADER}`"),
            })));
        }
        lines.advance()?;
        let mut reader = Reader { lines, budget, lease: budget.empty_lease() };
        let (mut rules, mut bounds, mut rows, mut games, mut values) =
            (vec![], vec![], vec![], vec![], vec![]);
        while reader.is_at("rules") {
            rules.push(reader.field("rules", "[\"NAME\",\"TEXT\"]", |rest| serde_json::from_str(rest).ok())?);
        }
        let family = reader.text("family")?;
        while let Some(bound) = reader.optional_text("bound")? {
            bounds.push(bound);
        }
        let (formula, condition) = (reader.optional_text("formula")?, reader.optional_text("condition")?);
        let rank = reader.optional_text("rank")?;
        let outcome = reader.choice("about", ["values", "outcomes"])?;
        let misere = reader.choice("convention", ["normal", "misere"])?;
        let numeration = reader.field("numeration", "base K|Zeckendorf|Pell", read_numeration)?;
        let encoding = reader.field("encoding", "sets|capped|graph|powers", |rest| {
            ENCODINGS.iter().find(|known| known.1 == rest).map(|known| known.0)
        })?;
        while reader.is_at("row") {
            let read = |rest: &str| rest.split_terminator(',').map(read_measure).collect();
            rows.push(reader.field("row", "linear WEIGHTS CONSTANT|spread|given N, ...", read)?);
        }
        while let Some(game) = reader.optional_text("game")? {
            let mut automata = Vec::new();
            while reader.is_at("automaton") {
                automata.push(reader.automaton(numeration)?);
            }
            games.push(game);
            values.push(automata);
        }
        if reader.lines.text.trim() != "end" {
            return Err(reader.lines.expected("`game`, `automaton` or `end`"));
        }
        reader.lines.advance()?;
        if !reader.lines.text.is_empty() {
            return Err(reader.lines.expected("nothing after `end`"));
        }
        let proof = Proof { numeration, encoding, values, rank: rows };
        Ok(Self { family, bounds, formula, condition, outcome, rank, misere, rules, games, proof })
    }
}
