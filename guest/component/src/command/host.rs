//! The session's imports, made of WASI's. What WASI cannot do is refused, and says so.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use cellar_abi::run_code::Event;
use cellar_abi::{
    Algorithm, Channel, Command, Datetime, Entry, Handle, Host, Machine, Message, Metadata, OpenFlags, Platform,
    Request, Target, Tool,
};
use wasip2::cli::{environment, stderr, stdin, stdout};
use wasip2::clocks::{monotonic_clock, wall_clock};
use wasip2::filesystem::types::{Descriptor, ErrorCode, PathFlags};

use super::files::{self, File, Folders, Os, os};

/// The most that one blocking write takes.
const WRITE_BYTES: usize = 4096;
const MILLISECOND: u64 = 1_000_000;

struct Timer {
    due: u64,
    period: Option<u64>,
    keeps_alive: bool,
}

pub struct WasiHost {
    folders: Folders,
    last_handle: Cell<Handle>,
    files: RefCell<BTreeMap<Handle, File>>,
    timers: RefCell<BTreeMap<Handle, Timer>>,
    refused_calls: RefCell<VecDeque<Event>>,
    /// What has been read of standard input beyond the last line.
    input: RefCell<Vec<u8>>,
}

fn needs_host(what: &str) -> String {
    format!("{what} needs the Cellar host, and this is WASI alone: use the `cellar` command")
}

fn unsupported<T>(what: &str) -> Os<T> {
    Err(files::os_error("ENOSYS", 38, &format!("not implemented ({})", needs_host(what))))
}

impl WasiHost {
    pub fn new() -> Self {
        let (last_handle, files, timers, refused_calls, input) = Default::default();
        Self { folders: Folders::new(), last_handle, files, timers, refused_calls, input }
    }

    pub fn say(&self, channel: Channel, line: &str) {
        self.print(channel, format!("{line}\n").as_bytes());
    }

    pub fn read_line(&self) -> Result<Option<String>, String> {
        let mut input = self.input.borrow_mut();
        let mut searched = 0;
        let end = loop {
            if let Some(at) = input[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + at + 1;
            }
            searched = input.len();
            let Ok(more) = stdin::get_stdin().blocking_read(64 << 10) else { break input.len() };
            input.extend(more);
        };
        let line = String::from_utf8(input.drain(..end).collect()).map_err(|_| "standard input is not UTF-8")?;
        Ok((end > 0).then_some(line))
    }

    /// The next line, if it has arrived already.
    pub fn peek_line(&self) -> Option<String> {
        self.input
            .borrow()
            .split_inclusive(|&byte| byte == b'\n')
            .next()
            .map(|line| String::from_utf8_lossy(line).into_owned())
    }

    pub fn is_kept_alive(&self) -> bool {
        self.timers.borrow().values().any(|timer| timer.keeps_alive)
    }

    /// Waits for the next timer. `None` if nothing can happen any more.
    pub fn next_event(&self) -> Option<Event> {
        self.refused_calls.borrow_mut().pop_front().or_else(|| {
            let mut timers = self.timers.borrow_mut();
            let (&handle, timer) = timers.iter_mut().min_by_key(|(_, timer)| timer.due)?;
            monotonic_clock::subscribe_instant(timer.due).block();
            match timer.period {
                Some(period) => timer.due = monotonic_clock::now() + period,
                None => drop(timers.remove(&handle)),
            }
            Some(Event::Timer(handle))
        })
    }

    fn new_handle(&self) -> Handle {
        self.last_handle.set(self.last_handle.get() + 1);
        self.last_handle.get()
    }

    fn refuse_call(&self, what: &str) -> Handle {
        let handle = self.new_handle();
        self.refused_calls.borrow_mut().push_back(Event::ToolResult((handle, Err(needs_host(what)))));
        handle
    }

    fn with_file<T>(&self, file: Handle, call: impl FnOnce(&File) -> Os<T>) -> Os<T> {
        self.files.borrow().get(&file).map_or(os(Err(ErrorCode::BadDescriptor)), call)
    }

    fn with_target<T>(
        &self,
        target: &Target,
        by_path: impl FnOnce(&Descriptor, PathFlags, &str) -> Result<T, ErrorCode>,
        open: impl FnOnce(&Descriptor) -> Result<T, ErrorCode>,
    ) -> Os<T> {
        match target {
            Target::Path(path) => {
                self.folders.at(path, |folder, path| by_path(folder, PathFlags::SYMLINK_FOLLOW, path))
            }
            Target::Link(path) => self.folders.at(path, |folder, path| by_path(folder, PathFlags::empty(), path)),
            Target::Open(file) => self.with_file(*file, |file| os(open(&file.descriptor))),
        }
    }
}

