//! The `temper` program.

fn main() -> std::process::ExitCode {
    temper::cli_main()
}
