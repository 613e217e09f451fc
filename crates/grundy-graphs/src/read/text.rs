//! From the bytes of a file, which may be gzipped, to text whose lines end in `\n`.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use grundy_core::{Budget, Error, Lease, MAX_FILE_BYTES, Result, show_bytes};

use super::xml;

/// No text starts with this byte.
pub const GZIP: u8 = 0x1f;
/// The bytes that are handled between polls.
const CHUNK: usize = 1 << 16;

const ARCHIVES: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a zip archive or a spreadsheet"),
    (b"BZh91AY", "packed by bzip2"),
    (b"\xfd7zXZ", "packed by xz"),
    (b"\x28\xb5\x2f\xfd", "packed by zstd"),
];

/// The text, with the lease for any copy. It is UTF-8 unless a byte order mark or an XML declaration says otherwise.
pub fn decode<'a>(bytes: &'a [u8], budget: &Budget) -> Result<(Cow<'a, str>, Lease)> {
    if let Some((_, what)) = ARCHIVES.iter().find(|archive| bytes.starts_with(archive.0)) {
        return Err(
            Error::input(format!("it is {what}")).with_hint("save the graph as text, or as gzipped text")
        );
    }
    let (mut bytes, mut lease) = (Cow::from(bytes), budget.empty_lease());
    if bytes.first() == Some(&GZIP) {
        let unpacked = drain(MultiGzDecoder::new(&*bytes), budget)?;
        (bytes, lease) = (unpacked.0.into(), unpacked.1);
    }
    let encoding = xml::declared_encoding(&bytes[..bytes.len().min(CHUNK)]).unwrap_or(UTF_8);
    let is_ready = encoding == UTF_8
        && Encoding::for_bom(&bytes).is_none()
        && Encoding::utf8_valid_up_to(&bytes) == bytes.len();
    if !is_ready || has(&bytes, b'\r', budget)? {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = drain(decoder.encoding(Some(encoding)).bom_override(true).build(&*bytes), budget)?;
        (bytes, lease) = (unix_lines(decoded.0, budget)?.into(), decoded.1);
    }
    if has(&bytes, 0, budget)? {
        return Err(Error::input("it is not text in UTF-8, or in UTF-16 with a byte order mark"));
    } else if has(&bytes, 0x1b, budget)? {
        return Err(Error::input("it has the escape codes that colour a terminal's text")
            .with_hint("save it without colour"));
    }
    let mut text = match bytes {
        Cow::Borrowed(bytes) => Cow::from(str::from_utf8(bytes).expect("checked text")),
        Cow::Owned(bytes) => String::from_utf8(bytes).expect("decoded text").into(),
    };
    // A word processor curls every quote. Beside straight ones, curly quotes are part of a name.
    const CURLY: [&str; 3] = ["“", "”", "„"];
    if !has(text.as_bytes(), b'"', budget)? && has(text.as_bytes(), CURLY[0].as_bytes()[0], budget)? {
        for quote in CURLY {
            budget.poll()?;
            if text.contains(quote) {
                let room = budget.lease(2 * text.len())?;
                (text, lease) = (text.replace(quote, "\"").into(), room);
            }
        }
    }
    Ok((text, lease))
}

fn has(bytes: &[u8], byte: u8, budget: &Budget) -> Result<bool> {
    for chunk in bytes.chunks(CHUNK) {
        budget.poll()?;
        if chunk.contains(&byte) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// All that a decoder gives. Only that of gzip can fail.
fn drain(mut source: impl Read, budget: &Budget) -> Result<(Vec<u8>, Lease)> {
    let (mut bytes, mut lease, mut chunk) = (Vec::new(), budget.empty_lease(), vec![0; CHUNK]);
    loop {
        budget.poll()?;
        let len = source
            .read(&mut chunk)
            .map_err(|error| Error::input(format!("the gzip data is damaged or cut short: {error}")))?;
        if len == 0 {
            bytes.shrink_to_fit();
            lease.resize(bytes.capacity())?;
            return Ok((bytes, lease));
        } else if bytes.len() + len > MAX_FILE_BYTES {
            return Err(Error::input(format!("the text is larger than {}", show_bytes(MAX_FILE_BYTES))));
        }
        lease.reserve(&mut bytes, len)?;
        bytes.extend_from_slice(&chunk[..len]);
    }
}

/// Turns `\r\n` and `\r` into `\n`, in place.
fn unix_lines(mut bytes: Vec<u8>, budget: &Budget) -> Result<Vec<u8>> {
    let (mut len, mut last) = (0, 0);
    for start in (0..bytes.len()).step_by(CHUNK) {
        budget.poll()?;
        for place in start..bytes.len().min(start + CHUNK) {
            let byte = bytes[place];
            bytes[len] = if byte == b'\r' { b'\n' } else { byte };
            len += usize::from((last, byte) != (b'\r', b'\n'));
            last = byte;
        }
    }
    bytes.truncate(len);
    Ok(bytes)
}
