//! `RTS0`: a serialised root signature.

use hlslc_frontend::program::RegisterClass;
use hlslc_frontend::root_signature::{ParameterKind, Range, RootSignature, StaticSampler};

use super::Bytes;

const HEADER_SIZE: u32 = 24;
const PARAMETER_SIZE: u32 = 12;

pub fn part(signature: &RootSignature) -> Bytes {
    let count = signature.parameters.len() as u32;
    let start = HEADER_SIZE + count * PARAMETER_SIZE;
    let flags = |range: &Range| (signature.minor_version > 0).then_some(range.flags);
    let (mut parameters, mut payloads) = (Bytes::default(), Bytes::default());
    for parameter in &signature.parameters {
        let offset = start + payloads.len();
        let kind = match &parameter.kind {
            ParameterKind::Table(ranges) => {
                payloads.words([ranges.len() as u32, offset + 8]);
                for range in ranges {
                    payloads.words([range.class as u32, range.count, range.first, range.space]);
                    payloads.words(flags(range).into_iter().chain([range.offset]));
                }
                0
            }
            ParameterKind::Constants(range, count) => {
                payloads.words([range.first, range.space, *count]);
                1
            }
            ParameterKind::Descriptor(range) => {
                payloads.words([range.first, range.space].into_iter().chain(flags(range)));
                if range.class == RegisterClass::ConstantBuffer {
                    2
                } else {
                    3 + range.class as u32
                }
            }
        };
        parameters.words([kind, parameter.visibility, offset]);
    }
    let mut part = Bytes::of_words([
        signature.minor_version + 1,
        count,
        HEADER_SIZE,
        signature.samplers.len() as u32,
        start + payloads.len(),
        signature.flags,
    ]);
    part.bytes(&parameters.0);
    part.bytes(&payloads.0);
    part.words(signature.samplers.iter().flat_map(sampler));
    part
}

fn sampler(sampler: &StaticSampler) -> [u32; 13] {
    let [u, v, w] = sampler.address;
    [
        sampler.filter,
        u,
        v,
        w,
        sampler.lod_bias.to_bits(),
        sampler.max_anisotropy,
        sampler.comparison,
        sampler.border_color,
        sampler.min_lod.to_bits(),
        sampler.max_lod.to_bits(),
        sampler.range.first,
        sampler.range.space,
        sampler.visibility,
    ]
}
