// Makes a shared library of the static ICU, with the part of its data that CMakeLists.txt keeps.
#include <unicode/utypes.h>

#define PIVOTRY_QUOTE(name) #name
#define PIVOTRY_LABEL(name) PIVOTRY_QUOTE(name)

asm(".pushsection .rodata\n"
    ".balign 16\n"
    ".globl " PIVOTRY_LABEL(U_ICUDATA_ENTRY_POINT) "\n"  //
    PIVOTRY_LABEL(U_ICUDATA_ENTRY_POINT) ":\n"
    ".incbin \"" U_ICUDATA_NAME ".dat\"\n"
    ".popsection");

// The static ICU was compiled for programs, and so cannot reach these two of glibc's variables from
// a shared library. Only its time zones read them, and nothing here uses those.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
long __wrap___timezone = 0;
const char* __wrap_tzname[2] = {"UTC", "UTC"};

// For the same reason it finds call_once's thread-local variables at fixed offsets. libstdc++'s own
// have none once PyTorch or JAX has used them, so ICU gets these in their place.
#pragma GCC visibility push(hidden)
thread_local void* _ZSt15__once_callable = nullptr;
thread_local void (*_ZSt11__once_call)() = nullptr;
void __once_proxy() {
  _ZSt11__once_call();
}
#pragma GCC visibility pop
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
