//! The `table` command and the `table` statement.

use std::fs;
use std::io::Read;

use gnomon::Verdict;
use serde_json::{Value, json};

use crate::command_line::{Desk, Ran};
use crate::run;

const FORMATS: [&str; 5] = ["text", "markdown", "latex", "csv", "json"];
const FORMS: [&str; 4] = ["expanded", "factored", "triangular", "rising"];

fn table(desk: &Desk, arguments: &str) -> Ran {
    desk.run(&format!("table {arguments}").split(' ').collect::<Vec<_>>())
}

fn printed(arguments: &str) -> String {
    let ran = table(&Desk::new(), arguments);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{arguments}");
    ran.out
}

#[test]
fn every_table_in_every_format() {
    let tables = FORMS.map(|form| format!("faulhaber --from 3 --to 4 --form {form}"));
    let mut text = String::new();
    for arguments in tables.iter().map(String::as_str).chain(["bernoulli --to 4"]) {
        for format in FORMATS {
            text +=
                &format!("$ {arguments} --format {format}\n{}\n", printed(&format!("{arguments} --format {format}")));
        }
    }
    insta::assert_snapshot!(text + &printed("faulhaber --from 20 --to 20 --format latex"));
}

#[test]
fn csv_and_json_agree_with_the_library() {
    let mut expected = "k,power,coefficient\n".to_owned();
    let json: Value = serde_json::from_str(&printed("faulhaber --to 30 --format json")).unwrap();
    for k in 0..=30 {
        let coefficients = gnomon::power_sum(k).unwrap();
        let mut terms: Vec<_> = coefficients.iter().map(ToString::to_string).enumerate().rev().collect();
        terms.retain(|(_, value)| value != "0");
        expected.extend(terms.iter().map(|(power, value)| format!("{k},{power},{value}\n")));
        let terms: Vec<_> = terms.iter().map(|(power, value)| json!({"power": power, "coefficient": value})).collect();
        assert_eq!(json["rows"][k as usize], json!({"k": k, "terms": terms}));
    }
    assert_eq!(printed("faulhaber --to 30 --format csv --threads 3"), expected);
}

#[test]
fn the_sign_of_b1_is_stated_and_changes_one_row() {
    let [minus, plus] = ["minus", "plus"].map(|sign| printed(&format!("bernoulli --to 6 --format csv --b1 {sign}")));
    assert_eq!(minus.replace("\n1,-1/2\n", "\n1,1/2\n"), plus);
    assert_ne!(minus, plus);
    for format in ["text", "markdown", "latex"] {
        assert!(printed(&format!("bernoulli --from 4 --b1 plus --format {format}")).contains("B_1 = +1/2"));
    }
}

#[test]
fn a_certificate_states_the_printed_rows() {
    let desk = Desk::new();
    let tables = FORMS.map(|form| format!("faulhaber --to 6 --form {form} --format json"));
    for arguments in tables.iter().map(String::as_str).chain(["bernoulli --b1 plus", "faulhaber --to 4"]) {
        assert_eq!(table(&desk, &format!("{arguments} --certificate c.json")).out, printed(arguments));
        assert!(gnomon::check(&desk.read("c.json")).unwrap().is_complete(), "{arguments}");
    }
    let certificate: Value = serde_json::from_str(&desk.read("c.json")).unwrap();
    let sides = |text: &str| text.lines().filter_map(|line| Some(line.rsplit_once("n) = ")?.1.to_owned())).collect();
    let rows: Vec<_> = sides(&printed("faulhaber --to 4"));
    assert_eq!(rows[1..], sides(&certificate["source"].as_str().unwrap().replace(" for natural n;", "")));
    let misprinted = desk.read("c.json").replacen("- n/30", "+ n/30", 1);
    assert_eq!(gnomon::check(&misprinted).unwrap().rejections().count(), 1);
}

