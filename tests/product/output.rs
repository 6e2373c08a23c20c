//! Where results go, and the commands that help a new user start.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::command_line::{Desk, finish};

#[test]
fn the_extension_chooses_the_format() {
    let desk = Desk::new();
    for (file, start) in [("a.txt", "6*7 = 42"), ("a.MD", "# "), ("a.json", "{\"format\":1"), ("a", "6*7 = 42")] {
        let ran = desk.run(&["eval", "compute 6*7", "--output", file]);
        assert_eq!((ran.status, ran.out.as_str()), (0, ""));
        assert!(desk.read(file).starts_with(start), "{file}: {}", desk.read(file));
    }
    desk.run(&["eval", "compute 6*7", "--output", "b.md", "--format", "json"]);
    assert!(desk.read("b.md").starts_with('{'));
}

#[test]
fn a_doubtful_destination_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.write("a.txt", "compute 1");
    let requests: [(&[&str], &str); 5] = [
        (&["--output", "a.pdf"], "no format ends in .pdf"),
        (&["--output", "./a.txt"], "the output would overwrite the problem file a.txt"),
        (&["--output", "b.json", "--certificate", "b.json"], "need a file each"),
        (&["--fragment"], "--fragment needs"),
        (&["--output", "missing/b.md"], "cannot write missing/b.md"),
    ];
    for (options, complaint) in requests {
        let ran = desk.run(&[&["run", "a.txt"], options].concat());
        assert!(ran.status == 2 && ran.err.contains(complaint), "{}", ran.err);
        assert_eq!((fs::read_dir(&desk.0).unwrap().count(), desk.read("a.txt")), (1, "compute 1".to_owned()));
    }
}

#[test]
fn a_saved_text_keeps_the_errors() {
    let desk = Desk::new();
    let ran = desk.run(&["eval", "compute (", "--output", "a.txt"]);
    assert!(ran.status == 2 && ran.err.starts_with("error"));
    assert_eq!(desk.read("a.txt"), ran.err);
}

#[test]
fn colour_is_for_those_who_want_it() {
    let desk = Desk::new();
    let is_coloured = |settings: &[&str]| {
        let mut command = desk.command(&["eval", "compute 1 compute ("]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(settings.iter().map(|name| (name, "1")));
        let ran = finish(&mut command, "");
        [ran.out, ran.err].map(|text| text.contains('\u{1b}'))
    };
    assert_eq!(is_coloured(&[]), [false; 2]);
    assert_eq!(is_coloured(&["CLICOLOR_FORCE"]), [true; 2]);
    assert_eq!(is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), [false; 2]);
}

#[test]
fn watching_reruns_on_save() {
    let desk = Desk::new();
    desk.write("a.gnomon", "compute 1 + 1");
    let mut child = desk.command(&["run", "a.gnomon", "--watch", "--output", "a.txt"]).spawn().unwrap();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut next_output = || notices.next().map(|_| desk.read("a.txt"));
    let before = next_output();
    desk.write("new", "compute 1 + 2");
    fs::rename(desk.path("new"), desk.path("a.gnomon")).unwrap();
    let after = next_output();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([before.unwrap(), after.unwrap()], ["1 + 1 = 2    proved\n", "1 + 2 = 3    proved\n"]);
}

#[cfg(unix)]
#[test]
fn watching_survives_a_folder_that_is_replaced() {
    for (within, path) in [(".", "top/sheets"), (".", "top/sheets/a.gnomon"), ("top/sheets", ".")] {
        let desk = Desk::new();
        desk.write("top/sheets/a.gnomon", "compute 1");
        let mut command = desk.command(&["run", path, "--watch", "--quiet"]);
        let mut running = crate::interrupts::Running::start(command.current_dir(desk.path(within)));
        running.await_line("1 = 1");
        for (value, script) in [
            (2, "mkdir new; echo compute 2 > new/a.gnomon; mv top/sheets old; mv new top/sheets"),
            (3, "echo compute 3 > top/sheets/a.gnomon"),
            (4, "rm -r top; sleep 0.3; mkdir -p top/sheets; echo compute 4 > top/sheets/a.gnomon"),
            (5, "echo compute 5 > top/sheets/a.gnomon"),
        ] {
            desk.shell(script);
            running.await_line(&format!("{value} = {value}"));
        }
        if !path.ends_with(".gnomon") {
            desk.shell("mkdir more; echo compute 6 > more/b.gnomon; mv more top/sheets");
            running.await_line("6 = 6");
        }
    }
}

#[test]
fn every_problem_file_is_bundled() {
    let desk = Desk::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap() {
        let path = entry.unwrap().path();
        let ran = desk.run(&["examples", path.file_stem().unwrap().to_str().unwrap()]);
        assert_eq!(ran.out, fs::read_to_string(&path).unwrap(), "{}", ran.err);
    }
    insta::assert_snapshot!(desk.run(&["examples"]).out);
    assert_eq!(desk.run(&["examples", "nothing"]).status, 2);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().run(&["completions", shell]).out.contains("fragment"), "{shell}");
    }
}

/// A change here is a change to a format that scripts and saved certificates rely on.
#[test]
fn schemas() {
    for name in ["results", "certificate", "table"] {
        insta::assert_snapshot!(name, Desk::new().run(&["schema", name]).out);
    }
}
