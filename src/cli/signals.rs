//! What Ctrl-C, SIGTERM and SIGHUP do.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use tokio_util::sync::CancellationToken;

use crate::cli::files;

/// A signal that comes again within this time is the same request: `timeout` sends its own twice.
const ECHO: Duration = Duration::from_secs(1);

static STOP: OnceLock<CancellationToken> = OnceLock::new();

/// From now on a signal cancels this token, and no longer ends the process. Only a second Ctrl-C does.
pub fn stop_token() -> CancellationToken {
    STOP.get_or_init(CancellationToken::new).clone()
}

/// Whether the process has inherited a signal as ignored, as SIGHUP under `nohup`, or SIGINT in a script's background job.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read("/proc/self/status").unwrap_or_default();
    let mask = |line: &str| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok();
    String::from_utf8_lossy(&status).lines().find_map(mask).is_some_and(|mask| (mask >> (signal - 1)) & 1 == 1)
}

pub fn watch() -> io::Result<()> {
    // SIGXFSZ is caught so that a limit on file size is a failed write with a message, and not sudden death.
    let caught = [SIGHUP, SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
    let (mut signals, mut first) = (Signals::new(caught)?, None);
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            match STOP.get() {
                None => files::abandon(|| die_of(signal)),
                Some(_) if first.get_or_insert_with(Instant::now).elapsed() > ECHO && signal == SIGINT => {
                    files::abandon(|| std::process::exit(1));
                }
                Some(stop) => stop.cancel(),
            }
        }
    });
    Ok(())
}

fn die_of(signal: i32) -> ! {
    // The first process of a container cannot be ended by its own signal.
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}
