//! Prints a module in LLVM 3.7's assembly syntax.

mod attributes;
mod function;
mod metadata;
mod values;

use std::fmt::{Display, Formatter, Result, from_fn};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bitcode::stored::{
    Attribute, Attributes, Metadata, MetadataId, Module, Operand, Operation, Type, TypeId, ValueId,
    Variable,
};

pub fn print(module: &Module) -> impl Display {
    let mut printer = Printer {
        module,
        nodes: IndexSet::default(),
        structs: IndexSet::default(),
        attribute_sets: IndexSet::default(),
        numbers: FxHashMap::default(),
    };
    printer.collect();
    from_fn(move |f| printer.module(f))
}

struct Printer<'a> {
    module: &'a Module,
    /// The metadata nodes, named structs and attributes in use, in the order of printing.
    nodes: IndexSet<MetadataId, FxBuildHasher>,
    structs: IndexSet<TypeId, FxBuildHasher>,
    attribute_sets: IndexSet<Vec<&'a Attribute>, FxBuildHasher>,
    /// What stands for each value that has no name.
    numbers: FxHashMap<ValueId, usize>,
}

fn list<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    from_fn(move |f| {
        let separators = std::iter::once("").chain(std::iter::repeat(", "));
        separators.zip(items.clone()).try_for_each(|(before, item)| write!(f, "{before}{item}"))
    })
}

fn quoted(text: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        for &byte in text {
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
    from_fn(move |f| if plain { f.write_str(name) } else { quoted(name.as_bytes()).fmt(f) })
}

/// A keyword and a space, if it applies.
fn keyword(word: &str, applies: bool) -> impl Display {
    from_fn(move |f| if applies && !word.is_empty() { write!(f, "{word} ") } else { Ok(()) })
}

fn alignment(bytes: u32) -> impl Display {
    from_fn(move |f| if bytes == 0 { Ok(()) } else { write!(f, ", align {bytes}") })
}

impl<'a> Printer<'a> {
    fn collect(&mut self) {
        let module = self.module;
        let variables = module.variables.iter().map(|variable| variable.address);
        for address in variables.chain(module.functions.iter().map(|function| function.address)) {
            self.collect_type(module.values[address].ty);
            if module.values[address].name.is_empty() {
                self.numbers.insert(address, self.numbers.len());
            }
        }
        for &node in module.named_metadata.iter().flat_map(|(_, nodes)| nodes) {
            self.collect_metadata(node);
        }
        module.functions.iter().for_each(|function| self.collect_attributes(&function.attributes));
        for function in &module.functions {
            self.numbers.extend(function::number(module, function).0);
            for instruction in function.instructions() {
                if let Operation::Call { attributes, .. } = &instruction.operation {
                    self.collect_attributes(attributes);
                }
                for operand in &instruction.operands {
                    if let Operand::Metadata(node) = *operand {
                        self.collect_metadata(node);
                    }
                }
                instruction.attachments.iter().for_each(|&(_, node)| self.collect_metadata(node));
            }
        }
        module.values.values().for_each(|value| self.collect_type(value.ty));
    }

    fn collect_attributes(&mut self, attributes: &'a Attributes) {
        let set = Vec::from_iter(attributes.of(Attributes::FUNCTION));
        self.attribute_sets.extend((!set.is_empty()).then_some(set));
    }

    fn collect_type(&mut self, id: TypeId) {
        let ty = &self.module.types[id];
        if ty.name().is_none() || self.structs.insert(id) {
            ty.parts().iter().for_each(|&part| self.collect_type(part));
        }
    }

    fn collect_metadata(&mut self, root: MetadataId) {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let node = &self.module.metadata[id];
            if !matches!(node, Metadata::String(_) | Metadata::Value(_)) && self.nodes.insert(id) {
                pending.extend(node.references().into_iter().rev());
            }
        }
    }

    fn module(&self, f: &mut Formatter) -> Result {
        let module = self.module;
        writeln!(f, "target datalayout = {}", quoted(module.data_layout.as_bytes()))?;
        writeln!(f, "target triple = {}\n", quoted(module.triple.as_bytes()))?;
        for &id in &self.structs {
            writeln!(f, "{} = type {}", self.ty(id), self.contents(&module.types[id]))?;
        }
        if !module.variables.is_empty() {
            writeln!(f)?;
        }
        module.variables.iter().try_for_each(|variable| self.variable(f, variable))?;
        module.functions.iter().try_for_each(|function| self.function(f, function))?;
        for (number, set) in self.attribute_sets.iter().enumerate() {
            write!(f, "\nattributes #{number} = {{ {}}}", attributes::all(set.iter().copied()))?;
        }
        writeln!(f, "\n")?;
        self.metadata(f)
    }

    fn variable(&self, f: &mut Formatter, variable: &Variable) -> Result {
        let pointer = self.module.values[variable.address].ty;
        let is_external = variable.initializer.is_none() && variable.linkage.is_empty();
        write!(f, "{} = ", self.value(variable.address))?;
        keyword(if is_external { "external" } else { variable.linkage }, true).fmt(f)?;
        keyword("unnamed_addr", variable.has_unnamed_address).fmt(f)?;
        if let Type::Pointer(_, space @ 1..) = self.module.types[pointer] {
            write!(f, "addrspace({space}) ")?;
        }
        let kind = if variable.is_constant { "constant" } else { "global" };
        write!(f, "{kind} {}", self.ty(self.module.inner(pointer)))?;
        if let Some(initializer) = variable.initializer {
            write!(f, " {}", self.value(initializer))?;
        }
        writeln!(f, "{}", alignment(variable.alignment))
    }
}
