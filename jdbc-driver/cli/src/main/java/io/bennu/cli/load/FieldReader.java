package io.bennu.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.cli.files.Formulas;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the text of one field into values of its column's type. */
final class FieldReader {
  private static final char FIRST_ACCENT = 0x300;
  private static final Pattern ROUNDED = Pattern.compile("-?\\d([.,]\\d{1,5})?E\\+(1[1-9]|2\\d)");

  private final TableColumn column;
  private final int field;
  private final Conventions conventions;
  private final LoadOptions options;
  private final Notices notices;
  private final PlainValues plain;

  /** The field's decimal mark, or 0 until that is settled. */
  private char mark;

  FieldReader(
      TableColumn column,
      int field,
      Conventions conventions,
      LoadOptions options,
      Notices notices) {
    this.column = column;
    this.field = field;
    this.conventions = conventions;
    this.options = options;
    this.notices = notices;
    plain = new PlainValues(column.type(), options.dateFormat);
  }

  /** Appends the row's value, and returns how many bytes it has; 0 if it is NULL or empty. */
  int append(Source.Row row, VectorBuilder out) {
    String text = row.fields().get(field);
    int size = text == null || column.datesRow() ? 0 : plain.append(text, mark, out);
    return size > 0 ? size : appendAny(text, row.line(), out);
  }

  private int appendAny(@Nullable String text, long line, VectorBuilder out) {
    Object value = text == null ? null : read(column.type(), unguarded(text, line), line);
    if (value == null && !column.nullable()) {
      throw SqlError.NULL_NOT_ALLOWED.with("It is empty or NULL, and needs a value.");
    } else if (column.datesRow() && isNegative(value)) {
      throw SqlError.OUT_OF_RANGE.with(
          Values.toSql(text) + " is negative or before 1970, which a ROW_TIMESTAMP cannot be.");
    } else if (value == null || column.type().storedAsLong()) {
      out.appendValue(column.type(), value);
      return value == null ? 0 : Long.BYTES;
    }
    byte[] stored = StoredForm.toBytes(column.type(), value);
    if (stored.length > DataType.MAX_VALUE_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with("The value takes %d bytes, and the limit is %d MB."
          .formatted(stored.length, DataType.MAX_VALUE_BYTES >> 20));
    }
    ((BytesVectorBuilder) out).append(stored, 0, stored.length);
    return stored.length;
  }

  private static boolean isNegative(@Nullable Object value) {
    return (value instanceof Instant time && time.isBefore(Instant.EPOCH))
        || (value instanceof Long millis && millis < 0);
  }

  private String unguarded(String text, long line) {
    if (!Formulas.isGuarded(text)) {
      return text;
    } else if (options.spreadsheet) {
      return Formulas.unguard(text);
    }
    notices.once(
        "guard",
        line,
        () ->
            Values.toSql(text) + " keeps its apostrophe. If export added that, use --spreadsheet.");
    return text;
  }

  private @Nullable Object read(DataType type, String text, long line) {
    boolean canBeEmpty = type.category() == TypeKind.Category.BINARY
        || (type.category() == TypeKind.Category.TEXT && type.kind() != TypeKind.JSON);
    if (!canBeEmpty && text.isBlank()) {
      return null;
    }
    return switch (type.category()) {
      case INTEGER, FLOATING, DECIMAL -> number(type, text, line);
      case TEMPORAL -> date(type, text, line);
      case BOOLEAN -> Values.assign(type, truth(text));
      case BINARY -> Values.assign(type, bytes(text));
      case ARRAY -> array(type, text, line);
      case TEXT -> text(type, text, line);
      case UUID -> Values.assign(type, text);
    };
  }

  private Object text(DataType type, String text, long line) {
    if (options.nulls.isEmpty() && isDumpedNull(text)) {
      notices.once(
          "null",
          line,
          () -> "%s is loaded as text. If it means no value, name it with --null."
              .formatted(Values.toSql(text)));
    } else if (!isComposed(text)) {
      notices.once(
          "accents",
          line,
          () -> Values.toSql(text) + " is not in Unicode's composed form (NFC), as when an accent"
              + " is a character of its own. It is kept so, and will not equal text that is.");
    }
    return Values.assign(type, text);
  }

