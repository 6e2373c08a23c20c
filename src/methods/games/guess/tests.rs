use super::*;
use crate::kernel::{Point, Theory};
use crate::language::parse;
use crate::methods::games::table::play_out;
use crate::solver::GaveUp;

/// Runs `work` on the game `G`, whose coordinates and rules are given.
fn with_game<T>(rules: &str, work: impl FnOnce(Context, &Name) -> T) -> T {
    let problem = parse(&format!("game G{rules}"));
    let theory = Theory::new(&problem);
    work(Context::alone(&theory, 0), &"G".into())
}

/// The best guess, with the last coordinates pinned. It must also agree with a table that it has not seen.
fn guess(rules: &str, pinned: &[Option<i64>]) -> Option<String> {
    with_game(rules, |context, game| {
        let names = &context.theory.rules(game).unwrap().game.coordinates;
        let fixed = [&vec![None; names.len() - pinned.len()], pinned].concat();
        let table = Table::new(context, game, &fixed).unwrap();
        let best = conditions(context, &table).into_iter().next()?;
        let larger = table.enlarged(context).unwrap();
        assert!(table.complete || larger.rows.len() > table.rows.len(), "{rules}");
        let mut evaluator = context.evaluator(u64::MAX);
        let (losing, winning): (Vec<_>, Vec<_>) = larger.rows.iter().partition(|row| row.losing);
        for row in [losing, winning].iter().flat_map(|rows| rows.iter().step_by(1 + rows.len() / 300)) {
            let point: Point = names.iter().cloned().zip(row.position.iter().map(|&x| x.into())).collect();
            assert_eq!(evaluator.truth(&best, &point), Ok(row.losing), "{rules}: {best} at {:?}", row.position);
        }
        Some(best.to_string())
    })
}

