//! `cellar.wasm` on wasmtime's stock WASI linker, with nothing of Cellar's host.

use std::fs;
use std::path::Path;

use wasmtime::component::{Component, Linker, ResourceTable};
use wasmtime::{Config, Engine, OptLevel, Store};
use wasmtime_wasi::p2::bindings::sync::CommandPre;
use wasmtime_wasi::p2::pipe::{MemoryInputPipe, MemoryOutputPipe};
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};

use crate::cli::succeed;
use crate::server::temp;

// One test, since compiling the component is most of its time.
crate::trials![the_command_runs_on_wasi_alone];

struct Wasi(WasiCtx, ResourceTable);

impl WasiView for Wasi {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.0, table: &mut self.1 }
    }
}

fn link() -> wasmtime::Result<CommandPre<Wasi>> {
    let engine = Engine::new(Config::new().cranelift_opt_level(OptLevel::None))?;
    let mut linker = Linker::new(&engine);
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    CommandPre::new(linker.instantiate_pre(&Component::from_file(&engine, concat!(env!("OUT_DIR"), "/cellar.wasm"))?)?)
}

/// Whether it succeeded, its standard output, and its standard error.
fn run(
    command: &CommandPre<Wasi>,
    folder: &Path,
    args: &[&str],
    input: &'static str,
) -> wasmtime::Result<(bool, String, String)> {
    let (out, err) = (MemoryOutputPipe::new(1 << 20), MemoryOutputPipe::new(1 << 20));
    let mut wasi = WasiCtx::builder();
    wasi.arg("cellar.wasm").args(args).stdin(MemoryInputPipe::new(input)).stdout(out.clone()).stderr(err.clone());
    wasi.preopened_dir(folder, ".", FsPerms::ReadWrite)?;
    let mut store = Store::new(command.engine(), Wasi(wasi.build(), ResourceTable::new()));
    let status = command.instantiate(&mut store)?.wasi_cli_run().call_run(&mut store)?;
    let text = |pipe: MemoryOutputPipe| String::from_utf8_lossy(&pipe.contents()).into_owned();
    Ok((status.is_ok(), text(out), text(err)))
}

fn the_command_runs_on_wasi_alone() {
    let (command, folder) = (link().expect("it links"), temp());
    let run = |args: &[&str], input| run(&command, folder.path(), args, input).expect("it does not trap");
    let prints =
        |args: &[&str], input, expected: &str| assert_eq!(run(args, input), (true, expected.to_owned(), String::new()));
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).expect("a write");

    prints(&["-e", "let n: number = 20; const next = () => ++n", "-e", "next() * 2"], "", "42\n");
    prints(
        &[],
        "const wait = (ms) =>\r\n  new Promise(r => setTimeout(r, ms, '中'))\r\nawait wait(5)\nsetTimeout(() => console.log('late'), 5); 1",
        "'中'\n1\nlate\n",
    );

    write("lib.ts", "export const twice = (n: number) => n * 2");
    write("cell.ts", "import fs from 'node:fs'\nimport { twice } from './lib.ts'
        fs.mkdirSync('a/b', { recursive: true }); fs.writeFileSync('a/b/名.txt', 'x'); fs.appendFileSync('a/b/名.txt', `${twice(2)}`)
        fs.symlinkSync('a/b', 'link'); fs.copyFileSync('link/名.txt', 'a/copy'); fs.renameSync('a/copy', 'moved')
        console.log(fs.realpathSync('link/名.txt'), fs.readdirSync('a'), fs.statSync('moved').size, fs.existsSync('/etc/passwd'))");
    prints(&["cell.ts"], "", "/a/b/名.txt [ 'b' ] 2 false\n");
    assert_eq!(fs::read_to_string(folder.path().join("moved")).expect("the file"), "x4");

    // A snapshot goes to Cellar's own host and back.
    prints(
        &["--save", "one", "-e", "class P { constructor(public x: number) {} }; const all = new Map([[1, new P(1)]])"],
        "",
        "",
    );
    succeed(folder.path(), &["session", "import", "s", "one"]);
    succeed(folder.path(), &["run", "--session", "s", "-e", "all.set(2, new P(2))"]);
    succeed(folder.path(), &["session", "export", "s", "two"]);
    prints(&["--load", "two", "-e", "all"], "", "Map(2) { 1 => P { x: 1 }, 2 => P { x: 2 } }\n");

    write("bad.json", "{\n  \"a\": }");
    prints(&["validate", "lib.ts"], "", "lib.ts: No errors.\n");
    let (is_fine, report, _) = run(&["validate", "bad.json", "lib.ts"], "");
    assert!(!is_fine && report.starts_with("bad.json:2:8: "), "{report}");

    for (args, cause) in [
        (&["-e", "require('child_process').execSync('ls')"][..], "needs the Cellar host"),
        (&["-e", "await fetch('http://localhost/')"], "needs the Cellar host"),
        (&["-e", "require('crypto').createHash('md5').update('x').digest()"], "needs the Cellar host"),
        (&["-e", "await import('node:http')"], "needs the Cellar host"),
        (&["-e", "await repl.state({ action: 'save', name: 'x' })"], "needs the Cellar host"),
        (&["-e", "await code.run({ code: '1', description: '' })"], "needs the Cellar host"),
        (&["-e", "await new Promise(() => {})"], "can never settle"),
        (&["--load", "lib.ts"], "not a Cellar snapshot"),
        (&["missing.ts"], "cannot read missing.ts"),
        (&["--what"], "usage:"),
    ] {
        let (is_fine, _, error) = run(args, "");
        assert!(!is_fine && error.contains(cause), "{args:?}: {error}");
    }
}
