//! HLSL's types as DXC describes them. Debuggers know vectors and matrices by these shapes.

use hlslc_frontend::program::{Scalar, StructId, Type, TypeId};

use super::Describer;
use super::nodes::{Typed, tag};
use crate::ir::Field;

impl Describer<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) -> Field {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let (types, extent) = (&self.input.program.types, self.extents.of(ty));
        let name = &types.spell(ty, self.input.names);
        let whole = |tag| Typed {
            tag,
            name,
            size: extent.size,
            alignment: extent.alignment,
            ..Typed::default()
        };
        let node = match types[ty] {
            Type::Void => None,
            Type::Scalar(scalar) => self.scalar(scalar),
            Type::Enum(id) => self.scalar(types.enums[id].underlying),
            Type::Vector(scalar, count) => {
                let named = |at| match "xyzw".get(at..=at).filter(|_| count <= 4) {
                    Some(letter) => letter.into(),
                    None => format!("c{at}"),
                };
                let members = (0..count.into()).map(named).collect();
                self.numbers(
                    whole(tag::CLASS),
                    "vector",
                    scalar,
                    &[("element_count", count)],
                    members,
                )
            }
            Type::Matrix(it) => {
                let row = |row| (1..=it.columns).map(move |column| format!("_{row}{column}"));
                let sizes = [("row_count", it.rows.into()), ("col_count", it.columns.into())];
                let members = (1..=it.rows).flat_map(row).collect();
                self.numbers(whole(tag::CLASS), "matrix", it.scalar, &sizes, members)
            }
            Type::Array(..) => {
                let (mut element, mut ranges) = (ty, Vec::new());
                while let Type::Array(inner, count) = types[element] {
                    ranges.push(self.nodes.subrange(count.unwrap_or(0)));
                    element = inner;
                }
                let array = Typed { name: "", base: self.ty(element), ..whole(tag::ARRAY) };
                self.nodes.composite_type(array, &ranges, &[])
            }
            Type::Struct(id) => {
                let (line, members) = (self.line(types.structs[id].span), self.members(id));
                self.nodes.composite_type(Typed { line, ..whole(tag::STRUCTURE) }, &members, &[])
            }
            Type::Object(_) | Type::String => {
                let class = Typed { line: self.top(), ..whole(tag::CLASS) };
                self.nodes.composite_type(class, &[], &[])
            }
        };
        self.types.insert(ty, node);
        node
    }

    fn scalar(&mut self, scalar: Scalar) -> Field {
        let encoding = match scalar {
            Scalar::Bool => 2,
            _ if scalar.is_float() => 4,
            _ if scalar.is_signed_int() => 5,
            _ => 7,
        };
        self.nodes.basic_type(scalar_name(scalar), self.extents.scalar(scalar), encoding)
    }

    /// An alias such as `float3` for a class such as `vector<float, 3>`.
    fn numbers(
        &mut self,
        whole: Typed,
        template: &str,
        scalar: Scalar,
        sizes: &[(&str, u16)],
        members: Vec<String>,
    ) -> Field {
        let (base, int, line) = (self.scalar(scalar), self.scalar(Scalar::Int), self.top());
        let (nodes, size) = (&mut self.nodes, whole.alignment);
        let member = |(index, name): (u64, &String)| {
            let offset = index * size;
            nodes.derived_type(Typed {
                tag: tag::MEMBER,
                name,
                line,
                base,
                size,
                alignment: size,
                offset,
            })
        };
        let members: Vec<_> = (0..).zip(&members).map(member).collect();
        let mut parameters = vec![nodes.type_parameter("element", base)];
        let mut name = format!("{template}<{}", scalar_name(scalar));
        for &(parameter, size) in sizes {
            parameters.push(nodes.value_parameter(parameter, int, size.into()));
            name += &format!(", {size}");
        }
        let class = Typed { name: &(name + ">"), line, ..whole };
        let base = nodes.composite_type(class, &members, &parameters);
        nodes.derived_type(Typed {
            tag: tag::TYPEDEF,
            name: whole.name,
            line,
            base,
            ..Typed::default()
        })
    }

    fn members(&mut self, id: StructId) -> Vec<Field> {
        let (fields, offsets) =
            (&self.input.program.types.structs[id].fields, self.extents.offsets(id));
        let mut members = Vec::new();
        for (field, &offset) in fields.iter().zip(offsets.iter()) {
            let extent = self.extents.of(field.ty);
            let member = Typed {
                tag: tag::MEMBER,
                name: &self.input.names[field.name],
                line: self.line(field.span),
                base: self.ty(field.ty),
                size: field.bits.map_or(extent.size, |bits| bits.width.into()),
                alignment: extent.alignment,
                offset,
            };
            members.push(self.nodes.derived_type(member));
        }
        members
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Uint | Scalar::PackedInt8 | Scalar::PackedUint8 => "unsigned int",
        Scalar::LiteralInt => "int",
        Scalar::Half | Scalar::LiteralFloat => "float",
        _ => scalar.name(),
    }
}
