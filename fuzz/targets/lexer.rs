#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| kerf_netlist::fuzzing::lexer(text));
