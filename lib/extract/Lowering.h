// From the AST of one function to its graph, the way a compiler makes code: an
// lvalue becomes an address, a scalar an expression, and an aggregate is built
// at the address where it is wanted. Each section below has its own file.
#pragma once

#include "bind/ImpliedEvents.h"
#include "extract/Callees.h"
#include "extract/GraphBuilder.h"
#include "extract/Intrinsics.h"
#include "extract/Uses.h"
#include "clang/AST/StmtCXX.h"

namespace pathverify {

/// What an lvalue designates.
struct Place {
  /// For a bit-field, that of its structure.
  ExprId address;
  clang::QualType type;
  /// Of a scalar, or of the scalars of an array.
  CellId cell;
  /// Set for a bit-field, and for a scalar member of a union.
  const clang::FieldDecl *field = nullptr;
  bool inUnion = false;
};

using ScopeId = Id<struct ScopeTag>;

/// One thing to do on the way out. Scopes form a tree that only grows, so a
/// jump can be completed long after the place it starts from.
struct Scope {
  enum Kind : uint8_t { EndsVariable, Destroys, Try, ThreadCleanup };
  Kind kind = EndsVariable;
  CellId variable;
  /// A destructor, a `cleanup` function or an `operator delete`, and what it is
  /// called on.
  FunctionId function;
  Place object;
  /// If set, `object` is the first of so many elements.
  ExprId count;
  Span span;
  /// A temporary that says whether the object was made, if that is in doubt.
  CellId wasMade;
  /// The object is part of one that is still under construction.
  bool onlyOnThrow = false;
  /// As `Call::isForRoots`.
  bool isForRoots = false;
  /// The variable that is built in the place of the function's result.
  const clang::VarDecl *resultVariable = nullptr;
  const clang::CXXTryStmt *attempt = nullptr;

  ScopeId parent;
  unsigned depth = 0;
  bool inTry = false, inUserTry = false;
  /// The end of a thread has something to do here, although C throws nothing.
  bool hasThreadCleanup = false;
  /// Where an exception thrown in this scope goes on, once that is needed.
  NodeId unwinding;
};

class Lowering {
public:
  Lowering(Unit &unit, FunctionId function);
  Body run();

private:
  using Action = llvm::function_ref<void()>;
  struct Target {
    NodeId node;
    ScopeId scope;
  };
  struct Goto {
    Target from;
    const clang::LabelDecl *label = nullptr;
  };
  struct Update {
    Place place;
    ExprId value;
  };
  struct Operand {
    Held held;
    Argument argument;
  };
  /// A call whose arguments are being evaluated.
  struct PendingCall {
    Call call;
    llvm::SmallVector<Operand, 4> operands;
    ScalarType resultType;
    bool isVirtual = false;
    bool mayThrow = false;
    bool neverReturns = false;
    Span span;
  };
  struct AtomicAccess {
    Place target;
    ExprId order;
    Span span;
  };
  struct JumpPoint {
    CellId armed, result;
    /// None if the buffer is no variable of its own, and so may have other
    /// names.
    ExprId variable;
    CellId buffer;
    NodeId continuation;
    Span span;
  };
  /// Where a `throw` in a `try` block makes the exception for a handler of it.
  struct Landing {
    Place object;
    /// The address of the exception, which is unknown if a call has thrown it.
    CellId address;
  };
  struct FullExpression {
    /// Runs before any of its branches.
    NodeId start;
    unsigned openBranches = 0;
  };

  // Lowering.cpp: the function's frame, and what every construct goes through.
  void declareParameters();
  const clang::RecordDecl *endedRecord();
  void addEndedFields(const clang::RecordDecl &record);
  CellId hiddenParameter(std::string name, clang::QualType type = {});
  void bindCaptures(const clang::CXXRecordDecl &closure);
  void forwardCall(PendingCall pending, ExprId receiver);
  void lowerBody();
  void exitFunction(Span span, const clang::VarDecl *returned = nullptr);
  ExprId guarded(const clang::Stmt &statement,
                 llvm::function_ref<ExprId()> lower);
  bool isWatched(const clang::Stmt &statement);
  void unmodelled(const clang::Stmt &statement, std::string what = {});

  // LowerVariadic.cpp
  void declareVariadic();
  void restartArguments(const clang::CallExpr &call);
  ExprId takeArgument(const clang::VAArgExpr &expr);

