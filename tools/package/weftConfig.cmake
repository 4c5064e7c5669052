# What find_package(weft) gives: the command as weft::compiler, the C API as weft::weft, and
# weft_add_shader().

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "weft needs CMake 3.20, whose generators read depfiles")
endif()
cmake_policy(VERSION 3.20)

if(NOT TARGET weft::compiler)
  get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(weft::compiler IMPORTED)
  set_target_properties(weft::compiler PROPERTIES IMPORTED_LOCATION "${_weft_prefix}/bin/weft")
  add_library(weft::weft SHARED IMPORTED)
  set_target_properties(weft::weft PROPERTIES
    IMPORTED_LOCATION "${_weft_prefix}/lib/libweft.so"
    IMPORTED_SONAME libweft.so
    INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include")
  unset(_weft_prefix)
endif()

# weft_add_shader(<name> SOURCE <file> PROFILE <profile> [ENTRY <function>] [OUTPUT <file>]
#                 [HEADER <file>] [REFLECTION <file>] [PIPELINE <script>]
#                 [DEFINES <macro>...] [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...])
#
# Adds the target <name>, which compiles to OUTPUT (default: <name>.spv), and again whenever the
# source, a file that it includes, the script or weft changes. HEADER defines the array <name>.
function(weft_add_shader name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "SOURCE;PROFILE;ENTRY;OUTPUT;HEADER;REFLECTION;PIPELINE" "DEFINES;INCLUDE_DIRECTORIES;FLAGS")
  if(NOT arg_SOURCE OR NOT arg_PROFILE)
    message(FATAL_ERROR "weft_add_shader(${name}) needs a SOURCE and a PROFILE")
  endif()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "weft_add_shader(${name}) does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.spv")
  endif()

  string(MAKE_C_IDENTIFIER "${name}" variable)
  set(flags -T "${arg_PROFILE}" -Vn "${variable}" ${arg_FLAGS})
  if(arg_ENTRY)
    list(APPEND flags -E "${arg_ENTRY}")
  endif()
  foreach(macro IN LISTS arg_DEFINES)
    list(APPEND flags -D "${macro}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()
  if(arg_PIPELINE)
    cmake_path(ABSOLUTE_PATH arg_PIPELINE NORMALIZE)
    list(APPEND flags "--pipeline=${arg_PIPELINE}")
  endif()

  set(outputs "")
  set(folders "")
  set(kinds OUTPUT HEADER REFLECTION)
  set(kind_flags -Fo -Fh -Fre)
  foreach(kind flag IN ZIP_LISTS kinds kind_flags)
    if(arg_${kind})
      cmake_path(ABSOLUTE_PATH arg_${kind} BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
      cmake_path(GET arg_${kind} PARENT_PATH folder)
      list(APPEND flags ${flag} "${arg_${kind}}")
      list(APPEND outputs "${arg_${kind}}")
      list(APPEND folders "${folder}")
    endif()
  endforeach()

  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND weft::compiler ${flags} -MF "${arg_OUTPUT}.d" "${arg_SOURCE}"
    DEPENDS "${arg_SOURCE}" ${arg_PIPELINE} "$<TARGET_FILE:weft::compiler>"
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${outputs})
endfunction()
