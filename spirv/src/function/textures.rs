//! Sampling, fetching and writing texels.

use hlslc_codegen::view::{Handle, Level, Scalar, TextureCall, TextureOp, Type, Value};
use hlslc_frontend::layout::CombinedSampler;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::Access;
use hlslc_frontend::translation::Since;
use spirv::{BuiltIn, Capability, Dim, ImageFormat, ImageOperands, Op, StorageClass, Word};

use super::Writer;
use super::memory::Pointer;
use crate::builder::{Words, concat};
use crate::module::{Image, NEVER, Ty, Val, View};

/// The optional operands of an image instruction, which must be added in the order of their flags.
#[derive(Default)]
struct Extras(Words);

impl Extras {
    fn add(&mut self, flag: ImageOperands, operands: &[Word]) {
        if self.0.is_empty() {
            self.0.push(0);
        }
        self.0[0] |= flag.bits();
        self.0.extend_from_slice(operands);
    }
}

impl Writer<'_, '_> {
    pub(super) fn load_descriptor(&mut self, handle: Handle) -> (Option<Image>, Word) {
        let mut combined = self.m.input.layout.combined_samplers.iter();
        let position = combined.position(|it| it.texture == handle.resource && !it.compares);
        self.load_view(handle, position.map_or(View::Declared, |it| View::Combined(it as u32)))
    }

    fn load_view(&mut self, handle: Handle, view: View) -> (Option<Image>, Word) {
        let (descriptors, pointer) = self.descriptor_pointer(handle, view);
        let id = self.raw_pure(Op::Load, descriptors.element, &[pointer]);
        (descriptors.image, self.mark_non_uniform(handle, id))
    }

    /// An image, with its sampler if its descriptor holds both.
    fn load_texture(&mut self, handle: Handle) -> (Image, Word) {
        let (image, id) = self.load_descriptor(handle);
        (image.expect("the resource is an image"), id)
    }

    pub(super) fn load_image(&mut self, handle: Handle) -> (Image, Word) {
        match self.load_texture(handle) {
            (image @ Image { is_combined: true, .. }, id) => {
                let id = self.raw_pure(Op::Image, image.type_id, &[id]);
                (image, self.mark_non_uniform(handle, id))
            }
            separate => separate,
        }
    }

    /// OpenGL binds a texture once for each sampler that it is used with.
    fn load_combined(&mut self, call: &TextureCall) -> Option<(Image, Word)> {
        let (layout, wanted) = (self.m.input.layout, call.combined_sampler(self.function));
        let position = layout
            .combined_samplers
            .iter()
            .position(|&it| CombinedSampler { unit: None, ..it } == wanted)?;
        if call
            .sampler
            .and_then(|it| it.index)
            .is_some_and(|it| self.function.constant(it).is_none())
        {
            self.m.unsupported("a sampler whose index is not a constant");
        }
        let (image, id) = self.load_view(call.texture, View::Combined(position as u32));
        Some((image?, id))
    }

    fn load_sampled_image(&mut self, call: &TextureCall) -> (Image, Word) {
        let (image, id) =
            self.load_combined(call).unwrap_or_else(|| self.load_texture(call.texture));
        if self.m.input.layout.resources[call.texture.resource].ty.access != Access::Read {
            self.m.unsupported("sampling a writable texture");
        }
        let Some(sampler) = call.sampler.filter(|_| !image.is_combined) else { return (image, id) };
        let operands = [id, self.load_descriptor(sampler).1];
        let ty = self.m.out.ty(Op::TypeSampledImage, &[image.type_id]);
        let combined = self.raw_pure(Op::SampledImage, ty, &operands);
        self.mark_non_uniform(sampler, combined);
        (image, self.mark_non_uniform(call.texture, combined))
    }

