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

fn rewrite(certificate: &mut Value, old: &str, new: &str) {
    certificate["source"] = json!(certificate["source"].as_str().unwrap().replace(old, new));
}

fn rejection(source: &str, change: impl FnOnce(&mut Value)) -> String {
    let audit = altered(source, change);
    assert_eq!(audit.accepted().count(), 0);
    audit.rejections().next().expect("a rejection").to_owned()
}

#[test]
fn a_source_changed_to_a_false_statement_is_rejected() {
    for (old, new) in [("/6", "/7"), ("i^2", "i^3"), ("natural", "integer")] {
        let reason = rejection(SQUARES, |certificate| rewrite(certificate, old, new));
        assert!(reason.contains("step"), "{reason}");
    }
}

#[test]
fn a_changed_definition_is_rejected() {
    let source = "let T(n) = sum(i, i = 1..n)\nprove T(n) = n(n+1)/2";
    let reason = rejection(source, |certificate| rewrite(certificate, "sum(i,", "sum(2*i,"));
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
    let audit = altered(SQUARES, |certificate| rewrite(certificate, ";", ";\nprove 1 = 2;"));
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
    assert_eq!(reason(r#"{"format": 3}"#), "the certificate has format 3, and this release reads formats 1 to 2");
}

#[test]
fn long_numerals_are_listed_once() {
    let source = "derive sum(i^100, i = 1..n)";
    assert!(run(source).certificate().len() < 60_000);
    assert_eq!(altered(source, |json| json["numerals"][0] = json!("7")).rejections().count(), 1);

    let reason = |numeral: &str, cited: &str| {
        let json = json!({ "format": 2, "source": "", "numerals": [numeral], "proofs": [cited] });
        gnomon::check(&json.to_string()).unwrap_err().to_string()
    };
    assert!(reason("7", "#1").ends_with("`#1` is not among its numerals"));
    assert!(reason("7 + x", "#0").ends_with("a listed numeral must be all digits"));
    assert!(reason(&"7".repeat(1000), &"#0".repeat(1000)).ends_with("over 64 times as long"));
}

#[test]
fn format_1_still_opens() {
    assert_opens(include_str!("format-1/every-rule.gnomon"), include_str!("format-1/every-rule.json"));
}

#[test]
fn format_2_still_opens() {
    assert_opens(include_str!("format-2/every-rule.gnomon"), include_str!("format-2/every-rule.json"));
}

/// Files saved with a release must open, whole, in every later one.
fn assert_opens(source: &str, saved: &str) {
    let rules = "logic combine instance induction strategy play evaluate integer fact unfold split congruence earlier \
        assumption evaluation example holds fails equals solutions losing_when position";
    rules.split(' ').for_each(|rule| assert!(saved.contains(&format!("\"{rule}\"")), "{rule}"));
    let (audit, report) = (gnomon::check(saved).unwrap(), run(source));
    assert!(audit.is_complete());
    let verdicts = report.findings().map(gnomon::Finding::verdict);
    assert!(audit.accepted().map(gnomon::Finding::verdict).eq(verdicts));
}

#[test]
fn format_1_is_checked_under_the_kinds_and_letters_of_its_day() {
    let source = "prove e >= 0 for e in -1..1  prove x^2 = x for real x in 0..1  prove n >= 0 for n in -1..1";
    let proofs =
        [0, 1, 2].map(|place| serde_json::json!({ "statement": place, "answer": "holds", "proof": "evaluation" }));
    let audit =
        gnomon::check(&serde_json::json!({ "format": 1, "source": source, "proofs": proofs }).to_string()).unwrap();
    assert!(audit.is_complete());
    assert_eq!(audit.accepted().last().unwrap().statement(), "prove n >= 0 for natural n, n in -1..1");
}

#[test]
fn a_source_that_misuses_a_name_is_no_certificate() {
    let check =
        |source: &str| gnomon::check(&serde_json::json!({ "format": 2, "source": source, "proofs": [] }).to_string());
    let sound = "let @c() = 1; let @f(n; d) = n*d; real sequence x; assume @x(i) > 0 for natural i; \
        game G(n) positions () over when false move (n - k) for natural k; prove @f(@c(); d) = d for real d; solve G(1);";
    assert!(check(sound).is_ok());
    for [right, wrong] in [
        ["@f(n; d) =", "@f(n) ="],
        ["@f(n; d) =", "@f(d; d) ="],
        ["@f(n; d) =", "@f(2*n; d) ="],
        ["let @c() = 1;", "let @c() = 1; let @c(n) = 1;"],
        ["@f(@c(); d)", "@f(@c(); 1)"],
        ["@f(@c(); d)", "@f(1, 2; d)"],
        ["@f(@c(); d)", "sum(@f(1; d), d = 1..1)"],
        ["@f(@c(); d)", "sum(@c(), c = 1..1)"],
        ["for real d", "for real d, real c"],
        ["for real d", "for real d, natural d"],
        [" for natural i", ""],
        ["@x(i)", "@x(i, i)"],
        ["sequence x", "sequence x, c"],
        [" for natural k", ""],
        ["for natural k", "for natural k, natural n"],
        ["G(n) positions", "G(n, m) positions"],
        ["G(1)", "G(1, 2)"],
    ] {
        assert!(check(&sound.replacen(right, wrong, 1)).is_err(), "{wrong}");
    }
}

#[test]
fn a_format_1_statement_whose_letters_print_alike_is_not_settled() {
    let source = "let u(i) = d*i  let d = 3  prove u(1) = d";
    let entry = json!({ "statement": 2, "answer": { "fails": { "at": { "d": "0" }, "suggestions": [] } }, "proof": "evaluation" });
    let audit = gnomon::check(&json!({ "format": 1, "source": source, "proofs": [entry] }).to_string()).unwrap();
    assert_eq!((audit.accepted().count(), audit.rejections().count()), (0, 1));
}
