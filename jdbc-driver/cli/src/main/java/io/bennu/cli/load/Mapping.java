package io.bennu.cli.load;

import static java.util.stream.Collectors.joining;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.cli.JsonRows;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which field of the file goes into which column.
 *
 * @param fields the index of each column's field
 */
record Mapping(List<TableColumn> columns, List<Integer> fields) {
  /** Matches a file's names with a table's columns. */
  static Mapping of(Source source, Target target, List<String> ignored, Input input) {
    List<String> names = source.names();
    // By position, two families may have columns of the same name.
    boolean inOrder = names.equals(target.names()) || names.equals(JsonRows.keys(target.names()));
    List<Integer> fields = kept(names, ignored);
    Set<TableColumn> columns = new LinkedHashSet<>();
    try {
      for (int field : fields) {
        String name = names.get(field);
        if (!columns.add(inOrder ? target.columns().get(field) : column(source, field, target))) {
          throw SqlError.AMBIGUOUS_COLUMN.with(
              "'%s' is twice in the file, in this or another spelling.".formatted(name));
        }
      }
    } catch (BennuException e) {
      throw e.at(input.toString());
    }
    return new Mapping(List.copyOf(columns), fields);
  }

  /** The fields that are not to be ignored. */
  static List<Integer> kept(List<String> names, List<String> ignored) {
    List<String> labels =
        IntStream.range(0, names.size()).mapToObj(i -> label(names.get(i), i)).toList();
    for (String name : ignored) {
      if (!Names.isAmong(name, labels)) {
        throw unknown("--ignore", name, labels);
      }
    }
    List<Integer> kept = IntStream.range(0, names.size())
        .filter(field -> !Names.isAmong(labels.get(field), ignored))
        .boxed()
        .toList();
    if (kept.isEmpty()) {
      throw SqlError.BAD_ARGUMENT.with("--ignore leaves nothing to load.");
    }
    return kept;
  }

  static BennuException unknown(String option, String name, List<String> names) {
    return SqlError.UNKNOWN_COLUMN.with(
        "%s names '%s', but the file has %s.".formatted(option, name, String.join(", ", names)));
  }

  /** What options call a field, which may have no name. */
  static String label(String name, int field) {
    return name.isBlank() ? "COLUMN_" + (field + 1) : name.strip();
  }

  private static TableColumn column(Source source, int field, Target target) {
    String name = source.names().get(field);
    String label = label(name, field);
    List<TableColumn> found = target.named(name.isBlank() ? label : name);
    if (found.isEmpty()) {
      String others = source instanceof JsonSource
          ? ". Each object is one row, and its keys are the columns"
          : ", name the columns with --columns, or add --no-header if the first row is data";
      throw SqlError.UNKNOWN_COLUMN.with(
          "There is a field '%s', but the columns of %s are %s. Leave it out with --ignore%s."
              .formatted(label, target.table(), String.join(", ", target.names()), others));
    } else if (found.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.with(
          "'%s' names more than one column. Write it as FAMILY.COLUMN, in its case."
              .formatted(name));
    }
    return found.get(0);
  }

  List<Integer> numberFields() {
    return fieldsOf(type -> type.kind().isNumeric());
  }

  List<Integer> dateFields() {
    return fieldsOf(type -> type.category() == TypeKind.Category.TEMPORAL);
  }

  private List<Integer> fieldsOf(Predicate<DataType> test) {
    return IntStream.range(0, columns.size())
        .filter(i -> test.test(columns.get(i).type()))
        .mapToObj(fields::get)
        .toList();
  }

  List<DataType> types() {
    return columns.stream().map(TableColumn::type).toList();
  }

  /** The columns and the key, as CREATE TABLE lists them. */
  String definition(Function<TableColumn, String> name) {
    String key = columns.stream()
        .filter(column -> column.keyPart() > 0)
        .sorted(Comparator.comparingInt(TableColumn::keyPart))
        .map(name)
        .collect(joining(", "));
    return columns.stream()
        .map(column ->
            name.apply(column) + " " + column.type() + (column.nullable() ? "" : " NOT NULL"))
        .collect(
            joining(", ", "", key.isEmpty() ? "" : ", CONSTRAINT PK PRIMARY KEY (" + key + ")"));
  }

  String upsert(String table) {
    return "UPSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)"
        .formatted(
            table,
            columns.stream().map(TableColumn::sql).collect(joining(", ")),
            String.join(", ", Collections.nCopies(columns.size(), "?")));
  }
}
