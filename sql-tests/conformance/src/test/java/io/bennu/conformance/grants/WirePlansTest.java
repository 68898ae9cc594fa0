package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client that makes its own plans, writes and DDL, and knows every id, gains nothing by it. */
class WirePlansTest {
  private Entrance in;
  private Store ann;
  private TableSchema staff;
  private Column id;
  private Column salary;

  Door door() {
    return Door.WIRE;
  }

  @BeforeEach
  void open() throws SQLException {
    in = new Entrance(door());
    ann = in.wire;
    admin(
        "CREATE TABLE staff (id INTEGER PRIMARY KEY, card.site VARCHAR, pay.salary INTEGER)",
        "UPSERT INTO staff VALUES (1, 'Oslo', 7001), (2, 'Rome', 7002)",
        "CREATE INDEX by_salary ON staff (salary)",
        "CREATE VIEW oslo AS SELECT * FROM staff WHERE site = 'Oslo'",
        "ALTER VIEW oslo DROP COLUMN salary",
        "CREATE VIEW total AS SELECT SUM(salary) n FROM staff");
    staff = table("STAFF");
    id = staff.columns().get(0);
    salary = staff.columns().get(2);
  }

  @AfterEach
  void close() throws Exception {
    in.close();
  }

  private void admin(String... statements) throws SQLException {
    run(in.root, statements);
  }

  private static TableName name(String name) {
    return new TableName("", name);
  }

  private TableSchema table(String name) {
    return in.admins.table(name(name), ReadView.UNBOUNDED).orElseThrow();
  }

  private List<ObjectVersion> via(String view) {
    CatalogObject object = in.admins.object(CatalogObject.Kind.VIEW, name(view)).orElseThrow();
    return List.of(new ObjectVersion(object.id(), object.version()));
  }

  private List<Object> read(Plan plan) {
    return HandMade.values(ann, plan, ReadView.LATEST);
  }

  private void commit(Write write) {
    ann.commit(new Commit(List.of(write), Commit.CLOCK));
  }

  private static void failsWith(SqlError error, ThrowingCallable call) {
    BennuException failure = catchThrowableOfType(BennuException.class, call);
    assertThat(failure).isNotNull();
    assertThat(failure.error()).as(failure.getMessage()).isEqualTo(error);
    assertThat(failure.getMessage()).doesNotContain("SALARY", "700", "VAULT");
  }

  private static void refused(ThrowingCallable call) {
    failsWith(SqlError.NOT_PERMITTED, call);
  }

  @Test
  void aColumnIsJudgedByItsIdWhateverThePlanCallsIt() throws SQLException {
    admin("GRANT SELECT ON FAMILY staff.card TO ann");
    Column asCard = new Column(salary.id(), "CARD", "SITE", salary.type(), true, null);
    Column asKey = new Column(salary.id(), "", "ID", salary.type(), true, null);
    for (Column column : List.of(
        salary,
        asCard,
        asKey,
        PseudoColumns.writeTime(asCard),
        Column.dynamic(0, "PAY", "SALARY", salary.type()),
        Column.dynamic(0, "", "SALARY", salary.type()),
        ChangeColumns.Image.AFTER.of(asCard),
        Cells.VALUE)) {
      refused(() -> read(HandMade.scan(staff, column)));
    }
    Extent feed =
        new Extent.Changes(new Moment(new Expr.Literal(null, DataType.BIGINT), "UTC"), false);
    refused(
        () -> read(HandMade.scan(staff, ChangeColumns.Image.BEFORE.of(asCard)).withExtent(feed)));
    refused(() -> read(HandMade.scan(staff, asCard).withExtent(feed)));
    assertThat(read(HandMade.scan(Cells.of(staff), Cells.FAMILY))).containsOnly("CARD");
  }

  @Test
  void aKeyFilterCannotBeTurnedOnAnotherColumn() throws SQLException {
    TableSchema keyedBySalary =
        Cells.shaped(staff, List.of(new KeyPart(salary, false)), List.of(id));
    Expr probe = new Expr.Call(
        Operator.NOT_EQUAL,
        List.of(new Expr.Field(0, salary.type()), new Expr.Literal(7001L, salary.type())),
        DataType.BOOLEAN);
    Plan plan = HandMade.scan(keyedBySalary, id).withKeyFilter(probe);
    admin("GRANT SELECT ON FAMILY staff.card TO ann");
    assertThat(read(plan)).containsExactly(1L, 2L);
    admin("GRANT SELECT ON staff TO ann");
    failsWith(SqlError.STALE_SCHEMA, () -> read(plan));
    Column asText = new Column(salary.id(), "PAY", "SALARY", DataType.VARCHAR, true, null);
    failsWith(SqlError.STALE_SCHEMA, () -> read(HandMade.scan(staff, asText)));
  }

