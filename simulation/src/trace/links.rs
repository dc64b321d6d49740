//! What the bridges made of their links' faults.

/// The bridges' counters at the end of a run with faults, summed over both ends of every link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkCounts {
    /// Frames that were spoilt or overdue.
    pub errors: u64,
    /// Times that a bridge went back to send frames again.
    pub replays: u64,
    /// Times that an end saw its channel drop.
    pub drops: u64,
}

/// What each `kerf_status_poller` printed.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinkLog {
    pub counts: LinkCounts,
    /// Why links did not come up, each on a new, indented line.
    pub refusals: String,
}

impl LinkLog {
    /// Takes in `line` if it is a poller's, and says whether it was.
    pub fn take(&mut self, line: &str) -> bool {
        if let Some(refusal) = line.strip_prefix("kerf: link ") {
            self.refusals += &format!("\n  link {refusal}");
            return true;
        }
        let Some((name, count)) = line.strip_prefix("kerf-count ").and_then(|rest| rest.split_once(' '))
        else {
            return false;
        };
        let counter = match name {
            "errors" => &mut self.counts.errors,
            "replays" => &mut self.counts.replays,
            _ => &mut self.counts.drops,
        };
        *counter += count.trim().parse().unwrap_or(0);
        true
    }
}
