//! Runs programs under a time limit.
//!
//! A worker just waits for its program, so a run costs no polling; one watchdog ends those that
//! overstay. Programs stay in our process group, so that Ctrl-C reaches them. Their output goes to a
//! file, which unlike a pipe cannot fill up, nor be held open by a child that they leave behind.

use crate::base::{Diagnostic, Result};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const WATCH_EVERY: Duration = Duration::from_millis(20);
/// A program that prints more is ended, before it fills the disk.
const MOST_PRINTED: u64 = 64 << 20;
/// How much of a program's output is read.
const MOST_READ: u64 = 64 << 10;

pub enum End {
    Exited(ExitStatus),
    TooSlow,
    TooWordy,
}

/// Runs one program at a time.
pub struct Runner {
    /// A folder of its own, for what the programs write.
    pub folder: PathBuf,
    running: Mutex<Option<Running>>,
}

struct Running {
    id: u32,
    since: Instant,
    log: Arc<File>,
    /// Why the watchdog ended it.
    ended: Option<End>,
}

/// Calls `work` on `count` threads, each with a runner of its own.
pub fn with_runners<T: Send>(
    count: usize,
    time_limit: Duration,
    work: impl Fn(&Runner) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let failed = |error| Diagnostic::error(format!("cannot prepare to run the compiler: {error}"));
    let folders: io::Result<Vec<_>> = (0..count).map(|_| tempfile::tempdir()).collect();
    let folders = folders.map_err(failed)?;
    let runners: Vec<_> = folders
        .iter()
        .map(|folder| Runner { folder: folder.path().into(), running: Mutex::default() })
        .collect();
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let (runners, work) = (&runners, &work);
        scope.spawn(move || {
            while done.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                runners.iter().for_each(|runner| runner.watch(time_limit));
            }
        });
        let workers: Vec<_> = runners.iter().map(|each| scope.spawn(move || work(each))).collect();
        let results: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
        results
            .into_iter()
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

impl Runner {
    /// How `command` ended, and the start of what it printed unless it succeeded.
    pub fn run(&self, command: &mut Command) -> io::Result<(End, String)> {
        let log = Arc::new(tempfile::tempfile_in(&self.folder)?);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child = command.spawn()?;
        *self.running() =
            Some(Running { id: child.id(), since: Instant::now(), log: log.clone(), ended: None });
        let status = child.wait();
        let ended = self.running().take().and_then(|running| running.ended);
        let end = ended.unwrap_or(End::Exited(status?));

        let mut output = Vec::new();
        if !matches!(end, End::Exited(status) if status.success()) {
            (&*log).rewind()?;
            (&*log).take(MOST_READ).read_to_end(&mut output)?;
        }
        Ok((end, String::from_utf8_lossy(&output).into_owned()))
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, time_limit: Duration) {
        let mut running = self.running();
        let Some(running) = running.as_mut() else { return };
        if running.since.elapsed() > time_limit {
            running.ended = Some(End::TooSlow);
        } else if running.log.metadata().is_ok_and(|log| log.len() > MOST_PRINTED) {
            running.ended = Some(End::TooWordy);
        } else {
            return;
        }
        _ = kill_with_descendants(running.id).output();
    }
}

#[cfg(windows)]
fn kill_with_descendants(id: u32) -> Command {
    let mut command = Command::new("taskkill");
    command.args(["/F", "/T", "/PID", &id.to_string()]);
    command
}

/// A compiler is often a script, and it is the script's child that hangs.
#[cfg(unix)]
fn kill_with_descendants(id: u32) -> Command {
    let parents = parents();
    let mut family = vec![id];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        family.extend(parents.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| id));
        next += 1;
    }
    // The shell's `kill` exists even where no program of that name is installed.
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "kill -KILL \"$@\"", "kill"]).args(family.iter().map(u32::to_string));
    command
}

/// The id of each process, with that of its parent.
#[cfg(target_os = "linux")]
fn parents() -> Vec<(u32, u32)> {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pairs = processes.filter_map(|process| {
        let id = process.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read_to_string(process.path().join("status")).ok()?;
        let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        Some((id, parent.trim().parse().ok()?))
    });
    pairs.collect()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn parents() -> Vec<(u32, u32)> {
    let listing = Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    let listing = listing.map(|done| done.stdout).unwrap_or_default();
    let pair = |line: &str| {
        let (id, parent) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, parent.trim().parse().ok()?))
    };
    String::from_utf8_lossy(&listing).lines().filter_map(pair).collect()
}
