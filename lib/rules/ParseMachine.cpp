#include "automata/TapeMachine.h"
#include "rules/ParseBody.h"
#include "rules/StateDeclarations.h"

namespace pathverify {
namespace {

struct WrittenMove {
  Token from, to;
  std::vector<Token> read;
  std::optional<Token> written;
  int shift = 0;
};

} // namespace

static WrittenMove parseMove(TokenReader &in) {
  WrittenMove move;
  move.from = in.expectWord("a state, 'start' or 'accept'");
  in.expect("reads");
  move.read = in.expectWords("a tape symbol");
  in.expect("->");
  move.to = in.expectWord("a state");
  if (in.accept("writes"))
    move.written = in.expectWord("a tape symbol");
  if (in.accept("left"))
    move.shift = -1;
  else if (in.accept("right"))
    move.shift = 1;
  in.expect(";");
  return move;
}

/// Numbers the symbols as `TapeProgram` wants them.
static NameTable tapeSymbols(const BodyScope &scope,
                             llvm::ArrayRef<WrittenMove> moves) {
  NameTable symbols = scope.events;
  // An event called `blank` hides the blank, which still needs its number.
  symbols.add(scope.events.find("blank") ? " " : "blank");
  for (const WrittenMove &move : moves)
    if (move.written)
      symbols.add(move.written->text);
  return symbols;
}

/// Whether the moves from `state` on `symbol` come back to both, with the head
/// where it was.
static bool spins(const TapeProgram &program, unsigned state,
                  TapeProgram::Symbol symbol) {
  std::pair at(state, symbol);
  for (size_t moves = 0; moves < program.moves.size(); ++moves) {
    const auto found = program.moves.find(at);
    if (found == program.moves.end() || found->second.shift != 0 ||
        program.accepts[at.first])
      return false;
    at = {found->second.next, found->second.written};
    if (at == std::pair(state, symbol))
      return true;
  }
  return false;
}

static void addMove(TokenReader &in, const WrittenMove &move, NameTable &states,
                    NameTable &symbols, TapeProgram &program) {
  const unsigned from = states.add(move.from.text);
  const unsigned to = states.add(move.to.text);
  for (const Token &word : move.read) {
    if (!symbols.find(word.text))
      in.fail(word, "unknown tape symbol '" + word.text +
                        "': it is no event, and no move writes it");
    const TapeProgram::Symbol read = symbols.add(word.text);
    const TapeProgram::Symbol written =
        symbols.add(move.written.value_or(word).text);
    if (!program.moves.insert({{from, read}, {to, written, move.shift}}).second)
      in.fail(word, "the machine is not deterministic: '" + move.from.text +
                        "' already has a move on '" + word.text + "'");
  }
}

std::shared_ptr<Acceptor> parseMachine(TokenReader &in, const BodyScope &scope,
                                       bool isBounded) {
  StateDeclarations declarations(in);
  std::vector<WrittenMove> moves;
  in.expect("{");
  while (in.continuesBlock()) {
    const bool isMove =
        in.peek(1).is("reads") && in.peek(2).kind == Token::Word;
    if (isMove || !declarations.parseStatement())
      moves.push_back(parseMove(in));
  }

  TapeProgram program;
  program.eventNames = scope.events.names();
  program.isBounded = isBounded;
  NameTable states, symbols = tapeSymbols(scope, moves);
  for (const WrittenMove &move : moves)
    addMove(in, move, states, symbols, program);
  program.start = declarations.addStart(states);
  // A machine that never halts has no move to its accepting state.
  declarations.addAccepting(states);
  program.accepts = declarations.accepting(states);
  for (const WrittenMove &move : moves)
    for (const Token &word : move.read)
      if (!in.failed() && !in.isStored &&
          spins(program, states.add(move.from.text), symbols.add(word.text)))
        in.fail(word, "the machine never halts once '" + move.from.text +
                          "' reads '" + word.text +
                          "': it comes back there without moving its head");
  if (in.failed())
    return nullptr;
  return std::make_shared<TapeMachine>(std::move(program));
}

} // namespace pathverify
