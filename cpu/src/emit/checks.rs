//! The tests that a checked run adds. Each calls the runtime for the lanes that fail it.

use hlslc_codegen::llvm::Value;
use hlslc_codegen::view::{
    self, AtomicOp, Conversion, Function, Index, Kind, MathOp, Offset, Op, Step, Type, WaveOp,
};
use hlslc_frontend::layout::{Resource, Shape};
use rustc_hash::FxHashSet;

use super::Emitter;
use super::ir::{Components, scalar_of};
use super::memory::Access;
use super::places::Action;
use crate::abi::{Check, Service, SharedAccess};
use crate::plan::moved_component;

/// Whether `part` is one of the steps that a single operation of the source, such as `pow`, takes
/// on its way to `whole`. An infinity between such steps is not the source's.
fn is_step_of(function: &Function, part: view::Value, whole: view::Value) -> bool {
    let (part, whole) = (&function[part], &function[whole]);
    computes(&part.kind)
        && computes(&whole.kind)
        && (part.site == whole.site || part.site.is_none())
}

/// Whether it makes its result from numbers, and not from bits or memory.
fn computes(kind: &Kind) -> bool {
    match kind {
        Kind::Op(
            Op::Convert(Conversion::Bitcast) | Op::Math(MathOp::F16ToF32 | MathOp::MakeDouble),
            _,
        ) => false,
        Kind::Op(op, _) => matches!(
            op,
            Op::Binary(_)
                | Op::Compare(_)
                | Op::Convert(_)
                | Op::FNegate
                | Op::Select
                | Op::Math(_)
                | Op::Construct
                | Op::Extract(_)
                | Op::Insert(_)
                | Op::Shuffle(_)
                | Op::Wave(WaveOp::Reduce { .. } | WaveOp::Prefix { .. })
        ),
        _ => false,
    }
}

/// What the checks need to know of a function. It is empty for a run that has none.
#[derive(Default)]
pub struct Checked {
    /// The floats that one operation of the source gives to another.
    pub results: FxHashSet<view::Value>,
    /// Each value and component that is not just dropped.
    used: FxHashSet<(view::Value, usize)>,
}

impl Checked {
    pub fn new(function: &Function) -> Self {
        let (mut checked, mut pending) = (Self::default(), Vec::new());
        let mut use_all = |value: view::Value| {
            pending.extend((0..function[value].ty.components()).map(|at| (value, at)))
        };
        function
            .blocks
            .values()
            .flat_map(|block| block.terminator.operand())
            .for_each(&mut use_all);
        for (user, instruction) in function.instructions() {
            let only_moves = matches!(
                instruction.kind,
                Kind::Op(Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_), _)
            );
            instruction.kind.for_each_operand(|value| {
                let is_float = || function[value].ty.scalar().is_float();
                if computes(&function[value].kind)
                    && is_float()
                    && !is_step_of(function, value, user)
                {
                    checked.results.insert(value);
                }
                if !only_moves {
                    use_all(value);
                }
            });
        }
        while let Some((value, at)) = pending.pop() {
            if let (true, Kind::Op(op, operands)) =
                (checked.used.insert((value, at)), &function[value].kind)
            {
                pending.extend(moved_component(function, *op, operands, at));
            }
        }
        checked
    }
}

