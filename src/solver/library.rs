//! The theorems of `library/`. A proof that cites one takes in its certificate, so the kernel assumes nothing.

use std::sync::OnceLock;

use super::working::{Block, Derivation, prose};
use super::{GaveUp, Lemma, Prover, Search, series};
use crate::kernel::{Certificate, Goal, Proof};
use crate::logic::{Content, Formula, Plan, Problem, ProofStep, Substitution, Term};

pub(crate) struct Theorem {
    /// What the working calls it.
    pub name: &'static str,
    source: &'static str,
    certificate: &'static str,
    /// The certificate is read when it is first needed.
    certified: OnceLock<(Goal, Proof)>,
}

macro_rules! theorem {
    ($name:literal, $file:literal) => {
        Theorem {
            name: $name,
            source: include_str!(concat!("../../library/", $file, ".gnomon")),
            certificate: include_str!(concat!("../../library/", $file, ".json")),
            certified: OnceLock::new(),
        }
    };
}

pub(crate) static BINOMIAL_THEOREM: Theorem = theorem!("the binomial theorem", "binomial-theorem");
pub(crate) static DIAGONAL_RECURRENCE: Theorem = theorem!("the recurrence of the diagonals", "diagonal-recurrence");

impl Theorem {
    fn read(&self) -> Option<(Goal, Proof)> {
        let Certificate { source, mut proofs, .. } = serde_json::from_str(self.certificate).ok()?;
        let statement = Problem::from_exact(&source).ok()?.statements.pop()?;
        let Ok(Content::Prove { claim, range, .. }) = statement.content else { return None };
        Some((Goal { claim, range }, proofs.pop()?.proof))
    }

    /// Its written proof with other letters, for a `claim` that is the theorem itself. A comment gives a link's reason.
    pub fn working(
        &self,
        prover: &mut Prover,
        [given, claim]: [&Formula; 2],
        with: &Substitution,
    ) -> Search<Derivation> {
        let unwritten = || GaveUp::stuck("the theorem has no written induction");
        let proof = crate::language::parse(self.source).statements.pop().and_then(|x| x.proof).ok_or_else(unwritten)?;
        let base = proof.steps.iter().find_map(|x| if let ProofStep::Base(_, base) = x { Some(base) } else { None });
        let (Plan::Induction(n), Some(base)) = (&proof.plan, base) else { return Err(unwritten()) };
        let n = Term::from(n).substitute(with);
        let step = self.chains(prover, &given.and(claim.clone()), &proof.steps, with)?;
        let parts = vec![
            Block::section(prose!["Base."], self.chains(prover, given, base, with)?),
            Block::section(prose!["Step. Assume the claim at ", &n, "."], step),
        ];
        Ok(vec![Block::section(prose!["This is ", self.name, ". Proof by induction on ", n, "."], parts)])
    }

    fn chains(
        &self,
        prover: &mut Prover,
        given: &Formula,
        steps: &[ProofStep],
        with: &Substitution,
    ) -> Search<Derivation> {
        let mut chains = Vec::new();
        for step in steps {
            let ProofStep::Have(formulas) = step else { continue };
            let mut links = Vec::new();
            for (place, formula) in formulas {
                let formula = formula.map_terms(&mut |term| without_ones(&term.substitute(with)));
                let comment = self.source[place.span.end..].lines().next().and_then(|rest| rest.split_once("# "));
                let reason = comment.map(|(_, reason)| prose![reason]).unwrap_or_default();
                let compared = series::term_by_term(prover, given, &formula, &[]).map(|(lemma, _)| lemma);
                if !matches!(&formula, Formula::Compare(left, _, right) if left == right) {
                    links.push((prover.line(given, &formula, compared.ok().as_slice())?, reason));
                }
            }
            chains.extend(Block::chain(links));
        }
        Ok(chains)
    }
}

fn without_ones(term: &Term) -> Term {
    match term.map_children(&mut without_ones) {
        Term::Pow(base, _) if base.is_one() => 1.into(),
        Term::Mul(factors) => Term::mul_all(factors.iter().cloned()),
        term => term,
    }
}

impl Prover<'_> {
    /// That the theorem's range implies its claim, with these terms for its letters.
    pub fn cite(&mut self, theorem: &'static Theorem, with: &Substitution) -> Search<Lemma> {
        let general = self.once(theorem.name, |prover| {
            let (goal, proof) = theorem.certified.get_or_init(|| theorem.read().expect("a test checks the library"));
            let imported = prover.import(goal, proof.clone())?;
            prover.conjoin(&goal.range.formula().implies(goal.claim.clone()), &[imported])
        })?;
        self.instance(&general, with)
    }
}
