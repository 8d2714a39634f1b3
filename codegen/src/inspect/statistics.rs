//! What a shader costs, as `--stats` prints it.

use std::collections::BTreeMap;
use std::fmt::Write;

use hlslc_frontend::layout::{Layout, Shape, TypeLayoutId};
use hlslc_frontend::program::ResourceKind;
use indexmap::IndexMap;

use super::span_of;
use crate::Input;
use crate::view::*;

/// In the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Float,
    Transcendental,
    Integer,
    Choice,
    Conversion,
    Derivative,
    Wave,
    Branch,
    Barrier,
    Stage,
    LocalMemory,
    SharedMemory,
    Texture,
    Buffer,
    Other,
}

const CATEGORIES: [&str; 15] = [
    "float arithmetic",
    "transcendental",
    "integer and bitwise",
    "compare and select",
    "conversion",
    "derivative",
    "wave",
    "branch",
    "barrier",
    "input and output",
    "local memory",
    "groupshared memory",
    "texture",
    "buffer",
    "other",
];

/// The view must have names and sites.
pub fn statistics(module: &Module, input: Input, layout: &Layout) -> String {
    let mut text = String::new();
    for function in &module.functions {
        let name =
            &input.names[input.program.functions[function.role.function(input.program)].name];
        _ = writeln!(text, "{name}");
        let mut report = Report { module, input, layout, function, text: &mut text };
        report.instructions();
        report.accesses();
        report.memory();
        report.padding();
    }
    text
}

struct Report<'a> {
    module: &'a Module,
    input: Input<'a>,
    layout: &'a Layout,
    function: &'a Function,
    text: &'a mut String,
}

fn place_of(kind: &Kind) -> Option<&Place> {
    match kind {
        Kind::Load(place) | Kind::Store(place, _) | Kind::Atomic { place, .. } => Some(place),
        _ => None,
    }
}

