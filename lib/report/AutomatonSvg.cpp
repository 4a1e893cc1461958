#include "report/AutomatonSvg.h"

#include "llvm/ADT/STLExtras.h"
#include <numeric>

namespace pathverify {
namespace {

using Edge = Picture::Edge;

// In pixels, for the monospaced font of the style sheet.
constexpr int CharacterWidth = 8, LineHeight = 15;
constexpr int Margin = 8, Padding = 16, StartArrow = 28;
constexpr int StateHeight = 36, MinStateWidth = 72, MinGap = 40;
constexpr int LoopHeight = 22, LoopHalfWidth = 11, Corner = 7;
constexpr int HeadLength = 8, HeadHalfWidth = 4;
constexpr size_t MaxLabelLines = 4;

Picture::Lines labelOf(const Edge &edge) {
  if (edge.text.size() <= MaxLabelLines)
    return edge.text;
  Picture::Lines lines(edge.text.begin(),
                       edge.text.begin() + MaxLabelLines - 1);
  lines.push_back(fmt::format("and {} more", edge.text.size() - lines.size()));
  return lines;
}

int widthOf(const Picture::Lines &lines) {
  size_t longest = 0;
  for (const std::string &line : lines)
    longest = std::max(longest, displayWidth(line));
  return static_cast<int>(longest) * CharacterWidth;
}

int heightOf(const Picture::Lines &lines) {
  return static_cast<int>(lines.size()) * LineHeight;
}

llvm::StringRef classOf(Picture::Mark mark) {
  return mark == Picture::Mark::Failing ? "failing"
         : mark == Picture::Mark::Taken ? "taken"
                                        : "idle";
}

bool isLoop(const Edge &edge) { return edge.to == edge.from; }
bool isStraight(const Edge &edge) { return edge.to == edge.from + 1; }
unsigned leftOf(const Edge &edge) { return std::min(edge.from, edge.to); }
unsigned rightOf(const Edge &edge) { return std::max(edge.from, edge.to); }

/// Coordinates have y = 0 on the middle of the row.
class RowLayout {
public:
  explicit RowLayout(const Picture &picture) : picture(picture) {
    placeStates();
    placeDetours();
  }

  void write(Markup &svg) const {
    svg(R"(<svg role="img" aria-label="the automaton" width="{0}" )"
        R"(height="{2}" viewBox="0 {1} {0} {2}">)",
        width, top - Margin, bottom - top + (2 * Margin));
    for (const Edge &edge : picture.edges) {
      svg(R"(<g class="arrow {}">)", classOf(edge.mark));
      if (isLoop(edge))
        writeLoop(edge, svg);
      else if (isStraight(edge))
        writeStraight(edge, svg);
      else
        writeDetour(edge, svg);
      svg("</g>\n");
    }
    if (picture.startState)
      writeStart(boxes[*picture.startState], svg);
    for (const auto [node, box] : llvm::zip(picture.nodes, boxes))
      writeState(node, box, svg);
    svg("</svg>\n");
  }

private:
  struct Box {
    int centre = 0, width = 0;
    int left() const { return centre - (width / 2); }
    int right() const { return centre + (width / 2); }
  };

  void placeStates() {
    // Room for the loops at each state, and for the labels just before it.
    std::vector<int> room(picture.nodes.size());
    std::vector<int> gaps(picture.nodes.size(), MinGap);
    gaps.front() = Margin + StartArrow;
    for (const Edge &edge : picture.edges) {
      const Picture::Lines label = labelOf(edge);
      if (isLoop(edge))
        room[edge.to] = widthOf(label);
      else
        gaps[rightOf(edge)] =
            std::max(gaps[rightOf(edge)], widthOf(label) + (2 * Padding));
      if (isLoop(edge) || isStraight(edge))
        top =
            std::min(top, (isLoop(edge) ? -(StateHeight / 2) - LoopHeight : 0) -
                              heightOf(label));
    }
    for (const auto [index, node] : llvm::enumerate(picture.nodes)) {
      const int own = std::max(MinStateWidth, widthOf(node.text) + 2 * Padding);
      const int slot = std::max(own, room[index]);
      boxes.push_back({width + gaps[index] + (slot / 2), own});
      width += gaps[index] + slot;
    }
    width += Margin;
  }

  /// Short ones first, each just below those that it overlaps.
  void placeDetours() {
    for (const Edge &edge : picture.edges)
      if (!isLoop(edge) && !isStraight(edge))
        detours.push_back({&edge});
    llvm::sort(detours, [](const Detour &a, const Detour &b) {
      return std::pair(rightOf(*a.edge) - leftOf(*a.edge), a.edge) <
             std::pair(rightOf(*b.edge) - leftOf(*b.edge), b.edge);
    });
    for (auto [index, detour] : llvm::enumerate(detours)) {
      detour.depth = (StateHeight / 2) + LoopHeight;
      for (const Detour &other : llvm::ArrayRef(detours).take_front(index))
        if (leftOf(*other.edge) < rightOf(*detour.edge) &&
            leftOf(*detour.edge) < rightOf(*other.edge))
          detour.depth = std::max(detour.depth, other.bottom() + Margin);
      bottom = std::max(bottom, detour.bottom());
    }
  }

