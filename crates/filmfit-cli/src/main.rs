//! The `filmfit` binary.

fn main() -> std::process::ExitCode {
    filmfit_cli::run(std::env::args_os()).into()
}
