//! Results go to standard output. Progress, notices and logs go to standard error, and never run into one another.

use std::io::{self, IsTerminal, Write};
use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use eciton_proto::StatusReply;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::cli::{Failure, Result};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static FORMAT: OnceLock<LogFormat> = OnceLock::new();

struct BetweenBars;

impl Write for BetweenBars {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A closed terminal must not end a study.
        let _ = BARS.suspend(|| io::stderr().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A process that serves a cluster also logs who comes and goes.
pub fn start(format: LogFormat, is_service: bool) {
    let default = if is_service { "warn,eciton_coordinator=info,eciton_worker=info" } else { "warn" };
    let wanted = std::env::var("ECITON_LOG").unwrap_or_else(|_| default.into());
    let levels = Targets::from_str(&wanted);
    let filter = levels.as_ref().cloned().unwrap_or_default().with_target(module_path!(), Level::INFO);
    let (logger, lines) =
        (tracing_subscriber::registry().with(filter), fmt::layer().with_writer(|| BetweenBars).with_target(false));
    match FORMAT.get_or_init(|| format) {
        LogFormat::Text => logger.with(lines.with_ansi(io::stderr().is_terminal())).init(),
        LogFormat::Json => logger.with(lines.json().flatten_event(true)).init(),
    }
    if let Err(error) = levels {
        notice(&format!("nothing is logged, as ECITON_LOG is `{wanted}`: {error}"));
    }
}

fn is_json() -> bool {
    FORMAT.get() == Some(&LogFormat::Json)
}

/// Text from a data file must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

pub fn say(line: &str) {
    if is_json() {
        tracing::info!("{line}");
    } else {
        let _ = BetweenBars.write(printable(&format!("{line}\n")).as_bytes());
    }
}

pub fn notice(text: &str) {
    say(&format!("notice: {text}"));
}

pub fn notices(all: impl IntoIterator<Item = impl AsRef<str>>) {
    all.into_iter().for_each(|text| notice(text.as_ref()));
}

pub fn error(text: &str) {
    if is_json() { tracing::error!("{text}") } else { say(&format!("error: {text}")) }
}

pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(printable(text).as_bytes())?)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value).map_err(Failure::other)? + "\n"))
}

pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed").progress_chars("=> ");
    BARS.add(ProgressBar::new(length).with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}

pub fn describe(status: &StatusReply) -> String {
    let mut text = format!("{}/{} runs", status.finished, status.runs);
    if status.failed > 0 {
        text += &format!(", {} failed", status.failed);
    }
    if status.complete || status.finished + status.failed == status.runs {
        return text;
    }
    if status.share_done > 0.0 {
        text += &format!(", {}% of the work", ((100.0 * status.share_done) as u32).min(99));
    }
    if status.inner_pending > 0 {
        text += &format!(", {} pending", eciton_data::words::count(status.inner_pending, "inner runs"));
    }
    text.extend(
        status.seconds_left.map(|seconds| format!(", about {} left", eciton_report::terminal::duration(seconds))),
    );
    text
}

/// A bar on a terminal; otherwise a plain line now and then, less often as time goes on.
pub struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
    due: Duration,
}

impl Progress {
    pub fn new() -> Self {
        let bar = (!BARS.is_hidden() && !is_json()).then(|| bar(1000, "{elapsed_precise} [{bar:30}] {wide_msg}"));
        Self { bar, start: Instant::now(), due: Duration::from_secs(1) }
    }

    pub fn show(&mut self, status: &StatusReply) {
        let message = describe(status) + if status.has_able_worker() { "" } else { ", waiting for a worker" };
        if let Some(bar) = &self.bar {
            bar.set_position((1000.0 * status.share_done) as u64);
            bar.set_message(message);
        } else if self.start.elapsed() >= self.due {
            self.due = self.start.elapsed() + self.start.elapsed().min(Duration::from_secs(30));
            say(&message);
        }
    }
}
