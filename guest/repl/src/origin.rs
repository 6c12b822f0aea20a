//! Where code came from, and stack traces in those terms.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use boa_engine::error::StackFrame;
use boa_engine::origin::SourceOrigin;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use cellar_syntax::{FunctionTexts, Lines, Position, PositionMap};

use crate::scope::Scope;
use crate::{js, modules};

/// Text that the engine ran in another form.
pub struct Compiled {
    pub source: String,
    pub map: PositionMap,
    lines: OnceCell<Lines>,
    functions: OnceCell<FunctionTexts>,
}

impl Compiled {
    pub fn new(source: String, map: PositionMap) -> Self {
        Self { source, map, lines: OnceCell::new(), functions: OnceCell::new() }
    }

    pub fn position(&self, offset: u32) -> Position {
        self.lines.get_or_init(|| Lines::of(&self.source)).position(&self.source, offset)
    }
}

/// Lives as long as some function or stack trace from its source does.
#[derive(Default)]
pub struct Origin {
    /// As a stack trace shows it.
    pub name: String,
    pub compiled: Option<Compiled>,
    /// Set if the code sees the session's names.
    pub scope: Option<Rc<Scope>>,
    /// Text that was put before the source, as one whole line.
    pub wrapper: &'static str,
    /// Part of the Node library, whose positions mean nothing to a user.
    pub is_library: bool,
}

impl Origin {
    pub fn of(frame: &StackFrame) -> Option<&Self> {
        (&**frame.origin.as_ref()? as &dyn Any).downcast_ref()
    }

    fn unwrapped(&self, line: u32, column: u32) -> Option<Position> {
        let line = line.checked_sub(u32::from(!self.wrapper.is_empty())).filter(|&line| line > 0)?;
        Some(Position { line, column })
    }

    /// The offset in the compiled source of a place in what the engine ran.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        self.compiled.as_ref()?.map.source_of(self.unwrapped(line, column)?)
    }

    /// The place as the user wrote it.
    pub fn position(&self, line: u32, column: u32) -> Option<Position> {
        match &self.compiled {
            _ if self.is_library => None,
            Some(compiled) => Some(compiled.position(self.offset(line, column)?)),
            None => self.unwrapped(line, column),
        }
    }
}

impl SourceOrigin for Origin {
    fn function_text(&self, span: Range<usize>) -> Option<JsString> {
        let Compiled { source, map, functions, .. } = self.compiled.as_ref()?;
        let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(self.wrapper.len()) as u32);
        functions
            .get_or_init(|| FunctionTexts::of(source))
            .text(source, map.source_range(start..end)?)
            .map(JsString::from)
    }

    fn host_slot(&self, name: &JsString) -> Option<u32> {
        Some(self.scope.as_ref()?.slot(name))
    }

    fn for_eval(&self) -> Option<Rc<dyn SourceOrigin>> {
        Some(Rc::new(Self { name: "<anonymous>".to_owned(), scope: self.scope.clone(), ..Self::default() }))
    }
}

/// One line of a stack trace.
pub struct Call<'a> {
    pub function: String,
    pub origin: Option<&'a Origin>,
    pub position: Option<Position>,
}

impl std::fmt::Display for Call<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut place = self.origin.map_or("<anonymous>", |origin| &origin.name).to_owned();
        if let Some(Position { line, column }) = self.position {
            place = format!("{place}:{line}:{column}");
        }
        if self.function.is_empty() { write!(out, "at {place}") } else { write!(out, "at {} ({place})", self.function) }
    }
}

/// The frames that mean something to a user: none from generated code or the library's insides.
pub fn calls(frames: &[StackFrame]) -> impl Iterator<Item = Call<'_>> {
    let is_library = |frame: Option<&StackFrame>| frame.and_then(Origin::of).is_some_and(|origin| origin.is_library);
    frames.iter().enumerate().filter_map(move |(index, frame)| {
        let origin = Origin::of(frame);
        let position =
            origin.zip(frame.position).and_then(|(origin, at)| origin.position(at.line_number(), at.column_number()));
        let function = js::text(&frame.function_name);
        let function = if matches!(&*function, "<main>" | "<eval>") { String::new() } else { function };
        let is_plumbing = match origin {
            Some(origin) if !origin.is_library => position.is_none(),
            _ => function.is_empty() || is_library(frames.get(index + 1)),
        };
        (!is_plumbing).then_some(Call { function, origin, position })
    })
}

/// The value of an error's `stack`, following `Error.stackTraceLimit` and `Error.prepareStackTrace`.
pub fn stack_value(
    error: &JsObject,
    header: &JsString,
    frames: &[StackFrame],
    context: &mut Context,
) -> JsResult<JsValue> {
    let constructor = context.intrinsics().constructors().error().constructor();
    let setting = |name| js::own_data(&constructor, &js::key(name)).unwrap_or_default();
    let calls = calls(frames).take(setting("stackTraceLimit").as_number().unwrap_or(0.0) as usize);
    let Some(prepare) = setting("prepareStackTrace").as_callable().filter(|_| !js::IS_PEEKING.get()) else {
        let lines: String = calls.map(|call| format!("\n    {call}")).collect();
        return Ok(JsString::concat(header.as_str(), JsString::from(lines).as_str()).into());
    };
    let Some(class) = modules::require_builtin("internal/call-site", context)?.as_constructor() else {
        return js::type_error("the library has no CallSite");
    };
    let site = |call: Call, context: &mut Context| {
        let [line, column] =
            call.position.map_or([JsValue::null(), JsValue::null()], |at| [at.line.into(), at.column.into()]);
        let file = call.origin.map_or(JsValue::null(), |origin| js::string(&origin.name));
        class.construct(&[js::string(&call.function), file, line, column], None, context).map(JsValue::from)
    };
    let sites = calls.map(|call| site(call, context)).collect::<JsResult<Vec<_>>>()?;
    prepare.call(&constructor.clone().into(), &[error.clone().into(), js::array(sites, context)], context)
}

/// Splits the place off the end of one of the engine's syntax errors.
pub fn split_syntax_error(message: &str) -> (&str, Option<(u32, u32)>) {
    let split = || {
        let (text, place) = message.rsplit_once(" at line ")?;
        let (line, column) = place.split_once(", col ")?;
        Some((text, Some((line.parse().ok()?, column.parse().ok()?))))
    };
    split().unwrap_or((message, None))
}

fn has_origin(function: &JsObject, test: fn(&Origin) -> bool) -> bool {
    function.source_origin().is_some_and(|origin| (&*origin as &dyn Any).downcast_ref().is_some_and(test))
}

pub fn is_from_a_cell(function: &JsObject) -> bool {
    has_origin(function, |origin| origin.scope.is_some())
}

pub fn is_from_the_library(function: &JsObject) -> bool {
    has_origin(function, |origin| origin.is_library)
}
