package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Change;
import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ValueCodec;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.avatica.SocketlessThin;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.Reply;
import io.bennu.rpc.SocketlessSession;
import io.bennu.rpc.wire.CellMessages;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that no driver sends, of the kinds that the fuzzer got past a server. */
class MalformedRequestsTest {
  private static final Expr ONE = new Expr.Literal(1L, DataType.BIGINT);
  private static final Expr TEXT = new Expr.Literal("a", DataType.VARCHAR);
  private static final Expr FIRST = new Expr.Field(0, DataType.BIGINT);
  private static final Plan NUMBER = new Plan.Rows(List.of(DataType.BIGINT), List.of(List.of(ONE)));
  private static final Plan WORD = new Plan.Rows(List.of(DataType.VARCHAR), List.of(List.of(TEXT)));
  private static final TableName T = new TableName("", "T");

  private final Trial trial = new Trial(Sample.IMAGE);
  private final TableSchema table =
      trial.database.connect().table(T, ReadView.UNBOUNDED).orElseThrow();

  @AfterEach
  void theDatabaseIsUnharmed() throws SQLException {
    try (trial) {
      trial.assertSound();
    }
  }

  static Stream<Plan> plansWhosePartsDoNotFit() {
    return Stream.of(
        select(new Expr.Field(1, DataType.BIGINT)),
        select(new Expr.Field(-1, DataType.BIGINT)),
        select(new Expr.Field(0, DataType.VARCHAR)),
        select(new Expr.Literal("a", DataType.BIGINT)),
        select(new Expr.Literal(new BigDecimal("1.234"), new DataType(TypeKind.DECIMAL, 5, 2))),
        select(new Expr.Parameter(-1, DataType.BIGINT)),
        select(new Expr.Call(Operator.ADD, List.of(FIRST), DataType.BIGINT)),
        select(new Expr.Call(Operator.ADD, List.of(FIRST, TEXT), DataType.BIGINT)),
        select(new Expr.Call(Operator.LESS, List.of(FIRST, TEXT), DataType.BOOLEAN)),
        new Plan.Filter(NUMBER, FIRST),
        new Plan.Sort(NUMBER, List.of(new Plan.SortKey(1, false, false))),
        new Plan.Limit(NUMBER, null, FIRST),
        new Plan.Rows(List.of(DataType.BIGINT), List.of(List.of())),
        new Plan.Concat(List.of()),
        new Plan.Concat(List.of(NUMBER, WORD)),
        new Plan.Join(
            Plan.JoinType.INNER,
            NUMBER,
            WORD,
            List.of(new Plan.JoinKey(FIRST, new Expr.Field(0, DataType.VARCHAR), false)),
            null),
        new Plan.Aggregate(
            NUMBER,
            List.of(),
            List.of(new AggregateCall(AggregateCall.Kind.SUM, null, false, null, DataType.BIGINT))),
        new Window(
            NUMBER,
            List.of(),
            List.of(),
            List.of(new WindowCall.Function(
                WindowCall.Kind.LAG, List.of(), false, Frame.DEFAULT, DataType.BIGINT))),
        new Plan.Aggregate(
            NUMBER,
            List.of(),
            List.of(
                new AggregateCall(AggregateCall.Kind.COUNT, null, true, null, DataType.BIGINT))),
        new Expand(NUMBER, List.of()),
        new Unnest(NUMBER, List.of(FIRST), List.of(DataType.BIGINT), false),
        new Recursive(1, NUMBER, new WorkTable(2, NUMBER.types()), false),
        new Recursive(1, NUMBER, WORD, false));
  }

  private static Plan select(Expr value) {
    return new Plan.Project(NUMBER, List.of(value));
  }

  @ParameterizedTest
  @MethodSource("plansWhosePartsDoNotFit")
  void aPlanWhosePartsDoNotFitIsRefused(Plan plan) {
    assertThat(errorsOf("open", plan, new Object[0])).containsExactly(SqlError.PROTOCOL_VIOLATION);
  }

  @Test
  void aKeyFilterMustSelectKeys() {
    Expr n = new Expr.Field(1, DataType.INTEGER);
    Expr filter = new Expr.Call(Operator.EQUAL, List.of(n, n), DataType.BOOLEAN);
    assertThat(errorsOf(
            "open", new Plan.Scan(table, List.of(), filter, Plan.Direction.ANY), new Object[0]))
        .containsExactly(SqlError.PROTOCOL_VIOLATION);
  }

