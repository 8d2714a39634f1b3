//! Sets of pipeline stages.

use hlslc_frontend::options::Stage::{self, *};

/// A bit for each stage, at DXIL's number for it. `Library` stands for any exported function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(pub u32);

impl Stages {
    pub const ANY: Self = Self(0xffff);
    pub const BEFORE_NODES: Self = Self(0x7fff);
    pub const PIXEL: Self = Self::of(&[Pixel]);
    pub const VERTEX: Self = Self::of(&[Vertex]);
    pub const GEOMETRY: Self = Self::of(&[Geometry]);
    pub const HULL: Self = Self::of(&[Hull]);
    pub const DOMAIN: Self = Self::of(&[Domain]);
    pub const MESH: Self = Self::of(&[Mesh]);
    pub const AMPLIFICATION: Self = Self::of(&[Amplification]);
    pub const NODE: Self = Self::of(&[Node]);
    pub const REORDERERS: Self = Self::of(&[Library, RayGeneration]);
    pub const ANY_HIT: Self = Self::of(&[AnyHit]);
    pub const TESSELLATION: Self = Self::of(&[Hull, Domain]);
    pub const PRIMITIVE: Self = Self::TESSELLATION.with(&[Geometry]);
    pub const RASTER: Self = Self::PRIMITIVE.with(&[Vertex, Pixel, Mesh]);
    pub const GROUP: Self = Self::of(&[Compute, Mesh, Amplification, Node]);
    pub const QUADS: Self = Self::GROUP.with(&[Library, Pixel]);
    pub const FEEDBACK: Self = Self::of(&[Library, Pixel]);
    pub const INTERSECTION: Self = Self::of(&[Library, Intersection]);
    pub const HIT: Self = Self::INTERSECTION.with(&[AnyHit, ClosestHit]);
    pub const RAY: Self = Self::HIT.with(&[Miss]);
    pub const DISPATCH: Self = Self::RAY.with(&[RayGeneration, Callable]);
    pub const TRACERS: Self = Self::of(&[Library, RayGeneration, ClosestHit, Miss]);
    pub const CALLERS: Self = Self::TRACERS.with(&[Callable]);

    pub const fn of(stages: &[Stage]) -> Self {
        Self(0).with(stages)
    }

    pub const fn with(self, stages: &[Stage]) -> Self {
        match stages {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).with(rest),
        }
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u32 & 1 != 0
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
