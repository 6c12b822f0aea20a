//! Applies Cellar's patches to the pinned release of Boa.
//!
//! The result is a git repository with one commit for each patch. To change the series, change
//! those commits and then call [`export`].

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::tools::{Toolchain, output};

const VERSION: &str = "0.22.0";
/// Boa's crates, and its regular expression engine.
const CRATES: [(&str, &str); 6] = [
    ("boa_ast", VERSION),
    ("boa_engine", VERSION),
    ("boa_gc", VERSION),
    ("boa_parser", VERSION),
    ("boa_string", VERSION),
    ("regress", "0.12.0"),
];

fn patch_folder() -> PathBuf {
    crate::root().join("guest/patches")
}

fn checkout() -> PathBuf {
    crate::root().join("guest/target/boa")
}

fn stamp() -> PathBuf {
    checkout().with_extension("stamp")
}

fn patches(shell: &Shell) -> Result<Vec<PathBuf>> {
    let files = shell.read_dir(patch_folder())?;
    Ok(files.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "patch")).collect())
}

fn series_fingerprint(shell: &Shell) -> Result<String> {
    let texts = patches(shell)?.iter().map(|path| shell.read_file(path)).collect::<Result<Vec<_>, _>>()?;
    Ok(crate::fingerprint(texts.iter().map(String::as_str).chain(CRATES.map(|(_, version)| version))))
}

fn git(args: &[&str]) -> Command {
    let mut git = Command::new("git");
    for setting in ["user.name=Cellar", "user.email=", "commit.gpgsign=false", "core.autocrlf=false", "core.hooksPath="]
    {
        git.args(["-c", setting]);
    }
    // Under a git hook these would point at Cellar's own repository.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    git.args(args).current_dir(checkout());
    git
}

pub fn prepare(rust: &Toolchain) -> Result<()> {
    let shell = Shell::new()?;
    crate::once_for(&stamp(), &series_fingerprint(&shell)?, || {
        shell.remove_path(checkout())?;
        for (name, source) in download(&shell, rust)? {
            copy_folder(&shell, &source, &checkout().join(name))?;
        }
        let commit = |message: &str| {
            output(&mut git(&["add", "-A"])).and_then(|_| output(&mut git(&["commit", "-qm", message])))
        };
        output(&mut git(&["init", "-q"]))?;
        commit(&format!("Boa {VERSION}"))?;
        output(&mut git(&["tag", "pristine"]))?;
        for patch in patches(&shell)? {
            output(git(&["apply"]).arg(&patch))?;
            commit(shell.read_file(&patch)?.split("\ndiff --git ").next().unwrap_or_default())?;
        }
        Ok(())
    })
}

/// Has cargo fetch the crates, and gives their folders.
fn download(shell: &Shell, rust: &Toolchain) -> Result<Vec<(&'static str, PathBuf)>> {
    let scratch = shell.create_temp_dir()?;
    let dependencies = CRATES.map(|(name, version)| format!("{name} = \"={version}\"\n")).concat();
    let manifest =
        format!("[workspace]\n[package]\nname = \"fetch\"\nedition = \"2024\"\n[dependencies]\n{dependencies}");
    shell.write_file(scratch.path().join("Cargo.toml"), manifest)?;
    shell.write_file(scratch.path().join("src/lib.rs"), "")?;
    let metadata = output(rust.command("cargo").args(["metadata", "--format-version=1"]).current_dir(scratch.path()))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let folder = |name: &str| {
        let package = metadata["packages"].as_array()?.iter().find(|package| package["name"] == name)?;
        Path::new(package["manifest_path"].as_str()?).parent().map(Path::to_owned)
    };
    CRATES
        .iter()
        .map(|&(name, _)| Ok((name, folder(name).with_context(|| format!("cargo did not fetch {name}"))?)))
        .collect()
}

fn copy_folder(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to)?;
    for entry in shell.read_dir(from)? {
        let target = to.join(entry.strip_prefix(from)?);
        if entry.is_dir() { copy_folder(shell, &entry, &target)? } else { shell.copy_file(&entry, &target)? }
    }
    Ok(())
}

/// Rewrites `guest/patches` from the commits in the checkout.
pub fn export() -> Result<()> {
    let shell = Shell::new()?;
    let commits = output(&mut git(&["log", "--reverse", "--format=%H %f", "pristine..HEAD"]))?;
    patches(&shell)?.iter().try_for_each(|old| shell.remove_path(old))?;
    for (index, (commit, name)) in commits.lines().filter_map(|line| line.split_once(' ')).enumerate() {
        let patch = output(&mut git(&["show", "--format=%B", "--unified=2", "--patience", "--no-renames", commit]))?;
        let text: String = patch.split_inclusive('\n').filter(|line| !line.starts_with("index ")).collect();
        shell.write_file(patch_folder().join(format!("{:02}-{}.patch", index + 1, name.to_lowercase())), text)?;
    }
    Ok(shell.write_file(stamp(), series_fingerprint(&shell)?)?)
}
