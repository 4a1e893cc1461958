// Results as JSON, version 1.
#pragma once

#include "report/Baseline.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace pathverify {

constexpr int JsonVersion = 1;

/// Bytes that are not UTF-8 become U+FFFD. `heading` holds further fields.
void printJson(llvm::ArrayRef<Result> results, llvm::raw_ostream &out,
               const std::map<std::string, std::string> &heading = {});

/// The same, with the warnings, the summary and the failures.
void printJson(const Report &report, llvm::raw_ostream &out);

void printBaseline(const Baseline &baseline, llvm::raw_ostream &out);
/// The fields of one entry of a baseline.
void printKnownWarning(llvm::json::OStream &json, const KnownWarning &known);
/// The field `calls`, unless there are none.
void printCalls(llvm::json::OStream &json, llvm::ArrayRef<KnownCall> calls);

} // namespace pathverify
