//! A position for people: its diagram, and its moves in words.
//!
//! A string has lost its dead spots, so it fixes no drawing of the curves. The diagram has a panel for each region, and a
//! ring for each boundary with its corners in order. A chord joins the two corners of a small letter.

use super::moves::{Curve, End};
use super::notation::{Spelling, lone_spots, spell};
use super::position::Position;

/// The most lines and columns of a diagram.
const ROOM: (usize, usize) = (48, 100);

/// The lines of a ring, which are equally long.
fn ring(symbols: &[String]) -> Vec<String> {
    let top = format!(".-{}-.", symbols.join("-"));
    let column = |corner: usize| 2 + symbols[..corner].iter().map(|symbol| symbol.len() + 1).sum::<usize>();
    let ends = |first: usize| {
        let is_letter = !symbols[first].starts_with(['1', '2']);
        let second =
            (first + 1..symbols.len()).find(|&second| is_letter && symbols[second] == symbols[first]);
        second.map(|second| (column(first), column(second)))
    };
    let mut chords = Vec::from_iter((0..symbols.len()).filter_map(ends));
    chords.sort_by_key(|&(left, right)| right - left);
    // Each chord goes below all the shorter ones that it overlaps.
    let mut rows = Vec::<Vec<u8>>::new();
    for (left, right) in chords {
        let depth = rows
            .iter()
            .rposition(|row| row[left..=right].iter().any(|&cell| cell != b' '))
            .map_or(0, |row| row + 1);
        if depth == rows.len() {
            rows.push(format!("|{}|", " ".repeat(top.len() - 2)).into_bytes());
        }
        rows[depth][left..=right].fill(b'-');
        for (above, row) in rows[..=depth].iter_mut().enumerate() {
            let end = if above == depth { b'\'' } else { b'|' };
            (row[left], row[right]) = (end, end);
        }
    }
    let bottom = format!("'{}'", "-".repeat(top.len() - 2));
    let rows = rows.into_iter().map(|row| row.into_iter().map(char::from).collect());
    [top].into_iter().chain(rows).chain([bottom]).collect()
}

pub fn diagram(position: &Position) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    for (region, number) in spell(position).iter().zip(1..) {
        lines.extend((region.starts_land && number > 1).then(|| "+".to_string()));
        let mut items = vec![vec![format!("region {number:<2}")]];
        items.extend((0..region.lone_spots).map(|_| vec!["0".into()]));
        items.extend(region.boundaries.iter().map(|symbols| ring(symbols)));
        for row in 0..items.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = items.iter().map(|item| item.get(row).cloned().unwrap_or(" ".repeat(item[0].len())));
            lines.push(Vec::from_iter(cells).join(" ").trim_end().to_string());
        }
    }
    let fits = (1..=ROOM.0).contains(&lines.len()) && lines.iter().all(|line| line.len() <= ROOM.1);
    fits.then_some(lines)
}

/// A move in words. Regions and corners are counted from 1, as they are printed.
pub fn words(regions: &[Spelling], Curve { region, ends, enclosed }: Curve) -> String {
    let Spelling { boundaries, .. } = &regions[region];
    let name = |boundary: usize| boundaries[boundary].concat();
    let end = |end: End| match end {
        None => "a lone spot".into(),
        Some((boundary, _)) if boundaries[boundary].len() == 1 => format!("the spot {}", name(boundary)),
        Some((boundary, corner)) => format!("corner {} of {}", corner + 1, name(boundary)),
    };
    let mut text = match (ends, enclosed) {
        ([first, second], Some(_)) if first == second => format!("draw a loop at {}", end(first)),
        ([Some((boundary, from)), Some((_, to))], Some(_)) => {
            format!("join corners {} and {} of {}", from + 1, to + 1, name(boundary))
        }
        ([None, None], _) => "join two lone spots".into(),
        ([Some(first), Some(second)], _) if name(first.0) == name(second.0) => {
            format!("join {} to corner {} of another {}", end(Some(first)), second.1 + 1, name(second.0))
        }
        ([first, second], _) => format!("join {} to {}", end(first), end(second)),
    };
    if let Some((count, marks)) = enclosed {
        let others = (0..marks.len()).filter(|&boundary| marks[boundary]).map(name);
        let inside = Vec::from_iter(lone_spots(count).into_iter().chain(others));
        text += &if inside.is_empty() { String::new() } else { format!(" around {}", inside.join(".")) };
    }
    if regions.len() > 1 { format!("in region {}, {text}", region + 1) } else { text }
}
