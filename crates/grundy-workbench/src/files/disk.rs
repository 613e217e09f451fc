//! The files of this machine, and none.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use grundy_core::{Draft, Files};
use tempfile::NamedTempFile;

/// The files of this machine, and the standard input of this process.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

/// No files at all, for positions and rules that come from someone else.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFiles;

impl Files for NoFiles {}

impl Files for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        match path.metadata()? {
            about if about.is_file() => Ok(about.len()),
            about if about.is_dir() => Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a directory")),
            _ => Err(io::Error::new(
                io::ErrorKind::NotSeekable,
                "it is not a regular file; save it to one first",
            )),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(File::open(path)?))
    }

    fn stdin(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(io::stdin()))
    }

    fn are_the_same(&self, first: &Path, second: &Path) -> bool {
        first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
    }

    fn draft(&self, path: &Path) -> io::Result<Box<dyn Draft>> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        Ok(Box::new(Temporary { file, target }))
    }

    fn update(&self, path: &Path) -> io::Result<File> {
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        // Windows does not let a file that is opened to append be cut short.
        File::options().read(true).write(true).create(true).truncate(false).open(path)
    }
}

struct Temporary {
    file: NamedTempFile,
    /// The path with any links followed.
    target: PathBuf,
}

impl Draft for Temporary {
    fn write(&mut self) -> io::Result<&mut dyn io::Write> {
        self.file.as_file().set_len(0).and_then(|()| self.file.rewind())?;
        Ok(&mut self.file)
    }

    fn read(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(self.file.reopen()?))
    }

    fn keep(self: Box<Self>) -> io::Result<u64> {
        self.file.as_file().sync_all()?;
        Ok(self.file.persist(&self.target)?.metadata()?.len())
    }
}
