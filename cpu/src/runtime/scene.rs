//! What a ray query searches: instances of models, each with a bounding volume hierarchy.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glam::{Affine3A, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;

/// The area of a box any larger would overflow.
const MAX_COORDINATE: f32 = 1e18;

/// Triangles or boxes, as one geometry of a [`Model`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Geometry {
    primitives: Vec<Shape>,
    is_opaque: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Triangle([Vec3A; 3]),
    Box(Aabb),
}

impl Geometry {
    /// Opaque triangles, each as its three corners.
    pub fn triangles(triangles: &[[[f32; 3]; 3]]) -> Self {
        let shapes = triangles.iter().map(|corners| Shape::Triangle(corners.map(Vec3A::from)));
        Self { primitives: shapes.collect(), is_opaque: true }
    }

    /// Opaque procedural primitives, each as the least and the greatest corner of its box.
    pub fn boxes(boxes: &[[[f32; 3]; 2]]) -> Self {
        let shapes =
            boxes.iter().map(|&[least, most]| Shape::Box(Aabb::new(least.into(), most.into())));
        Self { primitives: shapes.collect(), is_opaque: true }
    }

    /// Chooses whether a hit counts without the shader's say.
    pub fn opaque(self, is_opaque: bool) -> Self {
        Self { is_opaque, ..self }
    }
}

/// A bottom-level acceleration structure. Its clones share it.
#[derive(Clone, Debug)]
pub struct Model(pub(super) Arc<Hierarchy<Primitive>>);

#[derive(Clone, Copy)]
pub(super) struct Primitive {
    pub shape: Shape,
    pub geometry: u32,
    pub index: u32,
    pub is_opaque: bool,
}

impl Model {
    /// Builds one. A primitive with a coordinate that is not finite is never hit.
    pub fn new(geometries: &[Geometry]) -> Self {
        let primitives = geometries.iter().zip(0..).flat_map(
            |(&Geometry { ref primitives, is_opaque }, geometry)| {
                primitives.iter().zip(0..).map(move |(&shape, index)| Primitive {
                    shape,
                    geometry,
                    index,
                    is_opaque,
                })
            },
        );
        let corners = |primitive: &Primitive| match primitive.shape {
            Shape::Triangle(corners) => corners,
            Shape::Box(bounds) => [bounds.min, bounds.max, bounds.max],
        };
        Self(Arc::new(Hierarchy::new(primitives, corners)))
    }
}

/// A [`Model`] placed in a [`Scene`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// What it shows.
    pub model: Model,
    /// From the model's space to the world's, row by row.
    pub transform: [[f32; 4]; 3],
    /// What `InstanceID` gives.
    pub id: u32,
    /// A ray sees it only if their masks share a bit.
    pub mask: u8,
    /// What `InstanceContributionToHitGroupIndex` gives.
    pub contribution: u32,
    /// Direct3D's `D3D12_RAYTRACING_INSTANCE_FLAGS`.
    pub flags: u32,
}

impl Instance {
    /// One that is not moved, and that every ray sees.
    pub fn new(model: &Model) -> Self {
        let transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
        Self { model: model.clone(), transform, id: 0, mask: 0xff, contribution: 0, flags: 0 }
    }
}

/// A top-level acceleration structure.
#[derive(Debug)]
pub struct Scene(pub(super) Hierarchy<Placed>);

#[derive(Clone)]
pub(super) struct Placed {
    pub instance: Instance,
    pub index: u32,
    pub to_world: Affine3A,
    pub to_object: Affine3A,
}

impl Scene {
    /// Builds one.
    pub fn new(instances: &[Instance]) -> Self {
        let placed = instances.iter().zip(0..).map(|(instance, index)| {
            let to_world = Affine3A::from_cols_array_2d(
                &[0, 1, 2, 3].map(|column| instance.transform.map(|row| row[column])),
            );
            Placed { instance: instance.clone(), index, to_world, to_object: to_world.inverse() }
        });
        let corners = |placed: &Placed| {
            let bounds = placed
                .instance
                .model
                .0
                .bvh
                .nodes
                .first()
                .map_or(Aabb::INFINITY, |root| *root.aabb());
            [0, 1, 2, 3, 4, 5, 6, 7].map(|corner| {
                let side = |axis: usize| {
                    if corner >> axis & 1 == 0 { bounds.min[axis] } else { bounds.max[axis] }
                };
                placed.to_world.transform_point3a([0, 1, 2].map(side).into())
            })
        };
        Self(Hierarchy::new(placed, corners))
    }
}

