//! How a stream's words are laid out in a link's beats, and the cell parameters that follow from that.

/// The longest burst. A header then costs 2 %, and a waiting stream is not held up for long.
pub(super) const BURST_BEATS: u32 = 48;

/// A longer row costs logic at both ends, so packing stops once this much of it is payload.
const GOOD_FILL: f64 = 0.92;

pub(super) fn beat_bits(lanes: u32) -> u32 {
    super::Link::LANE_BITS * lanes
}

/// One stream on one link. Its words lie side by side in rows, and a row is cut into beats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub width: u32,
    pub depth: u32,
    pub beat_bits: u32,
    /// Words in a row: a power of two.
    pub slots: u32,
}

impl Layout {
    pub fn new(width: u32, depth: u32, lanes: u32) -> Self {
        let beat_bits = beat_bits(lanes);
        // A shallow pipe cannot keep a link busy, so it would gain nothing from long rows.
        let most_slots = (depth / 8).clamp(1, 16);
        let longest_row = (4 * beat_bits).max(512);

        let mut best = Self { width, depth, beat_bits, slots: 1 };
        for slots in [2, 4, 8, 16] {
            let longer = Self { slots, ..best };
            let affordable = slots <= most_slots && slots * width <= longest_row;
            if affordable && (width == 0 || (best.fill() < GOOD_FILL && longer.fill() > best.fill())) {
                best = longer;
            }
        }
        best
    }

    /// The layout of a pipe that is deep enough to saturate a link.
    pub fn saturated(width: u32, lanes: u32) -> Self {
        Self::new(width, super::MAX_DEPTH, lanes)
    }

    fn fill(self) -> f64 {
        f64::from(self.slots * self.width) / f64::from(self.row_beats() * self.beat_bits)
    }

    pub fn row_beats(self) -> u32 {
        (self.slots * self.width).div_ceil(self.beat_bits)
    }

    pub fn burst_rows(self) -> u32 {
        (BURST_BEATS / self.row_beats().max(1)).max(1)
    }

    pub fn burst_words(self) -> u32 {
        self.burst_rows() * self.slots
    }

    /// The sender holds a burst, and what arrives while its counts cross between the clocks.
    /// Fewer than 32 rows would save nothing in LUT RAM.
    pub fn sender_rows(self) -> u32 {
        (self.burst_rows() + 8).next_power_of_two().max(32)
    }

    pub fn sender_words(self) -> u32 {
        self.sender_rows() * self.slots
    }

    /// Words that a receiver frees before it reports them. They never exceed the sender's buffer, so
    /// a pipe that is not read still takes `depth` words.
    pub fn credit_step(self) -> u32 {
        (self.depth / 4).clamp(1, self.burst_words())
    }

    /// The width of the running totals, which tell a full buffer from an empty one.
    pub fn count_bits(self) -> u32 {
        self.depth.max(self.sender_words()).ilog2() + 1
    }
}
