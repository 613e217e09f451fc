//! The objects of the interpreter: counted against the memory budget, and dropped without deep recursion.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

/// What an object costs apart from its contents.
const OVERHEAD: usize = 80;

/// Objects nested deeper than this wait their turn to be dropped.
const MAX_DROP_DEPTH: usize = 64;

thread_local! {
    static GROWTH: Cell<isize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static WAITING: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// The bytes that objects on this thread have gained since it was last asked.
pub fn take_growth() -> isize {
    GROWTH.take()
}

/// A shared object.
pub struct Obj<T: Default + 'static>(Rc<Held<T>>);

struct Held<T: Default + 'static> {
    body: T,
    bytes: Cell<usize>,
    /// Compiled code has a copy of it, and so relies on it to stay as it is.
    copied: Cell<bool>,
    /// It outlives the listing of a position.
    lasting: Cell<bool>,
}

impl<T: Default> Obj<T> {
    pub fn new(body: T, bytes: usize) -> Self {
        let object = Self(Rc::new(Held {
            body,
            bytes: Cell::new(0),
            copied: Cell::new(false),
            lasting: Cell::new(false),
        }));
        object.weigh(bytes);
        object
    }

    /// Records the size of its contents.
    pub fn weigh(&self, bytes: usize) {
        let before = self.0.bytes.replace(bytes + OVERHEAD);
        GROWTH.set(GROWTH.get() + (bytes + OVERHEAD) as isize - before as isize);
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn owners(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    pub fn copied(&self) -> &Cell<bool> {
        &self.0.copied
    }

    pub fn is_lasting(&self) -> bool {
        self.0.lasting.get()
    }

    /// Says whether that is new.
    pub fn make_lasting(&self) -> bool {
        !self.0.lasting.replace(true)
    }
}

impl<T: Default> Clone for Obj<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> Deref for Obj<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.body
    }
}

impl<T: Default + 'static> Drop for Held<T> {
    fn drop(&mut self) {
        GROWTH.set(GROWTH.get() - self.bytes.get() as isize);
        let (body, depth) = (std::mem::take(&mut self.body), DROP_DEPTH.get());
        if depth == MAX_DROP_DEPTH {
            return WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(body)));
        }
        DROP_DEPTH.set(depth + 1);
        drop(body);
        while depth == 0
            && let Ok(Some(next)) = WAITING.try_with(|waiting| waiting.borrow_mut().pop())
        {
            drop(next);
        }
        DROP_DEPTH.set(depth);
    }
}
