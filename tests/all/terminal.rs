//! The terminal REPL, in a pseudo-terminal and through pipes.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::cli::{run, succeed};
use crate::server::{cellar, temp};

crate::trials![
    lines_join_until_the_cell_is_whole_and_come_in_colour,
    tab_completes_from_live_values,
    ctrl_c_stops_the_cell_and_keeps_the_state,
    history_and_a_named_session_outlive_the_process,
    piped_input_gives_plain_text,
    shells_get_completions,
];

const SIZE: (u16, u16) = (50, 100);
const CURSOR_QUERY: &[u8] = b"\x1b[6n";

struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    fn open(home: &Path, args: &[&str]) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize { ws_row: SIZE.0, ws_col: SIZE.1, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid, and the two new descriptors have no other owner.
        let (keyboard, terminal) = unsafe {
            assert_eq!(libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null_mut(), &raw mut size), 0);
            [ours, theirs]
                .into_iter()
                .for_each(|descriptor| _ = libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC));
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let copy = |file: &File| file.try_clone().expect("a second descriptor");
        let mut command = cellar(home);
        command.args(args).env_remove("NO_COLOR").stdin(copy(&terminal)).stdout(copy(&terminal)).stderr(terminal);
        // SAFETY: both calls are safe between fork and exec. They make Ctrl-C reach the child.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            })
        };
        let (mut screen, (sender, output)) = (copy(&keyboard), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while screen.read(&mut buffer).is_ok_and(|count| count > 0 && sender.send(buffer[..count].to_vec()).is_ok())
            {
            }
        });
        let child = command.spawn().expect("cellar starts");
        let mut terminal = Self { child, keyboard, output, parser: vt100::Parser::new(SIZE.0, SIZE.1, 0) };
        terminal.press("", "help.\n>");
        terminal
    }

    fn text(&self) -> String {
        self.parser
            .screen()
            .rows(0, SIZE.1)
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect::<String>()
            .trim_end()
            .to_owned()
    }

    /// Types, and waits until the screen ends with `ending`.
    fn press(&mut self, keys: &str, ending: &str) {
        self.keyboard.write_all(keys.as_bytes()).expect("a write");
        while !self.text().ends_with(ending) {
            let bytes = self.output.recv_timeout(Duration::from_secs(60));
            let bytes = bytes.unwrap_or_else(|_| panic!("{ending:?} never came after {keys:?}:\n{}", self.text()));
            for end in 1..=bytes.len() {
                self.parser.process(&bytes[end - 1..end]);
                if bytes[..end].ends_with(CURSOR_QUERY) {
                    let (row, column) = self.parser.screen().cursor_position();
                    write!(self.keyboard, "\x1b[{};{}R", row + 1, column + 1).expect("a write");
                }
            }
        }
    }

    /// The colour of the first letter of the last `word` on the screen.
    fn colour_of(&self, word: &str) -> vt100::Color {
        let text = self.text();
        let (row, column) = text
            .lines()
            .enumerate()
            .filter_map(|(row, line)| Some((row, line.find(word)?)))
            .last()
            .expect("it is there");
        self.parser.screen().cell(row as u16, column as u16).expect("a cell").fgcolor()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn lines_join_until_the_cell_is_whole_and_come_in_colour() {
    let home = temp();
    let mut terminal = Terminal::open(home.path(), &[]);
    terminal.press("function add(a: number) {\r", "{\n|");
    terminal.press("return a + 20 }\r", "}\n>");
    terminal.press("add(21) + 1\r", "\n42\n>");
    assert_eq!(terminal.colour_of("42"), vt100::Color::Idx(3));
    assert_eq!(terminal.colour_of("function"), vt100::Color::Idx(5));
    terminal.press("null.rows\r", "partially-applied\n>");
    assert!(terminal.text().contains("1 | null.rows\n  |      ^"), "{}", terminal.text());
    assert_eq!([terminal.colour_of("^"), terminal.colour_of("error[")], [vt100::Color::Idx(1); 2]);
    terminal.press("void setTimeout(() => console.log('la' + 'te'), 300)\r", "late\n>");
    terminal.press(".vars\r", "function add = [Function: add]\n>");
}

fn tab_completes_from_live_values() {
    let home = temp();
    let mut terminal = Terminal::open(home.path(), &[]);
    terminal.press("const settings = { 网络: { timeout: 5 }, get trap() { while (true) {} } }; 0\r", "\n0\n>");
    terminal.press("setti\t", "> settings");
    terminal.press(".网\t", "> settings.网络");
    terminal.press(".ti\t", ".timeout");
    terminal.press(".toF\t", ".timeout.toFixed");
    terminal.press("(1)\r", "'5.0'\n>");
    terminal.press("settings.trap.x\t", "NO RECORDS FOUND");
}

fn ctrl_c_stops_the_cell_and_keeps_the_state() {
    let home = temp();
    let mut terminal = Terminal::open(home.path(), &[]);
    terminal.press("let n = 1; n\r", "\n1\n>");
    terminal.press("n = 2; console.log('spin' + 'ning'); while (true) {}\r", "spinning");
    terminal.press("\x03", "\n>");
    assert!(terminal.text().contains("was cancelled"), "{}", terminal.text());
    terminal.press("half typed", "half typed");
    terminal.press("\x03", "\n>");
    terminal.press("n += 10\r", "\n11\n>");
    terminal.press(".undo\r", "undid cell 2: n += 10\n>");
    terminal.press("n\r", "> n\n1\n>");
    terminal.keyboard.write_all(b"\x04").expect("a write");
    assert!(terminal.child.wait().expect("an exit").success());
}

fn history_and_a_named_session_outlive_the_process() {
    let home = temp();
    let mut terminal = Terminal::open(home.path(), &["--session", "s"]);
    terminal.press("var count = (count ?? 0) + 1; count\r", "\n1\n>");
    drop(terminal);
    terminal = Terminal::open(home.path(), &["--session", "s"]);
    terminal.press("\x1b[A", "+ 1; count");
    terminal.press("\r", "\n2\n>");
    let history = home.path().join("history").metadata().expect("the history");
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&history) & 0o777, 0o600);
}

