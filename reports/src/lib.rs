//! Kerf's terminal and JSON reports.
