#include "Embed.h"
#include "store/Section.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

namespace pathverify {

llvm::Error embed(llvm::StringRef model, clang::CompilerInstance &compiler) {
  clang::ASTContext &context = compiler.getASTContext();
  if (!context.getTargetInfo().getTriple().isOSBinFormatELF())
    return llvm::createStringError(
        "'embed' needs a target whose object files are ELF");
  const std::string assembly = assemblyFor(model);
  auto *text = clang::StringLiteral::Create(
      context, assembly, clang::StringLiteralKind::Ordinary, /*Pascal=*/false,
      context.getStringLiteralArrayType(context.CharTy, assembly.size()),
      clang::SourceLocation());
  compiler.getASTConsumer().HandleTopLevelDecl(
      clang::DeclGroupRef(clang::FileScopeAsmDecl::Create(
          context, context.getTranslationUnitDecl(), text, {}, {})));
  return llvm::Error::success();
}

} // namespace pathverify
