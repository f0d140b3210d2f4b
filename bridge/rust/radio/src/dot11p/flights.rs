//! Frames from the moment they are due until they are delivered, and who decoded them.

use rand::SeedableRng;

use super::decoding::{ErrorModel, Outcome};
use super::timeline::Edges;
use crate::group::{Each, Members, each, larger};
use crate::rising::Rising;
use crate::{Frame, Stream};

/// Names a frame while it is on air. Three values have meanings of their own.
pub type FlightId = u32;
/// What a listening transceiver holds.
pub const NOTHING: FlightId = 0;
/// What a sending transceiver holds.
pub const OWN: FlightId = 1;
/// Any frame that is too weak to lock on, and only interferes.
pub const FAINT: FlightId = 2;

#[derive(Default)]
struct Flight {
    length_bytes: u32,
    recipient: Option<u32>,
    /// The groups in which it is strong enough to lock on.
    audience: Vec<usize>,
    decoded_by: Vec<u32>,
}

pub struct Flights {
    errors: ErrorModel,
    noise_mw: f32,
    /// By receiver.
    streams: Vec<Stream>,
    flights: Vec<Flight>,
    free: Vec<FlightId>,
    rising: Rising,
}

impl Flights {
    pub fn new(errors: ErrorModel, noise_mw: f64) -> Self {
        Self {
            errors,
            noise_mw: noise_mw as f32,
            streams: Vec::new(),
            flights: (0..=FAINT).map(|_| Flight::default()).collect(),
            free: Vec::new(),
            rising: Rising::default(),
        }
    }

    /// Call once for each station, in the order of their numbers.
    pub fn add_stream(&mut self, seed: u64) {
        self.streams.push(Stream::seed_from_u64(seed));
    }

    pub fn launch(&mut self, frame: Frame) -> FlightId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.flights.push(Flight::default());
            (self.flights.len() - 1) as FlightId
        });
        let flight = &mut self.flights[id as usize];
        (flight.length_bytes, flight.recipient) = (frame.length_bytes, frame.recipient);
        id
    }

    pub fn audience(&mut self, id: FlightId) -> &mut Vec<usize> {
        &mut self.flights[id as usize].audience
    }

    /// Any of the new groups may have a part of an old audience.
    pub fn regroup(&mut self, groups: usize) {
        for flight in &mut self.flights {
            if !flight.audience.is_empty() {
                flight.audience = (0..groups).collect();
            }
        }
    }

    /// The `members` stayed locked on the frames that end at `edges`, and met at most `peak_mw` in
    /// all. Returns those that decode theirs, and those that lose it to a collision.
    #[inline(always)]
    pub fn decode(
        &mut self,
        members: Members,
        stations: &Each<u32>,
        edges: &Edges,
        peak_mw: &Each<f64>,
    ) -> (Members, Members) {
        let (signal_mw, noise_mw) = (&edges.power_mw, self.noise_mw);
        let interference_mw =
            |member: usize| (peak_mw[member] - f64::from(signal_mw[member])) as f32;
        let sinr =
            each(|member| signal_mw[member] / (noise_mw + larger(interference_mw(member), 0.0)));
        let snr = each(|member| signal_mw[member] / noise_mw);
        let [mut decoded, mut collided, corrupt] = self.errors.foregone(&sinr, &snr);
        for member in members & !(decoded | collided | corrupt) {
            let length_bytes = self.flights[edges.flight[member] as usize].length_bytes;
            let stream = &mut self.streams[stations[member] as usize];
            let outcome = (self.errors).draw(
                length_bytes,
                sinr[member].into(),
                snr[member].into(),
                stream,
            );
            decoded.set(member, outcome == Outcome::Decoded);
            collided.set(member, outcome == Outcome::Collision);
        }

        // Most often, all have locked on one frame.
        let mut unlisted = decoded & members;
        while let Some(first) = { unlisted }.next() {
            let flight = edges.flight[first];
            let same = unlisted & Members::such_that(|member| edges.flight[member] == flight);
            same.list(stations, &mut self.flights[flight as usize].decoded_by);
            unlisted = unlisted & !same;
        }
        (decoded & members, collided & members)
    }

    /// The station has left, and is to be told of no frame.
    pub fn forget(&mut self, station: u32) {
        for flight in &mut self.flights {
            flight.decoded_by.retain(|&receiver| receiver != station);
        }
    }

    /// Ends a flight. Returns the stations that it was meant for and decoded by, in rising order.
    pub fn land(&mut self, id: FlightId) -> Vec<u32> {
        self.free.push(id);
        let flight = &mut self.flights[id as usize];
        if let Some(recipient) = flight.recipient {
            flight.decoded_by.retain(|&station| station == recipient);
        }
        let mut receivers = flight.decoded_by.clone();
        flight.decoded_by.clear();
        self.rising.sort(&mut receivers);
        receivers
    }
}
