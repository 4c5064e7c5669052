#ifdef CALLED
[noinline]
#endif
uint DigitSum(uint n) {
  uint sum = 0;
  while (n != 0) {
    sum += n % 10;
    n /= 10;
  }
  return sum;
}
