//! One thread's `RayQuery`.

use glam::{Affine3A, Vec3A};
use hlslc_frontend::program::{RayQueryMethod, RayValue};

use super::exchange::Lane;
use super::scene::{Placed, Primitive, Ray, Scene, Shape, Walk};

mod ray_flag {
    pub const FORCE_OPAQUE: u32 = 0x1;
    pub const FORCE_NON_OPAQUE: u32 = 0x2;
    pub const ACCEPT_FIRST_HIT: u32 = 0x4;
    pub const CULL_BACK_FACES: u32 = 0x10;
    pub const CULL_FRONT_FACES: u32 = 0x20;
    pub const CULL_OPAQUE: u32 = 0x40;
    pub const CULL_NON_OPAQUE: u32 = 0x80;
    pub const SKIP_TRIANGLES: u32 = 0x100;
    pub const SKIP_BOXES: u32 = 0x200;
}

mod instance_flag {
    pub const NO_CULLING: u32 = 0x1;
    pub const FRONT_IS_ANTICLOCKWISE: u32 = 0x2;
    pub const FORCE_OPAQUE: u32 = 0x4;
    pub const FORCE_NON_OPAQUE: u32 = 0x8;
}

#[derive(Default)]
pub struct Query<'a> {
    /// Absent once the search has ended.
    scene: Option<&'a Scene>,
    flags: u32,
    mask: u32,
    ray: Ray,
    /// Its end is the committed hit's T.
    range: [f32; 2],
    instances: Walk,
    primitives: Walk,
    /// The instance that is being searched, and the ray in its space.
    inside: Option<(&'a Placed, Ray)>,
    candidate: Option<Hit<'a>>,
    committed: Option<Hit<'a>>,
}

#[derive(Clone, Copy)]
struct Hit<'a> {
    placed: &'a Placed,
    primitive: &'a Primitive,
    t: f32,
    barycentrics: [f32; 2],
    is_front_face: bool,
    is_opaque: bool,
}

impl Hit<'_> {
    fn is_box(&self) -> bool {
        matches!(self.primitive.shape, Shape::Box(_))
    }
}

impl<'a> Query<'a> {
    /// Reads the arguments of `TraceRayInline` from the flags on.
    pub fn start(&mut self, scene: Option<&'a Scene>, constant_flags: u32, lane: &mut Lane) {
        (self.flags, self.mask) = (constant_flags | lane.word(), lane.word());
        let (origin, least, direction, most) =
            (lane.floats(), lane.float(), lane.floats(), lane.float());
        (self.ray, self.range) = (Ray::new(origin.into(), direction.into()), [least, most]);
        (self.scene, self.inside, self.candidate, self.committed) = (scene, None, None, None);
        if let Some(scene) = scene {
            self.instances.start(&scene.0, &self.ray, self.range);
        }
    }

    pub fn call(&mut self, method: RayQueryMethod, row: u8, lane: &mut Lane) -> [u32; 3] {
        use RayQueryMethod::*;
        let word = |word: u32| [word; 3];
        match method {
            Proceed => {
                self.candidate = self.next_candidate();
                return word(self.candidate.is_some().into());
            }
            Ray(RayValue::Flags) => return word(self.flags),
            Ray(RayValue::TMin) => return word(self.range[0].to_bits()),
            Ray(RayValue::WorldRayOrigin) => return bits(self.ray.origin),
            Ray(_) => return bits(self.ray.direction),
            Committed(RayValue::T) => return word(self.range[1].to_bits()),
            Committed(RayValue::Status) => {
                return word(self.committed.map_or(0, |hit| 1 + u32::from(hit.is_box())));
            }
            Committed(value) => {
                return self.committed.map_or([0; 3], |hit| self.describe(&hit, value, row));
            }
            Candidate(value) => {
                return self.candidate.map_or([0; 3], |hit| self.describe(&hit, value, row));
            }
            Abort | TraceRayInline => self.scene = None,
            CommitNonOpaqueTriangleHit => self
                .candidate
                .into_iter()
                .filter(|hit| !hit.is_box())
                .for_each(|hit| self.commit(hit)),
            CommitProceduralPrimitiveHit => {
                let t = lane.float();
                if let Some(hit) = self
                    .candidate
                    .filter(|hit| hit.is_box() && (self.range[0]..=self.range[1]).contains(&t))
                {
                    self.commit(Hit { t, ..hit });
                }
            }
        }
        [0; 3]
    }

