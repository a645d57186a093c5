//! Times the generated resolvers for WGSL beside the hand-written wgsl-types crate.
//!
//!     cargo build --release
//!     cargo run --release --ignore-rust-version --manifest-path benches/resolver/Cargo.toml
//!
//! The calls are seeded changes to WGSL's permutations, of which only those count that both answer alike.
//! Types and operators are values made beforehand, as the peer takes them, and functions and constructors are
//! looked up by name in each call. A time is the best of many rounds.

#[allow(dead_code)]
#[path = "../../../tests/suite/resolve/calls.rs"]
mod calls;
mod peer;
mod plain {
    include!(concat!(env!("OUT_DIR"), "/plain/out/intrinsics.rs"));
}
mod tenfold {
    include!(concat!(env!("OUT_DIR"), "/tenfold/out/intrinsics.rs"));
}

use calls::{Call, Random};
use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const CALLS: usize = 5000;
const ROUNDS: usize = 300;

/// The nanoseconds for one call, and how many calls resolved.
type Timing = (f64, usize);

fn time<T: Clone>(calls: &[T], resolves: impl Fn(&T) -> bool) -> Timing {
    // A copy has none of the gaps and spare capacity that parsing left.
    let calls = &calls.to_vec();
    let rounds = (0..ROUNDS).map(|_| {
        let start = Instant::now();
        let resolved = black_box(calls).iter().filter(|call| resolves(call)).count();
        (start.elapsed(), resolved)
    });
    let (best, resolved) = rounds.min().unwrap();
    (best.as_nanos() as f64 / calls.len() as f64, resolved)
}

macro_rules! time_rust {
    ($module:ident, $calls:expr) => {{
        let table = &$module::TABLE;
        let prepared = Vec::from_iter($calls.iter().map(|call| {
            let (keyword, name) = call.callee.split_once(' ').unwrap();
            let parsed = table.parse_call(&call.to_string()).unwrap();
            (keyword.as_bytes()[0], Box::<str>::from(name), parsed)
        }));
        time(&prepared, |(keyword, name, call)| {
            let callee = match keyword {
                b'f' => table.function(name).unwrap(),
                b'c' => table.constructor(name).unwrap(),
                _ => call.callee,
            };
            black_box(&table.resolve(callee, &call.explicit, &call.arguments)).is_ok()
        })
    }};
}

fn time_cpp(language: &str, calls: &[Call]) -> Timing {
    let mut command = Command::new(format!("{}/{language}/timing", env!("OUT_DIR")));
    let command = command.arg(ROUNDS.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let child = command.spawn().unwrap();
    calls.iter().for_each(|call| writeln!(child.stdin.as_ref().unwrap(), "{call}").unwrap());
    let said = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let (nanoseconds, resolved) = said.trim().split_once(' ').unwrap();
    (nanoseconds.parse().unwrap(), resolved.parse().unwrap())
}

fn for_peer(call: &Call) -> Option<peer::Call> {
    peer::Call::new(&call.callee, &plain::TABLE.parse_call(&call.to_string()).ok()?)
}

/// Whether the call resolves, if both say the same of it.
fn shared_verdict(call: &Call) -> Option<bool> {
    let parsed = plain::TABLE.parse_call(&call.to_string()).ok()?;
    let ours = plain::TABLE.resolve(parsed.callee, &parsed.explicit, &parsed.arguments);
    match (ours, for_peer(call)?.resolve()) {
        (Ok(ours), Ok(theirs)) => (ours.result().and_then(peer::ty) == theirs).then_some(true),
        (Err(_), Err(_)) => Some(false),
        _ => None,
    }
}

fn main() {
    let text = include_str!(concat!(env!("OUT_DIR"), "/plain/out/permutations.txt"));
    let (all, mut random) = (calls::random(&calls::permutations(text), CALLS), Random(1));
    for (title, verdict) in [("accepted", true), ("refused", false)] {
        let mut calls = all.clone();
        calls.retain(|call| shared_verdict(call) == Some(verdict));
        let mut spread = calls.clone();
        for call in spread.iter_mut().filter(|call| call.callee.starts_with("fn ")) {
            call.callee += *random.pick(&["", "B", "C", "D", "E", "F", "G", "H", "I", "J"]);
        }
        let theirs = Vec::from_iter(calls.iter().filter_map(for_peer));
        let rows = [
            ("wgsl-types", time(&theirs, |call| black_box(&call.resolve()).is_ok())),
            ("Rust", time_rust!(plain, calls)),
            ("C++", time_cpp("plain", &calls)),
            ("Rust, tenfold table", time_rust!(tenfold, calls)),
            ("C++, tenfold table", time_cpp("tenfold", &calls)),
            ("Rust, tenfold, all names used", time_rust!(tenfold, spread)),
            ("C++, tenfold, all names used", time_cpp("tenfold", &spread)),
        ];
        println!("{} {title} calls", calls.len());
        for (name, (nanoseconds, resolved)) in rows {
            assert_eq!(resolved, if verdict { calls.len() } else { 0 }, "{name}");
            println!("  {name:30}{nanoseconds:7.1} ns{:7.1}x", rows[0].1.0 / nanoseconds);
        }
    }
}
