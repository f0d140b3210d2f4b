//! How strong and how late a frame from one station is at the others.

use rand::SeedableRng;

use super::buildings::{Buildings, Opacity};
use super::draws::{Holds, Key};
use super::gains::{Gains, arrive};
use super::propagation::{LIGHT_M_PER_NS, Position, Propagation};
use super::seating::{Seat, Seating};
use crate::Stream;
use crate::group::{Each, Members, each};

/// A frame as it leaves its sender.
pub struct Origin {
    pub sender: u32,
    /// None if the sender has left.
    pub seat: Option<Seat>,
    pub position: Position,
    pub frame_key: Key,
    /// What shadowing and blockage are drawn from.
    pub(super) obstacles: (Key, Holds),
}

/// A frame at the members of one group.
pub struct Arrivals {
    pub reached: Members,
    /// Zero at those that it does not reach.
    pub power_mw: Each<f32>,
    pub distance_m: Each<f32>,
}

impl Arrivals {
    #[inline(always)]
    pub fn delays_ns(&self) -> Each<i32> {
        // Adding 2^23 leaves a float's whole part in its low bits. A cast would not vectorise.
        const WHOLE: f32 = (1 << 23) as f32;
        each(|member| {
            let delay_ns = self.distance_m[member] * (1.0 / LIGHT_M_PER_NS) as f32 + 0.5;
            ((delay_ns.floor() + WHOLE).to_bits() - WHOLE.to_bits()) as i32
        })
    }
}

pub struct Links {
    gains: Gains,
    hold_ns: i64,
    buildings: Option<Buildings>,
    opacity: Opacity,
    pub seating: Seating,
    /// By station: its own key, and the source of its frames' keys.
    keys: Vec<(Key, Stream)>,
}

impl Links {
    /// `faintest_mw` is the least power that matters to a receiver.
    pub fn new(
        tx_power_mw: f64,
        faintest_mw: f64,
        range_m: f64,
        propagation: Propagation,
        buildings: Option<Buildings>,
    ) -> Self {
        // What is left after the whole link budget, and 48 dB more for the first metre of
        // distance, is too faint even to interfere.
        let opacity = Opacity {
            at_1_m_db: 10.0 * libm::log10(tx_power_mw / faintest_mw),
            // A random gain could use up those 48 dB.
            falls_with_length: !propagation.is_random(),
        };
        Self {
            gains: Gains::new(tx_power_mw, range_m, &propagation),
            hold_ns: propagation.shadowing_hold_ns,
            buildings,
            opacity,
            seating: Seating::new(range_m),
            keys: Vec::new(),
        }
    }

    /// A station that returns keeps the seed that it first had.
    pub fn join(&mut self, station: u32, position: Position, seed: u64) -> Seat {
        assert!(
            station as usize <= self.keys.len(),
            "stations join in order"
        );
        if station as usize == self.keys.len() {
            let mut stream = Stream::seed_from_u64(seed);
            self.keys.push((Key::draw(&mut stream), stream));
        }
        let (key, _) = self.keys[station as usize];
        self.seating.add(station, position, key)
    }

    /// Call once for each frame, after `Seating::settle`.
    pub fn emit(&mut self, sender: u32, now_ns: i64) -> Origin {
        let (own_key, stream) = &mut self.keys[sender as usize];
        let frame_key = Key::draw(stream);
        Origin {
            sender,
            seat: self.seating.seat(sender),
            position: self.seating.position(sender),
            frame_key,
            obstacles: match self.hold_ns {
                0 => (frame_key, Holds::default()),
                hold_ns => (*own_key, Holds::new(now_ns, hold_ns)),
            },
        }
    }

    #[inline]
    pub fn arrive(&mut self, origin: &Origin, index: usize) -> Arrivals {
        let group = self.seating.group(index);
        let mut others = group.present;
        if let Some(seat) = origin.seat.filter(|seat| seat.group == index) {
            others.set(seat.member, false);
        }
        let mut arrivals = arrive(&self.gains, origin, group, others);
        if let Some(buildings) = &mut self.buildings {
            let from = (origin.sender, [origin.position.x, origin.position.y]);
            for member in arrivals.reached {
                let Position { x, y, .. } = group.position(member);
                let to = (group.stations[member], [x, y]);
                let gain = buildings.gain(from, to, self.seating.epoch(), self.opacity);
                arrivals.power_mw[member] *= gain as f32;
                arrivals.reached.set(member, gain > 0.0);
            }
        }
        arrivals
    }
}
