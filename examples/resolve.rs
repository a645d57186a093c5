//! Reads a WGSL call from each line of standard input, and prints its result type or why it is refused.
//!
//!     rustc --edition 2024 examples/resolve.rs
//!     echo 'clamp(vec3<f32>, vec3<fa>, vec3<ia>)' | ./resolve

#[path = "../golden/wgsl/intrinsics.rs"]
mod wgsl;

use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use wgsl::{Notation, TABLE};

fn answer(line: &str) -> Result<String, String> {
    let call = TABLE.parse_call(line).map_err(|error| error.message)?;
    match TABLE.resolve(call.callee, &call.explicit, &call.arguments) {
        Ok(resolved) => match resolved.result() {
            Some(ty) => Ok(TABLE.type_text(ty, Notation::Definition)),
            None => Ok("void".into()),
        },
        Err(refusal) => Err(refusal.summary(Notation::Definition)),
    }
}

fn main() -> io::Result<ExitCode> {
    let (mut out, mut status) = (io::stdout().lock(), ExitCode::SUCCESS);
    for line in io::stdin().lock().split(b'\n') {
        match answer(&String::from_utf8_lossy(&line?)) {
            Ok(result) => writeln!(out, "{result}")?,
            Err(message) => {
                writeln!(out, "error: {message}")?;
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
