//! What a container tells an application about its shader, whichever compiler wrote it.

mod entries;
mod functions;
mod resources;
mod sources;
mod types;

use std::collections::BTreeMap;

pub use entries::{Element, EntryPoint};
pub use functions::Function;
use hlslc_frontend::options::Stage;
pub use resources::{Resource, shape};
pub use sources::{CompilerVersion, Sources};
pub(crate) use types::scalar;
pub use types::{Member, Shape, Type};

use crate::bitcode::stored::Module;
use crate::container::Container;
use crate::metadata::{property, walk};
use crate::shader::Flags;

type Node<'a> = walk::Node<'a, Module>;

pub struct Reflection {
    pub stage: Stage,
    /// The stage and the shader model, packed as Direct3D has them.
    pub version: u32,
    pub compiler: String,
    pub(crate) flags: Flags,
    /// Constant buffers, samplers, and then read-only and writable resources.
    pub resources: Vec<Resource>,
    /// Exactly one, unless it is a library.
    pub entry_points: Vec<EntryPoint>,
    /// Those that a library defines, in order of name.
    pub functions: Vec<Function>,
    /// Statistics of the code, under DXC's names.
    pub counters: BTreeMap<String, u32>,
}

impl Reflection {
    /// Resources have names and members only if the container has reflection or debug data.
    pub fn of(container: &Container) -> Option<Self> {
        let name =
            [b"STAT", b"ILDB", b"DXIL"].into_iter().find(|it| container.bitcode(it).is_some());
        Self::of_module(container, &container.module(name?)?)
    }

    pub(crate) fn of_module(container: &Container, module: &Module) -> Option<Self> {
        let profile = Node::first(module, "dx.shaderModel");
        let stage = profile_stage(profile.at(0).text()?)?;
        let [major, minor] = profile.numbers(1)?;
        let flags = Node::first(module, "dx.entryPoints").at(4).tagged(property::FLAGS).bits();
        let entries =
            Node::named(module, "dx.entryPoints").filter(|it| it.at(1).text() != Some(""));
        let entry_points: Vec<_> =
            entries.map(|node| EntryPoint::read(node, stage)).collect::<Option<_>>()?;
        let resources = resources::read(module)?;
        let counters = Node::first(module, "dx.counters").pairs(0);
        (stage == Stage::Library || entry_points.len() == 1).then_some(())?;
        Some(Self {
            stage,
            version: (stage as u32) << 16 | (major & 0xf) << 4 | minor & 0xf,
            compiler: Node::first(module, "llvm.ident").at(0).text().unwrap_or_default().into(),
            flags: Flags::from_bits_retain(flags.unwrap_or(0)),
            functions: match container.part(b"RDAT") {
                Some(tables) => functions::read(tables, resources.len())?,
                None => Vec::new(),
            },
            resources,
            entry_points,
            counters: counters.filter_map(|(k, v)| Some((k.text()?.into(), v.number()?))).collect(),
        })
    }

    /// The optional features that it needs, as in the `SFI0` part.
    pub fn features(&self) -> u64 {
        self.flags.features()
    }
}

/// The stage with this number.
pub(crate) fn stage(number: u32) -> Option<Stage> {
    use Stage::*;
    #[rustfmt::skip]
    const ALL: [Stage; 16] = [
        Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, RayGeneration, Intersection, AnyHit,
        ClosestHit, Miss, Callable, Mesh, Amplification, Node,
    ];
    ALL.get(number as usize).copied()
}

fn profile_stage(prefix: &str) -> Option<Stage> {
    let numbers = [0, 1, 2, 3, 4, 5, 6, 13, 14];
    let mut all = ["ps", "vs", "gs", "hs", "ds", "cs", "lib", "ms", "as"].into_iter().zip(numbers);
    stage(all.find(|(known, _)| *known == prefix)?.1)
}

/// Whether the metadata says what is used, as it has since validator 1.5. Version 0 is the latest.
fn records_usage(module: &Module) -> bool {
    !matches!(Node::first(module, "dx.valver").numbers(0), None | Some([1, ..5]))
}
