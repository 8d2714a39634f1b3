//! What Direct3D demands of a root signature, and of a shader that is used with it.

use std::fmt;

use super::names::{ANY_DATA_FLAG, DATA_STATIC, DESCRIPTORS_VOLATILE};
use super::{
    ParameterKind, Range, Result, RootSignature, StaticSampler, UNBOUNDED_OR_APPEND, fail,
};
use crate::layout::Resource;
use crate::options::Stage;
use crate::program::{RegisterClass, ResourceKind};
use crate::{Diagnostic, Diagnostics};

const ALL_STAGES: u32 = 0;
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

/// The registers that a shader binds one resource to.
pub struct Demand {
    pub class: RegisterClass,
    pub space: u32,
    pub first: u32,
    /// `None` if it is unbounded.
    pub count: Option<u32>,
    pub is_typed: bool,
    pub has_counter: bool,
}

impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}, space{}", self.class.letter(), self.first, self.space)
    }
}

/// A range, and how the root signature offers it.
#[derive(Clone, Copy)]
struct Offer<'a> {
    range: &'a Range,
    visibility: u32,
    is_root_descriptor: bool,
}

impl Range {
    fn last(&self) -> u64 {
        match self.count {
            UNBOUNDED_OR_APPEND => u32::MAX.into(),
            count => u64::from(self.first) + u64::from(count.max(1)) - 1,
        }
    }

    fn check(&self) -> Result<()> {
        let data_flags = self.flags & ANY_DATA_FLAG;
        let problem = if self.count == 0 {
            "'numDescriptors' cannot be 0"
        } else if self.last() > u32::MAX.into() {
            "the range runs past the last register"
        } else if self.space >= FIRST_RESERVED_SPACE {
            "spaces from 4294967280 up are reserved"
        } else if data_flags != 0 && self.class == RegisterClass::Sampler {
            "samplers have no data, so they take no 'DATA_' flag"
        } else if data_flags.count_ones() > 1 {
            "only one 'DATA_' flag may be given"
        } else if data_flags == DATA_STATIC && self.flags & DESCRIPTORS_VOLATILE != 0 {
            "'DATA_STATIC' cannot be given with 'DESCRIPTORS_VOLATILE'"
        } else {
            return Ok(());
        };
        fail(&self.text, problem)
    }
}

