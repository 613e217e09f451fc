//! Time, memory and threads, and the means to stop and watch work from outside.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Identity, Log, Result, Saver};

/// A switch that stops work from another thread or a signal handler. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    thrown: Arc<AtomicBool>,
    parent: Option<Arc<Interrupt>>,
}

impl Interrupt {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops all work that was given this switch, now and later.
    pub fn trigger(&self) {
        self.thrown.store(true, Relaxed);
    }

    /// A switch that is thrown with this one, and can be thrown without it.
    pub fn child(&self) -> Self {
        Self { thrown: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    /// Whether the switch has been thrown.
    #[inline]
    pub fn is_triggered(&self) -> bool {
        std::iter::successors(Some(self), |own| own.parent.as_deref()).any(|own| own.thrown.load(Relaxed))
    }
}

/// Counts the work done and the memory held. Other threads may read it at any time.
#[derive(Debug, Default)]
pub struct Meter {
    nodes: AtomicU64,
    held: AtomicUsize,
    peak: AtomicUsize,
    stored: AtomicU64,
    /// For a share of a budget, the meter of the whole, which counts everything too.
    whole: Option<Arc<Meter>>,
}

impl Meter {
    fn wholes(&self) -> impl Iterator<Item = &Meter> {
        std::iter::successors(self.whole.as_deref(), |meter| meter.whole.as_deref())
    }

    /// Tells the meters of the wholes that a lease has changed its size.
    fn pass_on(&self, before: usize, after: usize) {
        for whole in self.wholes().filter(|_| before != after) {
            let change = after.wrapping_sub(before);
            whole.peak.fetch_max(whole.held.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
        }
    }

    /// The positions expanded or swept so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The table entries filled so far.
    pub fn stored(&self) -> u64 {
        self.stored.load(Relaxed)
    }

    /// The bytes that are leased now.
    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// The most bytes that were ever leased at once.
    pub fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }
}

/// What one question may spend.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Threads, at least one.
    pub threads: usize,
    /// Bytes.
    pub memory: usize,
    /// Time, counted from the start of each question.
    pub timeout: Option<Duration>,
    /// Stops the work early.
    pub interrupt: Interrupt,
    /// Where long work saves what it finds.
    pub log: Option<Arc<dyn Log>>,
}

impl Limits {
    /// One thread, the given memory and no time limit.
    pub fn with_memory(memory: usize) -> Self {
        Self { threads: 1, memory, timeout: None, interrupt: Interrupt::new(), log: None }
    }
}

/// Limits whose clock is running. Every long loop polls it, and every large allocation is leased from it.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    deadline: Option<Instant>,
    meter: Arc<Meter>,
    /// The steps of work that are left, if those are limited.
    steps: Option<Arc<AtomicI64>>,
    normal_form: Option<u32>,
}

