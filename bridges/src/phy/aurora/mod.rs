//! Transceivers under AMD's Aurora 64B/66B core.

mod card;
mod cores;
mod family;

use kerf_constraints::{Link, Resources};
use kerf_verilog::Instance;

use super::{Phy, Wrapper};
use crate::vendor::Core;
use crate::vendor::xdc::Pins;
use card::End;
use cores::Cores;
use family::Family;

pub(super) struct Aurora;

impl Phy for Aurora {
    fn cost(&self, link: &Link) -> Resources {
        // One build of a one-lane core is the only figure at hand. Each further lane is taken as half of it.
        Resources { lut: 1450, ff: 800, bram18: 1, ..Resources::default() } * u64::from(link.lanes + 1)
    }

    fn gearbox(&self) -> [f64; 2] {
        [32.0, 33.0]
    }

    fn model(&self, link: &Link, name: &str) -> Instance {
        Instance::cell("kerf_link_model", name)
            .parameter("NUMBER", link.number)
            .parameter("BEAT", link.beat_bits())
            .parameter("LATENCY", link.latency_beats())
            .parameter("USER_MHZ", format!("{:.6}", link.user_clock_mhz()))
    }

    fn wrapper(&self, core: &Core, part: &str) -> Result<Wrapper, String> {
        let (family, ends) = (Family::of(part)?, &card::ends(core));
        let all = Cores { fpga: &core.fpga.name, family, ends };
        // On UltraScale, `init_clk` may be no faster than a user clock.
        let fits =
            |&mhz: &f64| family == Family::Series7 || ends.iter().all(|end| mhz <= end.link.user_clock_mhz());
        let init_mhz = [100.0, 50.0, 25.0, 12.5].into_iter().find(fits).unwrap_or(6.25);
        let (mut cores, mut sites) = (Vec::new(), Vec::new());
        for (end, connector) in ends.iter().filter_map(|end| Some((end, end.connector?))) {
            cores.push(all.core(end, connector, init_mhz));
            let site = &connector.site;
            let rows = site.y..site.y + end.lanes();
            sites.extend(rows.map(|row| format!("{}_CHANNEL_X{}Y{row}", site.kind, site.x)));
        }
        let leaders = ends.iter().filter(|end| end.leader.is_none());
        Ok(Wrapper {
            module: all.module(),
            pins: cores::pins(ends),
            constraints: constraints(ends),
            clocks: leaders.map(|end| format!("{}_user_clk", end.prefix)).collect(),
            init_mhz,
            cores,
            sites,
            problems: ends.iter().filter_map(|end| card::problem(family, ends, end)).collect(),
        })
    }
}

fn constraints(ends: &[End]) -> Pins {
    let mut pins = Pins::default();
    for (index, end) in ends.iter().enumerate() {
        let Some(connector) = end.connector else { continue };
        let name = |name: &str| format!("{}_{name}", end.prefix);
        pins.text += &format!("\n# {}, to {}. Each lane's negative pins follow.\n", connector.name, end.peer);
        for lane in 0..end.lanes().into() {
            pins.place(&name(&format!("rxp[{lane}]")), &connector.rx[lane]);
            pins.place(&name(&format!("txp[{lane}]")), &connector.tx[lane]);
        }
        if end.refclk == index {
            pins.place(&name("refclk_p"), &connector.refclk.pins[0]);
            pins.place(&name("refclk_n"), &connector.refclk.pins[1]);
            pins.clock(&name("refclk_p"), connector.refclk.frequency);
        }
    }
    pins
}
