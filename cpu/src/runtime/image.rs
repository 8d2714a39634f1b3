//! The texels of a bound texture or typed buffer.

use hlslc_frontend::program::TextureShape;

use super::format::{Format, MAX_TEXEL_BYTES};
use super::memory::Memory;

pub struct Image<'a> {
    memory: Memory<'a>,
    pub format: Format,
    pub shape: TextureShape,
    pub samples: u32,
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy)]
pub struct Level {
    /// How many values each coordinate can take. That of an array's layer follows the others.
    pub extent: [u32; 3],
    first_texel: usize,
}

impl<'a> Image<'a> {
    /// Gives the bytes that it would take, too.
    pub fn new(
        memory: Memory<'a>,
        format: Format,
        shape: TextureShape,
        extent: [u32; 3],
        levels: u32,
        samples: u32,
    ) -> (Self, u128) {
        let halved_axes = if shape.is_cube() { 2 } else { shape.dimensions().into() };
        let mut texels = 0u128;
        let level = |level: u32| {
            let side = |axis: usize| {
                if axis < halved_axes {
                    (extent[axis] >> level).max(extent[axis].min(1))
                } else {
                    extent[axis]
                }
            };
            let (extent, first_texel) = ([0, 1, 2].map(side), texels as usize);
            texels += extent.iter().map(|&side| u128::from(side)).product::<u128>();
            Level { extent, first_texel }
        };
        let levels = (0..levels).map(level).collect();
        let bytes = texels.saturating_mul(u128::from(samples) * u128::from(format.size()));
        (Self { memory, format, shape, samples, levels }, bytes)
    }

    #[inline]
    fn offset(&self, [x, y, z]: [u32; 3], level: u32, sample: u32) -> Option<usize> {
        let Level { extent: [width, height, depth], first_texel } =
            *self.levels.get(level as usize)?;
        (x < width && y < height && z < depth && sample < self.samples).then(|| {
            let texel = first_texel + ((z * height + y) * width + x) as usize;
            (texel * self.samples as usize + sample as usize) * self.format.size() as usize
        })
    }

    /// Out of bounds, every channel is zero.
    #[inline]
    pub fn read(&self, at: [u32; 3], level: u32, sample: u32) -> [u32; 4] {
        let Some(offset) = self.offset(at, level, sample) else { return [0; 4] };
        let mut bytes = [0; MAX_TEXEL_BYTES];
        // A copy of a constant size is one move.
        match self.format.size() as usize {
            4 => self.memory.read(offset, &mut bytes[..4]),
            MAX_TEXEL_BYTES => self.memory.read(offset, &mut bytes),
            size => self.memory.read(offset, &mut bytes[..size]),
        }
        self.format.decode(bytes)
    }

    pub fn write(&self, at: [u32; 3], sample: u32, words: [u32; 4]) {
        if let Some(offset) = self.offset(at, 0, sample) {
            self.memory.write(offset, &self.format.encode(words)[..self.format.size() as usize]);
        }
    }

    /// In Direct3D's standard patterns, from the pixel's centre.
    pub fn sample_position(&self, sample: u32) -> [f32; 2] {
        #[rustfmt::skip]
        let sixteenths: &[[i8; 2]] = match self.samples {
            2 => &[[4, 4], [-4, -4]],
            4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
            8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
            16 => &[
                [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
                [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
            ],
            _ => &[],
        };
        sixteenths.get(sample as usize).map_or([0.0; 2], |at| at.map(|part| f32::from(part) / 16.0))
    }
}
