//! The multi-FPGA cases of the EDA Elite Challenge 2024, each a folder named on the command line.
//!
//! Kerf is given the eight resources and the links. The contest's other two limits are only checked afterwards.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::path::Path;
use std::time::Instant;

use kerf_partitioner::{Goal, Link, Net, Options, Part, Problem, Resource, Vertex, solve};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Rows = Vec<Vec<String>>;

struct Case {
    /// By vertex and by FPGA.
    needs: Vec<[u64; 8]>,
    limits: Vec<[u64; 8]>,
    /// The most that the cut nets at each FPGA may weigh.
    most_cut: Vec<u64>,
    most_hops: u64,
    nets: Vec<Net>,
    links: Vec<Link>,
}

fn numbers<const N: usize>(row: &[String]) -> Result<[u64; N]> {
    let numbers = row.iter().map(|word| word.parse()).collect::<std::result::Result<Vec<u64>, _>>()?;
    numbers.try_into().map_err(|_| format!("expected {N} numbers in `{}`", row.join(" ")).into())
}

/// Looks a name up in the first column.
fn index(rows: &Rows) -> impl Fn(&String) -> Result<usize> {
    let indices: HashMap<_, _> = rows.iter().map(|row| &row[0]).zip(0..).collect();
    move |name| indices.get(name).copied().ok_or_else(|| format!("`{name}` is not defined").into())
}

impl Case {
    fn read(folder: &Path) -> Result<Self> {
        let rows = |name: &str| -> Result<Rows> {
            let text =
                std::fs::read_to_string(folder.join(name)).map_err(|cause| format!("{name}: {cause}"))?;
            let rows =
                text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
            Ok(rows.filter(|row| !row.is_empty()).collect())
        };
        let (fpgas, vertices, topology) = (rows("design.info")?, rows("design.are")?, rows("design.topo")?);
        let (fpga, vertex) = (index(&fpgas), index(&vertices));
        let net = |row: &Vec<String>| {
            let [source, weight, sinks @ ..] = &row[..] else { return Err("a net lacks its weight".into()) };
            let sinks = sinks.iter().map(&vertex).collect::<Result<_>>()?;
            Ok(Net { source: vertex(source)?, sinks, cost: weight.parse()?, ..Net::default() })
        };
        let link = |row: &Vec<String>| {
            let [a, b] = &row[..] else { return Err("a link has two ends".into()) };
            Ok(Link { between: [fpga(a)?, fpga(b)?], capacity: f64::INFINITY, endpoint: [0; 5] })
        };
        let (most_hops, links) = topology.split_first().ok_or("design.topo is empty")?;
        let figures = fpgas.iter().map(|row| numbers::<9>(&row[1..])).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            needs: vertices.iter().map(|row| numbers(&row[1..])).collect::<Result<_>>()?,
            limits: figures.iter().map(|&[_, limits @ ..]| limits).collect(),
            most_cut: figures.iter().map(|figures| figures[0]).collect(),
            most_hops: numbers::<1>(most_hops)?[0],
            nets: rows("design.net")?.iter().map(net).collect::<Result<_>>()?,
            links: links.iter().map(link).collect::<Result<_>>()?,
        })
    }

    fn solve(&self) -> Result<Vec<usize>> {
        let first_five = |all: &[u64; 8]| std::array::from_fn(|r| all[r]);
        let problem = Problem {
            vertices: self
                .needs
                .iter()
                .map(|need| Vertex { weight: first_five(need), pin: None, anchor: true })
                .collect(),
            nets: self.nets.clone(),
            parts: self.limits.iter().map(|limit| Part { limit: first_five(limit) }).collect(),
            links: self.links.clone(),
            goal: Goal::Fewest,
            ..Problem::default()
        };
        let column = |rows: &[[u64; 8]], r: usize| rows.iter().map(|row| row[r]).collect();
        let options = Options {
            further: (5..8)
                .map(|r| Resource { needs: column(&self.needs, r), limits: column(&self.limits, r) })
                .collect(),
            ..Default::default()
        };
        Ok(solve(&problem, &options).outcome.map_err(|failure| format!("{failure:?}"))?.part_of)
    }

    /// Counts by the contest's rules, from the placement alone.
    fn judge(&self, part_of: &[usize]) -> String {
        let count = self.limits.len();
        let mut hops = vec![vec![u64::from(u32::MAX); count]; count];
        (0..count).for_each(|part| hops[part][part] = 0);
        for _ in 0..count {
            for (&Link { between: [a, b], .. }, from) in
                self.links.iter().flat_map(|link| (0..count).map(move |from| (link, from)))
            {
                let [to_a, to_b] = [hops[from][a], hops[from][b]];
                (hops[from][a], hops[from][b]) = (to_a.min(to_b + 1), to_b.min(to_a + 1));
            }
        }
        let mut used = vec![[0; 8]; count];
        self.needs
            .iter()
            .zip(part_of)
            .for_each(|(need, &part)| (0..8).for_each(|r| used[part][r] += need[r]));
        let fits = used.iter().zip(&self.limits).all(|(used, limit)| (0..8).all(|r| used[r] <= limit[r]));
        let (mut cost, mut longest, mut cut) = (0, 0, vec![0; count]);
        for net in &self.nets {
            let root = part_of[net.source];
            let parts: BTreeSet<usize> = net.sinks.iter().map(|&sink| part_of[sink]).chain([root]).collect();
            for &part in parts.iter().filter(|_| parts.len() > 1) {
                cost += net.cost as u64 * hops[root][part];
                longest = longest.max(hops[root][part]);
                cut[part] += net.cost as u64;
            }
        }
        let over = cut.iter().zip(&self.most_cut).filter(|(cut, most)| cut > most).count();
        format!(
            "{} of {count} FPGAs, resources {}, hop cost {cost}, at most {longest} hops of {} allowed, {over} FPGAs over their cut limit",
            part_of.iter().collect::<BTreeSet<_>>().len(),
            if fits { "met" } else { "BROKEN" },
            self.most_hops,
        )
    }
}

fn main() {
    for folder in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let start = Instant::now();
        match Case::read(folder.as_ref()).and_then(|case| Ok(case.judge(&case.solve()?))) {
            Ok(verdict) => println!("{folder}: {verdict}, {:.1?}", start.elapsed()),
            Err(cause) => println!("{folder}: {cause}"),
        }
    }
}
