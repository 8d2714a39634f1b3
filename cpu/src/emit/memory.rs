//! Loads, stores and atomics for a whole wave. None touches memory in a lane that is out of bounds.
//!
//! A gather is scalar loads, because few processors' gather instructions beat them. Lanes that must
//! not load are sent to a block of zeros, and those that must not store to a sink, so no lane
//! branches.

use hlslc_codegen::llvm::{Type, Value};
use hlslc_codegen::view::{AtomicOp, Reduction, Scalar};

use super::ir::{Components, scalar_of};
use super::{Device, Emitter, one};

/// Wider waves go through a loop, which keeps the code small.
const MAX_UNROLLED_LANES: u32 = 16;

/// Up to four components that lie side by side, for each lane.
#[derive(Clone, Copy)]
pub struct Access {
    pub base: Value,
    /// In bytes.
    pub offset: Value,
    pub is_in_bounds: Value,
    /// Whether neighbouring lanes may well name neighbouring memory.
    pub may_be_dense: bool,
    /// Whether no other host thread can see the memory.
    pub is_exclusive: bool,
}

impl Emitter<'_> {
    pub(super) fn read_memory(&self, access: Access, scalar: Scalar, count: usize) -> Components {
        let (ir, ty) = (&self.ir, self.ir.ty(scalar));
        let read = |address| {
            (0..count).map(|at| self.load_at(ty, self.component_at(address, scalar, at))).collect()
        };
        let Device::Host(host) = &self.device else {
            return ir.guarded(access.is_in_bounds, &vec![ty; count], || {
                read(ir.offset(access.base, access.offset))
            });
        };
        if !access.varies() {
            return read(self.addresses(access, access.is_in_bounds, host.zeros));
        }
        let read_rows = |address_of: &dyn Fn(u32) -> Value| {
            let row = |lane| self.load_at(ty.vector(count as u32), address_of(lane));
            match count {
                1 => one(self.collect_lanes(row)),
                _ => self.rows_to_columns(&(0..ir.width).map(row).collect::<Vec<_>>())[..count]
                    .into(),
            }
        };
        let gather = || {
            let addresses = self.addresses(access, self.active(access.is_in_bounds), host.zeros);
            match ir.width > MAX_UNROLLED_LANES {
                true => {
                    self.each_lane(self.mask.get(), &[addresses], &vec![ty; count], |x| read(x[0]))
                }
                false => read_rows(&|lane| self.in_lane(addresses, lane)),
            }
        };
        if !access.may_be_dense {
            return gather();
        }
        let (is_dense, start) = self.dense_run(access, scalar, count, access.is_in_bounds);
        let read_all = || match count {
            1 => one(self.load_at(ty.vector(ir.width), start)),
            _ => read_rows(&|lane| self.component_at(start, scalar, lane as usize * count)),
        };
        ir.usually(is_dense, read_all, gather)
    }

    pub(super) fn write_memory(&self, access: Access, values: &[Value]) {
        let (ir, scalar) = (&self.ir, scalar_of(values[0]));
        let is_wanted = self.active(access.is_in_bounds);
        let write = |address, values: &[Value]| {
            for (at, &value) in values.iter().enumerate() {
                self.store_at(self.component_at(address, scalar, at), value);
            }
            Components::new()
        };
        let Device::Host(host) = &self.device else {
            ir.guarded(is_wanted, &[], || write(ir.offset(access.base, access.offset), values));
            return;
        };
        if !access.varies() && !values.iter().any(|value| value.ty().is_vector()) {
            write(self.addresses(access, access.is_in_bounds, host.sink), values);
            return;
        }
        let write_rows = |address_of: &dyn Fn(u32) -> Value| {
            let rows = match *values {
                [value] => (0..ir.width).map(|lane| self.in_lane(value, lane)).collect(),
                _ => self.columns_to_rows(values),
            };
            rows.into_iter().zip(0..).for_each(|(row, lane)| self.store_at(address_of(lane), row));
            Components::new()
        };
        let scatter = || {
            let addresses = self.addresses(access, is_wanted, host.sink);
            match ir.width > MAX_UNROLLED_LANES {
                true => self.each_lane(is_wanted, &[&[addresses], values].concat(), &[], |x| {
                    write(x[0], &x[1..])
                }),
                false => write_rows(&|lane| self.in_lane(addresses, lane)),
            }
        };
        if !access.may_be_dense || !access.varies() {
            scatter();
            return;
        }
        // Memory that is ours alone can have its masked lanes written back as they were.
        let (count, blends) = (values.len(), access.is_exclusive && values.len() == 1);
        let required = if blends { access.is_in_bounds } else { is_wanted };
        let (is_dense, start) = self.dense_run(access, scalar, count, required);
        let write_all = || {
            match count {
                1 if blends => self.blend_into(start, values[0]),
                1 => self.store_at(start, ir.spread(values[0])),
                _ => {
                    return write_rows(&|lane| {
                        self.component_at(start, scalar, lane as usize * count)
                    });
                }
            }
            Components::new()
        };
        ir.usually(is_dense, write_all, scatter);
    }

    /// Stores a vector's active lanes, and rewrites the others.
    pub(super) fn blend_into(&self, address: Value, value: Value) {
        let (ir, value) = (&self.ir, self.ir.spread(value));
        self.store_at(
            address,
            ir.select(self.mask.get(), value, self.load_at(value.ty(), address)),
        );
    }

    pub(super) fn update_memory(
        &self,
        access: Access,
        op: AtomicOp,
        value: Value,
        comparand: Option<Value>,
    ) -> Value {
        let (ir, scalar) = (&self.ir, scalar_of(value));
        let integer = ir.module.integer(scalar.bits());
        let [value, comparand] =
            [value, comparand.unwrap_or(value)].map(|x| ir.bitcast(x, integer));
        let operands = [access.offset, value, comparand];
        let old = self.each_lane(self.active(access.is_in_bounds), &operands, &[integer], |x| {
            let address = ir.offset(access.base, x[0]);
            if !access.is_exclusive {
                return one(ir.builder.atomic(op, address, x[1], x[2]));
            }
            let old = self.load_at(integer, address);
            self.store_at(address, self.updated(op, old, x[1], x[2]));
            one(old)
        });
        ir.bitcast(old[0], ir.ty(scalar))
    }

    fn updated(&self, op: AtomicOp, old: Value, value: Value, comparand: Value) -> Value {
        let operator = match op {
            AtomicOp::Exchange => return value,
            AtomicOp::CompareExchange => {
                return self.ir.select(self.ir.equal(old, comparand), value, old);
            }
            AtomicOp::Add => (Reduction::Sum, false),
            AtomicOp::And => (Reduction::And, false),
            AtomicOp::Or => (Reduction::Or, false),
            AtomicOp::Xor => (Reduction::Xor, false),
            AtomicOp::SMin | AtomicOp::UMin => (Reduction::Min, op == AtomicOp::SMin),
            AtomicOp::SMax | AtomicOp::UMax => (Reduction::Max, op == AtomicOp::SMax),
        };
        self.combine(operator, old, value)
    }

    pub(super) fn load_at(&self, ty: Type, address: Value) -> Value {
        match self.alignment(ty) {
            Some(bytes) => self.ir.builder.load(ty, address).aligned(bytes),
            None => {
                let word = |at| {
                    self.load_at(
                        self.ir.ty(Scalar::I32),
                        self.component_at(address, Scalar::I32, at),
                    )
                };
                self.ir.join_words(&[0, 1].map(word), scalar_of(ty.zero()))
            }
        }
    }

    fn store_at(&self, address: Value, value: Value) {
        match self.alignment(value.ty()) {
            Some(bytes) => _ = self.ir.builder.store(address, value).aligned(bytes),
            None => {
                for (at, word) in self.ir.words(value).into_iter().enumerate() {
                    self.store_at(self.component_at(address, Scalar::I32, at), word);
                }
            }
        }
    }

    /// A host's buffer may lie anywhere. On a GPU, 64 bits must go as two words: a byte-address
    /// buffer aligns them no further.
    fn alignment(&self, ty: Type) -> Option<u32> {
        match self.device {
            Device::Host(_) => Some(1),
            Device::Cuda { .. } => {
                Some(self.ir.module.size_of(ty) as u32).filter(|&size| size <= 4)
            }
        }
    }

    fn component_at(&self, address: Value, scalar: Scalar, at: usize) -> Value {
        self.ir.offset(address, self.ir.int(at as u32 * scalar.bits() / 8))
    }

    fn addresses(&self, access: Access, is_wanted: Value, otherwise: Value) -> Value {
        self.ir.select(is_wanted, self.ir.offset(access.base, access.offset), otherwise)
    }

    /// Whether `required` holds in every lane and each lane's components follow the last's, and
    /// where they start.
    fn dense_run(
        &self,
        access: Access,
        scalar: Scalar,
        count: usize,
        required: Value,
    ) -> (Value, Value) {
        let (ir, first) = (&self.ir, self.in_lane(access.offset, 0));
        let expected =
            ir.add(first, ir.mul(self.lane_index(), ir.int(count as u32 * scalar.bits() / 8)));
        (
            self.all(ir.and(required, ir.equal(access.offset, expected))),
            ir.offset(access.base, first),
        )
    }

    /// From a short vector for each lane, to four vectors of all lanes.
    fn rows_to_columns(&self, rows: &[Value]) -> [Value; 4] {
        let ir = &self.ir;
        self.transpose([0, 1, 2, 3].map(|first| {
            let widen = |&row: &Value| ir.shuffle(row, row.ty().undefined(), 0..4);
            let mut parts: Vec<_> = rows.iter().skip(first).step_by(4).map(widen).collect();
            while parts.len() > 1 {
                let join = |pair: &[Value]| ir.shuffle(pair[0], pair[1], 0..2 * pair[0].ty().len());
                parts = parts.chunks(2).map(join).collect();
            }
            parts[0]
        }))
    }

    fn columns_to_rows(&self, columns: &[Value]) -> Vec<Value> {
        let (ir, count) = (&self.ir, columns.len());
        let blocks = self.transpose([0, 1, 2, 3].map(|at| ir.spread(columns[at.min(count - 1)])));
        let row = |lane: u32| {
            let (block, start) = (blocks[lane as usize % 4], lane / 4 * 4);
            ir.shuffle(block, block, start..start + count as u32)
        };
        (0..ir.width).map(row).collect()
    }

    /// Transposes each square of four lanes by four vectors, in the shuffles that processors have.
    fn transpose(&self, [a, b, c, d]: [Value; 4]) -> [Value; 4] {
        let (ir, width) = (&self.ir, self.ir.width);
        let mix = |first, second, pattern: [u32; 4]| {
            let source = |lane: u32| {
                let from = pattern[lane as usize % 4];
                from / 4 * width + lane / 4 * 4 + from % 4
            };
            ir.shuffle(first, second, (0..width).map(source))
        };
        let [low_ab, low_cd] = [(a, b), (c, d)].map(|(x, y)| mix(x, y, [0, 4, 1, 5]));
        let [high_ab, high_cd] = [(a, b), (c, d)].map(|(x, y)| mix(x, y, [2, 6, 3, 7]));
        let (front, back) = ([0, 1, 4, 5], [2, 3, 6, 7]);
        [
            mix(low_ab, low_cd, front),
            mix(low_ab, low_cd, back),
            mix(high_ab, high_cd, front),
            mix(high_ab, high_cd, back),
        ]
    }
}

impl Access {
    pub fn varies(self) -> bool {
        self.offset.ty().is_vector() || self.is_in_bounds.ty().is_vector()
    }
}
