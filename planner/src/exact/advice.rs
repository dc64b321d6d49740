//! The one change to the source that would do most for the rate of an exact split.

use kerf_bridges::Plan;
use kerf_bridges::exact::{Bundle, Exact};
use kerf_constraints::Method;
use kerf_netlist::{BlockId, Callee, Netlist, WireId};

use super::Cutter;

impl Cutter<'_> {
    /// `wire` by its name, with the line that drives it.
    fn cite(&self, wire: WireId) -> String {
        let netlist = &self.planner.design.netlist;
        let location = &netlist.blocks[self.wires.all[wire].driver].location;
        let file = location.path().file_name().unwrap_or_default().to_string_lossy();
        format!("{} ({file}:{})", self.wires.name(netlist, wire), location.line())
    }

    /// The callee off the host whose AXI requests are most, with their number, if that is over twice the calls.
    fn asking_most(&self, exact: &Exact) -> Option<(&Callee, u64)> {
        let (activity, remote) = (self.activity?, || exact.calls.iter().filter(|call| call.home > 0));
        let calls: u64 = remote().map(|call| activity.calls_of(call.callee).0).sum();
        let most = remote()
            .map(|call| (&self.wires.callees[call.callee], activity.waits_of(call.callee)))
            .max_by_key(|found| found.1);
        most.filter(|&(_, requests)| requests > 2 * calls)
    }

    /// As the end of a sentence that begins "To make it faster,".
    pub(super) fn advise(&self, plan: &Plan, exact: &Exact) -> Option<String> {
        let netlist = &self.planner.design.netlist;
        let traffic = |bundle: &&Bundle| bundle.traffic() as u64;
        let busiest = || {
            self.widest(
                &exact.bundles.iter().filter(|bundle| !bundle.route.is_empty()).max_by_key(traffic)?.wires,
            )
        };
        let loads = kerf_timing::exact_loads(plan, exact, |_| true);
        let remote = || {
            exact
                .calls
                .iter()
                .filter(|call| call.home > 0)
                .map(|call| (call.callee, &self.wires.callees[call.callee]))
        };
        let name = |block: BlockId| &netlist.blocks[block].name;
        Some(match exact.method {
            Method::Calls if let Some((callee, pin)) = self.held_back(exact) => {
                format!(
                    "give {} its data in a RAM inside the design: it waits for the link whenever it uses {}",
                    name(callee.block),
                    netlist.blocks[Netlist::PORTS].pins[pin].name
                )
            }
            Method::Calls if let Some((callee, requests)) = self.asking_most(exact) => {
                format!(
                    "have {} ask for its data in longer bursts: it waits a round trip {requests} times",
                    name(callee.block)
                )
            }
            Method::Calls if self.activity.is_none() || crate::limits::overload(plan, &loads).is_none() => {
                let (_, callee) = remote()
                    .max_by_key(|&(callee, _)| self.activity.map(|activity| activity.calls_of(callee).0))?;
                format!("call {} less often, with more work in each call", name(callee.block))
            }
            Method::Calls | Method::FeedForward => {
                format!("narrow {}, or change it less often: it fills a link", self.cite(busiest()?))
            }
            Method::Lockstep => match exact.bundles.iter().rfind(|bundle| !bundle.waits_for.is_empty()) {
                Some(last) => format!(
                    "put a register on {}: it waits for another crossing in the same cycle",
                    self.cite(self.widest(&last.wires)?)
                ),
                None => {
                    let back = exact.bundles.iter().filter(|bundle| bundle.ends[1] == 0);
                    let is_inner = |&&wire: &&WireId| {
                        self.wires.all[wire].readers.iter().any(|reader| reader.0 != Netlist::PORTS)
                    };
                    let wire = back
                        .flat_map(|bundle| &bundle.wires)
                        .filter(is_inner)
                        .max_by_key(|&&wire| self.wires.all[wire].bits.len());
                    match (wire, self.wires.ports.request) {
                        (None, Some(pin)) => {
                            format!(
                                "give {} a handshake: the inputs may have to answer it at once",
                                netlist.blocks[Netlist::PORTS].pins[pin].name
                            )
                        }
                        _ => format!(
                            "give {} a handshake that bears any delay: it closes a loop through the link",
                            self.cite(*wire?)
                        ),
                    }
                }
            },
        })
    }
}
