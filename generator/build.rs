//! Rebuilds when a file joins or leaves the compiled-in theme.

fn main() {
    println!("cargo::rerun-if-changed=themes");
}
