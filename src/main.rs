fn main() -> std::process::ExitCode {
    defgen::cli::main()
}
