//! The frames of a pcap or pcapng file (draft-ietf-opsawg-pcap and -pcapng), gzipped or not.

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;
use pcap_parser::{
    Block, PcapBlockOwned, PcapError, create_reader,
    traits::{PcapNGPacketBlock, PcapReaderIterator},
};

use crate::{
    Fault, Result,
    reader::{CUT_SHORT, NOT_DOT2, Reader},
};

/// No block may be larger. Wireshark's largest frame is a quarter of it.
const BUFFER_BYTES: usize = 1 << 20;
const MAX_INTERFACES: usize = 1 << 16;
const OBSOLETE_PACKET_BLOCK: u32 = 2;

// Each fault completes the words "The file".
const DAMAGED: Fault = "is damaged";
const CUT: Fault = "is cut short";
const UNREADABLE: Fault = "cannot be read";

pub enum OpenError {
    TooLarge,
    Fault(Fault),
}

impl From<io::Error> for OpenError {
    fn from(_: io::Error) -> Self {
        Self::Fault(UNREADABLE)
    }
}

pub struct Frame {
    /// Since 1970. A simple packet block has none.
    pub time_us: Option<u64>,
    pub link_type: i32,
    pub data: Vec<u8>,
    /// The capture kept only the frame's start.
    pub snapped: bool,
}

impl Frame {
    /// The likelier cause of a fault in this frame.
    pub fn explain<'a>(&self, fault: &'a str) -> &'a str {
        match fault {
            CUT_SHORT | NOT_DOT2 if self.snapped => "cut by the capture's snapshot length",
            _ => fault,
        }
    }
}

struct Interface {
    link_type: i32,
    ticks_per_s: u64,
    offset_s: i64,
}

impl Interface {
    fn frame(&self, ticks: Option<u64>, data: &[u8], original_bytes: u32) -> Frame {
        let time_us = ticks.and_then(|ticks| {
            let since_offset_us = i128::from(ticks) * 1_000_000 / i128::from(self.ticks_per_s);
            u64::try_from(since_offset_us + i128::from(self.offset_s) * 1_000_000).ok()
        });
        Frame {
            time_us,
            link_type: self.link_type,
            data: data.to_vec(),
            snapped: data.len() < original_bytes as usize,
        }
    }
}

pub struct CaptureFile {
    blocks: Box<dyn PcapReaderIterator + Send>,
    section: Section,
    /// Why a gzipped file could not be unpacked to its end.
    gzip_fault: Option<Fault>,
}

impl CaptureFile {
    pub fn open(
        mut file: impl Read + Seek + Send + 'static,
        max_bytes: u64,
    ) -> std::result::Result<Self, OpenError> {
        if file.seek(SeekFrom::End(0))? > max_bytes {
            return Err(OpenError::TooLarge);
        }
        file.rewind()?;
        let is_gzip = read_up_to(&mut file, 2)? == b"\x1F\x8B";
        file.rewind()?;
        if !is_gzip {
            return Self::new(file, None);
        }
        let (unpacked_bytes, fault) = measure_gzip(&mut file, max_bytes);
        if unpacked_bytes > max_bytes {
            return Err(OpenError::TooLarge);
        }
        file.rewind()?;
        Self::new(MultiGzDecoder::new(file).take(unpacked_bytes), fault)
    }

    fn new(
        mut stream: impl Read + Send + 'static,
        gzip_fault: Option<Fault>,
    ) -> std::result::Result<Self, OpenError> {
        // pcap-parser needs the file's whole header from its first read.
        let start = read_up_to(&mut stream, BUFFER_BYTES)?;
        let refusal = match start[..] {
            [] => gzip_fault.unwrap_or("is empty"),
            [0x28, 0xB5, 0x2F, 0xFD, ..] // zstd
            | [0x04, 0x22, 0x4D, 0x18, ..] // LZ4
            | [0xFD, b'7', b'z', b'X', b'Z', ..]
            | [b'B', b'Z', b'h', ..]
            | [b'P', b'K', 3, 4, ..] => "is compressed, but not with gzip. Unpack it first",
            _ => "is neither pcap nor pcapng",
        };
        let blocks = create_reader(BUFFER_BYTES, Cursor::new(start).chain(stream));
        Ok(Self {
            blocks: blocks.or(Err(OpenError::Fault(refusal)))?,
            section: Section::default(),
            gzip_fault,
        })
    }

    /// None at the end. Nothing can be read after a fault.
    pub fn read(&mut self) -> Result<Option<Frame>> {
        let mut refilled_to = None;
        loop {
            match self.blocks.next() {
                // No tool records an empty frame: this is what zeros, or a second file, look like.
                Ok((length, PcapBlockOwned::Legacy(frame)))
                    if frame.caplen == 0 && frame.origlen == 0 =>
                {
                    self.blocks.consume_noshift(length);
                    return Err(self.zeros_or(DAMAGED));
                }
                Ok((length, block)) => {
                    let frame = self.section.interpret(block)?;
                    self.blocks.consume_noshift(length);
                    if frame.is_some() {
                        return Ok(frame);
                    }
                    refilled_to = None;
                }
                Err(PcapError::Eof | PcapError::UnexpectedEof) => return self.end(),
                Err(PcapError::Incomplete(_) | PcapError::BufferTooSmall) => {
                    self.blocks.refill().or(Err(UNREADABLE))?;
                    let held = Some(self.blocks.data().len());
                    if self.blocks.reader_exhausted() {
                        return self.end();
                    } else if std::mem::replace(&mut refilled_to, held) == held {
                        return Err(DAMAGED);
                    }
                }
                Err(_) => return Err(self.zeros_or(DAMAGED)),
            }
        }
    }

