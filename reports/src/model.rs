//! What a report says of the timing model.

use crate::report::Report;

impl Report {
    /// By how much the model's cycles for the split exceed those of RTL, as a share of those.
    pub fn model_error(&self) -> Option<f64> {
        let split = Some(self.simulation.split).filter(|_| self.simulation.engine == crate::Checker::Rtl)?;
        Some(split.predicted_cycles? as f64 / split.cycles.filter(|&cycles| cycles > 0)? as f64 - 1.0)
    }

    /// Sentences on the model's error and on the bottleneck.
    pub(crate) fn model_notes(&self) -> Vec<String> {
        if self.exact.is_some() {
            return Vec::new();
        }
        let is_estimate = self.simulation.model.as_deref() == Some("estimate");
        let what = if is_estimate { "The model had no trace, and its estimate" } else { "The model" };
        let faults = if self.simulation.faults.is_some() { " It knows nothing of faults." } else { "" };
        let error = self
            .model_error()
            .map(|error| format!("{what} is off by {:+.2} % in cycles.{faults}", 100.0 * error));
        let found = self.timeline.iter().flat_map(|timeline| &timeline.bottleneck);
        error
            .into_iter()
            .chain(found.map(|found| format!("{} {}", found.explanation, found.remedy)))
            .collect()
    }
}
