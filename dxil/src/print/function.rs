//! Functions and their instructions.

use std::fmt::{Display, Formatter, Result, from_fn};

use super::{Printer, alignment, attributes, identifier, keyword, list};
use crate::bitcode::stored::{
    Access, Attributes, Function, Instruction, Module, Operand, Operation, ValueId,
};
use crate::ir::{BinaryOp, DxOp};

/// Numbers the values that have no name, and gives each block's label.
pub fn number(module: &Module, function: &Function) -> (Vec<(ValueId, usize)>, Vec<String>) {
    let is_unnamed = |value: &ValueId| module.values[*value].name.is_empty();
    let mut next = 0..;
    let arguments = function.arguments.iter().copied().filter(is_unnamed);
    let mut values = Vec::from_iter(arguments.zip(&mut next));
    let mut labels = Vec::new();
    for block in &function.blocks {
        labels.extend(match block.name.as_str() {
            "" => next.next().map(|number| number.to_string()),
            name => Some(identifier(name).to_string()),
        });
        let results = block.instructions.iter().filter_map(|instruction| instruction.result);
        values.extend(results.filter(is_unnamed).zip(&mut next));
    }
    (values, labels)
}

/// The words before an operation's operands.
pub fn mnemonic(operation: &Operation) -> String {
    use BinaryOp::*;
    let named = |names: &[&str], flags: u64| -> String {
        let set = names.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0);
        set.map(|(_, name)| format!(" {name}")).collect()
    };
    let fast_math = |flags| match flags & 1 {
        0 => named(&["fast", "nnan", "ninf", "nsz", "arcp"], flags),
        _ => " fast".into(),
    };
    let volatile = |access: &Access| named(&["volatile"], access.is_volatile.into());
    let plain = |access: &Access| named(&["atomic"], access.ordering.min(1)) + &volatile(access);
    let (name, rest) = match *operation {
        Operation::Binary(op @ (Add | Sub | Mul | Shl), flags) => {
            (op.name(), named(&["nuw", "nsw"], flags))
        }
        Operation::Binary(op @ (UDiv | SDiv | LShr | AShr), flags) => {
            (op.name(), named(&["exact"], flags))
        }
        Operation::Binary(op, flags) => (op.name(), fast_math(flags)),
        Operation::Compare(predicate, flags) => {
            let name = if predicate.is_float() { "fcmp" } else { "icmp" };
            (name, format!("{} {}", fast_math(flags), predicate.name()))
        }
        Operation::ElementPointer { in_bounds } => {
            ("getelementptr", named(&["inbounds"], in_bounds.into()))
        }
        Operation::Load(access) => ("load", plain(&access)),
        Operation::Store(access) => ("store", plain(&access)),
        Operation::Atomic(op, access) => ("atomicrmw", volatile(&access) + " " + op.name()),
        Operation::CompareExchange(access, _) => ("cmpxchg", volatile(&access)),
        Operation::Cast(op) => return op.name().into(),
        Operation::Select => return "select".into(),
        Operation::Phi => return "phi".into(),
        Operation::ExtractValue(_) => return "extractvalue".into(),
        Operation::InsertValue(_) => return "insertvalue".into(),
        Operation::ExtractElement => return "extractelement".into(),
        Operation::InsertElement => return "insertelement".into(),
        Operation::Shuffle => return "shufflevector".into(),
        Operation::Alloca(_) => return "alloca".into(),
        Operation::Fence(_) => return "fence".into(),
        Operation::Call { is_tail, .. } => return format!("{}call", keyword("tail", is_tail)),
        Operation::Branch => return "br".into(),
        Operation::Switch => return "switch".into(),
        Operation::Return => return "ret".into(),
        Operation::Unreachable => return "unreachable".into(),
    };
    format!("{name}{rest}")
}

fn ordering(number: u64) -> &'static str {
    const ALL: [&str; 7] =
        ["", " unordered", " monotonic", " acquire", " release", " acq_rel", " seq_cst"];
    ALL.get(number as usize).unwrap_or(&"")
}

