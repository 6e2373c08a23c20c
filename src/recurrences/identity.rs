//! Identities between sequences. The difference of the two sides obeys a linear recurrence in one
//! variable, so it vanishes once its first few values do. Those are identities in the other variables.

use itertools::Itertools;

use super::annihilator::{Annihilator, annihilator};
use super::definition::Call;
use super::shifts::{Rewriting, letters};
use crate::derivation::{Block, Derivation, Link, Prose, prose};
use crate::induction::Scheme;
use crate::kernel::Goal;
use crate::prover::board::Board;
use crate::prover::{GaveUp, Lemma, Search};
use crate::syntax::{Domain, Formula, Name, Range, Relation, Term};

/// The step may start this many values late, where a recurrence does.
const MAX_DELAY: i64 = 3;
/// How many inductions one identity may take in all.
const MAX_INDUCTIONS: u32 = 120;
/// The difference is written out at each shift only if no line has more terms than this.
const MAX_SHOWN_TERMS: usize = 12;

/// A lemma that the range implies the claim, and why.
pub(super) struct Proved {
    pub lemma: Lemma,
    pub derivation: Derivation,
    /// What both sides come to, where that is the whole proof.
    common: Option<Term>,
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("the two sides obey no common recurrence that settles it".to_owned())
}

pub(super) fn prove(board: &mut Board, goal: &Goal) -> Search<Proved> {
    Identity { board, inductions: 0 }.settle(goal)
}

struct Identity<'a, 't> {
    board: &'a mut Board<'t>,
    inductions: u32,
}

