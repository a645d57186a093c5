//! Counts the steps and the text of the run on this thread. `docs/templates.md` lists the limits.

use crate::base::limits::{FILE_BYTES, OUTPUT_BYTES};
use std::cell::Cell;
use std::io;
use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

/// A step is one round of a loop, or as much other work.
pub const STEPS: usize = 20_000_000;
/// A test is small, and there are thousands.
pub const STEPS_OF_A_TEST: usize = 1_000_000;
const STRING_BYTES: usize = 64 << 20;
const LIST_ITEMS: usize = 4_000_000;
const DEPTH: usize = 100;

/// Tera builds a context for each call of a component.
const STEPS_TO_ENTER: usize = 8;
/// What can be copied in one step.
const BYTES_IN_A_STEP: usize = 1024;
const ITEMS_IN_A_STEP: usize = 8;

/// The words that every refusal has.
const PAST_A_LIMIT: &str = "than the limit of";

/// The probes. All but `ENTER` are filters.
pub const ROUNDS: &str = "__rounds";
pub const COPIED: &str = "__copied";
pub const PRINTED: &str = "__printed";
pub const NESTED: &str = "__nested";
pub const ENTER: &str = "__enter";

#[derive(Clone, Copy)]
struct Run {
    allowed: usize,
    steps: usize,
    /// The bytes that may have been printed into variables.
    text: usize,
}

thread_local! {
    static RUN: Cell<Run> = const { Cell::new(Run { allowed: 0, steps: 0, text: 0 }) };
}

/// The text that `render` writes, in at most `allowed` steps.
pub fn run(
    allowed: usize,
    render: impl FnOnce(&mut Bounded) -> TeraResult<()>,
) -> TeraResult<String> {
    let mut output = Bounded(Vec::with_capacity(1024));
    let outer = RUN.replace(Run { allowed, steps: 0, text: 0 });
    let done = render(&mut output);
    RUN.set(outer);
    done.map_err(|error| match error.kind() {
        tera::ErrorKind::Io(_) => refusal("its file is larger", mebibytes(FILE_BYTES)),
        _ => error,
    })?;
    Ok(String::from_utf8(output.0)?)
}

pub fn is_refusal(message: &str) -> bool {
    message.contains(PAST_A_LIMIT)
}

pub fn spend(steps: usize, text: usize) -> TeraResult<()> {
    let mut run = RUN.get();
    (run.steps, run.text) = (run.steps + steps, run.text + text);
    RUN.set(run);
    if run.steps > run.allowed {
        return Err(refusal("the template takes more steps", run.allowed));
    }
    if run.text > OUTPUT_BYTES {
        return Err(refusal("the template makes more text", mebibytes(OUTPUT_BYTES)));
    }
    Ok(())
}

pub fn allow_string(bytes: usize) -> TeraResult<()> {
    match bytes {
        ..=STRING_BYTES => Ok(()),
        _ => Err(refusal("this string is longer", mebibytes(STRING_BYTES))),
    }
}

pub fn register(tera: &mut Tera) {
    type Probe = fn(&Value) -> TeraResult<()>;
    let probes: [(&'static str, Probe); 4] = [
        (ROUNDS, |value| spend(value.len().unwrap_or(0), 0)),
        (COPIED, copied),
        (PRINTED, |value| spend(0, Size::of(value)?.bytes)),
        (NESTED, |value| Size::of(value).map(drop)),
    ];
    for (name, probe) in probes {
        tera.register_filter(name, move |value: Value, _: Kwargs, _: &State| {
            probe(&value).map(|()| value)
        });
    }
    tera.register_function(ENTER, |arguments: Kwargs, _: &State| {
        spend(STEPS_TO_ENTER, arguments.must_get("text")?).map(|()| false)
    });
}

fn copied(value: &Value) -> TeraResult<()> {
    let (bytes, items) = match value.as_str() {
        Some(text) => (text.len(), 0),
        None => (0, value.len().unwrap_or(0)),
    };
    Size { bytes, items }.check()?;
    spend(bytes / BYTES_IN_A_STEP + items / ITEMS_IN_A_STEP, 0)
}

/// Of a value with all that it holds. A part that it holds twice counts twice, as it would print.
#[derive(Default)]
struct Size {
    bytes: usize,
    items: usize,
}

impl Size {
    fn of(value: &Value) -> TeraResult<Self> {
        let mut size = Self::default();
        size.add(value, 0)?;
        spend(size.items / ITEMS_IN_A_STEP, 0).map(|()| size)
    }

    fn add(&mut self, value: &Value, depth: usize) -> TeraResult<()> {
        if depth > DEPTH {
            return Err(refusal("this value is nested deeper", format!("{DEPTH} levels")));
        }
        self.bytes += value.as_str().map_or(4, str::len);
        self.items += 1;
        self.check()?;
        let fields = value.as_map().into_iter().flat_map(|map| map.values());
        let mut parts = value.as_array().into_iter().flatten().chain(fields);
        parts.try_for_each(|part| self.add(part, depth + 1))
    }

    fn check(&self) -> TeraResult<()> {
        if self.items > LIST_ITEMS {
            return Err(refusal("this value has more items", LIST_ITEMS));
        }
        allow_string(self.bytes)
    }
}

fn refusal(what: &str, limit: impl std::fmt::Display) -> Error {
    Error::message(format!("{what} {PAST_A_LIMIT} {limit}"))
}

fn mebibytes(bytes: usize) -> String {
    format!("{} MiB", bytes >> 20)
}

/// The text of a file, which fails to grow past the limit.
pub struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
