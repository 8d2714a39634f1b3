//! A header as Rust.

use std::fmt::Write;

use super::*;

/// With the names that the header itself uses.
pub const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self Self static struct super trait true try type typeof unsafe unsized \
    use virtual where while yield core Default f32 f64 i16 i32 i64 u8 u16 u32 u64 usize";

/// Names are the shader's, and a program may use few of them.
const ALLOW: &str = "#[allow(dead_code, non_camel_case_types, non_snake_case, missing_docs)]";
const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq)]";

const PADDED: &str = "\
#[repr(C)]
pub struct Padded<T, const PADDING: usize> {
    pub value: T,
    pub padding: [u8; PADDING],
}";

const STRIDED: &str = "\
#[repr(C)]
pub struct Strided<T, const LAST: usize, const PADDING: usize> {
    pub leading: [Padded<T, PADDING>; LAST],
    pub last: T,
}

impl<T, const LAST: usize, const PADDING: usize> core::ops::Index<usize> for Strided<T, LAST, PADDING> {
    type Output = T;
    fn index(&self, index: usize) -> &T {
        if index == LAST { &self.last } else { &self.leading[index].value }
    }
}

impl<T, const LAST: usize, const PADDING: usize> core::ops::IndexMut<usize> for Strided<T, LAST, PADDING> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == LAST { &mut self.last } else { &mut self.leading[index].value }
    }
}";

pub(super) fn write(header: &Header) -> String {
    let mut text = format!("{NOTICE}\n");
    if header.needs_padding_types {
        for (note, definition) in [(PADDED_NOTE, PADDED), (STRIDED_NOTE, STRIDED)] {
            _ = writeln!(text, "\n/// {note}\n{ALLOW}\n{DERIVE}\n{definition}");
        }
    }
    for it in header.structs_with_bytes() {
        write_struct(&mut text, header, it);
    }
    for (name, ty) in &header.elements {
        _ = writeln!(text, "\n{ALLOW}\npub type {name} = {};", spell(header, ty));
        let size = header.size(ty);
        _ = writeln!(text, "const _: () = assert!(core::mem::size_of::<{name}>() == {size});");
    }
    text
}

fn write_struct(text: &mut String, header: &Header, it: &HostStruct) {
    let HostStruct { name, size, alignment, .. } = it;
    let packing = if it.is_packed { format!(", packed({alignment})") } else { String::new() };
    _ = writeln!(text, "\n{ALLOW}\n{DERIVE}\n#[repr(C{packing})]\npub struct {name} {{");
    for field in &it.fields {
        if let Some(remark) = &field.remark {
            _ = writeln!(text, "    /// {remark}");
        }
        _ = writeln!(text, "    pub {}: {},", field.name, spell(header, &field.ty));
    }
    _ = writeln!(text, "}}\n\n#[allow(clippy::derivable_impls)]\nimpl Default for {name} {{");
    *text += "    fn default() -> Self {\n        Self {\n";
    for field in &it.fields {
        _ = writeln!(text, "            {}: {},", field.name, zero(header, &field.ty));
    }
    *text += "        }\n    }\n}\n\nconst _: () = {\n";
    _ = writeln!(text, "    assert!(core::mem::size_of::<{name}>() == {size});");
    for Field { name: field, offset, .. } in &it.fields {
        _ = writeln!(text, "    assert!(core::mem::offset_of!({name}, {field}) == {offset});");
    }
    *text += "};\n";
}

fn spell(header: &Header, ty: &HostType) -> String {
    let inner = |ty| spell(header, ty);
    match ty {
        HostType::Byte => "u8".into(),
        HostType::Scalar(scalar) => {
            let letter = match scalar {
                Scalar::Float32 | Scalar::Float64 => 'f',
                Scalar::Int16 | Scalar::Int32 | Scalar::Int64 => 'i',
                _ => 'u',
            };
            format!("{letter}{}", scalar.size() * 8)
        }
        HostType::Array(element, length) => format!("[{}; {length}]", inner(element)),
        HostType::Padded(element, padding) => format!("Padded<{}, {padding}>", inner(element)),
        HostType::Strided { element, padded, padding } => {
            format!("Strided<{}, {padded}, {padding}>", inner(element))
        }
        HostType::Struct(index) => header.structs[*index].name.clone(),
    }
}

fn zero(header: &Header, ty: &HostType) -> String {
    let padded_zero = |element, padding| {
        format!("Padded {{ value: {}, padding: [0; {padding}] }}", zero(header, element))
    };
    match ty {
        HostType::Scalar(Scalar::Float32 | Scalar::Float64) => "0.0".into(),
        HostType::Byte | HostType::Scalar(_) => "0".into(),
        HostType::Array(element, length) => format!("[{}; {length}]", zero(header, element)),
        HostType::Padded(element, padding) => padded_zero(element, padding),
        HostType::Strided { element, padded, padding } => {
            // Naming the element keeps the text from doubling with each dimension.
            format!(
                "{{ let last = {}; Strided {{ leading: \
                 [Padded {{ value: last, padding: [0; {padding}] }}; {padded}], last }} }}",
                zero(header, element)
            )
        }
        HostType::Struct(index) => format!("{}::default()", header.structs[*index].name),
    }
}
