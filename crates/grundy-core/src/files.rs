//! The one way in which files reach the library.

use std::io::{self, Read};
use std::path::Path;

use crate::{Budget, Error, Lease, Result, show_bytes};

/// No larger file is held in memory whole.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// A file system.
pub trait Files: Send + Sync {
    /// The size of a regular file. A folder or a pipe is an error.
    fn size(&self, path: &Path) -> io::Result<u64>;

    /// Opens a file, to be read from its start.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;
}

/// All the bytes of a file.
pub struct Contents {
    /// The bytes.
    pub bytes: Vec<u8>,
    /// The memory that they take.
    pub lease: Lease,
    /// The budget that they were read within, which also bounds the work on them.
    pub budget: Budget,
}

impl Contents {
    /// Reads a regular file whole.
    pub fn read(files: &dyn Files, path: &str, budget: &Budget) -> Result<Self> {
        const BETWEEN_POLLS: u64 = 1 << 22;
        let unreadable =
            |error: io::Error| Error::input(format!("cannot read {}: {error}", crate::Data::from(path)));
        let size = files.size(path.as_ref()).map_err(unreadable)?;
        if size > MAX_FILE_BYTES as u64 {
            return Err(unreadable(io::Error::other(format!(
                "it is larger than {}",
                show_bytes(MAX_FILE_BYTES)
            ))));
        }
        let (mut bytes, mut lease) = (Vec::new(), budget.empty_lease());
        lease.reserve(&mut bytes, size as usize)?;
        let mut file = files.open(path.as_ref()).map_err(unreadable)?.take(size);
        while file.by_ref().take(BETWEEN_POLLS).read_to_end(&mut bytes).map_err(unreadable)? > 0 {
            budget.poll()?;
        }
        Ok(Self { bytes, lease, budget: budget.clone() })
    }
}
