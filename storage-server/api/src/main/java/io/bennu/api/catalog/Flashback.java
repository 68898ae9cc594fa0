package io.bennu.api.catalog;

import io.bennu.api.plan.Moment;
import org.jspecify.annotations.Nullable;

/** The statements that undo what was done to a table. */
public sealed interface Flashback extends Ddl {
  /**
   * Makes the table's rows, or a tenant's own, what they were at a time, in one new commit. A
   * ROW_TIMESTAMP table, whose timestamps do not tell when it was written, goes by commit time.
   *
   * @param time the versions dated up to it count. A store takes only a constant.
   */
  record ToTime(TableName table, Moment time) implements Flashback {}

  /**
   * Undoes the last DROP or TRUNCATE of a table of this name.
   *
   * @param newName null to keep the name
   */
  record ToBeforeDrop(TableName table, @Nullable TableName newName) implements Flashback {}
}
