//! Locale data: what Boa carries, and what only ICU4X's experimental crate has.

pub use boa_icu_provider::buffer as common;
use icu_locale::Locale;
use icu_provider::prelude::*;

/// Only the markers named below are linked in.
pub struct Experimental;

const _: () = {
    extern crate alloc;
    use icu_experimental_data::*;
    mod icu {
        pub use {icu_experimental as experimental, icu_plurals as plurals};
    }
    make_provider!(Experimental);
    impl_currency_essentials_v1!(Experimental);
    impl_currency_extended_data_v1!(Experimental);
    impl_currency_fractions_v1!(Experimental);
    impl_currency_patterns_data_v1!(Experimental);
    impl_currency_symbols_v1!(Experimental);
    impl_percent_essentials_v1!(Experimental);
    impl_units_names_area_core_v1!(Experimental);
    impl_units_names_area_extended_v1!(Experimental);
    impl_units_names_area_outlier_v1!(Experimental);
    impl_units_names_duration_core_v1!(Experimental);
    impl_units_names_duration_extended_v1!(Experimental);
    impl_units_names_duration_outlier_v1!(Experimental);
    impl_units_names_length_core_v1!(Experimental);
    impl_units_names_length_extended_v1!(Experimental);
    impl_units_names_length_outlier_v1!(Experimental);
    impl_units_names_mass_core_v1!(Experimental);
    impl_units_names_mass_extended_v1!(Experimental);
    impl_units_names_mass_outlier_v1!(Experimental);
    impl_units_names_volume_core_v1!(Experimental);
    impl_units_names_volume_extended_v1!(Experimental);
    impl_units_names_volume_outlier_v1!(Experimental);
    impl_long_second_relative_v1!(Experimental);
    impl_short_second_relative_v1!(Experimental);
    impl_narrow_second_relative_v1!(Experimental);
    impl_long_minute_relative_v1!(Experimental);
    impl_short_minute_relative_v1!(Experimental);
    impl_narrow_minute_relative_v1!(Experimental);
    impl_long_hour_relative_v1!(Experimental);
    impl_short_hour_relative_v1!(Experimental);
    impl_narrow_hour_relative_v1!(Experimental);
    impl_long_day_relative_v1!(Experimental);
    impl_short_day_relative_v1!(Experimental);
    impl_narrow_day_relative_v1!(Experimental);
    impl_long_week_relative_v1!(Experimental);
    impl_short_week_relative_v1!(Experimental);
    impl_narrow_week_relative_v1!(Experimental);
    impl_long_month_relative_v1!(Experimental);
    impl_short_month_relative_v1!(Experimental);
    impl_narrow_month_relative_v1!(Experimental);
    impl_long_quarter_relative_v1!(Experimental);
    impl_short_quarter_relative_v1!(Experimental);
    impl_narrow_quarter_relative_v1!(Experimental);
    impl_long_year_relative_v1!(Experimental);
    impl_short_year_relative_v1!(Experimental);
    impl_narrow_year_relative_v1!(Experimental);
};

pub type Data<T> = DataPayload<icu_provider::marker::ErasedMarker<T>>;

pub fn load<M: DataMarker>(locale: &Locale, attributes: &str) -> Option<Data<M::DataStruct>>
where
    Experimental: DataProvider<M>,
{
    load_ranked::<M>(locale, attributes).map(|(_, data)| data)
}

/// Also says how well the data fits: 0 for the root's, 1 for the language's, and more for the locale's own.
pub fn load_ranked<M: DataMarker>(locale: &Locale, attributes: &str) -> Option<(u8, Data<M::DataStruct>)>
where
    Experimental: DataProvider<M>,
{
    let (attributes, locale) = (DataMarkerAttributes::try_from_str(attributes).ok()?, M::make_locale(locale.into()));
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    let DataResponse { metadata, payload } = Experimental.load(DataRequest { id, ..DataRequest::default() }).ok()?;
    let found = metadata.locale.unwrap_or(locale);
    let has = [!found.language.is_unknown(), found.script.is_some(), found.region.is_some()];
    Some((has.into_iter().map(u8::from).sum(), payload.cast()))
}
