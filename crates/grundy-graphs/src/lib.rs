//! Graphs: the ways to write one, and what several games need to know of one. It names no game's rules.

mod canonical;
mod closed;
mod combine;
mod constructors;
mod family;
mod gadgets;
mod graph;
mod graph6;
mod kernels;
mod line_digraph;
mod names;
mod orbits;
mod ranges;
mod read;
mod sample;
mod shape;
mod slides;
mod symmetry;

pub use canonical::canonical;
pub use closed::Closed;
pub use constructors::{CONSTRUCTORS, Constructor};
pub use family::Family;
pub use graph::{Component, Course, Graph, Neighbours};
pub use kernels::{Census, What};
pub use orbits::Orbits;
pub use ranges::{GENERATORS, generate, graphs_in_file};
pub use sample::{sample, sample_oriented};
pub use shape::{Direction, Kind, MAX_EDGES, MAX_VERTICES, Shape};
pub use slides::Slides;
pub use symmetry::{automorphisms, involution};
