//! The command's own input and output.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

use cellar::Channel;

use crate::Usage;

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// `-` is standard input.
pub fn read_text(file: &Path) -> Result<String, Usage> {
    let unreadable = |name: &dyn std::fmt::Display, error: io::Error| Usage(format!("cannot read {name}: {error}"));
    if file == Path::new("-") {
        return io::read_to_string(io::stdin()).map_err(|error| unreadable(&"standard input", error));
    }
    std::fs::read_to_string(file).map_err(|error| unreadable(&file.display(), error))
}

pub fn print(channel: Channel, text: &str) {
    write(channel, text.as_bytes());
}

/// Writes at once, so that the two channels stay in order. A reader that has gone is no error.
pub fn write(channel: Channel, bytes: &[u8]) {
    let write = |out: &mut dyn Write| out.write_all(bytes).and_then(|()| out.flush());
    match channel {
        Channel::Stdout => match write(&mut io::stdout().lock()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => drop(LOST_OUTPUT.set(error)),
            _ => {}
        },
        Channel::Stderr => drop(write(&mut io::stderr().lock())),
    }
}

/// Ends the process. Output that could not be written makes a failure of a success.
pub fn exit(status: i32) -> ! {
    let lost = LOST_OUTPUT
        .get()
        .inspect(|error| print(Channel::Stderr, &format!("cellar: cannot write the output: {error}\n")));
    std::process::exit(if status == 0 { lost.is_some().into() } else { status })
}

/// Takes standard input and output for the protocol. A cell that opens `/dev/stdout` or
/// `/dev/stdin` then gets standard error or nothing.
#[cfg(unix)]
pub fn take_stdio() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};
    let taken = (io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into());
    let nothing = File::open("/dev/null")?;
    // SAFETY: the standard descriptors stay open, and only point somewhere else.
    let failed = unsafe { libc::dup2(nothing.as_raw_fd(), 0) < 0 || libc::dup2(2, 1) < 0 };
    if failed { Err(io::Error::last_os_error()) } else { Ok(taken) }
}

#[cfg(windows)]
pub fn take_stdio() -> io::Result<(File, File)> {
    use std::os::windows::io::AsHandle;
    Ok((io::stdin().as_handle().try_clone_to_owned()?.into(), io::stdout().as_handle().try_clone_to_owned()?.into()))
}
