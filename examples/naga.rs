//! naga as a compiler for `defgen judge`, since its own command line lags behind the library.
//! It exits with 1 if it refuses the shader that it is given.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::process::ExitCode;

pub fn complaint(shader: &str) -> Option<String> {
    // naga has the subgroup builtins, but refuses the directive that the specification demands.
    let shader = shader.replace("enable subgroups;", "");
    match naga::front::wgsl::parse_str(&shader) {
        Ok(module) => Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .err()
            .map(|error| error.emit_to_string(&shader)),
        Err(error) => Some(error.emit_to_string(&shader)),
    }
}

fn main() -> ExitCode {
    let file = std::env::args_os().nth(1).expect("give the name of a shader");
    let shader = std::fs::read_to_string(file).expect("the shader should be readable");
    complaint(&shader)
        .inspect(|said| eprint!("{said}"))
        .map_or(ExitCode::SUCCESS, |_| ExitCode::FAILURE)
}
