//! `cellar mcp`: one session and the file editor, as the tools of an MCP server.

mod declarations;
mod launch;
mod pipes;
mod servers;
mod upstream;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cellar::{Access, Cell, CellResult, Cellar, EditRequest, Editor, Globals, Limits, Options, Pending, Session};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::value::to_raw_value;
use tokio::sync::{Mutex, oneshot, watch};

use self::pipes::{Input, Output, transport};
use self::upstream::{Calls, Upstream};
use crate::edits;
use crate::place::{Place, close};

/// What fits a model's context. The rest is cut out of the middle.
const MAX_OUTPUT_BYTES: usize = 100_000;
/// How long requests may go on once the client has closed its end.
const PARTING_TIME: Duration = Duration::from_secs(1);
const PROGRESS_PERIOD: Duration = Duration::from_secs(1);
const NO_PROJECT: &str =
    "Files are read-only: this server was not started in a project. To allow writing, the user adds `--cwd FOLDER`.";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Place,
    /// A JSON file with `mcpServers`. Their tools are offered in cells as `tools.*`
    #[arg(long, value_name = "FILE")]
    servers: Option<PathBuf>,
}

pub fn serve(cellar: &Cellar, Arguments { place, servers }: Arguments) -> Result<crate::Status> {
    let workspace = std::path::absolute(place.cwd.as_deref().unwrap_or(".".as_ref()))?;
    let servers = servers.map(|file| launch::read(&file, &workspace)).transpose()?.unwrap_or_default();
    let lacks_project = place.cwd.is_none() && place.access.is_none() && holds_home(&workspace);
    let (session, options) =
        place.open(cellar, if lacks_project { Access::ReadOnly } else { Access::WorkspaceWrite })?;
    let (input, output) = crate::console::take_stdio()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (leaving, has_left) = watch::channel(());
    let input = Input::new(input, || drop(leaving))?;
    let upstream = Arc::new(Upstream::new(servers.into_iter().map(servers::Server::new).collect()));
    let limits = Limits { output_bytes: MAX_OUTPUT_BYTES, ..Limits::default() };
    let session = Arc::new(Mutex::new(session));
    let server = Server {
        session: session.clone(),
        editor: cellar.editor(),
        globals: cellar.globals(),
        options: Options { limits, ..options },
        upstream: upstream.clone(),
        has_left,
        lacks_project,
        unanswered: Default::default(),
    };
    runtime.block_on(async {
        // The client need not wait for the other servers until it asks for tools.
        let starting = upstream.clone();
        tokio::spawn(async move { starting.catalog().await });
        let ended = match server.serve(transport(input, Output(output))).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Into::into),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        };
        upstream.stop().await;
        close(&*session.lock().await).and(ended).map(|()| 0)
    })
}

struct Server {
    /// Locked for a whole cell, so that a cancel stops no other.
    session: Arc<Mutex<Session>>,
    editor: Editor,
    globals: Globals,
    options: Options,
    upstream: Arc<Upstream>,
    /// Closed with standard input.
    has_left: watch::Receiver<()>,
    lacks_project: bool,
    /// What cancelled cells have shown, since their own calls get no answer.
    unanswered: parking_lot::Mutex<Vec<String>>,
}

/// Desktop clients start their servers in the home folder or in `/`, which nobody chose as a workspace.
fn holds_home(folder: &std::path::Path) -> bool {
    dirs::home_dir().and_then(|home| dunce::canonicalize(home).ok()).is_some_and(|home| home.starts_with(folder))
}

fn identity() -> Implementation {
    Implementation::new("cellar", env!("CARGO_PKG_VERSION"))
}

fn start<T: Send + 'static>(request: Pending<T>) -> oneshot::Receiver<cellar::Result<T>> {
    let (sender, receiver) = oneshot::channel();
    request.then(|result| drop(sender.send(result)));
    receiver
}

fn answer(is_fine: bool, content: Vec<ContentBlock>) -> CallToolResult {
    if is_fine { CallToolResult::success(content) } else { CallToolResult::error(content) }
}

async fn report_progress(call: &RequestContext<RoleServer>) -> std::convert::Infallible {
    let Some(token) = call.meta.get_progress_token() else { return std::future::pending().await };
    let mut seconds = 0.0;
    loop {
        tokio::time::sleep(PROGRESS_PERIOD).await;
        seconds += PROGRESS_PERIOD.as_secs_f64();
        let _ = call.peer.notify_progress(ProgressNotificationParam::new(token.clone(), seconds)).await;
    }
}

