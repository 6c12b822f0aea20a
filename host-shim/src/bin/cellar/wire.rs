//! JSON-RPC 2.0, one message a line.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::Write;

use cellar::Reply;
use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

#[derive(Debug, Serialize)]
pub struct RpcError {
    code: i32,
    message: String,
}

impl RpcError {
    pub fn parse(message: impl ToString) -> Self {
        Self { code: -32700, message: message.to_string() }
    }

    pub fn request(message: impl ToString) -> Self {
        Self { code: -32600, message: message.to_string() }
    }

    pub fn method(name: &str) -> Self {
        Self { code: -32601, message: format!("unknown method {name:?}") }
    }

    pub fn params(message: impl ToString) -> Self {
        Self { code: -32602, message: message.to_string() }
    }
}

impl From<cellar::Error> for RpcError {
    fn from(error: cellar::Error) -> Self {
        match error {
            cellar::Error::Invalid(_) | cellar::Error::NoFolder(_) => Self::params(error),
            _ => Self { code: -32000, message: error.to_string() },
        }
    }
}

/// A request or a response.
#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(default, borrow, deserialize_with = "even_null")]
    pub id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub method: Option<Cow<'a, str>>,
    pub params: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "even_null")]
    pub result: Option<&'a RawValue>,
    pub error: Option<&'a RawValue>,
}

fn even_null<'a, D: Deserializer<'a>>(input: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(input).map(Some)
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a [u8]) -> Result<Self, RpcError> {
        let text = str::from_utf8(line).map_err(|error| RpcError::parse(format!("the line is not UTF-8: {error}")))?;
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let not_json = |error| RpcError::parse(format!("the line is not JSON: {error}"));
        if !text.starts_with('{') {
            serde_json::from_str::<&RawValue>(text).map_err(not_json)?;
            return Err(RpcError::request("a message must be one JSON object"));
        }
        serde_json::from_str(text)
            .map_err(|error| if error.is_data() { RpcError::request(error) } else { not_json(error) })
    }
}

/// Our side of the connection. Any thread can send on it.
pub struct Peer {
    output: Mutex<File>,
    calls: Mutex<Calls>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    open: HashMap<u64, Reply>,
    is_closed: bool,
}

impl Peer {
    pub fn new(output: File) -> Self {
        Self { output: Mutex::new(output), calls: Mutex::default() }
    }

    fn send(&self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("messages have only string keys");
        line.push(b'\n');
        // With no one reading, standard input is about to end too.
        let _ = self.output.lock().write_all(&line);
    }

    pub fn respond(&self, id: Option<&RawValue>, outcome: Result<impl Serialize, RpcError>) {
        #[derive(Serialize)]
        #[serde(rename_all = "lowercase")]
        enum Outcome<T> {
            Result(T),
            Error(RpcError),
        }
        #[derive(Serialize)]
        struct Response<'a, T> {
            jsonrpc: &'a str,
            id: Option<&'a RawValue>,
            #[serde(flatten)]
            outcome: Outcome<T>,
        }
        self.send(&Response { jsonrpc: "2.0", id, outcome: outcome.map_or_else(Outcome::Error, Outcome::Result) });
    }

    pub fn fail(&self, id: Option<&RawValue>, error: RpcError) {
        self.respond(id, Err::<(), _>(error));
    }

    pub fn call(&self, method: &str, params: impl Serialize, reply: Reply) {
        #[derive(Serialize)]
        struct Request<'a, T> {
            jsonrpc: &'a str,
            id: u64,
            method: &'a str,
            params: T,
        }
        let mut calls = self.calls.lock();
        if calls.is_closed {
            return;
        }
        calls.last_id += 1;
        let id = calls.last_id;
        calls.open.insert(id, reply);
        drop(calls);
        self.send(&Request { jsonrpc: "2.0", id, method, params });
    }

    /// Ends the call that a response answers. False if none is open.
    pub fn settle(&self, response: &Message) -> bool {
        #[derive(Deserialize)]
        struct Failure {
            message: String,
        }
        let id = response.id.and_then(|id| id.get().parse().ok());
        let Some(reply) = id.and_then(|id| self.calls.lock().open.remove(&id)) else { return false };
        reply.send(match response.error {
            Some(error) => {
                Err(serde_json::from_str(error.get()).map_or_else(|_| error.to_string(), |e: Failure| e.message))
            }
            None => Ok(response.result.unwrap_or(RawValue::NULL).to_owned()),
        });
        true
    }

    /// Fails every open call, and all later ones: no answer can come.
    pub fn close(&self) {
        let calls = std::mem::replace(&mut *self.calls.lock(), Calls { is_closed: true, ..Calls::default() });
        drop(calls);
    }
}
