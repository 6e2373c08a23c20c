//! Strong induction from about n/b to n, with a case for each remainder.
//!
//! A claim with a rounded logarithm, or about the n between two powers, has a level k, which goes down by 1 when n is
//! divided. The induction is then on k, and takes a whole block of values of n at a time.

use itertools::Itertools;

use super::unfolding::{Equation, logarithm, orders, step, values};
use super::{Dividing, MAX_DELAY, least};
use crate::kernel::{Point, induction_step};
use crate::logic::{Builtin, Formula, Name, Substitution, Term};
use crate::solver::induction::outline;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Effort, GaveUp, Lemma, Phase, Prover, Search, unless_stuck};

pub(super) type Proved = (Lemma, Derivation);

/// Base cases are checked one by one below this index.
const MAX_BASE_CASE: i64 = 128;

/// That `hypothesis` implies `claim`, whose calls are at `n` or near it.
struct Statement {
    hypothesis: Formula,
    claim: Formula,
    n: Name,
    level: Option<Name>,
}

/// The step at n = bq + `remainder`, which uses the claim at q plus each offset.
struct Case {
    remainder: i64,
    scope: Formula,
    equations: Vec<Equation>,
    offsets: Vec<i64>,
    /// That the scope puts those values in the range, or that it is empty.
    within: Lemma,
}

pub(super) fn prove(prover: &mut Prover, calls: &[Dividing], hypothesis: &Formula, claim: &Formula) -> Search<Proved> {
    let stuck = || GaveUp::stuck("the index is no variable plus other terms");
    let named = calls.iter().find_map(|own| match own.call.index() {
        Term::Variable(n) => Some((own, n)),
        _ => None,
    });
    if let Some((own, n)) = named {
        return in_variable(prover, own, n, hypothesis, claim);
    }
    // The index, as in J(2^m + l), becomes a variable in place of l.
    let (own, n) = (&calls[0], prover.unused(&["n", "m", "t"]));
    let (index, variable) = (own.call.index(), Term::from(&n));
    let mut names = index.free_variables().into_iter();
    let (old, rest) = names
        .find_map(|old| {
            prover.expanded(&(index - Term::from(&old))).ok().filter(|x| !x.mentions(&old)).map(|x| (old, x))
        })
        .ok_or_else(stuck)?;
    let value = &variable - rest;
    let general = claim.map_terms(&mut |term| term.swap(index, &variable)).replace(&old, &value);
    let range = variable.integer().and(hypothesis.replace(&old, &value));
    let (lemma, mut derivation) = in_variable(prover, own, &n, &range, &general)?;
    let there = prover.at(&lemma, &n, index)?;
    derivation.insert(
        0,
        Block::Paragraph(prose!["Write ", variable.equals(index), ", so that the claim is ", &general, "."]),
    );
    Ok((prover.prove(&hypothesis.implies(claim.clone()), &[there])?, derivation))
}

