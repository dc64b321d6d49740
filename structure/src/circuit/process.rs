//! Makes multiplexers and registers of a process.
//!
//! Each bit gets a multiplexer only for the arms that give it another value than the default arm does. So it gets the same
//! gates whether its process is whole or divided by variables, which Yosys's own `proc` does not promise.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::rtlil::{ANY, Reader, unexpected};
use super::{Bit, Driver, REGISTER, drive};
use crate::Result;

type Ordered<V> = IndexMap<Bit, V, FxBuildHasher>;

/// The value of each bit that has been assigned so far.
#[derive(Default)]
pub(super) struct Values {
    /// By node.
    now: Vec<Bit>,
    /// Each assignment's target, and its value before.
    log: Vec<(Bit, Bit)>,
}

impl Values {
    fn get(&self, target: Bit) -> Bit {
        self.now.get(target.node()).copied().unwrap_or(Bit::OPEN)
    }

    fn set(&mut self, target: Bit, value: Bit) {
        self.now.resize(self.now.len().max(target.node() + 1), Bit::OPEN);
        self.log.push((target, std::mem::replace(&mut self.now[target.node()], value)));
    }

    /// Undoes all but the first `kept` assignments, and returns what they had come to.
    fn undo(&mut self, kept: usize) -> Ordered<Bit> {
        let made = self.log[kept..].iter().map(|&(target, _)| (target, self.get(target))).collect();
        self.log.drain(kept..).rev().for_each(|(target, before)| self.now[target.node()] = before);
        made
    }
}

impl<'a> Reader<'a, '_> {
    pub fn add_process(&mut self, process: &'a str) -> Result<()> {
        let mut values = std::mem::take(&mut self.values);
        self.run_arm(&mut values)?;
        for (target, value) in values.undo(0) {
            drive(&mut self.module.drivers, target, Driver::Wire(value));
        }
        self.values = values;

        let (mut registers, mut trigger, mut edges) = (Ordered::<Vec<Bit>>::default(), "", Vec::new());
        loop {
            let (keyword, rest) = self.next();
            let mut words = rest.split_ascii_whitespace().peekable();
            match keyword {
                "sync" => {
                    trigger = words.next().unwrap_or_default();
                    edges = match trigger {
                        "always" | "init" => Vec::new(),
                        "posedge" => self.signal(&mut words)?,
                        "negedge" => self.signal(&mut words)?.into_iter().map(|bit| !bit).collect(),
                        _ => return Err(unexpected(rest)),
                    };
                }
                "update" => {
                    for (target, value) in self.assignment(rest)? {
                        match trigger {
                            "always" => drive(&mut self.module.drivers, target, Driver::Wire(value)),
                            "init" => self.initial.push((target, value)),
                            _ => registers
                                .entry(target)
                                .or_insert_with(|| vec![value, Bit::OPEN])
                                .extend(&edges),
                        }
                    }
                }
                "memwr" => {
                    let (name, mut inputs) = (words.next().unwrap_or_default(), edges.clone());
                    for _ in ["address", "data", "enable"] {
                        inputs.extend(self.signal(&mut words)?);
                    }
                    let memory = self.memories.get_mut(name).ok_or_else(|| unexpected(name))?;
                    memory.writes.entry(process).or_default().extend(inputs);
                }
                "end" => break,
                _ => return Err(unexpected(keyword)),
            }
        }
        let kind: Arc<str> = REGISTER.into();
        for (target, inputs) in registers {
            self.add_operator(kind.clone(), inputs, &[target]);
        }
        Ok(())
    }

    fn run_arm(&mut self, values: &mut Values) -> Result<()> {
        while let (keyword @ ("assign" | "switch"), rest) = self.peek() {
            self.lines.next();
            match keyword {
                "assign" => self.assignment(rest)?.for_each(|(target, value)| values.set(target, value)),
                _ => self.run_switch(rest, values)?,
            }
        }
        Ok(())
    }

    fn run_switch(&mut self, subject: &str, values: &mut Values) -> Result<()> {
        let subject = self.signal(&mut subject.split_ascii_whitespace().peekable())?;
        let (mut arms, mut default, mut is_untaken) = (Vec::new(), Ordered::default(), Bit::HIGH);
        while let ("case", labels) = self.next() {
            let (matches, kept) = (self.matches(&subject, labels)?, values.log.len());
            self.run_arm(values)?;
            let (is_taken, made) = (self.and(is_untaken, matches), values.undo(kept));
            if matches == Bit::HIGH && is_taken != Bit::LOW {
                default = made;
            } else if is_taken != Bit::LOW {
                arms.push((is_taken, made));
            }
            is_untaken = self.and(is_untaken, !matches);
        }

        let mut results = default.clone();
        for (is_taken, made) in arms {
            let left = default.keys().filter(|&target| !made.contains_key(target));
            let left = left.map(|&target| (target, values.get(target)));
            for (target, value) in made.iter().map(|(&target, &value)| (target, value)).chain(left) {
                let otherwise = default.get(&target).copied().unwrap_or(values.get(target));
                if value != otherwise {
                    let result = results.entry(target).or_insert(otherwise);
                    *result = self.mux(is_taken, value, *result);
                }
            }
        }
        results.into_iter().for_each(|(target, value)| values.set(target, value));
        Ok(())
    }

    /// What is high when `subject` matches one of `labels`, or there is none.
    fn matches(&mut self, subject: &[Bit], labels: &str) -> Result<Bit> {
        let mut words = labels.split_ascii_whitespace().peekable();
        let mut any = Bit::LOW.inverted_if(labels.is_empty());
        while words.peek().is_some() {
            let mut all = Bit::HIGH;
            for (&own, label) in subject.iter().zip(self.signal(&mut words)?).filter(|pair| pair.1 != ANY) {
                let differs = self.xor(own, label);
                all = self.and(all, !differs);
            }
            any = self.or(any, all);
            words.next_if_eq(&",");
        }
        Ok(any)
    }
}
