//! Child processes and HTTP requests.

use boa_engine::{Context, JsResult, JsValue};
use cellar_abi::{Command, Message, Request, Stdio, host};

use super::files::{error_value, os};
use super::{Args, Native, nothing, pairs_value};
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("spawn", |args, cx| {
        let Ok(stdio) = <[_; 3]>::try_from(args.list(3, stdio)?) else {
            return js::type_error("stdio must have three entries");
        };
        let command = Command {
            program: args.text(0)?,
            arguments: args.list(1, |argument| argument.text(0))?,
            environment: args.pairs(2)?,
            inherited_except: args.optional(6, |args, index| args.list(index, |name| name.text(0)))?,
            is_helper: args.flag(7),
            stdio: stdio.into(),
            directory: args.optional(4, Args::text)?,
            name: args.optional(5, Args::text)?,
        };
        let (child, pid) = os(host().spawn(&command), cx)?;
        Ok(js::array([(child as f64).into(), pid.into()], cx))
    }),
    ("kill", |args, _| Ok(host().kill(args.handle(0)?, args.number(1)? as i32).into())),
    ("findNode", |_, _| Ok(host().find_node().map_or_else(JsValue::undefined, |path| js::string(&path)))),
    ("startRequest", |args, cx| {
        let body = args.optional(3, |args, index| args.data(index, <[u8]>::to_vec))?;
        let proxy = args.optional(4, Args::text)?;
        let request = Request { method: args.text(0)?, url: args.text(1)?, headers: args.pairs(2)?, body, proxy };
        Ok((os(host().start_request(&request), cx)? as f64).into())
    }),
    ("send", |args, _| {
        let channel = args.handle(0)?;
        nothing(args.data(1, |bytes| host().send(channel, bytes))?)
    }),
    ("closeInput", |args, _| nothing(host().close_input(args.handle(0)?))),
    ("pause", |args, _| nothing(host().pause(args.handle(0)?, args.u32(1)? as u8, args.flag(2)))),
    ("receive", |args, cx| {
        let message = host().receive(args.handle(0)?, args.optional(1, Args::u32)?);
        message.map_or(Ok(JsValue::undefined()), |message| message_value(message, cx))
    }),
];

fn stdio(entry: Args) -> JsResult<Stdio> {
    Ok(match entry.value(0).as_string() {
        Some(name) if name == "pipe" => Stdio::Pipe,
        Some(_) => Stdio::Ignore,
        None => Stdio::File(entry.handle(0)?),
    })
}

pub fn message_value(message: Message, context: &mut Context) -> JsResult<JsValue> {
    let or_null = |number: Option<i32>| number.map_or(JsValue::null(), Into::into);
    let (kind, fields) = match message {
        Message::Data((stream, bytes)) => {
            ("data", vec![("stream", stream.into()), ("bytes", js::array_buffer(&bytes, context)?.into())])
        }
        Message::End(stream) => ("end", vec![("stream", stream.into())]),
        Message::Sent(error) => {
            ("sent", vec![("error", error.map(|error| error_value(error, context)).unwrap_or_default())])
        }
        Message::Exit(status) => ("exit", vec![("code", or_null(status.code)), ("signal", or_null(status.signal))]),
        Message::Response(head) => {
            ("response", vec![("status", head.status.into()), ("headers", pairs_value(head.headers, context))])
        }
        Message::Failure(error) => ("failure", vec![("error", error_value(error, context))]),
    };
    Ok(js::object([("type", js::string(kind))].into_iter().chain(fields), context).into())
}
