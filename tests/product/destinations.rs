//! No command loses a file by writing its output.

use std::fs;

use crate::command_line::Desk;

/// Each way of asking for a file, to be followed by its name.
const WRITERS: [&str; 5] = [
    "gnomon run two.gnomon --format text -o",
    "gnomon run two.gnomon --certificate",
    "gnomon lean two.gnomon -o",
    "gnomon table bernoulli --format text -o",
    "gnomon table bernoulli --certificate",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("two.gnomon", "let c = 2\ncompute c\n");
    desk
}

#[test]
fn a_problem_file_is_never_replaced() {
    let desk = desk();
    desk.shell("echo 'compute (' > one.gnomon; echo 'compute 1' > one.txt; ln -s one.gnomon link; echo 1 + > typo");
    let files = || desk.shell("ls -A; cat *").out;
    let before = files();
    let names = ["two.gnomon", "one.gnomon", "one.txt", "link", "new.gnomon"];
    let scripts = WRITERS.iter().flat_map(|writer| names.map(|name| format!("{writer} {name}")));
    for script in scripts.chain(["gnomon run - -o typo < typo".to_owned(), "gnomon run typo -o ./typo".to_owned()]) {
        let ran = desk.shell(&script);
        assert!(ran.status == 2 && ran.err.contains("the problem file"), "{script}: {}", ran.err);
    }
    assert_eq!(files(), before);
}

#[test]
fn earlier_results_are_replaced() {
    let desk = desk();
    for writer in WRITERS {
        assert_eq!(desk.shell(&format!("{writer} out && {writer} out")).status, 0, "{writer}");
    }
    desk.shell("ln -s target link; gnomon eval 'compute 1' -o link");
    assert_eq!(desk.read("target"), "1 = 1    proved\n");
}

#[test]
fn errors_do_not_replace_good_results() {
    let desk = desk();
    desk.write("empty.gnomon", "");
    desk.write("typo.gnomon", "let c = 2\ncompute (");
    for input in ["absent.gnomon", "empty.gnomon", "typo.gnomon"] {
        for (command, flag, file) in
            [("run", "-o", "a.tex"), ("run", "-o", "a.json"), ("run", "--certificate", "c"), ("lean", "-o", "A.lean")]
        {
            desk.write(file, "good");
            let ran = desk.run(&[command, input, flag, file]);
            assert!(ran.err.contains(input) && desk.read(file) == "good", "{command} {input} {file}: {}", ran.err);
        }
    }
    let ran = desk.run(&["run", "two.gnomon", "absent.gnomon", "-o", "a.tex"]);
    assert!(ran.status == 2 && ran.err.contains("a.partial.tex"), "{}", ran.err);
    assert!(desk.read("a.tex") == "good" && desk.read("a.partial.tex").contains("c = 2"));
}

#[test]
fn standard_output_has_several_names_and_a_log_is_added_to() {
    let desk = desk();
    for writer in WRITERS {
        desk.shell(&format!("{writer} out"));
        let whole = format!("before\n{}after\n", desk.read("out"));
        for target in ["- >&3", "/dev/stdout >&3", "/dev/fd/1 >&3", "/dev/stderr 2>&3", "/dev/fd/3"] {
            desk.shell(&format!("echo before > log; exec 3>> log; {writer} {target}; echo after >&3"));
            assert!(desk.read("log") == whole, "{writer} {target}");
        }
    }
    assert_eq!(desk.names(), ["log", "out", "two.gnomon"]);
    assert_eq!(desk.shell("gnomon run two.gnomon --certificate - | gnomon check -").status, 0);
    assert_eq!(desk.shell("gnomon run two.gnomon --certificate - -o /dev/stdout").status, 2);
}

#[test]
fn an_output_that_cannot_be_written_is_named_before_the_work() {
    let desk = desk();
    // Working this would print an error of its own.
    desk.write("two.gnomon", "compute (");
    desk.shell("mkdir folder; echo old > locked; chmod a-w locked; ln -s loop loop");
    for writer in WRITERS {
        for name in ["missing/out", "folder", "new/", "locked", "two.gnomon/out", "loop", &"long".repeat(100)] {
            let ran = desk.shell(&format!("{writer} {name}"));
            assert!(ran.err.starts_with(&format!("error: cannot write {name}: ")), "{writer} {name}: {}", ran.err);
            assert!(ran.status == 2 && ran.out.is_empty() && !ran.err.contains(".tmp"), "{}", ran.err);
        }
    }
    assert_eq!(desk.read("locked"), "old\n");
    assert_eq!(desk.names(), ["folder", "locked", "loop", "two.gnomon"]);
}

#[test]
fn a_read_only_file_is_neither_formatted_nor_updated() {
    let desk = Desk::new();
    let stale = "<!-- gnomon table bernoulli -->\n<!-- gnomon end -->\n";
    for (command, name, text) in [("fmt", "a.gnomon", "compute  1"), ("update", "a.md", stale)] {
        desk.write(name, text);
        fs::set_permissions(desk.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
        let ran = desk.run(&[command, name]);
        assert_eq!((ran.status, ran.err), (2, format!("error: cannot write {name}: it is read-only\n")));
        assert_eq!(desk.read(name), text);
    }
}
