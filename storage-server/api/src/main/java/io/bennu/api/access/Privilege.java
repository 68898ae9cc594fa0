package io.bennu.api.access;

import java.util.List;

/**
 * What a grant allows. One on a schema holds for all that is in it, one on a table for its
 * families.
 */
public enum Privilege {
  /** Reading rows, in the past too. */
  SELECT,
  /** Adding rows and setting cells: UPSERT, INSERT and UPDATE, which a store cannot tell apart. */
  UPSERT,
  /** Deleting rows; on a family, its cells through the cell API. */
  DELETE,
  /** Of a schema only: making objects in it. Their maker gets every privilege on them. */
  CREATE,
  /** Changing, indexing, maintaining and dropping an object. */
  ALTER,
  /** Drawing a sequence's values. */
  USAGE;

  /** Those that reach a table's rows. */
  public static final List<Privilege> ON_ROWS = List.of(SELECT, UPSERT, DELETE);
}
