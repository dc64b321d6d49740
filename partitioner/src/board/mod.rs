//! The search for a split of a design over a board. Every level of it counts resources, bridges and link loads.

mod bound;
mod coarsening;
mod diagnosis;
mod exact;
mod exhaustive;
mod exhaustive_routing;
mod gains;
mod hypergraph;
mod initial;
mod multilevel;
mod placement;
mod program;
mod recount;
mod refinement;
mod routing;
mod search;
mod state;
mod subsets;
mod suggestion;
mod topology;
mod usage;
mod weight;

pub use search::solve;
