//! The typed API, as a Rust user has it: with files in memory, and a cluster in this process.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Cursor, Read, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy::request::*;
use grundy::response::Verified;
use grundy::{
    Budget, Draft, Error, ErrorKind, Event, Files, Interrupt, NoFiles, Request, Response, Settings,
    Transport, Workbench, Worker,
};
use serde_json::{Value as Json, json};

#[derive(Clone, Default)]
struct Memory(Arc<Mutex<HashMap<PathBuf, Vec<u8>>>>);

impl Memory {
    fn with(files: &[(&str, &str)]) -> Self {
        Self(Arc::new(Mutex::new(files.iter().map(|&(path, text)| (path.into(), text.into())).collect())))
    }

    fn get(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files for Memory {
    fn size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.get(path)?.len() as u64)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(self.get(path)?)))
    }

    fn draft(&self, path: &Path) -> io::Result<Box<dyn Draft>> {
        Ok(Box::new(Unsaved(self.clone(), path.into(), Vec::new())))
    }
}

struct Unsaved(Memory, PathBuf, Vec<u8>);

impl Draft for Unsaved {
    fn write(&mut self) -> io::Result<&mut dyn Write> {
        self.2.clear();
        Ok(&mut self.2)
    }

    fn read(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(&self.2[..]))
    }

    fn keep(self: Box<Self>) -> io::Result<u64> {
        let Self(files, path, bytes) = *self;
        files.0.lock().unwrap().insert(path.clone(), bytes);
        files.size(&path)
    }
}

/// The lines that the program would print with `--json`, and any other output.
fn run(workbench: &mut Workbench, request: Json, settings: &Settings) -> (Vec<Json>, String) {
    let (mut objects, mut output) = (Vec::new(), Vec::new());
    let result = workbench.run(&Request::from_json(&request).unwrap(), settings, &mut |event| {
        objects.extend(event.json());
        if let Event::Output(bytes) = event {
            output.extend(bytes);
        }
        Continue(())
    });
    objects.extend(match result {
        Ok(response) => Some(json!(response)).filter(|object| !object.is_null()),
        Err(error) => (!error.was_reported()).then(|| error.json()),
    });
    (objects, String::from_utf8(output).unwrap())
}

#[test]
fn every_file_comes_through_the_trait() {
    let rules = "def take(n):\n    for k in range(max(n - 2, 0), n):\n        yield take(k)\n";
    let files = Memory::with(&[
        ("p.edges", "a b\nb c\n"),
        ("all.g6", "A_\nBW\n"),
        ("take.py", rules),
        ("lines", "take(5)\n"),
    ]);
    let settings = Settings { rule_files: vec!["take.py".into()], ..Settings::default() };
    let (mut workbench, mut closed) =
        (Workbench::new(Arc::new(files.clone())), Workbench::new(Arc::new(NoFiles)));
    let graph = "node_kayles(read('p.edges', header=False))";
    for (request, pointer, expected) in [
        (
            json!({"command": "solve", "position": format!("{graph} + take(4)"), "certificate": "proof"}),
            "/value",
            json!(3),
        ),
        (json!({"command": "verify", "certificate": {"file": "proof"}}), "/value", json!(3)),
        (json!({"command": "batch", "input": {"file": "lines"}}), "/value", json!(2)),
        (
            json!({"command": "table", "family": "node_kayles(G)", "ranges": ["G=@all.g6"]}),
            "/cells",
            json!([1, 2]),
        ),
        (
            json!({"command": "check", "family": "nim(n)", "ranges": ["n=2..2"], "equals": "n", "where": "n"}),
            "/holds",
            json!(true),
        ),
        (
            json!({"command": "kernels", "digraph": "read('p.edges', header=False)", "both_ways": true}),
            "/count",
            json!(2),
        ),
        (
            json!({"command": "plot", "family": "take(n)", "ranges": ["n=0..9"], "output": "take.svg"}),
            "/positions",
            json!(10),
        ),
    ] {
        let (objects, _) = run(&mut workbench, request.clone(), &settings);
        assert_eq!(objects[0].pointer(pointer), Some(&expected), "{objects:?}");
        let refusal = &run(&mut closed, request, &settings).0[0]["error"]["message"];
        assert!(refusal.as_str().unwrap().contains("no file can be read here"), "{refusal}");
    }
    assert!(files.get("take.svg".as_ref()).unwrap().starts_with(b"<svg"));
    assert!(!Path::new("take.svg").exists() && !Path::new("proof").exists());
    let saving = Settings { checkpoint: Some("saved".into()), ..Settings::default() };
    for (request, settings) in [
        (json!({"command": "solve", "position": "node_kayles(read('Cargo.toml'))"}), &Settings::default()),
        (
            json!({"command": "table", "family": "node_kayles(G)", "ranges": ["G=@Cargo.toml"]}),
            &Settings::default(),
        ),
        (json!({"command": "solve", "position": "nim(1)"}), &saving),
    ] {
        let refusal = &run(&mut closed, request, settings).0[0]["error"]["message"];
        assert!(refusal.as_str().unwrap().contains("no file can be"), "{refusal}");
    }
}