pub(super) struct Hierarchy<T> {
    bvh: Bvh2,
    /// In the order of the leaves.
    items: Vec<T>,
}

impl<T> fmt::Debug for Hierarchy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} items", self.items.len())
    }
}

impl<T: Clone> Hierarchy<T> {
    /// Leaves out each item that has a corner which is not finite.
    fn new<const N: usize>(
        items: impl Iterator<Item = T>,
        corners: impl Fn(&T) -> [Vec3A; N],
    ) -> Self {
        let limit = Vec3A::splat(MAX_COORDINATE);
        let items: Vec<_> =
            items.filter(|item| corners(item).iter().all(|corner| corner.is_finite())).collect();
        let bounds: Vec<_> = items
            .iter()
            .map(|item| Aabb::from_points(&corners(item).map(|it| it.clamp(-limit, limit))))
            .collect();
        let bvh = match bounds[..] {
            [] => Bvh2::default(),
            _ => build_bvh2(&bounds, BvhBuildParams::fast_build(), &mut Duration::default()),
        };
        let items =
            bvh.primitive_indices.iter().map(|&index| items[index as usize].clone()).collect();
        Self { bvh, items }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Ray {
    pub origin: Vec3A,
    pub direction: Vec3A,
    reciprocal: Vec3A,
}

impl Ray {
    pub fn new(origin: Vec3A, direction: Vec3A) -> Self {
        Self { origin, direction, reciprocal: direction.recip() }
    }

    /// Where it enters a box, if it is inside anywhere in the range. Rounding never loses a hit.
    #[inline]
    pub fn entry(&self, bounds: &Aabb, [least, most]: [f32; 2]) -> Option<f32> {
        let [a, b] =
            [bounds.min, bounds.max].map(|corner| (corner - self.origin) * self.reciprocal);
        // A ray that runs along a face is between those two planes everywhere.
        let is_along = a.is_nan_mask() | b.is_nan_mask();
        let enters =
            Vec3A::select(is_along, Vec3A::NEG_INFINITY, a.min(b)).max_element().max(least);
        let leaves = Vec3A::select(is_along, Vec3A::INFINITY, a.max(b)).min_element().min(most);
        (enters <= leaves + leaves.abs() * 4.0 * f32::EPSILON).then_some(enters)
    }
}

/// A search of a hierarchy, nearer boxes first, that can stop at any item and go on later.
#[derive(Default)]
pub(super) struct Walk {
    /// Each node that the ray enters, and where.
    pending: Vec<(u32, f32)>,
    leaf: Range<u32>,
}

impl Walk {
    pub fn start<T>(&mut self, hierarchy: &Hierarchy<T>, ray: &Ray, range: [f32; 2]) {
        self.pending.clear();
        self.pending.extend(
            hierarchy
                .bvh
                .nodes
                .first()
                .and_then(|root| ray.entry(root.aabb(), range))
                .map(|entry| (0, entry)),
        );
        self.leaf = 0..0;
    }

    #[inline]
    pub fn next<'a, T>(
        &mut self,
        hierarchy: &'a Hierarchy<T>,
        ray: &Ray,
        range: [f32; 2],
    ) -> Option<&'a T> {
        let nodes = &hierarchy.bvh.nodes;
        loop {
            if let Some(item) = self.leaf.next() {
                return Some(&hierarchy.items[item as usize]);
            }
            let (node, entry) = self.pending.pop()?;
            let node = &nodes[node as usize];
            if entry > range[1] {
                continue;
            }
            if node.is_leaf() {
                self.leaf = node.first_index..node.first_index + node.prim_count;
                continue;
            }
            let entered =
                |child: u32| Some((child, ray.entry(nodes[child as usize].aabb(), range)?));
            match (entered(node.first_index), entered(node.first_index + 1)) {
                (Some(near), Some(far)) if near.1 < far.1 => self.pending.extend([far, near]),
                (first, second) => self.pending.extend(first.into_iter().chain(second)),
            }
        }
    }
}
