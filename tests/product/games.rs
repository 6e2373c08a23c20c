//! Games: answers against exhaustive play, and certificates against small changes.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use gnomon::{Finding, Verdict};
use itertools::Itertools;
use proptest::prelude::any;
use proptest::{collection, proptest};
use serde_json::{Value, json};

use crate::{last_finding, run, seeded};

const EUCLID: &str = "game Euclid(m, n) {
  over when m = 0 or n = 0
  move (m - k*n, n) for k >= 1
  move (m, n - k*m) for k >= 1
}\n";
const RACE: &str = "game Race(t, s, T) { positions t <= T, s >= 1  move (t + k, s, T) for 1 <= k <= s }\n";
const SQUARES: &str = "game Q(n) { move n - k^2 for k >= 1 }\n";
const PILE: &str = "game P(n) { move n - k for 1 <= k <= 3 }\n";

fn about(game: &str, statement: &str) -> Finding {
    last_finding(&format!("{game}{statement}"))
}

#[track_caller]
fn expect(verdict: Verdict, game: &str, statement: &str) -> Finding {
    let finding = about(game, statement);
    assert_eq!(finding.verdict(), verdict, "{game}{statement}: {:?}", finding.message());
    finding
}

#[test]
fn a_certificate_proves_a_strategy_once() {
    let certificate = run(&format!("{EUCLID}solve Euclid(a, b)\nsolve Euclid(25, 7)")).certificate();
    assert_eq!(certificate.matches("\"measure\"").count(), 1);
    assert!(gnomon::check(&certificate).unwrap().is_complete());
}

#[test]
fn a_game_beneath_a_quantifier_comes_to_numbers() {
    expect(Verdict::Proved, PILE, "prove exists b: forall n: P(n) is losing iff b | n");
    expect(Verdict::Proved, PILE, "prove exists k: k <= 3 and P(n + k) is losing");
    expect(Verdict::Refuted, PILE, "prove exists k: k <= 2 and P(n + k) is losing");
    expect(Verdict::Refuted, PILE, "prove exists n: P(n) is losing and P(n + 2) is losing");
    // The condition holds at -1, which is no position.
    expect(Verdict::Error, PILE, "prove forall n: P(n - 1) is losing iff n mod 4 = 1");
    let found = run(&format!("{PILE}find b: forall n in 0..30: P(n) is losing iff b | n for b >= 1")).to_text("");
    assert!(found.contains("exactly when b = 4"), "{found}");
}

#[test]
fn a_real_witness_is_sought_among_the_constants_of_the_solution() {
    let nim = "game Nim(x, y) { move (x - k, y) for k >= 1  move (x, y - k) for k >= 1 }\n";
    expect(Verdict::Proved, nim, "prove exists real c: forall x, y: x > c*y implies Nim(x, y) is winning");
    let found = run("prove exists real c: forall m, n: m > c*n iff 2m > 3n").to_text("");
    assert!(found.contains("Take c = 3/2."), "{found}");
}

type Position = Vec<i64>;

/// Plays a game out from the definition of winning, sharing no code with the library.
struct Player<F> {
    moves: F,
    misere: bool,
    known: HashMap<Position, bool>,
}

impl<F: Fn(&[i64]) -> Vec<Position>> Player<F> {
    fn new(misere: bool, moves: F) -> Self {
        Self { moves, misere, known: HashMap::new() }
    }

    fn loses(&mut self, position: &[i64]) -> bool {
        if let Some(&loses) = self.known.get(position) {
            return loses;
        }
        let options = (self.moves)(position);
        let loses = if options.is_empty() { !self.misere } else { !options.iter().any(|next| self.loses(next)) };
        self.known.insert(position.to_vec(), loses);
        loses
    }

