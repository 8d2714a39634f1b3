//! Past each limit there is a located error that names it, and below it the stack holds.

use hlslc::{MemoryFiles, Options, Output, Source, Target};

/// Compiles on a thread with less stack than any engine's workers have.
fn compile(declarations: &str, body: &str, target: Target) -> Output {
    let text = format!(
        "RWStructuredBuffer<float> o; uint n;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let run = move || {
        let files = MemoryFiles::new().with("a.hlsl", &text).with("long.h", " ".repeat(1 << 20));
        let options = Options::new("cs_6_0").unwrap().target(target).debug_information(true);
        hlslc::compile(&Source::new("a.hlsl", text), &options.reflect(true), &files)
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn refuses(declarations: &str, body: &str, limit: &str) {
    let output = compile(declarations, body, Target::Dxil);
    let error = output.diagnostics().first().expect("there is an error");
    let message = error.message();
    assert!(message.contains("limit") && message.contains(limit), "{message}");
    assert!(!output.succeeded() && error.location().is_some(), "{message} has no place");
}

#[track_caller]
fn accepts(declarations: &str, body: &str) {
    for target in [Target::Dxil, Target::Spirv] {
        let output = compile(declarations, body, target);
        assert!(output.succeeded(), "{target:?}: {}", output.diagnostics()[0].message());
    }
}

/// Copies of a pattern in which `@` counts from 1, and `$` is one less.
fn series(count: usize, pattern: &str) -> String {
    let copy =
        |at: usize| pattern.replace('@', &at.to_string()).replace('$', &(at - 1).to_string());
    (1..=count).map(copy).collect()
}

fn nested(depth: usize, open: &str, inner: &str, close: &str) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

#[test]
fn source_size() {
    refuses(&"#include \"long.h\"\n".repeat(16), "", "16 MiB");
    refuses("", &";".repeat(1 << 22), "4194304 tokens");
}

#[test]
fn include_depth() {
    refuses("#include \"a.hlsl\"", "", "200 nested files");
}

#[test]
fn macro_expansion() {
    let chain = |depth| format!("#define M0 1\n{}", series(depth, "#define M@ M$\n"));
    accepts(&chain(1000), "o[0] = M1000;");
    refuses(&chain(1100), "o[0] = M1100;", "1024 deep");
    accepts("#define SAME(x) x", &format!("o[0] = {};", nested(500, "SAME(", "n", ")")));
    let doubling = "#define JOIN(x) x##x\n#define TWICE(x) JOIN(x)";
    refuses(doubling, &nested(40, "TWICE(", "x", ")"), "8388608 tokens");
    refuses(&format!("#if {}\n#endif", nested(300, "(", "1", ")")), "", "256");
}

#[test]
fn nesting() {
    accepts("", &nested(250, "if (o[n]) { o[1]++;", "", "}"));
    refuses("", &nested(260, "{", "", "}"), "256 deep");
    accepts("", &format!("o[0] = {} n;", "n * ".repeat(1000)));
    refuses("", &format!("o[0] = {} n;", "n * ".repeat(1100)), "1024 levels");
    let calls = |depth| {
        format!("float f0() {{ return n; }}{}", series(depth, "float f@() { return f$() * n; }"))
    };
    accepts(&calls(1000), "o[0] = f1000();");
    refuses(&calls(1100), "o[0] = f1100();", "1024 deep");
}

#[test]
fn templates() {
    let count =
        "template <int N> struct Count { static const int value = Count<N - 1>::value + 1; };
        template <> struct Count<0> { static const int value = 0; };";
    accepts(count, "o[0] = Count<250>::value;");
    refuses(count, "o[0] = Count<300>::value;", "256 deep");
    let tree = "template <int N, int M> struct T { T<N - 1, M * 2> a; T<N - 1, M * 2 + 1> b; };
        template <int M> struct T<0, M> {};";
    refuses(
        tree,
        "T<13, 0> a; T<13, 1> b; T<13, 2> c; T<13, 3> d; T<13, 4> e; T<13, 5> f; T<13, 6> g;",
        "100000",
    );
}

#[test]
fn constant_evaluation() {
    let doubling = series(30, "static const float a@[] = { a$, a$ };");
    refuses(&format!("static const float a0[] = {{ 1 }}; {doubling}"), "", "8388608 scalars");
}

#[test]
fn arrays() {
    refuses("typedef float4 Huge[100000000];", "", "268435456 scalars");
    refuses(&format!("typedef float Deep{};", "[1]".repeat(65)), "", "64 dimensions");
    refuses("", "float a[5000000]; a[n] = 1; o[0] = a[0];", "4194304 elements");
    refuses(
        "struct S { float a[20000]; }; S f() { S s; return s; }",
        "o[0] = f().a[n];",
        "16384 elements",
    );
    accepts(
        "static float4 s[4000000];",
        "float a[4000000] = (float[4000000])n; s[n] = a[n]; o[0] = s[1].x;",
    );
}

#[test]
fn structs() {
    let chain =
        |depth| format!("struct S0 {{ float a; }}; {}", series(depth, "struct S@ { S$ a; };"));
    accepts(&(chain(120) + "S120 uniform_one;"), "S120 copy = uniform_one; o[0] = (float)copy;");
    refuses(&chain(130), "", "128 deep");
    refuses(
        &format!("struct S0 {{}}; {}", series(100, "struct S@ { S$ a, b; };")),
        "",
        "65536 fields",
    );
    let many = format!("struct S {{ Texture2D t; }}; {}", series(17, "S all@[4096];"));
    refuses(&many, "", "65536 resources");
}

#[test]
fn inlining() {
    refuses(
        &format!("void f0() {{}} {}", series(40, "void f@() { f$(); f$(); }")),
        "f40();",
        "4194304 operations",
    );
}

#[test]
fn unrolling() {
    refuses("", "[unroll] for (int i = 0; i < 2000; i++) o[i] = n;", "1024 iterations");
    let body =
        format!("[unroll] for (int i = 0; i < 1000; i++) {{ {} }}", series(100, "o[i + @] += n;"));
    refuses("", &body.repeat(3), "1048576 instructions");
}

#[test]
fn deep_loops_and_wide_switches_are_below_every_limit() {
    accepts("", &(series(200, "for (uint i@ = 0; i@ < n; i@++)") + "o[0] += 1;"));
    accepts("", &format!("switch (n) {{ {} }}", series(3000, "case @: o[@] = o[0]; break;")));
}

#[test]
fn diagnostics() {
    let output = compile("", &"x; ".repeat(1500), Target::Dxil);
    let [.., last_error, note] = output.diagnostics() else { panic!("there are many errors") };
    assert!(note.message().contains("limit of 1000") && output.diagnostics().len() == 1001);
    assert_eq!(last_error.location().unwrap().column(), 37 + 3 * 999);
}
