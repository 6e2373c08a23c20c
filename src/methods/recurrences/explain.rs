//! The induction for an identity, written out.

use itertools::Itertools;

use super::annihilator::Annihilator;
use super::rewriting::Equations;
use crate::algebra::Ordered;
use crate::logic::Term;
use crate::solver::Lemma;
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Derivation, Link, Prose, prose};
use crate::solver::{Prover, Search};

/// The difference is written out at each shift only if no line has more terms than this.
const MAX_SHOWN_TERMS: usize = 12;

pub(super) fn induction(
    prover: &mut Prover,
    scheme: &Scheme,
    found: &Annihilator,
    equations: &Equations,
    difference: &Term,
    lemmas: &[Lemma],
) -> Search<Derivation> {
    let (order, last) = (scheme.order, found.coefficients.len());
    let letter = prover.unused(&["D", "E", "G", "H"]);
    let named = prover.define_function(&letter, &scheme.n, difference.clone());
    let names = (0..=order).map(|offset| scheme.shifted(prover, &named, offset)).collect_vec();
    let atoms = found.rows.iter().flat_map(|row| row.variables()).unique();
    let atoms = atoms.map(|var| prover.atom_term(var)).ordered_by(|atom| (atom.to_string().len(), atom.to_string()));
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
        for (name, row) in names.iter().zip(&found.rows) {
            let term = prover.spell_out(name);
            let row = prover.term(row);
            let lemma = equations.conclude(prover, &term, &row)?;
            working.push(prover.display(&scheme.scope(), &name.equals(row), &[lemma]));
        }
    }
    let links = vec![
        Link::equal(found.combination(prover, &names), prose![]),
        Link::equal(0.into(), prose!["by the induction hypothesis"]),
    ];
    working.push(Block::Paragraph(prose!["Comparing coefficients shows that"]));
    working.push(prover.calculation(&scheme.given(), names[last].clone(), links, lemmas));
    Ok(working)
}
