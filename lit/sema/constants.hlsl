// RUN: %hlslc -T lib_6_3 -verify %s

// Literals compute in 64 bits, typed integers in their own.
static_assert((1 << 40) >> 39 == 2);
static_assert(1u << 33 == 2u);
static_assert(0xFFFFFFFFu + 1u == 0u);
static_assert(-7 / 2 == -3 && -7 % 2 == -1);
static_assert(010 == 8 && 0x10 == 16 && 'a' == 97 && '\n' == 10);
static_assert((int)-1.9 == -1 && (uint)-1.0f == 0u && (bool)0.1);
static_assert(0.1f != 0.1L && (float)0.1 == 0.1f);
static_assert(asuint(1.0f) == 0x3F800000u && max(2, 3) == 3 && pow(2.0, 10.0) == 1024);

static const int2x3 grid = {1, 2, 3, 4, 5, 6};
static_assert(grid[1][0] == 4 && grid._m01 == 2 && ((int2x2)grid)._22 == 5);

struct Pair { int first; float2 second; };
static const Pair pairs[] = {1, 2.5, 3, {4, float2(5, 6)}};
static_assert(sizeof(pairs) == 24 && pairs[0].second.x == 2.5 && pairs[1].first == 4);

struct Padded { float a; double b; uint c : 20; uint d : 12; uint e : 1; };
static_assert(sizeof(Padded) == 24);

enum class Level : uint { Low = 3, High = Low * 2, Higher };
static_assert((uint)Level::Higher == 7);

static_assert(1 + 1 == 3, "arithmetic"); // expected-error {{static assertion failed: arithmetic}}

const int Count = 4;   // expected-note {{without 'static', a 'const' global is set by the application}}
float variable[Count]; // expected-error {{an array's length must be a constant}}
float empty[0];        // expected-error {{an array's length must be positive}}
float huge[1 << 30];   // expected-error {{passes the limit}}

static int wide = 18446744073709551616; // expected-error {{too large for any integer type}}
static float odd = 1.0q;                // expected-error {{invalid suffix 'q'}}
