//! `IDxcContainerReflection`.

use std::borrow::Cow;

use hlslc_dxil::{Container, PartName, as_container};

use crate::blob::Blob;
use crate::com::{self, Class, Com, Error, Guid, Interface, Lent, Out, Outcome, Shared, interface};
use crate::{ids, reflection};

#[derive(Default)]
pub struct ContainerReflection(Shared<Option<Blob>>);

impl Class for ContainerReflection {
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::CONTAINER_REFLECTION]
        Self::load, Self::count, Self::name, Self::contents, Self::find, Self::reflect,
    )];
}

fn part<'a>(container: &Container<'a>, index: u32) -> Result<(PartName, &'a [u8]), Error> {
    container.parts().get(index as usize).copied().ok_or(Error::BOUNDS)
}

impl ContainerReflection {
    fn with(&self, action: impl FnOnce(&Blob, &Container) -> Outcome) -> Outcome {
        let blob = self.0.lock().clone().ok_or(Error::INVALID_STATE)?;
        action(&blob, &Container::open(blob.bytes()).ok_or(Error::INVALID_STATE)?)
    }

    /// Takes a debug file too. Null unloads.
    fn load(&self, container: Lent<com::Blob>) -> Outcome {
        let blob = container.get().ok().map(|blob| match as_container(blob.bytes()) {
            Cow::Borrowed(_) => blob.clone(),
            Cow::Owned(bytes) => Blob::binary(bytes),
        });
        Error::INVALID_ARGUMENT
            .unless(blob.iter().all(|it| Container::open(it.bytes()).is_some()))?;
        *self.0.lock() = blob;
        Ok(())
    }

    fn count(&self, out: Out<u32>) -> Outcome {
        self.with(|_, container| out.set(container.parts().len() as u32))
    }

    fn name(&self, index: u32, out: Out<u32>) -> Outcome {
        self.with(|_, container| out.set(u32::from_le_bytes(part(container, index)?.0)))
    }

    fn contents(&self, index: u32, out: Out<Blob>) -> Outcome {
        self.with(|blob, container| {
            let (_, contents) = part(container, index)?;
            out.set(
                blob.slice(
                    contents.as_ptr().addr() - blob.bytes().as_ptr().addr(),
                    contents.len(),
                )?,
            )
        })
    }

    fn find(&self, name: u32, out: Out<u32>) -> Outcome {
        self.with(|_, container| {
            let index = container.parts().iter().position(|(it, _)| *it == name.to_le_bytes());
            out.set(index.ok_or(Error::NOT_FOUND)? as u32)
        })
    }

    fn reflect(&self, index: u32, id: Option<&Guid>, out: Out<Com>) -> Outcome {
        self.with(|_, container| {
            let is_program = matches!(&part(container, index)?.0, b"DXIL" | b"ILDB" | b"STAT");
            Error::NOT_IMPLEMENTED.unless(is_program)?;
            reflection::of(container)?.give_as(id, out)
        })
    }
}
