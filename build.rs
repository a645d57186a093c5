//! `include_dir!` cannot tell Cargo about files that are added to the folders it embeds.

fn main() {
    println!("cargo::rerun-if-changed=defs");
    println!("cargo::rerun-if-changed=templates");
}
