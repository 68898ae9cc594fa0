package io.bennu.cluster.oracle;

import io.bennu.engine.block.Stamp;

/** What the oracle says to a {@link Proposal}. The front has caught up when it hears it. */
public sealed interface Verdict {
  record Committed(Stamp stamp) implements Verdict {}

  /**
   * It is aborted, and the same writes may succeed in a new transaction that reads afresh. An
   * oracle that cannot tell, or no longer knows the transaction, says this too.
   */
  record Overtaken() implements Verdict {}

  /** The entries have changed since its catalog version. */
  record StaleCatalog() implements Verdict {}

  /**
   * Another session has locked a table, or DDL is being stamped. Its own lock is released, unless
   * it {@link Proposal#needsLock}.
   */
  record TableLocked() implements Verdict {}

  /** It is aborted, as one of its {@link Proposal#unlocked} rows was, or may have been, locked. */
  record RowLocked(long tableId) implements Verdict {}
}
