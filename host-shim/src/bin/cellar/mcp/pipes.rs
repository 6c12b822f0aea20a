//! Blocking pipes, as the streams that rmcp reads and writes.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::service::ServiceRole;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;

use crate::lines::{self, Line, MAX_LINE_BYTES};
use crate::wire::Message;

/// serde_json's limit.
const MAX_DEPTH: usize = 127;

pub fn transport<Role: ServiceRole, W: AsyncWrite + Send + Unpin + 'static>(
    input: Input,
    output: W,
) -> AsyncRwTransport<Role, Input, W> {
    AsyncRwTransport::new(input, output).with_max_line_length(MAX_LINE_BYTES)
}

/// Lines from a thread that reads them.
pub struct Input {
    lines: mpsc::Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Input {
    pub fn new(pipe: impl Read + Send + 'static, at_end: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::channel(16);
        std::thread::Builder::new().spawn(move || {
            let (mut pipe, mut line) = (BufReader::with_capacity(64 << 10, pipe), Vec::new());
            while let Ok(read @ (Line::Read | Line::TooLong)) = lines::read_line(&mut pipe, &mut line) {
                // rmcp refuses a line that is too long by its start.
                let line = if let Line::Read = read { readable(&mut line) } else { [&line, &b"\n"[..]].concat() };
                if sender.blocking_send(line).is_err() {
                    break;
                }
            }
            at_end();
        })?;
        Ok(Self { lines, current: Cursor::default() })
    }
}

/// rmcp drops a message that it cannot parse, and its call would never end.
fn readable(line: &mut [u8]) -> Vec<u8> {
    let line = String::from_utf8_lossy(lines::well_formed(line)).into_owned().into_bytes();
    let too_deep = Some(&line).filter(|line| depth(line) > MAX_DEPTH).and_then(|line| Message::parse(line).ok());
    let Some(Message { id: Some(id), method, .. }) = too_deep else { return line };
    let body = match method {
        Some(method) => format!(r#""method":{}"#, serde_json::Value::from(method)),
        None => format!(r#""error":{{"code":-32603,"message":"the result is nested more than {MAX_DEPTH} deep"}}"#),
    };
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},{body}}}\n").into()
}

fn depth(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string, mut bytes) = (0_usize, 0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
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
