#include "automata/FiniteAutomaton.h"
#include "automata/PushdownAutomaton.h"
#include "rules/ParseBody.h"
#include "rules/StateDeclarations.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

constexpr size_t MaxTransitions = 16384;
/// Finding the stacks that can be accepted is much dearer than the states.
constexpr size_t MaxPushdownTransitions = 2048;

/// One statement, which stands for an edge from each source on each event.
struct Arrow {
  std::vector<Token> sources, events;
  Token target;
  std::optional<std::string> message;
  std::optional<Token> top, pushed;
  bool pops = false;
};

class AutomatonParser {
public:
  AutomatonParser(TokenReader &in, const BodyScope &scope)
      : in(in), scope(scope), opening(in.peek()), declarations(in) {}

  /// A later block overrules the transitions of an earlier one.
  void parseBlock() {
    firstOverruling = arrows.size();
    in.expect("{");
    while (in.continuesBlock())
      parseStatement();
  }

  std::shared_ptr<Acceptor> finish() {
    numberNames();
    for (const Arrow &arrow : llvm::drop_begin(arrows, firstOverruling))
      addEdges(arrow);
    for (const auto &taken : topsTaken)
      overruled.insert(taken.first);
    for (const Arrow &arrow :
         llvm::ArrayRef(arrows).take_front(firstOverruling))
      addEdges(arrow);
    drawStates();
    checkSize();
    if (in.failed())
      return nullptr;
    if (diagram.symbols.empty())
      return std::make_shared<FiniteAutomaton>(std::move(diagram));
    return std::make_shared<PushdownAutomaton>(std::move(diagram));
  }

private:
  void parseStatement() {
    // A state may be called `start`, so the second token decides.
    if (in.peek(1).kind == Token::Word && declarations.parseStatement())
      return;
    if (in.peek(1).kind == Token::Word && in.accept("unfinished")) {
      std::vector<Token> named = in.expectWords("a state");
      unfinished.emplace_back(std::move(named), scope.parseMessage(in));
    } else {
      arrows.push_back(parseArrow());
    }
    in.expect(";");
  }

  Arrow parseArrow() {
    Arrow arrow;
    arrow.sources = in.expectWords("a state, 'start' or 'accept'");
    in.expect("-");
    arrow.events = in.expectWords("an event");
    in.expect("->");
    arrow.target = in.expectWord("a state");
    if (in.peek().kind == Token::String) {
      if (!arrow.target.is("error") && !arrow.target.is("undecided"))
        in.fail(in.peek(),
                "only a transition to 'error' or 'undecided' has a message");
      arrow.message = scope.parseMessage(in);
    }
    arrow.pops = in.accept("pop");
    if (arrow.pops || in.accept("top"))
      arrow.top = in.expectWord("a stack symbol");
    if (in.accept("push"))
      arrow.pushed = in.expectWord("a stack symbol");
    return arrow;
  }

  void numberNames() {
    for (const Arrow &arrow : arrows) {
      for (const Token &source : arrow.sources)
        states.add(source.text);
      if (arrow.pushed)
        symbols.add(arrow.pushed->text);
    }
    // `error` and `impossible` are ordinary states to a rule that uses them so.
    errorIsState = states.find("error") || declarations.mentions("error");
    impossibleIsState =
        states.find("impossible") || declarations.mentions("impossible");
    for (const Arrow &arrow : arrows)
      if (kindOf(arrow) == Transition::Moves)
        states.add(arrow.target.text);
  }

  Transition::Kind kindOf(const Arrow &arrow) const {
    if (arrow.message && arrow.target.is("undecided"))
      return Transition::ExceedsLimit;
    if (arrow.message || (arrow.target.is("error") && !errorIsState))
      return Transition::Violates;
    if (arrow.target.is("impossible") && !impossibleIsState)
      return Transition::Impossible;
    return Transition::Moves;
  }

  StackSymbol symbolOf(const std::optional<Token> &word) {
    if (!word)
      return {};
    const std::optional<unsigned> symbol = symbols.find(word->text);
    if (!symbol)
      in.fail(*word, "unknown stack symbol '" + word->text +
                         "': no transition pushes it");
    return StackSymbol(symbol.value_or(0));
  }