fn assert_guesses(cases: &[(&str, &str)]) {
    let found = cases.iter().map(|&(rules, expected)| (rules, guess(rules, &[]), expected));
    let wrong = found.filter(|(_, found, expected)| found.as_deref() != Some(expected)).collect_vec();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn scaled_euclid(a: i64, b: i64) -> String {
    format!("(m, n) {{ positions m >= 1, n >= 1 move (m - {a}k*n, n) for k >= 1 move (m, n - {b}k*m) for k >= 1 }}")
}

fn two_pile_nim(extra: &str) -> String {
    format!("(x, y) {{ move (x - k, y) for k >= 1 move (x, y - k) for k >= 1 {extra} }}")
}

#[test]
fn ratio_thresholds() {
    assert_guesses(&[
        (
            "(m, n) { over when m = 0 or n = 0 move (m - k*n, n) for k >= 1 move (m, n - k*m) for k >= 1 }",
            "m = 0 or n = 0 or (m != n and m < phi*n and n < phi*m)",
        ),
        (
            "(p, q) { move (p, q - p*j) for j > 0 move (p - q - c*q, q) over when p*q = 0 }",
            "p = 0 or q = 0 or (p != q and p < phi*q and q < phi*p)",
        ),
        (&scaled_euclid(2, 2), "m < (1 + sqrt(2))n and n < (1 + sqrt(2))m"),
        (&scaled_euclid(1, 2), "m < ((1 + sqrt(3))/2)n and n < (1 + sqrt(3))m"),
        (&scaled_euclid(7, 6), "m < ((21 + sqrt(483))/6)n and n < ((21 + sqrt(483))/7)m"),
    ]);
}

#[test]
fn slopes_of_scaled_games_solve_their_equations() {
    for (a, b) in (1..=5).tuple_combinations() {
        let best = with_game(&scaled_euclid(b, a), |context, game| {
            conditions(context, &Table::new(context, game, &[None, None]).unwrap()).remove(0)
        });
        let Formula::Compare(_, _, bound) = &best.conjuncts()[0] else { panic!("{best} is no cone") };
        let equation = (bound.pow(2) * a).equals(bound * (a * b) + b).replace(&"n".into(), 1);
        let holds =
            with_game("(n) { move n - 1 }", |context, _| context.evaluator(10_000).truth(&equation, &Point::new()));
        assert_eq!(holds, Ok(true), "{best}");
    }
}

#[test]
fn periods_and_pre_periods() {
    assert_guesses(&[
        ("(n) { move n - 1 move n - 3 move n - 4 }", "n mod 7 = 0 or n mod 7 = 2"),
        ("(n) { move n - 2 move n - 4 move n - 7 }", "n = 0 or n = 1 or (n >= 4 and 3 | n)"),
        ("(n) { move n - k for 1 <= k <= 3 misere }", "n mod 4 = 1"),
        ("(n) { move n - 2^k }", "3 | n"),
        ("(n) { move n - k for k is prime or k = 1 }", "4 | n"),
        ("(n) { positions n >= 1 move n - k for k | n, k < n }", "n is odd"),
        ("(n) { over when n <= 20 move n - k for 1 <= k <= 4 }", "n <= 20 or 5 | n"),
    ]);
    let long = guess("(n) { move n - 2 move n - 11 move n - 13 move n - 20 misere }", &[]).unwrap();
    assert!(long.starts_with("n mod 119 = 2 or "), "{long}");
}

#[test]
fn races() {
    assert_guesses(&[
        ("(t) { positions t <= 100 move t + k for 1 <= k <= 10 }", "t mod 11 = 1"),
        ("(t) { positions t <= 1000000 move t + k for 1 <= k <= 6 }", "t mod 7 = 1"),
        ("(t) { over when t >= 100 move t + k for 1 <= k <= 10 }", "t >= 100 or t mod 11 = 1"),
        ("(t) { over when t >= 1000000 move t + k for 1 <= k <= 6 }", "t >= 1000000 or t mod 7 = 1"),
        ("(t) { positions t <= 50 move t + 2 move t + 4 move t + 7 }", "t = 49 or t = 50 or (t <= 46 and t mod 3 = 2)"),
    ]);
    let race = "(t, s, T) { positions t <= T, s >= 1 move (t + k, s, T) for 1 <= k <= s }";
    assert_eq!(guess(race, &[]).unwrap(), "s + 1 | T - t");
    assert_eq!(guess(race, &[Some(10), None]).unwrap(), "11 | T - t");
    assert_eq!(guess(race, &[Some(30)]).unwrap(), "s + 1 | 30 - t");
}

#[test]
fn symbolic_bounds() {
    assert_guesses(&[
        ("(n, s) { positions s >= 1 move (n - k, s) for 1 <= k <= s misere }", "s + 1 | n - 1"),
        ("(n, a, b) { positions 1 <= a <= b move (n - k, a, b) for a <= k <= b }", "n mod (a + b) < a"),
        ("(n, s) { positions s >= 1 move (n - k, s) for s <= k <= s + 3 }", "n mod (2s + 3) < s"),
        ("(n, s) { positions s >= 1 move (n - 1, s) move (n - s, s) }", "n mod (s + 1) is even and n mod (s + 1) < s"),
    ]);
}

#[test]
fn two_piles() {
    assert_guesses(&[
        (&two_pile_nim(""), "x = y"),
        (&two_pile_nim("misere"), "x + y = 1 or (x = y and x >= 2)"),
        ("(x, y) { move (x - 1, y) move (x, y - 1) move (x - 1, y - 1) }", "x is even and y is even"),
        ("(m, n) { positions m >= 1, n >= 1 move (k, m - k) move (k, n - k) }", "m is odd and n is odd"),
        ("(x, y) { positions x >= 1, y <= x move (x, k) for k < y move (k, min(k, y)) for k < x }", "x = y + 1"),
        ("(m, n) { move (m - k, n + 1) for k >= 2 move (m + 1, n - k) for k >= 2 }", "abs(m - n) <= 1"),
        ("(x, y) { move (x - k, y) for 1 <= k <= 2 move (x, y - k) for 1 <= k <= 4 }", "x mod 3 = y mod 5"),
        ("(x, y) { move (x - k, y) for k >= 2 move (x, y - k) for k >= 2 }", "floor(x/2) = floor(y/2)"),
    ]);
}

#[test]
fn three_piles() {
    assert_guesses(&[
        (
            "(a, b, c) { move (a - k, b, c) for k >= 1, a >= b, a >= c move (a, b - k, c) for k >= 1, b >= a, b >= c
               move (a, b, c - k) for k >= 1, c >= a, c >= b }",
            "a + b + c = 0 or (a = b and a > c) or (a = c and a > b) or (b = c and b > a)",
        ),
        (
            "(a, b, c) { move (a - k, b, c) for k >= 1 move (a + k, b - k, c) for k >= 1
               move (a, b + k, c - k) for k >= 1 }",
            "a = c",
        ),
        (
            "(a, b, c) { move (a - k, b - j, c) for k + j >= 1 move (a, b - k, c - j) for k + j >= 1
               move (a - j, b, c - k) for k + j >= 1 }",
            "a = b and a = c",
        ),
    ]);
}

