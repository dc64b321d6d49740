//! Kerf's Verilog reader: blocks, channels, ties and resources.
