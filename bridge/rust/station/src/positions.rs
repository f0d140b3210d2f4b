//! Where the honest stations were at one moment.

#[derive(Clone, Copy)]
pub struct Place {
    pub station: u32,
    pub x_m: f64,
    pub y_m: f64,
    pub speed_m_per_s: f32,
    /// Clockwise from north.
    pub heading_deg: f32,
    pub pqc: bool,
    pub class: u8,
    /// Whether the measures count it as a receiver here.
    pub counted: bool,
}

impl Place {
    pub fn squared_distance_m2(&self, other: &Place) -> f64 {
        (self.x_m - other.x_m).powi(2) + (self.y_m - other.y_m).powi(2)
    }
}

pub struct Positions {
    by_station: Vec<Place>,
    by_x: Vec<Place>,
}

impl Positions {
    /// `places` are in rising order of station.
    pub fn new(places: Vec<Place>) -> Self {
        let mut by_x = places.clone();
        by_x.sort_unstable_by(|one, other| one.x_m.total_cmp(&other.x_m));
        Self {
            by_station: places,
            by_x,
        }
    }

    pub fn all(&self) -> &[Place] {
        &self.by_station
    }

    pub fn west_to_east(&self) -> &[Place] {
        &self.by_x
    }

    pub fn find(&self, station: u32) -> Option<&Place> {
        // Numbers seldom have gaps, so a station is most often where its number says.
        let offset = station.checked_sub(self.by_station.first()?.station)? as usize;
        if let Some(place) = self.by_station.get(offset)
            && place.station == station
        {
            return Some(place);
        }
        let index = (self.by_station).binary_search_by_key(&station, |place| place.station);
        Some(&self.by_station[index.ok()?])
    }

    pub fn counts(&self, station: u32) -> bool {
        self.find(station).is_some_and(|place| place.counted)
    }

    /// How many of these stations, from the first on, have at most `most_pairs` others within
    /// range of them, summed.
    pub fn within_pairs(&self, stations: &[u32], range_m: f64, most_pairs: usize) -> usize {
        let neighbours = |centre: &Place| {
            let is_near = |place: &&Place| centre.squared_distance_m2(place) <= range_m * range_m;
            self.around(centre, range_m).iter().filter(is_near).count() - 1
        };
        let mut pairs = 0;
        let fits = |&&station: &&u32| {
            pairs += self.find(station).map_or(0, neighbours);
            pairs <= most_pairs
        };
        stations.iter().take_while(fits).count()
    }

    /// Every place within `reach_m` of `centre`, and some beyond.
    pub fn around(&self, centre: &Place, reach_m: f64) -> &[Place] {
        // The margin keeps rounding from dropping a station at exactly the reach.
        let (west_m, east_m) = (centre.x_m - reach_m - 1.0, centre.x_m + reach_m + 1.0);
        let rest = &self.by_x[self.by_x.partition_point(|place| place.x_m < west_m)..];
        &rest[..rest.partition_point(|place| place.x_m <= east_m)]
    }
}
