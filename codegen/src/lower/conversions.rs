//! Constants, conversions, constructors and initialiser lists.

use hlslc_frontend::program::{BitField, Number, Scalar, Type, TypeId};

use super::Lowerer;
use super::types::Numeric;
use crate::emit::Values;
use crate::llvm::{Opcode, Value};
use crate::view::{Conversion, Op};

/// The type of a value that is being taken apart.
#[derive(Clone, Copy)]
enum Form {
    Numeric(Numeric),
    Other(TypeId),
}

/// Values whose components are handed out in order. Each is split only if it must be.
struct Supply {
    /// The next one is last.
    pieces: Vec<(Value, Form)>,
    /// Whether the one piece is a scalar that never runs out.
    repeats: bool,
}

impl Lowerer<'_> {
    pub(super) fn constant(
        &mut self,
        numbers: &mut dyn Iterator<Item = Number>,
        ty: TypeId,
    ) -> Value {
        let Some(numeric) = self.numeric(ty) else {
            let part = |this: &mut Self, ty| this.constant(numbers, ty);
            return self.compose_parts(ty, part);
        };
        let scalar = self.numeric_type(Numeric::vector(numeric.scalar, 1));
        let component = |number| match (number, numeric.scalar.is_float()) {
            (Number::Int(n), false) => scalar.int(n),
            (Number::Int(n), true) => scalar.float(n as f64),
            (Number::Float(x), false) => scalar.int(x as i64),
            (Number::Float(x), true) => scalar.float(x),
        };
        let numbers = numbers.chain(std::iter::repeat(Number::Int(0)));
        let components: Values = numbers.take(numeric.count() as usize).map(component).collect();
        self.assemble(numeric, &components)
    }

    /// A scalar, vector or matrix from its components, row by row.
    pub(super) fn assemble(&self, numeric: Numeric, components: &[Value]) -> Value {
        let rows = components.chunks(numeric.columns as usize).map(|row| self.ir.vector(row));
        let rows: Values = rows.collect();
        if numeric.rows.is_some() { self.ir.matrix(&rows) } else { rows[0] }
    }

    /// A struct or array from a value for each field or element, bit-fields included.
    pub(super) fn aggregate(
        &mut self,
        ty: TypeId,
        part: impl FnMut(&mut Self, TypeId) -> Value,
    ) -> Value {
        if self.is_aggregate(ty) && !self.fits_in_a_value(ty) {
            self.undefined(ty)
        } else {
            self.compose_parts(ty, part)
        }
    }

    /// As [`Self::aggregate`], but of any size, which costs little if the parts are constants.
    fn compose_parts(
        &mut self,
        ty: TypeId,
        mut part: impl FnMut(&mut Self, TypeId) -> Value,
    ) -> Value {
        let lowered = self.value_type(ty);
        if !self.is_aggregate(ty) {
            return self.new_ray_query(ty).unwrap_or(lowered.undefined());
        }
        let mut parts = Values::new();
        for index in 0..self.part_count(ty) {
            let part_type = self.part_type(ty, index);
            let value = part(self, part_type);
            match self.fields(ty).get(index as usize).and_then(|field| field.bits) {
                Some(bits) => {
                    parts.push(lowered.part(index).zero());
                    let holder = &mut parts[bits.holder as usize];
                    *holder = self.insert_bits(*holder, bits, value);
                }
                None => parts.push(value),
            }
        }
        self.ir.compose(lowered, &parts)
    }

    /// Whether a type is small enough to be handled whole. If not, that is an error.
    pub(super) fn fits_in_a_value(&mut self, ty: TypeId) -> bool {
        const LIMIT: u64 = 1 << 14;
        let count = self.leaf_count(ty);
        let fits = count <= LIMIT;
        if fits {
            self.grow(count);
        } else {
            self.error(format!(
                "this value has more than {LIMIT} elements, the limit for one value"
            ));
        }
        fits
    }

    pub(super) fn extract_bits(&self, holder: Value, bits: BitField, scalar: Scalar) -> Value {
        let size = holder.ty().scalar().map_or(32, |scalar| scalar.bits());
        let (shift, width) = (u32::from(bits.shift), u32::from(bits.width).max(1));
        let field = if scalar.is_signed_int() {
            let at_top = self.ir.shift_left(holder, size - shift - width);
            self.ir.shift_right(at_top, size - width, true)
        } else {
            self.ir.mask(self.ir.shift_right(holder, shift, false), low_bits(width))
        };
        self.ir.resize(field, self.representation(scalar), scalar.is_signed_int())
    }

    pub(super) fn insert_bits(&self, holder: Value, bits: BitField, value: Value) -> Value {
        let Some(scalar) = holder.ty().scalar() else { return holder };
        let mask = low_bits(bits.width.into());
        let field = self.ir.mask(self.ir.resize(value, scalar, false), mask);
        let rest = self.ir.mask(holder, !(mask << bits.shift));
        self.ir.or(rest, self.ir.shift_left(field, bits.shift.into()))
    }

    /// Converts each component of a scalar, vector or matrix.
    pub(super) fn convert_components(&self, value: Value, from: Scalar, to: Scalar) -> Value {
        let (ir, source, result) = (self.ir, self.representation(from), self.representation(to));
        if source == result {
            return value;
        }
        ir.map_rows(&[value], |row| {
            let (value, ty) = (row[0], ir.shaped_like(row[0], result));
            let opcode = match (from.is_float(), to.is_float()) {
                _ if to == Scalar::Bool => return ir.is_nonzero(value),
                (false, false) => return ir.resize(value, result, from.is_signed_int()),
                (true, false) => return self.float_to_int(value, to),
                (false, true) if from.is_signed_int() => Opcode::LLVMSIToFP,
                (false, true) => Opcode::LLVMUIToFP,
                (true, true) if source.bits() < result.bits() => Opcode::LLVMFPExt,
                (true, true) => Opcode::LLVMFPTrunc,
            };
            ir.builder.cast(opcode, value, ty)
        })
    }

    /// It saturates, so that a value out of range does not become poison.
    fn float_to_int(&self, value: Value, to: Scalar) -> Value {
        let conversion = match to.is_signed_int() {
            true => Conversion::FloatToSigned,
            false => Conversion::FloatToUnsigned,
        };
        let ty = self.ir.shaped_like(value, self.representation(to));
        self.ir.op(Op::Convert(conversion), ty, &[value])
    }

    pub(super) fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        if from == to {
            return value;
        }
        match (self.numeric(from), self.numeric(to)) {
            (Some(from), Some(to)) => self.convert_numeric(value, from, to),
            _ if self.program.types[to] == Type::Void => self.ir.nothing(),
            _ => self.convert_flat(value, self.form(from), self.form(to)),
        }
    }

    pub(super) fn convert_numeric(&self, value: Value, from: Numeric, to: Numeric) -> Value {
        let ir = self.ir;
        let convert = |value| self.convert_components(value, from.scalar, to.scalar);
        let cut = |row| ir.swizzle(row, 0..to.columns);
        match (from.rows, to.rows) {
            _ if (from.rows, from.columns) == (to.rows, to.columns) => convert(value),
            _ if from.count() == 1 => {
                let row = ir.splat(convert(ir.components(value)[0]), to.columns);
                to.rows.map_or(row, |rows| ir.matrix(&Values::from_elem(row, rows as usize)))
            }
            (None, None) => convert(cut(value)),
            (Some(from_rows), Some(rows)) if rows <= from_rows && to.columns <= from.columns => {
                let rows: Values = (0..rows).map(|row| convert(cut(ir.part(value, row)))).collect();
                ir.matrix(&rows)
            }
            _ => convert(self.assemble(to, &ir.components(value)[..to.count() as usize])),
        }
    }

    /// Converts a vector to the struct, array or matrix that a texel is declared as.
    pub(super) fn unflatten(&mut self, value: Value, from: Numeric, to: TypeId) -> Value {
        self.convert_flat(value, Form::Numeric(from), self.form(to))
    }

    pub(super) fn flatten(&mut self, value: Value, from: TypeId, to: Numeric) -> Value {
        self.convert_flat(value, self.form(from), Form::Numeric(to))
    }

    fn convert_flat(&mut self, value: Value, from: Form, to: Form) -> Value {
        let repeats = matches!(from, Form::Numeric(numeric) if numeric.count() == 1);
        if let Form::Other(ty) = to
            && repeats
            && value == value.ty().zero()
            && !self.program.types.contains_object(ty)
        {
            return self.value_type(ty).zero();
        }
        self.take(&mut Supply { pieces: vec![(value, from)], repeats }, to)
    }

    pub(super) fn construct(&mut self, operands: &[(Value, TypeId)], to: TypeId) -> Value {
        let pieces = operands.iter().rev().map(|&(value, ty)| (value, self.form(ty))).collect();
        self.take(&mut Supply { pieces, repeats: false }, self.form(to))
    }

    /// `old`, with its first components replaced by those of `new`: a store through a cast.
    pub(super) fn overwrite_start(&mut self, old: (Value, TypeId), new: (Value, TypeId)) -> Value {
        let mut rest = Supply { pieces: vec![(old.0, self.form(old.1))], repeats: false };
        self.take(&mut rest, self.form(new.1));
        rest.pieces.push((new.0, self.form(new.1)));
        self.take(&mut rest, self.form(old.1))
    }

    fn form(&self, ty: TypeId) -> Form {
        self.numeric(ty).map_or(Form::Other(ty), Form::Numeric)
    }

    fn take(&mut self, supply: &mut Supply, wanted: Form) -> Value {
        let ty = match wanted {
            Form::Numeric(numeric) => return self.take_numeric(supply, numeric),
            Form::Other(ty) => ty,
        };
        let lowered = self.value_type(ty);
        while let Some(&(value, Form::Other(offered))) = supply.pieces.last() {
            let is_same = offered == ty || !self.is_aggregate(ty) && value.ty() == lowered;
            if is_same {
                supply.pieces.pop();
                return value;
            }
            if !self.is_aggregate(offered)
                || self.leaf_count(offered) <= self.leaf_count(ty) && self.is_aggregate(ty)
            {
                break;
            }
            self.split(supply);
        }
        self.aggregate(ty, |this, part| this.take(supply, this.form(part)))
    }

    fn take_numeric(&mut self, supply: &mut Supply, wanted: Numeric) -> Value {
        while let Some((_, Form::Other(_))) = supply.pieces.last() {
            self.split(supply);
        }
        let Some(&(value, Form::Numeric(offered))) = supply.pieces.last() else {
            return self.numeric_type(wanted).undefined();
        };
        if supply.repeats {
            return self.convert_numeric(value, offered, wanted);
        }
        if (offered.rows, offered.columns) == (wanted.rows, wanted.columns) {
            supply.pieces.pop();
            return self.convert_numeric(value, offered, wanted);
        }
        if let Some(rows) = wanted.rows {
            let rows: Values = (0..rows).map(|_| self.take_numeric(supply, wanted.row())).collect();
            return self.ir.matrix(&rows);
        }
        if offered.rows.is_some() || offered.columns > wanted.columns {
            self.split(supply);
            return self.take_numeric(supply, wanted);
        }
        let scalar = Numeric::vector(wanted.scalar, 1);
        if offered.columns == 1 {
            let parts: Values =
                (0..wanted.columns).map(|_| self.take_numeric(supply, scalar)).collect();
            return self.ir.vector(&parts);
        }
        // As in `float4(xyz, 1)`: one shuffle widens the vector, and the rest is inserted.
        supply.pieces.pop();
        let start = self.convert_components(value, offered.scalar, wanted.scalar);
        let widened = self.ir.swizzle(start, (0..wanted.columns).map(|at| at.min(offered.columns)));
        (offered.columns..wanted.columns).fold(widened, |vector, at| {
            self.ir.with_part(vector, at, self.take_numeric(supply, scalar))
        })
    }

    /// Replaces the next piece with its parts. An object has none.
    fn split(&mut self, supply: &mut Supply) {
        let Some((value, form)) = supply.pieces.pop() else { return };
        let start = supply.pieces.len();
        match form {
            Form::Numeric(numeric) => {
                let columns = if numeric.rows.is_some() { numeric.columns } else { 1 };
                let form = Form::Numeric(Numeric::vector(numeric.scalar, columns));
                supply.pieces.extend(self.ir.parts(value).into_iter().map(|part| (part, form)));
            }
            Form::Other(ty) if self.fits_in_a_value(ty) => {
                for index in 0..self.part_count(ty) {
                    let part_type = self.part_type(ty, index);
                    let part =
                        match self.fields(ty).get(index as usize).and_then(|field| field.bits) {
                            Some(bits) => {
                                let holder = self.ir.part(value, bits.holder);
                                self.extract_bits(holder, bits, self.scalar_of(part_type))
                            }
                            None => self.ir.part(value, index),
                        };
                    supply.pieces.push((part, self.form(part_type)));
                }
            }
            Form::Other(_) => {}
        }
        supply.pieces[start..].reverse();
    }
}

fn low_bits(width: u32) -> i64 {
    u64::MAX.unbounded_shr(64 - width) as i64
}
