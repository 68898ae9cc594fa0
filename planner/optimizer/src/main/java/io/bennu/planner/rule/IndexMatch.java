package io.bennu.planner.rule;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.JoinKey;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Rewrites a {@link TableRead} in terms of what one index stores. */
final class IndexMatch {
  private final Index index;
  private final TableRead read;
  private final Plan.Scan storage;

  /** For each column of the storage, what it holds, over the fields of the table's scan. */
  private final List<Expr> stored;

  IndexMatch(Index index, TableRead original) {
    this.index = index;
    this.read = original.withWholeKey();
    TableSchema table = read.scan().table();
    // A plan that reads only the index must still go stale with the table.
    List<ObjectVersion> via =
        Plans.both(read.scan().via(), List.of(new ObjectVersion(table.id(), table.version())));
    this.storage =
        new Plan.Scan(index.storage(), index.storage().columns(), null, Direction.ANY, via);
    this.stored = index.expressions().stream().map(this::overScan).toList();
  }

  /** A column that the scan lacks becomes field -1, which matches nothing. */
  private Expr overScan(RowExpression expression) {
    return Exprs.renumber(
        Constants.fold(expression.expr()), id -> KeyPredicates.fieldOf(read.scan(), id));
  }

  private List<Expr> filter() {
    RowExpression filter = index.filter();
    return filter == null ? List.of() : Conditions.conjuncts(overScan(filter));
  }

  /** Whether every row that the read wants has an entry, whatever its parameters are. */
  boolean hasAllRows() {
    return filter().stream().allMatch(term -> Implication.follows(term, read.conjuncts()));
  }

  /** Whether {@link #hasAllRows} might hold if the parameters were literals. */
  boolean dependsOnParameters() {
    BitSet tested = Exprs.usedFields(
        read.conjuncts().stream().filter(Constants::hasParameter).toList());
    return filter().stream()
        .filter(term -> !Implication.follows(term, read.conjuncts()))
        .allMatch(term -> Conditions.reads(term, field -> field >= 0 && tested.get(field)));
  }

  AccessPath path(boolean skips) {
    int width = storage.columns().size();
    List<Expr> filter = filter();
    List<Expr> early = new ArrayList<>();
    List<Expr> late = new ArrayList<>();
    for (Expr conjunct : read.conjuncts()) {
      Expr term = rewrite(conjunct);
      // A conjunct that can fail stays behind those that may guard it.
      if (Conditions.readsOnly(term, 0, width)
          && (late.isEmpty() || Conditions.isPlainTest(term))) {
        early.add(term);
      } else if (!Implication.follows(conjunct, filter)) {
        late.add(term);
      }
    }
    List<Expr> outputs = read.outputs().stream().map(this::rewrite).toList();
    AccessPath.Fetch fetch = null;
    if (Exprs.usedFields(Plans.both(late, outputs)).length() > width) {
      fetch = new AccessPath.Fetch(read.scan(), rowKey(), late);
    }
    return new AccessPath(
        index, storage, early, new KeyPredicates(storage, early, skips), fetch, outputs);
  }

  private List<JoinKey> rowKey() {
    List<KeyPart> parts = read.scan().table().key();
    List<Expr> fields = read.keyFields();
    return IntStream.range(0, parts.size())
        .mapToObj(part -> new JoinKey(
            rewrite(fields.get(part)),
            fields.get(part),
            parts.get(part).column().nullable()))
        .toList();
  }

  /** The expression over the storage's columns, followed by those of the table's scan. */
  private Expr rewrite(Expr expr) {
    int column = stored.indexOf(expr);
    if (column >= 0 && storage.columns().get(column).type().equals(expr.type())) {
      return new Expr.Field(column, expr.type());
    }
    return expr instanceof Expr.Field field
        ? new Expr.Field(storage.columns().size() + field.index(), field.type())
        : expr.mapOperands(this::rewrite);
  }
}
