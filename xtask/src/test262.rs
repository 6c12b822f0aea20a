//! Runs test262 on Boa as released and on Cellar's engine, and compares the two.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use cellar_forge::tools::run;
use cellar_forge::{guest, root};
use xshell::Shell;

/// Node 24 has no Temporal, and the rest are proposals.
const LEFT_OUT: [&str; 3] = ["Temporal", "staging", "harness"];

/// What Boa passes and Cellar fails on purpose. docs/engine.md gives the reasons.
const GIVEN_UP: [&str; 4] =
    ["Error/prototype/stack/", "statements/using/", "statements/await-using/", "Intl does not support this here"];

fn collect(shell: &Shell, folder: &Path, tests: &mut Vec<PathBuf>) -> Result<()> {
    for path in shell.read_dir(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() && !LEFT_OUT.contains(&&*name) {
            collect(shell, &path, tests)?;
        } else if name.ends_with(".js") && !name.contains("_FIXTURE") {
            tests.push(path);
        }
    }
    Ok(())
}

fn build(workspace: &Path, flags: &[&str]) -> Result<PathBuf> {
    let build = ["build", "--package=cellar-test262", "--profile=suite"];
    run(guest::cargo()?.current_dir(workspace).args(build).args(flags))?;
    Ok(workspace.join("target/suite/cellar-test262"))
}

/// The guest's workspace with only the runner in it, and Boa from the registry.
fn unpatched_workspace(shell: &Shell) -> Result<PathBuf> {
    let (guest, copy) = (root().join("guest"), root().join("target/unpatched"));
    let manifest = shell.read_file(guest.join("Cargo.toml"))?;
    let lines = manifest.lines().filter(|line| !line.contains("target/boa"));
    let lines = lines.map(|line| if line.starts_with("members") { "members = [\"test262\"]" } else { line });
    shell.write_file(copy.join("Cargo.toml"), lines.collect::<Vec<_>>().join("\n"))?;
    shell.copy_file(guest.join("Cargo.lock"), &copy)?;
    let runner = shell.read_file(guest.join("test262/Cargo.toml"))?;
    let lines = runner
        .lines()
        .filter(|line| !line.contains("optional"))
        .map(|line| if line.starts_with("cellar =") { "cellar = []" } else { line });
    shell.write_file(copy.join("test262/Cargo.toml"), lines.collect::<Vec<_>>().join("\n"))?;
    shell.write_file(copy.join("test262/src/main.rs"), shell.read_file(guest.join("test262/src/main.rs"))?)?;
    Ok(copy)
}

fn verdicts(shell: &Shell, runner: &Path, suite: &Path, tests: &[PathBuf]) -> Result<Vec<String>> {
    let (scratch, mut verdicts) = (shell.create_temp_dir()?, Vec::new());
    while verdicts.len() < tests.len() {
        let mut list = std::fs::File::create_new(scratch.path().join(verdicts.len().to_string()))?;
        tests[verdicts.len()..].iter().try_for_each(|test| writeln!(list, "{}", test.display()))?;
        list.rewind()?;
        let ran = Command::new(runner)
            .arg(suite)
            .env("TZ", "UTC")
            .env("LC_ALL", "en_US")
            .stdin(list)
            .stderr(Stdio::null())
            .output()?;
        verdicts.extend(String::from_utf8_lossy(&ran.stdout).lines().map(str::to_owned));
        verdicts.extend((!ran.status.success()).then(|| "panic".to_owned()));
    }
    Ok(verdicts)
}

/// `part` is a folder under the suite's `test`, or empty.
pub fn compare(suite: &Path, part: &str) -> Result<()> {
    let (shell, suite, mut tests) = (Shell::new()?, suite.canonicalize()?, Vec::new());
    collect(&shell, &suite.join("test").join(part), &mut tests)?;
    let runners = [
        build(&unpatched_workspace(&shell)?, &["--no-default-features"])?,
        build(&root().join("guest"), &["--locked"])?,
    ];
    let [before, after] = std::thread::scope(|scope| {
        let runs = runners.each_ref().map(|runner| scope.spawn(|| verdicts(&Shell::new()?, runner, &suite, &tests)));
        runs.map(|run| run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (before, after, mut faults) = (before?, after?, 0);
    for ((test, before), after) in tests.iter().zip(&before).zip(&after) {
        if after == "panic" || before == "pass" && after != "pass" {
            let line = format!("{}: {after}", test.strip_prefix(&suite)?.display());
            let is_given_up = after != "panic" && GIVEN_UP.iter().any(|known| line.contains(known));
            println!("{}{line}", if is_given_up { "(on purpose) " } else { "" });
            faults += usize::from(!is_given_up);
        }
    }
    for (name, verdicts) in [("Boa", before), ("Cellar", after)] {
        let count = |wanted: &str| verdicts.iter().filter(|verdict| *verdict == wanted).count();
        println!(
            "{name}: {} of {} pass, {} panic, {} time out",
            count("pass"),
            tests.len(),
            count("panic"),
            count("timeout")
        );
    }
    ensure!(faults == 0, "{faults} tests panic, or pass only on unpatched Boa");
    Ok(())
}
