//! From JSON text to values.

use boa_engine::object::builtins::JsArray;
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue};

use super::mistake::{at_position, unexpected};
use super::revive::Sources;

/// Short strings repeat, as keys and as values, so recent ones are shared.
const LONGEST_SHARED: usize = 24;

trait Unit: Copy + Into<u16> {
    fn text(units: &[Self]) -> JsString;

    /// Anything but ASCII reads as a byte that JSON gives no meaning.
    fn byte(self) -> u8 {
        self.into().min(0x80) as u8
    }
}

impl Unit for u8 {
    fn text(units: &[u8]) -> JsString {
        JsString::concat_array(&[JsStr::latin1(units)])
    }
}

impl Unit for u16 {
    fn text(units: &[u16]) -> JsString {
        units.into()
    }
}

pub fn parse(text: &JsString, sources: Option<&mut Sources>, context: &mut Context) -> JsResult<JsValue> {
    match text.as_str().variant() {
        JsStrVariant::Latin1(units) => Parser::new(text, units, sources, context).document(),
        JsStrVariant::Utf16(units) => Parser::new(text, units, sources, context).document(),
    }
}

/// An array or object whose end has not come. The numbers are where its part of the stacks starts.
struct Open {
    values: usize,
    keys: Option<usize>,
}

