//! Makes each loop of a module obey the host's [`Brake`].

use anyhow::Result;
use cellar_heap::Brake;
use wasm_encoder::{BlockType, CodeSection, InstructionSink, MemArg, Module};
use wasmparser::{FunctionBody, Operator, Parser, Payload};

use crate::module::copy_section;

pub fn add(module: &[u8]) -> Result<Vec<u8>> {
    let (mut braked, mut code, mut functions) = (Module::new(), CodeSection::new(), 0);
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::CodeSectionStart { count, .. } => functions = count,
            Payload::CodeSectionEntry(body) => {
                if code.raw(&with_checks(&body, module)?).len() == functions {
                    braked.section(&code);
                }
            }
            other => copy_section(&other, module, &mut braked),
        }
    }
    Ok(braked.finish())
}

fn with_checks(body: &FunctionBody, module: &[u8]) -> Result<Vec<u8>> {
    let (mut bytes, mut copied) = (Vec::new(), body.range().start as usize);
    let (mut operators, mut offset) = (body.get_operators_reader()?, 0);
    while !operators.eof() {
        if let Operator::Loop { .. } = operators.read()? {
            let inside = operators.original_position() as usize;
            bytes.extend(&module[std::mem::replace(&mut copied, inside)..inside]);
            let brake = MemArg { offset, align: 0, memory_index: 0 };
            InstructionSink::new(&mut bytes).i32_const(0).i32_load8_u(brake).if_(BlockType::Empty).unreachable().end();
            offset = (offset + 1) % Brake::BYTES as u64;
        }
    }
    bytes.extend(&module[copied..body.range().end as usize]);
    Ok(bytes)
}
