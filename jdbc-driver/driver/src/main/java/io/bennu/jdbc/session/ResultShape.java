package io.bennu.jdbc.session;

import io.bennu.api.Lists;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.ResultColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns of a result. Immutable. */
public final class ResultShape {
  private final List<ResultColumn> columns;
  private final DataType[] types;

  /** Every getter asks, and would otherwise follow three references. */
  private final TypeKind.Category[] categories;

  private volatile @Nullable Map<String, Integer> byLabel;

  public ResultShape(List<ResultColumn> columns) {
    this.columns = columns;
    this.types = Lists.map(columns, ResultColumn::type).toArray(new DataType[0]);
    this.categories =
        Lists.map(columns, column -> column.type().category()).toArray(new TypeKind.Category[0]);
  }

  private Map<String, Integer> placesByLabel() {
    Map<String, Integer> places = new HashMap<>();
    List<UnaryOperator<String>> spellings = List.of(
        label -> label,
        label -> label.toUpperCase(Locale.ROOT),
        label -> label.toLowerCase(Locale.ROOT));
    for (UnaryOperator<String> spelling : spellings) {
      for (int i = 0; i < types.length; i++) {
        places.putIfAbsent(spelling.apply(columns.get(i).label()), i);
      }
    }
    return places;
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

  public TypeKind.Category category(int index) {
    return categories[index];
  }

  /** The first column with exactly this label, or else with it in another case; -1 if none. */
  public int find(String label) {
    Map<String, Integer> places = byLabel;
    if (places == null) {
      places = placesByLabel();
      byLabel = places;
    }
    Integer index = places.get(label);
    return index != null ? index : places.getOrDefault(label.toUpperCase(Locale.ROOT), -1);
  }
}
