//! Builds the engine that the library embeds.

use std::env;
use std::path::PathBuf;

use cellar_forge::{guest, image, root};

fn main() -> anyhow::Result<()> {
    for source in guest::SOURCES {
        println!("cargo::rerun-if-changed={}", root().join(source).display());
    }
    println!("cargo::rerun-if-env-changed={}", guest::PROFILE_VARIABLE);
    println!("cargo::rerun-if-env-changed=CELLAR_PERF_MAP");
    let profile = env::var(guest::PROFILE_VARIABLE).unwrap_or_else(|_| "release".to_owned());
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let module = guest::build_module(&profile)?;
    // The upgrade test makes a second engine from it.
    println!("cargo::rustc-env=CELLAR_GUEST_MODULE={}", module.display());
    image::make(&module, &guest::build_library()?, &env::var("TARGET")?, &out)
}
