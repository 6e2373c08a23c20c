fn main() -> std::process::ExitCode {
    gnomon::command_line()
}
