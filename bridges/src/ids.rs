//! Handles for the parts of a plan. A board numbers its devices and links otherwise, with plain `usize`s.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::network::{Link, Pipe};

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident: $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub usize);

        impl Index<$name> for Vec<$item> {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.0]
            }
        }
    };
}

handle! {
    /// One of the FPGAs that a plan uses. It indexes their names.
    FpgaId: String
}
handle! {
    /// One of the links that a plan uses.
    LinkId: Link
}
handle! {
    /// One of the pipes of a [`Network`](crate::network::Network).
    PipeId: Pipe
}
handle! {
    /// A pipe as the design's side sees it. The network carries a striped one as several.
    LogicalPipe: Pipe
}

impl FpgaId {
    /// The FPGA that has the design's clock and reset.
    pub const HOST: Self = Self(0);

    /// The FPGAs that `link` joins, which is one of a plan's links.
    pub fn ends(link: &Link) -> [Self; 2] {
        link.between.map(Self)
    }
}
