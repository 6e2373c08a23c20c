//! `derive` and `compute` for a term with derivatives, exponentials or logarithms.

use super::derivatives::{Derivatives, has_derivative};
use super::{STEPS, hypotheses, neat, stuck};
use crate::kernel::{Answer, Goal, is_closed_form};
use crate::logic::{Builtin, Fold, Range, Series, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Prover, Search, Solution};

fn applies(context: Context, term: &Term) -> bool {
    let is_apt = |part: &Term| matches!(part, Term::Call(Builtin::E | Builtin::Exp | Builtin::Ln | Builtin::Log, _));
    let is_real_power = |part: &Term| matches!(part, Term::Pow(_, exponent) if matches!(**exponent, Term::Div(..)));
    has_derivative(context, term) || Prover::new(context).inline(term).contains(|x| is_apt(x) || is_real_power(x))
}

/// A number such as `sqrt(2) + pi`, which may have no simpler name than itself.
fn is_constant(term: &Term) -> bool {
    let is_apt = |part: &Term| part.is_transcendental() || matches!(part, Term::Call(Builtin::Log, _));
    let is_root = |part: &Term| matches!(part, Term::Call(Builtin::Sqrt | Builtin::Root, _));
    let is_other = |part: &Term| matches!(part, Term::Call(..) | Term::If(_)) && !is_apt(part) && !is_root(part);
    term.free_variables().is_empty() && is_closed_form(term) && term.contains(is_apt) && !term.contains(is_other)
}

/// A guess at a closed form. A sum of logarithms is the logarithm of a product, and a product of exponentials likewise.
fn closed(context: Context, term: &Term, range: &Range) -> Term {
    let Term::Series(series) = term else { return term.map_children(&mut |child| closed(context, child, range)) };
    let other = |fold, body: &Term| {
        context.simplify(&Series { fold, body: body.clone(), ..(**series).clone() }.into(), range).ok()
    };
    let guess = match (series.fold, &series.body) {
        (Fold::Sum, Term::Call(function @ (Builtin::Ln | Builtin::Log), arguments)) => {
            let (x, base) = arguments.split_last().unwrap_or((term, &[]));
            other(Fold::Product, x).map(|product| Term::call(*function, base.iter().cloned().chain([product])))
        }
        (Fold::Product, Term::Call(Builtin::Exp, x)) => other(Fold::Sum, &x[0]).map(|sum| sum.exp()),
        _ => None,
    };
    guess.or_else(|| context.simplify(term, range).ok()).unwrap_or_else(|| term.clone())
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    if !applies(context, term) && !is_constant(term) {
        return Err(stuck());
    }
    context.lend(4 * STEPS, |context| {
        let goal = |claim| Goal { claim, range: range.clone() };
        let (mut prover, given) = (Prover::new(context), hypotheses(context, &goal(term.equals(term)))?);
        let mut derivatives = Derivatives::new(&mut prover, &given);
        let rest = derivatives.replaced(term)?;
        let Derivatives { mut lemmas, working: mut derivation, .. } = derivatives;
        let guess = closed(context, &prover.inline(&rest), range);
        let value = match prover.simplified(&given, &guess)?.0 {
            same if same == rest && rest != *term => same,
            same if same == guess && !same.free_variables().is_empty() => same,
            simple => std::cmp::min_by_key(neat(&mut prover, &simple)?, simple, |x| x.to_string().len()),
        };
        if !is_closed_form(&value) || (value == *term && !is_constant(term)) {
            return Err(stuck());
        }
        // Like terms are collected without comment.
        if value != rest && !(is_constant(term) && prover.poly(&value)? == prover.poly(term)?) {
            let (lemma, working) = prover.subgoal(&goal(rest.equals(&value)))?;
            lemmas.push(lemma);
            derivation.extend(
                (rest != *term).then(|| Block::Paragraph(prose!["Now we show that ", rest.equals(&value), "."])),
            );
            derivation.extend(working);
        }
        let lemma = prover.by_logic(&given.implies(term.equals(&value)), &lemmas)?;
        let proof = prover.finish(&goal(term.equals(&value)), &[lemma])?;
        Ok(Solution { answer: Answer::Equals(value), proof, derivation })
    })
}
