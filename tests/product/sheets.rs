//! Titles, exercises and worksheets, and how a handout keeps the user's notation.

use gnomon::Verdict::{self, Error, Proved, Refuted};
use serde_json::Value;

use crate::command_line::{Desk, finish};
use crate::handouts::assert_reads_back;
use crate::run;

const SHEET: &str = include_str!("../../problems/induction-sheet.gnomon");

fn assert_verdicts(source: &str, expected: &[Verdict]) {
    let report = run(source);
    assert_eq!(Vec::from_iter(report.findings().map(|finding| finding.verdict())), expected, "{}", report.to_text(""));
    let audit = gnomon::check(&report.certificate()).unwrap();
    assert_eq!(audit.accepted().count(), expected.iter().filter(|&&verdict| verdict != Error).count());
    assert_eq!(audit.rejections().count(), 0);
    for shown in [report.to_text(""), report.to_json(""), report.to_markdown(""), report.to_html("")] {
        assert!(!shown.contains("_`") && !shown.contains("__"), "{shown}");
    }
}

fn markdown(source: &str) -> String {
    let markdown = run(source).to_markdown("folder/file.gnomon");
    assert_reads_back(&markdown);
    markdown
}

fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in {text}"));
}

#[test]
fn each_exercise_has_its_own_names() {
    assert_verdicts(
        "let c = 1  let f(n) = n
         exercise 1 { let a(n) = n + c  let k = 3  prove a(k) = 4 }
         exercise 2 { let a(n) = 2n  let f(n) = 0  prove a(3) = 4  prove f(k) = 0  prove k = 3 }
         prove a(1) = 2  prove f(2) = 2
         let a(n) = 7  prove a(1) = 7",
        &[Proved, Refuted, Proved, Refuted, Error, Proved, Proved],
    );
    assert_verdicts(
        "exercise 1 { game G(n) { move n - 1 }  prove G(2) is losing }
         exercise 2 { game G(n) { move n - 2 }  prove G(2) is losing  solve G }  solve G",
        &[Proved, Refuted, Proved, Error],
    );
}

#[test]
fn an_exercise_cannot_supply_what_a_definition_above_awaits() {
    let source = "let f(n) = g(n)  exercise 1 { let g(n) = 1  prove f(0) = 1 }  let g(n) = 2  prove f(0) = 2";
    assert_verdicts(source, &[Error, Proved]);
}

#[test]
fn an_assumption_ends_with_its_exercise() {
    assert_verdicts(
        "real sequence x  let S(n) = sum(x(i), i = 1..n)  assume x(i) >= 0
         exercise 1 { assume x(i) <= 1  prove 0 <= S(n) <= n }
         exercise 2 { prove x(1) <= 1  prove x(1) >= 0 }
         exercise 3 { assume x(i) >= c  prove x(1) >= c }
         exercise 4 { assume x(i) >= c + 1  prove x(1) > c }
         prove x(1) <= 1",
        &[Proved, Refuted, Proved, Proved, Proved, Refuted],
    );
}

#[test]
fn check_tells_two_definitions_of_one_name_apart() {
    let desk = Desk::new();
    desk.run(&[
        "eval",
        "exercise 1 { let a = 1 prove a = 1 } exercise 2 { let a = 2 prove a = 2 }",
        "--certificate",
        "c",
    ]);
    assert_has(&desk.run(&["check", "c"]).out, &["\na = 1    proved", "let a = 2", "\na = 2    proved"]);
    desk.run(&["eval", "let a = 1 exercise 1 { let a = 2 prove a = 2 } prove a = 1", "--certificate", "c"]);
    assert_has(&desk.run(&["check", "c"]).out, &["\na__2 = 2    proved", "\na = 1    proved"]);
}

#[test]
fn title_and_exercise_may_be_the_users_own_names() {
    assert_verdicts("let title = 2  let exercise(n) = n\nprove exercise: 4 =\ntitle +\nexercise(2)", &[Proved]);
}

#[test]
fn a_semicolon_may_follow_a_title_or_an_exercise() {
    assert_verdicts("title \"T\"; exercise 1 { compute 1; }; compute 2", &[Proved, Proved]);
}