    fn end(&self) -> Result<Option<Frame>> {
        match (self.gzip_fault, self.blocks.data()) {
            (Some(fault), _) => Err(fault),
            (None, []) => Ok(None),
            (None, _) => Err(self.zeros_or(CUT)),
        }
    }

    /// A logger that loses power leaves zeros where it had not yet written.
    fn zeros_or(&self, fault: Fault) -> Fault {
        match self.blocks.data().iter().all(|byte| *byte == 0) {
            true => "is filled with zeros",
            false => fault,
        }
    }
}

fn read_up_to(stream: &mut impl Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// How many bytes can be unpacked, and what stops that. The size in gzip's trailer may be false,
/// so a decompression bomb is found only by counting.
fn measure_gzip(file: impl Read, max_bytes: u64) -> (u64, Option<Fault>) {
    let mut stream = MultiGzDecoder::new(file).take(max_bytes + 1);
    let fault = io::copy(&mut stream, &mut io::sink()).err();
    let fault = fault.map(|error| match error.kind() {
        ErrorKind::UnexpectedEof => CUT,
        _ => DAMAGED,
    });
    (max_bytes + 1 - stream.limit(), fault)
}

/// A pcapng section, or a whole pcap file.
#[derive(Default)]
struct Section {
    big_endian: bool,
    interfaces: Vec<Interface>,
}

impl Section {
    fn interface(&self, number: u32) -> Result<&Interface> {
        self.interfaces.get(number as usize).ok_or(DAMAGED)
    }

    fn interpret(&mut self, block: PcapBlockOwned) -> Result<Option<Frame>> {
        match block {
            PcapBlockOwned::LegacyHeader(header) => self.interfaces.push(Interface {
                link_type: header.network.0 & 0xFFFF, // the upper bits tell of checksums
                ticks_per_s: match header.is_nanosecond_precision() {
                    true => 1_000_000_000,
                    false => 1_000_000,
                },
                offset_s: 0,
            }),
            PcapBlockOwned::Legacy(frame) => {
                let interface = self.interface(0)?;
                let ticks =
                    u64::from(frame.ts_sec) * interface.ticks_per_s + u64::from(frame.ts_usec);
                return Ok(Some(interface.frame(
                    Some(ticks),
                    frame.data,
                    frame.origlen,
                )));
            }
            PcapBlockOwned::NG(block) => return self.interpret_pcapng(block),
        }
        Ok(None)
    }

    fn interpret_pcapng(&mut self, block: Block) -> Result<Option<Frame>> {
        Ok(match block {
            Block::SectionHeader(header) => {
                self.big_endian = header.big_endian();
                self.interfaces.clear();
                None
            }
            Block::InterfaceDescription(described) => {
                if self.interfaces.len() == MAX_INTERFACES {
                    return Err(DAMAGED);
                }
                // pcap-parser refuses binary resolutions, and reads the offset as little-endian.
                let ticks_per_s = match described.if_tsresol {
                    binary @ 0x80.. => 1_u64.checked_shl((binary - 0x80).into()),
                    _ => described.ts_resolution(),
                };
                self.interfaces.push(Interface {
                    link_type: described.linktype.0,
                    ticks_per_s: ticks_per_s.ok_or(DAMAGED)?,
                    offset_s: match self.big_endian {
                        true => described.ts_offset().swap_bytes(),
                        false => described.ts_offset(),
                    },
                });
                None
            }
            Block::EnhancedPacket(frame) => {
                let ticks = Some(u64::from(frame.ts_high) << 32 | u64::from(frame.ts_low));
                Some((self.interface(frame.if_id)?).frame(
                    ticks,
                    frame.packet_data(),
                    frame.origlen,
                ))
            }
            Block::SimplePacket(frame) => {
                Some((self.interface(0)?).frame(None, frame.packet_data(), frame.origlen))
            }
            Block::Unknown(block)
                if self.number(block.block_type.to_le_bytes()) == OBSOLETE_PACKET_BLOCK =>
            {
                Some(self.obsolete_packet(Reader(block.data)).or(Err(DAMAGED))?)
            }
            _ => None,
        })
    }

    /// Laid out as an enhanced packet block, but with a count of drops after a 2 B interface.
    fn obsolete_packet(&self, mut reader: Reader) -> Result<Frame> {
        let mut word = || reader.array().map(|bytes| self.number(bytes));
        let (first, high, low, captured_bytes, original_bytes) =
            (word()?, word()?, word()?, word()?, word()?);
        let interface = match self.big_endian {
            true => first >> 16,
            false => first & 0xFFFF,
        };
        let ticks = Some(u64::from(high) << 32 | u64::from(low));
        let data = reader.take(captured_bytes as usize)?;
        Ok((self.interface(interface)?).frame(ticks, data, original_bytes))
    }

    fn number(&self, bytes: [u8; 4]) -> u32 {
        match self.big_endian {
            true => u32::from_be_bytes(bytes),
            false => u32::from_le_bytes(bytes),
        }
    }
}
