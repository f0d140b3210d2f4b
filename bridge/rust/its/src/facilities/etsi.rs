//! CAMs (ETSI EN 302 637-2 V1.4.1) and DENMs (EN 302 637-3 V1.3.1), in UPER.
//!
//! What the simulation does not know, such as altitude and yaw rate, is sent as "unavailable".

use c_its_parser::standards::{
    cam_1_4_1::cam_pdu_descriptions as cam, cdd_1_3_1_1::its_container::*,
    denm_1_3_1::denm_pdu_descriptions as denm,
};
use rasn::uper;

use super::{Summary, path_history};
use crate::{Fix, Result, Source};

const PROTOCOL_VERSION: u8 = 2;
pub const DENM_ID: u8 = 1;
pub const CAM_ID: u8 = 2;
const ACCIDENT: u8 = 2;

/// What the standard leaves to a CAM's maker.
#[derive(Clone, Copy)]
pub struct CamContent {
    /// How much road the path history covers, if its points reach that far.
    pub path_m: f64,
    /// Whether it has the pedals, the steering angle and the lateral acceleration.
    pub optional_fields: bool,
}

/// With a `history`, it has the low-frequency container.
pub fn encode_cam(
    source: &Source,
    history: Option<&path_history::PathHistory>,
    content: CamContent,
) -> Result<Vec<u8>> {
    let fix = &source.fix;
    let motion = cam::BasicVehicleContainerHighFrequency {
        heading: heading(fix),
        speed: speed(fix),
        drive_direction: DriveDirection::forward,
        vehicle_length: VehicleLength::new(
            VehicleLengthValue(1023),
            VehicleLengthConfidenceIndication::unavailable,
        ),
        vehicle_width: VehicleWidth(62),
        longitudinal_acceleration: LongitudinalAcceleration::new(
            LongitudinalAccelerationValue(161),
            AccelerationConfidence(102),
        ),
        curvature: Curvature::new(CurvatureValue(1023), CurvatureConfidence::unavailable),
        curvature_calculation_mode: CurvatureCalculationMode::unavailable,
        yaw_rate: YawRate::new(YawRateValue(32_767), YawRateConfidence::unavailable),
        acceleration_control: (content.optional_fields)
            .then(|| AccelerationControl(Default::default())),
        lane_position: None,
        steering_wheel_angle: content.optional_fields.then(|| {
            SteeringWheelAngle::new(
                SteeringWheelAngleValue(512),
                SteeringWheelAngleConfidence(127),
            )
        }),
        lateral_acceleration: content.optional_fields.then(|| {
            LateralAcceleration::new(LateralAccelerationValue(161), AccelerationConfidence(102))
        }),
        vertical_acceleration: None,
        performance_class: None,
        cen_dsrc_tolling_zone: None,
    };
    let low_frequency = history.map(|history| {
        cam::LowFrequencyContainer::basicVehicleContainerLowFrequency(
            cam::BasicVehicleContainerLowFrequency::new(
                VehicleRole::default,
                ExteriorLights(Default::default()),
                path(history.steps_covering(fix, content.path_m)),
            ),
        )
    });
    let parameters = cam::CamParameters::new(
        cam::BasicContainer::new(StationType(source.station_type()), position(fix)),
        cam::HighFrequencyContainer::basicVehicleContainerHighFrequency(motion),
        low_frequency,
        None,
    );
    // Modulo 2^16, by the standard.
    let awareness =
        cam::CoopAwareness::new(cam::GenerationDeltaTime(fix.time_ms as u16), parameters);
    encode(&cam::CAM::new(header(CAM_ID, source), awareness))
}

/// The warning of an accident at the source's position. A repetition has the same bytes.
pub fn encode_denm(
    source: &Source,
    sequence: u16,
    history: &path_history::PathHistory,
) -> Result<Vec<u8>> {
    let fix = &source.fix;
    let management = denm::ManagementContainer::new(
        ActionID::new(StationID(source.station_id()), SequenceNumber(sequence)),
        TimestampIts(fix.time_ms),
        TimestampIts(fix.time_ms),
        None,
        position(fix),
        Some(RelevanceDistance::lessThan1000m),
        Some(RelevanceTrafficDirection::allTrafficDirections),
        denm::DEFAULT_VALIDITY.clone(),
        None,
        StationType(source.station_type()),
    );
    let cause = CauseCode::new(CauseCodeType(ACCIDENT), SubCauseCodeType(0));
    let situation = denm::SituationContainer::new(InformationQuality(0), cause, None, None);
    let traces = Traces(vec![path(history.steps(fix))]);
    let location = denm::LocationContainer::new(Some(speed(fix)), Some(heading(fix)), traces, None);
    let message = denm::DecentralizedEnvironmentalNotificationMessage::new(
        management,
        Some(situation),
        Some(location),
        None,
    );
    encode(&denm::DENM::new(header(DENM_ID, source), message))
}

