//! The fuzz targets on seeded changes to good inputs, and on every input in `found/` that once broke one.

#[path = "../common/memory_log.rs"]
mod memory_log;
mod targets;

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use grundy_core::Log;
use grundy_engine::checkpoint::Checkpoint;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn mangled(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.u8(1..4) {
        let (other, start) = (rng.choice(seeds).unwrap(), rng.usize(..=bytes.len()));
        let from = rng.usize(..=other.len());
        let new = match rng.u8(0..4) {
            0 => vec![rng.u8(..)],
            1 => rng.choice(["0", "9999", "-", "“", "’", "\u{a0}", "\n", "\u{7f}"]).unwrap().into(),
            _ => other[from..other.len().min(from + rng.usize(..12))].to_vec(),
        };
        let lost = if rng.bool() { new.len() } else { rng.usize(..4) };
        bytes.splice(start..bytes.len().min(start + lost), new);
    }
    bytes
}

/// With `GRUNDY_CORPUS`, the seeds are written there for the fuzzer.
fn shake(name: &str, target: fn(&[u8]), seeds: Vec<Vec<u8>>, count: usize) {
    if let Some(folder) = std::env::var_os("GRUNDY_CORPUS").map(|folder| Path::new(&folder).join(name)) {
        std::fs::create_dir_all(&folder).unwrap();
        seeds
            .iter()
            .zip(0..)
            .for_each(|(seed, number)| std::fs::write(folder.join(format!("seed-{number}")), seed).unwrap());
    }
    let found = Path::new(HERE).join("tests/readers/found").join(name).read_dir().into_iter().flatten();
    let (found, mut rng) =
        (found.map(|file| std::fs::read(file.unwrap().path()).unwrap()), Rng::with_seed(1));
    for bytes in found.chain((0..count).map(|_| mangled(&seeds, &mut rng))) {
        assert!(std::panic::catch_unwind(|| target(&bytes)).is_ok(), "{name}: {}", bytes.escape_ascii());
    }
}

#[test]
fn notation() {
    let mut rng = Rng::with_seed(1);
    let samples = grundy_games::all_games()
        .iter()
        .flat_map(|spec| [spec.example.into(), (spec.sample)(&mut |most| rng.u64(0..=most)).to_string()]);
    let others = [
        "sum(k*kayles(2**k % 7) for k in range(4) if k != 2) + Nim(*[1,2][::-1])",
        "cram(“/”.join(['..', '.#'] * 2))",
        "wythoff(a,b)\na=0..5\nb=range(a,9,2)",
        "chomp(p)\np=partitions(6)",
    ];
    shake(
        "notation",
        targets::notation,
        samples.chain(others.map(String::from)).map(String::into_bytes).collect(),
        1500,
    );
}

#[test]
fn rules() {
    let table = std::fs::read_to_string(Path::new(HERE).join("tests/data/rules.tsv")).unwrap();
    let mut rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    rows.dedup_by_key(|row| row[0]);
    let seed = |row: &Vec<&str>| {
        Some(
            [
                row[1].as_bytes(),
                b"\n",
                &std::fs::read(Path::new(HERE).join("../../examples").join(row[0])).ok()?,
            ]
            .concat(),
        )
    };
    shake("rules", targets::rules, rows.iter().filter_map(seed).collect(), 400);
}

#[test]
fn graph() {
    let seeds = [
        "\nDQc\n",
        "\n:Fa@x^\n",
        "directed=True\n&DI?AO?\n",
        "\nc a path\np edge 3 2\ne 1 2\ne 2 3\n",
        "\nstrict graph g { a -- {b \"c d\"} [color=red]; subgraph s { e } // x\n }\n",
        "directed=True\ndigraph { a -> b -> c:n }\n",
        "\n<?xml version=\"1.0\"?><graphml><graph edgedefault=\"undirected\"><node id=\"a\"/><node id=\"b\"/><edge source=\"a\" target=\"b\"/></graph></graphml>",
        "header=True\nfrom,to\n\"a\",b\nb,c\n",
        "first=1,vertices=4\n3 2\n1 2\n2 3\n",
        "format='matrix'\n0 1 0\n1 0 1\n0 1 0\n",
    ];
    shake("graph", targets::graph, seeds.map(Vec::from).into(), 2000);
}

#[test]
fn terms() {
    let seeds = [
        "[0, 1, -2, ?, 4, ...]",
        "# b\n1 0\n2 1\n3 0\n",
        "n,value\n0,P\n1,N\n",
        "\"k\";period;proved\n1;2;True\n",
    ];
    shake("terms", targets::terms, seeds.map(Vec::from).into(), 2000);
}

#[test]
fn certificate() {
    let files = std::fs::read_to_string(Path::new(HERE).join("tests/data/certificates-1.txt")).unwrap();
    shake("certificate", targets::certificate, files.split_terminator("\n\n").map(Vec::from).collect(), 2000);
}

#[test]
fn frames() {
    let (file, budget) = (
        tempfile::NamedTempFile::new().unwrap(),
        grundy_core::Budget::new(grundy_core::Limits::with_memory(0)),
    );
    let log = Checkpoint::open(
        (&grundy::Disk, file.path()),
        b"stamp",
        |_| String::new(),
        &mut |_, _| None,
        Default::default(),
        &budget,
    )
    .unwrap();
    ["a", "b", "a"]
        .iter()
        .try_for_each(|stream| log.append(stream, b"some GRND bytes"))
        .and_then(|()| log.close())
        .unwrap();
    shake("frames", targets::frames, vec![std::fs::read(file).unwrap()], 500);
}

#[test]
fn records() {
    let seeds = (0..targets::SAVED.len()).flat_map(|index| {
        let log = memory_log::MemoryLog::new(Vec::new(), usize::MAX, Default::default());
        targets::solve_saved(index, Some(log.clone()), true);
        [false, true].map(|is_answer| {
            let records =
                log.saved().into_iter().filter(|record| record.0.starts_with("answer") == is_answer);
            let records = Vec::from_iter(records.map(|record| record.1)).join(&targets::BETWEEN[..]);
            [vec![index as u8 | u8::from(is_answer) << 7], records].concat()
        })
    });
    shake("records", targets::records, seeds.collect(), 1000);
}

/// The file has records of every kind, as a release wrote them.
#[test]
fn every_method_takes_up_its_records_of_version_1() {
    let (file, budget) = (
        tempfile::NamedTempFile::new().unwrap(),
        grundy_core::Budget::new(grundy_core::Limits::with_memory(0)),
    );
    std::fs::copy(Path::new(HERE).join("tests/data/methods-1.checkpoint"), &file).unwrap();
    let mut old = grundy_workbench::internals::Version1::new("", &[], &grundy::NoFiles, &budget);
    let log = Checkpoint::open(
        (&grundy::Disk, file.path()),
        b"methods",
        |_| String::new(),
        &mut |stream, record| old.migrate(stream, record),
        Default::default(),
        &budget,
    )
    .map(Arc::new)
    .unwrap();
    for (index, (text, ..)) in targets::SAVED.iter().enumerate() {
        let (answer, nodes) = targets::solve_saved(index, None, false);
        for (remembers, most) in [(false, nodes / 4), (true, 0)] {
            let (resumed, again) = targets::solve_saved(index, Some(log.clone()), remembers);
            assert!(
                answer.is_some() && resumed == answer && again <= most,
                "{text}: {again} of {nodes} nodes"
            );
        }
    }
}
