//! One slot on air: the power that each station meets, and what it decodes.

use std::collections::HashMap;
use std::ops::Range;

use rand::RngCore;

use super::block_errors::{BlockErrors, QUANTILES};
use super::config::Config;
use super::grant::Resource;
use super::listener::{Listener, NEAR_M};
use super::packets::Attempt;
use super::pool::SUBCARRIERS_A_PRB;
use super::scheduler::Block;
use super::sensing::Reservation;
use super::spectrum::Spectrum;
use crate::medium::{Link, Links};

/// One copy of a block.
#[derive(Clone, Copy)]
pub struct Transmission {
    pub sender: u32,
    pub block: Block,
    pub resource: Resource,
}

impl Transmission {
    fn spectrum_key(&self) -> [u8; 3] {
        let format = self.block.format;
        [
            format.bits_a_symbol,
            format.subchannels,
            self.resource.subchannel,
        ]
    }

    fn subchannels(&self) -> Range<usize> {
        let first = usize::from(self.resource.subchannel);
        first..first + usize::from(self.block.format.subchannels)
    }
}

pub struct Air {
    errors: BlockErrors,
    spectra: HashMap<[u8; 3], Spectrum>,
    /// For each station, the sum of all `Spectrum::shares` as it receives them.
    power_mw: Vec<f32>,
    row_length: usize,
    /// The stations with any power in this slot, and the slot in which each last had some.
    reached: Vec<u32>,
    reached_slot: Vec<i64>,
    /// The links that are strong enough to decode, and each transmission's part of them.
    audible: Vec<Link>,
    audiences: Vec<Range<usize>>,
    /// For each station, one more than its place among a block's attempts. Zero between calls.
    places: Vec<u32>,
}

impl Air {
    pub fn new(config: &Config, errors: BlockErrors) -> Self {
        Self {
            errors,
            spectra: HashMap::new(),
            power_mw: Vec::new(),
            row_length: 2 * usize::from(config.pool.subchannels),
            reached: Vec::new(),
            reached_slot: Vec::new(),
            audible: Vec::new(),
            audiences: Vec::new(),
            places: Vec::new(),
        }
    }

    pub fn add_station(&mut self) {
        self.power_mw
            .extend(std::iter::repeat_n(0.0, self.row_length));
        self.reached_slot.push(-1);
        self.places.push(0);
    }

    /// Adds up the power of a slot's transmissions at every station, which measures it.
    pub fn spread(
        &mut self,
        config: &Config,
        on_air: &[Transmission],
        links: &mut Links,
        listeners: &mut [Listener],
    ) {
        let slot = on_air[0].resource.slot;
        self.reached.clear();
        self.audible.clear();
        self.audiences.clear();
        for transmission in on_air {
            let spectrum = self
                .spectra
                .entry(transmission.spectrum_key())
                .or_insert_with(|| {
                    let (format, first) =
                        (transmission.block.format, transmission.resource.subchannel);
                    Spectrum::new(&config.pool, format, first, config.emission_share)
                });
            let start = self.audible.len();
            for link in links.draw(transmission.sender, slot * config.pool.standard.slot_ns()) {
                let (station, signal_mw) = (link.station as usize, config.tx_power_mw * link.gain);
                let row = &mut self.power_mw[station * self.row_length..][..self.row_length];
                if std::mem::replace(&mut self.reached_slot[station], slot) != slot {
                    self.reached.push(link.station);
                    row.fill(0.0);
                }
                for (sum_mw, share) in row.iter_mut().zip(&spectrum.shares) {
                    *sum_mw += signal_mw as f32 * share;
                }
                if signal_mw >= config.sensitivity_mw {
                    self.audible.push(*link);
                }
            }
            self.audiences.push(start..self.audible.len());
        }
        self.measure(config, on_air, listeners);
    }

    fn measure(&self, config: &Config, on_air: &[Transmission], listeners: &mut [Listener]) {
        let slot = on_air[0].resource.slot;
        let noise_mw = config.noise_mw_a_prb * f64::from(config.pool.subchannel_prbs);
        let busy_mw = (config.busy_mw - noise_mw) as f32;
        let busy =
            |subchannels: &[f32]| subchannels.iter().filter(|&&mw| mw > busy_mw).count() as u32;
        let subchannels = |station| &self.row(station)[..self.row_length / 2];
        for &station in &self.reached {
            let listener = &mut listeners[station as usize];
            listener
                .sensing
                .measure(slot, subchannels(station), config.rssi_floor_mw as f32);
            listener.count_busy(slot, busy(subchannels(station)));
        }
        // A sender's CBR counts its own subchannels, and the others as if it could hear them.
        for transmission in on_air {
            let (sender, own) = (transmission.sender, transmission.subchannels());
            let mut uncounted = own.len() as u32;
            if self.reached_slot[sender as usize] == slot {
                uncounted -= busy(&subchannels(sender)[own]);
            }
            listeners[sender as usize].count_busy(slot, uncounted);
        }
    }

