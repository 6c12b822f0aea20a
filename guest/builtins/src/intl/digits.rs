//! A locale's digits, signs and plural forms.

use boa_engine::JsResult;
use fixed_decimal::{Decimal, Sign};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_decimal::provider::{DecimalDigitsV1, DecimalSymbolsV1};
use icu_locale::Locale;
use icu_locale::extensions::unicode::key;
use icu_plurals::PluralRules;
use icu_provider::prelude::*;

use super::data::common;
use super::fallback::unsupported;
use super::options::Options;
use super::parts::Parts;

/// Reads the option `numberingSystem`, and gives the one that holds.
pub fn numbering_system(options: &mut Options) -> JsResult<String> {
    let provider = common();
    let provider = provider.as_deserializing();
    let is_known = |name: &str| {
        let id = DataMarkerAttributes::try_from_str(name).map(DataIdentifierBorrowed::for_marker_attributes);
        id.is_ok_and(|id| {
            DataProvider::<DecimalDigitsV1>::load(&provider, DataRequest { id, ..DataRequest::default() }).is_ok()
        })
    };
    if let Some(chosen) = options.keyword("numberingSystem", key!("nu"), is_known)? {
        return Ok(chosen);
    }
    let locale = DecimalSymbolsV1::make_locale((&options.locale).into());
    let request = DataRequest { id: DataIdentifierBorrowed::for_locale(&locale), ..DataRequest::default() };
    Ok(DataProvider::<DecimalSymbolsV1>::load(&provider, request)
        .map_err(unsupported)?
        .payload
        .get()
        .numsys()
        .to_owned())
}

pub struct Digits {
    formatter: DecimalFormatter,
    pub plurals: PluralRules,
}

impl Digits {
    pub fn new(locale: &Locale, grouping: GroupingStrategy) -> JsResult<Self> {
        let formatter = DecimalFormatter::try_new_with_buffer_provider(&common(), locale.into(), grouping.into());
        let plurals = PluralRules::try_new_cardinal_with_buffer_provider(&common(), locale.into());
        Ok(Self { formatter: formatter.map_err(unsupported)?, plurals: plurals.map_err(unsupported)? })
    }

    pub fn unsigned(&self, number: &Decimal) -> Parts {
        Parts::written(&self.formatter.format(&number.clone().with_sign(Sign::None)), "literal")
    }

    pub fn sign(&self, sign: Sign) -> Parts {
        let mut parts = Parts::default();
        if sign != Sign::None {
            let signed = Parts::written(&self.formatter.format(&Decimal::from(1).with_sign(sign)), "literal");
            signed
                .pieces
                .iter()
                .take_while(|(kind, _)| *kind != "integer")
                .for_each(|(kind, text)| parts.push_affix(kind, text));
        }
        parts
    }
}
