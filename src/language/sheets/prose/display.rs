//! Takes displays apart, so that a token of mathematics is one formula or the rest of a chain, and the words that
//! stood inside it are words.

use super::formula::{Atom, atoms, goes_on, is_among, is_letter, is_relation, is_statement, joined, normal};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{self, Class, Token};
use crate::logic::Span;

/// The marks around a note beside a link.
pub(super) const NOTE: &str = "⟦";
pub(super) const END_OF_NOTE: &str = "⟧";
/// The word that stands for the number of an equation.
const REFERENCE: &str = "equation";

const TEXTS: &str = "\\text \\textrm \\textit \\textbf \\textnormal \\mbox \\hbox \\intertext \\shortintertext \\tag";
const DECORATIONS: &str = "& \\qedhere \\qed \\nonumber \\notag \\checkmark \\square \\blacksquare \\Box \
    \\displaystyle \\footnotesize \\small \\quad \\qquad \\, \\; \\! \\: ~";
const CONNECTIVES: [(&str, &str); 5] = [
    ("\\implies \\Rightarrow \\Longrightarrow ⇒ ⟹ =>", "implies"),
    ("\\therefore ∴", "so"),
    ("\\because ∵", "because"),
    ("\\forall ∀", "for all"),
    ("\\exists ∃", "there exists"),
];
/// Text that starts with one of these goes on with the sentence, and is no note.
const GOING_ON: &str = "and or for where with is are so if then when whenever which such divides hence thus i.e.";
const STARTERS: &str = "Assume Suppose Then We Now So Thus Hence Therefore By Let For Since When If Base Inductive";
/// Deeper nesting is left to the reader of formulas, which refuses it.
const DEPTH_LIMIT: usize = 8;

pub(super) fn tokens(text: &Traced) -> Vec<Token> {
    let mut lifter = Lifter::default();
    lifter.passage(&without_ornaments(text), 0);
    lifter.tokens
}

/// Quotes, dashes, bullets and ticks would otherwise be taken for formulas.
fn without_ornaments(text: &Traced) -> Traced {
    let (mut whole, mut at, mut is_math) = (Traced::default(), 0, false);
    while let Some(c) = text[at..].chars().next() {
        is_math ^= c == '$';
        let ornaments =
            ["``", "''", "---", "--", "•", "✓", "✔", "∎", "□", "■", "\\qed", "\\checkmark", "Q.E.D", "q.e.d"];
        let ornament = ornaments.iter().find(|ornament| !is_math && text[at..].starts_with(**ornament));
        let side = [
            ("L.H.S.", "LHS"),
            ("L.H.S", "LHS"),
            ("R.H.S.", "RHS"),
            ("R.H.S", "RHS"),
            ("I.H.", "IH"),
            ("(as ", ", as "),
            ("(by ", ", by "),
            ("(so ", ", so "),
            ("(or ", ", or "),
        ];
        let short =
            side.into_iter().find(|(long, _)| text[at..].starts_with(long) && !(is_math && long.starts_with('(')));
        let blank = ornament.map(|ornament| ornament.len()).or((is_math && c.is_whitespace()).then(|| c.len_utf8()));
        let (length, word) = short.map(|(long, word)| (long.len(), word)).or(blank.map(|length| (length, " "))).unzip();
        let range = at..at + length.unwrap_or(c.len_utf8());
        whole.push(word.unwrap_or(&text[range.clone()]), text.origin_of(range.clone()).unwrap_or_default());
        at = range.end;
    }
    whole
}

#[derive(Default)]
struct Lifter {
    tokens: Vec<Token>,
    /// The formula so far.
    formula: Traced,
    is_in_note: bool,
}

/// The argument that starts at `atoms[*at]`, without its braces.
fn argument(text: &Traced, atoms: &[Atom], at: &mut usize) -> Traced {
    let Some(first) = atoms.get(*at) else { return Traced::default() };
    *at += 1;
    if !is_among(first.text, "{ [") {
        return text.slice(first.range.clone());
    }
    *at += atoms[*at..].iter().take_while(|atom| atom.depth > first.depth).count() + 1;
    text.slice(first.range.end..atoms.get(*at - 1).map_or(text.len(), |last| last.range.start))
}

fn is_reference(text: &str) -> bool {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    is_among(inner, "* ** \\ast \\star \\dagger i ii iii IH") || inner.parse::<f32>().is_ok_and(|number| number > 0.0)
}

