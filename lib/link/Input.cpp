#include "link/Input.h"

#include "link/LinkerScript.h"
#include "store/Format.h"
#include "store/Section.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm::object;
using llvm::StringRef;

namespace pathverify {
namespace {

/// Whether the compiler or its run-time library has made the function.
bool isOfToolchain(StringRef symbol) {
  return symbol.starts_with("_") &&
         (!symbol.starts_with("_Z") || symbol.starts_with("_ZT") ||
          symbol.starts_with("_ZGI"));
}

/// Start-up files have no such extension, or their names begin with `crt`.
bool isUsersSource(StringRef name) {
  return !name.starts_with("crt") &&
         llvm::is_contained<StringRef>(
             {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
             llvm::sys::path::extension(name));
}

/// Tells what in a file of machine code has no model.
class UnseenFinder {
public:
  explicit UnseenFinder(Input &input) : input(input) {
    for (const FileModel &model : input.models) {
      sources.insert(llvm::sys::path::stem(model.source));
      for (const StoredFunction &function : model.functions)
        if (function.definedness == Definedness::Strong)
          modelled.insert(nameOf(function.symbol));
    }
  }

  void noteSource(StringRef name) {
    if (isUsersSource(name) && !sources.contains(llvm::sys::path::stem(name)))
      unseenSources.push_back(name.str());
  }
  void noteStrongFunction(StringRef symbol) {
    if (isOfToolchain(symbol) || modelled.contains(nameOf(symbol)))
      return;
    input.unseenFunctions.insert(symbol);
    unseenNames.push_back(nameOf(symbol));
  }
  void finish() {
    input.unseenParts = unseenSources.empty() ? unseenNames : unseenSources;
  }

private:
  /// The forms of a constructor or a destructor have one name.
  static std::string nameOf(StringRef symbol) { return llvm::demangle(symbol); }

  Input &input;
  llvm::StringSet<> sources, modelled;
  std::vector<std::string> unseenSources, unseenNames;
};

llvm::Error readSymbols(const ELFObjectFileBase &file, Input &input) {
  UnseenFinder unseen(input);
  const auto read = [&](const ELFSymbolRef &symbol, bool isDynamic) {
    StringRef name;
    uint32_t flags = 0;
    if (llvm::Error error = llvm::joinErrors(symbol.getName().moveInto(name),
                                             symbol.getFlags().moveInto(flags)))
      return error;
    const bool isStrong = symbol.getBinding() == llvm::ELF::STB_GLOBAL &&
                          (flags & SymbolRef::SF_Common) == 0;
    if ((flags & SymbolRef::SF_Undefined) != 0) {
      if (isStrong)
        input.needed.push_back(name.str());
    } else if (symbol.getELFType() == llvm::ELF::STT_FILE) {
      unseen.noteSource(name);
    } else {
      if (isDynamic)
        input.exported.insert(name);
      else if (input.kept)
        input.kept->insert(name);
      if (symbol.getBinding() != llvm::ELF::STB_LOCAL)
        input.defined[name] = isStrong;
      if (isStrong && symbol.getELFType() == llvm::ELF::STT_FUNC)
        unseen.noteStrongFunction(name);
    }
    return llvm::Error(llvm::Error::success());
  };
  input.isStripped = file.symbols().empty();
  if (input.isLinked() && !input.isStripped)
    input.kept.emplace();
  for (const bool isDynamic : {false, true})
    for (const ELFSymbolRef &symbol :
         isDynamic ? file.getDynamicSymbolIterators() : file.symbols())
      if (llvm::Error error = read(symbol, isDynamic))
        return error;
  unseen.finish();
  return llvm::Error::success();
}

llvm::Error addModels(StringRef bytes, Input &input) {
  llvm::Expected<std::vector<FileModel>> models = readModels(bytes);
  if (!models)
    return models.takeError();
  llvm::move(*models, std::back_inserter(input.models));
  return llvm::Error::success();
}

llvm::Error readElf(llvm::MemoryBufferRef buffer, Input &input) {
  auto opened = ObjectFile::createELFObjectFile(buffer);
  if (!opened)
    return opened.takeError();
  const auto &file = llvm::cast<ELFObjectFileBase>(**opened);
  for (const SectionRef &section : file.sections()) {
    llvm::Expected<StringRef> name = section.getName();
    if (!name)
      return name.takeError();
    if (*name != SectionName)
      continue;
    llvm::Expected<StringRef> bytes = section.getContents();
    if (llvm::Error error =
            bytes ? addModels(*bytes, input) : bytes.takeError())
      return error;
  }
  if (!file.isRelocatableObject())
    input.kind = input.hasMain() ? Input::Executable : Input::SharedLibrary;
  return readSymbols(file, input);
}

void readSymbols(const llvm::Module &module, Input &input) {
  UnseenFinder unseen(input);
  for (const llvm::GlobalValue &value : module.global_values()) {
    if (value.isDeclarationForLinker()) {
      if (!value.hasExternalWeakLinkage())
        input.needed.push_back(value.getName().str());
    } else if (!value.hasLocalLinkage() && !value.hasAppendingLinkage()) {
      input.defined[value.getName()] = value.hasExternalLinkage();
      if (value.hasExternalLinkage() && llvm::isa<llvm::Function>(value))
        unseen.noteStrongFunction(value.getName());
    }
  }
  unseen.finish();
}

llvm::Error readBitcode(llvm::MemoryBufferRef buffer, Input &input) {
  auto modules = llvm::getBitcodeModuleList(buffer);
  if (!modules)
    return modules.takeError();
  for (llvm::BitcodeModule &each : *modules) {
    llvm::LLVMContext context;
    auto module = each.getLazyModule(context, /*ShouldLazyLoadMetadata=*/true,
                                     /*IsImporting=*/false);
    if (!module)
      return module.takeError();
    if (const auto bytes = sectionIn((*module)->getModuleInlineAsm()))
      if (llvm::Error error = addModels(*bytes, input))
        return error;
    readSymbols(**module, input);
  }
  return llvm::Error::success();
}

void addSymbolsOfModels(Input &input) {
  const auto add = [&](const std::string &symbol, Definedness definedness) {
    if (symbol.empty())
      return;
    if (definedness == Definedness::Undefined)
      input.needed.push_back(symbol);
    else
      input.defined[symbol] |= definedness == Definedness::Strong;
  };
  for (const FileModel &model : input.models) {
    for (const StoredFunction &function : model.functions)
      add(function.symbol, function.definedness);
    for (const StoredCell &stored : model.cells)
      if (stored.cell.kind == Cell::Global)
        add(stored.symbol, stored.definedness);
  }
}

llvm::Error readContents(llvm::MemoryBufferRef buffer, Input &input) {
  const StringRef bytes = buffer.getBuffer();
  if (bytes.starts_with(llvm::ELF::ElfMagic))
    return readElf(buffer, input);
  if (llvm::identify_magic(bytes) == llvm::file_magic::bitcode)
    return readBitcode(buffer, input);
  if (looksLikeModel(bytes)) {
    llvm::Error error = addModels(bytes, input);
    addSymbolsOfModels(input);
    return error;
  }
  return llvm::createStringError("it is no ELF or bitcode object, archive, "
                                 "library, executable or linker script");
}

llvm::Error cannotRead(StringRef name, llvm::Error why) {
  return llvm::createStringError("cannot read '" + name +
                                 "': " + llvm::toString(std::move(why)));
}

llvm::Error addInput(llvm::MemoryBufferRef buffer, Input::Kind kind,
                     const std::string &name, std::vector<Input> &inputs) {
  inputs.push_back({.kind = kind, .name = name});
  if (llvm::Error error = readContents(buffer, inputs.back()))
    return cannotRead(name, std::move(error));
  return llvm::Error::success();
}

llvm::Error addMember(const llvm::object::Archive::Child &child, StringRef path,
                      std::vector<Input> &inputs) {
  llvm::Expected<llvm::MemoryBufferRef> member = child.getMemoryBufferRef();
  if (!member)
    return cannotRead(path, member.takeError());
  // LLVM takes the size of a member on trust.
  const llvm::object::Archive &archive = *child.getParent();
  if (!archive.isThin() && member->getBufferEnd() > archive.getData().end())
    return cannotRead(path, llvm::createStringError("it is truncated"));
  // Linkers too pass over notes, such as that of `ar --record-libdeps`.
  const StringRef bytes = member->getBuffer();
  if (llvm::identify_magic(bytes) == llvm::file_magic::unknown &&
      !bytes.starts_with(llvm::ELF::ElfMagic) && !looksLikeModel(bytes))
    return llvm::Error::success();
  return addInput(*member, Input::Member,
                  (path + "(" + member->getBufferIdentifier() + ")").str(),
                  inputs);
}

llvm::Error addMembers(llvm::MemoryBufferRef buffer, StringRef path,
                       std::vector<Input> &inputs) {
  // LLVM's words for a damaged archive may quote what lies beyond its end.
  const auto damaged = [&] {
    return cannotRead(path,
                      llvm::createStringError("it is truncated or corrupt"));
  };
  const auto archive =
      llvm::expectedToOptional(llvm::object::Archive::create(buffer));
  if (!archive)
    return damaged();
  llvm::Error broken = llvm::Error::success();
  llvm::Error errors = llvm::Error::success();
  for (const llvm::object::Archive::Child &child : (*archive)->children(broken))
    errors =
        llvm::joinErrors(std::move(errors), addMember(child, path, inputs));
  if (llvm::errorToBool(std::move(broken)) && !errors)
    return damaged();
  // A cut between two members leaves only the index to tell of the lost ones.
  for (const llvm::object::Archive::Symbol &symbol : (*archive)->symbols())
    if (!errors && !llvm::expectedToOptional(symbol.getMember()))
      return damaged();
  return errors;
}

class InputReader {
public:
  llvm::Error addAll(llvm::ArrayRef<std::string> paths) {
    llvm::Error errors = llvm::Error::success();
    for (const std::string &path : paths)
      errors = llvm::joinErrors(std::move(errors), add(path));
    return errors;
  }

  std::vector<Input> inputs;

private:
  llvm::Error add(const std::string &path) {
    namespace fs = llvm::sys::fs;
    // A pipe or a device might never end.
    if (fs::exists(path) && !fs::is_regular_file(path))
      return cannotRead(path, llvm::createStringError("not a regular file"));
    if (fs::UniqueID id; !fs::getUniqueID(path, id) && !seen.insert(id).second)
      return llvm::Error::success();
    const auto file = llvm::MemoryBuffer::getFile(
        path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file)
      return cannotRead(path, llvm::errorCodeToError(file.getError()));
    const StringRef bytes = (*file)->getBuffer();
    if (llvm::identify_magic(bytes) == llvm::file_magic::archive)
      return addMembers(**file, path, inputs);
    const std::optional<LinkerScript> script = readLinkerScript(bytes, path);
    if (!script)
      return addInput(**file, Input::Object, path, inputs);
    for (const std::string &name : script->notFound)
      inputs.push_back({.kind = Input::SharedLibrary, .name = name});
    return addAll(script->files);
  }

  std::set<llvm::sys::fs::UniqueID> seen;
};

} // namespace

bool Input::hasMain() const {
  return defined.contains("main") ||
         llvm::any_of(models, [](const FileModel &model) {
           return llvm::any_of(model.functions, [](const StoredFunction &each) {
             return each.isMain && each.function.hasBody;
           });
         });
}

Input inputOf(Input::Kind kind, std::string name,
              std::vector<FileModel> models) {
  Input input{kind, std::move(name), std::move(models)};
  addSymbolsOfModels(input);
  return input;
}

llvm::Expected<std::vector<Input>>
readInputs(llvm::ArrayRef<std::string> paths) {
  InputReader reader;
  if (llvm::Error error = reader.addAll(paths))
    return error;
  return std::move(reader.inputs);
}

StringRef adviceOnEmbedding(const Input &input) {
  return input.isStripped
             ? "llvm-strip removes the model unless it is given "
               "--keep-section=.pathverify, so name the file as it was before "
               "stripping, compiled with -fplugin-arg-pathverify-embed"
             : "compile with -fplugin-arg-pathverify-embed, and a module in "
               "the step that makes its object file";
}

} // namespace pathverify
