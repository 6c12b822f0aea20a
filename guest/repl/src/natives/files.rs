//! The `files` interface, as it is.

use boa_engine::{Context, JsError, JsResult, JsValue};
use cellar_abi::{Metadata, OpenFlags, OsError, Target, host};

use super::text::Encoding;
use super::{Args, Native, nothing};
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("open", |args, cx| {
        let flags = OpenFlags::from_bits_truncate(args.u32(1)? as u8);
        Ok((os(host().open(&args.text(0)?, flags, args.u32(2)?), cx)? as f64).into())
    }),
    ("read", |args, cx| {
        let room = args.bytes(1, |into| into.len())?;
        let bytes = os(host().read(args.handle(0)?, room as u32, position(args, 2)), cx)?;
        args.bytes(1, |into| into[..bytes.len()].copy_from_slice(&bytes))?;
        Ok(bytes.len().into())
    }),
    ("writeTo", |args, cx| {
        let file = args.handle(0)?;
        let written = args.data(1, |bytes| host().write(file, bytes, position(args, 2)).map(|()| bytes.len()))?;
        Ok(os(written, cx)?.into())
    }),
    ("sync", |args, cx| done(host().sync(args.handle(0)?), cx)),
    ("setLength", |args, cx| done(host().set_length(args.handle(0)?, args.number(1)? as u64), cx)),
    ("readFile", |args, cx| Ok(js::array_buffer(&os(host().read_file(&args.text(0)?), cx)?, cx)?.into())),
    ("readText", |args, cx| Ok(Encoding::of(args, 1)?.decode(&os(host().read_file(&args.text(0)?), cx)?).into())),
    ("stat", |args, cx| Ok(metadata(&os(host().stat(&target(args, args.flag(1))?), cx)?, cx))),
    ("access", |args, cx| done(host().access(&args.text(0)?, args.u32(1)?), cx)),
    ("setMode", |args, cx| done(host().set_mode(&target(args, true)?, args.u32(1)?), cx)),
    ("setTimes", |args, cx| done(host().set_times(&target(args, args.flag(1))?, args.number(2)?, args.number(3)?), cx)),
    ("readDirectory", |args, cx| {
        let entries = os(host().read_directory(&args.text(0)?), cx)?;
        let names = js::array(entries.iter().map(|entry| js::string(&entry.name)), cx);
        let types = js::array(entries.iter().map(|entry| entry.file_type.into()), cx);
        Ok(js::array([names, types], cx))
    }),
    ("makeDirectory", |args, cx| done(host().make_directory(&args.text(0)?, args.u32(1)?), cx)),
    ("removeDirectory", |args, cx| done(host().remove_directory(&args.text(0)?), cx)),
    ("unlink", |args, cx| done(host().unlink(&args.text(0)?), cx)),
    ("rename", |args, cx| done(host().rename(&args.text(0)?, &args.text(1)?), cx)),
    ("copy", |args, cx| done(host().copy(&args.text(0)?, &args.text(1)?, args.flag(2)), cx)),
    ("hardLink", |args, cx| done(host().hard_link(&args.text(0)?, &args.text(1)?), cx)),
    ("symlink", |args, cx| done(host().symlink(&args.text(0)?, &args.text(1)?), cx)),
    ("readLink", |args, cx| Ok(js::string(&os(host().read_link(&args.text(0)?), cx)?))),
    ("realPath", |args, cx| Ok(js::string(&os(host().real_path(&args.text(0)?), cx)?))),
];

/// Throws a bare record. The library makes the error, since it knows the call and its paths.
pub(super) fn os<T>(result: Result<T, OsError>, context: &mut Context) -> JsResult<T> {
    result.map_err(|error| JsError::from_opaque(error_value(error, context)))
}

pub(super) fn error_value(OsError { code, errno, description }: OsError, context: &mut Context) -> JsValue {
    js::object(
        [("code", js::string(&code)), ("errno", errno.into()), ("description", js::string(&description))],
        context,
    )
    .into()
}

fn done(result: Result<(), OsError>, context: &mut Context) -> JsResult<JsValue> {
    nothing(os(result, context)?)
}

fn position(args: Args, index: usize) -> Option<u64> {
    args.value(index).as_number().map(|position| position as u64)
}

fn target(args: Args, follows_link: bool) -> JsResult<Target> {
    Ok(match args.value(0).is_number() {
        true => Target::Open(args.handle(0)?),
        false if follows_link => Target::Path(args.text(0)?),
        false => Target::Link(args.text(0)?),
    })
}

fn metadata(metadata: &Metadata, context: &mut Context) -> JsValue {
    macro_rules! fields {
        ($($field:ident)*) => { [$((stringify!($field), JsValue::from(metadata.$field as f64))),*] };
    }
    let fields = fields!(dev ino mode nlink uid gid rdev size blksize blocks accessed modified changed created);
    js::object(fields, context).into()
}
