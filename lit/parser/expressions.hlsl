// RUN: %hlslc -T lib_6_3 -ast-dump %s | FileCheck %s --strict-whitespace

void precedence() {
  // CHECK:      {{^}}    Binary -
  // CHECK-NEXT: {{^}}      Binary +
  // CHECK-NEXT: {{^}}        Name a
  // CHECK-NEXT: {{^}}        Binary *
  // CHECK-NEXT: {{^}}          Name b
  // CHECK-NEXT: {{^}}          Unary -
  // CHECK-NEXT: {{^}}            Postfix ++
  // CHECK-NEXT: {{^}}              Name c
  // CHECK-NEXT: {{^}}      Name d
  a + b * -c++ - d;

  // `?:` groups to the right, and an assignment belongs to its last operand.
  // CHECK-NEXT: {{^}}    Conditional
  // CHECK-NEXT: {{^}}      Name a
  // CHECK-NEXT: {{^}}      Name b
  // CHECK-NEXT: {{^}}      Conditional
  // CHECK-NEXT: {{^}}        Name c
  // CHECK-NEXT: {{^}}        Name d
  // CHECK-NEXT: {{^}}        Assign >>=
  a ? b : c ? d : e >>= 1;
}

// CHECK-LABEL: Function dangling_else
// CHECK:      {{^}}    If
// CHECK-NEXT: {{^}}      Name a
// CHECK-NEXT: {{^}}      If
// CHECK-NEXT: {{^}}        Name b
// CHECK-NEXT: {{^}}        Break
// CHECK-NEXT: {{^}}        Continue
void dangling_else() { if (a) if (b) break; else continue; }
