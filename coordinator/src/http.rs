//! The read-only live page, and Prometheus metrics beside it.

use std::fmt::Write;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use eciton_proto::{StatusReply, Token};
use tokio_util::sync::CancellationToken;

use crate::Coordinator;

/// Renders the page. It may block.
pub type Render = Arc<dyn Fn(&StatusReply) -> Result<String, String> + Send + Sync>;

/// How the work has ended, once it has.
#[derive(Clone, Default)]
pub struct Ending {
    /// The finished work's last status, which outlives the coordinator.
    status: Arc<OnceLock<StatusReply>>,
    known: CancellationToken,
    closing: CancellationToken,
}

impl Ending {
    /// Answers the pages that wait for the end, with the finished report.
    pub fn finish(&self, status: StatusReply) {
        self.status.get_or_init(|| status);
        self.known.cancel();
    }

    /// Turns away the pages that still wait, and makes [`serve`] return once its answers are sent.
    pub fn close(&self) {
        self.known.cancel();
        self.closing.cancel();
    }
}

#[derive(Clone)]
pub(crate) struct Site {
    coordinator: Coordinator,
    render: Render,
    ending: Ending,
}

/// Who may see the page and the metrics.
#[derive(Clone)]
pub struct Guard {
    /// A browser gives it as the password, and Prometheus as a bearer token.
    pub token: Token,
    /// Under `/KEY/`, no token is asked for.
    pub key: Option<Token>,
}

pub async fn serve(
    listener: impl axum::serve::Listener<Addr = SocketAddr>,
    coordinator: Coordinator,
    guard: Guard,
    render: Render,
    ending: Ending,
) -> std::io::Result<()> {
    let under = |folder: &str| {
        Router::new()
            .route(&format!("{folder}/"), get(page))
            .route(&format!("{folder}/end"), get(end))
            .route(&format!("{folder}/metrics"), get(metrics))
    };
    let router = under("")
        .merge(under("/{key}"))
        .layer(middleware::from_fn_with_state(guard, admit))
        .with_state(Site { coordinator, render, ending: ending.clone() });
    axum::serve(listener, router).with_graceful_shutdown(ending.closing.cancelled_owned()).await
}

fn secret(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, credentials) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(credentials.into());
    }
    BASE64_STANDARD.decode(credentials).ok()?.splitn(2, |&byte| byte == b':').nth(1).map(Vec::from)
}

async fn admit(State(Guard { token, key }): State<Guard>, request: Request, next: Next) -> Response {
    let folder = request.uri().path().split('/').nth(1).unwrap_or_default();
    let has_key = key.is_some_and(|key| key.matches(folder.as_bytes()));
    if has_key || secret(request.headers()).is_some_and(|secret| token.matches(&secret)) {
        return next.run(request).await;
    }
    let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"Eciton\"")];
    let advice = "Open the address that the coordinator has printed, or give the cluster's token as the password.\n";
    (StatusCode::UNAUTHORIZED, challenge, advice).into_response()
}

type Page = Result<Html<String>, (StatusCode, String)>;

/// The live page keeps one request here open, so that it gets the finished report however soon the process exits.
async fn end(State(site): State<Site>) -> Page {
    site.ending.known.cancelled().await;
    match site.ending.status.get() {
        Some(_) => page(State(site)).await,
        None => Err((StatusCode::SERVICE_UNAVAILABLE, "The coordinator has stopped.\n".into())),
    }
}

async fn page(State(Site { coordinator, render, ending }): State<Site>) -> Page {
    let status = match ending.status.get() {
        Some(last) => last.clone(),
        None => coordinator.status().await,
    };
    let rendered =
        tokio::task::spawn_blocking(move || render(&status)).await.unwrap_or_else(|error| Err(error.to_string()));
    rendered.map(Html).map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause))
}

async fn metrics(State(Site { coordinator, .. }): State<Site>) -> impl IntoResponse {
    let status = coordinator.status().await;
    let threads =
        |count: fn(&eciton_proto::WorkerStatus) -> u32| f64::from(status.workers.iter().map(count).sum::<u32>());
    let mut text = String::new();
    for (name, help, value) in [
        ("runs", "Runs of the study.", status.runs as f64),
        ("runs_finished", "Runs that have finished.", status.finished as f64),
        ("runs_failed", "Runs that have failed.", status.failed as f64),
        ("runs_running", "Runs that are out on a lease.", status.running as f64),
        ("workers", "Connected workers.", status.workers.len() as f64),
        ("threads", "Threads of all workers.", threads(|worker| worker.threads)),
        ("threads_busy", "Threads that hold a lease.", threads(|worker| worker.busy)),
        ("done_ratio", "The estimated share of the work that is done.", status.share_done),
        ("time_left_seconds", "The estimated time left.", status.seconds_left.unwrap_or(f64::NAN)),
        ("leases_answered_total", "Leases that were answered.", status.leases_answered as f64),
        ("leases_lost_total", "Leases that were lost.", status.leases_lost as f64),
        ("cpu_seconds_total", "CPU time spent on runs.", status.cpu_seconds),
    ] {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(text, "# HELP eciton_{name} {help}\n# TYPE eciton_{name} {kind}\neciton_{name} {value}");
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
