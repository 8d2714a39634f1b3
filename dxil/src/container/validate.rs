//! Checks that a container's parts are well formed and agree with each other.
//!
//! This is far less than Microsoft's validator, which has hundreds of rules about instructions.

use hlslc_frontend::options::Stage;
use hlslc_frontend::program::RegisterClass;
use hlslc_frontend::root_signature::{Demand, RootSignature};

use super::Container;
use super::parts::word;
use crate::ir::DxOp;
use crate::reflect::Reflection;

type Verdict = Result<(), String>;

fn require(holds: bool, complaint: &str) -> Verdict {
    holds.then_some(()).ok_or_else(|| complaint.into())
}

impl Container<'_> {
    /// Gives the first fault.
    pub fn validate(&self) -> Verdict {
        let names = Vec::from_iter(self.parts().iter().map(|(name, _)| name));
        if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(format!("the container has two '{}' parts", names[at].escape_ascii()));
        }
        let needed = |name: &[u8; 4]| {
            self.part(name).ok_or(format!("the container has no '{}' part", name.escape_ascii()))
        };
        needed(b"DXIL")?;
        let module = self.module(b"DXIL").ok_or("the program's bitcode is damaged")?;
        require(self.part(b"HASH").is_none() || self.is_intact(), "the program's hash is wrong")?;
        let described = Reflection::of_module(self, &module).ok_or("the metadata is damaged")?;
        let (stage, model) = (described.stage, described.version as u8 & 0xf);
        require(self.version() == Some(described.version), "the header names another profile")?;
        let features = described.features().to_le_bytes();
        let stated = self.part(b"SFI0").unwrap_or(&[0; 8]);
        require(stated == features, "the 'SFI0' part does not match the shader's flags")?;

        let only_stage = Some(stage).filter(|&stage| stage != Stage::Library);
        for instruction in module.functions.iter().flat_map(|function| function.instructions()) {
            let op = module.called_operation(instruction).and_then(DxOp::from_number);
            op.and_then(|op| op.unavailable(model, only_stage)).map_or(Ok(()), Err)?;
        }
        if stage == Stage::Library {
            return needed(b"RDAT").map(drop);
        }
        [b"ISG1", b"OSG1", b"PSV0"].into_iter().try_for_each(|name| needed(name).map(drop))?;
        let bound = self.demands()?.into_iter().map(|it| (it.class, it.space, it.first));
        let declared = described.resources.iter().map(|it| (it.class, it.space, it.first));
        require(bound.eq(declared), "the 'PSV0' part does not match the shader's resources")?;
        self.part(b"RTS0").map_or(Ok(()), |_| self.validate_root_signature())
    }

    /// Checks its root signature, and that this gives its shader, if it has one, all that it binds.
    pub fn validate_root_signature(&self) -> Verdict {
        let part = self.part(b"RTS0").ok_or("the container has no root signature")?;
        let signature = RootSignature::deserialize(part).ok_or("the root signature is damaged")?;
        signature.validate()?;
        let Some(stage) = self.stage() else { return Ok(()) };
        require(stage != Stage::Library, "a library cannot have a root signature as a part")?;
        for demand in self.demands()? {
            if let Some(problem) = signature.shortfall(&demand, stage) {
                return Err(format!("the resource at {demand} {problem}"));
            }
        }
        Ok(())
    }

    /// The bindings in `PSV0`.
    fn demands(&self) -> Result<Vec<Demand>, String> {
        let read = || {
            let part = self.part(b"PSV0")?;
            let table = part.get(4 + word(part, 0)? as usize..)?;
            let row = |index: usize| {
                let stride = word(table, 4).filter(|&stride| stride >= 16)? as usize;
                demand(table.get(8 + index * stride..)?)
            };
            (0..word(table, 0)? as usize).map(row).collect::<Option<_>>()
        };
        read().ok_or_else(|| "the 'PSV0' part is missing or damaged".into())
    }
}

fn demand(row: &[u8]) -> Option<Demand> {
    let [kind, space, first, last] = [word(row, 0)?, word(row, 4)?, word(row, 8)?, word(row, 12)?];
    let class = match kind {
        1 => RegisterClass::Sampler,
        2 => RegisterClass::ConstantBuffer,
        3..=5 => RegisterClass::ShaderResource,
        6..=9 => RegisterClass::UnorderedAccess,
        _ => return None,
    };
    let count = if last == u32::MAX { None } else { Some(last.checked_sub(first)? + 1) };
    Some(Demand {
        class,
        space,
        first,
        count,
        is_typed: kind == 3 || kind == 6,
        has_counter: kind == 9,
    })
}
