//! Every reader pays for what it holds, and stops when the budget ends.

#![allow(unsafe_code, reason = "an allocator counts the bytes")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};

use grundy_core::{Budget, ErrorKind, Interrupt, Limits};
use grundy_graphs::Kind::Simple;

use crate::{ample, gzip, read_within};

/// Counts the bytes that each thread holds, and can ask it to stop once they pass a mark.
struct Watch;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static STOP_AT: Cell<isize> = const { Cell::new(isize::MAX) };
    static SWITCH: RefCell<Interrupt> = RefCell::default();
}

fn note(change: isize) {
    HELD.set(HELD.get() + change);
    PEAK.set(PEAK.get().max(HELD.get()));
    if HELD.get() > STOP_AT.get() {
        STOP_AT.set(isize::MAX);
        SWITCH.with_borrow(Interrupt::trigger);
    }
}

// SAFETY: each call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Watch {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static WATCH: Watch = Watch;

/// What `work` gives, and the most bytes that it held beside the file's own.
fn peak_of<T>(file: &[u8], work: impl FnOnce() -> T) -> (T, usize) {
    let before = HELD.get();
    PEAK.set(before);
    (work(), (PEAK.get() - before) as usize - file.len())
}

const ORDER: usize = 60_000;
/// Buffers of a fixed size are not leased.
const SLACK: usize = 300_000;

/// A file of each format with some megabytes of graph, and its number of edges.
fn files() -> Vec<(&'static str, Vec<u8>, usize)> {
    let size = ORDER - 1;
    let edges = |edge: fn(usize, usize) -> String| (1..ORDER).map(|v| edge(v, v + 1)).collect::<String>();
    let nodes = |node: fn(usize) -> String| (1..=ORDER).map(node).collect::<String>();
    let (plain, xml) =
        (edges(|u, v| format!("{u} {v}\n")), edges(|u, v| format!("<edge source='{u}' target='{v}'/>")));
    let xml = nodes(|v| format!("<node id='{v}'/>")) + &xml;
    let gml = nodes(|v| format!("node [ id {v} label \"v{v}\" ]"))
        + &edges(|u, v| format!("edge [ source {u} target {v} ]"));
    let square = |between: &str| {
        let row =
            |u: usize| Vec::from_iter((0..400).map(|v| if u == v { "0" } else { "1" })).join(between) + "\n";
        (0..400).map(row).collect::<String>()
    };
    let paths = [
        ("a.txt", plain.clone()),
        ("windows.txt", plain.replace('\n', "\r\n")),
        ("counted.txt", format!("{ORDER} {size}\n") + &edges(|u, v| format!("{u} {v} 0.5\n"))),
        ("named.csv", "from,to\n".to_owned() + &edges(|u, v| format!("\"v {u}\",v {v} # x\n"))),
        ("a.adjlist", plain.clone() + &format!("{ORDER}\n")),
        ("star.adjlist", edges(|u, _| format!("{u} ")) + "0"),
        ("a.lst", edges(|u, v| format!("{u}0: {v}0\n")) + &format!("{ORDER}0:\n")),
        ("a.multiline_adjlist", edges(|u, v| format!("{u} 1\n{v} {{}}\n"))),
        ("a.lgl", edges(|u, v| format!("# {u}\n{v}\n"))),
        ("a.metis", format!("{ORDER} {size}\n") + &edges(|_, v| format!("{v} ")) + &"\n1".repeat(size)),
        ("showg.txt", format!("{ORDER} {size}\n") + &edges(|u, v| format!("{u} {v}  "))),
        ("a.col", format!("p edge {ORDER} {size}\n{plain}")),
        ("a.net", format!("*Vertices {ORDER}\n{}*Edges\n{plain}", nodes(|v| format!("{v} v{v}\n")))),
        (
            "a.mtx",
            format!("%%MatrixMarket matrix coordinate pattern symmetric\n{ORDER} {ORDER} {size}\n{plain}"),
        ),
        ("a.dot", format!("strict graph {{ {} }}", edges(|u, v| format!("{u} -- {v} [key=0];")))),
        ("a.gml", format!("graph [ {gml} ]")),
        ("a.graphml", format!("<graphml><graph>{xml}</graph></graphml>")),
        ("a.gexf", format!("<gexf><graph>{xml}</graph></gexf>")),
    ];
    let complete = [
        ("a.matrix", square(" ")),
        ("packed.txt", square("")),
        ("a.g6", format!("~?EO{}", "~".repeat(13_300))),
    ];
    let (paths, complete) = (paths.map(|file| (file, size)), complete.map(|file| (file, 400 * 399 / 2)));
    let files = paths.into_iter().chain(complete).map(|((name, text), size)| (name, text.into_bytes(), size));
    files.chain([("a.txt.gz", gzip(&plain), size)]).collect()
}

#[test]
fn all_that_is_allocated_is_leased_and_the_graph_keeps_its_share() {
    for (name, file, size) in files() {
        let budget = ample();
        let (shape, peak) = peak_of(&file, || read_within(name, &file, &[], Simple, &budget));
        let shape = shape.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(shape.listed().unwrap().edges.len(), size, "{name}");
        assert!(peak <= budget.meter().peak() + SLACK, "{name}: {peak} against {}", budget.meter().peak());
        assert!(budget.meter().held() >= size * size_of::<(usize, usize)>(), "{name}");
        drop(shape);
        assert_eq!(budget.meter().held(), 0, "{name}");
    }
}

#[test]
fn a_small_budget_stops_each_reader() {
    for (name, file, _) in files() {
        let budget = Budget::new(Limits::with_memory(500_000));
        let (result, peak) = peak_of(&file, || read_within(name, &file, &[], Simple, &budget));
        assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::Budget), "{name}");
        assert!(peak <= budget.memory() + SLACK, "{name}: {peak}");
    }
}

#[test]
fn an_interrupt_stops_each_reader_before_it_holds_the_whole_graph() {
    for (name, file, _) in files() {
        let (_, whole) = peak_of(&file, || read_within(name, &file, &[], Simple, &ample()));
        let limits = Limits::with_memory(1 << 31);
        SWITCH.set(limits.interrupt.clone());
        STOP_AT.set(HELD.get() + (file.len() + whole / 4) as isize);
        let (result, peak) = peak_of(&file, || read_within(name, &file, &[], Simple, &Budget::new(limits)));
        assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::Interrupted), "{name}");
        assert!(peak < whole, "{name}: {peak} of {whole}");
    }
}

/// Over a gigabyte of blank lines, in a few megabytes.
fn bomb() -> Vec<u8> {
    gzip(vec![b'\n'; 1 << 20]).repeat(1025)
}

#[test]
fn a_gzip_bomb_stops_at_the_memory_budget() {
    let (file, budget) = (bomb(), Budget::new(Limits::with_memory(10 << 20)));
    let (result, peak) = peak_of(&file, || read_within("a.gz", &file, &[], Simple, &budget));
    assert!(result.err().unwrap().message().contains("memory budget of 10 MB"));
    assert!(peak <= budget.memory() + SLACK, "{peak}");
}

#[test]
#[ignore = "slow tier"]
fn a_gzip_bomb_stops_at_the_size_limit() {
    let error = read_within("a.gz", &bomb(), &[], Simple, &ample()).err().unwrap();
    assert!(error.message().contains("larger than 1 GB"), "{error}");
}
