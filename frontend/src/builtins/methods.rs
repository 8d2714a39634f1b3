//! The methods of the built-in objects. Those of textures follow from the texture's shape.

use super::signature::Signature;
use super::{Operation, Overload};
use crate::program::{
    Access, Atomic, HitObjectOp, Intrinsic, Launch, Method, NodeKind, NodeMethod, NodeObject,
    Object, RayQueryMethod, RayValue, ResourceKind, ResourceType, SampleLevel, TextureShape,
};

/// Collects the rows that `keep` wants, so that no other signature is ever parsed.
struct Table<'f> {
    keep: &'f mut dyn FnMut(&[&str]) -> bool,
    overloads: Vec<Overload>,
}

impl Table<'_> {
    /// Adds a method whose name is the concatenation of `name`.
    fn add(&mut self, name: &[&str], signature: impl std::fmt::Display, method: Method, model: u8) {
        self.add_operation(name, signature, Operation::Intrinsic(Intrinsic::Method(method)), model);
    }

    fn add_operation(
        &mut self,
        name: &[&str],
        signature: impl std::fmt::Display,
        operation: Operation,
        model: u8,
    ) {
        if (self.keep)(name) {
            self.overloads.push(Overload {
                signature: Signature::parse(&signature.to_string()),
                operation,
                model,
            });
        }
    }
}

pub fn method(object: Object, name: &str) -> Vec<Overload> {
    let spells =
        |parts: &[&str]| parts.iter().try_fold(name, |rest, it| rest.strip_prefix(it)) == Some("");
    collect(object, &mut { spells })
}

pub fn method_names(object: Object) -> Vec<String> {
    let mut names = Vec::new();
    collect(object, &mut |parts| {
        names.push(parts.concat());
        false
    });
    names
}

fn collect(object: Object, keep: &mut dyn FnMut(&[&str]) -> bool) -> Vec<Overload> {
    let mut table = Table { keep, overloads: Vec::new() };
    match object {
        Object::Resource(resource) => resource_methods(&mut table, resource),
        Object::Stream(..) => {
            table.add(&["Append"], "void(element)", Method::Append, 0);
            table.add(&["RestartStrip"], "void()", Method::RestartStrip, 0);
        }
        Object::Node(node) => node_methods(&mut table, node),
        Object::HitObject => hit_object(&mut table),
        Object::RayQuery { .. } => ray_query(&mut table),
        _ => {}
    }
    table.overloads
}

const SIZE: Method = Method::GetDimensions { with_level: false };

fn resource_methods(table: &mut Table, resource: ResourceType) {
    let is_writable = resource.access != Access::Read;
    let count_and_stride = "void(out uint, out uint)";
    match resource.kind {
        ResourceKind::Texture(shape) => texture(table, shape, is_writable, true),
        ResourceKind::SampledTexture(shape) => texture(table, shape, false, false),
        ResourceKind::TypedBuffer => {
            table.add(&["GetDimensions"], "void(out uint)", SIZE, 0);
            table.add(&["Load"], "element(int, ?out U)", Method::Load, 0);
        }
        ResourceKind::StructuredBuffer => {
            table.add(&["GetDimensions"], count_and_stride, SIZE, 0);
            table.add(&["Load"], "element(int, ?out U)", Method::Load, 0);
            if is_writable {
                table.add(&["IncrementCounter"], "uint()", Method::IncrementCounter, 0);
                table.add(&["DecrementCounter"], "uint()", Method::DecrementCounter, 0);
            }
        }
        ResourceKind::AppendBuffer => {
            table.add(&["GetDimensions"], count_and_stride, SIZE, 0);
            table.add(&["Append"], "void(element)", Method::Append, 0);
        }
        ResourceKind::ConsumeBuffer => {
            table.add(&["GetDimensions"], count_and_stride, SIZE, 0);
            table.add(&["Consume"], "element()", Method::Consume, 0);
        }
        ResourceKind::ByteAddressBuffer => byte_address_buffer(table, is_writable),
        ResourceKind::FeedbackTexture { array, .. } => feedback_texture(table, array),
        ResourceKind::SubpassInput { multisampled } => {
            let signature = if multisampled { "element(int)" } else { "element()" };
            table.add(&["SubpassLoad"], signature, Method::SubpassLoad, 0);
        }
        _ => {}
    }
}

