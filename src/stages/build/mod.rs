//! The `build` stage: BUILD files from the include graph.

use crate::base::header::HeaderFormat;
use crate::base::inputs::Inputs;
use crate::base::plan::Plan;
use crate::base::{Diagnostic, Result};
use crate::config::build::BuildSettings;

/// Adds the BUILD files and source lists to `plan`; with `dot`, the dependency graphs too.
pub fn plan(
    _inputs: &Inputs,
    _plan: &Plan,
    _header: &HeaderFormat,
    _overrides: &BuildSettings,
    _dot: bool,
) -> Result<()> {
    Err(Diagnostic::error("the build stage is not available yet").into())
}