/// The steps that stand for the work between two polls, and for a node, where a loop does not say.
const POLL_STEPS: u64 = 100;
const NODE_STEPS: u64 = 8;

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        let mut budget =
            Self { limits, deadline: None, meter: Arc::default(), steps: None, normal_form: None };
        budget.restart();
        budget
    }

    /// One of `parts` equal shares of the free memory, for one thread. It has the same clock, and its work counts here too.
    pub fn share(&self, parts: usize) -> Self {
        let limits = Limits { threads: 1, memory: self.room() / parts, ..self.limits.clone() };
        let meter = Arc::new(Meter { whole: Some(self.meter.clone()), ..Meter::default() });
        Self { limits, meter, steps: self.steps.clone(), ..*self }
    }

    /// Starts the clock again for the next question. Memory that is still leased stays counted.
    pub fn restart(&mut self) {
        self.deadline = self.limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    }

    /// Takes other limits for the next question, and starts the clock again.
    pub fn renew(&mut self, limits: Limits) {
        (self.limits, self.steps) = (limits, None);
        self.restart();
    }

    /// Sets a time limit that counts from now, unless there is one.
    pub fn limit_time(&mut self, time: Duration) {
        if self.limits.timeout.is_none() {
            self.limits.timeout = Some(time);
            self.restart();
        }
    }

    /// The same budget, for no longer than this from now.
    pub fn hurried(&self, time: Duration) -> Self {
        match Instant::now()
            .checked_add(time)
            .filter(|&soon| self.deadline.is_none_or(|deadline| soon < deadline))
        {
            Some(soon) => Self {
                limits: Limits { timeout: Some(time), ..self.limits.clone() },
                deadline: Some(soon),
                ..self.clone()
            },
            None => self.clone(),
        }
    }

    /// The same budget, for so many steps of work on so many threads. A step is about a nanosecond. Steps are counted and
    /// not timed, so on one thread the work ends at the same point however slow or busy the machine is.
    pub fn for_steps(&self, steps: u64, threads: usize) -> Self {
        let limits = Limits { threads, ..self.limits.clone() };
        let budget = Self { limits, steps: Some(Arc::default()), ..self.clone() };
        budget.allow_steps(steps);
        budget
    }

    /// Sets the steps that are left to a budget from [`for_steps`](Self::for_steps).
    pub fn allow_steps(&self, steps: u64) {
        self.steps.iter().for_each(|left| left.store(steps.min(1 << 62) as i64, Relaxed));
    }

    /// Counts steps of work.
    #[inline]
    pub fn spend(&self, steps: u64) {
        self.steps.iter().for_each(|left| _ = left.fetch_sub(steps.min(1 << 50) as i64, Relaxed));
    }

    /// The steps that are left, if they are counted. It is negative once they have run out.
    pub fn steps_left(&self) -> Option<i64> {
        self.steps.as_ref().map(|left| left.load(Relaxed))
    }

    /// Whether its steps have run out.
    pub fn is_out_of_steps(&self) -> bool {
        self.steps_left().is_some_and(|left| left < 0)
    }

    /// The switch that stops its work.
    pub fn interrupt(&self) -> &Interrupt {
        &self.limits.interrupt
    }

    /// The same budget, with a log.
    pub fn saving_to(&self, log: Arc<dyn Log>) -> Self {
        Self { limits: Limits { log: Some(log), ..self.limits.clone() }, ..self.clone() }
    }

    /// The same budget, for the rules of a proof. Each game then gives the hooks of this
    /// [normal form](crate::Game::normal_forms), and not those of its search.
    pub fn for_proof(&self, normal_form: u32) -> Self {
        Self { normal_form: Some(normal_form), ..self.clone() }
    }

    /// The normal form, if it came from [`for_proof`](Self::for_proof).
    pub fn normal_form(&self) -> Option<u32> {
        self.normal_form
    }

    /// Fails once the time or the steps are up, or the user has asked to stop.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        self.poll_after(POLL_STEPS)
    }

    /// As [`poll`](Self::poll), for a loop that has done about so many steps since it last polled.
    #[inline]
    pub fn poll_after(&self, steps: u64) -> Result<()> {
        if self.limits.interrupt.is_triggered() {
            return Err(Error::interrupted());
        }
        self.spend(steps);
        match (self.deadline, self.limits.timeout) {
            (Some(deadline), Some(timeout)) if Instant::now() >= deadline => {
                Err(Error::budget(format!("the time budget of {timeout:?} ran out")))
            }
            _ if self.is_out_of_steps() => Err(Error::budget("it takes more work than is set aside for it")),
            _ => Ok(()),
        }
    }

    /// Where long work saves what it finds.
    pub fn log(&self) -> Option<&dyn Log> {
        self.limits.log.as_deref()
    }

    /// The stream of the log for records of some kind, if there is a log and their subject has an identity.
    pub fn saver(&self, kind: fmt::Arguments, subject: impl FnOnce() -> Option<Identity>) -> Option<Saver> {
        Some(Saver::new(self.limits.log.clone()?, format!("{kind} {}", subject()?)))
    }

    /// The number of threads that may work at once.
    pub fn threads(&self) -> usize {
        self.limits.threads.max(1)
    }

    /// The whole memory budget, in bytes.
    pub fn memory(&self) -> usize {
        self.limits.memory
    }

    /// The bytes that are not leased.
    pub fn room(&self) -> usize {
        self.limits.memory.saturating_sub(self.meter.held())
    }

    /// The counters of this budget.
    pub fn meter(&self) -> &Arc<Meter> {
        &self.meter
    }

    /// Records positions expanded or swept, and table entries filled.
    pub fn count(&self, nodes: u64, stored: u64) {
        self.spend(nodes.saturating_mul(NODE_STEPS));
        for meter in std::iter::once(&*self.meter).chain(self.meter.wholes()) {
            meter.nodes.fetch_add(nodes, Relaxed);
            meter.stored.fetch_add(stored, Relaxed);
        }
    }

    /// A lease of no bytes, to be grown later.
    pub fn empty_lease(&self) -> Lease {
        Lease { meter: self.meter.clone(), limit: self.limits.memory, bytes: 0 }
    }

    /// Sets memory aside until the lease is dropped. Call it before allocating.
    pub fn lease(&self, bytes: usize) -> Result<Lease> {
        let mut lease = self.empty_lease();
        lease.resize(bytes)?;
        Ok(lease)
    }
}

