//! Text that could be taken for another theorem is read as its writer meant it, or refused.

use crate::run;

/// Each line of the table is a verdict and a problem. The snapshot has what was read, and what came of it.
#[test]
fn each_problem_is_read_as_it_is_meant() {
    let mut readings = String::new();
    for line in include_str!("readings.txt").lines().filter(|line| !line.starts_with('#')) {
        let (verdict, source) = line.split_once(": ").unwrap();
        let report = run(&source.replace(" // ", "\n"));
        assert_eq!(report.verdict().to_string(), verdict, "{source}");
        let audit = gnomon::check(&report.certificate()).unwrap();
        assert_eq!(audit.rejections().count(), 0, "{source}");
        let settled = report.findings().filter(|finding| finding.message().is_none());
        assert!(audit.accepted().map(gnomon::Finding::statement).eq(settled.map(gnomon::Finding::statement)));
        readings += &format!("{source}\n");
        for finding in report.findings() {
            let result = finding.result().map(|result| format!("  ->  {result}")).unwrap_or_default();
            readings += &format!("    {}{result}\n", finding.message().unwrap_or(finding.statement()));
        }
    }
    insta::assert_snapshot!(readings);
}
