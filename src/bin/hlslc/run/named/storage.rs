//! The memory of one buffer, texture or constant, from and to each kind of file.

use hlslc::cpu::Resource;
use hlslc::reflection::{Reflection, ResourceClass, Scalar};

use super::element::{Element, Number, Part, is_float};
use super::pictures::{Picture, is_picture};
use super::{Declaration, extension, json, npy, read_file};
use crate::run::Bytes;
use crate::run::tree::Node;

pub struct Storage<'a> {
    /// The name of its HLSL type, or nothing for a constant.
    kind: &'a str,
    element: Element<'a>,
    /// Whether it is exactly one element.
    is_single: bool,
    bytes: Bytes,
    /// Of a texture: width, height, and depth or layers.
    size: Option<[u32; 3]>,
    levels: u32,
    counter: u32,
}

/// Which of width, height, and depth or layers a texture of this type has.
pub fn texture_axes(kind: &str) -> Option<&'static [usize]> {
    match kind.split_once("Texture")?.1 {
        "Buffer" => None,
        "1D" => Some(&[0]),
        "1DArray" => Some(&[0, 2]),
        "2D" | "2DMS" => Some(&[0, 1]),
        _ => Some(&[0, 1, 2]),
    }
}

impl<'a> Storage<'a> {
    fn empty(reflection: &'a Reflection, declaration: Declaration<'a>) -> Self {
        let (kind, ty, stride, is_single) = match declaration {
            Declaration::Constant(member) => ("", Some(&member.ty), Some(member.size), true),
            Declaration::Resource(it) => {
                let is_single =
                    it.class == ResourceClass::ConstantBuffer || it.kind == "TextureBuffer";
                (&*it.kind, it.contents.as_ref(), it.stride, is_single)
            }
        };
        let root = ty.map_or(Part::Scalar(0, Scalar::Uint32), |ty| Part::new(reflection, ty, 0));
        Self {
            kind,
            element: Element::new(root, stride),
            is_single,
            bytes: Bytes::default(),
            size: None,
            levels: 1,
            counter: 0,
        }
    }

    pub fn zeros(
        reflection: &'a Reflection,
        declaration: Declaration<'a>,
        size: [u32; 3],
    ) -> Result<Self, String> {
        let mut storage = Self::empty(reflection, declaration);
        let size = match texture_axes(storage.kind) {
            Some(axes) => *storage
                .size
                .insert([0, 1, 2].map(|axis| if axes.contains(&axis) { size[axis] } else { 1 })),
            None if storage.is_single => [1; 3],
            None => size,
        };
        storage.bytes =
            Bytes::zeros(size.iter().fold(storage.element.stride as u64, |total, &side| {
                total.saturating_mul(side.into())
            }))?;
        Ok(storage)
    }

    /// From a file, or from the numbers that `value` spells.
    pub fn load(
        reflection: &'a Reflection,
        declaration: Declaration<'a>,
        value: &str,
        size: Option<[u32; 3]>,
    ) -> Result<Self, String> {
        let mut storage = Self::empty(reflection, declaration);
        let axes = texture_axes(storage.kind);
        let first = value.split(',').next().unwrap_or_default();
        let is_literal = value.starts_with(['[', '{'])
            || first.parse::<f64>().is_ok()
            || first.starts_with("0x")
            || matches!(first, "true" | "false");
        match &*extension(value) {
            _ if is_literal => {
                storage.load_json(&Node::parse("the value", &format!("[{value}]"))?)?
            }
            "json" => storage.load_json(&Node::parse(value, crate::read(value)?.text())?)?,
            "npy" => storage.load_array(
                &npy::Array::parse(&read_file(value)?)
                    .map_err(|why| format!("cannot read '{value}': {why}"))?,
            )?,
            _ if is_picture(value) => {
                storage.load_picture(Picture::decode(value, &read_file(value)?)?)?
            }
            _ => storage.bytes = Bytes::copy_of(&read_file(value)?)?,
        }
        let count = storage.bytes.len() / storage.element.stride;
        if storage.is_single
            && count > 1
            && (is_literal || matches!(&*extension(value), "json" | "npy"))
        {
            return Err(format!(
                "it takes {} numbers, but there are more",
                storage.element.scalars.len()
            ));
        }
        if size.is_some_and(|size| {
            size.iter().map(|&side| side as u128).product::<u128>() != count as u128
        }) && storage.levels == 1
        {
            return Err(format!("it has {count} elements, which is not what --size says"));
        }
        storage.size =
            size.filter(|_| storage.levels == 1).or(storage.size).filter(|_| axes.is_some());
        if axes.is_some() && storage.size.is_none() {
            return Err("a texture needs --size, unless its file has a shape".into());
        }
        if storage.kind.starts_with("Consume") {
            storage.counter = count as u32;
        }
        Ok(storage)
    }

    fn is_untyped(&self) -> bool {
        self.kind.ends_with("ByteAddressBuffer")
    }

