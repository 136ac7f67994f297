//! The `grn` command.

fn main() -> std::process::ExitCode {
    grn_cli::main(grn_models::builtin())
}
