//! Loss from buildings, after Sommer, Eckhoff, German and Dressler, "A Computationally Inexpensive
//! Empirical Model of IEEE 802.11p Radio Shadowing in Urban Environments", 2011.

use crate::from_db;

type Point = [f64; 2];

const LEAST_CELL_M: f64 = 50.0;
const MOST_CELLS_A_SIDE: f64 = 1024.0;
const REMEMBERED_PAIRS: usize = 1 << 16;

/// What a straight line meets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Crossing {
    pub walls: u32,
    pub indoor_m: f64,
}

/// A building's bounding box, as a cell of the grid lists it.
#[derive(Clone, Copy)]
struct Bounds {
    centre: Point,
    half: Point,
    building: u32,
}

#[derive(Clone, Copy, Default)]
struct Remembered {
    pair: (u32, u32),
    epoch: u64,
    gain: f64,
}

pub struct Buildings {
    outlines: Vec<Vec<Point>>,
    wall_loss_db: f64,
    indoor_loss_db_per_m: f64,
    origin: Point,
    cell_m: f64,
    shape: [usize; 2],
    /// The buildings in each cell, column after column, and where each cell's list starts.
    listed: Vec<Bounds>,
    starts: Vec<u32>,
    /// The last line tested against each building, which may lie in several cells.
    tested_by: Vec<u64>,
    lines: u64,
    cuts: Vec<f64>,
    remembered: Vec<Remembered>,
}

fn extent<'a>(points: impl Iterator<Item = &'a Point>) -> (Point, Point) {
    points.fold(([f64::MAX; 2], [f64::MIN; 2]), |(low, high), point| {
        (
            [0, 1].map(|axis| low[axis].min(point[axis])),
            [0, 1].map(|axis| high[axis].max(point[axis])),
        )
    })
}

impl Buildings {
    /// Outlines may be open or closed, and run either way. `None` if none has an area.
    pub fn new(
        mut outlines: Vec<Vec<Point>>,
        wall_loss_db: f64,
        indoor_loss_db_per_m: f64,
    ) -> Option<Self> {
        outlines.retain(|outline| outline.len() >= 3);
        if outlines.is_empty() {
            return None;
        }
        let (origin, end) = extent(outlines.iter().flatten());
        let size = [end[0] - origin[0], end[1] - origin[1]];
        let cell_m = LEAST_CELL_M.max(size[0].max(size[1]) / MOST_CELLS_A_SIDE);
        let shape = size.map(|metres| (metres / cell_m) as usize + 1);
        let mut cells = vec![Vec::new(); shape[0] * shape[1]];
        for (building, outline) in (0..).zip(&outlines) {
            let (low, high) = extent(outline.iter());
            let bounds = Bounds {
                centre: [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0),
                half: [0, 1].map(|axis| (high[axis] - low[axis]) / 2.0),
                building,
            };
            let cell = |point: Point, axis: usize| ((point[axis] - origin[axis]) / cell_m) as usize;
            for column in cell(low, 0)..=cell(high, 0) {
                for row in cell(low, 1)..=cell(high, 1) {
                    cells[column * shape[1] + row].push(bounds);
                }
            }
        }
        let ends = cells.iter().scan(0, |end, cell: &Vec<Bounds>| {
            *end += cell.len() as u32;
            Some(*end)
        });
        let (starts, listed) = (std::iter::once(0).chain(ends).collect(), cells.concat());
        Some(Self {
            tested_by: vec![0; outlines.len()],
            outlines,
            wall_loss_db,
            indoor_loss_db_per_m,
            origin,
            cell_m,
            shape,
            listed,
            starts,
            lines: 0,
            cuts: Vec::new(),
            remembered: vec![Remembered::default(); REMEMBERED_PAIRS],
        })
    }

