// What a name has been declared to be decides how the brackets around it parse.
// RUN: %hlslc -T lib_6_3 -HV 202x -ast-dump %s | FileCheck %s

struct Light { float power; };
template <int N> int twice();

// CHECK-LABEL: Function type_in_parentheses
// CHECK:      Cast
// CHECK-NEXT:   Type Light
// CHECK-NEXT:   Unary -
void type_in_parentheses() { (Light) - 1; }

// CHECK-LABEL: Function parameter_hides_type
// CHECK:      Binary -
// CHECK-NEXT:   Paren
void parameter_hides_type(float Light) { (Light) - 1; }

// CHECK-LABEL: Function block_hides_type
// CHECK: Binary -
// CHECK: Cast
void block_hides_type() {
  { float a, Light; (Light) - 1; }
  (Light) - 1;
}

// CHECK-LABEL: Function template_or_comparison
// CHECK:      Call
// CHECK-NEXT:   Name twice<>
// CHECK-NEXT:     Paren
// CHECK-NEXT:       Binary >
// CHECK:      Binary >
// CHECK-NEXT:   Binary <
// CHECK-NEXT:     Name twice
void template_or_comparison() {
  twice<(2 > 1)>();
  int twice;
  twice < 2 > (1);
}

// CHECK-LABEL: Function joined_closers
// CHECK:      Type Buffer<>
// CHECK-NEXT:   Name vector<>
// CHECK:      Declarator b
void joined_closers() { Buffer<vector<float, 2>> b; }

// CHECK-LABEL: Function contextual_keywords
// CHECK:      Modifier sample
// CHECK:      Declarator sample
// CHECK:      Assign =
// CHECK-NEXT:   Name sample
void contextual_keywords(sample float x) { float sample; sample = x; }
