//! Deflate, in its three wrappings.

use boa_engine::{JsData, JsNativeError, JsObject, JsResult};
use boa_gc::{Finalize, Trace};
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use super::{Args, Native};
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("makeZlib", |args, _| Ok(JsObject::from_proto_and_data(None, Stream::new(args)?).into())),
    ("runZlib", |args, cx| {
        let (object, flush, limit) = (args.object(0)?, args.u32(2)?, args.number(3)? as usize);
        let Some(mut stream) = object.downcast_mut::<Stream>() else { return js::type_error("expected a zlib stream") };
        let ran = args.bytes(1, |input| stream.run(input, flush, limit))?;
        drop(stream);
        let (output, consumed, ended) =
            ran.map_err(|(code, message)| js::coded(JsNativeError::error(), code, message, cx))?;
        let fields =
            [("output", js::array_buffer(&output, cx)?.into()), ("consumed", consumed.into()), ("ended", ended.into())];
        Ok(js::object(fields, cx).into())
    }),
];

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
enum Stream {
    Deflate(Compress),
    /// With the dictionary to give it when it asks for one.
    Inflate(Decompress, Option<Vec<u8>>),
}

/// zlib's name for the error, and its message.
type Failure = (&'static str, String);

impl Stream {
    fn new(args: Args) -> JsResult<Self> {
        let (format, bits) = (args.string(0)?, args.u32(2)?.clamp(9, 15) as u8);
        let dictionary = args.optional(3, |args, index| args.data(index, <[u8]>::to_vec))?.filter(|_| format != "gzip");
        // A dictionary can be refused only by a stream that has begun.
        Ok(match args.optional(1, Args::u32)?.map(|level| Compression::new(level.min(9))) {
            Some(level) if format == "gzip" => Self::Deflate(Compress::new_gzip(level, bits)),
            Some(level) => {
                let mut stream = Compress::new_with_window_bits(level, format == "zlib", bits);
                let _ = dictionary.map(|dictionary| stream.set_dictionary(&dictionary));
                Self::Deflate(stream)
            }
            None if format == "gzip" => Self::Inflate(Decompress::new_gzip(bits), None),
            None if format == "zlib" => Self::Inflate(Decompress::new_with_window_bits(true, bits), dictionary),
            None => {
                let mut stream = Decompress::new_with_window_bits(false, bits);
                let _ = dictionary.map(|dictionary| stream.set_dictionary(&dictionary));
                Self::Inflate(stream, None)
            }
        })
    }

    fn total_in(&self) -> u64 {
        match self {
            Self::Deflate(stream) => stream.total_in(),
            Self::Inflate(stream, _) => stream.total_in(),
        }
    }

    /// Gives the output, how much input was used, and whether the stream ended.
    fn run(&mut self, input: &[u8], flush: u32, limit: usize) -> Result<(Vec<u8>, usize, bool), Failure> {
        let (start, mut output) = (self.total_in(), Vec::new());
        loop {
            output.reserve_exact(output.len().max(16 << 10).min(limit - output.len()));
            let status = self.step(&input[(self.total_in() - start) as usize..], &mut output, flush)?;
            let is_drained = output.len() < output.capacity() || output.len() >= limit;
            if status.is_some_and(|status| status == Status::StreamEnd || is_drained) {
                return Ok((output, (self.total_in() - start) as usize, status == Some(Status::StreamEnd)));
            }
        }
    }

    /// `None` if it only stopped to take its dictionary.
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>, flush: u32) -> Result<Option<Status>, Failure> {
        match self {
            Self::Deflate(stream) => {
                let flushes = [
                    FlushCompress::None,
                    FlushCompress::Partial,
                    FlushCompress::Sync,
                    FlushCompress::Full,
                    FlushCompress::Finish,
                ];
                let flush = flushes.get(flush as usize).copied().unwrap_or(FlushCompress::Partial);
                stream
                    .compress_vec(input, output, flush)
                    .map(Some)
                    .map_err(|error| ("Z_STREAM_ERROR", error.to_string()))
            }
            Self::Inflate(stream, dictionary) => match stream.decompress_vec(input, output, FlushDecompress::None) {
                Err(error) if error.needs_dictionary().is_some() => {
                    let dictionary = dictionary.take().ok_or(("Z_NEED_DICT", "Missing dictionary".to_owned()))?;
                    stream
                        .set_dictionary(&dictionary)
                        .map(|_| None)
                        .map_err(|_| ("Z_NEED_DICT", "Bad dictionary".to_owned()))
                }
                result => result
                    .map(Some)
                    .map_err(|error| ("Z_DATA_ERROR", error.message().unwrap_or("invalid data").to_owned())),
            },
        }
    }
}
