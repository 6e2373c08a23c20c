//! Any text can be parsed, and what is printed of a sound problem can be parsed again.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| gnomon::fuzzing::read_print_read(source));
