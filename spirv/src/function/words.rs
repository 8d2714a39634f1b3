//! Reads and writes of typed values, in the parts of a buffer that are declared as plain words.

use hlslc_codegen::view::{Handle, Offset, Place, Type, Value};
use hlslc_frontend::layout::Shape;
use hlslc_frontend::program::Orientation;
use spirv::{Op, Word};

use super::Writer;
use super::memory::Pointer;
use crate::builder::Words;
use crate::module::{Form, ROW, Ty, Val, View};

/// A place in a constant or structured buffer.
#[derive(Clone, Copy)]
pub(super) struct BufferPlace<'p> {
    pub handle: Handle,
    pub element: Option<Value>,
    pub offset: &'p Offset,
}

impl Writer<'_, '_> {
    /// The position, offset and form of the field that holds a place, if the buffer has fields.
    pub(super) fn field_at(&mut self, handle: Handle, offset: u32) -> Option<(u32, u32, Form)> {
        let fields = self.m.fields(handle.resource)?;
        let position = fields.partition_point(|field| field.offset <= offset).checked_sub(1)?;
        Some((position as u32, fields[position].offset, fields[position].form))
    }

    pub(super) fn in_words<'p>(&mut self, place: &'p Place) -> Option<BufferPlace<'p>> {
        self.m.input.vulkan.translation?;
        let Place::Buffer { handle, element, ref offset } = *place else { return None };
        let is_in_words = match self.field_at(handle, offset.constant) {
            Some((.., form)) => !matches!(form, Form::Typed(_)),
            None => self.m.is_of_words(handle.resource),
        };
        is_in_words.then_some(BufferPlace { handle, element, offset })
    }

    /// How far each component of a value is from the first; a matrix's row by row.
    fn component_offsets(&mut self, place: BufferPlace, ty: Ty) -> Vec<u32> {
        let layout = self.m.input.layout;
        let resource = &layout.resources[place.handle.resource];
        let root = if place.element.is_some() {
            resource.contents
        } else {
            self.m.block_members(resource)
        };
        let path = root.and_then(|root| place.offset.path(&layout.types, root, ty.shape));
        let components = 0..ty.components() as u32;
        let size = ty.scalar().bits() / 8;
        if size < 4 {
            self.m.unsupported("a 16-bit number in a buffer of this layout");
        }
        match (ty.shape, path.map(|path| &layout.types[path.leaf].shape)) {
            (_, None) => {
                self.m.error(format!("an index into '{}' is out of bounds", resource.name));
                components.map(|_| 0).collect()
            }
            (Type::Matrix(_, _, columns), Some(&Shape::Matrix { matrix, stride })) => {
                let [across, down] = if matrix.orientation == Orientation::RowMajor {
                    [size, stride]
                } else {
                    [stride, size]
                };
                components
                    .map(|at| at / u32::from(columns) * down + at % u32::from(columns) * across)
                    .collect()
            }
            _ => components.map(|at| size * at).collect(),
        }
    }

    fn word_pointer(
        &mut self,
        BufferPlace { handle, element, offset }: BufferPlace,
        further: u32,
    ) -> Pointer {
        let offset = Offset { constant: offset.constant + further, terms: offset.terms.clone() };
        let (position, start) = match self.field_at(handle, offset.constant) {
            None => return self.bits_pointer(handle, element, &offset, Ty::UINT),
            Some((position, _, Form::Scalar(ty))) => {
                let position = self.m.out.uint(position);
                return self.member_pointer(handle, View::Declared, ty, &[position]);
            }
            Some((position, start, _)) => (position, start),
        };
        let bytes = offset.constant - start;
        let lane = self.m.out.uint(bytes % ROW / 4);
        let [row, lane] = match offset.terms.iter().all(|(_, stride)| stride.is_multiple_of(ROW)) {
            true => [self.sum(&offset, ROW, bytes), lane],
            false => {
                let (word, four) = (self.sum(&offset, 4, bytes), self.m.out.uint(4));
                [Op::UDiv, Op::UMod].map(|op| self.pure(op, Ty::UINT, &[word, four]).id)
            }
        };
        let path = [self.m.out.uint(position), row, lane];
        self.member_pointer(handle, View::Declared, Ty::UINT, &path)
    }

    /// An offset's terms and so many more bytes, in units of `unit` bytes.
    fn sum(&mut self, offset: &Offset, unit: u32, bytes: u32) -> Word {
        let constant = self.m.out.uint(bytes / unit);
        offset.terms.iter().fold(constant, |sum, &(index, stride)| {
            let factors = [self.get_as(index, Ty::UINT), self.m.out.uint(stride / unit)];
            let term = self.pure(Op::IMul, Ty::UINT, &factors).id;
            self.pure(Op::IAdd, Ty::UINT, &[sum, term]).id
        })
    }

    pub(super) fn load_words(&mut self, place: BufferPlace, ty: Ty) -> Val {
        if let (Some((.., Form::Scalar(_))), &[(index, _)]) =
            (self.field_at(place.handle, place.offset.constant), &place.offset.terms[..])
        {
            return self.choose_component(place, index, ty);
        }
        let offsets = self.component_offsets(place, ty).into_iter();
        let load = |further| {
            let read = |half: u32| {
                let pointer = self.word_pointer(place, further + 4 * half);
                self.read(pointer)
            };
            let words: Vec<_> = (0..ty.scalar().bits().div_ceil(32)).map(read).collect();
            let bits = self.construct(
                words[0].ty.times(words.len()),
                &words.iter().map(|it| it.id).collect::<Words>(),
            );
            self.reinterpret(bits, ty.times(1)).id
        };
        let mut parts: Words = offsets.map(load).collect();
        if let Type::Matrix(_, _, columns) = ty.shape {
            parts =
                parts.chunks(columns.into()).map(|row| self.construct(ty.part(), row).id).collect();
        }
        self.construct(ty, &parts)
    }

    /// Indexes a vector whose components are fields of their own.
    fn choose_component(&mut self, place: BufferPlace, index: Value, ty: Ty) -> Val {
        let (layout, offset) = (
            self.m.input.layout,
            &Offset { constant: place.offset.constant, terms: Default::default() },
        );
        let root = self.m.block_members(&layout.resources[place.handle.resource]);
        let leaf =
            root.and_then(|root| offset.path(&layout.types, root, ty.shape)).map(|it| it.leaf);
        let length = leaf.map_or(1, |leaf| layout.types[leaf].size / 4);
        let vector = self.load_words(BufferPlace { offset, ..place }, ty.times(length as usize));
        let index = self.get(index).id;
        self.op(Op::VectorExtractDynamic, ty, &[vector.id, index])
    }

    pub(super) fn store_words(&mut self, place: BufferPlace, value: Value) {
        let whole = self.get(value);
        let columns = if let Type::Matrix(_, _, columns) = whole.ty.shape {
            Some(Word::from(columns))
        } else {
            None
        };
        for (at, further) in (0..).zip(self.component_offsets(place, whole.ty)) {
            let row = columns.map_or(whole, |columns| self.extract(whole, at / columns));
            let component = self.extract(row, columns.map_or(at, |columns| at % columns));
            let count = component.ty.scalar().bits().div_ceil(32);
            let words = self.reinterpret(component, Ty::UINT.times(count as usize));
            for half in 0..count {
                let (word, pointer) =
                    (self.extract(words, half), self.word_pointer(place, further + 4 * half));
                self.write(pointer, word.id);
            }
        }
    }
}