  @Test
  void idsTellNothing() throws SQLException {
    admin("CREATE TABLE vault (k INTEGER PRIMARY KEY)", "CREATE SEQUENCE vault_n");
    TableSchema vault = table("VAULT");
    Index index = in.admins.indexes(staff.id()).get(0);
    refused(() -> read(HandMade.scan(vault, vault.columns().get(0))));
    refused(() -> ann.lockTable(vault.id()));
    refused(() -> ann.nextValues(
        in.admins
            .object(CatalogObject.Kind.SEQUENCE, name("VAULT_N"))
            .orElseThrow()
            .id(),
        1));
    assertThat(ann.lastNamed(name("VAULT"), ReadView.UNBOUNDED)).isEmpty();
    assertThat(ann.statistics(staff.id())).isEqualTo(ann.statistics(vault.id()));
    assertThat(ann.estimateRows(staff.id())).isEqualTo(ann.estimateRows(Long.MAX_VALUE));

    admin("GRANT SELECT ON FAMILY staff.card TO ann");
    refused(() -> read(HandMade.scan(index.storage(), index.storage().columns().get(1))));
    assertThat(ann.indexes(staff.id())).isEmpty();
    assertThat(ann.statistics(index.id()).columns()).isEmpty();
    assertThat(in.admins.statistics(staff.id()).columns()).containsKey(salary.id());
    assertThat(ann.statistics(staff.id()).columns()).containsKey(1).doesNotContainKey(salary.id());
    Plan relyingOnVault =
        HandMade.scan(staff, id).withVia(List.of(new ObjectVersion(vault.id(), 99)));
    failsWith(SqlError.STALE_SCHEMA, () -> read(relyingOnVault));
  }

  @Test
  void theStoreAppliesAViewsFilterItself() throws SQLException {
    admin("GRANT SELECT, UPSERT, DELETE ON oslo TO ann");
    List<ObjectVersion> oslo = via("OSLO");
    assertThat(read(HandMade.scan(staff, id).withVia(oslo))).containsExactly(1L);
    refused(() -> read(HandMade.scan(staff, id)));
    refused(() -> read(HandMade.scan(staff, salary).withVia(oslo)));
    refused(() -> read(HandMade.scan(Cells.of(staff), Cells.TEXT).withVia(oslo)));
    refused(() -> commit(HandMade.write(staff, Write.Kind.DELETE, oslo, 2L)));
    refused(() -> commit(HandMade.write(staff, Write.Kind.UPSERT, oslo, 2L, "Oslo")));
    refused(() -> commit(HandMade.write(staff, Write.Kind.UPSERT, oslo, 1L, "Oslo", 0L)));
    for (Write.Kind kind : List.of(Write.Kind.UPSERT, Write.Kind.INSERT)) {
      refused(() -> ann.commit(new Commit(List.of(HandMade.write(staff, kind, oslo, 9L)), 5)));
    }
    failsWith(
        SqlError.OUTSIDE_VIEW,
        () -> commit(HandMade.write(staff, Write.Kind.UPSERT, oslo, 1L, "Rome")));
    commit(HandMade.write(staff, Write.Kind.UPSERT, oslo, 3L));
    assertThat(rows(in.root, "SELECT * FROM staff"))
        .containsExactly("1 | Oslo | 7001", "2 | Rome | 7002", "3 | Oslo | NULL");
  }

  @Test
  void aRowThatLeavesTheViewBeforeTheCommitIsNotWritten() throws SQLException {
    admin("GRANT SELECT, UPSERT ON oslo TO ann");
    try (Snapshot earlier = ann.snapshot()) {
      Plan shown = HandMade.scan(staff, id).withVia(via("OSLO"));
      assertThat(HandMade.values(ann, shown, new ReadView(earlier, ReadView.UNBOUNDED)))
          .hasSize(1);
      admin("UPDATE staff SET site = 'Bonn' WHERE id = 1");
      Write blind = HandMade.write(staff, Write.Kind.UPSERT, via("OSLO"), 1L, "Oslo");
      failsWith(
          SqlError.CONFLICT,
          () -> commit(new Write(
              staff.id(),
              staff.version(),
              blind.kind(),
              blind.columnIds(),
              blind.rows(),
              earlier,
              blind.via())));
    }
    assertThat(rows(in.root, "SELECT * FROM oslo")).isEmpty();
  }

