//! LLVM 3.7's specialised metadata nodes, with their fields in the order of the bitcode.

use crate::ir::DebugField::{Node, Number, Required};
use crate::ir::{DebugField, Field, Metadata, MetadataId, Module};

/// DWARF's numbers.
pub mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const CLASS: u64 = 0x02;
    pub const MEMBER: u64 = 0x0d;
    pub const STRUCTURE: u64 = 0x13;
    pub const TYPEDEF: u64 = 0x16;
    pub const BASE_TYPE: u64 = 0x24;
    pub const VALUE_PARAMETER: u64 = 0x30;
    pub const LOCAL: u64 = 0x100;
    pub const ARGUMENT: u64 = 0x101;
}

const NULL: DebugField = Node(None);

/// A file and a line in it.
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub file: Field,
    pub number: u32,
}

/// What a composite type, a member or an alias says.
#[derive(Default)]
pub struct Typed<'a> {
    pub tag: u64,
    pub name: &'a str,
    pub line: Line,
    pub base: Field,
    pub size: u64,
    pub alignment: u64,
    pub offset: u64,
}

pub struct Nodes<'a>(pub &'a mut Module);

impl Nodes<'_> {
    fn uniqued(&mut self, code: u32, fields: &[DebugField]) -> Field {
        Some(self.0.metadata.intern(Metadata::Debug {
            code,
            identity: None,
            fields: fields.into(),
        }))
    }

    fn distinct(&mut self, code: u32, fields: &[DebugField]) -> Field {
        let identity = Some(self.0.metadata.len() as u32);
        Some(self.0.metadata.intern(Metadata::Debug { code, identity, fields: fields.into() }))
    }

    fn text(&mut self, text: &str) -> DebugField {
        if text.is_empty() { NULL } else { Node(self.0.string_field(text)) }
    }

    fn list(&mut self, items: &[Field]) -> DebugField {
        Node(self.0.node(items))
    }

    /// The call that an inlined copy replaces.
    pub fn call(&mut self, line: u32, column: u16, scope: MetadataId, caller: Field) -> Field {
        self.distinct(
            7,
            &[Number(line.into()), Number(column.into()), Required(scope), Node(caller)],
        )
    }

    pub fn subrange(&mut self, count: u32) -> Field {
        self.uniqued(13, &[Number(count.into()), Number(0)])
    }

    pub fn basic_type(&mut self, name: &str, bits: u64, encoding: u64) -> Field {
        let name = self.text(name);
        self.uniqued(
            15,
            &[Number(tag::BASE_TYPE), name, Number(bits), Number(bits), Number(encoding)],
        )
    }

    pub fn file(&mut self, path: &str) -> Field {
        let fields = [path, ""].map(|text| Node(self.0.string_field(text)));
        self.uniqued(16, &fields)
    }

    fn typed(&mut self, it: &Typed) -> [DebugField; 10] {
        let (scope, flags) = (NULL, Number(0));
        let [tag, size, alignment, offset] = [it.tag, it.size, it.alignment, it.offset].map(Number);
        let (file, line) = (Node(it.line.file), Number(it.line.number.into()));
        [tag, self.text(it.name), file, line, scope, Node(it.base), size, alignment, offset, flags]
    }

    pub fn derived_type(&mut self, typed: Typed) -> Field {
        let fields = [&self.typed(&typed)[..], &[NULL]].concat();
        self.uniqued(17, &fields)
    }

    pub fn composite_type(
        &mut self,
        typed: Typed,
        elements: &[Field],
        parameters: &[Field],
    ) -> Field {
        let parameters = Node(self.0.node_unless_empty(parameters));
        let rest = [self.list(elements), Number(0), NULL, parameters, NULL];
        let fields = [&self.typed(&typed)[..], &rest].concat();
        self.uniqued(18, &fields)
    }

    /// The result's type comes first.
    pub fn subroutine_type(&mut self, types: &[Field]) -> Field {
        let types = self.list(types);
        self.uniqued(19, &[Number(0), types])
    }

    pub fn unit(
        &mut self,
        file: Field,
        producer: &str,
        functions: &[Field],
        globals: &[Field],
    ) -> Field {
        let (c_plus_plus, full, zero) = (Number(4), Number(1), Number(0));
        let [enums, retained, functions, globals] =
            [&[], &[], functions, globals].map(|it| self.list(it));
        let head = [c_plus_plus, Node(file), self.text(producer), zero, NULL, zero, NULL, full];
        self.distinct(20, &[&head[..], &[enums, retained, functions, globals, NULL, zero]].concat())
    }

    /// `function` is its code, unless all of that is inlined.
    pub fn subprogram(&mut self, name: &str, line: Line, ty: Field, function: Field) -> Field {
        let (file, line) = (Node(line.file), Number(line.number.into()));
        let (defined, prototyped, zero) = (Number(1), Number(1 << 8), Number(0));
        let head = [file, self.text(name), NULL, file, line, Node(ty), zero, defined, line];
        let rest = [NULL, zero, zero, prototyped, zero, Node(function), NULL, NULL, NULL];
        self.distinct(21, &[head, rest].concat())
    }

    pub fn block(&mut self, parent: Field, line: Line, column: u16) -> Field {
        let place =
            [Node(parent), Node(line.file), Number(line.number.into()), Number(column.into())];
        self.distinct(22, &place)
    }

    /// The part of a scope that lies in another file.
    pub fn block_file(&mut self, scope: Field, file: Field) -> Field {
        self.uniqued(23, &[Node(scope), Node(file), Number(0)])
    }

    pub fn type_parameter(&mut self, name: &str, ty: Field) -> Field {
        let name = self.text(name);
        self.uniqued(25, &[name, Node(ty)])
    }

    pub fn value_parameter(&mut self, name: &str, ty: Field, value: u32) -> Field {
        let (name, value) = (self.text(name), Node(self.0.u32_field(value)));
        self.uniqued(26, &[Number(tag::VALUE_PARAMETER), name, Node(ty), value])
    }

    pub fn global(&mut self, name: &str, line: Line, ty: Field) -> Field {
        let (name, file, line) = (self.text(name), Node(line.file), Number(line.number.into()));
        let (is_local, is_defined) = (Number(0), Number(1));
        self.uniqued(
            27,
            &[file, name, NULL, file, line, Node(ty), is_local, is_defined, NULL, NULL],
        )
    }

    pub fn local(
        &mut self,
        name: &str,
        scope: Field,
        line: Line,
        ty: Field,
        argument: Option<u32>,
    ) -> Field {
        let tag = Number(if argument.is_some() { tag::ARGUMENT } else { tag::LOCAL });
        let [number, argument] = [line.number, argument.unwrap_or(0)].map(|it| Number(it.into()));
        let name = self.text(name);
        self.uniqued(
            28,
            &[tag, Node(scope), name, Node(line.file), number, Node(ty), argument, Number(0)],
        )
    }

    /// Names the whole of a variable, or so many bits from an offset.
    pub fn expression(&mut self, piece: Option<[u64; 2]>) -> Field {
        const BIT_PIECE: u64 = 0x9d;
        match piece {
            Some([offset, size]) => self.uniqued(29, &[BIT_PIECE, offset, size].map(Number)),
            None => self.uniqued(29, &[]),
        }
    }
}