impl Identity<'_, '_> {
    fn settle(&mut self, goal: &Goal) -> Search<Proved> {
        let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return Err(stuck()) };
        if let Some(proved) = self.directly(goal, left, right)? {
            return Ok(proved);
        }
        let difference = left - right;
        let mut plans = Vec::new();
        for scheme in Scheme::candidates(self.board, goal)? {
            plans.extend(annihilator(self.board, &difference, &scheme.n).map(|found| (scheme, found)));
        }
        // A start that depends on another variable brings that variable's condition with it.
        plans.sort_by_key(|(scheme, found)| (found.coefficients.len(), scheme.first.as_rational().is_none()));
        if plans.is_empty() {
            return self.both_ways(goal, &difference);
        }
        let mut proofs = plans.iter().map(|(scheme, found)| self.induct(goal, &difference, scheme, found));
        proofs.find(|proof| !matches!(proof, Err(GaveUp::Stuck(_)))).unwrap_or_else(|| Err(stuck()))
    }

    /// The case where the recurrences alone turn one side into the other.
    fn directly(&mut self, goal: &Goal, left: &Term, right: &Term) -> Search<Option<Proved>> {
        let given = self.board.prover.context.theory.duties(goal)?.hypothesis;
        let sides = [self.board.prover.poly(left)?, self.board.prover.poly(right)?];
        let mut rewriting = Rewriting::new(self.board, &sides).ok_or_else(stuck)?;
        let [Some(a), Some(b)] = sides.each_ref().map(|side| rewriting.reduce(side)) else { return Err(stuck()) };
        let prover = &mut self.board.prover;
        let is_open = |part: &Term| matches!(part, Term::Series(_)) || Call::of(prover, part).is_some();
        let gap = &a - &b;
        if prover.term(&gap).contains(is_open) {
            return Ok(None);
        }
        let Ok(equations) = rewriting.justify(prover, &given) else { return Ok(None) };
        let (a, b) = (prover.term(&a), prover.term(&b));
        let mut lemmas = vec![equations.conclude(prover, left, &a)?, equations.conclude(prover, right, &b)?];
        if !gap.is_zero() {
            let Some(rest) = self.board.attempt(&given, &a.equals(&b), &[])? else { return Ok(None) };
            lemmas.push(rest);
        }
        let prover = &mut self.board.prover;
        let lemma = if [left, right].into_iter().any(|side| *side == a) && gap.is_zero() {
            equations.conclude(prover, left, right)?
        } else {
            let [w, x, y, z] = [0, 1, 2, 3].map(|place| Term::from(&letters(4)[place]));
            let chain = Formula::all([w.equals(&x), y.equals(&z), x.equals(&z)]).implies(w.equals(&y));
            let chain = prover.prove(&chain, &[])?;
            let with = letters(4).into_iter().zip([left.clone(), a.clone(), right.clone(), b]).collect();
            lemmas.push(prover.instance(&chain, &with)?);
            prover.conjoin(&given.implies(goal.claim.clone()), &lemmas)?
        };
        let reason = if sides[0] == sides[1] { "Both sides are " } else { "By the recurrence, both sides equal " };
        let derivation = vec![Block::Paragraph(prose![reason, &a, "."])];
        Ok(Some(Proved { lemma, derivation, common: Some(a) }))
    }

    /// A variable with no least value: upwards from 0, and again with its sign changed.
    fn both_ways(&mut self, goal: &Goal, difference: &Term) -> Search<Proved> {
        let is_free = |n: &Name| difference.mentions(n) && !goal.range.conditions.iter().any(|c| c.mentions(n));
        let mut integers = goal.range.variables.iter().filter(|v| v.domain == Domain::Integer && is_free(&v.name));
        let n = &integers.next().ok_or_else(stuck)?.name;
        let mut range = goal.range.clone();
        range.conditions.push(Term::from(n).at_least(0));
        let mirrored = goal.claim.replace(n, -Term::from(n)).map_terms(&mut |term| self.board.collect_brackets(term));
        let up = self.settle(&Goal { claim: goal.claim.clone(), range: range.clone() })?;
        let down = self.settle(&Goal { claim: mirrored.clone(), range })?;
        let prover = &mut self.board.prover;
        let turned = prover.at(&down.lemma, n, -Term::from(n))?;
        let given = prover.context.theory.duties(goal)?.hypothesis;
        let lemma = prover.prove(&given.implies(goal.claim.clone()), &[up.lemma, turned])?;
        let second =
            prose!["For the negative values, put ", -Term::from(n), " for ", Term::from(n), ": ", mirrored, "."];
        let derivation = vec![
            Block::section(prose!["First let ", Term::from(n).at_least(0), "."], up.derivation),
            Block::section(second, down.derivation),
        ];
        Ok(Proved { lemma, derivation, common: None })
    }

    fn induct(&mut self, goal: &Goal, difference: &Term, simple: &Scheme, found: &Annihilator) -> Search<Proved> {
        self.inductions += 1;
        if self.inductions > MAX_INDUCTIONS {
            return Err(GaveUp::Budget);
        }
        let order = found.coefficients.len() as i64;
        let mut schemes = (0..=MAX_DELAY).map(|delay| Scheme { order, reach: order, delay, ..simple.clone() });
        let (equations, scheme) = schemes
            .find_map(|scheme| Some((found.rewriting.justify(&mut self.board.prover, &scheme.scope()).ok()?, scheme)))
            .ok_or_else(stuck)?;
        let (mut lemmas, mut bases) = (Vec::new(), Vec::new());
        for base in scheme.bases(self.board)? {
            let (lemma, block) = self.base(goal, &scheme, &base)?;
            lemmas.push(lemma);
            bases.push(block);
        }

        let shifted = (0..=order).map(|offset| scheme.shifted(self.board, difference, offset)).collect_vec();
        let combine = |board: &Board, terms: &[Term]| {
            board.combination(found.coefficients.iter().zip(terms.iter().cloned()).rev())
        };
        let last = order as usize;
        let earlier = combine(self.board, &shifted[..last]);
        let recurrence = equations.conclude(&mut self.board.prover, &shifted[last], &earlier)?;
        let step = self.step(&scheme, found, &shifted, recurrence)?;
        let (lemma, _) = scheme.conclude(self.board, &step, Vec::new(), &lemmas)?;

        let letter = self.board.unused(&["D", "E", "G", "H"]);
        let named = self.board.define_function(&letter, &scheme.n, difference.clone());
        let names = (0..=order).map(|offset| scheme.shifted(self.board, &named, offset)).collect_vec();
        let atoms = found.rows.iter().flat_map(|row| row.variables()).unique();
        let atoms = atoms
            .map(|var| self.board.prover.atom_term(var))
            .sorted_by_cached_key(|atom| (atom.to_string().len(), atom.to_string()));
        let kept = atoms.filter(|atom| atom.mentions(&scheme.n) && *atom != scheme.variable()).collect_vec();
        let by = if kept.is_empty() { prose![] } else { prose![" in terms of ", Prose::list(kept, "and")] };
        let mut working = vec![Block::Paragraph(prose![
            "Write ",
            &named,
            " for the left side minus the right. Use the recurrence to write ",
            if last > 2 { prose![&names[0], " to ", &names[last]] } else { Prose::list(&names, "and") },
            by,
            "."
        ])];
        if found.rows.iter().all(|row| row.terms().len() <= MAX_SHOWN_TERMS) {
            for ((name, term), row) in names.iter().zip(&shifted).zip(&found.rows) {
                let row = self.board.prover.term(row);
                let lemma = equations.conclude(&mut self.board.prover, term, &row)?;
                self.board.prover.show(&lemma);
                working.push(Block::Display(name.equals(row)));
            }
        }
        let links = vec![
            Link::equal(combine(self.board, &names[..last]), prose![]),
            Link::equal(0.into(), prose!["by the induction hypothesis"]),
        ];
        working.push(Block::Paragraph(prose!["Comparing coefficients shows that"]));
        working.push(Block::Chain { first: names[last].clone(), links });

        let n = scheme.variable();
        let assumed = match order {
            ..=3 => Prose::list((0..order).map(|offset| &n + offset), "and"),
            _ => prose![&n, " to ", &n + (order - 1)],
        };
        let from = match scheme.delay {
            0 => prose![],
            delay => prose![", where ", n.at_least(self.board.prover.tidy(&(&scheme.first + delay))?)],
        };
        let sections = vec![
            Block::section(prose!["Base."], bases),
            Block::section(prose!["Step. Assume the claim at ", assumed, from, "."], working),
        ];
        Ok(Proved {
            lemma,
            derivation: vec![Block::section(prose!["Proof by induction on ", n, "."], sections)],
            common: None,
        })
    }

    /// A combination of zeros is zero.
    fn step(&mut self, scheme: &Scheme, found: &Annihilator, shifted: &[Term], recurrence: Lemma) -> Search<Lemma> {
        let prover = &mut self.board.prover;
        let (order, names) = (found.coefficients.len(), letters(2 * shifted.len() - 1));
        let unknowns = names.iter().map(Term::from).collect_vec();
        let (values, weights) = unknowns.split_at(order + 1);
        let sum = Term::add_all(weights.iter().zip(values).map(|(weight, value)| weight * value));
        let zeros = Formula::all(values[..order].iter().map(|value| value.equals(0)));
        let general = prover.prove(&zeros.and(values[order].equals(sum)).implies(values[order].equals(0)), &[])?;
        let actual = shifted.iter().cloned().chain(found.coefficients.iter().map(|c| prover.term(c)));
        let with = names.into_iter().zip(actual).collect();
        let instance = prover.instance(&general, &with)?;
        prover.conjoin(&scheme.given().implies(scheme.wanted()), &[recurrence, instance])
    }

    /// The statement at one value of the variable.
    fn base(&mut self, goal: &Goal, scheme: &Scheme, base: &Term) -> Search<(Lemma, Block)> {
        let n = &scheme.n;
        let variables = goal.range.variables.iter().filter(|variable| variable.name != *n).cloned().collect();
        let conditions = scheme.hypothesis.replace(n, base).conjuncts();
        let claim = goal.claim.replace(n, base).map_terms(&mut |term| self.board.collect_brackets(term));
        let there = Goal { claim: claim.clone(), range: Range { variables, conditions } };
        let Proved { lemma, derivation, common } = self.settle(&there)?;
        let lemma = self.board.prover.conjoin(&scheme.statement().replace(n, base), &[lemma])?;
        let at = prose!["At ", scheme.variable().equals(base)];
        let block = match common {
            Some(common) => Block::Paragraph(prose![at, " both sides come to ", common, "."]),
            None => Block::section(prose![at, " the claim is ", claim, "."], derivation),
        };
        Ok((lemma, block))
    }
}
