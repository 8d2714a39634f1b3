//! `ISG1`, `OSG1` and `PSG1`: a signature with one record for each row.

use hlslc_frontend::layout::SystemValue;
use hlslc_frontend::program::{Scalar, TessDomain};
use rustc_hash::FxHashMap;

use super::Bytes;
use crate::shader::{Element, Entry, Signature};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;

pub fn part(Signature(elements): &Signature, entry: &Entry, validator: u32) -> Bytes {
    // Before 1.7, only system values share their names, and nothing pads the part.
    let is_compact = validator >= 7;
    let count: u32 = elements.iter().map(|element| element.rows).sum();
    let mut names = Bytes::default();
    let mut offsets = FxHashMap::default();
    let mut records = Vec::new();
    for element in elements {
        if !is_compact && element.system_value.is_none() {
            offsets.remove(element.name());
        }
        let name = *offsets.entry(element.name()).or_insert_with(|| names.string(element.name()));
        for (row, &index) in (0..).zip(&element.indices) {
            let register = element.register.map_or(u32::MAX, |first| first.row + row);
            records.push((
                register,
                HEADER_SIZE + count * RECORD_SIZE + name,
                index,
                system_name(element, row, entry),
                element,
            ));
        }
    }
    super::tie_order::sort_by_key(&mut records, |&(register, name, .., element)| {
        (element.stream, register, name)
    });

    let mut part = Bytes::of_words([count, HEADER_SIZE]);
    for (register, name, index, system, element) in records {
        let ty = element.register_type().into();
        part.words([element.stream.into(), name, index, system, ty, register]);
        let used = element.used << element.first_column();
        let never_written_or_read = if element.is_output { !used & 0xf } else { used };
        part.bytes(&[element.column_mask() << element.first_column(), never_written_or_read, 0, 0]);
        part.words([minimum_precision(element.scalar)]);
    }
    part.bytes(&names.0);
    if is_compact {
        part.pad_to_word();
    }
    part
}

/// Direct3D's `D3D_NAME`.
fn system_name(element: &Element, row: u32, entry: &Entry) -> u32 {
    use SystemValue::*;
    match element.system_value {
        Some(Position) => 1,
        Some(ClipDistance) => 2,
        Some(CullDistance) => 3,
        Some(RenderTargetArrayIndex) => 4,
        Some(ViewportArrayIndex) => 5,
        Some(VertexId) => 6,
        Some(PrimitiveId) => 7,
        Some(InstanceId) => 8,
        Some(IsFrontFace) => 9,
        Some(SampleIndex) => 10,
        Some(value @ (TessFactor | InsideTessFactor)) => match entry.attributes.domain {
            Some(TessDomain::Isoline) => 16 - row.min(1),
            Some(TessDomain::Triangle) => 13 + u32::from(value == InsideTessFactor),
            _ => 11 + u32::from(value == InsideTessFactor),
        },
        Some(Barycentrics) => 23,
        Some(ShadingRate) => 24,
        Some(CullPrimitive) => 25,
        Some(Target) => 64,
        Some(Depth) => 65,
        Some(Coverage) => 66,
        Some(DepthGreaterEqual) => 67,
        Some(DepthLessEqual) => 68,
        Some(StencilRef) => 69,
        _ => 0,
    }
}

/// Direct3D's `D3D_MIN_PRECISION`.
fn minimum_precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Min16Float => 1,
        Scalar::Min16Int => 4,
        Scalar::Min16Uint => 5,
        _ => 0,
    }
}
