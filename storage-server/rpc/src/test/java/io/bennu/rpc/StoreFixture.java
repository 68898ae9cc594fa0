package io.bennu.rpc;

import static io.bennu.api.type.DataType.BIGINT;
import static io.bennu.api.type.DataType.BOOLEAN;
import static io.bennu.api.type.DataType.VARCHAR;
import static io.bennu.rpc.Fixtures.row;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two sessions with a new database, which has the table T (K BIGINT key, A.N BIGINT, B.S VARCHAR).
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class StoreFixture {
  static final TableName T = new TableName("", "T");
  static final Expr KEY = new Expr.Field(0, BIGINT);

  /** Starts sessions with one database. */
  public interface Sessions {
    Store connect(String tenant);

    default Store connect() {
      return connect(CatalogObject.GLOBAL);
    }
  }

  @TempDir
  Path folder;

  final List<AutoCloseable> toClose = new ArrayList<>();
  Sessions sessions;
  Store store;
  Store other;
  TableSchema table;

  /** Makes a new database, and adds what must be closed to {@link #toClose}. */
  protected abstract Sessions create(Path emptyFolder);

  /** Whether a server refuses a malformed plan before the store sees it. */
  boolean checksPlans() {
    return false;
  }

  protected <C extends AutoCloseable> C closeLater(C resource) {
    toClose.add(0, resource);
    return resource;
  }

  @BeforeEach
  void createTable() {
    sessions = create(folder.resolve("first"));
    store = closeLater(sessions.connect());
    other = closeLater(sessions.connect());
    table = define(creation(T, TableOptions.DEFAULT));
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : toClose) {
      resource.close();
    }
  }

  static Ddl.ColumnDefinition column(String family, String name, DataType type) {
    return new Ddl.ColumnDefinition(new Ddl.ColumnName(family, name), type, family.isEmpty(), null);
  }

  static Ddl creation(TableName name, TableOptions options) {
    return new Ddl.CreateTable(
        name,
        false,
        List.of(column("", "K", BIGINT), column("A", "N", BIGINT), column("B", "S", VARCHAR)),
        List.of(new Ddl.KeyDefinition("K", false)),
        options,
        List.of());
  }

  /** Returns the table as it then is, or null if it is gone. */
  TableSchema define(Ddl ddl) {
    store.define(ddl, Commit.CLOCK);
    return store.table(ddl.table(), ReadView.UNBOUNDED).orElse(null);
  }

  /** Writes as many of the table's first columns as the rows have values. */
  static Write write(
      TableSchema target, Write.Kind kind, Snapshot readAt, List<List<Object>> rows) {
    List<Column> columns = target.columns().subList(0, rows.get(0).size());
    return new Write(
        target.id(),
        Write.ANY_VERSION,
        kind,
        columns.stream().map(Column::id).toList(),
        Fixtures.batch(columns.stream().map(Column::type).toList(), rows),
        readAt);
  }

  Write upsert(Object... values) {
    return write(table, Write.Kind.UPSERT, null, List.of(row(values)));
  }

  Write insert(Object... values) {
    return write(table, Write.Kind.INSERT, null, List.of(row(values)));
  }

  Write delete(long key) {
    return write(table, Write.Kind.DELETE, null, List.of(row(key)));
  }

  List<List<Object>> load(int count) {
    List<List<Object>> rows = LongStream.range(0, count)
        .mapToObj(key -> row(key, key % 7 == 0 ? null : key * key, "group " + key % 5))
        .toList();
    Fixtures.commit(store, write(table, Write.Kind.UPSERT, null, rows));
    return rows;
  }

  static Plan scan(TableSchema target) {
    return new Plan.Scan(target, target.columns(), null, Plan.Direction.FORWARD);
  }

  static Expr test(Operator operator, Expr... operands) {
    return new Expr.Call(operator, List.of(operands), BOOLEAN);
  }

  List<List<Object>> read(ReadView view) {
    return Fixtures.run(store, scan(table), view);
  }

  List<List<Object>> read() {
    return read(ReadView.LATEST);
  }

  static ReadView at(Snapshot snapshot) {
    return new ReadView(snapshot, ReadView.UNBOUNDED);
  }
}
