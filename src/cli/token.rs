//! The cluster's secret: `ECITON_TOKEN`, or else the user's own token, in a file that only that user can read.
//!
//! All of a user's coordinators share that token, so it does not matter which process starts first. It is sent only to
//! a port that the same user has opened on this machine.

use std::fs::{DirBuilder, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::net::ToSocketAddrs;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eciton_proto::Token;
use eciton_worker::FindToken;
use tonic::transport::{Endpoint, Uri};

use crate::cli::{Failure, Result, console};

const FILE: &str = "token";
/// The permissions of the group and of all others.
const SHARED: u32 = 0o077;

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn from_environment() -> Result<Option<Token>> {
    let secret = std::env::var_os("ECITON_TOKEN").filter(|secret| !secret.is_empty());
    let token = secret.map(|secret| Token::new(&secret.to_string_lossy())).transpose();
    token.map_err(|why| Failure::Input(format!("ECITON_TOKEN: {why}")))
}

/// Where the file may be. The second is for a user with no home to write to.
fn folders() -> impl Iterator<Item = PathBuf> {
    let temporary = std::env::temp_dir().join(format!("eciton-{}", user()));
    dirs::state_dir().map(|state| state.join("eciton")).into_iter().chain([temporary])
}

/// In a shared place such as /tmp, another user may have made the folder first, or a link.
fn is_own(folder: &Path) -> bool {
    folder.symlink_metadata().is_ok_and(|found| found.is_dir() && found.uid() == user())
}

/// `None` too if others may know it.
fn read(folder: &Path) -> Option<Token> {
    let path = is_own(folder).then(|| folder.join(FILE))?;
    let found = path.symlink_metadata().ok();
    found.filter(|found| found.is_file() && found.uid() == user() && found.mode() & SHARED == 0)?;
    Token::new(&std::fs::read_to_string(path).ok()?).ok()
}

fn find() -> Option<Token> {
    folders().find_map(|folder| read(&folder))
}

fn make(folder: &Path) -> io::Result<Token> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    if !is_own(folder) {
        return Err(io::Error::other("it is a link, or another user's"));
    }
    std::fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    // Two coordinators that start at once must end with one token. Some network disks cannot lock a folder.
    let (_turn, path) = (File::open(folder).ok().filter(|folder| folder.lock().is_ok()), folder.join(FILE));
    if let Some(token) = read(folder) {
        return Ok(token);
    }
    if std::fs::remove_file(&path).is_ok() {
        console::notice(&format!("{} was open to other users, or held no token; it has a new one", path.display()));
    }
    let (mut secret, mut draft) = ([0; 24], tempfile::NamedTempFile::new_in(folder)?);
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    writeln!(draft, "{}", hex::encode(secret))?;
    match draft.persist_noclobber(&path) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error),
        _ => read(folder).ok_or_else(|| io::Error::other("its disk cannot keep a file from other users")),
    }
}

/// The user's own token, which is made if there is none.
pub fn own() -> Result<Token> {
    let mut causes = Vec::new();
    let mut try_in =
        |folder: PathBuf| make(&folder).map_err(|error| causes.push(format!("{}: {error}", folder.display()))).ok();
    let token = find().or_else(|| folders().find_map(&mut try_in));
    token.ok_or_else(|| {
        Failure::Input(format!("no token can be kept ({}); set ECITON_TOKEN to a secret", causes.join("; ")))
    })
}

/// The users who listen on a port, by one of the kernel's tables of sockets: see proc_net(5).
fn listeners(table: &str, port: u16) -> impl Iterator<Item = u32> {
    const LISTENING: &str = "0A";
    let port = format!(":{port:04X}");
    table.lines().filter_map(move |line| match Vec::from_iter(line.split_whitespace())[..] {
        [_, local, _, LISTENING, _, _, _, user, ..] if local.ends_with(&port) => user.parse().ok(),
        _ => None,
    })
}

/// Whether an address is on loopback, at a port that this user listens on and no other.
fn is_own_port(address: &Uri) -> bool {
    let port = address.port_u16().unwrap_or(if address.scheme_str() == Some("https") { 443 } else { 80 });
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    let found = Vec::from_iter((host, port).to_socket_addrs().into_iter().flatten());
    let tables = String::from_iter(["/proc/net/tcp", "/proc/net/tcp6"].into_iter().flat_map(std::fs::read_to_string));
    let users = Vec::from_iter(listeners(&tables, port));
    let is_loopback = !found.is_empty() && found.iter().all(|found| found.ip().is_loopback());
    is_loopback && !users.is_empty() && users.iter().all(|&other| other == user())
}

/// What `worker` and `status` offer to the coordinator at an address.
pub fn for_coordinator(endpoint: &Endpoint) -> Result<FindToken> {
    let (given, address) = (from_environment()?, endpoint.uri().clone());
    Ok(Arc::new(move || given.clone().or_else(|| find().filter(|_| is_own_port(&address)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_port_of_ones_own_on_loopback_gets_the_token() {
        let socket = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let port = socket.local_addr().unwrap().port();
        // Nothing is connected to.
        let is_own = |host: &str| is_own_port(&format!("http://{host}:{port}").parse().unwrap());
        assert!(is_own("127.0.0.1") && is_own("[::1]") && !is_own("192.0.2.1"));
        assert!(!is_own_port(&Uri::from_static("http://127.0.0.1:0")));
    }

    #[test]
    fn a_ports_listeners_are_told_from_its_connections() {
        let row = |port, state, user| format!("0: 0100007F:{port} 00000000:0000 {state} 0:0 00:0 0 {user} 0 141 1\n");
        let table = [row("1CFC", "0A", 1000), row("1CFC", "01", 7), row("1F90", "0A", 8), row("1CFC", "0A", 1001)];
        assert_eq!(Vec::from_iter(listeners(&table.concat(), 7420)), [1000, 1001]);
    }
}