fn dimensions(table: &mut Table, shape: TextureShape, has_levels: bool) {
    let sizes = ", out uint".repeat((shape.extents() + u8::from(shape.is_multisampled())).into());
    table.add(&["GetDimensions"], format_args!("void({})", &sizes[2..]), SIZE, 0);
    if has_levels {
        let method = Method::GetDimensions { with_level: true };
        table.add(&["GetDimensions"], format_args!("void(uint{sizes}, out uint)"), method, 0);
    }
}

fn texture(table: &mut Table, shape: TextureShape, is_writable: bool, takes_sampler: bool) {
    let is_sampled = !is_writable && !shape.is_multisampled();
    dimensions(table, shape, is_sampled);
    if !shape.is_cube() {
        let position = shape.coordinates() + u8::from(is_sampled);
        let sample = if shape.is_multisampled() { ", int" } else { "" };
        let offset = if is_writable { "".into() } else { format!(", ?int{}", shape.dimensions()) };
        let signature = format_args!("element(int{position}{sample}{offset}, ?out U)");
        table.add(&["Load"], signature, Method::Load, 0);
    }
    if shape.is_multisampled() {
        table.add(&["GetSamplePosition"], "float2(int)", Method::GetSamplePosition, 0);
    }
    if is_sampled {
        sampling(table, shape, takes_sampler);
    }
}

fn sampling(table: &mut Table, shape: TextureShape, takes_sampler: bool) {
    use TextureShape::*;
    let (coordinates, n) = (shape.coordinates(), shape.dimensions());
    let offset = if shape.is_cube() { String::new() } else { format!(", ?int{n}") };
    let gradients = format!(", float{n}, float{n}");
    let sampler = |word| if takes_sampler { word } else { "" };

    for (name, clamped) in [("", true), ("Unclamped", false)] {
        let signature = format_args!("float({}float{n})", sampler("anysampler, "));
        let method = Method::CalculateLevelOfDetail { clamped };
        table.add(&["CalculateLevelOfDetail", name], signature, method, 0);
    }
    for compare in [false, true] {
        let (infix, result, start) = match compare {
            false => ("", "element", format!("{}float{coordinates}", sampler("sampler, "))),
            true if shape == D3 => continue,
            true => {
                ("Cmp", "float", format!("{}float{coordinates}, float", sampler("cmpsampler, ")))
            }
        };
        for (suffix, level, operands, clamp, model_to_compare) in [
            ("", SampleLevel::Implicit, "", ", ?float", 0),
            ("Bias", SampleLevel::Bias, ", float", ", ?float", 8),
            ("Grad", SampleLevel::Gradient, &gradients, ", ?float", 8),
            ("Level", SampleLevel::Explicit, ", float", "", 7),
            ("LevelZero", SampleLevel::Zero, "", "", 0),
        ] {
            if compare || level != SampleLevel::Zero {
                let signature = format_args!("{result}({start}{operands}{offset}{clamp}, ?out U)");
                let model = if compare { model_to_compare } else { 0 };
                table.add(
                    &["Sample", infix, suffix],
                    signature,
                    Method::Sample { level, compare },
                    model,
                );
            }
        }
        if matches!(shape, D1 | D1Array | D3) {
            continue;
        }
        for (color, channel) in [("", 0), ("Red", 0), ("Green", 1), ("Blue", 2), ("Alpha", 3)] {
            let (name, method) = (["Gather", infix, color], Method::Gather { channel, compare });
            table.add(&name, format_args!("texel4({start}{offset}, ?out U)"), method, 0);
            if !color.is_empty() && !shape.is_cube() {
                let signature = format_args!("texel4({start}, int2, int2, int2, int2, ?out U)");
                table.add(&name, signature, method, 0);
            }
        }
        if !compare && !shape.is_cube() {
            let signature = format_args!("texel4({start}{offset}, ?out U)");
            table.add(&["GatherRaw"], signature, Method::GatherRaw, 7);
        }
    }
}