    /// Received over sent power between two stations, the same both ways. `epoch` must
    /// change whenever a station moves. From a loss of `opaque_db`, nothing gets through.
    pub(crate) fn gain(
        &mut self,
        one: (u32, Point),
        other: (u32, Point),
        epoch: u64,
        opaque_db: f64,
    ) -> f64 {
        let ((low, from), (high, to)) = if one.0 < other.0 {
            (one, other)
        } else {
            (other, one)
        };
        let place = (high as usize * high as usize / 2 + low as usize) % REMEMBERED_PAIRS;
        let known = self.remembered[place];
        if known.epoch == epoch && known.pair == (low, high) {
            return known.gain;
        }
        let crossing = self.trace(from, to, opaque_db);
        let loss_db = self.loss_db(crossing);
        let gain = if loss_db < opaque_db {
            from_db(-loss_db)
        } else {
            0.0
        };
        self.remembered[place] = Remembered {
            pair: (low, high),
            epoch,
            gain,
        };
        gain
    }

    pub fn crossing(&mut self, from: Point, to: Point) -> Crossing {
        self.trace(from, to, f64::INFINITY)
    }

    fn loss_db(&self, crossing: Crossing) -> f64 {
        self.wall_loss_db * f64::from(crossing.walls)
            + self.indoor_loss_db_per_m * crossing.indoor_m
    }

    /// Walks the grid's columns eastward, and stops early once the loss has reached `enough_db`.
    fn trace(&mut self, from: Point, to: Point, enough_db: f64) -> Crossing {
        let (from, to) = if from[0] <= to[0] {
            (from, to)
        } else {
            (to, from)
        };
        let along = [to[0] - from[0], to[1] - from[1]];
        let length_m = (along[0] * along[0] + along[1] * along[1]).sqrt();
        let in_cells =
            |point: Point| [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.cell_m);
        let (start, end) = (in_cells(from), in_cells(to));
        let slope = along[1] / along[0];
        let [columns, rows] = self.shape;
        let row = |cells: f64| (cells as usize).min(rows - 1);
        let last_column = end[0] as usize;
        let (mut enters, mut met, mut indoor_share) = (row(start[1]), Crossing::default(), 0.0);
        self.lines += 1;
        for column in start[0] as usize..columns.min(last_column.saturating_add(1)) {
            let leaves = row(if column == last_column {
                end[1]
            } else {
                start[1] + slope * ((column + 1) as f64 - start[0])
            });
            let first = self.starts[column * rows + enters.min(leaves)];
            let last = self.starts[column * rows + enters.max(leaves) + 1];
            enters = leaves;
            for bounds in &self.listed[first as usize..last as usize] {
                let reach = bounds.half[0] * along[1].abs() + bounds.half[1] * along[0];
                let building = bounds.building as usize;
                if side(from, along, bounds.centre).abs() > reach
                    || std::mem::replace(&mut self.tested_by[building], self.lines) == self.lines
                {
                    continue;
                }
                cut(&self.outlines[building], from, along, &mut self.cuts);
                met.walls += self.cuts.iter().filter(|&&at| 0.0 < at && at < 1.0).count() as u32;
                for inside in self.cuts.chunks_exact(2) {
                    indoor_share += inside[1].clamp(0.0, 1.0) - inside[0].clamp(0.0, 1.0);
                }
                met.indoor_m = indoor_share * length_m;
                if self.loss_db(met) >= enough_db {
                    return met;
                }
            }
        }
        met
    }
}

fn side(from: Point, along: Point, point: Point) -> f64 {
    along[0] * (point[1] - from[1]) - along[1] * (point[0] - from[0])
}

/// Where the endless line `from + t * along` cuts an outline, in rising order of t. The line is
/// indoors between the first and second cut, the third and fourth, and so on.
fn cut(outline: &[Point], from: Point, along: Point, cuts: &mut Vec<f64>) {
    cuts.clear();
    let mut previous = outline[outline.len() - 1];
    let mut previous_side = side(from, along, previous);
    for &corner in outline {
        let corner_side = side(from, along, corner);
        if (corner_side > 0.0) != (previous_side > 0.0) {
            let wall = [corner[0] - previous[0], corner[1] - previous[1]];
            cuts.push(side(previous, wall, from) / (corner_side - previous_side));
        }
        (previous, previous_side) = (corner, corner_side);
    }
    cuts.sort_unstable_by(f64::total_cmp);
}
