// The command ends without running exit handlers, and it is one of those that writes a profile.

#include <cstdlib>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void _Exit(int status) noexcept { std::exit(status); }
