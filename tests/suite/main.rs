//! Every test that runs the binary. `docs/testing.md` describes the three suites.

mod build_stage;
mod bundled;
mod checkout;
mod conformance;
#[cfg(feature = "dawn")]
mod dawn;
mod diagnostics;
mod diff;
mod explain;
mod generate;
mod judges;
mod lint;
mod lsp;
mod manual;
mod ownership;
mod platforms;
mod properties;
#[cfg(all(unix, feature = "judges"))]
mod recipes;
mod resolve;
mod safety;
mod settings;
mod support;
mod syntax;
mod tera;
mod watch;
mod writing;