  /// Where `edge` meets the underside of `state`. The deeper it runs, the
  /// nearer to the middle, so that fewer arrows cross.
  int portOf(const Edge &edge, unsigned state) const {
    std::vector<const Edge *> ports;
    for (const Detour &detour : detours)
      if (rightOf(*detour.edge) == state)
        ports.push_back(detour.edge);
    for (const Detour &detour : llvm::reverse(detours))
      if (leftOf(*detour.edge) == state)
        ports.push_back(detour.edge);
    const Box &box = boxes[state];
    const auto index =
        static_cast<int>(llvm::find(ports, &edge) - ports.begin());
    return box.left() + Padding +
           ((box.width - 2 * Padding) * (2 * index + 1) /
            (2 * static_cast<int>(ports.size())));
  }

  /// `y` is the top of the first line.
  static void writeText(const Picture::Lines &lines, int x, int y,
                        Markup &svg) {
    for (const std::string &line : lines) {
      svg(R"(<text x="{}" y="{}">{}</text>)", x, y + (LineHeight / 2), line);
      y += LineHeight;
    }
  }

  /// Points right if not turned.
  static void writeHead(int x, int y, int degrees, Markup &svg) {
    svg(R"svg(<polygon points="0,0 -{0},-{1} -{0},{1}" )svg"
        R"svg(transform="translate({2} {3}) rotate({4})"/>)svg",
        HeadLength, HeadHalfWidth, x, y, degrees);
  }

  static void writeLine(int from, int to, Markup &svg) {
    svg(R"(<path d="M{} 0H{}"/>)", from, to - HeadLength);
    writeHead(to, 0, 0, svg);
  }

  static void writeStart(const Box &box, Markup &svg) {
    svg(R"(<g class="arrow idle">)");
    writeLine(box.left() - StartArrow, box.left(), svg);
    svg("</g>\n");
  }

  void writeStraight(const Edge &edge, Markup &svg) const {
    const int from = boxes[edge.from].right(), to = boxes[edge.to].left();
    const Picture::Lines label = labelOf(edge);
    writeLine(from, to, svg);
    writeText(label, std::midpoint(from, to), -heightOf(label) - 3, svg);
  }

  void writeLoop(const Edge &edge, Markup &svg) const {
    const int x = boxes[edge.to].centre, y = -StateHeight / 2;
    const Picture::Lines label = labelOf(edge);
    svg(R"(<path d="M{0} {1}v-{2}a{3} {3} 0 0 1 {4} 0"/>)", x - LoopHalfWidth,
        y, HeadLength, LoopHalfWidth, 2 * LoopHalfWidth);
    writeHead(x + LoopHalfWidth, y, 90, svg);
    writeText(label, x, y - LoopHeight - heightOf(label), svg);
  }

  void writeDetour(const Edge &edge, Markup &svg) const {
    const int depth = llvm::find_if(detours, [&](const Detour &detour) {
                        return detour.edge == &edge;
                      })->depth;
    const int from = portOf(edge, edge.from), to = portOf(edge, edge.to);
    const int turn = from < to ? Corner : -Corner, y = StateHeight / 2;
    svg(R"(<path d="M{0} {1}V{2}q0 {3} {4} {3}H{5}q{4} 0 {4} -{3}V{6}"/>)",
        from, y, depth - Corner, Corner, turn, to - turn, y + HeadLength);
    writeHead(to, y, -90, svg);
    const unsigned last = rightOf(edge);
    writeText(labelOf(edge),
              std::midpoint(boxes[last - 1].right(), boxes[last].left()),
              depth + 2, svg);
  }

  static void writeState(const Picture::Node &node, const Box &box,
                         Markup &svg) {
    const auto writeOutline = [&](int inset) {
      svg(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="{}"/>)",
          box.left() + inset, inset - (StateHeight / 2),
          box.width - (2 * inset), StateHeight - (2 * inset),
          (StateHeight / 2) - inset);
    };
    svg(R"(<g class="state {}">)", classOf(node.mark));
    writeOutline(0);
    if (node.shape == Picture::Shape::AcceptingState)
      writeOutline(4);
    writeText(node.text, box.centre, -heightOf(node.text) / 2, svg);
    svg("</g>\n");
  }

  struct Detour {
    const Edge *edge;
    int depth = 0;
    int bottom() const { return depth + heightOf(labelOf(*edge)); }
  };

  const Picture &picture;
  std::vector<Box> boxes;
  std::vector<Detour> detours;
  int width = 0, top = -StateHeight / 2, bottom = StateHeight / 2;
};

} // namespace

void writeAutomaton(const Picture &automaton, Markup &svg) {
  RowLayout(automaton).write(svg);
}

} // namespace pathverify
