//! Prints a module in LLVM 3.7's assembly syntax.

use std::fmt::{Display, Formatter, Result, from_fn};

use indexmap::IndexSet;

use crate::ir::{
    self, AddressSpace, Attribute, Body, ConstantKind, DxOp, Instruction, Metadata, MetadataId,
    Module, Opcode, Type, TypeId, Value,
};

pub fn print(module: &Module) -> String {
    let mut printer = Printer { module, nodes: IndexSet::new(), structs: IndexSet::new() };
    printer.collect();
    from_fn(|f| printer.module(f)).to_string()
}

struct Printer<'a> {
    module: &'a Module,
    /// The metadata nodes and named structs in use, in the order in which they are printed.
    nodes: IndexSet<MetadataId>,
    structs: IndexSet<TypeId>,
}

/// The numbers of one function's values and blocks.
struct Locals<'a> {
    body: &'a Body,
    instructions: Vec<u32>,
    blocks: Vec<u32>,
}

impl<'a> Locals<'a> {
    fn new(body: &'a Body) -> Self {
        let mut instructions = vec![0; body.instructions.len()];
        let mut blocks = vec![0; body.blocks.len()];
        let mut next = body.parameters.len() as u32;
        for &block in &body.order {
            blocks[block.index()] = next;
            next += 1;
            for &id in &body.blocks[block].instructions {
                instructions[id.index()] = next;
                next += u32::from(body.instructions[id].ty != TypeId::VOID);
            }
        }
        Self { body, instructions, blocks }
    }
}

fn list<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    from_fn(move |f| {
        let separators = std::iter::once("").chain(std::iter::repeat(", "));
        separators.zip(items.clone()).try_for_each(|(before, item)| write!(f, "{before}{item}"))
    })
}

fn quoted(text: &str) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        for byte in text.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str("\"")
    })
}

fn identifier(name: &str) -> impl Display {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    from_fn(move |f| if plain { f.write_str(name) } else { quoted(name).fmt(f) })
}

fn scalar(ty: TypeId, bits: u64) -> impl Display {
    from_fn(move |f| match ty {
        TypeId::I1 => write!(f, "{}", bits != 0),
        TypeId::F16 => write!(f, "0xH{bits:04X}"),
        TypeId::F32 | TypeId::F64 => {
            // As in LLVM: decimal only where six places are exact.
            let value = ir::float_value(ty, bits);
            let decimal = format!("{value:.6e}");
            match decimal.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>())) {
                Some((digits, Ok(power))) if decimal.parse() == Ok(value) => {
                    write!(f, "{digits}e{power:+03}")
                }
                _ => write!(f, "0x{:016X}", value.to_bits()),
            }
        }
        _ => write!(f, "{}", ir::sign_extend(ty, bits)),
    })
}

fn address_space(space: AddressSpace) -> impl Display {
    from_fn(move |f| match space {
        AddressSpace::Private => Ok(()),
        _ => write!(f, " addrspace({})", space as u32),
    })
}

