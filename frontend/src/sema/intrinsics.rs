//! Matching calls against the signatures of built-in functions and methods.

use smallvec::SmallVec;

use super::overload::{Call, Mismatch};
use super::*;
use crate::builtins::signature::{Class, Component, Form, Operand, Passing, Size};
use crate::builtins::{Operation, Overload};

/// An overload with its variables replaced.
pub(super) struct Matched {
    operation: Operation,
    model: u8,
    result: TypeId,
    pub parameters: SmallVec<[(TypeId, Passing); 4]>,
}

impl Matched {
    /// Those that DXC lacks or only refuses leave their names free for a program's own.
    pub fn gives_way(&self) -> bool {
        matches!(self.operation, Operation::Legacy | Operation::Intrinsic(Intrinsic::WorkGroupSize))
    }
}

/// What the arguments say of a signature's variables.
#[derive(Default)]
struct Bindings {
    scalar: Option<Scalar>,
    /// Whether a `ref` argument has settled `scalar`.
    is_fixed: bool,
    shape: Option<Shape>,
    sizes: [Option<u16>; 3],
    generic: Option<TypeId>,
}

impl Bindings {
    fn limit(&mut self, size: Size, offered: u16) -> bool {
        match size {
            Size::Fixed(needed) => offered >= needed || offered == 1,
            Size::Variable(index) => {
                self.sizes[index] =
                    Some(self.sizes[index].map_or(offered, |known| known.min(offered)));
                true
            }
        }
    }

    /// Returns what the argument should have been if it does not fit.
    fn bind_shape(&mut self, form: Form, shape: Shape) -> Result<(), &'static str> {
        let (fits, wanted) = match (form, shape) {
            (_, Shape::Scalar) => return Ok(()),
            (Form::Scalar, _) => (shape.components() == 1, "a scalar"),
            (Form::Vector(size), Shape::Vector(length)) => {
                (self.limit(size, length), "a longer vector")
            }
            (Form::Vector(_), _) => (false, "a vector"),
            (Form::Matrix(rows, columns), Shape::Matrix(r, c)) => {
                (self.limit(rows, r.into()) && self.limit(columns, c.into()), "a larger matrix")
            }
            (Form::Matrix(..), _) => (false, "a matrix"),
            (Form::Any, _) => {
                self.shape = Some(match (self.shape.unwrap_or(shape), shape) {
                    (Shape::Vector(a), Shape::Vector(b)) => Shape::Vector(a.min(b)),
                    (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Shape::Matrix(a.min(c), b.min(d)),
                    _ => {
                        return Err(
                            "a vector if the others are vectors, or a matrix if they are matrices",
                        );
                    }
                });
                return Ok(());
            }
        };
        if fits { Ok(()) } else { Err(wanted) }
    }

    fn shape(&self, form: Form) -> Shape {
        let size = |size| match size {
            Size::Fixed(size) => Some(size).filter(|&size| size > 1),
            Size::Variable(index) => self.sizes[index],
        };
        match form {
            Form::Scalar => Shape::Scalar,
            Form::Any => self.shape.unwrap_or(Shape::Scalar),
            Form::Vector(length) => size(length).map_or(Shape::Scalar, Shape::Vector),
            Form::Matrix(rows, columns) => {
                Shape::Matrix(size(rows).unwrap_or(1) as u8, size(columns).unwrap_or(1) as u8)
            }
        }
    }
}

