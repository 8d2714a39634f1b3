//! A module as text.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader, Operand};
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use crate::builder::DEBUG_SET;

pub fn disassemble(words: &[u32]) -> String {
    let mut reader = Reader::default();
    if let Err(error) = parse_words(words, &mut reader) {
        return format!("; the module cannot be disassembled: {error}\n");
    }
    let mut module = reader.loader.module();
    module.types_global_values.extend(reader.descriptions);
    let name = [Operand::LiteralString(DEBUG_SET.into())];
    let import = module.ext_inst_imports.iter().find(|import| import.operands == name);
    let text = module.disassemble();
    match import.and_then(|import| import.result_id).map(|id| format!(" %{id} ")) {
        Some(set) => {
            text.lines().map(|line| with_name(line, &set).unwrap_or(line.into()) + "\n").collect()
        }
        None => text + "\n",
    }
}

/// Names an instruction of the debug set, which rspirv only numbers.
fn with_name(line: &str, set: &str) -> Option<String> {
    let (head, rest) = line.split_once(set).filter(|(head, _)| head.contains("= OpExtInst "))?;
    let (number, operands) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
    Some(format!("{head}{set}{:?}{operands}", DebugOp::from_u32(number.parse().ok()?)?))
}

/// rspirv's loader refuses an extended instruction outside a function, so those are kept from it.
#[derive(Default)]
struct Reader {
    loader: Loader,
    descriptions: Vec<Instruction>,
    has_seen_function: bool,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.has_seen_function |= instruction.class.opcode == Op::Function;
        if instruction.class.opcode == Op::ExtInst && !self.has_seen_function {
            self.descriptions.push(instruction);
            return ParseAction::Continue;
        }
        self.loader.consume_instruction(instruction)
    }
}
