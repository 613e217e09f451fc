//! The memory of compiled code. Nothing in it is freed until the position is done with.

use std::cell::{Cell, RefCell};

use grundy_core::{Budget, Lease};

/// The words of the first chunk. Each later one is at least twice as large.
const FIRST_CHUNK: usize = 1 << 13;

/// A position that builds more words than this is left to the interpreter, which frees what it no longer needs.
const MAX_WORDS: usize = 1 << 26;

/// So many words may be read, to no purpose, from the end of anything in an arena.
pub const SLACK: usize = 8;

/// Compiled code uses the first three fields.
#[repr(C)]
pub struct Arena {
    pub top: Cell<i64>,
    end: Cell<i64>,
    /// The number of chunks in use.
    used: Cell<usize>,
    chunks: RefCell<Vec<Vec<i64>>>,
    lease: RefCell<Lease>,
    pub exhausted: Cell<bool>,
}

/// How far an arena was filled.
pub struct Mark(pub(super) i64, pub(super) i64, pub(super) usize);

/// Some words of an arena.
///
/// Every address in this module and in those beside it was given by [`Arena::take`] or is a stack slot of compiled
/// code. It is used only for as many words as were taken, and only until the arena is released or the code returns.
/// The compiler's types are what ensure this, so nothing outside `runtime` may make up a word.
#[inline]
pub(super) fn words<'a>(address: i64, len: usize) -> &'a [Cell<i64>] {
    // SAFETY: as above. An arena belongs to one thread, and is only ever seen through cells or by compiled code.
    unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), len) }
}

/// The same words as bytes, if nothing writes them any more.
#[inline]
pub(super) fn bytes<'a>(address: i64, len: usize) -> &'a [u8] {
    // SAFETY: as for `words`.
    unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), len) }
}

impl Arena {
    pub fn new(budget: &Budget) -> Self {
        let (lease, nowhere) = (RefCell::new(budget.empty_lease()), Cell::new(8));
        Self {
            top: nowhere.clone(),
            end: nowhere,
            used: Cell::new(0),
            chunks: RefCell::default(),
            lease,
            exhausted: Cell::new(false),
        }
    }

    /// The address of so many fresh words, whose contents mean nothing.
    #[inline]
    pub fn take(&self, len: usize) -> Option<i64> {
        if len > (self.end.get() - self.top.get()) as usize / 8 && self.next_chunk(len).is_none() {
            self.exhausted.set(true);
            return None;
        }
        Some(self.top.replace(self.top.get() + 8 * len as i64))
    }

    #[cold]
    fn next_chunk(&self, len: usize) -> Option<()> {
        let (mut chunks, mut used) = (self.chunks.borrow_mut(), self.used.get());
        while chunks.get(used).is_some_and(|chunk| chunk.len() - SLACK < len) {
            used += 1;
        }
        if used == chunks.len() {
            let size =
                len.saturating_add(SLACK).max(chunks.last().map_or(FIRST_CHUNK, |last| 2 * last.len()));
            self.lease.borrow_mut().grow(8 * Some(size).filter(|&size| size <= MAX_WORDS / 2)?).ok()?;
            chunks.push(vec![0; size]);
        }
        self.top.set(chunks[used].as_mut_ptr().expose_provenance() as i64);
        self.end.set(self.top.get() + 8 * (chunks[used].len() - SLACK) as i64);
        self.used.set(used + 1);
        Some(())
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.top.get(), self.end.get(), self.used.get())
    }

    #[inline]
    pub fn release(&self, Mark(top, end, used): Mark) {
        self.top.set(top);
        self.end.set(end);
        self.used.set(used);
    }

    /// Releases everything.
    pub fn clear(&self) {
        self.release(Mark(8, 8, 0));
    }

    /// Gives back the memory of an arena that holds nothing, and takes any more from this budget.
    pub fn spend_from(&self, budget: &Budget) {
        self.clear();
        self.chunks.take();
        self.lease.replace(budget.empty_lease());
        // A start in no chunk would send the first allocation of every position the slow way.
        self.take(1);
        self.exhausted.set(false);
    }
}
