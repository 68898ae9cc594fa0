package io.bennu.exec.keys;

import io.bennu.api.Lists;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.RowExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table's key filter, compiled. Immutable. */
public final class KeySelector {
  /**
   * The keys to read.
   *
   * @param exact whether every row among them matches, so that none needs testing
   * @param test if given, tells whether a whole row key matches, in time that grows only with the
   *     logarithm of the filter's size
   */
  public record Selected(
      KeySelection keys, boolean exact, @Nullable Predicate<byte[]> test) {}

  private static final Selected EVERYTHING = new Selected(KeySelection.ALL, true, null);

  private record Equality(PartSets part, RowExpr value, DataType type) {}

  private final KeyCodec codec;
  private final List<PartSets> parts;
  private final @Nullable Expr keyFilter;

  /** Compiled when first needed, which most gets never do. */
  private volatile @Nullable KeyCondition whole;

  /** The leading parts that only an equality limits. They go straight into the key's bytes. */
  private final List<Equality> leading = new ArrayList<>();

  private final KeyCondition afterLeading;

  public KeySelector(TableSchema table, @Nullable Expr keyFilter) {
    codec = new KeyCodec(table);
    parts = PartSets.of(table, codec);
    this.keyFilter = keyFilter;
    List<Expr> terms = keyFilter == null ? List.of() : Exprs.flatten(Operator.AND, keyFilter);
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
    }
    afterLeading = KeyCondition.junction(leading.isEmpty() ? List.of() : terms, parts, false);
  }

  private static boolean reads(Expr expr, int part) {
    return expr instanceof Expr.Field field
        ? field.index() == part
        : Lists.any(expr.operands(), operand -> reads(operand, part));
  }

  public Selected select(Bindings bindings) {
    if (keyFilter == null) {
      return EVERYTHING;
    }
    Selected direct = leading.isEmpty() ? null : selectDirectly(bindings);
    if (direct != null) {
      return direct;
    }
    KeyCondition condition = whole;
    if (condition == null) {
      condition = KeyCondition.compile(keyFilter, parts);
      whole = condition;
    }
    TreeAlgebra algebra = new TreeAlgebra();
    KeyTree tree = condition.evaluate(bindings, algebra);
    Expansion expansion = new Expansion(tree, Key.MIN, 0, codec.partCount(), algebra.valueCount());
    if (expansion.isExact()) {
      return new Selected(expansion.selection(null), algebra.isExact(), null);
    }
    TreeSkips skips = new TreeSkips(tree, codec);
    return new Selected(expansion.selection(skips), false, algebra.isExact() ? skips::holds : null);
  }

  /** Null if a leading value is unusual, or what follows them needs a skip scan. */
  private @Nullable Selected selectDirectly(Bindings bindings) {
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
    Key prefix = Key.wrap(out.toArray());
    if (leading.size() == codec.partCount()) {
      return new Selected(new KeySelection.Points(List.of(prefix)), true, null);
    }
    TreeAlgebra algebra = new TreeAlgebra();
    KeyTree tree = afterLeading.evaluate(bindings, algebra);
    Expansion expansion =
        new Expansion(tree, prefix, leading.size(), codec.partCount(), algebra.valueCount());
    return expansion.isExact()
        ? new Selected(expansion.selection(null), algebra.isExact(), null)
        : null;
  }
}
