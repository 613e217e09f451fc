//! Graphviz's DOT. Ports and attributes only say how to draw, and are ignored, except that edges with the same ends and
//! the same `key` are one. Subgraphs nest on a stack of our own.

use std::borrow::Cow;
use std::ops::Range;

use grundy_core::{Budget, Error, Result};

use super::dot_tokens::{Token, Tokens};
use super::input::Input;
use super::store::{Edges, List, Seen};
use super::vertices::Named;
use super::{At, Parsed, attempt, check_edges, fault, quoted};
use crate::Direction;

const MAX_DEPTH: usize = 100;

/// An end of an edge statement: a list of vertices, or a subgraph.
struct Ends<'a> {
    vertices: List<'a, usize>,
    /// It is a subgraph whose name was used before, so it has other vertices too.
    reopened: bool,
}

/// A graph or subgraph whose `}` is still to come.
struct Scope<'a> {
    members: Ends<'a>,
    /// What stands before an edge whose other end is being read.
    tails: Option<Ends<'a>>,
    /// The places of the edges that its statement in hand has made.
    made: List<'a, Range<usize>>,
}

impl<'a> Scope<'a> {
    fn new(reopened: bool, budget: &'a Budget) -> Self {
        Self { members: Ends { vertices: List::new(budget), reopened }, tails: None, made: List::new(budget) }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    direction: Direction,
    named: Named<'a>,
    edges: Edges<'a>,
    keys: Named<'a>,
    /// The place of each edge that has a key, with the number of that.
    keyed: List<'a, (usize, usize)>,
    budget: &'a Budget,
}

/// Reads up to the first `{`. Says whether the graph is strict.
fn open<'a>(input: &Input<'a>) -> Result<(Parser<'a>, bool)> {
    let (mut tokens, budget) = (Tokens::new(input)?, input.budget);
    let strict = tokens.eat("strict")?;
    let direction = if tokens.eat("digraph")? { Direction::Arcs } else { Direction::Edges };
    let (named, edges, keys, keyed) =
        (Named::new(budget), Edges::new(budget), Named::new(budget), List::new(budget));
    let mut parser = Parser { tokens, direction, named, edges, keys, keyed, budget };
    if direction == Direction::Edges {
        parser.expect("graph")?;
    }
    parser.tokens.name()?;
    if parser.tokens.token == Token::Mark("{") { Ok((parser, strict)) } else { Err(parser.unexpected("`{`")) }
}

pub fn is_marked(input: &Input) -> Result<bool> {
    Ok(attempt(open(input))?.is_some())
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (mut parser, strict) = open(input)?;
    parser.expect("{")?;
    parser.body()?;
    parser.tokens.eat(";")?;
    if parser.tokens.token != Token::End {
        return Err(fault(parser.tokens.line, "the file goes on after its graph, and `read` takes one"));
    }
    let Parser { direction, named, mut edges, keyed, .. } = parser;
    let keyed = keyed.sorted()?;
    let key = |place| keyed.binary_search_by_key(&place, |edge| edge.0).ok().map(|at| keyed[at].1);
    if strict || !keyed.is_empty() {
        edges.merge(direction, |place| if strict { Some(0) } else { key(place) })?;
    }
    named.finish(edges, Some(direction))
}

impl<'a> Parser<'a> {
    fn unexpected(&self, wanted: &str) -> Error {
        let found = match &self.tokens.token {
            Token::Mark(mark) => format!("`{mark}`"),
            Token::Name(name) => quoted(name),
            Token::End => "the end of the file".into(),
        };
        fault(self.tokens.line, format!("expected {wanted}, found {found}"))
    }

