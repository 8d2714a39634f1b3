//! The arithmetic that a processor has no instruction for, or would trap on.

use hlslc::cpu::{Resource, Settings};

use super::{results, try_compile};

#[track_caller]
fn map<I: bytemuck::Pod, O: bytemuck::Pod>(
    types: [&str; 2],
    expression: &str,
    flags: &str,
    inputs: &[I],
) -> Vec<O> {
    let source = format!(
        "StructuredBuffer<{}> In; RWStructuredBuffer<{}> Out;
         [numthreads({}, 1, 1)] void main(uint i : SV_GroupIndex) {{ {0} x = In[i]; Out[i] = {expression}; }}",
        types[0], types[1], inputs.len()
    );
    results(
        &try_compile(&source, flags, Settings::new()).unwrap(),
        inputs.len(),
        vec![("In", Resource::new(inputs))],
    )
}

#[test]
fn elementary_functions_are_as_exact_as_a_float_allows() {
    type Case = (&'static str, fn(f64) -> f64, f32);
    let cases: [Case; 11] = [
        ("sin", f64::sin, 300.0),
        ("cos", f64::cos, 300.0),
        ("tan", f64::tan, 1.5),
        ("asin", f64::asin, 1.1),
        ("acos", f64::acos, 1.1),
        ("atan", f64::atan, 9.0),
        ("sinh", f64::sinh, 6.0),
        ("cosh", f64::cosh, 6.0),
        ("tanh", f64::tanh, 12.0),
        ("exp2", f64::exp2, 120.0),
        ("log2", f64::log2, 50.0),
    ];
    for (name, exact, reach) in cases {
        let mut inputs: Vec<_> = (-500..=500).map(|step| step as f32 / 500.0 * reach).collect();
        inputs.extend([1.0, -1.0, 1e-20, f32::INFINITY, f32::NEG_INFINITY, f32::NAN]);
        let outputs: Vec<f32> = map(["float"; 2], &format!("{name}(x)"), "", &inputs);
        for (&input, found) in inputs.iter().zip(outputs) {
            let wanted = exact(input.into()) as f32;
            let is_near = (found - wanted).abs()
                <= 6e-7 * wanted.abs() + if reach == 300.0 { 1e-9 } else { 0.0 };
            assert!(
                found == wanted || is_near || found.is_nan() && wanted.is_nan(),
                "{name}({input}) is {found}, not {wanted}"
            );
        }
    }
}

#[test]
fn no_division_traps() {
    let pairs = [[7, 0], [i32::MIN, -1], [-7, 2], [i32::MAX, 3], [-1, -2]];
    let found: Vec<[i32; 4]> = map(
        ["int2", "int4"],
        "int4(x.x / x.y, x.x % x.y, uint(x.x) / x.y, uint(x.x) % x.y)",
        "",
        &pairs,
    );
    let wanted = [
        [-1; 4],
        [i32::MIN, 0, 0, i32::MIN],
        [-3, -1, i32::MAX - 3, 1],
        [715827882, 1, 715827882, 1],
        [0, -1, 1, 1],
    ];
    assert_eq!(found, wanted);
}

#[test]
fn a_conversion_to_an_integer_saturates() {
    let found: Vec<[i32; 2]> =
        map(["float", "int2"], "int2(int(x), uint(x))", "", &[f32::NAN, -1e30, 3e9, 5e9, -2.9]);
    assert_eq!(
        found,
        [[0, 0], [i32::MIN, 0], [i32::MAX, 3_000_000_000u32 as i32], [i32::MAX, -1], [-2, 0]]
    );
}

#[test]
fn denormals_are_flushed_unless_they_are_to_be_preserved() {
    let tiny = [f32::MIN_POSITIVE / 8.0];
    let run =
        |flags| map::<_, [f32; 2]>(["float", "float2"], "float2(x * 2, log2(x))", flags, &tiny)[0];
    assert_eq!(run(""), [0.0, f32::NEG_INFINITY]);
    assert_eq!(run("-denorm preserve"), [f32::MIN_POSITIVE / 4.0, -129.0]);
    assert!(std::hint::black_box(tiny[0]) * 2.0 > 0.0, "the caller's mode is restored");
}

#[test]
fn printf_prints_group_by_group() {
    let kernel = super::compile(
        r#"[numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID) {
            if (i % 2) printf("%03d|%-4x|%5.2f|%g|%e|%v2u|%lu%%\n", -int(i), i * 9, i / 8.0, i * 1e-5, 1.5 * i, uint2(i, 7), 1ull << 40);
        }"#,
    );
    assert_eq!(
        kernel.dispatch([2, 1, 1]).run().unwrap(),
        "-01|9   | 0.12|1e-05|1.500000e+00|1, 7|1099511627776%\n\
         -03|1b  | 0.38|3e-05|4.500000e+00|3, 7|1099511627776%\n"
    );
}
