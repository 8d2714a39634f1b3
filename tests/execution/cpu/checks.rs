//! Each check finds a planted fault at its line, and none finds anything in a correct shader.

use hlslc::cpu::{Error, Resource, Settings};

use super::{errors, try_compile};
use crate::harness::kernels;

/// Runs two groups of 16 threads. The source's first line is line 1, and `In[i]` is `i`.
fn run(source: &str) -> Result<String, Error> {
    let source = source.replace(
        "MAIN",
        "[numthreads(16, 1, 1)] void main(uint i : SV_DispatchThreadID, uint t : SV_GroupIndex)",
    );
    let source = format!(
        "StructuredBuffer<float> In; RWStructuredBuffer<float> Out; Texture2D<float> Picture; groupshared uint Shared[16]; {source}"
    );
    let kernel = try_compile(&source, "-w", Settings::new().check(true)).unwrap();
    let (numbers, mut out): (Vec<_>, _) = ((0..32).map(|it| it as f32).collect(), [0f32; 32]);
    let dispatch = kernel
        .dispatch([2, 1, 1])
        .bind("In", Resource::new(&numbers))
        .bind("Out", Resource::new_mut(&mut out));
    dispatch.bind("Picture", Resource::new(&numbers).texture(8, 4, 1)).run()
}

#[track_caller]
fn finds(source: &str, faults: &[&str]) {
    assert_eq!(run(source).map_or_else(|error| errors(&error), |_| Vec::new()), faults);
}

/// Each note of the first fault, as its line and message.
fn notes(source: &str) -> Vec<String> {
    let error = run(source).unwrap_err();
    let notes = error.diagnostics()[0].notes().iter();
    notes
        .map(|it| format!("{}: {}", it.location().map_or(0, |at| at.line()), it.message()))
        .collect()
}

#[test]
fn the_operation_that_makes_a_nan_is_found_through_its_callers() {
    let source = "float3 unit(float3 v) {
            return normalize(v);
        }
        float shade(float x) { return unit(float3(x - 21, 0, 0)).x * 2; }
        MAIN {
            float color = shade(In[i]);
            Out[i] = color + 1;
        }";
    finds(source, &["2: this makes a NaN, in thread (21, 0, 0)"]);
    assert_eq!(notes(source), ["4: in 'unit', called here", "6: in 'shade', called here"]);
}

#[test]
fn an_infinity_is_found_where_it_starts() {
    finds(
        "MAIN {
            float large = exp2(In[i] * 5);
            Out[i] = large * 2 + log(In[i] + 1);
        }",
        &["2: this makes an infinity, in thread (26, 0, 0)"],
    );
}

#[test]
fn what_a_branch_avoids_or_a_function_hides_is_no_fault() {
    finds(
        "MAIN {
            float x = In[i], y = x > 0 ? 1 / x : 0;
            if (x >= 3) y += sqrt(x - 3);
            y += pow(x, 2.2) + atan2(1, x) + refract(float2(0.8, -0.6), float2(0, 1), x).x;
            Out[i] = min(y, asfloat(0x7f800000));
        }",
        &[],
    );
}

#[test]
fn an_uninitialised_local_is_found_where_it_is_used() {
    let source = "void half_done(float x, out float2 pair) { pair.x = x; }
        MAIN {
            float weight;
            if (i != 19) weight = 1;
            float2 pair;
            half_done(In[i], pair);
            float copy = weight;
            Out[i] = pair.x * copy;
            if (i == 30)
                Out[i] += pair.y;
        }";
    finds(
        source,
        &[
            "8: 'weight' is read before it is initialised, in thread (19, 0, 0)",
            "10: 'pair' is read before it is initialised, in thread (30, 0, 0)",
        ],
    );
    assert_eq!(notes(source), ["3: 'weight' is declared here"]);
}

#[test]
fn an_uninitialised_element_is_found_in_an_array_of_any_size() {
    for (size, what) in [(4, "'table'"), (400, "an element of a local array")] {
        let source = format!(
            "MAIN {{
                float table[{size}];
                for (uint j = 0; j < 3; j++) table[j] = In[j];
                Out[i] = table[i / 10];
            }}"
        );
        finds(
            &source,
            &[&format!("4: {what} is read before it is initialised, in thread (30, 0, 0)")],
        );
    }
}

#[test]
fn uninitialised_groupshared_memory_is_found_in_each_group() {
    finds(
        "MAIN {
            if (i != 20) Shared[t] = t;
            GroupMemoryBarrierWithGroupSync();
            Out[i] = Shared[15 - t];
        }",
        &["4: element 4 of 'Shared' is read before it is initialised, in thread (27, 0, 0)"],
    );
}

