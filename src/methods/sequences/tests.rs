//! Exercises, true and false, each with its certificate rechecked.

use crate::{Options, Verdict};

/// A line is a verdict, a colon, and statements joined by `//`. The verdict is that of the last.
const EXERCISES: &str = include_str!("exercises.txt");

#[test]
fn exercises_get_their_verdicts() {
    let options = Options { timeout: std::time::Duration::from_secs(600), ..Options::default() };
    for line in EXERCISES.lines() {
        let (expected, source) = line.split_once(": ").unwrap();
        let report = crate::run(&source.replace(" // ", "\n"), &options);
        assert_eq!(report.findings().last().unwrap().verdict().to_string(), expected, "{source}");
        assert_eq!(crate::check(&report.certificate()).unwrap().rejections().count(), 0, "{source}");
    }
}

#[test]
fn contradictory_assumptions_are_an_error_and_prove_nothing_else() {
    let source = "real sequence x\nassume x(i) > 0\nassume x(2) < 0\nprove x(1) = 7\nprove 1 = 2";
    let report = crate::run(source, &Options::default());
    let findings: Vec<_> = report.findings().map(|finding| finding.verdict()).collect();
    assert_eq!(findings, [Verdict::Error, Verdict::Refuted]);
}