fn feedback_texture(table: &mut Table, array: bool) {
    let shape = if array { TextureShape::D2Array } else { TextureShape::D2 };
    dimensions(table, shape, false);
    for (suffix, level, operands) in [
        ("", SampleLevel::Implicit, "?float"),
        ("Bias", SampleLevel::Bias, "float, ?float"),
        ("Grad", SampleLevel::Gradient, "float2, float2, ?float"),
        ("Level", SampleLevel::Explicit, "float"),
    ] {
        let signature =
            format_args!("void(texture, sampler, float{}, {operands})", shape.coordinates());
        table.add(
            &["WriteSamplerFeedback", suffix],
            signature,
            Method::WriteSamplerFeedback(level),
            5,
        );
    }
}

fn byte_address_buffer(table: &mut Table, is_writable: bool) {
    table.add(&["GetDimensions"], "void(out uint)", SIZE, 0);
    for (suffix, ty) in [("", "T"), ("2", "uint2"), ("3", "uint3"), ("4", "uint4")] {
        table.add(&["Load", suffix], format_args!("{ty}(uint, ?out U)"), Method::Load, 0);
        if is_writable {
            table.add(&["Store", suffix], format_args!("void(uint, {ty})"), Method::Store, 0);
        }
    }
    if !is_writable {
        return;
    }
    for (width, plain, ordered, model) in [("", "uint", "J", 0), ("64", "uint64_t", "L", 6)] {
        for (name, atomic, ty) in [
            ("Add", Atomic::Add, plain),
            ("And", Atomic::And, plain),
            ("Or", Atomic::Or, plain),
            ("Xor", Atomic::Xor, plain),
            ("Min", Atomic::Min, ordered),
            ("Max", Atomic::Max, ordered),
        ] {
            let signature = format_args!("void(uint, {ty}, ?out {plain})");
            table.add(&["Interlocked", name, width], signature, Method::Atomic(atomic), model);
        }
    }
    for (suffix, compared, ty, model) in
        [("", "", "uint", 0), ("64", "64", "uint64_t", 6), ("Float", "FloatBitwise", "float", 0)]
    {
        let (exchange, compare) =
            (Method::Atomic(Atomic::Exchange), Method::Atomic(Atomic::CompareExchange));
        let signature = format_args!("void(uint, {ty}, out {ty})");
        table.add(&["InterlockedExchange", suffix], signature, exchange, model);
        let signature = format_args!("void(uint, {ty}, {ty}, out {ty})");
        table.add(&["InterlockedCompareExchange", compared], signature, compare, model);
        let signature = format_args!("void(uint, {ty}, {ty})");
        table.add(&["InterlockedCompareStore", compared], signature, compare, model);
    }
}

fn ray_query(table: &mut Table) {
    use RayQueryMethod::*;
    use RayValue::*;
    for (name, signature, method) in [
        ("TraceRayInline", "void(scene, uint, uint, RayDesc)", TraceRayInline),
        ("Proceed", "bool()", Proceed),
        ("Abort", "void()", Abort),
        ("CommitNonOpaqueTriangleHit", "void()", CommitNonOpaqueTriangleHit),
        ("CommitProceduralPrimitiveHit", "void(float)", CommitProceduralPrimitiveHit),
        ("RayFlags", "uint()", Ray(Flags)),
        ("RayTMin", "float()", Ray(TMin)),
        ("WorldRayOrigin", "float3()", Ray(WorldRayOrigin)),
        ("WorldRayDirection", "float3()", Ray(WorldRayDirection)),
        ("CandidateType", "uint()", Candidate(Status)),
        ("CommittedStatus", "uint()", Committed(Status)),
        ("CandidateTriangleRayT", "float()", Candidate(T)),
        ("CommittedRayT", "float()", Committed(T)),
        (
            "CandidateProceduralPrimitiveNonOpaque",
            "bool()",
            Candidate(ProceduralPrimitiveNonOpaque),
        ),
    ] {
        table.add(&[name], signature, Method::RayQuery(method), 5);
    }
    for (name, signature, value) in [
        ("ObjectToWorld3x4", "float3x4()", ObjectToWorld),
        ("ObjectToWorld4x3", "float4x3()", ObjectToWorld),
        ("WorldToObject3x4", "float3x4()", WorldToObject),
        ("WorldToObject4x3", "float4x3()", WorldToObject),
        ("TriangleFrontFace", "bool()", TriangleFrontFace),
        ("TriangleBarycentrics", "float2()", TriangleBarycentrics),
        ("InstanceIndex", "uint()", InstanceIndex),
        ("InstanceID", "uint()", InstanceId),
        ("GeometryIndex", "uint()", GeometryIndex),
        ("PrimitiveIndex", "uint()", PrimitiveIndex),
        ("ObjectRayOrigin", "float3()", ObjectRayOrigin),
        ("ObjectRayDirection", "float3()", ObjectRayDirection),
        ("InstanceContributionToHitGroupIndex", "uint()", InstanceContribution),
    ] {
        table.add(&["Candidate", name], signature, Method::RayQuery(Candidate(value)), 5);
        table.add(&["Committed", name], signature, Method::RayQuery(Committed(value)), 5);
    }
}

