//! Matches what a caller binds with what the shader declares.
//!
//! Generated code trusts its descriptors, so this is where they are held to the memory behind them.

use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::program::{Access, RegisterClass, ResourceKind, TextureShape};
use hlslc_frontend::{Diagnostic, Span};

use super::image::Image;
use super::memory::Memory;
use super::resource::Contents;
use super::{Resource, Sampler, Scene};
use crate::abi::{Descriptor, MAX_VECTOR_BYTES};
use crate::interface::{Interface, Parameter};

/// As in Direct3D's largest heap.
const MAX_DESCRIPTORS: u32 = 1_000_000;

/// What a service needs of a descriptor.
#[derive(Default)]
pub enum Object<'a> {
    #[default]
    None,
    Image(Image<'a>),
    Sampler(Sampler),
    Scene(&'a Scene),
}

#[derive(Default)]
struct Table<'a> {
    descriptors: Vec<Descriptor>,
    objects: Vec<Object<'a>>,
    /// The whole of a constant buffer, if the caller gave it.
    whole: Option<Memory<'a>>,
    /// The position and value of each of its members that the caller gave.
    constants: Vec<(usize, Memory<'a>)>,
    /// The two together.
    assembled: Vec<u8>,
}

pub struct Bindings<'a>(Vec<Table<'a>>);

type Errors = Vec<Diagnostic>;

impl<'a> Bindings<'a> {
    pub fn new(
        interface: &Interface,
        resources: &[(String, Resource<'a>)],
    ) -> Result<Self, Errors> {
        let mut bindings = Self(interface.parameters.values().map(|_| Table::default()).collect());
        let bound =
            resources.iter().map(|(name, resource)| bindings.bind(interface, name, resource));
        let mut errors: Errors = bound.filter_map(Result::err).collect();
        if errors.is_empty() {
            for (parameter, table) in interface.parameters.values().zip(&mut bindings.0) {
                errors.extend(table.finish(parameter));
            }
        }
        if errors.is_empty() { Ok(bindings) } else { Err(errors) }
    }

    /// Each ends with an empty one.
    pub fn descriptors(&self) -> impl Iterator<Item = &[Descriptor]> {
        self.0.iter().map(|table| &table.descriptors[..])
    }

    #[inline]
    pub fn object(&self, resource: ResourceId, index: u32) -> &Object<'a> {
        self.0[resource.index()].objects.get(index as usize).unwrap_or(&Object::None)
    }

    fn bind(
        &mut self,
        interface: &Interface,
        name: &str,
        resource: &Resource<'a>,
    ) -> Result<(), Diagnostic> {
        let address =
            Address::parse(name).map_err(|message| Diagnostic::error(Span::NONE, message))?;
        let (mut is_bound, mut misfit) = (false, None);
        for (parameter, table) in interface.parameters.values().zip(&mut self.0) {
            let fail = |problem: String| Diagnostic::error(parameter.span, problem);
            if let Some(index) = address.index_in(parameter) {
                match table
                    .set(parameter, index, resource)
                    .map_err(|problem| fail(format!("'{}' {problem}", parameter.name)))
                {
                    Ok(()) => is_bound = true,
                    // A heap has a table for each type that the shader reads from it.
                    Err(error) if parameter.is_heap => misfit = Some(error),
                    Err(error) => return Err(error),
                }
            } else if let Some(position) = parameter.constants.iter().position(|it| it.name == name)
            {
                let size = parameter.constants[position].bytes.len();
                match resource.contents {
                    Contents::Memory(value) if value.length() == size => {
                        table.constants.push((position, value))
                    }
                    Contents::Memory(value) => {
                        return Err(fail(format!(
                            "'{name}' takes {size} bytes, but is given {}",
                            value.length()
                        )));
                    }
                    _ => return Err(fail(format!("'{name}' is a constant, and takes bytes"))),
                }
                is_bound = true;
            }
        }
        // A table of descriptors may hold more than one shader uses.
        if is_bound || address.may_be_spare() {
            return Ok(());
        }
        Err(misfit.unwrap_or_else(|| {
            Diagnostic::error(
                Span::NONE,
                format!("the shader has no resource or constant '{name}'"),
            )
        }))
    }
}

impl<'a> Table<'a> {
    fn set(
        &mut self,
        parameter: &Parameter,
        index: u32,
        resource: &Resource<'a>,
    ) -> Result<(), String> {
        let count = parameter.count.unwrap_or(u32::MAX).min(MAX_DESCRIPTORS);
        if index >= count {
            return Err(format!("has no element {index}: it has {count}"));
        }
        let (descriptor, object) = describe(parameter, resource)?;
        let length = self.descriptors.len().max(index as usize + 1);
        self.descriptors.resize_with(length, Descriptor::default);
        self.objects.resize_with(length, Object::default);
        (self.descriptors[index as usize], self.objects[index as usize]) = (descriptor, object);
        if let Contents::Memory(memory) = resource.contents {
            self.whole = Some(memory);
        }
        Ok(())
    }

