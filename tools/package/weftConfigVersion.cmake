# Until 1.0, a request is met by the same minor version; from then on, by the same major version.
set(PACKAGE_VERSION "@VERSION@")
string(REGEX MATCH "^(0\\.)?[0-9]+" _series "${PACKAGE_VERSION}")
string(REGEX MATCH "^(0\\.)?[0-9]+" _wanted "${PACKAGE_FIND_VERSION}")
if(NOT PACKAGE_FIND_VERSION OR
   (_series STREQUAL _wanted AND PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION))
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_FIND_VERSION VERSION_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
