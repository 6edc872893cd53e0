//! Workers on other hosts, by the system's `ssh` and its configuration.
//!
//! The gRPC connection runs over the remote command's standard input and output. So no port opens on either side, no
//! secret travels, and a worker ends when its connection does.

mod client;

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use eciton_external::INTERPRETER;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::cli::console;
use client::{Ending, Ssh};

/// The worker's first line. Whatever a login script prints before it is skipped.
pub const GREETING: &str = "eciton worker ready";
/// The exit status of `ssh` itself failing, and of the script when the host lacks this binary.
const UNREACHABLE: i32 = 255;
const NOT_INSTALLED: i32 = 90;
const PAUSES: [u64; 5] = [1, 2, 5, 10, 30];
/// How often a host is tried before it has ever worked, and how long each try may take to start a worker.
const FIRST_TRIES: usize = 4;
const START: Duration = Duration::from_secs(60);
/// What `ssh` says when trying again cannot help, and might get this machine banned.
const FINAL: [&str; 5] = [
    "Permission denied",
    "Host key verification failed",
    "Too many authentication failures",
    "Name or service not known",
    "Connection refused",
];

/// This binary, and its place on a host. The place is named by its hash, so builds never mix.
static BINARY: LazyLock<Result<(Vec<u8>, String), String>> = LazyLock::new(|| {
    let bytes = std::env::current_exe().and_then(std::fs::read);
    let bytes = bytes.map_err(|error| format!("cannot read this program: {error}"))?;
    let name = format!("eciton-{}-{}", eciton_learn::VERSION, &eciton_data::hash(&bytes)[..16]);
    Ok((bytes, format!("d=\"${{XDG_CACHE_HOME:-$HOME/.cache}}/eciton/bin\"; f=\"$d/{name}\"")))
});

/// Lets through only what cannot be an option of `ssh`, or mean something to a shell in a `ProxyCommand`.
pub fn host(text: &str) -> Result<String, String> {
    let is_name = |part: &str| {
        !part.is_empty()
            && !part.starts_with('-')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-:".contains(c))
    };
    let text = text.trim();
    let is_host = text.splitn(2, '@').all(is_name);
    is_host.then(|| text.to_owned()).ok_or_else(|| "a host is [USER@]NAME, of letters, digits and . _ - :".into())
}

/// A host that is to work, until it is dismissed.
pub struct Host {
    pub name: String,
    /// The end of the script that starts its worker.
    pub start: String,
    /// The coordinator takes the worker's connection from here.
    pub pipes: mpsc::UnboundedSender<DuplexStream>,
    pub dismiss: CancellationToken,
}

async fn install(Host { name: host, dismiss, .. }: &Host, bytes: &[u8], place: &str) -> io::Result<Ending> {
    let copy = format!(
        "mkdir -p \"$d\" && t=$(mktemp \"$f.XXXXXX\") && cat >\"$t\" && [ $(wc -c <\"$t\") -eq {} ]",
        bytes.len()
    );
    let script = format!("{place}; {copy} && chmod 755 \"$t\" && mv -f \"$t\" \"$f\" && exit; rm -f \"$t\"; exit 1");
    let (ssh, mut input, mut output) = Ssh::spawn(host, &script, dismiss).await?;
    let copied = async move {
        let sent = input.write_all(bytes).await;
        drop(input);
        sent.is_ok() && tokio::io::copy(&mut output, &mut tokio::io::sink()).await.is_ok()
    };
    ssh.end(async { dismiss.run_until_cancelled(copied).await.unwrap_or(false) }).await
}

