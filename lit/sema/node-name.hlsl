// RUN: %hlslc -T lib_6_8 -verify %s

[shader("node")] [NodeLaunch("thread")]
[NodeID("", 1)] // expected-error {{a node's name cannot be empty}}
void unnamed() {}
