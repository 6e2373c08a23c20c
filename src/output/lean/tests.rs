//! The tests that need Lean are ignored by default. `cargo test lean -- --ignored` runs them.

use std::process::Command;

use super::block::{Block, Context};
use super::*;
use crate::engine::{self, DEFAULT_TIMEOUT};
use crate::kernel::{Axiom, Certificate, FACTS, applied};
use crate::language;
use crate::logic::{NU, Name, Substitution, Term};

/// The saved certificate that uses every rule, and the sample of all else.
fn sample() -> Export {
    let mut export = Export::default();
    let saved = include_str!("../../../tests/product/format-2/every-rule.json");
    let problem = Problem::from_exact(&serde_json::from_str::<Certificate>(saved).unwrap().source).unwrap();
    let saved = engine::audit(saved).unwrap();
    let mut omissions = export.add("every-rule.gnomon", "Rules", &problem, &saved.accepted().cloned().collect_vec());
    let source = include_str!("../../../tests/product/lean/sample.gnomon");
    let problem = language::parse(source);
    let findings = engine::run(source, &problem, 60 * DEFAULT_TIMEOUT).collect_vec();
    assert!(findings.iter().all(|finding| !finding.is_result() || finding.settlement().is_some()));
    omissions.extend(export.add("sample.gnomon", "Sample", &problem, &findings));
    assert_eq!(omissions.iter().map(|omission| (omission.line, omission.obstacle.to_string())).collect_vec(), []);
    export
}

/// Adds a replay of each library fact as the kernel reads it, and the whole prelude.
fn with_every_fact(mut export: Export) -> Export {
    let problem = Problem::default();
    let theory = &Theory::new(&problem);
    let (glossary, mut text) = (&Glossary::new(theory, "Facts").unwrap(), Text::default());
    for fact in FACTS.iter().filter(|fact| !crate::kernel::is_assumed(fact.name)) {
        let context = Context { theory, glossary, statement: 0, givens: &Givens::default(), lemmas: &BTreeMap::new() };
        let mut block = Block::new(context, &fact.name.replace('-', "_"));
        let sequence = |name: Name| (name.clone(), Term::variable(NU) / Term::from(&name));
        let with: Substitution = applied(fact.formula()).into_iter().map(sequence).collect();
        let claim = fact.at(&with).unwrap();
        let line = block.replay.axiom(&Axiom::Fact { name: fact.name.into(), with }).unwrap();
        block.grounds.push(line);
        block.conclude("claim", &[], claim).unwrap();
        block.finish(&mut text);
    }
    export.body += &format!("namespace Facts\n{}end Facts\n", text.replays);
    export.used.extend(text.used.into_iter().chain(prelude::Index::new().names()));
    export
}

#[test]
fn the_sample_states_its_theorems_and_uses_every_rule() {
    let export = crate::on_large_stack(|| with_every_fact(sample()));
    let sections = export.body.split("/-! ## ");
    let shown = sections.filter(|section| section.starts_with("Definitions") || section.starts_with("Theorems"));
    insta::assert_snapshot!(shown.flat_map(str::lines).filter(|line| !line.contains("by_kernel")).join("\n"));
    let rules = "logic combine valid induction strategy settle evaluation Check.every tabulate integer unfold_series \
                 unfold_choice unfold_clauses split_series congruence legal_move \
                 existential universal witness specialise obtain generalise Test.existential Test.universal limitOf fateOf";
    let words: BTreeSet<_> = export.body.split([' ', '(', ')']).collect();
    rules.split_whitespace().for_each(|rule| assert!(words.contains(rule), "{rule}"));
    assert!(export.body.contains(".cited ") && export.body.contains("given.assumption"));

    let (index, text) = (prelude::Index::new(), export.text());
    export.used.iter().for_each(|name| assert!(index.part(name).is_some(), "{name} is not in the prelude"));
    for part in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lean/Gnomon")).unwrap() {
        let source = std::fs::read_to_string(part.unwrap().path()).unwrap();
        let title = source.lines().find(|line| line.starts_with("/-! ## ")).unwrap();
        assert!(text.lines().any(|line| line == title), "the prelude does not list {title}");
    }
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    assert_eq!(words.find(|word| ["sorry", "axiom", "native_decide", "unsafe"].contains(word)), None);
}

#[test]
#[ignore = "needs Lean"]
fn lean_accepts_every_rule_and_every_fact() {
    let export = crate::on_large_stack(|| with_every_fact(sample()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, export.text()).unwrap();
    let ran = Command::new("lean").arg(file.path()).output().unwrap();
    let said = String::from_utf8(ran.stdout).unwrap().split_whitespace().join(" ");
    let standard = " depends on axioms: [propext, Classical.choice, Quot.sound]";

    assert_eq!(said, export.theorems.iter().map(|name| format!("'{name}'{standard}")).join(" "));
    assert!(ran.status.success());
}
