//! One build of the component, ready to be instantiated.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use cellar_heap::{BaseImage, Contents, Target, load_in_place, runtime_config};
use wasmtime::component::Component;
use xxhash_rust::xxh3::Xxh3;

use crate::guest::{self, Prepared};
use crate::store::{Store, write_durably};
use crate::{Error, Result};

const COMPONENT: &str = "component.wasm";
const BASE_IMAGE: &str = "base.img";

/// Page-aligned bytes of a file that the build script made.
macro_rules! built {
    ($name:literal) => {{
        #[cfg_attr(target_os = "linux", repr(C, align(65536)))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static BYTES: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $name)));
        &BYTES.0
    }};
}

/// What identifies an engine. A heap image fits only the engine that made it.
#[derive(Clone)]
pub struct EngineFiles {
    pub id: String,
    component: Contents,
    base: Contents,
    /// `None` for the one built in.
    folder: Option<PathBuf>,
}

impl EngineFiles {
    pub fn built_in() -> Self {
        let component: &[u8] = built!("component.wasm");
        Self {
            id: include_str!(concat!(env!("OUT_DIR"), "/id")).to_owned(),
            component: Contents::in_memory(component),
            base: Contents::embedded(built!("base.img")),
            folder: None,
        }
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            let contents = File::open(folder.join(name)).and_then(Contents::of_file);
            contents.map_err(|error| Error::Refused(format!("cannot read {}: {error}", folder.join(name).display())))
        };
        let (component, base) = (read(COMPONENT)?, read(BASE_IMAGE)?);
        let mut hash = Xxh3::new();
        [&component, &base].iter().for_each(|part| hash.update(part));
        Ok(Self { id: format!("{:032x}", hash.digest128()), component, base, folder: Some(folder.to_owned()) })
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        write_durably(&folder.join(COMPONENT), &self.component)?;
        write_durably(&folder.join(BASE_IMAGE), &self.base)
    }
}

pub struct Engine {
    pub prepared: Prepared,
    pub base: BaseImage,
}

impl Engine {
    /// Uses compiled code where there is some that fits. Otherwise compiles once, into `store`.
    pub fn load(files: &EngineFiles, store: &Store) -> Result<Self> {
        let runtime = wasmtime::Engine::new(&runtime_config(Target::ThisMachine)?)?;
        let built_in = || {
            // SAFETY: the build script compiled these bytes, and `built!` aligns them.
            unsafe { load_in_place(&runtime, built!("code.cwasm")) }.ok()
        };
        // A build that changed only the Node library has the same code.
        let has_built_in_code = files.folder.is_none() || *files.component == *EngineFiles::built_in().component;
        let component = match has_built_in_code.then(built_in).flatten() {
            Some(component) => component,
            None => compile_once(&runtime, files, store)?,
        };
        let base = BaseImage::decode(files.base.clone()).map_err(wasmtime::Error::from)?;
        Ok(Self { prepared: guest::prepare(&component)?, base })
    }
}

fn compile_once(runtime: &wasmtime::Engine, files: &EngineFiles, store: &Store) -> Result<Component> {
    let mut settings = Xxh3::new();
    runtime.precompile_compatibility_hash().hash(&mut settings);
    let name = format!("{:016x}.cwasm", settings.finish());
    let candidates =
        files.folder.iter().map(|folder| folder.join("code.cwasm")).chain([store.engine_folder(&files.id).join(&name)]);
    for compiled in candidates {
        // SAFETY: wasmtime's compiler wrote these files, in folders that the user trusts or owns.
        if let Ok(component) = unsafe { Component::deserialize_file(runtime, compiled) } {
            return Ok(component);
        }
    }
    let component = Component::new(runtime, &*files.component)?;
    // Without room for the code, the next start compiles again.
    let _ = store.keep_code(files, &name, &component.serialize()?);
    Ok(component)
}