  // LowerEvents.cpp
  const SourceEvent *eventAt(const clang::Stmt &statement);
  ExprId lowerEvent(const clang::Stmt &expansion, const SourceEvent &event,
                    llvm::function_ref<ExprId()> lower);
  Argument eventArgument(const clang::Stmt &expansion,
                         const clang::Expr *argument);

  // LowerImplied.cpp: accesses, demands on locks, and the ends of a root.
  void imply(FunctionId event, std::vector<Argument> arguments, Span span);
  Argument lockOf(const binding::LockCheck &check, const Call &call);
  void checkLocks(const binding::LockChecks &checks, const Call &call,
                  Span span);
  bool isUnchecked() const;
  void noteAccess(const clang::Expr &name, const clang::ValueDecl &named,
                  const clang::Expr *base, ExprId record);
  void noteWrite(const clang::Expr &writer, const Place &target, ExprId value);
  /// Returns what is to follow the call.
  std::vector<Call> checkCall(const Call &call, Span span);
  void declareOrder(const clang::Expr &lock,
                    llvm::ArrayRef<const clang::Decl *> underWay = {});
  Call callOfItself();
  void beginBody();
  void endBody(Span span);

  // LowerStatements.cpp
  void statement(const clang::Stmt *statement);
  void plainStatement(const clang::Stmt &statement);
  void repeatAt(const clang::Stmt &place);
  const clang::Stmt *enterLabels(const clang::Stmt *statement);
  void block(const clang::CompoundStmt &block);
  void scopedStatement(const clang::Stmt *statement);
  ExprId statementExpression(const clang::StmtExpr &expr, const Place *into);
  void ifStatement(const clang::IfStmt &choice);
  void loop(const clang::Stmt &whole, const clang::DeclStmt *variable,
            const clang::Expr *test, const clang::Expr *step,
            const clang::Stmt *element, const clang::Stmt *body);
  void doLoop(const clang::DoStmt &loop);
  void switchStatement(const clang::SwitchStmt &choice);
  void chooseCase(const clang::SwitchStmt &choice, ExprId chosen, NodeId end);
  void testCases(llvm::ArrayRef<const clang::CaseStmt *> options, ExprId chosen,
                 clang::QualType type, const Arm &otherwise);
  void breakOut(const clang::Stmt &statement, const Target &target);

  // LowerGotos.cpp
  void jumpTo(const clang::LabelDecl &label);
  ExprId labelAddress(const clang::LabelDecl &label);
  void computedGoto(const clang::IndirectGotoStmt &jump);
  void completeGotos();
  void askAssembly(const clang::GCCAsmStmt &assembly,
                   llvm::ArrayRef<Place> outputs);
  void assembly(const clang::GCCAsmStmt &assembly);

  // LowerVariables.cpp
  void declare(const clang::Decl &decl);
  void declareLocal(const clang::VarDecl &variable);
  void declareStatic(const clang::VarDecl &variable);
  void evaluateBounds(clang::QualType type);
  void returnStatement(const clang::ReturnStmt &exit);

  // LowerScopes.cpp: temporaries and cleanups.
  void push(Scope scope);
  void pushDestructor(const Place &object, Span span, bool onlyOnThrow = false);
  void dropPartialCleanups(ScopeId outer);
  void runCleanup(ScopeId id, Span span);
  void leaveScopes(ScopeId outer, Span span = {});
  void jumpOut(const Target &target, Span span);
  ScopeId commonScope(ScopeId a, ScopeId b) const;
  void scoped(Action action);
  ExprId fullExpression(llvm::function_ref<ExprId()> lower);
  Place temporaryObject(clang::QualType type, const char *name);
  Place materialise(const clang::Expr &expr);
  Place extendedTemporary(const clang::MaterializeTemporaryExpr &expr);
  CellId madeFlag();

  // LowerExceptions.cpp
  NodeId unwinding();
  void throwExpression(const clang::CXXThrowExpr &expr);
  void raise(TypeId type, Span span);
  void mayThrowIn(const clang::Expr &expr);
  void leaveToLibrary(const Place &object, std::string keeper, Span span);
  void tryStatement(const clang::CXXTryStmt &attempt, Action body,
                    bool rethrows);
  void prepareLandings(const clang::CXXTryStmt &attempt);
  const Landing *landingOf(TypeId thrown);
  void handlers(const clang::CXXTryStmt &attempt, NodeId dispatch, NodeId end,
                bool rethrows);
  void declareCaught(const clang::VarDecl &caught);
  void handler(const clang::CXXCatchStmt &handler, bool rethrows);