    pub(super) fn texture(&mut self, call: &TextureCall, result: Value) -> Val {
        if call.op == TextureOp::WriteFeedback {
            return self.unsupported("sampler feedback", Ty::UINT);
        }
        let (declared, signed) = (self.function[result].ty, self.flavours[result.index()].signed);
        let sparse = matches!(declared, Type::Sparse(..)).then_some(result);
        let ty = self.m.lower(Type::of(declared.scalar(), declared.components()), signed);
        if sparse.is_some() && call.compare.is_some() {
            self.m.translate("the status of a comparison", Since::new(NEVER, NEVER, NEVER, NEVER));
        }
        let texel = match call.op {
            TextureOp::Sample => self.sample(call, sparse),
            TextureOp::Gather(channel) => self.gather(call, channel, sparse),
            TextureOp::Fetch => self.fetch(call, sparse),
            TextureOp::LevelOfDetail { clamped } => {
                self.form_quads();
                self.m.require(Capability::ImageQuery);
                self.m
                    .translate("calculating a level of detail", Since::new(400, NEVER, 220, NEVER));
                let operands = concat(
                    &[self.load_sampled_image(call).1],
                    &self.ids(call.coordinate.as_slice()),
                );
                let levels = self.op(Op::ImageQueryLod, Ty::FLOAT.times(2), &operands);
                self.extract(levels, if clamped { 0 } else { 1 })
            }
            _ => self.unsupported("'GatherRaw'", ty),
        };
        if let Some(result) = sparse
            && !self.statuses.contains_key(&result)
        {
            let mapped = self.m.exact_constant(Ty::UINT, &[1]);
            self.statuses.insert(result, mapped);
        }
        if ty.scalar() == Scalar::F64 && texel.ty.is_int() {
            let halves = self.narrow(texel, 2 * ty.components());
            return self.reinterpret(halves, ty);
        }
        self.loaded_as(texel, ty)
    }

    /// Runs the plain form of an instruction, or its sparse form and records the status.
    fn read_texel(
        &mut self,
        image: Image,
        [plain, sparse_op]: [Op; 2],
        ty: Ty,
        operands: &[Word],
        sparse: Option<Value>,
    ) -> Val {
        let Some(result) = sparse else { return self.op(plain, ty, operands) };
        self.m.require(Capability::SparseResidency);
        if matches!(image.dimension, Dim::Dim1D | Dim::DimBuffer) {
            let since = Since::new(NEVER, NEVER, 0, 0);
            self.m.translate("the status of a read in one dimension", since);
        }
        let pair = Ty { shape: Type::Sparse(ty.scalar(), ty.components() as u8), ..ty };
        let pair = self.op(sparse_op, pair, operands);
        // A status is 0 or 1, so that a buffer's can be a constant.
        let code = self.op(Op::CompositeExtract, Ty::UINT, &[pair.id, 0]);
        let resident = self.op(Op::ImageSparseTexelsResident, Ty::BOOL, &[code.id]);
        let status = self.convert(resident, Ty::UINT);
        self.statuses.insert(result, status);
        self.op(Op::CompositeExtract, ty, &[pair.id, 1])
    }

    /// A constant offset, or nothing if it is zero. `None` if it is not constant.
    fn constant_offset(&mut self, offset: Value) -> Option<Option<Word>> {
        let is_zero = self.function.constant(offset)?.iter().all(|&bits| bits == 0);
        Some((!is_zero).then(|| self.get_as(offset, Ty::INT)))
    }

    /// As [`Self::constant_offset`], for a sample or a fetch, whose rule is the same as in DXIL.
    fn texel_offset(&mut self, offset: Value) -> Option<Option<Word>> {
        let constant = self.constant_offset(offset);
        if constant.is_none() && self.m.input.options.shader_model.0 < 7 {
            self.m.error("a texel offset that is not a constant needs shader model 6.7 or later");
        }
        constant
    }

