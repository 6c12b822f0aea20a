//! Starting, confining and ending child processes, on each system.

use std::process::{Child, Command};

pub use system::{ending_signal, signal_group};

use super::access::Policy;
use super::os_error::{Refusable, forbidden};
use crate::Access;

/// Starts a child as the leader of a new group, within what the policy allows.
pub fn spawn(mut command: Command, name: &str, arguments: &[String], policy: &Policy) -> Refusable<Child> {
    system::prepare(&mut command, name, arguments);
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
            .add_rules(path_beneath_rules(["/dev/null", "/dev/zero", "/dev/full"], writes))?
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
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};

    pub fn prepare(command: &mut Command, name: &str, arguments: &[String]) {
        [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM].into_iter().for_each(keep_ignoring_to_ourselves);
        command.arg0(name).args(arguments).process_group(0);
    }

    /// `nohup` and `&` make Cellar ignore signals. A child would inherit that, but not a handler that does nothing.
    fn keep_ignoring_to_ourselves(signal: i32) {
        extern "C" fn ignore(_: i32) {}
        // SAFETY: zeroes are a valid `sigaction`, and the handler touches nothing.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            if libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, ignore as extern "C" fn(i32) as libc::sighandler_t);
            }
        }
    }

    pub fn ending_signal(status: ExitStatus) -> Option<i32> {
        status.signal()
    }

    pub fn signal_group(id: u32, signal: i32) -> bool {
        // SAFETY: this touches no memory.
        unsafe { libc::killpg(id as libc::pid_t, signal) == 0 }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::process::{Command, ExitStatus};

    pub fn prepare(command: &mut Command, _: &str, arguments: &[String]) {
        match arguments {
            // cmd.exe reads its line as it is, and knows nothing of the usual quoting.
            [switches @ .., line] if switches == ["/d", "/s", "/c"] => {
                command.args(switches).raw_arg(format!("\"{line}\""))
            }
            _ => command.args(arguments),
        };
    }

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
}