impl Lifter {
    fn say(&mut self, class: Class, words: &str, origin: Option<Span>) {
        let token = |word| Token::new(class, Traced::saying(word, origin.unwrap_or_default()));
        self.tokens.extend(words.split(' ').map(token));
    }

    fn passage(&mut self, text: &Traced, depth: usize) {
        for token in words::tokens(text) {
            let follows = self.tokens.last().map(|last| last.class);
            let is_capital = token.text.starts_with(char::is_uppercase) && token.text.contains(char::is_lowercase);
            if token.class == Class::Math && is_reference(&token.text) {
                self.say(Class::Word, REFERENCE, token.text.origin());
            } else if token.class == Class::Math {
                self.display(&token.text, depth);
                self.end_row();
            } else {
                // A display or a heading often ends its sentence without a full stop.
                let starts =
                    follows == Some(Class::Math) || follows == Some(Class::Word) && is_among(&token.text, STARTERS);
                if is_capital && starts && !self.is_in_note {
                    self.say(Class::Mark, ".", token.text.origin());
                }
                self.tokens.push(token);
            }
        }
    }

    fn end_formula(&mut self) {
        let mut formula = std::mem::take(&mut self.formula).trimmed();
        let surplus = |text: &str, a, b| text.matches(a).count() > text.matches(b).count();
        let mut marks = Vec::new();
        while let Some(last) = formula.chars().next_back() {
            let is_stop = last == '.' && !formula.ends_with("..");
            if !(is_stop || "(\\".contains(last) || last == ')' && surplus(&formula, ')', '(')) {
                break;
            }
            marks.extend(is_stop.then(|| Token::new(Class::Mark, formula.slice(formula.len() - 1..formula.len()))));
            formula = formula.slice(0..formula.len() - 1).trimmed();
        }
        if formula.starts_with('(') && formula.ends_with(')') && !is_statement(&formula) {
            let inner = formula.slice(1..formula.len() - 1);
            if is_statement(&inner) && atoms(&formula).iter().filter(|atom| atom.depth == 0).count() == 2 {
                formula = inner.trimmed();
            }
        }
        if !normal(&formula).is_empty() {
            self.tokens.push(Token::new(Class::Math, formula));
        }
        self.tokens.extend(marks);
    }

    fn end_row(&mut self) {
        self.end_formula();
        if std::mem::take(&mut self.is_in_note) {
            self.say(Class::Mark, END_OF_NOTE, None);
        }
    }

    /// Whether the formula so far stops in the middle, or `rest` can only go on with it.
    fn is_unfinished(&self, rest: &[Atom]) -> bool {
        let is_operator = |atom: &str| is_among(atom, "+ \\cdot \\times \\pmod \\mod \\bmod");
        let next = rest.iter().position(|atom| !is_among(atom.text, DECORATIONS));
        let is_minus = |at: usize| rest[at].text == "-" && at > 0;
        let ends_open = |last: &Atom| is_operator(last.text) || last.text == "-" || is_relation(last.text);
        !self.is_in_note
            && (atoms(&self.formula).last().is_some_and(ends_open)
                || next.is_some_and(|at| is_operator(rest[at].text) || is_minus(at)))
    }

