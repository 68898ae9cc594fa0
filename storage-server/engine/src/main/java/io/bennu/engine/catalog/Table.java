package io.bennu.engine.catalog;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablets;
import java.time.Instant;

/**
 * One table, from its creation until its rows are purged. Both parts change under the commit lock.
 */
public final class Table {
  private final RowKeys rowKeys;
  private volatile Definition definition;
  private volatile Tablets tablets;

  Table(Definition definition, Tablets tablets) {
    this.rowKeys = new RowKeys(definition.current());
    this.definition = definition;
    this.tablets = tablets;
  }

  public long id() {
    return definition.current().id();
  }

  public TableName name() {
    return definition.current().name();
  }

  public RowKeys rowKeys() {
    return rowKeys;
  }

  public Definition definition() {
    return definition;
  }

  void setDefinition(Definition next) {
    definition = next;
  }

  public Tablets tablets() {
    return tablets;
  }

  public void setTablets(Tablets next) {
    tablets = next;
  }

  /**
   * The tablets, for a read with this bound; refused if versions that it would see were dropped.
   */
  public Tablets tabletsToRead(long before) {
    Tablets now = tablets;
    if (before <= now.horizon()) {
      throw tooOld(now.horizon());
    }
    return now;
  }

  public BennuException tooOld(long horizon) {
    return SqlError.SNAPSHOT_TOO_OLD.with(
        "Table %s no longer has the versions of that time. The oldest CurrentSCN that it can serve is %d (%s UTC). To keep more, create tables with a longer HISTORY or more VERSIONS."
            .formatted(
                name(), horizon + 1, TemporalText.format(Instant.ofEpochMilli(horizon + 1))));
  }

  public BennuException stale() {
    return SqlError.STALE_SCHEMA.with("Table " + name()
        + " was altered or dropped after the statement was planned. Run it again.");
  }
}
