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
fn a_theorem_that_rests_on_an_assumed_fact_is_left_out() {
    let ran = export("compute sum(1/k^2, k = 1..inf)");
    assert!(ran.status == 3 && ran.err.contains("the assumed fact `euler-zeta`"), "{}", ran.err);
    assert!(!ran.out.contains("theorem line1"));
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
fn a_theorem_on_powers_is_stated_with_no_further_hypothesis() {
    for source in [
        "prove x = x for real x, 2^x > 1",
        "prove n >= 0 for 4^(n/2) > 1",
        "prove exists real x: 2^x = 1",
        "prove n >= 0 for exists k: 4^(k/2) = n",
        "let f(x) = 2^x  prove y = y for real y, f(y) > 1",
        "prove n >= 0 for sum(4^(i/2), i = 0..n) > 1",
        "let f(0) = 1  let f(n+1) = f(n) + 4^(n/2)  prove n >= 0 for f(n) > 1",
        "prove n > 1 for 2^(n+1) > 5",
        "prove n >= 0 for sum(2^i, i = 0..n) > 3",
        "prove n < 3 for n in 0..5, 2^(n(n+1)/2) < 9",
        "prove x > 5 for real x, 2^x > 1",
        "prove exists k: 2^k = 8",
    ] {
        let ran = export(source);
        assert_eq!(ran.status, 0, "{source}: {}", ran.err);
        assert!(!ran.out.split_once("## Theorems").unwrap().1.contains("Integer"), "{source}");
    }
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

#[cfg(unix)]
const VERSION: &str = "echo 'Lean (version 4.33.0, commit 5da8a13c, Release)'";

/// `lean --verify` with a shell script for `lean`, which runs `version` for `--version` and `script` for a file.
#[cfg(unix)]
fn mocked(desk: &Desk, version: &str, script: &str) -> std::process::Command {
    let path = std::env::var("PATH").unwrap();
    desk.write(
        "mock",
        format!("#!/bin/sh\nPATH='{path}'\nif [ \"$1\" = --version ]; then {version}; exit; fi\n{script}\n"),
    );
    // The shell copies the script: a file that this process had open could be busy when it is run.
    assert_eq!(desk.shell("cp mock lean && chmod +x lean").status, 0);
    desk.write("a.gnomon", "prove 6*7 = 42");
    let mut command = desk.command(&["lean", "--verify", "a.gnomon"]);
    command.env("PATH", desk.0.path()).env("TMPDIR", desk.0.path()).env("XDG_CACHE_HOME", desk.path("cache"));
    command
}

#[cfg(unix)]
fn verify(script: &str) -> Ran {
    finish(&mut mocked(&Desk::new(), VERSION, script), "")
}

#[cfg(unix)]
#[test]
fn verify_asks_for_the_version_first() {
    for (version, cause) in [
        ("echo 'Lean (version 4.3.0, commit 1, Release)'", "is version 4.3.0; install Lean 4.33.0"),
        ("echo 'error: no default toolchain' >&2; exit 1", "no default toolchain"),
        ("true", "does not tell its version"),
    ] {
        let desk = Desk::new();
        let ran = finish(mocked(&desk, version, "touch ran").args(["-o", "A.lean"]), "");
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
        assert_eq!(desk.names(), ["a.gnomon", "lean", "mock"]);
    }
    let desk = Desk::new();
    let ran = finish(desk.command(&["lean", "--verify", "absent.gnomon"]).env("PATH", desk.0.path()), "");
    assert!(ran.status == 2 && ran.err.contains("there is no `lean` on the PATH"), "{}", ran.err);
}

#[cfg(unix)]
#[test]
fn lean_is_stopped_when_gnomon_is() {
    for signal in crate::interrupts::SIGNALS {
        let desk = Desk::new();
        let mut command = mocked(&desk, VERSION, "echo $$ > new; mv new pid; exec sleep 300");
        let running = crate::interrupts::Running::start(&mut command);
        crate::interrupts::await_that(|| desk.path("pid").exists());
        running.stop(signal);
        assert_ne!(desk.shell("kill -0 $(cat pid)").status, 0);
        assert_eq!(desk.names(), ["a.gnomon", "lean", "mock", "pid"]);
    }
}

#[cfg(unix)]
#[test]
fn verify_believes_only_a_clean_report_on_each_theorem() {
    let scripts = [
        "echo \"'Problem.line1' depends on axioms: [propext,\"; echo ' Quot.sound]'",
        "echo \"'Problem.line1' does not depend on any axioms\"",
        "echo \"'Problem.line1' depends on axioms: [propext, sorryAx]\"",
        "echo \"'Problem.line2' depends on axioms: [propext]\"",
        "echo \"'Problem.line1' depends on axioms: [propext]\"; exit 1",
        "echo 'a.lean:90:2: error: type mismatch'; exit 1",
        "echo 'a.lean:90:2: error: type mismatch'; kill -KILL $$",
        "echo \"a.lean:1:0: error: unknown module prefix 'Lean'\"; exit 1",
        "echo 'INTERNAL PANIC: out of memory' >&2; exit 1",
    ];
    let shown = scripts.map(verify).map(|ran| format!("{}{}status {}\n", ran.out, ran.err, ran.status));
    insta::assert_snapshot!(shown.join("\n"));
}

/// A `lean` that compiles, notes the name of each file in `log`, and accepts a problem only over a sound module.
#[cfg(unix)]
const COMPILER: &str = r#"basename "$1" .lean >> log
case "$1" in
*/GnomonPrelude.lean) cp "$1" prelude; echo sound > "$5"; exit ;;
*/Problem.lean) cp "$1" problem; [ "$(cat "$LEAN_PATH/GnomonPrelude.olean")" = sound ] || exit 1 ;;
esac
echo "'Problem.line1' depends on axioms: [propext]""#;

