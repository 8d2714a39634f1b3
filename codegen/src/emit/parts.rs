//! Taking vectors, matrices and aggregates apart, and putting them together.
//!
//! A vector of one component is a scalar, and a matrix is an array of its rows.

use smallvec::SmallVec;

use super::Emitter;
use crate::llvm::{Opcode, Type, Value};
use crate::view::Scalar;

pub type Values = SmallVec<[Value; 4]>;

impl Emitter {
    /// A field, element, row or component. A scalar is its own only part.
    pub fn part(&self, whole: Value, index: u32) -> Value {
        if whole.ty().is_vector() {
            self.builder.extract_element(whole, self.int(index))
        } else if whole.ty().is_aggregate() {
            inserted(whole, index).unwrap_or_else(|| self.builder.extract_value(whole, index))
        } else {
            whole
        }
    }

    pub fn parts(&self, whole: Value) -> Values {
        (0..whole.ty().len()).map(|index| self.part(whole, index)).collect()
    }

    pub fn with_part(&self, whole: Value, index: u32, part: Value) -> Value {
        if whole.ty().is_vector() {
            self.builder.insert_element(whole, part, self.int(index))
        } else if whole.ty().is_aggregate() {
            self.builder.insert_value(whole, part, index)
        } else {
            part
        }
    }

    pub fn compose(&self, ty: Type, parts: &[Value]) -> Value {
        if !ty.is_vector() && !ty.is_aggregate() {
            return parts[0];
        }
        // Constants cost no instruction if they are in the value that the rest is inserted into.
        let constant =
            |part: &Value| if part.is_constant() { *part } else { part.ty().undefined() };
        let start = ty.constant(&parts.iter().map(constant).collect::<Values>());
        let variable = (0..).zip(parts).filter(|(_, part)| !part.is_constant());
        variable.fold(start, |whole, (index, &part)| self.with_part(whole, index, part))
    }

    pub fn vector(&self, components: &[Value]) -> Value {
        self.compose(components[0].ty().vector(components.len() as u32), components)
    }

    pub fn matrix(&self, rows: &[Value]) -> Value {
        self.compose(rows[0].ty().array(rows.len() as u32), rows)
    }

    /// Picks components of a scalar or vector.
    pub fn swizzle(&self, value: Value, picks: impl IntoIterator<Item = u32>) -> Value {
        let picks: SmallVec<[u32; 4]> = picks.into_iter().collect();
        if picks.iter().copied().eq(0..value.ty().len()) {
            return value;
        }
        if let [only] = picks[..] {
            return self.part(value, only);
        }
        let vector = match value.ty().is_vector() {
            true => value,
            false => self.with_part(value.ty().vector(2).undefined(), 0, value),
        };
        let mask = self.vector(&picks.iter().map(|&pick| self.int(pick)).collect::<Values>());
        self.builder.shuffle(vector, vector.ty().undefined(), mask)
    }

    pub fn splat(&self, scalar: Value, count: u32) -> Value {
        self.swizzle(scalar, std::iter::repeat_n(0, count as usize))
    }

    /// Repeats a scalar to fill a vector like another.
    pub fn splat_like(&self, scalar: Value, like: Value) -> Value {
        self.splat(scalar, like.ty().len())
    }

    /// A scalar or vector type with the shape of a value and other components.
    pub fn shaped_like(&self, like: Value, scalar: Scalar) -> Type {
        self.module.scalar(scalar).vector(like.ty().len())
    }

    /// Applies a function of vectors to vectors, or to each row of matrices.
    pub fn map_rows(&self, operands: &[Value], apply: impl Fn(&[Value]) -> Value) -> Value {
        match operands[0].ty().is_aggregate() {
            true => self.matrix(&self.map_parts(operands, apply)),
            false => apply(operands),
        }
    }

    /// Applies a function of scalars to each component of vectors or matrices.
    pub fn map_components(&self, operands: &[Value], apply: impl Fn(&[Value]) -> Value) -> Value {
        self.map_rows(operands, |rows| self.vector(&self.map_parts(rows, &apply)))
    }

    fn map_parts(&self, operands: &[Value], apply: impl Fn(&[Value]) -> Value) -> Values {
        let parts =
            |index| operands.iter().map(|&whole| self.part(whole, index)).collect::<Values>();
        (0..operands[0].ty().len()).map(|index| apply(&parts(index))).collect()
    }

    /// The scalars of a vector, or of a matrix row by row.
    pub fn components(&self, value: Value) -> Values {
        match value.ty().is_aggregate() {
            true => self.parts(value).into_iter().flat_map(|row| self.parts(row)).collect(),
            false => self.parts(value),
        }
    }

    /// Whether a value of this type is a matrix that [`crate::view::Type::Matrix`] can describe.
    pub fn is_float_matrix(&self, ty: Type) -> bool {
        let is_float = ty.scalar().is_some_and(Scalar::is_float);
        is_float && ty.is_aggregate() && ty.len() > 1 && ty.part(0).is_vector()
    }
}

/// The part that a short chain of `insertvalue`s has just put at an index.
fn inserted(mut whole: Value, index: u32) -> Option<Value> {
    for _ in 0..4 {
        if !whole.is(Opcode::LLVMInsertValue) {
            break;
        }
        if whole.indices()[..] == [index] {
            return Some(whole.operand(1));
        }
        whole = whole.operand(0);
    }
    whole.constant_part(index)
}
