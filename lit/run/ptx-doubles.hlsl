// A byte-address buffer aligns a double only to a word, so it moves as two. Some drivers get
// the low one wrong if 'cvt' takes it.
// RUN: %hlslc --target=nvptx64-nvidia-cuda %s | FileCheck %s --implicit-check-not=cvt.u32.u64
// CHECK-COUNT-2: ld.global.b32
// CHECK: mul{{.*}}.f64
// CHECK-COUNT-2: st.global.b32
RWByteAddressBuffer Bytes;
[numthreads(1, 1, 1)] void main() { Bytes.Store<double>(12, Bytes.Load<double>(4) * 3); }