  // LowerLongJumps.cpp
  void aimLongJump(const Call &call);
  ExprId setJump(PendingCall pending);
  Place jumpTarget();
  bool reachesLongJump(const Call &call);
  void landAt(const JumpPoint &point);
  void completeLongJumps();
  void pushThreadCleanup();
  bool mayUnwindThread(const Call &call);

  // LowerPhases.cpp: what runs before and after `main`.
  void runPhase(Extent phase, Span span);
  void mayExit(Span span);
  void lowerStartup();
  void lowerThreadStart();
  void initialiseGlobal(const clang::VarDecl &variable);
  void lowerShutdown();
  void enlistForExit(const clang::VarDecl &variable);
  void noteExitRank(size_t rank);
  void when(ExprId condition, Action action);
  void whenFlagIs(CellId flag, bool value, Action action);
  ExprId deferToExit(const clang::CallExpr &expr, PendingCall pending,
                     bool isUsed);

  // LowerCoroutines.cpp
  void coroutine(const clang::CoroutineBodyStmt &whole);
  void makeReturnObject(const clang::Expr &maker);
  void coroutineReturn(const clang::CoreturnStmt &exit);
  const clang::Expr &suspend(const clang::CoroutineSuspendExpr &expr);

  // LowerPlaces.cpp: lvalues.
  Place place(const clang::Expr &expr);
  Place plainPlace(const clang::Expr &expr);
  Place pointee(ExprId address, clang::QualType type);
  Place variablePlace(CellId variable, clang::QualType type);
  Place storageOf(const clang::VarDecl &variable);
  Place namedPlace(const clang::Expr &name, const clang::ValueDecl &decl);
  Place referent(const Place &storage);
  Place memberPlace(const clang::MemberExpr &member);
  Place fieldPlace(const Place &record, const clang::FieldDecl &field);
  Place subscriptPlace(const clang::ArraySubscriptExpr &subscript);
  Place elementPlace(const Place &array, ExprId index);
  Place unaryPlace(const clang::UnaryOperator &unary);
  Place binaryPlace(const clang::BinaryOperator &binary);
  Place castPlace(const clang::CastExpr &cast);
  ExprId sizeOf(clang::QualType type);
  ExprId step(ExprId address, clang::QualType element, ExprId count);

  // LowerClassCasts.cpp
  ExprId toBase(ExprId address, const clang::CXXRecordDecl &derived,
                const clang::CXXBaseSpecifier &base);
  ExprId virtualBase(ExprId address, const clang::CXXRecordDecl &base);
  void readMark(const clang::CastExpr &cast, ExprId address);
  ExprId convertClass(const clang::CastExpr &cast, ExprId address);
  ExprId downcastSucceeds(const clang::CastExpr &cast, ExprId address,
                          ExprId otherwise);
  ExprId dynamicCast(const clang::CastExpr &cast, ExprId address);

  // LowerAccesses.cpp
  ExprId load(const Place &place);
  ExprId loadAsWritten(const Place &place, Span span);
  ExprId unstableLoad(const Place &place);
  ExprId extendBits(ExprId bits, const Place &field);
  ExprId loadBits(const Place &place);
  void store(const Place &place, ExprId value, Span span);
  void storeBits(const Place &place, ExprId value, Span span);

  // LowerScalars.cpp: rvalues.
  /// None for `void`; the address for an lvalue.
  ExprId value(const clang::Expr &expr);
  ExprId plainValue(const clang::Expr &expr);
  ExprId folded(const clang::Expr &expr);
  ExprId read(const clang::Expr &lvalue);
  void discard(const clang::Expr &expr);

  // LowerConditions.cpp
  void condition(const clang::Expr &expr, NodeId ifTrue, NodeId ifFalse);
  void choose(const clang::AbstractConditionalOperator &choice,
              llvm::function_ref<void(const clang::Expr &)> lowerArm);
  ExprId chosenValue(const clang::AbstractConditionalOperator &choice,
                     ScalarType type,
                     llvm::function_ref<ExprId(const clang::Expr &)> lowerArm);
  ExprId select(ExprId test, ExprId ifTrue, ExprId ifFalse);
  ExprId logicalValue(const clang::BinaryOperator &logical);

  // LowerOperators.cpp
  ExprId addressValue(const clang::Expr &lvalue);
  ExprId castValue(const clang::CastExpr &cast);
  ExprId convert(ExprId value, clang::QualType from, clang::QualType to);
  ExprId unaryValue(const clang::UnaryOperator &unary);
  ExprId binaryValue(const clang::BinaryOperator &binary);
  ExprId compare(clang::BinaryOperatorKind kind, ExprId left, ExprId right,
                 clang::QualType type);
  ExprId arithmetic(clang::BinaryOperatorKind kind, ExprId left,
                    clang::QualType leftType, ExprId right,
                    clang::QualType rightType);
  Update update(const clang::Expr &expr, bool isUsed);
  Update increment(const clang::UnaryOperator &unary, bool isUsed);

