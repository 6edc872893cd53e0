//! Why a command fails, and the exit status that says so.

use std::fmt::Display;
use std::io;
use std::path::Path;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use eciton_coordinator::Interrupted;
use eciton_coordinator::store::StoreError;
use eciton_data::DataError;
use eciton_learn::SettingError;
use eciton_study::file::StudyError;
use eciton_worker::WorkerError;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or settings: trying again will not help.
    Input(String),
    Study(StudyError),
    NoCoordinator(String),
    Other(String),
    /// By a signal, with the exit status that was asked for.
    Stopped(u8, &'static str),
    /// Whoever reads the output, such as `head`, has had enough.
    ClosedPipe,
}

impl Failure {
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    /// A file that the user named cannot be read or written.
    pub fn file(path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound, PermissionDenied};
        // The temporary file that a write goes to is of no interest.
        let message =
            format!("{}: {}", path.display(), error.to_string().split(" at path ").next().unwrap_or_default());
        if matches!(error.kind(), NotFound | PermissionDenied | IsADirectory | NotADirectory | InvalidFilename) {
            Self::Input(message)
        } else {
            Self::Other(message)
        }
    }

    /// The exit status and the message; `None` if it is no error.
    pub fn report(self) -> Option<(u8, String)> {
        Some(match self {
            Self::ClosedPipe => return None,
            Self::Other(message) => (1, message),
            Self::Stopped(status, message) => (status, message.into()),
            Self::Input(message) => (2, message),
            Self::NoCoordinator(message) => (3, message),
            Self::Study(error) => (2, with_excerpt(&error)),
        })
    }
}

/// The message, and under it the line at fault.
fn with_excerpt(error: &StudyError) -> String {
    if error.line().is_none() {
        return error.to_string();
    }
    let excerpt = Snippet::source(&error.text.content).annotation(AnnotationKind::Primary.span(error.span.clone()));
    let renderer = Renderer::plain().decor_style(DecorStyle::Ascii);
    format!("{error}\n{}", renderer.render(&[Group::with_level(Level::ERROR).element(excerpt)]))
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::other(error) }
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        Self::input(error)
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::input(error)
    }
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        Self::Study(error)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        // A lock passes: a batch system may start a coordinator again before the last has ended.
        if matches!(error, StoreError::Unusable { .. }) { Self::input(error) } else { Self::other(error) }
    }
}

impl From<Interrupted> for Failure {
    fn from(error: Interrupted) -> Self {
        if let Interrupted::Store(error) = error { error.into() } else { Self::other(error) }
    }
}

impl From<WorkerError> for Failure {
    fn from(error: WorkerError) -> Self {
        match error {
            WorkerError::Stopped => Self::other(error),
            WorkerError::Refused(_) => Self::input(error),
            WorkerError::Unreachable { .. } => Self::NoCoordinator(error.to_string()),
        }
    }
}
