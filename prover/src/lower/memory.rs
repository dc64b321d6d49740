//! Lowers a memory: a small one to registers, and a large one to one value that reads and writes are functions of.

use super::{Lowered, Lowering};
use crate::arithmetic::{constant, extend};
use crate::cells::Cell;
use crate::circuit::{Function, Memory, Signal, WritePort};

/// A memory's contents: a register for each bit, or one that stands for them all.
#[derive(Clone)]
pub(super) enum Contents {
    Words(Vec<Vec<usize>>),
    Whole { memory: usize, register: usize },
}

impl Lowering<'_> {
    fn contents(&mut self, index: usize) -> Contents {
        if let Some(known) = self.contents.get(&index) {
            return known.clone();
        }
        let cell = self.cells[index];
        let [offset, words, width] = ["OFFSET", "SIZE", "WIDTH"].map(|name| cell.number(name));
        let mut digits = cell.digits("INIT").map(|digit| digit.to_digit(2).map(|digit| digit == 1));
        let contents = if words <= self.detail.words {
            let mut word =
                || (0..width).map(|_| self.circuit.add_register(digits.next().flatten())).collect();
            Contents::Words((0..words).map(|_| word()).collect())
        } else {
            let initial = digits.map(|digit| digit == Some(true)).collect();
            self.circuit.memories.push(Memory { offset, words, width, initial, writes: Vec::new() });
            Contents::Whole {
                memory: self.circuit.memories.len() - 1,
                register: self.circuit.add_register(None),
            }
        };
        self.open_memories.push(index);
        self.contents.entry(index).or_insert(contents).clone()
    }

    /// Whether `address` is that of word number `word` of the memory `cell`.
    fn selects(&mut self, cell: &Cell, address: &[Signal], word: usize) -> Signal {
        let width = address.len().max(32);
        self.circuit.is_equal(&extend(address, false, width), &constant(cell.number("OFFSET") + word, width))
    }

    pub(super) fn read_port(&mut self, index: usize, port: usize) -> Lowered<Vec<Signal>> {
        let cell = self.cells[index];
        if cell.digits("RD_CLK_ENABLE").any(|digit| digit == '1') {
            return Err("it has a memory of an unknown form".to_owned());
        }
        let (bits, width) = (cell.number("ABITS"), cell.number("WIDTH"));
        let address = self.vector(&cell.port("RD_ADDR")[port * bits..][..bits])?;
        match self.contents(index) {
            Contents::Whole { memory, register } => {
                let arguments = [&[self.circuit.registers[register].output], &address[..]].concat();
                Ok(self.circuit.apply(Function::Read(memory), arguments, width))
            }
            Contents::Words(words) => {
                let mut read = vec![Signal::ZERO; width];
                for (number, word) in words.iter().enumerate() {
                    let word: Vec<_> = word.iter().map(|&bit| self.circuit.registers[bit].output).collect();
                    let is_chosen = self.selects(cell, &address, number);
                    self.circuit.selects.push(is_chosen);
                    read = self.circuit.choose(is_chosen, &word, &read);
                }
                Ok(read)
            }
        }
    }

    pub(super) fn write_ports(&mut self, index: usize) -> Lowered<()> {
        let cell = self.cells[index];
        let (bits, width) = (cell.number("ABITS"), cell.number("WIDTH"));
        for port in 0..cell.number("WR_PORTS") {
            let is_set = |parameter| cell.digits(parameter).nth(port) == Some('1');
            let pause = self
                .pause_of(cell.port("WR_CLK")[port], is_set("WR_CLK_ENABLE") && is_set("WR_CLK_POLARITY"))?;
            let address = self.vector(&cell.port("WR_ADDR")[port * bits..][..bits])?;
            let enables = self.vector(&cell.port("WR_EN")[port * width..][..width])?;
            let enables: Vec<_> =
                enables.into_iter().map(|enable| self.circuit.and(enable, !pause)).collect();
            let data = self.vector(&cell.port("WR_DATA")[port * width..][..width])?;
            match self.contents(index) {
                Contents::Whole { memory, register } => {
                    let before = self.circuit.registers[register].next;
                    let arguments = [&[before], &address[..], &enables, &data].concat();
                    let after = self.circuit.apply(Function::Write(memory), arguments, 1)[0];
                    let writes = self.circuit.any(&enables);
                    self.circuit.registers[register].next = self.circuit.mux(writes, after, before);
                    self.circuit.memories[memory].writes.push(WritePort { address, enables, data });
                }
                Contents::Words(words) => {
                    for (number, word) in words.iter().enumerate() {
                        let is_chosen = self.selects(cell, &address, number);
                        for (bit, &register) in word.iter().enumerate() {
                            let writes = self.circuit.and(is_chosen, enables[bit]);
                            let before = self.circuit.registers[register].next;
                            self.circuit.registers[register].next =
                                self.circuit.mux(writes, data[bit], before);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
