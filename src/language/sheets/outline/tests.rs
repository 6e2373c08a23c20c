use itertools::Itertools;

use crate::language::sheets::latex::{self, Alone, Files};
use crate::language::sheets::{Document, markdown};
use crate::logic::Span;

fn whole(source: &str) -> Span {
    Span { start: 0, end: source.len() }
}

fn tex(source: &str) -> Document {
    latex::document(&mut Alone(source), whole(source))
}

/// A line for each item, as `name <heading> [stem] text [tail] // proof`, or with its fault.
#[track_caller]
fn assert_items(document: Document, expected: &[&str]) {
    let lines = document.items.iter().map(|item| {
        let heading = item.heading.iter().map(|heading| format!("<{heading}>"));
        let [stems, tails] =
            [&item.stems, &item.tails].map(|texts| texts.iter().map(|text| format!("[{}]", &**text)).collect_vec());
        let proof = item.proof.iter().map(|proof| format!("// {}", &**proof));
        match &item.fault {
            Some(fault) => format!("{} ! {}", item.name, fault.message),
            None => [item.name.clone()]
                .into_iter()
                .chain(heading)
                .chain(stems)
                .chain([item.text.to_string()])
                .chain(tails)
                .chain(proof)
                .join(" "),
        }
    });
    assert_eq!(lines.collect_vec(), expected);
}

fn list(items: &str) -> String {
    format!("\\begin{{enumerate}}{items}\\end{{enumerate}}\n")
}

#[track_caller]
fn assert_plain(source: &str, expected: &str) {
    assert_eq!(&*latex::plain(source, whole(source)).unwrap(), expected);
}

#[test]
fn macros_expand_as_in_tex() {
    assert_plain(r"\newcommand\p[2][2]{#2^{#1}}$\p n + \p[3]{m}$", "$n^{2} + m^{3}$");
    assert_plain(r"\def\p(#1,#2){#2-#1}$\p(a,{b,c})$", "${b,c}-a$");
    assert_plain(r"\let\old\sum\renewcommand{\sum}{\old\limits}$\sum_k k$", r"$\sum_k k$");
    assert_plain(r"\def\c{1}\providecommand\c{2}{\def\c{3}$\c$} $\c$", "$3$ $1$");
    assert_plain(r"\DeclarePairedDelimiter\f\lfloor\rfloor$\f*{x}$", r"$\left\lfloor x\right\rfloor$");
    assert_plain(r"\def\d{\cdot}$a\d{}b \d c$", r"$a\cdot{}b \cdot c$");
}

#[test]
fn what_prints_nothing_is_gone() {
    assert_plain("5\\% of % not this\n  it\\iffalse nor \\iftrue this\\fi\\else,\\fi{} \\emph{odd}", "5% of it, odd");
    assert_plain(r"\newboolean{b}\setboolean{b}{true}\ifthenelse{\boolean{b}}{odd}{even}", "odd");
    assert_plain("a \\begin{comment}$ { \\end{comment}b", "a b");
    assert_plain(r"\(a\) \[b\] $$c$$ \begin{align*}d &= e \\[2pt] &= f\end{align*}", r"$a$ $b$ $c$ $d &= e \\ &= f$");
    assert_plain(r"$1\,000 \text{ if $n$ is odd}$", r"$1000 \text{ if } n \text{ is odd}$");
}

#[test]
fn what_is_not_understood_stays() {
    assert_plain(r"is \sout{not} odd", r"is \sout{not} odd");
    assert_plain(r"holds\footnote{for odd $n$}", "holds (for odd $n$)");
    assert_plain(r"\ifnum1>2 odd\else even\fi", r"\ifnum1>2 odd\else even\fi");
    assert_plain(r"\[a = 2 \tag{for odd a}\] \[a \tag{1}\]", r"$a = 2 \text{(for odd a)}$ $a$");
    assert_plain(r"$a = 2 \quad n > 1$", "$a = 2 , n > 1$");
}

