#include "transfer/Nodes.h"

#include "transfer/Accesses.h"

namespace pathverify {

constexpr unsigned MaxLinksRead = 1024;

namespace {

/// Reads and writes the words of nodes. Once one is not known, all are null.
class Links {
public:
  explicit Links(Transfer &at)
      : at(at), terms(at.run->terms),
        null(terms.constant(0, ScalarType::pointer())) {}

  /// A pointer that equals no other term.
  TermId known(TermId pointer) {
    const Address place = terms.address(pointer);
    isKnown &=
        pointer == null || (terms[place.base].isPrivate() && !place.hasIndex());
    return isKnown ? pointer : null;
  }

  TermId get(TermId node, unsigned word) {
    return known(load(node, word, ScalarType::pointer()));
  }

  TermId load(TermId node, unsigned word, ScalarType type) {
    isKnown &= known(node) != null && ++reads <= MaxLinksRead;
    if (!isKnown)
      return null;
    const TermId address = addressOf(node, word);
    return read(at, address, cellAt(address, type), type);
  }

  void set(TermId node, unsigned word, TermId value) {
    isKnown &= known(node) != null;
    if (!isKnown)
      return;
    const TermId address = addressOf(node, word);
    write(at, {address, value, cellAt(address, terms[value].type)});
  }

  Transfer &at;
  Terms &terms;
  TermId null;
  bool isKnown = true;

private:
  TermId addressOf(TermId node, unsigned word) {
    return terms.advance(
        node,
        static_cast<int64_t>(word * terms.bytesOf(ScalarType::pointer())));
  }

  CellId cellAt(TermId address, ScalarType type) {
    const Slot *slot = at.tuple.memory.find(address);
    return slot ? slot->cell : at.run->program.pointeeCell(type);
  }

  unsigned reads = 0;
};

/// A ring, of which the list itself is one node.
class Ring : public Links {
public:
  using Links::Links;

  void insert(TermId node, TermId before) { insert(node, node, before); }

  void remove(TermId node) { chain(get(node, Previous), get(node, Next)); }

  /// Moves the nodes from `first` up to `end`.
  void splice(TermId before, TermId first, TermId end) {
    if (known(before) == known(end) || known(first) == end)
      return;
    const TermId last = get(end, Previous);
    chain(get(first, Previous), end);
    insert(first, last, before);
  }

  void swap(TermId one, TermId other) {
    if (one == other)
      return;
    const TermId first = get(one, Next);
    const TermId theirs = get(other, Next);
    splice(one, theirs, other);
    if (first != one)
      splice(other, first, theirs == other ? one : theirs);
  }

  void reverse(TermId list) {
    TermId node = list;
    do {
      const TermId next = get(node, Next);
      set(node, Next, get(node, Previous));
      set(node, Previous, next);
      node = next;
    } while (isKnown && node != list);
  }

private:
  static constexpr unsigned Next = 0, Previous = 1;

  void chain(TermId first, TermId second) {
    set(first, Next, second);
    set(second, Previous, first);
  }

  void insert(TermId first, TermId last, TermId before) {
    chain(get(before, Previous), first);
    chain(last, before);
  }
};

/// The header has the root for its parent, and the first and the last node for
/// its children. No caller can tell that the tree is not balanced, so all nodes
/// but the header get one colour.
class Tree : public Links {
public:
  using Links::Links;
  static constexpr unsigned Colour = 0, Parent = 1, Left = 2, Right = 3;

  void insert(TermId isLeft, TermId node, TermId parent, TermId header) {
    const auto side = at.tuple.facts.valuesOf(terms, isLeft).single();
    isKnown &= side.has_value();
    set(node, Colour, terms.constant(1, ColourType));
    set(node, Left, null);
    set(node, Right, null);
    attach(parent, parent == header ? Parent : side == 0 ? Right : Left, node);
    findEnds(header);
  }

  void remove(TermId node, TermId header) {
    const TermId parent = get(node, Parent);
    const TermId left = get(node, Left);
    const TermId right = get(node, Right);
    if (right != null)
      attach(outermost(right, Left), Left, left);
    attach(parent,
           parent == header            ? Parent
           : get(parent, Left) == node ? Left
                                       : Right,
           right == null ? left : right);
    findEnds(header);
  }

  /// The node that comes next on that side.
  TermId neighbour(TermId node, unsigned side) {
    if (isHeader(node)) {
      isKnown &= side == Left;
      return get(node, Right);
    }
    if (const TermId child = get(node, side); child != null)
      return outermost(child, side == Left ? Right : Left);
    TermId parent = get(node, Parent);
    while (!isHeader(parent) && get(parent, side) == node)
      node = std::exchange(parent, get(parent, Parent));
    return parent;
  }

private:
  static constexpr ScalarType ColourType{32};

  bool isHeader(TermId node) {
    const auto colour = terms.constantValue(load(node, Colour, ColourType));
    isKnown &= colour.has_value();
    return !isKnown || colour == 0;
  }

  void attach(TermId parent, unsigned side, TermId child) {
    set(parent, side, child);
    if (child != null)
      set(child, Parent, parent);
  }

  TermId outermost(TermId node, unsigned side) {
    for (TermId child; (child = get(node, side)) != null;)
      node = child;
    return node;
  }

  void findEnds(TermId header) {
    const TermId root = get(header, Parent);
    for (const unsigned side : {Left, Right})
      set(header, side, root == null ? header : outermost(root, side));
  }
};

} // namespace

static bool relinkTree(Transfer &at, Model model, CallValues &values) {
  const llvm::ArrayRef<TermId> given = values.arguments;
  Tree tree(at);
  if (model == Model::TreeInsert) {
    tree.insert(given[0], given[1], given[2], given[3]);
  } else if (model == Model::TreeRemove) {
    tree.remove(given[0], given[1]);
    values.result = given[0];
  } else {
    values.result = tree.neighbour(
        given[0], model == Model::TreeNext ? Tree::Right : Tree::Left);
  }
  return tree.isKnown;
}

bool relink(Transfer &at, Model model, CallValues &values) {
  const llvm::ArrayRef<TermId> given = values.arguments;
  Ring ring(at);
  if (model == Model::ListInsert)
    ring.insert(given[0], given[1]);
  else if (model == Model::ListRemove)
    ring.remove(given[0]);
  else if (model == Model::ListSplice)
    ring.splice(given[0], given[1], given[2]);
  else if (model == Model::ListSwap)
    ring.swap(given[0], given[1]);
  else if (model == Model::ListReverse)
    ring.reverse(given[0]);
  else
    return relinkTree(at, model, values);
  return ring.isKnown;
}

} // namespace pathverify
