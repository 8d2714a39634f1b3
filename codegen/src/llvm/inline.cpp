// Inlining, by LLVM's copying or by moving a body that nothing else needs.

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace {

ReturnInst *onlyReturn(Function &function) {
  return find_singleton<ReturnInst>(function, [](BasicBlock &block, bool) {
    return dyn_cast<ReturnInst>(block.getTerminator());
  });
}

// As LLVM's inliner does, gives the call's location to whatever has none.
void locateAtCall(Function &callee, DILocation *call) {
  LLVMContext &context = callee.getContext();
  auto *site = DILocation::getDistinct(context, call->getLine(), call->getColumn(),
                                       call->getScope(), call->getInlinedAt());
  auto inlined = [&](DILocation *at) {
    return at ? DILocation::get(context, at->getLine(), at->getColumn(), at->getScope(), site) : call;
  };
  for (Instruction &instruction : instructions(callee)) {
    if (instruction.getDebugLoc() || !isa<AllocaInst>(instruction))
      instruction.setDebugLoc(inlined(instruction.getDebugLoc()));
    for (DbgRecord &record : instruction.getDbgRecordRange())
      record.setDebugLoc(inlined(record.getDebugLoc()));
  }
}

void moveBody(CallBase *call, Function &callee, ReturnInst *exit) {
  BasicBlock *before = call->getParent(), *entry = &callee.getEntryBlock();
  Function *caller = before->getParent();
  if (call->getDebugLoc())
    locateAtCall(callee, call->getDebugLoc());
  for (auto [parameter, argument] : zip(callee.args(), call->args()))
    parameter.replaceAllUsesWith(argument);
  if (Value *result = exit->getReturnValue())
    call->replaceAllUsesWith(result);
  BasicBlock::iterator variables = caller->getEntryBlock().begin();
  for (Instruction &instruction : make_early_inc_range(*entry))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(caller->getEntryBlock(), variables);

  BasicBlock *last = exit->getParent();
  if (last == entry) {
    before->splice(call->getIterator(), entry, entry->begin(), exit->getIterator());
  } else {
    // Joining both ends here saves two blocks that every pass would visit.
    last->splice(exit->getIterator(), before, call->getIterator(), before->end());
    exit->eraseFromParent();
    last->replaceSuccessorsPhiUsesWith(before, last);
    before->splice(before->end(), entry);
    before->replaceSuccessorsPhiUsesWith(entry, before);
    entry->eraseFromParent();
    caller->splice(std::next(before->getIterator()), &callee);
  }
  call->eraseFromParent();
}

} // namespace

extern "C" {

void hlslc_inline_call(CallBase *call) {
  InlineFunctionInfo info;
  InlineFunction(*call, info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                 /*InsertLifetime=*/false);
}

void hlslc_inline_last_call(CallBase *call) {
  Function &callee = *call->getCalledFunction();
  // A copy leaves out what constant arguments make unreachable, which may be most of it.
  ReturnInst *exit = none_of(call->args(), IsaPred<ConstantInt>) ? onlyReturn(callee) : nullptr;
  if (exit)
    moveBody(call, callee, exit);
  else
    hlslc_inline_call(call);
  callee.eraseFromParent();
}
}
