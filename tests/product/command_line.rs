//! The program's files, streams and exit statuses.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A fresh folder in which to run the program.
pub(crate) struct Desk(pub TempDir);

pub(crate) struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gnomon"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.command(arguments), "")
    }

    /// Runs a script in which `gnomon` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let script = format!("gnomon() {{ \"$0\" \"$@\"; }}; {script}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gnomon")]).current_dir(&self.0);
        finish(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
    }

    /// The names in the folder, in order.
    pub fn names(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.sorted().collect()
    }
}

pub(crate) fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

#[test]
fn the_status_is_that_of_the_gravest_verdict() {
    let statements = ["compute 1", "prove digitsum(10, n^2) <= digitsum(10, n)^2", "prove 1 = 2", "compute ("];
    let summaries = ["1 = 1    proved", "1 proved, 1 unknown", "1 proved, 1 refuted, 1 unknown"];
    let endings = summaries.into_iter().chain(["1 proved, 1 refuted, 1 unknown, 1 error"]);
    for ((count, status), ending) in [(1, 0), (2, 3), (3, 1), (4, 2)].into_iter().zip(endings) {
        let ran = Desk::new().run(&["eval", "--quiet", &statements[..count].join("\n")]);
        assert_eq!((ran.status, ran.out.lines().last()), (status, Some(ending)), "{}", ran.out);
    }
}

#[test]
fn json_is_one_line_for_standard_input() {
    let source = "let c = 42\ncompute c\nprove sum(i, i = 1..n) = n^2\nderive sum(i, i = 1..n)\ncompute (";
    let ran = finish(&mut Desk::new().command(&["run", "-", "--format", "json"]), source);
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (1, ""));
    let file: Value = serde_json::from_str(&ran.out).unwrap();
    let results = &file["results"];
    assert_eq!(
        results[0],
        json!({"line": 2, "statement": "compute c", "verdict": "proved", "result": "42", "steps": []})
    );
    assert_eq!(results[1]["counterexample"], json!({"n": "2"}));
    assert_eq!(results[1]["steps"][0]["content"][1], json!({"math": "n = 2"}));
    assert_eq!(results[2]["result"], "n(n + 1)/2");
    assert_eq!((&results[3]["verdict"], &results[3]["line"]), (&json!("error"), &json!(5)));
}

#[test]
fn a_folder_stands_for_its_problem_files_in_order() {
    let desk = Desk::new();
    desk.write("sheets/b.gnomon", "compute 1 + 2");
    desk.write("sheets/a/deep.gnomon", "compute 1 + 1");
    desk.write("sheets/notes.txt", "not a problem");
    let ran = desk.run(&["run", "sheets"]);
    let answers: Vec<_> = ran.out.lines().filter(|line| line.ends_with("proved")).collect();
    assert_eq!((ran.status, answers), (0, vec!["1 + 1 = 2    proved", "1 + 2 = 3    proved", "2 proved"]));
    let refused = desk.run(&["run", "sheets", "--certificate", "out.json"]);
    assert_eq!((refused.status, refused.err.as_str()), (2, "error: --certificate takes one problem file, not 2\n"));
}

#[cfg(unix)]
#[test]
fn a_folder_has_no_hidden_files_and_no_lock_files() {
    let desk = Desk::new();
    desk.write(".sheets/a.gnomon", "compute 1");
    desk.write(".sheets/.ignore", "a.gnomon");
    for name in ["._a.gnomon", "~$a.gnomon", ".git/b.gnomon"] {
        desk.write(&format!(".sheets/{name}"), "compute  2");
    }
    std::os::unix::fs::symlink("user@host.1234", desk.path(".sheets/.#a.gnomon")).unwrap();
    let ran = desk.run(&["run", ".sheets"]);
    assert_eq!((ran.status, ran.out.as_str()), (0, "1 = 1    proved\n"));
    assert_eq!(desk.run(&["run", ".sheets/._a.gnomon"]).out, "2 = 2    proved\n");
}

