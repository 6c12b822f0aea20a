fn main() {
    println!("cargo::rustc-env=CELLAR_FORGE_HOST={}", std::env::var("TARGET").unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
}
