//! JSON Lines files, plain or gzipped, read one line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use serde::de::DeserializeOwned;

/// A book as one record is under a tenth of this.
const MAX_LINE_BYTES: u64 = 64 << 20;
/// Text packs to about a third. An archive that unpacks to more than this is not one of papers.
const MAX_EXPANSION: u64 = 200;
const BUFFER_BYTES: usize = 1 << 18;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// The file's values. A bad line is an error that names it, and the lines after it still come.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
    let input = File::open(path).and_then(text_of).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(values(input, path.display().to_string()))
}

pub fn values<T: DeserializeOwned>(input: impl BufRead, name: String) -> impl Iterator<Item = Result<T>> {
    let mut input = Some(input);
    let mut line = Vec::new();
    let mut number = 0;
    std::iter::from_fn(move || {
        loop {
            number += 1;
            let value = match next_line(input.as_mut()?, &mut line) {
                Ok(0) => return None,
                Ok(_) if line.trim_ascii().is_empty() => continue,
                Ok(_) => {
                    serde_json::from_slice(line.trim_ascii_end()).map_err(|error| anyhow!("{error}").context("skipped"))
                }
                Err(error) => {
                    input = None;
                    Err(error.context("cannot read on from here"))
                }
            };
            return Some(value.map_err(|error| {
                anyhow!("{name}:{number}: {}", format!("{error:#}").replace(" at line 1 column ", " at column "))
            }));
        }
    })
}

/// The bytes, unpacked if they are gzipped, and without a byte-order mark.
pub fn text_of<'a>(input: impl Read + 'a) -> io::Result<BufReader<impl Read + 'a>> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
    let is_packed = input.fill_buf()?.starts_with(GZIP_MAGIC);
    let bytes: Box<dyn Read> = if is_packed {
        Box::new(Unpacking { decoder: MultiGzDecoder::new(input.take(u64::MAX)), unpacked: 0 })
    } else {
        Box::new(input)
    };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(BufReader::with_capacity(BUFFER_BYTES, text))
}

/// Gzip does not say beforehand how large its content is, so that is watched on the way.
struct Unpacking<R> {
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: BufRead> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.unpacked += length as u64;
        check_expansion(u64::MAX - self.decoder.get_ref().limit(), self.unpacked).map(|()| length)
    }
}

pub fn check_expansion(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked / MAX_EXPANSION > packed.max(1 << 16) {
        return Err(io::Error::other(format!("it is past the limit of unpacking to {MAX_EXPANSION} times its size")));
    }
    Ok(())
}

fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<usize> {
    line.clear();
    let length = input.take(MAX_LINE_BYTES + 1).read_until(b'\n', line)?;
    if length as u64 > MAX_LINE_BYTES {
        bail!("the line is over the limit of {} MB", MAX_LINE_BYTES >> 20);
    }
    Ok(length)
}
