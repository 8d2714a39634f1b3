//! A debug file: a "multi-stream file" of Microsoft's with a container in it.

use super::Bytes;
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

/// The hash identifies the file.
pub fn write(container: &[u8], hash: &[u8; 16]) -> Vec<u8> {
    const BLOCK: u32 = 512;
    /// After the header and two maps of free blocks.
    const DIRECTORY_MAP: u32 = 3;
    const VISUAL_C_7: u32 = 20_000_404;
    let mut identity = Bytes::of_words([VISUAL_C_7, 0, 1]);
    identity.bytes(hash);
    // An empty table of named streams, which must have room for one.
    identity.words([0, 0, 1, 0, 0, 0, 0]);

    let mut sizes = [0; CONTAINER_STREAM + 1];
    (sizes[1], sizes[CONTAINER_STREAM]) = (identity.len(), container.len() as u32);
    let stream_blocks: u32 = sizes.iter().map(|size| size.div_ceil(BLOCK)).sum();
    let directory_size = 4 * (1 + sizes.len() as u32 + stream_blocks);
    let directory_blocks = directory_size.div_ceil(BLOCK);
    let directory_start = DIRECTORY_MAP + (4 * directory_blocks).div_ceil(BLOCK);
    let streams_start = directory_start + directory_blocks;
    let end = streams_start + stream_blocks;

    let mut file = Bytes(MAGIC.into());
    file.words([BLOCK, 1, end, directory_size, 0, DIRECTORY_MAP]);
    file.0.resize((DIRECTORY_MAP * BLOCK) as usize, 0);
    let map = Bytes::of_words(directory_start..streams_start);
    let directory =
        Bytes::of_words([sizes.len() as u32].into_iter().chain(sizes).chain(streams_start..end));
    for contents in [&map.0, &directory.0, &identity.0, container] {
        file.bytes(contents);
        file.0.resize(file.0.len().next_multiple_of(BLOCK as usize), 0);
    }
    file.0
}
