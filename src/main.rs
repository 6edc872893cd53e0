//! The `eciton` command.

fn main() -> std::process::ExitCode {
    eciton::main(eciton::Registry::new())
}