fn piped_input_gives_plain_text() {
    let home = temp();
    let pipe = |input: &str| {
        let mut child = cellar(home.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("cellar starts");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("a write");
        let output = child.wait_with_output().expect("an exit");
        (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    };
    let input = "\u{feff}const 名 = [\r\n1,\r\n`a\nb`]\r\n\r\n名\r\n/* a\ncomment */ .5\n.vars\nvoid setTimeout(() => console.log('late'), 50)";
    assert_eq!(
        pipe(input),
        (Some(0), "[ 1, 'a\\nb' ]\n0.5\nvariable 名 = [ 1, 'a\\nb' ]\nundefined\nlate\n".to_owned())
    );
    let (status, text) = pipe("nothing\n.what\n2\n[1,");
    assert_eq!(status, Some(1));
    assert!(
        ["2\n", "nothing is not defined", "no command .what", "Unexpected end"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    assert!(!text.contains('\x1b'));
    let chained = "const n = [1]\n  // why\n  .map(x => x + 1)\n.at(0)\nif (n) { 'yes' }\nelse { 'no' }\n-n\n";
    assert_eq!(pipe(chained), (Some(0), "'yes'\n-2\n".to_owned()));
    assert_eq!(pipe("1\n.exit\n2\n"), (Some(0), "1\n".to_owned()));
}

fn shells_get_completions() {
    let home = temp();
    let script = succeed(home.path(), &["completions", "bash"])
        + "\nCOMP_WORDS=(cellar bin); COMP_CWORD=1; _cellar cellar bin cellar; echo ${COMPREPLY[*]}";
    let output = std::process::Command::new("bash").args(["-c", &script]).output().expect("bash starts");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "binding\n");
    assert_eq!(run(home.path(), &["completions", "nothing"]).0, 2);
}
