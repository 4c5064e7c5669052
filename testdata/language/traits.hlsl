// What libraries of type traits ask of templates.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

template <int N>
struct Number {
  static const int value = N;
};
template <typename, typename>
struct Same : Number<0> {};
template <typename T>
struct Same<T, T> : Number<1> {};

template <typename T>
struct Unqualified : Number<0> {
  using type = T;
};
template <typename T>
struct Unqualified<const T> : Number<1> {
  using type = T;
};

static const int kFixed = 1;
static int elements[2];

void Qualifiers() {
  EXPECT((Same<const int, int>::value), 0);
  EXPECT(int2(Unqualified<int>::value, Unqualified<const int>::value), int2(0, 1));
  EXPECT((Same<Unqualified<const float2>::type, float2>::value), 1);
  EXPECT((Same<__decltype(kFixed), const int>::value), 1);
  EXPECT((Same<__decltype(elements[0]), int>::value), 0);
  __decltype(elements[0] + 1) sum = In(3);
  EXPECT(++sum, 4);
}

template <typename T>
struct Size : Number<sizeof(T)> {};
template <template <typename> class Trait, typename T>
struct OfScalar : Trait<T> {};
template <template <typename> class Trait, typename T, int N>
struct OfScalar<Trait, vector<T, N> > : Trait<T> {};

template <typename T, template <typename> class Trait = Size>
struct ByDefault : Trait<T> {};

template <template <typename> class Trait, typename T>
int ForDouble(Trait<T>) { return Trait<double>::value; }

void TemplatesAsArguments() {
  EXPECT((OfScalar<Size, float3>::value), 4);
  EXPECT(ByDefault<float3>::value, 12);
  Size<int> size;
  EXPECT(ForDouble(size), 8);
}

// Neither the body nor the default argument is right for every T.
template <typename T>
T Declared() {}
struct Plain {
  int Get() { return 1; }
  static Plain Make() { return (Plain)0; }
};
struct Fancy {
  int Get() { return 2; }
};
template <typename T>
int Ask(T source = Plain::Make()) { return source.Get(); }

void OnlyWhatIsNeeded() {
  EXPECT(sizeof(Declared<float2>()), 8);
  EXPECT((Same<__decltype(Declared<Fancy>().Get()), int>::value), 1);
  EXPECT(int2(Ask<Plain>(), Ask((Fancy)0)), int2(1, 2));
}

namespace shapes {
template <typename T, typename U>
struct Pair {
  struct Part;
  int Kind();
};
struct Late;
}  // namespace shapes

struct shapes::Late {
  int count;
};
template <typename T>
struct ::shapes::Pair<T, int> {
  int Kind();
};
template <typename T, typename U>
struct shapes::Pair<T, U>::Part {
  U second;
};
template <typename T, typename U>
int shapes::Pair<T, U>::Kind() { return 1; }
template <typename T>
int shapes::Pair<T, int>::Kind() { return 2; }

void DefinedOutside() {
  shapes::Late late = {In(3)};
  shapes::Pair<int, float>::Part part = {2.5};
  EXPECT(late.count + part.second, 5.5);
  shapes::Pair<int, float> general;
  shapes::Pair<float, int> special;
  EXPECT(int2(general.Kind(), special.Kind()), int2(1, 2));
}

[numthreads(1, 1, 1)]
void main() {
  Qualifiers();
  TemplatesAsArguments();
  OnlyWhatIsNeeded();
  DefinedOutside();
  FINISH;
}