#[test]
fn titles_hold_any_text() {
    let source = "title “Prove \"#1\" {é}” # so\nexercise 2b \"let <b> } \" { compute 1 }";
    assert_has(&run(source).to_text(""), &["Prove \"#1\" {é}\n===", "Exercise 2b (let <b> })\n---"]);
    assert_has(&markdown(source), &[r#"# Prove "\#1" \{é\}"#, r"## Exercise 2b (let \<b\> \}): proved"]);
    assert_has(&run(source).to_html(""), &["<title>Prove &quot;#1&quot; {é}</title>", "let &lt;b&gt; }"]);
    assert_has(&run(source).to_json(""), &[r#""exercise":"2b""#]);
    assert!(!markdown("compute 1").contains("file"));
}

#[test]
fn fmt_keeps_the_structure_and_the_demand_for_induction() {
    let fmt = |source: &str| finish(&mut Desk::new().command(&["fmt", "-"]), source).out;
    let source = "title \"T\"\nexercise 1 { let a_n=2n # twice\nprove by induction on n that a_n>=n }\nprove 2^n>n by induction for n>1";
    let expected = "title \"T\"\nexercise 1 {\n  let a(n) = 2n  # twice\n  prove a(n) >= n by induction on n\n}\n\
                    prove 2^n > n for n > 1 by induction\n";
    assert_eq!(fmt(source), expected);
    assert_eq!(fmt(expected), expected);
}

#[test]
fn a_definition_is_set_with_its_problem_in_the_users_notation() {
    let page = markdown("let a_0 = 1  let a_(n+1) = 2a_n  derive 1 - 2 + 3 - ... + (2n - 1) for n >= 1  derive a_n");
    let (first, second) = page.split_once("## Problem 2").unwrap();
    assert_has(first, &[r"$1 - 2 + 3 - \cdots + (2n - 1) = n$"]);
    assert_has(second, &["Let $a_{0} = 1$ and $a_{n + 1} = 2a_{n}$."]);
    assert!(!first.contains("a_") && !page.contains("a(") && !page.contains("```"), "{page}");
}

#[test]
fn a_comment_is_typeset_only_where_it_is_mathematics() {
    let page =
        markdown("# It costs $5 and $6, or $7-$8; $x^2 >= 0$, $n/2$, but $\\input{x}$ and $no idea$.\ncompute 1");
    assert_has(
        &page,
        &[r"costs \$5 and \$6, or \$7-\$8; $x^{2} \ge 0$, $\frac{n}{2}$, but \$\\input\{x\}\$ and \$no idea\$."],
    );
}

#[test]
fn ranges_read_as_a_person_writes_them() {
    for (range, words) in [
        ("real x, x <= 10, x >= -2", "for all real x with -2 <= x <= 10"),
        ("real x, real y, x != y", "for all real x and y with x != y"),
        ("1 <= k <= n, natural x", "for all integers x >= 0, integers k and n with 1 <= k <= n"),
    ] {
        assert_has(&run(&format!("prove x^2 >= 0 for {range}")).to_text(""), &[words]);
    }
}

#[test]
fn a_worksheet_asks_its_questions() {
    let desk = Desk::new();
    desk.write("sheet.gnomon", SHEET);
    let ran = desk.run(&["run", "sheet.gnomon", "--worksheet"]);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    insta::assert_snapshot!(ran.out);
    assert_reads_back(&desk.run(&["run", "sheet.gnomon", "--worksheet", "--format", "md"]).out);
}

#[test]
fn a_worksheet_does_not_tell_a_false_claim_from_a_true_one() {
    let desk = Desk::new();
    for format in ["text", "latex", "markdown", "html"] {
        let sheet = |source: &str| {
            let ran = desk.run(&["eval", source, "--worksheet", "--format", format]);
            (ran.status, ran.out.replace("71", "0"))
        };
        let false_one = "# False.\nprove wrong: x^2 >= 71 proof { have x^2 >= x }\ncompute 1";
        assert_eq!(sheet(false_one), sheet("prove x^2 >= 0  compute 1"), "{format}");
    }
    assert_eq!(desk.run(&["eval", "prove 1 =", "--worksheet"]).status, 2);
    assert_eq!(desk.run(&["eval", "compute 1", "--worksheet", "--format", "json"]).status, 2);
}

#[test]
fn the_json_of_several_files_is_saved_as_one_array() {
    let desk = Desk::new();
    ["a", "b"].iter().for_each(|name| desk.write(name, "compute 1"));
    let lines = desk.run(&["run", "a", "b", "--format", "json"]).out;
    let files = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let saved = |files: &[&str]| {
        desk.run(&[&["run", "-o", "x.json"], files].concat());
        serde_json::from_str::<Value>(&desk.read("x.json")).unwrap()
    };
    assert_eq!(saved(&["a"]), files[0]);
    assert_eq!(saved(&["a", "b"]), Value::Array(files));
}

#[test]
fn a_game_in_an_exercise_can_be_played() {
    let desk = Desk::new();
    desk.write("sheet.gnomon", SHEET);
    let ran = finish(&mut desk.command(&["play", "sheet.gnomon", "Pile", "5"]), "quit\n");
    assert_has(&ran.out, &["4 | n"]);
}

#[test]
fn letters_and_indices_are_read_as_written() {
    assert_verdicts(
        r"prove ax + by = by + ax for real a, b, x, y
          prove $l \ell = \ell^2$ for integer l, integer ell
          prove fib(1)^2 + ... + fib(n)^2 = fib(n)*fib(n + 1)",
        &[Proved, Refuted, Proved],
    );
}

#[test]
fn a_word_and_a_number_name_an_exercise_without_the_usual_word() {
    let text = markdown("exercise Theorem2.1 { compute 1 }  exercise Q3 { compute 2 }  exercise Hanoi { compute 3 }");
    assert_has(&text, &["## Theorem 2.1: proved", "## Exercise Q3: proved", "## Exercise Hanoi: proved"]);
}
