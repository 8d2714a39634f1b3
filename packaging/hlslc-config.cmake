# find_package(hlslc) gives hlslc_add_shader() and the targets hlslc::compiler (the command),
# hlslc::shared and hlslc::static (the C API), and hlslc::dxcompiler (DXC's API).

if(TARGET hlslc::compiler)
  return()
endif()
cmake_policy(PUSH)
# The first version in which every generator reads a dependency file alike.
cmake_policy(VERSION 3.21)

get_filename_component(_hlslc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_executable(hlslc::compiler IMPORTED)
add_library(hlslc::shared SHARED IMPORTED)
add_library(hlslc::static STATIC IMPORTED)
add_library(hlslc::dxcompiler SHARED IMPORTED)
set_target_properties(hlslc::compiler PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/bin/hlslc")
set_target_properties(hlslc::shared PROPERTIES
  IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.so.1"
  INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include")
set_target_properties(hlslc::static PROPERTIES
  IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include"
  INTERFACE_LINK_LIBRARIES "stdc++;pthread;dl;m")
set_target_properties(hlslc::dxcompiler PROPERTIES
  IMPORTED_LOCATION "${_hlslc_prefix}/lib/libdxcompiler.so")
unset(_hlslc_prefix)

# hlslc_add_shader(<target> SOURCE <file> PROFILE <profile> OUTPUT <file>
#                  [ENTRY <name>] [SPIRV] [REFLECTION <file>] [HEADER <file>]
#                  [DEFINES <name[=body]>...] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <option>...])
#
# Compiles a shader before <target> is built, and again when a file that it read has changed.
# Inputs are relative to the source folder, and outputs to the binary folder.
function(hlslc_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "SPIRV" "SOURCE;PROFILE;OUTPUT;ENTRY;REFLECTION;HEADER" "DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlslc_add_shader: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(required SOURCE PROFILE OUTPUT)
    if(NOT DEFINED arg_${required})
      message(FATAL_ERROR "hlslc_add_shader: ${required} is missing")
    endif()
  endforeach()

  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)
  set(arguments "${arg_SOURCE}" -T "${arg_PROFILE}")
  if(DEFINED arg_ENTRY)
    list(APPEND arguments -E "${arg_ENTRY}")
  endif()
  if(arg_SPIRV)
    list(APPEND arguments -spirv)
  endif()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND arguments -D "${define}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND arguments -I "${folder}")
  endforeach()

  set(products "")
  set(folders "")
  set(kinds OUTPUT REFLECTION HEADER)
  set(options -Fo --reflect --emit-header)
  foreach(kind option IN ZIP_LISTS kinds options)
    if(DEFINED arg_${kind})
      cmake_path(ABSOLUTE_PATH arg_${kind} BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
      cmake_path(GET arg_${kind} PARENT_PATH folder)
      list(APPEND arguments ${option} "${arg_${kind}}")
      list(APPEND products "${arg_${kind}}")
      list(APPEND folders "${folder}")
    endif()
  endforeach()

  cmake_path(GET arg_OUTPUT FILENAME name)
  add_custom_command(
    OUTPUT ${products}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND hlslc::compiler ${arguments} ${arg_OPTIONS} -MF "${arg_OUTPUT}.d"
    DEPENDS "${arg_SOURCE}" hlslc::compiler
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE ${products})
endfunction()

cmake_policy(POP)
