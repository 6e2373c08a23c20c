//! Guess and prove: a formula is fitted to the first values, and then proved like any other claim.

use itertools::Itertools;

use crate::algebra::{Number, Poly};
use crate::kernel::{Answer, Goal, Point};
use crate::logic::{Builtin, Domain, Listing, Name, Range, Term};
use crate::solver::linear::guess::{Guess, Pattern, Values};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

const TERMS: usize = 26;
/// How many terms must confirm a guess before a proof is tried.
const SPARE: usize = 4;
/// Terms that grow faster than this have no formula that is tried.
const MAX_BITS: u64 = 600;
const VALUE_STEPS: u64 = 2_000_000;
const PROOF_STEPS: u64 = 30_000_000;
/// How many values the working shows, and how many may be exceptions to the formula.
const SHOWN: usize = 8;
const EXCEPTIONS: usize = 2;

fn value_at(context: Context, term: &Term, n: &Name, index: i64) -> Option<Number> {
    context.evaluator(VALUE_STEPS).value(term, &Point::from_iter([(n.clone(), index.into())])).ok()
}

/// A name for the sequence, at `n`.
fn named(prover: &Prover, n: &Name) -> Term {
    Term::called(&prover.unused(&["a", "b", "f", "u"]), [n.into()])
}

fn differences(row: &[Number]) -> Vec<Number> {
    row.iter().tuple_windows().map(|(a, b)| b - a).collect()
}

/// The values, with so many rows of differences below them.
fn table(sequence: &Values, columns: usize, deepest: usize) -> Block {
    let mut row = sequence.values.iter().take(columns).cloned().collect_vec();
    let indices = (sequence.start..).take(row.len()).map(|index| prose![Term::from(index)]);
    let header = std::iter::once(prose![Term::from(sequence.n)]).chain(indices).collect_vec();
    let mut rows = Vec::new();
    for depth in 0..=deepest {
        let title = if depth == 0 { prose![&sequence.term] } else { prose![format!("difference {depth}")] };
        let cells = std::iter::once(title).chain(row.iter().map(|x| prose![Term::from(x)]));
        rows.push(cells.pad_using(header.len(), |_| Prose::default()).collect());
        row = differences(&row);
    }
    Block::Table { header, rows }
}

/// The last resort of `derive`, for a term in one whole variable.
pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let stuck = || GaveUp::stuck("no formula was guessed from the first values");
    let [variable] = &range.variables[..] else { return Err(stuck()) };
    let (n, mut prover) = (&variable.name, Prover::new(context));
    let least = if variable.domain == Domain::Real { None } else { prover.least_value(&range.formula(), n)? };
    let start = least.and_then(|least| least.as_rational()?.to_i64()).filter(|x| x.abs() < 1000).ok_or_else(stuck)?;
    let values = (start..).take(TERMS).map_while(|index| value_at(context, term, n, index));
    let values = values.take_while(|value| value.bits() <= MAX_BITS).collect_vec();
    prover.reserve(term);
    let name = if matches!(term, Term::Apply(_)) { term.clone() } else { named(&prover, n) };
    let sequence = Values { term: name, n, start, values: &values, spare: SPARE };
    let Guess { mut formula, pattern } = sequence.guess(&mut prover)?.ok_or_else(stuck)?;
    let misses = |(index, value): &(i64, &Number)| value_at(context, &formula, n, *index).as_ref() != Some(*value);
    let exceptions = (start..).zip(&values).filter(misses).collect_vec();
    if exceptions.len() > EXCEPTIONS {
        return Err(stuck());
    }
    for (index, value) in exceptions.into_iter().rev() {
        formula = Term::conditional(Term::from(n).equals(index), Term::from(value), formula);
    }
    let answer = Answer::Equals(formula);
    let goal = context.theory.goal(context.statement, &answer)?;
    let proved = context.lend(PROOF_STEPS, |context| context.prove(&goal))?;
    let mut derivation = vec![Block::Paragraph(match sequence.term == *term {
        true => prose!["Work out the first values."],
        false => prose!["Write ", &sequence.term, " for ", term, ", and work out the first values."],
    })];
    derivation.push(table(&sequence, SHOWN, 0));
    derivation.push(Block::Paragraph(match pattern {
        Pattern::Polynomial { degree } => prose![format!("They lie on a polynomial of degree {degree}, so guess")],
        Pattern::Recurrence(recurrence) => prose!["They obey ", recurrence, ". Solving this gives the guess"],
    }));
    derivation.push(Block::Aim(goal.claim));
    derivation.extend(proved.derivation);
    Ok(Solution { answer, proof: proved.proof, derivation })
}

/// A formula through the listed terms, with one to spare. `evaluate` proves a claim at every point of its range.
pub(crate) fn fit(
    context: Context,
    Listing { n, start, terms }: &Listing,
    evaluate: fn(Context, &Goal) -> Search<Solution>,
) -> Search<Solution> {
    let value = |term: &Term| {
        let value = value_at(context, term, n, 0).filter(|value| value.bits() <= MAX_BITS);
        value.ok_or_else(|| GaveUp::Stuck(format!("{term} is undefined, or too large to fit")))
    };
    let (values, mut prover) = (terms.iter().map(value).collect::<Search<Vec<_>>>()?, Prover::new(context));
    prover.reserve(&n.into());
    let sequence = Values { term: named(&prover, n), n, start: *start, values: &values, spare: 1 };
    let stuck = || GaveUp::stuck("no formula was found that gives these terms with one to spare; list more of them");
    let Guess { formula, pattern } = sequence.guess(&mut prover)?.ok_or_else(stuck)?;
    let answer = Answer::Equals(formula.clone());
    let checked = evaluate(context, &context.theory.goal(context.statement, &answer)?)?;
    if checked.answer.point().is_some() {
        return Err(stuck());
    }
    let mut derivation = match pattern {
        Pattern::Polynomial { degree: 0 } => vec![Block::Paragraph(prose!["The terms are all equal."])],
        Pattern::Polynomial { degree } => {
            let (mut row, mut newton) = (values.clone(), Vec::new());
            for k in 0..=degree as i64 {
                let binomial = Term::call(Builtin::Binomial, [Term::from(n) - *start, k.into()]);
                newton.push((Poly::from(row[0].clone()), if k == 0 { 1.into() } else { binomial }));
                row = differences(&row);
            }
            let newton = prover.combination(newton.iter().map(|(c, binomial)| (c, binomial.clone())));
            vec![
                table(&sequence, SHOWN.max(degree + 2), degree),
                Block::Paragraph(prose![
                    format!("Difference {degree} is constant, so take a polynomial of degree {degree}. "),
                    "Newton's formula builds it from the first column:"
                ]),
                Block::Aim(sequence.term.equals(newton)),
            ]
        }
        Pattern::Recurrence(recurrence) => vec![
            table(&sequence, SHOWN, 2),
            Block::Paragraph(prose!["No row of differences is constant, but the terms obey ", recurrence, "."]),
            Block::Paragraph(prose!["Its solution with these first terms is ", &formula, "."]),
        ],
    };
    derivation.push(Block::Paragraph(prose![format!(
        "What is proved, by evaluation, is that the formula gives these {} terms. Other formulas give them too, and go on differently.",
        terms.len()
    )]));
    Ok(Solution { answer, proof: checked.proof, derivation })
}