  // LowerObjects.cpp: initialising and copying aggregates.
  void initialise(const Place &object, const clang::Expr &init);
  void build(const Place &object, const clang::Expr &init);
  bool buildOrdering(const Place &object, const clang::BinaryOperator &binary);
  void buildSpecial(const Place &object, const clang::Expr &init);
  void buildFromCast(const Place &object, const clang::CastExpr &cast);
  void buildFromList(const Place &object, const clang::Expr &list,
                     llvm::ArrayRef<const clang::Expr *> inits,
                     const clang::Expr *filler, const clang::FieldDecl *member);
  void buildRecord(const Place &object, Span span,
                   llvm::ArrayRef<const clang::Expr *> inits);
  void buildArray(const Place &array, llvm::ArrayRef<const clang::Expr *> inits,
                  const clang::Expr *filler, ExprId count);
  void buildFromString(const Place &array, const clang::StringLiteral &text);
  void buildByLoop(const Place &array, const clang::ArrayInitLoopExpr &loop);
  void buildInitializerList(const Place &object,
                            const clang::CXXStdInitializerListExpr &list);
  void copy(const Place &to, const Place &from, Span span);
  void copyLeaves(const Place &to, const Place &from, Span span);
  void zero(const Place &object, Span span);
  void forget(const Place &object, Span span);
  void repeat(ExprId count, llvm::function_ref<void(ExprId)> action);
  /// Should the code in this scope throw, so many elements are destroyed.
  void pushElements(const Place &first, ExprId count);
  void forEachElement(const Place &object, bool backwards,
                      llvm::function_ref<void(const Place &)> action);
  void forEachElement(const Place &first, ExprId count, bool backwards,
                      llvm::function_ref<void(const Place &)> action);

  // LowerLifetimes.cpp: constructors, destructors, `new` and `delete`.
  void construct(const Place &object, const clang::CXXConstructExpr &made);
  void passUnknownRest(PendingCall &pending,
                       const clang::FunctionDecl &release);
  void destroy(const Place &object, FunctionId destructor, Span span,
               bool isForRoots = false);
  Place self();
  Place basePlace(const Place &object, const clang::CXXBaseSpecifier &base);
  void markDynamicType();
  void lendOverriders();
  void constructParts(const clang::CXXConstructorDecl &constructor);
  void constructPart(const clang::CXXCtorInitializer &initialiser);
  void scheduleParts(const clang::CXXDestructorDecl &destructor);
  ExprId allocate(const clang::CXXNewExpr &expr, ExprId count);
  ExprId newExpression(const clang::CXXNewExpr &expr);
  void buildNewArray(const Place &first, ExprId count, const clang::Expr *init);
  void deleteExpression(const clang::CXXDeleteExpr &expr);
  Place lengthOf(ExprId array);

  // LowerCalls.cpp
  ExprId call(const clang::CallExpr &expr, const Place *into, bool isUsed);
  std::optional<ExprId> trivialMember(const clang::CallExpr &expr,
                                      const Callee &callee);
  Held passOperands(PendingCall &pending, const clang::CallExpr &expr,
                    const Callee &callee);
  PendingCall beginCall(FunctionId callee, Span span);
  PendingCall beginCall(const Callee &callee, Span span);
  void passAddress(PendingCall &pending, const Place &object, Span span);
  void passReceiver(PendingCall &pending, const Callee &callee, ExprId address);
  void pass(PendingCall &pending, const clang::Expr &argument, bool isVariadic);
  void passAll(PendingCall &pending, clang::QualType functionType,
               llvm::ArrayRef<const clang::Expr *> arguments);
  void forwardParameters(PendingCall &pending);
  Argument describeArgument(const clang::Expr &argument);
  GuardEffects describeKnownEffects(Call &call);
  ExprId withOperands(ExprId pattern, const Call &call);
  ExprId finishCall(PendingCall pending, bool isUsed);

  // LowerBuiltins.cpp
  ExprId builtin(const clang::CallExpr &call, Intrinsic kind);
  ExprId memoryBuiltin(const clang::CallExpr &call);
  void loseContents(ExprId address, Span span);
  ExprId resize(PendingCall pending);
  ExprId pureBuiltin(const clang::CallExpr &call);
  Place pointedTo(const clang::Expr &pointer);
  llvm::SmallVector<ExprId, 4>
  values(llvm::ArrayRef<const clang::Expr *> operands);

