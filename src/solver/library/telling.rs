//! The written proof of a library theorem, as the working for a claim that is the theorem itself.

use super::Theorem;
use crate::logic::{
    Formula, Name, Names, Place, Plan, ProofStep, Relation, Substitution, Term, Witnesses, WrittenLink, fresh_name,
};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search};

struct Teller<'a, 't> {
    prover: &'a mut Prover<'t>,
    text: &'static str,
    /// Its proof has every link as a step.
    theorem: Lemma,
    with: Substitution,
    /// The letters of the claim.
    taken: Names,
}

impl Theorem {
    /// Its proof with other letters. The comment after a step is its reason.
    pub fn working(&'static self, prover: &mut Prover, with: &Substitution) -> Search<Derivation> {
        let written = crate::language::parse(self.text).statements.pop().and_then(|statement| statement.proof);
        let proof = written.ok_or_else(|| GaveUp::stuck("the theorem has no written proof"))?;
        let (theorem, taken) = (prover.general(self)?, Term::add_all(with.values().cloned()).free_variables());
        let mut teller = Teller { prover, text: self.text, theorem, with: with.clone(), taken };
        let (mut body, opening) = (teller.block(&proof.steps), prose!["This is ", self.title(), "."]);
        let heading = match &proof.plan {
            Plan::Direct => return Ok([vec![Block::Paragraph(opening)], body].concat()),
            Plan::Induction(n) => {
                let n = Term::from(n).substitute(with);
                let base = proof.steps.iter().find_map(|x| if let ProofStep::Base(.., x) = x { Some(x) } else { None });
                let base = base.map(|base| Block::section(prose!["Base."], teller.block(base)));
                let step = Block::section(prose!["Step. Assume the claim at ", &n, "."], body);
                body = base.into_iter().chain([step]).collect();
                prose![" Proof by induction on ", n, "."]
            }
            Plan::Strong(measure) => prose![" Proof by strong induction on ", measure.substitute(with), "."],
        };
        Ok(vec![Block::section(prose![opening, heading], body)])
    }
}

impl Teller<'_, '_> {
    fn block(&mut self, steps: &[ProofStep]) -> Derivation {
        let mut working = Vec::new();
        for step in steps {
            match step {
                ProofStep::Have(links) => working.extend(self.chain(links)),
                ProofStep::Case(_, condition, inner) => {
                    working.push(Block::section(prose!["Case ", self.formula(condition), "."], self.block(inner)));
                }
                ProofStep::Let(_, name, value) => {
                    working.push(Block::Paragraph(prose!["Let ", self.naming(name, value), "."]));
                }
                ProofStep::Take(_, choices) => {
                    let choices = choices.iter().map(|(name, value)| self.naming(name, value));
                    working.push(Block::Paragraph(prose!["Take ", Prose::list(choices, "and"), "."]));
                }
                ProofStep::Obtain(
                    _,
                    Witnesses { names, property: Formula::Compare(Term::Variable(x), Relation::Eq, value), .. },
                ) if names[..] == [x.clone()] => {
                    working.push(Block::Paragraph(prose!["Let ", self.naming(x, value), "."]));
                }
                ProofStep::Obtain(place, witnesses) => {
                    let letters = Prose::list(witnesses.names.iter().map(|name| self.letter(name)), "and");
                    let (property, reason) = (self.formula(&witnesses.property), self.reason(*place).after(", "));
                    working.push(Block::Paragraph(prose!["Choose ", letters, " with ", property, reason, "."]));
                }
                ProofStep::Lemma(_, claim, inner) => {
                    working.push(Block::section(prose!["We show that ", self.formula(claim), "."], self.block(inner)));
                }
                ProofStep::Suppose(_, condition, inner) => {
                    let title = prose!["Suppose, for a contradiction, that ", self.formula(condition), "."];
                    working.push(Block::section(title, self.block(inner)));
                }
                ProofStep::Symmetry(_, condition) => {
                    working.push(Block::Paragraph(prose!["Without loss of generality ", self.formula(condition), "."]));
                }
                ProofStep::Step(_, assumed, inner) => {
                    if let Some((letter, value)) = assumed {
                        self.letter(letter);
                        working.push(Block::Paragraph(prose!["Call that value ", value.substitute(&self.with), "."]));
                    }
                    working.extend(self.block(inner));
                }
                ProofStep::Base(..) | ProofStep::Move(..) => {}
            }
        }
        working
    }

    /// A name that the proof introduces, kept apart from the claim's letters.
    fn letter(&mut self, name: &Name) -> Term {
        if !self.with.contains_key(name) {
            let letter = fresh_name(name, &self.taken);
            self.taken.insert(letter.clone());
            self.with.insert(name.clone(), Term::Variable(letter));
        }
        self.with[name].clone()
    }

    fn naming(&mut self, name: &Name, value: &Term) -> Formula {
        self.letter(name).equals(value.substitute(&self.with))
    }

    fn formula(&self, written: &Formula) -> Formula {
        written.substitute(&self.with).map_terms(&mut tidied)
    }

    fn reason(&self, place: Place) -> Prose {
        let comment = self.text[place.span.end..].lines().next().and_then(|rest| rest.split_once("# "));
        comment.map(|(_, reason)| prose![reason]).unwrap_or_default()
    }

    fn chain(&mut self, written: &[WrittenLink]) -> Derivation {
        let mut links = Vec::new();
        for WrittenLink { place, formula, .. } in written {
            let formula = self.formula(formula);
            if !matches!(&formula, Formula::Compare(left, _, right) if left == right) {
                links.push((self.prover.quote(&formula, &self.theorem), self.reason(*place)));
            }
        }
        let sentence =
            |(line, reason): (_, Prose)| Block::Paragraph(prose!["We have ", &line, reason.after(", "), "."]);
        Block::chain(links.clone()).map_or_else(|| links.into_iter().map(sentence).collect(), |chain| vec![chain])
    }
}

fn tidied(term: &Term) -> Term {
    match term.map_children(&mut tidied) {
        Term::Pow(base, _) if base.is_one() => 1.into(),
        Term::Mul(factors) => Term::mul_all(factors.iter().cloned()),
        // The proofs spell out the bounds of a sum over the divisors of a positive number, for their inductions.
        Term::Series(series)
            if let short = series.over(&series.low, series.high.unbounded().bounded_below(1))
                && matches!(&short, Term::Series(short) if short.filtered().multiple.is_some()) =>
        {
            short
        }
        term => term,
    }
}
