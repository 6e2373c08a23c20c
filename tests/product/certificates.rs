//! A certificate that has been altered is rejected, with the reason.

use gnomon::{Audit, Error};
use serde_json::{Value, json};

use crate::run;

const SQUARES: &str = "prove sum(i^2, i = 1..n) = n(n+1)(2n+1)/6";

fn altered(source: &str, change: impl FnOnce(&mut Value)) -> Audit {
    let original = run(source).certificate();
    assert!(gnomon::check(&original).unwrap().is_complete());
    let mut certificate = serde_json::from_str(&original).unwrap();
    change(&mut certificate);
    gnomon::check(&certificate.to_string()).unwrap()
}

fn rejection(source: &str, change: impl FnOnce(&mut Value)) -> String {
    let audit = altered(source, change);
    assert_eq!(audit.accepted().count(), 0);
    audit.rejections().next().expect("a rejection").to_owned()
}

#[test]
fn a_source_changed_to_a_false_statement_is_rejected() {
    for false_claim in [SQUARES.replace("/6", "/7"), SQUARES.replace("i^2", "i^3"), format!("{SQUARES} for integer n")]
    {
        let reason = rejection(SQUARES, |certificate| certificate["source"] = json!(false_claim));
        assert!(reason.contains("step"), "{reason}");
    }
}

#[test]
fn a_changed_definition_is_rejected() {
    let source = "let T(n) = sum(i, i = 1..n)\nprove T(n) = n(n+1)/2";
    let reason = rejection(source, |certificate| certificate["source"] = json!(source.replace("sum(i,", "sum(2i,")));
    assert!(reason.contains("step"), "{reason}");
}

#[test]
fn a_changed_answer_is_rejected() {
    let answer = |value| move |certificate: &mut Value| certificate["proofs"][0]["answer"]["equals"] = json!(value);
    assert!(rejection("derive sum(i^4, i = 1..n)", answer("n")).contains("step"));
    rejection("compute sum(i, i = 1..100)", answer("5051"));
}

#[test]
fn a_changed_multiplier_is_rejected_at_its_step() {
    let mut place = 0;
    let reason = rejection(SQUARES, |certificate| {
        let steps = certificate["proofs"][0]["proof"]["deduction"]["steps"].as_array_mut().unwrap();
        place = steps.iter().rposition(|step| step["combine"].as_array().is_some_and(|sum| sum.len() > 1)).unwrap();
        steps[place]["combine"][0]["times"] = json!("12345");
    });
    assert!(reason.contains(&format!("step {place}")), "{reason}");
}

#[test]
fn a_counterexample_must_fail_and_lie_in_the_range() {
    for n in ["5", "0", "2.5"] {
        let at = |certificate: &mut Value| certificate["proofs"][0]["answer"]["fails"]["at"]["n"] = json!(n);
        rejection("prove 2^n > n^2 + 1 for n >= 1", at);
    }
}

#[test]
fn a_changed_suggestion_is_rejected() {
    rejection("prove sum(i, i = 1..n) = n^2", |certificate| {
        certificate["proofs"][0]["answer"]["fails"]["suggestions"][0]["claim"] = json!("false");
    });
}

#[test]
fn an_entry_must_match_a_statement() {
    let reason = rejection(SQUARES, |certificate| certificate["proofs"][0]["statement"] = json!(7));
    assert_eq!(reason, "an entry is for statement 7, which the source does not have");
}

#[test]
fn a_statement_without_an_entry_is_not_settled() {
    let audit = altered(SQUARES, |certificate| certificate["source"] = json!(format!("{SQUARES}\nprove 1 = 2")));
    assert_eq!((audit.accepted().count(), audit.rejections().count()), (1, 0));
    assert_eq!(audit.unsettled().map(gnomon::Finding::line).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_truncated_or_foreign_file_is_unreadable() {
    let reason = |text: &str| match gnomon::check(text) {
        Err(Error::Unreadable(reason)) => reason,
        other => panic!("{other:?}"),
    };
    let whole = run(SQUARES).certificate();
    for length in (0..whole.trim_end().len()).step_by(17) {
        assert!(reason(&whole[..length]).starts_with("the certificate is cut short"));
    }
    assert!(reason(SQUARES).starts_with("the certificate is malformed"));
    assert_eq!(reason(r#"{"format": 2}"#), "the certificate has format 2, and this release reads format 1");
}

/// Files saved with format 1 must open, whole, in every later release.
#[test]
fn format_1_still_opens() {
    let (source, saved) = (include_str!("format-1/every-rule.gnomon"), include_str!("format-1/every-rule.json"));
    let rules = "logic combine instance induction strategy play evaluate integer fact unfold split congruence earlier \
        assumption evaluation example holds fails equals solutions losing_when position";
    rules.split(' ').for_each(|rule| assert!(saved.contains(&format!("\"{rule}\"")), "{rule}"));
    let (audit, report) = (gnomon::check(saved).unwrap(), run(source));
    assert!(audit.is_complete());
    let verdicts = report.findings().map(gnomon::Finding::verdict);
    assert!(audit.accepted().map(gnomon::Finding::verdict).eq(verdicts));
}