    fn sample(&mut self, call: &TextureCall, sparse: Option<Value>) -> Val {
        let (image, id) = self.load_sampled_image(call);
        let mut coordinate = self.ids(call.coordinate.as_slice());
        let mut extras = Extras::default();
        let clamp = call.clamp.filter(|&clamp| self.function.constant(clamp) != Some(&[0]));
        match call.level {
            Level::Bias(bias) => extras.add(ImageOperands::BIAS, &self.ids(&[bias])),
            Level::Explicit(level) => extras.add(ImageOperands::LOD, &self.ids(&[level])),
            Level::Zero => extras.add(ImageOperands::LOD, &[self.m.splat(Ty::FLOAT, 0.0)]),
            Level::Gradient(x, y) => extras.add(ImageOperands::GRAD, &self.ids(&[x, y])),
            Level::Implicit | Level::Sample(_) => {}
        }
        for &offset in &call.offsets {
            match self.texel_offset(offset) {
                Some(None) => {}
                Some(Some(offset)) => extras.add(ImageOperands::CONST_OFFSET, &[offset]),
                None => coordinate[0] = self.displaced(call, id, offset),
            }
        }
        if let Some(clamp) = clamp {
            self.m.require(Capability::MinLod);
            extras.add(ImageOperands::MIN_LOD, &self.ids(&[clamp]));
        }
        let implicit = matches!(call.level, Level::Implicit | Level::Bias(_));
        if implicit {
            self.form_quads();
        }
        if call.compare.is_some() {
            self.translate_comparison(call, image, implicit);
        }
        let ops = match (call.compare.is_some(), implicit) {
            (false, true) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
            (false, false) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
            (true, true) => [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod],
            (true, false) => [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod],
        };
        let ty = image.component.times(if call.compare.is_some() { 1 } else { 4 });
        let operands =
            [&[id], &coordinate[..], &self.ids(call.compare.as_slice()), &extras.0].concat();
        self.read_texel(image, ops, ty, &operands, sparse)
    }

    fn translate_comparison(&mut self, call: &TextureCall, image: Image, is_implicit: bool) {
        let chooses_level = match call.level {
            Level::Explicit(level) => self.function.constant(level) != Some(&[0]),
            level => matches!(level, Level::Bias(_) | Level::Gradient(..)),
        };
        // naga would compare with the first level.
        if chooses_level {
            self.m.translate("comparing at a chosen level of detail", Since::new(0, 0, 0, NEVER));
        }
        let is_shift = |&it: &Value| self.function.constant(it).is_some_and(|it| it != [0, 0]);
        let has_layers = call.coordinate.is_some_and(|it| self.type_of(it).components() > 2);
        if image.dimension == Dim::Dim1D {
            self.m.translate("comparing with a 1D texture", Since::new(NEVER, NEVER, NEVER, NEVER));
        } else if is_implicit && has_layers && call.offsets.iter().any(is_shift) {
            self.m
                .translate("'SampleCmp' of an array with an offset", Since::new(430, NEVER, 0, 0));
        }
    }

    /// The coordinate moved by an offset in texels, which Vulkan would want to be constant. Between
    /// two levels, it moves by texels of the larger.
    fn displaced(&mut self, call: &TextureCall, sampled_image: Word, offset: Value) -> Word {
        let coordinate = self.get(call.coordinate.expect("a sample has a coordinate"));
        let level = match call.level {
            Level::Zero => self.m.exact_constant(Ty::FLOAT, &[0]),
            Level::Explicit(level) => self.get(level),
            Level::Implicit => {
                let levels =
                    self.op(Op::ImageQueryLod, Ty::FLOAT.times(2), &[sampled_image, coordinate.id]);
                self.extract(levels, 0)
            }
            _ => self.unsupported(
                "an offset that is not constant, with a bias or gradients,",
                Ty::FLOAT,
            ),
        };
        let level = self.convert(level, Ty::UINT);
        let offset = self.get_converted(offset, Ty::INT);
        let size = self.image_size(call.texture, level.id, coordinate.ty.components());
        let size = self.narrow(size, offset.ty.components());
        let [offset, size] = [offset, size].map(|it| self.convert(it, Ty::FLOAT));
        let shift = self.op(Op::FDiv, offset.ty, &[offset.id, size.id]);
        self.add_to_coordinate(Op::FAdd, coordinate, shift)
    }

    /// Adds to all of a coordinate but its array layer.
    fn add_to_coordinate(&mut self, add: Op, coordinate: Val, mut shift: Val) -> Word {
        if shift.ty.components() < coordinate.ty.components() {
            let parts = [shift.id, self.m.splat(shift.ty.part(), 0.0)];
            shift = self.construct(coordinate.ty.made_of(shift.ty), &parts);
        }
        self.op(add, coordinate.ty, &[coordinate.id, shift.id]).id
    }

