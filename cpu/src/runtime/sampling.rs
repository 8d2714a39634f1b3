//! Filtering: from coordinates and a level of detail to a weighted sum of texels.

use glam::{Vec2, Vec3, Vec4};
use hlslc_codegen::view::TextureOp;

use super::exchange::Lane;
use super::image::Image;
use super::sampler::{Addressing, Filter, Sampler};
use crate::abi::Sampling;

/// Reads one lane's arguments, from its coordinates on.
pub fn sample(call: &Sampling, image: &Image, sampler: &Sampler, lane: &mut Lane) -> [u32; 4] {
    let (coordinates, level) = (lane.floats::<4>(), lane.float());
    let gradients = call.has_gradients.then(|| [(); 2].map(|()| Vec3::from(lane.floats())));
    let [reference, least_level] = lane.floats();
    let mut offsets = [[0; 3]; 4];
    offsets[..call.offsets].fill_with(|| lane.words().map(|word| word as i32));

    let site = Site::new(image, sampler, coordinates, call.compares.then_some(reference));
    let unclamped =
        gradients.map_or(0.0, |it| site.level_of_detail(it)) + level + sampler.level_bias;
    let [least, most] = sampler.level_range;
    let wanted = unclamped.max(least).min(most).max(least_level);
    let level = wanted.max(0.0).min((image.levels.len() - 1) as f32);
    match call.op {
        TextureOp::LevelOfDetail { clamped } => {
            [if clamped { level } else { unclamped }.to_bits(); 4]
        }
        TextureOp::Gather(channel) if call.offsets == 4 => {
            [0, 1, 2, 3].map(|at| site.gather(offsets[at], channel)[at])
        }
        TextureOp::Gather(channel) => site.gather(offsets[0], channel),
        _ => {
            let filter = if wanted > 0.0 { sampler.minify } else { sampler.magnify };
            let at = |level: u32| site.filter(level, filter, offsets[0]);
            let (lower, fraction) = (level as u32, level - (level as u32) as f32);
            let color = match sampler.mip {
                Filter::Linear if fraction > 0.0 => at(lower).lerp(at(lower + 1), fraction),
                _ => at(lower + u32::from(fraction > 0.5)),
            };
            color.to_array().map(f32::to_bits)
        }
    }
}

/// A point in a texture.
struct Site<'a> {
    image: &'a Image<'a>,
    sampler: &'a Sampler,
    /// From zero to one across the texture, or across a cube's face.
    position: Vec3,
    /// How many of those there are.
    axes: usize,
    /// In an array of cubes, that of the cube's first face.
    layer: u32,
    /// A cube's face, and the direction that points at it.
    face: Option<(Face, Vec3)>,
    reference: Option<f32>,
}

impl<'a> Site<'a> {
    fn new(
        image: &'a Image,
        sampler: &'a Sampler,
        coordinates: [f32; 4],
        reference: Option<f32>,
    ) -> Self {
        let (shape, direction) = (image.shape, Vec3::from_slice(&coordinates));
        let (axes, faces) = if shape.is_cube() { (2, 6) } else { (shape.dimensions().into(), 1) };
        let layer = match shape.is_array() {
            true => {
                let wanted = coordinates[usize::from(shape.dimensions())].round_ties_even() as u32;
                wanted.min(image.levels[0].extent[axes] / faces - 1) * faces
            }
            false => 0,
        };
        let face = shape.is_cube().then(|| (Face::toward(direction), direction));
        let position = face.map_or(direction, |(face, _)| face.project(direction).extend(0.0));
        Self { image, sampler, position, axes, layer, face, reference }
    }

    fn level_of_detail(&self, gradients: [Vec3; 2]) -> f32 {
        let size = Vec3::from(self.image.levels[0].extent.map(|side| side as f32));
        let [x, y] = gradients.map(|gradient| match self.face {
            Some((face, direction)) => face.slope(direction, gradient).extend(0.0) * size,
            None => gradient * size,
        });
        0.5 * x.length_squared().max(y.length_squared()).log2()
    }

    /// The texel at or before a point `shift` texels back, and how far past it that point is.
    #[inline]
    fn locate(&self, level: u32, shift: f32, offset: [i32; 3]) -> ([i32; 3], Vec3) {
        let size = Vec3::from(self.image.levels[level as usize].extent.map(|side| side as f32));
        let texels = self.position * size - shift;
        let texels = Vec3::select(texels.is_nan_mask(), Vec3::ZERO, texels)
            .clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        let truncated = texels.as_ivec3();
        let corner = truncated - glam::IVec3::from(truncated.as_vec3().cmpgt(texels));
        (corner.wrapping_add(offset.into()).into(), texels - corner.as_vec3())
    }

