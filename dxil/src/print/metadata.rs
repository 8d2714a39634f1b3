//! Metadata, that of debug information included.

use std::fmt::{Display, Formatter, Result, from_fn};

use super::{Printer, keyword, list, quoted};
use crate::bitcode::stored::{Detail, Field, Metadata};

impl Printer<'_> {
    pub(super) fn metadata(&self, f: &mut Formatter) -> Result {
        for (name, nodes) in &self.module.named_metadata {
            writeln!(f, "!{name} = !{{{}}}", list(nodes.iter().map(|&id| self.field(Some(id)))))?;
        }
        writeln!(f)?;
        for (number, &id) in self.nodes.iter().enumerate() {
            let start = |is_distinct| format!("!{number} = {}!", keyword("distinct", is_distinct));
            match &self.module.metadata[id] {
                Metadata::Node { is_distinct, fields } => {
                    let fields = list(fields.iter().map(|&field| self.field(field)));
                    writeln!(f, "{}{{{fields}}}", start(*is_distinct))?;
                }
                Metadata::Specialized { is_distinct, kind, details } => {
                    let details = list((0..details.len()).map(|at| self.detail(details, at)));
                    writeln!(f, "{}{kind}({details})", start(*is_distinct))?;
                }
                Metadata::String(_) | Metadata::Value(_) => {}
            }
        }
        Ok(())
    }

    pub(super) fn field(&self, field: Field) -> impl Display {
        from_fn(move |f| match field.map(|id| (id, &self.module.metadata[id])) {
            None => f.write_str("null"),
            Some((_, Metadata::String(text))) => write!(f, "!{}", quoted(text.as_bytes())),
            Some((_, Metadata::Value(value))) => self.typed_value(*value).fmt(f),
            Some((id, _)) => write!(f, "!{}", self.nodes.get_index_of(&id).unwrap_or_default()),
        })
    }

    fn detail(&self, details: &[(&str, Detail)], at: usize) -> String {
        const BIT_PIECE: i64 = 0x9d;
        let (name, detail) = &details[at];
        let text = match *detail {
            Detail::Bool(value) => value.to_string(),
            Detail::Node(None) if matches!(*name, "filename" | "directory") => "\"\"".into(),
            Detail::Node(field) => match field.map(|id| &self.module.metadata[id]) {
                Some(Metadata::String(text)) => quoted(text.as_bytes()).to_string(),
                _ => self.field(field).to_string(),
            },
            // The two numbers after this operation are its operands.
            Detail::Number(number) if name.is_empty() => {
                let mut before = details[at.saturating_sub(2)..at].iter();
                let is_operand = before.any(|(_, it)| matches!(it, Detail::Number(BIT_PIECE)));
                return dwarf_name(if is_operand { "" } else { "operation" }, number);
            }
            Detail::Number(number) => dwarf_name(name, number),
        };
        format!("{name}: {text}")
    }
}

/// The name that DWARF gives to a value of this field, or else the number.
fn dwarf_name(field: &str, number: i64) -> String {
    let name = match (field, number) {
        ("tag", 0x01) => "TAG_array_type",
        ("tag", 0x02) => "TAG_class_type",
        ("tag", 0x04) => "TAG_enumeration_type",
        ("tag", 0x08) => "TAG_imported_declaration",
        ("tag", 0x0d) => "TAG_member",
        ("tag", 0x0f) => "TAG_pointer_type",
        ("tag", 0x10) => "TAG_reference_type",
        ("tag", 0x13) => "TAG_structure_type",
        ("tag", 0x16) => "TAG_typedef",
        ("tag", 0x1c) => "TAG_inheritance",
        ("tag", 0x26) => "TAG_const_type",
        ("tag", 0x35) => "TAG_volatile_type",
        ("tag", 0x37) => "TAG_restrict_type",
        ("tag", 0x3a) => "TAG_imported_module",
        ("tag", 0x100) => "TAG_auto_variable",
        ("tag", 0x101) => "TAG_arg_variable",
        ("encoding", 2) => "ATE_boolean",
        ("encoding", 4) => "ATE_float",
        ("encoding", 5) => "ATE_signed",
        ("encoding", 7) => "ATE_unsigned",
        ("language", 4) => "LANG_C_plus_plus",
        ("operation", 0x06) => "OP_deref",
        ("operation", 0x9d) => "OP_bit_piece",
        _ => return number.to_string(),
    };
    format!("DW_{name}")
}
