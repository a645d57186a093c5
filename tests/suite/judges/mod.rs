//! Real compilers judge what defgen writes.

#[cfg(feature = "judges")]
mod bundled;
#[cfg_attr(not(feature = "judges"), allow(dead_code))]
pub mod compilers;
#[cfg(feature = "dawn")]
mod dawn;
#[cfg(feature = "judges")]
mod tint;
