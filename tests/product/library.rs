//! The theorems of `library/`, and the proofs that cite them.

use std::fs;
use std::time::Duration;

use gnomon::{Options, Report, Verdict};
use serde_json::Value;

fn proved(source: &str) -> Report {
    let mut options = Options::default();
    options.timeout = Duration::from_secs(600);
    let report = gnomon::run(source, &options);
    assert_eq!(report.verdict(), Verdict::Proved, "{}", report.to_text("-"));
    report
}

#[test]
fn each_theorem_has_a_written_proof_and_a_certificate_of_the_same_statement() {
    let paths = fs::read_dir("library").unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "gnomon")) {
        let [source, saved] = [&path, &path.with_extension("json")].map(|path| fs::read_to_string(path).unwrap());
        assert!(source.contains("\nproof"), "{path:?}");
        assert!(gnomon::check(&saved).unwrap().is_complete(), "{path:?}");
        let [fresh, saved] = [proved(&source).certificate(), saved].map(|x| serde_json::from_str::<Value>(&x).unwrap());
        assert_eq!(fresh["source"], saved["source"], "{path:?} has changed since its certificate was saved");
        assert_eq!(saved["source"].as_str().unwrap().matches(';').count(), 1, "{path:?} must be one statement");
    }
}

#[test]
fn a_proof_that_cites_a_theorem_names_it_and_is_checked_without_the_library() {
    for (sum, name) in [
        ("binomial(n, k) 2^k", "the binomial theorem"),
        ("binomial(n + 1, k - 1) 2^k", "the binomial theorem"),
        ("binomial(n, 2k) 4^k", "the binomial theorem"),
        ("binomial(n, 2k + 1) 4^k", "the binomial theorem"),
        ("binomial(n - k, k) 2^k", "the recurrence of the diagonals"),
    ] {
        let report = proved(&format!("derive sum({sum}, k = 0..n)"));
        let text = report.to_text("-").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(name), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{sum}");
    }
}

#[test]
fn the_theorem_itself_gets_its_written_proof() {
    let text = proved("prove (1 + t)^m = sum(binomial(m, j) t^j, j = 0..m)").to_text("-");
    assert!(text.contains("Proof by induction on m.") && text.contains("by Pascal's rule"), "{text}");
}
