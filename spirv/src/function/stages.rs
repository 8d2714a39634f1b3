//! What geometry, tessellation, mesh and amplification shaders add.

use hlslc_codegen::view::{Kind, Op as ViewOp, Scalar, StageOp, Terminator, Value};
use hlslc_frontend::layout::Primitive;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{OutputTopology, Partitioning, TessDomain, Topology};
use spirv::{
    BuiltIn, Capability, ExecutionMode, MemorySemantics, Op, Scope, SelectionControl, StorageClass,
    Word,
};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{Ty, Val};

/// The operands of `OpEmitMeshTasksEXT`, which ends the invocation, whereas `DispatchMesh` returns.
pub(super) struct Dispatch {
    counts: Counts,
    payload: Word,
}

enum Counts {
    Values(Words),
    /// The variable that holds them, if the function may return from another block.
    Variable(Word),
}

const COUNTS: Ty = Ty::new(Scalar::I32, 3);

impl Writer<'_, '_> {
    pub(super) fn stage_operation(
        &mut self,
        op: StageOp,
        operands: &[Value],
        ty: Ty,
    ) -> Option<Val> {
        match op {
            StageOp::SetMeshOutputCounts | StageOp::StoreIndices | StageOp::DispatchMesh(_)
                if self.m.uses_nvidia_meshes() =>
            {
                self.nvidia_mesh_operation(op, operands);
            }
            StageOp::EmitVertex(stream) => {
                self.on_stream([Op::EmitVertex, Op::EmitStreamVertex], stream)
            }
            StageOp::EndPrimitive(stream) => {
                self.on_stream([Op::EndPrimitive, Op::EndStreamPrimitive], stream)
            }
            StageOp::SetMeshOutputCounts => {
                let counts = self.ids_as(operands, Ty::UINT);
                self.effect(Op::SetMeshOutputsEXT, &counts);
            }
            StageOp::StoreIndices => self.store_indices(operands[0], operands[1]),
            StageOp::DispatchMesh(payload) => {
                let payload = self.record(payload).id;
                self.prepare_dispatch(operands, payload);
            }
            StageOp::Node(_) | StageOp::HitObject { .. } => {
                unreachable!("only Direct3D has nodes and hit objects")
            }
            StageOp::CallImport { .. } => {
                return Some(
                    self.unsupported("calling a function that has no definition", Ty::UINT),
                );
            }
            _ => return self.ray_operation(op, operands, ty),
        }
        None
    }

    pub(super) fn geometry_modes(&mut self) {
        use ExecutionMode::*;
        let attributes = self.entry.attributes;
        self.m.require(Capability::Geometry);
        self.mode(OutputVertices, &[attributes.max_vertex_count.unwrap_or(1)]);
        self.mode(Invocations, &[attributes.instances.unwrap_or(1)]);
        match self.signatures.input_primitive {
            Some(Primitive::Point) | None => self.mode(InputPoints, &[]),
            Some(Primitive::Line) => self.mode(InputLines, &[]),
            Some(Primitive::Triangle) => self.mode(Triangles, &[]),
            Some(Primitive::LineAdjacency) => self.mode(InputLinesAdjacency, &[]),
            Some(Primitive::TriangleAdjacency) => self.mode(InputTrianglesAdjacency, &[]),
            Some(Primitive::Patch(_)) => self.m.unsupported("a patch as a geometry shader's input"),
        }
        match self.signatures.streams.first() {
            Some(Topology::Point) | None => self.mode(OutputPoints, &[]),
            Some(Topology::Line) => self.mode(OutputLineStrip, &[]),
            Some(Topology::Triangle) => self.mode(OutputTriangleStrip, &[]),
        }
    }

    fn on_stream(&mut self, [only, numbered]: [Op; 2], stream: u8) {
        if self.signatures.streams.len() < 2 {
            return self.effect(only, &[]);
        }
        self.m.require(Capability::GeometryStreams);
        let stream = self.m.out.uint(stream.into());
        self.effect(numbered, &[stream]);
    }

    pub(super) fn tessellation_modes(&mut self) {
        use ExecutionMode::*;
        let attributes = self.entry.attributes;
        self.m.require(Capability::Tessellation);
        match attributes.domain {
            Some(TessDomain::Isoline) => self.mode(Isolines, &[]),
            Some(TessDomain::Triangle) => self.mode(Triangles, &[]),
            Some(TessDomain::Quad | TessDomain::Quad2D) => self.mode(Quads, &[]),
            None => {}
        }
        if self.entry.stage == Stage::Domain {
            return;
        }
        match attributes.partitioning {
            Some(Partitioning::FractionalOdd) => self.mode(SpacingFractionalOdd, &[]),
            Some(Partitioning::FractionalEven) => self.mode(SpacingFractionalEven, &[]),
            Some(Partitioning::Pow2) => self.m.unsupported("'pow2' partitioning"),
            Some(Partitioning::Integer) => self.mode(SpacingEqual, &[]),
            None => {}
        }
        match attributes.output_topology {
            Some(OutputTopology::Point) => self.mode(PointMode, &[]),
            Some(OutputTopology::Triangle) => self.mode(VertexOrderCw, &[]),
            Some(OutputTopology::TriangleAnticlockwise) => self.mode(VertexOrderCcw, &[]),
            _ => {}
        }
        self.mode(OutputVertices, &[self.output_control_points()]);
    }

