//! One slot on air: which groups each transmission reaches, and the power that they meet.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::block_errors::BlockErrors;
use super::config::Config;
use super::grant::Resource;
use super::listeners::Listeners;
use super::packets::Progress;
use super::reception::{Signal, receive};
use super::scheduler::Block;
use super::sensing::Memory;
use super::spectrum::Spectrum;
use crate::group::{Each, Members, all, each, pick};
use crate::medium::{Arrivals, Links};

/// One copy of a block.
pub struct Transmission {
    pub sender: u32,
    pub block: Block,
    pub resource: Resource,
    /// How far receivers have got with the block. None if it only interferes.
    pub progress: Option<Progress>,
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
}

pub struct Air {
    errors: BlockErrors,
    spectra: FxHashMap<[u8; 3], Spectrum>,
    /// For each group, the transmissions that may reach it. Empty between calls.
    incoming: Vec<Vec<usize>>,
    around: Vec<usize>,
    /// At the group in hand: the transmissions that reach it, and the sum of their
    /// `Spectrum::shares` as each member receives them.
    arrivals: Vec<(usize, Arrivals)>,
    power_mw: Vec<Each<f32>>,
}

impl Air {
    pub fn new(errors: BlockErrors) -> Self {
        Self {
            errors,
            spectra: FxHashMap::default(),
            incoming: Vec::new(),
            around: Vec::new(),
            arrivals: Vec::new(),
            power_mw: Vec::new(),
        }
    }

    /// Takes a slot's transmissions to every station, which measures and receives them. One group is
    /// finished before the next, so that its arrays stay in the processor's cache.
    pub fn carry(
        &mut self,
        config: &Config,
        on_air: &mut [Transmission],
        links: &mut Links,
        groups: &mut [Listeners],
        memories: &mut [Memory],
    ) {
        let slot = on_air[0].resource.slot;
        for transmission in &*on_air {
            let (format, first) = (transmission.block.format, transmission.resource.subchannel);
            (self.spectra.entry(transmission.spectrum_key())).or_insert_with(|| {
                Spectrum::new(&config.pool, format, first, config.emission_share)
            });
        }
        self.incoming.resize(groups.len(), Vec::new());
        let mut signals = Vec::with_capacity(on_air.len());
        for (place, transmission) in on_air.iter_mut().enumerate() {
            let origin = links.emit(transmission.sender, slot * config.pool.standard.slot_ns());
            links
                .seating
                .groups_around(origin.position, &mut self.around);
            for &group in &self.around {
                self.incoming[group].push(place);
            }
            if let Some(progress) = &mut transmission.progress {
                progress.expect(self.around.len());
            }
            let spectrum = &self.spectra[&transmission.spectrum_key()];
            signals.push(Signal::new(
                config,
                &self.errors,
                transmission,
                origin,
                spectrum,
            ));
        }

        (self.power_mw).resize(2 * usize::from(config.pool.subchannels), Each::default());
        for (index, (listeners, incoming)) in groups.iter_mut().zip(&mut self.incoming).enumerate()
        {
            if incoming.is_empty() {
                continue;
            }
            self.arrivals.clear();
            let arrive = |place: usize| (place, links.arrive(&signals[place].origin, index));
            self.arrivals.extend(incoming.drain(..).map(arrive));
            add_up(&signals, &self.arrivals, &mut self.power_mw);
            listeners.advance(slot, memories);
            let sending = measure(
                config,
                index,
                listeners,
                &signals,
                &self.arrivals,
                &self.power_mw,
            );
            for (place, arrivals) in &self.arrivals {
                if let Some(progress) = &mut on_air[*place].progress {
                    let (signal, attempts) = (&signals[*place], progress.of(index));
                    receive(
                        signal,
                        arrivals,
                        &self.power_mw,
                        sending,
                        listeners,
                        attempts,
                    );
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn add_up(signals: &[Signal<'_>], arrivals: &[(usize, Arrivals)], power_mw: &mut [Each<f32>]) {
    for (part, power_mw) in power_mw.iter_mut().enumerate() {
        let mut sum_mw = all(0.0);
        for (place, arrivals) in arrivals {
            let share = signals[*place].spectrum.shares[part];
            sum_mw = each(|member| sum_mw[member] + arrivals.power_mw[member] * share);
        }
        *power_mw = sum_mw;
    }
}

/// Gives the group at `index` the slot's CBR and S-RSSI. Returns the members that are sending.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn measure(
    config: &Config,
    index: usize,
    listeners: &mut Listeners,
    signals: &[Signal<'_>],
    arrivals: &[(usize, Arrivals)],
    power_mw: &[Each<f32>],
) -> Members {
    let subchannels = &power_mw[..power_mw.len() / 2];
    let noise_mw = config.noise_mw_a_prb * f64::from(config.pool.subchannel_prbs);
    let busy_mw = (config.busy_mw - noise_mw) as f32;
    let reached = (arrivals.iter()).fold(Members::NONE, |so_far, (_, one)| so_far | one.reached);
    let busy_mw = reached.pick(&all(busy_mw), &all(f32::INFINITY));
    let is_busy = |power_mw: &Each<f32>, member: usize| power_mw[member] > busy_mw[member];
    let mut busy = all(0);
    for power_mw in subchannels {
        busy = each(|member| busy[member] + u32::from(is_busy(power_mw, member)));
    }
    // A sender's CBR counts its own subchannels, and the others as if it could hear them.
    let mut sending = Members::NONE;
    for signal in arrivals.iter().map(|&(place, _)| &signals[place]) {
        if let Some(seat) = signal.origin.seat.filter(|seat| seat.group == index) {
            sending.set(seat.member, true);
            let own = subchannels[signal.subchannels.clone()].iter();
            busy[seat.member] += own.filter(|mw| !is_busy(mw, seat.member)).count() as u32;
        }
    }
    listeners.count_busy(&busy);

    let floor_mw = config.rssi_floor_mw as f32;
    let floor_mw = sending.pick(&all(f32::INFINITY), &all(floor_mw));
    for (rssi_mw, mw) in listeners
        .rssi
        .slot_mut(signals[0].slot)
        .iter_mut()
        .zip(subchannels)
    {
        *rssi_mw = each(|member| pick(mw[member] < floor_mw[member], 0.0, mw[member]));
    }
    sending
}
