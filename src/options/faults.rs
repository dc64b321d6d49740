//! The flags of `kerf simulate` that make the links misbehave.

use clap::{Args, value_parser};
use kerf_constraints::duration_ns;
use kerf_simulation::{Faults, LinkCounts};
use serde::{Deserialize, Serialize};

/// Beyond these, hardly a frame gets through, and a run would only seem to hang.
const MOST_BIT_ERRORS: f64 = 1e-4;
const MOST_BEAT_LOSS: f64 = 1e-2;
/// Ten times what Aurora allows.
const MOST_PPM: f64 = 1000.0;

/// Faults for every link of a simulated split. The default is none.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Link faults")]
#[non_exhaustive]
pub struct FaultOptions {
    /// The chance of an error at each bit, such as 1e-6
    #[arg(long, value_name = "RATE", value_parser = up_to(MOST_BIT_ERRORS), allow_negative_numbers = true)]
    pub bit_errors: Option<f64>,
    /// Each error garbles this many bits in a row
    #[arg(long, value_name = "BITS", requires = "bit_errors", value_parser = value_parser!(u32).range(1..=4096))]
    pub error_burst: Option<u32>,
    /// The chance that a beat is lost with no sign, such as 1e-4
    #[arg(long, value_name = "RATE", value_parser = up_to(MOST_BEAT_LOSS), allow_negative_numbers = true)]
    pub beat_loss: Option<f64>,
    /// The channel drops at random, this far apart on average, such as 50us
    #[arg(long, value_name = "TIME", value_parser = duration_ns)]
    pub drop_every: Option<f64>,
    /// How long each drop lasts (default: 1us)
    #[arg(long, value_name = "TIME", requires = "drop_every", value_parser = duration_ns)]
    pub drop_for: Option<f64>,
    /// One end of each link comes up this late, and the other after half of it
    #[arg(long, value_name = "TIME", value_parser = duration_ns)]
    pub late_start: Option<f64>,
    /// Every clock is this many parts in a million fast or slow, and each end of a link has its own
    #[arg(long, value_name = "N", value_parser = up_to(MOST_PPM), allow_negative_numbers = true)]
    pub ppm: Option<f64>,
    /// The links carry only what 8B/10B coding leaves: 80 % of the line rate
    #[arg(long = "8b10b")]
    pub is_8b10b: bool,
}

/// Enters what the bridges counted, if the links had `faults`.
pub(crate) fn enter_counts(faults: &mut Option<kerf_reports::Faults>, counts: LinkCounts) {
    if let Some(faults) = faults {
        (faults.errors, faults.replays, faults.drops) = (counts.errors, counts.replays, counts.drops);
    }
}

fn up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from 0 to {most}"))
    }
}

impl FaultOptions {
    pub(crate) fn for_model(&self) -> Faults {
        let mut faults = Faults::default();
        (faults.bit_errors, faults.error_burst) = (self.bit_errors, self.error_burst);
        (faults.beat_loss, faults.ppm) = (self.beat_loss, self.ppm);
        (faults.drop_every_ns, faults.drop_for_ns) = (self.drop_every, self.drop_for);
        (faults.late_start_ns, faults.is_8b10b) = (self.late_start, self.is_8b10b);
        faults
    }

    pub(crate) fn for_report(&self) -> Option<kerf_reports::Faults> {
        let (rate, time) = (|rate: f64| format!("{rate:e}"), |ns: f64| format!("{}us", ns / 1000.0));
        let values = [
            ("bit-errors", self.bit_errors.map(rate)),
            ("error-burst", self.error_burst.map(|bits| bits.to_string())),
            ("beat-loss", self.beat_loss.map(rate)),
            ("drop-every", self.drop_every.map(time)),
            ("drop-for", self.drop_for.map(time)),
            ("late-start", self.late_start.map(time)),
            ("ppm", self.ppm.map(|ppm| ppm.to_string())),
        ];
        let flags = values.into_iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)));
        let flags = flags.chain(self.is_8b10b.then(|| "--8b10b".to_owned()));
        let flags = flags.reduce(|all, flag| format!("{all} {flag}"))?;
        Some(kerf_reports::Faults { flags, errors: 0, replays: 0, drops: 0 })
    }
}
