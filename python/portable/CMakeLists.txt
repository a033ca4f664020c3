# What makes the wheel of scripts/wheel small and fit for older systems. auditwheel then adds the
# shared libraries.

# relink(<target> <library>...) links pivotry::io with the libraries in place of the imported target.
function(relink target)
  target_include_directories(pivotry_io SYSTEM PRIVATE
                             $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_target_property(libraries pivotry_io ${property})
    list(REMOVE_ITEM libraries ${target} "$<LINK_ONLY:${target}>")
    set_property(TARGET pivotry_io PROPERTY ${property} ${libraries})
  endforeach()
  target_link_libraries(pivotry_io PRIVATE ${ARGN})
endfunction()

# Of libarchive, only the formats in use. The others need libxml2 and glibc 2.36.
find_library(static_archive libarchive.a REQUIRED NO_CACHE)
relink(LibArchive::LibArchive ${static_archive} -lbz2 -llzma -lnettle -l:liblz4.so.1 -l:libzstd.so.1)
target_link_options(_native PRIVATE LINKER:--exclude-libs,libarchive.a)

# Of ICU's 30 MB of data, only the encodings' tables and their names.
find_library(static_icu libicuuc.a REQUIRED NO_CACHE)
find_library(static_icu_data libicudata.a REQUIRED NO_CACHE)
find_program(icupkg icupkg PATHS /usr/sbin REQUIRED NO_CACHE)
string(REGEX MATCH "^[0-9]+" icu_major ${ICU_VERSION})
set(tables ${CMAKE_CURRENT_BINARY_DIR}/icudt${icu_major}l.dat)
add_custom_command(OUTPUT ${tables}
  COMMAND ${CMAKE_AR} p ${static_icu_data} > data.o
  COMMAND ${CMAKE_OBJCOPY} -O binary -j .rodata data.o ${tables}
  COMMAND ${icupkg} --list ${tables} | grep -Ev "[.]cnv|^cnvalias" > unused.txt
  COMMAND ${icupkg} --ignore-deps --remove unused.txt ${tables}
  DEPENDS ${static_icu_data} VERBATIM)
add_library(pivotry_icu SHARED icu_data.cpp)
set_source_files_properties(icu_data.cpp PROPERTIES
  OBJECT_DEPENDS ${tables} COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(pivotry_icu SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
target_link_libraries(pivotry_icu PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${static_icu}>)
target_link_options(pivotry_icu PRIVATE LINKER:-Bsymbolic,--wrap=__timezone,--wrap=tzname)
relink(ICU::uc pivotry_icu)
install(TARGETS pivotry_icu DESTINATION pivotry)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_library(pivotry_old_symbols OBJECT old_symbols.cpp)
  target_link_options(pivotry_old_symbols INTERFACE
    LINKER:--wrap=hypot,--wrap=_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE)
  foreach(target IN ITEMS _native pivotry_cli pivotry_icu pivotry_library)
    target_link_libraries(${target} PRIVATE pivotry_old_symbols)
  endforeach()
endif()

# The notices of what the wheel then holds.
file(GLOB notice ${openblas}-*.dist-info/licenses/LICENSE.txt)
install(FILES ${notice} DESTINATION pivotry/licenses RENAME scipy-openblas32)
foreach(package IN ITEMS libamd2 libarchive-dev libbz2-1.0 libcli11-dev libfast-float-dev libfmt-dev
                         libgmp10 libgomp1 libhwy-dev libicu-dev liblz4-1 liblzma5 libmetis5
                         libmpfr6 libnettle8 libqd-dev libzstd1 nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION pivotry/licenses RENAME ${package}
          OPTIONAL)
endforeach()
