//! The digest that signs a container.
//!
//! It is MD5's compression function with different padding: the length goes first in the last
//! block, and a word derived from it goes last. See "Validator Hashing" in microsoft/hlsl-specs.

use md5::block_api::compress;

const BLOCK: usize = 64;

pub fn sign(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    let (blocks, rest) = data.as_chunks::<BLOCK>();
    compress(&mut state, blocks);

    let mut tail = [rest, &[0x80]].concat();
    if tail.len() > BLOCK - 8 {
        let mut block = [0; BLOCK];
        block[..tail.len()].copy_from_slice(&tail);
        compress(&mut state, &[block]);
        tail.clear();
    }
    let length = data.len() as u32;
    let mut last = [0; BLOCK];
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[4..4 + tail.len()].copy_from_slice(&tail);
    last[BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);

    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}
