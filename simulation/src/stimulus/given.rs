//! What the user gives under `ports:`, as the words of each field of the test bench.

use std::path::Path;

use kerf_constraints::PortStimulus;
use num_bigint::BigUint;

use super::Inputs;
use super::data::layout::{Layout, Origin};
use super::data::number::Number;
use super::data::{Data, Target};
use crate::error::Error;
use crate::ports::keys::field_key;
use crate::ports::sidebands::Sideband;
use crate::ports::types::{Stated, parts_of};
use crate::ports::{Bench, Bits, Purpose, Stream};

#[derive(Clone)]
struct Field {
    key: String,
    width: usize,
    sideband: Option<Sideband>,
}

/// What a name under `ports:` means: a stream, one port of it, or a scalar.
pub(super) struct Input<'a> {
    pub name: &'a str,
    stream: Option<&'a str>,
    /// The lowest first.
    fields: Vec<Field>,
    /// The sidebands that follow from a file of data.
    followers: Vec<Field>,
    stated: Option<Stated>,
    /// False for one port of a stream.
    is_whole: bool,
}

pub(super) fn inputs(bench: &Bench) -> Vec<Input<'_>> {
    let mut known: Vec<_> =
        bench.all(Purpose::Input).flat_map(|(_, stream)| of_stream(bench, stream)).collect();
    known.extend(bench.settings().map(|setting| Input {
        name: setting.name,
        stream: None,
        fields: vec![Field { key: setting.key, width: setting.width, sideband: None }],
        followers: Vec::new(),
        stated: bench.stated([setting.name]),
        is_whole: true,
    }));
    known
}

fn of_stream<'a>(bench: &'a Bench, stream: &'a Stream) -> Vec<Input<'a>> {
    let field = |&bits: &Bits| Field {
        key: field_key(bits),
        width: bits.width,
        sideband: bench.sideband(stream, bits),
    };
    let fields: Vec<_> = stream.payload.iter().map(field).collect();
    let sidebands = || fields.iter().filter(|field| field.sideband.is_some()).cloned();
    let mut all = vec![Input {
        name: &stream.name,
        stream: Some(&stream.name),
        fields: fields.clone(),
        followers: sidebands().collect(),
        stated: bench.stated_for(stream),
        is_whole: true,
    }];
    for (bits, own) in stream.payload.iter().zip(&fields) {
        let (name, is_data) = (&*bench.ports[bits.port].name, own.sideband.is_none());
        all.push(Input {
            name,
            stream: Some(&stream.name),
            fields: vec![Field { sideband: None, ..own.clone() }],
            followers: sidebands()
                .filter(|field| is_data && field.sideband != Some(Sideband::Other))
                .collect(),
            stated: bench.stated_for(stream).filter(|_| is_data),
            is_whole: false,
        });
    }
    all
}

/// The input called `name`, or the parts into which an HLS tool has divided the argument of that name.
pub(super) fn named<'a>(known: &'a [Input<'a>], name: &str) -> Vec<&'a Input<'a>> {
    if let Some(input) = known.iter().find(|input| input.name == name) {
        return vec![input];
    }
    let whole: Vec<_> = known.iter().filter(|input| input.is_whole).collect();
    let parts: Vec<_> =
        parts_of(name, whole.iter().map(|input| input.name)).into_iter().map(|part| whole[part]).collect();
    let are_alike = parts.iter().all(|part| part.data_width() == parts[0].data_width());
    if are_alike { parts } else { Vec::new() }
}

impl Input<'_> {
    fn width(&self) -> usize {
        self.fields.iter().map(|field| field.width).sum()
    }

    fn data(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.sideband.is_none())
    }

    fn data_width(&self) -> usize {
        self.data().map(|field| field.width).sum()
    }

    /// Whether the bits in `data` are meant for its sidebands too: some reach beyond its data, or that is not lowest.
    fn has_sidebands_in(&self, data: &Data) -> bool {
        let is_wider = |number: &Number| number.to_word(self.data_width()).is_err();
        let is_data_lowest = self.fields.is_sorted_by_key(|field| field.sideband.is_some());
        data.form.is_none() && (!is_data_lowest || data.numbers.iter().any(is_wider))
    }
}

/// The word for a user's `value`. A whole number is the word's bits, and any other is a value of the port's type.
pub(super) fn constant(name: &str, value: &str, width: usize, layout: Layout) -> Result<BigUint, Error> {
    let word = match Number::parse(value) {
        Some(number @ Number::Real(_)) => layout.encode(&number),
        Some(number) if layout.origin == Origin::User => layout.encode(&number),
        Some(number) => number.to_word(width),
        None => Err(format!("`{value}` is not a number")),
    };
    let help = "write a whole number such as 31, -1 or 0x1f, or give a fraction its `type:`";
    word.map_err(|cause| Error::stimulus(format!("the value for {name}: {cause}"), help))
}

