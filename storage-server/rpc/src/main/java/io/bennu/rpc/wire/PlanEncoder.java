package io.bennu.rpc.wire;

import static io.bennu.rpc.wire.ValueMessages.map;

import com.google.protobuf.ByteString;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaCodec;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.rpc.proto.PlanProto;
import java.util.List;

/** Turns a portable plan into its message. It recurses through plain loops, to spare the stack. */
public final class PlanEncoder
    implements Plan.Visitor<PlanProto.Plan.Builder>, Expr.Visitor<PlanProto.Expr.Builder> {
  private int depth;

  private PlanEncoder() {}

  public static PlanProto.Plan encode(Plan plan) {
    return new PlanEncoder().plan(plan);
  }

  private PlanProto.Plan plan(Plan plan) {
    descend();
    PlanProto.Plan.Builder message = plan.accept(this);
    for (Plan input : plan.inputs()) {
      message.addInputs(plan(input));
    }
    depth--;
    return message.build();
  }

  private PlanProto.Expr expr(Expr expr) {
    descend();
    PlanProto.Expr.Builder message =
        expr.accept(this).setType(ValueMessages.encodeType(expr.type()));
    for (Expr operand : expr.operands()) {
      message.addOperands(expr(operand));
    }
    depth--;
    return message.build();
  }

  private void descend() {
    if (++depth > Protocol.MAX_NESTING) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The statement's plan is nested more than %d levels deep. Simplify the statement."
              .formatted(Protocol.MAX_NESTING));
    }
  }

  private PlanProto.Exprs exprs(List<Expr> exprs) {
    return PlanProto.Exprs.newBuilder().addAllItems(map(exprs, this::expr)).build();
  }

  @Override
  public PlanProto.Plan.Builder scan(Plan.Scan scan) {
    ByteWriter table = new ByteWriter(256);
    SchemaCodec.write(scan.table(), table);
    PlanProto.Scan.Builder message = PlanProto.Scan.newBuilder()
        .setTable(ByteString.copyFrom(table.array(), 0, table.size()))
        .addAllColumnIds(map(scan.columns(), Column::id))
        .setDirection(scan.direction().name());
    if (scan.keyFilter() != null) {
      message.setKeyFilter(expr(scan.keyFilter()));
    }
    return PlanProto.Plan.newBuilder().setScan(message);
  }

  @Override
  public PlanProto.Plan.Builder rows(Plan.Rows rows) {
    return PlanProto.Plan.newBuilder()
        .setRows(PlanProto.Rows.newBuilder()
            .addAllTypes(map(rows.types(), ValueMessages::encodeType))
            .addAllRows(map(rows.rows(), this::exprs)));
  }

  @Override
  public PlanProto.Plan.Builder filter(Plan.Filter filter) {
    return PlanProto.Plan.newBuilder().setFilter(expr(filter.condition()));
  }

  @Override
  public PlanProto.Plan.Builder project(Plan.Project project) {
    return PlanProto.Plan.newBuilder().setProject(exprs(project.expressions()));
  }

  @Override
  public PlanProto.Plan.Builder aggregate(Plan.Aggregate aggregate) {
    return PlanProto.Plan.newBuilder()
        .setAggregate(PlanProto.Aggregate.newBuilder()
            .addAllKeys(map(aggregate.keys(), this::expr))
            .addAllCalls(map(aggregate.calls(), this::aggregateCall)));
  }

  private PlanProto.AggregateCall aggregateCall(AggregateCall call) {
    PlanProto.AggregateCall.Builder message = PlanProto.AggregateCall.newBuilder()
        .setKind(call.kind().name())
        .setDistinct(call.distinct())
        .setType(ValueMessages.encodeType(call.type()));
    if (call.argument() != null) {
      message.setArgument(expr(call.argument()));
    }
    if (call.filter() != null) {
      message.setFilter(expr(call.filter()));
    }
    return message.build();
  }

  @Override
  public PlanProto.Plan.Builder sort(Plan.Sort sort) {
    PlanProto.Sort.Builder message = PlanProto.Sort.newBuilder();
    for (Plan.SortKey key : sort.keys()) {
      message.addKeys(PlanProto.SortKey.newBuilder()
          .setField(key.field())
          .setDescending(key.descending())
          .setNullsFirst(key.nullsFirst()));
    }
    return PlanProto.Plan.newBuilder().setSort(message);
  }

  @Override
  public PlanProto.Plan.Builder limit(Plan.Limit limit) {
    PlanProto.Limit.Builder message = PlanProto.Limit.newBuilder();
    if (limit.offset() != null) {
      message.setOffset(expr(limit.offset()));
    }
    if (limit.fetch() != null) {
      message.setFetch(expr(limit.fetch()));
    }
    return PlanProto.Plan.newBuilder().setLimit(message);
  }

  @Override
  public PlanProto.Plan.Builder join(Plan.Join join) {
    PlanProto.Join.Builder message =
        PlanProto.Join.newBuilder().setType(join.type().name());
    for (Plan.JoinKey key : join.keys()) {
      message.addKeys(PlanProto.JoinKey.newBuilder()
          .setLeft(expr(key.left()))
          .setRight(expr(key.right()))
          .setNullsMatch(key.nullsMatch()));
    }
    if (join.residual() != null) {
      message.setResidual(expr(join.residual()));
    }
    return PlanProto.Plan.newBuilder().setJoin(message);
  }

  @Override
  public PlanProto.Plan.Builder concat(Plan.Concat concat) {
    return PlanProto.Plan.newBuilder().setConcat(PlanProto.Concat.getDefaultInstance());
  }

  @Override
  public PlanProto.Expr.Builder field(Expr.Field field) {
    return PlanProto.Expr.newBuilder().setField(field.index());
  }

  @Override
  public PlanProto.Expr.Builder literal(Expr.Literal literal) {
    return PlanProto.Expr.newBuilder().setLiteral(ValueMessages.encodeValue(literal.value()));
  }

  @Override
  public PlanProto.Expr.Builder parameter(Expr.Parameter parameter) {
    return PlanProto.Expr.newBuilder().setParameter(parameter.index());
  }

  @Override
  public PlanProto.Expr.Builder call(Expr.Call call) {
    return PlanProto.Expr.newBuilder().setOperator(call.operator().name());
  }

  @Override
  public PlanProto.Expr.Builder external(Expr.External external) {
    throw SqlError.UNSUPPORTED.with(external.name() + " runs only in the driver, not in a server.");
  }
}
