//! `defgen judge`.

use super::console::{Console, Verdict};
use crate::Options;
use crate::base::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &Options, _: &Console) -> Result<Verdict> {
    Err(Diagnostic::error("this command is not built yet").into())
}
