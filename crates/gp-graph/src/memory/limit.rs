//! Whether memory can hold a job, asked before the job starts.

use std::cell::Cell;
use std::fs::read_to_string;
use std::path::Path;

/// Less than this is not worth the time that asking takes.
const SMALL: usize = 32 << 20;

thread_local! {
    /// The small requests since the system was last asked.
    static UNASKED: Cell<usize> = const { Cell::new(0) };
    static IS_CHECKING: Cell<bool> = const { Cell::new(false) };
}

/// A job needs more memory than the process can get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "out of memory: the job needs another {:.1} {}, which the system will not give; make the job \
     smaller, or give it more memory",
    self.size().0,
    self.size().1
)]
pub struct OutOfMemory {
    /// About what it needs beyond what the process already holds.
    pub bytes: usize,
}

impl OutOfMemory {
    fn size(self) -> (f64, &'static str) {
        let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
        let bytes = self.bytes as f64;
        let (unit, name) = units.into_iter().find(|unit| bytes >= unit.0).unwrap_or((1e3, "kB"));
        (bytes / unit, name)
    }
}

/// Checks that the process can get so many more `bytes`, and keeps none of them.
///
/// A failed allocation aborts the process, and Linux kills one that uses more than there is. So call
/// this before any work whose memory can far exceed that of its input. Small requests add up, so
/// what grows in many steps may ask at each.
///
/// # Errors
/// When the allocator refuses them, as under `ulimit -v`, or on Linux when the machine or the
/// process's control group has less to spare.
///
/// # Example
/// ```
/// use gp_graph::memory::{OutOfMemory, check};
///
/// assert_eq!(check(1000), Ok(()));
/// assert_eq!(check(usize::MAX), Err(OutOfMemory { bytes: usize::MAX }));
/// ```
pub fn check(bytes: usize) -> Result<(), OutOfMemory> {
    if UNASKED.get().saturating_add(bytes) < SMALL {
        UNASKED.set(UNASKED.get() + bytes);
        return Ok(());
    }
    UNASKED.set(0);
    // Leave room for the small requests that follow.
    let bytes = bytes.max(2 * SMALL);
    let is_spare = spare(|path| read_to_string(path).ok()).is_none_or(|spare| bytes <= spare);
    if is_spare && is_granted(bytes) { Ok(()) } else { Err(OutOfMemory { bytes }) }
}

/// Whether this thread is allocating for a [`check`]. An allocator that ends the process when it
/// fails must then return null instead.
pub fn is_checking() -> bool {
    IS_CHECKING.get()
}

fn is_granted(bytes: usize) -> bool {
    IS_CHECKING.set(true);
    // The optimiser would remove an allocation that nothing uses.
    let answer = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes);
    IS_CHECKING.set(false);
    answer.is_ok()
}

/// The least that the machine and each control group above the process have left, by the files that
/// `read` gives. Cached files give way, and free swap counts.
fn spare(read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let number = |path: &Path, key: &str| -> Option<usize> {
        let text = read(path)?;
        text.lines()
            .find_map(|line| line.strip_prefix(key))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let machine = |key| Some(number(Path::new("/proc/meminfo"), key)?.saturating_mul(1024));
    let mut least = machine("MemAvailable:")?;
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (root, group, limit, used) = match Vec::from_iter(line.splitn(3, ':'))[..] {
            [_, "", group] => ("", group, "memory.max", "anon "),
            [_, "memory", group] => ("/memory", group, "memory.limit_in_bytes", "total_rss "),
            _ => continue,
        };
        for group in Path::new(&format!("/sys/fs/cgroup{root}{group}")).ancestors() {
            if let Some(limit) = number(&group.join(limit), "") {
                let used = number(&group.join("memory.stat"), used).unwrap_or(0);
                least = least.min(limit.saturating_sub(used));
            }
        }
    }
    Some(least.saturating_add(machine("SwapFree:").unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_the_machine_and_its_groups_counts() {
        let spare_in = |groups: &'static str| {
            let files = [
                ("/proc/meminfo", "MemTotal: 90 kB\nMemAvailable:   8 kB\nSwapFree: 1 kB\n"),
                ("/proc/self/cgroup", groups),
                ("/sys/fs/cgroup/pod/job/memory.max", "max\n"),
                ("/sys/fs/cgroup/pod/memory.max", "5000\n"),
                ("/sys/fs/cgroup/pod/memory.stat", "anon_thp 7\nanon 2000\nfile 2500\n"),
                ("/sys/fs/cgroup/memory/old/memory.limit_in_bytes", "700\n"),
                ("/sys/fs/cgroup/memory/old/memory.stat", "rss 1\ntotal_rss 200\n"),
            ];
            spare(|path| Some(files.iter().find(|file| path == file.0)?.1.to_owned()))
        };
        assert_eq!(spare_in("0::/\n"), Some(8192 + 1024));
        assert_eq!(spare_in("0::/pod/job\n"), Some(3000 + 1024));
        assert_eq!(spare_in("5:cpu:/pod\n4:memory:/old\n0::/\n"), Some(500 + 1024));
        assert_eq!(spare(|_| None), None);
    }
}
