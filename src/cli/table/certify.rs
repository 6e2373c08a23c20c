//! `table --certificate`: each entry goes both into the table and into a claim for the kernel.

use std::io::{self, Write};
use std::time::Duration;

use super::{Failure, Format, Job, entries, progress_bar};
use crate::engine::{self, Finding, Verdict};
use crate::language;
use crate::logic::Term;
use crate::output::table::{Entry, Sheet, Subject, write_entry};

/// The last rows that are certified.
const BERNOULLI_LIMIT: u32 = 1000;
const FAULHABER_LIMIT: u32 = 200;

pub(super) struct Certified {
    pub table: Vec<u8>,
    pub certificate: String,
}

/// Fails unless the kernel accepts every row.
pub(super) fn table(job: &Job) -> Result<Certified, Failure> {
    let limit = if matches!(job.subject, Subject::Bernoulli { .. }) { BERNOULLI_LIMIT } else { FAULHABER_LIMIT };
    let last = *job.rows.end();
    if last > limit {
        return Err(Failure::Refused(format!("row {last} is past the limit of {limit} for --certificate")));
    }
    let (mut table, mut claims) = (Vec::new(), Claims::new(job));
    let mut sheet = Sheet::begin(&mut table, job.subject, job.format)?;
    entries(job.subject, job.rows.clone(), job.threads, &mut |row, entry| {
        claims.put(row, entry)?;
        sheet.put(row, entry)
    })?;
    sheet.finish()?;
    Ok(Certified { certificate: claims.prove()?, table })
}

/// The formula with the triangular number N written out.
fn in_n(formula: &Term) -> Term {
    let n = Term::variable("n");
    formula.replace(&"N".into(), &n * (&n + 1) / 2)
}

/// A problem that states whatever the table says.
struct Claims<'j> {
    job: &'j Job,
    source: Vec<u8>,
    /// The row of each `prove` statement.
    rows: Vec<u32>,
}

impl<'j> Claims<'j> {
    fn new(job: &'j Job) -> Self {
        let preamble = match job.subject {
            Subject::Bernoulli { .. } => "# Bernoulli numbers",
            Subject::Faulhaber(_) => "# Power sums",
        };
        Self { job, source: preamble.into(), rows: Vec::new() }
    }

    fn put(&mut self, row: u32, entry: Entry) -> io::Result<()> {
        let starts_row = self.rows.last() != Some(&row);
        if starts_row {
            self.start(row)?;
        }
        let (Subject::Faulhaber(form), Entry::Formula(printed)) = (self.job.subject, entry) else {
            return write_entry(&mut self.source, entry, starts_row);
        };
        write!(self.source, "{}", in_n(&printed.formula))?;
        // These formats print the coefficients, which are not the numbers that the formula shows.
        if matches!(self.job.format, Format::Csv | Format::Json) && !printed.coefficients.is_empty() {
            let assembled = form.assemble(row, &printed.coefficients);
            if assembled != printed.formula {
                self.start(row)?;
                write!(self.source, "{}", in_n(&assembled))?;
            }
        }
        Ok(())
    }

    fn start(&mut self, row: u32) -> io::Result<()> {
        self.rows.push(row);
        match self.job.subject {
            // The language has bernoulli(1) = -1/2.
            Subject::Bernoulli { b1_is_positive: true } if row == 1 => write!(self.source, "\nprove -bernoulli(1) = "),
            Subject::Bernoulli { .. } => write!(self.source, "\nprove bernoulli({row}) = "),
            Subject::Faulhaber(_) => write!(self.source, "\nprove sum(i^{row}, i = 1..n) = "),
        }
    }

    /// The certificate of all the claims.
    fn prove(self) -> Result<String, Failure> {
        let source = String::from_utf8_lossy(&self.source) + "\n";
        let (problem, bar, mut findings) =
            (language::parse(&source), progress_bar(self.job.rows.clone().count(), "rows"), Vec::new());
        // The limits bound the work, so the clock need not.
        for (finding, row) in engine::run(&source, &problem, Duration::MAX).filter(Finding::is_result).zip(self.rows) {
            if finding.verdict() != Verdict::Proved {
                let cause = finding.message().unwrap_or("it is false, which is a bug in gnomon");
                return Err(Failure::Refused(format!("row {row} could not be certified: {cause}")));
            }
            bar.set_position((row - self.job.rows.start()).into());
            findings.push(finding);
        }
        Ok(engine::certificate(&problem, &findings))
    }
}
