// Interrupts and closed pipes: each ends in a report and an exit code, and no partial file.
#pragma once

#include "shell/report.hpp"

namespace pivotry::cli {

/// From here on a failed write is an error instead of a signal, and an interrupt prints
/// `last_words` and exits at once, even from a blocked read.
void handle_signals(Printout last_words);

/// From here on an interrupt is only noted, for work that must be unwound in order: a job, which
/// polls interrupted(), and the writing of its answer. A second interrupt, unless it is SIGHUP,
/// still ends the process.
void defer_interrupts();
void stop_deferring_interrupts();

/// From here on, interrupts within a second of a deferred one count as that one. `timeout` sends
/// its signal twice, to the process and to its group, and the second would cut a checkpoint short.
void ignore_echoes_of_interrupts();

[[nodiscard]] bool interrupted();

}  // namespace pivotry::cli
