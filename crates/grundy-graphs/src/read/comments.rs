//! Refuses an edge list or an adjacency list in which what looks like a comment may be part of the graph.

use foldhash::HashMap;
use grundy_core::{Error, Result};

use super::input::{Input, MARKS, mark};
use super::rows::{Rows, check_length, real, whole};
use super::separator::{dict_start, hash_start, split};
use super::store::Seen;
use super::{fault, quoted};

/// Which cells of which rows are vertices.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The rows above them.
    pub above: usize,
    /// The columns of an edge list. In an adjacency list every cell is a vertex.
    pub columns: Option<[usize; 2]>,
    /// The line of a header that names the columns.
    pub header: Option<usize>,
    /// They stand below the only comments that networkx writes.
    pub is_by_networkx: bool,
}

impl Layout {
    fn vertices<T>(self, cells: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let is_vertex = move |column: usize| self.columns.is_none_or(|columns| columns.contains(&column));
        cells.enumerate().filter(move |cell| is_vertex(cell.0)).map(|cell| cell.1)
    }
}

pub fn check(input: &Input, layout: Layout) -> Result<()> {
    if input.options.comments.is_none() && MARKS.iter().any(|mark| input.text.contains(mark)) {
        check_lines(input, layout)?;
    }
    if input.options.comments != Some(false) && (input.text.contains(" # ") || input.text.contains("\t# ")) {
        check_ends(input, layout)?;
    }
    Ok(())
}

/// A name that starts with the mark of a comment, and goes straight on.
fn is_tag(cell: &str) -> bool {
    mark(cell).is_some() && cell.trim_start_matches(['#', '%', '/']).starts_with(|c: char| !c.is_whitespace())
}

/// Gives `each` the number and the text of each line that has a mark somewhere, and says whether it starts with one.
fn marked_lines(input: &Input, mut each: impl FnMut(usize, &str, bool) -> Result<()>) -> Result<()> {
    let (mut lines, mut is_in_quotes, has_cells) = (input.lines(), false, Rows::new(input)?.separator != ' ');
    while let Some((line, text)) = lines.any()? {
        let is_marked = !is_in_quotes && mark(text.trim_start()).is_some();
        if !is_in_quotes && text.bytes().any(|byte| matches!(byte, b'#' | b'%' | b'/')) {
            check_length(line, text)?;
            each(line, text.trim_start(), is_marked)?;
        }
        // A cell in quotes may run over several lines.
        is_in_quotes ^= has_cells && !is_marked && text.matches('"').count() % 2 == 1;
    }
    Ok(())
}

/// Looks for a line that starts as a comment does, and may be a row.
fn check_lines(input: &Input, layout: Layout) -> Result<()> {
    let separator = Rows::new(input)?.separator;
    // The marked names that are vertices if their rows are rows, and the marks that surely start some names.
    let (mut vertices, mut marks) = (Seen::new(input.budget), Vec::new());
    marked_lines(input, |_, text, is_marked| {
        let text = &text[..hash_start(text).unwrap_or(text.len())];
        if is_marked && !has_shape(text, separator, layout) {
            return Ok(());
        }
        for cell in layout.vertices(split(text, separator)).skip(is_marked.into()) {
            if mark(cell.trim_matches('"')).is_some() && (!is_marked || is_tag(cell)) {
                vertices.insert(cell.trim_matches('"'))?;
                marks.extend(mark(cell).filter(|mark| !is_marked && !marks.contains(mark)));
            }
        }
        Ok(())
    })?;
    let (mut suspect, mut has_comments, mut all) = (None, false, None);
    marked_lines(input, |line, text, is_marked| {
        let Some(mark) = mark(text).filter(|_| is_marked) else { return Ok(()) };
        let mut cells = split(&text[..dict_start(text).unwrap_or(text.len())], separator);
        let (first, second) = (cells.next().unwrap_or_default(), cells.find(|cell| !cell.is_empty()));
        let (stem, has_dict) = (&first[mark.len()..], dict_start(text).is_some());
        let may_be_row = match second {
            Some(_) if separator != ' ' && layout.header.is_some_and(|header| line > header) => true,
            // To networkx and to spreadsheets, the other marks start no comment.
            _ if mark != "#" && has_dict => true,
            _ if !has_shape(text, separator, layout) => false,
            _ if vertices.contains(first) => true,
            _ if !is_tag(first) => false,
            _ if marks.contains(&mark) || layout.is_by_networkx => true,
            // A remark that stands above rows of numbers is no edge.
            Some(_) if mark != "#" => {
                whole(stem).is_none()
                    && !(stem.len() > 1 && line < input.first_line()?.0 && is_numbered(input, layout)?)
            }
            // An edge that is commented out starts with a vertex, and a remark does not go on with one.
            Some(second) if whole(stem).is_none() && (has_dict || real(second).is_none()) => {
                let all =
                    if let Some(all) = &all { all } else { all.insert(vertices_of(input, layout, true)?) };
                !all.contains(stem) && (has_dict || all.contains(second))
            }
            _ => false,
        };
        if may_be_row {
            suspect.get_or_insert_with(|| (line, quoted(text), mark));
        }
        has_comments |= !may_be_row;
        Ok(())
    })?;
    let Some((line, text, mark)) = suspect else { return Ok(()) };
    let otherwise = match has_comments {
        true => "put its name in double quotes, or remove the comments and add comments=False",
        false => "add comments=False",
    };
    Err(fault(line, format!("{text} may be a comment, or may start with a name that starts with {mark}"))
        .with_hint(format!("if it is a comment, add comments=True; if not, {otherwise}")))
}

