//! End-to-end tests of the `cellar` binary.

mod cli;
mod durability;
mod editor;
mod globals;
#[cfg(target_os = "linux")]
mod leaks;
mod protocol;
mod server;
#[cfg(unix)]
mod terminal;
mod views;
mod wasi;

use std::path::Path;
use std::process::Command;

use cellar_cases::{Arguments, Failed, Trial, files_in, tests_folder};

use crate::server::{Case, cellar};

/// Makes a trial of each function.
#[macro_export]
macro_rules! trials {
    ($($(#[$condition:meta])? $test:ident),* $(,)?) => {
        pub fn trials() -> Vec<cellar_cases::Trial> {
            let trial = |name: &str, test: fn()| cellar_cases::Trial::test(format!("{}::{name}", module_path!()), move || {
                test();
                Ok(())
            });
            vec![$($(#[$condition])? trial(stringify!($test), $test)),*]
        }
    };
}

fn main() {
    let mut trials: Vec<_> =
        ["language", "state"].iter().flat_map(|topic| cellar_cases::trials(topic, Case::start)).collect();
    for script in files_in(&tests_folder().join("node")) {
        let name = format!("node/{}", script.file_name().unwrap_or_default().display());
        trials.push(Trial::test(name, move || prints_what_node_prints(&script)));
    }
    trials.extend([cli::trials(), protocol::trials(), durability::trials(), editor::trials()].into_iter().flatten());
    trials.extend([globals::trials(), views::trials(), wasi::trials()].into_iter().flatten());
    #[cfg(target_os = "linux")]
    trials.extend(leaks::trials());
    #[cfg(unix)]
    trials.extend(terminal::trials());
    cellar_cases::run(&Arguments::from_args(), trials).exit();
}

fn prints_what_node_prints(script: &Path) -> Result<(), Failed> {
    let printed = |command: &mut Command| -> Result<String, Failed> {
        let folder = tempfile::tempdir()?;
        let output = command.arg(script).current_dir(&folder).env("TZ", "America/New_York").output()?;
        if !output.status.success() {
            return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let home = tempfile::tempdir()?;
    let node =
        std::env::var("CELLAR_NODE").map_err(|_| "run this through `cargo xtask test host`, which finds Node 24")?;
    let (expected, actual) = (printed(&mut Command::new(node))?, printed(cellar(home.path()).arg("run"))?);
    let differences = expected.lines().zip(actual.lines()).enumerate().filter(|(_, (node, cellar))| node != cellar);
    let report: String = differences
        .take(8)
        .map(|(at, (node, cellar))| format!("line {}\n  node:   {node}\n  cellar: {cellar}\n", at + 1))
        .collect();
    if expected == actual && !expected.is_empty() {
        Ok(())
    } else {
        Err(format!("the outputs differ\n{report}").into())
    }
}
