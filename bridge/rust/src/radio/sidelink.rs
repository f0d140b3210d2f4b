use std::collections::BTreeMap;

use pqv2x_radio::from_db;
use pqv2x_radio::sidelink::{BlockErrors, Oversize, Pool, Scheduling, Standard, Totals};
use pyo3::{exceptions::PyValueError, prelude::*};

use super::unknown;

/// The MCS, the subchannels, the data's PRBs, and the bytes.
type Block = (u8, u8, u16, u32);

#[pyclass(frozen)]
pub struct SidelinkPool(pub Pool);

#[pymethods]
impl SidelinkPool {
    #[new]
    fn new(
        nr_numerology: Option<u8>,
        subchannels: u8,
        subchannel_prbs: u16,
        least_subchannels: u8,
        mcs: Vec<u8>,
    ) -> PyResult<Self> {
        let standard =
            nr_numerology.map_or(Standard::Lte, |numerology| Standard::Nr { numerology });
        Pool::new(
            standard,
            subchannels,
            subchannel_prbs,
            least_subchannels,
            &mcs,
        )
        .map(Self)
        .map_err(PyValueError::new_err)
    }

    #[getter]
    fn slot_ns(&self) -> i64 {
        self.0.standard.slot_ns()
    }

    #[getter]
    fn largest_block_bytes(&self) -> u32 {
        self.0.largest_block_bytes()
    }

    #[getter]
    fn largest_packet_bytes(&self) -> u32 {
        self.0.standard.largest_packet_bytes()
    }

    fn blocks(&self, packet_bytes: u32) -> Vec<Block> {
        let segments = self.0.segment_bytes(packet_bytes).into_iter();
        let formats = segments.filter_map(|bytes| self.0.narrowest(bytes));
        formats
            .map(|f| (f.mcs, f.subchannels, f.data_prbs, f.bytes))
            .collect()
    }

    fn block_error_rates(&self, block_bytes: u32, sinr_db: Vec<f64>) -> PyResult<Vec<f64>> {
        let format = self.0.narrowest(block_bytes);
        let format = format.ok_or_else(|| PyValueError::new_err("no block is that large"))?;
        let errors = BlockErrors::new(BTreeMap::new());
        Ok(sinr_db.iter().map(|&db| errors.rate(format, db)).collect())
    }
}

#[pyclass(frozen)]
pub struct SidelinkScheduling(pub Scheduling);

#[pymethods]
impl SidelinkScheduling {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "one for each setting")]
    fn new(
        period_slots: Option<i64>,
        longer_periods_slots: Vec<i64>,
        periodic_category: u8,
        grants: usize,
        window_slots: (i64, i64),
        window_ends: Vec<(f64, i64)>,
        sensing: bool,
        rsrp_threshold_dbm: f64,
        candidate_share: f64,
        keep_probability: f64,
        one_shot_every: Option<(u32, u32)>,
        repeat: bool,
        oversize: &str,
        fill_grant: bool,
        segmentation: bool,
        occupancy_limits: Vec<(f64, f64)>,
    ) -> PyResult<Self> {
        let oversize = match oversize {
            "raise-mcs" => Oversize::RaiseMcs,
            "reselect" => Oversize::Reselect,
            "largest" => Oversize::Largest,
            "one-shot" => Oversize::OneShot,
            "segment" => Oversize::Segment,
            other => return Err(unknown("policy", other)),
        };
        Ok(Self(Scheduling {
            period_slots,
            longer_periods_slots,
            periodic_category,
            grants,
            window_slots: window_slots.0..=window_slots.1,
            window_ends,
            sensing,
            rsrp_threshold_mw: from_db(rsrp_threshold_dbm),
            candidate_share,
            keep_probability,
            one_shot_every: one_shot_every.map(|(least, most)| least..=most),
            repeat,
            oversize,
            fill_grant,
            segmentation,
            occupancy_limits,
        }))
    }
}

pub fn by_name(totals: Totals) -> BTreeMap<&'static str, u64> {
    BTreeMap::from([
        ("packets", totals.packets),
        ("reselections", totals.reselections),
        ("size_reselections", totals.size_reselections),
        ("one_shots", totals.one_shots),
        ("segments", totals.segments),
        ("block_bytes", totals.block_bytes),
        ("padding_bytes", totals.padding_bytes),
        ("repeats_dropped", totals.repeats_dropped),
        ("too_large", totals.too_large),
        ("over_limit", totals.over_limit),
        ("no_slot", totals.no_slot),
    ])
}
