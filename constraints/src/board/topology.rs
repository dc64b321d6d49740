//! The shapes that a board file may name in place of listing its links.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Board, BoardKeys, Size};
use crate::error::Error;
use crate::yaml::Key;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Topology {
    Line,
    Ring,
    Star,
    Mesh,
    Cylinder,
    Torus,
}

/// A topology and its size. FPGAs are numbered along each row. A line, a ring and a star are one row.
pub(super) struct Grid {
    topology: Topology,
    rows: usize,
    columns: usize,
}

impl Grid {
    pub fn read(keys: &BoardKeys, top: &Key) -> Result<Option<Self>, Error> {
        let forbid = |names: &[&str], message: &str, help: &str| match names
            .iter()
            .find(|name| top.child(name).is_given())
        {
            Some(name) => Err(top.child(name).error(format!("`{name}` {message}"), help)),
            None => Ok(()),
        };
        let Some(topology) = keys.topology else {
            forbid(&["count", "rows", "columns"], "needs a topology", "add `topology: ring` or the like")?;
            return Ok(None);
        };
        let (name, listed) = (format!("{topology:?}").to_lowercase(), keys.fpgas.as_ref().map(Vec::len));
        let size = |size: Size| size.map(|size| size.0 as usize);
        let (rows, columns) = if matches!(topology, Topology::Line | Topology::Ring | Topology::Star) {
            forbid(&["rows", "columns"], &format!("does not size a {name}"), "give `count`")?;
            let help = "give the number of FPGAs, as in `count: 4`";
            (1, size(keys.count).or(listed).ok_or_else(|| top.missing("count", help))?)
        } else {
            let help = "give the size, as in `rows: 2` and `columns: 4`";
            forbid(&["count"], &format!("does not size a {name}"), help)?;
            let rows = size(keys.rows).ok_or_else(|| top.missing("rows", help))?;
            (rows, size(keys.columns).ok_or_else(|| top.missing("columns", help))?)
        };
        let (at, count) = (top.child("topology"), rows * columns);
        if count > Board::MAX_FPGAS {
            let message =
                format!("this {name} has {count} FPGAs, and Kerf takes at most {}", Board::MAX_FPGAS);
            return Err(at.error(message, "describe only the part of the system that this design may use"));
        }
        match listed.filter(|&listed| listed != count) {
            Some(listed) => Err(at.error(
                format!("this {name} has {count} FPGAs, but `fpgas` lists {listed}"),
                "list them all, or leave the list out and describe them under `every_fpga`",
            )),
            None => Ok(Some(Self { topology, rows, columns })),
        }
    }

    pub fn count(&self) -> usize {
        self.rows * self.columns
    }

    /// The ends of each link: along the rows, then down the columns. Two FPGAs that wrap share two links.
    pub fn links(&self) -> Vec<[usize; 2]> {
        let Self { topology, rows, columns } = *self;
        if topology == Topology::Star {
            return (1..columns).map(|leaf| [0, leaf]).collect();
        }
        let wraps_rows = matches!(topology, Topology::Ring | Topology::Torus);
        let wraps_columns = matches!(topology, Topology::Cylinder | Topology::Torus);
        let steps = |length: usize, wraps: bool| {
            (0..length - usize::from(!wraps || length == 1)).map(move |at| [at, (at + 1) % length])
        };
        let along = |row| steps(columns, wraps_rows).map(move |ends| ends.map(|at| row * columns + at));
        let down = |at| steps(rows, wraps_columns).map(move |ends| ends.map(|row| row * columns + at));
        (0..rows).flat_map(along).chain((0..columns).flat_map(down)).collect()
    }
}
