package io.bennu.cli.load;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.cli.files.Formulas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Chooses the columns of a new table from every row of a file. */
final class TableGuess {
  private final Source source;
  private final LoadOptions options;
  private final List<Integer> fields;
  private final List<String> labels;

  TableGuess(Source source, LoadOptions options) {
    this.source = source;
    this.options = options;
    List<String> names = source.names();
    fields = Mapping.kept(names, options.ignored);
    labels =
        fields.stream().map(field -> Mapping.label(names.get(field), field)).toList();
  }

  Mapping guess(Conventions conventions, Notices notices) throws IOException {
    List<String> names = columnNames();
    List<Integer> key = options.key.stream().map(name -> indexOf("--key", name)).toList();
    if (Set.copyOf(key).size() < key.size()) {
      throw SqlError.BAD_ARGUMENT.with("--key names a column twice.");
    }
    Map<Integer, DataType> stated = new HashMap<>();
    options.types.forEach(
        (name, type) -> stated.put(indexOf("--type", name), TableColumn.type(type)));
    if (options.dateFormat.counts()
        && stated.values().stream()
            .noneMatch(type -> type.category() == TypeKind.Category.TEMPORAL)) {
      throw SqlError.BAD_ARGUMENT.with("With this --date-format, dates look like any other number."
          + " Name their columns, as in --type NAME=DATE or --type NAME=TIMESTAMP.");
    }
    Map<Integer, TypeGuess> guesses = survey(stated.keySet());
    conventions.learnFrom(fieldsWhere(guesses, TypeGuess::isNumber), List.of());

    List<TableColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      DataType type = stated.get(i);
      if (type == null) {
        type = choose(names.get(i), fields.get(i), guesses, conventions, notices);
      }
      columns.add(
          new TableColumn(null, names.get(i), type, !key.contains(i), key.indexOf(i) + 1, false));
    }
    return new Mapping(columns, fields);
  }

  private static DataType choose(
      String name,
      int field,
      Map<Integer, TypeGuess> guesses,
      Conventions conventions,
      Notices notices) {
    TypeGuess guess = requireNonNull(guesses.get(field));
    guess
        .exception()
        .ifPresent(reason ->
            notices.say("Column %s is text, because %s. See --null, --type and --skip-last."
                .formatted(name, reason)));
    if (guess.mayBeSerials()) {
      notices.say(("Column %s is a number. If it holds a spreadsheet's dates, as 45292 stands for"
              + " 2024-01-01, add --date-format excel --type %1$s=DATE.")
          .formatted(name));
    }
    try {
      return guess.type(text -> conventions.markInDoubt(field, text, false));
    } catch (BennuException e) {
      throw e.at("Column " + name);
    }
  }

  private Map<Integer, TypeGuess> survey(Set<Integer> stated) throws IOException {
    Map<Integer, TypeGuess> guesses = new LinkedHashMap<>();
    IntStream.range(0, fields.size())
        .filter(i -> !stated.contains(i))
        .map(fields::get)
        .forEach(field -> guesses.put(field, new TypeGuess(source, field, options)));
    source.read("Guessing", row -> {
      if (row.fault() == null) {
        guesses.forEach((field, guess) -> {
          String text = row.fields().get(field);
          if (text != null) {
            guess.add(options.spreadsheet ? Formulas.unguard(text) : text, row.line());
          }
        });
      }
      return true;
    });
    return guesses;
  }

  private static List<Integer> fieldsWhere(
      Map<Integer, TypeGuess> guesses, Predicate<TypeGuess> test) {
    return guesses.keySet().stream()
        .filter(field -> test.test(requireNonNull(guesses.get(field))))
        .toList();
  }

  /** Names are made plain, except where two would then be the same. */
  private List<String> columnNames() {
    List<String> plain = labels.stream().map(Names::plain).toList();
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; i < labels.size(); i++) {
      String name = plain.get(i);
      boolean usable = !name.isEmpty() && plain.indexOf(name) == plain.lastIndexOf(name);
      if (!names.add(usable ? name : labels.get(i))) {
        throw SqlError.AMBIGUOUS_COLUMN.with(
            "'%s' is twice in the file. Name the columns with --header --columns a,b,c."
                .formatted(labels.get(i)));
      }
    }
    return List.copyOf(names);
  }

  private int indexOf(String option, String name) {
    return labels.contains(name)
        ? labels.indexOf(name)
        : IntStream.range(0, labels.size())
            .filter(i -> Names.loose(labels.get(i)).equals(Names.loose(name)))
            .findFirst()
            .orElseThrow(() -> Mapping.unknown(option, name, labels));
  }
}
