//! `IDxcResult`: a status and its outputs.

use std::collections::BTreeMap;

use crate::blob::Blob;
use crate::com::{Class, Com, Error, Guid, Interface, Out, Outcome, interface};
use crate::ids;

/// `DXC_OUT_KIND`.
pub mod kind {
    pub const NONE: u32 = 0;
    pub const OBJECT: u32 = 1;
    pub const ERRORS: u32 = 2;
    pub const PDB: u32 = 3;
    pub const HASH: u32 = 4;
    pub const DISASSEMBLY: u32 = 5;
    pub const HLSL: u32 = 6;
    pub const TEXT: u32 = 7;
    pub const REFLECTION: u32 = 8;
    pub const ROOT_SIGNATURE: u32 = 9;
    pub const REMARKS: u32 = 11;
    pub const TIME_REPORT: u32 = 12;
    pub const TIME_TRACE: u32 = 13;
}

pub struct Outputs {
    status: Outcome,
    primary: u32,
    /// Each with the name of its file, or an empty one.
    blobs: BTreeMap<u32, (Blob, String)>,
}

impl Class for Outputs {
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::OPERATION_RESULT, ids::RESULT]
        Self::status, Self::result, Self::errors,
        Self::has, Self::output, Self::count, Self::kind_at, Self::primary,
    )];
}

impl Outputs {
    /// With no errors.
    pub fn new(status: Outcome, primary: u32, product: Blob) -> Self {
        let mut outputs = Self { status, primary, blobs: BTreeMap::new() };
        outputs.add(kind::ERRORS, Blob::utf8(""), "");
        outputs.add(primary, product, "");
        outputs
    }

    pub fn failure(error: Error, message: impl std::fmt::Display) -> Self {
        let mut outputs = Self::new(Err(error), kind::OBJECT, Blob::binary(Vec::new()));
        outputs.add(kind::ERRORS, Blob::utf8(format!("error: {message}\n")), "");
        outputs
    }

    pub fn add(&mut self, kind: u32, blob: Blob, name: &str) {
        self.blobs.insert(kind, (blob, name.into()));
    }

    pub fn get(&self, kind: u32) -> Option<&(Blob, String)> {
        self.blobs.get(&kind)
    }

    fn status(&self, out: Out<u32>) -> Outcome {
        out.set(Error::code_of(self.status))
    }

    fn result(&self, out: Out<Blob>) -> Outcome {
        out.set(self.blobs[&self.primary].0.clone())
    }

    fn errors(&self, out: Out<Blob>) -> Outcome {
        out.set(self.blobs[&kind::ERRORS].0.clone())
    }

    fn has(&self, kind: u32) -> bool {
        self.blobs.contains_key(&kind)
    }

    fn output(&self, kind: u32, id: Option<&Guid>, out: Out<Com>, name: Out<Blob>) -> Outcome {
        let (blob, file_name) = self.get(kind).ok_or(Error::INVALID_ARGUMENT)?;
        blob.give_as(id, out)?;
        if !file_name.is_empty() {
            name.offer(Blob::wide(file_name));
        }
        Ok(())
    }

    fn count(&self) -> u32 {
        self.blobs.len() as u32
    }

    fn kind_at(&self, index: u32) -> u32 {
        self.blobs.keys().nth(index as usize).copied().unwrap_or(kind::NONE)
    }

    fn primary(&self) -> u32 {
        self.primary
    }
}