#[test]
fn an_access_out_of_bounds_is_found_in_each_kind_of_memory() {
    finds(
        "static const float Table[3] = { 1, 5, 2 };
        MAIN {
            float sum = In[i - 1];
            sum += Picture[uint2(1, t)];
            sum += Table[t / 2];
            Shared[t * 3] = t;
            Out[i + 1] = sum;
            if (t == 0) Out[0] = Shared[t];
        }",
        &[
            "3: a read of 'In' is out of bounds: element -1 of 32, in thread (0, 0, 0)",
            "4: a read of 'Picture' is out of bounds: texel (1, 4) of 8 x 4, in thread (4, 0, 0)",
            "5: a read of 'Table' is out of bounds: element 3 of 3, in thread (6, 0, 0)",
            "6: a write to 'Shared' is out of bounds: element 18 of 16, in thread (6, 0, 0)",
            "7: a write to 'Out' is out of bounds: element 32 of 32, in thread (31, 0, 0)",
        ],
    );
}

#[test]
fn what_is_copied_or_swizzled_away_is_not_read() {
    finds(
        "struct Hit { bool found; float3 at; };
        struct Flags { uint low : 4; uint high : 4; };
        groupshared float4 Halves[16];
        Hit search(float x) { Hit hit; if (x > 3) hit.found = true; hit.at.y = x; return hit; }
        MAIN {
            Flags flags;
            flags.low = t;
            Hit hit = search(In[i]);
            Halves[t].xy = hit.at.y + flags.low;
            GroupMemoryBarrierWithGroupSync();
            Halves[t].z = 1;
            Out[i] = dot(Halves[15 - t].xy, 2) + (i > 3 && hit.found);
        }",
        &[],
    );
    finds(
        "MAIN {
            bool found;
            if (i != 5) found = In[i] > 9;
            if (found)
                Out[i] = 1;
        }",
        &["4: 'found' is read before it is initialised, in thread (5, 0, 0)"],
    );
}

#[test]
fn a_missing_barrier_is_a_race() {
    let source = "MAIN {
            Shared[t] = t;
            GroupMemoryBarrierWithGroupSync();
            uint next = Shared[(t + 1) % 16];
            Shared[t] = next;
            GroupMemoryBarrierWithGroupSync();
            Out[i] = Shared[15 - t];
        }";
    assert_eq!(
        errors(&run(source).unwrap_err())[0],
        "5: data race: element 1 of 'Shared' is written, in thread (1, 0, 0)"
    );
    assert_eq!(notes(source), ["4: thread (0, 0, 0) reads it here, with no barrier between"]);
}

#[test]
fn atomics_and_equal_writes_do_not_race_but_a_plain_read_does() {
    let source = "MAIN {
            Shared[0] = 0;
            GroupMemoryBarrierWithGroupSync();
            InterlockedAdd(Shared[0], 1);
            BARRIER;
            Out[i] = Shared[0];
        }";
    finds(&source.replace("BARRIER", "GroupMemoryBarrierWithGroupSync()"), &[]);
    let faults = errors(&run(&source.replace("BARRIER", "GroupMemoryBarrier()")).unwrap_err());
    assert_eq!(faults[0], "6: data race: element 0 of 'Shared' is read, in thread (0, 0, 0)");
}

#[test]
fn a_barrier_that_part_of_a_group_misses_is_found() {
    let source = "MAIN {
            if (i >= 27) return;
            GroupMemoryBarrierWithGroupSync();
            Out[i] = 1;
        }";
    finds(source, &["3: only 11 of a group's 16 threads reach this barrier, in thread (16, 0, 0)"]);
    assert_eq!(notes(source), ["0: thread (27, 0, 0) has ended"]);
}

#[test]
fn waves_that_wait_at_different_barriers_are_found() {
    let source = "MAIN {
            if (t < 8) {
                GroupMemoryBarrierWithGroupSync();
                Out[i] = 1;
            } else {
                Out[i] = 2;
                GroupMemoryBarrierWithGroupSync();
            }
        }";
    finds(source, &["3: only 8 of a group's 16 threads reach this barrier, in thread (0, 0, 0)"]);
    assert_eq!(notes(source), ["7: thread (8, 0, 0) waits at this one"]);
}

#[test]
fn the_benchmark_kernels_have_no_fault_and_checks_do_not_change_them() {
    let mut shader = kernels::resources();
    for kernel in kernels::all() {
        shader.set_source(&kernel.source);
        let [checked, plain] = [true, false].map(|check| {
            let mut contents = shader.run_on_cpu(Settings::new().check(check), 1);
            contents.swap_remove(3).as_chunks().0[..256]
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect::<Vec<_>>()
        });
        let agree = |(&a, &b)| a == b || (f32::from_bits(a) / f32::from_bits(b) - 1.0).abs() < 1e-3;
        assert!(
            plain.iter().any(|&word| word != 0) && checked.iter().zip(&plain).all(agree),
            "{}",
            kernel.name
        );
    }
}