impl Server {
    async fn is_unwanted(&self, call: &RequestContext<RoleServer>) {
        let has_left = async {
            let _ = self.has_left.clone().changed().await;
            tokio::time::sleep(PARTING_TIME).await;
        };
        tokio::select! {
            () = call.ct.cancelled() => {}
            () = has_left => {}
        }
    }

    async fn run(
        &self,
        is_edit: bool,
        arguments: JsonObject,
        call: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult> {
        let mut unwanted = std::pin::pin!(self.is_unwanted(call));
        let (session, catalog) = tokio::select! {
            biased;
            () = &mut unwanted => bail!("the call was cancelled"),
            ready = async { (self.session.lock().await, self.upstream.catalog().await) } => ready,
        };
        let calls = Arc::new(Calls::new(catalog));
        let cell = |code: &str| Cell {
            options: Options { tools: Some(calls.clone()), ..self.options.clone() },
            ..Cell::new(code)
        };
        let mut running = if is_edit {
            let [literal, regex] =
                ["edits", "regex_edits"].map(|name| arguments.get(name).and_then(|list| to_raw_value(list).ok()));
            start(session.edit(edits::parse(literal.as_deref(), regex.as_deref())?, None, cell("")))
        } else {
            let code = arguments.get("code").and_then(|code| code.as_str()).context("`code` must be a string")?;
            start(session.run(cell(code)))
        };
        let result = tokio::select! {
            result = &mut running => result,
            () = unwanted => {
                session.cancel();
                running.await
            }
        };
        let images = calls.end();
        let result: CellResult = result??;
        let mut lines = std::mem::take(&mut *self.unanswered.lock());
        let is_cancelled = call.ct.is_cancelled();
        lines.extend(is_cancelled.then(|| "warning: an earlier call was cancelled, and ended like this:".to_owned()));
        lines.extend(result.logs.iter().cloned().chain(crate::result::shown(&result, str::to_owned)));
        if is_cancelled {
            self.unanswered.lock().clone_from(&lines);
        }
        let text = if lines.is_empty() { "(no output)".to_owned() } else { lines.join("\n") };
        Ok(answer(result.ok, [ContentBlock::text(text)].into_iter().chain(images).collect()))
    }

    async fn edit_file(&self, arguments: JsonObject) -> Result<CallToolResult> {
        let request: EditRequest = serde_path_to_error::deserialize(serde_json::Value::from(arguments))?;
        // Only whoever started the server chooses these.
        let request =
            EditRequest { cwd: self.options.cwd.clone(), access: self.options.access, reader: None, ..request };
        let path = request.path.clone();
        let outcome = start(self.editor.run(request)).await??;
        let text = crate::code::report(&path, &outcome) + outcome.content.as_deref().unwrap_or_default();
        Ok(answer(outcome.written.or(outcome.ok) != Some(false), vec![ContentBlock::text(text)]))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        ServerConfig::new(capabilities).with_server_info(identity())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<Tool> = serde_json::from_str(include_str!("tools.json"))
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        // If the store cannot be read, the first cell says so.
        let globals = start(self.globals.context(self.options.globals.clone())).await.ok().and_then(Result::ok);
        let catalog = self.upstream.catalog().await;
        let warning = self.lacks_project.then(|| NO_PROJECT.to_owned());
        let additions = warning.into_iter().chain(catalog.summary(globals.map(|context| context.text)));
        let description = tools[0].description.get_or_insert_default().to_mut();
        description.extend(additions.filter(|text| !text.is_empty()).map(|text| format!("\n\n{text}")));
        Ok(ListToolsResult::with_all_items(tools))
    }

    /// A failure is a result, so that the model reads it.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        // Some models fill in every optional field.
        arguments.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
        let result = match &*request.name {
            name @ ("run_code" | "edit_run_code") => tokio::select! {
                result = self.run(name == "edit_run_code", arguments, &call) => result,
                never = report_progress(&call) => match never {},
            },
            "edit_file" => self.edit_file(arguments).await,
            other => return Err(ErrorData::invalid_params(format!("there is no tool named {other:?}"), None)),
        };
        Ok(result.unwrap_or_else(|error| answer(false, vec![ContentBlock::text(error.to_string())])).into())
    }
}
