//! The theorems of `library/`. A proof that cites one takes in its certificate, so the kernel assumes nothing.

use std::sync::OnceLock;

use super::working::{Block, Derivation, Link, prose};
use super::{Lemma, Prover, Search};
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

    /// Its written proof with other letters, for a claim that is the theorem itself. A comment gives a link's reason.
    pub fn working(&self, with: &Substitution) -> Option<Derivation> {
        let proof = crate::language::parse(self.source).statements.pop()?.proof?;
        let Plan::Induction(n) = &proof.plan else { return Some(self.chains(&proof.steps, with)) };
        let base = proof.steps.iter().find_map(|x| if let ProofStep::Base(_, base) = x { Some(base) } else { None })?;
        let n = Term::from(n).substitute(with);
        let parts = vec![
            Block::section(prose!["Base."], self.chains(base, with)),
            Block::section(prose!["Step. Assume the claim at ", &n, "."], self.chains(&proof.steps, with)),
        ];
        Some(vec![Block::section(prose!["This is ", self.name, ". Proof by induction on ", n, "."], parts)])
    }

    fn chains(&self, steps: &[ProofStep], with: &Substitution) -> Derivation {
        let (mut chains, written) = (Vec::new(), |term: &Term| without_ones(&term.substitute(with)));
        for step in steps {
            let ProofStep::Have(formulas) = step else { continue };
            let (mut first, mut links) = (None, Vec::new());
            for (place, formula) in formulas {
                let Formula::Compare(left, relation, right) = formula else { continue };
                let comment = self.source[place.span.end..].lines().next().and_then(|rest| rest.split_once("# "));
                let reason = comment.map(|(_, reason)| prose![reason]).unwrap_or_default();
                first.get_or_insert_with(|| written(left));
                links.push(Link { relation: *relation, term: written(right), reason });
            }
            chains.extend(first.map(|first| Block::Chain { first, links }));
        }
        chains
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