    fn expect(&mut self, mark: &'static str) -> Result<()> {
        if self.tokens.eat(mark)? { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn name(&mut self, wanted: &str) -> Result<Cow<'a, str>> {
        self.tokens.name()?.ok_or_else(|| self.unexpected(wanted))
    }

    fn body(&mut self) -> Result<()> {
        let (mut scope, mut outer, mut subgraphs) =
            (Scope::new(false, self.budget), Vec::new(), Seen::new(self.budget));
        loop {
            let starts = scope.tails.is_none();
            let ends = if starts && self.tokens.eat(";")? {
                continue;
            } else if starts
                && (self.tokens.eat("graph")? || self.tokens.eat("node")? || self.tokens.eat("edge")?)
            {
                self.expect("[")?;
                self.attributes(true)?;
                continue;
            } else if starts && self.tokens.eat("}")? {
                let Some(parent) = outer.pop() else { return Ok(()) };
                let members = std::mem::replace(&mut scope, parent).members;
                Ends { vertices: members.vertices.distinct()?, ..members }
            } else if matches!(self.tokens.token, Token::Mark("subgraph" | "{")) {
                self.tokens.eat("subgraph")?;
                let reopened = !self.tokens.name()?.map_or(Ok(true), |name| subgraphs.insert(&name))?;
                self.expect("{")?;
                outer.push(std::mem::replace(&mut scope, Scope::new(reopened, self.budget)));
                if outer.len() > MAX_DEPTH {
                    return Err(fault(
                        self.tokens.line,
                        format!("subgraphs nest more than {MAX_DEPTH} deep"),
                    ));
                }
                continue;
            } else {
                let name = self.name(if starts { "a vertex or `}`" } else { "a vertex" })?;
                if starts && self.tokens.eat("=")? {
                    self.name("a value")?;
                    continue;
                }
                self.vertices(name)?
            };
            if !outer.is_empty() {
                ends.vertices.iter().try_for_each(|&vertex| scope.members.vertices.push(vertex))?;
            }
            if let Some(tails) = scope.tails.take() {
                scope.made.push(self.join(&tails, &ends).at(self.tokens.line)?)?;
            }
            if self.edge()? {
                scope.tails = Some(ends);
                continue;
            } else if let Some(key) = self.attributes(false)? {
                let key = self.keys.vertex(&key).at(self.tokens.line)?;
                scope.made.iter().cloned().flatten().try_for_each(|place| self.keyed.push((place, key)))?;
            }
            scope.made.revise(|_, _| false)?;
        }
    }

    /// A list of vertices, whose first name has been read.
    fn vertices(&mut self, mut name: Cow<'a, str>) -> Result<Ends<'a>> {
        let mut ends = Ends { vertices: List::new(self.budget), reopened: false };
        loop {
            ends.vertices.push(self.named.vertex(&name).at(self.tokens.line)?)?;
            while self.tokens.eat(":")? {
                self.name("a port")?;
            }
            if !self.tokens.eat(",")? {
                return Ok(ends);
            }
            name = self.name("a vertex")?;
        }
    }

    /// Gives the places of the new edges.
    fn join(&mut self, tails: &Ends, heads: &Ends) -> Result<Range<usize>> {
        if tails.reopened || heads.reopened {
            return Err(Error::input("a subgraph at the end of an edge needs a name of its own, or none"));
        }
        check_edges(
            tails.vertices.len().saturating_mul(heads.vertices.len()).saturating_add(self.edges.len()),
        )?;
        let (start, mut pairs) = (
            self.edges.len(),
            tails.vertices.iter().flat_map(|&u| heads.vertices.iter().map(move |&v| (u, v))),
        );
        pairs.try_for_each(|edge| self.edges.push(edge)).map(|()| start..self.edges.len())
    }

    fn edge(&mut self) -> Result<bool> {
        let (own, other) = if self.direction == Direction::Arcs { ("->", "--") } else { ("--", "->") };
        if self.tokens.token == Token::Mark(other) {
            return Err(fault(self.tokens.line, "a `graph` has `--`, and a `digraph` has `->`"));
        }
        self.tokens.eat(own)
    }

    /// Passes any lists of attributes, and gives the `key` among them. The first `[` may have been `opened`.
    fn attributes(&mut self, mut opened: bool) -> Result<Option<Cow<'a, str>>> {
        let mut key = None;
        while std::mem::take(&mut opened) || self.tokens.eat("[")? {
            while !self.tokens.eat("]")? {
                if self.tokens.eat(",")? || self.tokens.eat(";")? {
                    continue;
                }
                let name = self.name("an attribute or `]`")?;
                if self.tokens.eat("=")? {
                    let value = self.name("a value")?;
                    key = if name == "key" { Some(value).filter(|value| !value.is_empty()) } else { key };
                }
            }
        }
        Ok(key)
    }
}
