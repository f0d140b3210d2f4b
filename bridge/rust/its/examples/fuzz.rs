//! Feeds damaged copies of some captures to every parser. A panic ends it, and prints the input.
//!
//! cargo run --release -p pqv2x-its --example fuzz -- ROUNDS CAPTURE...

use std::{env, fs, io::Cursor, panic};

use pqv2x_its::capture::Capture;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

const TELLING_BYTES: [u8; 9] = [0, 1, 4, 8, 0x7F, 0x80, 0x81, 0x84, 0xFF];
const FILE_BYTES: usize = 4000;

fn damage(data: &mut Vec<u8>, rng: &mut impl Rng) {
    for _ in 0..rng.gen_range(1..5) {
        let at = rng.gen_range(0..=data.len());
        match rng.gen_range(0..10) {
            _ if at == data.len() => data.push(rng.r#gen()),
            0 => data.truncate(at),
            1 => data.insert(at, rng.r#gen()),
            2 => drop(data.remove(at)),
            3 | 4 => data[at] = *TELLING_BYTES.choose(rng).unwrap(),
            5 => data[at] = rng.r#gen(),
            _ => data[at] ^= 1 << rng.gen_range(0..8),
        }
    }
}

/// How many messages it still held.
fn read(file: Vec<u8>) -> usize {
    let Ok(capture) = Capture::open(Cursor::new(file), 1 << 30) else {
        return 0;
    };
    let heads = capture.map(|message| {
        let packet = message.packet();
        packet.head(packet.split(message.summary).0.len())
    });
    heads.count()
}

fn main() {
    let mut arguments = env::args().skip(1);
    let rounds: u64 = arguments
        .next()
        .and_then(|text| text.parse().ok())
        .expect("ROUNDS");
    let files: Vec<_> = arguments
        .map(|path| fs::read(path).expect("CAPTURE"))
        .collect();
    let (mut rng, mut messages) = (ChaCha8Rng::seed_from_u64(1), 0);
    for round in 0..rounds {
        let file = files.choose(&mut rng).expect("CAPTURE");
        let mut data = file[..file.len().min(FILE_BYTES)].to_vec();
        damage(&mut data, &mut rng);
        let outcome = panic::catch_unwind(|| read(data.clone()));
        messages += outcome.unwrap_or_else(|_| panic!("round {round}: {data:02x?}"));
    }
    println!("No panic in {rounds} damaged files, which still held {messages} messages.");
}
