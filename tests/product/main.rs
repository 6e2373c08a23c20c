//! Tests of the library and the program as their users meet them. One binary links once.

mod audit;
mod boards;
mod certificates;
mod command_line;
mod convergence;
#[cfg(unix)]
mod destinations;
mod documents;
mod examples;
mod exponentials;
mod format_2;
mod formatting;
mod game_sums;
mod games;
mod grundy_formulas;
mod handouts;
mod infinite_claims;
#[cfg(unix)]
mod interrupts;
mod layout;
mod lean;
mod library;
mod limits;
mod marking;
mod moves;
mod nim;
mod numbers;
mod octal_games;
mod orders;
mod output;
mod play;
mod powers;
mod random;
mod readings;
mod reports;
mod saved_files;
mod series;
mod sheets;
mod solutions;
mod stirling;
mod strategies;
mod streaming;
mod tables;
mod together;
mod update;
mod verdicts;
mod web_page;
mod working;
mod written;

use gnomon::{Finding, Options, Report, Verdict};
use proptest::test_runner::{Config, RngSeed};

/// The time-out is generous, so that a busy machine changes no verdict.
fn run(source: &str) -> Report {
    let mut options = Options::default();
    options.timeout *= 60;
    gnomon::run(source, &options)
}

fn last_finding(source: &str) -> Finding {
    run(source).findings().last().expect("a statement with a verdict").clone()
}

/// The result of the last statement.
#[track_caller]
fn proved(source: &str) -> String {
    let finding = last_finding(source);
    assert_eq!(finding.verdict(), Verdict::Proved, "{source}: {:?}", finding.message());
    finding.result().unwrap()
}

fn seeded(seed: u64, cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(seed);
    Config { cases, rng_seed, max_shrink_iters: 0, failure_persistence: None, ..Config::default() }
}
