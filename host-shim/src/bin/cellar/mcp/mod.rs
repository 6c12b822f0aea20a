//! `cellar mcp`: one session and the file editor, as the tools of an MCP server.

mod upstream;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cellar::{Access, Cell, CellResult, Cellar, EditRequest, Editor, Error, Limits, Options, Pending, Session};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::value::to_raw_value;
use tokio::sync::{Mutex, oneshot};

use self::upstream::Upstream;
use crate::serve::{params, wire};

/// What fits a model's context. The rest is cut out of the middle.
const MAX_OUTPUT_BYTES: usize = 100_000;
const PROGRESS_PERIOD: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    /// Keep state in this stored session
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// The workspace
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// What cells and the editor may do
    #[arg(long, value_name = "MODE", default_value = "workspace-write")]
    access: Access,
    /// A JSON file with `mcpServers`. Their tools are offered in cells as `tools.*`
    #[arg(long, value_name = "FILE")]
    servers: Option<PathBuf>,
}

pub fn serve(cellar: &Cellar, Arguments { session, cwd, access, servers }: Arguments) -> Result<ExitCode> {
    let servers = servers.as_deref().map(upstream::read).transpose()?.unwrap_or_default();
    if let Some(missing) = cwd.as_ref().filter(|folder| !folder.is_dir()) {
        bail!(Error::NoFolder(missing.clone()));
    }
    let (input, output) = wire::take_stdio()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        let upstream = Arc::new(Upstream::start(servers).await);
        let limits = Limits { output_bytes: MAX_OUTPUT_BYTES, ..Limits::default() };
        let server = Server {
            session: Mutex::new(session.map_or_else(|| cellar.scratch_session(), |name| cellar.session(name))),
            editor: cellar.editor(),
            options: Options { cwd, access, limits, tools: Some(upstream.clone()), ..Options::default() },
            upstream: upstream.clone(),
        };
        let ended = server.serve((tokio::fs::File::from(input), tokio::fs::File::from(output))).await?.waiting().await;
        upstream.stop().await;
        anyhow::Ok(ended?)
    });
    // A read of standard input cannot be interrupted.
    runtime.shutdown_background();
    served.map(|_| ExitCode::SUCCESS)
}

struct Server {
    /// Locked for a whole cell, so that a cancel stops no other.
    session: Mutex<Session>,
    editor: Editor,
    options: Options,
    upstream: Arc<Upstream>,
}

fn start<T: Send + 'static>(request: Pending<T>) -> oneshot::Receiver<cellar::Result<T>> {
    let (sender, receiver) = oneshot::channel();
    request.then(|result| drop(sender.send(result)));
    receiver
}

fn answer(is_fine: bool, content: Vec<ContentBlock>) -> CallToolResult {
    if is_fine { CallToolResult::success(content) } else { CallToolResult::error(content) }
}

impl Server {
    async fn run(
        &self,
        is_edit: bool,
        arguments: JsonObject,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResult> {
        let session = self.session.lock().await;
        if call.ct.is_cancelled() {
            bail!("the call was cancelled");
        }
        let cell = |code: &str| Cell { options: self.options.clone(), ..Cell::new(code) };
        let mut running =
            if is_edit {
                let [literal, regex] =
                    ["edits", "regex_edits"].map(|name| arguments.get(name).and_then(|list| to_raw_value(list).ok()));
                start(session.edit(params::cell_edits(literal.as_deref(), regex.as_deref())?, None, cell("")))
            } else {
                start(session.run(cell(
                    arguments.get("code").and_then(|code| code.as_str()).context("`code` must be a string")?,
                )))
            };
        let mut seconds = 0.0;
        let result = loop {
            tokio::select! {
                result = &mut running => break result,
                () = call.ct.cancelled() => {
                    session.cancel();
                    break running.await;
                }
                () = tokio::time::sleep(PROGRESS_PERIOD) => seconds += PROGRESS_PERIOD.as_secs_f64(),
            }
            if let Some(token) = call.meta.get_progress_token() {
                let _ = call.peer.notify_progress(ProgressNotificationParam::new(token, seconds)).await;
            }
        };
        let images = self.upstream.end_cell();
        let result: CellResult = result??;
        let lines: Vec<_> = result.logs.iter().cloned().chain(crate::run::shown(&result, str::to_owned)).collect();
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
        ServerConfig::new(capabilities).with_server_info(Implementation::new("cellar", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<Tool> = serde_json::from_str(include_str!("tools.json"))
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        tools[0].description.get_or_insert_default().to_mut().push_str(&self.upstream.summary());
        Ok(ListToolsResult::with_all_items(tools))
    }

    /// A failure is a result, so that the model reads it.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let result = match &*request.name {
            "run_code" => self.run(false, arguments, call).await,
            "edit_run_code" => self.run(true, arguments, call).await,
            "edit_file" => self.edit_file(arguments).await,
            other => return Err(ErrorData::invalid_params(format!("there is no tool named {other:?}"), None)),
        };
        Ok(result.unwrap_or_else(|error| answer(false, vec![ContentBlock::text(error.to_string())])).into())
    }
}