    /// Holds `solve G` to play at each of the positions, and `solve G(...)` at the last.
    fn compare(&mut self, game: &str, names: &[&str], positions: &[Position]) {
        let condition = expect(Verdict::Proved, game, "solve G").result().unwrap();
        for position in positions {
            let values = names.iter().zip(position).map(|(name, value)| format!("let {name} = {value}\n")).join("");
            let truth = expect(Verdict::Proved, &values, &format!("compute if({condition}, 1, 0)")).result().unwrap();
            assert_eq!(truth == "1", self.loses(position), "{game}{condition} at {position:?}");
        }
        let last = &positions[positions.len() - 1];
        let answer = expect(Verdict::Proved, game, &format!("solve G({})", last.iter().join(", ")));
        assert_eq!(answer.result().unwrap() == "losing", self.loses(last), "{game}{last:?}");
        let target = answer.winning_move().map(|target| target.iter().map(|x| x.parse().unwrap()).collect_vec());
        let options = (self.moves)(last);
        assert_eq!(target.is_some(), !self.loses(last) && !options.is_empty());
        assert!(target.is_none_or(|target| options.contains(&target) && self.loses(&target)));
    }
}

proptest! {
    #![proptest_config(seeded(1969, 8))]
    #[test]
    fn subtraction_games_agree_with_play(
        takes in collection::btree_set(1..=7i64, 1..=3), misere in any::<bool>(), start in 200..400i64,
    ) {
        let takes: BTreeSet<i64> = takes;
        let rules = takes.iter().map(|take| format!("move n - {take}\n")).join("");
        let game = format!("game G(n) {{\n{rules}{}}}\n", if misere { "misere\n" } else { "" });
        let moves = |at: &[i64]| takes.range(..=at[0]).map(|take| vec![at[0] - take]).collect();
        Player::new(misere, moves).compare(&game, &["n"], &(0..=start).map(|n| vec![n]).collect_vec());
    }
}

proptest! {
    #![proptest_config(seeded(1969, 4))]
    #[test]
    fn scaled_euclid_games_agree_with_play(a in 1..=3i64, b in 1..=3i64, m in 100..300i64, n in 1..100i64) {
        let game = format!(
            "game G(m, n) {{ positions m >= 1, n >= 1
             move (m - {a}k*n, n) for k >= 1  move (m, n - {b}k*m) for k >= 1 }}\n"
        );
        let moves = |at: &[i64]| {
            let left = (1..).map(|k| vec![at[0] - a * k * at[1], at[1]]).take_while(|next| next[0] >= 1);
            left.chain((1..).map(|k| vec![at[0], at[1] - b * k * at[0]]).take_while(|next| next[1] >= 1)).collect()
        };
        let small = (1..=12).cartesian_product(1..=12);
        let positions = small.chain((1..=m).map(|m| (m, n))).map(|(m, n)| vec![m, n]).collect_vec();
        Player::new(false, moves).compare(&game, &["m", "n"], &positions);
    }
}

#[test]
fn the_result_is_in_the_coordinates_of_the_game() {
    let condition = expect(Verdict::Proved, RACE, "solve Race(T, 10, t)").result().unwrap();
    expect(Verdict::Proved, "", &format!("prove ({condition}) iff 11 | T - t for t <= T"));
    let condition = expect(Verdict::Proved, PILE, "solve P(x)").result().unwrap();
    expect(Verdict::Proved, "", &format!("prove ({condition}) iff 4 | n"));
}

#[test]
fn a_fixed_pile_gives_whole_bounds() {
    let condition = expect(Verdict::Proved, EUCLID, "solve Euclid(m, 7)").result().unwrap();
    assert_eq!(condition, "m = 0 or (m != 7 and m <= 11 and m >= 5)");
}

#[test]
fn a_position_of_any_size_gets_its_winning_move() {
    let report = run(&format!("{RACE}solve Race(0, 10^6, 10^30)"));
    let json: Value = serde_json::from_str(&report.to_json("race")).unwrap();
    let opening = 10u128.pow(30) % 1_000_001;
    assert_eq!(json["results"][0]["move"], json!([opening.to_string(), "1000000", 10u128.pow(30).to_string()]));
    let audit = gnomon::check(&report.certificate()).unwrap();
    assert_eq!(audit.accepted().next().unwrap().winning_move().unwrap()[0], opening.to_string());
}

