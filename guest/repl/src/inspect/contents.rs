//! What an array, collection, buffer or promise holds, apart from its properties.

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::Internals;
use boa_engine::property::PropertyNameKind;
use boa_engine::{JsObject, JsResult, JsValue};

use super::Inspector;
use super::layout::Frame;
use super::options::Style;
use super::primitives::plural;
use crate::js;

fn more_items(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {}", plural(count, "more item")))
}

impl Inspector<'_> {
    pub(super) fn contents(&mut self, object: &JsObject, internals: &Internals, depth: usize) -> JsResult<Vec<String>> {
        let inner = |this: &mut Self, value: &JsValue| this.indented(2, |this| this.value(value, depth));
        let special = |this: &Self, text: &str| this.style(text, Style::Special);
        Ok(match internals {
            Internals::Array | Internals::Arguments => self.elements(object, depth)?,
            Internals::Map => self.collection(object, 0, |this, key, value| {
                Ok(format!("{} => {}", this.value(key, depth)?, this.value(value, depth)?))
            })?,
            Internals::Set => self.collection(object, 0, |this, key, _| this.value(key, depth))?,
            Internals::MapIterator(Some(of), next, kind) | Internals::SetIterator(Some(of), next, kind) => self
                .collection(of, *next, |this, key, value| match kind {
                    PropertyNameKind::Key => this.value(key, depth),
                    PropertyNameKind::Value => this.value(value, depth),
                    PropertyNameKind::KeyAndValue => {
                        let pair = vec![this.value(key, depth)?, this.value(value, depth)?];
                        Ok(this.join(
                            pair,
                            &Frame { open: "[".to_owned(), close: "]", is_list: true, ..Frame::default() },
                            depth,
                            None,
                        ))
                    }
                })?,
            Internals::View { kind: Some(kind), bytes, buffer } => {
                let length = bytes.len() / kind.element_size() as usize;
                let shown = length.min(self.max_binary_length);
                let elements =
                    (0..shown).map(|index| object.get(index, self.context).and_then(|value| self.primitive(&value)));
                let mut entries = elements.collect::<JsResult<Vec<_>>>()?;
                entries.extend(more_items(length - shown));
                if self.options.show_hidden {
                    let sizes = [
                        ("BYTES_PER_ELEMENT", kind.element_size() as usize),
                        ("length", length),
                        ("byteLength", bytes.len()),
                        ("byteOffset", bytes.start),
                    ];
                    entries.extend(sizes.map(|(name, size)| self.size(name, size)));
                    let size = self.get(buffer, js::key("byteLength"))?.as_number().unwrap_or_default() as usize;
                    entries.push(format!("[buffer]: ArrayBuffer {{ {} }}", self.size("byteLength", size)));
                }
                entries
            }
            Internals::View { bytes, buffer, .. } => {
                let buffer = format!("[buffer]: {}", inner(self, &buffer.clone().into())?);
                vec![self.size("byteLength", bytes.len()), self.size("byteOffset", bytes.start), buffer]
            }
            Internals::ArrayBuffer | Internals::SharedArrayBuffer => self.buffer(object)?,
            Internals::Promise(PromiseState::Pending) => vec![special(self, "<pending>")],
            Internals::Promise(PromiseState::Fulfilled(value)) => vec![inner(self, value)?],
            Internals::Promise(PromiseState::Rejected(value)) => {
                vec![format!("{} {}", special(self, "<rejected>"), inner(self, value)?)]
            }
            Internals::WeakMap | Internals::WeakSet => vec![special(self, "<items unknown>")],
            Internals::WeakRef(Some(target)) => vec![inner(self, &target.clone().into())?],
            Internals::WeakRef(None) => vec![special(self, "<cleared>")],
            _ => Vec::new(),
        })
    }

    fn size(&self, name: &str, size: usize) -> String {
        format!("[{name}]: {}", self.style(size.to_string(), Style::Number))
    }

    fn elements(&mut self, array: &JsObject, depth: usize) -> JsResult<Vec<String>> {
        let length = js::array_length(array);
        let mut entries = Vec::new();
        // Only an array with holes needs its indices listed.
        let mut indices: Option<Vec<u32>> = None;
        let mut index = 0;
        while index < length && entries.len() < self.options.max_array_length {
            if let Some(element) = array.own_property(&index.into(), self.context)? {
                entries.push(self.property_value(array, &element, 2, depth)?);
                index += 1;
                continue;
            }
            let indices = indices.get_or_insert_with(|| {
                let mut indices: Vec<_> = array.borrow().properties().index_property_keys().collect();
                indices.sort_unstable();
                indices
            });
            let next = indices
                .get(indices.partition_point(|&present| present <= index))
                .map_or(length, |&next| next.min(length));
            entries.push(self.style(format!("<{}>", plural((next - index) as usize, "empty item")), Style::Undefined));
            index = next;
        }
        entries.extend(more_items((length - index) as usize));
        Ok(entries)
    }

    fn collection(
        &mut self,
        collection: &JsObject,
        from: usize,
        show: impl Fn(&mut Self, &JsValue, &JsValue) -> JsResult<String>,
    ) -> JsResult<Vec<String>> {
        let size = if from == 0 {
            js::collection_size(collection)
        } else {
            js::entries_from_slot(collection, from, usize::MAX).len()
        };
        let shown = js::entries_from_slot(collection, from, self.options.max_array_length);
        let entries = self
            .indented(2, |this| shown.iter().map(|(key, value)| show(this, key, value)).collect::<JsResult<Vec<_>>>());
        Ok(entries?.into_iter().chain(more_items(size - shown.len())).collect())
    }

    fn buffer(&mut self, buffer: &JsObject) -> JsResult<Vec<String>> {
        let length = self.get(buffer, js::key("byteLength"))?.as_number().unwrap_or_default() as usize;
        let view = self.context.intrinsics().constructors().typed_uint8_array().constructor();
        let Ok(view) = view.construct(&[buffer.clone().into()], None, self.context) else {
            return Ok(vec![self.style("(detached)", Style::Special), self.size("byteLength", 0)]);
        };
        let shown = length.min(self.max_binary_length);
        let byte = |index| Ok(format!("{:02x}", view.get(index, self.context)?.as_i32().unwrap_or(0)));
        let mut bytes = (0..shown).map(byte).collect::<JsResult<Vec<_>>>()?;
        bytes.extend((shown < length).then(|| format!("... {}", plural(length - shown, "more byte"))));
        Ok(vec![
            format!("{}: <{}>", self.style("[Uint8Contents]", Style::Special), bytes.join(" ")),
            self.size("byteLength", length),
        ])
    }
}
