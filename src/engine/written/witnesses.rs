//! `obtain` names what is known to exist, and `take` gives the witnesses of the claim.

use itertools::Itertools;

use super::scope::Fact;
use super::{Checked, Checker, Scope, misfit};
use crate::logic::{
    Builtin, Domain, Formula, Name, Names, Place, Property, Quantified, Quantifier, Relation, Substitution, Term,
    Variable, Witnesses, fresh_name,
};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Lemma, Search, unless_stuck};

/// A letter that the proof has obtained. Until its block ends, an assumption says what it stands for.
pub(super) struct Obtained {
    name: Name,
    origin: Origin,
    assumption: Formula,
}

enum Origin {
    /// A quotient or a root.
    Value(Term),
    Exists(Quantified),
}

fn exists(domain: Domain, names: &[Name], property: &Formula) -> Formula {
    let bind = |body, name: &Name| Quantifier::Exists.bind(Variable { name: name.clone(), domain }, body);
    names.iter().rev().fold(property.clone(), bind)
}

/// The variables that `claim` says exist.
pub(super) fn sought(claim: &Formula) -> Vec<Name> {
    let each = |part: Formula| match part {
        Formula::Quantified(bound) if bound.quantifier == Quantifier::Exists => {
            [vec![bound.variable.name.clone()], sought(&bound.body)].concat()
        }
        _ => Vec::new(),
    };
    claim.conjuncts().into_iter().flat_map(each).collect()
}

