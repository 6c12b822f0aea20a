//! Node's rules for finding a module's file.

use std::cell::RefCell;
use std::rc::Rc;

use cellar_abi::{Target, host};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::paths::{self, join};
use crate::natives::decode_utf8;

const REQUIRE_EXTENSIONS: [&str; 4] = [".js", ".json", ".node", ".ts"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Import,
    Require,
}

pub struct Unresolved {
    pub code: String,
    pub message: String,
}

type Resolved<T = String> = Result<T, Unresolved>;

fn fail<T>(code: &str, message: String) -> Resolved<T> {
    Err(Unresolved { code: code.to_owned(), message })
}

struct Package {
    folder: String,
    manifest: Value,
}

/// Remembers package.json files for the length of a cell.
#[derive(Default)]
pub struct Resolver {
    packages: RefCell<FxHashMap<String, Option<Rc<Package>>>>,
}

#[derive(PartialEq)]
enum Entry {
    File,
    Folder,
    Missing,
}

fn entry(path: &str) -> Resolved<Entry> {
    match host().stat(&Target::Path(path.to_owned())) {
        Ok(metadata) if metadata.mode & 0o170_000 == 0o040_000 => Ok(Entry::Folder),
        Ok(_) => Ok(Entry::File),
        Err(error) if error.description.contains("access mode") => {
            fail(&error.code, format!("cannot read '{path}': {}", error.description))
        }
        Err(_) => Ok(Entry::Missing),
    }
}

