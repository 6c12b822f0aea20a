//! Blocking pipes, as the streams that rmcp reads and writes.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;

use crate::serve::wire::{self, Line};

/// Lines from a thread that reads them. A lone surrogate, for which rmcp would drop the whole
/// message, has become U+FFFD.
pub struct Input {
    lines: mpsc::Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Input {
    pub fn new(pipe: impl Read + Send + 'static, at_end: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::channel(16);
        std::thread::Builder::new().spawn(move || {
            let (mut pipe, mut line) = (BufReader::with_capacity(64 << 10, pipe), Vec::new());
            loop {
                match wire::read_line(&mut pipe, &mut line) {
                    Ok(Line::TooLong) => {
                        eprintln!("cellar: a message is longer than {} MiB", wire::MAX_LINE_BYTES >> 20)
                    }
                    Ok(Line::Read) if sender.blocking_send(wire::well_formed(&mut line).to_vec()).is_ok() => {}
                    _ => return at_end(),
                }
            }
        })?;
        Ok(Self { lines, current: Cursor::default() })
    }
}

impl AsyncRead for Input {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(ready!(self.lines.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

/// Writes at once. Handing each answer to another thread would cost as much as a small cell.
pub struct Output(pub File);

impl AsyncWrite for Output {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
