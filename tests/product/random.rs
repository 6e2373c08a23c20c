//! Random exercises, true and false. Each verdict is compared with an evaluation that shares no code with gnomon.

use std::fmt;
use std::rc::Rc;

use gnomon::{BigRational, Verdict};
use num_traits::{Signed, Zero};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::last_finding;

const EXERCISES: usize = 16;
const POINTS: i64 = 24;

/// A term in n, as text and as a function. Its value is `None` where it is undefined.
#[derive(Clone)]
struct Expr {
    text: String,
    value: Rc<dyn Fn(i64) -> Option<BigRational>>,
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn expr(text: String, value: impl Fn(i64) -> Option<BigRational> + 'static) -> Expr {
    Expr { text, value: Rc::new(value) }
}

fn whole(n: i64) -> BigRational {
    BigRational::from_integer(n.into())
}

fn number(c: i64) -> Expr {
    expr(format!("({c})"), move |_| Some(whole(c)))
}

fn n_plus(c: i64) -> Expr {
    expr(format!("(n + ({c}))"), move |n| Some(whole(n + c)))
}

fn power(base: i64) -> Expr {
    expr(format!("({base})^(n)"), move |n| (base != 0 || n >= 0).then(|| whole(base).pow(n as i32)))
}

fn factorial() -> Expr {
    expr("(n)!".to_owned(), |n| (n >= 0).then(|| (1..=n).map(whole).product()))
}

impl Expr {
    fn join(self, operator: char, other: Expr) -> Expr {
        expr(format!("({self} {operator} {other})"), move |n| {
            let (a, b) = ((self.value)(n)?, (other.value)(n)?);
            match operator {
                '+' => Some(a + b),
                '-' => Some(a - b),
                '*' => Some(a * b),
                _ => (!b.is_zero()).then(|| a / b),
            }
        })
    }

    /// The term with `text`, whose value is `argument`, in place of n.
    fn at(self, text: &str, argument: impl Fn(i64) -> i64 + 'static) -> Expr {
        expr(self.text.replace('n', &format!("({text})")), move |n| (self.value)(argument(n)))
    }

    fn sum_from(self, low: i64) -> Expr {
        let text = format!("sum({}, k = {low}..n)", self.text.replace('n', "k"));
        expr(text, move |n| (low..=n).map(|k| (self.value)(k)).sum())
    }
}

struct Exercise {
    definitions: String,
    left: Expr,
    relation: &'static str,
    right: Expr,
    first: i64,
}

impl Exercise {
    fn holds(&self, n: i64) -> bool {
        let (Some(a), Some(b)) = ((self.left.value)(n), (self.right.value)(n)) else { return false };
        match self.relation {
            "=" => a == b,
            ">" => a > b,
            ">=" => a >= b,
            _ => b.is_integer() && (b / a.abs()).is_integer(),
        }
    }
}

struct Dice(TestRunner);

impl Dice {
    fn roll(&mut self, low: i64, high: i64) -> i64 {
        (low..=high).new_tree(&mut self.0).unwrap().current()
    }

    /// Half the answers stay as they are. The rest are spoilt at once, late, or at one point.
    fn spoil(&mut self, answer: Expr) -> Expr {
        match self.roll(0, 5) {
            0 => answer.join('+', number(self.roll(1, 2))),
            1 => {
                (0..self.roll(1, 5)).map(|root| n_plus(-root)).fold(number(1), |a, b| a.join('*', b)).join('+', answer)
            }
            2 => {
                let pole = n_plus(-self.roll(2, 12));
                answer.join('*', pole.clone()).join('/', pole)
            }
            _ => answer,
        }
    }

