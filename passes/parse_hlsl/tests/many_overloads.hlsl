// A name with enough overloads to be indexed resolves as one with few does. A result's size tells
// which was chosen.
// RUN: %S/Inputs/verify.py %s

template <int N> struct Tag { int words[N]; };
#define ONE(n) Tag<n> f(Tag<n> tag);
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
#define CHOOSES(n, call) _Static_assert(sizeof(call) == 4 * n, #call)

SIXTEEN(1) SIXTEEN(17) SIXTEEN(33)
Tag<50> f(int x);
Tag<51> f(uint x);
Tag<52> f(float2 x, int y = 0);
Tag<53> f(float3 x);
Tag<54> f(out float3 x);
Tag<55> f(out float4 x);
Tag<56> f(double4 x);
Tag<57> f();
Tag<40> f(Tag<40> tag) { return tag; }  // no second overload

void calls(Tag<1> first, const Tag<40> late, uint u, float2 two, const float3 three,
           const float4 four) {
  CHOOSES(1, f(first));
  CHOOSES(40, f(late));
  CHOOSES(50, f(1));
  CHOOSES(51, f(u));
  CHOOSES(52, f(two));
  CHOOSES(52, f(two, u));
  CHOOSES(53, f(three));
  CHOOSES(56, f(four));  // the one of its own type would write to it
  CHOOSES(57, f());
}

// Found through the argument's namespace, as it grows.
namespace other {
struct Key { int word; };
#define TWO(n) Tag<n> g(Key key, Tag<n> tag); Tag<n + 1> g(Key key, Tag<n + 1> tag);
#define EIGHT(n) TWO(n) TWO(n + 2) TWO(n + 4) TWO(n + 6)
EIGHT(1) EIGHT(9) EIGHT(17) EIGHT(25)
}
void before(other::Key key, Tag<7> tag) { CHOOSES(7, g(key, tag)); }
namespace other {
EIGHT(33) EIGHT(41) EIGHT(49) EIGHT(57) EIGHT(65)
}
void after(other::Key key, Tag<70> tag) { CHOOSES(70, g(key, tag)); }

template <typename T> Tag<60> f(T x, T y, T z);
void with_template(Tag<2> second) {
  CHOOSES(2, f(second));
  CHOOSES(60, f(1, 2, 3));
}
