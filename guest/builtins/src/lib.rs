//! The language builtins that Cellar adds to Boa, or does itself.

pub mod json;
