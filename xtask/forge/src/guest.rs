//! Builds the guest's two halves: the Rust module and the Node library.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools::{Toolchain, WASM_TARGET, npm_install, run};

/// Set to `quick` to build the guest in a fraction of the time. It then runs more slowly.
pub const PROFILE_VARIABLE: &str = "CELLAR_GUEST_PROFILE";

/// What the engine is made from, relative to the top of the repository.
pub const SOURCES: &[&str] = &[
    "wit",
    "guest/.cargo",
    "guest/Cargo.lock",
    "guest/Cargo.toml",
    "guest/abi",
    "guest/builtins",
    "guest/component",
    "guest/edit",
    "guest/globals",
    "guest/node/build.mjs",
    "guest/node/package-lock.json",
    "guest/node/src",
    "guest/patches",
    "guest/repl",
    "guest/syntax",
];

/// `cargo` in the guest's workspace, with the patched Boa in place.
pub fn cargo() -> Result<Command> {
    let rust = Toolchain::wasm_rust()?;
    crate::boa::prepare(&rust)?;
    let mut cargo = rust.command("cargo");
    cargo.current_dir(crate::root().join("guest"));
    Ok(cargo)
}

/// Builds the core WebAssembly module, and gives its path.
pub fn build_module(profile: &str) -> Result<PathBuf> {
    let target = crate::root().join("guest/target");
    let args = ["build", "--locked", "--package=cellar-component", "--target", WASM_TARGET, "--profile", profile];
    run(cargo()?.args(args).arg("--target-dir").arg(&target))?;
    Ok(target.join(WASM_TARGET).join(profile).join("cellar_component.wasm"))
}

/// Builds the Node library as a JSON object from module name to source, and gives its path.
pub fn build_library() -> Result<PathBuf> {
    let node = Toolchain::node(20)?;
    let (folder, library) = (crate::root().join("guest/node"), crate::root().join("guest/target/library.json"));
    npm_install(&node, &folder)?;
    std::fs::create_dir_all(crate::root().join("guest/target"))?;
    run(node.command("npm").args(["run", "--silent", "build", "--"]).arg(&library).current_dir(folder))?;
    Ok(library)
}
