//! Input and output signatures.

use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::{ElementId, Layout, Role, SignatureElement, SystemValue};

/// An element's position here is its id.
pub struct Signature<'a>(pub Vec<Element<'a>>);

pub struct Element<'a> {
    declared: &'a SignatureElement,
    /// The columns that the shader reads or writes, counted from the element's first.
    pub used: u8,
}

impl<'a> Signature<'a> {
    pub(super) fn new(layout: &'a Layout, ids: &[ElementId], used: impl Fn(usize) -> u8) -> Self {
        let listed =
            ids.iter().map(|&id| &layout.elements[id]).filter(|e| e.role != Role::Intrinsic);
        let element = |(id, declared)| Element { declared, used: used(id) };
        Self(listed.enumerate().map(element).collect())
    }

    pub fn has(&self, value: SystemValue) -> bool {
        self.0.iter().any(|element| element.system_value == Some(value))
    }

    /// One past the last scalar that is packed, counting four to a register.
    pub fn scalar_count(&self, stream: u8) -> u32 {
        let end = |e: &Element| Some(e.scalar_index(e.rows - 1, u32::from(e.columns) - 1)? + 1);
        self.0.iter().filter(|element| element.stream == stream).filter_map(end).max().unwrap_or(0)
    }

    pub fn register_count(&self, stream: u8) -> u32 {
        self.scalar_count(stream).div_ceil(4)
    }

    /// The pipeline acts on a system value, so all of one must be written.
    pub(super) fn check_written(&self, diagnostics: &mut Diagnostics) {
        for element in &self.0 {
            let missing = element.column_mask() & !element.used;
            if missing != 0 && !matches!(element.system_value, None | Some(SystemValue::Target)) {
                let columns = "xyzw".char_indices().filter(|(at, _)| missing >> at & 1 != 0);
                let part = match element.used {
                    0 => String::new(),
                    _ => format!("'.{}' of ", columns.map(|(_, name)| name).collect::<String>()),
                };
                let message = format!("{part}output '{}' is never written", element.name());
                diagnostics.error(element.span, message);
            }
        }
    }
}

impl<'a> Element<'a> {
    pub fn name(&self) -> &'a str {
        self.system_value.map_or(&self.declared.semantic, |value| value.name())
    }

    /// DXIL's number for its system value, in metadata and pipeline state; zero for none.
    pub fn semantic_kind(&self) -> u8 {
        self.system_value.map_or(0, |value| value as u8 + 1)
    }

    pub fn component_type(&self) -> u32 {
        match self.system_value {
            None | Some(SystemValue::CullPrimitive | SystemValue::Target) => {
                super::component_type(self.scalar)
            }
            _ => super::stored_component_type(self.scalar),
        }
    }

    /// The container's own number for the type of its components.
    pub fn register_type(&self) -> u8 {
        let base = if self.scalar.size() == 2 || self.scalar.is_min_precision() { 3 } else { 0 };
        base + if self.scalar.is_float() { 3 } else { 1 + u8::from(self.scalar.is_signed_int()) }
    }

    /// All of its columns, counted from its first.
    pub fn column_mask(&self) -> u8 {
        (1 << self.columns) - 1
    }

    pub fn first_column(&self) -> u8 {
        self.register.map_or(0, |register| register.column)
    }

    /// The position of one of its scalars in the packed signature.
    pub(super) fn scalar_index(&self, row: u32, column: u32) -> Option<u32> {
        self.register.map(|first| (first.row + row) * 4 + u32::from(first.column) + column)
    }
}

impl std::ops::Deref for Element<'_> {
    type Target = SignatureElement;

    fn deref(&self) -> &SignatureElement {
        self.declared
    }
}
