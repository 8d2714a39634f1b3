//! Every operator and conversion, on every element type and shape.

use crate::harness::{Shader, check};

/// The suffixes of a scalar, a vector and a matrix, each with a way to read its last component.
const SHAPES: [(&str, &str); 3] = [("", ""), ("3", ".z"), ("2x2", "._m11")];

const SIGNED: [&str; 3] = ["int16_t", "int", "int64_t"];
const UNSIGNED: [&str; 3] = ["uint16_t", "uint", "uint64_t"];
const FLOATS: [&str; 3] = ["half", "float", "double"];

/// Checks expressions of `a`, `b` and `c` in all shapes of a type, with one shader.
#[track_caller]
pub fn check_table(ty: &str, inputs: [f32; 3], rows: &[(&str, f32)]) {
    let (mut body, mut expected) = (String::new(), Vec::new());
    for (suffix, last) in SHAPES {
        body += &format!("{{ {ty}{suffix} a = ({ty})In[0], b = ({ty})In[1], c = ({ty})In[2];\n");
        for (expression, value) in rows {
            body += &format!("Out[{}] = ({expression}){last};\n", expected.len());
            expected.push(*value);
        }
        body += "}";
    }
    let flags = if ty.starts_with("min") { "" } else { "-enable-16bit-types" };
    Shader::with_body("", &body, &inputs, &expected).flags(flags).dispatch(1);
}

const ON_ANY_NUMBER: [(&str, f32); 13] = [
    ("a + b", 17.0),
    ("a - b", 7.0),
    ("a * b", 60.0),
    ("a < b", 0.0),
    ("b <= b", 1.0),
    ("a > b", 1.0),
    ("c >= b", 0.0),
    ("a == b", 0.0),
    ("a != b", 1.0),
    ("!a", 0.0),
    ("select(a > b, c, a)", 2.0),
    ("c++ + a", 14.0),
    ("c *= b", 15.0),
];

#[test]
fn arithmetic_and_comparisons() {
    for ty in [SIGNED, UNSIGNED, FLOATS, ["min16uint", "min16float", "min16int"]].concat() {
        // Direct3D has no signed division at minimum precision.
        let division = (ty != "min16int").then_some(("a / c", 6.0));
        check_table(
            ty,
            [12.0, 5.0, 2.0],
            &Vec::from_iter(division.into_iter().chain(ON_ANY_NUMBER)),
        );
    }
}

#[test]
fn bitwise_operators() {
    let rows = [
        ("a & b", 4.0),
        ("a | b", 13.0),
        ("a ^ b", 9.0),
        ("~a & b", 1.0),
        ("a << c", 48.0),
        ("a >> c", 3.0),
        ("a % b", 2.0),
    ];
    for ty in [SIGNED, UNSIGNED].concat() {
        check_table(ty, [12.0, 5.0, 2.0], &rows);
    }
}

#[test]
fn signed_operators_on_negative_numbers() {
    let rows = [("a / b", -2.0), ("a % b", -3.0), ("a >> c", -4.0), ("-a", 13.0), ("a < c", 1.0)];
    for ty in SIGNED {
        check_table(ty, [-13.0, 5.0, 2.0], &rows);
    }
}

#[test]
fn a_float_remainder_has_the_sign_of_the_dividend() {
    for ty in ["half", "float"] {
        check_table(
            ty,
            [-7.5, 2.0, 7.5],
            &[("a % b", -1.5), ("c % -b", 1.5), ("fmod(a, b)", -1.5)],
        );
    }
}

#[test]
fn conversions_between_all_types() {
    let types = [&SIGNED[..], &UNSIGNED, &FLOATS].concat();
    for from in &types {
        let is_float = |ty| FLOATS.contains(ty);
        let cast =
            |to| (format!("({to})(a + 0)"), if is_float(from) && is_float(to) { 6.5 } else { 6.0 });
        let body: String = (0..)
            .zip(types.iter().map(cast))
            .map(|(at, (cast, _))| format!("Out[{at}] = {cast};"))
            .collect();
        let expected: Vec<f32> = types.iter().map(|to| cast(to).1).collect();
        Shader::with_body("", &format!("{from} a = ({from})In[0]; {body}"), &[6.5f32], &expected)
            .flags("-enable-16bit-types")
            .dispatch(1);
    }
}

#[test]
fn widening_follows_the_sign_of_the_source() {
    let body = "int16_t s = (int16_t)In[0]; uint16_t u = (uint16_t)In[0]; uint w = In[0];
        Out[0] = (uint)s; Out[1] = (int)u; Out[2] = (int)((int64_t)w >> 32); Out[3] = (int)((uint64_t)In[0] >> 32);
        Out[4] = (float)w > 0; Out[5] = (bool)s + true;";
    Shader::with_body("", body, &[-2], &[-2, 65534, 0, -1, 1, 2])
        .flags("-enable-16bit-types")
        .dispatch(1);
}

#[test]
fn shift_counts_wrap() {
    check(
        "Out[0] = In[0] << In[1]; Out[1] = In[0] << 33; Out[2] = In[0] >> In[1];",
        &[6u32, 33],
        &[12u32, 12, 3],
    );
}

#[test]
fn precise_keeps_the_order_of_operations() {
    check(
        "precise float lost = (In[0] + In[1]) - In[1]; Out[0] = lost;",
        &[1.0f32, 1e10],
        &[0.0f32],
    );
}
