//! What analysis decides: overloads, instances, the types of literals, and the scopes of names.

use crate::harness::{Data, Shader};

#[track_caller]
fn run<T: Data>(declarations: &str, body: &str, input: &[T], expected: &[T]) {
    Shader::with_body(declarations, body, input, expected).dispatch(1);
}

#[test]
fn the_cheapest_overload_is_called_and_defaults_fill_in() {
    let declarations = "int pick(float x, int scale = 10) { return x * scale; }
        int pick(int x) { return -x; }
        int pick(int2 v) { return v.x + v.y; }";
    let body = "Out[0] = pick(In[0]); Out[1] = pick(In[0] * 0.5); Out[2] = pick(In[0].xx); Out[3] = pick(In[0], 2);";
    run(declarations, body, &[3], &[-3, 15, 6, 6]);
}

#[test]
fn a_built_in_function_comes_before_an_overload_of_it() {
    let declarations =
        "struct S { int v; }; int abs(int x) { return 99; } int abs(S s) { return s.v * 2; }";
    run(declarations, "S s = { In[0] }; Out[0] = abs(In[0]); Out[1] = abs(s);", &[-4], &[4, -8]);
}

#[test]
fn templates_choose_their_most_specific_form() {
    let declarations = "template <typename T> int rank(T) { return 0; }
        template <typename T, int N> int rank(T a[N]) { return N + rank(a[0]); }
        template <> int rank<bool>(bool) { return 100; }
        template <typename T, int Scale = 2> struct Box { T value; T scaled(); template <typename U> U as() { return value; } };
        template <typename T, int Scale> T Box<T, Scale>::scaled() { return value * Scale; }
        template <int Scale> struct Box<bool, Scale> { bool value; int scaled() { return -Scale; } };";
    let body = "int grid[2][3] = (int[2][3])0; bool flags[4] = (bool[4])0;
        Box<float> a = { In[0] + 0.75 }; Box<bool, 5> b = { true };
        Out[0] = rank(grid); Out[1] = rank(flags); Out[2] = a.scaled(); Out[3] = a.as<int>(); Out[4] = b.scaled();";
    run(declarations, body, &[1], &[5, 104, 3, 1, -5]);
}

#[test]
fn operators_are_overloaded_by_members() {
    let declarations = "struct V {
        int x;
        V operator+(V other) { V sum = { x + other.x }; return sum; }
        bool operator<(V other) { return x < other.x; }
        int operator[](int i) { return x * i; }
        int operator()() { return -x; }
    };";
    let body = "V a = { In[0] }, b = { In[1] }; Out[0] = (a + b)[2]; Out[1] = a < b; Out[2] = b();";
    run(declarations, body, &[2, 5], &[14, 1, -5]);
}

#[test]
fn members_are_found_through_bases_and_unnamed_structs() {
    let declarations =
        "struct Base { int a; void bump() { a++; } int get() { return a; } static int count; };
        int Base::count = 40;
        struct Derived : Base { struct { int b; }; int get() { return Base::get() * 100 + b; } };
        void twice(inout Base base) { base.a *= 2; }";
    let body = "Derived d = { In[0], In[1] }; d.bump(); twice(d); d.count += 2; Out[0] = d.get(); Out[1] = Base::count;";
    run(declarations, body, &[2, 7], &[607, 42]);
}

#[test]
fn names_are_found_through_namespaces() {
    let declarations = "static const int level = 1;
        namespace outer { static const int level = 2; namespace inner { int get() { return level * 10 + ::level; } } }
        namespace shapes { struct Square { int side; }; int area(Square s) { return s.side * s.side; } }";
    let body = "using namespace outer::inner; shapes::Square s = { In[0] }; Out[0] = get(); Out[1] = area(s);";
    run(declarations, body, &[3], &[21, 9]);
}

#[test]
fn a_choice_between_literals_loses_no_bits() {
    let body = "uint64_t wide = In[0] ? 1 << 40 : 0; double tenth = In[0] ? 0.1 : 0.2;
        Out[0] = wide >> 32; Out[1] = tenth == 0.1L; Out[2] = In[0] ? 0xFFFFFFFF : 0;";
    run("", body, &[1u32], &[256, 1, u32::MAX]);
}

#[test]
fn folded_and_computed_values_agree() {
    let body = "int a = In[0], b = In[1];
        Out[0] = a / b == -7 / 2; Out[1] = a % b == -7 % 2; Out[2] = a >> b == -7 >> 2;
        Out[3] = (uint)a / b == (uint)-7 / 2; Out[4] = (int)(a / 2.0) == (int)(-7 / 2.0);
        Out[5] = (uint)b << (b + 31) == 2u << 33;";
    run("", body, &[-7, 2], &[1; 6]);
}

#[test]
fn an_assignment_or_prefix_step_can_be_written_again() {
    let body = "int a = In[0], b = 0; ++(++a); (b = a) += 10; Out[0] = a; Out[1] = b;";
    run("", body, &[1], &[3, 13]);
}

#[test]
fn conditions_and_switch_arms_declare_variables() {
    let body = "int n = In[0], sum = 0;
        while (int left = n--) sum += left;
        switch (In[0]) { case 3: int shared_by_arms; shared_by_arms = 5; case 4: { case 5: sum += shared_by_arms; } }
        if (int rest = sum % 2) Out[1] = rest;
        Out[0] = sum;";
    run("", body, &[3], &[11, 1]);
}

#[test]
fn a_for_variable_outlives_its_loop_before_2021() {
    let body = "int i = 50; { for (int i = 0; i < In[0]; i++) {} Out[0] = i; }";
    Shader::with_body("", body, &[4], &[4]).flags("-HV 2018").dispatch(1);
    Shader::with_body("", body, &[4], &[50]).flags("-HV 2021").dispatch(1);
}

#[test]
fn a_groupshared_parameter_is_the_memory_itself() {
    let declarations = "groupshared int cell; int set_then_read(groupshared int place) { place = 8; return cell; }";
    Shader::with_body(declarations, "cell = In[0]; Out[0] = set_then_read(cell);", &[1], &[8])
        .flags("-HV 202x")
        .dispatch(1);
}

#[test]
fn backward_compatibility_lets_a_uniform_be_written() {
    let declarations = "cbuffer Constants : register(b5) { int base; int untouched; }; void raise() { base += 10; }";
    let shader = Shader::with_body(
        declarations,
        "raise(); Out[0] = base + untouched + In[0];",
        &[100],
        &[113],
    );
    shader.flags("-Gec -HV 2016").buffer("b5", &[1, 2, 0, 0]).dispatch(1);
}
