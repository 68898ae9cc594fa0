package io.bennu.exec.keys;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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

  private final KeyCodec codec;
  private final List<PartSets> parts;
  private final @Nullable Expr keyFilter;

  /** Compiled when first needed, which most gets never do. */
  private volatile @Nullable KeyCondition whole;

  private final KeyEqualities leading;
  private final KeyCondition afterLeading;

  /** Empty unless the filter is a choice among several whole keys. */
  private final List<KeyEqualities> listed;

  public KeySelector(TableSchema table, @Nullable Expr keyFilter) {
    codec = new KeyCodec(table);
    parts = PartSets.of(table, codec);
    this.keyFilter = keyFilter;
    List<Expr> terms = keyFilter == null ? List.of() : Exprs.flatten(Operator.AND, keyFilter);
    leading = new KeyEqualities(terms, parts);
    afterLeading =
        KeyCondition.junction(leading.partCount() == 0 ? List.of() : leading.others, parts, false);
    listed =
        terms.size() == 1 ? wholeKeys(Exprs.flatten(Operator.OR, terms.get(0)), parts) : List.of();
  }

  private static List<KeyEqualities> wholeKeys(List<Expr> alternatives, List<PartSets> parts) {
    if (alternatives.size() == 1) {
      return List.of();
    }
    List<KeyEqualities> keys = new ArrayList<>();
    for (Expr alternative : alternatives) {
      KeyEqualities key = new KeyEqualities(Exprs.flatten(Operator.AND, alternative), parts);
      if (!key.isWholeKey) {
        return List.of();
      }
      keys.add(key);
    }
    return keys;
  }

  public Selected select(Bindings bindings) {
    if (keyFilter == null) {
      return EVERYTHING;
    }
    Selected direct = leading.partCount() > 0
        ? selectDirectly(bindings)
        : listed.isEmpty() ? null : selectListed(bindings);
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
    Key prefix = leading.encode(bindings);
    if (prefix == null) {
      return null;
    } else if (leading.isWholeKey) {
      return new Selected(new KeySelection.Points(List.of(prefix)), true, null);
    }
    TreeAlgebra algebra = new TreeAlgebra();
    KeyTree tree = afterLeading.evaluate(bindings, algebra);
    Expansion expansion =
        new Expansion(tree, prefix, leading.partCount(), codec.partCount(), algebra.valueCount());
    return expansion.isExact()
        ? new Selected(expansion.selection(null), algebra.isExact(), null)
        : null;
  }

  /** Null if a value is unusual. */
  private @Nullable Selected selectListed(Bindings bindings) {
    Set<Key> keys = new TreeSet<>();
    for (KeyEqualities each : listed) {
      Key key = each.encode(bindings);
      if (key == null) {
        return null;
      }
      keys.add(key);
    }
    return new Selected(new KeySelection.Points(List.copyOf(keys)), true, null);
  }
}
