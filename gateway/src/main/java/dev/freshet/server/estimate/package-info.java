/// Projects an aggregate's final values, with 95% bounds, from the splits read so far.
///
/// The splits run in random order, so their deltas are a cluster sample. [Sample] does the
/// textbook's arithmetic on them, and [Allowance] widens its bounds by what the statistics of the
/// unread splits say that the sample may have missed.
@NullMarked
package dev.freshet.server.estimate;

import org.jspecify.annotations.NullMarked;