    fn gather(&mut self, call: &TextureCall, channel: u8, sparse: Option<Value>) -> Val {
        let (image, id) = self.load_sampled_image(call);
        self.m.translate("a gather", Since::new(400, 310, 0, 0));
        let ty = image.component.times(4);
        let (ops, last) = match call.compare {
            Some(_) if channel != 0 => {
                return self.unsupported("a comparing gather of any channel but red", ty);
            }
            Some(reference) => {
                ([Op::ImageDrefGather, Op::ImageSparseDrefGather], self.get(reference).id)
            }
            None => ([Op::ImageGather, Op::ImageSparseGather], self.m.out.uint(channel.into())),
        };
        let operands = [&[id], &self.ids(call.coordinate.as_slice())[..], &[last]].concat();
        let gather = |this: &mut Self, offset: Option<(ImageOperands, Word)>| {
            let mut extras = Extras::default();
            if let Some((flag, offset)) = offset {
                if flag != ImageOperands::CONST_OFFSET {
                    this.m.require(Capability::ImageGatherExtended);
                }
                extras.add(flag, &[offset]);
            }
            this.read_texel(image, ops, ty, &concat(&operands, &extras.0), sparse)
        };
        let single = |this: &mut Self, offset: Value| {
            let operand = match this.constant_offset(offset) {
                Some(constant) => constant.map(|offset| (ImageOperands::CONST_OFFSET, offset)),
                None => Some((ImageOperands::OFFSET, this.get(offset).id)),
            };
            gather(this, operand)
        };
        match call.offsets[..] {
            [] => gather(self, None),
            [offset] => single(self, offset),
            ref offsets if offsets.iter().all(|&it| self.function.constant(it).is_some()) => {
                let element = self.m.type_id(Ty::INT.times(2));
                let (array, ids) =
                    (self.m.out.array(element, Some(4), None), self.ids_as(offsets, Ty::INT));
                let table = self.m.out.constant(Op::ConstantComposite, array, &ids);
                gather(self, Some((ImageOperands::CONST_OFFSETS, table)))
            }
            ref offsets => {
                let mut statuses = Vec::new();
                let corner = |(index, &offset)| {
                    let texels = single(self, offset);
                    statuses.extend(sparse.map(|result| self.statuses[&result]));
                    self.extract(texels, index).id
                };
                let corners: Words = (0..).zip(offsets).map(corner).collect();
                let all = statuses
                    .into_iter()
                    .reduce(|a, b| self.op(Op::BitwiseAnd, Ty::UINT, &[a.id, b.id]));
                self.statuses.extend(sparse.zip(all));
                self.construct(ty, &corners)
            }
        }
    }

    fn fetch(&mut self, call: &TextureCall, sparse: Option<Value>) -> Val {
        let (image, id) = self.load_image(call.texture);
        let position = match call.coordinate {
            Some(coordinate) => self.get(coordinate),
            None if image.dimension == Dim::DimSubpassData => {
                self.m.exact_constant(Ty::INT.times(2), &[0, 0])
            }
            None => {
                let pixel = self.load_built_in(BuiltIn::FragCoord);
                let pixel = self.narrow(pixel, 2);
                self.convert(pixel, Ty::INT)
            }
        };
        let mut coordinate = position.id;
        let mut extras = Extras::default();
        match call.level {
            _ if !image.has_levels() => {}
            Level::Explicit(level) => extras.add(ImageOperands::LOD, &self.ids(&[level])),
            _ => extras.add(ImageOperands::LOD, &[self.m.out.uint(0)]),
        }
        // naga would drop the offset.
        let takes_offset = !image.is_storage && self.m.input.vulkan.translation.is_none();
        for &offset in &call.offsets {
            match self.texel_offset(offset) {
                Some(None) => {}
                Some(Some(offset)) if takes_offset => {
                    extras.add(ImageOperands::CONST_OFFSET, &[offset])
                }
                _ => {
                    let offset = self.get(offset);
                    coordinate = self.add_to_coordinate(Op::IAdd, position, offset);
                }
            }
        }
        match call.level {
            _ if !image.multisampled => {}
            Level::Sample(sample) => {
                extras.add(ImageOperands::SAMPLE, &[self.sample_index(Some(sample))])
            }
            _ => extras.add(ImageOperands::SAMPLE, &[self.sample_index(None)]),
        }
        self.share_texel(call.texture, ImageOperands::MAKE_TEXEL_VISIBLE, &mut extras);
        let is_subpass = image.dimension == Dim::DimSubpassData;
        if is_subpass && self.entry.stage != Stage::Pixel {
            self.m.error("only a pixel shader can read a subpass input");
        }
        if image.is_storage && !is_subpass && image.format == ImageFormat::Unknown {
            self.m.require(Capability::StorageImageReadWithoutFormat);
        }
        let ops = match image.is_storage {
            true => [Op::ImageRead, Op::ImageSparseRead],
            false => [Op::ImageFetch, Op::ImageSparseFetch],
        };
        self.read_texel(
            image,
            ops,
            image.component.times(4),
            &concat(&[id, coordinate], &extras.0),
            sparse,
        )
    }

