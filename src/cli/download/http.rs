//! Getting a URL as curl would: through its proxies, trusting the system's authorities, and trying again.

use std::io::{self, Read};
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use crate::cli::console;

/// Seconds between tries, unless the server asks for another pause.
const PAUSES: [u64; 3] = [1, 2, 4];
const LONGEST_PAUSE: u64 = 120;
const REDIRECTS: usize = 10;

struct Fault {
    cause: String,
    is_passing: bool,
    retry_after: Option<u64>,
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{ConnectionReset, TimedOut, UnexpectedEof};
        let is_passing = match &error {
            ureq::Error::Io(error) => matches!(error.kind(), ConnectionReset | TimedOut | UnexpectedEof),
            error => matches!(error, ureq::Error::Timeout(_)),
        };
        Self { cause: error.to_string(), is_passing, retry_after: None }
    }
}

/// At most `limit` bytes of a body that should have `expected`.
pub fn get(url: &str, limit: u64, expected: Option<u64>) -> Result<Vec<u8>, String> {
    let mut pauses = PAUSES.into_iter();
    loop {
        let fault = match try_once(url, limit, expected) {
            Ok(bytes) => return Ok(bytes),
            Err(fault) => fault,
        };
        let Some(pause) = pauses.next().filter(|_| fault.is_passing) else { return Err(fault.cause) };
        let pause = fault.retry_after.unwrap_or(pause).min(LONGEST_PAUSE);
        console::say(&format!("{}; trying again in {pause} s", fault.cause));
        std::thread::sleep(Duration::from_secs(pause));
    }
}

fn try_once(url: &str, limit: u64, expected: Option<u64>) -> Result<Vec<u8>, Fault> {
    let response = follow(url)?;
    let status = response.status();
    if !status.is_success() {
        let retry_after = || response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok();
        return Err(Fault {
            cause: format!("the server answers {status}"),
            is_passing: status.is_server_error()
                || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT),
            retry_after: retry_after(),
        });
    }
    let (body, mut bytes) = (response.into_body(), Vec::new());
    let bar = console::bar(expected.or(body.content_length()).unwrap_or(0), "[{bar:30}] {bytes}/{total_bytes}");
    bar.wrap_read(body.into_reader().take(limit)).read_to_end(&mut bytes).map_err(ureq::Error::from)?;
    Ok(bytes)
}

/// ureq follows redirects through the first URL's proxy. So it is left only those that stay on their host.
fn follow(url: &str) -> Result<Response<Body>, ureq::Error> {
    let mut url: Uri = url.parse().map_err(|_| ureq::Error::BadUri(url.into()))?;
    for _ in 0..REDIRECTS {
        let response = agent(&url)?.get(&url).config().max_redirects(0).build().call()?;
        let location = response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection());
        match location.map(|location| Uri::try_from(location.as_bytes())) {
            None => return Ok(response),
            Some(Ok(next)) if next.scheme().is_some() => url = next,
            Some(_) => return agent(&url)?.get(&url).call(),
        }
    }
    Err(ureq::Error::TooManyRedirects)
}

fn agent(url: &Uri) -> Result<Agent, ureq::Error> {
    #[allow(deprecated, reason = "ring is what tonic uses here, and builds with no more than a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // The public authorities are built in, for a container that has none.
    let system = rustls_native_certs::load_native_certs().certs;
    let authorities = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let authorities = RootCerts::from(authorities.map(|authority| Certificate::from_der(authority).to_owned()));
    let seconds = |seconds| Some(Duration::from_secs(seconds));
    let config = Agent::config_builder()
        .proxy(proxy(url, |name| std::env::var(name).ok()).map(|proxy| Proxy::new(&proxy)).transpose()?)
        .tls_config(TlsConfig::builder().root_certs(authorities).build())
        .http_status_as_error(false)
        .timeout_resolve(seconds(20))
        .timeout_connect(seconds(20))
        .timeout_global(seconds(900));
    Ok(config.build().new_agent())
}

/// The proxy for a URL, by curl's variables. Unlike curl it also reads `HTTP_PROXY`, when nothing else names one.
fn proxy(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first = |names: &[&str]| names.iter().find_map(|name| variable(name).filter(|value| !value.is_empty()));
    let proxy = match url.scheme_str() {
        Some("https") => first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        _ => first(&["http_proxy", "all_proxy", "ALL_PROXY", "HTTP_PROXY"]),
    }?;
    let exempt = first(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    let matcher = Matcher::builder().all("http://proxy").no(&*exempt).build();
    (exempt != "*" && matcher.intercept(url).is_some()).then_some(proxy)
}

#[cfg(test)]
mod tests {
    #[test]
    fn proxies_are_chosen_as_curl_chooses_them() {
        for (url, variables, expected) in [
            ("https://a.org", "http_proxy=p", None),
            ("http://a.org", "https_proxy=p", None),
            ("https://a.org", "ALL_PROXY=p https_proxy=q", Some("q")),
            ("https://a.org", "HTTPS_PROXY=p https_proxy=q", Some("q")),
            ("https://a.org", "https_proxy= all_proxy=p", Some("p")),
            ("http://a.org", "HTTP_PROXY=p all_proxy=q", Some("q")),
            ("https://www.a.org", "https_proxy=p no_proxy=b.org,a.org", None),
            ("https://A.org:8443", "https_proxy=p NO_PROXY=.a.org", None),
            ("https://nota.org", "https_proxy=p no_proxy=a.org", Some("p")),
            ("https://a.org", "https_proxy=p no_proxy=b.org NO_PROXY=a.org", Some("p")),
            ("https://10.1.2.3", "https_proxy=p no_proxy=10.0.0.0/8", None),
            ("https://10.1.2.3", "https_proxy=p no_proxy=*", None),
        ] {
            let variable = |name: &str| {
                variables.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
            };
            assert_eq!(super::proxy(&url.parse().unwrap(), variable).as_deref(), expected, "{url} with {variables}");
        }
    }
}
