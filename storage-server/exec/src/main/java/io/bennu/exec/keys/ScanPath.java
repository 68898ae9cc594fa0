package io.bennu.exec.keys;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.narrow.Sieve;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A scan under filters and projections, and what its table's key can do for an operator above. */
public final class ScanPath {
  private final Plan top;
  private final Plan.Scan scan;

  /** For each column at the top, the key part that it shows, or -1. */
  private final int[] parts;

  private ScanPath(Plan top, Plan.Scan scan, int[] parts) {
    this.top = top;
    this.scan = scan;
    this.parts = parts;
  }

  /** Null if the plan has another shape, or someone else runs part of it. */
  public static @Nullable ScanPath of(Plan plan, Predicate<Plan> delegated) {
    if (plan instanceof Plan.Scan scan) {
      return delegated.test(scan)
          ? null
          : new ScanPath(scan, scan, parts(scan.table(), scan.columns()));
    }
    boolean passes = plan instanceof Plan.Filter || plan instanceof Plan.Project;
    ScanPath below = passes && !delegated.test(plan) ? of(plan.inputs().get(0), delegated) : null;
    if (below == null) {
      return null;
    }
    return new ScanPath(
        plan,
        below.scan,
        plan instanceof Plan.Project ? below.partsOf(plan.expressions()) : below.parts);
  }

  /** The key part that each column is, or -1. */
  public static int[] parts(TableSchema table, List<Column> columns) {
    List<Integer> key = Lists.map(table.key(), part -> part.column().id());
    return Lists.mapToInts(columns, column -> key.indexOf(column.id()));
  }

  private int[] partsOf(List<Expr> expressions) {
    return Lists.mapToInts(expressions, expr -> {
      int column = Sieve.source(expr);
      return column < 0 ? -1 : parts[column];
    });
  }

  /** Whether values for these expressions turn into a few gets or ranges each. */
  public boolean canSeek(List<Expr> keys) {
    int first = -1;
    for (int part : partsOf(keys)) {
      first = part >= 0 && (first < 0 || part < first) ? part : first;
    }
    double prefixes = 1;
    for (int part = 0; part < first; part++) {
      prefixes *= valuesOf(part);
    }
    return first >= 0 && prefixes <= KeyProduct.MAX_FACTOR;
  }

  /** How many values the key filter leaves a part, going by its form. */
  private int valuesOf(int part) {
    Expr filter = scan.keyFilter();
    int values = Integer.MAX_VALUE;
    for (Expr term : filter == null ? List.<Expr>of() : Exprs.flatten(Operator.AND, filter)) {
      if (term instanceof Expr.Call call
          && call.operands().get(0) instanceof Expr.Field field
          && field.index() == part
          && Lists.all(call.operands(), value -> equalsOneValue(value.type(), field))) {
        values = switch (call.operator()) {
          case EQUAL, IS_NULL -> 1;
          case IN -> Math.min(values, call.operands().size() - 1);
          default -> values;
        };
      }
    }
    return values;
  }

  /** Rounding and padding can make one value equal to several of a field's. */
  private static boolean equalsOneValue(DataType type, Expr.Field field) {
    return type.kind() == field.type().kind()
        || (type.category() != Category.FLOATING && type.kind() != TypeKind.CHAR);
  }

  /**
   * The order that a forward scan gives to rows, as far as it is one of these expressions alone.
   * Each key's field is an index into them.
   */
  public List<Plan.SortKey> orderOf(List<Expr> expressions) {
    int[] shown = partsOf(expressions);
    List<KeyPart> key = scan.table().key();
    List<Plan.SortKey> order = new ArrayList<>();
    for (int part = 0; part < key.size() && scan.extent().isState(); part++) {
      int before = order.size();
      for (int i = 0; i < shown.length; i++) {
        if (shown[i] == part) {
          order.add(new Plan.SortKey(i, key.get(part).descending(), true));
        }
      }
      if (order.size() == before && valuesOf(part) > 1) {
        break;
      }
    }
    return order;
  }

  /** The same plan with the direction that gives an order of these expressions, if one does. */
  public @Nullable Plan inOrder(List<Expr> expressions, List<Plan.SortKey> wanted) {
    List<Plan.SortKey> natural = orderOf(expressions);
    if (natural.size() != wanted.size() || !scan.extent().isState()) {
      return null;
    }
    int[] shown = partsOf(expressions);
    boolean reverse = natural.get(0).descending() != wanted.get(0).descending();
    for (int i = 0; i < wanted.size(); i++) {
      Plan.SortKey own = natural.get(i);
      Plan.SortKey key = wanted.get(i);
      boolean nullable = scan.table().key().get(shown[own.field()]).column().nullable();
      if (own.field() != key.field()
          || (own.descending() != key.descending()) != reverse
          || (nullable && key.nullsFirst() == reverse)) {
        return null;
      }
    }
    return directed(top, reverse ? Plan.Direction.REVERSE : Plan.Direction.FORWARD);
  }

  private static Plan directed(Plan plan, Plan.Direction direction) {
    return plan instanceof Plan.Scan scan
        ? scan.withDirection(direction)
        : plan.withInputs(List.of(directed(plan.inputs().get(0), direction)));
  }
}
