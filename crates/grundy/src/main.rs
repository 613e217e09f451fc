//! The `grundy` program.

fn main() -> std::process::ExitCode {
    grundy::cli::run(std::env::args_os(), None).into()
}
