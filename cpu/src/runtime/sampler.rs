//! The state of a sampler.

use crate::abi::simple_sampler;

/// How a texture is sampled. The default is trilinear, and clamps coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// Within a level, where a sample covers more than one texel.
    pub minify: Filter,
    /// Within a level, elsewhere.
    pub magnify: Filter,
    /// Between levels.
    pub mip: Filter,
    /// For each coordinate.
    pub addressing: [Addressing; 3],
    /// What lies outside under [`Addressing::Border`].
    pub border: [f32; 4],
    /// Added to each level of detail.
    pub level_bias: f32,
    /// The least and the greatest level of detail.
    pub level_range: [f32; 2],
    /// For a `SamplerComparisonState`: the reference value is on its left, and the texel on its right.
    pub comparison: Comparison,
}

impl Sampler {
    /// With one filter for everything, and one addressing for every coordinate.
    pub const fn new(filter: Filter, addressing: Addressing) -> Self {
        Self {
            minify: filter,
            magnify: filter,
            mip: filter,
            addressing: [addressing; 3],
            border: [0.0; 4],
            level_bias: 0.0,
            level_range: [0.0, f32::MAX],
            comparison: Comparison::LessEqual,
        }
    }

    pub(crate) fn simple_flags(&self) -> u32 {
        let filter = if self.magnify == Filter::Linear {
            simple_sampler::LINEAR
        } else {
            simple_sampler::POINT
        };
        match self.addressing {
            _ if self.minify != self.magnify
                || self.level_bias > 0.0
                || self.level_range[0] > 0.0 =>
            {
                0
            }
            [Addressing::Clamp, Addressing::Clamp, _] => filter,
            [Addressing::Wrap, Addressing::Wrap, _] => filter | simple_sampler::WRAP,
            _ => 0,
        }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new(Filter::Linear, Addressing::Clamp)
    }
}

/// How neighbouring texels or levels are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one alone.
    Point,
    /// Weighted by distance.
    Linear,
}

/// What a coordinate outside zero to one means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Addressing {
    /// The edge goes on.
    Clamp,
    /// The texture repeats.
    Wrap,
    /// The texture repeats, and every other copy is flipped.
    Mirror,
    /// The texture is flipped about zero, and then clamped.
    MirrorOnce,
    /// The sampler's border colour.
    Border,
}

impl Addressing {
    /// The texel that a position stands for, unless it is the border.
    #[inline]
    pub(crate) fn apply(self, at: i32, size: i32) -> Option<u32> {
        let texel = match self {
            _ if (0..size).contains(&at) => at,
            Addressing::Clamp => at.clamp(0, size - 1),
            Addressing::Wrap => at.rem_euclid(size),
            Addressing::Mirror if at.div_euclid(size) % 2 == 0 => at.rem_euclid(size),
            Addressing::Mirror => size - 1 - at.rem_euclid(size),
            Addressing::MirrorOnce => at.max(!at).min(size - 1),
            Addressing::Border => return None,
        };
        Some(texel as u32)
    }
}

/// The test of a comparison sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Comparison {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Comparison {
    pub(crate) fn holds(self, reference: f32, texel: f32) -> bool {
        match self {
            Comparison::Never => false,
            Comparison::Less => reference < texel,
            Comparison::Equal => reference == texel,
            Comparison::LessEqual => reference <= texel,
            Comparison::Greater => reference > texel,
            Comparison::NotEqual => reference != texel,
            Comparison::GreaterEqual => reference >= texel,
            Comparison::Always => true,
        }
    }
}
