//! The user's other MCP servers, as processes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::{Context, Result};
use rmcp::service::{NotificationContext, RunningService};
use rmcp::transport::which_command;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceExt};
use serde::Deserialize;
use tokio::process::Child;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::pipes::Input;
use crate::Usage;

/// Under the 30 seconds that many clients wait for a list of tools.
const START_TIME: Duration = Duration::from_secs(20);
const STOP_TIME: Duration = Duration::from_millis(500);
/// Set for the servers that Cellar starts. A client's own file lists Cellar too, which must not start them all again.
const NESTED: &str = "CELLAR_MCP_NESTED";

#[derive(Deserialize)]
struct Launch {
    command: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    disabled: bool,
}

pub fn read(path: &Path) -> Result<Vec<Arc<Server>>, Usage> {
    #[derive(Deserialize)]
    struct File {
        #[serde(rename = "mcpServers")]
        servers: BTreeMap<String, Launch>,
    }
    if std::env::var_os(NESTED).is_some() {
        return Err(Usage("Cellar is not started as one of its own servers".to_owned()));
    }
    let text = crate::run::read_text(path)?;
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let broken = |error: &dyn std::fmt::Display| Usage(format!("in {}: {error}", path.display()));
    let File { servers } = serde_path_to_error::deserialize(&mut json).map_err(|error| broken(&error))?;
    json.end().map_err(|error| broken(&error))?;
    let make =
        |(name, launch)| Arc::new(Server { name, launch, running: Mutex::default(), has_changed: Changes::default() });
    Ok(servers.into_iter().filter(|(_, launch)| !launch.disabled).map(make).collect())
}

/// Whether a server has said that its tools have changed.
#[derive(Clone, Default)]
struct Changes(Arc<AtomicBool>);

impl ClientHandler for Changes {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.store(true, SeqCst);
    }
}

pub struct Server {
    pub name: String,
    launch: Launch,
    running: Mutex<Option<(RunningService<RoleClient, Changes>, Child)>>,
    has_changed: Changes,
}

impl Server {
    /// Starts the server if it is not running, also after it has died.
    pub async fn peer(&self) -> Result<Peer<RoleClient>> {
        let mut running = self.running.lock().await;
        if let Some((service, _)) = running.as_ref().filter(|(service, _)| !service.is_transport_closed()) {
            return Ok(service.peer().clone());
        }
        let Launch { command, args, env, cwd, .. } = &self.launch;
        let program = command
            .as_deref()
            .context("it has no `command`, and only servers on standard input and output are supported")?;
        let (output, its_end) = std::io::pipe()?;
        let mut child = (which_command(program).with_context(|| format!("cannot find {program}"))?)
            .args(args)
            .envs(env)
            .env(NESTED, "1")
            .current_dir(cwd.as_deref().unwrap_or(".".as_ref()))
            .stdin(Stdio::piped())
            .stdout(its_end)
            .kill_on_drop(true)
            .spawn()?;
        let pipes = (Input::new(output, || ())?, child.stdin.take().context("it has no input")?);
        let service =
            timeout(START_TIME, self.has_changed.clone().serve(pipes)).await.context("it did not answer")??;
        Ok(running.insert((service, child)).0.peer().clone())
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.0.load(SeqCst)
    }

    pub async fn tools(self: Arc<Self>) -> Result<Vec<rmcp::model::Tool>> {
        let list = async {
            let peer = self.peer().await?;
            self.has_changed.0.store(false, SeqCst);
            Ok(peer.list_all_tools().await?)
        };
        timeout(START_TIME, list).await.context("it did not answer")?
    }

    /// Closes its input, and kills it if it does not end by itself.
    pub async fn stop(self: Arc<Self>) {
        let end = async {
            if let Some((service, mut child)) = self.running.lock().await.take() {
                let _ = service.cancel().await;
                let _ = child.wait().await;
            }
        };
        let _ = timeout(STOP_TIME, end).await;
    }
}
