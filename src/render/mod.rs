//! Runs Tera templates on a project's languages. It only adds to the plan, and writes nothing.

pub mod emitter;
pub mod template_set;
pub mod tera;
mod tests;
