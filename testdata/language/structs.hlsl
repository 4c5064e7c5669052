// Methods, inheritance, operators, enums and namespaces.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

namespace shapes {
enum class Kind : uint { kDot, kBox = 4, kBall };
enum { kSides = 3 };

struct Shape {
  static const int kScale = 2;
  float size;

  float Area() const { return Square() * kScale; }
  float Square() { return size * size; }
  void Grow(float by);
  static Shape Make(float size) {
    Shape shape = {size};
    return shape;
  }
};

void Shape::Grow(float by) { size += by; }
float Measure(Shape shape) { return shape.size; }
}  // namespace shapes

struct Box : shapes::Shape {
  float depth;

  float Area() { return Shape::Area() * depth; }
  Box operator+(Box other) {
    Box sum = {size + other.size, depth + other.depth};
    return sum;
  }
  float operator[](uint index) { return index == 0 ? size : depth; }
  bool operator()(float limit) { return size < limit; }
};

float MeasureFromOutside(shapes::Shape shape) { return Measure(shape); }

using namespace shapes;

[numthreads(1, 1, 1)]
void main() {
  Box box = {In(2.0), 5};
  box.Grow(1);
  EXPECT(box.Area(), 90);
  EXPECT(((Shape)box).Area(), 18);
  EXPECT(Measure(box) + MeasureFromOutside(box), 6);
  EXPECT((box + box)[1], 10);
  EXPECT(box(4), true);
  EXPECT(Shape::Make(In(4.0)).Square(), 16);

  const Box fixed = box;
  fixed.Grow(1);
  EXPECT(fixed.size, 4);

  int sides[kSides] = {1, 2, 3};
  EXPECT(sides[2] + (int)Kind::kBall, 8);
  EXPECT((Kind)In(4) == Kind::kBox, true);
  FINISH;
}
