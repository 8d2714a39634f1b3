//! Lanes that part, meet again, and wait for each other, at every wave size.

use hlslc::cpu::{Resource, Settings};

use super::{results, try_compile};

/// Runs `body` for each thread `i` of a group whose last wave is partial. `expected` is given the
/// thread and the threads of its wave.
#[track_caller]
fn at_each_wave_size(
    declarations: &str,
    body: &str,
    expected: impl Fn(u32, std::ops::Range<u32>) -> u32,
) {
    const THREADS: u32 = 150;
    let source = format!(
        "RWStructuredBuffer<uint> Out; uint Three; {declarations}
         [numthreads({THREADS}, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    );
    for size in [4, 8, 32, 128] {
        let kernel = try_compile(&source, "", Settings::new().wave_size(size)).unwrap();
        let wave = |i| i / size * size..THREADS.min((i / size + 1) * size);
        let wanted: Vec<_> = (0..THREADS).map(|i| expected(i, wave(i))).collect();
        let found: Vec<u32> = results(&kernel, wanted.len(), vec![("Three", Resource::new(&[3]))]);
        assert_eq!(found, wanted, "in waves of {size}");
    }
}

#[test]
fn a_uniform_counter_varies_once_lanes_have_left_its_loop_apart() {
    at_each_wave_size(
        "",
        "uint sum = 0;
         for (uint round = 0; round < Three; round++) {
             uint n = round;
             [loop] while (n * Three < i) n++;
             if (n == 7) continue;
             if (n > 40 + round) return;
             sum += n;
         }
         Out[i] = sum;",
        |i, _| match i.div_ceil(3) {
            7 | 41.. => 0,
            n => (0..3).map(|round| n.max(round)).sum(),
        },
    );
}

#[test]
fn a_wave_operation_sees_the_lanes_that_the_source_gives_it() {
    at_each_wave_size(
        "",
        "uint together = 0;
         switch (i % Three) {
             case 0: together = WaveActiveSum(i); break;
             case 1: together = WavePrefixSum(1);
             default: if (i % 2 == 0) together += 1000 * WaveActiveMax(i);
         }
         Out[i] = together + 1000000 * WaveActiveCountBits(true);",
        |i, wave| {
            let greatest =
                wave.clone().filter(|j| j % 3 != 0 && j % 2 == 0).max().filter(|_| i % 2 == 0);
            1_000_000 * wave.len() as u32
                + match i % 3 {
                    0 => wave.filter(|j| j % 3 == 0).sum(),
                    1 => {
                        wave.filter(|&j| j % 3 == 1 && j < i).count() as u32
                            + 1000 * greatest.unwrap_or(0)
                    }
                    _ => 1000 * greatest.unwrap_or(0),
                }
        },
    );
}

#[test]
fn lanes_are_served_one_key_at_a_time() {
    at_each_wave_size(
        "",
        "for (;;) {
             if (WaveReadLaneFirst(i % 5) == i % 5) { Out[i] = WaveActiveSum(i); break; }
         }
         Out[i] += WaveMultiPrefixSum(i, WaveMatch(i % 7)) << 16;",
        |i, wave| {
            let before: u32 = wave.clone().filter(|&j| j % 7 == i % 7 && j < i).sum();
            wave.filter(|j| j % 5 == i % 5).sum::<u32>() + (before << 16)
        },
    );
}

#[test]
fn values_and_arrays_outlive_barriers() {
    at_each_wave_size(
        "groupshared uint Ring[150];",
        "uint history[4], mine = i;
         for (uint turn = 0; turn < Three; turn++) {
             history[(turn + i) % 3] = mine;
             Ring[i] = mine;
             GroupMemoryBarrierWithGroupSync();
             if (i % 2) mine = Ring[(i + 11) % 150] + 1;
             GroupMemoryBarrierWithGroupSync();
         }
         Out[i] = mine * 1000 + history[i % 3];",
        |i, _| if i % 2 == 1 { ((i + 11) % 150 + 1) * 1000 + i } else { i * 1001 },
    );
}

#[test]
fn a_barrier_waits_under_a_condition_that_only_happens_to_be_uniform() {
    at_each_wave_size(
        "groupshared uint Row[150];",
        "uint value = i * 2;
         if (i < Three * 100) {
             Row[i] = value;
             GroupMemoryBarrierWithGroupSync();
             value += Row[149 - i];
         } else {
             value = 1;
         }
         Out[i] = value + i;",
        |i, _| 298 + i,
    );
}

#[test]
fn a_quad_is_a_square_of_threads() {
    let source = "RWStructuredBuffer<float4> Out;
        [numthreads(6, 4, 1)] void main(uint2 at : SV_GroupThreadID, uint i : SV_GroupIndex) {
            float height = at.x * at.y;
            Out[i] = float4(ddx_fine(height), ddy_fine(height), ddx_coarse(height), QuadReadAcrossY(at.y));
        }";
    let wanted: Vec<_> =
        (0..24).map(|i| [i / 6, i % 6, i / 12 * 2, (i / 6) ^ 1].map(|it| it as f32)).collect();
    assert_eq!(results::<[f32; 4]>(&super::compile(source), 24, vec![]), wanted);
}

#[test]
fn vectors_of_each_size_move_whether_or_not_lanes_are_neighbours() {
    for (ty, words) in [("uint", 1), ("uint2", 2), ("uint3", 3), ("uint4", 4), ("uint64_t3", 6)] {
        let kernel = super::compile(&format!(
            "StructuredBuffer<{ty}> In; RWStructuredBuffer<{ty}> Out; groupshared {ty} Between[24];
             [numthreads(24, 1, 1)] void main(uint i : SV_GroupIndex) {{
                 Between[i] = In[i < 16 ? i : 39 - i];
                 GroupMemoryBarrierWithGroupSync();
                 if (i != 9) Out[i] = Between[i];
             }}"
        ));
        let numbers: Vec<u32> = (1..=24 * words).collect();
        let source = |i| if i < 16 { i } else { 39 - i };
        let wanted = (0..24 * words).map(|at| {
            if at / words == 9 { 0 } else { source(at / words) * words + at % words + 1 }
        });
        let found: Vec<u32> =
            results(&kernel, numbers.len(), vec![("In", Resource::new(&numbers))]);
        assert_eq!(found, wanted.collect::<Vec<_>>(), "{ty}");
    }
}

#[test]
fn every_group_runs_once_with_its_own_ids() {
    let kernel = super::compile(
        "RWStructuredBuffer<uint> Out, Total;
         [numthreads(3, 5, 2)] void main(uint3 at : SV_DispatchThreadID) {
             Out[(at.z * 35 + at.y) * 33 + at.x] += at.x + 100 * at.y + 10000 * at.z;
             InterlockedAdd(Total[0], 1);
         }",
    );
    let (mut out, mut total) = (vec![0u32; 33 * 35 * 6], [0u32]);
    let dispatch = kernel.dispatch([11, 7, 3]).threads(4).bind("Out", Resource::new_mut(&mut out));
    dispatch.bind("Total", Resource::new_mut(&mut total)).run().unwrap();
    assert!(
        (0..)
            .zip(&out)
            .all(|(i, &found)| found == i % 33 + 100 * (i / 33 % 35) + 10000 * (i / 33 / 35))
    );
    assert_eq!(total[0] as usize, out.len());
}
