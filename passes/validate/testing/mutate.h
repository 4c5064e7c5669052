// Damages modules for tests.

#ifndef PASSES_VALIDATE_TESTING_MUTATE_H_
#define PASSES_VALIDATE_TESTING_MUTATE_H_

#include <cstdint>
#include <vector>

namespace weft::validate {

// Makes a random change or two, which may or may not leave the module valid.
std::vector<uint32_t> Mutate(const std::vector<uint32_t>& words, unsigned seed);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_TESTING_MUTATE_H_