pub(super) fn in_variable(
    prover: &mut Prover,
    own: &Dividing,
    n: &Name,
    hypothesis: &Formula,
    claim: &Formula,
) -> Search<Proved> {
    let (mut rounded, mut level) = (None, None);
    claim.walk(&mut |term| match term {
        Term::Call(Builtin::Floor | Builtin::Ceil, _) if logarithm(term).is_some() && term.mentions(n) => {
            rounded.get_or_insert(term);
        }
        _ => {}
    });
    hypothesis.walk(&mut |term| {
        if let Term::Pow(_, exponent) = term {
            level = exponent.free_variables().into_iter().find(|k| k != n).or(level.take());
        }
    });
    let Some(rounded @ Term::Call(function, _)) = rounded else {
        return Statement { hypothesis: hypothesis.clone(), claim: claim.clone(), n: n.clone(), level }
            .prove(prover, own);
    };
    let Some([base, x]) = logarithm(rounded) else { return Err(GaveUp::stuck("there is no logarithm")) };
    let (k, first) = (prover.unused(&["k", "m", "j"]), least(prover, hypothesis, n)?);
    let lowest =
        prover.value(&rounded.replace(n, first)).ok_or_else(|| GaveUp::stuck("the logarithm has no first value"))?;
    let level = Term::from(&k);
    let (low, high, half_open) = match function {
        Builtin::Floor => (base.pow(&level), base.pow(&level + 1), x.below(base.pow(&level + 1))),
        _ => (base.pow(&level - 1), base.pow(&level), base.pow(&level - 1).below(x)),
    };
    let half_open = match function {
        Builtin::Floor => low.at_most(x).and(half_open),
        _ => half_open.and(x.at_most(&high)),
    };
    let general = claim.map_terms(&mut |term| term.swap(rounded, &level));
    // Where n is split into a floor and a ceiling, a part may land on either end of the block below.
    for block in [half_open, low.at_most(x).and(x.at_most(&high))] {
        let range = Formula::all([hypothesis.clone(), level.integer(), level.at_least(&lowest), block.clone()]);
        let statement =
            Statement { hypothesis: range.clone(), claim: general.clone(), n: n.clone(), level: Some(k.clone()) };
        let Some((lemma, mut derivation)) = unless_stuck(statement.prove(prover, own))? else { continue };
        let mut order = orders(prover, rounded, &[&lowest - 1, lowest.clone()])?;
        order.push(prover.prove(&hypothesis.implies(x.above(0)), &[])?);
        let lemmas =
            [prover.prove(&hypothesis.implies(range.replace(&k, rounded)), &order)?, prover.at(&lemma, &k, rounded)?];
        let aim = prose!["If ", level.equals(rounded), ", then ", &block, ". So it is enough to show, for all such "];
        derivation.splice(
            0..0,
            [Block::Paragraph(prose![aim, Term::from(n), " and ", &level, ", that"]), Block::Aim(general)],
        );
        return Ok((
            prover.with(Effort::OPAQUE, |prover| prover.prove(&hypothesis.implies(claim.clone()), &lemmas))?,
            derivation,
        ));
    }
    Err(GaveUp::stuck("the claim does not pass from one power of the base to the next"))
}

impl Statement {
    fn formula(&self) -> Formula {
        self.hypothesis.implies(self.claim.clone())
    }

    /// `index` for n, and the level moved by `rise`.
    fn moved(&self, index: Term, rise: i64) -> Substitution {
        let level = self.level.iter().filter(|_| rise != 0).map(|k| (k.clone(), Term::from(k) + rise));
        level.chain([(self.n.clone(), index)]).collect()
    }

    fn prove(&self, prover: &mut Prover, own: &Dividing) -> Search<Proved> {
        let on = self.level.as_ref().unwrap_or(&self.n);
        let (first, q) = (least(prover, &self.hypothesis, on)?, prover.unused(&["q", "p"]));
        let delays = if self.level.is_some() { MAX_DELAY } else { (first + MAX_DELAY) * own.base };
        for start in (first + 1..=first + 1 + delays).take(MAX_BASE_CASE as usize) {
            let cases = (0..own.base).map(|remainder| self.case(prover, own, &q, remainder, start)).collect();
            let Some(cases): Option<Vec<Case>> = unless_stuck(cases)? else { continue };
            return self.induct(prover, own, &q, first..start, &cases);
        }
        Err(GaveUp::stuck("the recurrence leads out of the range of the claim"))
    }

