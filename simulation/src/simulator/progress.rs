//! How far a run has come, in words.

use std::time::{Duration, Instant};

use crate::testbench::plusargs::LASTS;

/// No time is foretold before a run has gone on for this long.
const SETTLING: Duration = Duration::from_secs(2);

pub(crate) struct Meter<'a> {
    name: &'a str,
    begun: Instant,
    /// The cycles that it should take, and those that it can take at most.
    expected: Option<u64>,
    most: Option<u64>,
}

fn thousands(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", thousands(count / 1000), count % 1000) }
}

impl<'a> Meter<'a> {
    /// One for the run of `name` that begins now, with `arguments`.
    pub fn new(name: &'a str, arguments: &[String]) -> Self {
        let find = |prefix| arguments.iter().find_map(|argument| argument.strip_prefix(prefix)?.parse().ok());
        Self {
            name,
            begun: Instant::now(),
            expected: find(LASTS),
            most: find("+most=").filter(|&most| most < u64::MAX >> 1),
        }
    }

    pub fn line(&self, cycle: u64) -> String {
        self.line_after(cycle, self.begun.elapsed())
    }

    fn line_after(&self, cycle: u64, elapsed: Duration) -> String {
        let head = format!("Simulating {}: {}", self.name, thousands(cycle));
        let expected = self
            .expected
            .filter(|&expected| expected > cycle && self.most.is_none_or(|most| expected < most));
        let Some((total, bound)) =
            expected.map(|total| (total, "about")).or(self.most.map(|most| (most, "at most")))
        else {
            return head + " cycles";
        };
        let seconds = elapsed.as_secs_f64() * total.saturating_sub(cycle) as f64 / cycle.max(1) as f64;
        let left = match seconds.ceil() as u64 {
            _ if elapsed < SETTLING || cycle == 0 => String::new(),
            seconds @ ..100 => format!(", {bound} {seconds} s left"),
            seconds => format!(", {bound} {} min left", seconds.div_ceil(60)),
        };
        format!("{head} of {bound} {} cycles{left}", thousands(total))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_falls_back_on_the_limit_and_then_on_the_count() {
        let line = |arguments: &[&str], cycle| {
            let arguments = Vec::from_iter(arguments.iter().map(|&argument| argument.to_owned()));
            Meter::new("it", &arguments).line_after(cycle, Duration::from_secs(10))
        };
        let both = ["+lasts=4000", "+most=65000"];
        assert_eq!(line(&both, 1000), "Simulating it: 1,000 of about 4,000 cycles, about 30 s left");
        assert_eq!(line(&both, 5000), "Simulating it: 5,000 of at most 65,000 cycles, at most 2 min left");
        assert_eq!(line(&[], 5000), "Simulating it: 5,000 cycles");
    }
}
