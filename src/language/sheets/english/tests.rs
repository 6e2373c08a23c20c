use itertools::Itertools;

use super::{condition, exercise};
use crate::language::sheets::{Item, Traced, Translation};
use crate::logic::{Diagnostic, Span};

fn quoted(text: &str) -> Traced {
    Traced::quoting(text, Span { start: 0, end: text.len() })
}

fn read(text: &str) -> Result<Translation, Diagnostic> {
    let mut stems: Vec<_> = text.split(" >> ").map(quoted).collect();
    exercise(&Item { text: stems.pop().unwrap(), stems, ..Item::default() })
}

fn shown<'a>(statements: impl IntoIterator<Item = &'a Traced>) -> String {
    statements.into_iter().map(|statement| statement.replace('$', "")).join(" // ")
}

fn outcome(text: &str) -> String {
    match read(text) {
        Ok(translation) => shown(translation.statements.iter().chain(&translation.induction)),
        Err(error) => format!("skipped: {}", error.message),
    }
}

fn table() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = include_str!("sentences.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    rows.map(|row| row.split_once(" ==== ").unwrap())
}

#[test]
fn sentences_are_read_as_the_table_says() {
    for (text, expected) in table() {
        assert_eq!(outcome(text), expected, "{text}");
    }
}

#[test]
fn no_word_is_passed_over() {
    for (text, expected) in
        table().filter(|(text, expected)| !expected.starts_with("skipped") && !text.contains("Hint"))
    {
        let gaps = text.match_indices(' ').map(|(at, _)| at).chain([0, text.len()]);
        for at in gaps.filter(|&at| !text[at..].starts_with(" >>")) {
            let is_in_formula = text[..at].matches('$').count() % 2 == 1;
            for word in ["not", "wibbly"] {
                let word = if is_in_formula { format!("\\text{{ {word} }}") } else { word.to_owned() };
                let changed = format!("{} {word} {}", &text[..at], &text[at..]);
                assert_ne!(outcome(&changed), expected, "{changed}");
            }
        }
    }
}

#[test]
fn a_text_cut_anywhere_is_read_or_refused_with_a_place_inside_it() {
    for (text, _) in table().step_by(7) {
        for (at, _) in text.char_indices() {
            for part in [&text[..at], &text[at..]] {
                let labels = read(part).err().into_iter().flat_map(|error| error.labels);
                labels.for_each(|label| assert!(label.span.end <= part.len(), "{part}"));
            }
        }
    }
}

#[test]
fn a_skip_points_at_the_first_unknown_word() {
    let text = "Let $n$ be a lucky integer. Prove that $n$ is happy.";
    let span = read(text).unwrap_err().labels[0].span;
    assert_eq!(&text[span.start..span.end], "lucky");
}

#[test]
fn natural_numbers_have_a_second_reading() {
    let from_one = |text| read(text).unwrap().from_one.map(|statements| shown(&statements));
    assert_eq!(
        from_one("Prove that $n < 2n$ for all $n \\in \\mathbb{N}$.").unwrap(),
        "prove n < 2n for natural n, n >= 1"
    );
    assert_eq!(from_one("Prove that $n < 2n$.").unwrap(), "prove n < 2n for n >= 1");
    assert_eq!(from_one("Prove that $n < 2n$ for all $n \\ge 0$."), None);
    assert_eq!(from_one("Prove that $n < 2n$ for all non-negative integers $n$."), None);
}

#[test]
fn deep_and_long_sentences_are_refused() {
    assert!(outcome(&format!("Prove that {} $n > 0$.", "if $n > 1$ then ".repeat(100))).contains("nests too deeply"));
    assert!(outcome(&format!("Prove that {} $n > 0$.", "$n > 1$ and ".repeat(400))).contains("more than 600"));
}

#[test]
fn a_condition_is_read_alone() {
    assert_eq!(&*condition(&quoted("$3$ divides $n$ and $n$ is not even")).unwrap(), "3 | n and (not (n is even))");
    assert_eq!(&*condition(&quoted("$n = 2k$ for some integer $k$")).unwrap(), "exists integer k: n = 2k");
    assert!(condition(&quoted("$n$ is lucky")).is_err());
}