    fn load_json(&mut self, root: &Node) -> Result<(), String> {
        let mut numbers = json::read(root, Some(&self.element.root))?;
        // Each number becomes a word of the type that it is written in.
        for number in numbers.iter_mut().filter(|_| self.is_untyped()) {
            let scalar = match *number {
                Number::Float(_) => Scalar::Float32,
                Number::Integer(..0) => Scalar::Int32,
                Number::Integer(_) => Scalar::Uint32,
            };
            *number = Number::Integer((number.encode(scalar)? as u32).into());
        }
        self.element.pack(&numbers).map(|bytes| self.bytes = bytes)
    }

    fn load_array(&mut self, array: &npy::Array) -> Result<(), String> {
        self.bytes = if self.is_untyped() {
            Bytes::copy_of(array.bytes)
        } else {
            self.element.pack(&array.numbers())
        }?;
        if let Some(axes) = texture_axes(self.kind).filter(|axes| axes.len() <= array.shape.len()) {
            let size = self.size.insert([1; 3]);
            axes.iter().rev().zip(&array.shape).for_each(|(&axis, &side)| size[axis] = side);
        }
        Ok(())
    }

    /// A texture that can have mip levels gets them all.
    fn load_picture(&mut self, picture: Picture) -> Result<(), String> {
        let (channels, has_floats) =
            (self.element.scalars.len(), self.element.scalar().is_some_and(is_float));
        if channels > 4 {
            return Err("a picture has only four channels".into());
        }
        let has_levels = has_floats && matches!(self.kind, "Texture2D" | "Texture2DArray");
        self.size = Some([picture.width as u32, picture.height as u32, 1]);
        let scale = picture.full_scale;
        let levels: Vec<_> =
            std::iter::successors(Some(picture), |it| has_levels.then(|| it.halved())?).collect();
        let values =
            levels.iter().flat_map(|level| &level.pixels).flat_map(|pixel| &pixel[..channels]);
        let number = |&value: &f32| {
            Number::Float(if has_floats { value } else { (value * scale).round() }.into())
        };
        (self.bytes, self.levels) =
            (self.element.pack(&values.map(number).collect::<Vec<_>>())?, levels.len() as u32);
        Ok(())
    }

    pub fn resource(&mut self) -> Resource<'_> {
        let resource = Resource::new_mut(&mut self.bytes).counter(&mut self.counter);
        match self.size {
            Some([width, height, depth]) => {
                resource.texture(width, height, depth).levels(self.levels)
            }
            None => resource,
        }
    }

    /// The contents of a file of this name. Those of a texture are its first level.
    pub fn encode(&self, path: &str) -> Result<Vec<u8>, String> {
        let Self { element, .. } = self;
        let count = match self.size {
            Some(size) => size.iter().product(),
            None if self.kind.starts_with("Append") => self.counter,
            None => u32::MAX,
        };
        let bytes =
            &self.bytes[..self.bytes.len().min((count as usize).saturating_mul(element.stride))];
        match &*extension(path) {
            _ if is_picture(path) => self.to_picture(bytes, extension(path) == "png")?.encode(path),
            extension if extension == "json" || path == "-" => {
                Ok(json::write(&element.root, bytes.chunks_exact(element.stride)).into_bytes())
            }
            "npy" => {
                let scalar = element
                    .scalar()
                    .ok_or("its scalars are of several types, so it needs a .json or raw file")?;
                let mut shape = match self.size.zip(texture_axes(self.kind)) {
                    Some((size, axes)) => axes.iter().rev().map(|&axis| size[axis]).collect(),
                    None => vec![(bytes.len() / element.stride) as u32],
                };
                shape.extend(Some(element.scalars.len() as u32).filter(|&length| length > 1));
                npy::write(&shape, scalar, &element.unpack(bytes))
            }
            _ => Ok(bytes.into()),
        }
    }

    /// Layers go one below another.
    fn to_picture(&self, bytes: &[u8], is_png: bool) -> Result<Picture, String> {
        let [width, height, depth] = self.size.ok_or("only a texture can be a picture")?;
        let scale =
            if is_png && !self.element.scalar().is_some_and(is_float) { 255.0 } else { 1.0 };
        let pixel = |texel: &[Number]| {
            let value = |channel: usize| texel.get(channel).map(|it| it.float() as f32 / scale);
            let missing = if texel.len() == 1 { value(0) } else { None }.unwrap_or(0.0);
            [
                value(0).unwrap_or(0.0),
                value(1).unwrap_or(missing),
                value(2).unwrap_or(missing),
                value(3).unwrap_or(1.0),
            ]
        };
        let pixels = self
            .element
            .unpack(bytes)
            .chunks(self.element.scalars.len().max(1))
            .map(pixel)
            .collect();
        Ok(Picture {
            width: width as usize,
            height: (height * depth) as usize,
            pixels,
            full_scale: scale,
        })
    }
}
