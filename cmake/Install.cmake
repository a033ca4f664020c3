# Installs the headers, the libraries, the command and the CMake package `pivotry`.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pivotry)

install(DIRECTORY include/pivotry TYPE INCLUDE)
install(TARGETS pivotry_library EXPORT pivotryTargets)
install(TARGETS pivotry_tiny EXPORT pivotryTinyTargets)
install(EXPORT pivotryTinyTargets NAMESPACE pivotry:: DESTINATION ${package_folder})
install(EXPORT pivotryTargets NAMESPACE pivotry:: DESTINATION ${package_folder})
if(TARGET pivotry_io)
  install(TARGETS pivotry_io EXPORT pivotryIoTargets)
  install(EXPORT pivotryIoTargets NAMESPACE pivotry:: DESTINATION ${package_folder})
endif()
if(TARGET pivotry_cli)
  install(TARGETS pivotry_cli)
endif()

# Where this build found its dependencies, as hints for the package.
set(blas_folders ${BLAS_LIBRARIES})
list(FILTER blas_folders INCLUDE REGEX "^/")
list(TRANSFORM blas_folders REPLACE "/[^/]*$" "")
get_filename_component(cuda_root "${CUDAToolkit_BIN_DIR}" DIRECTORY)

configure_package_config_file(cmake/pivotryConfig.cmake.in pivotryConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
# A program keeps working in later releases (README.md), so its find_package must accept them.
write_basic_package_version_file(pivotryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/pivotryConfig.cmake
              ${PROJECT_BINARY_DIR}/pivotryConfigVersion.cmake cmake/PlainLibraries.cmake
        DESTINATION ${package_folder})
