//! Reads modules' files, and notices when project files change.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, Source};
use cellar_abi::{Target, host};
use cellar_syntax::{Lines, Position};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::paths;
use crate::natives::decode_utf8;
use crate::origin::{Compiled, Origin, split_syntax_error};
use crate::{globals, js};

pub const DATA_PREFIX: &str = "data:";

/// File times can be this coarse, so a file read sooner after a write may change and keep its time.
const TIME_GRAIN_MS: f64 = 2000.0;

struct Version {
    hash: u64,
    /// Its size and time of change, if they can be trusted to show another change.
    stamp: Option<(u64, f64)>,
    importers: FxHashSet<String>,
}

/// The project files that have been loaded. Packages are taken not to change.
#[derive(Default)]
pub struct Sources(RefCell<FxHashMap<String, Version>>);

fn stamp(path: &str) -> Option<(u64, f64)> {
    let metadata = host().stat(&Target::Path(path.to_owned())).ok()?;
    (host().wall_time().seconds as f64 * 1000.0 - metadata.changed > TIME_GRAIN_MS)
        .then_some((metadata.size, metadata.changed))
}

impl Sources {
    pub fn read(&self, path: &str, context: &mut Context) -> JsResult<String> {
        if let Some((header, data)) = path.strip_prefix(DATA_PREFIX).and_then(|url| url.split_once(',')) {
            let bytes: Vec<_> = percent_encoding::percent_decode_str(data).collect();
            let decoded = if header.ends_with(";base64") { BASE64_STANDARD.decode(bytes) } else { Ok(bytes) };
            return decoded.map(|bytes| decode_utf8(&bytes).into_owned()).or_else(|_| js::type_error("Invalid URL"));
        }
        let is_project = !paths::is_in_node_modules(path);
        let stamp = is_project.then(|| stamp(path)).flatten();
        let bytes = host().read_file(path, u64::MAX).map_err(|error| {
            js::coded(
                JsNativeError::error(),
                &error.code,
                format!("{}: {}, open '{path}'", error.code, error.description),
                context,
            )
        })?;
        if is_project {
            let mut versions = self.0.borrow_mut();
            let importers = versions.remove(path).map(|old| old.importers).unwrap_or_default();
            versions.insert(path.to_owned(), Version { hash: FxBuildHasher.hash_one(&bytes), stamp, importers });
        }
        Ok(decode_utf8(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).into_owned())
    }

    pub fn note_import(&self, path: &str, importer: &str) {
        if let Some(version) = self.0.borrow_mut().get_mut(path) {
            version.importers.insert(importer.to_owned());
        }
    }

    /// Forgets the files that have changed and all that import them, and gives their paths.
    pub fn take_outdated(&self) -> FxHashSet<String> {
        let mut versions = self.0.borrow_mut();
        let has_changed = |(path, version): (&String, &mut Version)| {
            let now = stamp(path);
            let is_same = now.is_some() && now == version.stamp
                || host().read_file(path, u64::MAX).is_ok_and(|bytes| FxBuildHasher.hash_one(&bytes) == version.hash);
            version.stamp = now;
            (!is_same).then(|| path.clone())
        };
        let mut queue: Vec<_> = versions.iter_mut().filter_map(has_changed).collect();
        let mut outdated = FxHashSet::default();
        while let Some(path) = queue.pop() {
            queue.extend(versions.remove(&path).into_iter().flat_map(|version| version.importers));
            outdated.insert(path);
        }
        outdated
    }
}

/// A file as JavaScript.
pub struct Script {
    pub code: String,
    pub origin: Rc<Origin>,
}

impl Script {
    /// `wrapper` is a line that the caller puts before the code.
    pub fn parse<T>(
        path: &str,
        source: &str,
        wrapper: &'static str,
        mut parse: impl FnMut(&Self) -> JsResult<T>,
    ) -> JsResult<T> {
        let is_typed = paths::extension(path).ends_with("ts");
        parse(&Self::new(path, source, wrapper, is_typed)?).or_else(|error| {
            // Boa cannot read `using` declarations, or a call of a function named `async`. swc rewrites both.
            let may_help = !is_typed && ["using ", "async(", "async ("].iter().any(|word| source.contains(word));
            let rewritten = may_help.then(|| Self::new(path, source, wrapper, true).and_then(|script| parse(&script)));
            rewritten.and_then(Result::ok).ok_or(error)
        })
    }

    fn new(path: &str, source: &str, wrapper: &'static str, rewrites: bool) -> JsResult<Self> {
        let mut origin = Origin { name: path.to_owned(), wrapper, ..Origin::default() };
        let code = if rewrites {
            let generated =
                cellar_syntax::strip_types(source, path.ends_with(globals::FILE_SUFFIX)).map_err(|error| {
                    syntax_error(&error.message, path, Some(Lines::of(source).position(source, error.offset)))
                })?;
            origin.compiled = Some(Compiled::new(source.to_owned(), generated.map));
            generated.code
        } else {
            source.strip_prefix("#!").map_or_else(|| source.to_owned(), |rest| format!("//{rest}"))
        };
        Ok(Self { code, origin: Rc::new(origin) })
    }

    /// Runs `code`, which is this script's inside any wrapper.
    pub fn evaluate(&self, code: &str, path: Option<&str>, context: &mut Context) -> JsResult<JsValue> {
        let source = Source::from_reader(code.as_bytes(), path.map(AsRef::as_ref));
        let parsed = boa_engine::Script::parse_with_origin(source, None, Some(self.origin.clone()), context);
        parsed.map_err(|error| self.locate(error))?.evaluate(context)
    }

    /// Adds the file's name to one of the engine's syntax errors, and corrects its place.
    pub fn locate(&self, error: JsError) -> JsError {
        let Some(native) = error.as_native().filter(|native| native.is_syntax()) else { return error };
        let (message, place) = split_syntax_error(native.message());
        syntax_error(message, &self.origin.name, place.and_then(|(line, column)| self.origin.position(line, column)))
    }
}

/// Runs code in the global scope, as `vm.runInThisContext` does.
pub fn run_script(code: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    Script::new(name, code, "", false).and_then(|script| script.evaluate(&script.code, None, context))
}

fn syntax_error(message: &str, path: &str, position: Option<Position>) -> JsError {
    let place = position.map_or_else(String::new, |at| format!(":{}:{}", at.line, at.column));
    JsNativeError::syntax().with_message(format!("{message} ({path}{place})")).into()
}
