// std::format runs the formatters of its arguments.
// flags: -stdlib=libc++
#include <cstdio>
#include <format>

struct Closing { FILE *file; };
template <> struct std::formatter<Closing> {
  constexpr auto parse(auto &context) { return context.begin(); }
  auto format(const Closing &given, auto &context) const { fclose(given.file); return context.out(); }
};

void closed_by_its_formatter() { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  if (!file) return;
  (void)std::format("{}", Closing{file});
  fclose(file);
}
void closed_only_by_it() { /* expect stdio quiet */
  FILE *file = fopen("a", "r");
  if (!file) return;
  (void)std::format("{}", Closing{file});
}
void closed_after_a_number() { /* expect stdio quiet */
  FILE *file = fopen("a", "r");
  if (!file) return;
  (void)std::format("{}", 1);
  fclose(file);
}
