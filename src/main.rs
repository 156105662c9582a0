fn main() -> std::process::ExitCode {
    countersign::sandbox::enable();
    countersign::cli::main()
}
