//! The file that lists the user's other MCP servers, and the command of each.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tokio::process::Command;

use crate::Usage;

/// Set for the servers that Cellar starts. A client's own file lists Cellar too, which must not start them all again.
const NESTED: &str = "CELLAR_MCP_NESTED";
/// What a program needs to run at all. The rest of the environment may hold other servers' keys.
const INHERITED: &str = "HOME LOGNAME PATH SHELL TERM USER LANG LC_ALL TZ TMPDIR HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY \
    NODE_EXTRA_CA_CERTS SSL_CERT_FILE APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE \
    PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    command: Option<String>,
    args: Option<Vec<String>>,
    env: Option<BTreeMap<String, Value>>,
    cwd: Option<String>,
    disabled: bool,
    enabled: Option<bool>,
    #[serde(alias = "excludeTools")]
    disabled_tools: Vec<String>,
    include_tools: Option<Vec<String>>,
    #[serde(skip)]
    workspace: PathBuf,
}

/// The entries that are switched on, by name.
pub fn read(path: &Path, workspace: &Path) -> Result<Vec<(String, Launch)>, Usage> {
    #[derive(Deserialize)]
    struct File {
        #[serde(rename = "mcpServers", alias = "servers")]
        servers: BTreeMap<String, Launch>,
    }
    if env::var_os(NESTED).is_some() {
        return Err(Usage("Cellar is not started as one of its own servers".to_owned()));
    }
    let text = crate::console::read_text(path)?;
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let broken = |error: &dyn std::fmt::Display| Usage(format!("in {}: {error}", path.display()));
    let File { servers } = serde_path_to_error::deserialize(&mut json).map_err(|error| broken(&error))?;
    json.end().map_err(|error| broken(&error))?;
    let enabled = servers.into_iter().filter(|(_, launch)| !launch.disabled && launch.enabled != Some(false));
    Ok(enabled.map(|(name, launch)| (name, Launch { workspace: workspace.to_owned(), ..launch })).collect())
}

impl Launch {
    pub fn offers(&self, tool: &str) -> bool {
        let lists = |names: &Vec<String>| names.iter().any(|name| name == tool);
        !lists(&self.disabled_tools) && self.include_tools.as_ref().is_none_or(lists)
    }

    pub fn command(&self) -> Result<Command> {
        let program = self.command.as_deref();
        let program =
            program.context("it has no `command`, and only servers on standard input and output are supported")?;
        let (program, folder) =
            (self.expand(program)?, self.workspace.join(self.expand(self.cwd.as_deref().unwrap_or("."))?));
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let is_inherited = |name: &str| INHERITED.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        let mut variables: Vec<_> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)).collect();
        for (name, value) in self.env.iter().flatten() {
            let value = value.as_str().map_or_else(|| Ok(value.to_string()), |text| self.expand(text))?;
            variables.push((name.into(), value.into()));
        }
        let search = variables.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
        let mut command =
            Command::new(which::which_in(&program, search, &folder).with_context(|| format!("cannot find {program}"))?);
        for argument in self.args.iter().flatten() {
            command.arg(self.expand(argument)?);
        }
        command.env_clear().envs(variables).env(NESTED, "1").current_dir(folder);
        Ok(command)
    }

    /// Replaces `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${workspaceFolder}`, as clients do.
    fn expand(&self, text: &str) -> Result<String> {
        let parts = text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        let Some((before, (inside, after))) = parts else { return Ok(text.to_owned()) };
        let inside = inside.strip_prefix("env:").unwrap_or(inside);
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        let value = match name {
            "workspaceFolder" => Some(self.workspace.to_string_lossy().into_owned()),
            _ => env::var(name).ok().or(default.map(str::to_owned)),
        };
        Ok(format!("{before}{}{}", value.with_context(|| format!("${{{name}}} is not set"))?, self.expand(after)?))
    }
}