impl Report<'_> {
    /// The sum of some numbers, and then each.
    fn section<S: AsRef<str>>(&mut self, title: &str, rows: impl IntoIterator<Item = (S, u64)>) {
        let rows: Vec<_> = rows.into_iter().collect();
        _ = writeln!(self.text, "{:8}  {title}", rows.iter().map(|row| row.1).sum::<u64>());
        for (label, number) in rows {
            _ = writeln!(self.text, "{number:12}  {}", label.as_ref());
        }
    }

    /// What only renames components is free, and has none.
    fn category(&self, instruction: &Instruction) -> Option<Category> {
        use {GeometricOp as G, MathOp as M};
        let op = match (&instruction.kind, place_of(&instruction.kind)) {
            (&Kind::Op(op, _), _) => op,
            (Kind::Texture(_), _) | (_, Some(Place::Texel { .. })) => {
                return Some(Category::Texture);
            }
            (_, Some(&Place::Variable { variable, .. })) => {
                return Some(match self.module.variables[variable].storage {
                    Storage::GroupShared => Category::SharedMemory,
                    _ => Category::LocalMemory,
                });
            }
            (_, Some(Place::Record { .. })) => return Some(Category::Stage),
            (_, Some(_)) => return Some(Category::Buffer),
            (Kind::Resource(..), _) => return Some(Category::Other),
            _ => return None,
        };
        Some(match op {
            Op::Construct
            | Op::Extract(_)
            | Op::Insert(_)
            | Op::Shuffle(_)
            | Op::StayInLoop
            | Op::Convert(Conversion::Bitcast)
            | Op::Geometric(G::Transpose)
            | Op::SpecializationConstant(_) => return None,
            Op::Math(
                M::Sqrt
                | M::Rsqrt
                | M::Exp2
                | M::Log2
                | M::Sin
                | M::Cos
                | M::Tan
                | M::Asin
                | M::Acos
                | M::Atan
                | M::Sinh
                | M::Cosh
                | M::Tanh,
            )
            | Op::Geometric(G::Pow | G::Exp | G::Log | G::Atan2) => Category::Transcendental,
            Op::Compare(_)
            | Op::Select
            | Op::ExtractDynamic
            | Op::InsertDynamic
            | Op::Math(M::IsNan | M::IsInf) => Category::Choice,
            Op::Convert(_) | Op::Math(M::F16ToF32 | M::F32ToF16) => Category::Conversion,
            Op::Derivative(_) | Op::Geometric(G::Fwidth) => Category::Derivative,
            Op::Binary(_) | Op::FNegate | Op::Math(_) | Op::Geometric(_) | Op::Packed(_) => {
                if instruction.ty.scalar().is_float() {
                    Category::Float
                } else {
                    Category::Integer
                }
            }
            Op::Wave(_) => Category::Wave,
            Op::Barrier(_) | Op::BarrierWithFlags { .. } => Category::Barrier,
            Op::LoadInput { .. } | Op::Evaluate { .. } | Op::StoreOutput { .. } | Op::System(_) => {
                Category::Stage
            }
            _ => Category::Other,
        })
    }

    fn instructions(&mut self) {
        let computed = self.function.instructions().filter_map(|(_, it)| self.category(it));
        let branches = self.function.blocks.values().filter_map(|it| it.terminator.operand());
        let mut counts = BTreeMap::new();
        for category in computed.chain(branches.map(|_| Category::Branch)) {
            *counts.entry(category).or_default() += 1;
        }
        self.section(
            "instructions",
            counts.into_iter().map(|(it, n)| (CATEGORIES[it as usize], n)),
        );
    }

    fn accesses(&mut self) {
        let [mut textures, mut buffers] = [(); 2].map(|()| IndexMap::new());
        for (_, Instruction { kind, .. }) in self.function.instructions() {
            let verb = match kind {
                Kind::Texture(call) => match call.op {
                    TextureOp::Sample => "sample",
                    TextureOp::Gather(_) | TextureOp::GatherRaw => "gather",
                    TextureOp::Fetch => "load",
                    TextureOp::WriteFeedback => "store",
                    TextureOp::LevelOfDetail { .. } => continue,
                },
                Kind::Load(_) => "load",
                Kind::Store(..) => "store",
                Kind::Atomic { .. } => "atomic",
                _ => continue,
            };
            let Some(handle) = kind.handles().next() else { continue };
            let resource = &self.layout.resources[handle.resource];
            let is_buffer = resource.contents.is_some()
                || matches!(
                    resource.ty.kind,
                    ResourceKind::ByteAddressBuffer | ResourceKind::TypedBuffer
                );
            let counts = if is_buffer { &mut buffers } else { &mut textures };
            *counts.entry(format!("{verb} {}", resource.name)).or_default() += 1;
        }
        self.section("texture accesses", textures);
        self.section("buffer accesses", buffers);
    }

    fn memory(&mut self) {
        let (mut shared, mut indexed) = (IndexMap::new(), IndexMap::new());
        for (_, instruction) in self.function.instructions() {
            let Some(&Place::Variable { variable, index, .. }) = place_of(&instruction.kind) else {
                continue;
            };
            let Variable { name, storage, element, count, .. } = &self.module.variables[variable];
            let bytes = u64::from(*count)
                * element.components() as u64
                * u64::from(element.scalar().bits() / 8);
            // The optimiser adds to a name after a dot.
            let name = name.split('.').next().unwrap_or(name);
            match storage {
                Storage::GroupShared => _ = shared.insert(variable, (name.to_owned(), bytes)),
                Storage::Local if self.function.constant(index).is_none() => {
                    let at = self.input.sources.use_site(span_of(self.module, instruction));
                    let at = self
                        .input
                        .sources
                        .position(at)
                        .map(|it| format!(", indexed at {}:{}", it.path, it.line));
                    indexed
                        .entry(variable)
                        .or_insert((format!("{name}{}", at.unwrap_or_default()), bytes));
                }
                _ => {}
            }
        }
        self.section("bytes of groupshared memory", summed(shared.into_values()));
        self.section("bytes of dynamically indexed local arrays", summed(indexed.into_values()));
    }

    fn padding(&mut self) {
        let handles = self.function.instructions().flat_map(|(_, it)| it.kind.handles());
        let mut wasted = IndexMap::new();
        for resource in handles.map(|handle| &self.layout.resources[handle.resource]) {
            if let (ResourceKind::ConstantBuffer, Some(contents)) =
                (resource.ty.kind, resource.contents)
            {
                let size = u64::from(self.layout.types[contents].size).next_multiple_of(16);
                let label = format!("{}, of {size}", resource.name);
                wasted.entry(label).or_insert_with(|| size.saturating_sub(self.occupied(contents)));
            }
        }
        self.section("bytes of padding in constant buffers", wasted);
    }

    /// The bytes that hold numbers.
    fn occupied(&self, layout: TypeLayoutId) -> u64 {
        let layout = &self.layout.types[layout];
        match &layout.shape {
            Shape::Matrix { matrix, .. } => {
                u64::from(matrix.rows * matrix.columns) * u64::from(matrix.scalar.size())
            }
            Shape::Array { element, count, .. } => u64::from(*count) * self.occupied(*element),
            Shape::Struct { members, .. } => {
                members.iter().map(|it| self.occupied(it.layout)).sum()
            }
            _ => layout.size.into(),
        }
    }
}

/// The fields of one variable are arrays of their own by now.
fn summed(rows: impl Iterator<Item = (String, u64)>) -> IndexMap<String, u64> {
    let mut sums = IndexMap::new();
    rows.for_each(|(label, bytes)| *sums.entry(label).or_default() += bytes);
    sums
}
