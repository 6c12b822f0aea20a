//! The formatters of `Intl` that Boa lacks or leaves unfinished, and the `toLocale…` methods that use them.

mod class;
mod conventions;
mod data;
mod date_pattern;
mod dates;
mod digits;
mod fallback;
mod numbers;
mod options;
mod parts;
mod relative;
mod rounding;
mod styles;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::Internals;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_error, js_string};

use self::class::{Format, Make};
use self::dates::{Dates, Wanted};
pub use self::fallback::IntlFallback;
use self::numbers::Numbers;
use crate::{Whereabouts, define, function, method};

/// How many formatters the `toLocale…` methods keep.
const KEPT_FORMATS: usize = 8;

type Recent = Vec<(Vec<JsValue>, Rc<dyn Format>)>;

struct Shared {
    whereabouts: Whereabouts,
    /// Boa's `supportedLocalesOf`.
    supported_locales: JsObject,
    recent: RefCell<Recent>,
}

impl Shared {
    fn of(context: &Context) -> Rc<Self> {
        context.get_data::<Rc<Self>>().expect("the builtins were installed").clone()
    }
}

pub fn install(whereabouts: Whereabouts, context: &mut Context) -> JsResult<()> {
    let realm = context.realm().clone();
    let constructors = realm.intrinsics().constructors();
    let supported_locales = constructors
        .number_format()
        .constructor()
        .get(js_string!("supportedLocalesOf"), context)?
        .to_object(context)?;
    let shared = Rc::new(Shared { whereabouts, supported_locales, recent: RefCell::default() });
    context.insert_data(shared.clone());
    context.set_language(Box::new(move || (shared.whereabouts.language)()));

    class::install("NumberFormat", Numbers::make, context)?;
    class::install("DateTimeFormat", |args, context| Dates::make(args, Wanted::Any, context), context)?;
    class::install("RelativeTimeFormat", relative::Relative::make, context)?;

    for prototype in [constructors.number().prototype(), constructors.bigint().prototype()] {
        let value_of = prototype.get(js_string!("valueOf"), context)?.to_object(context)?;
        let body = NativeFunction::from_copy_closure_with_captures(
            |this, args, value_of, context| {
                localize("number", Numbers::make, value_of.call(this, &[], context)?, args, context)
            },
            value_of,
        );
        define(&prototype, js_string!("toLocaleString"), function("toLocaleString", 0, body, context));
    }
    let date = constructors.date().prototype();
    macro_rules! localize_date {
        ($name:literal, $wanted:expr) => {
            method(
                &date,
                $name,
                0,
                |this, args, context| match time_of(this)? {
                    time if time.is_nan() => Ok(js_string!("Invalid Date").into()),
                    time => {
                        localize($name, |args, context| Dates::make(args, $wanted, context), time.into(), args, context)
                    }
                },
                context,
            )
        };
    }
    localize_date!("toLocaleString", Wanted::Both);
    localize_date!("toLocaleDateString", Wanted::Date);
    localize_date!("toLocaleTimeString", Wanted::Time);
    for name in ["toString", "toTimeString"] {
        let plain = date.get(JsString::from(name), context)?.to_object(context)?;
        let body = NativeFunction::from_copy_closure_with_captures(with_zone_name, plain);
        define(&date, JsString::from(name), function(name, 0, body, context));
    }
    Ok(())
}

fn time_of(date: &JsValue) -> JsResult<f64> {
    match date.as_object().map(|date| date.internals()) {
        Some(Internals::Date(time)) => Ok(time),
        _ => Err(js_error!(TypeError: "this is not a Date object.")),
    }
}

fn with_zone_name(this: &JsValue, _: &[JsValue], plain: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let (text, time) = (plain.call(this, &[], context)?, time_of(this)?);
    if time.is_nan() {
        return Ok(text);
    }
    let format = kept("zone", |args, context| Dates::make(args, Wanted::Zone, context), &[], context)?;
    let name = format.parts(&[time.into()], context)?.text();
    Ok(JsString::from(format!("{} ({name})", text.to_string(context)?.display_lossy())).into())
}

fn localize(kind: &str, make: Make, value: JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match kept(kind, make, args, context) {
        Ok(format) => Ok(JsString::from(format.parts(&[value], context)?.text()).into()),
        Err(error) => {
            fallback::recover(error, "localize", &[&[JsString::from(kind).into(), value], args].concat(), context)
        }
    }
}

/// Makes a formatter, unless one was just made from the same locale and options.
fn kept(kind: &str, make: Make, args: &[JsValue], context: &mut Context) -> JsResult<Rc<dyn Format>> {
    let shared = Shared::of(context);
    let Whereabouts { language, time_zone } = &shared.whereabouts;
    let zone = time_zone();
    let zone = zone.iana_name().map_or_else(|| format!("{zone:?}"), str::to_owned);
    let defaults = JsString::from(format!("{kind} {} {zone}", language()));
    let entries = match args.get_or_undefined(1) {
        options if options.is_undefined() => Some(Vec::new()),
        options => {
            let plain = context.intrinsics().constructors().object().prototype();
            options
                .as_object()
                .filter(|options| options.prototype() == Some(plain))
                .and_then(|options| options.plain_entries())
        }
    };
    let key = entries.map(|entries| {
        let options = entries.into_iter().flat_map(|(name, value)| [name.into(), value]);
        [defaults.into(), args.get_or_undefined(0).clone()].into_iter().chain(options).collect::<Vec<JsValue>>()
    });
    let Some(key) = key.filter(|key| !key.iter().any(JsValue::is_object)) else { return make(args, context) };
    if let Some((_, format)) = shared.recent.borrow().iter().find(|(known, _)| *known == key) {
        return Ok(format.clone());
    }
    let format = make(args, context)?;
    let mut recent = shared.recent.borrow_mut();
    recent.insert(0, (key, format.clone()));
    recent.truncate(KEPT_FORMATS);
    Ok(format)
}