#[test]
fn a_response_is_typed_and_renders_as_the_program_prints() {
    let (mut workbench, settings) = (Workbench::default(), Settings::default());
    let counts = workbench
        .ask(
            Count { family: Family::new("nim(a,b)", &["a=0..3", "b=0..3"]), ..Default::default() },
            &settings,
        )
        .unwrap();
    assert_eq!((&counts.total, &counts.losing), (&16u8.into(), &4u8.into()));
    let program = |more: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_grundy"));
        String::from_utf8(
            command.args(["count", "nim(a,b)", "a=0..3", "b=0..3"]).args(more).output().unwrap().stdout,
        )
        .unwrap()
    };
    let response = Response::from(counts);
    assert_eq!(
        [format!("{response}\n"), format!("{}\n", json!(response))],
        [program(&[]), program(&["--json"])]
    );
    let forged = Source::Text(
        "grundy certificate 2\nposition \"nim(1)\"\nconvention normal\ntrusts moves\nvalue = 0\nterm = 0\n"
            .into(),
    );
    assert!(matches!(
        workbench.ask(Verify { certificate: forged, ..Default::default() }, &settings),
        Ok(Verified::Flawed(_))
    ));
}

#[test]
fn an_error_holds_the_partial_response() {
    let table = Table { family: Family::new("node_kayles(cycle(n))", &["n=2..4"]), ..Default::default() };
    let error = Workbench::default().ask(table, &Settings::default()).unwrap_err();
    assert!(error.to_string().starts_with("at n=2: "), "{error}");
    assert!(matches!(error.partial_response(), Some(Response::Table(table)) if table.cells == [-1, 1, 0]));
}

