//! GraphML and GEXF. A vertex is named by its `id`. All data is ignored, and so is any element of another namespace.

use encoding_rs::Encoding;
use grundy_core::{Error, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, Reader, XmlVersion};

use super::input::Input;
use super::store::{Edges, tick};
use super::vertices::Nodes;
use super::{At, Parsed, fault, one_direction, quoted, second_graph};
use crate::Direction::{self, Arcs};

const MAX_DEPTH: usize = 1000;

/// What the elements inside an element are.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Ignored,
    /// Part of the graph, whose edges have this direction unless they give their own.
    Graph(Option<Direction>),
    /// Those of a node or an edge. A group of yEd is a node that holds a graph of further nodes.
    Item {
        is_group: bool,
    },
}

struct Document<'a> {
    is_gexf: bool,
    nodes: Nodes<'a>,
    edges: Edges<'a>,
    /// The default of the outermost graph, once that is met.
    graph: Option<Option<Direction>>,
    /// That of the edges so far.
    direction: Option<Direction>,
}

/// The encoding that the start of a document declares.
pub fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(start.trim_ascii_start().starts_with(b"<?xml").then_some(start)?);
    let Ok(Event::Decl(declaration)) = Reader::from_str(start.trim_start()).read_event() else { return None };
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let (text, budget) = (input.text, input.budget);
    let (nodes, edges) = (Nodes::new(budget), Edges::new(budget));
    let mut document = Document { is_gexf: false, nodes, edges, graph: None, direction: None };
    let (mut reader, mut open, mut own) = (NsReader::from_str(text), Vec::new(), None);
    let (mut line, mut counted) = (1, 0);
    for step in 0.. {
        tick(budget, step)?;
        let byte = text.len().min(reader.buffer_position() as usize);
        line += text.as_bytes()[counted..byte].iter().filter(|&&byte| byte == b'\n').count();
        counted = byte;
        let (namespace, event) = reader.read_resolved_event().map_err(|error| fault(line, error))?;
        let namespace = match &namespace {
            ResolveResult::Unbound => "",
            ResolveResult::Bound(namespace) => namespace.0,
            ResolveResult::Unknown(prefix) => prefix,
        };
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let name = element.local_name().into_inner();
                let content = match open.last() {
                    None if !matches!(name, "graphml" | "gexf") => {
                        return Err(fault(
                            line,
                            format!("the document is {}, not \"graphml\" or \"gexf\"", quoted(name)),
                        ));
                    }
                    None => {
                        (document.is_gexf, own) = (name == "gexf", Some(namespace.to_owned()));
                        Content::Graph(None)
                    }
                    Some(&outer)
                        if outer != Content::Ignored
                            && (namespace.is_empty() || own.as_deref() == Some(namespace)) =>
                    {
                        document.add(name, element, outer, line)?
                    }
                    Some(_) => Content::Ignored,
                };
                open.extend(matches!(event, Event::Start(_)).then_some(content));
                if open.len() > MAX_DEPTH {
                    return Err(fault(line, format!("elements nest more than {MAX_DEPTH} deep")));
                }
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof if !open.is_empty() => {
                return Err(fault(line, "the file ends before its last closing tag"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let named = document.nodes.finish()?;
    let default = document.graph.ok_or_else(|| Error::input("there is no <graph>"))?;
    named.finish(document.edges, document.direction.or(default))
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let found = element.try_get_attribute(name).map_err(|error| Error::input(error.to_string()))?;
    let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map(String::from));
    value.transpose().map_err(|error| Error::input(error.to_string()))
}

/// An attribute whose words are those for edges and those for arcs.
fn direction(element: &BytesStart, name: &str, words: [&[&str]; 2]) -> Result<Option<Direction>> {
    match attribute(element, name)?.as_deref() {
        None => Ok(None),
        Some(word) if words[0].contains(&word) => Ok(Some(Direction::Edges)),
        Some(word) if words[1].contains(&word) => Ok(Some(Arcs)),
        Some(word) => {
            Err(Error::input(format!("`{name}` is {} or {}, not {}", words[0][0], words[1][0], quoted(word))))
        }
    }
}

const TYPES: [&[&str]; 2] = [&["undirected", "mutual"], &["directed"]];

impl Document<'_> {
    /// Takes an element that stands in the given content.
    fn add(&mut self, name: &str, element: &BytesStart, outer: Content, line: usize) -> Result<Content> {
        let default = if let Content::Graph(default) = outer { default } else { self.graph.flatten() };
        Ok(match name {
            "data" | "key" | "desc" | "meta" | "attributes" | "attvalues" => Content::Ignored,
            "node" => {
                self.nodes.declare(&needed(element, "id").at(line)?).at(line)?;
                Content::Item {
                    is_group: attribute(element, "yfiles.foldertype").at(line)?.as_deref() == Some("group"),
                }
            }
            "edge" => {
                self.edge(element, default, line).at(line).map(|()| Content::Item { is_group: false })?
            }
            "graph" => {
                match outer {
                    Content::Graph(_) if self.graph.is_some() => return Err(second_graph(line)),
                    Content::Item { is_group: false } => {
                        return Err(fault(line, "the nodes of a graph inside a node may be part of the whole, or may be hidden")
                            .with_hint("if they are part of it, give the outer node yfiles.foldertype=\"group\", as yEd does for an open group"));
                    }
                    _ => {}
                }
                let key = if self.is_gexf { "defaultedgetype" } else { "edgedefault" };
                let own =
                    direction(element, key, TYPES).at(line)?.or(self.is_gexf.then_some(Direction::Edges));
                self.graph.get_or_insert(own);
                Content::Graph(own.or(default))
            }
            "hyperedge" | "locator" => return Err(fault(line, format!("a {name} cannot be read"))),
            _ => outer,
        })
    }

    fn edge(&mut self, element: &BytesStart, default: Option<Direction>, line: usize) -> Result<()> {
        let u = self.nodes.mention(&needed(element, "source")?, line)?;
        let v = self.nodes.mention(&needed(element, "target")?, line)?;
        self.edges.add(u, v)?;
        let own = match self.is_gexf {
            true if default == Some(Arcs) && attribute(element, "type")?.as_deref() == Some("mutual") => {
                self.edges.add(v, u).map(|()| Some(Arcs))?
            }
            true => direction(element, "type", TYPES)?,
            false => direction(element, "directed", [&["false", "0"], &["true", "1"]])?,
        };
        // An edge with no direction goes only with its like.
        match own.or(default) {
            Some(this) if self.direction.is_some() || self.edges.len() <= 1 + usize::from(self.is_gexf) => {
                one_direction(&mut self.direction, this)
            }
            None if self.direction.is_none() => Ok(()),
            _ => Err(Error::input("some edges say whether they are directed, and others do not")),
        }
    }
}

fn needed(element: &BytesStart, key: &str) -> Result<String> {
    let name = element.local_name().into_inner();
    attribute(element, key)?.ok_or_else(|| Error::input(format!("the {name} has no `{key}`")))
}
