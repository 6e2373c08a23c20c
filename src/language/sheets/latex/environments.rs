//! What environments are for, and how their items are numbered.

use super::tokens::among;
use crate::language::sheets::outline::{letter, roman};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Exercise,
    Proof,
    Definition,
    /// What is assumed from there on.
    Convention,
    /// A remark or an example.
    Aside,
    Hint,
    Figure,
    Numbered,
    Bulleted,
    Mathematics,
    /// It changes only the look of what it holds, and has this many arguments.
    Layout(usize),
    Unknown,
}

impl Role {
    /// By an environment's name, or by a word of the heading that it prints.
    pub fn of(name: &str) -> Self {
        let roles = [
            (
                Self::Exercise,
                "exercise problem question theorem lemma proposition corollary claim conjecture challenge \
                thm lem prop cor exer exo exc prob homeworkproblem",
            ),
            (Self::Proof, "proof solution answer soln sol pf solutionorbox solutionorlines solutionordottedlines"),
            (Self::Definition, "definition defn defi dfn def notation"),
            (Self::Convention, "convention conventions assumption assumptions hypothesis setting"),
            (Self::Aside, "remark remarks rem rmk example examples note axiom abstract thebibliography"),
            (Self::Hint, "hint hints"),
            (Self::Figure, "figure table tikzpicture picture wrapfigure"),
            (Self::Numbered, "enumerate tasks inparaenum compactenum asparaenum questions parts subparts subsubparts"),
            (Self::Bulleted, "itemize description compactitem inparaitem"),
            (Self::Mathematics, "equation align alignat flalign gather multline eqnarray displaymath math dmath"),
            (
                Self::Layout(0),
                "document center flushleft flushright quote quotation small footnotesize large Large \
                samepage sloppypar framed mdframed tcolorbox shaded subequations titlepage coverpages em it bf",
            ),
            (Self::Layout(1), "multicols minipage spacing"),
        ];
        let name = name.trim_end_matches('*').to_lowercase();
        roles.into_iter().find(|(_, names)| among(&name, names)).map_or(Self::Unknown, |(role, _)| role)
    }
}

/// The heading of an environment that no `\newtheorem` declares.
pub(super) fn heading(name: &str) -> String {
    let name = name.trim_end_matches('*').to_lowercase();
    let mut words =
        ["Theorem", "Lemma", "Proposition", "Corollary", "Claim", "Conjecture", "Problem", "Question"].into_iter();
    let word = words.find(|word| word.to_lowercase().starts_with(&name) || name == "thm");
    word.unwrap_or("Exercise").to_owned()
}

/// The way in which a list labels its items, such as `(\alph*)`.
#[derive(Clone)]
pub(super) struct Pattern(String);

const STYLES: [(&str, char); 5] = [("arabic", '1'), ("alph", 'a'), ("Alph", 'A'), ("roman", 'i'), ("Roman", 'I')];

pub(super) fn numeral(style: &str, number: usize) -> String {
    match style {
        "alph" => letter(number),
        "Alph" => letter(number).to_uppercase(),
        "roman" => roman(number),
        "Roman" => roman(number).to_uppercase(),
        _ => number.to_string(),
    }
}

impl Pattern {
    pub fn at_depth(depth: usize) -> Self {
        Self(["\\arabic*.", "(\\alph*)", "\\roman*.", "\\Alph*."][depth.min(3)].into())
    }

    /// From one option of a list: `label=(\roman*)`, or `(i)` for short.
    pub fn of(option: &str) -> Option<Self> {
        match option.split_once('=') {
            Some((key, label)) => (key.trim() == "label").then(|| Self(label.into())),
            None => STYLES.into_iter().find_map(|(style, sample)| {
                let is_sample = option.chars().filter(|character| character.is_alphanumeric()).eq([sample]);
                is_sample.then(|| Self(option.replace(sample, &format!("\\{style}*"))))
            }),
        }
    }

    pub fn label(&self, number: usize) -> String {
        let mut pieces = self.0.split('\\');
        let mut label = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (command, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_alphabetic).count());
            label += &rest.strip_prefix('*').map_or(rest.to_owned(), |rest| numeral(command, number) + rest);
        }
        label.replace(['{', '}'], "").trim().to_owned()
    }
}
