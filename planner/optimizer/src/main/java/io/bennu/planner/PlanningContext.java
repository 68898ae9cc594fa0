package io.bennu.planner;

import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import java.util.Optional;

/** What planning needs to know of a session. It is used only while a statement is planned. */
public interface PlanningContext {
  /** The schema of unqualified table names; empty for none. */
  String defaultSchema();

  /** Whether {@code ''} is NULL and a backslash in a literal starts an escape. */
  boolean phoenixMode();

  /** The table as the session's reads see it, which under CurrentSCN is as of that time. */
  Optional<TableSchema> tableToRead(TableName name);

  /** The table as it is today. */
  Optional<TableSchema> tableToWrite(TableName name);

  long estimateRows(TableSchema table);
}