#[test]
fn a_fault_spoils_only_its_own_item() {
    let items = list(r"\item $\a$ \item $\b x$ \item $1 = 1 \item {$2 = 2$ \item $3 = 3$");
    assert_items(
        tex(&format!(r"\def\a{{x\a}}\def\b#1{{\b{{#1#1}}}}{items}")),
        &[
            "1 ! this macro passes the limit of 64 macros, one inside another",
            "2 ! this macro passes the limit of 50000 tokens",
            "3 ! this formula never ends",
            "4 ! this `{` is never closed",
            "5 $3 = 3$",
        ],
    );
}

#[test]
fn inputs_are_followed_but_not_round_a_cycle() {
    struct Folder(String);
    impl Files for Folder {
        fn text(&self) -> &str {
            &self.0
        }

        fn input(&mut self, name: &str) -> Result<Span, String> {
            let start = self.0.len();
            self.0 += if name == "loop" { r"\input{loop}" } else { "$n > 0$" };
            Ok(Span { start, end: self.0.len() })
        }
    }
    let source = list(r"\item \input{a}\input a \item \input{loop}");
    let document = latex::document(&mut Folder(source.clone()), whole(&source));
    assert_items(document, &["1 $n > 0$ $n > 0$", "2 ! `loop` takes itself in"]);
}

#[test]
fn parts_share_stems_and_tails_and_lose_hints_and_marks() {
    let source = r"\begin{questions}\question[4] Prove:
        \begin{parts}\part[1] $a > 0$ \hfill [2 marks] \begin{solution}Clear.\end{solution}
        \part (3 points) $a > 1$. (Hint: try $(a)$.) Be brief.\end{parts} where $a > 2$.\end{questions}";
    assert_items(
        tex(source),
        &["1a [Prove:] $a > 0$ [where $a > 2$.] // Clear.", "1b [Prove:] $a > 1$. Be brief. [where $a > 2$.]"],
    );
}

#[test]
fn headings_and_references_are_those_that_latex_prints() {
    let source = r"\newtheorem{satz}{Theorem}[section]\section{A}\section{B}
        \begin{satz}See \ref{b}.\end{satz}\begin{satz}\label{b}$1 = 1$\end{satz}
        \begin{enumerate}[label=(\roman*), start=3]\item $2 = 2$\end{enumerate}
        \begin{proof}[Proof of Theorem \ref{b}]Clear.\end{proof}";
    assert_items(tex(source), &["1 <Theorem 2.1> See 2.2.", "2 <Theorem 2.2> $1 = 1$ // Clear.", "3 <(iii)> $2 = 2$"]);
}

#[test]
fn prose_reaches_the_exercises_that_it_bears_on() {
    let front = "Maths 101. Show all your work. Hand in questions 1 and 2.\n\nPractice with sequences.\n\\begin{itemize}\\item No calculators.\\end{itemize}";
    let source = format!(
        "{front}Throughout, $F_n$ is the $n$th Fibonacci number.\\section{{A}}In all of these, $n$ is odd.{}\\section{{B}}{}Assume that $m$ is even.",
        list(r"\item $n > 0$ \item $F_n > 0$"),
        list(r"\item $n > 1$ \item $m > 1$"),
    );
    assert_items(
        tex(&source),
        &[
            "1 [In all of these, $n$ is odd.] $n > 0$",
            "2 [Throughout, $F_n$ is the $n$th Fibonacci number.] [In all of these, $n$ is odd.] $F_n > 0$",
            "3 <1> $n > 1$",
            "4 <2> $m > 1$ [Assume that $m$ is even.]",
        ],
    );
}

#[test]
fn a_new_lead_takes_the_place_of_the_old() {
    let source = format!("Let $n$ be odd.{0}Let $n$ be even. It is small.{0}", list(r"\item $n > 0$"));
    assert_items(tex(&source), &["1 [Let $n$ be odd.] $n > 0$", "2 <1> [Let $n$ be even. It is small.] $n > 0$"]);
}

#[test]
fn a_definition_reaches_its_uses_unless_it_is_the_usual_one() {
    let source = r"\begin{definition}An integer $n$ is odd if $n = 2k + 1$ for some $k$.\end{definition}
        \begin{definition}A number is prime if it has at most two divisors.\end{definition}
        \begin{lemma}$1$ is odd.\end{lemma}\begin{lemma}[for $n > 0$]$n$ is prime.\end{lemma}";
    let second = "2 <Lemma 2> [A number is prime if it has at most two divisors.] [for $n > 0$] $n$ is prime.";
    assert_items(tex(source), &["1 <Lemma 1> $1$ is odd.", second]);
}

