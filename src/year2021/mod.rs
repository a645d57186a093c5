//! All that only the Tint tree of 2021 needs: its spelling of `.def` files, its table, and its names
//! for the model. `defs/dawn/2021.toml` has its data. Everything else is today's code.

mod host;
mod sort;
mod spelling;
mod table;

pub use host::run;

use crate::project::Workspace;

/// The `dialect` of the preset.
const DIALECT: &str = "2021";

pub fn applies(workspace: &Workspace) -> bool {
    workspace.checkout.as_ref().is_some_and(|checkout| checkout.dialect.as_deref() == Some(DIALECT))
}

/// Makes a workspace of that year read `.def` files in their spelling.
pub fn adopt(mut workspace: Workspace) -> Workspace {
    if applies(&workspace) {
        workspace.analyze = |_, source, _| spelling::analyze(source);
    }
    workspace
}
