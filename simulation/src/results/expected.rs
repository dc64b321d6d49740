//! The values that the user expects at an output, held against those of the unsplit design.

use std::path::Path;

use kerf_constraints::{Diagnostic, Expectation, NumberType};
use serde::{Deserialize, Serialize};

use super::{Outlet, outlets};
use crate::error::Error;
use crate::ports::Bench;
use crate::stimulus::data::layout::{Layout, Origin};
use crate::stimulus::data::number::Number;
use crate::stimulus::data::{Data, Form, Target};
use crate::stimulus::{Inputs, unknown};
use crate::trace::Trace;

/// C++ prints six digits, so by default a fraction may differ by this share of itself.
const PRINTED: f64 = 1e-5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expected {
    pub(super) layout: Layout,
    pub(super) form: Option<Form>,
    /// As [`Number`] prints them. There are none if the user has only named the output's type.
    values: Vec<String>,
    /// The absolute and the relative one, if the user has set either.
    tolerances: Option<(f64, f64)>,
}

impl Expected {
    /// Reads what `given` says of the output `name`.
    pub fn read(
        bench: &Bench,
        inputs: &Inputs,
        name: &str,
        given: &Expectation,
        folder: &Path,
    ) -> Result<Self, Error> {
        let names = || outlets(bench, inputs).iter().map(|outlet| outlet.name).collect();
        let outlet = Outlet::named(bench, inputs, name)
            .ok_or_else(|| unknown(name, "output stream or memory", names()))?;
        let keys = given.data();
        let width = outlet.width(bench, keys.kind);
        let layout = Layout::find(name, width, &keys, outlet.stated)?;
        let stated = outlet.stated.map(|stated| stated.kind);
        let data = Data::read(&keys, folder, Target { name, widths: &[width], stated, ..Target::default() })?
            .unwrap_or_default();
        let values = match data.form {
            Some(_) if layout.origin != Origin::Unknown => {
                data.numbers.iter().map(Number::to_string).collect()
            }
            // Without a type, only what would make a word can be meant.
            Some(_) => layout.words(&data).map(|_| data.numbers.iter().map(Number::to_string).collect())?,
            None => {
                let words = Layout::plain(width).words(&data)?;
                let numbers = words.iter().flat_map(|word| layout.decode(|at| Some(word.bit(at as u64))));
                numbers.flatten().map(|number| number.to_string()).collect()
            }
        };
        let [absolute, relative] =
            [given.tolerance, given.relative_tolerance].map(|given| given.map(|given| given.0));
        let is_set = absolute.or(relative).is_some() || data.form.is_none();
        let tolerances = is_set.then(|| (absolute.unwrap_or(0.0), relative.unwrap_or(0.0)));
        Ok(Self { layout, form: data.form, values, tolerances })
    }

    /// How far `found` is from `wanted`, and whether that is near enough.
    fn distance(&self, wanted: &Number, found: &Number) -> (f64, bool) {
        let kind = self.layout.kind;
        let word = wanted.to_word(kind.width());
        let wanted = match (wanted, word) {
            (Number::Bits(_), Ok(word)) => Number::decode(&word, kind),
            // A word of no stated type is negative where the user expects that.
            (_, Ok(_)) if self.layout.origin == Origin::Unknown && wanted.to_f64() < 0.0 => {
                let signed = NumberType::Integer { width: kind.width() as u32, is_signed: true };
                let found =
                    found.to_word(kind.width()).map_or(found.clone(), |word| Number::decode(&word, signed));
                return self.judge(wanted, &found);
            }
            _ => wanted.clone(),
        };
        self.judge(&wanted, found)
    }

    fn judge(&self, wanted: &Number, found: &Number) -> (f64, bool) {
        let (a, b) = (wanted.to_f64(), found.to_f64());
        let error = match wanted.whole().zip(found.whole()) {
            Some((wanted, found)) => Number::Whole(wanted - found).to_f64().abs(),
            None if a == b || a.is_nan() && b.is_nan() => 0.0,
            None => (a - b).abs(),
        };
        let is_near = match (self.tolerances, self.layout.kind) {
            (Some((absolute, relative)), _) => error <= absolute + relative * a.abs(),
            (None, NumberType::Integer { .. }) => false,
            (None, NumberType::Float { .. }) => {
                error <= PRINTED * a.abs()
                    || wanted.encode(self.layout.kind) == found.encode(self.layout.kind)
            }
            (None, NumberType::Fixed { width, whole, .. }) => {
                error <= (PRINTED * a.abs()).max(2f64.powi(whole - width as i32 - 1))
            }
        };
        (error, error == 0.0 || error.is_finite() && is_near)
    }

    /// The largest error among the numbers `found` at `name`, or how they are not as expected.
    fn check(&self, name: &str, found: &[Option<Number>]) -> Result<f64, String> {
        let (mut largest, mut wrong, mut first) = (0f64, 0, None);
        for (index, (text, found)) in self.values.iter().zip(found).enumerate() {
            let pair = Number::parse(text).zip(found.as_ref());
            let (error, is_near) = pair.map_or((0.0, false), |(wanted, found)| self.distance(&wanted, found));
            largest = largest.max(error);
            if !is_near {
                wrong += 1;
                let found = || found.as_ref().map_or("unknown".to_owned(), Number::to_string);
                first.get_or_insert_with(|| format!("value {index} is {}, and {text} is expected", found()));
            }
        }
        let (count, wanted) = (found.len(), self.values.len());
        let miscount =
            (count != wanted).then(|| format!("{name} gave {count} values, and {wanted} are expected"));
        let differences = first.map(|first| {
            let kind = self.layout.describe();
            format!("{wrong} values of {name} are not as expected, by up to {largest:.3e}: {first} (read as {kind})")
        });
        let faults: Vec<_> = miscount.into_iter().chain(differences).collect();
        if faults.is_empty() { Ok(largest) } else { Err(faults.join("\n")) }
    }
}

/// A note for each output of `trace` that is as the user expects, and how the others are not.
pub(crate) fn check(bench: &Bench, inputs: &Inputs, trace: &Trace) -> (Vec<Diagnostic>, Option<String>) {
    let (mut notes, mut faults) = (Vec::new(), Vec::new());
    for (name, expected) in inputs.expected.iter().filter(|(_, expected)| !expected.values.is_empty()) {
        let found = Outlet::named(bench, inputs, name)
            .map(|outlet| outlet.values(bench, trace, expected.layout).numbers);
        match expected.check(name, &found.unwrap_or_default()) {
            Ok(largest) => {
                let how = if largest == 0.0 { "exactly".to_owned() } else { format!("within {largest:.3e}") };
                let message =
                    format!("all {} values of {name} are as expected, {how}", expected.values.len());
                notes.push(
                    Diagnostic::note(
                        "as-expected",
                        message,
                        "`tolerance:` under `expect:` sets how far they may differ",
                    )
                    .about(name),
                );
            }
            Err(fault) => faults.push(fault),
        }
    }
    (notes, (!faults.is_empty()).then(|| faults.join("\n")))
}
