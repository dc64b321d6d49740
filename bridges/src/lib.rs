//! Kerf's link bridges and FPGA top-levels.

pub mod network;
