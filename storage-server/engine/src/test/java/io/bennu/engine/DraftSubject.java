package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Random;

/**
 * A table without history that is made as by CREATE TABLE AS, and dropped, in turn. A state is how
 * many rows it has.
 */
final class DraftSubject extends Subject<Integer> {
  static final TableName NAME = new TableName("", "C");

  private static final int ABSENT = -1;
  private static final List<List<Object>> ROWS = List.of(List.of(1L), List.of(2L));

  DraftSubject() {
    super(ABSENT);
  }

  @Override
  void change(Store store, Random random) {
    if (state() == ABSENT) {
      attempt(ROWS.size(), true, () -> create(store));
    } else {
      attempt(ABSENT, true, () -> store.define(new Ddl.DropTable(NAME, false), Commit.CLOCK));
    }
  }

  private static void create(Store store) {
    try {
      Fixtures.upsert(store, begin(store), ROWS);
    } catch (BennuException e) {
      end(store, false);
      throw e;
    }
    end(store, true);
  }

  static TableSchema begin(Store store) {
    store.define(
        new Ddl.DraftTable(new Ddl.CreateTable(
            NAME,
            false,
            List.of(Fixtures.column("", "K", DataType.BIGINT, null)),
            List.of(new Ddl.KeyDefinition("K", false)),
            new TableOptions(0, "0", true, new Retention(0, 1, false)),
            List.of())),
        Commit.CLOCK);
    return store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  static void end(Store store, boolean keep) {
    store.define(new Ddl.EndDraft(NAME, keep), Commit.CLOCK);
  }

  @Override
  Integer read(Store store) {
    return store
        .table(NAME, ReadView.UNBOUNDED)
        .map(table -> Fixtures.readAll(store, table, ReadView.UNBOUNDED).size())
        .orElse(ABSENT);
  }
}