impl Printer<'_> {
    pub(super) fn function(&self, f: &mut Formatter, function: &Function) -> Result {
        let (module, attributes) = (self.module, &function.attributes);
        let parts = module.types[module.inner(module.values[function.address].ty)].parts();
        let parameter = |(at, &ty): (usize, _)| {
            let is_named = |it: &&ValueId| !module.values[**it].name.is_empty();
            let name = function.arguments.get(at).filter(is_named);
            let name = name.map(|&it| self.value(it).to_string()).unwrap_or_default();
            let attributes = attributes::all(attributes.of(at as u32 + 1));
            format!("{} {attributes}{name}", self.ty(ty)).trim_end().to_owned()
        };
        writeln!(f)?;
        f.write_str(if function.blocks.is_empty() { "declare " } else { "define " })?;
        write!(f, "{}{}", keyword(function.linkage, true), attributes::all(attributes.of(0)))?;
        let parameters = list(parts[1..].iter().enumerate().map(parameter));
        write!(f, "{} {}({parameters})", self.ty(parts[0]), self.value(function.address))?;
        self.attribute_set(f, attributes)?;
        if function.blocks.is_empty() {
            return writeln!(f);
        }
        write!(f, " {{")?;
        let (_, labels) = number(module, function);
        for (position, (block, label)) in function.blocks.iter().zip(&labels).enumerate() {
            match (block.name.as_str(), position) {
                ("", 0) => writeln!(f)?,
                ("", _) => writeln!(f, "\n; <label>:{label}")?,
                _ => writeln!(f, "\n{label}:")?,
            }
            block.instructions.iter().try_for_each(|it| self.line(f, &labels, it))?;
        }
        writeln!(f, "}}")
    }

    fn attribute_set(&self, f: &mut Formatter, attributes: &Attributes) -> Result {
        let set = Vec::from_iter(attributes.of(Attributes::FUNCTION));
        self.attribute_sets.get_index_of(&set).map_or(Ok(()), |number| write!(f, " #{number}"))
    }

    fn line(&self, f: &mut Formatter, labels: &[String], instruction: &Instruction) -> Result {
        f.write_str("  ")?;
        if let Some(result) = instruction.result {
            write!(f, "{} = ", self.value(result))?;
        }
        f.write_str(&mnemonic(&instruction.operation))?;
        self.operands(f, labels, instruction)?;
        for (kind, node) in &instruction.attachments {
            let kind = self.module.attachment_kinds.get(kind).map_or("unknown", String::as_str);
            write!(f, ", !{kind} {}", self.field(Some(*node)))?;
        }
        match self.module.called_operation(instruction).and_then(DxOp::from_number) {
            Some(op) => writeln!(f, "  ; {op:?}"),
            None => writeln!(f),
        }
    }

    fn operands(&self, f: &mut Formatter, labels: &[String], instruction: &Instruction) -> Result {
        let bare = |operand: Operand| {
            from_fn(move |f| match operand {
                Operand::Value(value) => self.value(value).fmt(f),
                Operand::Block(number) => write!(f, "%{}", labels[number]),
                Operand::Metadata(node) => self.field(Some(node)).fmt(f),
            })
        };
        let type_of = |operand: Operand| {
            from_fn(move |f| match operand {
                Operand::Value(value) => self.ty(self.module.values[value].ty).fmt(f),
                Operand::Block(_) => f.write_str("label"),
                Operand::Metadata(_) => f.write_str("metadata"),
            })
        };
        let typed = |&it: &Operand| from_fn(move |f| write!(f, "{} {}", type_of(it), bare(it)));
        let operands = instruction.operands.as_slice();
        let all = list(operands.iter().map(typed));
        let result = from_fn(|f| match instruction.result {
            Some(value) => type_of(Operand::Value(value)).fmt(f),
            None => f.write_str("void"),
        });
        let end = |it: &Access| format!("{}{}", ordering(it.ordering), alignment(it.alignment));
        match (&instruction.operation, operands) {
            (Operation::Binary(..) | Operation::Compare(..), [left, right]) => {
                write!(f, " {}, {}", typed(left), bare(*right))
            }
            (Operation::Cast(_), _) => write!(f, " {all} to {result}"),
            (Operation::Phi, _) => {
                let pair = |pair: &[_]| format!("[ {}, {} ]", bare(pair[0]), bare(pair[1]));
                write!(f, " {result} {}", list(operands.chunks_exact(2).map(pair)))
            }
            (Operation::ElementPointer { .. }, &[Operand::Value(base), ..]) => {
                write!(f, " {}, {all}", self.pointee(base))
            }
            (Operation::ExtractValue(path) | Operation::InsertValue(path), _) => {
                write!(f, " {all}, {}", list(path.iter()))
            }
            (Operation::Alloca(access), &[Operand::Value(count)]) => {
                instruction.result.iter().try_for_each(|&it| write!(f, " {}", self.pointee(it)))?;
                if self.module.bits(count) != Some(1) {
                    write!(f, ", {all}")?;
                }
                f.write_str(&end(access))
            }
            (Operation::Load(access), _) => write!(f, " {result}, {all}{}", end(access)),
            (Operation::Store(access) | Operation::Atomic(_, access), _) => {
                write!(f, " {all}{}", end(access))
            }
            (Operation::CompareExchange(access, on_failure), _) => {
                write!(f, " {all}{}{}", end(access), ordering(*on_failure))
            }
            (Operation::Fence(access), _) => f.write_str(&end(access)),
            (Operation::Call { attributes, .. }, [callee, arguments @ ..]) => {
                let argument = |(at, &it)| {
                    format!("{} {}{}", type_of(it), attributes::all(attributes.of(at)), bare(it))
                };
                let arguments = list((1..).zip(arguments).map(argument));
                let of_result = attributes::all(attributes.of(0));
                write!(f, " {of_result}{result} {}({arguments})", bare(*callee))?;
                self.attribute_set(f, attributes)
            }
            (Operation::Switch, [selector, default, cases @ ..]) => {
                writeln!(f, " {}, {} [", typed(selector), typed(default))?;
                for case in cases.chunks_exact(2) {
                    writeln!(f, "    {}, {}", typed(&case[0]), typed(&case[1]))?;
                }
                f.write_str("  ]")
            }
            (Operation::Return, []) => f.write_str(" void"),
            (_, []) => Ok(()),
            _ => write!(f, " {all}"),
        }
    }
}