    /// One invocation must run for the patch constants, even if there are no control points.
    pub(super) fn output_control_points(&self) -> u32 {
        self.entry.attributes.output_control_points.unwrap_or(1).max(1)
    }

    /// A function in which each invocation computes its control point, and then the first computes
    /// the patch constants from them all.
    pub(super) fn hull_phases(&mut self, control_point: Word, patch_constants: Word) -> Word {
        let void = self.m.out.ty(Op::TypeVoid, &[]);
        let [start, first, end] = [(); 3].map(|()| self.m.out.id());
        self.raw_op(Op::FunctionCall, void, &[control_point]);
        let (scope, semantics) = match self.m.input.vulkan.vulkan_memory_model {
            true => (
                Scope::Workgroup,
                MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::OUTPUT_MEMORY,
            ),
            false => (Scope::Invocation, MemorySemantics::RELAXED),
        };
        let barrier = [Scope::Workgroup as Word, scope as Word, semantics.bits()]
            .map(|it| self.m.out.uint(it));
        self.effect(Op::ControlBarrier, &barrier);
        let operands = [self.load_built_in(BuiltIn::InvocationId).id, self.m.out.uint(0)];
        let is_first = self.op(Op::IEqual, Ty::BOOL, &operands);
        self.effect(Op::SelectionMerge, &[end, SelectionControl::NONE.bits()]);
        self.effect(Op::BranchConditional, &[is_first.id, first, end]);
        self.effect(Op::Label, &[first]);
        self.raw_op(Op::FunctionCall, void, &[patch_constants]);
        self.effect(Op::Branch, &[end]);
        self.effect(Op::Label, &[end]);
        self.effect(Op::Return, &[]);
        let id = self.m.out.id();
        self.finish_function(id, start)
    }

    pub(super) fn mesh_modes(&mut self) {
        use ExecutionMode::*;
        match self.entry.attributes.output_topology {
            Some(OutputTopology::Point) => self.mode(OutputPoints, &[]),
            Some(OutputTopology::Line) => self.mode(OutputLinesEXT, &[]),
            _ => self.mode(OutputTrianglesEXT, &[]),
        }
        self.mode(OutputVertices, &[self.signatures.output_vertices.max(1)]);
        self.mode(OutputPrimitivesEXT, &[self.signatures.output_primitives.max(1)]);
    }

    fn store_indices(&mut self, primitive: Value, indices: Value) {
        let indices = self.get_converted(indices, Ty::UINT);
        let built_in = match indices.ty.components() {
            1 => BuiltIn::PrimitivePointIndicesEXT,
            2 => BuiltIn::PrimitiveLineIndicesEXT,
            _ => BuiltIn::PrimitiveTriangleIndicesEXT,
        };
        let (class, count) = (StorageClass::Output, self.signatures.output_primitives);
        let variable = self.declare_built_in(built_in, class, indices.ty, &[count]);
        let (pointee, primitive) = (self.m.type_id(indices.ty), self.get(primitive).id);
        let pointer = self.chain(variable.id, class, pointee, &[primitive]);
        self.effect(Op::Store, &[pointer, indices.id]);
    }

    fn prepare_dispatch(&mut self, operands: &[Value], payload: Word) {
        let counts = self.ids_as(operands, Ty::UINT);
        let dispatches = |&value: &Value| {
            matches!(
                self.function[value].kind,
                Kind::Op(ViewOp::Stage(StageOp::DispatchMesh(_)), _)
            )
        };
        let is_always_last = self.function.blocks.values().all(|block| {
            matches!(block.terminator, Terminator::Return)
                == block.instructions.iter().any(dispatches)
        });
        let counts = if is_always_last {
            Counts::Values(counts)
        } else {
            let (variable, counts) = (self.counts_variable(), self.construct(COUNTS, &counts));
            self.effect(Op::Store, &[variable, counts.id]);
            Counts::Variable(variable)
        };
        self.dispatch = Some(Dispatch { counts, payload });
    }

    fn counts_variable(&mut self) -> Word {
        if let Some(Dispatch { counts: Counts::Variable(known), .. }) = self.dispatch {
            return known;
        }
        let (ty, none) = (self.m.type_id(COUNTS), self.m.splat(COUNTS, 0.0));
        self.declare("", StorageClass::Function, ty, Some(none))
    }

    /// Takes the place of a return.
    pub(super) fn dispatch_mesh(&mut self) {
        let operands = match &self.dispatch {
            None => Words::from_elem(self.m.out.uint(0), 3),
            Some(Dispatch { counts: Counts::Values(counts), payload }) => {
                concat(counts, &[*payload])
            }
            &Some(Dispatch { counts: Counts::Variable(variable), payload }) => {
                let counts = self.op(Op::Load, COUNTS, &[variable]);
                concat(&[0, 1, 2].map(|index| self.extract(counts, index).id), &[payload])
            }
        };
        self.effect(Op::EmitMeshTasksEXT, &operands);
    }
}