impl Printer<'_> {
    fn collect(&mut self) {
        let module = self.module;
        module.globals.values().for_each(|global| self.collect_type(global.pointer));
        module.functions.values().for_each(|function| self.collect_type(function.pointer));
        for &node in module.metadata.named.iter().flat_map(|(_, nodes)| nodes) {
            self.collect_metadata(node);
        }
        for body in module.bodies() {
            body.in_order().for_each(|(_, instruction)| self.collect_type(instruction.ty));
            body.attachments.iter().for_each(|&(_, _, node)| self.collect_metadata(node));
        }
    }

    fn collect_type(&mut self, id: TypeId) {
        let ty = &self.module.types[id];
        if !matches!(ty, Type::Struct { name: Some(_), .. }) || self.structs.insert(id) {
            ty.parts().for_each(|part| self.collect_type(part));
        }
    }

    fn collect_metadata(&mut self, id: MetadataId) {
        match &self.module.metadata[id] {
            Metadata::String(_) => {}
            Metadata::Value(value) => self.collect_type(self.module.type_of_constant(*value)),
            Metadata::Node(fields) | Metadata::Distinct(fields) => {
                if self.nodes.insert(id) {
                    fields.iter().flatten().for_each(|&field| self.collect_metadata(field));
                }
            }
        }
    }

    fn module(&self, f: &mut Formatter) -> Result {
        let module = self.module;
        writeln!(f, "target datalayout = \"{}\"", module.data_layout())?;
        writeln!(f, "target triple = \"{}\"\n", ir::TRIPLE)?;
        for &id in &self.structs {
            writeln!(f, "{} = type {}", self.ty(id), self.fields(module.types.fields(id)))?;
        }
        self.globals(f)?;
        let attribute_sets = self.functions(f)?;
        for (number, set) in attribute_sets.iter().enumerate() {
            write!(f, "\nattributes #{number} = {{ ")?;
            for attribute in *set {
                match attribute {
                    Attribute::Text(key, value) => write!(f, "{}={} ", quoted(key), quoted(value))?,
                    _ => write!(f, "{} ", format!("{attribute:?}").to_lowercase())?,
                }
            }
            f.write_str("}")?;
        }
        writeln!(f, "\n")?;
        for (name, nodes) in &module.metadata.named {
            writeln!(f, "!{name} = !{{{}}}", list(nodes.iter().map(|&id| self.field(Some(id)))))?;
        }
        writeln!(f)?;
        for (number, &id) in self.nodes.iter().enumerate() {
            let node = &module.metadata[id];
            let distinct = if matches!(node, Metadata::Distinct(_)) { "distinct " } else { "" };
            let fields = list(node.fields().iter().map(|&field| self.field(field)));
            writeln!(f, "!{number} = {distinct}!{{{fields}}}")?;
        }
        Ok(())
    }

    fn globals(&self, f: &mut Formatter) -> Result {
        let module = self.module;
        let globals = module.globals.values().zip(module.globals_used_by(module.bodies()));
        for (index, (global, _)) in globals.filter(|(_, used)| *used).enumerate() {
            let Type::Pointer(ty, space) = module.types[global.pointer] else { continue };
            let linkage = match global.initializer {
                None => " external",
                Some(_) if global.internal => " internal",
                Some(_) => "",
            };
            let gap = if index == 0 { "\n" } else { "" };
            let kind = if global.constant { "constant" } else { "global" };
            let (name, space) = (identifier(&global.name), address_space(space));
            write!(f, "{gap}@{name} ={linkage}{space} {kind} {}", self.ty(ty))?;
            if let Some(initializer) = global.initializer {
                write!(f, " {}", self.constant(initializer))?;
            }
            writeln!(f, ", align {}", module.types.alignment(ty))?;
        }
        Ok(())
    }

    fn functions(
        &self,
        f: &mut Formatter,
    ) -> std::result::Result<IndexSet<&[Attribute]>, std::fmt::Error> {
        let types = &self.module.types;
        let mut attribute_sets = IndexSet::new();
        for (_, function) in self.module.written_functions() {
            let Type::Function { result, parameters } = &types[types.inner(function.pointer)]
            else {
                continue;
            };
            let keyword = if function.body.is_some() { "define" } else { "declare" };
            let parameters = list(parameters.iter().map(|&ty| self.ty(ty)));
            let name = identifier(&function.name);
            write!(f, "\n{keyword} {} @{name}({parameters})", self.ty(*result))?;
            if !function.attributes.is_empty() {
                write!(f, " #{}", attribute_sets.insert_full(&function.attributes[..]).0)?;
            }
            match &function.body {
                Some(body) => self.body(f, &Locals::new(body))?,
                None => writeln!(f)?,
            }
        }
        Ok(attribute_sets)
    }

    fn body(&self, f: &mut Formatter, locals: &Locals) -> Result {
        let body = locals.body;
        let mut attachments = body.attachments.iter().peekable();
        writeln!(f, " {{")?;
        for (position, &block) in body.order.iter().enumerate() {
            if position > 0 {
                writeln!(f, "\n; <label>:{}", locals.blocks[block.index()])?;
            }
            for &id in &body.blocks[block].instructions {
                let instruction = &body.instructions[id];
                f.write_str("  ")?;
                if instruction.ty != TypeId::VOID {
                    write!(f, "%{} = ", locals.instructions[id.index()])?;
                }
                self.instruction(f, locals, instruction)?;
                while let Some((_, kind, node)) = attachments.next_if(|(owner, ..)| *owner == id) {
                    write!(f, ", !{kind} {}", self.field(Some(*node)))?;
                }
                match self.called_operation(instruction) {
                    Some(op) => writeln!(f, "  ; {op:?}")?,
                    None => writeln!(f)?,
                }
            }
        }
        writeln!(f, "}}")
    }

    fn called_operation(&self, instruction: &Instruction) -> Option<DxOp> {
        let [Value::Function(callee), number, ..] = instruction.operands[..] else { return None };
        self.module.functions[callee].name.strip_prefix("dx.op.")?;
        DxOp::from_number(self.module.constants.bits(number)?)
    }

    fn instruction(&self, f: &mut Formatter, locals: &Locals, instruction: &Instruction) -> Result {
        let module = self.module;
        let bare = |value: Value| {
            from_fn(move |f| match value {
                Value::Instruction(id) => write!(f, "%{}", locals.instructions[id.index()]),
                Value::Argument(position) => write!(f, "%{position}"),
                Value::Block(id) => write!(f, "%{}", locals.blocks[id.index()]),
                _ => self.constant(value).fmt(f),
            })
        };
        let typed = |value: Value| {
            from_fn(move |f| match value {
                Value::Block(_) => write!(f, "label {}", bare(value)),
                _ => write!(f, "{} {}", self.ty(module.type_of(locals.body, value)), bare(value)),
            })
        };
        let operands = instruction.operands.as_slice();
        let all = list(operands.iter().map(|&operand| typed(operand)));
        let pointee = || module.types.inner(module.type_of(locals.body, operands[0]));
        let alignment = |ty| module.types.alignment(ty);
        let ty = self.ty(instruction.ty);
        let fast = if instruction.is_fast() { " fast" } else { "" };
        match instruction.opcode {
            Opcode::Binary(op) => {
                write!(f, "{}{fast} {}, {}", op.name(), typed(operands[0]), bare(operands[1]))
            }
            Opcode::Compare(predicate) => {
                let keyword = if predicate.is_float() { "fcmp" } else { "icmp" };
                let (left, right) = (typed(operands[0]), bare(operands[1]));
                write!(f, "{keyword}{fast} {} {left}, {right}", predicate.name())
            }
            Opcode::Cast(op) => write!(f, "{} {all} to {ty}", op.name()),
            Opcode::Select => write!(f, "select {all}"),
            Opcode::Phi => {
                let pairs = operands.chunks_exact(2);
                let pairs = pairs.map(|pair| format!("[ {}, {} ]", bare(pair[0]), bare(pair[1])));
                write!(f, "phi {ty} {}", list(pairs))
            }
            Opcode::ExtractValue(index) => write!(f, "extractvalue {all}, {index}"),
            Opcode::Alloca => {
                let allocated = module.types.inner(instruction.ty);
                write!(f, "alloca {}, align {}", self.ty(allocated), alignment(allocated))
            }
            Opcode::Load => write!(f, "load {ty}, {all}, align {}", alignment(instruction.ty)),
            Opcode::Store => {
                let (value, pointer) = (typed(operands[1]), typed(operands[0]));
                write!(f, "store {value}, {pointer}, align {}", alignment(pointee()))
            }
            Opcode::ElementPointer => write!(f, "getelementptr {}, {all}", self.ty(pointee())),
            Opcode::Atomic(op) => write!(f, "atomicrmw {} {all} seq_cst", op.name()),
            Opcode::CompareExchange => write!(f, "cmpxchg {all} seq_cst seq_cst"),
            Opcode::Call => {
                let arguments = list(operands[1..].iter().map(|&operand| typed(operand)));
                write!(f, "call {ty} {}({arguments})", bare(operands[0]))
            }
            opcode @ (Opcode::Dx { .. } | Opcode::Handle { .. }) => write!(f, "{opcode:?} {all}"),
            Opcode::Branch => write!(f, "br {all}"),
            Opcode::Switch => {
                writeln!(f, "switch {}, {} [", typed(operands[0]), typed(operands[1]))?;
                for case in operands[2..].chunks_exact(2) {
                    writeln!(f, "    {}, {}", typed(case[0]), typed(case[1]))?;
                }
                f.write_str("  ]")
            }
            Opcode::Return if operands.is_empty() => f.write_str("ret void"),
            Opcode::Return => write!(f, "ret {all}"),
            Opcode::Unreachable => f.write_str("unreachable"),
        }
    }

    fn ty(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn fields(&self, fields: &[TypeId]) -> impl Display {
        from_fn(move |f| match fields {
            [] => f.write_str("{}"),
            _ => write!(f, "{{ {} }}", list(fields.iter().map(|&field| self.ty(field)))),
        })
    }

    fn write_type(&self, f: &mut Formatter, ty: TypeId) -> Result {
        match &self.module.types[ty] {
            Type::Void => f.write_str("void"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Pointer(to, space) => write!(f, "{}{}*", self.ty(*to), address_space(*space)),
            Type::Array(element, length) => write!(f, "[{length} x {}]", self.ty(*element)),
            Type::Vector(element, length) => write!(f, "<{length} x {}>", self.ty(*element)),
            Type::Struct { name: Some(name), .. } => write!(f, "%{}", identifier(name)),
            Type::Struct { name: None, fields } => self.fields(fields).fmt(f),
            Type::Function { result, parameters } => {
                let parameters = list(parameters.iter().map(|&ty| self.ty(ty)));
                write!(f, "{} ({parameters})", self.ty(*result))
            }
        }
    }

    fn constant(&self, value: Value) -> impl Display {
        from_fn(move |f| self.write_constant(f, value))
    }

    fn typed_constant(&self, value: Value) -> impl Display {
        let ty = self.ty(self.module.type_of_constant(value));
        from_fn(move |f| write!(f, "{ty} {}", self.constant(value)))
    }

    fn write_constant(&self, f: &mut Formatter, value: Value) -> Result {
        let module = self.module;
        let constant = match value {
            Value::Constant(id) => &module.constants[id],
            Value::Global(id) => return write!(f, "@{}", identifier(&module.globals[id].name)),
            Value::Function(id) => return write!(f, "@{}", identifier(&module.functions[id].name)),
            _ => unreachable!("{value:?} is local"),
        };
        let operands = list(constant.kind.operands().iter().map(|&v| self.typed_constant(v)));
        match &constant.kind {
            ConstantKind::Undef => f.write_str("undef"),
            ConstantKind::Zero => f.write_str("zeroinitializer"),
            ConstantKind::Scalar(bits) => scalar(constant.ty, *bits).fmt(f),
            ConstantKind::Data(elements) => {
                let ty = module.types.inner(constant.ty);
                let element = |&bits| format!("{} {}", self.ty(ty), scalar(ty, bits));
                write!(f, "[{}]", list(elements.iter().map(element)))
            }
            ConstantKind::Aggregate(_) if matches!(module.types[constant.ty], Type::Array(..)) => {
                write!(f, "[{operands}]")
            }
            ConstantKind::Aggregate(_) => write!(f, "{{ {operands} }}"),
            ConstantKind::Bitcast(_) => {
                write!(f, "bitcast ({operands} to {})", self.ty(constant.ty))
            }
            ConstantKind::ElementPointer(path) => {
                let pointee = module.types.inner(module.type_of_constant(path[0]));
                write!(f, "getelementptr inbounds ({}, {operands})", self.ty(pointee))
            }
        }
    }

    fn field(&self, field: ir::Field) -> impl Display {
        from_fn(move |f| match field.map(|id| (id, &self.module.metadata[id])) {
            None => f.write_str("null"),
            Some((_, Metadata::String(text))) => write!(f, "!{}", quoted(text)),
            Some((_, Metadata::Value(value))) => self.typed_constant(*value).fmt(f),
            Some((id, _)) => write!(f, "!{}", self.nodes.get_index_of(&id).unwrap_or_default()),
        })
    }
}
