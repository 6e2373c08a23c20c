//! A proof restates its formula many times, so a certificate may list its long numerals once and cite them as `#0`, `#1`, ...

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The digits in the shortest numeral that is listed.
const SHORTEST: usize = 20;
/// How many times longer a certificate may be when written out, so that a small file cannot exhaust memory.
const MAX_GROWTH: usize = 64;

/// The JSON with a list of numerals, if that halves it. The source stays as it is, for people to read.
pub(super) fn share(json: String) -> String {
    let Some((head, proofs)) = json.split_once(r#""proofs":"#) else { return json };
    let (mut numerals, mut places, mut short) = (Vec::new(), FxHashMap::default(), String::new());
    let mut start = 0;
    for run in proofs.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let text = &proofs[start..start + run.len()];
        start += run.len();
        if run.len() < SHORTEST || !run[0].is_ascii_digit() {
            short += text;
            continue;
        }
        let place = *places.entry(text).or_insert_with(|| {
            numerals.push(text);
            numerals.len() - 1
        });
        short += &format!("#{place}");
    }
    let shared = format!(r#"{head}"numerals":["{}"],"proofs":{short}"#, numerals.iter().format(r#"",""#));
    if (2..MAX_GROWTH / 2).contains(&(json.len() / shared.len())) { shared } else { json }
}

/// The JSON with each numeral in its place.
pub(super) fn write_out(json: &str, numerals: &[String]) -> Result<String, String> {
    if !numerals.iter().all(|numeral| !numeral.is_empty() && numeral.bytes().all(|byte| byte.is_ascii_digit())) {
        return Err("a listed numeral must be all digits".to_owned());
    }
    let mut pieces = json.split('#');
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let place = &piece[..piece.len() - rest.len()];
        let numeral = place.parse().ok().and_then(|place: usize| numerals.get(place));
        whole += numeral.ok_or_else(|| format!("`#{place:.20}` is not among its numerals"))?;
        whole += rest;
        if whole.len() / json.len() >= MAX_GROWTH {
            return Err(format!("its numerals make it over {MAX_GROWTH} times as long"));
        }
    }
    Ok(whole)
}
