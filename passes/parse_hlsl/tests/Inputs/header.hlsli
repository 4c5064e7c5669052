static const int kFromHeader = 1;
