//! Who may see the page and the metrics.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use eciton_proto::Token;

#[derive(Clone)]
pub struct Guard {
    /// A browser gives it as the password, and Prometheus as a bearer token.
    pub token: Token,
    /// Under `/KEY/`, no token is asked for.
    pub key: Option<Token>,
}

fn secret(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, credentials) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(credentials.into());
    }
    BASE64_STANDARD.decode(credentials).ok()?.splitn(2, |&byte| byte == b':').nth(1).map(Vec::from)
}

pub(super) async fn admit(State(Guard { token, key }): State<Guard>, request: Request, next: Next) -> Response {
    let folder = request.uri().path().split('/').nth(1).unwrap_or_default();
    let has_key = key.is_some_and(|key| key.matches(folder.as_bytes()));
    if has_key || secret(request.headers()).is_some_and(|secret| token.matches(&secret)) {
        return next.run(request).await;
    }
    // A browser would hold back the answer to a page's script, and ask for a password in each tab.
    let is_of_script = ["/progress", "/report"].iter().any(|end| request.uri().path().ends_with(end));
    let challenge = [(header::WWW_AUTHENTICATE, if is_of_script { "Bearer" } else { "Basic realm=\"Eciton\"" })];
    let advice = "Open the address that the coordinator has printed, or give the cluster's token as the password.\n";
    (StatusCode::UNAUTHORIZED, challenge, advice).into_response()
}
