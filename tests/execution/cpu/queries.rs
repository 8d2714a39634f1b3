//! Ray queries in scenes that are large enough to have a hierarchy.

use hlslc::cpu::{Geometry, Instance, Model, Resource, Scene};

use super::{compile, results};

#[test]
fn each_ray_finds_the_nearest_of_many_triangles() {
    // A grid of 8x8 squares, each split along its diagonal.
    let square = |index: u32| {
        let (x, y) = ((index % 8) as f32, (index / 8) as f32);
        [
            [[x, y, 0.0], [x + 1.0, y, 0.0], [x + 1.0, y + 1.0, 0.0]],
            [[x, y, 0.0], [x + 1.0, y + 1.0, 0.0], [x, y + 1.0, 0.0]],
        ]
    };
    let mut triangles: Vec<_> = (0..64).flat_map(square).collect();
    triangles.push([[f32::NAN; 3]; 3]);
    let grid = Model::new(&[Geometry::triangles(&triangles)]);
    let at_depth = |depth: u32| {
        let mut instance = Instance::new(&grid);
        (instance.transform[2][3], instance.id, instance.mask) =
            (depth as f32, depth, 1 << (depth % 2));
        instance
    };
    let mut instances = [7, 3, 6, 9, 4].map(at_depth).to_vec();
    instances.push(Instance::new(&Model::new(&[])));
    let scene = Scene::new(&instances);

    let kernel = compile(
        "RaytracingAccelerationStructure Scene; RWStructuredBuffer<uint3> Out;
         uint trace(float2 at, uint mask, out uint primitive) {
             RayDesc ray = { float3(at, 0), 0, float3(0, 0, 2), 100 };
             RayQuery<RAY_FLAG_NONE> query;
             query.TraceRayInline(Scene, 0, mask, ray);
             query.Proceed();
             primitive = query.CommittedPrimitiveIndex();
             return query.CommittedInstanceID() * 100 + query.CommittedRayT() * 2;
         }
         [numthreads(8, 8, 1)] void main(uint2 at : SV_GroupThreadID, uint i : SV_GroupIndex) {
             uint primitive, either;
             uint inside = trace(at + float2(0.25, 0.5), 1 + i % 2, primitive);
             Out[i] = uint3(inside, primitive, trace(at, 3, either));
         }",
    );
    let wanted: Vec<_> =
        (0..64).map(|i| [if i % 2 == 0 { 404 } else { 303 }, 2 * i + 1, 303]).collect();
    assert_eq!(results::<[u32; 3]>(&kernel, 64, vec![("Scene", Resource::scene(&scene))]), wanted);
}