    /// The first sample by default. GLSL takes only a signed index, and SPIRV-Cross may not cast.
    pub(super) fn sample_index(&mut self, sample: Option<Value>) -> Word {
        match (sample, self.m.is_for_glsl()) {
            (Some(sample), true) => self.get_as(sample, Ty::INT),
            (Some(sample), false) => self.get(sample).id,
            (None, true) => self.m.exact_constant(Ty::INT, &[0]).id,
            (None, false) => self.m.out.uint(0),
        }
    }

    /// Under Vulkan's memory model each access says who shares it.
    fn share_texel(&mut self, handle: Handle, direction: ImageOperands, extras: &mut Extras) {
        if let Some(scope) =
            self.sharing(handle).filter(|_| self.m.input.vulkan.vulkan_memory_model)
        {
            let scope = self.m.out.uint(scope as Word);
            extras.add(direction | ImageOperands::NON_PRIVATE_TEXEL, &[scope]);
        }
    }

    pub(super) fn write_texel(
        &mut self,
        handle: Handle,
        coordinate: Value,
        sample: Option<Value>,
        value: Value,
    ) {
        let (image, id) = self.load_image(handle);
        if image.format == ImageFormat::Unknown {
            self.m.require(Capability::StorageImageWriteWithoutFormat);
        }
        let mut extras = Extras::default();
        if image.multisampled {
            extras.add(ImageOperands::SAMPLE, &[self.value_or_zero(sample)]);
        }
        self.share_texel(handle, ImageOperands::MAKE_TEXEL_AVAILABLE, &mut extras);
        let texel = match self.get(value) {
            doubles if doubles.ty.scalar() == Scalar::F64 => {
                self.reinterpret(doubles, Ty::UINT.times(2 * doubles.ty.components()))
            }
            _ => self.get_stored(value, image.component),
        };
        let operands = [id, self.get(coordinate).id, texel.id];
        self.effect(Op::ImageWrite, &concat(&operands, &extras.0));
    }

    pub(super) fn value_or_zero(&mut self, value: Option<Value>) -> Word {
        match value {
            Some(value) => self.get(value).id,
            None => self.m.out.uint(0),
        }
    }

    pub(super) fn texel_pointer(
        &mut self,
        handle: Handle,
        coordinate: Value,
        sample: Option<Value>,
    ) -> Pointer {
        use ImageFormat::*;
        let (descriptors, variable) = self.descriptor_pointer(handle, View::Declared);
        let image = descriptors.image.expect("the resource is an image");
        if !matches!(image.format, R32i | R32ui | R32f | R64i | R64ui) {
            self.m
                .error("an atomic operation needs an image format of one 32- or 64-bit component");
        }
        let component = self.m.type_id(image.component);
        let ty = self.m.out.pointer(StorageClass::Image, component);
        let operands = [variable, self.get(coordinate).id, self.value_or_zero(sample)];
        let id = self.raw_op(Op::ImageTexelPointer, ty, &operands);
        Pointer::new(self.mark_non_uniform(handle, id), image.component, None)
    }
}
