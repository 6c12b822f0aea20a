//! The `processes` interface. Each child leads a process group, so that all it starts can be ended.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::process::{self, Child};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

use super::channels::{Outlet, background};
use super::os_error::Refusable;
use super::{Host, confine};
use crate::guest::imports::channels::ExitStatus;
use crate::guest::imports::processes::{self, Command, Stdio};
use crate::guest::imports::system;
use crate::guest::{Effect, Handle, Message};
use crate::reaper::{self, Remains};

const KILL: i32 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Running,
    /// The child has exited, and something that it started has not.
    Lingering,
    /// Its id may belong to another process by now.
    Gone,
}

pub struct Group {
    id: u32,
    life: Mutex<Life>,
    /// Of the child and its piped outputs. Whatever holds one of those open is still part of the command.
    open_parts: AtomicUsize,
}

impl Group {
    fn signal(&self, signal: i32) -> bool {
        let life = self.life.lock();
        *life != Life::Gone && confine::signal_group(self.id, signal)
    }

    /// What a finished command left in the background is finished work, and lasts until shutdown.
    pub fn end_if_running(&self) {
        if *self.life.lock() == Life::Running {
            self.signal(KILL);
        }
    }

    /// This comes before the message that says so, at which the guest may release the channel.
    fn end_part(&self) {
        if self.open_parts.fetch_sub(1, SeqCst) == 1 {
            *self.life.lock() = Life::Lingering;
        }
    }

    /// `pipes` is disconnected once they have all ended.
    fn watch(&self, mut child: Child, outlet: Arc<Outlet>, pipes: mpsc::Receiver<()>) {
        let status = child.wait().ok();
        // As in Node, what it wrote comes first. A background job may hold a pipe for good.
        let _ = pipes.recv_timeout(Duration::from_millis(50));
        let signal = status.and_then(confine::ending_signal);
        self.end_part();
        outlet.post(Message::Exit(ExitStatus { code: status.and_then(|status| status.code()), signal }));
        let _ = pipes.recv();
        drop(outlet);
        while cfg!(unix) && self.signal(0) {
            std::thread::sleep(Duration::from_millis(200));
        }
        *self.life.lock() = Life::Gone;
        reaper::forget(&Remains::ProcessGroup(self.id));
    }
}

impl Host {
    fn start(&mut self, command: &Command, interpreter: Option<&str>) -> Refusable<Child> {
        let Command { program, arguments, name, directory, environment, inherited_except, stdio, .. } = command;
        let folder = self.policy.readable(directory.as_deref().unwrap_or("."))?;
        let mut variables = Vec::new();
        if let Some(except) = inherited_except {
            variables.extend(system::Host::environment(self).into_iter().filter(|(name, _)| !except.contains(name)));
        }
        variables.extend(environment.iter().cloned());
        // Given a bare name, the standard library would fork, at a cost that grows with every heap.
        let search =
            variables.iter().rfind(|(name, _)| name == "PATH").filter(|_| !program.contains('/') && cfg!(unix));
        let found = search.and_then(|(_, path)| which::which_in(program, Some(path), &folder).ok());
        let file = found.as_deref().map_or(program.as_ref(), Path::as_os_str);
        let mut start = process::Command::new(interpreter.map_or(file, OsStr::new));
        start.args(interpreter.map(|_| file)).current_dir(folder).env_clear().envs(variables);
        start.stdin(self.stdio(stdio.0, false)?).stdout(self.stdio(stdio.1, true)?).stderr(self.stdio(stdio.2, true)?);
        confine::spawn(start, name.as_ref().unwrap_or(program), arguments, &self.policy)
    }

    fn stdio(&mut self, stdio: Stdio, is_output: bool) -> Refusable<process::Stdio> {
        Ok(match stdio {
            Stdio::Pipe => process::Stdio::piped(),
            Stdio::Ignore => process::Stdio::null(),
            Stdio::File(handle) if is_output => self.open_file_to_change(handle)?.file.try_clone()?.into(),
            // The child could write to its input, so it gets the file opened anew.
            Stdio::File(handle) => self.open_file(handle)?.reopen_to_read()?.into(),
        })
    }
}

impl processes::Host for Host {
    fn spawn(&mut self, command: Command) -> Refusable<(Handle, u32)> {
        let mut child = match self.start(&command, None) {
            // As `execvp` does, for a script with no `#!` line.
            Err(error) if error.code == "ENOEXEC" && cfg!(unix) => self.start(&command, Some("/bin/sh")),
            started => started,
        }?;
        let Command { program, arguments, is_helper, .. } = command;
        let id = child.id();
        reaper::add(Remains::ProcessGroup(id));
        if !is_helper {
            self.effects.note(Effect::Command([program].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")));
        }

        let open_parts = (1 + usize::from(child.stdout.is_some()) + usize::from(child.stderr.is_some())).into();
        let (mut channel, group) =
            (self.new_channel(), Arc::new(Group { id, life: Mutex::new(Life::Running), open_parts }));
        channel.group = Some(group.clone());
        channel.helps_in = is_helper.then(|| self.policy.workspace().to_owned());
        child.stdin.take().map_or(Ok(()), |input| channel.set_input(input))?;
        let streams: [Option<Box<dyn Read + Send>>; 2] =
            [child.stdout.take().map(|s| Box::new(s) as _), child.stderr.take().map(|s| Box::new(s) as _)];
        let (open, pipes) = mpsc::channel();
        for (number, stream) in (1..).zip(streams).filter_map(|(number, stream)| Some((number, stream?))) {
            let (outlet, group, open) = (channel.outlet.clone(), group.clone(), open.clone());
            background(move || {
                // A pipe that fails has ended, as far as anyone can tell.
                let _ = outlet.pump(number, stream);
                group.end_part();
                outlet.post(Message::End(number));
                drop(open);
            })?;
        }
        let outlet = channel.outlet.clone();
        background(move || group.watch(child, outlet, pipes))?;
        Ok((self.handles.add_channel(channel), id))
    }

    fn kill(&mut self, child: Handle, signal: i32) -> bool {
        self.handles.channel(child).and_then(|channel| channel.group.as_ref()).is_some_and(|group| group.signal(signal))
    }

    fn find_node(&mut self) -> Option<String> {
        self.policy.check_read().ok()?;
        let node = which::which(std::env::var_os("CELLAR_NODE").unwrap_or_else(|| "node".into())).ok()?;
        Some(node.to_string_lossy().into_owned())
    }
}
