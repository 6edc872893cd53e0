//! One run of the system's `ssh`.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop, ProcessSession};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::cli::descriptors::is_spare;

/// These override the user's configuration, which is meant for logging in by hand.
const OPTIONS: [&str; 11] = [
    "BatchMode=yes",
    "ConnectTimeout=10",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=3",
    "RemoteCommand=none",
    "PermitLocalCommand=no",
    "ClearAllForwardings=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "Tunnel=no",
    // A shared connection is used if there is one, but no other session may come to depend on ours.
    "ControlMaster=no",
];

/// By default sshd drops connections once ten are logging in, and one gateway may stand before all the hosts.
static LOGINS: Semaphore = Semaphore::const_new(8);
/// A login is taken to be over after this long, so that dead hosts do not hold up the others.
const LOGIN: Duration = Duration::from_secs(1);

pub(super) struct Ssh(Box<dyn ChildWrapper>);

/// How one `ssh` ended.
pub(super) struct Ending {
    pub worked: bool,
    pub status: Option<i32>,
    /// The end of its standard error.
    pub said: String,
}

impl Ssh {
    /// `script` has no single quote, and nothing from the user that a shell would act on.
    pub async fn spawn(
        host: &str,
        script: &str,
        dismiss: &CancellationToken,
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let turn = dismiss.run_until_cancelled(LOGINS.acquire()).await.ok_or(io::ErrorKind::Interrupted)?;
        let mut command = CommandWrap::with_new("ssh", |command| {
            command.args(OPTIONS.into_iter().flat_map(|option| ["-o", option]));
            command.args(["-T", "--", host, &format!("sh -c '{script}'")]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            command.env("SSH_ASKPASS_REQUIRE", "never").env("SSH_ASKPASS", "false");
        });
        // A jump host's ssh does not inherit BatchMode. With no terminal it cannot prompt, and Ctrl-C does not reach it.
        let mut child = command.wrap(ProcessSession).wrap(KillOnDrop).spawn()?;
        tokio::spawn(async move {
            tokio::time::sleep(LOGIN).await;
            drop(turn);
        });
        let (input, output) = child.stdin().take().zip(child.stdout().take()).expect("they are piped");
        if !is_spare(&output) {
            return Err(io::Error::other("too many open files; raise `ulimit -n`"));
        }
        Ok((Self(child), input, output))
    }

    /// Waits for the conversation, and then for the end.
    pub async fn end(mut self, worked: impl Future<Output = bool>) -> io::Result<Ending> {
        let (mut errors, mut said) = (self.0.stderr().take().expect("it is piped"), Vec::new());
        let worked = {
            let mut listening = std::pin::pin!(errors.read_to_end(&mut said));
            let mut talking = std::pin::pin!(worked);
            let (worked, heard) = tokio::select! { worked = &mut talking => (worked, false), _ = &mut listening => (talking.await, true) };
            // With its input closed the worker ends, and then so does `ssh`, unless the network has gone.
            if !heard {
                let _ = tokio::time::timeout(Duration::from_secs(2), listening).await;
            }
            worked
        };
        let status = tokio::time::timeout(Duration::from_secs(1), self.0.wait()).await.ok().transpose()?;
        if status.is_none() {
            // With any proxy that it has started.
            let _ = self.0.start_kill();
        }
        // A jump host's complaint comes before the last line.
        let said = String::from_utf8_lossy(&said);
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let said = if lines.is_empty() {
            "it gave no reason".into()
        } else {
            lines[lines.len().saturating_sub(3)..].join(" / ")
        };
        Ok(Ending { worked, status: status.and_then(|status| status.code()), said })
    }
}
