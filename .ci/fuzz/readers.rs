#![no_main]

#[path = "../../puzzles/tests/cli/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    readers::read_with_each(bytes);
});
