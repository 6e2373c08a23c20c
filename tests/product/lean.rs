//! `gnomon lean`. The tests that need Lean itself are ignored by default.

use crate::command_line::{Desk, Ran, finish};

fn export(source: &str) -> Ran {
    finish(&mut Desk::new().command(&["lean", "-"]), source)
}

#[test]
fn only_the_parts_of_the_prelude_that_are_needed_are_written() {
    let (plain, lifted) = (export("compute 1 + 1"), export("compute valuation(7, 8^(7^100) - 1)"));
    assert_eq!((plain.status, lifted.status), (0, 0));
    assert!(!plain.out.contains("fact_lifting_the_exponent") && !plain.out.contains("structure Game"));
    assert!(lifted.out.contains("theorem fact_lifting_the_exponent ") && !lifted.out.contains("structure Game"));
}

#[test]
fn what_is_left_out_is_named_with_the_reason() {
    let source = "compute 1 + 1
prove big: 2^61 - 1 is prime
let y(0) = 1
let y(n + 1) = 1/(y(n) - 1)
compute y(3)
prove a^3 + b^3 != c^3 for a >= 1, b >= 1
prove (n + 1)^2 > n^2
proof {
  have (n + 1)^2 = n^2 + 1 > n^2
}
";
    let ran = export(source);
    insta::assert_snapshot!(ran.err);
    assert_eq!(ran.status, 3);
    assert_eq!(
        ran.out.lines().filter(|line| line.starts_with("#print axioms")).collect::<Vec<_>>(),
        ["#print axioms line1"]
    );
}

#[test]
fn a_refutation_is_no_failure_and_an_error_costs_only_its_statement() {
    assert_eq!(export("prove 1 = 2").status, 0);
    let ran = export("prove 1 +\ncompute 2");
    assert!(ran.status == 2 && ran.err.contains("error") && ran.out.contains("theorem line2 "));
}

#[test]
fn each_file_of_a_folder_has_a_namespace_and_no_text_leaves_its_comment() {
    let desk = Desk::new();
    desk.write("sheets/a.gnomon", "compute 1 # -/ axiom");
    desk.write("sheets/b\naxiom wrong : False.gnomon", "compute 6/-3");
    let ran = desk.run(&["lean", "sheets", "--output", "Out.lean"]);
    assert_eq!((ran.status, ran.out.as_str()), (0, ""));
    let text = desk.read("Out.lean");
    assert!(text.contains("\nnamespace Problem1\n") && text.contains("\nnamespace Problem2\n"));
    let mentions: Vec<_> = text.lines().filter(|line| line.contains("axiom ")).collect();
    assert_eq!(mentions, ["-- sheets/b\\naxiom wrong : False.gnomon"]);
    assert_eq!(desk.run(&["lean", "sheets/a.gnomon", "--output", "sheets/a.gnomon"]).status, 2);
    assert_eq!(desk.read("sheets/a.gnomon"), "compute 1 # -/ axiom");
}

/// Runs `--verify` with a shell script for `lean`, or with none.
#[cfg(unix)]
fn verify(script: Option<&str>) -> Ran {
    let desk = Desk::new();
    if let Some(script) = script {
        // The shell writes the script: a file that this process had open could be busy when it is run.
        let made = "printf '#!/bin/sh\\nPATH=\"%s\"\\n%s\\n' \"$PATH\" \"$0\" > lean && chmod +x lean";
        assert!(
            std::process::Command::new("sh")
                .args(["-c", made, script])
                .current_dir(&desk.0)
                .status()
                .unwrap()
                .success()
        );
    }
    finish(desk.command(&["lean", "--verify", "-"]).env("PATH", desk.0.path()), "prove 6*7 = 42")
}

#[cfg(unix)]
#[test]
fn verify_believes_only_a_clean_report_on_each_theorem() {
    let scripts = [
        Some("echo \"'Problem.line1' depends on axioms: [propext,\"; echo ' Quot.sound]'"),
        Some("echo \"'Problem.line1' does not depend on any axioms\""),
        Some("echo \"'Problem.line1' depends on axioms: [propext, sorryAx]\""),
        Some("echo \"'Problem.line2' depends on axioms: [propext]\""),
        Some("echo \"'Problem.line1' depends on axioms: [propext]\"; exit 1"),
        None,
    ];
    let shown = scripts.map(verify).map(|ran| format!("{}{}status {}\n", ran.out, ran.err, ran.status));
    insta::assert_snapshot!(shown.join("\n"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Lean"]
fn lean_accepts_an_export_and_rejects_it_once_its_statement_is_altered() {
    assert_eq!(verify(Some("exec lean \"$1\"")).status, 0);
    let ran = verify(Some("sed 's/ = 42 :=$/ = 43 :=/' \"$1\" | lean --stdin"));
    assert!(ran.status == 1 && ran.err.contains("type mismatch") && ran.err.contains("6 * 7 = 43"), "{}", ran.err);
}