    /// It telescopes, unless a pole or an empty range is in the way.
    fn sum(&mut self) -> Exercise {
        let total = match self.roll(0, 3) {
            0 => n_plus(self.roll(-3, 3)).join('*', n_plus(self.roll(-3, 3))),
            1 => n_plus(self.roll(-3, 3)).join('*', power(self.roll(-2, 3))),
            2 => number(1).join('/', n_plus(self.roll(-6, 4))),
            _ => factorial(),
        };
        let low = self.roll(0, 3);
        let left = total.clone().join('-', total.clone().at("n - 1", |n| n - 1)).sum_from(low);
        let right = self.spoil(total.clone().join('-', total.at(&(low - 1).to_string(), move |_| low - 1)));
        Exercise { definitions: String::new(), left, relation: "=", right, first: self.roll(0, 3) }
    }

    fn recurrence(&mut self) -> Exercise {
        let [r, s, a, b] = [(); 4].map(|()| self.roll(-2, 3));
        let (start, p, q) = ([a + b, a * r + b * s], r + s, -r * s);
        let definitions =
            format!("let u(0) = {} let u(1) = {} let u(n+2) = ({p})*u(n+1) + ({q})*u(n)", start[0], start[1]);
        let step = move |[x, y]: [BigRational; 2], _| [y.clone(), whole(p) * y + whole(q) * x];
        let left = expr("u(n)".to_owned(), move |n| (0..n).fold(start.map(whole), step).into_iter().next());
        let right = self.spoil(number(a).join('*', power(r)).join('+', number(b).join('*', power(s))));
        Exercise { definitions, left, relation: "=", right, first: self.roll(0, 2) }
    }

    /// (1 + d)^n - dn - 1 is a multiple of d^2.
    fn divisibility(&mut self) -> Exercise {
        let d = self.roll(2, 5);
        let right = self.spoil(power(1 + d).join('-', number(d).join('*', n_plus(0))).join('-', number(1)));
        let left = number([d, d * d, 2 * d * d][self.roll(0, 2) as usize]);
        Exercise { definitions: String::new(), left, relation: "|", right, first: self.roll(0, 2) }
    }

    fn inequality(&mut self) -> Exercise {
        let left = if self.roll(0, 2) == 0 { factorial() } else { power(self.roll(1, 3)) };
        let right = n_plus(self.roll(-4, 4)).join(['*', '+', '/'][self.roll(0, 2) as usize], n_plus(self.roll(-8, 2)));
        let relation = [">", ">="][self.roll(0, 1) as usize];
        Exercise { definitions: String::new(), left, relation, right, first: self.roll(0, 7) }
    }
}

fn no_verdict_is_wrong(draw: fn(&mut Dice) -> Exercise) {
    let (mut dice, mut proved, mut refuted) = (Dice(TestRunner::deterministic()), 0, 0);
    for _ in 0..EXERCISES {
        let exercise = draw(&mut dice);
        let Exercise { definitions, left, relation, right, first } = &exercise;
        let source = format!("{definitions} prove {left} {relation} {right} for n >= {first}");
        let (finding, failure) = (last_finding(&source), (*first..first + POINTS).find(|&n| !exercise.holds(n)));
        match finding.verdict() {
            Verdict::Refuted => {
                let n = finding.counterexample().unwrap()["n"].parse().unwrap();
                assert!(n >= *first && !exercise.holds(n), "{source} holds at {n}");
                refuted += 1;
            }
            verdict => {
                assert!(
                    verdict != Verdict::Error && failure.is_none(),
                    "{source} is {verdict}, and fails at {failure:?}"
                );
                proved += usize::from(verdict == Verdict::Proved);
            }
        }
    }
    assert!(proved >= 2 && refuted >= 2, "{proved} proved and {refuted} refuted");
}

#[test]
fn sums() {
    no_verdict_is_wrong(Dice::sum);
}

#[test]
fn recurrences() {
    no_verdict_is_wrong(Dice::recurrence);
}

#[test]
fn divisibility() {
    no_verdict_is_wrong(Dice::divisibility);
}

#[test]
fn inequalities() {
    no_verdict_is_wrong(Dice::inequality);
}
