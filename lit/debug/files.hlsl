// RUN: rm -rf %t && mkdir -p %t/symbols && cd %t
// RUN: %hlslc -T ps_6_0 %s -Fo plain -Fsh plain.hash

// By default it is embedded, and the code's hash is as without it.
// RUN: %hlslc -T ps_6_0 %s -Zi -Fo embedded -Fsh embedded.hash && cmp plain.hash embedded.hash
// RUN: obj2yaml embedded | FileCheck %s --check-prefix=EMBEDDED
// EMBEDDED: Name: ILDB
// EMBEDDED: Name: ILDN

// RUN: %hlslc -T ps_6_0 %s -Zi -Fd symbols/ -Fo split
// RUN: obj2yaml split | FileCheck %s --check-prefix=SPLIT --implicit-check-not=ILDB
// RUN: %hlslc -T ps_6_0 %s -Zi -Qstrip_debug -Fo stripped && cmp split stripped
// RUN: %hlslc -dumpbin split > names && ls symbols >> names && FileCheck < names %s --check-prefix=NAMED
// SPLIT: Name: ILDN
// NAMED: shader hash: [[HASH:[0-9a-f]{32}]]
// NAMED: {{^}}[[HASH]].pdb

// RUN: %hlslc -T ps_6_0 %s -Zi -Fd own.pdb -Qembed_debug -Fo both
// RUN: obj2yaml both | FileCheck %s --check-prefix=EMBEDDED
// RUN: %hlslc -dumpbin own.pdb | grep -v RUN | FileCheck %s --check-prefix=PDB
// RUN: llvm-pdbutil dump --summary own.pdb | FileCheck %s --check-prefix=STREAMS
// PDB: = distinct !DISubprogram({{.*}}name: "main"
// STREAMS: Number of streams: 6

// RUN: %hlslc -T ps_6_0 %s -Zs -Fd slim.pdb -Fo slim
// RUN: grep -qa 'return color \* 2' slim.pdb && not grep -qa 'D[w]arf Version' slim.pdb

// RUN: %hlslc -T ps_6_0 %s -Zi -Zss -Fo sourced -Fsh sourced.hash && not cmp plain.hash sourced.hash

// RUN: %hlslc -T ps_6_0 %s -Fd idle.pdb -Fo idle 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: note: -Fd has no effect without -Zi

float4 main(float4 color : COLOR) : SV_Target { return color * 2; }
