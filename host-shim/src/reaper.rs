//! Clears away what this process leaves, however it ends. A small shell does that when its input
//! closes, so it works after `kill -9` too. On Windows, only a session that ends in order clears up.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Remains {
    ProcessGroup(u32),
    /// A name in the temp folder that has no special characters.
    Folder(String),
}

const SCRIPT: &str = r#"while read -r line; do left=$line; done
    for item in $left; do case $item in -*) kill -s KILL -- "$item";; *) rm -rf -- "$0/$item";; esac; done"#;

static REAPER: Mutex<(Option<Child>, BTreeSet<Remains>)> = Mutex::new((None, BTreeSet::new()));

pub fn add(remains: Remains) {
    change(|all| all.insert(remains));
}

pub fn forget(remains: &Remains) {
    change(|all| all.remove(remains));
}

fn change(change: impl FnOnce(&mut BTreeSet<Remains>) -> bool) {
    let (reaper, all) = &mut *REAPER.lock();
    if cfg!(windows) || !change(all) {
        return;
    }
    if reaper.is_none() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).arg(std::env::temp_dir()).current_dir("/");
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        *reaper = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    }
    let word = |remains: &Remains| match remains {
        Remains::ProcessGroup(id) => format!("-{id} "),
        Remains::Folder(name) => format!("{name} "),
    };
    let line: String = all.iter().map(word).chain(["\n".to_owned()]).collect();
    if reaper.as_mut().and_then(|reaper| reaper.stdin.as_mut()?.write_all(line.as_bytes()).ok()).is_none() {
        *reaper = None;
    }
}