#[test]
fn a_game_with_no_pattern_is_played_out() {
    assert_eq!(expect(Verdict::Proved, SQUARES, "solve Q(29)").winning_move().unwrap(), ["20"]);
    expect(Verdict::Proved, SQUARES, "prove Q(n) is losing iff n = 15 or n = 17 for 13 <= n <= 19");
    expect(Verdict::Proved, SQUARES, "prove Q(n) is losing implies Q(n + 1) is winning for n <= 160");
    let refuted = expect(Verdict::Refuted, SQUARES, "prove Q(n) is losing iff n mod 5 = 0 or n mod 5 = 2");
    assert_eq!(refuted.counterexample().unwrap()["n"], "25");
    expect(Verdict::Unknown, SQUARES, "solve Q");
}

#[test]
fn a_claim_may_relate_several_positions() {
    expect(Verdict::Proved, PILE, "prove P(n + 4) is losing iff P(n) is losing");
    expect(Verdict::Proved, PILE, "prove n is even for P(n) is losing");
    expect(Verdict::Proved, PILE, "prove P(10^40) is losing and P(7) is winning");
    expect(Verdict::Refuted, PILE, "prove P(n) is winning implies P(n + 1) is winning");
}

#[test]
fn a_false_claim_is_refuted_however_far_out_it_fails() {
    let point = |game, claim| expect(Verdict::Refuted, game, claim).counterexample().unwrap().into_values().join(" ");
    assert_eq!(point(EUCLID, "prove Euclid(m, n) is winning for n >= 1, m > 1.618n"), "377 233");
    assert_eq!(point(EUCLID, "prove Euclid(m, n) is winning for n >= 1, m > 1.6180339887n"), "317811 196418");
    assert_eq!(point(PILE, "prove P(n) is losing iff 4 | n and n < 10^9"), "1000000000");
}

#[test]
fn a_false_invariant_is_shown_the_move_that_breaks_it() {
    let report = run(&format!("{RACE}prove Race(t, 10, 100) is losing iff 10 | t for t <= 100"));
    assert!(report.to_text("race").contains("The move from Race(0, 10, 100) to Race(10, 10, 100) joins"));
    let suggestions = report.findings().next().unwrap().suggestions();
    expect(Verdict::Proved, RACE, &suggestions[0]);
}

#[test]
fn what_is_no_position_is_an_error() {
    let message = |statement| expect(Verdict::Error, RACE, statement).message().unwrap().to_owned();
    assert_eq!(message("solve Race(101, 10, 100)"), "Race(101, 10, 100) is not a position: the rules need t <= T");
    assert_eq!(message("solve Race(t, 0, T)"), "Race(t, 0, T) is not a position: the rules need s >= 1");
    assert_eq!(message("solve Race(-1, 1, 5)"), "Race(-1, 1, 5) is not a position: t must be a natural number");
    assert!(message("prove Race(t, 10, 100) is losing iff t mod 11 = 1").contains("Race(101, 10, 100) at t = 101"));
}

#[test]
fn a_cycle_is_an_error() {
    for statement in ["solve L", "solve L(3)", "prove L(n) is losing iff n is even", "prove L(2) is losing"] {
        expect(Verdict::Error, "game L(n) { move n - 1  move n + 1 }\n", statement);
    }
}

fn certificate(source: &str) -> Value {
    let text = run(source).certificate();
    assert!(gnomon::check(&text).unwrap().is_complete(), "{source}");
    serde_json::from_str(&text).unwrap()
}

/// The place and content of the first step of this kind.
fn step<'a>(certificate: &'a mut Value, kind: &str) -> (usize, &'a mut Value) {
    let steps = certificate["proofs"][0]["proof"]["deduction"]["steps"].as_array_mut().unwrap();
    steps.iter_mut().enumerate().find_map(|(place, step)| Some((place, step.get_mut(kind)?))).unwrap()
}

#[track_caller]
fn rejection(certificate: &Value) -> String {
    let audit = gnomon::check(&certificate.to_string()).unwrap();
    assert_eq!(audit.accepted().count(), 0);
    audit.rejections().next().expect("a rejection").to_owned()
}

