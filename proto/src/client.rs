//! A client with the keepalives, limits and credentials that tonic does not set by itself.

use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

use crate::Token;
use crate::messages::coordinator_client::CoordinatorClient;
use crate::transport::{PING_EVERY, PING_TIMEOUT, WINDOW_BYTES};

#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

pub type Client = CoordinatorClient<InterceptedService<Channel, Bearer>>;

/// `url` is `http://HOST:PORT`, `https://HOST:PORT` or `HOST:PORT`. `authority` is the PEM of a certificate to trust
/// in place of the system's and the public ones.
pub fn endpoint(url: &str, authority: Option<&[u8]>) -> Result<Endpoint, String> {
    let invalid = || format!("`{url}` is not a coordinator's address; write http://HOST:PORT or https://HOST:PORT");
    let scheme = if authority.is_some() { "https" } else { "http" };
    let full = if url.contains("://") { url.to_owned() } else { format!("{scheme}://{url}") };
    let mut endpoint = Endpoint::from_shared(full).map_err(|_| invalid())?;
    match (endpoint.uri().scheme_str(), authority) {
        _ if endpoint.uri().host().is_none_or(str::is_empty) => return Err(invalid()),
        (Some("http"), None) => {}
        (Some("http"), Some(_)) => return Err("a certificate is given, so the address must start with https://".into()),
        (Some("https"), _) => {
            let tls = ClientTlsConfig::new();
            let tls = if let Some(pem) = authority {
                tls.ca_certificate(Certificate::from_pem(pem))
            } else if rustls_native_certs::load_native_certs().certs.is_empty() {
                tls.with_webpki_roots()
            } else {
                tls.with_webpki_roots().with_native_roots()
            };
            endpoint = endpoint.tls_config(tls).map_err(|error| format!("the certificate cannot be used: {error}"))?;
        }
        _ => return Err(invalid()),
    }
    Ok(endpoint
        .connect_timeout(Duration::from_secs(5))
        .http2_keep_alive_interval(PING_EVERY)
        .keep_alive_timeout(PING_TIMEOUT)
        .keep_alive_while_idle(true)
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(2 * WINDOW_BYTES))
}

pub fn client(channel: Channel, token: Option<&Token>) -> Client {
    CoordinatorClient::with_interceptor(channel, Bearer(token.map(Token::header)))
        // A status lists every worker.
        .max_decoding_message_size(64 << 20)
}
