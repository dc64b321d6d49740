//! How many words each channel carries.

use kerf_netlist::{Banks, Channel, ChannelId, Design, Kind, PerChannel};
use kerf_timing::{Flow, Measured};

use crate::problem::is_data;

/// The rate taken for a start or a done when nothing is known.
const CALL_RATE: f64 = 1.0 / 32.0;

/// Data is nearly idle if the busiest channel has this many times its words.
const THIN: u64 = 32;
/// A single start shows that a channel is in regular use only if it brings this many words.
const FEW_WORDS: u64 = 16;

/// What a rate rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The words counted in the unsplit run.
    Measured,
    /// A bound from the HLS reports: no block moves more words for a start than it takes cycles.
    Report,
    /// A word in every cycle.
    Bound,
}

impl Basis {
    /// As `report.json` has it.
    pub fn name(self) -> &'static str {
        ["measured", "report", "bound"][self as usize]
    }
}

/// One channel's words a cycle.
#[derive(Clone, Copy, Debug)]
struct Rate {
    /// What it is sized and priced for, and what that rests on.
    mean: f64,
    basis: Basis,
    peak: f64,
    /// What a run showed.
    seen: Option<f64>,
}

/// The rate of each channel.
#[derive(Debug)]
pub struct Traffic(PerChannel<Rate>);

impl Traffic {
    /// As `measured`, and else by bounds.
    pub fn new(design: &Design, measured: Option<Measured>) -> Self {
        let flows = measured.iter().flat_map(|measured| measured.flows.values());
        let most_words = flows.map(|flow| flow.words).max().unwrap_or(0);
        let rates = design.dataflow.channels.iter_enumerated().map(|(id, channel)| {
            let (mean, basis) = bound(design, channel);
            let unmeasured = Rate { mean, basis, peak: 1.0, seen: None };
            let Some(measured) = measured else { return unmeasured };
            let Some(flow) = measured.flows.get(&channel.name) else { return unmeasured };
            let seen = (flow.rate * rows(channel) as f64).min(1.0);
            if is_nearly_idle(channel, flow, most_words, measured.starts) {
                return Rate { mean: mean.max(seen), seen: Some(seen), ..unmeasured };
            }
            let model = measured.model.filter(|_| channel.kind == Kind::Stream);
            let peak = model.and_then(|model| model.peak_rate(id)).map_or(1.0, |peak| peak.max(seen));
            Rate { mean: seen, basis: Basis::Measured, peak, seen: Some(seen) }
        });
        Self(rates.collect())
    }

    /// Takes `rate` as the bound for `channel`.
    pub fn assume(&mut self, channel: ChannelId, rate: f64) {
        self.0[channel] = Rate { mean: rate, basis: Basis::Bound, peak: 1.0, seen: None };
    }

    /// Takes for `channel` what `other` knows of its own channel `inner`.
    pub fn adopt(&mut self, channel: ChannelId, other: &Self, inner: ChannelId) {
        self.0[channel] = other.0[inner];
    }

    pub(crate) fn peak(&self, channel: ChannelId) -> f64 {
        self.0[channel].peak
    }

    /// The words a cycle that `channel` is sized and priced for.
    pub fn rate(&self, channel: ChannelId) -> f64 {
        self.0[channel].mean
    }

    /// What that rests on.
    pub fn basis(&self, channel: ChannelId) -> Basis {
        self.0[channel].basis
    }

    /// The rate that is known for sure: a mere bound overloads no link.
    pub fn certain_rate(&self, channel: ChannelId) -> f64 {
        self.0[channel].seen.unwrap_or(0.0)
    }

    /// The rate by which it gets its share of a link. An idle channel that wakes takes what the others leave.
    pub fn share_rate(&self, channel: ChannelId) -> f64 {
        self.0[channel].seen.unwrap_or(self.0[channel].mean)
    }
}

/// The words in each of the things that are counted on `channel`. At a ping-pong buffer those are banks.
fn rows(channel: &Channel) -> u64 {
    channel.end.banks.as_ref().map_or(1, Banks::rows)
}

/// The most that `channel` can carry, as far as that is known without a run.
fn bound(design: &Design, channel: &Channel) -> (f64, Basis) {
    let latencies = [channel.from, channel.to].into_iter().filter_map(|block| design.costs[block].latency);
    let words = match channel.kind {
        Kind::Stream => latencies.min().map(|cycles| cycles.max(1)),
        _ => Some(rows(channel)),
    };
    let reported =
        words.zip(design.target.interval).map(|(words, interval)| words as f64 / interval.max(1) as f64);
    match (channel.kind, reported) {
        _ if channel.kind == Kind::Status || channel.is_sticky() => (0.0, Basis::Bound),
        (_, Some(rate)) if rate < 1.0 => (rate, Basis::Report),
        _ if is_data(channel) => (1.0, Basis::Bound),
        _ => (CALL_RATE, Basis::Bound),
    }
}

/// Whether `flow` is too thin to say what other stimulus would bring. The same number of words for every start is
/// the design's own doing, however small it is.
fn is_nearly_idle(channel: &Channel, flow: &Flow, most_words: u64, starts: u64) -> bool {
    let is_regular = flow.words.is_multiple_of(starts) && (starts > 1 || flow.words >= FEW_WORDS);
    let is_thin = channel.kind == Kind::Stream && is_data(channel) && THIN * flow.words <= most_words;
    flow.words == 0 || is_thin && !is_regular
}
