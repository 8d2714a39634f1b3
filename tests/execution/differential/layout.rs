//! Direct3D's buffer layouts, worked out apart from the compiler.

use super::program::{Scalar, Shape, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Buffer {
    /// Rows of 16 bytes, which no vector straddles and every aggregate starts.
    Constant,
    /// As in C.
    Structured,
}

/// The offset of each component, and the end of the whole.
pub fn offsets(ty: &Type, buffer: Buffer) -> (Vec<usize>, usize) {
    let (mut end, mut offsets) = (0, Vec::new());
    place(ty, false, buffer, &mut end, &mut offsets);
    (offsets, end)
}

/// Values one after another, as elements of a buffer.
pub fn encode(ty: &Type, values: &[Value], buffer: Buffer) -> Vec<u32> {
    let (offsets, end) = offsets(ty, buffer);
    let stride = if buffer == Buffer::Constant { end.next_multiple_of(16) } else { end };
    let mut words = vec![0; stride / 4 * values.len()];
    for (element, value) in words.chunks_mut(stride / 4).zip(values) {
        for ((offset, scalar), &number) in offsets.iter().zip(ty.scalars()).zip(value) {
            let bits =
                if scalar == Scalar::Float { (number as f32).to_bits().into() } else { number };
            (0..scalar.bytes() / 4)
                .for_each(|at| element[offset / 4 + at] = (bits >> (32 * at)) as u32);
        }
    }
    words
}

/// Adds the offset of each component of a value that starts as soon after `end` as it may.
fn place(ty: &Type, by_row: bool, buffer: Buffer, end: &mut usize, offsets: &mut Vec<usize>) {
    let natural = ty.scalars().into_iter().map(Scalar::bytes).max().unwrap_or(4);
    let aggregate = if buffer == Buffer::Constant { 16 } else { natural };
    match *ty {
        Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
            let (count, length) = if by_row { (rows, columns) } else { (columns, rows) };
            let vector = Type::Numeric(scalar, Shape::Vector(length));
            let mut stored = Vec::new();
            place(&Type::Array(vector.into(), count), by_row, buffer, end, &mut stored);
            let position = |at| if by_row { at } else { at % columns * rows + at / columns };
            offsets.extend((0..rows * columns).map(|at| stored[position(at)]));
        }
        Type::Numeric(_, shape) => {
            let size = natural * shape.count();
            *end = end.next_multiple_of(natural);
            if *end % 16 + size > 16 {
                *end = end.next_multiple_of(aggregate);
            }
            offsets.extend((*end..*end + size).step_by(natural));
            *end += size;
        }
        Type::Array(ref element, length) => (0..length).for_each(|_| {
            *end = end.next_multiple_of(aggregate);
            place(element, by_row, buffer, end, offsets);
        }),
        Type::Struct(_, ref fields) => {
            *end = end.next_multiple_of(aggregate);
            fields.iter().for_each(|(ty, by_row)| place(ty, *by_row, buffer, end, offsets));
            if buffer == Buffer::Structured {
                *end = end.next_multiple_of(natural);
            }
        }
    }
}
