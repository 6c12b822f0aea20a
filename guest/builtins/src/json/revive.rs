//! Calls a reviver on what was parsed, telling it how each primitive was written.

use std::collections::HashMap;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};

struct Parsed {
    value: JsValue,
    text: Option<JsString>,
    /// Positions in the list of all that was parsed.
    members: HashMap<PropertyKey, usize>,
}

#[derive(Default)]
pub struct Sources {
    parsed: Vec<Parsed>,
    /// What is not yet a member of anything.
    loose: Vec<usize>,
}

impl Sources {
    pub fn primitive(&mut self, value: JsValue, text: JsString) {
        self.add(Parsed { value, text: Some(text), members: HashMap::new() });
    }

    /// Takes the last `count` values as the members of an array or, with `keys`, of an object.
    pub fn close(&mut self, value: JsValue, keys: Option<&[JsString]>, count: usize) {
        let key = |index: usize| keys.map_or_else(|| index.into(), |keys| keys[index].clone().into());
        let members = (0..).map(key).take(count).zip(self.loose.drain(self.loose.len() - count..)).collect();
        self.add(Parsed { value, text: None, members });
    }

    fn add(&mut self, parsed: Parsed) {
        self.loose.push(self.parsed.len());
        self.parsed.push(parsed);
    }

    pub fn revive(&self, value: JsValue, reviver: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        self.visit(&super::wrap(value, context)?, &js_string!().into(), self.parsed.last(), reviver, context)
    }

    fn visit(
        &self,
        holder: &JsObject,
        key: &PropertyKey,
        parsed: Option<&Parsed>,
        reviver: &JsObject,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        boa_engine::vm::check_stack()?;
        let value = holder.get(key.clone(), context)?;
        let parsed = parsed.filter(|parsed| JsValue::same_value(&parsed.value, &value));
        if let Some(object) = value.as_object() {
            let keys: Box<dyn Iterator<Item = PropertyKey>> = match object.is_array_abstract()? {
                true => Box::new((0..object.length_of_array_like(context)?).map(PropertyKey::from)),
                false => Box::new(object.enumerable_keys(context)?.into_iter().map(PropertyKey::from)),
            };
            for key in keys {
                let member = parsed.and_then(|parsed| parsed.members.get(&key)).map(|&index| &self.parsed[index]);
                match self.visit(&object, &key, member, reviver, context)? {
                    revived if revived.is_undefined() => object.delete_property(key, context)?,
                    revived => object.create_data_property(key, revived, context)?,
                };
            }
        }
        let details = JsObject::with_object_proto(context.intrinsics());
        if let Some(text) = parsed.and_then(|parsed| parsed.text.clone()) {
            details.create_data_property(js_string!("source"), text, context)?;
        }
        let name = JsValue::from(key).to_string(context)?;
        reviver.call(&holder.clone().into(), &[name.into(), value, details.into()], context)
    }
}
