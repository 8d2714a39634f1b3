//! The library's only symbols.

use super::object::guarded;
use super::parameters::Parameter;
use super::{Allocator, Com, Error, Guid, Lent, Out};

#[unsafe(export_name = "DxcCreateInstance")]
extern "system" fn create(class: Option<&Guid>, id: Option<&Guid>, out: Out<Com>) -> u32 {
    out.prepare();
    guarded(|| crate::create(*class.ok_or(Error::POINTER)?)?.give_as(id, out))
}

/// The compiler has no way to use a client's allocator.
#[unsafe(export_name = "DxcCreateInstance2")]
extern "system" fn create_with_allocator(
    _: Lent<Allocator>,
    class: Option<&Guid>,
    id: Option<&Guid>,
    out: Out<Com>,
) -> u32 {
    create(class, id, out)
}
