//! The system-value semantics: their names, where each may appear, and the types that it takes.

use super::SystemValue::{self, *};
use crate::options::ShaderModel;
use crate::program::Scalar;

const NAMES: [(SystemValue, &str); 32] = [
    (VertexId, "SV_VertexID"),
    (InstanceId, "SV_InstanceID"),
    (Position, "SV_Position"),
    (RenderTargetArrayIndex, "SV_RenderTargetArrayIndex"),
    (ViewportArrayIndex, "SV_ViewportArrayIndex"),
    (ClipDistance, "SV_ClipDistance"),
    (CullDistance, "SV_CullDistance"),
    (OutputControlPointId, "SV_OutputControlPointID"),
    (DomainLocation, "SV_DomainLocation"),
    (PrimitiveId, "SV_PrimitiveID"),
    (GsInstanceId, "SV_GSInstanceID"),
    (SampleIndex, "SV_SampleIndex"),
    (IsFrontFace, "SV_IsFrontFace"),
    (Coverage, "SV_Coverage"),
    (InnerCoverage, "SV_InnerCoverage"),
    (Target, "SV_Target"),
    (Depth, "SV_Depth"),
    (DepthLessEqual, "SV_DepthLessEqual"),
    (DepthGreaterEqual, "SV_DepthGreaterEqual"),
    (StencilRef, "SV_StencilRef"),
    (DispatchThreadId, "SV_DispatchThreadID"),
    (GroupId, "SV_GroupID"),
    (GroupIndex, "SV_GroupIndex"),
    (GroupThreadId, "SV_GroupThreadID"),
    (TessFactor, "SV_TessFactor"),
    (InsideTessFactor, "SV_InsideTessFactor"),
    (ViewId, "SV_ViewID"),
    (Barycentrics, "SV_Barycentrics"),
    (ShadingRate, "SV_ShadingRate"),
    (CullPrimitive, "SV_CullPrimitive"),
    (StartVertexLocation, "SV_StartVertexLocation"),
    (StartInstanceLocation, "SV_StartInstanceLocation"),
];

impl SystemValue {
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(value, _)| value)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The system value whose name is nearest to a misspelt one.
    pub(super) fn nearest(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let distance = |known: &str| strsim::damerau_levenshtein(&known.to_lowercase(), &name);
        let &(value, known) = NAMES.iter().min_by_key(|(_, known)| distance(known))?;
        (distance(known) <= 3).then_some(value)
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Depth | DepthLessEqual | DepthGreaterEqual)
    }

    pub(super) fn first_shader_model(self) -> ShaderModel {
        ShaderModel(match self {
            ViewId | Barycentrics => 1,
            ShadingRate => 4,
            StartVertexLocation | StartInstanceLocation => 8,
            _ => 0,
        })
    }

    pub(super) fn highest_index(self) -> u32 {
        match self {
            ClipDistance | CullDistance => u32::MAX,
            Target => 7,
            TessFactor => 3,
            Barycentrics | InsideTessFactor => 1,
            _ => 0,
        }
    }

    /// What its type must be, if a row of `columns` of `scalar` will not do.
    pub(super) fn type_requirement(self, scalar: Scalar, columns: u8) -> Option<&'static str> {
        let is_float = scalar.is_float() && scalar.size() <= 4;
        let is_int = scalar.is_int() && scalar.size() <= 4;
        let is_uint = is_int && !scalar.is_signed_int() || scalar == Scalar::Bool;
        let (fits, requirement) = match self {
            Position => (is_float && columns == 4, "'float4'"),
            Barycentrics => (is_float && columns == 3, "'float3'"),
            Depth | DepthLessEqual | DepthGreaterEqual => (is_float && columns == 1, "'float'"),
            ClipDistance | CullDistance | TessFactor | InsideTessFactor | DomainLocation => {
                (is_float, "made of 'float'")
            }
            Target => (scalar.size() <= 4, "made of 16- or 32-bit components"),
            IsFrontFace | CullPrimitive => ((is_int || is_uint) && columns == 1, "'bool'"),
            DispatchThreadId | GroupId | GroupThreadId => {
                (is_int && columns <= 3, "'uint', 'uint2' or 'uint3'")
            }
            GroupIndex | ViewId | StartVertexLocation | StartInstanceLocation => {
                (is_int && columns == 1, "'uint' or 'int'")
            }
            _ => (is_uint && columns == 1, "'uint'"),
        };
        (!fits).then_some(requirement)
    }
}
