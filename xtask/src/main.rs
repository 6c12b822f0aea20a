//! Cellar's chores. Each does its own set-up.

mod test262;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};
use cellar_forge::tools::{Toolchain, WASM_TARGET, install_chromium, npm_install, output, run};
use cellar_forge::{boa, guest, root};
use xshell::Shell;

const USAGE: &str = "\
usage: cargo xtask COMMAND

  run ARGS…        build, then run `cellar ARGS…`
  test             lint, type-check and test everything
  test guest NAME  run the guest's tests natively; NAME filters them
  test host NAME   run the host's and the end-to-end tests
  test dsh         run the plugin's tests in the real DSH, and those of `cellar mcp`
  lint             check formatting, lints and types
  test262 DIR PART run the test262 checkout in DIR on Boa with and without the patches
  node-tests DIR   run Node's own tests, from the `test` folder DIR of its source
  bench NAME       run the benchmarks, each beside its peer
  dist             make the binary, the two components and the packed plugin in dist/
  engine DIR       write the engine's files to DIR, for CELLAR_ENGINE
  patches          rewrite guest/patches from the commits in guest/target/boa";

/// DSH needs 22.19, and Node 24 is the oracle of the differential tests.
const NODE_VERSION: u32 = 24;

/// How the guest is built.
#[derive(Clone, Copy)]
enum Build {
    Quick,
    Release,
}

fn main() -> Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["run", ref args @ ..] => {
            let status = Command::new(build(Build::Release)?.binary).args(args).status()?;
            return Ok(ExitCode::from(status.code().unwrap_or(1) as u8));
        }
        ["test"] => lint().and_then(|()| test_guest(&[])).and_then(|()| test_host(&[])).and_then(|()| test_dsh()),
        ["test", "guest", ref filter @ ..] => test_guest(filter),
        ["test", "host", ref filter @ ..] => test_host(filter),
        ["test", "dsh"] => test_dsh(),
        ["lint"] => lint(),
        ["bench", ref filter @ ..] => {
            install_chromium()?;
            show(npm("bench")?.arg(build(Build::Release)?.binary).args(filter))
        }
        ["test262", folder, ref part @ ..] => test262::compare(Path::new(folder), &part.join("/")),
        ["node-tests", folder, ref filter @ ..] => {
            show(npm("node-tests")?.arg(build(Build::Release)?.binary).arg(std::path::absolute(folder)?).args(filter))
        }
        ["dist"] => dist(),
        ["engine", folder] => copy_engine(&["component.wasm", "base.img", "code.cwasm"], Path::new(folder)),
        ["patches"] => boa::export(),
        _ => bail!(USAGE),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Runs a command whose standard output is the point.
fn show(command: &mut Command) -> Result<()> {
    if command.status()?.success() { Ok(()) } else { bail!("{} failed", command.get_program().display()) }
}

/// `cargo` in the root workspace. The guest is built first, where its progress can be seen.
fn cargo(subcommand: &str, build: Build) -> Result<Command> {
    let profile = match build {
        Build::Quick => "quick",
        Build::Release => "release",
    };
    guest::build_module(profile)?;
    let mut cargo = Toolchain::default().command("cargo");
    // Always these flags, since another set of packages would have other features and rebuild wasmtime.
    cargo.args([subcommand, "--release", "--locked", "--workspace"]).env(guest::PROFILE_VARIABLE, profile);
    Ok(cargo)
}

struct Built {
    binary: PathBuf,
    /// The folder with the engine's files.
    engine: PathBuf,
}

fn build(build: Build) -> Result<Built> {
    let mut cargo = cargo("build", build)?;
    let messages =
        output(cargo.args(["--bin=cellar", "--message-format=json-render-diagnostics"]).stderr(std::io::stderr()))?;
    let (mut binary, mut engine) = (None, None);
    for message in messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()) {
        let path = |field: &str| message[field].as_str().map(PathBuf::from);
        binary = path("executable").or(binary);
        engine = path("out_dir").filter(|folder| folder.join("cellar.wasm").exists()).or(engine);
    }
    let (Some(binary), Some(engine)) = (binary, engine) else { bail!("cargo did not say what it built") };
    Ok(Built { binary, engine })
}