/// After the change, the kernel stops at the first step of this kind.
#[track_caller]
fn assert_wrong_premise(mut certificate: Value, kind: &str, change: impl FnOnce(&mut Value)) {
    let (place, content) = step(&mut certificate, kind);
    change(content);
    assert_eq!(rejection(&certificate), format!("step {place}: the cited step is not the premise that the rule needs"));
}

fn replaced(value: &Value, old: &str, new: &str) -> Value {
    let text = value.to_string();
    assert!(text.contains(old), "{old} is not in {text}");
    serde_json::from_str(&text.replace(old, new)).unwrap()
}

fn with_rule(certificate: &Value, old: &str, new: &str) -> Value {
    let mut changed = certificate.clone();
    changed["source"] = replaced(&certificate["source"], old, new);
    changed
}

static SOLVED_EUCLID: LazyLock<Value> = LazyLock::new(|| certificate(&format!("{EUCLID}solve Euclid")));

#[test]
fn euclid_with_another_threshold_is_rejected() {
    for threshold in ["1.618", "(987/610)", "sqrt(3)"] {
        let change = |step: &mut Value| {
            step["strategy"]["losing"] = replaced(&step["strategy"]["losing"], "phi()", threshold);
        };
        assert_wrong_premise(SOLVED_EUCLID.clone(), "strategy", change);
        // Changed throughout, the steps still fit together, and it is the arithmetic that fails.
        rejection(&replaced(&SOLVED_EUCLID, "phi()", threshold));
        let mut answer_alone = SOLVED_EUCLID.clone();
        answer_alone["proofs"][0]["answer"] = replaced(&SOLVED_EUCLID["proofs"][0]["answer"], "phi()", threshold);
        assert!(rejection(&answer_alone).ends_with("the last step does not state the goal"));
    }
}

#[test]
fn euclid_with_another_measure_is_rejected() {
    for measure in ["m", "m - n", "0"] {
        assert_wrong_premise(SOLVED_EUCLID.clone(), "strategy", |step| step["strategy"]["measure"] = json!(measure));
    }
}

#[test]
fn euclid_with_another_witness_is_rejected() {
    let changes: [fn(&mut Value); 3] = [
        |moves| moves[0]["choices"][0] = json!("7"),
        |moves| moves[0]["family"] = json!(1 - moves[0]["family"].as_i64().unwrap()),
        |moves| drop(moves.as_array_mut().unwrap().pop()),
    ];
    for change in changes {
        assert_wrong_premise(SOLVED_EUCLID.clone(), "strategy", |step| change(&mut step["strategy"]["moves"]));
    }
}

#[test]
fn euclid_with_another_rule_is_rejected() {
    let changes =
        [("m - k*n", "m - 2*k*n"), ("k >= 1", "k >= 2"), ("m = 0 or", "m = 1 or"), ("positions", "misere positions")];
    for (old, new) in changes {
        assert_wrong_premise(with_rule(&SOLVED_EUCLID, old, new), "strategy", |_| ());
    }
}

#[test]
fn the_answer_for_normal_play_is_rejected_in_misere_play() {
    let normal = certificate(&format!("{PILE}solve P"));
    assert_wrong_premise(with_rule(&normal, "positions", "misere positions"), "strategy", |_| ());
}

#[test]
fn a_region_that_play_leaves_is_rejected() {
    let solved = certificate(&format!("{PILE}solve P"));
    assert_wrong_premise(solved, "strategy", |step| step["strategy"]["region"] = json!("n >= 4"));
}

#[test]
fn exhaustive_play_needs_a_true_bound_and_gives_one_outcome() {
    let played = certificate(&format!("{SQUARES}solve Q(10)"));
    for bound in ["1", "n - 1"] {
        assert_wrong_premise(played.clone(), "play", |step| step["bound"] = json!(bound));
    }
    let mut opposite = played.clone();
    opposite["proofs"][0]["answer"] = replaced(&played["proofs"][0]["answer"], "losing", "winning");
    rejection(&opposite);
    rejection(&with_rule(&played, "Q(10)", "Q(11)"));
}
