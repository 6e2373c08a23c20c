//! The saved certificates of format 2 use all that one can hold, so no release can break an old file unnoticed.
//!
//! `every-rule.json` was written by the program. `every-fact.json` deduces the text of each fact from its name, so the
//! kernel rejects it if a fact is weakened or renamed. A new fact adds a formula and two steps to it.

use std::collections::BTreeSet;
use std::process::Command;

use pest::Parser;
use serde_json::Value;

const RULES: &str = include_str!("format-2/every-rule.json");
const FACTS: &str = include_str!("format-2/every-fact.json");

#[derive(pest_derive::Parser)]
#[grammar = "grammar/certificate.pest"]
struct Grammar;

/// A field, a variant or a text, after the name of its type in the schema.
type Words = BTreeSet<(String, String)>;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn schema() -> Value {
    let printed = Command::new(env!("CARGO_BIN_EXE_gnomon")).args(["schema", "certificate"]).output().unwrap();
    serde_json::from_slice(&printed.stdout).unwrap()
}

fn add_allowed(kind: &str, node: &Value, words: &mut Words) {
    let variants = list(&node["enum"]).iter().chain([&node["const"]]).filter_map(Value::as_str);
    let fields = entries(&node["properties"]).map(|(name, _)| name.as_str());
    words.extend(variants.chain(fields).map(|word| (kind.to_owned(), word.to_owned())));
    let inner = entries(&node["properties"]).map(|(_, field)| field).chain(list(&node["oneOf"]));
    inner.for_each(|node| add_allowed(kind, node, words));
    entries(&node["$defs"]).for_each(|(kind, node)| add_allowed(kind, node, words));
}

fn add_used(schema: &Value, kind: &str, node: &Value, value: &Value, words: &mut Words) {
    if let Some(kind) = node["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
        return add_used(schema, kind, &schema["$defs"][kind], value, words);
    }
    for option in list(&node["oneOf"]).iter().chain(list(&node["anyOf"])) {
        add_used(schema, kind, option, value, words);
    }
    words.extend(value.as_str().map(|text| (kind.to_owned(), text.to_owned())));
    list(value).iter().for_each(|item| add_used(schema, kind, &node["items"], item, words));
    for (name, value) in entries(value) {
        if let Some(field) = node["properties"].get(name) {
            words.insert((kind.to_owned(), name.clone()));
            add_used(schema, kind, field, value, words);
        } else if node["additionalProperties"].is_object() {
            add_used(schema, kind, &node["additionalProperties"], value, words);
        }
    }
}

fn saved() -> [Value; 2] {
    [RULES, FACTS].map(|text| serde_json::from_str(text).unwrap())
}

#[test]
fn every_field_and_variant_of_the_schema_is_saved() {
    let (schema, mut allowed, mut used) = (schema(), Words::new(), Words::new());
    add_allowed("Certificate", &schema, &mut allowed);
    saved().iter().for_each(|saved| add_used(&schema, "Certificate", &schema, saved, &mut used));
    // A fate is only ever the answer for a limit that diverges.
    assert_eq!(Vec::from_iter(allowed.difference(&used)), [&("Fate".to_owned(), "converges".to_owned())]);
}

#[test]
fn every_rule_of_the_notation_and_every_builtin_is_saved() {
    let (saved, mut rules, mut calls) = (saved(), BTreeSet::new(), BTreeSet::new());
    let formulas = list(&saved[1]["proofs"][0]["proof"]["deduction"]["formulas"]).iter();
    let texts = saved.iter().map(|saved| (Rule::whole_problem, &saved["source"]));
    let texts = texts.chain(formulas.map(|formula| (Rule::whole_formula, formula)));
    for (whole, text) in texts.map(|(whole, text)| (whole, text.as_str().unwrap().replace('#', ""))) {
        for pair in Grammar::parse(whole, &text).unwrap().flatten() {
            rules.insert(format!("{:?}", pair.as_rule()));
            if pair.as_rule() == Rule::call {
                calls.extend(pair.as_str().split('(').next().map(str::to_owned));
            }
        }
    }
    let grammar = include_str!("../../grammar/certificate.pest").lines().filter(|line| !line.starts_with("//"));
    let shown = grammar.filter_map(|line| line.split_once('=')).filter(|(_, body)| !body.starts_with(" _{"));
    let (_, table) = include_str!("../../src/logic/term.rs").split_once("\nbuiltins! {").unwrap();
    let builtins = Vec::from_iter(table.split_once("\n}").unwrap().0.split('"').skip(1).step_by(2));
    assert!(builtins.contains(&"sqrt"));

    assert_eq!(Vec::from_iter(shown.map(|(name, _)| name.trim()).filter(|name| !rules.contains(*name))), [""; 0]);
    assert_eq!(Vec::from_iter(builtins.into_iter().filter(|name| !calls.contains(*name))), [""; 0]);
}

#[test]
fn every_fact_is_saved_and_says_what_it_did() {
    let lines = include_str!("../../src/kernel/facts.txt").lines().filter(|line| !line.starts_with('#'));
    let names = lines.filter_map(|line| line.split([' ', ':']).nth(1));
    assert_eq!(Vec::from_iter(names.filter(|name| !FACTS.contains(&format!(r#""name":"{name}""#)))), [""; 0]);

    let audit = gnomon::check(FACTS).unwrap();
    assert_eq!((audit.accepted().count(), Vec::from_iter(audit.rejections())), (1, vec![]));
    assert_eq!(gnomon::check(&FACTS.replace(r#""x^2 >= 0""#, r#""x^2 > 0""#)).unwrap().rejections().count(), 1);
}
