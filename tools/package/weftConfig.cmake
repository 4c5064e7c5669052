# What find_package(weft) gives: the command as weft::compiler, the C API as weft::weft, and
# weft_add_shader().

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "weft needs CMake 3.20, whose generators read depfiles")
endif()
cmake_policy(VERSION 3.20)

if(NOT TARGET weft::compiler)
  get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(weft::compiler IMPORTED)
  add_library(weft::weft SHARED IMPORTED)
  set_target_properties(weft::weft PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include")
  if(EXISTS "${_weft_prefix}/bin/weft.exe")
    set_target_properties(weft::compiler PROPERTIES IMPORTED_LOCATION "${_weft_prefix}/bin/weft.exe")
    set_target_properties(weft::weft PROPERTIES
      IMPORTED_LOCATION "${_weft_prefix}/bin/weft.dll"
      IMPORTED_IMPLIB "${_weft_prefix}/lib/weft.lib")
  else()
    set_target_properties(weft::compiler PROPERTIES IMPORTED_LOCATION "${_weft_prefix}/bin/weft")
    set_target_properties(weft::weft PROPERTIES
      IMPORTED_LOCATION "${_weft_prefix}/lib/libweft.so"
      IMPORTED_SONAME libweft.so)
  endif()
  unset(_weft_prefix)
endif()

# CMake's own compile_commands.json has no place for custom commands, so shaders get one of their own.
function(_weft_write_compile_commands)
  get_property(entries GLOBAL PROPERTY _WEFT_COMPILE_COMMANDS)
  # There is one file, however many configurations there are.
  set(condition 1)
  get_property(has_many GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_many)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(condition "$<CONFIG:${first}>")
  endif()
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/weft/compile_commands.json"
    CONTENT "[\n${entries}\n]\n" CONDITION "${condition}")
endfunction()

function(_weft_json_string result text)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  string(REPLACE "\t" "\\t" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(_weft_add_compile_command source flags)
  _weft_json_string(directory "${CMAKE_CURRENT_BINARY_DIR}")
  _weft_json_string(file "${source}")
  set(entry "  {\"directory\": ${directory}, \"file\": ${file}, \"arguments\": [\"weft\"")
  foreach(flag IN LISTS flags)
    _weft_json_string(flag "${flag}")
    string(APPEND entry ", ${flag}")
  endforeach()
  get_property(has_entries GLOBAL PROPERTY _WEFT_COMPILE_COMMANDS SET)
  if(has_entries)
    string(PREPEND entry ",\n")
  else()
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _weft_write_compile_commands)
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY _WEFT_COMPILE_COMMANDS "${entry}, ${file}]}")
endfunction()

# weft_add_shader(<name> SOURCE <file> PROFILE <profile> [ENTRY <function>] [OUTPUT <file>]
#                 [HEADER <file>] [REFLECTION <file>] [PIPELINE <script>]
#                 [DEFINES <macro>...] [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...])
#
# Adds the target <name>, which compiles to OUTPUT (default: <name>.spv), and again whenever the
# source, a file that it includes, the script or weft changes. HEADER defines the array <name>.
# With CMAKE_EXPORT_COMPILE_COMMANDS, the command goes to weft/compile_commands.json for `weft lsp`.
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
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    _weft_add_compile_command("${arg_SOURCE}" "${flags}")
  endif()
  # In a cross build with the package for Windows, Wine runs the compiler.
  set(compiler weft::compiler)
  get_target_property(location weft::compiler IMPORTED_LOCATION)
  if(location MATCHES "\\.exe$" AND NOT CMAKE_HOST_WIN32)
    set(compiler ${CMAKE_CROSSCOMPILING_EMULATOR} "${location}")
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND ${compiler} ${flags} -MF "${arg_OUTPUT}.d" "${arg_SOURCE}"
    DEPENDS "${arg_SOURCE}" ${arg_PIPELINE} "$<TARGET_FILE:weft::compiler>"
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${outputs})
endfunction()
