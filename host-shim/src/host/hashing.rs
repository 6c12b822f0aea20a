//! The `hashing` interface.

use pbkdf2::hmac::SimpleHmac;
use sha2::Digest;
use sha2::digest::common::hazmat::SerializableState;

use super::Host;
use crate::guest::imports::hashing::{self, Algorithm};

/// Evaluates `$body` with `$hash` standing for the algorithm's type.
macro_rules! with_algorithm {
    ($algorithm:expr, $hash:ident => $body:expr) => {
        with_algorithm!(@cases $algorithm, $hash, $body,
            Md5 md5::Md5, Ripemd160 ripemd::Ripemd160, Sha1 sha1::Sha1, Sha224 sha2::Sha224, Sha256 sha2::Sha256,
            Sha384 sha2::Sha384, Sha512 sha2::Sha512, Sha512T224 sha2::Sha512_224, Sha512T256 sha2::Sha512_256,
            Sha3N224 sha3::Sha3_224, Sha3N256 sha3::Sha3_256, Sha3N384 sha3::Sha3_384, Sha3N512 sha3::Sha3_512)
    };
    (@cases $algorithm:expr, $hash:ident, $body:expr, $($name:ident $type:ty),*) => {
        match $algorithm {
            $(Algorithm::$name => {
                type $hash = $type;
                $body
            })*
        }
    };
}

fn update<Hash: Digest + SerializableState>(state: &[u8], bytes: &[u8], finish: bool) -> Option<Vec<u8>> {
    let mut hash = if state.is_empty() { Hash::new() } else { Hash::deserialize(state.try_into().ok()?).ok()? };
    hash.update(bytes);
    Some(if finish { hash.finalize().to_vec() } else { hash.serialize().to_vec() })
}

impl Host {
    /// Derivation is slow on purpose, so it must not hold up a stop.
    fn derive(
        &mut self,
        length: u32,
        memory: u64,
        fill: impl FnOnce(&mut [u8]) -> Option<()> + Send + 'static,
    ) -> Result<Vec<u8>, String> {
        if memory.saturating_add(length.into()) > u64::from(self.memory_limit_mb) << 20 {
            return Err("the key derivation needs more memory than the session may use".to_owned());
        }
        let derived = self.watchdog.interruptible(move || {
            let mut key = vec![0; length as usize];
            Ok((key.is_empty() || fill(&mut key).is_some()).then_some(key))
        });
        derived.ok().flatten().ok_or_else(|| "the key could not be derived".to_owned())
    }
}

impl hashing::Host for Host {
    fn update(
        &mut self,
        algorithm: Algorithm,
        state: Vec<u8>,
        bytes: Vec<u8>,
        finish: bool,
    ) -> Result<Vec<u8>, String> {
        with_algorithm!(algorithm, Hash => update::<Hash>(&state, &bytes, finish))
            .ok_or_else(|| "the hash's state is not valid".to_owned())
    }

    fn pbkdf2(
        &mut self,
        algorithm: Algorithm,
        password: Vec<u8>,
        salt: Vec<u8>,
        rounds: u32,
        length: u32,
    ) -> Result<Vec<u8>, String> {
        self.derive(length, 0, move |key| with_algorithm!(algorithm, Hash => pbkdf2::pbkdf2::<SimpleHmac<Hash>>(&password, &salt, rounds, key).ok()))
    }

    fn scrypt(
        &mut self,
        password: Vec<u8>,
        salt: Vec<u8>,
        log_cost: u8,
        block_size: u32,
        parallelism: u32,
        length: u32,
    ) -> Result<Vec<u8>, String> {
        let params =
            scrypt::Params::new(log_cost, block_size, parallelism).map_err(|_| "Invalid scrypt params".to_owned())?;
        let memory = (128 * u64::from(block_size)).saturating_mul((1u64 << log_cost) + u64::from(parallelism));
        self.derive(length, memory, move |key| scrypt::scrypt(&password, &salt, &params, key).ok())
    }
}
