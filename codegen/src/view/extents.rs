//! How debug information lays out a variable: in order, with each number aligned to its own size.

use std::rc::Rc;

use hlslc_frontend::program::{Scalar, StructId, Type, TypeId, Types};
use rustc_hash::FxHashMap;

/// In bits.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

pub struct Extents<'a> {
    types: &'a Types,
    min_precision_bits: u64,
    structs: FxHashMap<StructId, (Extent, Rc<[u64]>)>,
}

impl<'a> Extents<'a> {
    pub fn new(types: &'a Types, min_precision_bits: u64) -> Self {
        Self { types, min_precision_bits, structs: FxHashMap::default() }
    }

    pub fn scalar(&self, scalar: Scalar) -> u64 {
        if scalar.is_min_precision() {
            self.min_precision_bits
        } else {
            8 * u64::from(scalar.size())
        }
    }

    /// An object counts as a `uint`.
    pub fn of(&mut self, ty: TypeId) -> Extent {
        let bits = self.scalar(self.types.scalar(ty).unwrap_or(Scalar::Uint));
        let (one, count) = (Extent { size: bits, alignment: bits }, u64::from);
        let (part, count) = match self.types[ty] {
            Type::Struct(id) => return self.structure(id).0,
            Type::Array(element, length) => (self.of(element), count(length.unwrap_or(0))),
            Type::Vector(_, length) => (one, count(length.into())),
            Type::Matrix(matrix) => (one, count((matrix.rows * matrix.columns).into())),
            _ => (one, 1),
        };
        Extent { size: part.size.saturating_mul(count), ..part }
    }

    /// Where each field starts.
    pub fn offsets(&mut self, id: StructId) -> Rc<[u64]> {
        self.structure(id).1
    }

    fn structure(&mut self, id: StructId) -> (Extent, Rc<[u64]>) {
        if let Some(known) = self.structs.get(&id) {
            return known.clone();
        }
        let (mut end, mut alignment, mut offsets) = (0u64, 8, Vec::new());
        for field in &self.types.structs[id].fields {
            let extent = self.of(field.ty);
            alignment = extent.alignment.max(alignment);
            offsets.push(match field.bits.filter(|bits| bits.holder as usize != offsets.len()) {
                Some(guest) => offsets[guest.holder as usize] + u64::from(guest.shift),
                None => {
                    let start = end.next_multiple_of(extent.alignment);
                    end = start.saturating_add(extent.size).min(u64::MAX / 2);
                    start
                }
            });
        }
        let found = (Extent { size: end.next_multiple_of(alignment), alignment }, offsets.into());
        self.structs.entry(id).or_insert(found).clone()
    }
}
