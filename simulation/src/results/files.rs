//! Writes the outputs as the user's own data is written.

use std::io;

use kerf_constraints::{DataKeys, NumberType};
use num_traits::ToPrimitive;

use super::{Outlet, Source, Values, outlets};
use crate::error::Error;
use crate::ports::Bench;
use crate::stimulus::Inputs;
use crate::stimulus::data::layout::Layout;
use crate::stimulus::data::number::Number;
use crate::stimulus::data::{Form, npy};
use crate::trace::Trace;

/// The name and the bytes of a file for each output of `trace`. There are none unless the user has given values.
pub(crate) fn files(bench: &Bench, inputs: &Inputs, trace: &Trace) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut chosen = Vec::new();
    for (name, expected) in &inputs.expected {
        let form = expected.form.as_ref().or(inputs.form.as_ref());
        chosen.extend(
            Outlet::named(bench, inputs, name)
                .zip(form)
                .map(|(outlet, form)| (outlet, expected.layout, form)),
        );
    }
    if let Some(form) = &inputs.form {
        let has_pointers = inputs.pointers(bench).next().is_some();
        for outlet in outlets(bench, inputs) {
            let is_whole_bus = has_pointers && matches!(outlet.source, Source::Bytes(_, None));
            if !is_whole_bus && chosen.iter().all(|other| other.0.name != outlet.name) {
                let layout = Layout::find(
                    outlet.name,
                    outlet.width(bench, None),
                    &DataKeys::default(),
                    outlet.stated,
                )?;
                chosen.push((outlet, layout, form));
            }
        }
    }
    let mut files = Vec::new();
    for (outlet, layout, form) in chosen {
        let mut values = outlet.values(bench, trace, layout);
        let count = values.numbers.len();
        if values.frame_ends.len() < 2 || values.frame_ends.last() != Some(&count) {
            let size = match &outlet.source {
                Source::Streams(_) if inputs.frames > 1 && count.is_multiple_of(inputs.frames) => {
                    count / inputs.frames
                }
                Source::Streams(parts) if parts.len() * layout.lanes > 1 => parts.len() * layout.lanes,
                _ => count,
            };
            values.frame_ends = (size..=count).step_by(size.max(1)).collect();
        }
        let file = match form {
            _ if count == 0 => None,
            Form::Npy { shape } => array(&values, layout.kind, shape)?.map(|bytes| ("npy", bytes)),
            Form::Text { extension, separator } => {
                Some((&**extension, table(&values, layout.kind, *separator)?))
            }
        };
        let stem = kerf_bridges::file_stem(outlet.name);
        files.extend(file.map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes)));
    }
    Ok(files)
}

/// With the `like` shape if that has as many elements, and else a row for each frame. NumPy has no integer of over 64 bits.
fn array(values: &Values, kind: NumberType, like: &[u64]) -> io::Result<Option<Vec<u8>>> {
    let (count, ends) = (values.numbers.len() as u64, &values.frame_ends);
    let is_even = ends.len() > 1 && ends.iter().zip(1..).all(|(&end, number)| end == number * ends[0]);
    let shape = match is_even {
        _ if like.iter().product::<u64>() == count => like.to_vec(),
        true => vec![ends.len() as u64, ends[0] as u64],
        false => vec![count],
    };
    let reals = || values.numbers.iter().map(|number| number.as_ref().map_or(f64::NAN, Number::to_f64));
    let wholes = || values.numbers.iter().flatten().filter_map(Number::whole);
    let is_known = values.numbers.iter().all(Option::is_some);
    Ok(Some(match kind {
        NumberType::Integer { width: 65.., .. } => return Ok(None),
        NumberType::Integer { width: 64, is_signed: false } if is_known => {
            npy::write(&shape, wholes().filter_map(|whole| whole.to_u64()).collect())?
        }
        NumberType::Integer { .. } if is_known => {
            npy::write(&shape, wholes().filter_map(|whole| whole.to_i64()).collect())?
        }
        NumberType::Float { width: ..=32 } => npy::write(&shape, reals().map(|real| real as f32).collect())?,
        _ => npy::write(&shape, reals().collect())?,
    }))
}

/// A row for each frame or, if there is only one, for each number.
fn table(values: &Values, kind: NumberType, separator: u8) -> io::Result<Vec<u8>> {
    let text = |number: &Option<Number>| match (number, kind) {
        (None, _) => "nan".to_owned(),
        (Some(number), NumberType::Float { width: ..=32 }) => format!("{:?}", number.to_f64() as f32),
        (Some(number), _) => number.to_string(),
    };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    let ends = if values.frame_ends.len() > 1 {
        values.frame_ends.clone()
    } else {
        (1..=values.numbers.len()).collect()
    };
    let mut start = 0;
    for end in ends {
        writer.write_record(values.numbers[start..end].iter().map(text))?;
        start = end;
    }
    writer.into_inner().map_err(|error| error.into_error())
}
