//! `path.posix.join`, which a walk of a tree calls for each entry.

use boa_engine::{JsString, JsValue};

use super::Native;

pub(super) const NATIVES: &[(&str, Native)] = &[("joinPath", |args, _| {
    let mut joined = Vec::with_capacity(128);
    for part in args.0 {
        let Some(part) = part.as_string() else { return Ok(JsValue::undefined()) };
        if !joined.is_empty() && !part.is_empty() {
            joined.push(SLASH);
        }
        joined.extend(part.iter());
    }
    Ok(JsString::from(&normalize(&joined)[..]).into())
})];

const SLASH: u16 = b'/' as u16;
const DOT: u16 = b'.' as u16;

fn normalize(path: &[u16]) -> Vec<u16> {
    let is_absolute = path.first() == Some(&SLASH);
    let mut parts: Vec<&[u16]> = Vec::with_capacity(16);
    for part in path.split(|&unit| unit == SLASH) {
        match part {
            [] | [DOT] => {}
            [DOT, DOT] if is_absolute || parts.last().is_some_and(|last| *last != part) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match (parts.is_empty(), is_absolute) {
        (true, true) => return vec![SLASH],
        (true, false) => parts.push(&[DOT]),
        (false, true) => parts.insert(0, &[]),
        (false, false) => {}
    }
    parts.extend((path.last() == Some(&SLASH)).then_some(&[][..]));
    parts.join(&SLASH)
}
