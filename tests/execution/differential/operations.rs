//! What each operator and function computes, written apart from the compiler.

use super::program::{FLOAT_LIMIT, Scalar, Shape, Type, Value};

/// A divisor is first made positive, since zero and -1 are not defined for every dividend.
pub const DIVISIONS: [&str; 2] = ["/", "%"];
pub const INTEGER_OPERATORS: [&str; 8] = ["+", "-", "*", "&", "|", "^", "<<", ">>"];
pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub fn apply(name: &str, ty: &Type, operands: &[(&Type, Value)]) -> Value {
    let value = |position: usize| &operands[position].1;
    let ((scalar, shape), first) = (ty.numeric(), value(0));
    let (from, from_shape) = operands[0].0.numeric();
    let sum_of_products = |pairs: &mut dyn Iterator<Item = (i128, i128)>| {
        pairs.fold(0i128, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(b)))
    };
    let component = |at: usize| match (name, shape) {
        ("construct", _) => *operands.iter().flat_map(|(_, parts)| parts).nth(at).unwrap(),
        ("any", _) => first.iter().any(|&it| it != 0).into(),
        ("all", _) => first.iter().all(|&it| it != 0).into(),
        ("dot", _) => sum_of_products(&mut first.iter().copied().zip(value(1).iter().copied())),
        ("transpose", Shape::Matrix(rows, columns)) => first[at % columns * rows + at / columns],
        ("mul", _) => {
            let (Shape::Matrix(_, inner) | Shape::Vector(inner)) = from_shape else { panic!() };
            let columns = value(1).len() / inner;
            let (row, column) = (at / columns, at % columns);
            let pair = |k: usize| (first[row * inner + k], value(1)[k * columns + column]);
            sum_of_products(&mut (0..inner).map(pair))
        }
        // A scalar operand stands for every component.
        _ => {
            let parts = operands.iter().map(|(_, parts)| parts[at % parts.len()]);
            componentwise(name, from, &parts.collect::<Vec<_>>())
        }
    };
    (0..shape.count()).map(|at| scalar.wrap(component(at))).collect()
}

fn componentwise(name: &str, scalar: Scalar, operands: &[i128]) -> i128 {
    let shift_mask = scalar.bytes() as i128 * 8 - 1;
    match (name, operands) {
        ("cast", &[a]) => a,
        ("small", &[a]) => (a & 7) - 3,
        ("limit", &[a]) => a.clamp((-FLOAT_LIMIT).into(), FLOAT_LIMIT.into()),
        ("-", &[a]) => -a,
        ("~", &[a]) => !a,
        ("!", &[a]) => (a == 0).into(),
        ("abs", &[a]) => a.abs(),
        ("saturate", &[a]) => a.clamp(0, 1),
        ("countbits", &[a]) => (a as u32).count_ones().into(),
        ("reversebits", &[a]) => (a as u32).reverse_bits().into(),
        ("firstbitlow", &[a]) => {
            if a == 0 {
                -1
            } else {
                a.trailing_zeros().into()
            }
        }
        ("firstbithigh", &[a]) => a.checked_ilog2().map_or(-1, i128::from),
        ("+", &[a, b]) => a + b,
        ("-", &[a, b]) => a - b,
        ("*", &[a, b]) => a.wrapping_mul(b),
        ("/", &[a, b]) => a / (b & 255 | 1),
        ("%", &[a, b]) => a % (b & 255 | 1),
        ("&" | "&&" | "and", &[a, b]) => a & b,
        ("|" | "||" | "or", &[a, b]) => a | b,
        ("^", &[a, b]) => a ^ b,
        ("<<", &[a, b]) => a << (b & shift_mask),
        (">>", &[a, b]) => a >> (b & shift_mask),
        ("==", &[a, b]) => (a == b).into(),
        ("!=", &[a, b]) => (a != b).into(),
        ("<", &[a, b]) => (a < b).into(),
        ("<=", &[a, b]) => (a <= b).into(),
        (">", &[a, b]) => (a > b).into(),
        (">=", &[a, b]) => (a >= b).into(),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("step", &[edge, a]) => (a >= edge).into(),
        ("mad", &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        ("select" | "?", &[condition, a, b]) => {
            if condition != 0 {
                a
            } else {
                b
            }
        }
        _ => unreachable!("no program uses '{name}'"),
    }
}

pub const WAVE_OPERATIONS: [&str; 6] = [
    "WaveActiveSum",
    "WaveActiveMax",
    "WaveActiveBitXor",
    "WavePrefixSum",
    "WaveReadLaneFirst",
    "WaveActiveCountBits",
];

/// What the active lane at `position` gets, given the `uint` of each.
pub fn wave(name: &str, values: &[u32], position: usize) -> u32 {
    let sum = |values: &[u32]| values.iter().copied().fold(0, u32::wrapping_add);
    match name {
        "WaveActiveSum" => sum(values),
        "WaveActiveMax" => values.iter().copied().fold(0, u32::max),
        "WaveActiveBitXor" => values.iter().fold(0, |bits, value| bits ^ value),
        "WavePrefixSum" => sum(&values[..position]),
        "WaveReadLaneFirst" => values[0],
        _ => values.iter().filter(|&&value| value != 0).count() as u32,
    }
}
