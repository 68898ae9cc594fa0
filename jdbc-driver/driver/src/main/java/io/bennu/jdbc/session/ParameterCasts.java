package io.bennu.jdbc.session;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.parser.Lexer;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a statement again, with a CAST around a question mark, where its value decides its type.
 * One that is computed with integers is planned as a whole number, and may be given a fraction. One
 * that nothing gives a type, as in {@code SELECT ?} or {@code ? < ?}, is planned as text.
 */
final class ParameterCasts {
  /** What stands beside a value that is computed with, parentheses aside. */
  private static final Set<String> COMPUTING = Set.of("+", "-", "*", "/", "%", "THEN", "ELSE");

  /** What opens a list of values that are given one type. */
  private static final Set<String> UNIFYING = Set.of(
      "[",
      "COALESCE",
      "NVL",
      "IFNULL",
      "NULLIF",
      "MOD",
      "GREATEST",
      "LEAST",
      "ARRAY_APPEND",
      "ARRAY_PREPEND",
      "ARRAY_REMOVE");

  private static final Map<Class<?>, TypeKind> KINDS = Map.of(
      Long.class, TypeKind.BIGINT,
      Double.class, TypeKind.DOUBLE,
      BigDecimal.class, TypeKind.DECIMAL,
      Boolean.class, TypeKind.BOOLEAN,
      Instant.class, TypeKind.TIMESTAMP,
      UUID.class, TypeKind.UUID,
      byte[].class, TypeKind.VARBINARY);

  private record Token(String image, int start) {}

  private ParameterCasts() {}

  /** The text to run for these rows of values, or null if the command's own will do. */
  static @Nullable String textFor(Command command, Parameters rows, boolean phoenixMode) {
    List<DataType> planned = command.parameterTypes();
    for (int i = 0; i < planned.size(); i++) {
      if (givenType(planned, rows, i) != null || givenForOpen(planned, rows, i) != null) {
        String text = withCasts(command, planned, rows, phoenixMode);
        return text.equals(command.sql) ? null : text;
      }
    }
    return null;
  }

  /** DOUBLE or DECIMAL, if a row has one in the place of a whole number. */
  private static @Nullable TypeKind givenType(List<DataType> planned, Parameters rows, int index) {
    TypeKind given = null;
    boolean whole = planned.get(index).kind() == TypeKind.BIGINT;
    for (int row = 0; whole && row < rows.rowCount(); row++) {
      int cell = row * rows.width() + index;
      if (rows.tag(cell) == Parameters.DOUBLE) {
        return TypeKind.DOUBLE;
      } else if (rows.tag(cell) == Parameters.BOXED && rows.value(cell) instanceof BigDecimal) {
        given = TypeKind.DECIMAL;
      }
    }
    return given;
  }

  /** The type of the values in a place that has none, unless they are text or of several kinds. */
  private static @Nullable String givenForOpen(List<DataType> planned, Parameters rows, int index) {
    DataType place = planned.get(index);
    if (!(place.isArray() ? place.elementType() : place).equals(Types.OPEN)) {
      return null;
    }
    DataType common = null;
    for (int row = 0; row < rows.rowCount(); row++) {
      int cell = row * rows.width() + index;
      Object value = rows.tag(cell) == Parameters.UNSET ? null : rows.value(cell);
      if (value != null) {
        DataType type = typeOf(value);
        if (type == null || (common != null && !Types.sameFamily(common, type))) {
          return null;
        }
        common = common == null ? type : Types.common(common, type, "A batch");
      }
    }
    return common == null ? null : common.toString();
  }

  /** Null for text. */
  private static @Nullable DataType typeOf(Object value) {
    if (value instanceof List<?> elements) {
      List<@Nullable DataType> types = elements.stream()
          .filter(Objects::nonNull)
          .map(ParameterCasts::typeOf)
          .distinct()
          .toList();
      return types.size() == 1 && types.get(0) != null ? DataType.arrayOf(types.get(0)) : null;
    }
    TypeKind kind = KINDS.get(value.getClass());
    return kind == null ? null : DataType.of(kind);
  }

  private static String withCasts(
      Command command, List<DataType> planned, Parameters rows, boolean phoenixMode) {
    String sql = command.sql;
    List<Token> tokens = new ArrayList<>();
    Lexer lexer = new Lexer(sql, phoenixMode);
    while (lexer.next() != Lexer.Kind.END) {
      tokens.add(new Token(lexer.text().toUpperCase(Locale.ROOT), lexer.start()));
    }
    boolean divides = tokens.stream().anyMatch(token -> token.image.equals("/"));
    StringBuilder text = new StringBuilder();
    Deque<String> openers = new ArrayDeque<>();
    int copied = 0;
    int parameter = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      switch (token.image) {
        case "(" -> {
          String before = neighbour(tokens, i, -1);
          openers.push(before.equals(",") ? String.valueOf(openers.peek()) : before);
        }
        case "[" -> openers.push("[");
        case ")", "]" -> openers.poll();
        case "?" -> {
          TypeKind given = givenType(planned, rows, parameter);
          boolean computed = COMPUTING.contains(neighbour(tokens, i, -1))
              || COMPUTING.contains(neighbour(tokens, i, 1))
              || UNIFYING.contains(String.valueOf(openers.peek()));
          // A cast would stop the division of a batch's whole numbers from truncating.
          boolean casts = given != null && computed && !(divides && hasLong(rows, parameter));
          String type = casts ? String.valueOf(given) : givenForOpen(planned, rows, parameter);
          if (type != null) {
            text.append(sql, copied, token.start)
                .append(" CAST(? AS ")
                .append(type)
                .append(')');
            copied = token.start + 1;
          }
          parameter++;
        }
        default -> {}
      }
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  private static boolean hasLong(Parameters rows, int index) {
    return IntStream.range(0, rows.rowCount())
        .anyMatch(row -> rows.tag(row * rows.width() + index) == Parameters.LONG);
  }

  /** The nearest token in a direction that is no parenthesis opening towards the place. */
  private static String neighbour(List<Token> tokens, int place, int direction) {
    int at = place + direction;
    while (at >= 0
        && at < tokens.size()
        && tokens.get(at).image.equals(direction < 0 ? "(" : ")")) {
      at += direction;
    }
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).image;
  }
}
