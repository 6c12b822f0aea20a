//! The `http` interface.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use ureq::config::{AutoHeaderValue, Config};
use ureq::http::HeaderValue;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, AsSendBody, Error, Proxy};

use super::Host;
use super::channels::{Outlet, background};
use super::os_error::{Refusable, numbered};
use crate::guest::imports::channels::Response;
use crate::guest::imports::http::{self, Request};
use crate::guest::{Effect, Handle, Message, OsError};

/// The system's certificates, and those that Node would add.
fn trusted_roots() -> RootCerts {
    let extra = std::env::var_os("NODE_EXTRA_CA_CERTS").and_then(|file| std::fs::read(file).ok());
    let Some(pem) = extra else { return RootCerts::PlatformVerifier };
    let system = rustls_native_certs::load_native_certs().certs;
    let added =
        parse_pem(&pem).filter_map(|item| if let Ok(PemItem::Certificate(root)) = item { Some(root) } else { None });
    system.iter().map(|root| Certificate::from_der(root).to_owned()).chain(added).into()
}

/// With the timeouts of Node's `fetch`.
static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    #[expect(deprecated, reason = "the provider that replaces it needs CMake to build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(trusted_roots()).unversioned_rustls_crypto_provider(crypto).build();
    Agent::config_builder()
        .tls_config(tls)
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .allow_non_standard_methods(true)
        .user_agent(AutoHeaderValue::None)
        .accept(AutoHeaderValue::None)
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_per_read(Some(Duration::from_secs(300)))
        .build()
});

/// Only a whole agent can be interrupted, so each request has one to itself. These keep connections open.
static IDLE_AGENTS: Mutex<Vec<Agent>> = Mutex::new(Vec::new());
const MAX_IDLE_AGENTS: usize = 64;

/// The agent of a request that has not ended.
#[derive(Clone)]
pub struct Loan(Arc<Mutex<Option<Agent>>>);

impl Loan {
    fn give_back(&self) {
        let mut idle = IDLE_AGENTS.lock();
        let agent = self.0.lock().take().filter(|_| idle.len() < MAX_IDLE_AGENTS);
        idle.extend(agent);
    }

    /// Closes the connection, which also ends the thread that is blocked on it.
    pub fn interrupt(&self) {
        self.0.lock().take().into_iter().for_each(Agent::shutdown);
    }
}

fn describe(error: Error) -> OsError {
    let named = |code: &str, description: String| OsError { code: code.to_owned(), description, ..numbered(libc::EIO) };
    match error {
        Error::Io(error) if error.raw_os_error().is_some() => error.into(),
        Error::Io(error) if error.to_string().contains("lookup") => named("ENOTFOUND", error.to_string()),
        Error::HostNotFound => named("ENOTFOUND", error.to_string()),
        Error::ConnectionFailed => numbered(libc::ECONNREFUSED),
        Error::Timeout(_) => numbered(libc::ETIMEDOUT),
        error => named("EPROTO", error.to_string()),
    }
}

fn send(
    agent: &Agent,
    request: ureq::http::Request<impl AsSendBody>,
    proxy: Option<Proxy>,
) -> Result<ureq::http::Response<ureq::Body>, Error> {
    agent.run(agent.configure_request(request).proxy(proxy).build())
}

fn exchange(
    Request { method, url, headers, body, proxy }: Request,
    agent: &Agent,
    outlet: &Outlet,
) -> Result<(), Error> {
    let mut request = ureq::http::Request::builder().method(&*method).uri(url);
    for (name, value) in headers {
        let latin1: Vec<u8> = value.chars().map(|c| c as u8).collect();
        request = request.header(name, HeaderValue::from_bytes(&latin1).map_err(ureq::http::Error::from)?);
    }
    let proxy = proxy.as_deref().map(Proxy::new).transpose()?;
    let response = match body {
        Some(body) => send(agent, request.body(body)?, proxy),
        None => send(agent, request.body(())?, proxy),
    }?;
    let text = |value: &HeaderValue| value.as_bytes().iter().copied().map(char::from).collect();
    let headers = response.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect();
    outlet.post(Message::Response(Response { status: response.status().as_u16(), headers }));
    Ok(outlet.pump(1, response.into_body().into_reader())?)
}

impl http::Host for Host {
    fn start(&mut self, request: Request) -> Refusable<Handle> {
        self.policy.check_read()?;
        // A query may hold a secret.
        self.effects.note(Effect::Command(format!(
            "{} {}",
            request.method,
            request.url.split('?').next().unwrap_or_default()
        )));
        let agent = IDLE_AGENTS.lock().pop().unwrap_or_else(|| CONFIG.new_agent());
        let (mut channel, loan) = (self.new_channel(), Loan(Arc::new(Mutex::new(Some(agent.clone())))));
        channel.request = Some(loan.clone());
        let outlet = channel.outlet.clone();
        background(move || {
            let ended = exchange(request, &agent, &outlet);
            loan.give_back();
            outlet.post(ended.map_or_else(|error| Message::Failure(describe(error)), |()| Message::End(1)));
        })?;
        Ok(self.handles.add_channel(channel))
    }
}
