//! Builds Cellar's engine: the component, its base image, and its compiled code.
//!
//! Both `cargo xtask` and the host's build script use it, so `cargo install` needs no other step.

pub mod boa;
#[cfg(feature = "image")]
mod brakes;
pub mod guest;
#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "image")]
mod module;
pub mod tools;
#[cfg(feature = "image")]
mod world;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

/// The top of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).map(Path::to_owned).unwrap_or_default()
}

/// A hash of several byte strings, in hexadecimal.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Xxh3::new();
    parts.into_iter().for_each(|part| hash.update(part.as_ref()));
    format!("{:032x}", hash.digest128())
}

/// Runs `step` unless the file `stamp` says that it last succeeded on the same `inputs`.
pub fn once_for(stamp: &Path, inputs: &str, step: impl FnOnce() -> Result<()>) -> Result<()> {
    if std::fs::read_to_string(stamp).is_ok_and(|done| done == inputs) {
        return Ok(());
    }
    let shell = xshell::Shell::new()?;
    shell.remove_path(stamp)?;
    step()?;
    Ok(shell.write_file(stamp, inputs)?)
}
