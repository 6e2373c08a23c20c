//! Rechecks a saved certificate with the kernel alone.

use serde::Deserialize;

use super::{Conclusion, Finding, Settlement, Verdict, numerals};
use crate::algebra::Order;
use crate::kernel::{Certificate, FORMAT, Theory};
use crate::language::{Reading, parse_as};
use crate::logic::{Names, Problem};

/// What the kernel made of a certificate.
#[derive(Clone, Debug)]
pub struct Audit {
    /// In the order of the source; entries that match no statement come last.
    pub(crate) rulings: Vec<Ruling>,
    pub(crate) parameters: Names,
}

#[derive(Clone, Debug)]
pub(crate) enum Ruling {
    /// The statement's entry was accepted, or it has none.
    Stands(Finding),
    Rejected(Finding, String),
    /// Why an entry belongs to no statement.
    Stray(String),
}

impl Audit {
    /// The statements whose entries were accepted, each proved or refuted.
    pub fn accepted(&self) -> impl Iterator<Item = &Finding> {
        self.standing().filter(|finding| finding.settlement().is_some())
    }

    /// The statements that have no entry.
    pub fn unsettled(&self) -> impl Iterator<Item = &Finding> {
        self.standing().filter(|finding| matches!(finding.verdict(), Verdict::Unknown | Verdict::Error))
    }

    /// Why each rejected entry was rejected, with the step that failed.
    pub fn rejections(&self) -> impl Iterator<Item = &str> {
        self.rulings.iter().filter_map(|ruling| match ruling {
            Ruling::Rejected(_, reason) | Ruling::Stray(reason) => Some(reason.as_str()),
            Ruling::Stands(_) => None,
        })
    }

    /// Whether every entry was accepted and every statement has one.
    pub fn is_complete(&self) -> bool {
        self.rejections().next().is_none() && self.unsettled().next().is_none()
    }

    fn standing(&self) -> impl Iterator<Item = &Finding> {
        self.rulings.iter().filter_map(|ruling| if let Ruling::Stands(finding) = ruling { Some(finding) } else { None })
    }
}

fn read(json: &str) -> Result<Certificate, String> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
        #[serde(default)]
        numerals: Vec<String>,
    }
    let unreadable = |error: serde_json::Error| {
        // A number that ends after its sign is not reported as an early end.
        let is_cut = error.is_eof() || json.ends_with('-');
        format!("the certificate is {}: {error}", if is_cut { "cut short" } else { "malformed" })
    };
    match serde_json::from_str(json).map_err(unreadable)? {
        Header { format: 1..=FORMAT, numerals } if numerals.is_empty() => {
            serde_json::from_str(json).map_err(unreadable)
        }
        Header { format: 1..=FORMAT, numerals } => {
            let whole = numerals::write_out(json, &numerals)
                .map_err(|fault| format!("the certificate is malformed: {fault}"))?;
            serde_json::from_str(&whole).map_err(unreadable)
        }
        Header { format, .. } => {
            Err(format!("the certificate has format {format}, and this release reads formats 1 to {FORMAT}"))
        }
    }
}

/// The error says why the text is no certificate.
pub(crate) fn audit(json: &str) -> Result<Audit, String> {
    let Certificate { format, source, mut proofs, .. } = read(json)?;
    let problem = match format {
        // It holds the text as it was typed, which only the rules of its day read as its proofs expect.
        1 => parse_as(&source, Reading::FirstRelease),
        _ => Problem::from_exact(&source).map_err(|fault| format!("the certificate is malformed: {fault}"))?,
    };
    let mut theory = Theory::new(&problem);
    proofs.order_by(|entry| entry.statement);
    let mut entries = proofs.into_iter().peekable();
    let mut rulings = Vec::new();
    for place in 0..problem.statements.len() {
        let mut open = Finding::open(&source, &theory, place);
        if let Some(fault) = theory.fault(place) {
            open.conclusion = Conclusion::Error(fault);
        }
        let before = rulings.len();
        while let Some(entry) = entries.next_if(|entry| entry.statement == place) {
            rulings.push(match Settlement::check(&mut theory, entry) {
                Ok(settled) => {
                    Ruling::Stands(Finding { conclusion: Conclusion::Settled(settled.into()), ..open.clone() })
                }
                Err(rejection) => Ruling::Rejected(open.clone(), rejection.to_string()),
            });
        }
        if rulings.len() == before {
            rulings.push(Ruling::Stands(open));
        }
    }
    let stray = |place| Ruling::Stray(format!("an entry is for statement {place}, which the source does not have"));
    rulings.extend(entries.map(|entry| stray(entry.statement)));
    Ok(Audit { rulings, parameters: problem.parameters() })
}
