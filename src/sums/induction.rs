//! The induction that a student writes for "this sum equals that formula".

use crate::derivation::{Block, Derivation, Link, prose};
use crate::induction::lower_bound;
use crate::prover::board::{Board, bracketed};
use crate::prover::{GaveUp, Lemma, Search};
use crate::syntax::{Domain, Formula, Name, Range, Relation, Series, Term};

/// A claim `sum = formula` in which raising `n` by 1 only adds terms at the top.
pub(super) struct Induction {
    series: Series,
    formula: Term,
    n: Name,
    start: Term,
    /// The number of terms that each step adds.
    stride: i64,
    /// The hypotheses that do not speak of `n`.
    given: Formula,
}

impl Induction {
    pub fn read(board: &mut Board, claim: &Formula, range: &Range) -> Search<Option<Self>> {
        let (Formula::Compare(Term::Series(series), Relation::Eq, formula)
        | Formula::Compare(formula, Relation::Eq, Term::Series(series))) = claim
        else {
            return Ok(None);
        };
        if [formula, &series.body, &series.low, &series.high].into_iter().any(super::has_series) {
            return Ok(None);
        }
        let fixed = series.over(&series.low, 0).free_variables();
        let Some(n) = series.high.free_variables().into_iter().find(|name| !fixed.contains(name)) else {
            return Ok(None);
        };
        let stride = board.prover.poly(&(series.high.replace(&n, Term::from(&n) + 1) - &series.high))?.to_i64();
        let is_natural = range.variables.iter().any(|v| v.name == n && v.domain == Domain::Natural);
        let start =
            range.conditions.iter().flat_map(Formula::conjuncts).find_map(|condition| lower_bound(&condition, &n));
        let (Some(stride @ 1..=3), Some(start)) = (stride, start.or(is_natural.then(|| 0.into()))) else {
            return Ok(None);
        };
        let given = Formula::all(range.formula().conjuncts().into_iter().filter(|part| !part.mentions(&n)));
        let start = board.prover.tidy(&start)?;
        Ok(Some(Self { series: (**series).clone(), formula: formula.clone(), n, start, stride, given }))
    }

    pub fn write(&self, board: &mut Board) -> Search<(Lemma, Derivation)> {
        let Self { series, formula, n, start, given, .. } = self;
        let (sum, variable) = (Term::from(series.clone()), Term::from(n));
        let claim = sum.equals(formula);

        let value = board.prover.tidy(&formula.replace(n, start))?;
        let base = board.establish(given, &sum.replace(n, start).equals(&value), &[])?;
        board.identity(&formula.replace(n, start), &value)?;

        let next = |board: &mut Board, term: &Term| board.collect_brackets(&term.replace(n, &variable + 1));
        let tops = (1..=self.stride).map(|k| board.collect_brackets(&series.at(&series.high + k)));
        let added: Vec<_> = tops.collect();
        let extend = |term: &Term| bracketed([term].into_iter().chain(&added).cloned());
        let top = board.prover.poly(&(&series.high + self.stride))?;
        let (first, target) = (series.over(&series.low, board.prover.term(&top)), next(board, formula));
        let (peeled, assumed) = (extend(&sum), extend(formula));
        if !board.prover.poly(&(&assumed - &target))?.is_zero() {
            return Err(GaveUp::Stuck("the induction step is not an identity".into()));
        }
        let scope = Formula::all([given.clone(), variable.integer(), variable.at_least(start)]);
        let peel = board.establish(&scope, &first.equals(&peeled), &[])?;
        board.establish(&claim, &peeled.equals(&assumed), &[])?;
        board.identity(&assumed, &target)?;

        let shifted = board.prover.instance(&peel, &[(n.clone(), &variable - 1)].into())?;
        let lemma = board.prover.induct(given, n, start, &claim, &[base, shifted])?;

        let taken = if self.stride == 1 { "taking off the last term" } else { "taking off the last terms" };
        let links = vec![
            Link::equal(peeled, prose![taken]),
            Link::equal(assumed, prose!["by the induction hypothesis"]),
            Link::equal(target, prose!["the formula at ", &variable + 1]),
        ];
        let at_start = prose!["At ", variable.equals(start), " both sides are ", value, "."];
        let parts = vec![
            Block::section(prose!["Base."], vec![Block::Paragraph(at_start)]),
            Block::section(
                prose!["Step. Assume the claim at ", &variable, ". Then"],
                vec![Block::Chain { first, links }],
            ),
        ];
        Ok((lemma, vec![Block::section(prose!["Proof by induction on ", variable, "."], parts)]))
    }
}
