//! Sizes past which input is refused. Each is far above real use; `docs/usage.md` lists them.

/// Bytes in one input file.
pub const INPUT_BYTES: u64 = 16 << 20;
/// Levels of `<…>` in a type, and of brackets in a pattern or a condition.
pub const NESTING: usize = 64;
/// Files in one chain of imports.
pub const IMPORT_DEPTH: usize = 100;
/// Parameters, and template parameters, of one declaration.
pub const PARAMETERS: usize = 255;
/// Permutations of one overload, counted before any rule drops one.
pub const PERMUTATIONS_PER_OVERLOAD: u64 = 100_000;
/// Permutations of one `.def` file, counted the same way.
pub const PERMUTATIONS_PER_FILE: u64 = 500_000;
/// Bytes in one file that a Tera template generates.
pub const FILE_BYTES: usize = 128 << 20;
/// Bytes that one run generates.
pub const OUTPUT_BYTES: usize = 512 << 20;
/// Stack of each thread, so that the depth limits are met before the stack ends.
pub const STACK_BYTES: usize = 32 << 20;