fn first_file(candidates: impl IntoIterator<Item = String>) -> Resolved<Option<String>> {
    for candidate in candidates {
        if entry(&candidate)? == Entry::File {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

fn with_extensions(path: &str) -> impl Iterator<Item = String> {
    [""].into_iter().chain(REQUIRE_EXTENSIONS).map(move |extension| format!("{path}{extension}"))
}

fn names_folder(specifier: &str) -> bool {
    matches!(specifier.rsplit('/').next(), Some("" | "." | ".."))
}

fn typescript_spellings(path: String, is_folder: bool) -> Vec<String> {
    match &*paths::extension(&path) {
        _ if is_folder => ["index.ts", "index.js"].map(|name| join(&path, name)).into(),
        "js" | "mjs" | "cjs" => vec![format!("{}ts", &path[..path.len() - 2])],
        _ => [".ts", ".js", "/index.ts", "/index.js"].map(|ending| format!("{path}{ending}")).into(),
    }
}

impl Resolver {
    pub fn forget(&self) {
        self.packages.take();
    }

    fn package(&self, folder: &str) -> Resolved<Option<Rc<Package>>> {
        if let Some(known) = self.packages.borrow().get(folder) {
            return Ok(known.clone());
        }
        let path = join(folder, "package.json");
        let manifest = host()
            .read_file(&path, u64::MAX)
            .ok()
            .map(|bytes| serde_json::from_str(decode_utf8(&bytes).trim_start_matches('\u{feff}')));
        let manifest = manifest
            .transpose()
            .or_else(|error| fail("ERR_INVALID_PACKAGE_CONFIG", format!("Invalid package config {path}: {error}")))?;
        let package = manifest.map(|manifest| Rc::new(Package { folder: folder.to_owned(), manifest }));
        self.packages.borrow_mut().insert(folder.to_owned(), package.clone());
        Ok(package)
    }

    fn enclosing_package(&self, folder: &str) -> Resolved<Option<Rc<Package>>> {
        let folders = paths::ancestors(folder).take_while(|folder| paths::file_name(folder) != "node_modules");
        folders.map(|folder| self.package(folder)).find_map(Result::transpose).transpose()
    }

    /// The `type` of the package that a file belongs to.
    pub fn package_type(&self, file: &str) -> Resolved<Option<String>> {
        let package = self.enclosing_package(paths::parent(file).unwrap_or(file))?;
        Ok(package.and_then(|package| package.manifest["type"].as_str().map(str::to_owned)))
    }

    /// As `resolve`, but a TypeScript file may also name another as `tsc` lets it.
    pub fn resolve_from(&self, specifier: &str, importer: &str, mode: Mode) -> Resolved {
        let folder = paths::parent(importer).unwrap_or(importer);
        self.resolve(specifier, folder, mode).or_else(|failure| {
            // The cell may install what is missing, and ask again.
            self.forget();
            let is_typescript = matches!(&*paths::extension(importer), "ts" | "mts" | "cts");
            let spellings = typescript_spellings(join(folder, specifier), names_folder(specifier));
            let found = first_file(spellings.into_iter().filter(|_| is_typescript && paths::is_relative(specifier)))?;
            found.and_then(|file| host().real_path(&file).ok()).ok_or(failure)
        })
    }

    /// The real path of a specifier's file, or `node:` and a name if a package maps it to one.
    pub fn resolve(&self, specifier: &str, folder: &str, mode: Mode) -> Resolved {
        let is_path = paths::is_relative(specifier) || paths::is_absolute(specifier);
        let found = if is_path {
            self.file(&join(folder, specifier), names_folder(specifier), mode)?
        } else if specifier.starts_with('#') {
            Some(self.private_import(specifier, folder, mode)?)
        } else {
            Some(self.in_packages(specifier, folder, mode)?)
        };
        let missing = |path: &str| {
            let near =
                first_file(with_extensions(path).chain(["mjs", "mts"].map(|e| format!("{path}.{e}")))).ok().flatten();
            let near =
                near.or_else(|| first_file(path.strip_suffix("js").map(|stem| format!("{stem}ts"))).ok().flatten());
            let hint = near.map_or_else(String::new, |near| format!(". Did you mean '{}'?", paths::file_name(&near)));
            fail(not_found(mode), format!("Cannot find module '{specifier}': there is no {path}{hint}"))
        };
        match found {
            Some(builtin) if builtin.starts_with("node:") => Ok(builtin),
            Some(path) => host().real_path(&path).or_else(|_| missing(&path)),
            None => missing(&join(folder, specifier)),
        }
    }

    /// `import` takes a path as it is; `require` tries extensions and folders.
    fn file(&self, path: &str, is_folder: bool, mode: Mode) -> Resolved<Option<String>> {
        match mode {
            Mode::Import => match entry(path)? {
                Entry::Folder => fail(
                    "ERR_UNSUPPORTED_DIR_IMPORT",
                    format!("Directory import '{path}' is not supported: name a file in it"),
                ),
                found => Ok((found == Entry::File).then(|| path.to_owned())),
            },
            Mode::Require => match first_file(with_extensions(path).filter(|_| !is_folder))? {
                Some(file) => Ok(Some(file)),
                None => self.main_file(path),
            },
        }
    }

    fn main_file(&self, folder: &str) -> Resolved<Option<String>> {
        let package = self.package(folder)?;
        let main = package.and_then(|package| package.manifest["main"].as_str().map(|main| join(folder, main)));
        let stems: Vec<_> = main
            .into_iter()
            .flat_map(|main| [main.clone(), join(&main, "index")])
            .chain([join(folder, "index")])
            .collect();
        first_file(stems.iter().flat_map(|stem| with_extensions(stem)))
    }

    fn in_packages(&self, specifier: &str, from: &str, mode: Mode) -> Resolved {
        let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
        let name_end = specifier.match_indices('/').nth(name_parts - 1).map_or(specifier.len(), |(at, _)| at);
        let (name, subpath) = (&specifier[..name_end], format!(".{}", &specifier[name_end..]));
        let has_exports = |package: &Rc<Package>| !package.manifest["exports"].is_null();
        if let Some(own) = self.enclosing_package(from)?.filter(|own| own.manifest["name"] == name && has_exports(own))
        {
            return self.exported(&own, &subpath, mode);
        }
        let searched: Vec<_> = node_modules(from).collect();
        for modules in &searched {
            let folder = join(modules, name);
            if let Some(package) = self.package(&folder)?.filter(has_exports) {
                return self.exported(&package, &subpath, mode);
            }
            let found = match mode {
                Mode::Import if subpath == "." => self.main_file(&folder)?,
                _ => self.file(&join(modules, specifier), specifier.ends_with('/'), mode)?,
            };
            match found {
                Some(file) => return Ok(file),
                None if mode == Mode::Import && entry(&folder)? == Entry::Folder => {
                    return Ok(join(&folder, if subpath == "." { "index.js" } else { &subpath }));
                }
                None => {}
            }
        }
        let what = if mode == Mode::Import { format!("package '{name}'") } else { format!("module '{specifier}'") };
        fail(not_found(mode), format!("Cannot find {what}. Looked in: {}", searched.join(", ")))
    }

    fn exported(&self, package: &Package, subpath: &str, mode: Mode) -> Resolved {
        let exports = &package.manifest["exports"];
        let found = match exports.as_object().filter(|map| map.keys().any(|key| key.starts_with('.'))) {
            Some(map) => self.mapped(package, map, subpath, mode)?,
            None if subpath == "." => self.target(package, exports, subpath, None, mode)?.flatten(),
            None => None,
        };
        let manifest = join(&package.folder, "package.json");
        found.map_or_else(
            || {
                fail(
                    "ERR_PACKAGE_PATH_NOT_EXPORTED",
                    format!("Package subpath '{subpath}' is not defined by \"exports\" in {manifest}"),
                )
            },
            Ok,
        )
    }

    fn private_import(&self, specifier: &str, folder: &str, mode: Mode) -> Resolved {
        let package = self.enclosing_package(folder)?;
        let imports = package.as_ref().and_then(|package| Some((package, package.manifest["imports"].as_object()?)));
        let found = imports.map_or(Ok(None), |(package, map)| self.mapped(package, map, specifier, mode))?;
        found.map_or_else(
            || {
                fail(
                    "ERR_PACKAGE_IMPORT_NOT_DEFINED",
                    format!("Package import specifier \"{specifier}\" is not defined for {folder}"),
                )
            },
            Ok,
        )
    }

    /// Looks a key up in `exports` or `imports`. Of the patterns that match, the most specific wins.
    fn mapped(
        &self,
        package: &Package,
        map: &serde_json::Map<String, Value>,
        key: &str,
        mode: Mode,
    ) -> Resolved<Option<String>> {
        if let Some(target) = map.get(key).filter(|_| !key.contains('*')) {
            return Ok(self.target(package, target, key, None, mode)?.flatten());
        }
        let matches = map.iter().filter_map(|(pattern, target)| {
            let (start, end) = pattern.split_once('*')?;
            let star = key.strip_prefix(start)?.strip_suffix(end).filter(|star| !star.is_empty())?;
            Some(((start.len(), pattern.len()), target, star))
        });
        match matches.max_by_key(|found| found.0) {
            Some((_, target, star)) => Ok(self.target(package, target, key, Some(star), mode)?.flatten()),
            None => Ok(None),
        }
    }

    /// `None` if no condition applies, and `Some(None)` if the target is `null`, which hides the path.
    fn target(
        &self,
        package: &Package,
        target: &Value,
        key: &str,
        star: Option<&str>,
        mode: Mode,
    ) -> Resolved<Option<Option<String>>> {
        let condition = if mode == Mode::Import { "import" } else { "require" };
        match target {
            Value::String(path) => {
                let path = star.map_or_else(|| path.clone(), |star| path.replace('*', star));
                // Only `imports` may lead to another package.
                let is_bare = key.starts_with('#') && !paths::is_relative(&path) && !paths::is_absolute(&path);
                match path.strip_prefix("./") {
                    Some(inside) if !inside.split(['/', '\\']).any(|part| matches!(part, ".." | "node_modules")) => {
                        Ok(Some(Some(join(&package.folder, &paths::from_url(inside).0))))
                    }
                    None if is_bare && path.starts_with("node:") => Ok(Some(Some(path))),
                    None if is_bare && super::NODE_BUILTINS.contains(&&*path) => Ok(Some(Some(format!("node:{path}")))),
                    None if is_bare => self.in_packages(&path, &package.folder, mode).map(|file| Some(Some(file))),
                    _ => fail(
                        "ERR_INVALID_PACKAGE_TARGET",
                        format!("Invalid target \"{path}\" in {}", join(&package.folder, "package.json")),
                    ),
                }
            }
            Value::Array(choices) => Ok(Some(
                choices
                    .iter()
                    .find_map(|choice| self.target(package, choice, key, star, mode).ok().flatten().flatten()),
            )),
            Value::Object(conditions) => {
                let applying = conditions
                    .iter()
                    .filter(|(name, _)| ["node", "module-sync", "default", condition].contains(&&***name));
                applying
                    .map(|(_, target)| self.target(package, target, key, star, mode))
                    .find_map(Result::transpose)
                    .transpose()
            }
            _ => Ok(Some(None)),
        }
    }
}

fn not_found(mode: Mode) -> &'static str {
    if mode == Mode::Import { "ERR_MODULE_NOT_FOUND" } else { "MODULE_NOT_FOUND" }
}

/// The folders that are searched for packages, nearest first.
pub fn node_modules(from: &str) -> impl Iterator<Item = String> {
    paths::ancestors(from)
        .filter(|folder| paths::file_name(folder) != "node_modules")
        .map(|folder| join(folder, "node_modules"))
}
