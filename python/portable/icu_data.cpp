// Stands in for libicudata, with the part of its data that CMakeLists.txt keeps.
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
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
