//! The user's other MCP servers, whose tools cells call.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cellar::{Reply, Tool, Tools};
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, JsonObject};
use rmcp::service::RunningService;
use rmcp::transport::{TokioChildProcess, which_command};
use rmcp::{Peer, RoleClient, ServiceExt};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::runtime::Handle;

use crate::Usage;

const START_TIME: Duration = Duration::from_secs(30);
const MAX_IMAGES: usize = 8;
/// Set for the servers that Cellar starts. A client's own file lists Cellar too, which must not start them all again.
const NESTED: &str = "CELLAR_MCP_NESTED";

#[derive(Deserialize)]
pub struct Launch {
    command: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    disabled: bool,
}

pub fn read(path: &Path) -> Result<BTreeMap<String, Launch>, Usage> {
    #[derive(Deserialize)]
    struct File {
        #[serde(rename = "mcpServers")]
        servers: BTreeMap<String, Launch>,
    }
    if std::env::var_os(NESTED).is_some() {
        return Err(Usage("Cellar is not started as one of its own servers".to_owned()));
    }
    let text = crate::run::read_text(path)?;
    let file =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')));
    file.map(|file: File| file.servers).map_err(|error| Usage(format!("in {}: {error}", path.display())))
}

struct Server {
    name: String,
    launch: Launch,
    running: tokio::sync::Mutex<Option<RunningService<RoleClient, ()>>>,
}

impl Server {
    /// Starts the server if it is not running, also after it has died.
    async fn peer(&self) -> Result<Peer<RoleClient>> {
        let mut running = self.running.lock().await;
        if let Some(service) = running.as_ref().filter(|service| !service.is_transport_closed()) {
            return Ok(service.peer().clone());
        }
        let program = self
            .launch
            .command
            .as_deref()
            .context("it has no `command`, and only servers on standard input and output are supported")?;
        let mut command = which_command(program).with_context(|| format!("cannot find {program}"))?;
        command.args(&self.launch.args).envs(&self.launch.env).env(NESTED, "1");
        command.current_dir(self.launch.cwd.as_deref().unwrap_or(".".as_ref()));
        let service = tokio::time::timeout(START_TIME, ().serve(TokioChildProcess::new(command)?))
            .await
            .context("it did not answer")??;
        Ok(running.insert(service).peer().clone())
    }

    async fn call(&self, tool: String, arguments: JsonObject) -> Result<CallToolResult> {
        Ok(self.peer().await?.call_tool(CallToolRequestParams::new(tool).with_arguments(arguments)).await?)
    }
}

pub struct Upstream {
    tools: Vec<Tool>,
    /// For each tool, its server and its name there.
    routes: Vec<(Arc<Server>, String)>,
    servers: Vec<Arc<Server>>,
    failures: Vec<String>,
    /// What the running cell's calls have returned. The client's model is shown them.
    images: Arc<parking_lot::Mutex<Vec<ContentBlock>>>,
    runtime: Handle,
}

impl Upstream {
    /// A server that does not start is left out, and the model is told.
    pub async fn start(launches: BTreeMap<String, Launch>) -> Self {
        let enabled = launches.into_iter().filter(|(_, launch)| !launch.disabled);
        let servers: Vec<_> =
            enabled.map(|(name, launch)| Arc::new(Server { name, launch, running: None.into() })).collect();
        let list = |server: Arc<Server>| async move {
            let peer = server.peer().await?;
            anyhow::Ok(
                tokio::time::timeout(START_TIME, peer.list_all_tools())
                    .await
                    .context("it did not list its tools")??,
            )
        };
        let listings: Vec<_> = servers.iter().cloned().map(list).map(tokio::spawn).collect();
        let (mut found, mut failures) = (Vec::new(), Vec::new());
        for (server, listing) in servers.iter().zip(listings) {
            match listing.await.unwrap_or_else(|error| Err(error.into())) {
                Ok(tools) => found.extend(tools.into_iter().map(|tool| (server.clone(), tool))),
                Err(error) => failures.push(format!("The server {} is not available: {error:#}.", server.name)),
            }
        }
        failures.iter().for_each(|failure| eprintln!("cellar: {failure}"));
        let describe = |(server, tool): &(Arc<Server>, rmcp::model::Tool)| {
            let clashes = found.iter().filter(|(_, other)| other.name == tool.name).count() > 1;
            Tool {
                name: if clashes { format!("{}__{}", server.name, tool.name) } else { tool.name.to_string() },
                description: tool.description.as_deref().map(str::to_owned),
                parameters: to_raw_value(&tool.input_schema).ok(),
                returns: tool.output_schema.as_ref().and_then(|schema| to_raw_value(schema).ok()),
            }
        };
        let tools = found.iter().map(describe).collect();
        let routes = found.into_iter().map(|(server, tool)| (server, tool.name.into_owned())).collect();
        Self { tools, routes, servers, failures, images: Arc::default(), runtime: Handle::current() }
    }

    /// What the description of `run_code` adds.
    pub fn summary(&self) -> String {
        let names = self.tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(", ");
        let offer = format!(
            "Call these tools as `await tools.name(args)`: {names}. `await capabilities.search({{ query }})` gives their schemas."
        );
        (!names.is_empty())
            .then_some(&offer)
            .into_iter()
            .chain(&self.failures)
            .map(|sentence| format!(" {sentence}"))
            .collect()
    }

    pub fn end_cell(&self) -> Vec<ContentBlock> {
        std::mem::take(&mut self.images.lock())
    }

    pub async fn stop(&self) {
        for server in &self.servers {
            if let Some(service) = server.running.lock().await.take() {
                let _ = service.cancel().await;
            }
        }
    }
}

/// Structured content if there is any, or else the text if there is nothing but text, or else all blocks.
fn value_of(result: &CallToolResult) -> Result<Box<RawValue>> {
    let texts: Vec<_> = result.content.iter().filter_map(|block| Some(&*block.as_text()?.text)).collect();
    Ok(match &result.structured_content {
        _ if result.is_error == Some(true) => bail!(texts.join("\n")),
        Some(value) => to_raw_value(value),
        None if texts.len() == result.content.len() => to_raw_value(&texts.join("\n")),
        None => to_raw_value(&result.content),
    }?)
}

impl Tools for Upstream {
    fn list(&self) -> &[Tool] {
        &self.tools
    }

    fn call(&self, name: &str, arguments: &RawValue, reply: Reply) {
        let Some((server, tool)) =
            self.tools.iter().position(|tool| tool.name == name).map(|index| self.routes[index].clone())
        else {
            return;
        };
        let Ok(arguments) = serde_json::from_str(arguments.get()) else {
            return reply.send(Err("the argument must be an object".to_owned()));
        };
        let images = self.images.clone();
        self.runtime.spawn(async move {
            let result =
                server.call(tool, arguments).await.with_context(|| format!("the server {} failed", server.name));
            let mut images = images.lock();
            images.extend(
                result.iter().flat_map(|result| &result.content).filter(|block| block.as_image().is_some()).cloned(),
            );
            images.truncate(MAX_IMAGES);
            reply.send(result.and_then(|result| value_of(&result)).map_err(|error| format!("{error:#}")));
        });
    }
}
