package io.bennu.cluster.row;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.catalog.Definition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where the cells of a table, an index or a companion lie. Its name, its families' numbers and each
 * column's family never change, whatever is renamed later. Immutable.
 */
public final class Layout {
  /** The number of the family that holds the markers. */
  public static final int FIRST = 0;

  /** What the first number of a name is, if it is not that of one of Bennu's tables. */
  public static final long NO_TABLE = -1;

  private static final int MAX_NAME = 100;
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_]{1," + MAX_NAME + "}");
  private static final Pattern ENDS_IN_ID = Pattern.compile(".*-[0-9]{1,18}");

  private final Definition definition;
  private final String table;
  private final List<String> families;
  private final Map<Integer, Integer> familyOfColumn = new HashMap<>();

  public Layout(Definition definition) {
    this.definition = definition;
    TableSchema first = definition.versions().get(0).schema();
    this.table = nameOf(first.name()) + "-" + first.id();
    List<String> declared = new ArrayList<>(first.families().subList(0, 1));
    // An index's entries, like a companion's cells, are read whole.
    for (int i = 0; definition.isNamed() && i < definition.versions().size(); i++) {
      TableSchema schema = definition.versions().get(i).schema();
      schema.families().stream().filter(name -> !declared.contains(name)).forEach(declared::add);
      for (Column column : schema.columns()) {
        familyOfColumn.putIfAbsent(column.id(), Math.max(FIRST, declared.indexOf(column.family())));
      }
    }
    this.families = IntStream.range(0, declared.size())
        .mapToObj(i -> PLAIN.matcher(declared.get(i)).matches() ? declared.get(i) : "F-" + i)
        .toList();
  }

  private static String nameOf(TableName name) {
    return (name.schema().isEmpty() ? "" : plain(name.schema()) + ".") + plain(name.name());
  }

  private static String plain(String name) {
    String text = name.replaceAll("[^A-Za-z0-9_]", "_");
    return text.substring(0, Math.min(MAX_NAME / 2, text.length()));
  }

  /** The id in a name that {@link #table} gave, or {@link #NO_TABLE}. */
  public static long idOf(String table) {
    return ENDS_IN_ID.matcher(table).matches()
        ? Long.parseLong(table.substring(table.lastIndexOf('-') + 1))
        : NO_TABLE;
  }

  public Definition definition() {
    return definition;
  }

  public String table() {
    return table;
  }

  /** By number. */
  public List<String> families() {
    return families;
  }

  public int familyOf(int columnId) {
    return familyOfColumn.getOrDefault(columnId, FIRST);
  }

  /**
   * The ascending numbers of the families that a read needs. They follow from its state alone, as
   * servers keep what they have decoded by that.
   */
  public List<Integer> familiesFor(State state) {
    return IntStream.concat(
            IntStream.of(FIRST), state.columnIds().stream().mapToInt(this::familyOf))
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }

  public List<Integer> allFamilies() {
    return IntStream.range(0, families.size()).boxed().toList();
  }
}
