fn main() -> std::process::ExitCode {
    countersign::operations::sandbox::enable();
    countersign::cli::main()
}
