//! The read-only live page, and Prometheus metrics beside it.
//!
//! An open page asks for `progress` each second, and for the `report` when that has a new edition. Both are answered at
//! once, since a browser has only six connections for all its tabs.

mod editions;
mod ending;
mod guard;
mod metrics;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Router, middleware};
use eciton_proto::StatusReply;
use serde_json::json;
use tokio::task::JoinHandle;

use crate::Coordinator;
pub use editions::Pages;
use editions::{Edition, Editions};
pub use ending::Ending;
pub use guard::Guard;

#[derive(Clone)]
struct Site {
    coordinator: Coordinator,
    editions: Arc<Editions>,
    ending: Ending,
}

/// Serves until the ending is closed.
pub fn serve(
    listener: impl axum::serve::Listener<Addr = SocketAddr>,
    coordinator: Coordinator,
    guard: Guard,
    pages: Box<dyn Pages>,
) -> (Ending, JoinHandle<std::io::Result<()>>) {
    let under = |folder: &str| {
        Router::new()
            .route(&format!("{folder}/"), get(page))
            .route(&format!("{folder}/report"), get(report))
            .route(&format!("{folder}/progress"), get(progress))
            .route(&format!("{folder}/metrics"), get(async |site: State<Site>| metrics::of(&site.status().await)))
    };
    let ending = Ending::new();
    let router = under("")
        .merge(under("/{key}"))
        .layer(middleware::from_fn_with_state(guard, guard::admit))
        .with_state(Site { coordinator, editions: Editions::new(pages), ending: ending.clone() });
    let server = axum::serve(listener, router).with_graceful_shutdown(ending.closing.clone().cancelled_owned());
    (ending, tokio::spawn(server.into_future()))
}

type Page = Result<Html<String>, (StatusCode, String)>;

impl Site {
    fn has_ended(&self) -> bool {
        self.ending.status.get().is_some()
    }

    async fn status(&self) -> StatusReply {
        match self.ending.status.get() {
            Some(last) => last.clone(),
            None => self.coordinator.status().await,
        }
    }

    async fn show(&self, edition: Option<Arc<Edition>>) -> Page {
        let edition = edition.ok_or((StatusCode::SERVICE_UNAVAILABLE, "The report is being rendered.\n".into()))?;
        let [before, after] =
            edition.parts.as_ref().map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause.clone()))?;
        Ok(Html(format!("{before}{}{after}", self.editions.pages.progress(&self.status().await))))
    }
}

async fn page(State(site): State<Site>) -> Page {
    site.show(site.editions.current(site.has_ended()).await).await
}

async fn report(State(site): State<Site>) -> Page {
    site.show(site.editions.newest(site.has_ended())).await
}

/// A page says who it is, and which edition it shows.
async fn progress(State(site): State<Site>, RawQuery(query): RawQuery) -> impl IntoResponse {
    let said = |key: &str| query.as_deref()?.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
    let newest = site.editions.newest(site.has_ended());
    if let Some(viewer) = said("viewer").and_then(|viewer| viewer.parse().ok()) {
        site.ending
            .hear(viewer, newest.as_ref().is_some_and(|own| own.is_last() && said("edition") == Some(&own.name)));
    }
    let html = site.editions.pages.progress(&site.status().await);
    let answer = json!({ "html": html, "edition": newest.as_ref().map_or("", |own| &own.name) });
    ([(header::CONTENT_TYPE, "application/json")], answer.to_string())
}
