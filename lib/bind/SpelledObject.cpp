#include "bind/SpelledObject.h"

#include "bind/BindingExprs.h"
#include "bind/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace pathverify::binding {
namespace {

/// Follows a path of names. A pointer stands for what it points to, so `.` and
/// `->` are alike.
class PathFollower {
public:
  PathFollower(const ASTContext &context, Program &program, Storage &storage)
      : context(context), program(program), storage(storage) {}

  bool beginAt(StringRef name, const FunctionDecl &function,
               const Signature &signature) {
    for (const auto [declared, passed] :
         llvm::zip(function.parameters(), signature.parameters))
      if (declared->getName() == name) {
        address = build.argument(passed.argument, ScalarType::pointer());
        return declared->getType()->isPointerType() &&
               arriveAt(declared->getType()->getPointeeType());
      }
    const auto *global = dyn_cast_or_null<VarDecl>(lookUp(name, context));
    if (!global)
      return false;
    address = program.intern({.op = Op::VariableAddress,
                              .type = ScalarType::pointer(),
                              .value = storage.cellOf(*global).index});
    return enter(*global);
  }

  bool goTo(StringRef name) {
    const RecordDecl *definition = record->getDefinition();
    if (!definition || definition->isInvalidDecl())
      return false;
    const auto found = definition->lookup(&context.Idents.get(name));
    const ValueDecl *member = found.find_first<FieldDecl>();
    const auto *field = cast_or_null<FieldDecl>(member);
    if (const auto *indirect = found.find_first<IndirectFieldDecl>()) {
      member = indirect;
      field = indirect->getAnonField();
    }
    if (!field)
      return false;
    const auto bits = static_cast<int64_t>(context.getFieldOffset(member));
    address =
        build.advance(address, context.toCharUnitsFromBits(bits).getQuantity());
    return enter(*field);
  }

  SpelledObject object() const { return {address, record->getCanonicalDecl()}; }

private:
  template <class Holder> bool enter(const Holder &holder) {
    const QualType type = holder.getType();
    if (!type->isPointerType())
      return arriveAt(type);
    const CellId cell = storage.cellOf(holder);
    address =
        program.intern({Op::Load, program[cell].type, address, {}, cell.index});
    return arriveAt(type->getPointeeType());
  }

  bool arriveAt(QualType type) {
    record = type->getAsRecordDecl();
    return record != nullptr;
  }

  const ASTContext &context;
  Program &program;
  Storage &storage;
  BindingExprs build{program};
  ExprId address;
  const RecordDecl *record = nullptr;
};

} // namespace

std::optional<SpelledObject> objectSpelled(ArrayRef<std::string> words,
                                           const FunctionDecl &function,
                                           const Signature &signature,
                                           Program &program, Storage &storage) {
  if (!words.empty() && words.front() == "&")
    words = words.drop_front();
  PathFollower path(function.getASTContext(), program, storage);
  if (words.size() % 2 == 0 || function.isDependentContext() ||
      !path.beginAt(words.front(), function, signature))
    return std::nullopt;
  for (words = words.drop_front(); !words.empty(); words = words.drop_front(2))
    if ((words[0] != "." && words[0] != "->") || !path.goTo(words[1]))
      return std::nullopt;
  return path.object();
}

} // namespace pathverify::binding