  @Test
  void aScanMustGiveItsColumnsTheirTypes() {
    Column text = table.findColumn("", "S").orElseThrow();
    assertThat(errorsOfScan(
            new Column(text.id(), "F", "S", text.type(), true, 1L), new Extent.Present()))
        .containsExactly(SqlError.PROTOCOL_VIOLATION);
    assertThat(errorsOfScan(text.withId(PseudoColumns.VALID_FROM.id()), new Extent.AllVersions()))
        .containsExactly(SqlError.STALE_SCHEMA);
    assertThat(errorsOfScan(text.withId(-1), new Extent.Present()))
        .containsExactly(SqlError.STALE_SCHEMA);
    Extent changes =
        new Extent.Changes(new Moment(new Expr.Literal(null, DataType.BIGINT), "UTC"), true);
    assertThat(errorsOfScan(text.withId(ChangeColumns.Image.WRITTEN.of(text).id()), changes))
        .containsExactly(SqlError.STALE_SCHEMA);
  }

  private List<SqlError> errorsOfScan(Column column, Extent extent) {
    return errorsOf(
        "open",
        new Plan.Scan(table, List.of(column), null, Plan.Direction.ANY, List.of(), extent),
        new Object[0]);
  }

  @Test
  void aFunctionRefusesToCompareAcrossFamilies() {
    Expr words = new Expr.Literal(List.of("a"), DataType.arrayOf(DataType.VARCHAR));
    Plan plan = select(new Expr.Function("LESS_ANY", List.of(FIRST, words), DataType.BOOLEAN));
    assertThat(errorsOf("open", plan, new Object[0])).containsExactly(SqlError.TYPE_MISMATCH);
  }

  @Test
  void aChangeEventNeedsAnOperation() {
    Plan plan =
        select(new Expr.Function("CDC_EVENT", List.of(TEXT, TEXT, FIRST), DataType.VARCHAR));
    assertThat(errorsOf("open", plan, new Object[0])).containsExactly(SqlError.BAD_ARGUMENT);
  }

  @Test
  void aCountOfEditsClaimsNoMemoryUnlessTheyFollow() {
    // One row with an empty key, no condition, and 268 million edits.
    ByteReader rows = new ByteReader(HexFormat.of().parseHex("010000ffffff7f"));
    assertThatThrownBy(
            () -> CellMessages.getRows(rows, bytes -> assertThat(bytes).isLessThan(1000)))
        .isInstanceOf(BennuException.class);
  }

  @Test
  void aTableMustHaveAName() {
    Ddl create =
        new RawDdl.Create(new TableName("", ""), false, List.of("A"), TableOptions.DEFAULT);
    assertThat(errorsOf("define", create, Commit.CLOCK)).containsExactly(SqlError.INVALID_SQL);
  }

  @Test
  void aTimeBeyondAllDatesCanBeShownInARefusal() {
    Plan plan = select(new Expr.Parameter(0, DataType.INTEGER));
    assertThat(errorsOf("open", plan, new Object[] {Instant.MAX}))
        .containsExactly(SqlError.BAD_CAST);
  }

  @Test
  void aChangeMustHaveAFieldForEachColumn() {
    Change.Action action =
        new Change.Action(Write.Kind.UPSERT, table.columns(), List.of(0), Change.Action.ALWAYS);
    Change change = new Change(table, List.of(), List.of(new Change.Branch(NUMBER, action)));
    assertThat(errorsOf("run", change, new Object[0])).containsExactly(SqlError.PROTOCOL_VIOLATION);
  }

  @Test
  void aNullIsRefusedWhereNoneIsDeclared() {
    assertThat(errorsOf("open", new Plan.Filter(null, ONE), new Object[0]))
        .containsExactly(SqlError.DAMAGED_DATA);
    assertThat(errorsOf("open", new Plan.Project(NUMBER, Arrays.asList(ONE, null)), new Object[0]))
        .containsExactly(SqlError.DAMAGED_DATA);
    assertThat(errorsOf("table", new TableName("", null), 0L))
        .containsExactly(SqlError.DAMAGED_DATA);
  }

  @Test
  void anIllTypedCheckIsNotStored() {
    Expr test = new Expr.Call(Operator.NOT, List.of(ONE), DataType.BOOLEAN);
    Constraint check =
        new Constraint.Condition("", new ExpressionDefinition("NOT 1", test, List.of()));
    Ddl add = new Ddl.AddColumns(T, false, List.of(), List.of(check), null, null);
    assertThat(errorsOf("define", add, Commit.CLOCK)).containsExactly(SqlError.PROTOCOL_VIOLATION);
  }

