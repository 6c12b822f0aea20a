//! Runs the tests named on standard input, and prints `pass`, `fail`, `panic` or `timeout` for each.
//!
//! It ends after a timeout, and may crash. Whoever runs it starts it again on the tests that are left.

use std::cell::RefCell;
use std::error::Error;
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::context::ContextBuilder;
use boa_engine::module::SimpleModuleLoader;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, Module, NativeFunction, Source, js_string};

const STACK: usize = 256 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(10);

thread_local!(static PRINTED: RefCell<String> = const { RefCell::new(String::new()) });

fn main() -> Result<(), Box<dyn Error>> {
    let suite = std::env::args().nth(1).ok_or("name the folder of test262")?;
    let (sender, verdicts) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK).spawn(move || {
        #[cfg(feature = "cellar")]
        boa_engine::ast::stack::allow(STACK / 2);
        for test in std::io::stdin().lines().map_while(Result::ok) {
            let outcome = std::panic::catch_unwind(|| run(Path::new(&suite), Path::new(&test)));
            let _ = sender.send(outcome.map_err(drop).map(|result| result.map_err(|error| error.to_string())));
        }
    })?;
    loop {
        match verdicts.recv_timeout(TIME_LIMIT) {
            Ok(Ok(Ok(()))) => println!("pass"),
            Ok(Ok(Err(reason))) => println!("fail {}", reason.lines().next().unwrap_or_default()),
            Ok(Err(())) => break println!("panic"),
            Err(mpsc::RecvTimeoutError::Timeout) => break println!("timeout"),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(())
}

#[cfg(feature = "cellar")]
fn new_context(builder: ContextBuilder) -> JsResult<Context> {
    struct Hooks;
    impl boa_engine::context::HostHooks for Hooks {
        fn date_parser(&self) -> Option<fn(&str) -> Option<(f64, bool)>> {
            Some(cellar_builtins::date::parse)
        }
    }
    let mut context = builder.host_hooks(Rc::new(Hooks)).build()?;
    let (time_zone, language) = (Box::new(|| jiff::tz::TimeZone::UTC), Box::new(|| "en-US".to_owned()));
    cellar_builtins::install(cellar_builtins::Whereabouts { time_zone, language }, &mut context)?;
    Ok(context)
}

#[cfg(not(feature = "cellar"))]
fn new_context(builder: ContextBuilder) -> JsResult<Context> {
    builder.build()
}

fn add_host_functions(context: &mut Context) -> JsResult<()> {
    let print = NativeFunction::from_fn_ptr(|_, args, context| {
        let line = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
        PRINTED.with_borrow_mut(|printed| printed.push_str(&line));
        Ok(JsValue::undefined())
    });
    let eval = NativeFunction::from_fn_ptr(|_, args, context| {
        let code = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
        context.eval(Source::from_bytes(&code))
    });
    let detach = NativeFunction::from_fn_ptr(|_, args, context| {
        JsArrayBuffer::from_object(args.get_or_undefined(0).to_object(context)?)?
            .detach(&JsValue::undefined())
            .map(|_| JsValue::null())
    });
    context.register_global_builtin_callable(js_string!("print"), 1, print)?;
    let mut host = boa_engine::object::ObjectInitializer::new(context);
    let host =
        host.function(eval, js_string!("evalScript"), 1).function(detach, js_string!("detachArrayBuffer"), 1).build();
    host.set(js_string!("global"), context.global_object(), true, context)?;
    context.global_object().set(js_string!("$262"), host, true, context).map(drop)
}

/// Runs a test once: in strict mode if it asks for that.
fn run(suite: &Path, test: &Path) -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(test)?;
    let header =
        text.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/")).map_or("", |(header, _)| header);
    let field =
        |name: &str| header.split(['\n', '\r']).find_map(|line| line.trim().strip_prefix(name)).unwrap_or_default();
    let list = |name: &str| field(name).split(['[', ']', ',', ' ']).filter(|item| !item.is_empty()).collect::<Vec<_>>();
    let flags = list("flags:");

    let loader = Rc::new(SimpleModuleLoader::new(test.parent().unwrap_or(suite))?);
    let context = &mut new_context(ContextBuilder::new().module_loader(loader.clone()))?;
    add_host_functions(context)?;
    let harness = ["assert.js", "sta.js"].into_iter().chain(flags.contains(&"async").then_some("doneprintHandle.js"));
    for name in harness.chain(list("includes:")).filter(|_| !flags.contains(&"raw")) {
        context.eval(Source::from_filepath(&suite.join("harness").join(name))?)?;
    }
    PRINTED.take();
    let code = if flags.contains(&"onlyStrict") { format!("'use strict';{text}") } else { text.clone() };
    let source = Source::from_reader(code.as_bytes(), Some(test));
    let outcome = if flags.contains(&"module") {
        Module::parse(source, None, context).and_then(|module| {
            loader.insert(test.to_owned(), module.clone());
            let promise = module.load_link_evaluate(context);
            context.run_jobs()?;
            if let PromiseState::Rejected(reason) = promise.state() {
                Err(JsError::from_opaque(reason))
            } else {
                Ok(())
            }
        })
    } else {
        context.eval(source).and_then(|_| context.run_jobs())
    };
    let expected = header.contains("negative:").then(|| field("type:").trim());
    match (outcome, expected) {
        (Err(error), expected) => {
            let thrown = error.into_opaque(context)?.to_string(context)?.to_std_string_lossy();
            if expected.is_some_and(|name| thrown.starts_with(name)) { Ok(()) } else { Err(thrown.into()) }
        }
        (Ok(()), Some(name)) => Err(format!("no {name} was thrown").into()),
        (Ok(()), None) => match PRINTED.take() {
            printed if flags.contains(&"async") && !printed.contains("Test262:AsyncTestComplete") => {
                Err(printed.into())
            }
            _ => Ok(()),
        },
    }
}