/// Where the frames end among `count` words, of which each takes `numbers` of `data`. A row of one word is no frame.
pub(super) fn frame_ends(data: &Data, count: usize, numbers: usize) -> Vec<usize> {
    let are_whole = data.form.is_some() && data.row_ends.iter().all(|end| end.is_multiple_of(numbers));
    match are_whole && data.row_ends.len() < data.numbers.len() / numbers {
        true => {
            data.row_ends.iter().map(|end| end / numbers).filter(|&end| end < count).chain([count]).collect()
        }
        false => vec![count],
    }
}

impl Inputs {
    /// Takes what `port` gives for `name`. Its words go to the `parts` in turn.
    pub(super) fn add_port(
        &mut self,
        name: &str,
        port: &PortStimulus,
        parts: &[&Input],
        folder: &Path,
    ) -> Result<(), Error> {
        let (first, keys) = (parts[0], port.data());
        if first.width() == 0 && (port.file.is_some() || port.value.is_some()) {
            return Err(Error::stimulus(format!("{name} carries no data"), "give it only `words:`"));
        }
        let layout = || Layout::find(name, first.data_width(), &keys, first.stated);
        let target = Target {
            name,
            widths: &[first.width(), first.data_width()],
            is_memory: false,
            stated: first.stated.map(|stated| stated.kind),
            has_frames_of_two: port.frame.zip(layout().ok()).is_some_and(|(frame, layout)| {
                (frame as usize).checked_mul(layout.lanes * parts.len()) == Some(2)
            }),
        };
        if let Some(data) = Data::read(&keys, folder, target)? {
            return self.add_file(name, port, parts, &data, layout()?);
        }
        for part in parts {
            if let Some(value) = &port.value {
                self.set(&part.fields, &[constant(name, value, part.width(), layout()?)?]);
            }
            self.bound(part, port.words);
        }
        Ok(())
    }

    fn add_file(
        &mut self,
        name: &str,
        port: &PortStimulus,
        parts: &[&Input],
        data: &Data,
        layout: Layout,
    ) -> Result<(), Error> {
        let has_sidebands = parts[0].has_sidebands_in(data);
        let layout = match data.form {
            Some(_) => layout,
            None => Layout::plain(if has_sidebands { parts[0].width() } else { parts[0].data_width() }),
        };
        let words = layout.words(data)?;
        let held = words.len() / parts.len();
        if !words.len().is_multiple_of(parts.len()) {
            let cause = format!(
                "{} makes {} words, and {name} has {} ports",
                data.path.display(),
                words.len(),
                parts.len()
            );
            return Err(Error::stimulus(cause, "give each port as many words"));
        }
        let count = port.words.unwrap_or(held as u64) as usize;
        if count > held {
            let cause = format!("{name} is to get {count} words, but its file holds {held}");
            return Err(Error::stimulus(cause, "lower `words:`, or leave it out"));
        }
        let ends = match port.frame.map(|frame| frame as usize) {
            Some(frame) => (frame..count).step_by(frame).chain([count]).collect(),
            None => frame_ends(data, count, layout.lanes * parts.len()),
        };
        for (place, part) in parts.iter().enumerate() {
            let own: Vec<_> =
                words.iter().skip(place).step_by(parts.len()).take(count.max(1)).cloned().collect();
            if has_sidebands {
                self.set(&part.fields, &own);
            } else {
                self.set(part.data(), &own);
                part.followers.iter().for_each(|field| self.follow(field, &ends));
            }
            self.bound(part, Some(count as u64));
        }
        self.note_data(name, data, layout, ends.len());
        Ok(())
    }

    /// Divides each of `words` among `fields`.
    fn set<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>, words: &[BigUint]) {
        let mut low = 0;
        for Field { key, width, .. } in fields {
            let mask = (BigUint::from(1u8) << width) - 1u8;
            self.fields.insert(
                key.clone(),
                words.iter().map(|word| format!("{:x}", (word >> low) & &mask)).collect(),
            );
            low += width;
        }
    }

    /// Sets the sideband `field` for frames with these `ends`, unless the user has set it.
    fn follow(&mut self, field: &Field, ends: &[usize]) {
        let is_end = |index: usize| index == 0 || ends.binary_search(&index).is_ok();
        let marks = |shift: usize| {
            (0..ends[ends.len() - 1]).map(|index| u8::from(is_end(index + shift)).to_string()).collect()
        };
        self.fields.entry(field.key.clone()).or_insert_with(|| match field.sideband {
            Some(Sideband::First) => marks(0),
            Some(Sideband::Last) => marks(1),
            Some(Sideband::Keep) => vec![format!("{:x}", (BigUint::from(1u8) << field.width) - 1u8)],
            _ => vec!["0".to_owned()],
        });
    }

    /// Offers the stream of `input` no more than `count` words.
    fn bound(&mut self, input: &Input, count: Option<u64>) {
        if let Some((stream, count)) = input.stream.zip(count) {
            let limit = self.limits.entry(stream.to_owned()).or_insert(count);
            *limit = count.min(*limit);
        }
    }
}
