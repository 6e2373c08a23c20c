//! Proofs in English, put into the language of written proofs. A proof is read whole or not at all.

mod claim;
mod display;
mod draft;
mod effects;
mod formula;
mod induction;
mod phrases;
mod sentences;
mod signposts;
#[cfg(test)]
mod tests;
mod vocabulary;

use itertools::Itertools;

use super::Traced;
use super::words::Token;
use crate::logic::Diagnostic;
use claim::Claim;
use formula::{is_among, letters};
use sentences::Reader;

/// The `proof ... { ... }` for `statement`, which is a `prove` of the problem language.
pub(crate) fn proof(text: &Traced, statement: &str) -> Result<Traced, Diagnostic> {
    let (tokens, claim) = (display::tokens(text), Claim::new(statement));
    let is_announced =
        tokens.iter().any(|token| token.key.starts_with("induct") || is_among(&token.key, "base basis ih"));
    // A proof may be an induction without saying so. Then it assumes the claim somewhere.
    let (draft, fault) = match Reader::read(&tokens, &claim, variable(&tokens, &claim)) {
        (draft, fault) if is_announced || draft.assumed.is_some() => (draft, fault),
        _ => Reader::read(&tokens, &claim, None),
    };
    fault.map_or_else(|| Ok(draft.written(&claim).trimmed()), Err)
}

/// The variable that an induction would be on: the one that is named, or else the first to be given a value.
fn variable(tokens: &[Token], claim: &Claim) -> Option<String> {
    let named =
        tokens.iter().tuple_windows().find(|(a, b, _)| a.key.starts_with("induct") && is_among(&b.key, "on over"));
    let valued = tokens.iter().filter_map(|token| match formula::normal(&token.text)[..] {
        [letter, "=", value] if value.parse::<u32>().is_ok() => Some(letter.to_owned()),
        _ => None,
    });
    let guesses = valued.chain(["n".to_owned()]).chain(claim.letters.iter().cloned());
    let mut guesses = guesses.filter(|letter| claim.letters.contains(letter) && !claim.is_real(letter));
    named.and_then(|(_, _, name)| letters(&name.text).into_iter().exactly_one().ok()).or_else(|| guesses.next())
}
