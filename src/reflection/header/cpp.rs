//! A header as C++.

use std::fmt::Write;

use super::*;

/// With the names that the header itself uses or that its includes define.
pub const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class compl concept const consteval constexpr constinit \
    const_cast continue co_await co_return co_yield decltype default delete do double dynamic_cast \
    else enum explicit export extern false float for friend goto if inline int long mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename union unsigned using \
    virtual void volatile wchar_t while xor xor_eq std offsetof NULL linux unix main";

const PADDED: &str = "\
template <class T, std::size_t Padding> struct Padded {
    T value;
    std::array<std::uint8_t, Padding> padding;
};";

const STRIDED: &str = "\
template <class T, std::size_t Last, std::size_t Padding> struct Strided {
    std::array<Padded<T, Padding>, Last> leading;
    T last;
    T &operator[](std::size_t index) { return index == Last ? last : leading[index].value; }
    const T &operator[](std::size_t index) const { return index == Last ? last : leading[index].value; }
};";

pub(super) fn write(header: &Header, name: &str) -> String {
    let namespace = identifier(name, KEYWORDS);
    let mut text = format!(
        "{NOTICE}\n#pragma once\n\n#include <array>\n#include <cstddef>\n#include <cstdint>\n\n\
         namespace {namespace} {{\n"
    );
    if header.needs_padding_types {
        _ = writeln!(text, "\n// {PADDED_NOTE}\n{PADDED}\n\n// {STRIDED_NOTE}\n{STRIDED}");
    }
    for it in header.structs_with_bytes() {
        text += "\n";
        write_struct(&mut text, header, it);
    }
    for (name, ty) in &header.elements {
        _ = writeln!(text, "\nusing {name} = {};", spell(header, ty));
        _ = writeln!(text, "static_assert(sizeof({name}) == {}, \"\");", header.size(ty));
    }
    text + &format!("\n}} // namespace {namespace}\n")
}

fn write_struct(text: &mut String, header: &Header, it: &HostStruct) {
    let HostStruct { name, size, alignment, .. } = it;
    if it.is_packed {
        _ = writeln!(text, "#pragma pack(push, {alignment})");
    }
    _ = writeln!(text, "struct {name} {{");
    for field in &it.fields {
        let remark = field.remark.as_ref().map(|it| format!(" // {it}")).unwrap_or_default();
        _ = writeln!(text, "    {} {};{remark}", spell(header, &field.ty), field.name);
    }
    *text += if it.is_packed { "};\n#pragma pack(pop)\n" } else { "};\n" };
    _ = writeln!(text, "static_assert(sizeof({name}) == {size}, \"\");");
    for Field { name: field, offset, .. } in &it.fields {
        _ = writeln!(text, "static_assert(offsetof({name}, {field}) == {offset}, \"\");");
    }
}

fn spell(header: &Header, ty: &HostType) -> String {
    let inner = |ty| spell(header, ty);
    match ty {
        HostType::Byte => "std::uint8_t".into(),
        HostType::Scalar(Scalar::Float32) => "float".into(),
        HostType::Scalar(Scalar::Float64) => "double".into(),
        HostType::Scalar(scalar @ (Scalar::Int16 | Scalar::Int32 | Scalar::Int64)) => {
            format!("std::int{}_t", scalar.size() * 8)
        }
        HostType::Scalar(scalar) => format!("std::uint{}_t", scalar.size() * 8),
        HostType::Array(element, length) => format!("std::array<{}, {length}>", inner(element)),
        HostType::Padded(element, padding) => format!("Padded<{}, {padding}>", inner(element)),
        HostType::Strided { element, padded, padding } => {
            format!("Strided<{}, {padded}, {padding}>", inner(element))
        }
        // With `struct`, a member may have the name of its type.
        HostType::Struct(index) => format!("struct {}", header.structs[*index].name),
    }
}
