//! `gnomon play`, with the person's moves piped in.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const EUCLID: &str = include_str!("../../problems/gcd-game.gnomon");
const RACE: &str = include_str!("../../problems/race-to-100.gnomon");
const OTHERS: &str = include_str!("../../problems/games.gnomon");

/// The exit status, and everything that was printed after the rules.
fn play(source: &str, arguments: &str, typed: &str) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.gnomon"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gnomon"));
    command.args(["play", "game.gnomon"]).args(arguments.split(' ')).current_dir(&folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.rsplit("}\n\n").next().unwrap().to_owned())
}

fn transcript(source: &str, arguments: &str, typed: &str) -> String {
    let (status, text) = play(source, arguments, typed);
    assert_eq!(status, 0, "{text}");
    text
}

#[test]
fn one_slip_loses_the_gcd_game() {
    let text = transcript(EUCLID, "Euclid 25 7", "20 7\n18 7\n(4, 7)\n1,3\n");
    let manual = include_str!("../../docs/solving.md").split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(text.contains(manual), "{text}");
    insta::assert_snapshot!(text);
}

#[test]
fn illegal_moves_are_refused_with_the_reason() {
    let typed = "91\n101\n80\n79\n-1\n81 9 100\n1 2\nten\n\u{1b}[2J\n\nhint\n89\n100\n";
    insta::assert_snapshot!(transcript(RACE, "Race 80 10 100", typed));
}

#[test]
fn in_misere_play_the_last_move_loses() {
    insta::assert_snapshot!(transcript(OTHERS, "Bachet 6 3 --second", "hint\n4\n0\n"));
}

#[test]
fn a_game_with_no_strategy_is_played_out() {
    insta::assert_snapshot!(transcript(OTHERS, "Squares 11", "9\n2\n0\n"));
}

#[test]
fn play_stops_on_request_or_when_input_ends() {
    for typed in ["quit\n", ""] {
        assert!(transcript(OTHERS, "Nim 3 5", typed).ends_with("The game is left unfinished.\n"));
    }
}

#[test]
fn a_move_from_a_huge_position_is_judged_without_listing_the_others() {
    let text = transcript(OTHERS, "Nim 900000000000000000 5", "6 5\n");
    assert!(text.contains("I move to (5, 5)"), "{text}");
}

#[test]
fn a_move_in_a_sum_is_typed_whole_or_by_its_part() {
    let rules = "game Row(n) { move Row(a) + Row(n - k - a) for 1 <= k <= 2 }  game Take(n) { move n - 1 }";
    let typed = "hint\nRow(4)+Take(1)\nRow(3)+Take(0)\nRow(9) -> 1\nRow 4 -> 1 + 3\n4\nrow(4) -> 1 + 2\nquit\n";
    insta::assert_snapshot!(transcript(rules, "Row(4)+Take(1)", typed));
    assert!(transcript(rules, "Row 3 --second", "1\n").ends_with("you cannot move. I win.\n"));
}

#[test]
fn a_game_that_cannot_start_is_an_error() {
    let cases = [
        (RACE, "Rice 0 10 100", "there is no game `Rice`; the file defines Race"),
        (RACE, "Race(0,1,5)+Rice(1)", "there is no game called `Rice`"),
        (RACE, "Race(t,1,5)", "a number for each coordinate"),
        (RACE, "Race 0", "a number for each of: t, s, T"),
        (RACE, "Race 101 10 100", "the rules need t <= T"),
        ("game Loop(n) { move n - 1  move n + 1 }", "Loop 3", "play can return to a position"),
        ("game G(n) { move n - }", "G 3", "line 1 has an error"),
    ];
    for (source, arguments, cause) in cases {
        let (status, text) = play(source, arguments, "");
        assert!(status == 2 && text.contains(cause), "{text}");
    }
}
