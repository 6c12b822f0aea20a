//! Makes the module fit one world.
//!
//! The guest is one module with the imports and exports of two: `session`, and a WASI command.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, ExportSection, Function, FunctionSection, ImportSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, Export, FunctionSectionReader, ImportSectionReader, Parser, TypeRef,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    Session,
    Command,
}

impl World {
    /// Of an import's module, an export, or a section of type information. The session's few WASI
    /// imports are the only ones at version 0.2.0.
    fn of(name: &str) -> Self {
        let is_sessions = name.contains("cellar:repl") || name.ends_with("@0.2.0") || name.ends_with("initialize");
        if is_sessions { Self::Session } else { Self::Command }
    }

    /// The module as a component of this world. Imports of the other become functions that trap.
    pub fn component(self, module: &[u8]) -> Result<Vec<u8>> {
        let mut fitted = Module::new();
        Fitter { world: self, places: Vec::new(), stub_types: Vec::new() }.parse_core_module(
            &mut fitted,
            Parser::new(0),
            module,
        )?;
        wit_component::ComponentEncoder::default().module(&fitted.finish())?.encode()
    }
}

struct Fitter {
    world: World,
    /// The new index of each import. The stubs come last, and so are the first defined functions.
    places: Vec<u32>,
    stub_types: Vec<u32>,
}

impl Reencode for Fitter {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(self.places.get(index as usize).copied().unwrap_or(index))
    }

    fn parse_import_section(&mut self, out: &mut ImportSection, section: ImportSectionReader) -> Result<(), Error> {
        let imports = section.into_imports().collect::<Result<Vec<_>, _>>()?;
        let kept = imports.iter().filter(|import| World::of(import.module) == self.world).count();
        for import in imports {
            match import.ty {
                TypeRef::Func(signature) if World::of(import.module) != self.world => {
                    self.places.push((kept + self.stub_types.len()) as u32);
                    self.stub_types.push(signature);
                }
                kind => {
                    self.places.push(out.len());
                    out.import(import.module, import.name, self.entity_type(kind)?);
                }
            }
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        for &signature in &self.stub_types {
            out.function(signature);
        }
        utils::parse_function_section(self, out, section)
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader) -> Result<(), Error> {
        let mut trap = Function::new([]);
        trap.instructions().unreachable().end();
        for _ in &self.stub_types {
            out.function(&trap);
        }
        utils::parse_code_section(self, out, section)
    }

    fn parse_export(&mut self, out: &mut ExportSection, export: Export) -> Result<(), Error> {
        let is_shared = !export.name.contains(':') && !export.name.ends_with("initialize");
        if is_shared || World::of(export.name) == self.world { utils::parse_export(self, out, export) } else { Ok(()) }
    }

    fn parse_custom_section(&mut self, out: &mut Module, section: CustomSectionReader) -> Result<(), Error> {
        let is_foreign = section.name().starts_with("component-type") && World::of(section.name()) != self.world;
        if is_foreign { Ok(()) } else { utils::parse_custom_section(self, out, section) }
    }
}
