//! Ctrl-C and SIGTERM: they stop the simulators, remove the scratch files, and never leave half an output folder.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, getpid, kill_process};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::Scratch;

/// What a compiler gets to remove its own temporary files.
const GRACE: Duration = Duration::from_millis(150);

/// Set by the signal itself. A terminal interrupts the simulators too, and that must not pass for their failure.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Shared by those who write output, and taken for good by an interrupt.
static WRITING: RwLock<()> = RwLock::new(());

/// Makes SIGINT and SIGTERM end the whole process cleanly. Keep it until the last call to Kerf has returned.
pub struct Interrupts {
    /// Holds every temporary file of the process. If that is killed, the next one removes it.
    _scratch: Option<Scratch>,
}

impl Interrupts {
    /// Call it once, at the start of a program. It also gives the `tempfile` crate a folder of its own.
    pub fn catch() -> Self {
        let scratch = Scratch::within(&std::env::temp_dir(), &scratch_prefix()).ok();
        let scratch = scratch.filter(|scratch| tempfile::env::override_temp_dir(scratch.path()).is_ok());
        let path = scratch.as_ref().map(|scratch| scratch.path().to_owned());
        if let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) {
            for signal in [SIGINT, SIGTERM] {
                signal_hook::flag::register(signal, IS_INTERRUPTED.clone()).ok();
            }
            thread::spawn(move || signals.forever().for_each(|signal| stop(signal, path.as_deref())));
        }
        Self { _scratch: scratch }
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        drop(hold_off());
    }
}

/// A lock may show that a folder is in use only on this machine, and others may share `TMPDIR`. So the prefix names it.
fn scratch_prefix() -> String {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    format!("kerf-{}-", boot.get(..6).map_or_else(|| std::process::id().to_string(), str::to_owned))
}

/// Delays an interrupt for as long as the result lives. If one has come already, this never returns.
pub(crate) fn hold_off() -> RwLockReadGuard<'static, ()> {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

fn stop(signal: i32, scratch: Option<&Path>) {
    let _for_good = WRITING.write();
    let children = descendants();
    let send =
        |signal, processes: &[Pid]| processes.iter().for_each(|&child| _ = kill_process(child, signal));
    send(Signal::TERM, &children);
    thread::sleep(if children.is_empty() { Duration::ZERO } else { GRACE });
    // The run goes on until the process ends, and may have started another program or made another file.
    send(Signal::KILL, &[children, descendants()].concat());
    (0..3).any(|_| scratch.is_none_or(|folder| fs::remove_dir_all(folder).is_ok()));
    signal_hook::low_level::emulate_default_handler(signal).ok();
}

/// All that this process started, and that those did. Without `/proc`, only a terminal's Ctrl-C reaches them.
fn descendants() -> Vec<Pid> {
    let pid = |text: &str| Pid::from_raw(text.parse().ok()?);
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let own = pid(entry.file_name().to_str()?)?;
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        Some((own, pid(status.rsplit_once(')')?.1.split_whitespace().nth(1)?)?))
    });
    let processes: Vec<_> = processes.collect();
    let (mut family, mut next) = (vec![getpid()], 0);
    while let Some(&elder) = family.get(next) {
        family.extend(processes.iter().filter(|&&(_, parent)| parent == elder).map(|&(child, _)| child));
        next += 1;
    }
    family.split_off(1)
}
