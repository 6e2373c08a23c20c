//! Any text is audited or refused as a certificate, without a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|certificate: &str| drop(gnomon::check(certificate)));
