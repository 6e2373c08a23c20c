//! Any text is read or refused as a sheet of exercises, without a panic or a hang.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| gnomon::fuzzing::read_sheet(source));
