//! Graphviz's DOT. Attributes and ports only say how to draw, so they are ignored. Subgraphs nest on a stack of our own.

use std::collections::HashSet;

use grundy_core::{Error, Result};

use super::dot_tokens::{Token, Tokens};
use super::vertices::Named;
use super::{Parsed, check_edges, fault, quoted};
use crate::Direction;

const MAX_DEPTH: usize = 100;

/// An end of an edge statement: a list of vertices, or a subgraph.
#[derive(Default)]
struct Ends {
    vertices: Vec<usize>,
    /// It is a subgraph whose name was used before, so it has other vertices too.
    reopened: bool,
}

/// A graph or subgraph whose `}` is still to come.
#[derive(Default)]
struct Scope {
    members: Ends,
    /// What stands before an edge whose other end is being read.
    tails: Option<Ends>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    direction: Direction,
    named: Named,
    edges: Vec<(usize, usize)>,
}

/// Reads up to the first `{`. Says whether the graph is strict.
fn open(text: &str) -> Result<(Parser<'_>, bool)> {
    let mut tokens = Tokens::new(text)?;
    let strict = tokens.eat("strict")?;
    let direction = if tokens.eat("digraph")? { Direction::Arcs } else { Direction::Edges };
    let mut parser = Parser { tokens, direction, named: Named::default(), edges: Vec::new() };
    if direction == Direction::Edges {
        parser.expect("graph")?;
    }
    parser.tokens.name()?;
    if parser.tokens.token == Token::Mark("{") { Ok((parser, strict)) } else { Err(parser.unexpected("`{`")) }
}

pub fn is_marked(text: &str) -> bool {
    open(text).is_ok()
}

pub fn parse(text: &str) -> Result<Parsed> {
    let (mut parser, strict) = open(text)?;
    parser.expect("{")?;
    parser.body()?;
    parser.tokens.eat(";")?;
    if parser.tokens.token != Token::End {
        return Err(fault(parser.tokens.line, "the file goes on after its graph, and `read` takes one"));
    }
    let Parser { direction, named, mut edges, .. } = parser;
    if strict {
        let mut seen = HashSet::new();
        edges.retain(|&(u, v)| {
            seen.insert(if direction == Direction::Arcs { (u, v) } else { (u.min(v), u.max(v)) })
        });
    }
    named.finish(edges, Some(direction))
}

impl Parser<'_> {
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

    fn name(&mut self, wanted: &str) -> Result<String> {
        self.tokens.name()?.map(Into::into).ok_or_else(|| self.unexpected(wanted))
    }

    fn body(&mut self) -> Result<()> {
        let (mut scope, mut outer, mut subgraphs) = (Scope::default(), Vec::new(), HashSet::new());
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
                let mut members = std::mem::replace(&mut scope, parent).members;
                members.vertices.sort_unstable();
                members.vertices.dedup();
                members
            } else if matches!(self.tokens.token, Token::Mark("subgraph" | "{")) {
                self.tokens.eat("subgraph")?;
                let reopened = self.tokens.name()?.is_some_and(|name| !subgraphs.insert(name));
                self.expect("{")?;
                let inner = Scope { members: Ends { vertices: Vec::new(), reopened }, tails: None };
                outer.push(std::mem::replace(&mut scope, inner));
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
                scope.members.vertices.extend(&ends.vertices);
            }
            if let Some(tails) = scope.tails.take() {
                self.join(&tails, &ends).map_err(|error| fault(self.tokens.line, error))?;
            }
            if self.edge()? { scope.tails = Some(ends) } else { self.attributes(false)? }
        }
    }

    /// A list of vertices, whose first name has been read.
    fn vertices(&mut self, mut name: String) -> Result<Ends> {
        let mut ends = Ends::default();
        loop {
            ends.vertices.push(self.named.vertex(&name).map_err(|error| fault(self.tokens.line, error))?);
            while self.tokens.eat(":")? {
                self.name("a port")?;
            }
            if !self.tokens.eat(",")? {
                return Ok(ends);
            }
            name = self.name("a vertex")?;
        }
    }

    fn join(&mut self, tails: &Ends, heads: &Ends) -> Result<()> {
        if tails.reopened || heads.reopened {
            return Err(Error::input("a subgraph at the end of an edge needs a name of its own, or none"));
        }
        check_edges(
            tails.vertices.len().saturating_mul(heads.vertices.len()).saturating_add(self.edges.len()),
        )?;
        self.edges.extend(tails.vertices.iter().flat_map(|&u| heads.vertices.iter().map(move |&v| (u, v))));
        Ok(())
    }

    fn edge(&mut self) -> Result<bool> {
        let (own, other) = if self.direction == Direction::Arcs { ("->", "--") } else { ("--", "->") };
        if self.tokens.token == Token::Mark(other) {
            return Err(fault(self.tokens.line, "a `graph` has `--`, and a `digraph` has `->`"));
        }
        self.tokens.eat(own)
    }

    /// Passes any lists of attributes. The first `[` may have been `opened`.
    fn attributes(&mut self, mut opened: bool) -> Result<()> {
        while std::mem::take(&mut opened) || self.tokens.eat("[")? {
            while !self.tokens.eat("]")? {
                if !(self.tokens.eat("=")? || self.tokens.eat(",")? || self.tokens.eat(";")?) {
                    self.name("an attribute or `]`")?;
                }
            }
        }
        Ok(())
    }
}
