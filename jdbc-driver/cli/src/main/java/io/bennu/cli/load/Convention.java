package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A choice that the writer of a file made, such as the decimal mark. A field keeps to one. For a
 * value that reads both ways, the rest of its field is asked, and then the other fields.
 */
final class Convention<C extends Enum<C>> {
  /** A choice, and the line that showed it; 0 if none did. */
  private record Evidence<C>(C choice, long line) {}

  private final Source source;
  private final Function<String, Set<C>> fitting;
  private final String option;
  private final Map<Integer, Evidence<C>> known = new HashMap<>();
  private List<Integer> witnesses = List.of();

  /** So many rows have given all the evidence that they have. */
  private long rowsSearched;

  /**
   * @param fitting the choices under which a text can be read
   * @param option the advice for when the file does not settle it
   */
  Convention(Source source, Function<String, Set<C>> fitting, String option) {
    this.source = source;
    this.fitting = fitting;
    this.option = option;
  }

  /** Names the fields that hold such values. */
  void learnFrom(List<Integer> fields) {
    witnesses = fields;
  }

  /**
   * Takes note of a value that can be read in one way only, and refuses one that is out of step.
   */
  void observe(int field, C choice, String text, long line) {
    Evidence<C> earlier = known.computeIfAbsent(field, first -> new Evidence<>(choice, line));
    if (earlier.choice() != choice) {
      String others = earlier.line() == 0 ? "the values above it" : "line " + earlier.line();
      throw SqlError.BAD_CAST.with("%s is written the other way from %s. Make them agree, or %s."
          .formatted(Values.toSql(text), others, option));
    }
  }

  Optional<C> settled(int field) {
    return Optional.ofNullable(known.get(field)).map(Evidence::choice);
  }

  /** Takes a choice for granted, unless the field has shown another. */
  C assume(int field, C choice) {
    return known.computeIfAbsent(field, first -> new Evidence<>(choice, 0)).choice();
  }

  /** The choice for a value that reads both ways, if anything in the first rows shows it. */
  Optional<C> find(int field, long rows) {
    if (!known.containsKey(field) && rows > rowsSearched) {
      search(field, rows);
    }
    if (!known.containsKey(field)) {
      Set<C> others = known.values().stream()
          .filter(evidence -> evidence.line() > 0)
          .map(Evidence::choice)
          .collect(Collectors.toSet());
      if (others.size() != 1) {
        return Optional.empty();
      }
      return Optional.of(assume(field, others.iterator().next()));
    }
    return Optional.of(known.get(field).choice());
  }

  /** The failure for a value that reads both ways. It is the whole file's, and not the row's. */
  BennuException ambiguous(String text, String readings) {
    return SqlError.BAD_ARGUMENT.with("%s may be %s, and no other value shows which. To say, %s."
        .formatted(Values.toSql(text), readings, option));
  }

  private void search(int wanted, long rows) {
    long[] left = {rows};
    try {
      source.read("", row -> {
        for (int field : witnesses) {
          String text = row.fault() == null ? row.fields().get(field) : null;
          Set<C> choices =
              text == null || known.containsKey(field) ? Set.of() : fitting.apply(text);
          if (choices.size() == 1) {
            known.put(field, new Evidence<>(choices.iterator().next(), row.line()));
          }
        }
        return !known.containsKey(wanted) && --left[0] > 0;
      });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!known.containsKey(wanted)) {
      rowsSearched = rows;
    }
  }
}
