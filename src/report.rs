//! A worked problem, and each form in which it can be written out.

use std::sync::Arc;

use crate::language::Source;
use crate::output::handout::Handout;
use crate::output::lean::{Export, Omission, comment};
use crate::output::text::{Detail, Spacing};
use crate::{Audit, Finding, Verdict, engine, on_large_stack, output};

impl Audit {
    /// What `gnomon check` prints: the definitions and assumptions, and the ruling on each statement.
    ///
    /// ```
    /// let report = gnomon::run("let f(n) = n  prove f(2) = 2", &gnomon::Options::default());
    /// assert!(gnomon::check(&report.certificate())?.to_text().starts_with("let f(n) = n\n"));
    /// # Ok::<(), gnomon::Error>(())
    /// ```
    pub fn to_text(&self) -> String {
        on_large_stack(|| output::text::audit(self, Detail::Normal))
    }
}

/// A worked problem.
#[derive(Clone, Debug)]
pub struct Report {
    source: Arc<Source>,
    pub(crate) findings: Vec<Finding>,
    is_worksheet: bool,
    is_fragment: bool,
}

impl Report {
    pub(crate) fn on(source: Arc<Source>) -> Self {
        Self { source, findings: Vec::new(), is_worksheet: false, is_fragment: false }
    }

    /// A finding for each statement that asks for something, and for each faulty one, in order.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_result())
    }

    /// The first of error, refuted, flawed, unknown, skipped and proved that occurs.
    pub fn verdict(&self) -> Verdict {
        self.findings().map(Finding::verdict).fold(Verdict::Proved, Verdict::graver)
    }

    /// A copy whose text, LaTeX, Markdown and HTML have the questions alone, as with `--worksheet`.
    ///
    /// ```
    /// let report = gnomon::run("compute 6*7", &gnomon::Options::default());
    /// assert!(report.to_text("quiz").contains("42") && !report.worksheet().to_text("quiz").contains("42"));
    /// ```
    pub fn worksheet(&self) -> Self {
        Self { is_worksheet: true, ..self.clone() }
    }

    /// A copy whose LaTeX, Markdown and HTML are for pasting into another document, as with `--fragment`.
    ///
    /// ```
    /// let report = gnomon::run("compute 6*7", &gnomon::Options::default());
    /// assert!(report.fragment().to_html("quiz").starts_with("<div"));
    /// ```
    pub fn fragment(&self) -> Self {
        Self { is_fragment: true, ..self.clone() }
    }

    /// The solutions and diagnostics as `gnomon run` prints them for a file of this name.
    pub fn to_text(&self, file: &str) -> String {
        if self.is_worksheet {
            return self.typeset(file, output::text::worksheet);
        }
        let mut spacing = Spacing::default();
        let show = |finding| {
            spacing.next(finding, Detail::Normal) + &output::diagnostic::all(file, &self.source.written, finding)
        };
        on_large_stack(|| self.findings.iter().map(show).collect::<String>()) + &spacing.ending()
    }

    /// The results as `gnomon run --format json` prints them for a file of this name.
    pub fn to_json(&self, file: &str) -> String {
        on_large_stack(|| output::json::file(file, &self.findings))
    }

    /// The solutions as `gnomon run --format latex` prints them for a file of this name.
    pub fn to_latex(&self, file: &str) -> String {
        self.typeset(file, output::latex::document)
    }

    /// The solutions as `gnomon run --format markdown` prints them for a file of this name.
    pub fn to_markdown(&self, file: &str) -> String {
        self.typeset(file, output::markdown::document)
    }

    /// The web page that `gnomon run --format html` prints for a file of this name.
    pub fn to_html(&self, file: &str) -> String {
        self.typeset(file, output::html::document)
    }

    /// The Lean 4 file that `gnomon lean` writes. Comments at its end name each statement that is left out.
    ///
    /// ```
    /// let report = gnomon::run("prove 2 | n^2 + n", &gnomon::Options::default());
    /// assert!(report.to_lean("even").contains("theorem line1 "));
    /// ```
    pub fn to_lean(&self, file: &str) -> String {
        on_large_stack(|| {
            let (mut export, problem) =
                (Export::default(), engine::as_settled(self.source.problem.clone(), &self.findings));
            let notes = export.add(file, "Problem", &problem, &self.findings).into_iter().map(|omission| {
                let Omission { line, statement, obstacle } = omission;
                comment(&output::printable(&format!("Line {line}: left out `{statement}`: {obstacle}")))
            });
            export.text() + &notes.collect::<String>()
        })
    }

    fn typeset(&self, file: &str, document: fn(&Handout) -> String) -> String {
        on_large_stack(|| {
            let mut handout =
                Handout { is_worksheet: self.is_worksheet, ..Handout::new(Detail::Normal, self.is_fragment) };
            handout.add(file, &self.source, &self.findings);
            document(&handout)
        })
    }

    /// The certificate of every proved or refuted statement, as JSON for [`check`](crate::check).
    pub fn certificate(&self) -> String {
        on_large_stack(|| engine::certificate(&self.source.problem, &self.findings))
    }
}