/// What `parse_cam` finds in the `length` bytes that `encode_cam` made for this source.
pub fn summary_of_cam(source: &Source, length: usize) -> Summary {
    Summary {
        length,
        station_id: source.station_id(),
        latitude: source.fix.latitude,
        longitude: source.fix.longitude,
        velocity: velocity(source.fix.speed_cm_per_s, source.fix.heading),
        detection_time_ms: None,
    }
}

/// The highest value of each means "unavailable".
fn velocity(speed: u16, heading: u16) -> Option<(f64, f64)> {
    (speed < 16_383 && heading < 3601)
        .then(|| (f64::from(speed) / 100.0, f64::from(heading) / 10.0))
}

pub fn parse_cam(data: &[u8]) -> Result<Summary> {
    let (message, length) = decode::<cam::CAM>(data, CAM_ID)?;
    let parameters = message.cam.cam_parameters;
    let place = parameters.basic_container.reference_position;
    let velocity = match parameters.high_frequency_container {
        cam::HighFrequencyContainer::basicVehicleContainerHighFrequency(motion) => {
            velocity(motion.speed.speed_value.0, motion.heading.heading_value.0)
        }
        _ => None,
    };
    Ok(Summary {
        length,
        station_id: message.header.station_id.0,
        latitude: place.latitude.0,
        longitude: place.longitude.0,
        velocity,
        detection_time_ms: None,
    })
}

pub fn parse_denm(data: &[u8]) -> Result<Summary> {
    let (message, length) = decode::<denm::DENM>(data, DENM_ID)?;
    let event = message.denm.management;
    Ok(Summary {
        length,
        station_id: event.action_id.originating_station_id.0,
        latitude: event.event_position.latitude.0,
        longitude: event.event_position.longitude.0,
        velocity: None,
        detection_time_ms: Some(event.detection_time.0),
    })
}

/// From the header that every ETSI message of every version starts with.
pub fn station_id(data: &[u8]) -> Option<u32> {
    let [_version, _message_id, id @ ..] = *data.first_chunk::<6>()?;
    Some(u32::from_be_bytes(id))
}

fn encode(message: &impl rasn::Encode) -> Result<Vec<u8>> {
    uper::encode(message).or(Err("a value is outside its type's range"))
}

fn decode<T: rasn::Decode>(data: &[u8], message_id: u8) -> Result<(T, usize)> {
    const INVALID: &str = "not valid UPER";
    match *data {
        [PROTOCOL_VERSION, id, ..] if id == message_id => {}
        [..PROTOCOL_VERSION, ..] => return Err("older version"),
        _ => return Err(INVALID),
    }
    let (message, rest) = uper::decode_with_remainder(data).or(Err(INVALID))?;
    Ok((message, data.len() - rest.len()))
}

fn header(message_id: u8, source: &Source) -> ItsPduHeader {
    ItsPduHeader::new(PROTOCOL_VERSION, message_id, StationID(source.station_id()))
}

fn position(fix: &Fix) -> ReferencePosition {
    ReferencePosition::new(
        Latitude(fix.latitude),
        Longitude(fix.longitude),
        PosConfidenceEllipse::new(
            SemiAxisLength(4095),
            SemiAxisLength(4095),
            HeadingValue(3601),
        ),
        Altitude::new(AltitudeValue(800_001), AltitudeConfidence::unavailable),
    )
}

fn heading(fix: &Fix) -> Heading {
    Heading::new(HeadingValue(fix.heading), HeadingConfidence(127))
}

fn speed(fix: &Fix) -> Speed {
    Speed::new(SpeedValue(fix.speed_cm_per_s), SpeedConfidence(127))
}

fn path(steps: Vec<(Fix, Fix)>) -> PathHistory {
    let point = |(earlier, later): (Fix, Fix)| {
        let offset = DeltaReferencePosition::new(
            DeltaLatitude(earlier.latitude - later.latitude),
            DeltaLongitude(earlier.longitude - later.longitude),
            DeltaAltitude(12_800),
        );
        let centiseconds = (later.time_ms.saturating_sub(earlier.time_ms) / 10).clamp(1, 65_535);
        PathPoint::new(offset, Some(PathDeltaTime(centiseconds.into())))
    };
    PathHistory(steps.into_iter().map(point).collect())
}