/// One of the scripts in package.json, with all that it needs installed.
fn npm(script: &str) -> Result<Command> {
    let node = Toolchain::node(NODE_VERSION)?;
    [root(), root().join("guest/node")].iter().try_for_each(|folder| npm_install(&node, folder))?;
    let lockfile = cellar_forge::fingerprint([std::fs::read(root().join("tests/dsh/pnpm-lock.yaml"))?]);
    cellar_forge::once_for(&root().join("tests/dsh/node_modules/.installed"), &lockfile, || {
        run(node.command("npm").args(["run", "--silent", "setup"]))
    })?;
    let mut npm = node.command("npm");
    npm.args(["run", "--silent", script, "--"]);
    Ok(npm)
}

fn lint() -> Result<()> {
    const DENY: [&str; 3] = ["--", "-D", "warnings"];
    show(&mut npm("lint")?)?;
    show(&mut npm("typecheck")?)?;
    show(Toolchain::default().command("cargo").args(["fmt", "--all", "--check"]))?;
    // Named one by one, since `--all` would take in the patched Boa.
    let folders =
        Shell::new()?.read_dir(root().join("guest"))?.into_iter().filter(|path| path.join("Cargo.toml").exists());
    let members = folders.filter_map(|path| Some(format!("--package=cellar-{}", path.file_name()?.display())));
    show(guest::cargo()?.args(["fmt", "--check"]).args(members))?;
    show(guest::cargo()?.args(["clippy", "--locked", "--all-targets"]).args(DENY))?;
    show(guest::cargo()?.args(["clippy", "--locked", "--target", WASM_TARGET]).args(DENY))?;
    show(cargo("clippy", Build::Quick)?.arg("--all-targets").args(DENY))
}

fn test_guest(filter: &[&str]) -> Result<()> {
    guest::build_library()?;
    show(guest::cargo()?.args(["test", "--locked", "--", "--quiet"]).args(filter))
}

fn test_host(filter: &[&str]) -> Result<()> {
    let node = output(Toolchain::node(NODE_VERSION)?.command("node").args(["-p", "process.execPath"]))?;
    show(cargo("test", Build::Quick)?.env("CELLAR_NODE", node.trim()).args(["--", "--quiet"]).args(filter))
}

fn test_dsh() -> Result<()> {
    install_chromium()?;
    let (Built { binary, engine }, plugin) = (build(Build::Quick)?, root().join("target/dsh-cellar-test.tgz"));
    run(npm("pack")?.arg(&binary).arg(&plugin))?;
    let component = engine.join("cellar-session.wasm");
    show(npm("test")?.env("CELLAR_PLUGIN", plugin).env("CELLAR_BINARY", binary).env("CELLAR_COMPONENT", component))
}

fn copy_engine(files: &[&str], to: &Path) -> Result<()> {
    let (shell, built) = (Shell::new()?, build(Build::Release)?);
    shell.create_dir(to)?;
    // A running Cellar may have mapped the old file, which must not change under it.
    let replace = |name| shell.remove_path(to.join(name)).and_then(|()| shell.copy_file(built.engine.join(name), to));
    Ok(files.iter().try_for_each(replace)?)
}

fn dist() -> Result<()> {
    let (shell, dist, binary) = (Shell::new()?, root().join("dist"), build(Build::Release)?.binary);
    shell.remove_path(&dist)?;
    copy_engine(&["cellar.wasm", "cellar-session.wasm"], &dist)?;
    shell.copy_file(&binary, &dist)?;
    run(npm("pack")?.arg(binary).arg(dist.join("dsh-cellar.tgz")))
}
