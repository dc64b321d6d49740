//! Yosys's operators as gates. Vectors have their least significant bit first.

use crate::circuit::{Circuit, Signal};

pub(crate) fn extend(bits: &[Signal], is_signed: bool, width: usize) -> Vec<Signal> {
    let fill = bits.last().copied().filter(|_| is_signed).unwrap_or(Signal::ZERO);
    (0..width).map(|bit| bits.get(bit).copied().unwrap_or(fill)).collect()
}

pub(crate) fn constant(value: usize, width: usize) -> Vec<Signal> {
    (0..width).map(|bit| Signal::constant(bit < usize::BITS as usize && value >> bit & 1 == 1)).collect()
}

impl Circuit {
    /// The sum of two vectors of one width, and the carry out of it.
    pub fn sum(&mut self, a: &[Signal], b: &[Signal], mut carry: Signal) -> (Vec<Signal>, Signal) {
        let mut sum = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor(a, b);
            sum.push(self.xor(half, carry));
            let (generated, passed) = (self.and(a, b), self.and(half, carry));
            carry = self.or(generated, passed);
        }
        (sum, carry)
    }

    pub fn difference(&mut self, a: &[Signal], b: &[Signal]) -> (Vec<Signal>, Signal) {
        self.sum(a, &b.iter().map(|&bit| !bit).collect::<Vec<_>>(), Signal::ONE)
    }

    pub fn product(&mut self, a: &[Signal], b: &[Signal]) -> Vec<Signal> {
        let mut product = vec![Signal::ZERO; a.len()];
        for (place, &factor) in b.iter().enumerate().filter(|(_, factor)| **factor != Signal::ZERO) {
            let term: Vec<_> = a[..a.len() - place].iter().map(|&bit| self.and(bit, factor)).collect();
            let upper = self.sum(&product[place..], &term, Signal::ZERO).0;
            product[place..].copy_from_slice(&upper);
        }
        product
    }

    pub fn is_equal(&mut self, a: &[Signal], b: &[Signal]) -> Signal {
        let differences: Vec<_> = a.iter().zip(b).map(|(&a, &b)| self.xor(a, b)).collect();
        !self.any(&differences)
    }

    pub fn is_less(&mut self, a: &[Signal], b: &[Signal], is_signed: bool) -> Signal {
        let [a, b] = [a, b].map(|bits| extend(bits, is_signed, bits.len() + 1));
        self.difference(&a, &b).0[a.len() - 1]
    }

    pub fn choose(&mut self, select: Signal, high: &[Signal], low: &[Signal]) -> Vec<Signal> {
        high.iter().zip(low).map(|(&high, &low)| self.mux(select, high, low)).collect()
    }

    /// `bits` moved towards the least significant end.
    pub fn shift_down(&mut self, bits: &[Signal], amount: &[Signal], fill: Signal) -> Vec<Signal> {
        let mut bits = bits.to_vec();
        for (power, &select) in amount.iter().enumerate() {
            let moved = |bit: usize| bits.get(bit + (1 << power.min(40))).copied().unwrap_or(fill);
            let moved: Vec<_> = (0..bits.len()).map(moved).collect();
            bits = self.choose(select, &moved, &bits);
        }
        bits
    }

    pub fn shift_up(&mut self, bits: &[Signal], amount: &[Signal]) -> Vec<Signal> {
        let reversed: Vec<_> = bits.iter().rev().copied().collect();
        self.shift_down(&reversed, amount, Signal::ZERO).into_iter().rev().collect()
    }
}
