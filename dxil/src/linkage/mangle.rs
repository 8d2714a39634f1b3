//! The names by which libraries know functions: Microsoft's C++ scheme, as DXC applies it.

use std::fmt::Write;

use hlslc_frontend::Interner;
use hlslc_frontend::program::{Direction, Function, Object, Program, Scalar, Type, TypeId};

/// Only so many names, and so many parameter types, can be referred back to.
const BACK_REFERENCES: usize = 10;

pub fn mangle(program: &Program, names: &Interner, function: &Function) -> String {
    let mut mangler = Mangler { program, names, seen_names: Vec::new(), text: "\x01?".into() };
    mangler.qualified_name(&names[function.name]);
    mangler.text += "YA";
    mangler.text += match program.types[function.result] {
        Type::Void | Type::Scalar(_) => "",
        Type::Array(..) => "$$B",
        _ => "?A",
    };
    mangler.ty(function.result);

    let mut seen_types = Vec::new();
    for parameter in &function.parameters {
        let ty = program.locals[parameter.local].ty;
        let key = (ty, parameter.direction == Direction::In);
        if let Some(position) = seen_types.iter().position(|&seen| seen == key) {
            mangler.text += &position.to_string();
            continue;
        }
        let start = mangler.text.len();
        match program.types[ty] {
            _ if parameter.direction == Direction::In => mangler.ty(ty),
            Type::Struct(_) => mangler.ty(ty),
            Type::Array(..) => mangler.array(ty, "$$CA"),
            _ => {
                mangler.text += "AIA";
                mangler.ty(ty);
            }
        }
        if mangler.text.len() > start + 1 && seen_types.len() < BACK_REFERENCES {
            seen_types.push(key);
        }
    }
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

/// The function's own name within a mangled one; any other name itself.
pub fn unmangle(name: &str) -> &str {
    name.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

struct Mangler<'a> {
    program: &'a Program,
    names: &'a Interner,
    seen_names: Vec<String>,
    text: String,
}

impl Mangler<'_> {
    fn name(&mut self, name: &str) {
        if let Some(position) = self.seen_names.iter().position(|seen| seen == name) {
            self.text += &position.to_string();
            return;
        }
        if self.seen_names.len() < BACK_REFERENCES {
            self.seen_names.push(name.into());
        }
        self.text += name;
        self.text += "@";
    }

    fn qualified_name(&mut self, name: &str) {
        name.rsplit("::").for_each(|part| self.name(part));
        self.text += "@";
    }

    /// A built-in class template, whose arguments have back references of their own.
    fn template(&mut self, name: &str, element: impl FnOnce(&mut Self), numbers: &[u32]) {
        let mut inner = Self { seen_names: vec![name.into()], text: format!("?${name}@"), ..*self };
        element(&mut inner);
        for &number in numbers {
            inner.text += "$0";
            inner.number(number);
        }
        self.text += "V";
        self.name(&inner.text);
        self.text += "@";
    }

    fn number(&mut self, number: u32) {
        let letter = |digit: char| char::from(b'A' + digit.to_digit(16).unwrap_or(0) as u8);
        let _ = match number {
            1..=10 => write!(self.text, "{}", number - 1),
            _ => write!(
                self.text,
                "{}@",
                format!("{number:x}").chars().map(letter).collect::<String>()
            ),
        };
    }

    fn ty(&mut self, ty: TypeId) {
        let (types, names) = (&self.program.types, self.names);
        match types[ty] {
            Type::Scalar(scalar) => self.scalar(scalar),
            Type::Vector(scalar, length) => {
                self.template("vector", |m| m.scalar(scalar), &[length.into()])
            }
            Type::Matrix(matrix) => {
                let size = [matrix.rows.into(), matrix.columns.into()];
                self.template("matrix", |m| m.scalar(matrix.scalar), &size);
            }
            Type::Array(..) => self.array(ty, ""),
            Type::Struct(id) => {
                self.text += "U";
                self.qualified_name(&names[types.structs[id].name]);
            }
            Type::Enum(id) => {
                self.text += "W4";
                self.qualified_name(&names[types.enums[id].name]);
            }
            Type::Object(Object::InputPatch(point, count)) => {
                self.template("InputPatch", |m| m.ty(point), &[count]);
            }
            Type::Object(Object::OutputPatch(point, count)) => {
                self.template("OutputPatch", |m| m.ty(point), &[count]);
            }
            _ => self.text += "X",
        }
    }

    fn array(&mut self, ty: TypeId, qualifier: &str) {
        let mut sizes = Vec::new();
        let mut element = ty;
        while let Type::Array(inner, size) = self.program.types[element] {
            sizes.push(size.unwrap_or(0));
            element = inner;
        }
        self.text += "Y";
        self.number(sizes.len() as u32);
        sizes.into_iter().for_each(|size| self.number(size));
        self.text += qualifier;
        self.ty(element);
    }

    fn scalar(&mut self, scalar: Scalar) {
        self.text += match scalar {
            Scalar::Bool => "_N",
            Scalar::Int16 => "F",
            Scalar::Uint16 => "G",
            Scalar::Int | Scalar::LiteralInt => "H",
            Scalar::Uint => "I",
            Scalar::Int64 => "_J",
            Scalar::Uint64 => "_K",
            Scalar::Float16 => "$f16@",
            Scalar::Half => "$halff@",
            Scalar::Float | Scalar::LiteralFloat => "M",
            Scalar::Double => "N",
            Scalar::Min16Int => "$min16i@",
            Scalar::Min16Uint => "$min16ui@",
            Scalar::Min16Float => "$min16f@",
            Scalar::PackedInt8 => "$i8_4pk@",
            Scalar::PackedUint8 => "$ui8_4pk@",
        };
    }
}