    fn filter(&self, level: u32, filter: Filter, offset: [i32; 3]) -> Vec4 {
        let color = |at| Vec4::from(self.texel(level, at).map(f32::from_bits));
        if filter == Filter::Point {
            return color(self.locate(level, 0.0, offset).0);
        }
        let ([x, y, z], fraction) = self.locate(level, 0.5, offset);
        let mix = |at: i32, fraction: f32, color: &dyn Fn(i32) -> Vec4| match fraction > 0.0 {
            true => color(at).lerp(color(at.wrapping_add(1)), fraction),
            false => color(at),
        };
        let weights = [0, 1, 2].map(|axis| if axis < self.axes { fraction[axis] } else { 0.0 });
        mix(z, weights[2], &|z| mix(y, weights[1], &|y| mix(x, weights[0], &|x| color([x, y, z]))))
    }

    /// Anticlockwise from the lower left.
    fn gather(&self, offset: [i32; 3], channel: u8) -> [u32; 4] {
        let ([x, y, _], _) = self.locate(0, 0.5, offset);
        let site = Site { reference: None, ..*self };
        [[0, 1], [1, 1], [1, 0], [0, 0]].map(|[right, down]| {
            let texel = site.texel(0, [x.wrapping_add(right), y.wrapping_add(down), 0]);
            self.compared(texel[usize::from(channel)]).unwrap_or(texel[usize::from(channel)])
        })
    }

    #[inline]
    fn texel(&self, level: u32, at: [i32; 3]) -> [u32; 4] {
        let texel = match self.address(level, at) {
            Some(at) => self.image.read(at, level, 0),
            None => self.sampler.border.map(f32::to_bits),
        };
        self.compared(texel[0]).map_or(texel, |result| [result; 4])
    }

    #[inline]
    fn compared(&self, bits: u32) -> Option<u32> {
        Some(
            f32::from(self.sampler.comparison.holds(self.reference?, f32::from_bits(bits)))
                .to_bits(),
        )
    }

    #[inline]
    fn address(&self, level: u32, at: [i32; 3]) -> Option<[u32; 3]> {
        let extent = self.image.levels[level as usize].extent;
        if let Some((face, _)) = self.face {
            let (face, [x, y]) = face.texel([at[0], at[1]], extent[0] as i32);
            return Some([x, y, self.layer + face.0 as u32]);
        }
        let mut texel = [0; 3];
        for axis in 0..self.axes {
            texel[axis] = self.sampler.addressing[axis].apply(at[axis], extent[axis] as i32)?;
        }
        if self.axes < 3 {
            texel[self.axes] = self.layer;
        }
        Some(texel)
    }
}

/// Of a cube: +X, -X, +Y, -Y, +Z or -Z.
#[derive(Clone, Copy)]
struct Face(usize);

impl Face {
    fn toward(direction: Vec3) -> Self {
        let size = direction.abs();
        let axis =
            if size.z >= size.x && size.z >= size.y { 2 } else { usize::from(size.y >= size.x) };
        Self(2 * axis + usize::from(direction[axis] < 0.0))
    }

    /// The directions that are right, down and outward on it.
    fn frame(self) -> [Vec3; 3] {
        let [x, y, z] = Vec3::AXES;
        [[-z, -y, x], [z, -y, -x], [x, z, y], [x, -z, -y], [x, -y, z], [-x, -y, -z]][self.0]
    }

    fn project(self, direction: Vec3) -> Vec2 {
        let [right, down, out] = self.frame().map(|axis| axis.dot(direction));
        Vec2::new(right, down) / out * 0.5 + 0.5
    }

    /// How the projection changes as the direction does.
    fn slope(self, direction: Vec3, gradient: Vec3) -> Vec2 {
        let [at, change] =
            [direction, gradient].map(|it| Vec3::from(self.frame().map(|axis| axis.dot(it))));
        (change.truncate() * at.z - at.truncate() * change.z) / (at.z * at.z) * 0.5
    }

    /// A texel beyond an edge is on the next face.
    fn texel(self, at: [i32; 2], size: i32) -> (Face, [u32; 2]) {
        let clamp = |at: i32| Addressing::Clamp.apply(at, size).unwrap_or(0);
        if at.iter().all(|at| (0..size).contains(at)) {
            return (self, at.map(clamp));
        }
        let ([right, down, out], [x, y]) =
            (self.frame(), at.map(|at| (at as f32 + 0.5) / size as f32 * 2.0 - 1.0));
        let direction = right * x + down * y + out;
        let face = Self::toward(direction);
        (face, (face.project(direction) * size as f32).to_array().map(|at| clamp(at as i32)))
    }
}