  /** Each of these would have made every later read of the column fail, or misordered it. */
  @ParameterizedTest(name = "{0}: {2}")
  @CsvSource({
    "G, 0102, a short UUID",
    "TS, 80000000000000007fffffff, more than a millisecond of nanoseconds",
    "D, 03, a sign without digits",
    "D, 038001ff, a pair of digits above 99",
    "D, 0380010b01, zeros at the end",
    "D, 017ffef4, a negative number without its end",
    "A, 8101, an array without its end",
    "A, 8401, an element that is cut short",
    "A, 82000100, an element that is longer than it needs",
    "A, 0261000100, text among numbers",
    "A, 000000, bytes after the end"
  })
  void bytesThatAreNoValueAreNotStored(String name, String hex, String fault) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    Vector[] row = {
      new BytesVector(new byte[] {'k'}, new int[] {0, 1}, 1, null, null),
      new LongVector(new long[] {1}, null),
      new BytesVector(bytes, new int[] {0, bytes.length}, 1, null, null)
    };
    List<Integer> ids = Stream.of("K", "N", name)
        .map(each -> table.findColumn("", each).orElseThrow().id())
        .toList();
    Write write =
        new Write(table.id(), table.version(), Write.Kind.UPSERT, ids, new Batch(row, 1), null);
    assertThat(errorsOf("commit", new Commit(List.of(write), Commit.CLOCK)))
        .as(fault)
        .containsExactly(SqlError.BAD_CAST);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "05000000000000000000, a decimal without digits",
    "0500000000010000000101, a scale beyond an int",
    "08ffffffffffffff7f00, a time beyond the last"
  })
  void aParameterThatIsNoValueIsRefused(String hex, String fault) {
    assertThatThrownBy(() -> ValueCodec.read(new ByteReader(HexFormat.of().parseHex(hex))))
        .as(fault)
        .isInstanceOf(BennuException.class)
        .hasMessageContaining("not valid");
  }

  private List<SqlError> errorsOf(String method, Object... arguments) {
    RequestRecorder recorder = new RequestRecorder();
    recorder.see(method, arguments);
    try (SocketlessSession session = new SocketlessSession(trial.database)) {
      return session.serve(Requests.split(recorder.packets())).stream()
          .map(BennuException::error)
          .toList();
    }
  }

  @Test
  void aThinSessionRefusesArgumentsOfTheWrongKind() {
    Call.Text plain = new Call.Text("DELETE FROM u", "", null);
    Call.Text marked = new Call.Text("DELETE FROM u WHERE id = ?", "", null);
    try (SocketlessThin server = new SocketlessThin(trial.database)) {
      assertThat(errorOf(server, new Call.Open("key", Map.of(), "Nowhere/Land")))
          .isEqualTo(SqlError.BAD_ARGUMENT);
      assertThat(errorOf(server, new Call.Open("key", Map.of(), "UTC"))).isNull();
      assertThat(errorOf(server, new Call.Control(Call.Action.SET_ISOLATION, "TOTAL")))
          .isEqualTo(SqlError.UNSUPPORTED);
      assertThat(errorOf(server, new Call.Run(plain, false, Integer.MAX_VALUE, List.of(), 0, 0)))
          .isEqualTo(SqlError.LIMIT_EXCEEDED);
      assertThat(errorOf(server, new Call.Prepare(null))).isEqualTo(SqlError.DAMAGED_DATA);
      assertThat(Stream.of(
                  new Call.Control(Call.Action.SET_SAVEPOINT, 1L),
                  new Call.Run(marked, false, 0, List.of(), 0, 0),
                  new Call.Run(plain, true, 1, List.of(), 0, 0),
                  new Call.Control(Call.Action.ROLLBACK_TO, null),
                  new Call.Run(marked, false, -2, List.of(), 0, 0),
                  new Call.Run(marked, false, Integer.MAX_VALUE, List.of(1L), 0, 0))
              .map(call -> errorOf(server, call)))
          .containsOnly(SqlError.PROTOCOL_VIOLATION);
    }
  }

  private static SqlError errorOf(SocketlessThin server, Call call) {
    Reply.Failure failure = server.answer(Call.CODEC.toBytes(call)).failure();
    return failure == null ? null : failure.error();
  }
}
