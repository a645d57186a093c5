//! The least that a check must do: list some folders and read their files, on all cores.
//! `benchmark.py` compiles this, and runs it as `floor FOLDER[:BYTES]...`. With `BYTES`, it reads only
//! so much of each file. As defgen does, it passes over `*.expected.*`.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};

/// The folders that are still to be listed, and how many others are being listed now.
static WORK: Mutex<(Vec<(PathBuf, u64)>, usize)> = Mutex::new((Vec::new(), 0));
static CHANGED: Condvar = Condvar::new();

fn main() -> io::Result<()> {
    for argument in std::env::args().skip(1) {
        let (folder, bytes) = argument.split_once(':').unwrap_or((&argument, ""));
        WORK.lock().unwrap().0.push((folder.into(), bytes.parse().unwrap_or(u64::MAX)));
    }
    let cores = std::thread::available_parallelism()?.get();
    let threads: Vec<_> = (0..cores).map(|_| std::thread::spawn(work)).collect();
    threads.into_iter().try_for_each(|thread| thread.join().unwrap())
}

fn work() -> io::Result<()> {
    let mut buffer = Vec::with_capacity(1 << 20);
    loop {
        let must_wait = |(open, busy): &mut (Vec<_>, usize)| open.is_empty() && *busy > 0;
        let mut work = CHANGED.wait_while(WORK.lock().unwrap(), must_wait).unwrap();
        let Some((folder, bytes)) = work.0.pop() else { return Ok(()) };
        work.1 += 1;
        drop(work);
        let done = visit(folder, bytes, &mut buffer);
        WORK.lock().unwrap().1 -= 1;
        CHANGED.notify_all();
        done?;
    }
}

fn visit(folder: PathBuf, bytes: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            WORK.lock().unwrap().0.push((entry.path(), bytes));
            CHANGED.notify_one();
        } else if !entry.file_name().to_str().is_some_and(|name| name.contains(".expected.")) {
            buffer.clear();
            File::open(entry.path())?.take(bytes).read_to_end(buffer)?;
        }
    }
    Ok(())
}
