//! The tables of the outputs `cpp` and `rust`.

use crate::base::Result;
use crate::derive::Language;

pub fn context(_: &Language) -> Result<impl serde::Serialize> {
    Ok(())
}
