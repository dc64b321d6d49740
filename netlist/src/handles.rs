//! Handles for the parts of a design, and tables that only the right handle can index.

use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    };
}

handle! {
    /// One of a netlist's blocks.
    BlockId
}
handle! {
    /// One of a design's channels.
    ChannelId
}
handle! {
    /// One of a design's wires.
    WireId
}

/// A value for each block.
pub type PerBlock<T> = TiVec<BlockId, T>;
/// A value for each channel.
pub type PerChannel<T> = TiVec<ChannelId, T>;