  void addEdges(const Arrow &arrow) {
    StateDiagram::Edge edge{.kind = kindOf(arrow),
                            .message = arrow.message.value_or(""),
                            .top = symbolOf(arrow.top),
                            .pops = arrow.pops,
                            .pushed = symbolOf(arrow.pushed)};
    if (edge.kind == Transition::Moves)
      edge.to = states.add(arrow.target.text);
    for (const Token &source : arrow.sources) {
      for (const Token &event : arrow.events) {
        if (in.failed())
          return;
        edge.from = states.add(source.text);
        edge.event = scope.event(in, event);
        if (overruled.contains({edge.from, edge.event}))
          continue;
        if (overlapsEarlier(edge))
          in.fail(event, "the automaton is not deterministic: '" + source.text +
                             "' already has a transition on '" + event.text +
                             "'");
        diagram.edges.push_back(edge);
        checkCount(diagram.edges.size(), MaxTransitions, "transitions");
      }
    }
  }

  bool overlapsEarlier(const StateDiagram::Edge &edge) {
    llvm::SmallVector<StackSymbol, 2> &tops =
        topsTaken[{edge.from, edge.event}];
    const bool overlaps = llvm::any_of(tops, [&](StackSymbol top) {
      return !top || !edge.top || top == edge.top;
    });
    tops.push_back(edge.top);
    return overlaps;
  }

  void drawStates() {
    diagram.eventCount = scope.events.size();
    diagram.symbols = symbols.names();
    diagram.start = declarations.addStart(states);
    const std::vector<bool> accepts = declarations.accepting(states);
    for (const auto [index, name] : llvm::enumerate(states.names()))
      diagram.states.push_back({name, accepts[index]});
    for (const auto &[named, message] : unfinished)
      for (const Token &word : named)
        setUnfinishedMessage(word, message);
  }

  void setUnfinishedMessage(const Token &word, const std::string &message) {
    const unsigned index = declarations.find(states, word);
    if (in.failed())
      return;
    StateDiagram::State &state = diagram.states[index];
    if (state.accepts && diagram.symbols.empty())
      in.fail(word, "'" + word.text + "' accepts, so it is never unfinished");
    if (!state.unfinishedMessage.empty())
      in.fail(word, "'" + word.text + "' already has a message");
    state.unfinishedMessage = message;
  }

  void checkSize() {
    checkCount(states.size(), FiniteAutomaton::MaxStates, "states");
    if (symbols.size() == 0)
      return;
    checkCount(states.size(), PushdownAutomaton::MaxStates,
               "states and a stack");
    checkCount(diagram.edges.size(), MaxPushdownTransitions,
               "transitions and a stack");
    checkCount(symbols.size(), PushdownAutomaton::MaxSymbols, "stack symbols");
  }

  void checkCount(size_t count, size_t limit, llvm::StringRef what) {
    if (count > limit)
      in.fail(opening,
              "the automaton has more than " + llvm::Twine(limit) + " " + what);
  }

  TokenReader &in;
  const BodyScope &scope;
  Token opening;
  StateDeclarations declarations;
  std::vector<Arrow> arrows;
  size_t firstOverruling = 0;
  llvm::DenseSet<std::pair<unsigned, EventId>> overruled;
  std::vector<std::pair<std::vector<Token>, std::string>> unfinished;

  NameTable states, symbols;
  bool errorIsState = false, impossibleIsState = false;
  llvm::DenseMap<std::pair<unsigned, EventId>,
                 llvm::SmallVector<StackSymbol, 2>>
      topsTaken;
  StateDiagram diagram;
};

} // namespace

std::shared_ptr<Acceptor> parseAutomaton(TokenReader &in,
                                         const BodyScope &scope) {
  AutomatonParser parser(in, scope);
  parser.parseBlock();
  return parser.finish();
}

std::shared_ptr<Acceptor> parseExceptions(TokenReader &in,
                                          const BodyScope &scope, size_t base) {
  AutomatonParser parser(in, scope);
  const size_t own = in.mark();
  in.rewind(base);
  parser.parseBlock();
  in.rewind(own);
  parser.parseBlock();
  return parser.finish();
}

} // namespace pathverify