  /** How other databases' exports spell NULL. */
  static boolean isDumpedNull(String text) {
    return text.equals("\\N") || text.equals("NULL");
  }

  private static boolean isComposed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_ACCENT) {
        return Normalizer.isNormalized(text, Normalizer.Form.NFC);
      }
    }
    return true;
  }

  private Object number(DataType type, String text, long line) {
    BigDecimal simple = PlainText.number(text, mark);
    Object number = simple;
    if (simple == null) {
      number = conventions.number(field, text, line, type.category() == TypeKind.Category.INTEGER);
      noteIfRounded(type, text, line);
      mark = conventions.settledMark(field).map(settled -> settled.symbol).orElse((char) 0);
    } else if (type.category() == TypeKind.Category.INTEGER) {
      // As text, a fraction is refused. As a number it would be rounded.
      number = simple.toPlainString();
    }
    Object value = assignNumber(type, requireNonNull(number));
    if (value instanceof BigDecimal stored) {
      BigDecimal exact =
          simple != null ? simple : new BigDecimal(number.toString().strip());
      if (stored.compareTo(exact) != 0) {
        noteCut(type, text, line);
      }
    }
    return value;
  }

  private void noteIfRounded(DataType type, String text, long line) {
    boolean exact = type.category() != TypeKind.Category.FLOATING;
    if ((exact || options.create || column.keyPart() > 0)
        && ROUNDED.matcher(text).matches()) {
      notices.once(
          "rounded " + field,
          line,
          () -> ("Column %s has %s, which is how a spreadsheet rounds a long number. If digits are"
                  + " lost, format the column as a number or text there, and save it again.")
              .formatted(column.name(), Values.toSql(text)));
    }
  }

  private static Object assignNumber(DataType type, Object number) {
    try {
      return Values.assign(type, number);
    } catch (BennuException e) {
      boolean mayMeanNull =
          number instanceof String text && text.chars().noneMatch(Character::isDigit);
      throw mayMeanNull
          ? e.error().with(e.getMessage() + " If it means no value, name it with --null.", e)
          : e;
    }
  }

  private Object date(DataType type, String text, long line) {
    Instant exact = conventions.date(field, text, line);
    Object stored = Values.assign(type, exact);
    if (!stored.equals(exact)) {
      noteCut(type, text, line);
    }
    return stored;
  }

  private void noteCut(DataType type, String text, long line) {
    notices.once(
        "cut " + field,
        line,
        () -> "Column %s is %s, so %s and any like it lose their last digits."
            .formatted(column.name(), type, Values.toSql(text)));
  }

  private static String truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "yes", "y" -> "true";
      case "no", "n" -> "false";
      default -> text;
    };
  }

  private byte[] bytes(String text) {
    try {
      return switch (options.binary) {
        case HEX -> HexFormat.of().parseHex(text.strip().replaceFirst("^[0\\\\]x", ""));
        case BASE64 -> Base64.getDecoder().decode(text.strip());
        case TEXT -> text.getBytes(UTF_8);
      };
    } catch (IllegalArgumentException e) {
      String expected = options.binary == LoadOptions.Binary.HEX ? "hexadecimal" : "Base64";
      throw SqlError.BAD_CAST.with(
          Values.toSql(text) + " is not " + expected + ". Name its spelling with --binary.", e);
    }
  }

  private Object array(DataType type, String text, long line) {
    Character separator = options.arraySeparator;
    if (separator != null) {
      return Stream.of(text.split(Pattern.quote(separator.toString()), -1))
          .map(element -> element.isEmpty() ? null : read(type.elementType(), element, line))
          .toList();
    } else if (!text.stripLeading().startsWith("[")) {
      throw SqlError.BAD_ARRAY.with(Values.toSql(text) + " is not a JSON array, such as [1, 2]."
          + " Name what lies between its elements, as in --array-separator :");
    }
    return Values.assign(type, text);
  }
}
