//! Debug information leaves the results as they are.

use crate::harness::Shader;

#[test]
fn described_variables_keep_their_values() {
    let declarations = "struct Sum { int parts[3]; int2 ends; bool done; };
        static int calls;
        void add(inout Sum sum, int at, int amount) { sum.parts[at] += amount; calls++; }";
    let body = "Sum sum = (Sum)0;
        int3 unused = int3(In[0] * 7, In[1], 4);
        for (int i = 0; i < In[0]; i++) {
            if (i == In[1]) continue;
            add(sum, i % 3, i);
            sum.ends.y = i;
        }
        [unroll] for (int j = 0; j < 3; j++) Out[j] = sum.parts[j];
        Out[3] = sum.ends.y;
        Out[4] = calls + unused.z;";
    for flags in ["-Zi", "-Zi -Od -fspv-debug=vulkan-with-source"] {
        Shader::with_body(declarations, body, &[7, 4], &[9, 1, 7, 6, 10]).flags(flags).dispatch(1);
    }
}
