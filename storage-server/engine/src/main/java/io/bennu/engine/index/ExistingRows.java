package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;

/**
 * The slow part of DDL that adds an index or a constraint. Call it with no lock: writers wait only
 * for moments, and its memory does not grow with the table.
 */
public interface ExistingRows {
  Reading begin(Scratch scratch);

  /** What one statement reads, all of one table. If it fails, its indexes must be dropped. */
  interface Reading extends AutoCloseable {
    /** Gives an index whose storage is new an entry for every row, durably. */
    void fill(Table table, Index index);

    /** Refuses unless every row keeps the rules. */
    void validate(RuleCheck rules);

    /** Ends the statement at a time when all that holds. */
    void end(Ending ending);

    @Override
    void close();
  }

  /** Changes the catalog. It may be asked again if it throws what the check threw. */
  interface Ending {
    /** The check is to be run when no more commits can come before the change. */
    void commit(Runnable check);
  }
}
