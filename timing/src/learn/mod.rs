//! Works out the schedule of one wire from the trace. `docs/model.md` gives the rules and their reasons.

pub(crate) mod cause;
pub(crate) mod fifo;
pub(crate) mod history;
pub(crate) mod lead;
pub(crate) mod schedule;

use crate::graph::{HandshakeGraph, SINK, SOURCE, Token};
use cause::{Cause, Peek, Window};
use history::{Cursor, History, NEVER, Transfer};
use schedule::{Need, Rule, Schedule, Sign, Writer};

/// Something new that came before a rise, and how many cycles before.
#[derive(Clone, Copy)]
struct Precedent {
    /// Twice the cause's number, and one more for a move. The wire's own last word comes after all those.
    dependency: usize,
    more: u64,
    gap: u64,
    /// Whether it only had to be there in that cycle.
    is_condition: bool,
}

pub(crate) struct Learner<'a> {
    pub histories: &'a [History],
    pub wire: usize,
    /// Whether it rises only when the word can move, which hides for how long it had been willing.
    pub is_strobe: bool,
    causes: Vec<Cause>,
}

/// Whether `wire` is of a handshake inside the design that nothing can stall and that never paused. That is a
/// constant or a free-running source, whose words count only the cycles.
pub(crate) fn is_level(graph: &HandshakeGraph, histories: &[History], wire: usize) -> bool {
    let (handshake, history) = (&graph.handshakes[wire / 2], &histories[wire / 2]);
    let sink = &handshake.sides[SINK];
    let is_unchecked = handshake.ready.is_none() || sink.at_once.is_empty() && sink.later.is_empty();
    let is_free = is_unchecked && handshake.port.is_none() && handshake.channel.is_none();
    handshake.token == Token::Word && is_free && history.is_unbroken()
}

pub(crate) fn learn(graph: &HandshakeGraph, histories: &[History], wire: usize) -> Schedule {
    if wire % 2 == SINK && graph.handshakes[wire / 2].ready.is_none() {
        return Schedule::of(
            Vec::new(),
            [(Rule::default(), 1), (Rule { pause: 1, needs: Vec::new() }, NEVER)],
        );
    }
    if is_level(graph, histories, wire) {
        return Schedule::default();
    }
    let is_strobe = graph.side(wire).at_once.contains(&(wire ^ 1));
    let mut learner = Learner { histories, wire, is_strobe, causes: Vec::new() };
    learner.causes = learner.causes(graph);
    learner.schedule()
}

