//! What the user calls each vertex.

use std::collections::HashMap;

use grundy_core::{Data, Error, Result};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

/// The names of the vertices 0, 1, 2 and so on.
#[derive(Debug)]
pub enum Names {
    /// Their numbers, counted from this one.
    From(usize),
    /// Increasing numbers, with gaps.
    Numbers(Vec<usize>),
    /// Any values, and the vertex of each as it prints.
    Listed(Vec<Data>, HashMap<String, usize>),
}

impl Names {
    /// These names, which must be distinct.
    pub fn listed(labels: Vec<Data>) -> Result<Self> {
        let mut places = HashMap::with_capacity(labels.len());
        for (place, label) in labels.iter().enumerate() {
            if places.insert(label.to_string(), place).is_some() {
                return Err(Error::input(format!("the vertex {label} is listed twice")));
            }
        }
        Ok(Names::Listed(labels, places))
    }

    pub fn label(&self, vertex: BigUint) -> Data {
        match self {
            Names::From(first) => (vertex + first).into(),
            Names::Numbers(numbers) => numbers[vertex.to_usize().expect("a vertex in range")].into(),
            Names::Listed(labels, _) => labels[vertex.to_usize().expect("a vertex in range")].clone(),
        }
    }

    /// The vertex with this name, in a graph of this order.
    pub fn vertex(&self, name: &Data, order: &BigUint) -> Result<BigUint> {
        let missing = |why: String| Error::input(format!("there is no vertex {name}: {why}"));
        match self {
            _ if order.is_zero() => Err(missing("the graph is empty".into())),
            Names::From(first) => {
                let vertex = name.natural("a vertex")?.checked_sub(&BigUint::from(*first));
                vertex
                    .filter(|vertex| vertex < order)
                    .ok_or_else(|| missing(format!("they run from {first} to {}", order - 1u32 + first)))
            }
            Names::Numbers(numbers) => {
                let place = name.natural("a vertex")?.to_usize().and_then(|n| numbers.binary_search(&n).ok());
                place.map(Into::into).ok_or_else(|| missing("the file does not list it".into()))
            }
            Names::Listed(labels, places) => {
                places.get(&name.to_string()).map(|&v| v.into()).ok_or_else(|| {
                    let first: Vec<String> = labels.iter().take(5).map(Data::to_string).collect();
                    missing(format!(
                        "they are {}{}",
                        first.join(", "),
                        if labels.len() > 5 { ", ..." } else { "" }
                    ))
                })
            }
        }
    }
}
