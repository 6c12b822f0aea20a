//! The tools of the user's other MCP servers, as cells call them.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cellar::{Reply, Tool, Tools};
use parking_lot::Mutex;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock};
use serde_json::value::{RawValue, to_raw_value};
use tokio::runtime::Handle;
use tokio::task::JoinSet;

use super::declarations;
use super::servers::Server;

const MAX_IMAGES: usize = 8;
/// In base64. A client may hang up on a message of 10 MB.
const MAX_IMAGE_BYTES: usize = 4_000_000;
/// Those that models take.
const IMAGE_TYPES: [&str; 4] = ["image/gif", "image/jpeg", "image/png", "image/webp"];

/// A server's tools, or why it has none.
type Listing = Result<Vec<rmcp::model::Tool>, String>;

pub struct Upstream {
    servers: Vec<Arc<Server>>,
    catalog: tokio::sync::Mutex<Option<Arc<Catalog>>>,
}

pub struct Catalog {
    listings: Vec<Listing>,
    tools: Vec<Tool>,
    /// For each tool, its server and its name there.
    routes: Vec<(Arc<Server>, String)>,
}

impl Upstream {
    pub fn new(servers: Vec<Arc<Server>>) -> Self {
        Self { servers, catalog: None.into() }
    }

    /// Starts the servers the first time, and later asks again those whose tools have changed.
    pub async fn catalog(&self) -> Arc<Catalog> {
        let mut catalog = self.catalog.lock().await;
        if let Some(known) = catalog.as_ref().filter(|_| !self.servers.iter().any(|server| server.has_changed())) {
            return known.clone();
        }
        let ask = |(index, server): (usize, &Arc<Server>)| {
            let known = catalog.as_ref().filter(|_| !server.has_changed()).map(|known| known.listings[index].clone());
            let server = server.clone();
            tokio::spawn(async move {
                if let Some(known) = known {
                    return known;
                }
                let listing = server.clone().tools().await;
                let listing =
                    listing.map_err(|error| format!("The server {} is not available: {error:#}.", server.name));
                listing.inspect_err(|failure| eprintln!("cellar: {failure}"))
            })
        };
        let mut listings = Vec::new();
        for asking in Vec::from_iter(self.servers.iter().enumerate().map(ask)) {
            listings.push(asking.await.unwrap_or_else(|error| Err(error.to_string())));
        }
        catalog.insert(Arc::new(Catalog::new(&self.servers, listings))).clone()
    }

    pub async fn stop(&self) {
        JoinSet::from_iter(self.servers.iter().cloned().map(Server::stop)).join_all().await;
    }
}

impl Catalog {
    fn new(servers: &[Arc<Server>], listings: Vec<Listing>) -> Self {
        let found: Vec<_> = (servers.iter().zip(&listings))
            .flat_map(|(server, listing)| listing.iter().flatten().map(move |tool| (server, tool)))
            .collect();
        let mut taken: HashSet<_> = found.iter().map(|(_, tool)| tool.name.to_string()).collect();
        let describe = |(server, tool): &(&Arc<Server>, &rmcp::model::Tool)| {
            let mut name = tool.name.to_string();
            if found.iter().filter(|(_, other)| other.name == tool.name).count() > 1 {
                name = format!("{}__{name}", server.name);
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
            }
            Tool {
                name,
                description: tool.description.as_deref().map(str::to_owned),
                parameters: to_raw_value(&tool.input_schema).ok(),
                returns: tool.output_schema.as_ref().and_then(|schema| to_raw_value(schema).ok()),
            }
        };
        let tools = found.iter().map(describe).collect();
        let routes = found.into_iter().map(|(server, tool)| (server.clone(), tool.name.to_string())).collect();
        Self { listings, tools, routes }
    }

    /// The paragraphs that the description of `run_code` adds. Some clients show only its start.
    pub fn summary(&self, globals: Option<String>) -> impl Iterator<Item = String> {
        let failures = self.listings.iter().filter_map(|listing| listing.as_ref().err().cloned());
        let tools = Some(&self.tools[..]).filter(|tools| !tools.is_empty());
        failures.chain(tools.map(declarations::introduce)).chain(globals).chain(tools.map(declarations::declare_all))
    }
}

/// One cell's calls.
pub struct Calls {
    catalog: Arc<Catalog>,
    open: Mutex<JoinSet<()>>,
    /// What they have returned, which the client's model is shown.
    images: Arc<Mutex<Vec<ContentBlock>>>,
    runtime: Handle,
}

impl Calls {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { catalog, open: Mutex::default(), images: Arc::default(), runtime: Handle::current() }
    }

    /// Cancels those that are still open, and gives the images.
    pub fn end(&self) -> Vec<ContentBlock> {
        self.open.lock().abort_all();
        std::mem::take(&mut self.images.lock())
    }
}

fn keep_image(block: &ContentBlock, kept: &mut Vec<ContentBlock>) {
    let bytes: usize =
        kept.iter().chain([block]).filter_map(ContentBlock::as_image).map(|image| image.data.len()).sum();
    let is_image = block.as_image().is_some_and(|image| IMAGE_TYPES.contains(&&*image.mime_type));
    if is_image && kept.len() < MAX_IMAGES && bytes <= MAX_IMAGE_BYTES {
        kept.push(block.clone());
    }
}

/// Structured content if there is any, or else the text if there is nothing but text, or else all blocks.
fn value_of(result: &CallToolResult) -> Result<Box<RawValue>> {
    let texts: Vec<_> = result.content.iter().filter_map(|block| Some(&*block.as_text()?.text)).collect();
    let value = match &result.structured_content {
        Some(value) if !value.is_null() || texts.is_empty() => to_raw_value(value),
        _ if texts.len() == result.content.len() => to_raw_value(&texts.join("\n")),
        _ => to_raw_value(&result.content),
    }?;
    if result.is_error == Some(true) {
        bail!(if texts.is_empty() { value.to_string() } else { texts.join("\n",) });
    }
    Ok(value)
}

impl Tools for Calls {
    fn list(&self) -> &[Tool] {
        &self.catalog.tools
    }

    fn call(&self, name: &str, arguments: &RawValue, reply: Reply) {
        let Some(index) = self.list().iter().position(|tool| tool.name == name) else { return };
        let Ok(arguments) = serde_json::from_str(arguments.get()) else {
            return reply.send(Err("the argument must be an object".to_owned()));
        };
        let ((server, tool), images) = (self.catalog.routes[index].clone(), self.images.clone());
        let call = async move {
            let request = CallToolRequestParams::new(tool).with_arguments(arguments);
            let result = async { anyhow::Ok(server.peer().await?.call_tool(request).await?) }.await;
            let result = result.with_context(|| format!("the server {} failed", server.name));
            result.iter().flat_map(|result| &result.content).for_each(|block| keep_image(block, &mut images.lock()));
            reply.send(result.and_then(|result| value_of(&result)).map_err(|error| format!("{error:#}")));
        };
        let mut open = self.open.lock();
        while open.try_join_next().is_some() {}
        open.spawn_on(call, &self.runtime);
    }
}
