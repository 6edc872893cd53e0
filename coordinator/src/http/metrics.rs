//! The status, as Prometheus reads it.

use std::fmt::Write;

use axum::http::header;
use axum::response::IntoResponse;
use eciton_proto::StatusReply;

pub(super) fn of(status: &StatusReply) -> impl IntoResponse + use<> {
    let threads =
        |count: fn(&eciton_proto::WorkerStatus) -> u32| f64::from(status.workers.iter().map(count).sum::<u32>());
    let mut text = String::new();
    for (name, help, value) in [
        ("runs", "Runs of the study.", status.runs as f64),
        ("runs_finished", "Runs that have finished.", status.finished as f64),
        ("runs_failed", "Runs that have failed.", status.failed as f64),
        ("runs_running", "Runs that are out on a lease.", status.running as f64),
        ("workers", "Connected workers.", status.workers.len() as f64),
        ("threads", "Threads of all workers.", threads(|worker| worker.threads)),
        ("threads_busy", "Threads that hold a lease.", threads(|worker| worker.busy)),
        ("done_ratio", "The estimated share of the work that is done.", status.share_done),
        ("time_left_seconds", "The estimated time left.", status.seconds_left.unwrap_or(f64::NAN)),
        ("leases_answered_total", "Leases that were answered.", status.leases_answered as f64),
        ("leases_lost_total", "Leases that were lost.", status.leases_lost as f64),
        ("cpu_seconds_total", "CPU time spent on runs.", status.cpu_seconds),
    ] {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(text, "# HELP eciton_{name} {help}\n# TYPE eciton_{name} {kind}\neciton_{name} {value}");
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
