package io.bennu.jdbc.session;

import io.bennu.api.type.DataType;
import io.bennu.planner.ResultColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The columns of a result. Immutable. */
public final class ResultShape {
  private final List<ResultColumn> columns;
  private final DataType[] types;
  private final Map<String, Integer> byLabel = new HashMap<>();

  public ResultShape(List<ResultColumn> columns) {
    this.columns = columns;
    this.types = columns.stream().map(ResultColumn::type).toArray(DataType[]::new);
    List<UnaryOperator<String>> spellings = List.of(
        label -> label,
        label -> label.toUpperCase(Locale.ROOT),
        label -> label.toLowerCase(Locale.ROOT));
    for (UnaryOperator<String> spelling : spellings) {
      for (int i = 0; i < types.length; i++) {
        byLabel.putIfAbsent(spelling.apply(columns.get(i).label()), i);
      }
    }
  }

  public int width() {
    return types.length;
  }

  public ResultColumn column(int index) {
    return columns.get(index);
  }

  public List<DataType> types() {
    return List.of(types);
  }

  public DataType type(int index) {
    return types[index];
  }

  /** The first column with exactly this label, or else with it in another case; -1 if none. */
  public int find(String label) {
    Integer index = byLabel.get(label);
    return index != null ? index : byLabel.getOrDefault(label.toUpperCase(Locale.ROOT), -1);
  }
}