    /// The step reaches the values from `start` on.
    fn case(&self, prover: &mut Prover, own: &Dividing, q: &Name, remainder: i64, start: i64) -> Search<Case> {
        let quotient = Term::from(q);
        let index = prover.expanded(&(Term::from(own.base) * &quotient + remainder))?;
        let up = self.moved(index.clone(), 1);
        let late = Term::from(self.level.as_ref().unwrap_or(&self.n)).at_least(start);
        let scope = quotient.integer().and(self.hypothesis.and(late).substitute(&up));
        if let Some(within) = prover.briefly(&!scope.clone(), &[])? {
            return Ok(Case { remainder, scope, equations: Vec::new(), offsets: Vec::new(), within });
        }
        let (mut equations, mut offsets) = (Vec::new(), Vec::new());
        for other in Dividing::all(prover, &self.claim).iter().filter(|other| other.call.index().mentions(&self.n)) {
            let term = prover.collect_brackets(&other.call.term.substitute(&up));
            let mut equation = Equation::unfold(prover, &scope, &term, q)?;
            equation.take_logarithms(prover)?;
            if *other.call.index() == Term::from(&self.n) {
                for call in equation.calls(prover, other) {
                    let offset = prover.poly(&(call.index() - &quotient))?.to_i64();
                    offsets.push(offset.ok_or_else(|| GaveUp::stuck("a call is not near the quotient"))?);
                }
            }
            equations.push(equation);
        }
        offsets = offsets.into_iter().unique().collect();
        let within = offsets.iter().map(|&offset| {
            let inside = self.hypothesis.replace(&self.n, &quotient + offset);
            if self.level.is_some() { inside } else { inside.and((&quotient + offset).below(&index)) }
        });
        let within = prover.prove(&scope.implies(Formula::all(within)), &[])?;
        Ok(Case { remainder, scope, equations, offsets, within })
    }

    fn induct(
        &self,
        prover: &mut Prover,
        own: &Dividing,
        q: &Name,
        early: std::ops::Range<i64>,
        cases: &[Case],
    ) -> Search<Proved> {
        let (on, n, quotient) = (self.level.as_ref().unwrap_or(&self.n), Term::from(&self.n), Term::from(q));
        let (statement, variable, base) = (self.formula(), Term::from(on), Term::from(own.base));
        let (measure, floor) = (&variable - early.start, Term::call(Builtin::Floor, [&n / &base]));
        let offsets = cases.iter().flat_map(|case| &case.offsets).unique();
        let instances = offsets.map(|&offset| self.moved(&floor + offset, -1)).collect_vec();
        let (premise, late) = (induction_step(&statement, &measure, &instances), variable.at_least(early.end));
        let mut down = self.moved(floor.clone(), -1);
        down.insert(q.clone(), floor.clone());
        down.remove(&self.n);
        let (mut lemmas, mut steps, mut all) = (Vec::new(), Vec::new(), Vec::new());
        for Case { remainder, scope, equations, offsets, within } in cases {
            let index = prover.expanded(&(&base * &quotient + *remainder))?;
            let mut parts = vec![prover.instance(within, &down)?];
            if !equations.is_empty() {
                let mut claim_at = |with| self.claim.substitute(&with).map_terms(&mut |x| prover.collect_brackets(x));
                let assumed = offsets.iter().map(|&offset| claim_at(self.moved(&quotient + offset, 0))).collect_vec();
                let (wanted, mut facts) = (claim_at(self.moved(index.clone(), 1)), Vec::new());
                if wanted.contains(|term| matches!(term, Term::Call(Builtin::Digitsum, _))) {
                    let with = [("b", base.clone()), ("q", quotient.clone()), ("r", (*remainder).into())];
                    facts.push(prover.fact("digitsum-step", with)?);
                }
                let (lemma, working) = step(prover, scope, &assumed, &wanted, equations, &facts)?;
                parts.push(prover.instance(&lemma, &down)?);
                let used = Prose::list(offsets.iter().map(|&d| prover.collect_brackets(&(&quotient + d))), "and");
                let title = prose!["Case ", n.equals(&index), ". The hypothesis applies to ", used, "."];
                steps.push(Block::section(title, working));
            }
            let written = index.replace(q, &floor);
            parts.push(prover.congruence(&statement, &self.n, &written)?);
            let here = n.equals(written).and(late.clone());
            lemmas.push(prover.with(Effort::OPAQUE, |prover| prover.prove(&here.implies(premise.clone()), &parts))?);
            all.push(here);
        }
        let mut bases = Vec::new();
        for value in early.clone() {
            let (lemma, working) = self.base(prover, on, value)?;
            lemmas.push(self.pinned(prover, &statement, on, value, lemma)?);
            bases.extend(working);
            all.push(variable.equals(value));
        }
        let whole = Formula::all([n.integer(), variable.integer(), variable.at_least(early.start)]);
        lemmas.push(prover.prove(&self.hypothesis.implies(whole.clone()), &[])?);
        lemmas.push(prover.prove(&whole.implies(Formula::any(all)), &[])?);
        let lemma = prover.with(Effort::OPAQUE, |prover| prover.descend(&statement, &measure, &instances, &lemmas))?;
        let title = match self.level {
            Some(_) => {
                prose!["Step. Assume the claim at ", &variable, " for every ", &n, ", and go to ", &variable + 1, "."]
            }
            None => prose!["Step. Let ", late, ", and assume the claim at all smaller values."],
        };
        Ok((lemma, vec![outline(on, Block::section(prose!["Base."], bases), Block::section(title, steps))]))
    }

