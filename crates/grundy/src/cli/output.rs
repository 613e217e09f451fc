//! Files that the program writes. Each takes its name only when it is whole, and replaces only a file of its own kind.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

#[derive(Clone, Copy)]
pub enum Kind {
    Certificate,
    Png,
    Svg,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Certificate => "a certificate",
            Kind::Png => "a PNG",
            Kind::Svg => "an SVG",
        }
    }

    /// Whether a file that starts so is of this kind.
    fn starts(self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        match self {
            Kind::Certificate => {
                let version = text
                    .trim_start_matches('\u{feff}')
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix("grundy certificate "));
                version.is_some_and(|version| version.trim().parse::<u32>().is_ok())
            }
            Kind::Png => bytes.starts_with(b"\x89PNG\r\n\x1a\n"),
            Kind::Svg => {
                let (before, mut tags) =
                    (text.split('<').next().unwrap_or_default(), text.split('<').skip(1));
                before.trim_start_matches('\u{feff}').trim().is_empty()
                    && tags.find(|tag| !tag.starts_with(['?', '!'])).is_some_and(|tag| tag.starts_with("svg"))
            }
        }
    }
}

pub struct Output<'a> {
    path: &'a Path,
    /// The path with any links followed.
    target: PathBuf,
    kind: Kind,
    pub draft: NamedTempFile,
}

pub fn unwritable(path: &Path, error: io::Error) -> Error {
    grundy_core::Error::input(format!("cannot write {path:?}: {}", error.kind())).into()
}

fn refusal(path: &Path, why: &str) -> Error {
    grundy_core::Error::input(format!("cannot write {path:?}: {why}"))
        .with_hint("it is left as it is; name another file")
        .into()
}

/// Fails if a file that is to be written is one that the run reads.
pub fn check_is_no_input(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<(), Error> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    match inputs.iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == target)) {
        true => Err(refusal(path, "this run reads it")),
        false => Ok(()),
    }
}

fn check_kind(path: &Path, kind: Kind) -> Result<(), Error> {
    let Ok(about) = path.metadata() else { return Ok(()) };
    if !about.is_file() {
        return Err(refusal(path, "it is not a regular file"));
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(1 << 12).read_to_end(&mut start))
        .map_err(|error| unwritable(path, error))?;
    match start.is_empty() || kind.starts(&start) {
        true => Ok(()),
        false => Err(refusal(path, &format!("it holds something that is not {}", kind.name()))),
    }
}

impl<'a> Output<'a> {
    /// Call it before the work, so that none is lost to a wrong path. `inputs` are those that are known by then.
    pub fn create(path: &'a Path, kind: Kind, inputs: &[PathBuf]) -> Result<Self, Error> {
        check_is_no_input(path, inputs).and_then(|()| check_kind(path, kind))?;
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        Ok(Self { path, kind, draft: draft.map_err(|error| unwritable(path, error))?, target })
    }

    /// `graphs` are the files that the work has read. Another file may have taken the name meanwhile.
    pub fn finish(self, graphs: &[String]) -> Result<(), Error> {
        check_is_no_input(self.path, graphs).and_then(|()| check_kind(self.path, self.kind))?;
        let result = self.draft.as_file().sync_all().and_then(|()| Ok(self.draft.persist(&self.target)?));
        result.map(drop).map_err(|error| unwritable(self.path, error))
    }
}
