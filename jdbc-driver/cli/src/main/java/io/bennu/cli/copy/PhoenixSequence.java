package io.bennu.cli.copy;

import io.bennu.api.catalog.TableName;

/** A sequence in Phoenix's catalog. */
record PhoenixSequence(PhoenixRow row) {
  TableName name() {
    return new TableName(row.text("SEQUENCE_SCHEMA"), row.text("SEQUENCE_NAME"));
  }

  @Override
  public String toString() {
    return "sequence " + PhoenixObject.label(name(), row.tenant());
  }

  boolean isInternal() {
    return row.number("START_WITH") == Short.MIN_VALUE
        && (name().name().endsWith("_ID_") || name().toString().contains("_SEQ_"));
  }

  /** Whether it has no value left. Its {@link #definition} has one, which must be drawn. */
  boolean isSpent() {
    return isPastEnd() && !row.is("CYCLE_FLAG");
  }

  private boolean isPastEnd() {
    return row.is("LIMIT_REACHED_FLAG")
        || row.number("CURRENT_VALUE") < min()
        || row.number("CURRENT_VALUE") > max();
  }

  private long min() {
    return row.has("MIN_VALUE") ? row.number("MIN_VALUE") : Long.MIN_VALUE;
  }

  private long max() {
    return row.has("MAX_VALUE") ? row.number("MAX_VALUE") : Long.MAX_VALUE;
  }

  /** It starts with the first value that no client of Phoenix has taken into its cache. */
  String definition() {
    boolean ascends = row.number("INCREMENT_BY") > 0;
    long start = !isPastEnd() ? row.number("CURRENT_VALUE") : ascends == isSpent() ? max() : min();
    return "CREATE SEQUENCE " + PhoenixDdl.sql(name()) + " START WITH " + start + " INCREMENT BY "
        + row.number("INCREMENT_BY") + " MINVALUE " + min() + " MAXVALUE " + max()
        + (row.is("CYCLE_FLAG") ? " CYCLE" : "") + " CACHE " + row.number("CACHE_SIZE");
  }
}
