//! Separates a module's code from its memory, and joins them again.
//!
//! Without data segments, making an instance writes nothing, so it can be given a heap as it is.

use anyhow::{Context, Result, bail};
use cellar_heap::Layout;
use wasm_encoder::{ConstExpr, DataSection, MemorySection, MemoryType, Module, RawSection};
use wasmparser::{DataKind, Operator, Parser, Payload};

const WASM_PAGE: usize = 1 << 16;

/// A module with no data segments, and the memory that they would have made.
pub struct Split {
    pub code: Vec<u8>,
    pub memory: Vec<u8>,
    pub layout: Layout,
}

pub fn split(module: &[u8]) -> Result<Split> {
    let mut code = Module::new();
    let mut memory = Vec::new();
    let mut segments = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        match &payload {
            Payload::MemorySection(section) => {
                let first = section.clone().into_iter().next().context("the module has no memory")??;
                memory = vec![0; first.initial as usize * WASM_PAGE];
            }
            Payload::DataSection(section) => {
                for segment in section.clone() {
                    let segment = segment?;
                    let DataKind::Active { offset_expr, .. } = segment.kind else { bail!("a data segment is passive") };
                    let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                        bail!("a data segment has no fixed place");
                    };
                    memory[value as usize..][..segment.data.len()].copy_from_slice(segment.data);
                    segments.push(value as usize);
                }
                continue;
            }
            Payload::DataCountSection { .. } => continue,
            _ => {}
        }
        copy_section(&payload, module, &mut code);
    }
    // The linker puts the stack first, then one segment of constants, then the variables.
    let &[data, mutable, ..] = &segments[..] else { bail!("the module's data is not laid out as expected") };
    Ok(Split { code: code.finish(), layout: Layout { data, mutable, len: memory.len() }, memory })
}

/// `code` with data segments that make `memory`, which starts at `layout.data`.
pub fn join(code: &[u8], layout: Layout, memory: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(code) {
        let payload = payload?;
        if let Payload::MemorySection(_) = payload {
            let minimum = (layout.len / WASM_PAGE) as u64;
            let ty = MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None };
            module.section(MemorySection::new().memory(ty));
            continue;
        }
        copy_section(&payload, code, &mut module);
        if let Payload::CodeSectionStart { .. } = payload {
            let used = memory.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            let place = ConstExpr::i32_const(layout.data as i32);
            module.section(DataSection::new().active(0, &place, memory[..used].iter().copied()));
        }
    }
    Ok(module.finish())
}

pub fn copy_section(payload: &Payload, from: &[u8], to: &mut Module) {
    // Function names are a tenth of the module, and only a profiler wants them.
    let is_names = matches!(payload, Payload::CustomSection(section) if section.name() == "name");
    if let Some((id, range)) = payload.as_section()
        && (!is_names || std::env::var_os("CELLAR_PERF_MAP").is_some())
    {
        to.section(&RawSection { id, data: &from[range.start as usize..range.end as usize] });
    }
}
