//! Where stations are, and how strong and how late a frame from one is at the others.

use rand::SeedableRng;

use crate::Stream;
use crate::buildings::{Buildings, Opacity};
use crate::neighbours::Neighbours;
use crate::propagation::{LIGHT_M_PER_NS, Position, Propagation};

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
    links: Vec<Link>,
}

impl Links {
    pub fn new(
        range_m: f64,
        propagation: Propagation,
        buildings: Option<Buildings>,
        opacity: Opacity,
    ) -> Self {
        Self {
            range_m,
            propagation,
            buildings,
            opacity,
            neighbours: Neighbours::new(range_m),
            fading: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Call once for each station, in the order of their numbers.
    pub fn add_stream(&mut self, seed: u64) {
        self.fading.push(Stream::seed_from_u64(seed));
    }

    /// The links of one frame. Each kind of loss has a loop of its own, which keeps the slow
    /// arithmetic clear of branches.
    pub fn draw(&mut self, sender: u32) -> &[Link] {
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
            for link in &mut *links {
                let stream = &mut self.fading[link.station as usize];
                link.gain *= self.propagation.draw_gain(link.distance_m.into(), stream);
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