impl Host for WasiHost {
    fn monotonic_nanoseconds(&self) -> u64 {
        monotonic_clock::now()
    }

    fn wall_time(&self) -> Datetime {
        let now = wall_clock::now();
        Datetime { seconds: now.seconds, nanoseconds: now.nanoseconds }
    }

    fn random_bytes(&self, len: u64) -> Vec<u8> {
        wasip2::random::random::get_random_bytes(len)
    }

    fn print(&self, channel: Channel, bytes: &[u8]) {
        let stream = if channel == Channel::Stdout { stdout::get_stdout() } else { stderr::get_stderr() };
        // A reader that has gone is no error.
        let _ = bytes.chunks(WRITE_BYTES).try_for_each(|piece| stream.blocking_write_and_flush(piece));
    }

    fn last_words(&self, message: &str) {
        self.say(Channel::Stderr, message);
    }

    fn platform(&self) -> Platform {
        Platform { os: "linux".to_owned(), arch: "wasm32".to_owned(), pid: 1 }
    }

    fn describe_machine(&self) -> Option<Machine> {
        None
    }

    fn working_directory(&self) -> String {
        "/".to_owned()
    }

    fn environment(&self) -> Vec<(String, String)> {
        environment::get_environment()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.environment().into_iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    fn command_line(&self) -> Option<Vec<String>> {
        None
    }

    fn may_exit(&self) -> bool {
        false
    }

    fn time_zone(&self) -> String {
        self.variable("TZ").unwrap_or_else(|| "UTC".to_owned())
    }

    fn start_timer(&self, delay: u32, repeat: bool) -> Handle {
        let (handle, delay) = (self.new_handle(), u64::from(delay) * MILLISECOND);
        let timer = Timer { due: monotonic_clock::now() + delay, period: repeat.then_some(delay), keeps_alive: true };
        self.timers.borrow_mut().insert(handle, timer);
        handle
    }

    fn sleep(&self, time: u32) {
        monotonic_clock::subscribe_duration(u64::from(time) * MILLISECOND).block();
    }

    fn release(&self, handle: Handle) {
        self.timers.borrow_mut().remove(&handle);
        self.files.borrow_mut().remove(&handle);
    }

    fn keep_alive(&self, handle: Handle, keep: bool) {
        self.timers.borrow_mut().entry(handle).and_modify(|timer| timer.keeps_alive = keep);
    }

    fn open(&self, path: &str, flags: OpenFlags, _: u32) -> Os<Handle> {
        let handle = self.new_handle();
        self.files.borrow_mut().insert(handle, self.folders.open(path, flags)?);
        Ok(handle)
    }

    fn read(&self, file: Handle, length: u32, position: Option<u64>) -> Os<Vec<u8>> {
        self.with_file(file, |file| file.read(length.into(), position))
    }

    fn write(&self, file: Handle, bytes: &[u8], position: Option<u64>) -> Os<()> {
        self.with_file(file, |file| file.write(bytes, position))
    }

    fn sync(&self, file: Handle) -> Os<()> {
        self.with_file(file, |file| os(file.descriptor.sync()))
    }

    fn set_length(&self, file: Handle, length: u64) -> Os<()> {
        self.with_file(file, |file| os(file.descriptor.set_size(length)))
    }

    fn read_file(&self, path: &str, most: u64) -> Os<Vec<u8>> {
        match self.stat(&Target::Path(path.to_owned()))? {
            found if found.mode & 0o170_000 == 0o040_000 => os(Err(ErrorCode::IsDirectory)),
            found if found.size > most => os(Err(ErrorCode::FileTooLarge)),
            _ => self.folders.open(path, OpenFlags::READ)?.read_to_end(),
        }
    }

    fn stat(&self, target: &Target) -> Os<Metadata> {
        let stat = self.with_target(target, Descriptor::stat_at, Descriptor::stat)?;
        Ok(files::metadata(stat, self.with_target(target, Descriptor::metadata_hash_at, Descriptor::metadata_hash)?))
    }

    fn access(&self, path: &str, _: u32) -> Os<()> {
        self.stat(&Target::Path(path.to_owned())).map(drop)
    }

    fn set_mode(&self, _: &Target, _: u32) -> Os<()> {
        unsupported("changing permissions")
    }

    fn set_times(&self, target: &Target, accessed: f64, modified: f64) -> Os<()> {
        let [accessed, modified] = [accessed, modified].map(files::timestamp);
        self.with_target(
            target,
            |folder, flags, path| folder.set_times_at(flags, path, accessed, modified),
            |file| file.set_times(accessed, modified),
        )
    }

    fn read_directory(&self, path: &str) -> Os<Vec<Entry>> {
        self.folders.read_directory(path)
    }

    fn make_directory(&self, path: &str, _: u32) -> Os<()> {
        self.folders.at(path, Descriptor::create_directory_at)
    }

    fn remove_directory(&self, path: &str) -> Os<()> {
        self.folders.at(path, Descriptor::remove_directory_at)
    }

    fn unlink(&self, path: &str) -> Os<()> {
        self.folders.at(path, Descriptor::unlink_file_at)
    }

    fn rename(&self, from: &str, to: &str) -> Os<()> {
        let (new_folder, to) = self.folders.find(to)?;
        self.folders.at(from, |folder, from| folder.rename_at(from, new_folder, &to))
    }

    fn copy(&self, from: &str, to: &str, exclusive: bool) -> Os<()> {
        let bytes = self.read_file(from, u64::MAX)?;
        let how = if exclusive { OpenFlags::EXCLUSIVE } else { OpenFlags::TRUNCATE };
        self.folders.open(to, OpenFlags::WRITE | OpenFlags::CREATE | how)?.write(&bytes, None)
    }

    fn hard_link(&self, existing: &str, path: &str) -> Os<()> {
        let (new_folder, path) = self.folders.find(path)?;
        self.folders.at(existing, |folder, existing| folder.link_at(PathFlags::empty(), existing, new_folder, &path))
    }

    fn symlink(&self, contents: &str, path: &str) -> Os<()> {
        self.folders.at(path, |folder, path| folder.symlink_at(contents, path))
    }

    fn read_link(&self, path: &str) -> Os<String> {
        self.folders.at(path, Descriptor::readlink_at)
    }

    fn real_path(&self, path: &str) -> Os<String> {
        self.folders.real_path(path)
    }

    fn tool_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn describe_tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    fn accepts_drafts(&self) -> bool {
        false
    }

    fn call_tool(&self, _: &str, _: &str) -> Handle {
        self.refuse_call("a tool")
    }

    fn run_code(&self, _: &str) -> Handle {
        self.refuse_call("code.run")
    }

    fn submit_draft(&self, _: &str) -> Handle {
        self.refuse_call("a draft")
    }

    fn checkpoint_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn save_checkpoint(&self, _: &str) -> Result<(), String> {
        Err(needs_host("a checkpoint"))
    }

    fn restore_checkpoint(&self, _: Option<&str>) -> Result<(), String> {
        Err(needs_host("a checkpoint"))
    }

    fn delete_checkpoint(&self, _: &str) -> bool {
        false
    }

    fn hash(&self, _: Algorithm, _: &[u8], _: &[u8], _: bool) -> Result<Vec<u8>, String> {
        Err(needs_host("hashing"))
    }

    fn pbkdf2(&self, _: Algorithm, _: &[u8], _: &[u8], _: u32, _: u32) -> Result<Vec<u8>, String> {
        Err(needs_host("pbkdf2"))
    }

    fn scrypt(&self, _: &[u8], _: &[u8], _: u8, _: u32, _: u32, _: u32) -> Result<Vec<u8>, String> {
        Err(needs_host("scrypt"))
    }

    fn start_request(&self, _: &Request) -> Os<Handle> {
        unsupported("the network")
    }

    fn spawn(&self, _: &Command) -> Os<(Handle, u32)> {
        unsupported("a child process")
    }

    /// The bridge then fails to start it, with the reason.
    fn find_node(&self) -> Option<String> {
        Some("node".to_owned())
    }

    // No channel is ever made, so these have nothing to act on.

    fn kill(&self, _: Handle, _: i32) -> bool {
        false
    }

    fn send(&self, _: Handle, _: &[u8]) {}

    fn close_input(&self, _: Handle) {}

    fn pause(&self, _: Handle, _: u8, _: bool) {}

    fn receive(&self, _: Handle, _: Option<u32>) -> Option<Message> {
        None
    }
}