fn hit_object(table: &mut Table) {
    use HitObjectOp::*;
    use RayValue::*;
    for (name, signature, op) in [
        ("IsMiss", "bool()", IsMiss),
        ("IsHit", "bool()", IsHit),
        ("IsNop", "bool()", IsNop),
        ("GetRayFlags", "uint()", Get(Flags)),
        ("GetRayTMin", "float()", Get(TMin)),
        ("GetRayTCurrent", "float()", Get(T)),
        ("GetWorldRayOrigin", "float3()", Get(WorldRayOrigin)),
        ("GetWorldRayDirection", "float3()", Get(WorldRayDirection)),
        ("GetObjectRayOrigin", "float3()", Get(ObjectRayOrigin)),
        ("GetObjectRayDirection", "float3()", Get(ObjectRayDirection)),
        ("GetObjectToWorld3x4", "float3x4()", Get(ObjectToWorld)),
        ("GetObjectToWorld4x3", "float4x3()", Get(ObjectToWorld)),
        ("GetWorldToObject3x4", "float3x4()", Get(WorldToObject)),
        ("GetWorldToObject4x3", "float4x3()", Get(WorldToObject)),
        ("GetGeometryIndex", "uint()", Get(GeometryIndex)),
        ("GetInstanceIndex", "uint()", Get(InstanceIndex)),
        ("GetInstanceID", "uint()", Get(InstanceId)),
        ("GetPrimitiveIndex", "uint()", Get(PrimitiveIndex)),
        ("GetHitKind", "uint()", Get(HitKind)),
        ("GetAttributes", "void(out struct)", GetAttributes),
        ("GetShaderTableIndex", "uint()", GetShaderTableIndex),
        ("SetShaderTableIndex", "void(uint)", SetShaderTableIndex),
        ("LoadLocalRootTableConstant", "uint(uint)", LoadLocalRootTableConstant),
    ] {
        table.add_operation(&[name], signature, Operation::Intrinsic(Intrinsic::HitObject(op)), 9);
    }
}

fn node_methods(table: &mut Table, node: NodeObject) {
    let is_list = matches!(
        node.kind,
        NodeKind::Input { launch: Launch::Coalescing, .. } | NodeKind::OutputRecords { .. }
    );
    if node.record.is_some() && !matches!(node.kind, NodeKind::Output | NodeKind::OutputArray) {
        table.add_operation(
            &["Get"],
            if is_list { "element(?uint)" } else { "element()" },
            Operation::Record,
            8,
        );
    }
    let mut add = |name: &[&str], signature: &str, method| {
        table.add(name, signature, Method::Node(method), 8)
    };
    match node.kind {
        NodeKind::Input { launch: Launch::Coalescing, .. } => {
            add(&["Count"], "uint()", NodeMethod::Count)
        }
        NodeKind::Input { launch: Launch::Broadcasting, is_writable: true } => {
            add(&["FinishedCrossGroupSharing"], "bool()", NodeMethod::FinishedCrossGroupSharing)
        }
        NodeKind::OutputRecords { .. } => {
            add(&["OutputComplete"], "void()", NodeMethod::OutputComplete)
        }
        NodeKind::Output => {
            add(&["IsValid"], "bool()", NodeMethod::IsValid);
            for (scope, allocation, per_thread) in
                [("Thread", "threadrecords(uint)", true), ("Group", "grouprecords(uint)", false)]
            {
                match node.record {
                    Some(_) => add(
                        &["Get", scope, "NodeOutputRecords"],
                        allocation,
                        NodeMethod::Allocate { per_thread },
                    ),
                    None => add(
                        &[scope, "IncrementOutputCount"],
                        "void(uint)",
                        NodeMethod::IncrementOutputCount { per_thread },
                    ),
                }
            }
        }
        _ => {}
    }
}
