//! Makes an engine: compiles the component, runs its `initialize`, and saves the memory.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use cellar_heap::{BaseImage, Contents, Heap, Layout, THREAD_STACK, Target, Tracking, runtime_config};
use wasmtime::component::{Component, Linker};
use wasmtime::{Engine, Store};
use xshell::Shell;

use crate::world::World;
use crate::{brakes, module};

/// Writes the engine's files to `out`:
///
/// - `component.wasm` has no data, has brakes, and runs only on `base.img`. The store keeps these two.
/// - `code.cwasm` is that component compiled for `target`.
/// - `cellar-session.wasm` is both in one, without brakes, for other hosts.
/// - `cellar.wasm` is the same as a WASI command.
/// - `id` is their hash.
pub fn make(module: &Path, library: &Path, target: &str, out: &Path) -> Result<()> {
    let shell = Shell::new()?;
    let split = module::split(&shell.read_binary_file(module)?)?;
    let component = World::Session.component(&brakes::add(&split.code)?)?;
    let code = compile(&shell, &component, target)?;
    let runnable = if target == HOST { code.clone() } else { compile(&shell, &component, HOST)? };
    let library = serde_json::from_slice(&shell.read_binary_file(library)?)?;
    let blank = BaseImage::decode(Contents::in_memory(BaseImage::encode(split.layout, &split.memory)))?;
    let thread =
        std::thread::Builder::new().stack_size(THREAD_STACK).spawn(move || initialize(&runnable, &blank, library))?;
    let image = thread.join().map_err(|_| anyhow!("initialising the component panicked"))??;

    shell.write_file(out.join("id"), crate::fingerprint([&component, &image]))?;
    shell.write_file(out.join("component.wasm"), component)?;
    shell.write_file(out.join("code.cwasm"), code)?;
    shell.write_file(out.join("base.img"), &image)?;
    let base = BaseImage::decode(Contents::in_memory(image))?;
    let whole = module::join(&split.code, base.layout, base.memory())?;
    shell.write_file(out.join("cellar-session.wasm"), World::Session.component(&whole)?)?;
    Ok(shell.write_file(out.join("cellar.wasm"), World::Command.component(&whole)?)?)
}

/// The target triple of the machine that builds.
pub const HOST: &str = env!("CELLAR_FORGE_HOST");

/// Compiling takes most of the time, and a change to the Node library alone does not need it.
fn compile(shell: &Shell, component: &[u8], target: &str) -> Result<Vec<u8>> {
    let engine = Engine::new(&runtime_config(Target::Common(target))?)?;
    let mut settings = std::hash::DefaultHasher::new();
    std::hash::Hash::hash(&engine.precompile_compatibility_hash(), &mut settings);
    let key = crate::fingerprint([component, &std::hash::Hasher::finish(&settings).to_le_bytes()]);
    let folder = crate::root().join("target/compiled");
    if let Ok(code) = shell.read_binary_file(folder.join(&key)) {
        return Ok(code);
    }
    let code = engine.precompile_component(component)?;
    let mut older = shell.read_dir(&folder).unwrap_or_default();
    older.sort_by_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    older.iter().skip(3).try_for_each(|path| shell.remove_path(path))?;
    shell.write_file(folder.join("partial"), &code)?;
    std::fs::rename(folder.join("partial"), folder.join(key))?;
    Ok(code)
}

fn initialize(code: &[u8], blank: &BaseImage, library: BTreeMap<String, String>) -> Result<Vec<u8>> {
    let engine = Engine::new(&runtime_config(Target::ThisMachine)?)?;
    // SAFETY: `compile` made these bytes.
    let component = unsafe { Component::deserialize(&engine, code)? };
    let mut linker = Linker::new(&engine);
    linker.define_unknown_imports_as_traps(&component)?;
    let heap = Heap::new(blank, Tracking::Compare)?;
    let _entered = heap.enter();
    let mut store = Store::new(&engine, ());
    let instance = linker.instantiate(&mut store, &component)?;
    let initialize =
        instance.get_typed_func::<(Vec<(String, String)>,), (Result<(), String>,)>(&mut store, "initialize")?;
    let (result,) = initialize.call(&mut store, (library.into_iter().collect(),))?;
    result.map_err(|message| anyhow!("the Node library failed to load: {message}"))?;
    Ok(BaseImage::encode(Layout { len: heap.bytes().len(), ..blank.layout }, heap.bytes()))
}