impl Checker<'_> {
    pub(super) fn obtain(&mut self, scope: &mut Scope, place: Place, written: &Witnesses) -> Checked<Block> {
        if self.play.is_some() {
            let message = "a proof about a game has no `obtain`".to_owned();
            return Err(misfit(place, message, "out of place", "name a term with `let`, such as `let q = floor(m/n)`"));
        }
        let mut taken: Names = scope.range.variables.iter().map(|x| x.name.clone()).collect();
        taken.extend(self.letters.iter().cloned());
        let mut names = Vec::new();
        for name in &written.names {
            let letter = fresh_name(name, &taken);
            taken.insert(letter.clone());
            self.letters.insert(letter.clone());
            scope.names.insert(name.clone(), (&letter).into());
            names.push(letter);
        }
        let property = written.property.substitute(&scope.names);
        let cited = self.cited_kind(scope, written.domain, &names, &property)?;
        let valued =
            if cited.is_none() { self.as_value(scope, place, written.domain, &names, &property)? } else { None };
        let domain = cited.or(written.domain).unwrap_or(Domain::Integer);
        let (domain, lemmas) = match valued {
            Some(found) => found,
            None => (domain, vec![self.as_witnesses(scope, place, exists(domain, &names, &property), &names)?]),
        };
        let variables = names.into_iter().map(|name| Variable { name, domain }).collect_vec();
        let holds = Formula::all(variables.iter().map(Variable::formula)).and(property.clone());
        let bridge = self.join(scope, &holds, lemmas)?;
        self.bridges.push(bridge);
        scope.range.variables.extend(variables);
        scope.range.conditions.push(property);
        scope.given = scope.given.and(holds);
        let letters = Prose::list(written.names.iter().map(Term::from), "and");
        Ok(Block::Paragraph(prose![format!("Choose {} ", domain.name()), letters, " with ", &written.property, "."]))
    }

    fn introduce(&mut self, name: &Name, origin: Origin, assumption: Formula) {
        self.assumptions.push(assumption.clone());
        self.obtained.push(Obtained { name: name.clone(), origin, assumption });
    }

    /// An equation that makes one integer a quotient or a square root needs only a divisibility or a square.
    fn as_value(
        &mut self,
        scope: &mut Scope,
        place: Place,
        domain: Option<Domain>,
        names: &[Name],
        property: &Formula,
    ) -> Search<Option<(Domain, Vec<Lemma>)>> {
        let ([name], Formula::Compare(left, Relation::Eq, right)) = (names, property) else { return Ok(None) };
        let (prover, letter) = (&mut self.prover, Term::from(name));
        let (difference, var) = (prover.poly(&(left - right))?, prover.variable(name));
        let parts = difference.coefficients_in(var);
        let is_negative = parts.last().is_some_and(|top| top.leading_coefficient().sign().is_lt());
        let parts = parts.iter().map(|part| if is_negative { -part } else { part.clone() }).collect_vec();
        let terms = parts.iter().map(|part| prover.term(part)).collect_vec();
        if domain == Some(Domain::Real) || terms.is_empty() || terms.iter().any(|term| term.mentions(name)) {
            return Ok(None);
        }
        let x = prover.term(&-&parts[0]);
        let (link, value, law, kind) = match &terms[1..] {
            [d] => {
                let law = prover.law([d, &x, &letter], |[d, x, j]| {
                    let given = Formula::Divides(d.clone(), x.clone()).and(j.equals(&x / &d));
                    given.implies(x.equals(d * j))
                })?;
                (Formula::Divides(d.clone(), x.clone()), x / d, law, Domain::Integer)
            }
            [zero, one] if zero.is_zero() && one.is_one() => {
                let root = |x: &Term| Term::call(Builtin::Sqrt, [x.clone()]);
                let law = prover.law([&x, &letter], |[x, j]| {
                    let given = Formula::Is(x.clone(), Property::Square).and(j.equals(root(&x)));
                    given.implies(j.natural().and(x.equals(j.pow(2))))
                })?;
                (Formula::Is(x.clone(), Property::Square), root(&x), law, Domain::Natural)
            }
            _ => return Ok(None),
        };
        let mut lemmas = vec![law, self.prover.rewrite(&letter, &value, Term::integer)?];
        let mut links = vec![link];
        if (domain, kind) == (Some(Domain::Natural), Domain::Integer) {
            lemmas.push(self.prover.rewrite(&letter, &value, |x| x.at_least(0))?);
            links.push(value.at_least(0));
        }
        for link in links {
            lemmas.push(self.used_once(scope, place, link)?);
        }
        self.introduce(name, Origin::Value(value.clone()), letter.equals(value));
        Ok(Some((domain.unwrap_or(kind), lemmas)))
    }

    /// Judges a link that later ones do not need.
    fn used_once(&mut self, scope: &mut Scope, place: Place, link: Formula) -> Search<Lemma> {
        let before = scope.facts.len();
        self.link(scope, place, link.clone(), true)?;
        match scope.facts.split_off(before).pop() {
            Some(Fact { lemma, .. }) => Ok(lemma),
            None => self.grant(scope, &link),
        }
    }

    /// The kind of the witnesses, if a theorem or a hypothesis gives them. With none written, it is the narrower.
    fn cited_kind(
        &mut self,
        scope: &Scope,
        written: Option<Domain>,
        names: &[Name],
        property: &Formula,
    ) -> Search<Option<Domain>> {
        for domain in written.map_or(vec![Domain::Natural, Domain::Integer], |domain| vec![domain]) {
            let (claim, mut known) = (exists(domain, names, property), scope.known());
            if self.hypothesis.as_ref().is_some_and(|hypothesis| hypothesis.claim.has_quantifier()) {
                known = known.and(Formula::all(self.hypotheses(scope, &claim)?.0));
            }
            if unless_stuck(self.prover.by_theorem(&known, &claim, true))?.is_some() {
                return Ok(Some(domain));
            }
        }
        Ok(None)
    }

    fn as_witnesses(&mut self, scope: &mut Scope, place: Place, mut inner: Formula, names: &[Name]) -> Search<Lemma> {
        let lemma = self.used_once(scope, place, inner.clone())?;
        for name in names {
            let Formula::Quantified(bound) = inner.clone() else { break };
            let assumption = inner.implies(self.context().theory.witness(&bound, &name.into())?);
            inner = bound.at(name);
            self.introduce(name, Origin::Exists((*bound).clone()), assumption);
        }
        Ok(lemma)
    }

    /// The obtained letters that stand for no term in the claim's own, so that induction cannot descend to them.
    pub(super) fn unknowns(&self) -> Names {
        let mut unknowns = Names::new();
        for Obtained { name, origin, .. } in &self.obtained {
            if !matches!(origin, Origin::Value(value) if value.free_variables().is_disjoint(&unknowns)) {
                unknowns.insert(name.clone());
            }
        }
        unknowns
    }

    /// That `target` holds in the scope `outer`, from a lemma that rests on the letters obtained since.
    pub(super) fn release(&mut self, outer: &Scope, target: &Formula, lemma: Lemma) -> Search<Lemma> {
        if self.obtained.is_empty() {
            return Ok(lemma);
        }
        let mut lemma = self.join(outer, target, vec![lemma])?;
        self.bridges.clear();
        while let Some(Obtained { name, origin, assumption }) = self.obtained.pop() {
            if !self.objections.is_empty() {
                continue;
            }
            self.assumptions.retain(|other| *other != assumption);
            if let Origin::Value(value) = &origin {
                self.assumptions.iter_mut().for_each(|other| *other = other.replace(&name, value));
                for instance in self.hypothesis.iter_mut().flat_map(|hypothesis| &mut hypothesis.used) {
                    *instance = instance.iter().map(|(x, term)| (x.clone(), term.replace(&name, value))).collect();
                }
            }
            let statement = outer.given.and(Formula::all(self.assumptions.clone())).implies(target.clone());
            let lemmas = match &origin {
                Origin::Value(value) => vec![self.prover.at(&lemma, &name, value)?],
                Origin::Exists(bound) => vec![self.prover.obtain(bound, &name, &statement, &lemma)?, lemma],
            };
            lemma = self.prover.by_logic(&statement, &lemmas)?;
        }
        Ok(lemma)
    }

    pub(super) fn choose(&mut self, scope: &mut Scope, place: Place, written: &[(Name, Term)]) -> Checked<Block> {
        for (name, value) in written {
            let Some(position) = scope.sought.iter().position(|other| other == name) else {
                let help = "`take` gives the witness of an `exists`, once; to name a term, use `let`";
                return Err(misfit(place, format!("the claim does not ask for `{name}`"), "no such witness", help));
            };
            scope.sought.remove(position);
            scope.witnesses.insert(name.clone(), value.substitute(&scope.names));
            if scope.range.domain(name).is_none() {
                scope.name(place, name, value)?;
            }
        }
        let equations = written.iter().map(|(name, value)| Term::from(name).equals(value));
        Ok(Block::Paragraph(prose!["Take ", Prose::list(equations, "and"), "."]))
    }

    /// What is left to show of `claim` once it has these witnesses. The lemmas get from there to the claim.
    pub(super) fn witnessed(
        &mut self,
        claim: &Formula,
        values: &Substitution,
        lemmas: &mut Vec<Lemma>,
    ) -> Search<Formula> {
        let mut parts = Vec::new();
        for part in claim.conjuncts() {
            parts.push(match &part {
                Formula::Quantified(bound)
                    if bound.quantifier == Quantifier::Exists
                        && let Some(value) = values.get(&bound.variable.name) =>
                {
                    lemmas.push(self.prover.witness(bound, value)?);
                    self.witnessed(&self.context().theory.witness(bound, value)?, values, lemmas)?
                }
                _ => part,
            });
        }
        Ok(Formula::all(parts))
    }
}
