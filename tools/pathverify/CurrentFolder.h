#pragma once

#include <string>

namespace pathverify {

/// The absolute path of the folder in which the tool was started.
const std::string &currentFolder();

} // namespace pathverify
