//! The options of `util.inspect`, and its colours.

use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};

use crate::js;

#[derive(Clone, Copy, PartialEq)]
pub enum Compact {
    /// `compact: true`.
    Always,
    /// This many innermost levels may share a line. With 0, none may.
    Levels(f64),
}

#[derive(Clone)]
pub struct Options {
    pub show_hidden: bool,
    pub depth: f64,
    pub has_null_depth: bool,
    pub colors: bool,
    pub custom_inspect: bool,
    pub show_proxy: bool,
    pub max_array_length: usize,
    pub max_string_length: usize,
    pub break_length: f64,
    pub compact: Compact,
    /// A boolean, or a function that compares two entries.
    pub sorted: JsValue,
    /// A boolean, `'get'` or `'set'`.
    pub getters: JsValue,
    pub numeric_separator: bool,
    /// Not Node's: run no user code at all.
    pub inert: bool,
    /// Not Node's: how many properties of one object are shown.
    pub max_properties: usize,
    /// The caller's object, whose other fields a custom inspect function is given too.
    pub given: Option<JsObject>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            show_hidden: false,
            depth: 2.0,
            has_null_depth: false,
            colors: false,
            custom_inspect: true,
            show_proxy: false,
            max_array_length: 100,
            max_string_length: 10_000,
            break_length: 80.0,
            compact: Compact::Levels(3.0),
            sorted: false.into(),
            getters: false.into(),
            numeric_separator: false,
            inert: false,
            max_properties: usize::MAX,
            given: None,
        }
    }
}

impl Options {
    pub fn read(given: &JsValue, context: &mut Context) -> JsResult<Self> {
        let mut options = Self { given: given.as_object(), ..Self::default() };
        let Some(given) = given.as_object() else { return Ok(options) };
        for key in given.own_property_keys(context)? {
            let value = given.get(key.clone(), context)?;
            if value.is_undefined() {
                continue;
            }
            let limit = if value.is_null() { f64::INFINITY } else { value.as_number().unwrap_or(0.0) };
            match &*key.to_string() {
                "showHidden" => options.show_hidden = value.to_boolean(),
                "depth" => (options.depth, options.has_null_depth) = (limit, value.is_null()),
                "colors" => options.colors = value.to_boolean(),
                "customInspect" => options.custom_inspect = value.to_boolean(),
                "showProxy" => options.show_proxy = value.to_boolean(),
                "maxArrayLength" => options.max_array_length = limit as usize,
                "maxStringLength" => options.max_string_length = limit as usize,
                "breakLength" => options.break_length = limit,
                "compact" if value.as_boolean() == Some(true) => options.compact = Compact::Always,
                "compact" => options.compact = Compact::Levels(value.as_number().unwrap_or(0.0)),
                "sorted" => options.sorted = value,
                "getters" => options.getters = value,
                "numericSeparator" => options.numeric_separator = value.to_boolean(),
                _ => {}
            }
        }
        Ok(options)
    }

    pub(super) fn to_object(&self, context: &mut Context) -> JsResult<JsObject> {
        let length = |limit: usize| if limit == usize::MAX { f64::INFINITY.into() } else { JsValue::from(limit) };
        let colors = self.colors;
        let stylize = NativeFunction::from_copy_closure(move |_, args, context| {
            let [text, style] = [0, 1].map(|index| args.get(index).cloned().unwrap_or_default());
            match Style::named(&js::text(&style.to_string(context)?)).filter(|_| colors) {
                Some(style) => Ok(js::string(&style.paint(&js::text(&text.to_string(context)?)))),
                None => Ok(text),
            }
        });
        let fields = [
            ("stylize", js::function("stylize", 2, stylize, context).into()),
            ("showHidden", self.show_hidden.into()),
            ("depth", if self.has_null_depth { JsValue::null() } else { self.depth.into() }),
            ("colors", colors.into()),
            ("customInspect", self.custom_inspect.into()),
            ("showProxy", self.show_proxy.into()),
            ("maxArrayLength", length(self.max_array_length)),
            ("maxStringLength", length(self.max_string_length)),
            ("breakLength", self.break_length.into()),
            (
                "compact",
                match self.compact {
                    Compact::Always => true.into(),
                    Compact::Levels(0.0) => false.into(),
                    Compact::Levels(levels) => levels.into(),
                },
            ),
            ("sorted", self.sorted.clone()),
            ("getters", self.getters.clone()),
            ("numericSeparator", self.numeric_separator.into()),
        ];
        let object = js::object(fields, context);
        if let Some(given) = &self.given {
            object.copy_data_properties(&given.clone().into(), js::ordinary_keys(&object), context)?;
        }
        Ok(object)
    }
}

#[derive(Clone, Copy)]
pub enum Style {
    Special,
    /// Also BigInts and booleans.
    Number,
    Undefined,
    Null,
    /// Also symbols.
    String,
    Date,
    RegExp,
    Module,
}

impl Style {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "special" => Self::Special,
            "number" | "bigint" | "boolean" => Self::Number,
            "undefined" => Self::Undefined,
            "null" => Self::Null,
            "string" | "symbol" => Self::String,
            "date" => Self::Date,
            "regexp" => Self::RegExp,
            "module" => Self::Module,
            _ => return None,
        })
    }

    pub fn paint(self, text: &str) -> String {
        let (on, off) = match self {
            Self::Special => (36, 39),
            Self::Number => (33, 39),
            Self::Undefined => (90, 39),
            Self::Null => (1, 22),
            Self::String => (32, 39),
            Self::Date => (35, 39),
            Self::RegExp => (31, 39),
            Self::Module => (4, 24),
        };
        format!("\x1b[{on}m{text}\x1b[{off}m")
    }
}
