//! Written proofs: right ones, ones with a slip, and ones with a gap.

use gnomon::Verdict;

use crate::command_line::{Desk, finish};
use crate::{last_finding, run};

const GCD_GAME: &str = include_str!("../../problems/gcd-game-written.gnomon");

const FAULTY: &str = "prove sum(2i - 1, i = 1..n) = n^2
proof by induction on n {
  have sum(2i - 1, i = 1..n+1) = n^2 + 2n - 1
    = (n+1)^2
    = n^2 + 2n + 1
}
prove n^2 >= n proof { have n^2/n = n }
prove n! >= 2^(n-1) for n >= 1
proof {
  have 2*n! >= 2^n
}
prove 2^n > n proof by induction on n { base { have 2^0 = 0 } }
prove 2^n > n proof { case n <= 1 { } }
prove n + 3 >= 0 for integer n, n >= -3 proof by strong induction on n { }
";

#[test]
fn every_false_link_and_gap_is_named() {
    insta::assert_snapshot!(run(FAULTY).to_text("faulty.gnomon"));
}

#[test]
fn a_slip_in_the_gcd_game_is_caught_on_its_line() {
    let slips = [
        ("= 1/(alpha - 1)", "= 1/(alpha + 1)"),
        ("take k = q - 1", "take k = q"),
        ("move (m - n, n)", "move (m - 2n, n)"),
        ("Euclid(m - n, n) is winning", "Euclid(m - n, n) is losing"),
    ];
    for (right, wrong) in slips {
        let line = GCD_GAME.lines().position(|line| line.contains(right)).unwrap() + 1;
        let finding = last_finding(&GCD_GAME.replace(right, wrong));
        assert_eq!((finding.verdict(), finding.flaw_line()), (Verdict::Flawed, Some(line)), "{wrong}");
    }
}

#[test]
fn a_counterexample_meets_the_hypotheses() {
    let finding = last_finding("prove 2^n >= n for n >= 4 proof { case n is odd { have n^2 >= 6n } }");
    assert_eq!(finding.counterexample().unwrap()["n"], "5");
}

#[test]
fn a_false_claim_is_refuted_whatever_its_proof() {
    let sound_step = "prove sum(2^i, i = 0..n) = 2^(n+1) proof by induction on n { have 2^(n+1) + 2^(n+1) = 2^(n+2) }";
    for source in [sound_step, "prove n^2 < 200n + 1 proof { have n = n + 1 }"] {
        assert_eq!(last_finding(source).verdict(), Verdict::Refuted, "{source}");
    }
}

#[test]
fn a_proof_cannot_assume_its_own_claim() {
    for plan in ["proof", "proof by strong induction on 0"] {
        let source = format!("prove 3^n > n^3 - 1 {plan} {{ have 3^n - n^3 + 1 > 0 }}");
        assert_eq!(last_finding(&source).verdict(), Verdict::Unknown, "{plan}");
    }
}

#[test]
fn formatting_keeps_a_proof_and_its_comments() {
    let proof = "proof { # why\n  let k = n+1\n  # square it\n  have k^2\n    >= 1\n}\n";
    let ran = finish(&mut Desk::new().command(&["fmt", "-"]), &format!("prove (n+1)^2>0 {proof}"));
    assert_eq!(ran.out, format!("prove (n + 1)^2 > 0\n{proof}"));
}

#[test]
fn a_proof_that_checks_says_what_was_supplied() {
    for entry in include_str!("supplied.gnomon").split("# supplied:").skip(1) {
        let (expected, source) = entry.split_once('\n').unwrap();
        let finding = last_finding(source);
        let supplied: Vec<_> = finding.supplied().iter().map(ToString::to_string).collect();
        assert_eq!((finding.verdict(), supplied.join(" ")), (Verdict::Proved, expected.trim().to_owned()), "{source}");
    }
}

#[test]
fn a_symmetry_and_a_contradiction_must_be_real() {
    let gaps = [
        ("prove x^2 + y^2 + 1 >= 2x for real x, real y proof { wlog x >= y }", "this may lose generality"),
        ("prove n^2 >= 0 proof { suppose n > 3 { have n^2 > 9 } }", "a contradiction could not be shown"),
    ];
    for (source, complaint) in gaps {
        let finding = last_finding(source);
        assert_eq!(finding.verdict(), Verdict::Unknown, "{source}");
        assert!(finding.message().unwrap().contains(complaint), "{source}");
    }
}

#[test]
fn a_slip_in_a_step_is_shown_in_its_own_letter() {
    let finding = last_finding("prove 2^n > n proof by induction on n { step k - 1 { have 2^k = 2^(k-1) + 1 } }");
    assert_eq!(finding.verdict(), Verdict::Flawed);
    assert_eq!(finding.counterexample().unwrap()["k"], "2");
}

#[test]
fn a_base_or_a_step_out_of_place_is_an_error() {
    let faults = [
        ("step k { have 2^n > n }", "this step is written in `k`, and not in `n`"),
        ("step k { } step m { }", "there can be no `step` here"),
        ("step k { base { } }", "there can be no `base` here"),
        ("base { } base n = 0 { }", "there is already a `base` at this value"),
        ("base m = 1 { }", "the induction is on `n`, and not on `m`"),
        ("base n = -1 { }", "the claim says nothing at `n = -1`"),
    ];
    for (steps, message) in faults {
        let finding = last_finding(&format!("prove 2^n > n proof by induction on n {{ {steps} }}"));
        assert_eq!((finding.verdict(), finding.message()), (Verdict::Error, Some(message)));
    }
}
