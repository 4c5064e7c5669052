// Functions in C that an optimizer for a CPU makes much of: it vectorizes loops, walks arrays with
// pointers, copies structs as integers, and finds closed forms in 33 and 65 bits.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;

u32 triangle(u32 n) {
  u32 sum = 0;
  for (u32 i = 0; i < n; ++i) sum += i;
  return sum;
}

u64 pyramid(u64 n) {
  u64 sum = 0;
  for (u64 i = 0; i < n; ++i) sum += i * i;
  return sum;
}

u64 high_product(u64 a, u64 b) { return (unsigned __int128)a * b >> 64; }

u64 modular_product(u64 a, u64 b, u64 m) { return (unsigned __int128)a * b % (m | 1); }

u32 walk(u32 seed, u32 n) {
  u32 numbers[24];
  for (u32* p = numbers; p != numbers + 24; ++p) *p = seed = seed * 5 + 1;
  u32* best = numbers;
  for (u32 *p = numbers, *end = numbers + n % 24; p < end; ++p) {
    if (*p > *best) best = p;
  }
  return *best + (u32)(best - numbers);
}

u32 vectorized(u32 seed, u32 n) {
  u32 numbers[32];
  for (u32 i = 0; i < 32; ++i) numbers[i] = (i ^ seed) * (n | i);
  u32 most = 0;
  for (u32 i = 0; i < n % 33; ++i) most = numbers[i] > most ? numbers[i] : most;
  return most;
}

u32 bytes(u64 a, u64 b, u32 n) {
  u8 text[16];
  __builtin_memcpy(text, &a, 8);
  __builtin_memcpy(text + 8, &b, 8);
  u32 count = 0;
  for (u32 i = 0; i < 16; ++i) count += text[i] > (u8)n;
  return count + text[n % 16] * 256;
}

u32 shifted(u32 seed, u32 n, u32 at) {
  u32 numbers[16];
  for (u32 i = 0; i < 16; ++i) numbers[i] = seed + i;
  __builtin_memmove(numbers + at % 4, numbers + 2, n % 12 * sizeof(u32));
  __builtin_memset(numbers + 1, (int)seed, at % 3 * sizeof(u32));
  u32 hash = 0;
  for (u32 i = 0; i < 16; ++i) hash = hash * 31 + numbers[i];
  return hash;
}

struct Colour {
  u8 r, g, b;
};

struct Item {
  u16 id;
  struct Colour colour;
  u32 weight;
};

u32 structs(u32 a, u32 b, u32 n) {
  struct Item items[5];
  for (u32 i = 0; i < 5; ++i) items[i] = (struct Item){a + i, {a, b, a ^ b ^ i}, b * i};
  struct Colour colour = items[n % 5].colour;
  items[a % 5].colour = colour;
  items[b % 5] = items[n / 5 % 5];
  const struct Item* last = &items[n / 25 % 5];
  return last->id + last->colour.b * 3 + last->weight;
}

u32 walk_structs(u32 a, u32 b, u32 n) {
  struct Item items[6];
  for (u32 i = 0; i < 6; ++i) items[i] = (struct Item){a + i, {a, b, i}, b * i};
  __builtin_memset(items + a % 2, 1, n % 4 * sizeof(struct Item));
  u32 hash = 0;
  for (struct Item* p = items + b % 3; p != items + 6; ++p)
    hash = hash * 7 + p->colour.g++ + p->weight;
  return hash + items[n % 6].colour.g;
}

struct Record {
  u8 name[4];
  u16 id, age;
};

u32 walk_bytes(u32 a, u32 b, u32 n) {
  struct Record records[3];
  for (u32 i = 0; i < 3; ++i) records[i] = (struct Record){{a, b, 3, i}, a * i, b + i};
  u8* const start = (u8*)records;
  start[a % 24] = 9;
  u32 hash = 0;
  for (u8* p = start; p != start + n % 25; ++p) hash = hash * 31 + *p;
  return hash + records[b % 3].age;
}

u32 table(u32 n) {
  switch (n % 8) {
    case 0:
      return 17;
    case 1:
      return 4;
    case 2:
      return 99;
    case 3:
      return 5;
    case 5:
      return 1234;
    default:
      return 8;
  }
}

u32 idioms(u32 a, u32 b) {
  const u32 rotated = a << (b & 31) | a >> (-b & 31);
  const u32 saturated = a + b < a ? ~0u : a + b;
  const u32 swapped = a >> 24 | (a >> 8 & 0xff00) | (a << 8 & 0xff0000) | a << 24;
  const int order = (a > b) - (a < b);
  return rotated + saturated * 3 + swapped + (u32)order + (b != 0 && a > ~0u / b);
}
