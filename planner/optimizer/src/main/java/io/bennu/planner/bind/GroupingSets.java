package io.bennu.planner.bind;

import io.bennu.parser.SqlLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Litmus;

/** Works out the sets of keys that a GROUP BY with ROLLUP, CUBE or GROUPING SETS stands for. */
final class GroupingSets {
  private static final Set<SqlKind> CONSTRUCTS = Set.of(
      SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.GROUP_BY_DISTINCT, SqlKind.ROW);

  private final UnaryOperator<SqlNode> rewriter;
  private final List<SqlNode> keys = new ArrayList<>();

  private GroupingSets(UnaryOperator<SqlNode> rewriter) {
    this.rewriter = rewriter;
  }

  static boolean areIn(List<SqlNode> items) {
    return items.stream().anyMatch(item -> item instanceof SqlNodeList || item.isA(CONSTRUCTS));
  }

  /**
   * A call of {@link Grouping.Sets}, whose operands are all the keys as the rewriter gives them.
   */
  static SqlCall of(SqlNodeList items, UnaryOperator<SqlNode> rewriter) {
    GroupingSets grouping = new GroupingSets(rewriter);
    List<BitSet> sets = grouping.product(items);
    SqlLimits.GROUPING_CELLS.check((long) sets.size() * grouping.keys.size());
    return new Grouping.Sets(sets).createCall(items.getParserPosition(), grouping.keys);
  }

  private List<BitSet> product(List<SqlNode> items) {
    List<BitSet> sets = List.of(new BitSet());
    for (SqlNode item : items) {
      sets = product(sets, sets(item));
    }
    return sets;
  }

  private static List<BitSet> product(List<BitSet> first, List<BitSet> second) {
    SqlLimits.GROUPING_SETS.check((long) first.size() * second.size());
    return first.stream().flatMap(a -> second.stream().map(b -> union(a, b))).toList();
  }

  private List<BitSet> sets(SqlNode item) {
    List<BitSet> sets = new ArrayList<>();
    List<SqlNode> operands = item instanceof SqlCall call ? call.getOperandList() : List.of();
    switch (item.getKind()) {
      case GROUP_BY_DISTINCT -> sets.addAll(new LinkedHashSet<>(product(operands)));
      case GROUPING_SETS -> {
        for (SqlNode operand : operands) {
          sets.addAll(sets(operand));
          SqlLimits.GROUPING_SETS.check(sets.size());
        }
      }
      case ROLLUP -> {
        SqlLimits.GROUPING_SETS.check(operands.size() + 1L);
        sets.add(new BitSet());
        operands.forEach(operand -> sets.add(0, union(sets.get(0), set(operand))));
      }
      case CUBE -> {
        List<BitSet> cube = List.of(new BitSet());
        for (SqlNode operand : operands) {
          cube = product(cube, List.of(set(operand), new BitSet()));
        }
        sets.addAll(cube);
      }
      default -> sets.add(set(item));
    }
    return sets;
  }

  private BitSet set(SqlNode item) {
    BitSet set = new BitSet();
    for (SqlNode value : item instanceof SqlNodeList none ? none : Trees.row(item)) {
      SqlNode key = rewriter.apply(value);
      int index = SqlUtil.indexOfDeep(keys, key, Litmus.IGNORE);
      set.set(index < 0 ? keys.size() : index);
      if (index < 0) {
        keys.add(key);
      }
    }
    return set;
  }

  private static BitSet union(BitSet first, BitSet second) {
    BitSet union = (BitSet) first.clone();
    union.or(second);
    return union;
  }
}
