//! `IDxcVersionInfo`, of the compiler, the validator, or whatever wrote a debug file.

use hlslc_dxil::reflect::CompilerVersion;

use crate::com::{Class, Interface, Out, Outcome, Owned, interface};
use crate::ids;

/// A class that tells a version: this library's, unless it says otherwise.
pub trait Versioned: Class {
    const NUMBERS: Interface<Self> = interface!(
        [ids::VERSION_INFO, ids::VERSION_INFO_2]
        Self::number, Self::flags, Self::commit,
    );
    const DESCRIPTION: Interface<Self> = interface!([ids::VERSION_INFO_3] Self::description);

    fn version(&self) -> CompilerVersion {
        const NAME: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));
        CompilerVersion {
            // Clients choose shader models by it, so it is the first DXC's that has all of ours.
            number: [1, 9],
            flags: 0,
            commit_count: 0,
            // Engines key their caches of shaders by it.
            commit: NAME.replace(' ', "-"),
            description: NAME.into(),
        }
    }

    fn number(&self, major: Out<u32>, minor: Out<u32>) -> Outcome {
        let number = self.version().number;
        major.set(number[0]).and(minor.set(number[1]))
    }

    fn flags(&self, out: Out<u32>) -> Outcome {
        out.set(self.version().flags)
    }

    fn commit(&self, count: Out<u32>, hash: Out<Owned>) -> Outcome {
        count.set(self.version().commit_count)?;
        hash.set(Owned::narrow(&self.version().commit)?)
    }

    fn description(&self, out: Out<Owned>) -> Outcome {
        out.set(Owned::narrow(&self.version().description)?)
    }
}

impl Class for CompilerVersion {
    const INTERFACES: &[Interface<Self>] = &[Self::NUMBERS, Self::DESCRIPTION];
}

impl Versioned for CompilerVersion {
    fn version(&self) -> CompilerVersion {
        self.clone()
    }
}
