//! What passes between the driver and a worker. Both ends are the same release, so the form has no other version.

use std::time::Duration;

use grundy_core::{Error, Identity, Result};
use grundy_engine::cluster::Job;
use grundy_engine::wire::{ErrorForm, Wire};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Shard;
use crate::request::SolveOptions;
use crate::{Budget, RuleFile};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The form in which something travels.
pub type Packed<T> = <T as Wire>::Form;

/// What holds for a whole request. Each worker gets it once.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The memory of each worker, if the user has set it.
    pub memory: Option<usize>,
    /// The driver keeps the time, except that of each line of a batch.
    pub timeout: Option<Duration>,
    /// The name and the text of each rule file, whether its positions may come again, and whether its sets have no order.
    pub rules: Vec<(String, String, bool, bool)>,
}

/// What is asked of all the items of a shard.
#[derive(Clone, Serialize, Deserialize)]
pub enum Terms {
    Lines(SolveOptions),
    /// An order of the runner of families.
    Points(Bytes),
}

impl Terms {
    pub fn points(order: &impl Serialize) -> Self {
        Terms::Points(encode(order).into())
    }
}

impl Setup {
    pub fn new(budget: &Budget, rules: &[RuleFile]) -> Result<Self> {
        let source = |file: &RuleFile| {
            let (name, text, loopy) = file.as_text().map(|file| file.source()).ok_or_else(|| {
                let name = file.names().next().unwrap_or_default();
                Error::input(format!("`{name}` runs through CPython, so it cannot be sent to a cluster"))
            })?;
            Ok((
                name.into(),
                text.into(),
                loopy,
                file.as_text().is_some_and(|file| file.has_unordered_sets()),
            ))
        };
        let (memory, timeout) = (budget.has_memory.then_some(budget.limits.memory), budget.limits.timeout);
        Ok(Self { memory, timeout, rules: rules.iter().map(source).collect::<Result<_>>()? })
    }
}

/// A position, and what a worker needs to be sure that it reads the same one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub text: String,
    pub identity: Option<Identity>,
    /// The driver's folder, if the position reads files.
    pub folder: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Work {
    Search(Box<Start>, Job),
    Shard(Shard),
}

/// Every order is answered within a moment. Any but `Wait` drops the work in hand.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Start(Option<Setup>, Box<Work>),
    Wait,
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The work goes on, and has taken so many more nodes.
    Busy(u64),
    Done(u64, Result<Bytes, ErrorForm>),
}

/// Something that is encoded already.
pub type Bytes = serde_bytes::ByteBuf;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("a value that can be written")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| mismatch())
}

pub fn mismatch() -> Error {
    Error::input("the machines of the cluster run different releases of grundy")
        .with_hint(format!("install {RELEASE} on each"))
}