    /// Gives an error for each thing that is missing.
    fn finish(&mut self, parameter: &Parameter) -> Errors {
        let missing =
            |name| Diagnostic::error(parameter.span, format!("nothing is bound to '{name}'"));
        let mut errors = Vec::new();
        if self.whole.is_none() {
            let is_given = |position| self.constants.iter().any(|&(given, _)| given == position);
            let constants = parameter.constants.iter().enumerate();
            errors.extend(
                constants
                    .filter(|&(at, it)| it.is_used && !is_given(at))
                    .map(|(_, it)| missing(&it.name)),
            );
        }
        if !self.constants.is_empty() {
            self.assembled =
                self.whole.map_or_else(|| vec![0; parameter.size as usize], Memory::to_vec);
            for &(position, value) in &self.constants {
                let bytes = &parameter.constants[position].bytes;
                value.read(0, &mut self.assembled[bytes.start as usize..bytes.end as usize]);
            }
            let (base, size) = (self.assembled.as_mut_ptr(), self.assembled.len() as u32);
            self.descriptors = vec![Descriptor { base, size, ..Descriptor::default() }];
        }
        if errors.is_empty() && parameter.is_used && self.descriptors.is_empty() {
            errors.push(missing(&parameter.name));
        }
        self.descriptors.push(Descriptor::default());
        errors
    }
}

/// Each error goes on from the parameter's name.
fn describe<'a>(
    parameter: &Parameter,
    resource: &Resource<'a>,
) -> Result<(Descriptor, Object<'a>), String> {
    use ResourceKind::*;
    let (kind, type_name) = (parameter.ty.kind, parameter.ty.name());
    let memory = match (kind, resource.contents) {
        (Sampler | ComparisonSampler, Contents::Sampler(it)) => {
            let simple_sampler = it.simple_flags();
            return Ok((
                Descriptor { simple_sampler, ..Descriptor::default() },
                Object::Sampler(it),
            ));
        }
        (AccelerationStructure, Contents::Scene(it)) => {
            return Ok((Descriptor::default(), Object::Scene(it)));
        }
        (Sampler | ComparisonSampler, _) => {
            return Err(format!("is a {type_name}, and takes a sampler"));
        }
        (AccelerationStructure, _) => return Err(format!("is a {type_name}, and takes a scene")),
        (_, Contents::Memory(memory)) => memory,
        _ => return Err(format!("is a {type_name}, and takes memory")),
    };
    // The offsets of a vector that starts in bounds must not wrap.
    let size =
        u32::try_from(memory.length()).ok().filter(|&size| size <= u32::MAX - MAX_VECTOR_BYTES);
    let size = size.ok_or("must be smaller than 4 GiB")?;
    if parameter.ty.access != Access::Read {
        if !memory.is_writable() {
            return Err(format!("is a {type_name}, but is given memory that is read-only"));
        }
        if size != 0
            && !memory.start().addr().is_multiple_of(size_of::<u32>())
            && parameter.has_atomics
        {
            return Err("has atomic operations, but is given memory that is not aligned".into());
        }
    }
    if parameter.needs_counter && resource.counter.is_none() {
        return Err("needs a counter".into());
    }
    if parameter.ty.texture_shape().is_some() != resource.size.is_some() {
        let given =
            if resource.size.is_some() { "a texture" } else { "memory with no width and height" };
        return Err(format!("is a {type_name}, but is given {given}"));
    }
    let counter = resource.counter.map_or(std::ptr::null_mut(), |counter| counter.start().cast());
    let descriptor = Descriptor { base: memory.start(), counter, size, ..Descriptor::default() };
    let elements = |unit: u32| match size.checked_rem(unit) {
        Some(1..) => Err(format!("has elements of {unit} bytes, but is given {size}")),
        _ => Ok([size.checked_div(unit).unwrap_or(0), 1, 1]),
    };
    let format = resource.format.unwrap_or(parameter.texel);
    let (shape, extent) = match (parameter.ty.texture_shape(), resource.size) {
        _ if !format.is_valid() => {
            return Err("is given a format that is not one to four channels in 16 bytes".into());
        }
        (Some(shape), Some(size)) => (
            shape,
            texture_extent(shape, size, resource)
                .map_err(|why| format!("is a {type_name}, {why}"))?,
        ),
        _ if kind == TypedBuffer => (TextureShape::D1, elements(format.size())?),
        _ if matches!(kind, ConstantBuffer | TextureBuffer) && size < parameter.size => {
            return Err(format!("takes {} bytes, but is given {size}", parameter.size));
        }
        _ if matches!(kind, ConstantBuffer | TextureBuffer | ByteAddressBuffer) => {
            return Ok((descriptor, Object::None));
        }
        _ => {
            return Ok((
                Descriptor { extent: elements(parameter.size)?, ..descriptor },
                Object::None,
            ));
        }
    };

    let (levels, samples) =
        if kind == TypedBuffer { (1, 1) } else { (resource.levels, resource.samples) };
    let (image, bytes) = Image::new(memory, format, shape, extent, levels, samples);
    if bytes != u128::from(size) {
        return Err(format!("takes {bytes} bytes at this size and format, but is given {size}"));
    }
    let plain_texel = if format.is_plain() && samples == 1 { format.size() } else { 0 };
    if parameter.has_atomics && plain_texel != parameter.texel.size() {
        return Err("has atomic operations, so its format must be its element type".into());
    }
    Ok((Descriptor { extent, plain_texel, levels, samples, ..descriptor }, Object::Image(image)))
}

