//! `gnomon fmt`.

use std::fs;

use crate::command_line::{Desk, Ran, finish};

fn filter(source: &str) -> Ran {
    finish(&mut Desk::new().command(&["fmt", "-"]), source)
}

const UNTIDY: &str = "# odd numbers


prove 1+3+ # first
  # second
  ... +(2n-1)=n^2   # third
compute 1     # aligned
compute 2*3 table sum(i^k,i=1..n) for k in 1..5,k is odd by rising
game G(n){ # header
 # small
 move n-1 # one
 move n-2
 positions n<=9 # bound
 # end
}
solve G

# last";

const TIDY: &str = "# odd numbers


# first
# second
prove sum(2i - 1, i = 1..n) = n^2  # third
compute 1     # aligned
compute 2*3
table sum(i^k, i = 1..n) for k in 1..5, k is odd by rising
game G(n) {  # header
  positions n <= 9  # bound
  # small
  move n - 1  # one
  move n - 2
  # end
}
solve G

# last
";

#[test]
fn comments_blank_lines_and_tables_are_kept() {
    assert_eq!(filter(UNTIDY).out, TIDY);
    assert_eq!(filter(TIDY).out, TIDY);
    assert_eq!(filter(&UNTIDY.replace('\n', "\r\n")).out, TIDY.replace('\n', "\r\n"));
    assert_eq!(filter("").out, "");
}

#[test]
fn check_only_reports() {
    let desk = Desk::new();
    desk.write("a.gnomon", UNTIDY);
    let ran = desk.run(&["fmt", "--check", "a.gnomon"]);
    assert_eq!((ran.status, &*ran.out), (1, "a.gnomon: would be reformatted\n"));
    assert_eq!(desk.read("a.gnomon"), UNTIDY);
    assert_eq!(desk.run(&["fmt", "missing.gnomon", "a.gnomon"]).status, 2);
    assert_eq!(desk.read("a.gnomon"), TIDY);
    assert_eq!(desk.run(&["fmt", "--check", "."]).status, 0);
}

#[test]
fn a_faulty_statement_is_reported_and_left_as_written() {
    let ran = filter("compute 1+1\nderive  1/2n # which?\n  +1\ncompute 2+2");
    assert_eq!((ran.status, &*ran.out), (2, "compute 1 + 1\nderive  1/2n # which?\n  +1\ncompute 2 + 2\n"));
    assert!(ran.err.contains("can be read in two ways"), "{}", ran.err);
}

#[test]
fn every_example_keeps_its_comments_and_settles_in_one_pass() {
    insta::glob!("../../problems", "*.gnomon", |path| {
        let source = fs::read_to_string(path).unwrap();
        let once = filter(&source);
        assert_eq!((once.status, &*once.err), (0, ""));
        assert_eq!(once.out.matches('#').count(), source.matches('#').count());
        assert_eq!(filter(&once.out).out, once.out);
    });
}

#[test]
fn what_is_now_unclear_is_written_as_the_first_release_read_it() {
    let lines = [
        ["prove x^2 >= x", "prove x^2 >= x for natural x"],
        ["prove x^2 + 1 >= 2x", "prove x^2 + 1 >= 2x"],
        ["prove x + y > 0 for real x > 0, natural y", "prove x + y > 0 for real x, natural y, x > 0"],
        ["prove x^2 + y >= 1 for real x, y > 0", "prove x^2 + y >= 1 for real x, natural y, y > 0"],
        ["prove x^2 = x for real x in 0..1", "prove x^2 = x for integer x, x in 0..1"],
        ["compute 9 mod 5 + 7", "compute (9 mod 5) + 7"],
        ["derive 1 + 2 + ... + 2^n", "derive sum(2^i, i = 0..n) for natural n"],
        ["let N = 3", "let N = 3"],
        ["prove N^2 = 9 for N >= 1", "prove N^2 = 9"],
        ["let f(n) = 2n", "let f(n) = 2n"],
        ["let fib(n) = f(n)", "let fib(n) = f(n)"],
        ["real sequence t", "real sequence t"],
        ["assume sum(t(i), i = 1..n) = n^2", "assume sum(t(i), i = 1..n) = n^2 for natural n"],
    ];
    let [old, new] = [0, 1].map(|column| lines.map(|line| format!("{}\n", line[column])).concat());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.gnomon");
    std::fs::write(&path, old).unwrap();
    let done = std::process::Command::new(env!("CARGO_BIN_EXE_gnomon")).arg("fmt").arg(&path).output().unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), new);
    assert_eq!(String::from_utf8(done.stderr).unwrap().matches("as release 0.1 read it").count(), 7);
    assert_eq!(crate::run(&new).verdict(), gnomon::Verdict::Proved);
}
