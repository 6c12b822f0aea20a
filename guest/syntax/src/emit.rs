//! Prints a tree, noting where each piece came from.

use std::io::Result;
use std::ops::Range;

use swc_common::sync::Lrc;
use swc_common::{BytePos, SourceMap, Span};
use swc_ecma_ast::{EsVersion, Program};
use swc_ecma_codegen::text_writer::WriteJs;
use swc_ecma_codegen::{Config, Emitter};

use crate::lines::Position;
use crate::parse::offset;

#[derive(Debug)]
pub struct Generated {
    pub code: String,
    pub map: PositionMap,
}

/// Leads from places in generated code to offsets in the source.
#[derive(Debug, Default)]
pub struct PositionMap {
    marks: Vec<Mark>,
}

#[derive(Debug, Clone, Copy)]
struct Mark {
    /// Counted as the engine counts them.
    position: Position,
    utf16: u32,
    source: u32,
}

impl PositionMap {
    /// The source of the nearest token at or before `position`.
    pub fn source_of(&self, position: Position) -> Option<u32> {
        let after = self.marks.partition_point(|mark| mark.position <= position);
        Some(self.marks[after.checked_sub(1)?].source)
    }

    /// The source that the tokens in a range of UTF-16 offsets came from.
    pub fn source_range(&self, generated: Range<u32>) -> Option<Range<u32>> {
        let index = |at: u32| self.marks.partition_point(|mark| mark.utf16 < at);
        let sources = self.marks[index(generated.start)..index(generated.end)].iter().map(|mark| mark.source);
        Some(sources.clone().min()?..sources.max()?)
    }
}

pub fn emit(program: &Program) -> Generated {
    let mut writer = Writer {
        code: String::new(),
        marks: Vec::new(),
        position: Position { line: 1, column: 1 },
        utf16: 0,
        indent: 0,
        at_line_start: true,
        pending: None,
    };
    let mut emitter = Emitter {
        cfg: Config::default().with_target(EsVersion::EsNext),
        cm: Lrc::new(SourceMap::default()),
        comments: None,
        wr: &mut writer,
    };
    emitter.emit_program(program).expect("writing to a string cannot fail");
    writer.marks.shrink_to_fit();
    Generated { code: writer.code, map: PositionMap { marks: writer.marks } }
}

struct Writer {
    code: String,
    marks: Vec<Mark>,
    position: Position,
    utf16: u32,
    indent: usize,
    at_line_start: bool,
    /// The source of the next token. Of the nodes that start there, the innermost is named last.
    pending: Option<BytePos>,
}

impl Writer {
    fn token(&mut self, span: Option<Span>, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if std::mem::take(&mut self.at_line_start) {
            // Deep nesting must not make the output grow with the square of the depth.
            for _ in 0..self.indent.min(16) {
                self.push("  ");
            }
        }
        let source = span.map(|span| span.lo).filter(|lo| !lo.is_dummy());
        if let Some(source) = self.pending.take().or(source) {
            self.marks.push(Mark { position: self.position, utf16: self.utf16, source: offset(source) });
        }
        self.push(text);
        Ok(())
    }

    fn push(&mut self, text: &str) {
        let mut after_cr = self.code.ends_with('\r');
        for c in text.chars() {
            self.utf16 += c.len_utf16() as u32;
            match c {
                '\n' if after_cr => {}
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => {
                    self.position = Position { line: self.position.line + 1, column: 1 };
                }
                _ => self.position.column += 1,
            }
            after_cr = c == '\r';
        }
        self.code.push_str(text);
    }
}

impl WriteJs for Writer {
    fn increase_indent(&mut self) -> Result<()> {
        self.indent += 1;
        Ok(())
    }

    fn decrease_indent(&mut self) -> Result<()> {
        self.indent -= 1;
        Ok(())
    }

    fn write_semi(&mut self, _: Option<Span>) -> Result<()> {
        self.token(None, ";")
    }

    fn write_space(&mut self) -> Result<()> {
        self.push(" ");
        Ok(())
    }

    fn write_keyword(&mut self, span: Option<Span>, s: &'static str) -> Result<()> {
        self.token(span, s)
    }

    fn write_operator(&mut self, span: Option<Span>, s: &str) -> Result<()> {
        self.token(span, s)
    }

    fn write_param(&mut self, s: &str) -> Result<()> {
        self.token(None, s)
    }

    fn write_property(&mut self, s: &str) -> Result<()> {
        self.token(None, s)
    }

    fn write_line(&mut self) -> Result<()> {
        self.pending = None;
        if !std::mem::replace(&mut self.at_line_start, true) {
            self.push("\n");
        }
        Ok(())
    }

    fn write_lit(&mut self, span: Span, s: &str) -> Result<()> {
        self.token(Some(span), s)
    }

    fn write_comment(&mut self, s: &str) -> Result<()> {
        self.token(None, s)
    }

    fn write_str_lit(&mut self, span: Span, s: &str) -> Result<()> {
        self.token(Some(span), s)
    }

    fn write_str(&mut self, s: &str) -> Result<()> {
        self.token(None, s)
    }

    fn write_symbol(&mut self, span: Span, s: &str) -> Result<()> {
        self.token(Some(span), s)
    }

    fn write_punct(&mut self, span: Option<Span>, s: &'static str, _: bool) -> Result<()> {
        self.token(span, s)
    }

    fn care_about_srcmap(&self) -> bool {
        true
    }

    fn add_srcmap(&mut self, position: BytePos) -> Result<()> {
        if !position.is_dummy() && !position.is_reserved_for_comments() && position != BytePos::SYNTHESIZED {
            self.pending = Some(position);
        }
        Ok(())
    }

    fn commit_pending_semi(&mut self) -> Result<()> {
        Ok(())
    }
}
