//! `IStream`, for reading a blob.

use crate::blob::Blob;
use crate::com::{
    Address, Class, Com, Error, Interface, Out, Outcome, Room, Shared, Ulong, interface,
};
use crate::ids;

pub struct Stream {
    blob: Blob,
    position: Shared<usize>,
}

/// `STATSTG`.
#[derive(Default)]
#[repr(C)]
struct Statistics {
    name: Address,
    kind: u32,
    size: u64,
    rest: [u32; 14],
}

impl Class for Stream {
    #[rustfmt::skip]
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::SEQUENTIAL_STREAM, ids::STREAM]
        Self::read, /* Write */ Self::refuse, Self::seek, /* SetSize */ Self::refuse,
        /* CopyTo */ Self::refuse, /* Commit */ Self::refuse, /* Revert */ Self::refuse,
        /* LockRegion */ Self::refuse, /* UnlockRegion */ Self::refuse, Self::stat, Self::duplicate,
    )];
}

impl Stream {
    pub fn over(blob: Blob) -> Self {
        Self { blob, position: Shared::default() }
    }

    fn refuse(&self) -> Outcome {
        Err(Error::NOT_IMPLEMENTED)
    }

    fn read(&self, room: Room, wanted: Ulong, count: Out<Ulong>) -> Outcome {
        let mut position = self.position.lock();
        let rest = self.blob.bytes().get(*position..).unwrap_or_default();
        let taken = rest.len().min(wanted as usize);
        room.fill(&rest[..taken])?;
        *position += taken;
        count.offer(taken as Ulong);
        Error::FALSE.unless(taken == wanted as usize)
    }

    fn seek(&self, distance: i64, origin: u32, reached: Out<u64>) -> Outcome {
        let (mut position, size) = (self.position.lock(), self.blob.bytes().len());
        let from = *[0, *position, size].get(origin as usize).ok_or(Error::INVALID_ARGUMENT)?;
        let target = from.checked_add_signed(distance as isize).filter(|&it| it <= size);
        *position = target.ok_or(Error::FAIL)?;
        reached.offer(*position as u64);
        Ok(())
    }

    fn stat(&self, out: Out<Statistics>, _flags: u32) -> Outcome {
        const STREAM: u32 = 2;
        out.set(Statistics {
            kind: STREAM,
            size: self.blob.bytes().len() as u64,
            ..Default::default()
        })
    }

    fn duplicate(&self, out: Out<Com>) -> Outcome {
        let copy = Self::over(self.blob.clone());
        *copy.position.lock() = *self.position.lock();
        out.set(Com::new(copy))
    }
}
