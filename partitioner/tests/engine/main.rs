//! The partitioner as its callers see it.

mod brute_force;
mod common;
mod failures;
mod large;
mod rules;
