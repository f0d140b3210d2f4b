//! What a sender keeps between messages: its address, its position, its path and its counters.

use crate::{
    Address, Fix, Result, Source,
    dot2::HashedId3,
    facilities::{
        bsm, etsi,
        path_history::{self, Limits, PathHistory},
    },
    packet::{DENM_PSID, Draft, Network},
};

pub struct Station {
    network: Network,
    source: Source,
    /// None until the station is first located.
    history: Option<PathHistory>,
    geobroadcasts: u16,
    bsms: u8,
}

impl Station {
    pub fn new(network: Network, address: Address, roadside: bool) -> Self {
        let fix = Fix::default();
        Self {
            network,
            source: Source {
                address,
                roadside,
                fix,
            },
            history: None,
            geobroadcasts: 0,
            bsms: address[1],
        }
    }

    /// Forgets the path and the counters too, as either would link the two pseudonyms.
    pub fn change_address(&mut self, address: Address) {
        let (fix, located) = (self.source.fix, self.history.is_some());
        *self = Self::new(self.network, address, self.source.roadside);
        self.source.fix = fix;
        self.history = located.then(|| PathHistory::new(self.path_limits()));
    }

    pub fn locate(&mut self, fix: Fix) {
        self.source.fix = fix;
        let limits = self.path_limits();
        let history = (self.history).get_or_insert_with(|| PathHistory::straight_to(fix, limits));
        history.update(fix);
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    fn path_limits(&self) -> &'static Limits {
        match self.network {
            Network::Wsmp => &path_history::US,
            _ => &path_history::EUROPE,
        }
    }

    pub fn cam(&self, low_frequency: bool, content: etsi::CamContent) -> Result<Vec<u8>> {
        etsi::encode_cam(
            &self.source,
            self.history.as_ref().filter(|_| low_frequency),
            content,
        )
    }

    pub fn denm(&self, sequence: u16) -> Result<Vec<u8>> {
        let history = self.history.as_ref().ok_or("the station has no position")?;
        etsi::encode_denm(&self.source, sequence, history)
    }

    /// Without its path it is the shortest that conforms.
    pub fn bsm(&mut self, with_path: bool, hard_braking: bool) -> Vec<u8> {
        self.bsms = self.bsms.wrapping_add(1);
        let history = self.history.as_ref().filter(|_| with_path);
        bsm::encode(&self.source, self.bsms, history, hard_braking)
    }

    pub fn draft(
        &mut self,
        psid: u32,
        message: &[u8],
        time_us: u64,
        requests: &[HashedId3],
    ) -> Draft {
        self.geobroadcasts = self.geobroadcasts.wrapping_add((psid == DENM_PSID).into());
        let source = (self.source, self.geobroadcasts);
        Draft::new(self.network, source, (psid, message), time_us, requests)
    }
}