/// The status of a run, and the files that Lean was given.
#[cfg(unix)]
fn logged(desk: &Desk, command: &mut std::process::Command) -> String {
    desk.write("log", "");
    let status = finish(command, "").status;
    format!("{status} {}", desk.read("log").trim().replace('\n', " "))
}

#[cfg(unix)]
#[test]
fn the_prelude_is_compiled_once_for_each_text_and_each_build_of_lean() {
    let desk = Desk::new();
    let mut command = mocked(&desk, VERSION, COMPILER);
    assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
    assert_eq!(logged(&desk, &mut command), "0 Problem");
    let whole = desk.read("prelude") + desk.read("problem").strip_prefix("import GnomonPrelude\n").unwrap();
    assert_eq!(whole, desk.run(&["lean", "a.gnomon"]).out);
    desk.write("a.gnomon", "prove 6*8 = 48");
    assert_eq!(logged(&desk, &mut command), "0 Problem");
    desk.write("a.gnomon", "prove gcd(6, 8) = 2");
    assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
    let mut rebuilt = mocked(&desk, &VERSION.replace("5da8", "6eb9"), COMPILER);
    assert_eq!(logged(&desk, &mut rebuilt), "0 GnomonPrelude Problem");
}

#[cfg(unix)]
#[test]
fn a_damaged_prelude_is_replaced_and_one_that_cannot_be_kept_is_still_used() {
    let desk = Desk::new();
    let mut command = mocked(&desk, VERSION, COMPILER);
    assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
    for damage in ["echo >>", ": >"] {
        assert_eq!(desk.shell(&format!("for f in cache/gnomon/preludes/*; do {damage} $f; done")).status, 0);
        assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
        assert_eq!(logged(&desk, &mut command), "0 Problem");
    }
    assert_eq!(desk.shell("rm -r cache && touch cache").status, 0);
    assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
    assert!(finish(&mut command, "").err.contains("the compiled prelude is not kept"));
}

#[cfg(unix)]
#[test]
fn a_prelude_that_fails_leaves_the_verdict_to_the_whole_file_and_the_axioms_are_still_audited() {
    for (old, new, expected, is_kept) in [
        ("echo sound", "echo unsound", "0 GnomonPrelude Problem Export", true),
        ("; exit ;;", "; exit 1 ;;", "0 GnomonPrelude Export", false),
        ("; exit ;;", "; kill -KILL $$ ;;", "2 GnomonPrelude", false),
        ("propext", "sorryAx", "1 GnomonPrelude Problem", true),
    ] {
        let desk = Desk::new();
        assert_eq!(logged(&desk, &mut mocked(&desk, VERSION, &COMPILER.replace(old, new))), expected);
        assert_eq!(desk.path("cache").exists(), is_kept, "{new}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Lean"]
fn lean_accepts_an_export_and_rejects_it_once_its_statement_is_altered() {
    let desk = Desk::new();
    let mut command = mocked(&desk, VERSION, "basename \"$1\" .lean >> log; exec lean \"$@\"");
    assert_eq!(logged(&desk, &mut command), "0 GnomonPrelude Problem");
    assert_eq!(logged(&desk, &mut command), "0 Problem");
    let ran = finish(&mut mocked(&desk, VERSION, "sed 's/ = 42 :=$/ = 43 :=/' \"$1\" | lean --stdin"), "");
    assert!(ran.status == 1 && ran.err.contains("type mismatch") && ran.err.contains("6 * 7 = 43"), "{}", ran.err);
}