fn check_table(ranges: &[Range]) -> Result<()> {
    const END: u64 = 1 << 32;
    let is_sampler = |range: &Range| range.class == RegisterClass::Sampler;
    let mut next = 0;
    for range in ranges {
        if is_sampler(range) != is_sampler(&ranges[0]) {
            return fail(&range.text, "samplers cannot share a table with other descriptors");
        }
        let start = if range.offset == UNBOUNDED_OR_APPEND { next } else { range.offset.into() };
        if start == END {
            return fail(&range.text, "a range after an unbounded one needs an 'offset'");
        }
        next =
            if range.count == UNBOUNDED_OR_APPEND { END } else { start + u64::from(range.count) };
        if next > END {
            return fail(&range.text, "the range runs past the end of the table");
        }
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Result<()> {
    if !(-16.0..=15.99).contains(&sampler.lod_bias) {
        return fail(&sampler.range.text, "'mipLODBias' must be from -16 to 15.99");
    }
    if sampler.max_anisotropy > 16 {
        return fail(&sampler.range.text, "'maxAnisotropy' must be from 0 to 16");
    }
    Ok(())
}

/// The visibility that names a stage, and the root flag that denies it access.
fn access_of(stage: Stage) -> (u32, u32) {
    match stage {
        Stage::Vertex => (1, 0x2),
        Stage::Hull => (2, 0x4),
        Stage::Domain => (3, 0x8),
        Stage::Geometry => (4, 0x10),
        Stage::Pixel => (5, 0x20),
        Stage::Amplification => (6, 0x100),
        Stage::Mesh => (7, 0x200),
        _ => (ALL_STAGES, 0),
    }
}

impl RootSignature {
    fn offers(&self) -> impl Iterator<Item = Offer<'_>> {
        let parameters = self.parameters.iter().flat_map(|parameter| {
            let (ranges, is_root_descriptor) = match &parameter.kind {
                ParameterKind::Table(ranges) => (ranges.as_slice(), false),
                ParameterKind::Constants(range, _) => (std::slice::from_ref(range), false),
                ParameterKind::Descriptor(range) => (std::slice::from_ref(range), true),
            };
            let visibility = parameter.visibility;
            ranges.iter().map(move |range| Offer { range, visibility, is_root_descriptor })
        });
        parameters.chain(self.samplers.iter().map(|sampler| Offer {
            range: &sampler.range,
            visibility: sampler.visibility,
            is_root_descriptor: false,
        }))
    }

    pub(super) fn check(&self) -> Result<()> {
        let offers: Vec<_> = self.offers().collect();
        for (position, offer) in offers.iter().enumerate() {
            let range = offer.range;
            range.check()?;
            let overlaps = |other: &&Offer| {
                let visibilities = [offer.visibility, other.visibility];
                (visibilities.contains(&ALL_STAGES) || offer.visibility == other.visibility)
                    && (range.class, range.space) == (other.range.class, other.range.space)
                    && u64::from(range.first.max(other.range.first))
                        <= range.last().min(other.range.last())
            };
            if let Some(other) = offers[..position].iter().find(overlaps) {
                return fail(
                    &range.text,
                    format!("registers overlap those of '{}'", other.range.text),
                );
            }
        }
        for parameter in &self.parameters {
            if let ParameterKind::Table(ranges) = &parameter.kind {
                check_table(ranges)?;
            }
        }
        self.samplers.iter().try_for_each(check_sampler)
    }

    /// Says what is wrong with one that was not parsed from text.
    pub fn validate(&self) -> std::result::Result<(), String> {
        self.check()
            .map_err(|it| format!("invalid root signature: {}, in '{}'", it.message, it.clause))
    }

    /// Reports a bound resource that this does not pass to a shader of `stage`.
    pub fn check_covers(
        &self,
        resource: &Resource,
        has_counter: bool,
        stage: Stage,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(binding) = resource.binding else { return };
        let demand = Demand {
            class: resource.ty.class(),
            space: binding.space,
            first: binding.slot,
            count: resource.count(),
            is_typed: resource.ty.texture_shape().is_some()
                || matches!(
                    resource.ty.kind,
                    ResourceKind::TypedBuffer | ResourceKind::TextureBuffer
                ),
            has_counter,
        };
        if let Some(problem) = self.shortfall(&demand, stage) {
            let message = format!("'{}' ({demand}) {problem}", resource.name);
            let error = Diagnostic::error(resource.span, message);
            diagnostics.report(error.with_note(self.span, "the root signature is given here"));
        }
    }

    /// Why this does not pass a resource to a shader of `stage`, as the end of a sentence about it.
    pub fn shortfall(&self, demand: &Demand, stage: Stage) -> Option<String> {
        let last = u64::from(demand.first) + u64::from(demand.count.unwrap_or(1).max(1)) - 1;
        let (visibility, denial) = access_of(stage);
        let mut covering = self
            .offers()
            .filter(|Offer { range, .. }| {
                (range.class, range.space) == (demand.class, demand.space)
                    && range.first <= demand.first
                    && last <= range.last()
            })
            .peekable();
        let is_covered = covering.peek().is_some();
        let visible = covering.find(|offer| [ALL_STAGES, visibility].contains(&offer.visibility));
        let stage = stage.name();
        Some(match visible {
            None if is_covered => {
                format!("is not visible to {stage} shaders in the root signature")
            }
            None => "is not in the root signature".into(),
            Some(_) if self.flags & denial != 0 => {
                format!("is used, but the root signature denies {stage} shaders all access")
            }
            Some(offer) if offer.is_root_descriptor && (demand.is_typed || demand.has_counter) => {
                let what = if demand.is_typed { "is typed" } else { "has a counter" };
                format!("{what}, so it needs a descriptor table, not '{}'", offer.range.text)
            }
            Some(_) => return None,
        })
    }
}
