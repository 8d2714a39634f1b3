//! NumPy's files, for little-endian arrays of numbers in C's order.

use hlslc::reflection::Scalar;

use super::element::{Number, is_float, is_signed};
use crate::run::{bits_of, sign_extend};

const MAGIC: &[u8] = b"\x93NUMPY";

pub struct Array<'a> {
    pub shape: Vec<u32>,
    /// `f`, `i`, `u` or `b`.
    kind: char,
    size: usize,
    pub bytes: &'a [u8],
}

impl<'a> Array<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, String> {
        let split = || {
            let (version, rest) = file.strip_prefix(MAGIC)?.split_at_checked(2)?;
            let (length, rest) = rest.split_at_checked(if version[0] == 1 { 2 } else { 4 })?;
            let (header, bytes) = rest.split_at_checked(bits_of(length) as usize)?;
            Some((str::from_utf8(header).ok()?.replace(' ', ""), bytes))
        };
        let (header, bytes) = split().ok_or("it is not a NumPy file")?;
        let field = |start: &str, end| Some(header.split_once(start)?.1.split_once(end)?.0);
        let ty = field("'descr':'", '\'')
            .and_then(|it| it.strip_prefix(['<', '|'])?.split_at_checked(1));
        let (kind, size) = match ty.map(|(kind, size)| (kind.chars().next(), size.parse())) {
            Some((Some(kind @ ('i' | 'u' | 'b')), Ok(size @ (1 | 2 | 4 | 8))))
            | Some((Some(kind @ 'f'), Ok(size @ (2 | 4 | 8)))) => (kind, size),
            _ => return Err("only little-endian arrays of plain numbers are supported".into()),
        };
        if !header.contains("'fortran_order':False") {
            return Err("an array in Fortran's order is not supported".into());
        }
        let sides = field("'shape':(", ')').ok_or("its header has no shape")?.split_terminator(',');
        let shape: Vec<u32> = sides
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|_| "its shape is malformed")?;
        if shape.iter().try_fold(size, |total: usize, &side| total.checked_mul(side as usize))
            != Some(bytes.len())
        {
            return Err("its size does not match its shape".into());
        }
        Ok(Self { shape, kind, size, bytes })
    }

    pub fn numbers(&self) -> Vec<Number> {
        let number = |bytes: &[u8]| match (self.kind, self.size) {
            ('f', 2) => Number::decode(Scalar::Float16, bytes),
            ('f', 4) => Number::decode(Scalar::Float32, bytes),
            ('f', _) => Number::decode(Scalar::Float64, bytes),
            ('i', size) => Number::Integer(sign_extend(bits_of(bytes), size).into()),
            _ => Number::Integer(bits_of(bytes).into()),
        };
        self.bytes.chunks(self.size).map(number).collect()
    }
}

pub fn write(shape: &[u32], scalar: Scalar, numbers: &[Number]) -> Result<Vec<u8>, String> {
    let kind = if is_float(scalar) {
        'f'
    } else if is_signed(scalar) {
        'i'
    } else {
        'u'
    };
    let (size, shape) =
        (scalar.size() as usize, shape.iter().map(|side| format!("{side},")).collect::<String>());
    let header =
        format!("{{'descr': '<{kind}{size}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The data starts at a multiple of 64 bytes.
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    let header = format!("{header:0$}\n", length - 1);
    let mut file = [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat();
    for number in numbers {
        file.extend(&number.encode(scalar)?.to_le_bytes()[..size]);
    }
    Ok(file)
}
