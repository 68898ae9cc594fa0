package io.bennu.planner.rule;

import io.bennu.api.catalog.KeyPart;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.type.DataType;
import io.bennu.exec.KeyFilters;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** What a scan's conjuncts say about the key of its table. */
final class KeyPredicates {
  private final Plan.Scan scan;
  private final List<Expr> onKey = new ArrayList<>();
  private final List<Expr> rest = new ArrayList<>();

  /** @param skips whether the scan may jump over keys, or must read one range after another */
  KeyPredicates(Plan.Scan scan, List<Expr> conjuncts, boolean skips) {
    this.scan = scan;
    split(conjuncts, scan.table().key().size());
    if (!skips) {
      split(conjuncts, fixedPrefix() + 1);
    }
  }

  private void split(List<Expr> conjuncts, int parts) {
    IntPredicate inKey = field -> partOf(field) >= 0 && partOf(field) < parts;
    Predicate<Expr> accepted = term -> Conditions.reads(term, inKey) && KeyFilters.accepts(term);
    onKey.clear();
    rest.clear();
    for (Expr conjunct : conjuncts) {
      // Of (k = 1 AND v = 2) OR k = 3, the scan can still use k = 1 OR k = 3.
      onKey.addAll(Exprs.conjuncts(Conditions.implied(RegexPrefix.widened(conjunct), accepted)));
      if (!accepted.test(conjunct)) {
        rest.add(conjunct);
      }
    }
  }

  /** The place of a column among a scan's, or -1. */
  static int fieldOf(Plan.Scan scan, int columnId) {
    for (int field = 0; field < scan.columns().size(); field++) {
      if (scan.columns().get(field).id() == columnId) {
        return field;
      }
    }
    return -1;
  }

  /** The key part that a value is, or -1. */
  int partOf(Expr value) {
    return value instanceof Expr.Field field ? partOf(field.index()) : -1;
  }

  private int partOf(int field) {
    return field < scan.columns().size() ? scan.table().keyIndex(scan.columns().get(field)) : -1;
  }

  /** The scan with its key filter, under a filter for the rest. */
  Plan plan(Direction direction) {
    Expr keyFilter = onKey.isEmpty() ? null : Exprs.renumber(Exprs.and(onKey), this::partOf);
    return FilterPushdown.place(scan.withKeyFilter(keyFilter).withDirection(direction), rest);
  }

  /** The tests of one part alone that follow from the key filter, over the scan's fields. */
  List<Expr> testsOf(int part) {
    Predicate<Expr> ofPart = test -> !test.scalar() && partOf(test.operands().get(0)) == part;
    List<Expr> tests = new ArrayList<>();
    onKey.forEach(term -> tests.addAll(Exprs.conjuncts(Conditions.implied(term, ofPart))));
    return tests;
  }

  /** How many values the key filter lists for a part; infinite if it allows a range. */
  double valueCount(int part) {
    return valueCount(Exprs.and(testsOf(part)));
  }

  private static double valueCount(Expr test) {
    if (!(test instanceof Expr.Call call)) {
      return KeyFilters.listsInArray(test) ? Selectivity.ARRAY_LENGTH : Double.POSITIVE_INFINITY;
    }
    List<Expr> operands = call.operands();
    return switch (call.operator()) {
      case EQUAL, IS_NULL -> 1;
      case IN -> operands.size() - 1;
      case OR -> operands.stream().mapToDouble(KeyPredicates::valueCount).sum();
      case AND -> operands.stream().mapToDouble(KeyPredicates::valueCount).min().orElseThrow();
      default -> Double.POSITIVE_INFINITY;
    };
  }

  /** How many parts, from the first, have one value in all of the rows. */
  int fixedPrefix() {
    return fixedParts().nextClearBit(0);
  }

  private BitSet fixedParts() {
    BitSet fixed = new BitSet();
    for (Expr term : onKey) {
      List<Expr> operands = term.operands();
      boolean equality =
          Exprs.is(term, Operator.EQUAL) || (Exprs.is(term, Operator.IN) && operands.size() == 2);
      if (Exprs.is(term, Operator.IS_NULL)
          || (equality
              && JoinKeys.matchesOneValue(
                  operands.get(0).type(), operands.get(1).type()))) {
        int part = partOf(operands.get(0));
        if (part >= 0) {
          fixed.set(part);
        }
      }
    }
    return fixed;
  }

  /** Whether the rows come in this order of these values, which are over the scan's fields. */
  boolean gives(List<Expr> values, List<SortKey> order, boolean reverse) {
    if (!scan.extent().isState()) {
      return !reverse
          && scan.extent() instanceof Extent.Changes changes
          && ascend(changes, values, order);
    }
    List<KeyPart> parts = scan.table().key();
    BitSet settled = fixedParts();
    int next = 0;
    for (SortKey key : order) {
      next = settled.nextClearBit(next);
      if (next == parts.size()) {
        return true; // No two rows tie on the whole key.
      }
      Expr value = values.get(key.field());
      int part = partOf(value);
      if ((part >= 0 && settled.get(part)) || Exprs.isConstant(value)) {
        continue;
      }
      // NULLs are stored first, so a reverse scan has them last.
      if (part != next
          || (key.descending() != parts.get(next).descending()) != reverse
          || (key.nullsFirst() == reverse && mayBeNull(part))) {
        return false;
      }
      settled.set(part);
    }
    return true;
  }

  /** A table's changes come by position, which no two of them share. */
  private boolean ascend(Extent.Changes changes, List<Expr> values, List<SortKey> order) {
    for (SortKey key : order) {
      Expr value = values.get(key.field());
      if (Exprs.isConstant(value)) {
        continue;
      }
      boolean widened = Exprs.is(value, Operator.CAST)
          && value.type().equals(DataType.TIMESTAMP)
          && value.operands().get(0).type().equals(DataType.DATE);
      if (key.descending()
          || !((widened ? value.operands().get(0) : value) instanceof Expr.Field field)
          || field.index() >= scan.columns().size()
          || !changes.ascendsBy(scan.columns().get(field.index()))) {
        return false;
      } else if (field.index() == fieldOf(scan, ChangeColumns.POSITION.id())) {
        return true;
      }
    }
    return true;
  }

  private boolean mayBeNull(int part) {
    return scan.table().key().get(part).column().nullable()
        && !Conditions.rejectsNulls(Exprs.and(onKey), field -> partOf(field) == part);
  }
}