  // LowerAtomics.cpp
  ExprId atomic(const clang::AtomicExpr &expr);
  ExprId syncBuiltin(const clang::CallExpr &call, llvm::StringRef name);
  ExprId atomicFlag(ExprId address, ExprId order, bool sets, Span span);
  ExprId atomicLoad(const Place &target, ExprId order, Span span);
  void atomicStore(const Place &target, ExprId value, ExprId replaces,
                   ExprId order, Span span);
  ExprId fetchAndModify(const AtomicAccess &access, llvm::StringRef name,
                        ExprId operand);
  ExprId compareAndSwap(const AtomicAccess &access, ExprId old, ExprId expected,
                        ExprId desired, ExprId isWeak, Action onFailure);

  // LowerInvocations.cpp
  void lowerInvocation();
  Place copyForThread(const clang::ParmVarDecl &parameter);
  void invoke(const Place &callable, llvm::ArrayRef<Place> arguments);
  ExprId convertForTask(const Place &source, clang::QualType wanted);
  ExprId adapt(const Place &given, clang::QualType wanted);
  Place unwrapFor(const Place &given, clang::QualType wanted);
  ExprId partOf(const Place &object, clang::QualType wanted);
  ExprId receiverIn(const Place &given, clang::QualType owner);

  Unit &unit;
  clang::ASTContext &context;
  Program &program;
  ExprBuilder &exprs;
  Layout &layout;
  FunctionId function;
  const clang::FunctionDecl &decl;
  Extent extent;
  GraphBuilder graph;
  Body body;
  Span closingBrace;
  unsigned nesting = 0;

  ExprId resultAddress, thisValue;
  /// What `this` means in a default member initialiser.
  ExprId objectUnderConstruction;
  /// The storage of parameters, locals and captures.
  llvm::DenseMap<const clang::ValueDecl *, Place> variables;
  std::vector<CellId> scalarLocals;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Place> sharedPlaces;
  llvm::DenseMap<const clang::OpaqueValueExpr *, ExprId> sharedValues;
  ExprId arrayIndex;
  /// What the next uses of `va_arg` give; empty if that is not followed.
  llvm::SmallVector<CellId, 4> nextArguments;

  /// The first is the function's own.
  std::vector<Scope> scopes{1};
  ScopeId scope{0};
  /// For temporaries that live as long as the variable being declared.
  std::vector<Scope> extended;
  FullExpression full;
  bool isUnwinding = false;
  /// A `try` in the current handler may have replaced its exception.
  bool triedInHandler = false;
  /// By the variables of the handlers.
  llvm::DenseMap<const clang::VarDecl *, Landing> landings;

  Target breakTarget, continueTarget;
  /// Where `co_return` leads.
  Target coroutineEnd;
  llvm::DenseMap<const clang::SwitchCase *, NodeId> cases;
  llvm::DenseMap<const clang::LabelDecl *, Target> labels;
  std::vector<Goto> gotos;
  std::vector<JumpPoint> jumpPoints;
  /// The addresses that bytes are copied from.
  llvm::DenseSet<ExprId> copied;
  /// The landing of a thread's cleanup that the current statement sets.
  NodeId pendingCleanup;

  /// The expansions being lowered, and the protocols they are events of.
  llvm::SmallVector<const clang::Stmt *, 2> openEvents;
  std::vector<ProtocolId> muted;
  /// For the copies of their arguments, how many were muted outside the macro.
  llvm::DenseMap<const clang::Stmt *, size_t> mutedOutside;
  /// The temporaries for those of their arguments that have side effects.
  llvm::DenseMap<const clang::Stmt *, CellId> watchedArguments;
  /// With `typeof`, several variables may share the bound of an array.
  llvm::SmallPtrSet<const clang::Stmt *, 2> evaluatedBounds;
  /// Made when a name with events is first met.
  std::optional<Uses> uses;
  /// The events that wait for the value that an assignment writes.
  llvm::DenseMap<const clang::Expr *, llvm::SmallVector<Call, 1>> pendingWrites;
};

inline Span spanOf(const clang::Stmt &statement) {
  return spanOf(statement.getSourceRange());
}

/// What `expr` stands for, if it only wraps another expression.
const clang::Expr *unwrapped(const clang::Expr &expr);

} // namespace pathverify
