//! Matrices: whole for a target that has them, and as vectors for one that does not.

use hlslc_frontend::program::Orientation;

use super::builder::{Bits, Builder};
use super::lanes::Lanes;
use super::{Imported, Importer, view_type};
use crate::address::Address;
use crate::emit::StoredMatrix;
use crate::llvm;
use crate::view::{BinaryOp, GeometricOp, Kind, MathOp, Op, Operands, Type, Value};

impl Builder<'_> {
    pub fn row(&mut self, matrix: Value, index: u16) -> Value {
        let Type::Matrix(scalar, _, columns) = self.ty(matrix) else {
            unreachable!("only matrices have rows")
        };
        self.pure(Op::Extract(index), Type::of(scalar, columns.into()), &[matrix])
    }

    pub fn matrix(&mut self, rows: &[Value]) -> Value {
        let row_type = self.ty(rows[0]);
        let ty = Type::Matrix(row_type.scalar(), rows.len() as u8, row_type.components() as u8);
        let source = |(index, &row): (u16, &Value)| match self.op(row) {
            Some((op, &[matrix])) if op == Op::Extract(index) && self.ty(matrix) == ty => {
                Some(matrix)
            }
            _ => None,
        };
        let sources: Vec<_> = (0..).zip(rows).map(source).collect();
        if let Some(whole) = sources[0].filter(|_| sources.iter().all(|&other| other == sources[0]))
        {
            return whole;
        }
        match rows.iter().map(|&row| self.bits(row)).collect::<Option<Vec<_>>>() {
            Some(rows) => self.constant(ty, Bits::from_vec(rows.concat())),
            None => self.pure(Op::Construct, ty, rows),
        }
    }

    fn transposed(&mut self, rows: &[Value]) -> Operands {
        let ty = self.ty(rows[0]);
        let column = |index| {
            let lanes: Lanes = rows.iter().map(|&row| self.lane(row, index)).collect();
            self.compose(ty.scalar(), &lanes)
        };
        (0..ty.components() as u16).map(column).collect()
    }

    /// The sum of the vectors, each times its component of the weights.
    fn combination(&mut self, weights: Value, vectors: &[Value]) -> Value {
        let ty = self.ty(vectors[0]);
        let first = self.splat(weights, 0, ty.components());
        let first = self.pure(Op::Binary(BinaryOp::FMul), ty, &[vectors[0], first]);
        (1..).zip(&vectors[1..]).fold(first, |sum, (index, &vector)| {
            let weight = self.splat(weights, index, ty.components());
            self.pure(Op::Math(MathOp::FMad), ty, &[vector, weight, sum])
        })
    }
}

fn from_rows(rows: Operands) -> Imported {
    Imported::Parts(rows.into_iter().map(Imported::Whole).collect())
}

impl Importer<'_> {
    pub(super) fn expand_matrix_op(&mut self, op: GeometricOp, call: llvm::Value) -> Imported {
        let left = call.operand(0);
        if op == GeometricOp::Transpose {
            let rows = self.rows(left);
            return from_rows(self.out.transposed(&rows));
        }
        let right = call.operand(1);
        if left.ty().is_vector() {
            let (weights, rows) = (self.value(left), self.rows(right));
            return Imported::Whole(self.out.combination(weights, &rows));
        }
        let left = self.rows(left);
        if right.ty().is_vector() {
            let (weights, columns) = (self.value(right), self.out.transposed(&left));
            return Imported::Whole(self.out.combination(weights, &columns));
        }
        let right = self.rows(right);
        from_rows(left.into_iter().map(|row| self.out.combination(row, &right)).collect())
    }

    pub(super) fn load_matrix(
        &mut self,
        call: llvm::Value,
        StoredMatrix(orientation, stride): StoredMatrix,
    ) -> Imported {
        let mut address = Address::of(&self.ir.module, call.operand(0));
        let ty = view_type(call.ty());
        if self.target.has_geometric_ops {
            return Imported::Whole(self.load(call, &address, ty));
        }
        let (rows, columns) = (call.ty().len() as usize, call.ty().part(0).len() as usize);
        let (count, length) =
            if orientation == Orientation::RowMajor { (rows, columns) } else { (columns, rows) };
        let mut vectors = Operands::new();
        for _ in 0..count {
            vectors.push(self.load(call, &address, Type::of(ty.scalar(), length)));
            address.constant += i64::from(stride);
        }
        from_rows(if orientation == Orientation::RowMajor {
            vectors
        } else {
            self.out.transposed(&vectors)
        })
    }

    pub(super) fn store_matrix(
        &mut self,
        call: llvm::Value,
        StoredMatrix(orientation, stride): StoredMatrix,
    ) {
        let mut address = Address::of(&self.ir.module, call.operand(0));
        let parts = if self.target.has_geometric_ops {
            Operands::from_slice(&[self.value(call.operand(1))])
        } else {
            let rows = self.rows(call.operand(1));
            if orientation == Orientation::RowMajor { rows } else { self.out.transposed(&rows) }
        };
        for part in parts {
            if let Some(place) = self.place(call, &address, self.out.ty(part)) {
                self.out.push(Kind::Store(Box::new(place), part), Type::Void);
            }
            address.constant += i64::from(stride);
        }
    }
}
