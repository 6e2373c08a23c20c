//! Numbers in words: `the sum of the first n odd numbers`, `the square of an odd integer`.

use super::Parser;
use super::claim::{Claim, Kind, separated};
use super::formula::{call, general_term, grouped, is_relation, letter, letters, squeezed};
use super::nouns::{Noun, VERBS};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;

const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const POWERS: [(&str, &str, &str); 5] = [
    ("square", "?perfect squares | square numbers", "^2"),
    ("cube", "?perfect cubes", "^3"),
    ("fourth power", "fourth powers", "^4"),
    ("fifth power", "fifth powers", "^5"),
    ("reciprocal", "reciprocals", "^(-1)"),
];
/// What stands before, between and after the operands.
const OPERATIONS: [(&str, [&str; 3]); 4] = [
    ("sum", ["", " + ", ""]),
    ("product", ["", "*", ""]),
    ("greatest/highest common divisor/factor | gcd", ["gcd(", ", ", ")"]),
    ("least/lowest common multiple | lcm", ["lcm(", ", ", ")"]),
];
pub(super) const SEQUENCES: [(&str, &str); 3] = [("fibonacci", "fib"), ("lucas", "lucas"), ("harmonic", "harmonic")];

pub(super) fn last_digits(term: &Traced, modulus: &str) -> Traced {
    let may_be_negative =
        term.contains(['-', '−']) || !letters(term).free.is_empty() && !term.starts_with(|c: char| c.is_ascii_digit());
    traced![if may_be_negative { "abs(" } else { "(" }, term, ") mod ", modulus]
}

