#pragma GCC system_header
struct Descriptor {
  ~Descriptor();
  int number = -1;
};