#[test]
fn the_last_row_within_the_limit_is_certified() {
    let desk = Desk::new();
    for form in ["expanded", "factored", "triangular"] {
        let ran = table(&desk, &format!("faulhaber --from 200 --to 200 --form {form} --certificate c.json"));
        assert_eq!((ran.status, desk.run(&["check", "c.json"]).status), (0, 0), "{form}: {}", ran.err);
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_any_file_changes() {
    let desk = Desk::new();
    desk.write("old.csv", "old");
    for (arguments, cause) in [
        ("bernoulli --to 4000000000", "past the limit"),
        ("bernoulli --from 99999 --to 100000", "a single row may go up to 1000000"),
        ("bernoulli --from 1000002 --to 1000002", "past the limit"),
        ("faulhaber --to 99999999999999999999", "past the limit"),
        ("faulhaber --to 5000 --form rising", "past the limit"),
        ("faulhaber --to 201 --certificate c.json", "limit of 200 for --certificate"),
        ("faulhaber --from 5 --to 4", "--from 5 is after --to 4"),
        ("faulhaber --to -1", "natural number"),
        ("faulhaber --b1 plus", "--b1 is for the bernoulli table"),
        ("bernoulli --form rising", "--form is for the faulhaber table"),
        ("bernoulli --threads 0", "--threads"),
        ("bernoulli --certificate ./old.csv", "a file each"),
        ("bernoulli --certificate nowhere/c.json", "cannot write nowhere/c.json"),
    ] {
        let ran = table(&desk, &format!("{arguments} --output old.csv"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {}", ran.err);
    }
    assert_eq!(desk.read("old.csv"), "old");
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1);
}

#[test]
fn the_extension_gives_the_format_unless_the_user_does() {
    let desk = Desk::new();
    for (file, format) in ["t.txt", "t.md", "t.tex", "t.CSV", "t.json"].into_iter().zip(FORMATS) {
        assert_eq!(table(&desk, &format!("bernoulli --output {file}")).out, "");
        assert_eq!(desk.read(file), printed(&format!("bernoulli --format {format}")));
    }
    table(&desk, "bernoulli --output t.md --format csv");
    assert_eq!(desk.read("t.md"), desk.read("t.CSV"));
    let ran = table(&desk, "bernoulli --output t.xlsx");
    assert!(ran.status == 2 && ran.err.contains("no format ends in .xlsx") && !desk.path("t.xlsx").exists());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    let path = desk.0.path().join("t.csv");
    desk.write("t.csv", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(table(&desk, "bernoulli --output t.csv").status, 0);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let desk = Desk::new();
    for file in ["t.csv", "t.tex"] {
        desk.write(file, "old");
        let ran = desk.shell(&format!("trap '' XFSZ; ulimit -f 4; gnomon table faulhaber --to 60 --output {file}"));
        assert!(ran.status == 2 && ran.err.starts_with(&format!("error: cannot write {file}: ")), "{}", ran.err);
        assert_eq!(desk.read(file), "old");
    }
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    for format in ["csv", "text"] {
        let mut child = desk.command(&["table", "faulhaber", "--to", "1000", "--format", format]).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), ended.stderr), (Some(141), Vec::new()));
    }
}

fn rows(source: &str) -> Vec<String> {
    let values = |row: &gnomon::Finding| row.row().unwrap().into_values().collect::<Vec<_>>().join(",");
    run(source).findings().map(values).collect()
}

#[test]
fn conditions_on_row_variables_choose_the_rows() {
    assert_eq!(rows("table k*n for k in 0..12, k is prime, k != 5"), ["2", "3", "7", "11"]);
    assert_eq!(rows("table k*n for k in 0..30, k is square and not 3 | k"), ["1", "4", "16", "25"]);
    assert_eq!(rows("table k*n for integer k in -4..3, k = 2 (mod 3)"), ["-4", "-1", "2"]);
    assert_eq!(rows("table k*n for k in -2..1"), ["-2", "-1", "0", "1"]);
    assert_eq!(rows("table k*n for natural k in -2..1"), ["0", "1"]);
    assert_eq!(
        rows("let K = 2 table a + b for a in 1..K, b in a..2K - 1, gcd(a, b) = 1"),
        ["1,1", "1,2", "1,3", "2,3"]
    );
}

#[test]
fn a_row_is_the_derive_that_it_stands_for() {
    let tabled = run("table sum(i^k, i = k..n) for k in 1..2, n >= k by rising  let a = 3  compute a");
    let derived = run("derive sum(i^1, i = 1..n) for n >= 1 by rising  derive sum(i^2, i = 2..n) for n >= 2 by rising");
    for (row, alone) in tabled.findings().zip(derived.findings()) {
        assert_eq!((row.statement(), row.result()), (alone.statement(), alone.result()));
    }
    assert_eq!(tabled.findings().last().unwrap().result().unwrap(), "3");
    assert_eq!(gnomon::check(&tabled.certificate()).unwrap().accepted().count(), 3);
}

#[test]
fn check_needs_an_entry_for_every_row() {
    let certificate = run("table sum(i^k, i = 1..n) for k in 1..3").certificate();
    let audit = |old, new| gnomon::check(&certificate.replace(old, new)).unwrap();
    assert_eq!(audit("n;\"", "n; derive sum(i^4, i = 1..n) for natural n;\"").unsettled().count(), 1);
    assert_eq!(audit("derive sum(i", "derive sum(2*i").rejections().count(), 3);
}

#[test]
fn a_failing_row_does_not_stop_the_others() {
    let report = run("table sum(i/(k - 2), i = 1..n) for k in 1..3  table sum(gcd(i, n)^k, i = 1..n) for k in 1..1");
    let verdicts: Vec<_> = report.findings().map(gnomon::Finding::verdict).collect();
    assert_eq!(verdicts, [Verdict::Proved, Verdict::Refuted, Verdict::Proved, Verdict::Unknown]);
    let json: Value = serde_json::from_str(&report.to_json("f")).unwrap();
    assert_eq!(json["results"][1]["row"], json!({"k": "2"}));
    insta::assert_snapshot!(report.to_text("f"));
}
