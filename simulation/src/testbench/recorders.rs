//! Wires the cells that record the words on the unsplit design's cuts.

use kerf_verilog::{Expr, Instance};

use super::inside::below;
use super::{Writer, named};
use crate::ports::cuts::{Cut, Manner};
use crate::ports::keys::cut_key;

impl Writer<'_> {
    pub(super) fn recorders(&mut self) {
        for (index, cut) in self.bench.recorded.iter().enumerate() {
            self.body.comment(&cut.name);
            let cell = self.recorder(&cut_key(index), cut);
            self.body.add(cell.same(&["clk", "watch", "cycle", "starts", "report", "log"]));
        }
    }

    fn recorder(&mut self, key: &str, cut: &Cut) -> Instance {
        let (valid, ready) = (below(&cut.valid), cut.ready.as_ref().map_or("1'b1".into(), below));
        let data = Expr::concat(cut.payload.iter().map(below));
        let recorder =
            |width: usize| named("kerf_bench_cut_recorder", key, "recorder").parameter("WIDTH", width.max(1));
        let cell = match &cut.manner {
            Manner::Stream => recorder(cut.width).port("data", data),
            Manner::Call => recorder(cut.width).parameter("HOLDS", "1'b1").port("data", data),
            Manner::Sticky => recorder(0).parameter("ONCE", "1'b1").port("data", "1'b0"),
            Manner::KeptDone([start, accepted]) => {
                let [kept] = self.body.bundle(1, key, ["valid"]);
                let word = self.body.vector(cut.width + 1, format!("{key}_data"));
                let keeper = Instance::cell("kerf_bench_kept_done", format!("{key}_keeper"))
                    .parameter("WIDTH", cut.width)
                    .same(&["clk", "watch"])
                    .port("start", below(start))
                    .port("ready", below(accepted))
                    .port("done", valid)
                    .port("results", data);
                self.body.add(keeper.port("valid", &kept).port("data", &word));
                let cell = recorder(cut.width + 1).parameter("LATE", "1'b1");
                return cell.port("valid", kept).port("ready", "1'b1").port("data", word);
            }
            Manner::Buffer(buffer) => {
                let all =
                    |wire: usize| Expr::concat(buffer.ports.iter().map(|port| Expr::verbatim(&port[wire])));
                named("kerf_bench_bank_recorder", key, "recorder")
                    .parameter("WIDTH", cut.width / buffer.lanes)
                    .parameter("WORDS", buffer.words)
                    .parameter("BANKS", buffer.banks)
                    .parameter("LANES", buffer.lanes)
                    .parameter("PORTS", buffer.ports.len())
                    .parameter("ADDRESS_BITS", buffer.address_bits)
                    .port("address", all(0))
                    .port("write", all(1))
                    .port("data", all(2))
            }
        };
        cell.port("valid", valid).port("ready", ready)
    }
}
