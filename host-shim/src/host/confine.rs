//! Starting, confining and ending child processes, on each system.

use std::process::{Child, Command};

use super::access::Policy;
use super::os_error::{Refusable, forbidden};
use crate::Access;

pub use system::{ending_signal, reap_at_exit, signal_group};

/// Starts a child as the leader of a new group, within what the policy allows.
pub fn spawn(mut command: Command, name: Option<&str>, policy: &Policy) -> Refusable<Child> {
    system::prepare(&mut command, name);
    match policy.access() {
        Access::DangerFullAccess => Ok(command.spawn()?),
        _ => spawn_confined(command, policy),
    }
}

fn cannot_confine() -> crate::guest::OsError {
    forbidden("this system cannot confine a child process, so the access mode must be danger-full-access")
}

#[cfg(not(target_os = "linux"))]
fn spawn_confined(_: Command, _: &Policy) -> Refusable<Child> {
    Err(cannot_confine())
}

/// Landlock binds a thread and what it starts, so a thread is given up for each child.
#[cfg(target_os = "linux")]
fn spawn_confined(mut command: Command, policy: &Policy) -> Refusable<Child> {
    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
    };

    // Earlier versions cannot forbid truncation.
    let writes = AccessFs::from_write(ABI::V3);
    let trees = policy.writable_trees();
    let restrict = || {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?;
        let ruleset = ruleset.create()?.set_compatibility(CompatLevel::BestEffort);
        ruleset
            .add_rules(path_beneath_rules(&trees, writes))?
            .add_rules(path_beneath_rules(["/dev/null"], writes))?
            .restrict_self()
    };
    std::thread::scope(|scope| {
        let spawner = scope.spawn(|| match restrict() {
            Ok(_) => Ok(command.spawn()?),
            Err(_) => Err(cannot_confine()),
        });
        spawner.join().unwrap_or_else(|_| Err(cannot_confine()))
    })
}

#[cfg(unix)]
mod system {
    use std::collections::BTreeSet;
    use std::io::Write;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus, Stdio};

    use parking_lot::Mutex;

    pub fn prepare(command: &mut Command, name: Option<&str>) {
        command.process_group(0);
        if let Some(name) = name {
            command.arg0(name);
        }
    }

    pub fn ending_signal(status: ExitStatus) -> Option<i32> {
        status.signal()
    }

    pub fn signal_group(id: u32, signal: i32) -> bool {
        // SAFETY: this touches no memory.
        unsafe { libc::killpg(id as libc::pid_t, signal) == 0 }
    }

    /// Notes whether a group must be killed when this process ends. A small shell does that when
    /// its input closes, so it works after `kill -9` too.
    pub fn reap_at_exit(id: u32, is_alive: bool) {
        const SCRIPT: &str =
            r#"while read -r line; do groups=$line; done; for id in $groups; do kill -s KILL -- "-$id"; done"#;
        static REAPER: Mutex<(Option<Child>, BTreeSet<u32>)> = Mutex::new((None, BTreeSet::new()));
        let (reaper, groups) = &mut *REAPER.lock();
        if is_alive {
            groups.insert(id)
        } else {
            groups.remove(&id)
        };
        if reaper.is_none() {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
            *reaper = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        }
        let line: String = groups.iter().map(|id| format!("{id} ")).chain(["\n".to_owned()]).collect();
        if reaper.as_mut().and_then(|reaper| reaper.stdin.as_mut()?.write_all(line.as_bytes()).ok()).is_none() {
            *reaper = None;
        }
    }
}

#[cfg(windows)]
mod system {
    use std::process::{Command, ExitStatus};

    pub fn prepare(_: &mut Command, _: Option<&str>) {}

    pub fn ending_signal(_: ExitStatus) -> Option<i32> {
        None
    }

    /// Windows has no signals: any but 0 ends the process and its descendants.
    pub fn signal_group(id: u32, signal: i32) -> bool {
        signal == 0
            || Command::new("taskkill")
                .args(["/f", "/t", "/pid", &id.to_string()])
                .output()
                .is_ok_and(|ran| ran.status.success())
    }

    /// Children end with their session, and outlive only a Cellar that is killed.
    pub fn reap_at_exit(_: u32, _: bool) {}
}