    #[inline]
    fn row(&self, station: u32) -> &[f32] {
        &self.power_mw[station as usize * self.row_length..][..self.row_length]
    }

    /// Receives the slot's transmission at `index`. `attempts` are those on its earlier copy, and
    /// are brought up to date.
    pub fn receive(
        &mut self,
        config: &Config,
        (index, transmission): (usize, &Transmission),
        attempts: &mut Vec<Attempt>,
        listeners: &mut [Listener],
    ) {
        let Transmission {
            block, resource, ..
        } = *transmission;
        let spectrum = &self.spectra[&transmission.spectrum_key()];
        let (own, head) = (
            transmission.subchannels(),
            self.row_length / 2 + usize::from(resource.subchannel),
        );
        let control_prbs = f32::from(config.pool.standard.control_prbs());
        let prbs = f32::from(block.format.data_prbs);
        // The power in each of the data's PRBs. That in the few unused ones after them is added in.
        let on_data =
            |row: &[f32]| (row[own.clone()].iter().sum::<f32>() - control_prbs * row[head]) / prbs;
        let own_on_data = on_data(&spectrum.shares);
        let noise_mw = (config.noise_mw_a_prb * 2.0 / f64::from(config.receive_antennas)) as f32;
        let (control_need, data_need) = (self.errors.control(), self.errors.data(block.format));
        let announced = Reservation::new(block.placement, block.period_slots);
        let announces = block.period_slots.is_some() || resource.slot < block.placement.last_slot();

        let earlier = attempts.len();
        attempts.reserve(self.audiences[index].len() - earlier.min(self.audiences[index].len()));
        for (place, attempt) in (1..).zip(&*attempts) {
            self.places[attempt.station as usize] = place;
        }
        for link in &self.audible[self.audiences[index].clone()] {
            let listener = &mut listeners[link.station as usize];
            let place = (self.places[link.station as usize] as usize).checked_sub(1);
            let has_block = place.is_some_and(|place| attempts[place].missing_sinr <= 0.0);
            if listener.sending_slot == resource.slot {
                listener.counters.lost_while_sending += u32::from(!has_block);
                continue;
            }
            let (signal_mw, row) = (
                (config.tx_power_mw * link.gain) as f32,
                self.row(link.station),
            );
            let draw = listener.stream.next_u32();
            let (control_mw, data_mw) = (
                signal_mw * spectrum.control_a_prb,
                signal_mw * spectrum.data_a_prb,
            );
            let bearable_mw = control_mw / control_need.sinr(draw);
            let has_control = noise_mw + (row[head] - control_mw).max(0.0) <= bearable_mw;
            if has_control && announces {
                let rsrp_mw = data_mw / SUBCARRIERS_A_PRB as f32;
                listener
                    .sensing
                    .reserve(resource.slot, announced.with_rsrp(rsrp_mw));
            }
            if has_block {
                continue;
            }

            let need = data_need.sinr(draw / QUANTILES as u32);
            let mut attempt = place.map_or(
                Attempt {
                    station: link.station,
                    missing_sinr: need,
                    missing_snr: need,
                },
                |place| attempts[place],
            );
            attempt.missing_snr -= data_mw / noise_mw;
            // The first copy's SCI says where the repeat is, so either SCI will do.
            let found = has_control || place.is_some();
            if found {
                let interference_mw = (on_data(row) - signal_mw * own_on_data).max(0.0);
                attempt.missing_sinr -= data_mw / (noise_mw + interference_mw);
                match place {
                    Some(place) => attempts[place] = attempt,
                    None => attempts.push(attempt),
                }
            }
            if attempt.missing_sinr <= 0.0 {
                listener.counters.decoded += 1;
                if link.distance_m <= NEAR_M {
                    listener.hear_near(transmission.sender, resource.slot);
                }
            } else if attempt.missing_snr <= 0.0 && (found || noise_mw <= bearable_mw) {
                listener.counters.lost_to_collision += 1;
            } else {
                listener.counters.lost_to_errors += 1;
            }
        }
        for attempt in &attempts[..earlier] {
            self.places[attempt.station as usize] = 0;
        }
    }
}
