//! Sheets in LaTeX and Markdown as their authors wrote them, and English in a problem file.

use gnomon::{Options, Report, Syntax, Verdict};
use serde_json::{Value, json};

use crate::command_line::Desk;

const SHEET: &str = include_str!("../../docs/examples/sheet.tex");

fn work(text: &str, syntax: Syntax) -> Report {
    let mut options = Options::default();
    options.timeout *= 60;
    options.syntax = syntax;
    gnomon::run(text, &options)
}

fn verdicts(report: &Report) -> Vec<String> {
    report.findings().map(|x| format!("{} {}", x.exercise().unwrap_or("-"), x.verdict())).collect()
}

fn results(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["results"].take()
}

fn list(items: &str) -> String {
    format!("\\begin{{enumerate}}\n{items}\n\\end{{enumerate}}\n")
}

#[test]
fn each_exercise_has_a_verdict_and_its_place_in_the_sheet() {
    let report = work(SHEET, Syntax::Latex);
    assert_eq!(verdicts(&report), ["1a proved", "1b proved", "2 refuted", "3 proved", "4 skipped"]);
    assert_eq!(report.findings().map(|finding| finding.line()).collect::<Vec<_>>(), [10, 11, 13, 14, 15]);
    let second = report.findings().nth(1).unwrap();
    assert_eq!(SHEET[second.span()].trim(), "$7^n - 1$ is divisible by $6$.");
    let audit = gnomon::check(&report.certificate()).unwrap();
    assert_eq!((audit.accepted().count(), audit.rejections().count(), audit.unsettled().count()), (4, 0, 1));
    let solutions = report.to_latex("sheet.tex");
    assert!(solutions.contains("Exercise 1b") && solutions.contains("3 proved, 1 refuted, 1 skipped"), "{solutions}");
}

#[test]
fn the_way_a_sheet_was_saved_changes_nothing() {
    let desk = Desk::new();
    let output = |name: &str, content: Vec<u8>| {
        desk.write(name, content);
        let ran = desk.run(&["run", name, "--quiet", "--timeout", "600"]);
        (ran.status, ran.out + &ran.err)
    };
    let notes = "# Week 1\n\n1. Show that $n^2 + n$ is even for all integers $n$.\n2. Draw a tree.\n";
    for (name, text, status) in [("a.tex", SHEET, 1), ("a.md", notes, 3)] {
        let (plain, marked) = (output(name, text.into()), format!("\u{feff}{text}"));
        assert_eq!(plain.0, status, "{}", plain.1);
        assert_eq!(output(name, marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), plain);
        let spaced = text.replace("Show that", "Show\u{a0}that");
        for saved in [marked, spaced, text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.trim_end().into()] {
            assert_eq!(output(name, saved.clone().into()), plain, "{saved:?}");
        }
    }
}

#[test]
fn a_formula_that_is_refused_skips_its_exercise_alone() {
    let sheet = "1. Compute $3 + 2^12$.\n2. Show that $(1 + 2 = 3$.\n3. Compute $2^{12}$.\n";
    let report = work(sheet, Syntax::Markdown);
    assert_eq!(verdicts(&report), ["1 skipped", "2 skipped", "3 proved"]);
    assert_eq!((report.verdict(), report.verdict().exit_status()), (Verdict::Skipped, 3));
    let stop = &results(&report.to_json("a.md"))[0]["unread"];
    assert_eq!((&stop["line"], &stop["column"]), (&json!(1), &json!(17)));
    assert!(stop["reason"].as_str().unwrap().contains("two ways"), "{stop}");
}

#[test]
fn zero_alone_refutes_a_claim_only_if_it_is_said_to_be_in_the_range() {
    let claim = |claim: &str, range: &str| format!("1. Show that ${claim}$ for all {range}.\n");
    let sheet =
        [("n < 2n", "natural numbers $n$"), ("n < 2n", "integers $n \\ge 0$"), ("n < n^2", "natural numbers $n$")];
    let report = work(&sheet.map(|(text, range)| claim(text, range)).concat(), Syntax::Markdown);
    assert_eq!(verdicts(&report), ["1 skipped", "2 refuted", "3 refuted"]);
}

