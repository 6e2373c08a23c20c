//! Findings one at a time, and cancellation.

use std::thread;
use std::time::Duration;

use gnomon::{Options, Verdict};

fn patient() -> Options {
    let mut options = Options::default();
    options.timeout = Duration::MAX;
    options
}

#[test]
fn a_report_is_the_same_however_many_findings_were_taken_first() {
    let source = "let f(n) = 2n\nprove f(n) >= n\nprove f(2) = 5\nprove (";
    let whole = gnomon::run(source, &patient());
    for taken in 0..5 {
        let mut findings = gnomon::findings(source, &patient());
        assert_eq!(findings.by_ref().take(taken).count(), taken.min(3));
        assert_eq!(findings.into_report().to_text("-"), whole.to_text("-"));
    }
}

#[test]
fn cancelling_from_another_thread_leaves_the_rest_unknown() {
    let options = patient();
    let source = "prove 1 < 2\ncompute 3^20000000 - 7^11000000\nprove 2 < 3\nprove (";
    let mut findings = gnomon::findings(source, &options);
    assert_eq!(findings.next().unwrap().verdict(), Verdict::Proved);
    let working = thread::spawn(|| findings.into_report());
    options.cancellation.cancel();
    let report = working.join().unwrap();
    let verdicts: Vec<_> = report.findings().map(|finding| finding.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Proved, Verdict::Unknown, Verdict::Unknown, Verdict::Error]);
    assert_eq!(gnomon::check(&report.certificate()).unwrap().rejections().count(), 0);
}
