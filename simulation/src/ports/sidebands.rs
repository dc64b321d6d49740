//! Tells the data of a stream from what goes beside it.

use super::{Bench, Bits, Stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sideband {
    First,
    Last,
    /// Says which bytes count.
    Keep,
    Other,
}

impl Sideband {
    /// What the words of `name` make it, as in `TLAST` or `V_last_V_din`.
    fn named(name: &str) -> Option<Self> {
        name.to_lowercase().split('_').find_map(|word| match word {
            "sop" | "startofpacket" => Some(Self::First),
            "last" | "tlast" | "eop" | "endofpacket" => Some(Self::Last),
            "keep" | "tkeep" | "strb" | "tstrb" => Some(Self::Keep),
            "user" | "tuser" | "id" | "tid" | "dest" | "tdest" | "empty" | "error" | "channel" => {
                Some(Self::Other)
            }
            _ => None,
        })
    }
}

impl Stream {
    /// Each field with the place of its lowest bit in a word.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (usize, Bits)> {
        self.payload.iter().scan(0, |low, &bits| Some((std::mem::replace(low, *low + bits.width), bits)))
    }
}

impl Bench {
    /// The same for those of `stream` that are data.
    pub(crate) fn data_fields(&self, stream: &Stream) -> impl Iterator<Item = (usize, Bits)> {
        stream.fields().filter(|&(_, bits)| self.sideband(stream, bits).is_none())
    }

    /// What the field `bits` of `stream` is, unless it is data. A stream has data if it has any field.
    pub(crate) fn sideband(&self, stream: &Stream, bits: Bits) -> Option<Sideband> {
        let named = |bits: &Bits| {
            let name = &self.ports[bits.port].name;
            Sideband::named(name.strip_prefix(&stream.name).unwrap_or(name))
        };
        named(&bits).filter(|_| stream.payload.iter().any(|other| named(other).is_none()))
    }

    /// Whether `name` is a sideband with a handshake of its own, as `out_V_last_V` is beside `out_V_data_V`.
    pub(crate) fn is_side_stream(&self, name: &str) -> bool {
        let with_data =
            |word: &str| if Sideband::named(word).is_some() { "data".to_owned() } else { word.to_owned() };
        let sibling = Vec::from_iter(name.split('_').map(with_data)).join("_");
        sibling != name && self.streams.iter().any(|stream| stream.name == sibling)
    }
}
