// Valid modules for tests: one pixel shader, with different bodies.

#ifndef PASSES_VALIDATE_TESTING_MODULES_H_
#define PASSES_VALIDATE_TESTING_MODULES_H_

#include <cstdint>
#include <string>
#include <vector>

namespace weft::validate {

// `body` is assembly that goes on from the first block and leaves its last one open.
std::vector<uint32_t> ModuleWith(const std::string& body, const std::string& annotations = "");

// Its body has control flow of every kind.
std::vector<uint32_t> RandomModule(unsigned seed);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_TESTING_MODULES_H_
