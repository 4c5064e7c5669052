static const uint kScale = 10;
