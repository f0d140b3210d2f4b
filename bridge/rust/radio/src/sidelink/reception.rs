//! What the members of one group decode of one transmission.

use std::ops::Range;

use multiversion::multiversion;

use super::air::Transmission;
use super::block_errors::{BlockErrors, Need, QUANTILES};
use super::config::Config;
use super::listeners::{Listeners, NEAR_M};
use super::packets::Attempts;
use super::pool::SUBCARRIERS_A_PRB;
use super::reservations::Reservation;
use super::spectrum::Spectrum;
use crate::group::{Each, Members, all, each, larger};
use crate::medium::{Arrivals, Origin, Purpose};

const NO_POWER: Each<f32> = all(0.0);

/// What is the same of a transmission at every receiver.
pub struct Signal<'a> {
    pub origin: Origin,
    pub slot: i64,
    pub spectrum: &'a Spectrum,
    pub subchannels: Range<usize>,
    /// The place of its SCI among the `Spectrum::shares`.
    head: usize,
    control_prbs: f32,
    data_prbs: f32,
    /// What its own power adds to each of the data's PRBs, as a share.
    own_on_data: f32,
    control_need: Need<'a>,
    data_need: Need<'a>,
    announces: Option<Reservation>,
    sensitivity_mw: f32,
    noise_mw: f32,
}

impl<'a> Signal<'a> {
    pub fn new(
        config: &Config,
        errors: &'a BlockErrors,
        transmission: &Transmission,
        origin: Origin,
        spectrum: &'a Spectrum,
    ) -> Self {
        let (block, resource) = (transmission.block, transmission.resource);
        let first = usize::from(resource.subchannel);
        let announces = block.period_slots.is_some() || resource.slot < block.placement.last_slot();
        let mut signal = Self {
            origin,
            slot: resource.slot,
            spectrum,
            subchannels: first..first + usize::from(block.format.subchannels),
            head: usize::from(config.pool.subchannels) + first,
            control_prbs: config.pool.standard.control_prbs().into(),
            data_prbs: block.format.data_prbs.into(),
            own_on_data: 0.0,
            control_need: errors.control(),
            data_need: errors.data(block.format),
            announces: announces.then(|| Reservation::new(block.placement, block.period_slots)),
            sensitivity_mw: config.sensitivity_mw as f32,
            noise_mw: (config.noise_mw_a_prb * 2.0 / f64::from(config.receive_antennas)) as f32,
        };
        let own = spectrum.shares[signal.subchannels.clone()].iter().sum();
        signal.own_on_data = signal.on_data(own, spectrum.shares[signal.head]);
        signal
    }

    /// The power in each of the data's PRBs, from that in its subchannels and in a PRB of its SCI.
    /// That in the few unused PRBs after the data is added in.
    #[inline(always)]
    fn on_data(&self, in_subchannels: f32, in_head: f32) -> f32 {
        (in_subchannels - self.control_prbs * in_head) / self.data_prbs
    }
}

/// `power_mw` is the sum of the slot's `Spectrum::shares`. `attempts` are those on the block's
/// earlier copy, and are brought up to date.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub fn receive(
    signal: &Signal<'_>,
    arrivals: &Arrivals,
    power_mw: &[Each<f32>],
    sending: Members,
    listeners: &mut Listeners,
    attempts: &mut Attempts,
) {
    let (signal_mw, noise_mw, spectrum) = (&arrivals.power_mw, signal.noise_mw, signal.spectrum);
    let audible = Members::such_that(|member| signal_mw[member] >= signal.sensitivity_mw);
    if audible.is_empty() {
        return;
    }
    let (listening, lacking) = (audible & !sending, audible & !attempts.decoded);
    for member in lacking & sending {
        listeners.lost_while_sending[member] += 1;
    }

    let draws = (listeners.keys).draw(signal.origin.frame_key, Purpose::Decoding);
    let head_mw = &power_mw[signal.head];
    let control_mw = each(|member| signal_mw[member] * spectrum.control_a_prb);
    let control_need = signal.control_need.sinrs(&draws);
    let bearable_mw = each(|member| control_mw[member] / control_need[member]);
    let has_control = listening
        & Members::such_that(|member| {
            noise_mw + larger(head_mw[member] - control_mw[member], 0.0) <= bearable_mw[member]
        });
    let data_mw = each(|member| signal_mw[member] * spectrum.data_a_prb);
    if let Some(reservation) = signal.announces.filter(|_| !has_control.is_empty()) {
        let rsrp_mw = each(|member| data_mw[member] * (1.0 / SUBCARRIERS_A_PRB) as f32);
        let (rsrp_mw, heard) = (
            has_control.pick(&rsrp_mw, &NO_POWER),
            &mut listeners.reservations,
        );
        match attempts.reservation {
            Some(number) => heard.hear_again(number, rsrp_mw),
            None => attempts.reservation = Some(heard.add(signal.slot, reservation, rsrp_mw)),
        }
    }

    let trying = listening & lacking;
    if trying.is_empty() {
        return;
    }
    let need = (signal.data_need).sinrs(&each(|member| draws[member] / QUANTILES as u32));
    let mut all_mw = NO_POWER;
    for subchannel_mw in &power_mw[signal.subchannels.clone()] {
        all_mw = each(|member| all_mw[member] + subchannel_mw[member]);
    }
    let interference_mw = each(|member| {
        let own_mw = signal_mw[member] * signal.own_on_data;
        larger(
            signal.on_data(all_mw[member], head_mw[member]) - own_mw,
            0.0,
        )
    });
    let gained_mw = trying.pick(&data_mw, &NO_POWER);
    let sinr = attempts.found.pick(&attempts.missing_sinr, &need);
    let snr = attempts.found.pick(&attempts.missing_snr, &need);
    attempts.missing_sinr =
        each(|member| sinr[member] - gained_mw[member] / (noise_mw + interference_mw[member]));
    attempts.missing_snr = each(|member| snr[member] - gained_mw[member] / noise_mw);
    // The first copy's SCI says where the repeat is, so either SCI will do.
    attempts.found = attempts.found | has_control;
    let strong_enough = Members::such_that(|member| attempts.missing_sinr[member] <= 0.0);
    let decoded = trying & attempts.found & strong_enough;
    attempts.decoded = attempts.decoded | decoded;

    let findable = attempts.found | Members::such_that(|member| noise_mw <= bearable_mw[member]);
    let decodable = findable & Members::such_that(|member| attempts.missing_snr[member] <= 0.0);
    decoded.count_in(&mut listeners.decoded);
    (trying & !decoded & decodable).count_in(&mut listeners.lost_to_collision);
    (trying & !decoded & !decodable).count_in(&mut listeners.lost_to_errors);
    let near = decoded & Members::such_that(|member| arrivals.distance_m[member] <= NEAR_M);
    if !near.is_empty() {
        listeners.hear_near(near, signal.origin.sender, signal.slot);
    }
}
