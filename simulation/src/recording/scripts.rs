//! Makes the files that the stand-ins play into each pipe, and hold each pipe against, from the recorded channels.
//!
//! A played word does not wait for a round trip as a real one would, so it could come before its cause. Blocks do not mind
//! that, but the bench does: it changes memories and arguments with each start. So a word waits for the start that came
//! before it in the recording. And those words that can begin or end a call wait until the FPGA has given all that it had
//! given by then.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use super::events::{Event, NEVER, events};
use crate::ports::cuts::{Content, Cuts, Load, Manner, Moment};
use crate::ports::keys::cut_key;
use crate::trace::Trace;

/// The cycle of a word that must come, but that no other waits for.
const WHENEVER: u64 = NEVER - 1;

pub(super) struct Scripts<'a> {
    pub cuts: &'a Cuts,
    /// That of the recording, and the log of its run.
    pub folder: &'a Path,
    pub trace: &'a Trace,
    /// Whether the bench of this FPGA gives the starts, and whether each waits for the done before it.
    pub has_starts: bool,
    pub is_serial: bool,
}

/// How many words a pipe must give, and how many more were on their way when the recording ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    pub words: u64,
    pub optional: u64,
}

impl Scripts<'_> {
    /// Tells `visit` each word of a pipe with `load`. Its `offered` is when the pipe gets it.
    fn each(&self, load: &Load, mut visit: impl FnMut(Event) -> Result<()>) -> Result<()> {
        let mut counted = match load.content {
            Content::Mark { stream } => Some(events(self.folder, stream)?.peekable()),
            _ => None,
        };
        let mut count = 0u32;
        let mut give = |index: usize, event: Event| match &load.content {
            Content::Word { turns } if turns[index % turns.len()] => visit(event),
            Content::Word { .. } => Ok(()),
            Content::Token => visit(event.carrying(0)),
            Content::Mark { .. } => {
                let is_before =
                    |word: &Result<Event>| word.as_ref().map_or(true, |word| word.taken <= event.offered);
                while let Some(word) = counted.as_mut().and_then(|words| words.next_if(is_before)) {
                    count = word.map(|_| count.wrapping_add(1))?;
                }
                visit(event.carrying(count.into()))
            }
        };
        let mut next =
            Event { starts: 0, offered: 0, taken: NEVER, word: String::new(), unknown: String::new() };
        for (index, event) in events(self.folder, load.channel)?.enumerate() {
            let event = event?;
            match load.moment {
                Moment::Offered => give(index, event)?,
                _ if event.taken == NEVER => {}
                Moment::Taken => give(index, Event { offered: event.taken, ..event })?,
                Moment::Ready => {
                    give(index, Event { taken: event.taken, ..next.clone() })?;
                    (next.starts, next.offered) = (event.starts, event.taken + 1);
                }
            }
        }
        let is_ready = self.trace.count(&(cut_key(load.channel) + "_ready")) > 0;
        if load.moment == Moment::Ready && is_ready { give(0, next) } else { Ok(()) }
    }

    /// Writes the file of a `kerf_bench_cut_player` to `path`.
    pub fn play(&self, load: &Load, path: &Path) -> Result<()> {
        let is_data = matches!(self.cuts.channels[load.channel].manner, Manner::Stream | Manner::Buffer(_));
        let is_data = is_data && matches!(load.content, Content::Word { .. });
        let mut file = BufWriter::new(File::create(path)?);
        let mut write = |event: &Event, waits: bool| {
            let starts = if self.has_starts { event.starts } else { 0 };
            let horizon = if waits || !is_data { event.offered } else { 0 };
            writeln!(file, "{starts} {horizon} {} {}", event.word, event.unknown)
        };
        // A word is written once the next shows whether it is the last of its call.
        let mut held: Option<(Event, bool)> = None;
        self.each(load, |event| {
            let is_first =
                held.as_ref().is_none_or(|(last, _)| self.is_serial && last.starts != event.starts);
            held.replace((event, is_first))
                .map_or(Ok(()), |(last, was_first)| write(&last, was_first || is_first))
        })?;
        held.map_or(Ok(()), |(last, _)| write(&last, true))?;
        file.flush()
    }

    /// Writes the file of a `kerf_bench_cut_checker` to `path`.
    pub fn expect(&self, load: &Load, path: &Path) -> Result<Expected> {
        let (mut file, mut expected) = (BufWriter::new(File::create(path)?), Expected::default());
        self.each(load, |event| {
            if event.taken > self.trace.last_cycle {
                expected.optional += 1;
                return Ok(());
            }
            expected.words += 1;
            // A fence may wait for room that the unsplit design did not need.
            let due = if matches!(load.content, Content::Word { .. }) { event.taken } else { WHENEVER };
            writeln!(file, "{due} {} {}", event.word, event.unknown)
        })?;
        file.flush().map(|()| expected)
    }
}
