//! What agreement with an unsplit run is worth.

use std::ops::Range;

use crate::ports::keys::{stream_key, tap_key};
use crate::ports::outputs::{Output, data_bits, outputs};
use crate::ports::{Bench, Purpose};
use crate::testbench::INPUT_WORDS;
use crate::trace::{Trace, UNKNOWN, bit};

/// An output that repeats its input may pass over this many words in a row, as one of several lanes does.
const MOST_SKIPPED: usize = 7;

/// The words that left by one port, or were written to one memory.
pub(crate) struct Given<'a> {
    pub name: &'a str,
    pub words: Vec<&'a [u8]>,
    /// The bits that are data.
    data: Range<usize>,
    /// All its bits, sidebands included.
    width: usize,
    pub is_level: bool,
}

/// Every output that carries data. A memory or a slave counts only if it was given any.
pub(crate) fn given<'a>(bench: &'a Bench, trace: &'a Trace) -> Vec<Given<'a>> {
    let counts =
        |output: &Output| output.width > 0 && !(output.is_read_back && trace.words(&output.key).len() == 0);
    let ports = outputs(bench).filter(counts).map(|output| Given {
        name: output.name,
        words: trace.words(&output.key).iter().collect(),
        width: if output.is_read_back { output.data.len() } else { output.width },
        data: output.data,
        is_level: output.is_level,
    });
    let scoreboards = bench.scoreboards().into_iter().enumerate().map(|(index, scoreboard)| Given {
        name: scoreboard.name,
        words: scoreboard.writes(trace).into_iter().map(|(_, write)| write).collect(),
        data: 0..bench.memories.get(index).map_or(8 * scoreboard.bytes, |memory| memory.width),
        width: 8 * scoreboard.bytes,
        is_level: false,
    });
    ports.chain(scoreboards.filter(|scoreboard| !scoreboard.words.is_empty())).collect()
}

impl Given<'_> {
    pub fn known(&self) -> impl Iterator<Item = &[u8]> {
        self.words.iter().copied().filter(|word| self.data.clone().any(|index| bit(word, index).is_some()))
    }

    fn has(&self, index: usize, value: bool) -> bool {
        self.words.iter().any(|word| bit(word, index) == Some(value))
    }

    pub fn varies(&self) -> bool {
        self.data.clone().any(|index| self.has(index, false) && self.has(index, true))
    }

    /// Whether its words are those of `input`, whose bits `data` are data, in their order. Zeros may come first.
    fn repeats(&self, input: &[&[u8]], data: &Range<usize>) -> bool {
        let is_same = |word: &[u8], taken: &[u8]| {
            self.data.clone().zip(data.clone()).all(|(own, other)| bit(word, own) == bit(taken, other))
        };
        let is_zero = |word: &&[u8]| self.data.clone().all(|index| bit(word, index) != Some(true));
        let mut wider = self.data.clone().skip(data.len());
        if wider.any(|index| self.has(index, false) && self.has(index, true)) {
            return false;
        }
        // Narrow words would be found among a few by chance.
        let reach = if self.data.len().min(data.len()) < 8 { 0 } else { MOST_SKIPPED };
        let mut next = input
            .iter()
            .take_while(|taken| data.clone().all(|index| bit(taken, index) == Some(false)))
            .count();
        for word in self.words.iter().copied().skip_while(is_zero) {
            match input[next..].iter().take(1 + reach).position(|taken| is_same(word, taken)) {
                Some(skipped) => next += 1 + skipped,
                None => return next + reach >= INPUT_WORDS,
            }
        }
        true
    }
}

/// How many words of `trace` have a known bit. Levels count only in a design that has no other outputs, and a sideband
/// with a handshake of its own does not count.
pub(crate) fn known_words(bench: &Bench, trace: &Trace) -> u64 {
    let mut all = given(bench, trace);
    all.retain(|output| !bench.is_side_stream(output.name));
    let only_levels = all.iter().all(|output| output.is_level) && bench.scoreboards().is_empty();
    all.iter()
        .filter(|output| output.is_level == only_levels)
        .map(|output| output.known().count() as u64)
        .sum()
}

/// The same for the words before `cycle`, unless the design has only levels.
pub(crate) fn known_words_before(bench: &Bench, trace: &Trace, cycle: u64) -> Option<u64> {
    let mut early = trace.clone();
    for words in early.outputs.values_mut() {
        let count = words.cycles.partition_point(|&at| at < cycle);
        words.retain(|index, _| index < count);
    }
    given(bench, trace).iter().any(|output| !output.is_level).then(|| known_words(bench, &early))
}