    fn describe(&self, hit: &Hit, value: RayValue, row: u8) -> [u32; 3] {
        let Placed { instance, index, to_world, to_object } = hit.placed;
        let column = |it: &Affine3A| bits(it.to_cols_array_2d()[usize::from(row)].into());
        let word = match value {
            RayValue::ObjectRayOrigin => return bits(to_object.transform_point3a(self.ray.origin)),
            RayValue::ObjectRayDirection => {
                return bits(to_object.transform_vector3a(self.ray.direction));
            }
            RayValue::ObjectToWorld => return column(to_world),
            RayValue::WorldToObject => return column(to_object),
            RayValue::TriangleBarycentrics => {
                return bits(Vec3A::new(hit.barycentrics[0], hit.barycentrics[1], 0.0));
            }
            RayValue::T => hit.t.to_bits(),
            RayValue::PrimitiveIndex => hit.primitive.index,
            RayValue::GeometryIndex => hit.primitive.geometry,
            RayValue::InstanceId => instance.id,
            RayValue::InstanceIndex => *index,
            RayValue::InstanceContribution => instance.contribution,
            RayValue::TriangleFrontFace => hit.is_front_face.into(),
            RayValue::ProceduralPrimitiveNonOpaque => (!hit.is_opaque).into(),
            RayValue::Status => hit.is_box().into(),
            _ => unreachable!("a hit has no {value:?}"),
        };
        [word; 3]
    }

    fn commit(&mut self, hit: Hit<'a>) {
        (self.committed, self.range[1]) = (Some(hit), hit.t);
        if self.flags & ray_flag::ACCEPT_FIRST_HIT != 0 {
            self.scene = None;
        }
    }

    /// Commits opaque triangles, until it meets something that the shader must judge.
    fn next_candidate(&mut self) -> Option<Hit<'a>> {
        loop {
            let scene = self.scene?;
            let Some((placed, ray)) = self.inside else {
                let placed = self.instances.next(&scene.0, &self.ray, self.range)?;
                if u32::from(placed.instance.mask) & self.mask != 0 {
                    let to_object = &placed.to_object;
                    let ray = Ray::new(
                        to_object.transform_point3a(self.ray.origin),
                        to_object.transform_vector3a(self.ray.direction),
                    );
                    self.primitives.start(&placed.instance.model.0, &ray, self.range);
                    self.inside = Some((placed, ray));
                }
                continue;
            };
            let Some(primitive) = self.primitives.next(&placed.instance.model.0, &ray, self.range)
            else {
                self.inside = None;
                continue;
            };
            match self.test(placed, primitive, &ray) {
                Some(hit) if hit.is_opaque && !hit.is_box() => self.commit(hit),
                Some(hit) => return Some(hit),
                None => {}
            }
        }
    }

    fn test(&self, placed: &'a Placed, primitive: &'a Primitive, ray: &Ray) -> Option<Hit<'a>> {
        let (ray_has, instance_has) =
            (|flag| self.flags & flag != 0, |flag| placed.instance.flags & flag != 0);
        let is_opaque = if ray_has(ray_flag::FORCE_OPAQUE | ray_flag::FORCE_NON_OPAQUE) {
            ray_has(ray_flag::FORCE_OPAQUE)
        } else if instance_has(instance_flag::FORCE_OPAQUE | instance_flag::FORCE_NON_OPAQUE) {
            instance_has(instance_flag::FORCE_OPAQUE)
        } else {
            primitive.is_opaque
        };
        if ray_has(if is_opaque { ray_flag::CULL_OPAQUE } else { ray_flag::CULL_NON_OPAQUE }) {
            return None;
        }
        let hit = Hit {
            placed,
            primitive,
            t: 0.0,
            barycentrics: [0.0; 2],
            is_front_face: false,
            is_opaque,
        };
        match primitive.shape {
            Shape::Box(bounds) if !ray_has(ray_flag::SKIP_BOXES) => {
                ray.entry(&bounds, self.range).map(|t| Hit { t, ..hit })
            }
            Shape::Triangle(corners) if !ray_has(ray_flag::SKIP_TRIANGLES) => {
                let (t, barycentrics, is_clockwise) = intersect(ray, corners)?;
                let is_front_face =
                    is_clockwise != instance_has(instance_flag::FRONT_IS_ANTICLOCKWISE);
                let culling = if is_front_face {
                    ray_flag::CULL_FRONT_FACES
                } else {
                    ray_flag::CULL_BACK_FACES
                };
                let is_culled = ray_has(culling) && !instance_has(instance_flag::NO_CULLING);
                (!is_culled && self.range[0] < t && t < self.range[1]).then_some(Hit {
                    t,
                    barycentrics,
                    is_front_face,
                    ..hit
                })
            }
            _ => None,
        }
    }
}

fn bits(vector: Vec3A) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}

/// Gives T, the barycentrics, and whether the ray sees the corners go clockwise.
///
/// Two triangles get exactly opposite volumes for the edge that they share, so no ray slips between.
#[inline]
fn intersect(ray: &Ray, corners: [Vec3A; 3]) -> Option<(f32, [f32; 2], bool)> {
    let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin);
    let [u, v, w] = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(direction));
    let total = u + v + w;
    let is_inside =
        (u >= 0.0 && v >= 0.0 && w >= 0.0 || u <= 0.0 && v <= 0.0 && w <= 0.0) && total != 0.0;
    is_inside.then(|| {
        ((a.dot(b.cross(c)) / total) as f32, [(v / total) as f32, (w / total) as f32], total < 0.0)
    })
}
