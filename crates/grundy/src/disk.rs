//! The files of this machine.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;

use grundy_core::{Budget, Contents, Error, Files, Result, fingerprint};

pub struct Disk;

impl Files for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        match path.metadata()? {
            about if about.is_file() => Ok(about.len()),
            about if about.is_dir() => Err(io::Error::other("it is a directory")),
            _ => Err(io::Error::other("it is not a regular file; save it to one first")),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }
}

/// Reads the graph files of one position, and keeps a list of them.
pub struct Reader<'a> {
    budget: &'a Budget,
    /// Each path, with the fingerprint of the file if there is a checkpoint.
    reads: RefCell<Vec<(String, Option<u64>)>>,
}

impl<'a> Reader<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, reads: RefCell::default() }
    }

    pub fn read(&self, path: &str) -> Result<Contents> {
        let contents = Contents::read(&Disk, path, self.budget)?;
        let print = self.budget.log().map(|_| fingerprint(contents.bytes.iter().map(|&byte| byte.into())));
        self.reads.borrow_mut().push((path.into(), print));
        Ok(contents)
    }

    /// The paths. A checkpoint notes what each file held, and is refused once one has been edited.
    pub fn finish(self) -> Result<Vec<String>> {
        let pin = |(path, print): (String, Option<u64>)| {
            let Some((log, print)) = self.budget.log().zip(print) else { return Ok(path) };
            match log.record(&format!("file {path}"), 0)? {
                None => log.append(&format!("file {path}"), &print.to_le_bytes()).map(|()| path),
                Some(saved) if saved == print.to_le_bytes() => Ok(path),
                Some(_) => {
                    Err(Error::input(format!("{path:?} has been edited since the checkpoint was made"))
                        .with_hint("the checkpoint is left as it is; name another file to start afresh"))
                }
            }
        };
        self.reads.take().into_iter().map(pin).collect()
    }
}
