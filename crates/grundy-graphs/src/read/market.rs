//! Matrix Market: a banner, the size, and then the entries with their rows and columns, or all of them column by column.

use grundy_core::{Error, Result};

use super::entries::Sparse;
use super::input::Input;
use super::options::Entries;
use super::rows::real;
use super::{At, Parsed, check_order, fault, number, quoted};
use crate::names::Names;

/// The line of the banner and its words, in lower case. Some collections write it with one `%`.
fn banner(input: &Input) -> Result<Option<(usize, String)>> {
    let (mut lines, end) = (input.lines(), input.first_line()?.0);
    while let Some((line, text)) = lines.any()?.filter(|line| line.0 < end) {
        let text = text[..text.floor_char_boundary(200)].trim_start_matches(['%', ' ', '\t']).to_lowercase();
        if let Some(words) =
            text.strip_prefix("matrixmarket").filter(|words| words.trim_start().starts_with("matrix"))
        {
            return Ok(Some((line, words.into())));
        }
    }
    Ok(None)
}

pub fn is_marked(input: &Input) -> Result<bool> {
    Ok(banner(input)?.is_some())
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (top, banner) =
        banner(input)?.ok_or_else(|| Error::input("there is no first line `%%MatrixMarket matrix ...`"))?;
    let [
        _,
        layout @ ("coordinate" | "array"),
        field @ ("pattern" | "integer" | "unsigned-integer" | "real" | "double"),
        symmetry @ ("general" | "symmetric"),
    ] = banner.split_whitespace().take(4).collect::<Vec<_>>()[..]
    else {
        return Err(fault(top, format!("{} is not the matrix of a graph", quoted(banner.trim())))
            .with_hint("one is coordinate or array; pattern, integer or real; and general or symmetric"));
    };
    let (is_listed, is_symmetric, mut lines) =
        (layout == "coordinate", symmetry == "symmetric", input.lines());
    let (start, size) = lines.next()?.unwrap_or_default();
    let size = size.split_whitespace().take(4).map(|word| number(start, word)).collect::<Result<Vec<_>>>()?;
    if size.len() != 2 + usize::from(is_listed) {
        let more = if is_listed { "rows, columns and entries" } else { "rows and columns" };
        return Err(fault(start, format!("the numbers of {more} are expected")));
    } else if size[0] != size[1] {
        return Err(fault(
            start,
            format!("an adjacency matrix is square, but this is {} by {}", size[0], size[1]),
        ));
    }
    let order = check_order(size[0] as u64).at(start)?;
    let declared = size
        .get(2)
        .copied()
        .unwrap_or(order.saturating_mul(order + usize::from(is_symmetric)) >> u8::from(is_symmetric));
    let mut places = (0..order).flat_map(|v| (if is_symmetric { v } else { 0 }..order).map(move |u| (u, v)));
    let (mut entries, mut count) = (Sparse::new(input), 0usize);
    while let Some((line, text)) = lines.next()? {
        let mut words = text.split_whitespace();
        let mut word = || words.next().ok_or_else(|| fault(line, "the entry is cut short"));
        let mut index = || match number(line, word()?)? {
            index if (1..=order).contains(&index) => Ok(index - 1),
            index => Err(fault(line, format!("there is no vertex {index}, as they run from 1 to {order}"))),
        };
        let (u, v) = if is_listed { (index()?, index()?) } else { places.next().unwrap_or_default() };
        let value = match field {
            "pattern" if is_listed => 1.0,
            _ => word().and_then(|word| {
                real(word).ok_or_else(|| fault(line, format!("{} is not a number", quoted(word))))
            })?,
        };
        if words.next().is_some() {
            return Err(fault(
                line,
                format!("there are too many numbers for a matrix that is {layout} and {field}"),
            ));
        }
        let value = match input.options.entries {
            None if is_listed && value == 0.0 => {
                return Err(fault(line, "a listed entry of 0 may be an edge of weight 0, or no edge")
                    .with_hint("add entries=\"weights\" if it is an edge, or entries=\"counts\" if not"));
            }
            Some(Entries::Weights) if is_listed && value == 0.0 => 1.0,
            Some(Entries::Counts) if value < 0.0 => {
                return Err(fault(line, format!("the entry {value} is not a count")));
            }
            _ => value,
        };
        entries.add((u, v), value, line)?;
        if is_symmetric && u != v {
            entries.add((v, u), value, line)?;
        }
        count += 1;
    }
    if count != declared {
        return Err(fault(start, format!("there should be {declared} entries, but the file lists {count}")));
    }
    Parsed::new(order, entries.edges(input)?, Names::From(input.options.first.unwrap_or(1)), None)
}
