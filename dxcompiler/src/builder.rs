//! `IDxcContainerBuilder`.

use hlslc_dxil::{Container, PartName};

use crate::blob::Blob;
use crate::com::{self, Class, Com, Error, Interface, Lent, Out, Outcome, Shared, interface};
use crate::ids;
use crate::result::{Outputs, kind};

/// The parts that a shader is valid without.
const OPTIONAL: [&PartName; 5] = [b"ILDB", b"ILDN", b"PRIV", b"RTS0", b"STAT"];

#[derive(Default)]
pub struct Builder(Shared<Plan>);

#[derive(Default)]
struct Plan {
    original: Option<Blob>,
    /// Each adds a part, or removes it.
    changes: Vec<(PartName, Option<Blob>)>,
}

impl Plan {
    fn container(&self) -> Container<'_> {
        let original = self.original.as_ref().and_then(|blob| Container::open(blob.bytes()));
        let mut container = original.unwrap_or_default();
        for (name, contents) in &self.changes {
            match contents {
                Some(blob) => container.set(name, blob.bytes()),
                None => _ = container.remove(name),
            }
        }
        container
    }
}

impl Class for Builder {
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::CONTAINER_BUILDER]
        Self::load, Self::add, Self::remove, Self::serialize,
    )];
}

impl Builder {
    fn load(&self, container: Lent<com::Blob>) -> Outcome {
        let (mut plan, blob) = (self.0.lock(), container.get()?);
        Error::INVALID_ARGUMENT
            .unless(plan.original.is_none() && Container::open(blob.bytes()).is_some())?;
        plan.original = Some(blob.clone());
        Ok(())
    }

    fn add(&self, name: u32, contents: Lent<com::Blob>) -> Outcome {
        let (mut plan, name, blob) = (self.0.lock(), name.to_le_bytes(), contents.get()?);
        let is_container = Container::open(blob.bytes()).is_some();
        Error::INVALID_ARGUMENT.unless(OPTIONAL.contains(&&name) && !is_container)?;
        Error::DUPLICATE_PART.unless(plan.container().part(&name).is_none())?;
        plan.changes.push((name, Some(blob.clone())));
        Ok(())
    }

    fn remove(&self, name: u32) -> Outcome {
        let (mut plan, name) = (self.0.lock(), name.to_le_bytes());
        Error::INVALID_ARGUMENT.unless(OPTIONAL.contains(&&name))?;
        Error::MISSING_PART.unless(plan.container().part(&name).is_some())?;
        plan.changes.push((name, None));
        Ok(())
    }

    /// The new container is signed if the old one was.
    fn serialize(&self, out: Out<Com>) -> Outcome {
        let plan = self.0.lock();
        let container = plan.container();
        let last_change = plan.changes.iter().rfind(|(name, _)| name == b"RTS0");
        let verdict = match last_change {
            Some((_, Some(_))) => container.validate_root_signature(),
            _ => Ok(()),
        };
        out.set(Com::new(match verdict {
            Ok(()) => {
                let bytes = container.to_bytes(container.is_signed());
                Outputs::new(Ok(()), kind::OBJECT, Blob::binary(bytes))
            }
            Err(message) => Outputs::failure(Error::INCORRECT_ROOT_SIGNATURE, message),
        }))
    }
}