  @Test
  void aViewsTotalCannotBeTakenWithoutChosenRows() throws SQLException {
    admin("GRANT SELECT ON total TO ann");
    TableSchema total = ann.table(name("TOTAL$ROWS"), ReadView.UNBOUNDED).orElseThrow();
    Plan sum = HandMade.scan(total, total.columns().get(0));
    assertThat(read(sum)).containsExactly(14003L);
    refused(() -> read(HandMade.scan(staff, salary).withVia(via("TOTAL"))));
    ByteWriter key = new ByteWriter(8);
    new KeyCodec(staff).putValue(0, 2L, key);
    List<Key> keys = List.of(Key.wrap(key.toArray()));
    Map<Long, List<Key>> hidden =
        Map.of(staff.id(), keys, in.admins.indexes(staff.id()).get(0).id(), keys);
    failsWith(
        SqlError.BAD_TRANSACTION_STATE,
        () -> HandMade.values(ann, sum, new ReadView(null, ReadView.UNBOUNDED, hidden)));
    admin("REVOKE SELECT ON total FROM ann");
    refused(() -> read(sum));
  }

  @Test
  void aWritersLookUpListsNoKeys() throws SQLException {
    admin("GRANT UPSERT ON staff TO ann");
    Plan.Scan lookUp = HandMade.scan(staff, id).withVia(List.of(ObjectVersion.FOR_WRITE));
    List<Expr> operands = List.of(new Expr.Field(0, id.type()), new Expr.Literal(1L, id.type()));
    Expr one = new Expr.Call(Operator.EQUAL, operands, DataType.BOOLEAN);
    assertThat(read(lookUp.withKeyFilter(one))).containsExactly(1L);
    refused(() -> read(lookUp));
    refused(() ->
        read(lookUp.withKeyFilter(new Expr.Call(Operator.GREATER, operands, DataType.BOOLEAN))));
    refused(() -> read(lookUp.withKeyFilter(one).withColumns(List.of(salary))));
  }

  @Test
  void aRevokeStopsAnOpenCursorAndAStagedCommit() throws SQLException {
    admin(
        "CREATE TABLE big (k INTEGER PRIMARY KEY)",
        "UPSERT INTO big WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 299) SELECT 300 * a.i + b.i FROM n a, n b",
        "GRANT SELECT, UPSERT ON big TO ann");
    TableSchema big = table("BIG");
    Plan.Scan keys = HandMade.scan(big, big.columns().get(0));
    Plan endless = new Plan.Join(Plan.JoinType.INNER, keys, keys, List.of(), null);
    try (Cursor rows = ann.prepare(endless).open(new Object[0], ReadView.LATEST)) {
      assertThat(rows.next()).isNotNull();
      admin("REVOKE SELECT ON big FROM ann");
      refused(() -> {
        for (int batches = 0; batches < 20_000; batches++) {
          rows.next();
        }
      });
    }
    try (Staging staging = ann.stage()) {
      staging.add(List.of(HandMade.write(big, Write.Kind.UPSERT, List.of(), -1L)));
      admin("REVOKE UPSERT ON big FROM ann");
      refused(() -> staging.commit(Commit.CLOCK, null));
    }
    assertThat(rows(in.root, "SELECT * FROM big WHERE k < 0")).isEmpty();
  }

