//! What generated code and the runtime agree on.

use std::ffi::c_void;
use std::sync::atomic::AtomicBool;

use hlslc_codegen::view::TextureOp;
use hlslc_frontend::Span;
use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::program::{LocalId, RayQueryMethod};

use crate::runtime::Template;

/// No vector is larger, or needs more alignment: 128 lanes of 64 bits.
pub const MAX_VECTOR_BYTES: u32 = 1024;

/// Runs the group at these coordinates.
pub type RunGroup = unsafe extern "C" fn(*const Environment, u32, u32, u32);

/// What one host thread gives to every group that it runs.
#[repr(C)]
pub struct Environment {
    /// One for each of the layout's resources.
    pub tables: *const Table,
    pub shared: *mut u8,
    pub frames: *mut u8,
    /// Rows of one word for each lane: the mask, a site's arguments, and then its results.
    pub exchange: *mut u32,
    /// Every loop ends the group once this is set.
    pub stop: *const AtomicBool,
    /// Takes `server`, a site's number, and the wave's.
    pub serve: unsafe extern "C" fn(*mut c_void, u32, u32),
    pub server: *mut c_void,
}

#[repr(C)]
pub struct Table {
    /// An empty descriptor follows the last, for every index that is too large.
    pub descriptors: *const Descriptor,
    pub count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub base: *mut u8,
    pub counter: *mut u32,
    /// In bytes.
    pub size: u32,
    /// How many values each coordinate can take at the first level. A buffer has one: its element.
    pub extent: [u32; 3],
    /// The size of a texel whose channels need no conversion, or else zero.
    pub plain_texel: u32,
    pub levels: u32,
    pub samples: u32,
    /// Flags from [`simple_sampler`], or zero for any other.
    pub simple_sampler: u32,
}

/// Of a sampler that has one filter, clamps or wraps, and does not raise the level of detail.
pub mod simple_sampler {
    pub const POINT: u32 = 1;
    pub const LINEAR: u32 = 2;
    pub const WRAP: u32 = 4;
}

/// The bytes that each host thread needs.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub shared: u64,
    pub frames: u64,
    pub exchange: u64,
}

/// A place in the code that calls the runtime.
pub struct Site {
    pub service: Service,
    /// The row of its first result.
    pub results: u32,
    pub trace: Trace,
}

/// A place in the source, and each call on the way there, innermost first.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Trace {
    pub span: Span,
    /// The function that is called, and where.
    pub calls: Vec<(String, Span)>,
}

/// Each comment lists the arguments. A resource comes as its index in its table, a 64-bit value as
/// two words, and a 16-bit value widened.
pub enum Service {
    /// Texture, three coordinates, level, sample. Gives four channels.
    Fetch(ResourceId),
    /// Texture, three coordinates, sample, and then so many words.
    Store(ResourceId, u32),
    /// Gives four channels, or a level of detail.
    Sample(Sampling),
    /// Texture, sample. Gives two floats.
    SamplePosition(ResourceId),
    /// Scene, query, flags, mask, origin, least T, direction, most T.
    Trace(ResourceId),
    /// Query, and the method's argument. A transform comes by this row of its 4x3 form.
    Query(RayQueryMethod, u8),
    /// Every component of every value.
    Print(Template),
    /// The thread's `SV_GroupIndex`, and then what the check needs.
    Check(Check),
}

/// Its arguments are: texture, sampler, four coordinates; a level or bias; three components each of
/// two gradients if it has them; the reference value, least level, and offsets of three components.
pub struct Sampling {
    pub op: TextureOp,
    pub texture: ResourceId,
    pub sampler: ResourceId,
    pub has_gradients: bool,
    pub compares: bool,
    pub offsets: usize,
}

pub enum Check {
    /// Whether it is a NaN.
    NotFinite,
    /// The variable, as [`unassigned_mark`] gives it.
    Unassigned,
    /// So many coordinates, and then the limit of each.
    OutOfBounds {
        what: String,
        unit: &'static str,
        coordinates: usize,
    },
    /// The element, the byte offset in the group's memory, and for a write the scalar.
    Shared {
        name: String,
        access: SharedAccess,
        bytes: u32,
    },
    Barrier,
    /// Every wave has ended or come to a barrier. One lane says so.
    AllWaiting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SharedAccess {
    Read,
    Write,
    Atomic { reads: bool },
}

/// What stands for an element of a variable that is too large to have marks.
pub const UNKNOWN_VARIABLE: u32 = u32::MAX;

/// Zero stands for a value that has been assigned.
pub fn unassigned_mark(variable: LocalId) -> u32 {
    variable.index() as u32 + 1
}

pub fn marked_variable(mark: u32) -> Option<LocalId> {
    (mark != UNKNOWN_VARIABLE).then(|| LocalId::new(mark as usize - 1))
}
