//! Reads a root signature in the form that a container holds.

use super::{Parameter, ParameterKind, Range, RootSignature, StaticSampler};
use crate::program::RegisterClass::{self, *};

impl RootSignature {
    pub fn deserialize(bytes: &[u8]) -> Option<Self> {
        let [version, count, parameters, sampler_count, samplers, flags] = words(bytes, 0, 0)?;
        let minor_version = version.checked_sub(1).filter(|&minor| minor <= 1)?;
        let parameter = |index| parameter(bytes, minor_version, words(bytes, parameters, index)?);
        let sampler = |index| words(bytes, samplers, index).map(sampler);
        Some(Self {
            minor_version,
            flags,
            parameters: (0..count).map(parameter).collect::<Option<_>>()?,
            samplers: (0..sampler_count).map(sampler).collect::<Option<_>>()?,
            ..Self::default()
        })
    }
}

/// One record in an array of records of `N` words.
fn words<const N: usize>(bytes: &[u8], array: u32, index: u32) -> Option<[u32; N]> {
    let (words, _) = bytes.get(array as usize + index as usize * 4 * N..)?.as_chunks();
    Some(words.first_chunk()?.map(u32::from_le_bytes))
}

fn range(class: RegisterClass, first: u32, space: u32, flags: u32) -> Range {
    let text = format!("{}{first}, space = {space}", class.letter());
    Range { class, first, count: 1, space, flags, offset: 0, text }
}

fn parameter(
    bytes: &[u8],
    minor_version: u32,
    [kind, visibility, at]: [u32; 3],
) -> Option<Parameter> {
    let has_flags = minor_version > 0;
    let kind = match kind {
        0 => {
            let [count, ranges] = words(bytes, at, 0)?;
            let in_table = |index| {
                let [class, count, first, space, flags, offset] = match has_flags {
                    true => words(bytes, ranges, index)?,
                    false => {
                        words(bytes, ranges, index).map(|[a, b, c, d, e]| [a, b, c, d, 0, e])?
                    }
                };
                let classes = [ShaderResource, UnorderedAccess, ConstantBuffer, Sampler];
                Some(Range {
                    count,
                    offset,
                    ..range(*classes.get(class as usize)?, first, space, flags)
                })
            };
            ParameterKind::Table((0..count).map(in_table).collect::<Option<_>>()?)
        }
        1 => {
            let [first, space, count] = words(bytes, at, 0)?;
            ParameterKind::Constants(range(ConstantBuffer, first, space, 0), count)
        }
        _ => {
            let class =
                *[ConstantBuffer, ShaderResource, UnorderedAccess].get(kind as usize - 2)?;
            let [first, space] = words(bytes, at, 0)?;
            let [flags] = if has_flags { words(bytes, at, 2)? } else { [0] };
            ParameterKind::Descriptor(range(class, first, space, flags))
        }
    };
    Some(Parameter { kind, visibility })
}

fn sampler(words: [u32; 13]) -> StaticSampler {
    let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, ..] = words;
    let [.., min_lod, max_lod, register, space, visibility] = words;
    StaticSampler {
        range: range(Sampler, register, space, 0),
        visibility,
        filter,
        address: [u, v, w],
        lod_bias: f32::from_bits(bias),
        max_anisotropy,
        comparison,
        border_color,
        min_lod: f32::from_bits(min_lod),
        max_lod: f32::from_bits(max_lod),
    }
}