#[test]
fn a_proof_is_checked_where_it_stands_or_is_said_to_be_unread() {
    let theorem = |proof: &str| {
        let claim = "For every real number $x$, $(x + 1)^2 \\ge 4x$.";
        let sheet = format!("\\begin{{theorem}}\n{claim}\n\\end{{theorem}}\n\\begin{{proof}}\n{proof}\n\\end{{proof}}");
        results(&work(&sheet, Syntax::Latex).to_json("a.tex"))[0].take()
    };
    let flawed = theorem("We have\n\\begin{align*}\n(x+1)^2 &= x^2 + 2x + 1 \\\\\n&= (x-1)^2 + 3x.\n\\end{align*}");
    assert_eq!((&flawed["verdict"], &flawed["flaw_line"]), (&json!("flawed"), &json!(8)));
    let unread = theorem("Draw a parabola.");
    assert_eq!((&unread["verdict"], &unread["supplied"]), (&json!("proved"), &json!(["proof"])));
    assert_eq!(unread["unread"]["line"], 5);
}

#[test]
fn a_sheet_takes_in_only_the_files_of_its_own_folder() {
    let desk = Desk::new();
    desk.write("outside.tex", "\\item Compute $1000 + 234$.");
    desk.write("week/parts/one.tex", "% the first\n\n\\item Compute $6 \\cdot 7$.\n");
    desk.write("week/sheet.tex", list("\\input{parts/one}\n\\item Compute $2 + 2$."));
    let found = results(&desk.run(&["run", "week/sheet.tex", "--format", "json"]).out);
    assert_eq!((&found[0]["result"], &found[0]["line"]), (&json!("42"), &json!(3)));
    assert!(found[0]["file"].as_str().unwrap().ends_with("one.tex") && found[1]["file"].is_null());
    assert_eq!((&found[1]["exercise"], &found[1]["line"]), (&json!("2"), &json!(3)));

    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.tex", desk.path("week/link.tex")).unwrap();
    for name in ["../outside", "link", &desk.path("outside.tex").display().to_string()] {
        desk.write("week/sheet.tex", list(&format!("\\input{{{name}}}")));
        let ran = desk.run(&["run", "week/sheet.tex"]);
        let text = ran.out + &ran.err;
        assert!(ran.status >= 2 && text.contains("own folder") && !text.contains("= 1234"), "{text}");
    }
}

#[test]
fn no_command_replaces_a_sheet_or_a_part_of_it() {
    let (desk, sheet, part) = (Desk::new(), list("\\input{part}"), "\\item Compute $6 \\cdot 7$.\n");
    desk.write("sheet.tex", &sheet);
    desk.write("part.tex", part);
    for target in ["sheet.tex", "part.tex"] {
        for [command, flag] in [["run", "-o"], ["run", "--certificate"], ["lean", "-o"]] {
            let ran = desk.run(&[command, "sheet.tex", flag, target]);
            assert!(ran.status == 2 && ran.err.contains("would overwrite"), "{}", ran.err);
        }
    }
    assert_eq!(desk.run(&["fmt", "sheet.tex"]).status, 2);
    assert_eq!((desk.read("sheet.tex"), desk.read("part.tex")), (sheet, part.to_owned()));
    for _ in 0..2 {
        assert_eq!(desk.run(&["run", "sheet.tex", "-o", "solutions.tex"]).status, 0);
    }
    assert!(desk.run(&["run", "."]).err.contains("no *.gnomon file"));
}

#[test]
fn a_document_without_exercises_says_so() {
    for syntax in [Syntax::Latex, Syntax::Markdown] {
        let report = work("Nothing is due this week.\n", syntax);
        assert_eq!(report.verdict(), Verdict::Error);
        assert!(report.to_text("a").contains("no exercise was found"));
    }
}

#[test]
fn a_problem_file_may_have_exercises_in_english() {
    let text =
        "compute 1 + 1\nLet n be an odd integer. Show that n^2 - 1 is divisible by 8.\n\nprove 1 +\ncompute 2 + 2\n";
    let report = work(text, Syntax::Gnomon);
    assert_eq!(verdicts(&report), ["- proved", "- proved", "- error", "- proved"]);
    assert_eq!(report.findings().map(|finding| finding.line()).collect::<Vec<_>>(), [1, 2, 4, 5]);
    assert!(report.to_text("a").contains("--> a:4:9"));
    // The second sentence is not judged without the first.
    let report = work("Let n be a lucky number. Show that n is odd.", Syntax::Gnomon);
    assert_eq!(verdicts(&report), ["- error"]);
}