#[test]
fn an_empty_problem_says_so() {
    let desk = Desk::new();
    for source in ["", "\n# only a comment\n"] {
        desk.write("a.gnomon", source);
        for command in [&["run", "a.gnomon"][..], &["run", "a.gnomon", "--format", "json"], &["lean", "a.gnomon"]] {
            assert_eq!(desk.run(command).err, "warning: a.gnomon is empty: it has no statement\n");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn short_of_memory_it_works_or_says_why_not() {
    let desk = Desk::new();
    ["a", "b", "c"].iter().for_each(|name| desk.write(&format!("{name}.gnomon"), "derive sum(i^4, i = 1..n)"));
    for kilobytes in (100_000..=1_000_000).step_by(50_000) {
        let ran = desk.shell(&format!("ulimit -v {kilobytes}; gnomon run . --quiet"));
        let is_refused = ran.status == 2 && ran.err.starts_with("error: the system refused a thread");
        assert!(ran.out.ends_with("3 proved\n") || (is_refused && kilobytes < 550_000), "{kilobytes}: {}", ran.err);
    }
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let desk = Desk::new();
    desk.write("latin.gnomon", b"compute 1\n# caf\xe9\n");
    desk.write("huge.gnomon", " ".repeat(10_000_001));
    let utf16 = "\u{feff}compute 6*7\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    desk.write("wide.gnomon", utf16.collect::<Vec<_>>());
    let ran = desk.run(&["run", "missing.gnomon", "latin.gnomon", "huge.gnomon", "wide.gnomon"]);
    assert_eq!(ran.status, 2);
    assert!(ran.out.contains("= 42"), "{}", ran.out);
    for cause in ["cannot read missing.gnomon", "line 2 is not valid UTF-8", "past the limit of 10 MB"] {
        assert!(ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn check_has_a_status_for_each_outcome() {
    let desk = Desk::new();
    desk.run(&["eval", "prove sum(i, i = 1..n) = n(n+1)/2", "--certificate", "good.json"]);
    let good = desk.read("good.json");
    desk.write("false.json", good.replacen(")/2", ")/3", 1));
    desk.write("cut.json", &good[..good.len() / 2]);
    desk.write("more.json", good.replacen(";", ";\\nprove 1 = 2;", 1));
    let checks = ["good.json", "false.json", "cut.json", "more.json"].map(|name| desk.run(&["check", name]));
    assert_eq!(checks.each_ref().map(|ran| ran.status), [0, 1, 2, 3]);
    assert!(checks[0].out.starts_with("sum(i, i = 1..n) = n(n + 1)/2    for all integers n >= 0    proved\n"));
    assert!(checks[1].out.contains("step"), "{}", checks[1].out);
}

#[test]
fn a_closed_pipe_ends_quietly_and_the_certificate_is_whole() {
    let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
    drop(reader);
    // The output is more than a pipe holds, in case a child of another test has inherited the reader.
    let source = "compute 10^100000\ncompute 2";
    let mut command = desk.command(&["eval", source, "--certificate", "out.json"]);
    let ran = finish(command.stdout(writer), "");
    assert_eq!((ran.status, ran.err.as_str()), (141, ""));
    assert_eq!(desk.run(&["check", "out.json"]).status, 0);
}

#[test]
fn long_lines_are_shortened_unless_verbose() {
    let longest = |flag| {
        let ran = Desk::new().run(&["eval", "derive sum(i^100, i = 1..n)", flag]);
        ran.out.lines().map(str::len).max().unwrap()
    };
    assert!(longest("--format=text") < 300 && longest("--verbose") > 3000);
}

#[test]
fn running_out_of_time_is_unknown() {
    let ran = Desk::new().run(&["eval", "compute sum(digitsum(10, i), i = 1..10^6)", "--timeout", "1e-9"]);
    assert!(ran.status == 3 && ran.out.contains("the time ran out"), "{}{}", ran.out, ran.err);
    assert_eq!(Desk::new().run(&["eval", "compute 1", "--timeout", "0"]).status, 2);
}

#[test]
fn a_step_that_cannot_be_interrupted_is_left_behind() {
    // Only the writing of these ten million digits takes long.
    let source = "prove 6 * 7 = 42\ncompute 2^33000000\ncompute 2 + 2";
    let ran = Desk::new().run(&["eval", source, "--quiet", "--timeout", "1"]);
    let verdicts: Vec<_> = ran.out.lines().take(3).filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!(verdicts, ["proved", "unknown", "proved"]);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = Desk::new().run(&["eval", "compute 1 \u{1b}[2J + 1"]);
    assert_eq!(ran.status, 2);
    assert!(!(ran.out + &ran.err).contains('\u{1b}'));
}
