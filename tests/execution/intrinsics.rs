//! The mathematical built-in functions.

use crate::harness::{Shader, check};
use crate::operators::check_table;

#[test]
fn functions_of_floats() {
    let (a, b, c) = (0.5f32, 2.0f32, -1.75f32);
    let rows = [
        ("abs(c)", 1.75),
        ("acos(a)", a.acos()),
        ("asin(a)", a.asin()),
        ("atan(b)", b.atan()),
        ("atan2(a, c)", a.atan2(c)),
        ("atan2(c, -b)", c.atan2(-b)),
        ("ceil(c)", -1.0),
        ("clamp(b, c, a)", a),
        ("cos(b)", b.cos()),
        ("cosh(a)", a.cosh()),
        ("degrees(a)", a.to_degrees()),
        ("exp(a)", a.exp()),
        ("exp2(c)", c.exp2()),
        ("floor(c)", -2.0),
        ("frac(c)", 0.25),
        ("isfinite(a)", 1.0),
        ("isinf(b / (a - a * a * b))", 1.0),
        ("isnan(sqrt(c))", 1.0),
        ("ldexp(c, b)", -7.0),
        ("lerp(b, c, a)", 0.125),
        ("log(b)", b.ln()),
        ("log10(b)", b.log10()),
        ("log2(a)", -1.0),
        ("mad(a, b, c)", -0.75),
        ("max(a, c)", a),
        ("min(a, c)", c),
        ("pow(b, c)", b.powf(c)),
        ("pow(c, 2)", c * c),
        ("radians(b)", b.to_radians()),
        ("rcp(b)", 0.5),
        ("round(a + b)", 2.0),
        ("rsqrt(a)", b.sqrt()),
        ("saturate(b)", 1.0),
        ("sign(c)", -1.0),
        ("sin(b)", b.sin()),
        ("sinh(a)", a.sinh()),
        ("smoothstep(a - a, b, a)", 0.15625),
        ("sqrt(b)", b.sqrt()),
        ("step(a, b)", 1.0),
        ("tan(a)", a.tan()),
        ("tanh(a)", a.tanh()),
        ("trunc(c)", -1.0),
    ];
    check_table("float", [a, b, c], &rows);
}

#[test]
fn functions_of_every_numeric_type() {
    let rows = [
        ("abs(a)", 9.0),
        ("clamp(a, c, b)", 4.0),
        ("mad(a, b, c)", 38.0),
        ("max(a, b)", 9.0),
        ("min(a, b)", 4.0),
        ("sign(a)", 1.0),
    ];
    for ty in
        ["int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double"]
    {
        check_table(ty, [9.0, 4.0, 2.0], &rows);
    }
}

#[test]
fn bit_scans_at_every_width() {
    for (ty, bits) in [("uint16_t", 16.0), ("uint", 32.0), ("uint64_t", 64.0)] {
        let rows = [
            ("countbits(a)", 2.0),
            ("countbits(~a)", bits - 2.0),
            ("firstbitlow(a)", 3.0),
            ("firstbithigh(a)", 5.0),
            ("firstbithigh(~a)", bits - 1.0),
            ("firstbitlow(reversebits(a))", bits - 6.0),
            ("firstbitlow(b) == 0xffffffff", 1.0),
            ("firstbithigh(b) == 0xffffffff", 1.0),
        ];
        check_table(ty, [40.0, 0.0, 0.0], &rows);
    }
    for ty in ["int16_t", "int", "int64_t"] {
        check_table(ty, [-41.0, 40.0, 0.0], &[("firstbithigh(a)", 5.0), ("firstbithigh(b)", 5.0)]);
    }
}

#[test]
fn geometry() {
    let body = "float3 a = float3(In[0], In[1], In[2]), up = float3(0, In[3], 0), down = normalize(float3(In[3], -In[3], 0));
        float results[] = { length(a), distance(a, up), dot(a, a), normalize(a).z, cross(a, up), reflect(a, up).y,
            refract(down, up, 0.5).x, refract(down, up, 2).x, faceforward(a, down, up).x, lit(0.5, 0.5, 2).yz,
            any(a - a), all(a), dst(a.xyzx, a.zyxz).yw };
        for (int i = 0; i < 17; ++i) Out[i] = results[i];";
    let expected = [
        7.0,
        44f32.sqrt(),
        49.0,
        6.0 / 7.0,
        -6.0,
        0.0,
        2.0,
        -3.0,
        0.125f32.sqrt(),
        0.0,
        2.0,
        0.5,
        0.25,
        0.0,
        1.0,
        9.0,
        6.0,
    ];
    check(body, &[2.0f32, 3.0, 6.0, 1.0], &expected);
}

#[test]
fn functions_with_outputs() {
    let body = "float s, c, whole, exponent; sincos(In[0], s, c); Out[0] = s; Out[1] = c;
        Out[2] = modf(In[1], whole); Out[3] = whole; Out[4] = frexp(In[2], exponent); Out[5] = exponent;";
    check(body, &[1.0f32, -2.25, 24.0], &[1f32.sin(), 1f32.cos(), -0.25, -2.0, 0.75, 5.0]);
}

#[test]
fn reinterpreting_bits() {
    let body = "uint low, high; asuint(asdouble(In[0], In[1]) * 2, low, high);
        Out[0] = high; Out[1] = asuint(asfloat(In[2]) * 2); Out[2] = f32tof16(f16tof32(In[3]) * 2);";
    check(body, &[0u32, 0x3ff0_0000, 0x3f80_0000, 0x3c00], &[0x4000_0000u32, 0x4000_0000, 0x4000]);
}

#[test]
fn packed_bytes() {
    let body = "int4 bytes = unpack_s8s32(In[0]); uint4 wide = unpack_u8u32(In[0]);
        Out[0] = bytes.x; Out[1] = wide.x; Out[2] = pack_u8(wide.wzyx); Out[3] = pack_clamp_s8(bytes * 100);
        Out[4] = dot4add_u8packed(In[0], In[1], 1); Out[5] = dot4add_i8packed(In[0], In[1], 1);
        Out[6] = AddUint64(uint2(-In[1], 5), uint2(In[1], 1)).y;";
    let expected = [u32::MAX, 255, 0xff01_0203, 0x7f7f_649c, 262, 6, 7];
    Shader::with_body("", body, &[0x0302_01ffu32, 0x0101_0101], &expected).dispatch(1);
}

#[test]
fn masked_sums_of_differences() {
    let body = "uint4 sums = msad4(In[0], uint2(In[1], In[2]), uint4(0, 10, 20, 30)); for (int i = 0; i < 4; ++i) Out[i] = sums[i];";
    check(body, &[0x0400_0201u32, 0x0403_0201, 0x0807_0605], &[0u32, 13, 26, 39]);
}
