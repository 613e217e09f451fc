//! GraphML. A vertex is named by its `id`, and all `data` is ignored.

use grundy_core::{Error, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::vertices::Named;
use super::{Parsed, check_edges, fault, quoted};
use crate::Direction;

#[derive(Default)]
struct Document {
    named: Named,
    /// For each vertex, the byte at which an edge first mentions it, until its `node` is met.
    undeclared: Vec<Option<(usize, String)>>,
    edges: Vec<(usize, usize)>,
    graphs: usize,
    default: Option<Direction>,
    /// That of the edges so far.
    direction: Option<Direction>,
}

pub fn parse(text: &str) -> Result<Parsed> {
    let line = |byte: usize| 1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count();
    let (mut reader, mut document) = (Reader::from_str(text), Document::default());
    // The elements that are open, and the depth of the outermost whose content is not GraphML's.
    let (mut depth, mut foreign) = (0usize, None);
    loop {
        let byte = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| fault(line(byte), error))? {
            ref event @ (Event::Start(ref element) | Event::Empty(ref element)) => {
                let name = element.local_name().into_inner();
                if depth == 0 && name != "graphml" {
                    return Err(fault(
                        line(byte),
                        format!("the document is {}, not \"graphml\"", quoted(name)),
                    ));
                } else if foreign.is_none() {
                    document.add(name, element, byte).map_err(|error| fault(line(byte), error))?;
                }
                if matches!(event, Event::Start(_)) {
                    depth += 1;
                    foreign = foreign.or(matches!(name, "data" | "key" | "desc").then_some(depth));
                }
            }
            Event::End(_) => {
                (foreign, depth) = (foreign.filter(|&start| start < depth), depth.saturating_sub(1))
            }
            Event::Eof if depth > 0 => return Err(fault(line(byte), "the file ends before </graphml>")),
            Event::Eof => break,
            _ => {}
        }
    }
    if let Some((byte, name)) = document.undeclared.iter().flatten().next() {
        return Err(fault(line(*byte), format!("an edge ends at {name}, but no node has that id")));
    } else if document.graphs == 0 {
        return Err(Error::input("there is no <graph>"));
    }
    document.named.finish(document.edges, document.direction.or(document.default))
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
        Some(word) if words[1].contains(&word) => Ok(Some(Direction::Arcs)),
        Some(word) => {
            Err(Error::input(format!("`{name}` is {} or {}, not {}", words[0][0], words[1][0], quoted(word))))
        }
    }
}

impl Document {
    fn add(&mut self, name: &str, element: &BytesStart, byte: usize) -> Result<()> {
        let mut vertex = |key: &str| {
            let id =
                attribute(element, key)?.ok_or_else(|| Error::input(format!("the {name} has no `{key}`")))?;
            let vertex = self.named.vertex(&id)?;
            if vertex == self.undeclared.len() {
                self.undeclared.push(Some((byte, quoted(&id))));
            }
            Ok::<_, Error>(vertex)
        };
        match name {
            "node" => {
                let vertex = vertex("id")?;
                self.undeclared[vertex]
                    .take()
                    .ok_or_else(|| Error::input("an earlier node has the same id"))?;
            }
            "edge" => {
                self.edges.push((vertex("source")?, vertex("target")?));
                check_edges(self.edges.len())?;
                let this =
                    direction(element, "directed", [&["false", "0"], &["true", "1"]])?.or(self.default);
                if self.edges.len() > 1 && self.direction != this {
                    return Err(Error::input("edges and arcs are mixed"));
                }
                self.direction = this;
            }
            "graph" if self.graphs > 0 => {
                return Err(Error::input("a second graph starts here, and `read` takes one"));
            }
            "graph" => {
                self.graphs += 1;
                self.default = direction(element, "edgedefault", [&["undirected"], &["directed"]])?;
            }
            "hyperedge" | "locator" => return Err(Error::input(format!("a {name} cannot be read"))),
            _ => {}
        }
        Ok(())
    }
}