#[test]
fn a_request_that_makes_no_sense_names_the_field() {
    for (request, words) in [
        (json!({"command": "solve", "position": "nim(1)", "misère": true}), "takes no `misère`"),
        (json!({"command": "table", "family": "nim(n)", "moves": "some"}), "`moves`: invalid value `some`"),
        (json!({"command": "solv", "position": "nim(1)"}), "invalid value `solv`"),
        (json!([]), "command"),
    ] {
        let error = Request::from_json(&request).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    let saving = Settings { checkpoint: Some("saved".into()), ..Settings::default() };
    assert!(Workbench::default().ask(Classify { position: "nim(1)".into() }, &saving).is_err());
}

#[test]
fn a_request_stops_its_own_work_and_leaves_the_callers_switch_alone() {
    let (interrupt, mut workbench) = (Interrupt::new(), Workbench::default());
    let settings =
        Settings { budget: Budget::new().threads(3).interrupt(interrupt.clone()), ..Settings::default() };
    let family = Family::new("nim(a,b)", &["a=0..99", "b=0..99"]);
    let check = Check { family, equals: Some("a + b".into()), ..Default::default() };
    assert_eq!(workbench.ask(check.clone(), &settings).unwrap().passed, 101);
    let endless =
        Table { family: Family::new("nim(n)", &["n=0..10**30"]), format: Format::Rows, ..Default::default() };
    let mut on = |event: Event| if matches!(event, Event::Row(_)) { Break(()) } else { Continue(()) };
    assert_eq!(
        workbench.run(&endless.into(), &settings, &mut on).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
    assert!(!interrupt.is_triggered() && workbench.ask(check.clone(), &settings).is_ok());
    interrupt.trigger();
    assert_eq!(workbench.ask(check, &settings).unwrap_err().kind(), ErrorKind::Interrupted);
}

/// Workers in this process.
struct Local {
    workers: Vec<Mutex<Worker>>,
    replies: Mutex<VecDeque<(usize, Option<Vec<u8>>)>>,
    messages: AtomicUsize,
}

impl Transport for Local {
    fn workers(&self) -> Result<Vec<usize>, Error> {
        Ok((0..self.workers.len()).collect())
    }

    fn send(&self, worker: usize, message: Vec<u8>) -> Result<(), Error> {
        self.messages.fetch_add(1, Relaxed);
        let mut replies = self.replies.lock().unwrap();
        replies.retain(|reply| reply.0 != worker);
        replies.push_back((worker, Some(self.workers[worker].lock().unwrap().answer(&message))));
        Ok(())
    }

    fn receive(&self, _: Duration) -> Result<Option<(usize, Option<Vec<u8>>)>, Error> {
        Ok(self.replies.lock().unwrap().pop_front())
    }
}

#[test]
fn every_command_on_families_gives_the_same_on_a_cluster() {
    let workers = [1, 3].into_iter().map(|threads| Mutex::new(Worker::new(threads, 2).unwrap())).collect();
    let cluster = Arc::new(Local { workers, replies: Mutex::default(), messages: 0.into() });
    let rules = "def take(n):\n    for k in (1, 3, 4):\n        if k <= n:\n            yield take(n - k)\n";
    let files = Arc::new(Memory::with(&[("take.py", rules), ("p.edges", "a b\nb c\n")]));
    let alone = Settings { rule_files: vec!["take.py".into()], ..Settings::default() };
    let shared = Settings { cluster: Some(cluster.clone()), ..alone.clone() };
    let graph = "node_kayles(read('p.edges', header=False))";
    // A period that follows from the rule needs no workers.
    let proved = json!({"command": "period", "family": "take(n)"});
    for request in [
        json!({"command": "batch", "input": {"text": format!("cram(2,3)\ntake(9)\nnim(\n{graph}\n")}, "genus": true}),
        json!({"command": "table", "family": format!("take(n) + {graph}"), "ranges": ["n=0..40"], "format": "csv"}),
        json!({"command": "count", "family": "take(n)", "ranges": ["n=0..99"], "where": "n % 2"}),
        json!({"command": "check", "family": "take(n)", "ranges": ["n=0..99"], "holds": "value < 3"}),
        proved.clone(),
        json!({"command": "period", "family": "take(2*n)"}),
        json!({"command": "period", "family": "take(n)", "ranges": ["n=5..200"], "where": "value == 2", "misere": true}),
        json!({"command": "guess", "family": "nim(a,b)", "where": "a < b"}),
        json!({"command": "guess", "family": "take(n)", "outcome": true}),
    ] {
        let before = cluster.messages.load(Relaxed);
        let [mut here, mut there] = [&alone, &shared]
            .map(|settings| run(&mut Workbench::new(files.clone()), request.clone(), settings));
        // How far the steps reach depends on the workers' tables.
        [&mut here, &mut there]
            .into_iter()
            .flat_map(|ran| ran.0.first_mut())
            .for_each(|object| object["tested"] = Json::Null);
        assert_eq!(here, there, "{request}");
        assert!(
            here.0.iter().all(|object| object["error"].is_null()) || request["command"] == "batch",
            "{here:?}"
        );
        assert_eq!(cluster.messages.load(Relaxed) > before, request != proved, "{request}");
    }
}

#[test]
fn a_period_is_proved_for_the_integer_that_varies_and_no_other() {
    let period = |family: &str| {
        let report = Workbench::default()
            .ask(
                Period { family: Family::new(family, &["n=1..300"]), ..Period::default() },
                &Settings::default(),
            )
            .unwrap();
        (report.period.map(|found| found.period), report.by.is_some())
    };
    assert_eq!(["subtraction(n,[1,2])", "subtraction(S=[2,1],n=n)"].map(period), [(Some(3), true); 2]);
    assert_eq!(["wythoff(2,n)", "wythoff(n,2)", "wythoff(b=2,a=n)"].map(period), [(Some(3), true); 3]);
    assert_eq!(period("subtraction(7,[1,n])"), (Some(1), false));
    assert_eq!(period("wythoff(2,2*n)"), (Some(3), false));
}
