//! A cell's own imports, which are all linked before any runs.

use boa_engine::host_scope::HostValue;
use boa_engine::{Context, JsResult, JsString, JsValue, Module, NativeFunction};
use cellar_syntax::cell::Import;

use super::Format;
use super::commonjs::{self};
use super::esm::{Found, find, link};
use super::synthetic::no_export;
use crate::js;
use crate::state::State;

/// One of a cell's imports, found and checked but not yet run.
#[derive(Clone)]
pub struct Linked(Found);

impl Linked {
    pub fn new(import: &Import, context: &mut Context) -> JsResult<Self> {
        let modules = &State::of(context).modules;
        let linked = Self(find(&import.specifier, import.module_type.as_deref(), None, modules, context)?);
        let is_commonjs = match linked.0.format {
            Some(format @ (Format::CommonJs | Format::Either)) => {
                commonjs::prepare(&linked.0.path, format, modules, context)?
                    .map(|prepared| prepared.keep(modules))
                    .is_some()
            }
            _ => false,
        };
        // CommonJS must wait for its turn, since loading it runs it.
        if !is_commonjs {
            linked.link(import, context)?;
        }
        Ok(linked)
    }

    fn module(&self, context: &mut Context) -> JsResult<Module> {
        self.0.load(&State::of(context).modules, context)
    }

    fn link(&self, import: &Import, context: &mut Context) -> JsResult<Module> {
        let module = self.module(context)?;
        link(&module, context)?;
        let namespace = module.namespace(context);
        for export in import.names.iter().filter(|name| !name.optional).filter_map(|name| name.export.as_ref()) {
            if !namespace.has_property(js::key(export), context)? {
                return Err(no_export(&import.specifier, export));
            }
        }
        Ok(module)
    }

    /// Gives a promise for the end of the module's code.
    pub fn evaluate(&self, import: &Import, context: &mut Context) -> JsResult<JsValue> {
        Ok(self.link(import, context)?.evaluate(context)?.into())
    }

    /// An export, or the namespace. `None` if there is no such export.
    pub fn export(&self, name: Option<&str>, context: &mut Context) -> JsResult<Option<HostValue>> {
        let module = self.module(context)?;
        let namespace = module.namespace(context);
        let Some(name) = name.map(JsString::from) else { return Ok(Some(HostValue::Value(namespace.into()))) };
        if !namespace.has_property(name.clone(), context)? {
            return Ok(None);
        }
        // Only an ES module's exports can change.
        if module.path().is_none() {
            return Ok(Some(HostValue::Value(namespace.get(name, context)?)));
        }
        let read = NativeFunction::from_copy_closure_with_captures(
            |_, _, (namespace, name), context| namespace.get(name.clone(), context),
            (namespace, name),
        );
        Ok(Some(HostValue::Getter(js::function("", 0, read, context))))
    }
}
