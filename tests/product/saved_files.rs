//! Files as editors save them, and control characters in what users supply.

use crate::command_line::Desk;

const PROBLEM: &str = "# a comment\ncompute 1 + 1\n\nprove 1 +\n";

fn output(content: impl AsRef<[u8]>) -> (i32, String) {
    let desk = Desk::new();
    desk.write("a.gnomon", content);
    let ran = desk.run(&["run", "a.gnomon", "--format", "json"]);
    (ran.status, ran.out + &ran.err)
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let (plain, marked) = (output(PROBLEM), format!("\u{feff}{PROBLEM}"));
    assert!(plain.1.contains(r#""line":4"#));
    assert_eq!(output(&marked), plain);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(output(marked.encode_utf16().flat_map(order).collect::<Vec<_>>()), plain);
    }
    for ending in ["\r\n", "\r", "\t\n"] {
        assert_eq!(output(PROBLEM.replace('\n', ending)), plain, "{ending:?}");
    }
    assert_eq!(output(PROBLEM.trim_end()), plain);
    assert!(output("").1.contains(r#""results":[]"#));
}

#[test]
fn undecodable_bytes_are_reported_with_their_line() {
    for content in [b"compute 1\n# caf\xe9", b"compute 1\r# caf\xe9"] {
        let (status, text) = output(content);
        assert!(status == 2 && text.contains("line 2 is not valid UTF-8"), "{text}");
    }
}

#[test]
fn no_command_passes_on_a_control_character() {
    let desk = Desk::new();
    for control in ['\u{1b}', '\u{7f}', '\u{9b}', '\u{202e}', '\u{2066}'] {
        let (name, source) = (format!("a{control}.gnomon"), format!("compute 1 # {control}\n+ 1\nprove {control}"));
        desk.write(&name, source);
        let commands: [&[&str]; 7] = [
            &["lean", &name],
            &["run", &name, "--certificate", "c.json"],
            &["run", &name, "--format", "json"],
            &["check", "c.json"],
            &["check", &name],
            &["update", &name],
            &["play", &name, "G", "1"],
        ];
        for command in commands {
            let ran = desk.run(command);
            assert!(!(ran.out + &ran.err).contains(control), "{command:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_name_need_not_be_text() {
    use std::os::unix::ffi::OsStrExt;
    let desk = Desk::new();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.gnomon");
    std::fs::write(desk.0.path().join(name), "compute 1").unwrap();
    assert!(desk.command(&["run"]).arg(name).output().unwrap().status.success());
}
