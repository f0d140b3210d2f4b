//! Where stations are, and how strong and how late a frame from one is at the others.

use rand::SeedableRng;

use super::buildings::{Buildings, Opacity};
use super::neighbours::Neighbours;
use super::propagation::{LIGHT_M_PER_NS, Position, Propagation};
use crate::Stream;

#[derive(Clone, Copy, Default)]
pub struct Link {
    pub station: u32,
    pub distance_m: f32,
    /// Received over sent power.
    pub gain: f64,
}

impl Link {
    #[inline]
    pub fn delay_ns(self) -> i64 {
        i64::from((self.distance_m * (1.0 / LIGHT_M_PER_NS) as f32 + 0.5) as i32)
    }
}

pub struct Links {
    range_m: f64,
    propagation: Propagation,
    buildings: Option<Buildings>,
    opacity: Opacity,
    pub neighbours: Neighbours,
    /// By receiver.
    fading: Vec<Stream>,
    seeds: Vec<u64>,
    links: Vec<Link>,
    held_shadows: HeldShadows,
}

impl Links {
    /// `budget` is the sent power over the faintest that matters to a receiver.
    pub fn new(
        range_m: f64,
        propagation: Propagation,
        buildings: Option<Buildings>,
        budget: f64,
    ) -> Self {
        // What is left after the whole link budget, and 48 dB more for the first metre of
        // distance, is too faint even to interfere.
        let opacity = Opacity {
            at_1_m_db: 10.0 * libm::log10(budget),
            // A random gain could use up those 48 dB.
            falls_with_length: !propagation.is_random(),
        };
        Self {
            range_m,
            propagation,
            buildings,
            opacity,
            neighbours: Neighbours::new(range_m),
            fading: Vec::new(),
            seeds: Vec::new(),
            links: Vec::new(),
            held_shadows: HeldShadows::default(),
        }
    }

    /// Call once for each station, in the order of their numbers.
    pub fn add_stream(&mut self, seed: u64) {
        self.fading.push(Stream::seed_from_u64(seed));
        self.seeds.push(seed);
    }

    /// The links of one frame. Each kind of loss has a loop of its own, which keeps the slow
    /// arithmetic clear of branches.
    pub fn draw(&mut self, sender: u32, now_ns: i64) -> &[Link] {
        let from = self.neighbours.position(sender);
        let around = self.neighbours.around(from);
        self.links
            .resize(self.links.len().max(around.len()), Link::default());
        let (path_loss, range_squared) = (self.propagation.path_loss, self.range_m * self.range_m);
        let mut count = 0;
        for &(station, to) in around {
            let squared = from.distance_squared(to);
            self.links[count] = Link {
                station,
                distance_m: (squared as f32).sqrt(),
                gain: path_loss.gain(from, to),
            };
            count += usize::from((squared <= range_squared) & (station != sender));
        }
        let links = &mut self.links[..count];

        if self.propagation.is_random() {
            let (propagation, hold_ns) = (&self.propagation, self.propagation.shadowing_hold_ns);
            let holds = (hold_ns > 0).then(|| now_ns as f64 / hold_ns as f64);
            for link in &mut *links {
                let stream = &mut self.fading[link.station as usize];
                let distance_m = link.distance_m.into();
                let shadow = match holds {
                    Some(holds) => {
                        let seeds = [sender, link.station].map(|end| self.seeds[end as usize]);
                        let seed = pair_seed(seeds, holds);
                        let draw = || {
                            propagation.draw_shadow(distance_m, &mut Stream::seed_from_u64(seed))
                        };
                        match propagation.vehicle_blockage {
                            true => draw(), // it changes with the distance too
                            false => self.held_shadows.gain(sender, link.station, seed, draw),
                        }
                    }
                    None => propagation.draw_shadow(distance_m, stream),
                };
                link.gain *= shadow * propagation.draw_fading(distance_m, stream);
            }
        }
        if let Some(buildings) = &mut self.buildings {
            let ground = |station| {
                let Position { x, y, .. } = self.neighbours.position(station);
                (station, [x, y])
            };
            let (from, epoch) = (ground(sender), self.neighbours.epoch());
            count = 0;
            for index in 0..links.len() {
                let mut link = links[index];
                let gain = buildings.gain(from, ground(link.station), epoch, self.opacity);
                link.gain *= gain;
                links[count] = link;
                count += usize::from(gain > 0.0);
            }
        }
        &links[..count]
    }
}

/// The last shadow of each link, with the seed that it was drawn from, as drawing it is slow. Its
/// size is fixed, so among over `ROW` stations some links share a place, and draw more often.
#[derive(Default)]
struct HeldShadows(Vec<(u64, f64)>);

impl HeldShadows {
    const ROW: usize = 1024;

    #[inline]
    fn gain(&mut self, sender: u32, receiver: u32, seed: u64, draw: impl FnOnce() -> f64) -> f64 {
        let place = sender as usize % Self::ROW * Self::ROW + receiver as usize % Self::ROW;
        if place >= self.0.len() {
            self.0.resize(place + 1, (0, f64::NAN));
        }
        let held = &mut self.0[place];
        if held.0 != seed || held.1.is_nan() {
            *held = (seed, draw());
        }
        held.1
    }
}

/// A seed that is the same both ways, and until `holds` has risen by 1. So nothing need be kept
/// for each pair. Pairs change at different moments.
#[inline]
fn pair_seed([one, other]: [u64; 2], holds: f64) -> u64 {
    let pair = one.min(other).rotate_left(32) ^ one.max(other);
    let phase = f64::from(pair as u32) / f64::from(u32::MAX);
    pair.wrapping_add((holds + phase) as u64)
}
