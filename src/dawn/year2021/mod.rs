//! All that only the Tint tree of 2021 needs: its spelling of `.def` files, its table, and its names
//! for the model. `defs/dawn/2021.toml` has its data. Everything else is today's code.

mod host;
mod sort;
mod spelling;
mod table;

pub use host::run;

pub use spelling::Spelling;
