//! How texels lie in memory.

use half::f16;

/// How one channel of a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Channel {
    Unorm8,
    /// As `Unorm8`, but red, green and blue are on the sRGB curve.
    Srgb8,
    Snorm8,
    Uint8,
    Sint8,
    Unorm16,
    Snorm16,
    Uint16,
    Sint16,
    Float16,
    Uint32,
    Sint32,
    Float32,
    Uint64,
    Sint64,
    Float64,
}

impl Channel {
    fn size(self) -> u32 {
        use Channel::*;
        match self {
            Unorm8 | Srgb8 | Snorm8 | Uint8 | Sint8 => 1,
            Unorm16 | Snorm16 | Uint16 | Sint16 | Float16 => 2,
            Uint32 | Sint32 | Float32 => 4,
            Uint64 | Sint64 | Float64 => 8,
        }
    }

    pub(crate) fn is_signed_int(self) -> bool {
        matches!(self, Channel::Sint8 | Channel::Sint16 | Channel::Sint32 | Channel::Sint64)
    }

    fn is_int(self) -> bool {
        self.is_signed_int()
            || matches!(self, Channel::Uint8 | Channel::Uint16 | Channel::Uint32 | Channel::Uint64)
    }

    /// The bits that a shader sees, from a channel of one or two bytes.
    #[inline]
    fn decode(self, stored: u16, is_color: bool) -> u32 {
        let unorm8 = f32::from(stored) / 255.0;
        match self {
            Channel::Srgb8 if is_color && unorm8 <= 0.04045 => (unorm8 / 12.92).to_bits(),
            Channel::Srgb8 if is_color => ((unorm8 + 0.055) / 1.055).powf(2.4).to_bits(),
            Channel::Unorm8 | Channel::Srgb8 => unorm8.to_bits(),
            Channel::Unorm16 => (f32::from(stored) / 65535.0).to_bits(),
            Channel::Snorm8 => (f32::from(stored as i8) / 127.0).max(-1.0).to_bits(),
            Channel::Snorm16 => (f32::from(stored as i16) / 32767.0).max(-1.0).to_bits(),
            Channel::Float16 => f16::from_bits(stored).to_f32().to_bits(),
            Channel::Sint8 => stored as i8 as u32,
            Channel::Sint16 => stored as i16 as u32,
            _ => stored.into(),
        }
    }

    /// The inverse, which clamps what does not fit.
    #[inline]
    fn encode(self, bits: u32, is_color: bool) -> u16 {
        let value = f32::from_bits(bits);
        let unorm = |value: f32, most: f32| (value.clamp(0.0, 1.0) * most + 0.5) as u16;
        let snorm = |most: f32| (value.clamp(-1.0, 1.0) * most).round() as i16 as u16;
        match self {
            Channel::Srgb8 if is_color && value <= 0.003_130_8 => unorm(value * 12.92, 255.0),
            Channel::Srgb8 if is_color => unorm(1.055 * value.powf(1.0 / 2.4) - 0.055, 255.0),
            Channel::Unorm8 | Channel::Srgb8 => unorm(value, 255.0),
            Channel::Unorm16 => unorm(value, 65535.0),
            Channel::Snorm8 => snorm(127.0),
            Channel::Snorm16 => snorm(32767.0),
            Channel::Float16 => f16::from_f32(value).to_bits(),
            Channel::Sint8 => (bits as i32).clamp(-128, 127) as u16,
            Channel::Sint16 => (bits as i32).clamp(-32768, 32767) as u16,
            Channel::Uint8 => bits.min(255) as u16,
            _ => bits.min(65535) as u16,
        }
    }
}

/// The format of a texture or typed buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) channel: Channel,
    pub(crate) channels: u32,
}

/// The most that a texel can take.
pub const MAX_TEXEL_BYTES: usize = 16;

impl Format {
    /// Of one to four channels, red first, which together take at most 16 bytes.
    pub const fn new(channel: Channel, channels: u32) -> Self {
        Self { channel, channels }
    }

    pub(crate) fn size(self) -> u32 {
        self.channel.size() * self.channels
    }

    pub(crate) fn is_valid(self) -> bool {
        (1..=4).contains(&self.channels) && self.size() as usize <= MAX_TEXEL_BYTES
    }

    /// Whether a shader sees the stored bits.
    pub(crate) fn is_plain(self) -> bool {
        self.channel.size() >= 4
    }

    /// Four words, in which a missing alpha is one and any other missing channel zero.
    #[inline]
    pub(crate) fn decode(self, bytes: [u8; MAX_TEXEL_BYTES]) -> [u32; 4] {
        let narrow = |stored: &dyn Fn(usize) -> u16| {
            [0, 1, 2, 3].map(|at| self.channel.decode(stored(at), at < 3))
        };
        let mut words = match self.channel.size() {
            1 => narrow(&|at| bytes[at].into()),
            2 => narrow(&|at| u16::from_ne_bytes([bytes[2 * at], bytes[2 * at + 1]])),
            _ => bytemuck::cast(bytes),
        };
        if self.channels < 4 && self.channel.size() < 8 {
            words[3] = if self.channel.is_int() { 1 } else { 1f32.to_bits() };
        }
        words
    }

    #[inline]
    pub(crate) fn encode(self, words: [u32; 4]) -> [u8; MAX_TEXEL_BYTES] {
        let narrow = |at: usize| if at < 4 { self.channel.encode(words[at], at < 3) } else { 0 };
        match self.channel.size() {
            1 => std::array::from_fn(|at| narrow(at) as u8),
            2 => bytemuck::cast::<[u16; 8], _>(std::array::from_fn(narrow)),
            _ => bytemuck::cast(words),
        }
    }
}
