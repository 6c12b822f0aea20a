//! Between text and bytes.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{JsData, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};
use encoding_rs::DecoderResult;
use memchr::memmem;

use super::{Args, Native};
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("encode", |args, cx| Ok(js::array_buffer(&Encoding::of(args, 1)?.encode(&args.string(0)?), cx)?.into())),
    ("decode", |args, _| {
        let encoding = Encoding::of(args, 1)?;
        Ok(args.bytes(0, |bytes| encoding.decode(bytes))?.into())
    }),
    ("utf8Length", |args, _| Ok(utf8_of(&args.string(0)?).len().into())),
    // Both views may be of one buffer, which cannot be lent twice.
    ("compareBytes", |args, _| {
        let enough = args.bytes(1, |second| second.len() + 1)?;
        let first = args.bytes(0, |bytes| bytes[..bytes.len().min(enough)].to_vec())?;
        Ok((args.bytes(1, |second| (*first).cmp(second))? as i32).into())
    }),
    ("findBytes", |args, _| {
        let needle = args.bytes(1, |bytes| bytes.to_vec())?;
        let find = if args.flag(2) { memmem::rfind } else { memmem::find };
        Ok(args.bytes(0, |haystack| find(haystack, &needle))?.map_or((-1).into(), Into::into))
    }),
    ("makeDecoder", |args, _| {
        let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(args.text(0)?.as_bytes()) else {
            return Ok(JsValue::undefined());
        };
        let decoder = Decoder { encoding, fatal: args.flag(1), keeps_bom: args.flag(2), stream: None };
        let object = JsObject::from_proto_and_data(None, decoder);
        js::define(&object, js::key("encoding"), js::string(&encoding.name().to_ascii_lowercase()), true);
        Ok(object.into())
    }),
    ("decodeWith", |args, _| {
        let object = args.object(0)?;
        let Some(mut decoder) = object.downcast_mut::<Decoder>() else { return js::type_error("expected a decoder") };
        Ok(args
            .bytes(1, |bytes| decoder.decode(bytes, args.flag(2)))?
            .map_or_else(JsValue::undefined, |text| js::string(&text)))
    }),
];

/// Borrows the string if it is ASCII.
pub(super) fn utf8_of(string: &JsString) -> Cow<'_, str> {
    match string.variant() {
        JsStrVariant::Latin1(bytes) => encoding_rs::mem::decode_latin1(bytes),
        JsStrVariant::Utf16(_) => js::text(string).into(),
    }
}

/// Bad bytes become U+FFFD, and a BOM stays.
pub fn decode_utf8(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Ascii,
    Hex,
    Base64,
    Base64Url,
}

impl Encoding {
    pub(super) fn of(args: Args, index: usize) -> JsResult<Self> {
        Ok(match &*utf8_of(&args.string(index)?) {
            "utf8" => Self::Utf8,
            "utf16le" => Self::Utf16,
            "latin1" => Self::Latin1,
            "ascii" => Self::Ascii,
            "hex" => Self::Hex,
            "base64" => Self::Base64,
            "base64url" => Self::Base64Url,
            other => return js::type_error(format!("Unknown encoding: {other}")),
        })
    }

    fn encode(self, string: &JsString) -> Cow<'_, [u8]> {
        let low_bytes = || string.iter().map(|unit| unit as u8);
        match self {
            Self::Utf8 => match utf8_of(string) {
                Cow::Borrowed(text) => text.as_bytes().into(),
                Cow::Owned(text) => text.into_bytes().into(),
            },
            Self::Utf16 => string.iter().flat_map(u16::to_le_bytes).collect(),
            Self::Latin1 | Self::Ascii => low_bytes().collect(),
            Self::Hex => {
                let digits: Vec<u8> =
                    low_bytes().map_while(|byte| char::from(byte).to_digit(16).map(|digit| digit as u8)).collect();
                digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
            }
            Self::Base64 | Self::Base64Url => lenient_base64(low_bytes()).into(),
        }
    }

    pub(super) fn decode(self, bytes: &[u8]) -> JsString {
        let latin1 = |bytes: &[u8]| JsString::from(JsStr::latin1(bytes));
        match self {
            Self::Utf8 => JsString::from(&*decode_utf8(bytes)),
            Self::Utf16 => {
                JsString::from(&*bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect::<Vec<_>>())
            }
            Self::Latin1 => latin1(bytes),
            Self::Ascii => latin1(&bytes.iter().map(|byte| byte & 0x7f).collect::<Vec<_>>()),
            Self::Hex => {
                let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
                latin1(&bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect::<Vec<_>>())
            }
            Self::Base64 => latin1(STANDARD.encode(bytes).as_bytes()),
            Self::Base64Url => latin1(URL_SAFE_NO_PAD.encode(bytes).as_bytes()),
        }
    }
}

/// Node takes both alphabets, skips other characters, and stops at the first `=`.
fn lenient_base64(text: impl Iterator<Item = u8>) -> Vec<u8> {
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
    const CONFIG: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const DECODER: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG);
    let standard = |byte: u8| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    };
    let mut digits: Vec<u8> = text.take_while(|&byte| byte != b'=').filter_map(standard).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    DECODER.decode(digits).unwrap_or_default()
}

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Decoder {
    encoding: &'static encoding_rs::Encoding,
    fatal: bool,
    keeps_bom: bool,
    stream: Option<encoding_rs::Decoder>,
}

impl Decoder {
    fn decode(&mut self, bytes: &[u8], last: bool) -> Option<String> {
        let mut stream = self.stream.take().unwrap_or_else(|| match self.keeps_bom {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let mut text = String::with_capacity(stream.max_utf8_buffer_length(bytes.len())?);
        if !self.fatal {
            let _ = stream.decode_to_string(bytes, &mut text, last);
        } else if stream.decode_to_string_without_replacement(bytes, &mut text, last).0 != DecoderResult::InputEmpty {
            return None;
        }
        self.stream = (!last).then_some(stream);
        Some(text)
    }
}
