//! The user's other MCP servers, as processes.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rmcp::model::{ClientConfig, ProtocolVersion};
use rmcp::service::{NotificationContext, RunningService};
use rmcp::{ClientHandler, Peer, RoleClient, ServiceExt};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::launch::Launch;
use super::pipes::{Input, transport};

/// Under the 30 seconds that many clients wait for a list of tools.
const START_TIME: Duration = Duration::from_secs(20);
const STOP_TIME: Duration = Duration::from_millis(500);

/// Whether a server has said that its tools have changed.
#[derive(Clone, Default)]
struct Changes(Arc<AtomicBool>);

impl ClientHandler for Changes {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(Default::default(), super::identity())
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.store(true, SeqCst);
    }
}

/// Dropping it ends the server, and all that the server has started.
struct Process {
    child: Child,
    #[cfg(unix)]
    _undertaker: Child,
}

impl Process {
    /// A small shell ends the group as MCP asks, once its own input closes. So it works after `kill -9` too.
    #[cfg(unix)]
    fn start(mut command: Command) -> Result<Self> {
        const SCRIPT: &str = r#"read -r _
            for signal in TERM KILL; do
                for _ in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 -- "-$0" || exit; sleep 0.2; done
                kill -s $signal -- "-$0"
            done"#;
        let child = command.process_group(0).spawn()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, &child.id().context("it ended")?.to_string()]).current_dir("/").process_group(0);
        Ok(Self {
            child,
            _undertaker: shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
        })
    }

    #[cfg(windows)]
    fn start(mut command: Command) -> Result<Self> {
        Ok(Self { child: command.kill_on_drop(true).spawn()? })
    }
}

pub struct Server {
    pub name: String,
    launch: Launch,
    running: Mutex<Option<(RunningService<RoleClient, Changes>, Process)>>,
    has_changed: Changes,
}

impl Server {
    pub fn new((name, launch): (String, Launch)) -> Arc<Self> {
        Arc::new(Self { name, launch, running: Mutex::default(), has_changed: Changes::default() })
    }

    /// Starts the server if it is not running, also after it has died.
    pub async fn peer(&self) -> Result<Peer<RoleClient>> {
        let mut running = self.running.lock().await;
        if let Some((service, _)) = running.as_ref().filter(|(service, _)| !service.is_transport_closed()) {
            return Ok(service.peer().clone());
        }
        let (mut command, (output, its_end)) = (self.launch.command()?, std::io::pipe()?);
        command.stdin(Stdio::piped()).stdout(its_end);
        let mut process = Process::start(command)?;
        let pipes = transport(Input::new(output, || ())?, process.child.stdin.take().context("it has no input")?);
        match timeout(START_TIME, self.has_changed.clone().serve(pipes)).await.context("it did not answer")? {
            Ok(service) => Ok(running.insert((service, process)).0.peer().clone()),
            Err(error) => match timeout(STOP_TIME, process.child.wait()).await {
                Ok(Ok(status)) if !status.success() => bail!("it ended ({status})"),
                _ => bail!(error),
            },
        }
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.0.load(SeqCst)
    }

    pub async fn tools(self: Arc<Self>) -> Result<Vec<rmcp::model::Tool>> {
        let list = async {
            let peer = self.peer().await?;
            self.has_changed.0.store(false, SeqCst);
            let has_tools = peer.peer_info().is_none_or(|info| info.capabilities.tools.is_some());
            let tools = if has_tools { peer.list_all_tools().await? } else { Vec::new() };
            Ok(tools.into_iter().filter(|tool| self.launch.offers(&tool.name)).collect())
        };
        timeout(START_TIME, list).await.context("it did not answer")?
    }

    /// Closes its input, and gives it a moment to end by itself.
    pub async fn stop(self: Arc<Self>) {
        let end = async {
            if let Some((service, mut process)) = self.running.lock().await.take() {
                let _ = service.cancel().await;
                let _ = process.child.wait().await;
            }
        };
        let _ = timeout(STOP_TIME, end).await;
    }
}
