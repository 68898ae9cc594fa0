package io.bennu.rpc.wire;

import static io.bennu.rpc.wire.ValueMessages.map;
import static io.bennu.rpc.wire.ValueMessages.named;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaCodec;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteReader;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.rpc.proto.PlanProto;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a message into the plan that {@link PlanEncoder} made it from. */
public final class PlanDecoder {
  private PlanDecoder() {}

  public static Plan decode(PlanProto.Plan message) {
    List<Plan> inputs = new ArrayList<>();
    for (PlanProto.Plan input : message.getInputsList()) {
      inputs.add(decode(input));
    }
    Plan plan = node(message, List.copyOf(inputs));
    if (plan.inputs().size() != inputs.size()) {
      throw Protocol.violation("a plan node has too many inputs");
    }
    return plan;
  }

  private static Plan node(PlanProto.Plan message, List<Plan> inputs) {
    return switch (message.getKindCase()) {
      case SCAN -> scan(message.getScan());
      case ROWS ->
        new Plan.Rows(
            map(message.getRows().getTypesList(), ValueMessages::decodeType),
            map(message.getRows().getRowsList(), row -> exprs(row.getItemsList())));
      case FILTER -> new Plan.Filter(input(inputs, 0), expr(message.getFilter()));
      case PROJECT ->
        new Plan.Project(input(inputs, 0), exprs(message.getProject().getItemsList()));
      case AGGREGATE ->
        new Plan.Aggregate(
            input(inputs, 0),
            exprs(message.getAggregate().getKeysList()),
            map(message.getAggregate().getCallsList(), PlanDecoder::aggregateCall));
      case SORT ->
        new Plan.Sort(input(inputs, 0), map(message.getSort().getKeysList(), PlanDecoder::sortKey));
      case LIMIT -> limit(input(inputs, 0), message.getLimit());
      case JOIN -> join(input(inputs, 0), input(inputs, 1), message.getJoin());
      case CONCAT -> new Plan.Concat(inputs);
      case KIND_NOT_SET -> throw ValueMessages.unknown("plan node");
    };
  }

  private static Plan input(List<Plan> inputs, int index) {
    if (index >= inputs.size()) {
      throw Protocol.violation("a plan node lacks an input");
    }
    return inputs.get(index);
  }

  private static Plan scan(PlanProto.Scan message) {
    TableSchema table = SchemaCodec.read(new ByteReader(message.getTable().toByteArray()));
    Map<Integer, Column> byId = new HashMap<>();
    table.columns().forEach(column -> byId.put(column.id(), column));
    if (!byId.keySet().containsAll(message.getColumnIdsList())) {
      throw Protocol.violation("a scan names a column that its table lacks");
    }
    return new Plan.Scan(
        table,
        map(message.getColumnIdsList(), byId::get),
        message.hasKeyFilter() ? expr(message.getKeyFilter()) : null,
        named(Plan.Direction.class, message.getDirection()));
  }

  private static AggregateCall aggregateCall(PlanProto.AggregateCall message) {
    return new AggregateCall(
        named(AggregateCall.Kind.class, message.getKind()),
        message.hasArgument() ? expr(message.getArgument()) : null,
        message.getDistinct(),
        message.hasFilter() ? expr(message.getFilter()) : null,
        ValueMessages.decodeType(message.getType()));
  }

  private static Plan.SortKey sortKey(PlanProto.SortKey message) {
    return new Plan.SortKey(message.getField(), message.getDescending(), message.getNullsFirst());
  }

  private static Plan limit(Plan input, PlanProto.Limit message) {
    return new Plan.Limit(
        input,
        message.hasOffset() ? expr(message.getOffset()) : null,
        message.hasFetch() ? expr(message.getFetch()) : null);
  }

  private static Plan join(Plan left, Plan right, PlanProto.Join message) {
    return new Plan.Join(
        named(Plan.JoinType.class, message.getType()),
        left,
        right,
        map(
            message.getKeysList(),
            key ->
                new Plan.JoinKey(expr(key.getLeft()), expr(key.getRight()), key.getNullsMatch())),
        message.hasResidual() ? expr(message.getResidual()) : null);
  }

  private static List<Expr> exprs(List<PlanProto.Expr> messages) {
    List<Expr> exprs = new ArrayList<>();
    for (PlanProto.Expr message : messages) {
      exprs.add(expr(message));
    }
    return List.copyOf(exprs);
  }

  private static Expr expr(PlanProto.Expr message) {
    DataType type = ValueMessages.decodeType(message.getType());
    return switch (message.getKindCase()) {
      case FIELD -> new Expr.Field(message.getField(), type);
      case LITERAL -> new Expr.Literal(ValueMessages.decodeValue(message.getLiteral()), type);
      case PARAMETER -> new Expr.Parameter(message.getParameter(), type);
      case OPERATOR ->
        new Expr.Call(
            named(Operator.class, message.getOperator()), exprs(message.getOperandsList()), type);
      case KIND_NOT_SET -> throw ValueMessages.unknown("kind of expression");
    };
  }
}
