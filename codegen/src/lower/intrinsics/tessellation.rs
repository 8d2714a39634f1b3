//! `Process*TessFactors*`: the clamping and rounding that the tessellator itself would do.

use hlslc_frontend::program::{
    Expr, ExprId, Math, Partitioning, Scalar, TessDomain, TessReduction,
};

use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::types::Numeric;
use crate::view::{self, MathOp};

/// Below this inside factor, odd partitioning would leave a patch with no interior.
const LEAST_ODD_INTERIOR: f64 = 3.0;

impl Lowerer<'_> {
    pub(super) fn process_tess_factors(
        &mut self,
        domain: TessDomain,
        reduction: TessReduction,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let inputs = self.operands(&arguments[..2], call);
        let Some(partitioning) =
            self.program.entry_points.iter().find_map(|entry| entry.attributes.partitioning)
        else {
            self.error("only a hull shader has the partitioning that this function needs");
            return self.ir.nothing();
        };
        let round =
            |factors| self.round_factors(self.clamp_factors(factors, partitioning), partitioning);
        let mut results = vec![round(inputs[0])];
        match domain {
            TessDomain::Isoline => results.push(round(inputs[1])),
            _ => results.extend(self.inside_factors(
                inputs[0],
                inputs[1],
                domain,
                reduction,
                partitioning,
            )),
        }
        for (&output, value) in arguments[2..].iter().zip(results) {
            self.output_to(output, value, Numeric::vector(Scalar::Float, value.ty().len()));
        }
        self.ir.nothing()
    }

    /// Rounded, and then unrounded.
    fn inside_factors(
        &self,
        edges: Value,
        scale: Value,
        domain: TessDomain,
        reduction: TessReduction,
        partitioning: Partitioning,
    ) -> [Value; 2] {
        let ir = self.ir;
        let edges = ir.math(MathOp::FMax, &[edges, edges.ty().float(1.0)]);
        let combine = |reduction| match domain {
            TessDomain::Quad2D => ir.vector(
                &[[0, 1], [2, 3]]
                    .map(|pair| self.reduce_factors(ir.swizzle(edges, pair), reduction)),
            ),
            _ => self.reduce_factors(edges, reduction),
        };
        let scaled = ir.mul(combine(reduction), ir.math(MathOp::Saturate, &[scale]));
        let mut inside = self.clamp_factors(scaled, partitioning);
        if partitioning == Partitioning::FractionalOdd {
            let least = inside.ty().float(LEAST_ODD_INTERIOR);
            let raise = |small, to| {
                ir.select(ir.less(small, least), ir.math(MathOp::FMin, &[to, least]), small)
            };
            inside = raise(
                inside,
                combine(if reduction == TessReduction::Max {
                    reduction
                } else {
                    TessReduction::Average
                }),
            );
            if domain == TessDomain::Quad2D {
                inside =
                    raise(inside, ir.splat(self.reduce_factors(inside, TessReduction::Max), 2));
            }
        }
        [self.round_factors(inside, partitioning), inside]
    }

    fn reduce_factors(&self, factors: Value, reduction: TessReduction) -> Value {
        let (ir, parts) = (self.ir, self.ir.parts(factors));
        let fold =
            |join: &dyn Fn(Value, Value) -> Value| parts[1..].iter().copied().fold(parts[0], join);
        match reduction {
            TessReduction::Average => {
                ir.scale(fold(&|a, b| ir.add(a, b)), 1.0 / parts.len() as f64)
            }
            TessReduction::Min => fold(&|a, b| ir.math(MathOp::FMin, &[a, b])),
            TessReduction::Max => fold(&|a, b| ir.math(MathOp::FMax, &[a, b])),
        }
    }

    fn clamp_factors(&self, factors: Value, partitioning: Partitioning) -> Value {
        let [least, most] = match partitioning {
            Partitioning::FractionalOdd => [1.0, 63.0],
            Partitioning::FractionalEven => [2.0, 64.0],
            Partitioning::Integer | Partitioning::Pow2 => [1.0, 64.0],
        };
        self.apply(
            Math::Clamp,
            Scalar::Float,
            &[factors, factors.ty().float(least), factors.ty().float(most)],
        )
    }

    fn round_factors(&self, factors: Value, partitioning: Partitioning) -> Value {
        let ir = self.ir;
        match partitioning {
            Partitioning::Integer => ir.math(MathOp::Ceil, &[factors]),
            Partitioning::Pow2 => {
                // Any bit of the mantissa carries into the exponent.
                let bits = ir.bitcast(factors, view::Scalar::I32);
                ir.bitcast(
                    ir.mask(ir.add(bits, bits.ty().int(0x007f_ffff)), 0x7f80_0000),
                    view::Scalar::F32,
                )
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => factors,
        }
    }
}
