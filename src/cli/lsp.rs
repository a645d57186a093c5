//! `defgen lsp`.

use super::console::{Console, Verdict};
use crate::Options;
use crate::base::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Arguments, options: &Options, _: &Console) -> Result<Verdict> {
    let root = options.root.as_ref().map(|_| options.root_or_current()).transpose()?;
    let was_shut_down = crate::lsp::serve(root, options.overrides()?);
    // The protocol asks for the status 1 of a server that ends without a request to shut down.
    Ok(if was_shut_down { Verdict::Clean } else { Verdict::Findings })
}