  @Test
  void ddlIsJudgedByAllThatItNames() throws SQLException {
    admin(
        "CREATE SCHEMA own",
        "GRANT ALL ON SCHEMA own TO ann",
        "CREATE TABLE own.t (k INTEGER PRIMARY KEY, v INTEGER)");
    TableName own = new TableName("OWN", "T");
    TableName view = new TableName("OWN", "V");
    for (Ddl ddl : List.of(
        new Ddl.AddColumns(
            own,
            false,
            List.of(),
            List.of(),
            null,
            new AlterTable.SetOptions(staff.name(), staff.version(), TableOptions.DEFAULT)),
        new ObjectDdl.CreateTableView(
            view, false, false, staff.name(), List.of(), null, List.of(), true),
        new ObjectDdl.CreateFunction(view, false, false, List.of(), DataType.BIGINT, "a.B", "c"),
        new ObjectDdl.Drop(CatalogObject.Kind.INDEX, name("BY_SALARY"), false, false),
        new ObjectDdl.Drop(
            CatalogObject.Kind.SEQUENCE,
            view,
            true,
            true,
            List.of(new AlterTable.SetDefault(
                staff.name(), new Ddl.ColumnName("CARD", "SITE"), "'x'"))))) {
      assertThat(catchThrowableOfType(BennuException.class, () -> ann.define(ddl, Commit.CLOCK)))
          .extracting(BennuException::error)
          .isEqualTo(SqlError.NOT_PERMITTED);
    }

    // Its text reads what its list of dependencies does not admit to.
    ann.define(
        new ObjectDdl.CreateQueryView(
            view, false, false, "SELECT salary FROM staff", "", List.of("N"), List.of()),
        Commit.CLOCK);
    fails("42501", () -> rows(in.ann, "SELECT * FROM own.v"));
    assertThat(ann.table(new TableName("OWN", "V$ROWS"), ReadView.UNBOUNDED)).isEmpty();

    // Whoever writes a row works its DEFAULTs out, with their own rights.
    ann.define(
        new AlterTable.SetDefault(
            own, new Ddl.ColumnName("", "V"), "(SELECT MAX(salary) FROM staff)"),
        Commit.CLOCK);
    fails("42000", () -> admin("INSERT INTO own.t (k) VALUES (1)"));
  }

  @Test
  void aRowDeletedInAnEarlierPieceGetsItsDefaultsOrIsRefused() throws SQLException {
    admin(
        "CREATE TABLE t (k VARCHAR PRIMARY KEY, card.v VARCHAR, pay.who VARCHAR DEFAULT CURRENT_USER)",
        "UPSERT INTO t (k) VALUES ('a'), ('b')",
        "GRANT UPSERT ON FAMILY t.card TO ann",
        "GRANT DELETE ON t TO ann");
    TableSchema table = table("T");
    Function<String, List<Write>> delete =
        key -> List.of(HandMade.write(table, Write.Kind.DELETE, List.of(), key));
    Function<String, List<Write>> upsert =
        key -> List.of(HandMade.write(table, Write.Kind.UPSERT, List.of(), key, "v"));
    try (Staging pieces = ann.stage()) {
      pieces.add(delete.apply("a"));
      pieces.add(upsert.apply("a"));
      pieces.add(upsert.apply("b"));
      pieces.commit(Commit.CLOCK, null);
    }
    failsWith(SqlError.LIMIT_EXCEEDED, () -> {
      try (Staging pieces = ann.stage()) {
        for (int i = 0; i < 300; i++) {
          pieces.add(delete.apply(i + "x".repeat(60_000)));
        }
        pieces.add(delete.apply("b"));
        pieces.add(upsert.apply("b"));
        pieces.commit(Commit.CLOCK, null);
      }
    });
    assertThat(rows(in.root, "SELECT k, who FROM t")).containsExactly("a | ANN", "b | ROOT");
  }

  @ParameterizedTest
  @CsvSource({
    "VARCHAR, c3a9efbfbdf09f9880, 61ff 80 c3 c080 eda080 f4908080 6161616161616161e282",
    "VARCHAR(2), c3a9c3a9, 61808080",
    "VARCHAR ARRAY, 02c3a900ff000100, 02c3000100",
    "JSON, 22c3a922, 7b 312031 22ff22 efbbbf31"
  })
  void textMustBeUtf8AndJsonMustBeJson(String type, String good, String bad) throws SQLException {
    admin("CREATE TABLE t (k INTEGER PRIMARY KEY, v " + type + ")", "GRANT UPSERT ON t TO ann");
    Write row = HandMade.write(table("T"), Write.Kind.UPSERT, List.of(), 1L, null);
    Function<String, Write> holding = hex -> {
      byte[] bytes = HexFormat.of().parseHex(hex);
      BytesVectorBuilder value = new BytesVectorBuilder(1);
      value.append(bytes, 0, bytes.length);
      Vector[] columns = {row.rows().column(0), value.vector()};
      return row.with(row.columnIds(), new Batch(columns, 1), List.of());
    };
    for (String hex : bad.split(" ", -1)) {
      failsWith(SqlError.BAD_CAST, () -> commit(holding.apply(hex)));
    }
    assertThat(rows(in.root, "SELECT k FROM t")).isEmpty();
    commit(holding.apply(good));
    assertThat(rows(in.root, "SELECT COUNT(v) FROM t")).containsExactly("1");
  }
}
