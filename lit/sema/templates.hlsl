// RUN: %hlslc -T lib_6_3 -verify %s

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };
static_assert(Factorial<5>::value == 120);

template <typename T> struct Rank { static const int value = 0; };
template <typename T, int N> struct Rank<vector<T, N> > { static const int value = 1; };
template <int N> struct Rank<vector<bool, N> > { static const int value = -1; };
template <typename T, int N> struct Rank<T[N]> { static const int value = 10 + Rank<T>::value; };
static_assert(Rank<float>::value == 0 && Rank<int3>::value == 1 && Rank<bool2>::value == -1);
static_assert(Rank<float2[3][4]>::value == 21);

// A substitution that fails only removes its candidate.
template <bool B, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using Type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::Type width(T);
template <typename T> typename EnableIf<sizeof(T) == 8, uint>::Type width(T);
static_assert(std::is_same<int, decltype(width(1.0f))>::value);
static_assert(std::is_same<uint, decltype(width(1.0L))>::value);

template <typename T> using Triple = vector<T, 3>;
template <typename T> static const uint Bits = sizeof(T) * 8;
static_assert(Bits<Triple<float> > == 96);

template <typename T> struct Cell { T value; };
template <template <typename> class C, typename T> C<int> as_ints(C<T>);
static Cell<float> cell;
static_assert(std::is_same<Cell<int>, decltype(as_ints(cell))>::value);

template <typename T> T first(T a, T b); // expected-note {{'T' would be both 'float' and 'int'}}
template <typename T> T make();          // expected-note {{nothing decides template parameter 'T'}}
void undeduced(float f, int i) {
  first(f, i); // expected-error {{no matching function}}
  make();      // expected-error {{no matching function}}
}

template <typename T> float inner(T t) { return t.radius; } // expected-error {{not a swizzle of 'float'}}
template <typename T> float outer(T t) { return inner(t); } // expected-note {{in 'inner<float>', instantiated here}}
float chain() { return outer(1.0f); }                       // expected-note {{in 'outer<float>', instantiated here}}

// A method is checked only if it is called.
template <typename T> struct Box { T value; float area() { return value.width; } };
static Box<int> unmeasured;
