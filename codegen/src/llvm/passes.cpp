// The few LLVM passes that the optimiser runs.
//
// LLVM's C API reaches passes only through a registry of all of them. Linking that makes the
// program four times larger, and its static constructors triple the time to start.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace {

// As in passes.rs.
enum class PassName : uint8_t { Sroa, ForwardParts, EarlyCse, InstSimplify, SimplifyCfg, TidyCfg, Adce };

PreservedAnalyses forwardParts(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
      if (Value *part = FindInsertedValue(extract->getAggregateOperand(), extract->getIndices())) {
        extract->replaceAllUsesWith(part);
        extract->eraseFromParent();
      }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

// For each variable with several stores, SROA walks all that those stores dominate. In a long
// function with many counters that is quadratic, while this walks only where each one is live.
void promoteShortLived(Function &function) {
  constexpr size_t fewestBlocks = 256, mostAccesses = 32;
  if (!hasNItemsOrMore(function.begin(), function.end(), fewestBlocks))
    return;
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);
  for (AllocaInst *variable : variables) {
    Type *type = variable->getAllocatedType();
    auto isWhole = [&](User *user) {
      return getLoadStorePointerOperand(user) == variable && getLoadStoreType(user) == type;
    };
    if (!type->isSingleValueType() || variable->isUsedByMetadata() ||
        variable->hasNUsesOrMore(mostAccesses) || !all_of(variable->users(), isWhole) ||
        count_if(variable->users(), IsaPred<StoreInst>) < 2)
      continue;
    // Before its first store it must be undefined, and not poison.
    new StoreInst(UndefValue::get(type), variable, std::next(variable->getIterator()));
    SmallVector<Instruction *> accesses;
    for (User *user : variable->users())
      accesses.push_back(cast<Instruction>(user));
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater).run(accesses);
    variable->eraseFromParent();
  }
}

// Keeps only what an effect or a branch depends on. LLVM's ADCE also finds idle branches, in time
// that is quadratic in their number; SimplifyCFG removes those once they are empty.
PreservedAnalyses sweep(Function &function) {
  SmallPtrSet<Instruction *, 32> live;
  SmallVector<Instruction *> pending, dead;
  for (Instruction &instruction : instructions(function)) {
    if (instruction.isTerminator() || instruction.mayHaveSideEffects())
      pending.push_back(&instruction);
    else
      dead.push_back(&instruction);
    while (!pending.empty())
      for (Value *operand : pending.pop_back_val()->operands())
        if (auto *source = dyn_cast<Instruction>(operand); source && live.insert(source).second)
          pending.push_back(source);
  }
  erase_if(dead, [&](Instruction *instruction) { return live.contains(instruction); });
  for (Instruction *instruction : reverse(dead)) {
    salvageDebugInfo(*instruction);
    instruction->dropAllReferences();
  }
  for (Instruction *instruction : dead)
    instruction->eraseFromParent();
  return dead.empty() ? PreservedAnalyses::all() : PreservedAnalyses::allInSet<CFGAnalyses>();
}

PreservedAnalyses run(PassName pass, Function &function, FunctionAnalysisManager &analyses) {
  switch (pass) {
  case PassName::Sroa:
    promoteShortLived(function);
    return SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  case PassName::ForwardParts:
    return forwardParts(function);
  case PassName::EarlyCse:
    return EarlyCSEPass().run(function, analyses);
  case PassName::InstSimplify:
    return InstSimplifyPass().run(function, analyses);
  case PassName::SimplifyCfg:
    return SimplifyCFGPass().run(function, analyses);
  case PassName::TidyCfg:
    return SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false).bonusInstThreshold(0))
        .run(function, analyses);
  case PassName::Adce:
    return sweep(function);
  }
  return PreservedAnalyses::all();
}

} // namespace

extern "C" {

FunctionAnalysisManager *hlslc_create_analyses() {
  auto *analyses = new FunctionAnalysisManager;
  analyses->registerPass([] { return AssumptionAnalysis(); });
  analyses->registerPass([] { return DominatorTreeAnalysis(); });
  analyses->registerPass([] { return PassInstrumentationAnalysis(); });
  analyses->registerPass([] { return TargetIRAnalysis(); });
  analyses->registerPass([] { return TargetLibraryAnalysis(); });
  return analyses;
}

void hlslc_dispose_analyses(FunctionAnalysisManager *analyses) { delete analyses; }

void hlslc_forget_analyses(FunctionAnalysisManager *analyses) { analyses->clear(); }

bool hlslc_run_pass(FunctionAnalysisManager *analyses, Function *function, PassName pass) {
  PreservedAnalyses preserved = run(pass, *function, *analyses);
  analyses->invalidate(*function, preserved);
  return !preserved.areAllPreserved();
}

Value *hlslc_simplify_compare(ICmpInst *compare, Value *left, Value *right) {
  return simplifyICmpInst(compare->getPredicate(), left, right, compare->getDataLayout());
}

// The C API can add flags, but not take them away.
void hlslc_clear_fast_math(Instruction *instruction) {
  instruction->copyFastMathFlags(FastMathFlags());
}
}
