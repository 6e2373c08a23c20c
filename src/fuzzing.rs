//! What the targets in `fuzz/` need beyond the public interface.

use crate::language::{Source, Syntax, parse};
use crate::logic::statement_text;

/// Parses a problem and, if it has no fault, prints it and parses that.
///
/// # Panics
/// If the printed text has a fault, other than passing a limit by its added brackets.
pub fn read_print_read(source: &str) {
    crate::on_large_stack(|| {
        let problem = parse(source);
        let lines = (0..problem.statements.len()).map(|place| statement_text(&problem, place));
        let Some(lines) = lines.collect::<Option<Vec<_>>>() else { return };
        let printed = lines.join("\n");
        for fault in parse(&printed).statements.into_iter().filter_map(|statement| statement.content.err()) {
            assert!(fault.message.contains("limit"), "cannot read `{printed}`: {}", fault.message);
        }
    });
}

/// Reads a text as a sheet in LaTeX and as one in Markdown, as far as the statements of its exercises.
pub fn read_sheet(source: &str) {
    crate::on_large_stack(|| {
        for syntax in [Syntax::Latex, Syntax::Markdown] {
            drop(Source::alone(source, syntax));
        }
    });
}
