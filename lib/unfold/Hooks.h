// What the transfer function asks of threads.
#pragma once

#include "transfer/ThreadHooks.h"
#include "unfold/Thread.h"

namespace pathverify::threads {

std::unique_ptr<ThreadHooks> makeHooks(Surroundings &around);

} // namespace pathverify::threads
