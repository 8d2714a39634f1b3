//! The values that tests pass to shaders and expect back.

use std::fmt::Debug;

use ash::vk;
use half::f16;

/// A texel's format, and its size in bytes.
#[derive(Clone, Copy)]
pub struct Format {
    pub format: vk::Format,
    pub size: u32,
}

/// A scalar, or an array that stands for a vector.
pub trait Data: Copy + Debug + 'static {
    /// The format of one, two and four of its scalars.
    const FORMATS: [vk::Format; 3];
    const COMPONENTS: usize = 1;

    fn hlsl_name() -> String;

    fn matches(self, expected: Self) -> bool;

    fn to_bytes(self) -> Vec<u8>;

    fn from_bytes(bytes: &[u8]) -> Self;

    fn format() -> Format {
        Format { format: Self::FORMATS[Self::COMPONENTS / 2], size: size_of::<Self>() as u32 }
    }
}

fn is_near(actual: f64, expected: f64, tolerance: f64) -> bool {
    actual == expected
        || actual.is_nan() && expected.is_nan()
        || expected.is_finite() && (actual - expected).abs() <= tolerance * expected.abs().max(1.0)
}

macro_rules! scalars {
    ($($ty:ty, $name:literal, [$($format:ident),*], $matches:expr;)*) => {$(
        impl Data for $ty {
            const FORMATS: [vk::Format; 3] = [$(vk::Format::$format),*];

            fn hlsl_name() -> String {
                $name.into()
            }

            fn matches(self, expected: Self) -> bool {
                let matches: fn(Self, Self) -> bool = $matches;
                matches(self, expected)
            }

            fn to_bytes(self) -> Vec<u8> {
                self.to_le_bytes().into()
            }

            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|index| bytes[index]))
            }
        }
    )*};
}

scalars! {
    i16, "int16_t", [R16_SINT, R16G16_SINT, R16G16B16A16_SINT], |a, b| a == b;
    u16, "uint16_t", [R16_UINT, R16G16_UINT, R16G16B16A16_UINT], |a, b| a == b;
    i32, "int", [R32_SINT, R32G32_SINT, R32G32B32A32_SINT], |a, b| a == b;
    u32, "uint", [R32_UINT, R32G32_UINT, R32G32B32A32_UINT], |a, b| a == b;
    i64, "int64_t", [R64_SINT, R64G64_SINT, R64G64B64A64_SINT], |a, b| a == b;
    u64, "uint64_t", [R64_UINT, R64G64_UINT, R64G64B64A64_UINT], |a, b| a == b;
    f16, "float16_t", [R16_SFLOAT, R16G16_SFLOAT, R16G16B16A16_SFLOAT],
        |a, b| is_near(a.into(), b.into(), 4e-3);
    f32, "float", [R32_SFLOAT, R32G32_SFLOAT, R32G32B32A32_SFLOAT],
        |a, b| is_near(a.into(), b.into(), 1e-4);
    f64, "double", [R64_SFLOAT, R64G64_SFLOAT, R64G64B64A64_SFLOAT], |a, b| is_near(a, b, 1e-12);
}

impl<T: Data, const N: usize> Data for [T; N] {
    const FORMATS: [vk::Format; 3] = T::FORMATS;
    const COMPONENTS: usize = N;

    fn hlsl_name() -> String {
        format!("{}{N}", T::hlsl_name())
    }

    fn matches(self, expected: Self) -> bool {
        self.into_iter().zip(expected).all(|(actual, expected)| actual.matches(expected))
    }

    fn to_bytes(self) -> Vec<u8> {
        encode(&self)
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::from_bytes(&bytes[index * size_of::<T>()..]))
    }
}

pub fn encode<T: Data>(values: &[T]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_bytes()).collect()
}

pub fn decode<T: Data>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(T::from_bytes)
}

/// Describes how the bytes that it is given differ from some values, if they do.
type Comparison = Box<dyn Fn(&[u8]) -> Option<String>>;

pub struct Expectation(Comparison);

impl Expectation {
    pub fn new<T: Data>(place: &str, expected: &[T]) -> Self {
        let (place, expected) = (place.to_owned(), expected.to_vec());
        Self(Box::new(move |bytes| {
            let actual: Vec<T> = decode(bytes).take(expected.len()).collect();
            let is_wrong = |&at: &usize| actual.get(at).is_none_or(|a| !a.matches(expected[at]));
            let first = (0..expected.len()).find(is_wrong)?;
            Some(format!(
                "{place} differs at {first}\n  actual: {actual:?}\nexpected: {expected:?}"
            ))
        }))
    }

    #[track_caller]
    pub fn verify(&self, target: impl Debug, bytes: &[u8]) {
        if let Some(difference) = self.0(bytes) {
            panic!("on {target:?}, {difference}");
        }
    }
}
