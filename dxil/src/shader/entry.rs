//! An entry point, with its signatures and the state of its stage.

use hlslc_codegen::view::Role;
use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::{EntryLayout, Layout, Primitive};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{EntryPoint, Program, TessDomain, Topology};

use super::usage::Part;
use super::view_id::Dependencies;
use super::{Function, Signature};
use crate::ir::{AddressSpace, Body, DxOp, FunctionId, Module, Type};

pub struct Entry<'a> {
    declared: &'a EntryPoint,
    pub layout: &'a EntryLayout,
    pub id: FunctionId,
    pub patch_function: Option<FunctionId>,
    pub inputs: Signature<'a>,
    pub outputs: Signature<'a>,
    /// Patch constants, or a mesh shader's outputs for each primitive.
    pub shared: Signature<'a>,
    pub dependencies: Dependencies,
    pub uses_view_id: bool,
    pub group_shared_bytes: u32,
    /// Of a ray, mesh or amplification shader.
    pub payload_size: u32,
    pub attribute_size: u32,
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        program: &'a Program,
        layout: &'a Layout,
        index: usize,
        module: &Module,
        functions: &[Function],
        bodies: &[Body],
    ) -> Self {
        let with_role = |role| functions.iter().zip(bodies).find(|(f, _)| f.role == role);
        let (main, body) = with_role(Role::EntryPoint(index)).expect("each entry point is lowered");
        let patch = with_role(Role::PatchConstants(index));
        let both = || [(main, body)].into_iter().chain(patch);

        let laid_out = &layout.entry_points[index];
        let signature = |part, ids| {
            let used = |id| both().fold(0, |mask, (f, _)| mask | f.usage.columns(part, id));
            Signature::new(layout, ids, used)
        };
        let inputs = signature(Part::Inputs, &laid_out.inputs);
        let outputs = signature(Part::Outputs, &laid_out.outputs);
        let shared = signature(Part::Shared, &laid_out.shared);
        let parameter_size = |at: usize| main.prototype.parameters.get(at).map(|p| p.size);
        let dispatched = body.in_order().find_map(|(_, instruction)| {
            let payload = instruction
                .operands
                .last()
                .filter(|_| instruction.dx_op() == Some(DxOp::DispatchMesh))?;
            Some(module.size_of(module.types.inner(module.type_of(body, *payload))))
        });
        Self {
            declared: &program.entry_points[index],
            layout: laid_out,
            id: main.prototype.id,
            patch_function: patch.map(|(function, _)| function.prototype.id),
            dependencies: Dependencies::new(
                module,
                both().map(|(_, body)| body),
                [&inputs, &outputs, &shared],
            ),
            inputs,
            outputs,
            shared,
            uses_view_id: both()
                .any(|(function, _)| function.usage.operations.contains(&DxOp::ViewID)),
            group_shared_bytes: group_shared_bytes(module, body),
            payload_size: parameter_size(0).or(dispatched).unwrap_or(laid_out.payload_size),
            attribute_size: parameter_size(1).unwrap_or(0),
        }
    }

    pub(super) fn check(&self, program: &Program, diagnostics: &mut Diagnostics) {
        let written = if self.stage == Stage::Hull { &self.shared } else { &self.outputs };
        written.check_written(diagnostics);
        let default_limit = if self.stage == Stage::Mesh { 28 << 10 } else { 32 << 10 };
        let (used, limit) =
            (self.group_shared_bytes, self.group_shared_limit.unwrap_or(default_limit));
        if used > limit {
            let message = format!(
                "the shader uses {used} bytes of 'groupshared' memory; the limit is {limit}"
            );
            diagnostics.error(program.functions[self.function].span, message);
        }
    }

    pub fn stream_count(&self) -> u8 {
        if self.stage == Stage::Geometry { 4 } else { 1 }
    }

    pub fn stream_mask(&self) -> u32 {
        (1 << self.layout.streams.len()) - 1
    }

    pub fn stream_topology(&self) -> u32 {
        self.layout.streams.first().map_or(0, |topology| match topology {
            Topology::Point => 1,
            Topology::Line => 3,
            Topology::Triangle => 5,
        })
    }

    pub fn input_primitive(&self) -> u32 {
        self.layout.input_primitive.map_or(0, |primitive| match primitive {
            Primitive::LineAdjacency => 6,
            Primitive::TriangleAdjacency => 7,
            Primitive::Patch(points) => 7 + points,
            _ => primitive.vertices(),
        })
    }

    /// The control points that it is given, and that it makes.
    pub fn control_points(&self) -> [u32; 2] {
        // A hull shader that takes no patch is still given one.
        let given = self
            .layout
            .input_primitive
            .map_or((self.stage == Stage::Hull).into(), Primitive::vertices);
        [given, self.attributes.output_control_points.unwrap_or(0)]
    }

    pub fn domain(&self) -> u32 {
        self.attributes.domain.map_or(0, |domain| match domain {
            TessDomain::Isoline => 1,
            TessDomain::Triangle => 2,
            TessDomain::Quad | TessDomain::Quad2D => 3,
        })
    }

    /// Of a hull or mesh shader. Only the first has points, and they come first.
    pub fn output_topology(&self) -> u32 {
        let first = u32::from(self.stage == Stage::Hull);
        self.attributes.output_topology.map_or(0, |topology| first + topology as u32)
    }
}

impl std::ops::Deref for Entry<'_> {
    type Target = EntryPoint;

    fn deref(&self) -> &EntryPoint {
        self.declared
    }
}

fn group_shared_bytes(module: &Module, body: &Body) -> u32 {
    let globals = module.globals.values().zip(module.globals_used_by([body]));
    let bytes = globals.map(|(global, used)| match module.types[global.pointer] {
        Type::Pointer(ty, AddressSpace::GroupShared) if used => module.size_of(ty),
        _ => 0,
    });
    bytes.fold(0, u32::saturating_add)
}
