//! The header of a WAVE short message (IEEE 1609.3, WSMP version 3).

use crate::{Result, reader::Reader};

pub const ETHERTYPE: u16 = 0x88DC;

const VERSION: u8 = 3;
const HAS_EXTENSIONS: u8 = 0x08;
/// The transport protocols that address by PSID.
const BY_PSID: u8 = 0;
const BY_PSID_WITH_EXTENSIONS: u8 = 1;
/// The first PSID that takes 1, 2, 3 and 4 bytes, and the first that has no encoding (IEEE
/// 1609.12).
const FIRST_PSID: [u32; 5] = [0, 0x80, 0x4080, 0x20_4080, 0x1020_4080];

pub fn header(psid: u32, data_bytes: usize) -> Result<Vec<u8>> {
    let length = FIRST_PSID
        .iter()
        .position(|first| psid < *first)
        .ok_or("no such PSID")?;
    let mut header = vec![VERSION, BY_PSID];
    header.extend(&(psid - FIRST_PSID[length - 1]).to_be_bytes()[4 - length..]);
    header[2] |= !(0xFF >> (length - 1)); // a leading one for each further byte
    match data_bytes {
        ..0x80 => header.push(data_bytes as u8),
        0x80..0x4000 => header.extend((0x8000 | data_bytes as u16).to_be_bytes()),
        // Such a packet can only travel in our fragments, where it runs to their end.
        _ => header.push(0),
    }
    Ok(header)
}

/// The PSID and the data.
pub(crate) fn read<'a>(reader: &mut Reader<'a>) -> Result<(u32, &'a [u8])> {
    let first = reader.byte()?;
    match first & !HAS_EXTENSIONS {
        VERSION => {}
        1 | 2 => return Err("older WSMP (version 1 or 2)"),
        _ => return Err("unknown version or subtype of WSMP"),
    }
    if first & HAS_EXTENSIONS != 0 {
        skip_extensions(reader)?;
    }
    let transport @ (BY_PSID | BY_PSID_WITH_EXTENSIONS) = reader.byte()? else {
        return Err("WSMP addressed by port");
    };
    let further = reader.peek()?.leading_ones() as usize;
    if further > 3 {
        return Err("invalid PSID in WSMP");
    }
    let value = reader.number(further + 1)? as u32 & ((1 << (7 * (further + 1))) - 1);
    if transport == BY_PSID_WITH_EXTENSIONS {
        skip_extensions(reader)?;
    }
    let length = read_length(reader)?;
    Ok((FIRST_PSID[further] + value, reader.take(length)?))
}

/// One byte, or two with the top bit set. UPER writes lengths in this way too.
pub(crate) fn read_length(reader: &mut Reader) -> Result<usize> {
    match reader.peek()? {
        ..0x80 => reader.number(1),
        _ => Ok(reader.number(2)? & 0x7FFF),
    }
}

fn skip_extensions(reader: &mut Reader) -> Result<()> {
    for _ in 0..read_length(reader)? {
        let (_element, length) = (reader.byte()?, read_length(reader)?);
        reader.take(length)?;
    }
    Ok(())
}
