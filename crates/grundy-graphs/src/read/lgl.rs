//! LGL: a line `# vertex`, and then a line for each neighbour, which may have a weight after it.

use grundy_core::Result;

use super::input::Input;
use super::listing::{self, Each};
use super::options::Declared;
use super::rows::real;
use super::store::Seen;
use super::{Parsed, attempt, fault};

/// Whether the lines are LGL rather than edges and comments: a word after `#` is a neighbour too, or no line is an edge.
pub fn may_be(input: &Input) -> Result<bool> {
    let (mut starts, mut neighbours) = (Seen::new(input.budget), Seen::new(input.budget));
    let (mut recurs, mut has_loop, mut are_edges) = (false, false, true);
    let walked = walk(input, &mut |_, u, v| {
        has_loop |= v == Some(u);
        are_edges &= v.is_none_or(|v| v.contains([',', ';', '|']));
        match v {
            None => recurs |= starts.insert(u)? && neighbours.contains(u),
            Some(v) => recurs |= neighbours.insert(v)? && starts.contains(v),
        }
        // A long edge list below one comment need not be read to its end.
        Ok(!has_loop && (starts.len() > 1 || neighbours.len() < 1000))
    });
    let Some(has_weights) = attempt(walked)? else { return Ok(false) };
    Ok(neighbours.len() > 0 && !has_loop && (recurs && starts.len() > 1 || !has_weights && !are_edges))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let mut input = *input;
    input.options.vertices = Some(Declared::Listed);
    listing::collect(&input, None, &|each| walk(&input, each).map(drop))
}

/// Says whether there were weights.
fn walk(input: &Input, each: Each) -> Result<bool> {
    let (mut lines, mut vertex, mut has_weights) = (input.lines(), None, false);
    while let Some((line, text)) = lines.any()? {
        let text = text.trim_start();
        let mut words = text.strip_prefix('#').unwrap_or(text).split_whitespace();
        let goes_on = match (text.starts_with('#'), [words.next(), words.next(), words.next()], vertex) {
            (false, [None, ..], _) => true,
            (true, [Some(name), None, _], _) => each(line, vertex.insert(name), None)?,
            (false, [Some(name), weight, None], Some(vertex))
                if weight.is_none_or(|weight| real(weight).is_some()) =>
            {
                has_weights |= weight.is_some();
                each(line, vertex, Some(name))?
            }
            _ => {
                return Err(fault(
                    line,
                    "a line of LGL is `# vertex`, or below that a neighbour and perhaps a weight",
                ));
            }
        };
        if !goes_on {
            break;
        }
    }
    Ok(has_weights)
}
