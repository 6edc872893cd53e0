//! Tokens, TLS and versions.

use std::os::unix::fs::MetadataExt;

use tonic_health::pb::health_client::HealthClient;

use crate::cluster::get;
use crate::harness::{Lab, TOKEN};
use crate::impostor::{Impostor, token};

const STUDY: &str = "[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'";

#[tokio::test]
async fn another_numerics_version_is_refused_with_the_reason() {
    let lab = Lab::new(STUDY);
    let coordinator = lab.spawn("coordinator study.toml --listen 0");
    let refusal = Impostor::join(&coordinator.url(), token(&lab), 999).await.err().unwrap();
    let error = eciton_worker::classify(&refusal, &eciton_proto::endpoint(&coordinator.url(), None).unwrap());
    assert!(matches!(error, eciton_worker::WorkerError::Refused(why) if why.contains("Eciton 9.9 (numerics 999")));
}

#[tokio::test]
async fn a_token_guards_all_but_health() {
    let lab = Lab::new(STUDY);
    lab.fails(2, "coordinator study.toml --listen 0.0.0.0:0", "needs a token");
    lab.fails(2, "run study.toml --http 0.0.0.0:0", "needs a token");
    let mut coordinator =
        lab.spawn("ECITON_TOKEN=s3cret ECITON_LOG=trace coordinator study.toml --listen 0 --linger 1s");
    let url = coordinator.url();
    lab.fails(2, &format!("worker {url}"), "a token is needed");
    lab.fails(2, &format!("ECITON_TOKEN=s3crex worker {url}"), "the token is wrong");
    lab.fails(2, &format!("status {url}"), "a token is needed");
    let mut health = HealthClient::new(eciton_proto::endpoint(&url, None).unwrap().connect().await.unwrap());
    assert_eq!(health.check(tonic_health::pb::HealthCheckRequest::default()).await.unwrap().get_ref().status, 1);
    let log = lab.exits(0, &format!("ECITON_TOKEN=s3cret ECITON_LOG=trace worker {url} --log-format json")).1;
    assert!(log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    coordinator.exits(0);
    assert!(!log.contains("s3cret") && !coordinator.log().contains("s3cret"));
}

#[test]
fn tls_needs_a_trusted_certificate() {
    let lab = Lab::new(STUDY);
    for name in ["ours", "other"] {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        lab.write(&format!("{name}.pem"), made.cert.pem());
        lab.write(&format!("{name}.key"), made.signing_key.serialize_pem());
    }
    lab.fails(
        2,
        "coordinator study.toml --listen 0 --tls-cert ours.pem --tls-key other.key",
        "a certificate and its key",
    );
    let mut coordinator =
        lab.spawn("coordinator study.toml --listen 0 --tls-cert ours.pem --tls-key ours.key --linger 1s");
    let url = coordinator.url();
    lab.fails(2, &format!("worker {url} --tls-ca other.pem"), "certificate");
    lab.ok(&format!("worker {url} --tls-ca ours.pem"));
    coordinator.exits(0);
}

#[test]
fn the_page_needs_the_token_on_any_address_as_a_password_or_a_bearer() {
    let lab = Lab::new(STUDY);
    for host in ["127.0.0.1", "0.0.0.0"] {
        let coordinator = lab.spawn(&format!("ECITON_TOKEN=s3cret coordinator study.toml --listen 0 --http {host}:0"));
        let address = coordinator.after("live page at http://").replace('/', "").replace(host, "127.0.0.1");
        for (credentials, status) in
            [("Bearer s3cret", "200"), ("Basic bWU6czNjcmV0", "200"), ("Bearer s3cre", "401"), ("", "401")]
        {
            for path in ["/", "/metrics"] {
                let response = get(&address, path, &format!("Host: localhost\r\nAuthorization: {credentials}"));
                assert_eq!(&response[9..12], status, "{host}{path} with {credentials:?}");
            }
        }
    }
}

fn mode(lab: &Lab, name: &str) -> u32 {
    lab.path(name).metadata().unwrap().mode() & 0o777
}

#[test]
fn with_no_token_set_only_the_coordinators_user_gets_in() {
    let lab = Lab::new(STUDY);
    let mut both = ["a", "b"]
        .map(|out| lab.spawn(&format!("ECITON_LOG=trace coordinator study.toml --listen 0 --out {out} --linger 1s")));
    for coordinator in &mut both {
        let url = coordinator.url();
        for command in ["worker", "status"] {
            lab.fails(2, &format!("HOME=/nowhere TMPDIR=nowhere {command} {url}"), "a token is needed");
        }
        lab.ok(&format!("status {}", url.replace("127.0.0.1", "localhost")));
        lab.ok(&format!("worker {url}"));
        coordinator.exits(0);
        assert!(!coordinator.log().contains(token(&lab).reveal()));
    }
    assert_eq!(mode(&lab, TOKEN), 0o600);
}

#[test]
fn a_worker_that_starts_first_finds_the_token_even_with_no_home_to_write_to() {
    for home in ["", "HOME=/proc/nowhere"] {
        let lab = Lab::new(STUDY);
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut worker = lab.spawn(&format!("{home} TMPDIR=. worker 127.0.0.1:{port}"));
        worker.after("waiting for the coordinator");
        lab.ok(&format!("{home} TMPDIR=. coordinator study.toml --listen {port} --linger 1s --wait 60s"));
        worker.exits(0);
        let temporary = format!("eciton-{}/token", lab.path(".").metadata().unwrap().uid());
        assert_eq!(mode(&lab, if home.is_empty() { TOKEN } else { &temporary }), 0o600);
    }
    let nowhere = "HOME=/proc/nowhere TMPDIR=/proc/nowhere";
    let lab = Lab::new(STUDY);
    lab.fails(2, &format!("{nowhere} coordinator study.toml --listen 0 --wait 1ms"), "set ECITON_TOKEN");
    lab.ok(&format!("{nowhere} run study.toml"));
}

#[test]
fn a_token_that_others_could_read_is_replaced() {
    let lab = Lab::new(STUDY);
    lab.shell(&format!("mkdir -p $(dirname {TOKEN}) && echo known > {TOKEN} && chmod 644 {TOKEN}"));
    let coordinator = lab.spawn("coordinator study.toml --listen 0");
    lab.fails(2, &format!("ECITON_TOKEN=known status {}", coordinator.url()), "the token is wrong");
    lab.ok(&format!("status {}", coordinator.url()));
    assert!(mode(&lab, TOKEN) == 0o600 && coordinator.log().contains("was open to other users"));
}

#[test]
fn the_printed_address_opens_the_page_and_nothing_else() {
    let lab = Lab::new(STUDY);
    let coordinator = lab.spawn("coordinator study.toml --listen 0 --http 0");
    let printed = coordinator.after("live page at http://");
    let (address, page) = printed.split_at(printed.find('/').unwrap());
    let bearer = format!("Bearer {}", token(&lab).reveal());
    for (path, credentials, status) in [
        (page, "", "200"),
        ("/metrics", &bearer, "200"),
        ("/", "", "401"),
        ("/metrics", "", "401"),
        ("/progress", "", "401"),
        ("/report", "", "401"),
        ("/0123/metrics", "", "401"),
    ] {
        assert_eq!(
            &get(address, path, &format!("Host: localhost\r\nAuthorization: {credentials}"))[9..12],
            status,
            "{path}"
        );
    }
    lab.fails(
        2,
        &format!("ECITON_TOKEN={} worker {}", page.trim_matches('/'), coordinator.url()),
        "the token is wrong",
    );
}
