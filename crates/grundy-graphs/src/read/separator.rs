//! What separates the cells of a row, and where they end.

use grundy_core::Result;

use super::input::Input;
use super::options::Options;
use super::rows::{is_balanced, real};
use super::{fault, quoted};

/// In the order in which they are preferred.
pub const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];
/// The separator is judged by this many lines, and by so many bytes of each.
const SAMPLE: (usize, usize) = (50, 1 << 14);

/// The characters that are not in double quotes, nor in brackets if those all close, with their places.
fn outside(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (nests, mut depth, mut in_quotes) = (is_balanced(line), 0usize, false);
    line.char_indices().filter(move |&(at, c)| {
        let was_outside = depth == 0 && !in_quotes;
        match c {
            '"' => in_quotes = !in_quotes,
            '(' | '[' | '{' if nests && !in_quotes && !line[at + 1..].starts_with(SEPARATORS) => depth += 1,
            ')' | ']' | '}' if !in_quotes => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside
    })
}

/// The cells, trimmed but not unquoted. A separator in quotes or brackets is part of a cell.
pub fn split(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let ends = outside(line).filter(move |&(_, c)| c == separator || separator == ' ' && c.is_whitespace());
    let mut start = 0;
    ends.chain([(line.len(), ' ')])
        .map(move |(end, c)| line[std::mem::replace(&mut start, end + c.len_utf8())..end].trim())
        .filter(move |cell| separator != ' ' || !cell.is_empty())
}

/// Where the dict of attributes starts that networkx writes at the end of a line.
pub fn dict_start(line: &str) -> Option<usize> {
    let is_dict = |text: &str| {
        let key = text[1..].strip_prefix(['\'', '"']).and_then(|rest| rest.split_once(&text[1..2]));
        text == "{}" || key.is_some_and(|(_, after)| after.starts_with(':'))
    };
    let starts = outside(line.strip_suffix('}').map(|_| line)?).filter(|&(_, c)| c == '{');
    starts.map(|(at, _)| at).take(8).find(|&at| line[..at].ends_with(SEPARATORS) && is_dict(&line[at..]))
}

/// Where a `#` stands between spaces, as it does before a comment at the end of a line.
pub fn hash_start(line: &str) -> Option<usize> {
    let is_spaced = |&at: &usize| line[at..].starts_with("# ") && line[..at].ends_with([' ', '\t']);
    outside(line).map(|(at, _)| at).find(is_spaced)
}

/// The separator that the most lines use. It fails if another splits every line into an edge just as well.
pub fn choose(input: &Input) -> Result<char> {
    if let Some(separator) = input.options.separator {
        return Ok(separator);
    }
    let (mut sample, mut before_dict) = (Vec::new(), None);
    // If only comments have a separator, they may be the rows.
    for comments in [input.options.comments, Some(false)] {
        let mut lines = Input { options: Options { comments, ..input.options }, ..*input }.lines();
        while let Some((number, line)) = lines.next()?.filter(|_| sample.len() < SAMPLE.0) {
            let line = line[..line.floor_char_boundary(SAMPLE.1)].trim();
            if !line.contains(SEPARATORS) || is_excel_mark(number, line) {
                continue;
            }
            let bare =
                Some(cut(hash_start(line), line)).filter(|bare| bare.contains(SEPARATORS)).unwrap_or(line);
            before_dict = before_dict.or(dict_start(bare).map(|at| char::from(bare.as_bytes()[at - 1])));
            sample.push((number, cut(dict_start(bare), bare)));
        }
        if !sample.is_empty() {
            break;
        }
    }
    let uses = |separator: &char| {
        sample.iter().filter(|(_, line)| outside(line).any(|(_, c)| c == *separator)).count()
    };
    let most = SEPARATORS.into_iter().rev().max_by_key(uses).expect("a separator");
    let ours = Fit::of(&sample, most);
    if most == '\t' || ours.as_ref().is_some_and(|ours| ours.is_clean) {
        return Ok(most);
    } else if let Some(separator) = before_dict.filter(|separator| uses(separator) == sample.len()) {
        return Ok(separator);
    }
    let mut others = SEPARATORS.into_iter().filter(|&other| other != most);
    let Some((rival, theirs)) = others.find_map(|other| Some((other, Fit::of(&sample, other)?))) else {
        return Ok(most);
    };
    // In `Room 1,Room 2`, the last word is no weight.
    let is_word_and_number = |cell: &str| {
        cell.split_once(' ').is_some_and(|(word, number)| real(word).is_none() && real(number).is_some())
    };
    let are_numbered = sample.iter().all(|(_, line)| split(line, most).all(is_word_and_number));
    if theirs.is_clean {
        return Ok(rival);
    } else if rival == ' ' && (ours.is_none() || are_numbered) {
        return Ok(most);
    }
    let (line, text) = sample[0];
    Err(fault(line, format!("the ends of {} may be separated by \"{most}\" or by \"{rival}\"", quoted(text)))
        .with_hint(format!("add separator=\"{most}\" or separator=\"{rival}\"")))
}

fn cut(end: Option<usize>, line: &str) -> &str {
    end.map_or(line, |end| line[..end].trim_end())
}

/// Excel names the separator in a first line of its own.
pub fn is_excel_mark(number: usize, line: &str) -> bool {
    number == 1 && line.len() <= 5 && line.starts_with("sep=")
}

/// How a separator splits lines that it makes into edges.
struct Fit {
    width: usize,
    /// No end holds another separator, except as a decimal comma beside semicolons.
    is_clean: bool,
}

impl Fit {
    fn of(sample: &[(usize, &str)], separator: char) -> Option<Self> {
        let mut fit = Self { width: split(sample.first()?.1, separator).count(), is_clean: true };
        for (_, line) in sample {
            let cells: Vec<&str> = split(line, separator).collect();
            let is_edge = cells.len() == 2 || cells.len() == 3 && real(cells[2]).is_some();
            let is_cut =
                |cell: &&str| cell.is_empty() || cell.starts_with(SEPARATORS) || cell.ends_with(SEPARATORS);
            if !is_edge || cells.len() != fit.width || cells.iter().any(is_cut) {
                return None;
            }
            let is_clean = |cell: &&str| {
                separator == ';' && real(cell).is_some()
                    || !outside(cell).any(|(_, c)| SEPARATORS.contains(&c))
            };
            fit.is_clean &= cells[..2].iter().all(is_clean);
        }
        Some(fit)
    }
}