#[test]
fn parts_that_do_not_stand_alone_are_faults() {
    let clauses = list(&format!(r"\item Find all $n$ such that {}", list(r"\item $n > 0$ \item $n < 3$")));
    let fault = "! the items of this list are clauses of one statement, which is not read";
    assert_items(tex(&clauses), &[&format!("1a {fault}"), &format!("1b {fault}")]);
    let leaning =
        list(&format!(r"\item {}", list(r"\item Let $n$ be even. Show that $2 | n$. \item Show that $4 | n^2$.")));
    assert_items(
        tex(&leaning),
        &["1a Let $n$ be even. Show that $2 | n$.", "1b ! this part may rest on what an earlier part supposes"],
    );
}

#[test]
fn markdown_is_read_however_it_was_saved() {
    let source = "---\ntitle: T\n---\n$\\def\\N{\\mathbb{N}}$\n\n## Problem 1\nLet \\(a_1 * b_1 * c \\in \\N\\).\n\n\
        (a) 2*3*4 is *not* odd <!-- no -->\n\n(b) Show\n$$\nx\n+ y = 2\n$$\n\n**Exercise 2.** It's n<sup>2</sup>.\n\n*Proof.* Clear. ∎\n";
    let saved = format!("\u{feff}{}", source.replace('\n', "\r\n").replace('\'', "’"));
    for source in [source, &saved] {
        let document = markdown::document(source);
        assert_eq!(document.title.as_deref(), Some("T"));
        assert_items(
            document,
            &[
                r"1a <Problem 1(a)> [Let $a_1 * b_1 * c \in \mathbb{N}$.] 2*3*4 is not odd",
                r"1b <Problem 1(b)> [Let $a_1 * b_1 * c \in \mathbb{N}$.] Show $x + y = 2$",
                "2 <Exercise 2> It's n^{2}. // Clear.",
            ],
        );
    }
}

#[test]
fn text_leads_back_to_the_source() {
    let source = format!("\u{feff}\\def\\sq#1{{#1^2}}\r\n{}", list("\\item Show\r\n $\\sq{n} > 0$. % no\r\n"));
    let item = &tex(&source).items[0];
    let quoted = |span: Span| &source[span.start..span.end];
    assert_eq!(&*item.text, "Show $n^2 > 0$.");
    assert_eq!(quoted(item.span), "Show\r\n $\\sq{n} > 0$.");
    assert_eq!([6..7, 7..9].map(|range| quoted(item.text.origin_of(range).unwrap())), ["n", "\\sq{n}"]);
}

#[test]
fn a_hint_stays_if_it_may_hold_an_assumption() {
    let items = r"\item $n > 1$. \hint{Assume $n > 2$.} \item $n > 1$. \hint{Factor.}
        \item $n > 1$. \begin{hint}$n$ is prime.\end{hint} \item $n > 1$. \begin{hint}Factor.\end{hint}";
    let expected =
        ["1 $n > 1$. [Hint: Assume $n > 2$.]", "2 $n > 1$.", "3 $n > 1$.\n\nHint: $n$ is prime.", "4 $n > 1$."];
    assert_items(tex(&list(items)), &expected);
    let after = r"\begin{exercise}$n > 1$.\end{exercise}\begin{hint}$n$ is prime.\end{hint}";
    assert_items(tex(after), &["1 <Exercise 1> $n > 1$. [Hint: $n$ is prime.]"]);
}

#[test]
fn a_proof_of_several_parts_is_noted() {
    let source = format!(
        r"\begin{{lemma}}{}\end{{lemma}}\begin{{proof}}Clear.\end{{proof}}",
        list(r"\item $1 = 1$ \item $2 = 2$")
    );
    let noted =
        tex(&source).items.iter().map(|item| item.shared_proof.map(|at| &source[at.start..at.end])).collect_vec();
    assert_eq!(noted, [Some("Clear."); 2]);
}
