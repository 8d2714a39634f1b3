//! Finds the container in a debug file, which is a "multi-stream file" of Microsoft's.

use super::parts::word;

const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const IDENTITY_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;

/// The shader's hash, and the container.
pub fn open(file: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let header = file.strip_prefix(MAGIC)?;
    let block_size = word(header, 0).filter(|&size| size > 0)? as usize;
    let from_block = |number: u32| file.get(number as usize * block_size..);
    // Gathers so many bytes from the blocks whose numbers are in a list.
    let gather = |list: &[u8], size: usize| {
        let block = |index: usize| {
            let length = block_size.min(size - index * block_size);
            from_block(word(list, 4 * index)?)?.get(..length)
        };
        let count = (size <= file.len()).then(|| size.div_ceil(block_size))?;
        Some((0..count).map(block).collect::<Option<Vec<_>>>()?.concat())
    };
    let directory = gather(from_block(word(header, 20)?)?, word(header, 12)? as usize)?;
    let stream_count = word(&directory, 0).filter(|&n| n as usize > CONTAINER_STREAM)? as usize;
    let size_of = |stream: usize| {
        word(&directory, 4 + 4 * stream)
            .map(|size| if size == u32::MAX { 0 } else { size as usize })
    };
    let read = |stream: usize| {
        let earlier = (0..stream).map(|other| Some(size_of(other)?.div_ceil(block_size)));
        let list = 4 * (1 + stream_count + earlier.sum::<Option<usize>>()?);
        gather(directory.get(list..)?, size_of(stream)?)
    };
    Some((read(IDENTITY_STREAM)?.get(12..28)?.into(), read(CONTAINER_STREAM)?))
}
