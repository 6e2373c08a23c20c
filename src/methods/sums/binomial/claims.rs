//! A claimed value of a sum of binomials, through the sum's closed form.

use itertools::Itertools;

use super::closing::close;
use super::{choose, is_binomial, plainly, pointwise, stuck};
use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Relation, Term};
use crate::solver::board::Board;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Search, Solution};

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut board, given, mut sums) = (Board::new(context), goal.range.formula(), Vec::new());
    let claim = goal.claim.map_terms(&mut |term| board.write_out(term));
    claim.walk(&mut |part| sums.extend(if let Term::Series(series) = part { Some(series.clone()) } else { None }));
    if sums.is_empty() || !claim.contains(is_binomial) || !matches!(claim, Formula::Compare(_, Relation::Eq, _)) {
        return Err(stuck("the claim is not an equation about sums of binomials"));
    }
    let (mut rest, mut lemmas, mut derivation) = (claim.clone(), Vec::new(), Vec::new());
    for series in sums.into_iter().unique() {
        let closed = close(&mut board, &given, &series)?;
        rest = rest.map_terms(&mut |term| term.swap(&Term::Series(series.clone()), &closed.value));
        lemmas.push(closed.lemma);
        derivation.extend(closed.working);
    }
    lemmas.push(pointwise::prove(&mut board.prover, &given, &rest)?);
    if matches!(&rest, Formula::Compare(left, _, right) if left.to_string() != right.to_string()) {
        derivation.extend([Block::Paragraph(prose!["So the claim comes to this, which holds:"]), Block::Display(rest)]);
    }
    let derivation = the_theorem_itself(&mut board, &claim)?.unwrap_or(derivation);
    let lemma = plainly(&mut board.prover, |prover| prover.prove(&given.implies(claim), &lemmas))?;
    Ok(Solution { answer: Answer::Holds, proof: board.prover.finish(goal, &[lemma])?, derivation })
}

/// To cite the binomial theorem for letters x and y would beg the question, so its induction is written out.
fn the_theorem_itself(board: &mut Board, claim: &Formula) -> Search<Option<Derivation>> {
    let (Formula::Compare(Term::Series(series), _, power @ Term::Pow(base, n))
    | Formula::Compare(power @ Term::Pow(base, n), _, Term::Series(series))) = claim
    else {
        return Ok(None);
    };
    let (Term::Add(parts), Term::Variable(name), k) = (&**base, &**n, Term::from(&series.index)) else {
        return Ok(None);
    };
    let is_letter = |x: &Term| (matches!(x, Term::Variable(_)) && x != &**n) || x.is_one();
    if parts.len() != 2 || !parts.iter().all(is_letter) || !series.low.is_zero() || series.high != **n {
        return Ok(None);
    }
    let (n, body) = (&**n, board.prover.poly(&series.body)?);
    let raised = |x: &Term, exponent: Term| if x.is_one() { x.clone() } else { x.pow(exponent) };
    for (x, y) in [(&parts[0], &parts[1]), (&parts[1], &parts[0])] {
        let powers = raised(x, n - &k) * raised(y, k.clone());
        if board.prover.poly(&(choose(n, &k) * &powers))? != body {
            continue;
        }
        let pascal = series.body.equals(choose(n - 1, &k) * &powers + choose(n - 1, &k - 1) * &powers);
        let lemma = pointwise::prove(&mut board.prover, &k.integer(), &pascal)?;
        board.prover.show(&lemma);
        let s = board.define_function(&board.unused(&["S", "T", "U"]), name, Term::Series(series.clone()));
        let earlier = s.replace(name, n - 1);
        let step = vec![
            Block::Paragraph(prose!["Let ", n.at_least(1), ". By Pascal's rule,"]),
            Block::Display(pascal),
            Block::Paragraph(prose![
                "Add these up. The first parts give ",
                x * &earlier,
                ", since the last of them is 0. The second parts give ",
                y * &earlier,
                ", since the first of them is 0 and the others are shifted by one place. So by the induction hypothesis,"
            ]),
            Block::Display(s.equals(&**base * base.pow(n - 1)).and((&**base * base.pow(n - 1)).equals(power))),
        ];
        return Ok(Some(vec![
            Block::Paragraph(prose!["Call the sum ", &s, ", and use induction on ", n, "."]),
            Block::section(prose!["Base."], vec![Block::Paragraph(prose![s.replace(name, 0).equals(1), "."])]),
            Block::section(prose!["Step."], step),
        ]));
    }
    Ok(None)
}
