//! The session's surroundings, queues and handles.

use boa_engine::{Context, JsValue};
use cellar_abi::{Channel, Machine, Tool, host};

use super::{Native, nothing, pairs_value};
use crate::state::State;
use crate::{api, js, modules};

/// wasmtime traps on a request for more than 64 MiB, and a small piece leaves the heap small.
const MAX_RANDOM_BYTES: usize = 1 << 20;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("write", |args, cx| {
        State::of(cx).cells.note_output();
        let channel = if args.string(0)? == "stderr" { Channel::Stderr } else { Channel::Stdout };
        nothing(args.data(1, |bytes| host().print(channel, bytes))?)
    }),
    ("platform", |_, cx| {
        let platform = host().platform();
        let fields =
            [("os", js::string(&platform.os)), ("arch", js::string(&platform.arch)), ("pid", platform.pid.into())];
        Ok(js::object(fields, cx).into())
    }),
    ("workingDirectory", |_, _| Ok(js::string(&host().working_directory()))),
    ("environment", |_, cx| Ok(pairs_value(host().environment(), cx))),
    ("machine", |_, cx| {
        Ok(host().describe_machine().map_or_else(JsValue::undefined, |machine| machine_value(machine, cx)))
    }),
    ("describeTools", |_, cx| {
        let describe = |tool: Tool| {
            let fields = [
                ("name", Some(tool.name)),
                ("description", tool.description),
                ("parameters", tool.parameters),
                ("returns", tool.returns),
            ];
            js::object(fields.into_iter().filter_map(|(name, text)| Some((name, js::string(&text?)))), cx).into()
        };
        let tools: Vec<_> = host().describe_tools().into_iter().map(describe).collect();
        Ok(js::array(tools, cx))
    }),
    ("runCode", |args, cx| {
        let source = args.text(0)?;
        api::start_call(None, || Ok(host().run_code(&source)), cx)
    }),
    ("acceptsDrafts", |_, _| Ok(host().accepts_drafts().into())),
    ("submitDraft", |args, cx| {
        let draft = args.text(0)?;
        api::start_call(Some(&"code.submitBindingDraft".into()), || Ok(host().submit_draft(&draft)), cx)
    }),
    ("onUncaught", |args, cx| nothing(State::of(cx).jobs.on_uncaught(args.object(0)?))),
    ("variable", |args, _| {
        Ok(host().variable(&args.text(0)?).map_or_else(JsValue::undefined, |value| js::string(&value)))
    }),
    ("uptime", |_, cx| Ok((State::of(cx).surroundings.uptime() as f64 / 1e6).into())),
    ("memorySize", |_, _| Ok(memory_size().into())),
    ("asyncContext", |_, cx| Ok(State::of(cx).jobs.async_context().map(JsValue::from).unwrap_or_default())),
    ("setAsyncContext", |args, cx| nothing(State::of(cx).jobs.set_async_context(args.object(0).ok()))),
    ("nextTick", |args, cx| nothing(State::of(cx).jobs.next_tick(args.object(0)?))),
    ("queueMicrotask", |args, cx| nothing(State::of(cx).jobs.queue_microtask(args.object(0)?))),
    ("createRequire", |args, cx| Ok(modules::make_require(Some(&args.text(0)?), cx).into())),
    ("runScript", |args, cx| modules::run_script(&args.text(0)?, &args.text(1)?, cx)),
    ("builtinModules", |_, cx| Ok(js::array(modules::node_builtins().map(|name| js::string(&name)), cx))),
    ("watch", |args, cx| nothing(State::of(cx).handles.watch(args.handle(0)?, args.object(1)?))),
    ("release", |args, cx| {
        let (state, handle) = (State::of(cx), args.handle(0)?);
        state.globals.forget_timer(handle);
        nothing(state.handles.release(handle))
    }),
    ("keepAlive", |args, _| nothing(host().keep_alive(args.handle(0)?, args.flag(1)))),
    ("startTimer", |args, cx| {
        let timer = host().start_timer(args.u32(0)?, args.flag(1));
        State::of(cx).globals.adopt_timer(timer, cx);
        Ok((timer as f64).into())
    }),
    ("setTimeZone", |args, cx| nothing(State::of(cx).surroundings.choose_time_zone(args.text(0).ok()))),
    ("sleep", |args, _| nothing(host().sleep(args.u32(0)?))),
    ("commandLine", |_, cx| Ok(js::array(host().command_line().iter().flatten().map(|part| js::string(part)), cx))),
    ("isCommand", |_, _| Ok(host().command_line().is_some().into())),
    ("mayExit", |_, _| Ok(host().may_exit().into())),
    ("exit", |args, _| nothing(host().exit(args.number(0)? as i32))),
    ("fillRandom", |args, _| {
        let fill = |piece: &mut [u8]| piece.copy_from_slice(&host().random_bytes(piece.len() as u64));
        nothing(args.bytes(0, |into| into.chunks_mut(MAX_RANDOM_BYTES).for_each(fill))?)
    }),
];

fn machine_value(machine: Machine, context: &mut Context) -> JsValue {
    let fields = [
        ("hostname", js::string(&machine.hostname)),
        ("kernel", js::array(<[_; 4]>::from(machine.kernel).map(|part| js::string(&part)), context)),
        ("user", js::string(&machine.user)),
        ("uid", machine.uid.into()),
        ("gid", machine.gid.into()),
        ("home", js::string(&machine.home)),
        ("processors", machine.processors.into()),
        ("totalMemory", machine.total_memory.into()),
        ("freeMemory", machine.free_memory.into()),
        ("uptime", machine.uptime_seconds.into()),
        ("load", js::array(<[_; 3]>::from(machine.load).map(Into::into), context)),
    ];
    js::object(fields, context).into()
}

#[cfg(target_arch = "wasm32")]
fn memory_size() -> f64 {
    std::arch::wasm32::memory_size::<0>() as f64 * 65536.0
}

/// A native build has no linear memory.
#[cfg(not(target_arch = "wasm32"))]
fn memory_size() -> f64 {
    0.0
}