/// The cycles in which `trace` gave a word or a done, or wrote to a memory, in order.
pub(crate) fn result_cycles(bench: &Bench, trace: &Trace) -> Vec<u64> {
    let words = outputs(bench)
        .filter(|output| !output.is_level)
        .flat_map(|output| trace.words(&output.key).cycles.clone());
    let writes = bench
        .scoreboards()
        .into_iter()
        .flat_map(|scoreboard| scoreboard.writes(trace).into_iter().map(|write| write.0).collect::<Vec<_>>());
    let mut cycles: Vec<_> = words.chain(writes).collect();
    cycles.sort_unstable();
    cycles.dedup();
    cycles
}

/// The share of the output bits of `trace` that are unknown, and so not compared.
pub(crate) fn masked_share(bench: &Bench, trace: &Trace) -> f64 {
    let (mut unknown, mut bits) = (0, 0);
    for output in given(bench, trace) {
        let digits = output.words.iter().copied().flatten();
        unknown += digits.map(|digit| u64::from((digit & UNKNOWN).count_ones())).sum::<u64>();
        bits += (output.words.len() * output.width) as u64;
    }
    unknown.min(bits) as f64 / bits.max(1) as f64
}

/// The first words of each input that has data, and the bits of them that are data.
fn inputs<'a>(bench: &Bench, trace: &'a Trace) -> Vec<(Vec<&'a [u8]>, Range<usize>)> {
    let inputs = bench.all(Purpose::Input).filter(|(_, stream)| stream.width() > 0).map(|(index, stream)| {
        (Vec::from_iter(trace.words(&stream_key(index)).iter().take(INPUT_WORDS)), data_bits(bench, stream))
    });
    inputs.collect()
}

/// Whether a tap of the `split` run has words as wide as an input's, in which no input of the `unsplit` run is to be
/// found. The blocks have then worked on those words, even if later ones undo it.
pub(crate) fn carries_work(bench: &Bench, unsplit: &Trace, split: &Trace) -> bool {
    let inputs = inputs(bench, unsplit);
    bench.split.taps.iter().enumerate().any(|(index, tap)| {
        let (width, words) = (tap.bits.len(), split.words(&tap_key(index)).iter().collect());
        let mut cut = Given { name: &tap.probe.channel, words, data: 0..width, width, is_level: false };
        let mut fitting = inputs.iter().filter(|(_, data)| data.len() <= width).peekable();
        cut.varies()
            && fitting.peek().is_some()
            && !fitting.any(|(words, data)| {
                (0..=width - data.len()).any(|first| {
                    cut.data = first..first + data.len();
                    cut.varies() && cut.repeats(words, data)
                })
            })
    })
}

/// Whether every output that changes only repeats an input, so that no block's work shows in it.
pub(crate) fn is_echo(bench: &Bench, trace: &Trace) -> bool {
    let (inputs, outputs) = (inputs(bench, trace), given(bench, trace));
    let mut varying = outputs.iter().filter(|output| !output.is_level && output.varies()).peekable();
    varying.peek().is_some()
        && varying.all(|output| inputs.iter().any(|(words, data)| output.repeats(words, data)))
}

/// Why agreement with `trace` is weak evidence, if it is.
pub(crate) fn weakness(bench: &Bench, trace: &Trace) -> Option<String> {
    let mut all = given(bench, trace);
    all.retain(|output| !output.is_level);
    let silent = all.iter().filter(|output| output.known().next().is_none()).count();
    let silence =
        (2 * silent > all.len()).then(|| format!("{silent} of the {} outputs gave no known word", all.len()));
    monotony(bench, trace).or(silence)
}

/// How the output of `trace` is always the same, if it is.
pub(crate) fn monotony(bench: &Bench, trace: &Trace) -> Option<String> {
    let all = given(bench, trace);
    let is_zero =
        |output: &Given| output.is_level || !output.data.clone().any(|index| output.has(index, true));
    let is_all_zero = all.iter().all(is_zero) && !all.iter().all(|output| output.is_level);
    let what = if is_all_zero { "is all zero" } else { "never changes" };
    (!all.iter().any(Given::varies)).then(|| format!("the output {what}"))
}