/// A share of the memory budget, given back when it is dropped.
#[derive(Debug)]
pub struct Lease {
    meter: Arc<Meter>,
    limit: usize,
    bytes: usize,
}

impl Lease {
    /// The size of the share.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the size of the share, or fails and leaves it as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        let after = |held: usize| (held - self.bytes).checked_add(bytes);
        let fits = |held| after(held).filter(|&after| after <= self.limit);
        match self.meter.held.fetch_update(Relaxed, Relaxed, fits) {
            Ok(held) => {
                self.meter.peak.fetch_max(held - self.bytes + bytes, Relaxed);
                self.meter.pass_on(self.bytes, bytes);
                self.bytes = bytes;
                Ok(())
            }
            Err(_) => Err(Error::budget(format!("the memory budget of {} ran out", show_bytes(self.limit)))),
        }
    }

    /// Enlarges the share.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Makes room in `vector` for `more` items, and pays for it.
    #[inline]
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        if vector.capacity() - vector.len() >= more { Ok(()) } else { self.enlarge(vector, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        let capacity = vector.len().saturating_add(more).max(vector.capacity() / 2 * 3).max(16);
        self.grow((capacity - vector.capacity()).saturating_mul(size_of::<T>()))?;
        vector.try_reserve_exact(capacity - vector.len()).map_err(|_| Error::budget(REFUSED))
    }

    /// A vector of `len` copies of `item`, paid for.
    pub fn filled<T: Clone>(&mut self, item: T, len: usize) -> Result<Vec<T>> {
        let mut vector = Vec::new();
        self.reserve(&mut vector, len)?;
        vector.resize(len, item);
        Ok(vector)
    }
}

/// The message for an allocation that fits the budget and fails all the same.
pub const REFUSED: &str = "the system refused more memory";

impl Drop for Lease {
    fn drop(&mut self) {
        self.meter.held.fetch_sub(self.bytes, Relaxed);
        self.meter.pass_on(self.bytes, 0);
    }
}

/// A size as people read it, such as `1.5 GB`. The units are powers of 1024, as in `--memory`.
pub fn show_bytes(bytes: usize) -> String {
    const UNITS: [&str; 7] = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"];
    let power = bytes.max(1).ilog(1024);
    let number = format!("{:.1}", bytes as f64 / 1024f64.powi(power as i32));
    format!("{} {}", number.trim_end_matches(".0"), UNITS[power as usize])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn leases_share_the_budget_and_give_it_back() {
        let budget = Budget::new(Limits::with_memory(1000));
        let mut first = budget.lease(600).unwrap();
        assert_eq!(budget.lease(401).unwrap_err().kind(), ErrorKind::Budget);
        assert!(first.grow(usize::MAX).is_err());
        assert_eq!(budget.room(), 400);
        drop(first);
        assert_eq!((budget.room(), budget.meter().peak()), (1000, 600));
    }

    #[test]
    fn shares_have_their_own_room_and_count_in_the_whole() {
        let budget = Budget::new(Limits::with_memory(1000));
        let shares = [budget.share(2), budget.share(2)];
        let leases = shares.each_ref().map(|share| share.lease(400).unwrap());
        assert!(shares[0].lease(101).is_err());
        shares.iter().for_each(|share| share.count(3, 1));
        drop(leases);
        assert_eq!((budget.room(), budget.meter().peak(), budget.meter().nodes()), (1000, 800, 6));
    }

    #[test]
    fn polling_sees_the_clock_and_the_switch() {
        let limits = Limits { timeout: Some(Duration::ZERO), ..Limits::with_memory(0) };
        let budget = Budget::new(limits.clone());
        assert_eq!(budget.poll().unwrap_err().kind(), ErrorKind::Budget);
        limits.interrupt.trigger();
        assert_eq!(budget.poll().unwrap_err().kind(), ErrorKind::Interrupted);
    }

    #[test]
    fn steps_run_out_by_count_and_leave_the_whole_budget_alone() {
        let whole = Budget::new(Limits { threads: 4, ..Limits::with_memory(0) });
        let budget = whole.for_steps(1000, 1);
        assert_eq!((0..).find(|_| budget.share(2).poll_after(300).is_err()), Some(3));
        assert!(budget.is_out_of_steps() && budget.threads() == 1 && whole.poll().is_ok());
        budget.allow_steps(POLL_STEPS);
        assert!(budget.poll().is_ok() && budget.poll().is_err());
    }

    #[test]
    fn sizes_read_well() {
        assert_eq!([0, 1536, 1 << 30].map(show_bytes), ["0 bytes", "1.5 KB", "1 GB"]);
    }
}
