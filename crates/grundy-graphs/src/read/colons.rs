//! Adjacency lists with rows such as `1: 2 3`, as the House of Graphs and nauty write them.

use grundy_core::Result;

use super::counts::Counts;
use super::input::{Input, mark};
use super::listing::Each;
use super::rows::{check_length, is_balanced};
use super::separator::{dict_start, hash_start, split};
use super::{Parsed, adjlist, fault, quoted};

/// The form is judged by this many lines.
const SAMPLE: usize = 50;

/// The vertex and the list of a line.
fn row(line: &str) -> Option<(&str, &str)> {
    let (vertex, list) = line[..hash_start(line).unwrap_or(line.len())].split_once(':')?;
    let is_numbered = || vertex.bytes().chain(list.bytes()).all(|byte| b"0123456789 ,;".contains(&byte));
    let is_apart = list.is_empty() || list.starts_with([' ', '\t', ';', '[']) || is_numbered();
    let is_one =
        ['\t', ';', ',', '|'].into_iter().all(|separator| split(vertex.trim(), separator).count() == 1);
    (is_apart
        && is_one
        && !vertex.trim().is_empty()
        && !list.contains(':')
        && is_balanced(vertex)
        && (dict_start(line).is_none() || list.trim() == "{}"))
        .then(|| (vertex.trim(), list.trim()))
}

/// Nauty ends each list with a semicolon, and so may spread one over several lines.
fn wraps(input: &Input) -> bool {
    input.text.trim_end().ends_with(';')
}

/// The input below any line of counts.
fn below_counts<'a>(input: &Input<'a>) -> Result<(Input<'a>, Option<Counts>)> {
    let mut lines = input.lines();
    let (line, text) = lines.next()?.unwrap_or_default();
    Ok(
        match text
            .split_whitespace()
            .take(3)
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<_>>>()
            .as_deref()
        {
            Some(&[order]) => (input.rest(&lines), Some(Counts { line, order, size: None })),
            Some(&[order, size]) => (input.rest(&lines), Some(Counts { line, order, size: Some(size) })),
            _ => (*input, None),
        },
    )
}

fn sample<'a>(input: &Input<'a>) -> Result<Vec<Option<(&'a str, &'a str)>>> {
    let lines = input.lines().take(SAMPLE)?;
    lines.into_iter().map(|(line, text)| check_length(line, text).map(|()| row(text))).collect()
}

pub fn is_marked(input: &Input) -> Result<bool> {
    let sample = sample(&below_counts(input)?.0)?;
    let rows = || sample.iter().flatten();
    let are_most = 2 * rows().count() > sample.len() || wraps(input) && matches!(sample[..], [Some(_), ..]);
    Ok(are_most && rows().any(|(vertex, list)| !list.is_empty() || !vertex.contains(' ')))
}

/// Whether the colons may lie within names, in rows of two cells: no row has a list of another length.
pub fn may_be_edges(input: &Input) -> Result<bool> {
    let sample = sample(input)?;
    let is_pair = |(_, list): &(&str, &str)| {
        [',', ';', '\t', '|']
            .into_iter()
            .any(|separator| split(list, separator).filter(|cell| !cell.is_empty()).count() == 2)
    };
    let is_a_start = |name: &str| sample.iter().flatten().any(|(vertex, _)| *vertex == name);
    let lists_a_start = |(_, list): &(&str, &str)| split(unwrapped(list), ',').any(is_a_start);
    Ok(sample.iter().flatten().all(is_pair) && !sample.iter().flatten().any(lists_a_start))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (input, counts) = below_counts(input)?;
    with_counts(&input, counts)
}

/// The graph of an input that starts with its lists.
pub fn with_counts(input: &Input, counts: Option<Counts>) -> Result<Parsed> {
    let has_commas = |&(vertex, list): &(&str, &str)| {
        split(vertex, ' ').count() > 1 || split(unwrapped(list), ',').count() > 1
    };
    let found = if sample(input)?.iter().flatten().any(has_commas) { ',' } else { ' ' };
    let separator = input.options.separator.unwrap_or(found);
    adjlist::collect(input, counts, false, &|each| walk(input, separator, each))
}

/// A list without the brackets that Python prints.
fn unwrapped(list: &str) -> &str {
    let list = list.trim_end_matches([';', ',']).trim();
    let inside = |[open, close]: [char; 2]| list.strip_prefix(open)?.strip_suffix(close);
    inside(['[', ']']).or(inside(['{', '}'])).unwrap_or(list)
}

fn walk(input: &Input, separator: char, each: Each) -> Result<()> {
    let (mut lines, mut open, wraps) = (input.lines(), None, wraps(input));
    let unquoted =
        |name| str::strip_prefix(name, '"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    while let Some((line, text)) = lines.next()? {
        check_length(line, text)?;
        let (vertex, list) = match (row(text), open) {
            (Some((vertex, _)), _) if !each(line, unquoted(vertex), None)? => break,
            (Some(row), _) => row,
            (None, Some(vertex)) if !text.contains(':') => (vertex, text),
            _ => {
                return Err(fault(
                    line,
                    format!("{} is not a vertex, a colon and a list", quoted(text.trim())),
                ));
            }
        };
        open = (wraps && !list.ends_with(';')).then_some(vertex);
        for neighbour in split(unwrapped(list), separator).filter(|name| !name.is_empty()) {
            if mark(neighbour).is_some() && input.options.comments != Some(false) {
                return Err(fault(
                    line,
                    format!("{} may be a name, or may start a comment", quoted(neighbour)),
                )
                .with_hint(
                    "add comments=False if it is a name, or else start the comment with # and a space",
                ));
            } else if !each(line, unquoted(vertex), Some(unquoted(neighbour)))? {
                return Ok(());
            }
        }
    }
    Ok(())
}
