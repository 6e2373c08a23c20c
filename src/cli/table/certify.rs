//! `table --certificate`: each entry goes both into the table and into a claim for the kernel.

use std::io::{self, Write};
use std::time::Duration;

use super::{Failure, Job, entries, progress_bar};
use crate::engine::{self, Verdict};
use crate::render::table::{Entry, Sheet, Subject, write_entry};
use crate::syntax;
use crate::tables::forms::Form;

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
    let (mut table, mut claims) = (Vec::new(), Claims::new(job.subject));
    let mut sheet = Sheet::begin(&mut table, job.subject, job.format)?;
    entries(job.subject, job.rows.clone(), job.threads, &mut |row, entry| {
        claims.put(row, entry)?;
        sheet.put(row, entry)
    })?;
    sheet.finish()?;
    Ok(Certified { certificate: prove(&(String::from_utf8_lossy(&claims.source) + "\n"), job)?, table })
}

fn prove(source: &str, job: &Job) -> Result<String, Failure> {
    let (problem, bar) = (syntax::parse(source), progress_bar(&job.rows));
    let (mut findings, mut rows) = (Vec::new(), job.rows.clone());
    // The limits bound the work, so the clock need not.
    for finding in engine::run(source, &problem, Duration::MAX).filter(engine::Finding::is_result) {
        let row = rows.next().unwrap_or_default();
        if finding.verdict() != Verdict::Proved {
            let cause = finding.message().unwrap_or("it is false, which is a bug in gnomon");
            return Err(Failure::Refused(format!("row {row} could not be certified: {cause}")));
        }
        bar.inc(1);
        findings.push(finding);
    }
    Ok(engine::certificate(source, &findings))
}

/// A problem with one `prove` statement for each row.
struct Claims {
    source: Vec<u8>,
    subject: Subject,
    row: Option<u32>,
}

impl Claims {
    fn new(subject: Subject) -> Self {
        let preamble = match subject {
            Subject::Bernoulli { .. } => "# Bernoulli numbers",
            Subject::Faulhaber(Form::Triangular) => "# Power sums\nlet N = n(n + 1)/2",
            Subject::Faulhaber(_) => "# Power sums",
        };
        Self { source: preamble.into(), subject, row: None }
    }

    fn put(&mut self, row: u32, entry: Entry) -> io::Result<()> {
        let starts_row = self.row.replace(row) != Some(row);
        match self.subject {
            _ if !starts_row => {}
            // The language has bernoulli(1) = -1/2.
            Subject::Bernoulli { b1_is_positive: true } if row == 1 => write!(self.source, "\nprove -bernoulli(1) = ")?,
            Subject::Bernoulli { .. } => write!(self.source, "\nprove bernoulli({row}) = ")?,
            Subject::Faulhaber(_) => write!(self.source, "\nprove sum(i^{row}, i = 1..n) = ")?,
        }
        write_entry(&mut self.source, entry, starts_row)
    }
}
