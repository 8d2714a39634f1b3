//! Functions of whole vectors and matrices.

use hlslc_frontend::program::{ExprId, Math, Scalar, TypeId};

use crate::emit::Values;
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::types::Numeric;
use crate::view::{GeometricOp, MathOp, Op};

impl Lowerer<'_> {
    /// There is no result if the function works component by component.
    pub(super) fn linear_algebra(
        &self,
        math: Math,
        arguments: &[ExprId],
        operands: &[Value],
        result: TypeId,
    ) -> Option<Value> {
        let (ir, first) = (self.ir, self.numeric_at(arguments[0]));
        let (scalar, result) = (first.scalar, self.numeric(result)?);
        if let Some(op) = geometric_op(math).filter(|_| self.target.has_geometric_ops) {
            return Some(ir.geometric(op, self.numeric_type(result), operands));
        }
        let dot = |a, b| self.dot(scalar, a, b);
        let times = |vector, factor| ir.mul(vector, ir.splat_like(factor, vector));
        let length = |v: Value| match v.ty().is_vector() {
            true => ir.math(MathOp::Sqrt, &[dot(v, v)]),
            false => ir.math(MathOp::FAbs, &[v]),
        };
        Some(match (math, operands) {
            (Math::All, &[x]) => self.any_or_all(GeometricOp::All, x),
            (Math::Any, &[x]) => self.any_or_all(GeometricOp::Any, x),
            (Math::ColorToUbyte4, &[color]) => {
                // The fraction makes truncation round as FXC's does.
                let scaled = ir.scale(ir.swizzle(color, [2, 1, 0, 3]), 255.001_953);
                self.convert_components(scaled, scalar, result.scalar)
            }
            (Math::Cross, &[a, b]) => {
                let product = |a, b| ir.mul(ir.swizzle(a, [1, 2, 0]), ir.swizzle(b, [2, 0, 1]));
                ir.sub(product(a, b), product(b, a))
            }
            (Math::Determinant, &[m])
                if self.target.has_geometric_ops && ir.is_float_matrix(m.ty()) =>
            {
                ir.geometric(GeometricOp::Determinant, self.numeric_type(result), operands)
            }
            (Math::Determinant, &[m]) => {
                let rows: Vec<_> = ir.parts(m).into_iter().map(|row| ir.parts(row)).collect();
                self.determinant(&rows, &(0..rows.len()).collect::<Vec<_>>())
            }
            (Math::Distance, &[a, b]) => length(ir.sub(a, b)),
            (Math::Dot, &[a, b]) => dot(a, b),
            (Math::Dst, &[a, b]) => {
                let one = self.convert_components(ir.int(1), Scalar::Int, scalar);
                ir.vector(&[
                    one,
                    ir.mul(ir.part(a, 1), ir.part(b, 1)),
                    ir.part(a, 2),
                    ir.part(b, 3),
                ])
            }
            (Math::FaceForward, &[normal, incident, reference]) => {
                ir.select(ir.is_negative(dot(incident, reference)), normal, ir.negate(normal))
            }
            (Math::Length, &[v]) => length(v),
            (Math::Lit, &[diffuse, specular, shininess]) => {
                let (zero, one) = (diffuse.ty().zero(), diffuse.ty().float(1.0));
                let is_unlit = ir.is_negative(diffuse);
                let highlight = self.apply(Math::Pow, scalar, &[specular, shininess]);
                let highlight =
                    ir.select(ir.or(is_unlit, ir.is_negative(specular)), zero, highlight);
                ir.vector(&[one, ir.select(is_unlit, zero, diffuse), highlight, one])
            }
            (Math::Mul, &[a, b]) => {
                self.product((a, first), (b, self.numeric_at(arguments[1])), result)
            }
            (Math::Normalize, &[v]) => times(v, ir.math(MathOp::Rsqrt, &[dot(v, v)])),
            (Math::Reflect, &[incident, normal]) => {
                ir.sub(incident, times(normal, ir.scale(dot(incident, normal), 2.0)))
            }
            (Math::Refract, &[incident, normal, eta]) => {
                let (cosine, one) = (dot(incident, normal), eta.ty().float(1.0));
                let k = ir.sub(one, ir.mul(ir.mul(eta, eta), ir.sub(one, ir.mul(cosine, cosine))));
                let along_normal = ir.add(ir.mul(eta, cosine), ir.math(MathOp::Sqrt, &[k]));
                let refracted = ir.sub(times(incident, eta), times(normal, along_normal));
                ir.select(ir.is_negative(k), refracted.ty().zero(), refracted)
            }
            (Math::Transpose, &[m]) => self.transpose(m),
            _ => return None,
        })
    }

    pub(super) fn any_or_all(&self, op: GeometricOp, value: Value) -> Value {
        let ir = self.ir;
        let join = |a, b| if op == GeometricOp::Any { ir.or(a, b) } else { ir.and(a, b) };
        let parts = if value.ty().is_aggregate() {
            ir.parts(value).into_iter().map(|row| self.any_or_all(op, row)).collect()
        } else if self.target.has_geometric_ops && value.ty().is_vector() && !value.is_constant() {
            return ir.geometric(op, ir.bool(), &[ir.is_nonzero(value)]);
        } else {
            ir.parts(ir.is_nonzero(value))
        };
        parts[1..].iter().copied().fold(parts[0], join)
    }

    pub(super) fn dot(&self, scalar: Scalar, a: Value, b: Value) -> Value {
        let ir = self.ir;
        let has_instruction =
            scalar.is_float() && (scalar != Scalar::Double || self.target.has_geometric_ops);
        if has_instruction && (2..=4).contains(&a.ty().len()) {
            return ir.op(Op::Math(MathOp::Dot), a.ty().part(0), &[a, b]);
        }
        self.sum_of_products(scalar, &ir.parts(a), &ir.parts(b))
    }

    fn sum_of_products(&self, scalar: Scalar, left: &[Value], right: &[Value]) -> Value {
        let rest = left.iter().zip(right).skip(1);
        rest.fold(self.ir.mul(left[0], right[0]), |sum, (&a, &b)| {
            self.multiply_add(scalar, a, b, sum)
        })
    }

    pub(in crate::lower) fn transpose(&self, matrix: Value) -> Value {
        let (ir, ty) = (self.ir, matrix.ty());
        let (rows, columns) = (ty.len(), ty.part(0).len());
        if ir.is_float_matrix(ty) && !matrix.is_constant() {
            let transposed = ty.part(0).part(0).vector(rows).array(columns);
            return ir.geometric(GeometricOp::Transpose, transposed, &[matrix]);
        }
        let rows = ir.parts(matrix);
        let column = |at| ir.vector(&rows.iter().map(|&row| ir.part(row, at)).collect::<Values>());
        ir.matrix(&(0..columns).map(column).collect::<Values>())
    }

    fn product(
        &self,
        (a, left): (Value, Numeric),
        (b, right): (Value, Numeric),
        result: Numeric,
    ) -> Value {
        let (ir, scalar) = (self.ir, left.scalar);
        let is_scalar = |numeric: Numeric| numeric.count() == 1;
        if is_scalar(left) || is_scalar(right) {
            let (a, b) =
                (self.convert_numeric(a, left, result), self.convert_numeric(b, right, result));
            return ir.map_rows(&[a, b], |rows| ir.mul(rows[0], rows[1]));
        }
        if left.rows.is_none() && right.rows.is_none() {
            return self.dot(scalar, a, b);
        }
        let is_native = |value: Value| value.ty().is_vector() || ir.is_float_matrix(value.ty());
        if is_native(a) && is_native(b) {
            return ir.geometric(GeometricOp::MatrixProduct, self.numeric_type(result), &[a, b]);
        }
        let rows = if left.rows.is_some() { ir.parts(a) } else { Values::from_slice(&[a]) };
        let columns = if right.rows.is_some() {
            ir.parts(self.transpose(b))
        } else {
            Values::from_slice(&[b])
        };
        let entries = rows
            .iter()
            .flat_map(|&row| columns.iter().map(move |&column| self.dot(scalar, row, column)));
        self.assemble(result, &entries.collect::<Values>())
    }

    /// Of the square of these rows and columns, by cofactors along the first row.
    fn determinant(&self, rows: &[Values], columns: &[usize]) -> Value {
        let ir = self.ir;
        let term = |&column: &usize| {
            let others: Vec<_> = columns.iter().copied().filter(|&other| other != column).collect();
            match others.is_empty() {
                true => rows[0][column],
                false => ir.mul(rows[0][column], self.determinant(&rows[1..], &others)),
            }
        };
        let terms: Values = columns.iter().map(term).collect();
        let alternate = |sum, (at, &term): (usize, &Value)| {
            if at % 2 == 0 { ir.add(sum, term) } else { ir.sub(sum, term) }
        };
        terms.iter().enumerate().skip(1).fold(terms[0], alternate)
    }
}

fn geometric_op(math: Math) -> Option<GeometricOp> {
    Some(match math {
        Math::Cross => GeometricOp::Cross,
        Math::Distance => GeometricOp::Distance,
        Math::FaceForward => GeometricOp::FaceForward,
        Math::Length => GeometricOp::Length,
        Math::Normalize => GeometricOp::Normalize,
        Math::Reflect => GeometricOp::Reflect,
        Math::Refract => GeometricOp::Refract,
        _ => return None,
    })
}
