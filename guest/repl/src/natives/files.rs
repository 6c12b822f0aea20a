//! The `files` interface, as it is.

use boa_engine::builtins::array_buffer::AlignedVec;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};
use cellar_abi::{Entry, Metadata, OpenFlags, OsError, Target, host};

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
    ("readFile", |args, cx| Ok(JsArrayBuffer::from_byte_block(os(read_bytes(&args.text(0)?), cx)?, cx)?.into())),
    ("readText", |args, cx| {
        Ok(Encoding::of(args, 1)?.decode(&os(host().read_file(&args.text(0)?, u64::MAX), cx)?).into())
    }),
    ("stats", |args, cx| stats(&os(host().stat(&target(args, args.flag(1))?), cx)?, args.object(2)?, cx)),
    ("readEntries", |args, cx| {
        let (folder, prototype) = (args.string(0)?, args.object(1)?);
        let keys = [js::key("name"), js::key("parentPath"), args.value(2).to_property_key(cx)?];
        let model = model(prototype, keys, cx);
        let entries = os(host().read_directory(&js::text(&folder)), cx)?;
        let values = |entry: &Entry| vec![js::string(&entry.name), folder.clone().into(), entry_type(entry).into()];
        Ok(js::array(entries.iter().map(|entry| model.with_values(values(entry)).into()), cx))
    }),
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

/// A file read whole is copied on each side of the boundary, so a large one is read in pieces.
fn read_bytes(path: &str) -> Result<AlignedVec<u8>, OsError> {
    const PIECE: u32 = 256 << 10;
    let whole = |most| host().read_file(path, most).map(|bytes| AlignedVec::from_slice(0, &bytes));
    let size = match whole(PIECE.into()) {
        Err(error) if error.code == "EFBIG" => host().stat(&Target::Path(path.to_owned()))?.size,
        small => return small,
    };
    let mut bytes = AlignedVec::new(0);
    if size > i32::MAX as u64 || bytes.try_reserve_exact(size as usize).is_err() {
        return whole(PIECE.into());
    }
    let file = host().open(path, OpenFlags::READ, 0)?;
    let read = loop {
        match host().read(file, PIECE, None) {
            Ok(piece) if !piece.is_empty() => bytes.extend_from_slice(&piece),
            end => break end.map(|_| bytes),
        }
    };
    host().release(file);
    read
}

/// An object whose layout others can take over.
fn model(prototype: JsObject, keys: impl IntoIterator<Item = PropertyKey>, context: &Context) -> JsObject {
    let model = JsObject::with_object_proto(context.intrinsics());
    model.set_prototype(Some(prototype));
    keys.into_iter().for_each(|key| js::define(&model, key, JsValue::undefined(), true));
    model
}

/// As libuv numbers it.
fn entry_type(entry: &Entry) -> i32 {
    const BY_NUMBER: [u32; 7] = [0o100_000, 0o040_000, 0o120_000, 0o010_000, 0o140_000, 0o020_000, 0o060_000];
    BY_NUMBER.iter().position(|&bits| bits == entry.file_type).map_or(0, |index| index as i32 + 1)
}

fn stats(file: &Metadata, prototype: JsObject, context: &mut Context) -> JsResult<JsValue> {
    const KEYS: &str = "dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs";
    struct Last(JsObject);
    let last = context.get_data().map(|Last(model)| model.clone());
    let model = last.filter(|model| model.prototype().as_ref() == Some(&prototype)).unwrap_or_else(|| {
        let model = model(prototype, KEYS.split(' ').map(js::key), context);
        context.insert_data(Last(model.clone()));
        model
    });
    let counts = [
        file.dev,
        file.mode.into(),
        file.nlink,
        file.uid.into(),
        file.gid.into(),
        file.rdev,
        file.blksize,
        file.ino,
        file.size,
        file.blocks,
    ];
    let times = [file.accessed, file.modified, file.changed, file.created];
    Ok(model.with_values(counts.into_iter().map(JsValue::from).chain(times.map(JsValue::from)).collect()).into())
}
