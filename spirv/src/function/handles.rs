//! From a handle to its descriptor, and to the members of a buffer.

use hlslc_codegen::view::{Handle, MOST_CHOICES};
use hlslc_frontend::program::Access;
use hlslc_frontend::translation::Since;
use spirv::{Capability, Decoration, Scope, StorageClass, Word};

use super::Writer;
use super::memory::Pointer;
use crate::builder::concat;
use crate::module::{Descriptors, NEVER, Ty, View, is_coherent};

impl Writer<'_, '_> {
    /// The variable behind a handle, and the index of the descriptor if it is an array.
    pub(super) fn descriptor(&mut self, handle: Handle, view: View) -> (Descriptors, Option<Word>) {
        let (resources, vulkan) = (&self.m.input.layout.resources, self.m.input.vulkan);
        let (mut id, whole) = (handle.resource, &resources[handle.resource]);
        if whole.is_bound_in_parts(vulkan) {
            let constant = handle.index.and_then(|index| self.function.constant(index));
            let Some(mut index) =
                constant.map(|bits| bits[0] as u32).filter(|&it| Some(it) < whole.count())
            else {
                let name = &whole.name;
                self.m.error(format!("each element of '{name}' has its own binding, so its index must be within its bounds, and a constant if a status is read or there are more than {MOST_CHOICES} choices"));
                return (self.m.descriptors(id, view, Some(0)), None);
            };
            if let Some(each) = whole.parts.first().and_then(|&part| resources[part].count()) {
                (id, index) = (whole.parts[(index / each) as usize], index % each);
            }
            let is_flattened = resources[id].is_flattened(vulkan);
            let descriptors = self.m.descriptors(id, view, is_flattened.then_some(index));
            self.mention(descriptors.id, descriptors.class);
            let is_array = !is_flattened && !resources[id].dimensions.is_empty();
            return (descriptors, is_array.then(|| self.m.out.uint(index)));
        }
        let index = handle.index.filter(|_| !whole.dimensions.is_empty());
        let descriptors = self.m.descriptors(id, view, None);
        self.mention(descriptors.id, descriptors.class);
        if index.is_some_and(|it| self.function.constant(it).is_none()) {
            let es = if descriptors.class == StorageClass::StorageBuffer { NEVER } else { 320 };
            let feature = "a variable index into resources, without -fspv-flatten-resource-arrays,";
            self.m.translate(feature, Since::new(400, es, 0, 0));
        }
        if handle.non_uniform && index.is_some() {
            self.m.require(Capability::ShaderNonUniform);
            descriptors.non_uniform.into_iter().for_each(|capability| self.m.require(capability));
        }
        (descriptors, index.map(|index| self.get(index).id))
    }

    /// Marks something that was reached through a handle whose index may differ between lanes.
    pub(super) fn mark_non_uniform(&mut self, handle: Handle, id: Word) -> Word {
        if handle.non_uniform
            && self.m.out.capabilities.contains(&Capability::ShaderNonUniform)
            && handle.index.is_some()
        {
            self.m.out.flag(id, Decoration::NonUniform);
        }
        id
    }

    pub(super) fn descriptor_pointer(&mut self, handle: Handle, view: View) -> (Descriptors, Word) {
        let (descriptors, index) = self.descriptor(handle, view);
        let pointer =
            self.chain(descriptors.id, descriptors.class, descriptors.element, index.as_slice());
        (
            descriptors,
            if index.is_some() { self.mark_non_uniform(handle, pointer) } else { pointer },
        )
    }

    pub(super) fn member_pointer(
        &mut self,
        handle: Handle,
        view: View,
        pointee: Ty,
        path: &[Word],
    ) -> Pointer {
        let pointee_id = self.m.type_id(pointee);
        Pointer::new(
            self.member_chain(handle, view, pointee_id, path),
            pointee,
            self.sharing(handle),
        )
    }

    pub(super) fn member_chain(
        &mut self,
        handle: Handle,
        view: View,
        pointee: Word,
        path: &[Word],
    ) -> Word {
        let (descriptors, index) = self.descriptor(handle, view);
        let id =
            self.chain(descriptors.id, descriptors.class, pointee, &concat(index.as_slice(), path));
        self.mark_non_uniform(handle, id)
    }

    pub(super) fn sharing(&self, handle: Handle) -> Option<Scope> {
        let resource = &self.m.input.layout.resources[handle.resource];
        match resource.ty.access {
            Access::Read => None,
            _ if is_coherent(resource) => Some(Scope::QueueFamily),
            _ => self.entry.thread_group.map(|_| Scope::Workgroup),
        }
    }
}