impl Learner<'_> {
    /// Each word that the wire rose for, with the cycle after the word before.
    pub fn rises(&self) -> impl Iterator<Item = (u64, Transfer)> {
        let (mut own, mut is_over) = (self.histories[self.wire / 2].cursor(), false);
        std::iter::from_fn(move || {
            let found = (own.end, own.next);
            let is_there = !is_over && found.1.offered[self.wire % 2] != NEVER;
            is_over = !own.step();
            is_there.then_some(found)
        })
    }

    /// Calls `visit` for each rise with its precedents, and whether it may have been waiting unseen.
    fn walk(&self, mut visit: impl FnMut(&[Precedent], bool)) {
        let cursor = |handshake: usize| self.histories[handshake].cursor();
        let mut cursors: Vec<[Cursor; 2]> = Vec::from_iter(self.causes.iter().map(|cause| {
            let second = match (cause.peek, cause.window) {
                (Peek::Start(handshake), _) | (_, Some(Window { handshake, .. })) => handshake,
                _ => cause.wire / 2,
            };
            [cursor(cause.wire / 2), cursor(second)]
        }));
        // A start is watched from the one that is needed, which may be long past.
        let mut starts: Vec<_> = self.causes.iter().map(|cause| cursor(cause.wire / 2)).collect();
        let (mut had, mut found) = (vec![0; 2 * self.causes.len()], Vec::new());
        let side = self.wire % 2;
        let mut flight =
            self.causes.iter().find_map(|cause| Some((cursor(cause.wire / 2), cause.window?.beats)));
        for ((end, own), count) in self.rises().zip(1u64..) {
            let rise = own.offered[side];
            let mut has_waited =
                self.is_strobe && own.offered[1 - side] == rise || own.moved == NEVER && side == SINK;
            let is_in_flight = flight.as_mut().is_some_and(|(answers, beats)| {
                answers.seek(rise);
                answers.passed < (count - 1) * *beats
            });
            found.clear();
            let gap = rise + u64::from(end > 0) - end;
            found.push(Precedent { dependency: had.len(), more: 1, gap, is_condition: false });
            for (index, (cause, [near, far])) in self.causes.iter().zip(&mut cursors).enumerate() {
                let mut need = |dependency: usize, count: u64, time: u64, is_condition| {
                    if count > had[dependency] {
                        found.push(Precedent {
                            dependency,
                            more: count - had[dependency],
                            gap: rise - time,
                            is_condition,
                        });
                        had[dependency] = count;
                    }
                };
                near.seek(rise);
                if let Some(Window { open, beats, .. }) = cause.window {
                    far.seek(rise);
                    need(
                        2 * index + 1,
                        near.passed.min((far.passed + 1).saturating_sub(open) * beats),
                        rise,
                        true,
                    );
                } else if let Some(backlog) = cause.backlog.filter(|_| is_in_flight) {
                    need(2 * index + 1, near.passed.saturating_sub(backlog), rise, true);
                } else if let Some(lead) = cause.lead {
                    let most = lead.most(count);
                    while far.passed < most && far.next.moved < (rise + 1).saturating_sub(cause.reach) {
                        far.step();
                    }
                    need(2 * index + 1, far.passed, far.end.saturating_sub(1), false);
                } else if cause.wire != self.wire ^ 1 {
                    let moves = if cause.reach > 1 { &mut *far } else { &mut *near };
                    moves.seek((rise + 1).saturating_sub(cause.reach));
                    need(2 * index + 1, moves.passed, moves.end.saturating_sub(1), false);
                }
                let since = near.next.offered[cause.wire % 2];
                let is_there = |since| since < rise || since == rise && cause.is_at_once;
                if let Peek::Start(_) = cause.peek {
                    far.seek(rise);
                    let start = &mut starts[index];
                    while start.passed < far.passed.min(near.passed) && start.step() {}
                    if is_there(start.next.offered[SOURCE]) {
                        need(2 * index, start.passed + 1, start.next.offered[SOURCE], false);
                    }
                } else if is_there(since) {
                    let is_together = cause.is_at_once && [rise, own.moved].contains(&near.next.moved);
                    let is_edge = cause.peek == Peek::OnEdge && since == rise && rise > end;
                    if is_together || is_edge || cause.peek == Peek::Always {
                        need(2 * index, near.passed + 1, since, cause.is_at_once);
                        has_waited |= since == rise;
                    }
                }
            }
            visit(&found, has_waited);
        }
    }

    fn schedule(&self) -> Schedule {
        let latest = |found: &[Precedent]| {
            found.iter().filter(|one| !one.is_condition).map(|one| one.gap).min().unwrap_or_default()
        };
        // For each dependency, its least gap, and whether any gap of it was the block's own doing.
        let own = 2 * self.causes.len();
        let mut gaps = vec![(NEVER, false); own + 1];
        let mut is_first = true;
        self.walk(|found, has_waited| {
            let latest = latest(found);
            for one in found.iter().skip(usize::from(std::mem::take(&mut is_first))) {
                let (least, is_measured) = gaps[one.dependency];
                gaps[one.dependency] = (least.min(one.gap), is_measured || !has_waited && one.gap == latest);
            }
        });

        let dependencies =
            self.causes.iter().flat_map(|cause| [(cause.wire, Sign::Offer), (cause.wire, Sign::Move)]);
        let (mut writer, mut rule) = (Writer::new(dependencies.collect()), Rule::default());
        self.walk(|found, has_waited| {
            let latest = latest(found);
            let lag = |one: &Precedent| {
                let cause = self.causes.get(one.dependency / 2);
                let reach = cause.map_or(1, |cause| cause.reach);
                let lag = match gaps[one.dependency] {
                    _ if one.is_condition => 0,
                    _ if one.gap == latest && !has_waited => latest,
                    _ if cause.is_some_and(|cause| cause.is_prompt) => 0,
                    (least, true) => least,
                    _ if has_waited && cause.is_some_and(Cause::is_direct_ready) => 0,
                    _ if has_waited || one.dependency == own => reach,
                    _ => latest.max(reach),
                };
                lag.min(one.gap)
            };
            rule.pause = lag(&found[0]);
            rule.needs.clear();
            rule.needs.extend(found[1..].iter().map(|one| Need {
                dependency: one.dependency as u32,
                more: one.more,
                lag: lag(one),
            }));
            writer.push(&rule, 1);
        });
        writer.schedule
    }
}
