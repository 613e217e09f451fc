//! All that the library does with files. It reaches them only through [`Files`](grundy_core::Files).

mod disk;
mod input;
mod output;
mod reader;

pub use self::disk::{Disk, NoFiles};
pub use self::input::Input;
pub use self::output::{Kind, Output, THEOREM, check_is_no_input};
pub use self::reader::Reader;
