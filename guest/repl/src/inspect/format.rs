//! `util.format`, which is also how `console` joins its arguments.

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::Internals;
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue};

use super::options::Compact;
use super::{Options, inspect};
use crate::js;

pub fn format(args: &[JsValue], options: &Options, context: &mut Context) -> JsResult<String> {
    let mut out = String::new();
    let mut rest = args.iter();
    if let Some(template) = args.first().and_then(JsValue::as_string) {
        rest.next();
        let template = js::text(&template);
        let mut chars = template.chars().peekable();
        while let Some(c) = chars.next() {
            let takes = |specifier: &char| *specifier == '%' || "sjdOoifc".contains(*specifier) && rest.len() > 0;
            match (c == '%' && args.len() > 1).then(|| chars.next_if(takes)).flatten() {
                None | Some('%') => out.push(c),
                Some(specifier) => {
                    out.push_str(&convert(specifier, rest.next().unwrap_or(&args[0]), options, context)?)
                }
            }
        }
    }
    for (index, value) in rest.clone().enumerate() {
        out.extend((index > 0 || rest.len() < args.len()).then_some(' '));
        out.push_str(&match value.as_string() {
            Some(text) => js::text(&text),
            None => inspect(value, options.clone(), context)?,
        });
    }
    Ok(out)
}

fn convert(specifier: char, value: &JsValue, options: &Options, context: &mut Context) -> JsResult<String> {
    let plain = Options { colors: false, ..options.clone() };
    let call_on_global = |holder: JsObject, name: &str, context: &mut Context| {
        holder.get(js::key(name), context)?.to_object(context)?.call(
            &JsValue::undefined(),
            std::slice::from_ref(value),
            context,
        )
    };
    match specifier {
        's' if value.is_number() || value.is_bigint() || value.is_symbol() => inspect(value, plain, context),
        's' if value.as_object().is_some_and(|object| !object.is_callable() && has_builtin_to_string(object)) => {
            inspect(value, Options { depth: 0.0, compact: Compact::Levels(3.0), ..plain }, context)
        }
        's' => Ok(js::text(&value.to_string(context)?)),
        'j' => match call_on_global(context.intrinsics().objects().json(), "stringify", context) {
            Ok(json) => Ok(js::text(&json.to_string(context)?)),
            Err(error) if error.to_string().contains("circular structure") => Ok("[Circular]".to_owned()),
            Err(error) => Err(error),
        },
        'd' | 'i' if value.is_bigint() => inspect(value, plain, context),
        'd' | 'i' | 'f' if value.is_symbol() => Ok("NaN".to_owned()),
        'd' => inspect(&value.to_number(context)?.into(), plain, context),
        'i' | 'f' => {
            let number = context.intrinsics().constructors().number().constructor();
            inspect(
                &call_on_global(number, if specifier == 'i' { "parseInt" } else { "parseFloat" }, context)?,
                plain,
                context,
            )
        }
        'o' => inspect(value, Options { show_hidden: true, show_proxy: true, depth: 4.0, ..options.clone() }, context),
        'O' => inspect(value, options.clone(), context),
        // `%c` takes CSS, which means nothing here.
        _ => Ok(String::new()),
    }
}

/// Whether turning the object into a string would use none of the user's methods.
fn has_builtin_to_string(mut object: JsObject) -> bool {
    while let Internals::Proxy(Some((target, _))) = object.internals() {
        object = target;
    }
    let keys = [js::key("toString"), JsSymbol::to_primitive().into()];
    let method =
        js::lineage(&object).find_map(|holder| keys.iter().find_map(|key| js::own_data(&holder, key)?.as_callable()));
    method.is_none_or(|method| method.is::<NativeFunctionObject>())
}