impl Parser<'_> {
    /// A formula that is no claim.
    pub(super) fn expression(&mut self) -> Option<Traced> {
        self.attempt(|p| p.formula().filter(|formula| !is_relation(formula)).cloned())
    }

    pub(super) fn count(&mut self) -> Option<usize> {
        NUMBERS.iter().position(|word| self.eat(word))
    }

    /// Our words for those from `start` up to here.
    fn saying(&self, text: &str, start: usize) -> Traced {
        let written = separated(self.tokens[start..self.at].iter().map(|token| token.text.clone()), " ");
        Traced::saying(text, written.origin().unwrap_or_default())
    }

    fn numeral(&mut self) -> Option<Traced> {
        let start = self.at;
        self.expression().or_else(|| self.count().map(|count| self.saying(&count.to_string(), start)))
    }

    /// A letter that the exercise does not use.
    pub(super) fn fresh(&self, choices: &'static str) -> Option<&'static str> {
        let is_used =
            |name: &str| self.used.contains(name) || self.pending.letters.iter().any(|other| &**other == name);
        choices.split(' ').find(|name| !is_used(name))
    }

    /// The n of `the nth`.
    pub(super) fn ordinal(&mut self) -> Option<Traced> {
        let start = self.at;
        if self.eat("nth/n'th") {
            return Some(self.saying("n", start));
        }
        let formula = self.expression()?;
        let raised = formula.rfind('^').filter(|&at| {
            ["^{th}", "^{\\text{th}}", "^\\text{th}", "^{\\mathrm{th}}"].contains(&&*squeezed(&formula[at..]))
        });
        raised.map(|at| formula.slice(0..at)).or_else(|| self.eat("th/st").then_some(formula))
    }

    pub(super) fn term(&mut self) -> Option<Traced> {
        self.nested(|p| {
            if p.eat("twice") {
                return Some(traced!["2*", grouped(&p.term()?)]);
            }
            let Some(first) = p.attempt(|p| p.numeral().filter(|_| !p.sees("of | th"))) else {
                return p.attempt(Self::described).or_else(|| p.indefinite(true)?.pop());
            };
            // `n less than 5` describes n, and `2 less than n` is a number.
            let is_number = letters(&first).free.is_empty();
            Some(match () {
                _ if p.eat("times") => traced![grouped(&first), "*", grouped(&p.term()?)],
                _ if is_number && p.eat("more/greater than") => traced![p.term()?, " + ", grouped(&first)],
                _ if is_number && p.eat("less than") => traced![p.term()?, " - ", grouped(&first)],
                _ => first,
            })
        })
    }

    fn described(&mut self) -> Option<Traced> {
        let start = self.at;
        self.need("the")?;
        if let Some(previous) = self.previous.clone() {
            if self.eat("previous/preceding term/one | term/one before ?it") {
                return Some(traced![previous, "(n - 1)"]);
            } else if self.eat("sum of the two previous/preceding terms | sum of the previous/preceding two ?terms") {
                return Some(traced![previous, "(n - 1) + ", previous, "(n - 2)"]);
            }
        }
        if self.eat("?exact value of | sum of the ?infinite series") {
            return self.term();
        }
        if let Some(term) = self.attempt(|p| {
            p.need("?following ?infinite/finite number/quantity/expression/sum/product/series/limit/fraction ?:")?;
            p.expression()
        }) {
            return Some(term);
        }
        if self.eat("remainder when/of") {
            let dividend = self.term()?;
            self.need("?when ?is divided by | on/upon division by | modulo")?;
            return Some(traced![grouped(&dividend), " mod ", grouped(&self.term()?)]);
        }
        for (words, modulus) in [("last/final/units digit of", "10"), ("last/final two digits of", "100")] {
            if self.eat(words) {
                return Some(last_digits(&self.term()?, modulus));
            }
        }
        if self.eat("limit of") {
            let term = self.sequence()?;
            return self.limit(&term);
        }
        if let Some((.., power)) = POWERS.iter().find(|(word, ..)| self.eat(&format!("{word} of"))) {
            return Some(traced![grouped(&self.term()?), power]);
        }
        if let Some(&(word, [before, between, after])) = OPERATIONS.iter().find(|(words, _)| self.eat(words)) {
            self.need("of")?;
            if let Some(run) = self.attempt(|p| p.run().filter(|_| before.is_empty())) {
                return Some(traced![self.saying(if word == "sum" { "sum(" } else { "prod(" }, start), run, ")"]);
            }
            let operands = self.operands().filter(|operands| operands.len() > 1)?;
            return Some(traced![before, separated(operands.iter().map(grouped), between), after]);
        }
        for (words, before) in [("difference of", "("), ("difference between", "abs(")] {
            if self.eat(words) {
                let is_run = self.tokens[self.at..]
                    .iter()
                    .take(6)
                    .any(|token| ["consecutive", "successive"].contains(&&*token.key));
                let [a, b] = &self.operands()?[..] else { return None };
                return Some(traced![if is_run { "abs(" } else { before }, grouped(a), " - ", grouped(b), ")"]);
            }
        }
        if let Some(&(_, name)) = SEQUENCES.iter().find(|(word, _)| self.eat(&format!("{word} number"))) {
            let term = self.expression().filter(|term| call(term).is_some())?;
            self.names.push(Claim::Names(term.clone(), name));
            return Some(term);
        }
        let place = self.ordinal()?;
        let (_, name) = SEQUENCES.iter().find(|(word, _)| self.eat(&format!("{word} number")))?;
        Some(traced![name, "(", place, ")"])
    }

    /// The general term of `the sequence (a_n)`.
    pub(super) fn sequence(&mut self) -> Option<Traced> {
        self.eat("the sequence");
        self.expression().map(|formula| general_term(&formula).unwrap_or(formula))
    }

    pub(super) fn limit(&mut self, term: &Traced) -> Option<Traced> {
        let mut free = letters(term).free;
        free.retain(|name| call(term).is_none_or(|(function, _)| function != *name));
        let name = free.first().filter(|first| free.iter().all(|name| name == *first) && "nkm".contains(&**first))?;
        self.attempt(|p| {
            p.need("as")?;
            let rest = squeezed(&p.expression()?).strip_prefix(&**name)?.to_owned();
            let is_said = ["\\to\\infty", "\\rightarrow\\infty", "→∞"].contains(&&*rest);
            (is_said || (rest.is_empty() && p.eat("tends/goes to infinity | approaches infinity"))).then_some(())
        });
        Some(traced!["limit(", term, ", ", name, " -> inf)"])
    }

    fn powers(&mut self) -> Option<&'static str> {
        POWERS.iter().find(|(_, plural, _)| self.eat(plural)).map(|&(.., power)| power)
    }

    fn powers_of(&mut self) -> Option<&'static str> {
        self.attempt(|p| {
            p.eat("the");
            p.powers().filter(|_| p.eat("of"))
        })
    }

    /// `the squares of the first n odd numbers`, as a term and its index.
    fn run(&mut self) -> Option<Traced> {
        let outer = self.powers_of().unwrap_or("");
        self.need("the first")?;
        let (count, index) = (self.numeral()?, self.fresh("i j k r")?);
        let is_positive = self.eat("positive | ( positive )");
        let member = if self.eat("odd") {
            format!("(2{index} - 1)")
        } else if self.eat("even") {
            format!("(2{index})")
        } else {
            index.to_owned()
        };
        let is_counted = self.eat("positive") || is_positive || member != index;
        let inner = self.powers().filter(|_| outer.is_empty()).or_else(|| {
            (self.eat("natural/counting numbers") || (is_counted && self.eat("integers | ?whole numbers")))
                .then_some("")
        })?;
        Some(traced![member, inner, outer, ", ", index, " = 1..", count])
    }

    fn operands(&mut self) -> Option<Vec<Traced>> {
        if let Some(power) = self.powers_of() {
            return Some(self.nested(Self::operands)?.iter().map(|term| traced![grouped(term), power]).collect());
        }
        self.attempt(|p| p.indefinite(false)).or_else(|| self.list("and").filter(|terms| terms.len() > 1))
    }

    /// `a`, `a and b`, or `a, b and c`.
    pub(super) fn list(&mut self, word: &str) -> Option<Vec<Traced>> {
        let mut terms = vec![self.term()?];
        let joint = if word == "or" { "or | ," } else { "," };
        while let Some(term) = self.attempt(|p| p.need(joint).and_then(|()| p.term())) {
            terms.push(term);
        }
        terms.extend(self.attempt(|p| p.need(&format!("?, {word}")).and_then(|()| p.term())));
        Some(terms)
    }

    /// `an odd integer n` or `any three consecutive integers`. Their variables wait in `pending` for the clause.
    fn indefinite(&mut self, is_single: bool) -> Option<Vec<Traced>> {
        let start = self.at;
        let has_article = self.eat("a/an/any/every/each")
            || (is_single && (self.eat("all") || (self.denied == Some(start) && self.eat("no"))));
        let count = if is_single { has_article.then_some(1)? } else { self.count().filter(|&count| count > 1)? };
        let noun = self.noun().filter(|noun| noun.has_noun || (is_single && noun.properties.contains(&" is prime")))?;
        let name = |p: &mut Self, noun: &Noun| {
            let is_real = noun.kind == Some(Kind::Real);
            // A bare `number` could be of any kind.
            (noun.kind.is_some() || noun.properties.iter().any(|property| property.starts_with(" is"))).then_some(())?;
            let name = p.saying(p.fresh(if is_real { "x y z w" } else { "n m k j l" })?, start);
            p.pending.letters.push(name.clone());
            Some(name)
        };
        if noun.properties == [" is square"] && noun.mutual.is_none() && !noun.is_consecutive && !self.sees_formula() {
            let root = Noun { kind: Some(Kind::Integer), ..Noun::default() };
            let square = |_| {
                let name = name(self, &root)?;
                self.pending.conditions.extend(root.describe(&name));
                Some(traced![name, "^2"])
            };
            return (0..count).map(square).collect();
        }
        if noun.is_consecutive {
            let step = match noun.properties[..] {
                [] | [" > 0" | " >= 0"] => 1,
                [" is odd" | " is even"] | [" is odd" | " is even", " > 0"] | [" > 0", " is odd" | " is even"] => 2,
                _ => return None,
            };
            (count > 1 && noun.kind != Some(Kind::Real) && noun.mutual.is_none()).then_some(())?;
            let first = name(self, &noun)?;
            self.pending.conditions.extend(noun.describe(&first));
            let later = (1..count).map(|place| traced![first, format!(" + {}", place * step)]);
            return Some([first.clone()].into_iter().chain(later).collect());
        }
        let terms = match self.attempt(|p| p.variables(&noun, true).filter(|named| named.letters.len() == count)) {
            Some(mut named) => {
                let terms = named.letters.clone();
                named.beside.clear();
                self.pending.extend(named);
                terms
            }
            None => (0..count).map(|_| name(self, &noun)).collect::<Option<_>>()?,
        };
        let mut conditions: Vec<Claim> = noun.describe_all(&terms)?;
        if !self.sees(VERBS) && terms.iter().all(|term| letter(term).is_some()) {
            conditions.extend(self.attempt(|p| p.modifiers(&terms)).unwrap_or_default());
        }
        self.pending.conditions.extend(conditions);
        Some(terms)
    }
}
