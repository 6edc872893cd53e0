//! What Ctrl-C and SIGTERM do.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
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

pub fn watch() -> io::Result<()> {
    // SIGXFSZ is caught so that a limit on file size is a failed write with a message, and not sudden death.
    let (mut signals, mut first) = (Signals::new([SIGINT, SIGTERM, SIGXFSZ])?, None);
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
