// Starts LLVM's code generators, and links an object file into this process.
//
// LLVM's C API offers whole JIT engines, which look symbols up with dlsym. A static executable has
// none, so here the caller gives every address.

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

// What LLVM calls where the processor has no instruction.
#include <cmath>
#include <cstring>

using namespace llvm;

namespace {

using Resolve = uint64_t (*)(const char *name, size_t length);

uint64_t libraryFunction(StringRef name) {
#define OFFER(function, ...)                                                                       \
  if (name == #function)                                                                           \
  return reinterpret_cast<uint64_t>(static_cast<__VA_ARGS__>(function))
#define OFFER_UNARY(function)                                                                      \
  OFFER(function, double (*)(double));                                                             \
  OFFER(function##f, float (*)(float))
  OFFER(memcpy, void *(*)(void *, const void *, size_t));
  OFFER(memset, void *(*)(void *, int, size_t));
  OFFER(fma, double (*)(double, double, double));
  OFFER(fmod, double (*)(double, double));
  OFFER(fmodf, float (*)(float, float));
  OFFER(fmin, double (*)(double, double));
  OFFER(fminf, float (*)(float, float));
  OFFER(fmax, double (*)(double, double));
  OFFER(fmaxf, float (*)(float, float));
  OFFER_UNARY(ceil);
  OFFER_UNARY(floor);
  OFFER_UNARY(trunc);
  return 0;
}

struct Loaded : SectionMemoryManager {
  // One reservation keeps constants within reach of the code's 32-bit offsets.
  Loaded(Resolve resolve) : SectionMemoryManager(nullptr, /*ReserveAlloc=*/true), resolve(resolve) {}

  uint64_t getSymbolAddress(const std::string &name) override {
    uint64_t address = resolve(name.data(), name.size());
    return address ? address : libraryFunction(name);
  }

  // The code never unwinds.
  void registerEHFrames(uint8_t *, uint64_t, size_t) override {}

  Resolve resolve;
};

bool canResolve(const object::ObjectFile &object, Loaded &loaded) {
  return all_of(object.symbols(), [&](const object::SymbolRef &symbol) {
    StringRef name = cantFail(symbol.getName());
    bool isDefined = !(cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined);
    return isDefined || name.empty() || loaded.getSymbolAddress(name.str());
  });
}

} // namespace

extern "C" {

// Defined only where the script that build.rs writes is used. Elsewhere these have run already.
[[gnu::weak]] extern void (*const hlslc_deferred_start[])();
[[gnu::weak]] extern void (*const hlslc_deferred_end[])();

void hlslc_run_deferred_constructors() {
  for (auto constructor : make_range(+hlslc_deferred_start, +hlslc_deferred_end))
    constructor();
}

// Null if the object needs a function that is not on offer, or memory cannot be made executable.
Loaded *hlslc_load(const char *bytes, size_t size, Resolve resolve, const char *name, void **entry) {
  auto object = cantFail(object::ObjectFile::createELFObjectFile({{bytes, size}, name}));
  auto loaded = std::make_unique<Loaded>(resolve);
  if (!canResolve(*object, *loaded))
    return nullptr;
  RuntimeDyld linker(*loaded, *loaded);
  linker.loadObject(*object);
  linker.resolveRelocations();
  *entry = reinterpret_cast<void *>(linker.getSymbol(name).getAddress());
  return linker.hasError() || loaded->finalizeMemory() ? nullptr : loaded.release();
}

void hlslc_unload(Loaded *loaded) { delete loaded; }
}
