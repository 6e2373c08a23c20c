//! The frame of a proof by induction: its variable, its base cases, and what its step assumes.

use itertools::Itertools;

use crate::kernel::Goal;
use crate::logic::{Domain, Formula, Name, Relation, Term};
use crate::solver::board::Board;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Search};

/// A base case shows a value longer than this as it is written.
const LONGEST_VALUE: usize = 24;

/// The step goes from the claim at n, ..., n + `order` - 1 to the claim at n + `reach`.
#[derive(Clone)]
pub(crate) struct Scheme {
    pub claim: Formula,
    pub n: Name,
    /// The least value of `n`. It is an integer that does not mention `n`.
    pub first: Term,
    /// The conditions of the range, those on `n` included.
    pub hypothesis: Formula,
    pub order: i64,
    /// At least `order`. It is more where the range skips values, as the odd numbers do.
    pub reach: i64,
    /// The step holds only from n = `first` + `delay`, so that many more values are base cases.
    pub delay: i64,
}

impl Scheme {
    /// Simple induction on each integer variable of the claim that has a least value.
    pub fn candidates(board: &mut Board, goal: &Goal) -> Search<Vec<Self>> {
        let hypothesis = board.prover.context.theory.duties(goal)?.hypothesis;
        let claim = goal.claim.map_terms(&mut |term| board.write_out(term));
        let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).collect_vec();
        let mut schemes = Vec::new();
        for variable in goal.range.variables.iter().filter(|v| v.domain != Domain::Real && claim.mentions(&v.name)) {
            let n = variable.name.clone();
            let mut bounds = Vec::from_iter((variable.domain == Domain::Natural).then(|| Term::from(0)));
            for bound in conditions.iter().filter_map(|condition| lower_bound(condition, &n)) {
                bounds.push(board.prover.tidy(&bound)?);
            }
            let is_not_zero = conditions.contains(&Term::from(&n).differs_from(0));
            bounds.extend((variable.domain == Domain::Natural && is_not_zero).then(|| 1.into()));
            let whole = bounds.into_iter().filter(|bound| bound.as_rational().is_none_or(|x| x.is_integer()));
            // A bound in other variables is taken to be the stronger.
            let Some(first) = whole.max_by_key(|bound| (bound.as_rational().is_none(), bound.as_rational())) else {
                continue;
            };
            let (claim, hypothesis) = (claim.clone(), hypothesis.clone());
            schemes.push(Self { claim, n, first, hypothesis, order: 1, reach: 1, delay: 0 });
        }
        Ok(schemes)
    }

    pub fn variable(&self) -> Term {
        Term::from(&self.n)
    }

    /// `term` at n + `offset`, with its brackets collected.
    pub fn shifted(&self, board: &mut Board, term: &Term, offset: i64) -> Term {
        if offset == 0 {
            term.clone()
        } else {
            board.collect_brackets(&term.replace(&self.n, self.variable() + offset))
        }
    }

    /// The claim at n + `offset`.
    pub fn claim_at(&self, board: &mut Board, offset: i64) -> Formula {
        self.claim.map_terms(&mut |term| self.shifted(board, term, offset))
    }

    /// What the step knows besides the induction hypothesis.
    pub fn scope(&self) -> Formula {
        let n = self.variable();
        let ahead = self.hypothesis.replace(&self.n, &n + self.reach);
        Formula::all([self.hypothesis.clone(), n.at_least(&self.first + self.delay), ahead])
    }

    /// The induction hypothesis.
    pub fn assumed(&self) -> Formula {
        Formula::all((0..self.order).map(|offset| self.claim.replace(&self.n, self.variable() + offset)))
    }

    /// The scope and the induction hypothesis together.
    pub fn given(&self) -> Formula {
        self.scope().and(self.assumed())
    }

    /// What the step must show.
    pub fn wanted(&self) -> Formula {
        self.claim.replace(&self.n, self.variable() + self.reach)
    }

    /// The claim on its whole range.
    pub fn statement(&self) -> Formula {
        self.hypothesis.implies(self.claim.clone())
    }

    /// The values of `n` that the step does not reach.
    pub fn bases(&self, board: &mut Board) -> Search<Vec<Term>> {
        (0..self.delay + self.reach).map(|offset| board.prover.tidy(&(&self.first + offset))).collect()
    }

    /// Proves the base cases, and with them the statement. `step` says that `given` implies `wanted`, and
    /// `working` shows why. `background` is what the base cases may use, at their own values of `n`.
    pub fn conclude(
        &self,
        board: &mut Board,
        step: &Lemma,
        mut working: Derivation,
        background: &[Lemma],
    ) -> Search<(Lemma, Derivation)> {
        let (n, statement) = (self.variable(), self.statement());
        let (mut parts, mut checks) = (Vec::new(), Vec::new());
        for base in self.bases(board)? {
            let there = background.iter().map(|lemma| board.prover.at(lemma, &self.n, &base));
            let there = there.collect::<Search<Vec<_>>>()?;
            let proved = board.prover.prove(&statement.replace(&self.n, &base), &there)?;
            let equal = board.prover.congruence(&statement, &self.n, &base)?;
            parts.push(board.prover.conjoin(&n.equals(&base).implies(statement.clone()), &[proved, equal])?);
            checks.push(self.check_at(board, &base)?);
        }
        let back = |offset: i64| &n + (offset - self.reach);
        parts.push(board.prover.at(step, &self.n, back(0))?);
        let instances = (0..self.order).map(|offset| [(self.n.clone(), back(offset))].into()).collect_vec();
        let lemma = board.prover.descend(&statement, &(&n - &self.first), &instances, &parts)?;

        let next = &n + self.reach;
        let reached =
            Formula::all([self.hypothesis.replace(&self.n, &next), n.integer(), n.at_least(&self.first + self.delay)]);
        for earlier in (0..self.order).map(|offset| &n + offset) {
            if board.attempt(&reached, &self.hypothesis.replace(&self.n, &earlier), &[])?.is_none() {
                let case = prose!["Where the range has ", &next, " but not ", &earlier];
                working.push(Block::Paragraph(prose![
                    case,
                    ", algebra gives this without the claim at ",
                    earlier,
                    "."
                ]));
            }
        }
        let assumed =
            Prose::list((0..self.order).map(|offset| if offset == 0 { n.clone() } else { &n + offset }), "and");
        let from = match self.delay {
            0 => prose![],
            delay => prose![", where ", n.at_least(board.prover.tidy(&(&self.first + delay))?)],
        };
        let sections = vec![
            Block::section(prose!["Base."], checks),
            Block::section(prose!["Step. Assume the claim at ", assumed, from, "."], working),
        ];
        Ok((lemma, vec![Block::section(prose!["Proof by induction on ", &n, "."], sections)]))
    }

    /// If the range leaves `base` out, the proof of that, and the base case that says so.
    pub fn outside(&self, board: &mut Board, base: &Term) -> Search<Option<(Lemma, Block)>> {
        let lemma = board.attempt(&Formula::Truth(true), &!self.hypothesis.replace(&self.n, base), &[])?;
        let remark = prose!["The range leaves out ", self.variable().equals(base), ", so there is nothing to check."];
        Ok(lemma.map(|lemma| (lemma, Block::Paragraph(remark))))
    }

    /// A base case as a student checks it.
    fn check_at(&self, board: &mut Board, base: &Term) -> Search<Block> {
        if let Some((_, remark)) = self.outside(board, base)? {
            return Ok(remark);
        }
        let mut value = |term: &Term| {
            let plain = board.value(term).or_else(|| board.prover.tidy(term).ok());
            plain
                .filter(|plain| plain.to_string().len() <= LONGEST_VALUE)
                .unwrap_or_else(|| board.collect_brackets(term))
        };
        let reading = match self.claim.replace(&self.n, base).map_terms(&mut value) {
            Formula::Compare(left, Relation::Eq, right) if left == right => prose!["both sides are ", left],
            Formula::Compare(left, Relation::Eq, right) => {
                let plainer =
                    if left.contains(|part| matches!(part, Term::Series(_) | Term::Apply(_))) { right } else { left };
                prose!["both sides are ", board.prover.tidy(&plainer)?]
            }
            values => prose!["it says that ", values, ", which is true"],
        };
        Ok(Block::Paragraph(prose!["At ", self.variable().equals(base), " ", reading, "."]))
    }
}

fn lower_bound(condition: &Formula, n: &Name) -> Option<Term> {
    let variable = Term::from(n);
    let bound = match condition {
        Formula::Compare(left, Relation::Ge, bound) | Formula::Compare(bound, Relation::Le, left)
            if *left == variable =>
        {
            bound.clone()
        }
        Formula::Compare(left, Relation::Gt, bound) | Formula::Compare(bound, Relation::Lt, left)
            if *left == variable =>
        {
            bound + 1
        }
        Formula::In { value, low, .. } if *value == variable => low.clone(),
        _ => return None,
    };
    (!bound.mentions(n)).then_some(bound)
}
