package io.bennu.planner.bind;

import io.bennu.api.Lists;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Resolves the names of a {@link DirectQuery}, if each can mean only one thing. */
final class DirectNames {
  private static final int REPEATED = -1;

  /** Leaves the query to Calcite. It is caught at once, so it needs no stack trace. */
  static final class Unsettled extends RuntimeException {
    Unsettled() {
      super(null, null, false, false);
    }
  }

  /** What a name without an alias may stand for. */
  private enum Sight {
    FIELDS,
    SELECTED,
    BOTH
  }

  private final Map<String, Map<String, Integer>> tables = new HashMap<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private List<Term> selected = List.of();
  private int width;

  static void require(boolean settled) {
    if (!settled) {
      throw new Unsettled();
    }
  }

  /** How many fields the tables have so far. */
  int width() {
    return width;
  }

  void addTable(String alias, List<String> fields) {
    Map<String, Integer> places = new HashMap<>(2 * fields.size());
    enter(fields, width, places);
    width += fields.size();
    require(tables.put(alias, places) == null);
  }

  void select(List<String> itemLabels, List<Term> items) {
    enter(itemLabels, 0, labels);
    selected = items;
  }

  private static void enter(List<String> names, int first, Map<String, Integer> places) {
    for (int i = 0; i < names.size(); i++) {
      if (places.put(names.get(i), first + i) != null) {
        places.put(names.get(i), REPEATED);
      }
    }
  }

  /** Over the fields from {@code start} on, which are those of one join or of all of FROM. */
  Term overFields(SqlNode node, int start) {
    return term(node, Sight.FIELDS, start);
  }

  /** For ORDER BY, where {@link Scope} has given each column its alias. */
  Term overSelected(SqlNode node) {
    return term(node, Sight.SELECTED, 0);
  }

  /** For HAVING. */
  Term overBoth(SqlNode node) {
    return term(node, Sight.BOTH, 0);
  }

  Term groupKey(SqlNode key) {
    return key instanceof SqlNumericLiteral position
        ? selected.get(position(position))
        : overBoth(key);
  }

  /** The place of the select item that a key of ORDER BY counts to or names, or else -1. */
  int item(SqlNode key) {
    if (key instanceof SqlIdentifier name && name.names.size() == 1) {
      return labels.getOrDefault(name.names.get(0), -1);
    }
    return key instanceof SqlNumericLiteral number ? position(number) : -1;
  }

  private int position(SqlNumericLiteral number) {
    int position = number.getValueAs(BigDecimal.class).intValue();
    require(position >= 1 && position <= selected.size());
    return position - 1;
  }

  private Term term(SqlNode node, Sight sight, int start) {
    if (node instanceof SqlIdentifier name) {
      return sight == Sight.FIELDS || name.names.size() > 1
          ? field(name, start)
          : simple(name, sight);
    }
    require(node instanceof SqlCall);
    SqlCall call = (SqlCall) node;
    return new Term.Call(
        call.getOperator(),
        Lists.map(call.getOperandList(), operand -> term(operand, sight, start)));
  }

  private Term simple(SqlIdentifier name, Sight sight) {
    Integer label = labels.get(name.names.get(0));
    if (label == null) {
      require(sight == Sight.BOTH);
      return field(name, 0);
    }
    require(label != REPEATED);
    Term item = selected.get(label);
    require(sight == Sight.SELECTED || place(name) == null || item.equals(field(name, 0)));
    return item;
  }

  private Term field(SqlIdentifier name, int start) {
    Integer place = place(name);
    if (place == null || place < start) {
      throw new Unsettled();
    }
    return new Term.Field(place - start);
  }

  private @Nullable Integer place(SqlIdentifier name) {
    if (name.names.size() > 1) {
      return tables.getOrDefault(name.names.get(0), Map.of()).get(name.names.get(1));
    }
    Integer found = null;
    for (Map<String, Integer> table : tables.values()) {
      Integer place = table.get(name.names.get(0));
      if (place != null) {
        found = found == null ? place : Integer.valueOf(REPEATED);
      }
    }
    return found;
  }
}
