package io.bennu.exec.keys;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.RowExpr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The leading parts of a key that only an equality limits, among terms that must all hold. They go
 * straight into the key's bytes. Immutable.
 */
final class KeyEqualities {
  private record Equality(PartSets part, RowExpr value, DataType type) {}

  private final List<Equality> leading = new ArrayList<>();

  /** The terms that they leave. */
  final List<Expr> others;

  final boolean isWholeKey;

  KeyEqualities(List<Expr> all, List<PartSets> parts) {
    List<Expr> terms = all;
    for (PartSets part : parts) {
      int index = leading.size();
      List<Expr> limiting = Lists.filter(terms, term -> reads(term, index));
      if (limiting.size() != 1
          || !(limiting.get(0) instanceof Expr.Call call && call.operator() == Operator.EQUAL)) {
        break;
      }
      Expr value = limiting.get(0).operands().get(1);
      leading.add(new Equality(part, RowExpr.comparand(value), value.type()));
      terms = Lists.filter(terms, term -> !reads(term, index));
    }
    if (leading.size() == parts.size() && !terms.isEmpty()) {
      // A constant term still has to be evaluated.
      leading.clear();
      terms = all;
    }
    others = terms;
    isWholeKey = leading.size() == parts.size();
  }

  private static boolean reads(Expr expr, int part) {
    return expr instanceof Expr.Field field
        ? field.index() == part
        : Lists.any(expr.operands(), operand -> reads(operand, part));
  }

  int partCount() {
    return leading.size();
  }

  /** Their bytes, or null if a value is unusual. */
  @Nullable
  Key encode(Bindings bindings) {
    ByteWriter out = new ByteWriter(48);
    for (int i = 0; i < leading.size(); i++) {
      Equality equality = leading.get(i);
      Object value;
      try {
        value = equality.value.evaluate(bindings);
      } catch (BennuException perhapsGuarded) {
        return null;
      }
      if (value == null || !equality.part.putEqual(value, equality.type, out)) {
        return null;
      }
    }
    return Key.wrap(out.toArray());
  }
}
