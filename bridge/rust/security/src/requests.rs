//! Asking for unknown certificates inside CAMs. A request is the end of a digest.

use rustc_hash::FxHashMap;

use crate::wire::Digest;

const REQUEST_BYTES: usize = 3;
const MAX_REQUESTS: usize = 8;
/// An RSU sends no CAMs, so its list is never taken.
const MAX_WANTED: usize = 256;

type Request = [u8; REQUEST_BYTES];

fn request_for(digest: &Digest) -> Request {
    *digest
        .last_chunk()
        .expect("a request is shorter than a digest")
}

#[derive(Default)]
pub struct Requests {
    wanted: FxHashMap<u32, Vec<Digest>>,
    owners: FxHashMap<Request, u32>,
    answered: FxHashMap<u32, Request>,
}

impl Requests {
    pub fn forget(&mut self, station: u32) {
        self.wanted.remove(&station);
        if let Some(request) = self.answered.remove(&station) {
            self.owners.remove(&request);
        }
    }

    pub fn want(&mut self, station: u32, digest: Digest) {
        let wanted = self.wanted.entry(station).or_default();
        if wanted.len() < MAX_WANTED && !wanted.contains(&digest) {
            wanted.push(digest);
        }
    }

    /// Adds a count to a CAM's `body`, then the requests. Those that do not fit are dropped.
    pub fn take(
        &mut self,
        station: u32,
        room_bytes: usize,
        is_known: impl Fn(&Digest) -> bool,
        body: &mut Vec<u8>,
    ) {
        let most = MAX_REQUESTS.min(room_bytes.saturating_sub(1) / REQUEST_BYTES);
        let count_at = body.len();
        body.push(0);
        if let Some(wanted) = self.wanted.get_mut(&station) {
            for digest in wanted.drain(..).filter(|each| !is_known(each)).take(most) {
                body[count_at] += 1;
                body.extend(request_for(&digest));
            }
        }
    }

    /// From now on the station answers for this certificate, and for no other.
    pub fn answer_for(&mut self, station: u32, digest: &Digest) {
        let request = request_for(digest);
        let before = self.answered.insert(station, request);
        if before != Some(request) {
            if let Some(before) = before {
                self.owners.remove(&before);
            }
            self.owners.insert(request, station);
        }
    }

    /// The stations whose certificates a CAM's field asks for.
    pub fn asked_in(&self, field: &[u8]) -> impl Iterator<Item = u32> {
        let (&count, requests) = field.split_first().unwrap_or((&0, &[]));
        let requests = requests.as_chunks().0.iter();
        (requests.take(MAX_REQUESTS.min(count.into())))
            .filter_map(|request| self.owners.get(request).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_asks_once_for_each_unknown_certificate_that_fits() {
        let mut requests = Requests::default();
        for owner in [1, 1, 2, 3, 4] {
            requests.answer_for(owner.into(), &[owner; 8]);
            requests.want(9, [owner; 8]);
        }
        let (mut field, mut next) = (Vec::new(), Vec::new());
        requests.take(9, 7, |digest| digest[0] == 2, &mut field);
        assert_eq!(requests.asked_in(&field).collect::<Vec<_>>(), [1, 3]);
        requests.take(9, 7, |_| false, &mut next);
        assert_eq!(next, [0]);
    }

    #[test]
    fn nobody_answers_for_an_old_pseudonym_or_a_cut_request() {
        let mut requests = Requests::default();
        requests.answer_for(1, &[1; 8]);
        requests.answer_for(1, &[2; 8]);
        let asked = |field: &[u8]| requests.asked_in(field).count();
        let fields: [&[u8]; 4] = [&[1, 2, 2, 2], &[1, 1, 1, 1], &[9, 2, 2], &[]];
        assert_eq!(fields.map(asked), [1, 0, 0, 0]);
    }
}
