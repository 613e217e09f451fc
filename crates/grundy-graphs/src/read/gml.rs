//! GML: keys with values, which may be lists of the same in brackets. A vertex is named by its `label`, if each has
//! one of its own, and otherwise by its `id`.

use std::borrow::Cow;

use grundy_core::{Budget, Error, Result};

use super::input::Input;
use super::store::{Edges, List, tick};
use super::vertices::{Nodes, labelled};
use super::{At, Parsed, attempt, fault, quoted, second_graph};
use crate::Direction;

struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    count: usize,
    budget: &'a Budget,
}

impl<'a> Tokens<'a> {
    fn new(input: &Input<'a>) -> Self {
        Self { rest: input.text, line: input.above + 1, count: 0, budget: input.budget }
    }

    fn take(&mut self, len: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    /// A bracket, a word, or a string with its quotes. It is empty at the end.
    fn next(&mut self) -> Result<&'a str> {
        loop {
            self.count += 1;
            tick(self.budget, self.count)?;
            self.take(self.rest.len() - self.rest.trim_start().len());
            let rest = self.rest;
            let len = match rest.as_bytes() {
                [b'#', ..] => {
                    self.take(rest.find('\n').unwrap_or(rest.len()));
                    continue;
                }
                [b'[' | b']', ..] => 1,
                [b'"', ..] => {
                    2 + rest[1..].find('"').ok_or_else(|| fault(self.line, "a quote is not closed"))?
                }
                _ => rest.find(|c: char| c.is_whitespace() || "[]\"".contains(c)).unwrap_or(rest.len()),
            };
            return Ok(self.take(len));
        }
    }

    /// The next key and the start of its value, unless the list ends with `end`.
    fn pair(&mut self, end: &str) -> Result<Option<(&'a str, &'a str)>> {
        match self.next()? {
            key if key == end => Ok(None),
            "" => Err(fault(self.line, "the file ends before a `]`")),
            key if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => match self.next()? {
                "" | "]" => Err(fault(self.line, format!("the key {} has no value", quoted(key)))),
                value => Ok(Some((key, value))),
            },
            other => Err(fault(self.line, format!("expected a key, found {}", quoted(other)))),
        }
    }

    /// Passes the rest of a value that starts so.
    fn skip(&mut self, value: &str) -> Result<()> {
        let mut depth = usize::from(value == "[");
        while depth > 0 {
            depth = self.pair("]")?.map_or(depth - 1, |(_, value)| depth + usize::from(value == "["));
        }
        Ok(())
    }

    /// The values of some keys of a list whose `[` has been read, without their quotes.
    fn fields<const N: usize>(&mut self, keys: [&str; N]) -> Result<[Option<&'a str>; N]> {
        let mut values = [None; N];
        while let Some((key, value)) = self.pair("]")? {
            match keys.iter().position(|wanted| *wanted == key) {
                Some(place) if values[place].is_some() && key != "label" => {
                    return Err(fault(self.line, format!("`{key}` is given twice")));
                }
                Some(place) if value != "[" => values[place] = Some(value.trim_matches('"')),
                _ => self.skip(value)?,
            }
        }
        Ok(values)
    }
}

/// Whether `graph [` comes first, but for such keys as `Creator` and `Version`.
pub fn is_marked(input: &Input) -> Result<bool> {
    let mut tokens = Tokens::new(input);
    for _ in 0..8 {
        match attempt(tokens.pair(""))?.flatten() {
            Some(("graph", "[")) => return Ok(true),
            Some(_) => {}
            None => break,
        }
    }
    Ok(false)
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (mut tokens, mut parsed) = (Tokens::new(input), None);
    while let Some(pair) = tokens.pair("")? {
        match pair {
            ("graph", "[") if parsed.is_some() => return Err(second_graph(tokens.line)),
            ("graph", "[") => parsed = Some(graph(&mut tokens)?),
            ("node" | "edge", "[") => {
                return Err(fault(tokens.line, format!("the {} is outside `graph [ ]`", pair.0)));
            }
            (_, value) => tokens.skip(value)?,
        }
    }
    parsed.ok_or_else(|| Error::input("there is no `graph [`"))
}

fn direction(value: &str, line: usize) -> Result<Direction> {
    match value.trim_matches('"') {
        "0" | "false" => Ok(Direction::Edges),
        "1" | "true" => Ok(Direction::Arcs),
        _ => Err(fault(line, format!("`directed` is 0 or 1, not {}", quoted(value)))),
    }
}

fn graph(tokens: &mut Tokens) -> Result<Parsed> {
    let budget = tokens.budget;
    let (mut nodes, mut labels, mut edges) = (Nodes::new(budget), List::new(budget), Edges::new(budget));
    // Gephi gives some edges a direction of their own. Here is a line that has each.
    let (mut whole, mut own) = (Direction::Edges, [None, None]);
    while let Some(pair) = tokens.pair("]")? {
        let line = tokens.line;
        let needed = |value: Option<_>, key: &str| {
            value.ok_or_else(|| fault(line, format!("the {} has no `{key}`", pair.0)))
        };
        match pair {
            ("directed", value) => whole = direction(value, line)?,
            ("node", "[") => {
                let [id, label] = tokens.fields(["id", "label"])?;
                let vertex = nodes.declare(needed(id, "id")?).at(line)?;
                label.map_or(Ok(()), |label| labels.push((vertex, label)))?;
            }
            ("edge", "[") => {
                let [source, target, directed] = tokens.fields(["source", "target", "directed"])?;
                let u = nodes.mention(needed(source, "source")?, line).at(line)?;
                edges.add(u, nodes.mention(needed(target, "target")?, line).at(line)?).at(line)?;
                if let Some(directed) = directed {
                    own[direction(directed, line)? as usize] = Some(line);
                }
            }
            (_, value) => tokens.skip(value)?,
        }
    }
    if let Some(line) = own[1 - whole as usize] {
        return Err(fault(line, "the edge and its graph differ in `directed`"));
    }
    let ids = nodes.finish()?;
    let _room = budget.lease(labels.iter().map(|label: &(usize, &str)| label.1.len()).sum())?;
    let unescaped = |text| quick_xml::escape::unescape(text).unwrap_or(Cow::from(text));
    let labels = List::of(labels.iter().map(|&(vertex, label)| (vertex, unescaped(label))), budget)?;
    labelled(labels, ids.len(), budget)?.unwrap_or(ids).finish(edges, Some(whole))
}