impl Sema<'_> {
    /// The built-in functions named `name`, or with an object's type, its methods.
    pub(super) fn builtin_overloads(
        &mut self,
        object: Option<TypeId>,
        name: Symbol,
    ) -> Rc<[Overload]> {
        if let Some(known) = self.builtin_overloads.get(&(object, name)) {
            return known.clone();
        }
        let overloads: Rc<[_]> = match object {
            Some(ty) => self
                .as_object(ty)
                .map(|it| builtins::method(it, self.text(name)))
                .unwrap_or_default()
                .into(),
            None => builtins::function(self.text(name)).into(),
        };
        self.builtin_overloads.insert((object, name), overloads.clone());
        overloads
    }

    /// The first overload that fits, or what is wrong with the one that came closest.
    pub(super) fn match_builtin(
        &mut self,
        overloads: &[Overload],
        call: &Call,
    ) -> Result<Matched, Mismatch> {
        let mut closest = None;
        for overload in
            overloads.iter().filter(|it| it.signature.accepts_count(call.arguments.len()))
        {
            match self.match_overload(overload, call) {
                Ok(matched) => return Ok(matched),
                Err(mismatch) => closest = Some(mismatch),
            }
        }
        Err(closest.unwrap_or_else(|| {
            let lists = overloads.iter().map(|it| &it.signature.parameters);
            let least = lists
                .clone()
                .map(|list| list.iter().take_while(|it| !it.is_optional).count())
                .min();
            Mismatch::Count {
                least: least.unwrap_or(0),
                most: lists.map(Vec::len).max().unwrap_or(0),
            }
        }))
    }

    fn match_overload(&mut self, overload: &Overload, call: &Call) -> Result<Matched, Mismatch> {
        let signature = &overload.signature;
        let mut bindings = Bindings::default();
        let is_generic = signature.result == Operand::Generic
            || signature.parameters.iter().any(|it| it.operand == Operand::Generic);
        match call.explicit.as_deref() {
            None | Some([]) => {}
            Some([Argument::Type(ty)]) if is_generic => bindings.generic = Some(ty.ty),
            Some(_) if is_generic => {
                return Err(Mismatch::Other("it takes one template argument, a type".into()));
            }
            Some(_) => return Err(Mismatch::Other("it takes no template arguments".into())),
        }
        for (index, (parameter, &argument)) in
            signature.parameters.iter().zip(&call.arguments).enumerate()
        {
            self.bind_argument(parameter.operand, parameter.passing, argument, call, &mut bindings)
                .map_err(|kind| Mismatch::Kind(index, kind))?;
        }
        self.settle_class(overload, call, &mut bindings)?;
        let mut parameters = SmallVec::new();
        for (index, &argument) in call.arguments.iter().enumerate() {
            let (ty, passing) = match signature.parameters.get(index) {
                Some(it) => {
                    (self.operand_type(it.operand, Some(argument), call, &bindings), it.passing)
                }
                None => (self.concrete(self.type_of(argument)), Passing::In),
            };
            let direction = if passing == Passing::In { Direction::In } else { Direction::Out };
            self.argument_cost(index, argument, ty, direction)?;
            parameters.push((ty, passing));
        }
        let result = self.operand_type(signature.result, None, call, &bindings);
        Ok(Matched { operation: overload.operation, model: overload.model, result, parameters })
    }

    fn bind_argument(
        &mut self,
        operand: Operand,
        passing: Passing,
        argument: ExprId,
        call: &Call,
        bindings: &mut Bindings,
    ) -> Result<(), &'static str> {
        let ty = self.type_of(argument);
        let resource = self.as_resource(ty);
        let is_from_heap = self.is_untyped_heap_access(argument);
        let (fits, wanted) = match operand {
            Operand::Numeric(component, form) => {
                let (scalar, shape) = self.as_arithmetic(ty).ok_or("a scalar, vector or matrix")?;
                if passing == Passing::Reference
                    && !matches!(component, Component::OneOf(class) if class.contains(scalar))
                {
                    return Err("a place of a type that this operation has");
                }
                if let Component::OneOf(class) = component
                    && !bindings.is_fixed
                {
                    let scalar = if matches!(scalar, Scalar::PackedInt8 | Scalar::PackedUint8) {
                        Scalar::Uint
                    } else {
                        scalar
                    };
                    let is_exempt = numeric::is_literal(scalar) && passing == Passing::In;
                    if let Some(required) =
                        class.requirement().filter(|_| !class.contains(scalar) && !is_exempt)
                    {
                        return Err(required);
                    }
                    bindings.scalar = Some(
                        bindings
                            .scalar
                            .map_or(scalar, |known| numeric::common_scalar(known, scalar)),
                    );
                    bindings.is_fixed = passing == Passing::Reference;
                }
                return bindings.bind_shape(form, shape);
            }
            Operand::Generic => {
                let is_literal_int = self.program.types[ty] == Type::Scalar(Scalar::LiteralInt);
                let deduced =
                    if is_literal_int { self.scalar_type(Scalar::Uint) } else { self.concrete(ty) };
                bindings.generic.get_or_insert(self.buffer_contents(ty).unwrap_or(deduced));
                return Ok(());
            }
            Operand::Struct => {
                (self.as_struct(self.buffer_contents(ty).unwrap_or(ty)).is_some(), "a struct")
            }
            Operand::AnySampler => {
                bindings.generic = bindings.generic.or(resource.map(|_| ty));
                (
                    is_from_heap || resource.is_some_and(|it| it.class() == RegisterClass::Sampler),
                    "a sampler",
                )
            }
            Operand::Texture => {
                let shape =
                    call.object.and_then(|it| self.as_resource(self.type_of(it))?.texture_shape());
                let fits = resource
                    .is_some_and(|it| it.access == Access::Read && it.texture_shape() == shape);
                (fits, "a read-only texture of the feedback texture's shape")
            }
            Operand::RayQuery => {
                (matches!(self.as_object(ty), Some(Object::RayQuery { .. })), "a ray query")
            }
            Operand::Memory => (
                resource.is_some_and(|it| it.access != Access::Read)
                    || self.as_node(ty).is_some_and(|it| {
                        !matches!(it.kind, NodeKind::Output | NodeKind::OutputArray)
                    }),
                "memory flags or a writable resource",
            ),
            _ => return Ok(()),
        };
        if fits { Ok(()) } else { Err(wanted) }
    }

    /// Moves the arguments' common component type into the signature's class.
    fn settle_class(
        &self,
        overload: &Overload,
        call: &Call,
        bindings: &mut Bindings,
    ) -> Result<(), Mismatch> {
        let class_of = |operand| {
            if let Operand::Numeric(Component::OneOf(class), _) = operand {
                Some(class)
            } else {
                None
            }
        };
        let mut parameters = overload.signature.parameters.iter().zip(&call.arguments);
        let (Some((class, &first)), Some(scalar)) = (
            parameters.find_map(|(it, argument)| Some((class_of(it.operand)?, argument))),
            bindings.scalar,
        ) else {
            return Ok(());
        };
        // Arithmetic on literals is a literal.
        let stays_literal = class_of(overload.signature.result).is_some()
            && matches!(
                overload.operation,
                Operation::Intrinsic(Intrinsic::Math(_) | Intrinsic::Select)
            )
            && !matches!(class, Class::Double | Class::Integer);
        let candidates: &[_] = match (scalar, self.integer_value(first).unwrap_or(-1)) {
            _ if !numeric::is_literal(scalar) || stays_literal => &[scalar],
            (Scalar::LiteralFloat, _) => &[Scalar::Float],
            (_, 0x1_0000_0000..) => &[Scalar::Uint64, Scalar::Uint],
            (_, 0..) if class_of(overload.signature.result).is_none() => {
                &[Scalar::Uint, Scalar::Uint64, Scalar::Uint16]
            }
            _ => &[Scalar::Int, Scalar::Uint, Scalar::Int16],
        };
        let chosen = candidates.iter().copied().find(|&it| {
            class.contains(it)
                && (it.size() < 8
                    || !numeric::is_literal(scalar)
                    || !class.contains(Scalar::Uint)
                    || it == candidates[0])
        });
        let chosen = chosen.unwrap_or(class.fallback());
        if self.actual_scalar(chosen).is_none() {
            return Err(Mismatch::Other("it needs -enable-16bit-types".into()));
        }
        bindings.scalar = Some(chosen);
        Ok(())
    }

    fn operand_type(
        &mut self,
        operand: Operand,
        argument: Option<ExprId>,
        call: &Call,
        bindings: &Bindings,
    ) -> TypeId {
        let object = call.object.and_then(|it| self.as_object(self.type_of(it)));
        let element = match object {
            Some(Object::Resource(resource)) => resource.element,
            Some(Object::Stream(_, vertex)) => Some(vertex),
            Some(Object::Node(node)) => node.record,
            _ => None,
        };
        let resource = |kind| Type::Object(Object::Resource(ResourceType::plain(kind)));
        let ty = match (operand, argument) {
            (Operand::Numeric(component, form), _) => {
                let scalar = match component {
                    Component::Exactly(Scalar::Float16) if !self.options.native_16bit => {
                        Scalar::Half
                    }
                    Component::Exactly(scalar) => scalar,
                    Component::OneOf(class) => bindings.scalar.unwrap_or(class.fallback()),
                };
                return self.numeric_type(scalar, bindings.shape(form));
            }
            (Operand::Element, _) => return element.expect("an object with an element"),
            (Operand::Texel4, _) => Type::Vector(
                element.and_then(|it| self.program.types.scalar(it)).expect("a typed resource"),
                4,
            ),
            (Operand::Generic, _) => {
                return bindings.generic.unwrap_or_else(|| self.scalar_type(Scalar::Uint));
            }
            (Operand::AnySampler, _) if bindings.generic.is_some() => {
                return bindings.generic.expect("just tested");
            }
            (Operand::Sampler | Operand::AnySampler, _) => resource(ResourceKind::Sampler),
            (Operand::ComparisonSampler, _) => resource(ResourceKind::ComparisonSampler),
            (Operand::Scene, _) => resource(ResourceKind::AccelerationStructure),
            (Operand::HitObject, _) => Type::Object(Object::HitObject),
            (Operand::Records { per_thread }, _) => Type::Object(Object::Node(NodeObject {
                kind: NodeKind::OutputRecords { per_thread },
                record: element,
            })),
            (Operand::String, _) => Type::String,
            (Operand::RayDesc, _) => {
                let name = self.names.intern(builtins::RAY_DESC.name);
                let Some(Entity::Type(ty)) = self.lookup_builtin(name, Wanted::Type) else {
                    unreachable!("a built-in struct")
                };
                return ty.ty;
            }
            (
                Operand::Struct | Operand::Texture | Operand::Memory | Operand::RayQuery,
                Some(argument),
            ) => {
                let ty = self.type_of(argument);
                return self.buffer_contents(ty).unwrap_or(ty);
            }
            _ => Type::Void,
        };
        self.intern(ty)
    }

    pub(super) fn builtin_call(&mut self, matched: Matched, call: Call) -> Checked<ExprId> {
        let mut operands: Arguments = call.object.into_iter().collect();
        for (&argument, &(ty, passing)) in call.arguments.iter().zip(&matched.parameters) {
            let direction = if passing == Passing::In { Direction::In } else { Direction::Out };
            operands.push(self.pass(argument, ty, direction)?);
        }
        let kind = match matched.operation {
            Operation::And => ExprKind::Binary(BinaryOp::And, operands[0], operands[1]),
            Operation::Or => ExprKind::Binary(BinaryOp::Or, operands[0], operands[1]),
            Operation::Record => {
                let coordinate = operands
                    .get(1)
                    .copied()
                    .unwrap_or_else(|| self.integer(Scalar::Uint, 0, call.span));
                ExprKind::Subscript { resource: operands[0], coordinate, level: None }
            }
            Operation::Legacy => return self.legacy_sampling(call.name, matched.result),
            Operation::Intrinsic(intrinsic) => {
                self.check_intrinsic(intrinsic, &operands, matched.result, call.span)?;
                self.note_requirement(call.name, intrinsic, matched.model, &operands)?;
                ExprKind::Intrinsic(intrinsic, operands)
            }
        };
        Ok(self.fold(kind, matched.result, call.span))
    }
}
