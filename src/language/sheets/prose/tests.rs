use itertools::Itertools;

use super::proof;
use crate::language::sheets::Traced;
use crate::logic::Span;

/// Each paragraph has any definitions, a statement, a proof, a line of dashes, and how the proof is read.
const TABLE: &str = include_str!("proofs.txt");

fn quoted(text: &str) -> Traced {
    Traced::quoting(text, Span { start: 0, end: text.len() })
}

fn cases() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    TABLE.split("\n\n").map(|case| {
        let (given, expected) = case.split_once("\n---\n").unwrap();
        let (statement, text) = given[given.find("prove ").unwrap()..].split_once('\n').unwrap();
        (statement, text, expected.trim_end())
    })
}

#[test]
fn proofs_are_read_as_the_table_says() {
    for (statement, text, expected) in cases() {
        let read = match proof(&quoted(text), statement) {
            Ok(block) => block.lines().join(" "),
            Err(fault) => {
                format!("error at `{}`: {}", &text[fault.labels[0].span.start..fault.labels[0].span.end], fault.message)
            }
        };
        assert_eq!(read, expected, "{text}");
    }
}

#[test]
fn a_link_keeps_its_place() {
    let text = "So $2^{n+1} &= 2 \\cdot 2^n && \\text{by algebra} \\\\\n &\\ge 77$.";
    let block = proof(&quoted(text), "prove 2^(n+1) > 1").unwrap();
    let at = block.find("\\ge 77").unwrap();
    let origin = block.origin_of(at..at + "\\ge 77".len()).unwrap();
    assert_eq!(&text[origin.start..origin.end], "\\ge 77");
}

#[test]
fn a_negation_is_never_passed_over() {
    // A list of the cases to come is an aim, and so says nothing.
    for (statement, text, expected) in cases().filter(|case| !case.2.starts_with("error") && !case.1.contains("cases:"))
    {
        let verbs = ["that ", "is ", "holds ", "have ", "Then "];
        for at in verbs.iter().flat_map(|verb| text.match_indices(verb)).map(|(at, verb)| at + verb.len() - 1) {
            let denied = format!("{} not{}", &text[..at], &text[at..]);
            let read = proof(&quoted(&denied), statement).map(|block| block.lines().join(" "));
            assert_ne!(read.as_deref(), Ok(expected), "{denied}");
        }
    }
}

#[test]
fn a_proof_with_a_piece_missing_is_read_or_refused() {
    for (statement, text, _) in cases() {
        for (at, _) in text.char_indices().step_by(47) {
            for piece in [&text[..at], &text[at..]] {
                match proof(&quoted(piece), statement) {
                    Ok(block) => assert!(block.starts_with("proof") && block.ends_with('}'), "{piece}"),
                    Err(fault) => assert!(fault.labels.iter().all(|label| label.span.end <= piece.len()), "{piece}"),
                }
            }
        }
    }
}
