//! Digests and key derivation.

use boa_engine::{Context, JsNativeError, JsResult, JsValue};
use cellar_abi::{Algorithm, host};

use super::{Args, Native};
use crate::js;

const ALGORITHMS: [(&str, Algorithm); 13] = [
    ("md5", Algorithm::Md5),
    ("ripemd160", Algorithm::Ripemd160),
    ("sha1", Algorithm::Sha1),
    ("sha224", Algorithm::Sha224),
    ("sha256", Algorithm::Sha256),
    ("sha384", Algorithm::Sha384),
    ("sha512", Algorithm::Sha512),
    ("sha512-224", Algorithm::Sha512T224),
    ("sha512-256", Algorithm::Sha512T256),
    ("sha3-224", Algorithm::Sha3N224),
    ("sha3-256", Algorithm::Sha3N256),
    ("sha3-384", Algorithm::Sha3N384),
    ("sha3-512", Algorithm::Sha3N512),
];

/// The host copies what it is given, which is fastest while that stays in the processor's cache.
const CHUNK_BYTES: usize = 128 << 10;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("hashNames", |_, cx| Ok(js::array(ALGORITHMS.map(|(name, _)| js::string(name)), cx))),
    ("hash", |args, cx| {
        let (algorithm, state) = (algorithm(args)?, args.optional(1, owned)?.unwrap_or_default());
        let hashed = args.data(2, |data| {
            let (most, last) = data.split_at(data.len().saturating_sub(CHUNK_BYTES));
            let state = most
                .chunks(CHUNK_BYTES)
                .try_fold(state, |state, chunk| host().hash(algorithm, &state, chunk, false))?;
            host().hash(algorithm, &state, last, args.flag(3))
        });
        buffer(hashed?, cx)
    }),
    ("pbkdf2", |args, cx| {
        buffer(host().pbkdf2(algorithm(args)?, &owned(args, 1)?, &owned(args, 2)?, args.u32(3)?, args.u32(4)?), cx)
    }),
    ("scrypt", |args, cx| {
        buffer(
            host().scrypt(
                &owned(args, 0)?,
                &owned(args, 1)?,
                args.u32(2)? as u8,
                args.u32(3)?,
                args.u32(4)?,
                args.u32(5)?,
            ),
            cx,
        )
    }),
    ("crc32", |args, _| {
        let mut hasher = crc32fast::Hasher::new_with_initial(args.u32(1)?);
        args.data(0, |data| hasher.update(data))?;
        Ok(hasher.finalize().into())
    }),
];

fn owned(args: Args, index: usize) -> JsResult<Vec<u8>> {
    args.data(index, <[u8]>::to_vec)
}

fn algorithm(args: Args) -> JsResult<Algorithm> {
    let name = args.string(0)?;
    ALGORITHMS
        .iter()
        .find(|(known, _)| name == *known)
        .map_or_else(|| js::type_error("Digest method not supported"), |found| Ok(found.1))
}

fn buffer(result: Result<Vec<u8>, String>, context: &mut Context) -> JsResult<JsValue> {
    Ok(js::array_buffer(&result.map_err(|reason| JsNativeError::range().with_message(reason))?, context)?.into())
}