#[test]
fn beatty_pairs() {
    assert_guesses(&[
        (&two_pile_nim("move (x - k, y - k) for k >= 1"), "x = floor(phi*(y - x)) or y = floor(phi*(x - y))"),
        (
            &two_pile_nim("move (x - k, y - j) for k >= 1, j >= 1, -2 < k - j < 2"),
            "(x = floor((sqrt(2)/2)(y - x)) and x + y is even) or (y = floor((sqrt(2)/2)(x - y)) and x + y is even)",
        ),
    ]);
}

#[test]
fn no_pattern_gives_no_guess_unless_the_game_is_finite() {
    assert_eq!(guess("(n) { move n - k^2 for k >= 1 }", &[]), None);
    assert_eq!(guess("(n) { move n - k for 1 <= k <= n/3 }", &[]), None);
    let queen = "(x, y) { positions x <= 7, y <= 7
        move (x + k, y) for k >= 1 move (x, y + k) for k >= 1 move (x + k, y + k) for k >= 1 }";
    assert!(guess(queen, &[]).unwrap().starts_with("(x = 0 and y = 3) or (x = 3 and y = 0) or "));
}

#[test]
fn moves_are_those_that_the_kernel_allows() {
    let rules = "(x, y) { move (x - k^2, y + j) for k >= 1, j <= k/2 move ((x - k)/2, y) for k is prime
        move (x, y - d) for d | y, 1 <= d <= floor(x/3) move (x - 2, y + i) for integer i, abs(i) = 2 }";
    with_game(rules, |context, game| {
        let mut evaluator = context.evaluator(u64::MAX);
        let row = play_out(context, game, &[11, 6]).unwrap();
        let rules = context.theory.rules(game).unwrap();
        let mut allowed = Vec::new();
        for (family, written) in rules.game.moves.iter().enumerate() {
            let choices = &written.choices.variables;
            for values in itertools::repeat_n(-12..=12i64, choices.len()).multi_cartesian_product() {
                let names = rules.game.coordinates.iter().chain(choices.iter().map(|choice| &choice.name)).cloned();
                let point = names.zip(row.position.iter().chain(&values).map(|&x| x.into())).collect();
                if evaluator.holds(&rules.moves[family].legal, &point).unwrap() {
                    allowed.push((family, values));
                }
            }
        }
        assert_eq!(row.options.iter().map(|option| (option.family, option.choices.to_vec())).collect_vec(), allowed);
        assert_eq!(allowed.iter().map(|(family, _)| family).dedup().count(), 4);
    });
}

#[test]
fn cycles_and_endless_play_are_reported() {
    let fault = |rules, start| with_game(rules, |context, game| play_out(context, game, &[start]).unwrap_err());
    let cycle = |text| GaveUp::Invalid(format!("play can return to a position: {text}"));
    assert_eq!(fault("(n) { move n + 1 move n - 1 }", 5), cycle("G(5) -> G(6) -> G(5)"));
    assert_eq!(fault("(n) { move n + k }", 0), cycle("G(0) -> G(0)"));
    assert_eq!(fault("(n) { move n + k for k >= 1 }", 0).to_string(), "G(0) has more than the limit of 10,000 moves");
    assert_eq!(
        fault("(n) { move n + 1 }", 0).to_string(),
        "play from G(0) did not end within the limit of 200,000 positions"
    );
}
