//! `cellar serve`. This thread reads and routes, and each session answers from its own.

mod globals;
mod params;
mod tools;
mod views;

use std::collections::HashMap;
use std::io::BufReader;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use cellar::{Access, CellResult, Cellar, Editor, Error, Globals, Pending, Session};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use self::params::{ApplyEdits, Checkpoint, Fork, Inspect, Named, Restrict, Run, Undo};
use self::tools::ClientTools;
use crate::edits;
use crate::lines::{self, Line, MAX_LINE_BYTES};
use crate::wire::{Message, Peer, RpcError};

pub fn serve(cellar: Cellar) -> anyhow::Result<crate::Status> {
    let (input, output) = crate::console::take_stdio()?;
    let mut input = BufReader::with_capacity(64 << 10, input);
    let mut server = Server {
        utility: cellar.scratch_session(),
        editor: cellar.editor(),
        globals: cellar.globals(),
        cellar,
        peer: Arc::new(Peer::new(output)),
        sessions: HashMap::new(),
    };
    let mut line = Vec::new();
    loop {
        match lines::read_line(&mut input, &mut line)? {
            Line::Read if line.trim_ascii().is_empty() => {}
            Line::Read => server.receive(lines::well_formed(&mut line)),
            Line::TooLong => {
                let message = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
                server.peer.fail(None, RpcError::request(message));
            }
            Line::End => break,
        }
    }
    server.peer.close();
    // Queued behind each session's last request, and all at once, since closing syncs.
    let (done, all_done) = std::sync::mpsc::channel();
    for held in server.sessions.values() {
        let done = done.clone();
        held.session.close().then(move |closed| drop(done.send(closed)));
    }
    drop(done);
    let losses = all_done
        .iter()
        .filter_map(Result::err)
        .inspect(|error| eprintln!("cellar: the last changes are lost: {error}"));
    Ok((losses.count() > 0).into())
}

struct Held {
    session: Session,
    /// Has one more owner for each cell that is running or queued.
    cells: Arc<()>,
    /// The last cell's access mode and folder, which an edit keeps unless it gives its own.
    last_place: (Option<Access>, Option<PathBuf>),
}

struct Server {
    cellar: Cellar,
    /// For work on text, which must not wait for a running cell.
    utility: Session,
    editor: Editor,
    globals: Globals,
    peer: Arc<Peer>,
    sessions: HashMap<String, Held>,
}

/// Where the answer to one request goes.
struct Answer {
    peer: Arc<Peer>,
    id: Option<Box<RawValue>>,
}

impl Answer {
    fn send(self, outcome: Result<impl Serialize, RpcError>) {
        if let Some(id) = self.id {
            self.peer.respond(Some(&id), outcome);
        }
    }

    fn send_later<T: Send + 'static, R: Serialize>(
        self,
        request: Pending<T>,
        present: impl FnOnce(cellar::Result<T>) -> cellar::Result<R> + Send + 'static,
    ) {
        request.then(move |result| self.send(present(result).map_err(Into::into)));
    }
}

impl Server {
    fn receive(&mut self, line: &[u8]) {
        let message = match Message::parse(line) {
            Ok(message) => message,
            Err(error) => return self.peer.fail(None, error),
        };
        let answer = || Answer { peer: self.peer.clone(), id: message.id.map(ToOwned::to_owned) };
        match &message.method {
            Some(method) => {
                let (now, later) = (answer(), answer());
                if let Err(error) = self.dispatch(method, message.params, later) {
                    now.send(Err::<(), _>(error));
                }
            }
            // A client's `JSON.stringify` leaves out a result that is `undefined`.
            None if self.peer.settle(&message) || message.result.is_some() || message.error.is_some() => {}
            None => self.peer.fail(message.id, RpcError::request("a message needs a method, a result or an error")),
        }
    }

    fn held(&mut self, name: &str) -> &mut Held {
        if self.sessions.len() == self.sessions.capacity() && !self.sessions.contains_key(name) {
            self.sessions.retain(|_, held| held.session.is_loaded() || held.last_place != (None, None));
        }
        let open = || Held { session: self.cellar.session(name), cells: Arc::default(), last_place: (None, None) };
        self.sessions.entry(name.to_owned()).or_insert_with(open)
    }

