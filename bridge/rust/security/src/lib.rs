//! What is handled for every scheme: the message's layout, certificates, requests and replays.
//! The schemes themselves are in Python.

pub mod directory;
pub mod replays;
pub mod requests;
pub mod wire;