struct Parser<'a, U> {
    text: &'a JsString,
    units: &'a [U],
    at: usize,
    values: Vec<JsValue>,
    keys: Vec<JsString>,
    recent_strings: Vec<Option<JsString>>,
    /// Objects by their keys: the next one with the same keys takes over the layout.
    recent_objects: Vec<Option<(Vec<JsString>, JsObject)>>,
    sources: Option<&'a mut Sources>,
    context: &'a mut Context,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn new(text: &'a JsString, units: &'a [U], sources: Option<&'a mut Sources>, context: &'a mut Context) -> Self {
        let slots = (units.len() / 32).clamp(1, 1024).next_power_of_two();
        let (recent_strings, recent_objects) = (vec![None; slots], vec![None; slots.div_ceil(8)]);
        Self {
            text,
            units,
            at: 0,
            values: Vec::new(),
            keys: Vec::new(),
            recent_strings,
            recent_objects,
            sources,
            context,
        }
    }

    fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|unit| unit.byte())
    }

    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let start = self.at;
        self.at += self.units[start..].iter().take_while(|unit| wanted(unit.byte())).count();
        self.at - start
    }

    fn token(&mut self) -> Option<u8> {
        self.skip(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t'));
        self.peek()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn eat_token(&mut self, byte: u8) -> bool {
        self.token();
        self.eat(byte)
    }

    fn problem(&self, problem: &str) -> JsError {
        at_position(self.text, self.at, problem)
    }

    /// Keeps its own stack, so that no nesting is too deep.
    fn document(mut self) -> JsResult<JsValue> {
        let mut open = Vec::new();
        loop {
            let mut value = match self.token() {
                Some(opener @ (b'[' | b'{')) => {
                    self.at += 1;
                    let container =
                        Open { values: self.values.len(), keys: (opener == b'{').then_some(self.keys.len()) };
                    if !self.eat_token(if opener == b'{' { b'}' } else { b']' }) {
                        if opener == b'{' {
                            self.key("Expected property name or '}' in JSON")?;
                        }
                        open.push(container);
                        continue;
                    }
                    self.close(container)?
                }
                _ => self.primitive()?,
            };
            loop {
                let Some(container) = open.pop() else {
                    let rest = "Unexpected non-whitespace character after JSON";
                    return if self.token().is_none() { Ok(value) } else { Err(self.problem(rest)) };
                };
                self.values.push(value);
                if self.eat_token(b',') {
                    if container.keys.is_some() {
                        self.key("Expected double-quoted property name in JSON")?;
                    }
                    open.push(container);
                    break;
                }
                value = match container.keys {
                    Some(_) if !self.eat(b'}') => {
                        return Err(self.problem("Expected ',' or '}' after property value in JSON"));
                    }
                    None if !self.eat(b']') => {
                        return Err(self.problem("Expected ',' or ']' after array element in JSON"));
                    }
                    _ => self.close(container)?,
                };
            }
        }
    }

    fn key(&mut self, expected: &str) -> JsResult<()> {
        if self.token() != Some(b'"') {
            return Err(self.problem(expected));
        }
        let key = self.string()?;
        self.keys.push(key);
        if self.eat_token(b':') { Ok(()) } else { Err(self.problem("Expected ':' after property name in JSON")) }
    }

    fn close(&mut self, container: Open) -> JsResult<JsValue> {
        let values = self.values.drain(container.values..);
        let keys = container.keys.map(|first| &self.keys[first..]);
        let count = values.len();
        let object = match keys {
            None => JsArray::from_iter(values, self.context).into(),
            Some(keys) => {
                let hash = keys.iter().fold(0u32, |hash, key| hash.rotate_left(7) ^ key.cached_hash());
                let slot = hash as usize & (self.recent_objects.len() - 1);
                match &mut self.recent_objects[slot] {
                    Some((known, model)) if known == keys => model.with_values(values.collect()),
                    slot => {
                        let object = JsObject::with_object_proto(self.context.intrinsics());
                        for (key, value) in keys.iter().zip(values) {
                            object.create_data_property(key.clone(), value, self.context)?;
                        }
                        *slot = object.shares_layout(count).then(|| (keys.to_vec(), object.clone()));
                        object
                    }
                }
            }
        };
        if let Some(sources) = &mut self.sources {
            sources.close(object.clone().into(), keys, count);
        }
        self.keys.truncate(container.keys.unwrap_or(usize::MAX));
        Ok(object.into())
    }

    fn primitive(&mut self) -> JsResult<JsValue> {
        let start = self.at;
        let value = match self.peek() {
            Some(b'"') => self.string()?.into(),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            Some(b't') => self.word("true", true.into())?,
            Some(b'f') => self.word("false", false.into())?,
            Some(b'n') => self.word("null", JsValue::null())?,
            _ => return Err(unexpected(self.text, self.at)),
        };
        if let Some(sources) = &mut self.sources {
            sources.primitive(value.clone(), self.text.slice(start, self.at));
        }
        Ok(value)
    }

    fn word(&mut self, word: &str, value: JsValue) -> JsResult<JsValue> {
        if word.bytes().all(|byte| self.eat(byte)) { Ok(value) } else { Err(unexpected(self.text, self.at)) }
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let start = self.at;
        let is_negative = self.eat(b'-');
        let first = self.at;
        match self.skip(|byte| byte.is_ascii_digit()) {
            0 => return Err(self.problem("No number after minus sign in JSON")),
            2.. if self.units[first].byte() == b'0' => return Err(unexpected(self.text, first + 1)),
            ..10 if !is_negative && !matches!(self.peek(), Some(b'.' | b'e' | b'E')) => {
                let digits = self.units[first..self.at].iter();
                return Ok(digits.fold(0, |number, digit| number * 10 + i32::from(digit.byte() - b'0')).into());
            }
            _ => {}
        }
        if self.eat(b'.') && self.skip(|byte| byte.is_ascii_digit()) == 0 {
            return Err(self.problem("Unterminated fractional number in JSON"));
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _ = self.eat(b'+') || self.eat(b'-');
            if self.skip(|byte| byte.is_ascii_digit()) == 0 {
                return Err(self.problem("Exponent part is missing a number in JSON"));
            }
        }
        let digits: String = self.units[start..self.at].iter().map(|unit| char::from(unit.byte())).collect();
        let number = JsValue::from(digits.parse().unwrap_or(f64::NAN));
        Ok(number.as_i32().map_or(number, JsValue::from))
    }

    fn plain_run(&mut self) -> &'a [U] {
        let start = self.at;
        self.skip(|byte| byte != b'"' && byte != b'\\' && byte >= 0x20);
        &self.units[start..self.at]
    }

    fn string(&mut self) -> JsResult<JsString> {
        self.at += 1;
        let mut run = self.plain_run();
        if self.eat(b'"') {
            return Ok(self.shared(run));
        }
        let mut units = Vec::new();
        loop {
            units.extend(run.iter().map(|&unit| unit.into()));
            match self.peek() {
                Some(b'"') => break self.at += 1,
                Some(b'\\') => units.push(self.escape()?),
                Some(_) => return Err(self.problem("Bad control character in string literal in JSON")),
                None => return Err(self.problem("Unterminated string in JSON")),
            }
            run = self.plain_run();
        }
        Ok(u16::text(&units))
    }

    fn shared(&mut self, run: &[U]) -> JsString {
        if run.len() > LONGEST_SHARED {
            return U::text(run);
        }
        let units = || run.iter().map(|&unit| unit.into());
        let slot = units().fold(0usize, |hash, unit| hash.wrapping_mul(31) ^ usize::from(unit))
            & (self.recent_strings.len() - 1);
        match &mut self.recent_strings[slot] {
            Some(known) if known.len() == run.len() && known.iter().eq(units()) => known.clone(),
            slot => slot.insert(U::text(run)).clone(),
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        self.at += 1;
        let unit = match self.peek() {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte.into(),
            Some(b'b') => 0x08,
            Some(b't') => 0x09,
            Some(b'n') => 0x0A,
            Some(b'f') => 0x0C,
            Some(b'r') => 0x0D,
            Some(b'u') => (0..4).try_fold(0, |unit, _| {
                self.at += 1;
                let digit = self.peek().and_then(|byte| char::from(byte).to_digit(16));
                digit.map(|digit| unit << 4 | digit as u16).ok_or_else(|| self.problem("Bad Unicode escape in JSON"))
            })?,
            Some(_) => return Err(self.problem("Bad escaped character in JSON")),
            None => return Err(unexpected(self.text, self.at)),
        };
        self.at += 1;
        Ok(unit)
    }
}
