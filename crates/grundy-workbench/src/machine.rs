//! What this machine has to spare.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// What is taken to be free where the system does not say.
const UNKNOWN: u64 = 1 << 30;

/// The bytes that this process could take, within the limit of its control group and of each group above that.
/// Containers, Slurm and systemd all set their limits so.
pub fn free_memory() -> usize {
    let Ok(mut system) = System::new() else { return UNKNOWN as usize };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_group = sysinfo::get_current_pid().ok().filter(|_| cfg!(target_os = "linux")).and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // The group's cached files do not count, since the system drops them when it needs the room.
    let in_group = own_group
        .or_else(|| system.cgroup_limits())
        .map(|group| group.total_memory.saturating_sub(group.rss));
    let free = match system.available_memory() {
        0 => UNKNOWN,
        bytes => bytes,
    };
    free.min(in_group.unwrap_or(u64::MAX)).try_into().unwrap_or(usize::MAX)
}
