//! Chooses a sign for each integer value.
//!
//! The IR's integers have none. Most SPIR-V arithmetic takes either, but moving a value (a phi, a
//! select, a vector's construction) keeps its type, and memory has the types that the source
//! declares. So values that are moved into one another form a group, and each group takes the sign
//! that most of its loads and stores have.

use hlslc_codegen::view::{BinaryOp, Function, Handle, Kind, Op, Place, Type, Value, WaveOp};
use hlslc_frontend::layout::Shape;
use hlslc_frontend::program::{EnumId, InlineAction, InlineOperand, Program};
use rustc_hash::FxHashMap;

use crate::module::{Input, Ty};

/// What the IR's `I32` and its kin leave open.
#[derive(Clone, Copy)]
pub(super) struct Flavour {
    pub signed: bool,
    /// The `vk::SpirvType` that it stands for, which only inline instructions give.
    pub opaque: Option<EnumId>,
}

/// One for each value, and then one for each variable.
pub(super) fn choose(function: &Function, input: Input) -> Vec<Flavour> {
    let count = function.values.len() + input.source.variables.len();
    let mut groups = Groups((0..count).collect());
    let is_int = |value: Value| Ty::of(function[value].ty).is_int();
    let is_variable =
        |value: Value| !matches!(function[value].kind, Kind::Constant(_) | Kind::Undefined);
    // Inline SPIR-V demands that a variable it points to has its declared type.
    let (mut wishes, mut demands, mut opaque_values) = (Vec::new(), Vec::new(), Vec::new());
    for (value, instruction) in function.instructions() {
        let mut join = |other: Value| {
            if is_int(value) && is_variable(other) {
                groups.join(value.index(), other.index());
            }
        };
        match &instruction.kind {
            Kind::Phi(incoming) => incoming.iter().for_each(|&(_, other)| join(other)),
            Kind::Op(op, operands) => match *op {
                Op::Select => operands[1..].iter().copied().for_each(join),
                Op::Construct | Op::Insert(_) | Op::Shuffle(_) => {
                    operands.iter().copied().for_each(join)
                }
                Op::InsertDynamic => operands[..2].iter().copied().for_each(join),
                Op::Extract(_) | Op::ExtractDynamic => join(operands[0]),
                Op::Wave(WaveOp::Reduce { .. } | WaveOp::Prefix { .. }) => join(operands[0]),
                Op::Binary(BinaryOp::UDiv | BinaryOp::URem) => {
                    wishes.extend([value, operands[0], operands[1]].map(|it| (it, false)));
                }
                Op::Inline(id) => {
                    let Program { types, vulkan, .. } = input.program;
                    let InlineAction::Instruction { result, operands: declared, .. } =
                        &vulkan.inlines[id].action
                    else {
                        continue;
                    };
                    opaque_values
                        .extend(vulkan.opaque_type(types, *result).map(|(id, _)| (value, id)));
                    let pointees = declared.iter().filter_map(|operand| match *operand {
                        InlineOperand::Pointer(ty) => types.scalar(ty),
                        _ => None,
                    });
                    let places = operands.iter().filter_map(|&it| match &function[it].kind {
                        Kind::Address(place, _) => Some(place),
                        _ => None,
                    });
                    for (pointee, place) in pointees.zip(places) {
                        if let Place::Variable { variable, .. } = **place {
                            demands.push((
                                function.values.len() + variable.index(),
                                pointee.is_signed_int(),
                            ));
                        }
                    }
                }
                Op::LoadInput { element, .. } | Op::StoreOutput { element, .. } => {
                    let signed = input.layout.elements[element].scalar.is_signed_int();
                    wishes.push((operands.first().copied().unwrap_or(value), signed));
                }
                _ => {}
            },
            Kind::Load(place) | Kind::Atomic { place, .. } | Kind::Store(place, _) => {
                let moved =
                    if let Kind::Store(_, stored) = instruction.kind { stored } else { value };
                match **place {
                    _ if !is_int(moved) || !is_variable(moved) => {}
                    Place::Variable { variable, .. } => {
                        groups.join(moved.index(), function.values.len() + variable.index());
                    }
                    _ => wishes.push((moved, is_signed(place, function[moved].ty, input))),
                }
            }
            Kind::Texture(call) => wishes.push((value, has_signed_texels(call.texture, input))),
            _ => {}
        }
    }
    let mut votes = vec![0; count];
    for (value, signed) in wishes {
        votes[groups.root(value.index())] += if signed { 1 } else { -1 };
    }
    for (variable, signed) in demands {
        votes[groups.root(variable)] = signed.into();
    }
    let opaque: FxHashMap<_, _> =
        opaque_values.iter().map(|(value, id)| (groups.root(value.index()), *id)).collect();
    let roots = (0..votes.len()).map(|value| groups.root(value));
    roots
        .map(|root| Flavour { signed: votes[root] > 0, opaque: opaque.get(&root).copied() })
        .collect()
}

fn is_signed(place: &Place, accessed: Type, input: Input) -> bool {
    let layouts = &input.layout.types;
    match place {
        Place::Buffer { handle, offset, .. } => {
            let contents = input.layout.resources[handle.resource].contents;
            let path = contents.and_then(|contents| offset.path(layouts, contents, accessed));
            path.is_some_and(|path| match layouts[path.leaf].shape {
                Shape::Scalar(scalar) | Shape::Vector(scalar, _) => scalar.is_signed_int(),
                Shape::Matrix { matrix, .. } => matrix.scalar.is_signed_int(),
                _ => false,
            })
        }
        Place::Texel { handle, .. } => has_signed_texels(*handle, input),
        _ => false,
    }
}

fn has_signed_texels(handle: Handle, input: Input) -> bool {
    let element = input.layout.resources[handle.resource].ty.element;
    element.and_then(|ty| input.program.types.scalar(ty)).is_some_and(|it| it.is_signed_int())
}

/// Disjoint sets, as each item's parent.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    fn join(&mut self, a: usize, b: usize) {
        let root = self.root(a);
        self.0[root] = self.root(b);
    }
}
