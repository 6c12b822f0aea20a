//! The WHATWG URL parser.

use boa_engine::{Context, JsValue};
use url::{Url, quirks};

use super::Native;
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("parseUrl", |args, cx| {
        let input = args.text(0)?;
        let url = if args.value(1).is_undefined() {
            Url::parse(&input)
        } else {
            Url::parse(&args.text(1)?).and_then(|base| base.join(&input))
        };
        Ok(url.map_or_else(|_| JsValue::undefined(), |url| parts(&url, cx)))
    }),
    ("updateUrl", |args, cx| {
        let Ok(mut url) = Url::parse(&args.text(0)?) else { return js::type_error("Invalid URL") };
        let value = args.text(2)?;
        // The standard has a setter ignore a value that it refuses.
        let _refused = match &*args.text(1)? {
            "protocol" => quirks::set_protocol(&mut url, &value),
            "username" => quirks::set_username(&mut url, &value),
            "password" => quirks::set_password(&mut url, &value),
            "host" => quirks::set_host(&mut url, &value),
            "hostname" => quirks::set_hostname(&mut url, &value),
            "port" => quirks::set_port(&mut url, &value),
            part => {
                let set = match part {
                    "pathname" => quirks::set_pathname,
                    "search" => quirks::set_search,
                    _ => quirks::set_hash,
                };
                set(&mut url, &value);
                Ok(())
            }
        };
        Ok(parts(&url, cx))
    }),
    ("domainToAscii", |args, _| Ok(js::string(&quirks::domain_to_ascii(&args.text(0)?)))),
    ("domainToUnicode", |args, _| Ok(js::string(&quirks::domain_to_unicode(&args.text(0)?)))),
];

fn parts(url: &Url, context: &mut Context) -> JsValue {
    macro_rules! fields {
        ($($part:ident)*) => { [$((stringify!($part), js::string(&quirks::$part(url)))),*] };
    }
    js::object(fields!(href origin protocol username password host hostname port pathname search hash), context).into()
}