    fn display(&mut self, text: &Traced, depth: usize) {
        let (atoms, mut at, mut copied) = (atoms(text), 0, 0);
        while let Some(atom) = atoms.get(at).filter(|_| depth < DEPTH_LIMIT) {
            at += 1;
            self.formula.append(&text.slice(copied..atom.range.start));
            let (origin, is_outer) = (text.origin_of(atom.range.clone()), atom.depth == 0);
            let sees = |at: usize, list| atoms.get(at).is_some_and(|next| is_among(next.text, list));
            let connective = CONNECTIVES.iter().find(|(signs, _)| is_outer && is_among(atom.text, signs));
            match atom.text {
                "\\\\" if is_outer => {
                    if sees(at, "[") && atoms[at].range.start == atom.range.end {
                        argument(text, &atoms, &mut at);
                    }
                    if !self.is_unfinished(&atoms[at..]) {
                        self.end_row();
                    }
                }
                "\\begin" | "\\end" | "\\label" => {
                    let name = argument(text, &atoms, &mut at);
                    if name.contains("cases") || name.contains("matrix") {
                        self.formula.append(&traced![text.slice(atom.range.clone()), "{", name, "}"]);
                    }
                }
                "\\overset" | "\\stackrel" | "\\underset" => {
                    let label = argument(text, &atoms, &mut at);
                    // A doubted sign is not asserted, and no reader takes the question mark.
                    self.formula.append(&if label.contains('?') { label } else { Traced::default() });
                    self.display(&argument(text, &atoms, &mut at), depth + 1);
                }
                "\\underbrace" | "\\overbrace" | "\\boxed" => {
                    let inner = argument(text, &atoms, &mut at);
                    self.display(&inner, depth + 1);
                    if atom.text != "\\boxed" && sees(at, "_ ^") {
                        at += 1;
                        self.brace_label(&inner, &argument(text, &atoms, &mut at), depth);
                    }
                }
                name if is_among(name, TEXTS) || name == "\\mathrm" && sees(at + 1, "LHS RHS") => {
                    at += usize::from(sees(at, "*"));
                    let inner = argument(text, &atoms, &mut at);
                    self.text(name, &inner, depth);
                    if atoms[at.min(atoms.len())..]
                        .iter()
                        .find(|a| !is_among(a.text, DECORATIONS) && a.text != ")")
                        .is_some_and(|next| is_relation(next.text))
                        && self.is_in_note
                    {
                        self.end_row();
                    }
                }
                "\\quad" | "\\qquad" | "&" if is_outer && (atom.text != "&" || sees(at, "&")) => {
                    if is_statement(&self.formula) && !self.is_unfinished(&atoms[at..]) {
                        self.end_formula();
                    }
                }
                name if is_among(name, DECORATIONS) || name.trim_end() == "\\" => self.formula.glue(" "),
                // In `a, b > 0` the comma belongs to the formula.
                "," if self.formula.split(',').all(|name| is_letter(name.trim())) => self.formula.glue(","),
                "," | ";" | ":" if is_outer && !text[atom.range.end..].starts_with('=') => {
                    self.end_formula();
                    self.say(Class::Mark, atom.text, origin);
                }
                ":" if is_outer => {}
                // In the language, `by` would start a reason.
                "y" if self.formula.ends_with('b') => {
                    self.formula.append(&traced![" ", text.slice(atom.range.clone())])
                }
                _ => match connective {
                    Some((_, words)) => {
                        self.end_formula();
                        self.say(Class::Word, words, origin);
                    }
                    None => self.formula.append(&text.slice(atom.range.clone())),
                },
            }
            copied = atoms.get(at - 1).map_or(text.len(), |last| last.range.end);
        }
        self.formula.append(&text.slice(copied..text.len()));
    }

    /// A brace that is labelled `= 2k` asserts that.
    fn brace_label(&mut self, inner: &Traced, label: &Traced, depth: usize) {
        if goes_on(label) && !self.is_in_note {
            let outer = std::mem::take(&mut self.formula);
            self.say(Class::Mark, NOTE, None);
            self.is_in_note = true;
            self.display(&joined(&[inner.clone(), label.clone()]), depth + 1);
            self.end_row();
            self.formula = outer;
        }
    }

    fn text(&mut self, command: &str, inner: &Traced, depth: usize) {
        let words = inner.trim();
        let is_symbol = is_among(words, "LHS RHS mod") || words.parse::<u64>().is_ok();
        if command == "\\tag" && !words.contains(' ') {
            return;
        } else if is_symbol {
            return self.formula.append(&traced![" ", inner, " "]);
        }
        // Dots may lead from a link to its note.
        if let [.., last, dots] = &atoms(&self.formula)[..]
            && normal(dots.text) == ["..."]
            && !is_among(last.text, "+ - , \\cdot \\times")
        {
            self.formula = self.formula.slice(0..dots.range.start);
        }
        let is_beside_link = is_statement(&self.formula);
        self.end_formula();
        let goes_on = is_among(words.split([' ', ',']).find(|word| !word.is_empty()).unwrap_or("and"), GOING_ON);
        let is_note = is_beside_link && !goes_on || words.starts_with('(');
        if is_note && !self.is_in_note && !command.contains("intertext") {
            self.say(Class::Mark, NOTE, None);
            self.is_in_note = true;
        }
        let mut passage = Self::default();
        passage.passage(inner, depth + 1);
        // Capitals do not start sentences in a note.
        self.tokens.extend(passage.tokens.into_iter().filter(|token| !self.is_in_note || token.key != "."));
    }
}
