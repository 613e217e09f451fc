//! The graph files that a position names.

use std::cell::RefCell;

use grundy_core::{Budget, Contents, Error, Files, Result, fingerprint};

/// Reads the graph files of one position, and keeps a list of them.
pub struct Reader<'a> {
    files: &'a dyn Files,
    budget: &'a Budget,
    /// Each path, with the fingerprint of the file if there is a checkpoint.
    reads: RefCell<Vec<(String, Option<u64>)>>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files, budget: &'a Budget) -> Self {
        Self { files, budget, reads: RefCell::default() }
    }

    pub fn read(&self, path: &str) -> Result<Contents> {
        let contents = Contents::read(self.files, path, self.budget)?;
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