async fn work(Host { name: host, pipes, dismiss, .. }: &Host, script: &str) -> io::Result<Ending> {
    let (ssh, mut input, output) = Ssh::spawn(host, script, dismiss).await?;
    let tunnel = async move {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        let deadline = tokio::time::Instant::now() + START;
        while !line.trim_ascii_end().ends_with(GREETING.as_bytes()) {
            line.clear();
            let read = tokio::time::timeout_at(deadline, output.read_until(b'\n', &mut line)).await;
            read.ok()?.ok().filter(|&read| read > 0)?;
        }
        let (near, far) = tokio::io::duplex(1 << 20);
        pipes.send(far).ok()?;
        let (mut from_coordinator, mut to_coordinator) = tokio::io::split(near);
        tokio::select! {
            _ = tokio::io::copy_buf(&mut output, &mut to_coordinator) => Some(()),
            _ = tokio::io::copy(&mut from_coordinator, &mut input) => Some(()),
        }
    };
    ssh.end(async { dismiss.run_until_cancelled(tunnel).await.flatten().is_some() }).await
}

/// The end of the script that starts a worker from the binary `$f`. A host that names no Python of its own takes this
/// machine's, if it has that, as on a shared disk.
pub fn worker_script(threads: Option<u16>, allows_programs: bool) -> String {
    let threads = threads.map(|threads| format!(" --threads {threads}")).unwrap_or_default();
    if !allows_programs {
        return format!("exec \"$f\" worker --stdio{threads}");
    }
    let is_plain =
        |path: &String| path.starts_with('/') && path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c));
    let python = std::env::var(INTERPRETER).ok().filter(is_plain);
    let python = python.map(|path| format!("[ -x {path} ] && export {INTERPRETER}=\"${{{INTERPRETER}:-{path}}}\"; "));
    format!("{}exec \"$f\" worker --stdio{threads} --allow-programs", python.unwrap_or_default())
}

/// Keeps a worker on a host until dismissed. Returns early, having said why, if the host is of no use.
pub async fn keep_worker(host: Host) {
    if let Some(why) = try_worker(&host).await.err().filter(|_| !host.dismiss.is_cancelled()) {
        console::notice(&format!("going on without the host {}: {why}", host.name));
    }
}

async fn try_worker(all @ Host { name: host, start, dismiss, .. }: &Host) -> Result<(), String> {
    let (bytes, place) = BINARY.as_ref()?;
    let script = format!("{place}; [ -x \"$f\" ] || exit {NOT_INSTALLED}; {start}");
    let no_ssh = |error| format!("cannot start ssh: {error}");
    let (mut has_worked, mut installed, mut failures) = (false, false, 0);
    loop {
        let mut ending = work(all, &script).await.map_err(no_ssh)?;
        if ending.status == Some(NOT_INSTALLED) && !std::mem::replace(&mut installed, true) {
            ending = Ending { worked: false, ..install(all, bytes, place).await.map_err(no_ssh)? };
            if ending.status == Some(0) {
                continue;
            }
            installed = false;
        }
        match ending {
            _ if dismiss.is_cancelled() => return Ok(()),
            Ending { worked: true, status: Some(0), .. } => return Ok(()),
            Ending { worked: true, .. } => {
                console::notice(&format!("the worker on {host} was lost, and is being started again"));
                (has_worked, installed, failures) = (true, false, 0);
            }
            _ if has_worked => failures += 1,
            Ending { status: Some(UNREACHABLE), said, .. } => {
                if failures + 1 == FIRST_TRIES || FINAL.iter().any(|words| said.contains(words)) {
                    return Err(format!("it is unreachable: {said}"));
                }
                console::notice(&format!("the host {host} was not reached, and is being tried again: {said}"));
                failures += 1;
            }
            Ending { status: None, said, .. } => return Err(format!("no worker has started there: {said}")),
            Ending { said, .. } => return Err(format!("it cannot run this binary: {said}")),
        }
        let pause = Duration::from_secs(PAUSES[(failures - usize::from(!has_worked)).min(PAUSES.len() - 1)]);
        if dismiss.run_until_cancelled(tokio::time::sleep(pause)).await.is_none() {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_plain_names_are_hosts() {
        ["lab-1.example.org", "me@10.0.0.7", "fe80::1"].into_iter().for_each(|text| assert!(super::host(text).is_ok()));
        for text in ["", "-oProxyCommand=x", "me@-x", "a b", "a;b", "$(x)", "a`x`", "a@b@c", "a'b", "a\nb", "%h"] {
            assert!(super::host(text).is_err(), "{text}");
        }
    }
}
