use crate::language::parse;
use crate::logic::{Content, Problem};

/// The two halves of each line of a table.
fn rows(table: &str) -> impl Iterator<Item = (String, String)> {
    let halves = table.lines().map(|line| line.split_once(" ==== ").unwrap());
    halves.map(|(left, right)| (left.replace(" // ", "\n"), right.replace(" // ", "\n")))
}

fn trees(source: &str) -> (Vec<Content>, String) {
    let Problem { statements, definitions, .. } = parse(source);
    let contents = statements.into_iter().map(|s| s.content.unwrap_or_else(|e| panic!("{source}: {}", e.message)));
    (contents.collect(), format!("{definitions:?}"))
}

fn error(source: &str) -> String {
    parse(source).statements.remove(0).content.err().unwrap_or_else(|| panic!("`{source}` was accepted")).message
}

#[test]
fn each_spelling_has_the_tree_of_its_core_form() {
    for (typed, core) in rows(include_str!("spellings.txt")) {
        assert_eq!(format!("{:?}", trees(&typed)), format!("{:?}", trees(&core)), "{typed}");
    }
}

#[test]
fn every_kind_of_space_is_a_space() {
    for space in "\t\u{a0}\u{2003}\u{2009}\u{200b}\u{2028}\u{202f}\u{2062}\u{3000}\u{feff}".chars() {
        let source = " prove 2 n > n for all n >= 1 ".replace(' ', &space.to_string());
        assert_eq!(format!("{:?}", trees(&source)), format!("{:?}", trees("prove 2n > n for n >= 1")), "{space:?}");
    }
}

#[test]
fn a_game_may_be_called_game() {
    assert_eq!(trees("GAME Game(n) { MOVE n - 1 }\nsolve Game\nprove (1) = 1").0.len(), 3);
}

#[test]
fn a_doubtful_spelling_is_refused() {
    for (typed, cause) in rows(include_str!("refused.txt")) {
        assert!(error(&typed).contains(&cause), "{typed}: {}", error(&typed));
    }
    let messages = rows(include_str!("refused.txt")).map(|(typed, _)| format!("{typed}\n    {}\n", error(&typed)));
    insta::assert_snapshot!(messages.collect::<String>());
}

/// A bracket that was read twice would make the shallow case take for ever.
#[test]
fn every_kind_of_nesting_is_limited() {
    let nests = [
        ("[", "]"),
        ("{", "}"),
        ("⌊", "⌋"),
        ("√(", ")"),
        ("2|(", ")|"),
        ("F_{", "}"),
        ("\\frac1{", "}"),
        ("\\left|", "\\right|"),
        ("\\sum_{i=1}^n ", ""),
        ("sum_(i=1)^(", ") i"),
    ];
    for (before, after) in nests {
        let source = |depth, core| format!("derive {}{core}{}", before.repeat(depth), after.repeat(depth));
        crate::on_large_stack(|| {
            assert_eq!(trees(&source(60, "1")).0.len(), 1);
            assert!(error(&source(60, "1 + ?")).contains("`?`"), "{before}");
            assert!(error(&source(2000, "1")).contains("limit of 200"), "{before}");
        });
    }
    for sign in ["√", "\\sqrt", "\\frac1", "|"] {
        assert!(!error(&format!("derive {}1", sign.repeat(20_000))).is_empty());
    }
}