impl Emitter<'_> {
    pub(super) fn check(&self, check: Check, lanes: Value, arguments: &[Value]) {
        let arguments = [&[self.group_index()], arguments].concat();
        self.serve_lanes(Service::Check(check), lanes, &arguments, Type::Void);
    }

    pub(super) fn all_waiting(&self) {
        let zero = self.ir.int(0);
        self.serve_lanes(
            Service::Check(Check::AllWaiting),
            self.ir.equal(self.lane_index(), zero),
            &[zero],
            Type::Void,
        );
    }

    fn report_if(&self, is_faulty: Value, check: Check, arguments: &[Value]) {
        if is_faulty != self.ir.bool(false) {
            let lanes = self.active(is_faulty);
            self.ir.rarely(self.any(lanes), || self.check(check, lanes, arguments));
        }
    }

    /// Reports a NaN that no input was, or an infinity from finite inputs.
    pub(super) fn check_finite(&self, operation: view::Value, results: &[Value]) {
        let (ir, function) = (&self.ir, self.function);
        let (mut pending, mut seen) = (vec![operation], FxHashSet::default());
        let (mut inputs, mut is_arithmetic, mut crosses_lanes) = (Vec::new(), false, false);
        while let Some(step) = pending.pop() {
            let Kind::Op(op, operands) = &function[step].kind else { continue };
            is_arithmetic |=
                matches!(op, Op::Binary(_) | Op::Convert(_) | Op::Math(_) | Op::Wave(_));
            crosses_lanes |= matches!(op, Op::Wave(_));
            for &operand in operands.iter().filter(|&&operand| seen.insert(operand)) {
                let mut is_at_hand = true;
                function[operand]
                    .kind
                    .for_each_operand(|value| is_at_hand &= self.is_at_hand(value));
                match is_at_hand && is_step_of(function, operand, step) {
                    true => pending.push(operand),
                    false => inputs.extend(self.components(operand)),
                }
            }
        }
        if !is_arithmetic {
            return;
        }
        inputs.retain(|&input| scalar_of(input).is_float());
        let [had_nan, had_infinity] =
            self.nan_and_infinity(&inputs).map(|had| match crosses_lanes {
                true => self.any(self.active(had)),
                false => had,
            });
        let [has_nan, has_infinity] = self.nan_and_infinity(results);
        let is_new =
            ir.and(ir.not(had_nan), ir.or(has_nan, ir.and(has_infinity, ir.not(had_infinity))));
        self.report_if(is_new, Check::NotFinite, &[has_nan]);
    }

    fn nan_and_infinity(&self, values: &[Value]) -> [Value; 2] {
        [Self::is_nan, Self::is_infinite].map(|test| {
            values
                .iter()
                .fold(self.ir.bool(false), |any, &value| self.ir.or(any, test(self, value)))
        })
    }

    pub(super) fn check_assigned(&self, marks: view::Value) {
        let ir = &self.ir;
        let first = self
            .components(marks)
            .into_iter()
            .reduce(|first, mark| ir.select(ir.is_nonzero(first), first, mark));
        first
            .into_iter()
            .for_each(|mark| self.report_if(ir.is_nonzero(mark), Check::Unassigned, &[mark]));
    }

    pub(super) fn check_bounds(
        &self,
        what: String,
        unit: &'static str,
        coordinates: &[Value],
        limits: &[Value],
    ) {
        let ir = &self.ir;
        let is_inside = coordinates
            .iter()
            .zip(limits)
            .fold(ir.bool(true), |all, (&at, &limit)| ir.and(all, ir.below(at, limit)));
        let check = Check::OutOfBounds { what, unit, coordinates: coordinates.len() };
        self.report_if(ir.not(is_inside), check, &[coordinates, limits].concat());
    }

    /// An index into an array in a buffer may be wrong and still land in the buffer.
    pub(super) fn check_inner_indices(&self, buffer: &Resource, offset: &Offset, action: Action) {
        let layouts = &self.shader.layout.types;
        let Some(mut layout) = buffer.contents.filter(|_| !offset.terms.is_empty()) else { return };
        for step in
            offset.path(layouts, layout, action.ty()).into_iter().flat_map(|path| path.steps)
        {
            let (index, unit, count) = match (step, &layouts[layout].shape) {
                (Step::Member(at), Shape::Struct { members, .. }) => {
                    layout = members[at as usize].layout;
                    continue;
                }
                (Step::Element(index), &Shape::Array { element, count, .. }) => {
                    layout = element;
                    (index, "array element", count)
                }
                (Step::Stored(index), Shape::Matrix { matrix, .. }) => {
                    (index, "vector", matrix.stored_shape().0.into())
                }
                (Step::Component(index), Shape::Matrix { matrix, .. }) => {
                    (index, "component", matrix.stored_shape().1.into())
                }
                (Step::Component(index), &Shape::Vector(_, count)) => {
                    (index, "component", count.into())
                }
                _ => return,
            };
            if let Index::Dynamic(index) = index {
                self.check_bounds(
                    action.describe(&buffer.name),
                    unit,
                    &[self.scalar(index)],
                    &[self.ir.int(count)],
                );
            }
        }
    }

    /// The access's offset is in the group's memory. Each component is judged for itself, since a
    /// swizzle loads a whole vector.
    pub(super) fn check_shared(&self, name: &str, element: Value, access: Access, action: Action) {
        let (ir, ty) = (&self.ir, action.ty());
        let bytes = ty.scalar().bits() / 8;
        for at in 0..ty.components() {
            let (kind, written) = match action {
                Action::Read(_) if !self.checked.used.contains(&(self.current.get(), at)) => {
                    continue;
                }
                Action::Read(_) => (SharedAccess::Read, Components::new()),
                Action::Write(values) => (SharedAccess::Write, ir.words(values[at])),
                Action::Update { op, .. } => {
                    (SharedAccess::Atomic { reads: op != AtomicOp::Exchange }, Components::new())
                }
            };
            let offset = ir.add(access.offset, ir.int(at as u32 * bytes));
            let check = Check::Shared { name: name.into(), access: kind, bytes };
            self.check(
                check,
                self.active(access.is_in_bounds),
                &[&[element, offset], &written[..]].concat(),
            );
        }
    }
}
