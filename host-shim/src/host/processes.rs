//! The `processes` interface. Each child leads a process group, so that all it starts can be ended.

use std::io::Read;
use std::process::{self, Child};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::channels::{Outlet, background};
use super::os_error::Refusable;
use super::{Host, confine};
use crate::guest::imports::channels::ExitStatus;
use crate::guest::imports::processes::{self, Command, Stdio};
use crate::guest::{Effect, Handle, Message};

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

    fn watch(&self, mut child: Child, outlet: Arc<Outlet>, pipes: Vec<std::thread::JoinHandle<()>>) {
        let status = child.wait().ok();
        let signal = status.and_then(confine::ending_signal);
        outlet.post(Message::Exit(ExitStatus { code: status.and_then(|status| status.code()), signal }));
        // Whatever holds its output open is still part of the command.
        pipes.into_iter().for_each(|pipe| drop(pipe.join()));
        drop(outlet);
        *self.life.lock() = Life::Lingering;
        while cfg!(unix) && self.signal(0) {
            std::thread::sleep(Duration::from_millis(200));
        }
        *self.life.lock() = Life::Gone;
        confine::reap_at_exit(self.id, false);
    }
}

impl Host {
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
        let Command { program, arguments, name, directory, environment, stdio: (input, output, error) } = command;
        let mut command = process::Command::new(&program);
        command.current_dir(self.policy.readable(directory.as_deref().unwrap_or("."))?);
        command.args(&arguments).env_clear().envs(environment);
        command.stdin(self.stdio(input, false)?).stdout(self.stdio(output, true)?).stderr(self.stdio(error, true)?);
        let mut child = confine::spawn(command, name.as_deref(), &self.policy)?;
        let id = child.id();
        confine::reap_at_exit(id, true);
        self.effects.note(Effect::Command([program].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")));

        let (mut channel, group) = (self.new_channel(), Arc::new(Group { id, life: Mutex::new(Life::Running) }));
        channel.group = Some(group.clone());
        child.stdin.take().map_or(Ok(()), |input| channel.set_input(input))?;
        let streams: [Option<Box<dyn Read + Send>>; 2] =
            [child.stdout.take().map(|s| Box::new(s) as _), child.stderr.take().map(|s| Box::new(s) as _)];
        let mut pipes = Vec::new();
        for (number, stream) in (1..).zip(streams).filter_map(|(number, stream)| Some((number, stream?))) {
            let outlet = channel.outlet.clone();
            pipes.push(std::thread::Builder::new().spawn(move || {
                // A pipe that fails has ended, as far as anyone can tell.
                let _ = outlet.pump(number, stream);
                outlet.post(Message::End(number));
            })?);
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
