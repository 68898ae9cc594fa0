package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sets of columns that a conjunction makes equal, and that any test treats alike. */
final class EqualColumns {
  private final Map<Expr, List<Expr.Field>> sets = new LinkedHashMap<>();

  EqualColumns(List<Expr> conjuncts) {
    for (Expr term : conjuncts) {
      if (Exprs.is(term, Operator.EQUAL) && equatesColumns(term)) {
        List<Expr.Field> first = setOf((Expr.Field) term.operands().get(0));
        List<Expr.Field> second = setOf((Expr.Field) term.operands().get(1));
        if (!first.get(0).equals(second.get(0))) {
          List<Expr.Field> union = Plans.both(first, second);
          union.forEach(column -> sets.put(column, union));
        }
      }
    }
  }

  /** Whether an equality is between two columns, of types that compare alike with anything. */
  static boolean equatesColumns(Expr equality) {
    if (!(equality.operands().get(0) instanceof Expr.Field first
        && equality.operands().get(1) instanceof Expr.Field second)) {
      return false;
    }
    DataType a = first.type();
    DataType b = second.type();
    return a.equals(b)
        || (a.category() == Category.INTEGER && b.category() == Category.INTEGER)
        || (a.kind() == TypeKind.VARCHAR && b.kind() == TypeKind.VARCHAR);
  }

  /** The column and those that equal it. */
  List<Expr.Field> setOf(Expr.Field column) {
    return sets.getOrDefault(column, List.of(column));
  }

  List<List<Expr.Field>> all() {
    List<List<Expr.Field>> all = new ArrayList<>();
    sets.forEach((column, set) -> {
      if (column.equals(set.get(0))) {
        all.add(set);
      }
    });
    return all;
  }
}