/// Whether a line has as many cells as a row may.
fn has_shape(text: &str, separator: char, layout: Layout) -> bool {
    let cells: Vec<&str> =
        split(&text[..dict_start(text).unwrap_or(text.len())], separator).take(4).collect();
    let is_prose = separator != ' ' && cells.len() == 1 && cells[0].contains(' ');
    !is_prose
        && match cells[..] {
            _ if layout.columns.is_none() || layout.header.is_some() && separator != ' ' => true,
            [_] | [_, _] | [_, _, ""] => true,
            [_, _, weight] => real(weight).is_some(),
            _ => false,
        }
}

/// Whether every vertex is a whole number.
fn is_numbered(input: &Input, layout: Layout) -> Result<bool> {
    let mut rows = Rows::below(input, layout.above)?;
    while let Some(row) = rows.next()? {
        if !layout.vertices(row.cells.iter()).all(|cell| whole(cell).is_some()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The vertices of the rows, with or without those that a comment follows.
fn vertices_of(input: &Input, layout: Layout, before_comments: bool) -> Result<Seen> {
    let (mut rows, mut vertices) = (Rows::below(input, layout.above)?, Seen::new(input.budget));
    while let Some(row) = rows.next()? {
        let cells = &row.cells[..row.cells.len() - usize::from(row.comment.is_some() && !before_comments)];
        layout.vertices(cells.iter()).try_for_each(|cell| vertices.insert(cell).map(drop))?;
    }
    Ok(vertices)
}

/// Looks for a ` # ` inside a row that gives one graph as the start of a comment, and another as part of a name.
fn check_ends(input: &Input, layout: Layout) -> Result<()> {
    if Rows::new(input)?.separator == ' ' {
        return Ok(());
    }
    let bare = vertices_of(input, layout, false)?;
    let (mut rows, mut comments, mut room) =
        (Rows::below(input, layout.above)?, HashMap::default(), input.budget.empty_lease());
    let doubt = |line: usize, name: &str, hint: &str| -> Error {
        fault(line, format!("the # of {} may start a comment, or may be part of the name", quoted(name)))
            .with_hint(hint)
    };
    while let Some(row) = rows.next()? {
        for cell in layout.vertices(row.cells.iter()) {
            if let Some((stem, _)) = cell.split_once(" # ")
                && bare.contains(stem.trim_end())
                && !row.text.contains(&format!("\"{cell}\""))
            {
                let hint = "put the name in double quotes or add comments=False, or give the comment a line of its own";
                return Err(doubt(row.line, cell, hint));
            }
        }
        let last = layout.vertices(row.cells.iter().enumerate()).find(|cell| cell.0 + 1 == row.cells.len());
        if let (Some((_, name)), Some(comment), None) = (last, row.comment, input.options.comments)
            && !bare.contains(name)
            && whole(name).is_none()
        {
            room.grow(name.len() + 120)?;
            if *comments.entry(name.clone()).or_insert(comment) != comment {
                let hint = "add comments=True if it starts a comment, and comments=False if not";
                return Err(doubt(row.line, &format!("{name} # {comment}"), hint));
            }
        }
    }
    Ok(())
}
