//! The response of `kernels`.

use grundy_core::Data;
use num_bigint::BigUint;
use serde_json::{Value as Json, json};

use super::Render;
use crate::report::json;
use crate::report::text::Sheet;
use crate::request::{Kernels, Sought};

/// The kernels, semikernels or Grundy functions of a digraph.
#[derive(Clone, Debug)]
pub struct KernelReport {
    /// The digraph, as it prints.
    pub digraph: String,
    /// How many there are, unless only one was asked for or the work was stopped.
    pub count: Option<BigUint>,
    /// One of them: a list of vertices, or a function as a dict.
    pub example: Option<Data>,
    /// How many have come as events.
    pub listed: u64,
    pub(crate) request: Kernels,
    /// The numbers k and l.
    pub(crate) distances: [BigUint; 2],
}

impl KernelReport {
    /// In the plural.
    fn words(&self) -> String {
        let [k, l] = &self.distances;
        let distances =
            if [k, l] == [&2u8.into(), &1u8.into()] { String::new() } else { format!("({k},{l})-") };
        match self.request.what {
            Sought::Kernels => format!("{distances}kernels"),
            Sought::Semikernels => "non-empty semikernels".into(),
            Sought::GrundyFunctions => format!("{distances}Grundy functions"),
        }
    }

    fn method(&self) -> &str {
        if self.request.list || self.request.first { "backtracking" } else { "components" }
    }

    fn is_answered(&self) -> bool {
        self.count.is_some() || self.example.is_some()
    }
}

impl Render for KernelReport {
    fn text(&self) -> String {
        let (mut sheet, words, method) = (Sheet::default(), self.words(), self.method());
        if self.request.list {
            let bound = if self.count.is_some() { "" } else { "at least " };
            sheet.line(format_args!("{words}: {bound}{}, by search ({method})", self.listed));
        } else if self.is_answered() {
            let both_ways =
                if self.request.both_ways { ", with two opposite arcs for each edge" } else { "" };
            sheet.add("what", words + both_ways);
            sheet.add("count", self.count.as_ref().map_or("at least 1".into(), BigUint::to_string));
            sheet.add("  by", format_args!("search ({method})"));
            self.example.iter().for_each(|example| sheet.add("example", example));
        }
        sheet.to_string()
    }

    fn json(&self) -> Json {
        let Kernels { what, both_ways, .. } = self.request;
        let [k, l] = self
            .distances
            .each_ref()
            .map(|number| (what != Sought::Semikernels).then(|| json::integer(number)));
        json!({
            "digraph": self.digraph, "both_ways": both_ways, "what": what, "k": k, "l": l,
            "count": self.count.as_ref().map(json::integer), "example": self.example.as_ref().map(json::vertices),
            "how": self.is_answered().then(|| json!({"kind": "search", "method": self.method()})),
        })
    }
}
