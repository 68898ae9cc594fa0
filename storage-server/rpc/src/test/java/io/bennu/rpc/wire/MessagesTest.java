package io.bennu.rpc.wire;

import static io.bennu.api.type.DataType.BIGINT;
import static io.bennu.api.type.DataType.BOOLEAN;
import static io.bennu.api.type.DataType.VARCHAR;
import static io.bennu.rpc.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.rpc.proto.DdlProto;
import io.bennu.rpc.proto.PlanProto;
import io.bennu.rpc.proto.ValueProto;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessagesTest {
  private static final TableName NAME = new TableName("s", "Té");
  private static final Ddl.ColumnName VALUE = new Ddl.ColumnName("F", "V");
  private static final Ddl.ColumnDefinition COLUMN = new Ddl.ColumnDefinition(
      VALUE, new DataType(TypeKind.DECIMAL, 9, 2), false, new BigDecimal("1.50"));
  private static final Ddl.CreateTable CREATE = new Ddl.CreateTable(
      NAME,
      true,
      List.of(new Ddl.ColumnDefinition(new Ddl.ColumnName("", "K"), VARCHAR, true, null), COLUMN),
      List.of(new Ddl.KeyDefinition("K", true)),
      new TableOptions(0, "D", false, new Retention(5, 3, true)),
      List.of(List.of("m"), List.of("a")));
  private static final TableSchema TABLE = SchemaRules.create(CREATE, 7, 99);
  private static final Expr FIELD = new Expr.Field(0, BIGINT);
  private static final Expr PARAMETER = new Expr.Parameter(3, VARCHAR);
  private static final Expr NULL = new Expr.Literal(null, BOOLEAN);
  private static final Plan SCAN = new Plan.Scan(TABLE, List.of(), null, Plan.Direction.ANY);

  /**
   * The concrete classes under a sealed type, so that a new one fails its test until it is covered.
   */
  private static List<Class<?>> kinds(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses())
            .flatMap(kind -> kinds(kind).stream())
            .toList()
        : List.of(type);
  }

  private static List<Class<?>> classes(List<?> values) {
    return values.stream().<Class<?>>map(Object::getClass).toList();
  }

  private static Plan roundTrip(Plan plan) throws Exception {
    return PlanDecoder.decode(PlanProto.Plan.parseFrom(PlanEncoder.encode(plan).toByteArray()));
  }

  @Test
  void everyPlanNode() throws Exception {
    Plan rows = new Plan.Rows(List.of(VARCHAR, BOOLEAN), List.of(List.of(PARAMETER, NULL)));
    List<Plan> plans = new ArrayList<>(List.of(
        SCAN,
        rows,
        new Plan.Rows(List.of(), List.of(List.of(), List.of())),
        new Plan.Filter(SCAN, NULL),
        new Plan.Project(SCAN, List.of()),
        new Plan.Project(SCAN, List.of(FIELD, PARAMETER)),
        new Plan.Sort(
            SCAN, List.of(new Plan.SortKey(1, true, false), new Plan.SortKey(0, false, true))),
        new Plan.Limit(SCAN, FIELD, null),
        new Plan.Limit(SCAN, null, PARAMETER),
        new Plan.Join(Plan.JoinType.INNER, SCAN, rows, List.of(), null),
        new Plan.Concat(List.of(SCAN, rows, SCAN))));
    for (Plan.Direction direction : Plan.Direction.values()) {
      plans.add(new Plan.Scan(
          TABLE, List.of(TABLE.columns().get(1), TABLE.columns().get(0)), NULL, direction));
    }
    for (Plan.JoinType type : Plan.JoinType.values()) {
      plans.add(
          new Plan.Join(type, rows, SCAN, List.of(new Plan.JoinKey(FIELD, PARAMETER, true)), NULL));
    }
    for (AggregateCall.Kind kind : AggregateCall.Kind.values()) {
      plans.add(new Plan.Aggregate(
          SCAN,
          List.of(FIELD),
          List.of(
              new AggregateCall(kind, FIELD, true, NULL, BIGINT),
              new AggregateCall(kind, null, false, null, VARCHAR))));
    }
    assertThat(classes(plans)).containsAll(kinds(Plan.class));
    for (Plan plan : plans) {
      assertThat(roundTrip(plan)).isEqualTo(plan);
    }
  }

  @Test
  void everyExpressionOperatorAndType() throws Exception {
    List<Expr> exprs =
        new ArrayList<>(List.of(FIELD, PARAMETER, NULL, new Expr.Literal(0L, BIGINT)));
    for (Operator operator : Operator.values()) {
      exprs.add(new Expr.Call(
          operator, List.of(FIELD, new Expr.Call(operator, List.of(NULL), BOOLEAN)), BIGINT));
    }
    for (TypeKind kind : TypeKind.values()) {
      exprs.add(new Expr.Parameter(0, DataType.of(kind)));
    }
    Plan plan = new Plan.Project(SCAN, exprs);
    assertThat(roundTrip(plan)).isEqualTo(plan);

    Expr external = new Expr.External("UPPER", arguments -> null, List.of(), VARCHAR);
    assertFails(SqlError.UNSUPPORTED, () -> roundTrip(new Plan.Filter(SCAN, external)))
        .contains("UPPER");
    exprs.add(external);
    assertThat(classes(exprs)).containsAll(kinds(Expr.class));
  }

  @Test
  void everyDdlStatement() throws Exception {
    List<Ddl> statements = List.of(
        CREATE,
        new Ddl.AddColumns(NAME, true, List.of(COLUMN)),
        new Ddl.DropColumns(NAME, true, List.of(VALUE)),
        new Ddl.DropTable(NAME, true),
        new Ddl.DropTable(NAME, false),
        new Ddl.Compact(NAME),
        new Ddl.UpdateStatistics(NAME));
    assertThat(classes(statements)).containsAll(kinds(Ddl.class));
    for (Ddl ddl : statements) {
      assertThat(
              DdlMessages.decode(DdlProto.Ddl.parseFrom(DdlMessages.encode(ddl).toByteArray())))
          .isEqualTo(ddl);
    }
  }

  @Test
  void everyKindOfValue() throws Exception {
    for (Object value : Arrays.asList(
        null,
        false,
        true,
        0L,
        Long.MIN_VALUE,
        -0.0,
        Double.NaN,
        "",
        "a\0日😀",
        new byte[0],
        new byte[] {-1},
        BigDecimal.ZERO,
        new BigDecimal("-1.2300"),
        new BigDecimal("1E+400"),
        Instant.EPOCH,
        Instant.MIN,
        Instant.MAX)) {
      byte[] bytes = ValueMessages.encodeValue(value).toByteArray();
      assertThat(new Object[] {ValueMessages.decodeValue(ValueProto.Value.parseFrom(bytes))})
          .isEqualTo(new Object[] {value});
    }
  }

  @Test
  void textThatUtf8CannotHoldIsRefused() {
    assertFails(SqlError.BAD_CAST, () -> ValueMessages.encodeValue("a" + (char) 0xD83D))
        .contains("surrogate");
  }

  @Test
  void everyError() {
    for (SqlError error : SqlError.values()) {
      assertFails(error, () -> {
            throw ValueMessages.decodeError(ValueMessages.encodeError(error.with("Why.")));
          })
          .isEqualTo("Why.");
    }
  }

  @Test
  void anOperatorOfANewerClientIsRefusedByName() {
    PlanProto.Plan.Builder plan = PlanEncoder.encode(new Plan.Filter(SCAN, NULL)).toBuilder();
    plan.getFilterBuilder().setOperator("SOUNDS_LIKE");
    assertFails(SqlError.UNSUPPORTED, () -> PlanDecoder.decode(plan.build()))
        .contains("SOUNDS_LIKE");
  }
}
