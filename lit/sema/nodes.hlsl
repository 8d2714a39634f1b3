// RUN: %hlslc -T lib_6_8 -verify %s

struct Work { uint item; };
struct Misshapen { float3 size : SV_DispatchGrid; }; // expected-error {{SV_DispatchGrid takes up to three}}

void bad_records(NodeOutput<int> a,      // expected-error {{a node's record must be a struct}}
                 NodeOutput<Misshapen> b);

[shader("node")] [numthreads(1, 1, 1)]
void no_grid() {} // expected-error {{a broadcasting node needs either [NodeDispatchGrid] or [NodeMaxDispatchGrid]}}

[shader("node")] [NodeLaunch("thread")]
void wrong_input(DispatchNodeInputRecord<Work> input) {} // expected-error {{is the input of a broadcasting node}}

[shader("node")] [NodeLaunch("thread")]
void wrong_id(uint3 group : SV_GroupID) {} // expected-error {{a thread node has no 'SV_GroupID'}}

[shader("node")] [NodeLaunch("thread")]
void shares_with_itself([MaxRecordsSharedWith(next)] NodeOutput<Work> next) {} // expected-error {{must name another output}}

[shader("node")] [NodeLaunch("thread")]
void writes_input(ThreadNodeInputRecord<Work> input) {
  input.Get().item = 1;                     // expected-error {{is read-only}}
  Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); // expected-error {{needs a thread group, which this node shader lacks}}
}
