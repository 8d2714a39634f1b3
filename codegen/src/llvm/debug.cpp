// Debug records, of which LLVM's C API shows too little.

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

extern "C" {

// As in debug.rs.
struct Note {
  Value *value;
  DILocalVariable *variable;
  const DILocation *location;
  uint64_t offset;
  uint64_t size;
  bool isAddress;
};

DILocalVariable *hlslc_create_variable(Module *module, DIScope *scope, unsigned number,
                                       uint64_t bits) {
  DIBuilder builder(*module);
  DIType *type = builder.createBasicType("", bits, dwarf::DW_ATE_unsigned);
  return builder.createAutoVariable(scope, "", nullptr, number, type);
}

void hlslc_insert_note(IRBuilder<> *builder, const Note *note) {
  const uint64_t fragment[] = {dwarf::DW_OP_LLVM_fragment, note->offset, note->size};
  auto *expression = DIExpression::get(builder->getContext(), ArrayRef(fragment, note->size ? 3 : 0));
  Value *value = note->value ? note->value : PoisonValue::get(builder->getInt1Ty());
  using Kind = DbgVariableRecord::LocationType;
  auto *record = new DbgVariableRecord(ValueAsMetadata::get(value), note->variable, expression,
                                       note->location, note->isAddress ? Kind::Declare : Kind::Value);
  builder->GetInsertBlock()->insertDbgRecordBefore(record, builder->GetInsertPoint());
}

// Gives the number of notes, which may be more than there is room for.
size_t hlslc_read_notes(Instruction *instruction, Note *notes, size_t room) {
  size_t count = 0;
  for (DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange())) {
    if (count++ >= room)
      continue;
    auto fragment = record.getFragment();
    // No target's debugger evaluates the expressions that LLVM salvages deleted values with.
    bool isPlain = !record.hasArgList() && !record.isKillLocation() &&
                   record.getExpression()->getNumElements() == (fragment ? 3 : 0);
    *notes++ = {isPlain ? record.getVariableLocationOp(0) : nullptr,
                record.getVariable(),
                record.getDebugLoc().get(),
                fragment ? fragment->OffsetInBits : 0,
                fragment ? fragment->SizeInBits : 0,
                record.isDbgDeclare()};
  }
  return count;
}
}