/// How many values each coordinate can take.
fn texture_extent(
    shape: TextureShape,
    [width, height, depth]: [u32; 3],
    resource: &Resource,
) -> Result<[u32; 3], &'static str> {
    use TextureShape::*;
    let longest = width.max(height).max(if shape == D3 { depth } else { 1 });
    Err(match shape {
        _ if width == 0 || height == 0 || depth == 0 => "and cannot be empty",
        _ if longest > i32::MAX as u32 => "and cannot be so large",
        _ if !(1..=longest.ilog2() + 1).contains(&resource.levels) => {
            "and cannot have so many levels at this size"
        }
        _ if resource.samples == 0 || resource.samples > 1 && !shape.is_multisampled() => {
            "and cannot have so many samples"
        }
        D1 | D1Array if height != 1 => "so its height must be 1",
        D1 | D2 | D2Multisampled if depth != 1 => "and cannot have layers",
        Cube | CubeArray if width != height || depth % 6 != 0 || shape == Cube && depth != 6 => {
            "so each cube must be six square layers"
        }
        D1Array => return Ok([width, depth, 1]),
        _ => return Ok([width, height, depth]),
    })
}

/// What a caller binds to.
enum Address<'a> {
    /// `name` or `name[index]`.
    Named(&'a str, u32),
    /// `register(t0)` or `register(t0, space1)`.
    Register(RegisterClass, u32, u32),
}

impl<'a> Address<'a> {
    fn parse(text: &'a str) -> Result<Self, String> {
        let Some(register) = text.strip_prefix("register(") else {
            let element = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
            let element =
                element.and_then(|(name, index)| Some(Self::Named(name, index.parse().ok()?)));
            return Ok(element.unwrap_or(Self::Named(text, 0)));
        };
        let parse = || {
            let inside = register.strip_suffix(')')?;
            let (slot, space) = inside.split_once(',').unwrap_or((inside, "space0"));
            let (class, slot) = match slot.trim().split_at_checked(1)? {
                ("t", slot) => (RegisterClass::ShaderResource, slot),
                ("u", slot) => (RegisterClass::UnorderedAccess, slot),
                ("b", slot) => (RegisterClass::ConstantBuffer, slot),
                ("s", slot) => (RegisterClass::Sampler, slot),
                _ => return None,
            };
            Some(Self::Register(
                class,
                slot.parse().ok()?,
                space.trim().strip_prefix("space")?.parse().ok()?,
            ))
        };
        parse().ok_or_else(|| format!("'{text}' is not a register such as 'register(t0, space1)'"))
    }

    fn index_in(&self, parameter: &Parameter) -> Option<u32> {
        match *self {
            Self::Named(name, index) => (name == parameter.name).then_some(index),
            Self::Register(class, slot, space) => {
                let first = parameter.register.filter(|it| {
                    it.space == space && parameter.is_used && parameter.ty.class() == class
                })?;
                slot.checked_sub(first.slot)
                    .filter(|&index| parameter.count.is_none_or(|count| index < count))
            }
        }
    }

    fn may_be_spare(&self) -> bool {
        matches!(
            self,
            Self::Register(..) | Self::Named("ResourceDescriptorHeap" | "SamplerDescriptorHeap", _)
        )
    }
}
