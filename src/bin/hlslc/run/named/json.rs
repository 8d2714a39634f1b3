//! Values as JSON. Lists may nest in any way, and a struct may also be an object.

use hlslc::reflection::Scalar;

use super::element::{Number, Part};
use crate::run::tree::{Content, Node};

/// Every number of any number of elements, in the order of their scalars.
pub fn read(root: &Node, element: Option<&Part>) -> Result<Vec<Number>, String> {
    let mut numbers = Vec::new();
    collect(root, element, &mut numbers)?;
    root.refuse_unknown_keys().map(|()| numbers)
}

fn collect(node: &Node, mut part: Option<&Part>, numbers: &mut Vec<Number>) -> Result<(), String> {
    match &node.content {
        Content::Text(_) => {
            let integer = node.flag().map(i128::from).or_else(|_| node.integer());
            numbers
                .push(integer.map(Number::Integer).or_else(|_| node.float().map(Number::Float))?);
        }
        Content::List(items) => items.iter().try_for_each(|item| collect(item, part, numbers))?,
        Content::Map(_) => {
            while let Some(Part::List(parts)) = part {
                part = parts.first();
            }
            let Some(Part::Struct(members)) = part else {
                return Err(node.error("expected numbers"));
            };
            for (name, part) in members {
                let (before, value, wanted) =
                    (numbers.len(), node.need(name)?, part.scalars().len());
                collect(value, Some(part), numbers)?;
                if numbers.len() - before != wanted {
                    return Err(value.error(format_args!("'{name}' takes {wanted} numbers")));
                }
            }
        }
    }
    Ok(())
}

/// A list with an element on each line.
pub fn write<'a>(element: &Part, elements: impl Iterator<Item = &'a [u8]>) -> String {
    let lines: Vec<_> = elements.map(|bytes| format!("\n  {}", show(element, bytes))).collect();
    format!("[{}\n]\n", lines.join(","))
}

fn show(part: &Part, bytes: &[u8]) -> String {
    match part {
        &Part::Scalar(offset, scalar) => {
            match (scalar, Number::decode(scalar, &bytes[offset as usize..])) {
                (Scalar::Bool, number) => (number.float() != 0.0).to_string(),
                // JSON has no number for these.
                (_, Number::Float(number)) if !number.is_finite() => format!("\"{number}\""),
                (Scalar::Float16 | Scalar::Float32, number) => {
                    format!("{:?}", number.float() as f32)
                }
                (_, number) => number.to_string(),
            }
        }
        Part::List(parts) => format!(
            "[{}]",
            parts.iter().map(|part| show(part, bytes)).collect::<Vec<_>>().join(", ")
        ),
        Part::Struct(members) => {
            let members: Vec<_> = members
                .iter()
                .map(|(name, part)| format!("\"{name}\": {}", show(part, bytes)))
                .collect();
            format!("{{{}}}", members.join(", "))
        }
    }
}
