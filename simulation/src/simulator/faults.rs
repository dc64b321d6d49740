//! What the link model does wrong, and the macros that tell it so.

/// The faults of every link in a run. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// The chance that an error starts at any one bit.
    pub bit_errors: Option<f64>,
    /// The bits that each error garbles.
    pub error_burst: Option<u32>,
    /// The chance that a beat is lost with no sign.
    pub beat_loss: Option<f64>,
    /// The mean time from one drop of the channel to the next.
    pub drop_every_ns: Option<f64>,
    /// How long a drop lasts.
    pub drop_for_ns: Option<f64>,
    /// How late the later end of each link comes up.
    pub late_start_ns: Option<f64>,
    /// How far every clock is off, fast or slow.
    pub ppm: Option<f64>,
    /// Whether the links carry only what 8B/10B leaves.
    pub is_8b10b: bool,
}

impl Faults {
    /// The macros of `kerf_link_model`, each as `-DNAME=VALUE`.
    pub fn macros(&self, seed: u64) -> Vec<String> {
        if *self == Self::default() {
            return Vec::new();
        }
        let reals = [
            ("BIT_ERRORS", self.bit_errors),
            ("BEAT_LOSS", self.beat_loss),
            ("DROP_EVERY_NS", self.drop_every_ns),
            ("DROP_FOR_NS", self.drop_for_ns),
            ("LATE_START_NS", self.late_start_ns),
            ("PPM", self.ppm),
        ];
        let whole = [
            ("ERROR_BURST", self.error_burst.map(u64::from)),
            ("8B10B", self.is_8b10b.then_some(1)),
            // The model makes 32-bit seeds from this and each link's number.
            ("SEED", Some(seed % (1 << 20))),
            ("COUNT", Some(1)),
        ];
        let reals = reals.into_iter().filter_map(|(name, value)| Some(format!("-DKERF_{name}={:e}", value?)));
        reals
            .chain(whole.into_iter().filter_map(|(name, value)| Some(format!("-DKERF_{name}={}", value?))))
            .collect()
    }

    /// What to allow for a word's way across the system, where a perfect one takes `cycles` at `clock_mhz`.
    /// A frame that is lost with no sign is missed only after several round trips.
    pub(crate) fn longest_wait(&self, cycles: u64, clock_mhz: f64) -> u64 {
        let loses = self.bit_errors.or(self.beat_loss).or(self.drop_every_ns).is_some();
        let stopped_ns = 2.0 * self.drop_for_ns.unwrap_or(0.0) + self.late_start_ns.unwrap_or(0.0) / 10.0;
        let slowness = if loses { 32 } else { 1 + u64::from(self.is_8b10b) };
        cycles * slowness + (stopped_ns * clock_mhz / 1000.0) as u64
    }
}
