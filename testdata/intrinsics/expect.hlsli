// Shaders that check themselves. `--set Failed=-1 --expect Failed=0` holds when the shader ran to
// FINISH and every expectation held; otherwise it shows the line of the last one that did not.

RWStructuredBuffer<uint> Failed;
static uint failed_line = 0;

#define EXPECT(actual, expected) \
  if (any((actual) != (expected))) failed_line = __LINE__
#define EXPECT_NEAR(actual, expected) \
  if (!all(abs((actual) - (expected)) < 0.002)) failed_line = __LINE__
#define FINISH                                      \
  InterlockedCompareStore(Failed[0], 0xffffffff, 0); \
  InterlockedMax(Failed[0], failed_line)

// In(x) is x, but only the device knows that. With -DFOLD the compiler knows too, so the same
// expectations check constant folding.
template <typename T>
T In(T value) {
#ifdef FOLD
  return value;
#else
  if (Failed[0] == 0xdead) value = (T)0;
  return value;
#endif
}
