package io.bennu.cli.load;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TemporalText;
import io.bennu.api.type.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sees every value of a field, and chooses a type that changes none of them. */
final class TypeGuess {
  /** A time of day that is followed by an offset, which no type keeps. */
  private static final Pattern OFFSET = Pattern.compile(".*:.*[-+](?!00:?(00)?$)[\\d:]+");

  /** Once text outnumbers the other values by this, the field is not worth a notice. */
  private static final int SURE_MARGIN = 100;

  private final Source.Kind kind;
  private final DateFormat dateFormat;
  private final Map<DecimalMark, NumberGuess> numbers = new EnumMap<>(DecimalMark.class);
  private final Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
  private boolean truths = true;
  private boolean timed;
  private long count;
  private long typedCount;
  private @Nullable String marked;
  private @Nullable String firstText;
  private long firstTextLine;

  TypeGuess(Source source, int field, LoadOptions options) {
    kind = source.kind(field);
    dateFormat = options.dateFormat;
    for (DecimalMark mark : DecimalMark.values()) {
      // Where commas separate the fields, "1,2" is more likely a list than a number.
      boolean likely = (options.decimal != null && !source.hasStandardNumbers(field))
          ? mark == options.decimal
          : mark == DecimalMark.POINT || source.separator() != ',';
      if (likely && kind == Source.Kind.UNTYPED) {
        numbers.put(mark, new NumberGuess(mark, source.hasStandardNumbers(field)));
      }
    }
  }

  void add(String value, long line) {
    String text = value.strip();
    boolean plainlyText = count - typedCount > typedCount + SURE_MARGIN;
    if (text.isEmpty() || plainlyText) {
      return;
    }
    boolean number = false;
    for (NumberGuess guess : numbers.values()) {
      number |= (guess.isPossible() || !isNumber()) && guess.add(text);
    }
    if (marked == null && number && (text.contains(".") || text.contains(","))) {
      marked = text;
    }
    boolean truth = text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    truths &= truth;
    boolean date = addDate(text, number);
    count++;
    if (number || truth || date) {
      typedCount++;
    } else if (firstText == null) {
      firstText = text;
      firstTextLine = line;
    }
  }

  private boolean addDate(String text, boolean number) {
    Instant stated = dateFormat.counts() ? null : dateFormat.reader().apply(text);
    Instant plain = stated != null ? stated : PlainText.date(text);
    if (plain != null) {
      timed |= text.contains(":") || plain.getEpochSecond() % Duration.ofDays(1).toSeconds() != 0;
      return true;
    }
    Set<DateOrder> fitting = EnumSet.noneOf(DateOrder.class);
    if (!number
        && text.chars().anyMatch(Character::isDigit)
        && !OFFSET.matcher(text).matches()) {
      Stream.of(DateOrder.values()).filter(order -> isDate(order, text)).forEach(fitting::add);
    }
    orders.retainAll(fitting);
    return !fitting.isEmpty();
  }

  private boolean isDate(DateOrder order, String text) {
    String iso = order.toIso(text);
    if (iso == null || !iso.contains("-")) {
      return false;
    }
    try {
      TemporalText.parse(iso);
      timed |= iso.contains(" ");
      return true;
    } catch (BennuException notADate) {
      return false;
    }
  }

  boolean isNumber() {
    for (NumberGuess guess : numbers.values()) {
      if (guess.isPossible()) {
        return count > 0;
      }
    }
    return false;
  }

  boolean mayBeSerials() {
    return count > 0 && numbers.values().stream().anyMatch(NumberGuess::mayBeSerials);
  }

  boolean isDate() {
    return count > 0 && !orders.isEmpty();
  }

  /** Why a field with mostly numbers, dates or truth values is text, unless it is a plain code. */
  Optional<String> exception() {
    return firstText != null && !firstText.matches("0\\d+") && 2 * typedCount >= count
        ? Optional.of("line %d has %s".formatted(firstTextLine, Values.toSql(firstText)))
        : Optional.empty();
  }

  /** @param markInDoubt chooses the decimal mark, given a value that reads both ways */
  DataType type(Function<String, DecimalMark> markInDoubt) {
    if (kind == Source.Kind.NESTED) {
      return DataType.JSON;
    } else if (isDate()) {
      return timed ? DataType.TIMESTAMP : DataType.DATE;
    } else if (isNumber()) {
      List<NumberGuess> possible =
          numbers.values().stream().filter(NumberGuess::isPossible).toList();
      NumberGuess chosen = possible.size() > 1 && marked != null
          ? requireNonNull(numbers.get(markInDoubt.apply(marked)))
          : possible.get(0);
      return chosen.type().orElse(DataType.VARCHAR);
    }
    return count > 0 && truths && kind == Source.Kind.UNTYPED ? DataType.BOOLEAN : DataType.VARCHAR;
  }
}