    /// That `formula` holds if `name` is `value`, from its instance there.
    fn pinned(&self, prover: &mut Prover, formula: &Formula, name: &Name, value: i64, there: Lemma) -> Search<Lemma> {
        let (same, here) = (prover.congruence(formula, name, &value.into())?, Term::from(name).equals(value));
        prover.conjoin(&here.implies(formula.clone()), &[there, same])
    }

    /// The statement at one value of the variable of the induction.
    fn base(&self, prover: &mut Prover, on: &Name, value: i64) -> Search<Proved> {
        let [range, claim] = [&self.hypothesis, &self.claim].map(|formula| formula.replace(on, value));
        let (statement, n, here) = (range.implies(claim.clone()), Term::from(&self.n), Term::from(on).equals(value));
        let mut evaluator = prover.context.evaluator(1_000_000);
        let mut admits = |index: &i64| {
            let point = Point::from_iter([(self.n.clone(), (*index).into())]);
            range.conjuncts().iter().all(|part| evaluator.truth(part, &point) != Ok(false))
        };
        let points = if self.level.is_some() { (0..=MAX_BASE_CASE).filter(&mut admits).collect() } else { vec![value] };
        if points.last() == Some(&MAX_BASE_CASE) {
            let (lemma, working) = prover.solve(&range, &claim, Phase::Induct)?;
            return Ok((lemma, vec![Block::section(prose!["At ", here, ":"], working)]));
        }
        let (mut lemmas, mut checks) = (Vec::new(), Vec::new());
        for &index in &points {
            let known = values(prover, &claim.replace(&self.n, index))?;
            let there = prover.prove(&statement.replace(&self.n, index), &known)?;
            lemmas.push(if self.level.is_some() {
                self.pinned(prover, &statement, &self.n, index, there)?
            } else {
                there
            });
            checks.push((range.replace(&self.n, index), claim.replace(&self.n, index), known));
        }
        if self.level.is_some() {
            lemmas.push(prover.prove(&range.implies(Formula::any(points.iter().map(|&index| n.equals(index)))), &[])?);
        }
        checks.retain(|(range, ..)| prover.truth(range) != Some(false));
        let working = prover.working(|prover| {
            let mut rows = prover.rows(checks.len(), |prover, place| {
                let (range, claim, known) = &checks[place];
                let plain = claim.map_terms(&mut |side| worked_out(prover, side));
                Ok(prover.display(range, &plain, known))
            })?;
            let title = if rows.is_empty() { " there is nothing to check." } else { " the claim says that" };
            rows.insert(0, Block::Paragraph(prose!["At ", here, title]));
            Ok(rows)
        });
        Ok((prover.with(Effort::OPAQUE, |prover| prover.prove(&statement, &lemmas))?, working))
    }
}

/// A side of a base case: its value, unless it is a term of the recurrence.
fn worked_out(prover: &mut Prover, side: &Term) -> Term {
    match side.contains(|part| matches!(part, Term::Apply(call) if !call.arguments.is_empty())) {
        true => prover.collect_brackets(side),
        false => prover.value(side).or_else(|| prover.tidy(side).ok()).unwrap_or_else(|| side.clone()),
    }
}
