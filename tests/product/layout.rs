//! Imports point one way only.

use std::fs;

use walkdir::WalkDir;

/// Each may use those before it. A folder of `methods` may not use another.
const LAYERS: [&str; 9] = ["algebra", "logic", "tables", "kernel", "language", "solver", "methods", "engine", "output"];

fn may_use(module: &[&str], path: &[&str]) -> bool {
    let layer = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    match (module, path) {
        // Factoring is search, and is not to be trusted.
        (["kernel", ..], ["algebra", "factor", ..]) => false,
        (["kernel", ..], _) => matches!(path, ["algebra" | "logic" | "kernel", ..]),
        (["methods", own, ..], ["methods", rest @ ..]) => rest.first() == Some(own),
        _ if layer(module).is_some() => layer(path).is_some() && layer(path) <= layer(module),
        // The command line and the files at the root stand above all the layers.
        _ => true,
    }
}

/// The paths in a module's text that it may not use, each from the root of the crate.
fn offences(module: &[&str], text: &str) -> Vec<String> {
    let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
    let paths = words.filter_map(|word| {
        let parts: Vec<_> = word.split("::").collect();
        match parts.iter().take_while(|part| **part == "super").count() {
            0 => (parts[0] == "crate" && parts.len() > 1).then(|| parts[1..].to_vec()),
            _ if parts.len() == 1 => None,
            ups => Some([&module[..module.len().saturating_sub(ups)], &parts[ups..]].concat()),
        }
    });
    paths.filter(|path| !may_use(module, path)).map(|path| path.join("::")).collect()
}

#[test]
fn no_module_uses_a_later_layer_or_another_method() {
    let mut found = Vec::new();
    for file in WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path()) {
        let stem = file.with_extension("");
        let module: Vec<_> = stem.iter().skip(1).map(|part| part.to_str().unwrap()).filter(|x| *x != "mod").collect();
        if file.extension().is_some_and(|end| end == "rs") && !module.iter().any(|x| ["tests", "testing"].contains(x)) {
            let paths = offences(&module, &fs::read_to_string(&file).unwrap());
            found.extend(paths.iter().map(|path| format!("{} uses {path}", file.display())));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_of_breaking_the_layout_is_seen() {
    for (module, text) in [
        ("logic term", "use crate::kernel::Goal;"),
        ("kernel check", "let b = crate::tables::bernoulli::number(2);"),
        ("methods sums", "use super::games::Table;"),
        ("methods sums rising", "use crate::methods::{games, sums};"),
        ("solver tableau split", "use super::super::super::engine::Finding;"),
        ("engine", "use crate::{output::text, solver};"),
        ("output text", "use crate::cli::Stop;"),
    ] {
        assert_eq!(offences(&module.split(' ').collect::<Vec<_>>(), text).len(), 1, "{module}: {text}");
    }
}