    fn dispatch(&mut self, method: &str, params: Option<&RawValue>, answer: Answer) -> Result<(), RpcError> {
        let nothing = |result: cellar::Result<()>| result.map(|()| json!({}));
        let name = || params::parse::<Named>(params).map(|named| named.session);
        match method {
            "run" | "edit" => {
                let params: Run = params::parse(params)?;
                let has_edits =
                    params.edits.is_some() || params.regex_edits.is_some() || params.expected_call.is_some();
                match (method, &params.code) {
                    ("run", None) => return Err(RpcError::params("missing field `code`")),
                    ("run", _) if has_edits => return Err(RpcError::params("`run` takes no edits: use `edit`")),
                    ("edit", Some(_)) => return Err(RpcError::params("`edit` takes no `code`")),
                    _ => self.run(params, answer),
                }
            }
            "applyEdits" => {
                let ApplyEdits { code, edits, regex_edits } = params::parse(params)?;
                let present = |result| match result {
                    Ok::<String, _>(code) => Ok(json!({ "edited": true, "code": code })),
                    Err(Error::Edit(reason)) => Ok(json!({ "edited": false, "reason": reason })),
                    Err(error) => Err(error),
                };
                match edits::parse(edits.as_deref(), regex_edits.as_deref()) {
                    Ok(edits) => answer.send_later(self.utility.edit_source(code, edits), present),
                    Err(error) => answer.send(present(Err(error)).map_err(Into::into)),
                }
            }
            "code" => answer.send_later(self.editor.run(params::parse(params)?), |outcome| outcome),
            "cancel" => {
                let busy = self.sessions.get(&name()?).filter(|held| Arc::strong_count(&held.cells) > 1);
                busy.inspect(|held| held.session.cancel());
                answer.send(Ok(json!({ "cancelled": busy.is_some() })));
            }
            "bindings" => answer.send_later(self.held(&name()?).session.bindings(), |result| {
                let bindings = unless_missing(result)?.unwrap_or_default();
                Ok(json!({ "bindings": bindings.into_iter().map(views::binding).collect::<Vec<_>>() }))
            }),
            "inspect" => {
                let Inspect { session, name, path, offset, limit } = params::parse(params)?;
                let missing = Error::Refused(format!("{name} has no such value any more"));
                let page = self.held(&session).session.explore(name, path, offset, limit.unwrap_or(50));
                answer.send_later(page, |page| unless_missing(page)?.flatten().map(views::page).ok_or(missing));
            }
            "history" => answer.send_later(self.held(&name()?).session.history(), |history| {
                Ok(unless_missing(history)?.unwrap_or_default())
            }),
            "undo" => {
                let Undo { session, cells, label } = params::parse(params)?;
                answer.send_later(
                    self.held(&session).session.undo_cells(cells.unwrap_or(NonZeroUsize::MIN), label),
                    nothing,
                );
            }
            "checkpoint" => {
                let Checkpoint { session, action, name, label } = params::parse(params)?;
                answer.send_later(self.held(&session).session.checkpoint(action, name, label), nothing);
            }
            "restrict" => {
                let Restrict { session, access } = params::parse(params)?;
                let held = self.held(&session);
                held.last_place.0 = Some(access.min(held.last_place.0.unwrap_or_default()));
                answer.send_later(held.session.restrict(access), nothing);
            }
            "fork" => {
                let Fork { session, to, label } = params::parse(params)?;
                answer.send_later(self.held(&session).session.fork(to, label), nothing);
            }
            "close" => answer
                .send_later(self.held(&name()?).session.close(), |closed| closed.map(|logs| json!({ "logs": logs }))),
            "delete" => {
                let held = self.held(&name()?);
                held.last_place = (None, None);
                answer.send_later(held.session.delete(), |result| {
                    Ok(json!({ "deleted": unless_missing(result)?.is_some() }))
                });
            }
            "sessions" => {
                let sessions: Vec<_> = self.cellar.sessions()?.into_iter().map(views::session).collect();
                answer.send(Ok(json!({ "sessions": sessions })));
            }
            _ => return globals::dispatch(&self.globals, method, params, answer),
        }
        Ok(())
    }

    fn run(&mut self, mut params: Run, answer: Answer) {
        let session = std::mem::take(&mut params.session);
        let accepts_drafts = params.accepts_drafts;
        let list = params.tools.take().or(accepts_drafts.then(Vec::new));
        let tools =
            list.map(|list| ClientTools { peer: self.peer.clone(), session: session.clone(), list, accepts_drafts });
        let edits = params.code.is_none().then(|| edits::parse(params.edits.as_deref(), params.regex_edits.as_deref()));
        let expected = params.expected_call;
        let held = self.held(&session);
        if edits.is_some() {
            let (access, cwd) = held.last_place.clone();
            (params.access, params.cwd) = (params.access.or(access), params.cwd.or(cwd));
        }
        held.last_place = (params.access, params.cwd.clone());
        let mut cell = params.into_cell();
        cell.options.tools = tools.map(|tools| Arc::new(tools) as _);
        let running = held.cells.clone();
        let present = move |result| {
            drop(running);
            match result {
                Err(Error::Edit(reason)) => Ok(CellResult::rejected_edit(&reason)),
                result => result,
            }
        };
        match edits {
            None => answer.send_later(held.session.run(cell), present),
            Some(Ok(edits)) => answer.send_later(held.session.edit(edits, expected, cell), present),
            Some(Err(error)) => answer.send(present(Err(error)).map_err(Into::into)),
        }
    }
}

fn unless_missing<T>(result: cellar::Result<T>) -> cellar::Result<Option<T>> {
    match result {
        Err(Error::NoSuchSession(_)) => Ok(None),
        result => result.map(Some),
    }
}
